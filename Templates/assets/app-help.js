// Tells someone who asks for help whether anyone is being called.
import { button, fill, h, toast, wordsOf } from './dom.js';
import { t } from './language.js';
import { site } from './map.js';

/** @typedef {import('./data.js').Item} Item */

/**
 * A dialog that stays until it is closed, since the person must now act.
 * @param {string} title @param {string} text
 */
function showNobodyTold(title, text) {
  const dialog = h('dialog', { 'aria-label': title, role: 'alertdialog', onclose: () => dialog.remove() });
  const number = site.emergency_number;
  fill(dialog, h('h2', {}, title), h('p', { class: 'problem' }, text),
    number ? h('div', { class: 'large' }, h('a', { class: 'button danger', href: `tel:${number}` }, t('Call {number}', { number })))
      : h('p', {}, h('strong', {}, t('Call the emergency number now.'))),
    button(t('Go back'), () => dialog.close()));
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * @param {Promise<Item>} request One that calls for help, and whose answer has `called` and `message`.
 * @returns {Promise<Item | undefined>} The answer, or nothing if the request did not arrive.
 */
export async function reportCall(request) {
  try {
    const answer = await request;
    // The server says within 45 s if the call has reached nobody after all, and its push may not get through either.
    for (const seconds of [20, 50]) setTimeout(() => dispatchEvent(new Event('helpnews')), seconds * 1000);
    if (answer.called) toast(answer.message);
    else showNobodyTold(t('Nobody can be reached'), t('Nobody is being called, so do not wait for help.'));
    return answer;
  } catch (error) {
    showNobodyTold(t('Your request was not sent'), wordsOf(error));
    return undefined;
  }
}
