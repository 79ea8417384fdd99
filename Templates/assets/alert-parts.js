// What several pages show of an alert.
import { badge, h } from './dom.js';
import { t } from './language.js';

/** @typedef {import('./data.js').Item} Item */

/** Each priority's name, and what it does. */
export const priorities = [
  [t('Background'), t('Silent. It waits in the list.')],
  [t('Low'), t('Silent, when the phone has time.')],
  [t('Normal'), t('Shows at once, with no sound.')],
  [t('High'), t('Shows at once, with a sound.')],
  [t('Urgent'), t('Breaks through Focus modes.')],
  [t('Emergency'), t('Life is at risk. Goes before everything else.')],
];

/** @param {number} level */
export const priority = (level) => h('span', { class: `priority p${level}` }, `${level} · ${priorities[level][0]}`);

/** @param {Item} alert */
export function state(alert) {
  if (alert.state === 'cancelled') return badge(alert.kind === 'all_clear' ? t('All clear') : t('Cancelled'));
  if (Date.parse(alert.expires_at) < Date.now()) return badge(t('Ended'));
  /** @type {Record<string, string>} */
  const names = { held: t('Waits for approval'), scheduled: t('Scheduled'), sending: t('Sending') };
  return alert.state === 'sent' ? outcome(alert) : badge(names[alert.state], 'warn');
}

/** @param {Item} alert One whose pushes have all ended. It is green only if none failed, and someone was told. */
function outcome(alert) {
  const ways = [alert.counts, alert.channels?.email].filter(Boolean);
  const total = (/** @type {string} */ name) => ways.reduce((sum, counts) => sum + counts[name], 0);
  if (total('pending')) return badge(t('Sending'), 'warn');
  const missed = total('failed') + total('expired');
  // A repeat or a quiet update can rightly have nobody left to tell, and a list does not count the letters.
  const mayBeEmpty = alert.revision > 1 || (alert.email && !alert.channels);
  if (!total('accepted') && (missed || !mayBeEmpty)) return badge(t('Reached nobody'), 'bad');
  if (missed) return badge(t('Sent, but not to {count}', { count: missed }), 'warn');
  return badge(t('Sent'), total('accepted') && (!alert.email || alert.channels) ? 'good' : '');
}

/** @param {Item} alert */
export const link = (alert) => h('a', { href: `#/alerts/${alert.id}` }, alert.title || alert.body.slice(0, 80) || alert.id);

/** @param {Item} audience */
export function audienceWords(audience) {
  const named = (audience.devices ?? []).length + (audience.people ?? []).length;
  return [
    audience.everyone && t('Everyone'), audience.area && t('An area'), ...(audience.zones ?? []), ...(audience.topics ?? []),
    ...(audience.apps ?? []), named && t('Chosen recipients: {count}', { count: named }),
    audience.unlocated && t('Devices with no recent position'),
  ].filter(Boolean).join(', ');
}

/** @param {Item} alert How a phone shows it. */
export function preview({ title, body, drill }) {
  const mark = drill ? 'DRILL: ' : '';
  return h('div', { class: 'notification' }, title && h('strong', {}, mark + title), h('p', {}, mark + (body || '…')));
}
