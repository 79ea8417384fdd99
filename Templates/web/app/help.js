// Tells someone who asks for help whether anyone is being called.
import { fill, h, linkButton, toast } from '../shared/dom.js';
import { wordsOf } from '../shared/format.js';
import { button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';

/**
 * The server says within 45 seconds if a call has reached nobody after all. Its push may not get through either, so
 * the app asks for news after each of these waits.
 */
const newsAfterSeconds = [20, 50];

/** A button that calls the emergency number, or nothing if the site has none. */
export function emergencyButton() {
  const number = site.emergency_number;
  return number ? linkButton(t('Call {number}', { number }), `tel:${number}`, 'danger') : undefined;
}

/**
 * Shows a dialog that stays until it is closed, since the person must now act.
 * @param {string} title
 * @param {string} text
 */
function showNobodyTold(title, text) {
  const dialog = h('dialog', { 'aria-label': title, role: 'alertdialog' });
  dialog.addEventListener('close', () => dialog.remove());
  const call = emergencyButton();
  const advice = call
    ? h('div', { class: 'large' }, call)
    : h('p', {}, h('strong', {}, t('Call the emergency number now.')));
  const back = button(t('Go back'), () => dialog.close());
  fill(dialog, h('h2', {}, title), h('p', { class: 'problem' }, text), advice, back);
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * @param {Promise<Api.HelpCall>} request
 * @returns {Promise<boolean>} Whether the request arrived.
 */
export async function showCallOutcome(request) {
  try {
    const call = await request;
    for (const seconds of newsAfterSeconds) setTimeout(() => dispatchEvent(new Event('helpnews')), seconds * 1000);
    if (call.called) toast(call.message);
    else showNobodyTold(t('Nobody can be reached'), t('Nobody is being called, so do not wait for help.'));
    return true;
  } catch (error) {
    showNobodyTold(t('Your request was not sent'), wordsOf(error));
    return false;
  }
}
