// The resident's list of alerts: the device's own and the public ones, or the last that were seen.
import { pauseMillisecondsAfter, readPublic, Setback } from '../shared/api.js';
import { badge, fill, h, hint, linkButton, row, toast, warning } from '../shared/dom.js';
import { when } from '../shared/format.js';
import { button } from '../shared/forms.js';
import { language, t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { checkInPanel } from './check-in.js';
import { asDevice } from './device.js';
import { guideButton } from './guide.js';
import { recall, remember } from './memory.js';

/** @typedef {import('./memory.js').SeenNotice} SeenNotice */

/**
 * One of the two lists that the app reads. Each loads, fails and tries again without waiting for the other.
 * @typedef {object} Source
 * @property {() => Promise<SeenNotice[]>} load
 * @property {SeenNotice[]} alerts The last that it gave.
 * @property {'loading' | 'loaded' | 'busy' | 'unreachable'} state A failure stands until the next try has ended.
 * @property {number} failures How many tries in a row have failed.
 * @property {number} started The number of the newest try.
 * @property {number} ended The number of the newest try that has ended.
 * @property {number} [retryTimer]
 */

const urgentPriority = 4;
const mostAcknowledgementsKept = 100;

/** Alerts of these kinds only inform, so they have no button to acknowledge them. */
const informingKinds = /^(help_status|message|place|run_\w+)$/;

const note = h('div');
const cards = h('div');
export const alertList = h('div', { 'aria-live': 'polite' }, note, cards);

const seenAlerts = recall('alerts') ?? [];
const ownSource = newSource(loadOwnAlerts, seenAlerts.filter((alert) => alert.isOwn));
const publicSource = newSource(loadPublicAlerts, seenAlerts.filter((alert) => !alert.isOwn));

/** The cards are drawn again only when this changes, so that a form in one keeps its text. */
let shownJSON = '';

/** @param {Api.Notice} alert */
const isUrgent = (alert) => alert.live && alert.priority >= urgentPriority;

/** @param {Api.Notice} alert */
async function acknowledge(alert) {
  await asDevice(`POST /v1/alerts/${alert.id}/ack`);
  const earlier = recall('acknowledged') ?? [];
  remember('acknowledged', [alert.id, ...earlier].slice(0, mostAcknowledgementsKept));
  if (alert.kind === 'test') toast(t('Alerts reach this phone. The set-up is complete.'));
  await refreshAlerts();
}

/** @param {SeenNotice} alert */
function acknowledgement(alert) {
  if (recall('acknowledged')?.includes(alert.id)) return badge(t('Acknowledged'), 'good');
  const wantsOne = alert.live && alert.isOwn && !alert.check_in && !informingKinds.test(alert.kind);
  return wantsOne && button(t('Acknowledge'), () => acknowledge(alert), 'primary');
}

/**
 * A publisher can put anything in `data`, so only an address on this site becomes a link.
 * @param {Api.Notice} alert
 */
function mapLink(alert) {
  const url = String(alert.data?.url);
  return url.startsWith(`${site.url}/`) && linkButton(t('Map'), url);
}

/**
 * Only an all-clear may read as safety.
 * @param {Api.Notice} alert
 */
function endBadge({ kind, cancelled, priority }) {
  if (kind === 'all_clear') return badge(t('All clear'), 'good');
  if (kind === 'retraction') return badge(t('Retracted'));
  // The other kinds are Tocsin's own, and end once they have been dealt with.
  const wasEmergency = priority >= 4 && (kind === 'notice' || kind === 'disaster');
  if (wasEmergency) return badge(t('No all-clear has been given'), 'warn');
  return badge(cancelled ? t('Withdrawn') : t('Has expired'));
}

/** @param {SeenNotice} alert */
function alertCard(alert) {
  const actions = row(
    mapLink(alert),
    alert.kind === 'place' && alert.data?.place && guideButton(alert.data.place),
    !alert.live && endBadge(alert),
    acknowledgement(alert),
  );
  return h('article', { class: `card notice ${isUrgent(alert) ? 'urgent' : ''}` }, [
    alert.title && h('h2', {}, alert.title),
    h('p', { class: 'text' }, alert.body),
    alert.directions && h('p', {}, h('strong', {}, alert.directions)),
    hint(`${alert.author} · ${when(alert.updated_at)}`),
    alert.check_in && alert.isOwn && alert.live && checkInPanel(alert.id),
    actions,
  ]);
}

/**
 * What the reader must know about the list, if anything.
 * @param {boolean} isEmpty
 */
function remark(isEmpty) {
  const sources = recall('device') ? [ownSource, publicSource] : [publicSource];
  const states = new Set(sources.map(({ state }) => state));
  if (states.has('busy') || (states.has('unreachable') && states.has('loaded'))) {
    return warning(t('The server is busy or not answering. Some alerts may be missing, and the app keeps trying.'));
  }
  if (states.has('unreachable')) return warning(t('There is no connection. These are the last alerts that were seen.'));
  const hasHeard = sources.every(({ ended }) => ended > 0);
  return isEmpty && hasHeard ? hint(t('There are no alerts.')) : undefined;
}

export function drawAlerts() {
  const alerts = recall('alerts') ?? [];
  const newRemark = remark(!alerts.length);
  // A screen reader would say the same words again.
  if (newRemark?.textContent !== note.textContent) fill(note, newRemark);

  const json = JSON.stringify([alerts, recall('acknowledged')]);
  if (json === shownJSON) return;
  shownJSON = json;
  fill(cards, alerts.map(alertCard));
}

/**
 * @param {Source['load']} load
 * @param {SeenNotice[]} alerts
 * @returns {Source}
 */
function newSource(load, alerts) {
  return { load, alerts, state: 'loading', failures: 0, started: 0, ended: 0 };
}

/** @returns {Promise<SeenNotice[]>} */
async function loadOwnAlerts() {
  if (!recall('device')) return [];
  /** @type {Api.List<Api.Notice>} */
  const own = await asDevice('GET /v1/devices/{id}/alerts?limit=20');
  return own.items.map((alert) => ({ ...alert, isOwn: true }));
}

/** @returns {Promise<Api.Notice[]>} */
async function loadPublicAlerts() {
  /** @type {Api.List<Api.Notice>} */
  const feed = await readPublic(`/v1/feed?language=${language}`);
  return feed.items;
}

/**
 * Live urgent alerts come first, by priority, and then the newest.
 * @param {Api.Notice} one
 * @param {Api.Notice} other
 */
function byImportance(one, other) {
  /** @param {Api.Notice} alert */
  const weight = (alert) => (isUrgent(alert) ? alert.priority : 0);
  return weight(other) - weight(one) || other.updated_at.localeCompare(one.updated_at);
}

/** An alert that is in both lists counts as the device's own. It takes the public words if those are newer. */
function mergedAlerts() {
  const byID = new Map(publicSource.alerts.map((alert) => [alert.id, alert]));
  for (const own of ownSource.alerts) {
    const shared = byID.get(own.id);
    const isOutdated = shared && (shared.revision > own.revision || (shared.revision === own.revision && !shared.live));
    byID.set(own.id, isOutdated ? { ...own, ...shared } : own);
  }
  return [...byID.values()].sort(byImportance);
}

/** @param {Source} source @param {unknown} error */
function noteFailure(source, error) {
  source.state = error instanceof Setback ? error.reason : 'busy';
  source.failures += 1;
  // A hidden page refreshes when it is shown again.
  const retry = () => document.hidden || refreshSource(source);
  source.retryTimer = setTimeout(retry, pauseMillisecondsAfter(error, source.failures));
}

/** @param {Source} source */
async function refreshSource(source) {
  if (source.state === 'loaded') source.state = 'loading';
  source.started += 1;
  const number = source.started;
  const [result] = await Promise.allSettled([source.load()]);
  // A slow answer must not undo a later one.
  if (number < source.ended) return;
  source.ended = number;
  clearTimeout(source.retryTimer);

  if (result.status === 'fulfilled') {
    source.alerts = result.value;
    source.state = 'loaded';
    source.failures = 0;
    remember('alerts', mergedAlerts());
  } else {
    noteFailure(source, result.reason);
  }
  drawAlerts();
}

export async function refreshAlerts() {
  await Promise.all([refreshSource(ownSource), refreshSource(publicSource)]);
}
