// Distances, bearings and outlines on WGS 84, by the same formulas as the server's.

/** @typedef {Api.Point[][]} Polygon Its outline, and then its holes. */

const equatorialRadius = 6378137;
const flattening = 1 / 298.257223563;
const squaredEccentricity = flattening * (2 - flattening);

/** @param {number} angle */
export const radians = (angle) => (angle * Math.PI) / 180;

/** @param {number} angle */
export const degrees = (angle) => (angle * 180) / Math.PI;

/**
 * How far to turn from one heading to another, from -180 to 180. To the right is positive.
 * @param {number} from
 * @param {number} to
 */
export const turn = (from, to) => to - from - 360 * Math.round((to - from) / 360);

/** @param {number} east @param {number} north @returns {number} Degrees clockwise from north, from 0 to 360. */
export const azimuth = (east, north) => (degrees(Math.atan2(east, north)) + 360) % 360;

/** @param {Api.Point} point */
function metresPerDegree({ lat }) {
  const stretch = 1 - squaredEccentricity * Math.sin(radians(lat)) ** 2;
  const acrossMeridian = radians(equatorialRadius) / Math.sqrt(stretch);
  const north = (acrossMeridian * (1 - squaredEccentricity)) / stretch;
  return { north, east: acrossMeridian * Math.cos(radians(lat)) };
}

/** @param {Api.Point} point */
const reducedLatitude = ({ lat }) => Math.atan((1 - flattening) * Math.tan(radians(lat)));

/**
 * Metres, by Lambert's formula.
 * @param {Api.Point} one
 * @param {Api.Point} other
 */
export function distance(one, other) {
  const from = reducedLatitude(one);
  const to = reducedLatitude(other);
  const meanLatitude = Math.sin((from + to) / 2) ** 2;
  const northSouth = Math.sin((to - from) / 2) ** 2;
  const eastWest = Math.sin(radians(other.lon - one.lon) / 2) ** 2;
  const haversine = northSouth + Math.cos(from) * Math.cos(to) * eastWest;
  if (haversine <= 0) return 0;
  if (haversine >= 1) return Math.PI * equatorialRadius;
  const angle = 2 * Math.asin(Math.sqrt(haversine));
  const farTerm = ((angle - Math.sin(angle)) * meanLatitude * (1 - northSouth)) / (1 - haversine);
  const nearTerm = ((angle + Math.sin(angle)) * (1 - meanLatitude) * northSouth) / haversine;
  return equatorialRadius * (angle - (flattening / 2) * (farTerm + nearTerm));
}

/** @param {Api.Point} one @param {Api.Point} other */
export function bearing(one, other) {
  const from = radians(one.lat);
  const to = radians(other.lat);
  const span = radians(other.lon - one.lon);
  const northOnSphere = Math.cos(from) * Math.sin(to) - Math.sin(from) * Math.cos(to) * Math.cos(span);
  const eastOnSphere = Math.sin(span) * Math.cos(to);
  const scale = metresPerDegree(one);
  return azimuth((eastOnSphere * scale.east) / Math.cos(from), northOnSphere * scale.north);
}

/** @param {Api.Point} point @param {number} north Metres. @param {number} east */
export function moved(point, north, east) {
  const scale = metresPerDegree(point);
  return { lat: point.lat + north / scale.north, lon: point.lon + east / scale.east };
}

/** @param {Api.Point} start @param {Api.Point} end @param {number} share From 0 to 1. */
export const between = (start, end, share) =>
  ({ lat: start.lat + share * (end.lat - start.lat), lon: start.lon + share * turn(start.lon, end.lon) });

/**
 * The point of a line that is nearest to `point`, with the index at which its stretch starts.
 * @param {Api.Point[]} line It has at least two points.
 * @param {Api.Point} point
 */
export function nearestOnLine(line, point) {
  const scale = metresPerDegree(point);
  const flat = line.map(({ lat, lon }) =>
    ({ x: turn(point.lon, lon) * scale.east, y: (lat - point.lat) * scale.north }));
  let best = { index: 0, share: 0, away: Infinity };
  for (let index = 0; index + 1 < flat.length; index += 1) {
    const start = flat[index];
    const across = flat[index + 1].x - start.x;
    const up = flat[index + 1].y - start.y;
    const projection = -(start.x * across + start.y * up) / (across ** 2 + up ** 2 || 1);
    const share = Math.min(1, Math.max(0, projection));
    const away = Math.hypot(start.x + share * across, start.y + share * up);
    if (away < best.away) best = { index, share, away };
  }
  return { ...best, point: between(line[best.index], line[best.index + 1], best.share) };
}

/** @typedef {{features?: Outline[], geometry?: Outline, type?: string, coordinates?: unknown}} Outline */

/** @param {object} outline GeoJSON. @returns {Polygon[]} */
export function polygonsOf(outline) {
  const { features, geometry, type, coordinates } = /** @type {Outline} */ (outline);
  if (features) return features.flatMap(polygonsOf);
  if (geometry) return polygonsOf(geometry);
  const polygons = /** @type {number[][][][]} */ (type === 'Polygon' ? [coordinates] : coordinates);
  return polygons.map((rings) => rings.map((ring) => ring.map(([lon, lat]) => ({ lat, lon }))));
}

/** @param {Polygon[]} polygons @param {Api.Point} point */
export function nearestEdge(polygons, point) {
  const feet = polygons.flat().map((ring) => nearestOnLine(ring, point));
  return feet.reduce((best, foot) => (foot.away < best.away ? foot : best)).point;
}

/** @param {Api.Point[]} ring @param {Api.Point} point */
function surrounds(ring, { lat, lon }) {
  let isInside = false;
  for (let index = 1; index < ring.length; index += 1) {
    const [start, end] = [ring[index - 1], ring[index]];
    if (start.lat > lat === end.lat > lat) continue;
    const crossing = between(start, end, (lat - start.lat) / (end.lat - start.lat));
    if (turn(lon, crossing.lon) > 0) isInside = !isInside;
  }
  return isInside;
}

/** @param {Polygon[]} polygons @param {Api.Point} point */
export const contains = (polygons, point) =>
  polygons.some(([outline, ...holes]) => surrounds(outline, point) && !holes.some((hole) => surrounds(hole, point)));
