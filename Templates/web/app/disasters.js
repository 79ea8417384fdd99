// The live public alerts that have an area. The last that were seen are kept.
import { readPublic } from '../shared/api.js';
import { language } from '../shared/language.js';
import { site } from '../shared/site.js';
import { distance } from './geodesy.js';
import { recall, remember } from './memory.js';

const nearbyMetres = 50000;
/** A map that starts so far out has not been told where the site is. */
const lostZoom = 2;

export const siteCentre = site.map.zoom > lostZoom ? { lat: site.map.lat, lon: site.map.lon } : undefined;

/** @param {string} query @returns {Promise<Api.Disaster[]>} */
async function load(query) {
  /** @type {Api.List<Api.Disaster>} */
  const list = await readPublic(`/v1/disasters?language=${language}&limit=200${query}`);
  return list.items;
}

export async function refreshDisasters() {
  remember('disasters', await load(''));
}

/** @param {Api.Disaster} disaster @returns {Api.Point | undefined} */
export function middleOf({ area }) {
  if (!area || !('bbox' in area)) return area ?? undefined;
  const [west, south, east, north] = area.bbox;
  return { lat: (south + north) / 2, lon: (west + east + (east < west ? 360 : 0)) / 2 };
}

/** @param {Api.Disaster} disaster @param {Api.Point} point Polygons count as the circle around their box. */
function isNear(disaster, point) {
  const { area } = disaster;
  const middle = middleOf(disaster);
  if (!area || !middle) return true;
  const radius = 'bbox' in area ? distance(middle, { lon: area.bbox[0], lat: area.bbox[1] }) : area.radius;
  return distance(point, middle) - radius <= nearbyMetres;
}

/** @param {Api.Point} point The server gets it only to about a kilometre. */
export function disastersNear(point) {
  const query = `&lat=${point.lat.toFixed(2)}&lon=${point.lon.toFixed(2)}`;
  return load(query).catch(() => (recall('disasters') ?? []).filter((disaster) => isNear(disaster, point)));
}

/** @param {Api.Notice} alert In doubt it is near. */
export function isFarAway({ id, kind }) {
  const disaster = kind === 'disaster' && recall('disasters')?.find((known) => known.id === id);
  return Boolean(disaster && siteCentre && !isNear(disaster, siteCentre));
}
