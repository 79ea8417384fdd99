// The resident's list of alerts: the device's own and the public ones, or the last that were seen.
import { itemsAt } from '../shared/api.js';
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

const urgentPriority = 4;
const mostAcknowledgementsKept = 100;

/** Alerts of these kinds only inform, so they have no button to acknowledge them. */
const informingKinds = /^(help_status|message|place|run_\w+)$/;

export const alertList = h('div', { 'aria-live': 'polite' });

/** The list is drawn again only when this changes, so that a form in it keeps its text. */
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

/** @param {SeenNotice} alert */
function alertCard(alert) {
  const actions = row(
    mapLink(alert),
    alert.kind === 'place' && alert.data?.place && guideButton(alert.data.place),
    !alert.live && badge(t('Ended')),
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

export function drawAlerts({ isOnline = true } = {}) {
  const alerts = recall('alerts') ?? [];
  const json = JSON.stringify([alerts, isOnline, recall('acknowledged')]);
  if (json === shownJSON) return;
  shownJSON = json;
  fill(alertList, [
    !isOnline && warning(t('There is no connection. These are the last alerts that were seen.')),
    isOnline && !alerts.length && hint(t('There are no alerts.')),
    ...alerts.map(alertCard),
  ]);
}

/** @returns {Promise<SeenNotice[]>} */
async function loadOwnAlerts() {
  if (!recall('device')) return [];
  /** @type {Api.List<Api.Notice>} */
  const own = await asDevice('GET /v1/devices/{id}/alerts?limit=20');
  return own.items.map((alert) => ({ ...alert, isOwn: true }));
}

/** @returns {Promise<Api.Notice[]>} */
const loadPublicAlerts = () => itemsAt(`/v1/feed?language=${language}`);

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

export async function refreshAlerts() {
  const loaded = await Promise.all([loadOwnAlerts(), loadPublicAlerts()]).catch(() => undefined);
  if (loaded) {
    const [ownAlerts, publicAlerts] = loaded;
    // An alert that is in both lists counts as the device's own.
    const byID = new Map([...publicAlerts, ...ownAlerts].map((alert) => [alert.id, alert]));
    remember('alerts', [...byID.values()].sort(byImportance));
  }
  drawAlerts({ isOnline: Boolean(loaded) });
}
