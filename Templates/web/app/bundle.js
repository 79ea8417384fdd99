// The places and guides that a phone has kept for when it is offline.
import { api } from '../shared/api.js';

const bundlePath = '/v1/places/bundle';

/** One degree of latitude is about this long everywhere. */
const metresPerDegree = 111200;

export async function keepBundle() {
  const cache = await caches.open('places');
  await cache.add(bundlePath);
}

/**
 * Asks the server, or else works the answer out from the kept bundle.
 * @template Answer
 * @param {string} path
 * @param {(bundle: Api.Bundle) => Answer} workOut
 * @returns {Promise<Answer>}
 */
export async function fromServerOrBundle(path, workOut) {
  try {
    return await api(`GET ${path}`);
  } catch (error) {
    const kept = await window.caches?.match(bundlePath);
    if (!kept) throw error;
    return workOut(await kept.json());
  }
}

/**
 * Measures as if the earth were flat, which it nearly is within walking distance.
 * @param {Api.Place[]} places
 * @param {Api.Point} here
 */
export function nearestFirst(places, here) {
  const measured = places.map((place) => {
    const degreesNorth = place.lat - here.lat;
    const degreesEast = (place.lon - here.lon) * Math.cos((here.lat * Math.PI) / 180);
    const distance = Math.hypot(degreesNorth, degreesEast) * metresPerDegree;
    const signedBearing = (Math.atan2(degreesEast, degreesNorth) * 180) / Math.PI;
    return { ...place, distance, bearing: (signedBearing + 360) % 360 };
  });
  return measured.sort((one, other) => one.distance - other.distance);
}
