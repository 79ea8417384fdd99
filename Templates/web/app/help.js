// Tells someone who has sent something whether it has arrived, and whether anyone is being called.
import { isRefusal } from '../shared/api.js';
import { fill, h, linkButton, row, toast } from '../shared/dom.js';
import { clockTime, wordsOf } from '../shared/format.js';
import { ask, button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { recall, remember } from './memory.js';
import { openOutbox, waitingLetters, withdraw } from './outbox.js';

/** @typedef {import('./outbox.js').Letter} Letter */

/**
 * The server says within 45 seconds if a call has reached nobody after all. Its push may not get through either, so
 * the app asks for news after each of these waits.
 */
const newsAfterSeconds = [20, 50];

/** It stands on every page while something has not been sent. */
export const unsentNotice = h('div', { role: 'status' });

/** A button that calls the emergency number, or nothing if the site has none. */
export function emergencyButton() {
  const number = site.emergency_number;
  return number ? linkButton(t('Call {number}', { number }), `tel:${number}`, 'danger') : undefined;
}

const emergencyAdvice = () => emergencyButton() ?? h('strong', {}, t('Call the emergency number now.'));

/**
 * Shows a dialog that stays until it is closed or outdated, since the person must now act.
 * @param {string} title
 * @param {string} text
 */
function showNobodyTold(title, text) {
  closeWarning();
  const dialog = h('dialog', { 'aria-label': title, role: 'alertdialog' });
  dialog.addEventListener('close', () => dialog.remove());
  const advice = h('div', { class: site.emergency_number && 'large' }, emergencyAdvice());
  const back = button(t('Go back'), () => dialog.close());
  fill(dialog, h('h2', {}, title), h('p', { class: 'problem' }, text), advice, row(back));
  document.body.append(dialog);
  dialog.showModal();
}

function closeWarning() {
  document.querySelector('dialog[role=alertdialog]')?.remove();
}

/** @param {Letter} letter An answer that was never sent must not be shown as given. */
function forgetAnswer({ key, isQuiet }) {
  const answers = Object.entries(recall('answers') ?? {});
  if (!isQuiet) remember('answers', Object.fromEntries(answers.filter(([alertID]) => key !== answerKey(alertID))));
  dispatchEvent(new Event('outbox'));
}

/** @param {string} alertID */
export const answerKey = (alertID) => `answer ${alertID}`;

/** @param {Letter[]} letters */
function confirmWithdrawal(letters) {
  const question = h('p', {}, t('Nobody has it, and nobody will get it.'));
  ask(t('Do not send'), [question], t('Do not send'), () => {
    letters.forEach(withdraw);
    letters.forEach(forgetAnswer);
  }, 'danger');
}

function drawUnsent() {
  const late = waitingLetters().filter(({ isLate, isQuiet }) => isLate && !isQuiet);
  const labels = new Map(late.map(({ label, time }) => [label, `${label} (${clockTime(time)})`]));
  const words = h('strong', {}, t('Not sent yet: {what}.', { what: [...labels.values()].join(', ') }));
  const urgent = late.filter(({ isUrgent }) => isUrgent);
  const withdrawal = button(t('Do not send'), () => confirmWithdrawal(urgent.length ? urgent : late), 'small');
  fill(unsentNotice, late.length > 0 && h('div', { class: urgent.length ? 'problem' : 'warning' }, [
    h('p', {}, words, ' ', t('Keep this page open, and it goes out when the network returns.')),
    row(urgent.length > 0 && emergencyAdvice(), !recall('home') && withdrawal),
  ]));
  dispatchEvent(new Event('outbox'));
}

/** @param {Letter} letter @param {unknown} answer */
function showArrival({ key, isCall, isQuiet, isUrgent, label }, answer) {
  // An answer's own buttons show that it has arrived.
  if (isQuiet || (isUrgent && !isCall)) return;
  if (!isCall) {
    const isUnheard = /** @type {{told?: number}} */ (answer).told === 0;
    const unheard = t('It is stored, but nobody at the safety office can be reached now.');
    toast(isUnheard ? unheard : t('Sent: {what}.', { what: label }), isUnheard);
    return;
  }
  const call = /** @type {Api.HelpCall} */ (answer);
  for (const seconds of newsAfterSeconds) setTimeout(() => dispatchEvent(new Event('helpnews')), seconds * 1000);
  closeWarning();
  document.querySelector('#toasts')?.replaceChildren();
  if (key === 'sos') remember('sos', call.called ? Date.now() : null);
  dispatchEvent(new Event('outbox'));
  if (call.called) toast(call.message);
  else showNobodyTold(t('Nobody can be reached'), t('Nobody is being called, so do not wait for help.'));
}

/** @param {Letter} letter */
function showDelay({ isCall, isQuiet }) {
  if (!isCall || isQuiet) return;
  showNobodyTold(t('Not sent yet'), t('Nobody knows yet that you need help. The app keeps trying.'));
}

/** @param {Letter} letter @param {unknown} error */
function showRefusal(letter, error) {
  forgetAnswer(letter);
  if (letter.isQuiet) return;
  const reason = isRefusal(error, 'unauthenticated') ? t('This phone is no longer signed in.') : wordsOf(error);
  if (letter.isUrgent) showNobodyTold(t('Your request was not sent'), reason);
  else toast(`${t('Not sent')}: ${letter.label}. ${reason}`, true);
}

export function followOutbox() {
  openOutbox({ onChange: drawUnsent, onLate: showDelay, onSent: showArrival, onRefused: showRefusal });
}
