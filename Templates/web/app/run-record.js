// The run under way, as this phone has it. Every fix is stored at once, so a reload or a lost network costs nothing.
import { distance } from './geodesy.js';
import { recall, remember } from './memory.js';

/** @typedef {[lat: number, lon: number, accuracy: number, altitude: number | null, time: number]} RunFix */

/**
 * @typedef {object} RunRecord
 * @property {number} startedAt
 * @property {'recording' | 'paused'} state
 * @property {RunFix[][]} segments A pause ends one.
 * @property {string} [id] That of the server's live run, which a contact depends on.
 * @property {number} sent How many of the fixes the server has.
 * @property {'recording' | 'paused'} [serverState]
 * @property {boolean} [hasGap] Whether the server has missed a part, so that the phone's record must replace its own.
 * @property {boolean} [isAdopted] Whether it began elsewhere, so that the phone has only a part.
 * @property {boolean} [lacksContact] Whether a contact was wanted, and the server could not be told.
 * @property {number} spoken How many kilometres have been announced.
 */

/** The server drops a fix that is vaguer, or faster. */
const worstAccuracyMetres = 40;
const topSpeed = 37 / 3.6;
/** After so long a fix counts wherever it is, and starts a new stretch. */
const lostSeconds = 60;
const shortestIntervalMilliseconds = 1000;
const splitMetres = 1000;

/** @type {RunRecord | null} */
let record = recall('run');

export const currentRun = () => record;

/** @param {RunRecord | null} changed */
export function keepRun(changed) {
  record = changed;
  remember('run', changed);
}

/** @param {RunFix} fix */
const pointOf = ([lat, lon]) => ({ lat, lon });

/** @param {RunFix} fix @returns {Api.Fix} */
export const apiFix = ([lat, lon, accuracy, altitude, time]) =>
  ({ lat, lon, accuracy, altitude, time: new Date(time).toISOString() });

/** @param {GeolocationPosition} position */
export function addFix({ coords, timestamp }) {
  if (record?.state !== 'recording') return;
  const segment = record.segments[record.segments.length - 1];
  const lastTime = segment[segment.length - 1]?.[4] ?? 0;
  if (timestamp - lastTime < shortestIntervalMilliseconds) return;
  /** @param {number} value @param {number} places */
  const rounded = (value, places) => Number(value.toFixed(places));
  const altitude = coords.altitude === null ? null : rounded(coords.altitude, 1);
  const [lat, lon] = [rounded(coords.latitude, 6), rounded(coords.longitude, 6)];
  segment.push([lat, lon, rounded(coords.accuracy, 0), altitude, timestamp]);
  keepRun(record);
}

/**
 * Metres, seconds, the seconds of each whole kilometre, and the lines to draw.
 * @param {RunRecord} run
 */
export function measure({ segments }) {
  const figures = { distance: 0, duration: 0, splits: /** @type {number[]} */ ([]) };
  /** @type {Api.Point[][]} */
  const lines = [];

  /** @param {number} metres @param {number} seconds */
  function advance(metres, seconds) {
    while (figures.distance + metres >= (figures.splits.length + 1) * splitMetres) {
      const share = ((figures.splits.length + 1) * splitMetres - figures.distance) / metres;
      figures.splits.push(figures.duration + seconds * share - figures.splits.reduce((sum, split) => sum + split, 0));
    }
    figures.distance += metres;
    figures.duration += seconds;
  }

  for (const segment of segments) {
    /** @type {RunFix | undefined} */
    let last;
    for (const fix of segment.filter(([, , accuracy]) => accuracy <= worstAccuracyMetres)) {
      const metres = last ? distance(pointOf(last), pointOf(fix)) : 0;
      const seconds = last ? (fix[4] - last[4]) / 1000 : Infinity;
      const isPossible = last && metres <= topSpeed * seconds;
      if (!isPossible && seconds < lostSeconds) continue;
      if (isPossible) advance(metres, seconds);
      else lines.push([]);
      lines[lines.length - 1].push(pointOf(fix));
      last = fix;
    }
  }
  return { ...figures, lines };
}

/** @param {RunRecord} run It holds only numbers and times, which need no escaping. */
export function gpxOf({ segments }) {
  /** @param {RunFix} fix */
  function point(fix) {
    const { lat, lon, accuracy, altitude, time } = apiFix(fix);
    const height = altitude === null ? '' : `<ele>${altitude}</ele>`;
    const extension = `<extensions><accuracy>${accuracy}</accuracy></extensions>`;
    return `<trkpt lat="${lat}" lon="${lon}">${height}<time>${time}</time>${extension}</trkpt>`;
  }
  return `<gpx><trk>${segments.map((fixes) => `<trkseg>${fixes.map(point).join('')}</trkseg>`).join('')}</trk></gpx>`;
}
