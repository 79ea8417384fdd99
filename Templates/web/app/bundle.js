// The places and guides, which the phone keeps. Every answer about them is worked out here, with or without a network,
// so the visitor's position never leaves the phone for it.
import { readPublic } from '../shared/api.js';
import { distance, polygonsOf } from './geodesy.js';

/**
 * @typedef {Api.Place & {polygons: import('./geodesy.js').Polygon[], reach: number}} Spot `reach` is the metres to the
 *   farthest corner of its outline.
 * @typedef {{places: Spot[], guides: Map<string, Api.Guide[]>}} Atlas The guides are by subject.
 */

/** The bundle's key in the cache. An app of the first release keeps one there with its media inside. */
const keptPath = '/v1/places/bundle';
const mostMediaBytes = 50 * 1024 * 1024;

/** @type {Atlas | undefined} */
let atlas;
let knownJSON = '';

/** @param {Api.Bundle} bundle @returns {Atlas} */
function atlasOf(bundle) {
  const places = bundle.places.map((place) => {
    const polygons = place.outline ? polygonsOf(place.outline) : [];
    const reach = polygons.flat(2).reduce((most, corner) => Math.max(most, distance(place, corner)), 0);
    return { ...place, polygons, reach };
  });
  const guides = new Map();
  for (const guide of bundle.guides) guides.set(guide.subject, [...guides.get(guide.subject) ?? [], guide]);
  return { places, guides };
}

/** @param {string} json @returns {boolean} Whether it differs from what was known. */
function adopt(json) {
  if (json === knownJSON) return false;
  knownJSON = json;
  atlas = atlasOf(JSON.parse(json));
  dispatchEvent(new Event('atlas'));
  return true;
}

// A page that is not served over HTTPS has no caches.
const readingKept = (async () => {
  const kept = await window.caches?.match(keptPath);
  if (kept && !atlas) adopt(await kept.text());
})().catch(() => undefined);

export async function refreshAtlas() {
  const json = JSON.stringify(await readPublic(`${keptPath}?media=false`));
  await readingKept;
  if (!adopt(json)) return;
  const cache = await window.caches?.open('places');
  await cache?.put(keptPath, new Response(json));
}

/** @returns {Promise<Atlas>} The kept one at once, or else the server's. */
export async function loadAtlas() {
  await readingKept;
  if (!atlas) await refreshAtlas();
  return /** @type {Atlas} */ (atlas);
}

/** It is empty until one has loaded. @returns {Atlas} */
export const currentAtlas = () => atlas ?? { places: [], guides: new Map() };

/** @param {{id: string}} file */
export const mediaPath = ({ id }) => `/v1/guide-media/${id}`;

/** Keeps the guides' files for the service worker to answer from: the photos first, and only so much in all. */
export async function keepMedia() {
  const cache = await window.caches?.open('media');
  if (!cache || !atlas) return;
  const files = [...atlas.guides.values()].flat().flatMap((guide) => guide.media);
  const photos = files.filter(({ type }) => type.startsWith('image/'));
  const paths = new Set([...photos, ...files].map(mediaPath));
  for (const request of await cache.keys()) {
    if (!paths.has(new URL(request.url).pathname)) await cache.delete(request);
  }
  let bytes = 0;
  for (const path of paths) {
    if (bytes >= mostMediaBytes) return;
    if (!await cache.match(path)) await cache.add(new Request(path, { credentials: 'omit' }));
    const kept = await cache.match(path);
    bytes += (await kept?.blob())?.size ?? 0;
  }
}
