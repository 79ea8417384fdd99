// The resident's web app: its frame, its set-up, and when it refreshes.
import { api, persistently } from '../shared/api.js';
import { card, fill, h, hint, linkButton, row, toast, warning } from '../shared/dom.js';
import { button, languagePicker } from '../shared/forms.js';
import { language, t } from '../shared/language.js';
import { loadMe } from '../shared/me.js';
import { messageCards } from '../shared/messages.js';
import { site } from '../shared/site.js';
import { alertList, drawAlerts, refreshAlerts } from './alerts.js';
import { askForHelp } from './check-in.js';
import {
  briefWorker,
  canReceivePushes,
  forgetDevice,
  obstacle,
  renewSubscription,
  reportPosition,
  subscribe,
} from './device.js';
import { emergencyButton } from './help.js';
import { install } from './install.js';
import { recall } from './memory.js';
import {
  drawPatientButtons,
  patientButtons,
  refreshPatientButtons,
  refreshUnconfirmedDevices,
  unconfirmedDevicesWarning,
} from './patient.js';
import { nearbyCards } from './places.js';
import { runCard } from './run.js';
import { showTorch } from './screen.js';
import { settingsCards } from './settings.js';

const refreshEveryMilliseconds = 60000;

const setUpArea = h('div');
const helpArea = h('div');
const choicesArea = h('div');

async function sendTestAlert() {
  await api('POST /v1/test-alerts');
  toast(t('A test alert is on its way.'));
}

/**
 * The next step towards getting alerts here, if there is one.
 * @param {Api.Person | undefined} me
 * @param {Api.Device | undefined} device It is also missing if the server cannot be reached.
 */
function setUpStep(me, device) {
  const problem = obstacle();
  if (problem) return warning(problem);

  // A device that is not active has a subscription that its push service has ended.
  const hasEnded = device && device.state !== 'active';
  const isSubscribed = recall('device') && canReceivePushes() && !hasEnded;
  const needsTie = me && device && device.person !== me.id;
  if (!isSubscribed || needsTie) {
    const label = needsTie ? t('Also get my own alerts here') : t('Get alerts on this phone');
    return h('div', { class: 'large' }, button(label, () => subscribe(me).then(start), 'primary'));
  }

  if (!me) return undefined;
  const advice = hint(t('To finish the set-up, send a test and acknowledge it.'));
  return card('', advice, button(t('Send me a test alert'), sendTestAlert));
}

/**
 * Tries until the server has answered, and gives nothing if it refuses. The set-up shows meanwhile.
 * @template Answer
 * @param {() => Promise<Answer>} request
 */
function askWhileSettingUp(request) {
  return persistently(request, () => fill(setUpArea, setUpStep(undefined, undefined))).catch(() => undefined);
}

async function start() {
  // The alerts and the call for help wait for no other request.
  refreshAlerts();
  fill(helpArea, recall('device') && button(t('Ask for help'), askForHelp, 'danger'));

  const loadingMe = askWhileSettingUp(loadMe);
  const device = recall('device') ? await askWhileSettingUp(renewSubscription) : undefined;
  const me = await loadingMe;
  const isMyDevice = me && device && device.person === me.id;
  fill(setUpArea, setUpStep(me, device));
  const accountLink = me && row(linkButton(t('Your number and quiet hours'), '/console#/account'));
  const settings = device && settingsCards(device, start);
  fill(choicesArea, me && messageCards(me), isMyDevice && runCard(), accountLink, settings);
  await persistently(() => refreshPatientButtons(me)).catch(() => undefined);
  await persistently(() => refreshUnconfirmedDevices(me)).catch(() => undefined);
}

function sharePosition() {
  if (recall('shares') && !document.hidden) reportPosition().catch(() => undefined);
}

function keepWorkerBriefed() {
  briefWorker().catch(() => undefined);
}

function refresh() {
  if (document.hidden) return;
  keepWorkerBriefed();
  refreshAlerts();
  sharePosition();
}

/** A device that the server no longer knows must be offered a new subscription. */
function startAfresh() {
  if (!recall('device')) return;
  forgetDevice();
  start();
}

function drawFrame() {
  const header = h('header', { class: 'bar' }, [
    h('a', { class: 'brand', href: '/' }, site.name),
    h('div', { class: 'tools' }, languagePicker(), linkButton(t('Care'), '/console#/care')),
  ]);
  const main = h('main', { class: 'app' }, [
    h('h1', {}, t('Alerts')),
    patientButtons,
    unconfirmedDevicesWarning,
    setUpArea,
    row(emergencyButton(), helpArea, button(t('Torch'), showTorch)),
    alertList,
    nearbyCards(),
    choicesArea,
  ]);
  document.documentElement.lang = language;
  fill(document.body, header, main, h('div', { id: 'toasts', role: 'status' }));
}

drawFrame();
if (recall('alerts')) drawAlerts();
drawPatientButtons();

addEventListener('unknowndevice', startAfresh);
addEventListener('helpnews', refreshAlerts);
addEventListener('online', keepWorkerBriefed);
navigator.serviceWorker?.addEventListener('message', refreshAlerts);
navigator.serviceWorker?.startMessages();
document.addEventListener('visibilitychange', refresh);
setInterval(refresh, refreshEveryMilliseconds);

install().catch(() => undefined);
keepWorkerBriefed();
start();
sharePosition();
