// Finds where this browser is, and links to a position.
import { h } from './dom.js';
import { t } from './language.js';

const longestWaitMilliseconds = 15000;

/** @returns {Promise<Api.Point & {accuracy: number}>} */
export function currentPosition() {
  return new Promise((resolve, reject) => {
    navigator.geolocation.getCurrentPosition(
      ({ coords }) => resolve({ lat: coords.latitude, lon: coords.longitude, accuracy: coords.accuracy }),
      () => reject(new Error(t('Your position is not available. Allow it in this site’s settings.'))),
      { enableHighAccuracy: true, timeout: longestWaitMilliseconds },
    );
  });
}

/** @param {Api.Point} point */
export const openStreetMapURL = ({ lat, lon }) => `https://www.openstreetmap.org/?mlat=${lat}&mlon=${lon}&zoom=18`;

/** @param {Api.Point | null | undefined} point */
export function positionLink(point) {
  if (!point) return null;
  const words = `${point.lat.toFixed(5)}, ${point.lon.toFixed(5)}`;
  return h('a', { href: openStreetMapURL(point), rel: 'noreferrer', target: '_blank' }, words);
}
