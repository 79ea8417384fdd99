// Writes numbers, times and errors for the reader.
import { locale } from './language.js';

export const millisecondsPerMinute = 60000;

/** From this age on, a time is told in hours. */
const mostMinutesAgo = 120;

/** @param {number} value */
export const number = (value) => value.toLocaleString(locale);

/** @param {string} time */
export const when = (time) => new Date(time).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'short' });

/** @param {string} time */
export const exactly = (time) => new Date(time).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'medium' });

/**
 * The hour and minute, with the weekday if it is not today.
 * @param {string | number} time
 */
export function clockTime(time) {
  const date = new Date(time);
  const weekday = date.toDateString() === new Date().toDateString() ? undefined : 'short';
  return date.toLocaleString(locale, { weekday, hour: 'numeric', minute: '2-digit' });
}

/**
 * Writes a time as a `datetime-local` field takes it.
 * @param {number} time
 */
export function localTime(time) {
  const offset = new Date(time).getTimezoneOffset() * millisecondsPerMinute;
  return new Date(time - offset).toISOString().slice(0, 'YYYY-MM-DDThh:mm'.length);
}

/** @param {string} time */
export function ago(time) {
  const minutes = Math.round((Date.now() - Date.parse(time)) / millisecondsPerMinute);
  const words = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' });
  if (minutes < 1) return words.format(0, 'second');
  if (minutes < mostMinutesAgo) return words.format(-minutes, 'minute');
  return words.format(-Math.round(minutes / 60), 'hour');
}

/**
 * Such as “1 h 30 min”. These signs are the same in all of the pages' languages.
 * @param {number} seconds A whole number above zero.
 */
export function timeSpan(seconds) {
  const parts = [
    { count: Math.floor(seconds / 3600), unit: 'h' },
    { count: Math.floor(seconds / 60) % 60, unit: 'min' },
    { count: seconds % 60, unit: 's' },
  ];
  return parts.filter(({ count }) => count).map(({ count, unit }) => `${count} ${unit}`).join(' ');
}

/** @param {unknown} error */
export const wordsOf = (error) => (error instanceof Error ? error.message : String(error));
