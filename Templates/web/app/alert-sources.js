// Loads the resident's alerts: the device's own and the public ones. The last that were seen are kept.
import { pauseMillisecondsAfter, readPublic, Setback } from '../shared/api.js';
import { language, t } from '../shared/language.js';
import { asDevice } from './device.js';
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

/** An urgent alert usually lives for a day at most. */
const recentMilliseconds = 24 * 3600 * 1000;

const seenAlerts = recall('alerts') ?? [];
const ownSource = newSource(loadOwnAlerts, seenAlerts.filter((alert) => alert.isOwn));
const publicSource = newSource(loadPublicAlerts, seenAlerts.filter((alert) => !alert.isOwn));

/** @param {Api.Notice} alert */
export const isUrgent = (alert) => alert.live && alert.priority >= urgentPriority;

const sources = () => (recall('device') ? [ownSource, publicSource] : [publicSource]);

export const hasHeardFromServer = () => sources().every(({ ended }) => ended > 0);

/** What the reader must know if the list may be out of date. */
export function doubtWords() {
  const states = new Set(sources().map(({ state }) => state));
  if (states.has('busy') || (states.has('unreachable') && states.has('loaded'))) {
    return t('The server is busy or not answering. Some alerts may be missing, and the app keeps trying.');
  }
  return states.has('unreachable') ? t('There is no connection. These are the last alerts that were seen.') : '';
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
  const alerts = [...own.items, ...await olderEmergencies(own)];
  return alerts.map((alert) => ({ ...alert, isOwn: true }));
}

/**
 * A run of messages can push a live emergency off the first page, and must not take it off the screen.
 * @param {Api.List<Api.Notice>} first
 */
async function olderEmergencies({ items, next }) {
  const oldest = items[items.length - 1];
  const isRecent = oldest && Date.now() - Date.parse(oldest.sent_at) < recentMilliseconds;
  const knowsOfOlder = ownSource.alerts.some((alert) => isUrgent(alert) && !items.some(({ id }) => id === alert.id));
  if (!next || !(isRecent || knowsOfOlder)) return [];
  /** @type {Api.List<Api.Notice>} */
  const older = await asDevice(`GET /v1/devices/{id}/alerts?limit=200&cursor=${encodeURIComponent(next)}`);
  return older.items.filter(isUrgent);
}

/** @returns {Promise<SeenNotice[]>} */
async function loadPublicAlerts() {
  /** @type {Api.List<Api.Notice>} */
  const feed = await readPublic(`/v1/feed?language=${language}`);
  return feed.items.map((alert) => ({ ...alert, isPublic: true }));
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
    byID.set(own.id, isOutdated ? { ...own, ...shared } : { ...own, isPublic: Boolean(shared) });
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
  dispatchEvent(new Event('alerts'));
}

export async function refreshAlerts() {
  await Promise.all([refreshSource(ownSource), refreshSource(publicSource)]);
}
