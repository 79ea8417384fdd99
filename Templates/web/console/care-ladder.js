// On a patient's Set-up tab: the emails, texts and calls that follow the push of a care alert.
import { api } from '../shared/api.js';
import { card, fill, h, hint, toast, warning } from '../shared/dom.js';
import { form, tick } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { loadMe } from '../shared/me.js';
import { live } from '../shared/views.js';
import { loadCare } from './care-status.js';
import { ladderEditor } from './ladder-editor.js';
import { usesPhones } from './own-phone.js';
import { stepList } from './ways.js';

/** @typedef {{label: string, panel: HTMLElement, reach: () => Api.Step[] | null}} Choice */

/** @param {Api.Person} me */
function ownPhoneWarning(me) {
  if (!usesPhones()) return null;
  const link = h('a', { href: '#/account' }, t('Account'));
  if (!me.text_number) return warning(t('No text or call reaches you until your number is verified.'), ' ', link);
  const stopped = t('You have replied STOP, so you get no texts. Reply START to get them again.');
  return me.texts_stopped && warning(stopped);
}

/** @param {string} patientID @param {Api.Care} care */
function ladderForm(patientID, care) {
  const editor = ladderEditor(care.reach?.length ? care.reach : care.usual_reach);
  const usualSteps = stepList(care.usual_reach) || hint(t('This server sends no texts and makes no calls.'));
  const pushAlone = warning(t('A notification may not wake someone who is asleep.'));

  /** @type {Choice} */
  const usual = { label: t('The usual steps'), panel: usualSteps, reach: () => null };
  /** @type {Choice} */
  const own = { label: t('Other steps'), panel: editor.element, reach: editor.steps };
  /** @type {Choice} */
  const none = { label: t('No steps'), panel: pushAlone, reach: () => [] };

  let current = usual;
  if (care.reach) current = care.reach.length ? own : none;
  const panel = h('div', {}, current.panel);

  /** @param {Choice} choice */
  function choose(choice) {
    current = choice;
    fill(panel, choice.panel);
  }

  const radios = [usual, own, none].map((choice) =>
    tick(choice.label, { type: 'radio', name: 'ladder', checked: choice === current, oninput: () => choose(choice) }));
  return form([h('div', { class: 'row' }, radios), panel], t('Save the steps'), async () => {
    await api(`PATCH /v1/people/${patientID}/care`, { reach: current.reach() });
    toast(t('Saved.'));
  });
}

/** @param {string} patientID */
export const careLadderCard = (patientID) => card(t('After the push'), [
  hint(t('These steps follow an urgent alert, for every caretaker of this person.')),
  live(loadMe, ownPhoneWarning),
  live(() => loadCare(patientID), (care) => ladderForm(patientID, care)),
]);
