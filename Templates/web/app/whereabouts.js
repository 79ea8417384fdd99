// Where the phone is: by its own fixes, or by the sign that it has scanned indoors, where fixes are poor.
import { currentPosition } from '../shared/position.js';
import { onLeave } from '../shared/views.js';
import { distance } from './geodesy.js';
import { recall, remember } from './memory.js';

/** @typedef {Api.Point & {accuracy: number, isSign?: boolean}} Here */

/** What a sign or the person has said of the building and the floor holds for so long. */
const indoorsLifetimeMilliseconds = 30 * 60000;
/** A fix that is no vaguer takes the place of a sign's position. */
const sharpMetres = 15;
const signAccuracyMetres = 3;
/** A sharp fix that far from the sign shows that the person has left. */
const leftBehindMetres = 200;

/** @type {(Here & {time: number}) | undefined} */
let fix;
/** @type {'waiting' | 'found' | 'lost'} */
let reception = 'waiting';

/** @returns {import('./memory.js').Indoors | undefined} */
export function indoors() {
  const known = recall('indoors');
  if (!known || Date.now() - known.time > indoorsLifetimeMilliseconds) return undefined;
  const hasLeft = known.point && fix && fix.time > known.time && fix.accuracy <= sharpMetres
    && distance(known.point, fix) > leftBehindMetres;
  return hasLeft ? undefined : known;
}

/** @param {Omit<import('./memory.js').Indoors, 'time'>} place */
export const setIndoors = (place) => remember('indoors', { ...place, time: Date.now() });

/** @returns {Here | undefined} */
export function here() {
  const sign = indoors();
  const isFixBetter = fix && sign && fix.time > sign.time && fix.accuracy <= sharpMetres;
  return sign?.point && !isFixBetter ? { ...sign.point, accuracy: signAccuracyMetres, isSign: true } : fix;
}

export const positionState = () => reception;

/**
 * Until the page is left.
 * @param {() => void} onChange
 */
export function followPosition(onChange) {
  /** @param {GeolocationPosition} position */
  function note({ coords }) {
    fix = { lat: coords.latitude, lon: coords.longitude, accuracy: coords.accuracy, time: Date.now() };
    reception = 'found';
    onChange();
  }
  function noteLoss() {
    reception = 'lost';
    onChange();
  }
  const watch = navigator.geolocation.watchPosition(note, noteLoss, { enableHighAccuracy: true });
  onLeave(() => {
    navigator.geolocation.clearWatch(watch);
    fix = undefined;
    reception = 'waiting';
  });
}

/**
 * Follows the position until the page is left, for something that only has to know when it is first there.
 * @param {() => void} onLocated
 */
export function whenLocated(onLocated) {
  let wasLocated = false;
  followPosition(() => {
    if (!wasLocated && here()) onLocated();
    wasLocated = Boolean(here());
  });
}

/**
 * For a report or a call for help: a fresh fix, unless a sign knows better.
 * @returns {Promise<Api.Point & {accuracy: number}>}
 */
export async function bestPosition() {
  // A phone that is being followed and stands still gives no new fix.
  const finding = fix && reception === 'found' ? Promise.resolve(fix) : currentPosition();
  const point = indoors()?.point;
  const found = await (point ? finding.catch(() => undefined) : finding);
  const isSignBetter = point && (!found || found.accuracy > sharpMetres);
  const { lat, lon, accuracy } = isSignBetter ? { ...point, accuracy: sharpMetres } : /** @type {Here} */ (found);
  return { lat, lon, accuracy };
}
