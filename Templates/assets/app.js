// The resident's web app.
import { askForHelp, checkIn } from './app-check-in.js';
import { asDevice, forget, install, obstacle, recall, remember, renew, report, subscribe } from './app-device.js';
import { reportCall } from './app-help.js';
import { nearbyCards } from './app-places.js';
import { runCard } from './app-run.js';
import { settings } from './app-settings.js';
import { api } from './data.js';
import { ask, badge, button, card, fill, h, hint, row, select, toast, when } from './dom.js';
import { guideButton } from './guide.js';
import { chooseLanguage, language, languages, t } from './language.js';
import { site } from './map.js';
import { messageCards } from './messages.js';

/** @typedef {import('./data.js').Item} Item */

const [patient, setUp, alerts, choices] = [h('div'), h('div'), h('div', { 'aria-live': 'polite' }), h('div')];

const helping = h('div');

/** @param {Item} alert */
function notice(alert) {
  const isAcknowledged = recall('acknowledged')?.includes(alert.id);
  const acknowledge = async () => {
    await asDevice(`POST /v1/alerts/${alert.id}/ack`);
    remember('acknowledged', [alert.id, ...recall('acknowledged') ?? []].slice(0, 100));
    if (alert.kind === 'test') toast(t('Alerts reach this phone. The set-up is complete.'));
    await showAlerts();
  };
  const link = String(alert.data?.url).startsWith(`${site.url}/`) && h('a', { class: 'button', href: alert.data.url }, t('Map'));
  return h('article', { class: `card notice ${alert.live && alert.priority >= 4 ? 'urgent' : ''}` },
    alert.title && h('h2', {}, alert.title), h('p', { class: 'text' }, alert.body), alert.directions && h('p', {}, h('strong', {}, alert.directions)),
    hint(`${alert.author} · ${when(alert.updated_at)}`),
    alert.check_in && alert.isOwn && alert.live && checkIn(alert),
    row(link, alert.data?.place && alert.kind === 'place' && guideButton(alert.data.place), !alert.live && badge(t('Ended')), isAcknowledged ? badge(t('Acknowledged'), 'good') : alert.live && alert.isOwn && !alert.check_in && !/^(help_status|message|place|run_\w+)$/.test(alert.kind) && button(t('Acknowledge'), acknowledge, 'primary')));
}

let shown = '';

/** The device's own alerts and the public ones, or the last that were seen. */
async function showAlerts() {
  const isOnline = await Promise.all([recall('device') ? asDevice('GET /v1/devices/{id}/alerts?limit=20') : { items: [] }, api(`GET /v1/feed?language=${language}`)])
    .then(([own, open]) => {
      const all = [...open.items, ...own.items.map((/** @type {Item} */ alert) => ({ ...alert, isOwn: true }))];
      const weight = (/** @type {Item} */ alert) => (alert.live && alert.priority >= 4 ? alert.priority : 0);
      remember('alerts', [...new Map(all.map((alert) => [alert.id, alert])).values()].sort((a, b) => weight(b) - weight(a) || b.updated_at.localeCompare(a.updated_at)));
      return true;
    }, () => false);
  drawAlerts(isOnline);
}

/** @param {boolean} isOnline */
function drawAlerts(isOnline) {
  const all = recall('alerts') ?? [];
  const state = JSON.stringify([all, isOnline, recall('acknowledged')]);
  if (state === shown) return;
  shown = state;
  fill(alerts, !isOnline && h('p', { class: 'warning' }, t('There is no connection. These are the last alerts that were seen.')),
    all.length ? all.map(notice) : isOnline && hint(t('There are no alerts.')));
}

/** A white screen that stays on until it is touched. */
async function torch() {
  const lock = await Reflect.get(navigator, 'wakeLock')?.request('screen').catch(() => undefined);
  const light = h('button', { class: 'torch' }, t('Touch to turn off'));
  light.addEventListener('click', () => {
    light.remove();
    lock?.release();
  });
  document.body.append(light);
  light.focus();
  light.requestFullscreen?.().catch(() => undefined);
}

const sos = () => ask('SOS', [h('p', {}, t('Tell your caretakers that you need help?'))], t('Yes, get help'), async () => {
  await reportCall(recall('device') ? asDevice('POST /v1/sos').catch(() => api('POST /v1/sos')) : api('POST /v1/sos'));
  if (recall('device')) report().catch(() => undefined);
}, 'danger');

/** @param {Item | undefined} me The way home is kept, so that it is there without a network. */
async function showPatient(me) {
  if (me) {
    const [links, bookmarks] = await Promise.all([api('GET /v1/care-links'), api('GET /v1/people/me/bookmarks')]);
    const home = bookmarks.items.find((/** @type {Item} */ place) => place.home);
    remember('home', links.items.some((/** @type {Item} */ link) => link.patient === me.id) ? { link: home?.directions_url } : null);
  }
  const home = recall('home');
  fill(patient, home && h('div', { class: 'large' }, home.link && h('a', { class: 'button primary', href: home.link }, t('Take me home')), button('SOS', sos, 'danger')));
}

async function start() {
  const me = await api('GET /v1/people/me').catch(() => undefined);
  const device = recall('device') && await renew().catch(() => undefined);
  const problem = obstacle();
  // A device that is not active has a subscription that its push service has ended.
  const isOn = recall('device') && !problem && Notification.permission === 'granted' && (!device || device.state === 'active');
  const needsTie = me && device && device.person !== me.id;
  fill(setUp, problem && h('p', { class: 'warning' }, problem),
    !problem && (!isOn || needsTie) && h('div', { class: 'large' },
      button(needsTie ? t('Also get my own alerts here') : t('Get alerts on this phone'), () => subscribe(me).then(start), 'primary')),
    isOn && me && !needsTie && card('', hint(t('To finish the set-up, send a test and acknowledge it.')),
      button(t('Send me a test alert'), () => api('POST /v1/test-alerts').then(() => toast(t('A test alert is on its way.'))))));
  fill(helping, recall('device') && button(t('Ask for help'), askForHelp, 'danger'));
  fill(choices, me && messageCards(me), me && device && !needsTie && runCard(), device && settings(device, start));
  await Promise.all([showAlerts(), showPatient(me)]);
}

function refresh() {
  if (document.hidden) return;
  showAlerts();
  if (recall('shares')) report().catch(() => undefined);
}

const picker = Object.assign(select('language', languages, language), { ariaLabel: t('Language'), onchange: () => chooseLanguage(picker.value) });
document.documentElement.lang = language;
fill(document.body,
  h('header', { class: 'bar' }, h('a', { class: 'brand', href: '/' }, site.name), h('div', { class: 'tools' }, picker, h('a', { class: 'button', href: '/console#/care' }, t('Care')))),
  h('main', { class: 'app' }, h('h1', {}, t('Alerts')), patient, setUp,
    row(site.emergency_number && h('a', { class: 'button danger', href: `tel:${site.emergency_number}` }, t('Call {number}', { number: site.emergency_number })), helping, button(t('Torch'), torch)),
    alerts, nearbyCards(), choices),
  h('div', { id: 'toasts', role: 'status' }));
if (recall('alerts')) drawAlerts(true);
showPatient(undefined);
// A device that the server no longer knows must be offered a new subscription.
addEventListener('unknowndevice', () => {
  if (!recall('device')) return;
  forget();
  start();
});
navigator.serviceWorker?.addEventListener('message', showAlerts);
navigator.serviceWorker?.startMessages();
addEventListener('helpnews', showAlerts);
document.addEventListener('visibilitychange', refresh);
setInterval(refresh, 60000);
install().catch(() => undefined);
start().then(refresh, refresh);
