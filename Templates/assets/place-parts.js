// Words for kinds of places and levels of guides, and the places that a phone has kept for when it is offline.
import { api } from './data.js';
import { t } from './language.js';

/** @typedef {import('./data.js').Item} Item */

/** @type {Record<string, string>} */
export const usualKinds = {
  exit: t('Exit'), defibrillator: t('Defibrillator'), assembly_point: t('Assembly point'), health_centre: t('Health centre'),
  shelter: t('Shelter'), exhibit: t('Exhibit'), toilet: t('Toilet'),
};

/** @param {string} kind */
export const kindName = (kind) => (Object.keys(usualKinds).includes(kind) ? usualKinds[kind] : kind.replace(/_/g, ' '));

/** @param {Item[]} kinds @returns {[string, string][]} */
export const kindOptions = (kinds) => kinds.map(({ kind }) => [kind, kindName(kind)]);

/** @type {[string, string][]} */
export const levels = [['child', t('Child')], ['adult', t('Adult')], ['student', t('Student')], ['advanced', t('Advanced')], ['expert', t('Expert')]];

const bundle = '/v1/places/bundle';

export const keepOffline = async () => (await caches.open('places')).add(bundle);

/**
 * Asks the server, or else works the answer out from the kept bundle.
 * @param {string} path @param {(kept: Item) => Item} offline @returns {Promise<Item>}
 */
export const askOrRecall = (path, offline) => api(`GET ${path}`).catch(async (error) => {
  const kept = await window.caches?.match(bundle);
  return kept ? offline(await kept.json()) : Promise.reject(error);
});

/** @param {Item[]} places @param {Item} here As if the earth were flat, which it nearly is within walking distance. */
export const byDistance = (places, here) => places.map((place) => {
  const [north, east] = [place.lat - here.lat, (place.lon - here.lon) * Math.cos((here.lat * Math.PI) / 180)];
  return { ...place, distance: Math.hypot(north, east) * 111200, bearing: ((Math.atan2(east, north) * 180) / Math.PI + 360) % 360 };
}).sort((a, b) => a.distance - b.distance);
