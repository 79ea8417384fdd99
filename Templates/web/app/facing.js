// Tells which outline a visitor is looking at, by the rule of `GET /v1/places/facing`.
import { bearing, contains, distance, moved, nearestEdge, turn } from './geodesy.js';
import { byName } from './place-search.js';

/** @typedef {import('./bundle.js').Spot} Spot */
/** @typedef {{place: Spot, point: Api.Point, away: number}} Edge The point of an outline that is nearest. */

/** Metres from an outline within which a visitor is at it. */
export const range = 35;
const widestPathMetres = 70;
const narrowestPathMetres = 0.5;
const toleranceDegrees = 60.01;
/** A point that is nearer to an edge gives no bearing. */
const onTheLineMetres = 0.05;

/** @param {number} one @param {number} other */
export const isAligned = (one, other) => Math.abs(turn(one, other)) <= toleranceDegrees;

/**
 * Noise can put the visitor inside the outline or on the line itself, so points a metre away are tried too.
 * @param {Edge} edge
 * @param {Api.Point} visitor
 */
function bearingOntoPath({ place, point: nearest }, visitor) {
  for (const [north, east] of [[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]]) {
    const point = moved(visitor, north, east);
    const foot = nearestEdge(place.polygons, point);
    if (distance(foot, point) <= onTheLineMetres) continue;
    return contains(place.polygons, point) ? bearing(point, foot) : bearing(foot, point);
  }
  return bearing(nearest, visitor);
}

/** @param {Spot[]} places @param {Api.Point} visitor @returns {Edge[]} The nearest first. */
export function edgesAround(places, visitor) {
  const near = places.filter((place) =>
    place.polygons.length > 0 && distance(visitor, place) - place.reach <= range + widestPathMetres);
  const edges = near.map((place) => {
    const point = nearestEdge(place.polygons, visitor);
    return { place, point, away: distance(visitor, point) };
  });
  return edges.sort((one, other) => one.away - other.away);
}

/** @param {Spot[]} places @param {Api.Point} visitor @param {number} heading */
export function facedPlace(places, visitor, heading) {
  const [near, ...others] = edgesAround(places, visitor);
  if (!near || near.away > range) return undefined;
  const outward = bearingOntoPath(near, visitor);
  // The next outline along the same side can be nearer than the one across the path.
  const across = others.find(({ point }) => {
    const width = distance(near.point, point);
    return width >= narrowestPathMetres && width <= widestPathMetres && isAligned(bearing(near.point, point), outward);
  });
  const away = across ? bearing(near.point, across.point) : outward;
  if (isAligned(heading, away + 180)) return near.place;
  return isAligned(heading, away) ? across?.place : undefined;
}

/**
 * The other places with a guide that stand inside an outline.
 * @param {Spot[]} places
 * @param {Spot} enclosure
 */
export const exhibitsIn = (places, enclosure) =>
  places.filter((place) => place !== enclosure && place.guide && contains(enclosure.polygons, place)).sort(byName);
