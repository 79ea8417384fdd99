// The days and hours of a safe zone or a journey, as fields and in words.
import { row } from '../shared/dom.js';
import { input, tick } from '../shared/forms.js';
import { language } from '../shared/language.js';

const days = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];

/** @param {string} day */
function dayName(day) {
  // 1 January 2024 was a Monday.
  const date = new Date(2024, 0, 1 + days.indexOf(day));
  return date.toLocaleDateString(language, { weekday: 'short' });
}

/**
 * The API writes the end of a day as 24:00, which a time field does not have.
 * @param {Api.SafeZone['hours'] | undefined} hours
 * @param {{from: string, to: string, required?: boolean}} labels
 */
export function hoursFields(hours, { from, to, required }) {
  const dayBoxes = days.map((day) =>
    tick(dayName(day), { name: 'days', value: day, checked: hours?.days.includes(day) ?? true }));
  const times = row(
    input(from, 'from', { type: 'time', value: hours?.from, required }),
    input(to, 'to', { type: 'time', value: hours?.to.replace('24:', '00:'), required }),
  );
  return [row(dayBoxes), times];
}

/** @param {FormData} data */
export function readHours(data) {
  const from = data.get('from');
  const to = data.get('to');
  if (!from && !to) return null;
  return { days: data.getAll('days'), from, to: to === '00:00' ? '24:00' : to };
}

/** @param {NonNullable<Api.SafeZone['hours']>} hours */
export const hoursWords = (hours) => `${hours.days.map(dayName).join(' ')} ${hours.from}–${hours.to}`;
