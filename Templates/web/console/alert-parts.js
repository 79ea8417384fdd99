// What several pages show of an alert.
import { attachments } from '../shared/attachments.js';
import { badge, h } from '../shared/dom.js';
import { number } from '../shared/format.js';
import { languageName, t } from '../shared/language.js';
import { topicTitle } from '../shared/topics.js';
import { stepsOf } from './ways.js';

/** The priorities, from 0 to 5. */
export const priorities = [
  { name: t('Background'), effect: t('Silent. It waits in the list.') },
  { name: t('Low'), effect: t('Silent, when the phone has time.') },
  { name: t('Normal'), effect: t('Shows at once, with no sound.') },
  { name: t('High'), effect: t('Shows at once, with a sound.') },
  { name: t('Urgent'), effect: t('Breaks through Focus modes.') },
  { name: t('Emergency'), effect: t('Life is at risk. Goes before everything else.') },
];

export const usualPriority = 3;
export const urgentPriority = 4;

/** An alert with no title is named by this many characters of its body. */
const headlineLength = 80;

/** @param {number} level */
export const priorityLabel = (level) =>
  h('span', { class: `priority p${level}` }, `${level} · ${priorities[level].name}`);

/**
 * For an alert that is out, the server's word counts, since this phone's clock may be wrong.
 * @param {Pick<Api.Alert, 'expires_at' | 'state' | 'live'>} alert
 */
export const hasExpired = ({ state, live, expires_at: expiry }) =>
  (state === 'sent' || state === 'sending' ? !live : Date.parse(expiry) < Date.now());

/** @param {Pick<Api.Alert, 'kind'>} alert */
export const isEnding = ({ kind }) => kind === 'all_clear' || kind === 'retraction';

/** @param {Pick<Api.Alert, 'priority'>} alert */
export const expiredBadge = ({ priority }) =>
  (priority >= urgentPriority ? badge(t('Expired, with no all-clear'), 'warn') : badge(t('Has expired')));

/** @param {Api.Alert} alert */
export function stateBadge(alert) {
  if (alert.state === 'cancelled') return isEnding(alert) ? endingBadge(alert) : badge(t('Cancelled'));
  const hasLapsed = alert.state === 'held' && alert.held_because !== 'restored' && hasExpired(alert);
  if (hasLapsed) return badge(t('Never approved, never sent'), 'bad');
  if (hasExpired(alert)) return expiredBadge(alert);
  if (alert.state === 'sent') return outcomeBadge(alert);
  const names = { held: t('Waits for approval'), scheduled: t('Scheduled'), sending: t('Sending') };
  return badge(names[alert.state], 'warn');
}

/** @param {Api.Alert} alert @returns {Api.Counts[]} Those of the pushes, and then those of each other way. */
export const countsOfEachWay = ({ counts, channels }) => [counts, ...Object.values(channels ?? {})];

/** @param {Api.Counts[]} ways @param {Api.Outcome} outcome */
const total = (ways, outcome) => ways.reduce((sum, counts) => sum + counts[outcome], 0);

/** @param {Api.Counts[]} ways */
const missed = (ways) => total(ways, 'failed') + total(ways, 'expired');

/** @param {Api.Alert} alert */
function endingBadge(alert) {
  const name = alert.kind === 'retraction' ? t('Retracted') : t('All clear');
  const failures = missed(countsOfEachWay(alert));
  if (!failures) return badge(name);
  const hasReachedNobody = !total(countsOfEachWay(alert), 'accepted') && !total(countsOfEachWay(alert), 'pending');
  if (hasReachedNobody) return badge(t('{ending}: reached nobody', { ending: name }), 'bad');
  return badge(t('{ending}, with failed attempts: {count}', { ending: name, count: number(failures) }), 'warn');
}

/**
 * The badge is green only if someone was told, nothing failed, and nobody was left out. An alert in a list has only
 * the counts of pushes, so its badge is never green and speaks only of pushes.
 * @param {Api.Alert} alert One whose pushes have all ended.
 */
function outcomeBadge(alert) {
  const { people } = alert;
  const ways = countsOfEachWay(alert);
  const [, ...otherWays] = ways;
  if (total(ways, 'pending') || people?.pending) return badge(t('Sending'), 'warn');

  const accepted = total(ways, 'accepted');
  const hasUncountedWays = !alert.channels && stepsOf(alert).length > 0;
  if (!accepted && hasUncountedWays) return badge(t('No push went out'), 'warn');
  // A repeat or a quiet update can rightly have nobody left to tell.
  const mayBeEmpty = alert.revision > 1 && !missed(ways) && Boolean(alert.most_accepted || people?.reached);
  if (!accepted && !mayBeEmpty) return badge(t('Reached nobody'), 'bad');
  if (people?.unreachable) return badge(t('People not reached: {count}', { count: number(people.unreachable) }), 'bad');
  const count = number(missed(ways));
  if (missed(otherWays)) return badge(t('Sent, with failed attempts: {count}', { count }), 'warn');
  if (missed(ways)) return badge(t('Sent, but not to {count}', { count }), 'warn');
  if (!people) return badge(t('Pushes sent'));
  const unconfirmed = { count: number(people.unconfirmed) };
  if (people.unconfirmed) return badge(t('Sent, with no report for {count}', unconfirmed), 'warn');
  return badge(t('Sent'), accepted ? 'good' : '');
}

/** @param {Pick<Api.Alert, 'held_because'>} alert One that is held. */
export function heldWords({ held_because: reason }) {
  if (reason === 'sender_lost_rights') return t('Its sender may no longer send it, so someone else must approve it.');
  if (reason === 'needs_second_person') return t('It has become urgent, so a second person must approve it.');
  if (reason === 'may_be_test') return t('It may be a test. Unless you cancel it, it goes out after two minutes.');
  if (reason === 'restored') return t('It has come back from a backup, and may be over. Approve it if it still holds.');
  return undefined;
}

/** @param {Api.Text} alert */
export const headline = ({ title, body }) => title || body.slice(0, headlineLength);

/**
 * An incident goes by the words that it began with, which its all-clear does not replace.
 * @param {Api.Alert | Api.Notice} alert
 */
export const alertLink = (alert) =>
  h('a', { href: `#/alerts/${alert.id}` }, headline('first' in alert ? alert.first : alert) || alert.id);

/** @param {Api.Audience} audience */
export function audienceWords(audience) {
  const { everyone, area, zones, topics, apps } = audience;
  // A report and the audit log give a count in place of each list.
  const chosen = [audience.devices, audience.people, audience.external_people];
  const chosenCount = chosen.reduce((sum, ids) => sum + (Array.isArray(ids) ? ids.length : Number(ids ?? 0)), 0);
  const place = audience.area_name ?? zones?.join(', ') ?? (area && t('An area'));
  const groups = topics?.map(topicTitle).join(', ');
  const parts = [
    everyone && t('Everyone'),
    place && groups ? t('{place}, only {topics}', { place, topics: groups }) : place ?? groups,
    ...apps ?? [],
    chosenCount && t('Chosen recipients: {count}', { count: chosenCount }),
    (audience.unlocated || audience.stale) && t('and those with no recent position'),
  ];
  return parts.filter(Boolean).join(', ');
}

/** @param {{drill: boolean}} alert */
export const drillBanner = ({ drill }) =>
  h('p', { class: drill ? 'verdict drill' : 'verdict' }, drill ? t('This is a drill.') : t('This is not a drill.'));

/**
 * Draws an alert as a phone shows it.
 * @param {Api.Text & {drill: boolean}} alert
 */
export function preview({ title, body, drill }) {
  const mark = drill ? 'DRILL: ' : '';
  return h('div', { class: 'notification' }, title && h('strong', {}, mark + title), h('p', {}, mark + (body || '…')));
}

/**
 * Draws an alert's words in each of its languages.
 * @param {Api.Wording} wording
 */
export function everyLanguage(wording) {
  const { title, subtitle, translations } = wording;
  /** @param {Api.Text} text @param {string} [tag] */
  const block = (text, tag) => h('div', {}, [
    tag && h('small', {}, languageName(tag)),
    h('div', { lang: tag, dir: 'auto' }, [
      h('strong', {}, text.title ?? title),
      (text.subtitle ?? subtitle) && h('p', {}, text.subtitle ?? subtitle),
      h('p', {}, text.body),
    ]),
  ]);
  const translated = Object.entries(translations).map(([tag, text]) => block(text, tag));
  const attached = attachments(wording)
    .map(({ label, address }) => h('p', { class: 'text' }, address ? `${label}: ${address}` : label));
  return h('div', { class: 'wordings' }, block(wording), translated, attached);
}
