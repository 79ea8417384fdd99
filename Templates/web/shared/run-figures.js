// Writes the figures of a run. A figure that the run's file could not tell is a dash.
import { tiles } from './dom.js';
import { number } from './format.js';
import { t } from './language.js';

const kilometresPerMetre = 0.001;
const secondsPerHour = 3600;

/** One metre a second is this many kilometres an hour. */
const speedScale = 3.6;

/** @param {number | null} value @param {string} unit */
function amount(value, unit, { scale = 1, decimals = 0 } = {}) {
  if (value === null) return '–';
  const rounded = Number((value * scale).toFixed(decimals));
  return `${number(rounded)} ${unit}`;
}

/** @param {number | null} value */
export const metres = (value) => amount(value, 'm');

/** @param {number} distance In metres. */
export const kilometres = (distance) => amount(distance, 'km', { scale: kilometresPerMetre, decimals: 2 });

/** @param {number | null} speed In metres a second. */
export const kilometresAnHour = (speed) => amount(speed, 'km/h', { scale: speedScale, decimals: 1 });

/** @param {number} value */
const twoDigits = (value) => String(value).padStart(2, '0');

/** @param {number | null} seconds */
export function duration(seconds) {
  if (seconds === null) return '–';
  const whole = Math.round(seconds);
  const hours = Math.floor(whole / secondsPerHour);
  const rest = `${twoDigits(Math.floor(whole / 60) % 60)}:${twoDigits(whole % 60)}`;
  return hours ? `${hours}:${rest}` : rest;
}

/**
 * @param {Api.RunFigures} run One run, or the totals of all.
 * @param {import('./dom.js').Tile[]} [more]
 */
export function runFigures(run, more = []) {
  return tiles([
    { label: t('Distance'), value: kilometres(run.distance) },
    { label: t('Duration'), value: duration(run.duration) },
    { label: t('Ascent'), value: metres(run.ascent) },
    { label: t('Calories'), value: amount(run.calories, 'kcal') },
    ...more,
  ]);
}
