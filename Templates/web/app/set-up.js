// Who uses this phone, and the steps until it gets alerts.
import { api, isRefusal, persistently } from '../shared/api.js';
import { card, fill, h, hint, problemNote, warning } from '../shared/dom.js';
import { button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { loadMe } from '../shared/me.js';
import { sendTestAlert } from '../shared/test-alert.js';
import { refreshAlerts } from './alert-sources.js';
import { canReceivePushes, forgetDevice, obstacle, renewSubscription, subscribe } from './device.js';
import { recall, remember } from './memory.js';
import { sendLetters, waitingLetters, withdraw } from './outbox.js';
import { isPatient, refreshCare } from './patient.js';

/** @type {(keyof import('./memory.js').Memory)[]} These are forgotten when the person signs out. */
const memoriesOfPerson = ['me', 'home', 'bookmarks', 'caretaker', 'run'];

/** @type {{me?: Api.Person, device?: Api.Device}} Each is also missing while the server cannot be reached. */
export const account = {};

/** The next step towards getting alerts here, if there is one. */
const setUpStep = h('div');

/** The button can be pressed before it is known who has signed in. */
async function subscribeAsWhoeverIsHere() {
  await subscribe(() => loadMe().catch(() => undefined));
  remember('dropped', false);
  await refreshAccount();
}

function drawSetUpStep() {
  const { me, device } = account;
  const problem = obstacle();
  // A device that is not active has a subscription that its push service has ended.
  const hasEnded = device && device.state !== 'active';
  const isSubscribed = recall('device') && canReceivePushes() && !hasEnded;
  const needsTie = me && device && device.person !== me.id;
  const needsStep = !isSubscribed || needsTie;
  const hasStopped = Boolean(hasEnded || recall('dropped'));
  const label = needsTie ? t('Also get my own alerts here') : t('Get alerts on this phone');
  const step = h('div', { class: 'large' }, button(label, subscribeAsWhoeverIsHere, 'primary'));
  if (isPatient() && !recall('me') && !recall('device')) {
    const signIn = h('a', { href: '#/sign-in' }, t('Sign in'));
    fill(setUpStep, problemNote(t('This phone is signed out, and cannot send an SOS.'), ' ', signIn));
    return;
  }
  // A patient can do nothing about an obstacle. Whoever sets the phone up finds it under the settings.
  if (problem) fill(setUpStep, (!isPatient() || location.hash === '#/more') && warning(problem));
  else fill(setUpStep, hasStopped && problemNote(t('Alerts have stopped on this phone')), needsStep && step);
}

export function showSetUpStep() {
  drawSetUpStep();
  return setUpStep;
}

export function testCard() {
  const { me, device } = account;
  const advice = hint(t('To finish the set-up, send a test and acknowledge it.'));
  return me && device?.person === me.id && card('', advice, button(t('Send me a test alert'), sendTestAlert));
}

/** A patient's screen stays when the session merely expires, since the device's secret still sends an SOS. */
async function refreshPerson() {
  try {
    account.me = await persistently(loadMe);
  } catch (error) {
    account.me = undefined;
    if (isRefusal(error, 'unauthenticated')) remember('me', null);
    return;
  }
  const { me } = account;
  remember('me', { id: me.id, name: me.name });
  await persistently(() => refreshCare(me)).catch(() => undefined);
}

async function refreshDevice() {
  account.device = recall('device') ? await persistently(renewSubscription).catch(() => undefined) : undefined;
}

/** The alerts wait for neither of its requests. */
export async function refreshAccount() {
  refreshAlerts();
  await Promise.all([refreshPerson(), refreshDevice()]);
  drawSetUpStep();
  dispatchEvent(new Event('account'));
}

export async function signOut() {
  await sendLetters();
  await api('DELETE /v1/sessions/current');
  // What is left must not go out in the next person's name.
  waitingLetters().filter(({ secret }) => !secret).forEach(withdraw);
  for (const name of memoriesOfPerson) remember(name, null);
  await refreshAccount();
}

/** A device that the server no longer knows must be offered a new subscription. */
export function startAfresh() {
  if (!recall('device')) return;
  forgetDevice();
  remember('dropped', true);
  refreshAccount();
}
