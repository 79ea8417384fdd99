// On the Account page: whether texts and calls reach the person, and the code that verifies their number.
import { api } from '../shared/api.js';
import { fill, h, hint, row, warning } from '../shared/dom.js';
import { button, form, input } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { loadMe } from '../shared/me.js';
import { site } from '../shared/site.js';
import { live } from '../shared/views.js';

const verificationsPath = '/v1/people/me/phone-verifications';

export const usesPhones = () => site.ways.includes('sms') || site.ways.includes('voice');

/** @param {string} phone @param {() => unknown} onVerified */
function verification(phone, onVerified) {
  const step = h('div', { 'aria-live': 'polite' });

  async function sendCode() {
    await api(`POST ${verificationsPath}`, {});
    const attributes = { required: true, inputmode: 'numeric', autocomplete: 'one-time-code' };
    const confirmation = form([input(t('The code in the text'), 'code', attributes)], t('Verify'), async ({ code }) => {
      await api(`POST ${verificationsPath}/confirm`, { code: code.replace(/\s/g, '') });
      await onVerified();
    });
    fill(step, hint(t('A code is on its way to {phone}.', { phone })), confirmation);
    confirmation.querySelector('input')?.focus();
  }

  return h('div', {}, row(button(t('Text me a code'), sendCode)), step);
}

/** @param {Api.Person} me */
function destination({ phone, text_number: number }) {
  if (number) return h('p', {}, t('Texts and calls go to {number}.', { number }));
  if (phone) return warning(t('No text or call reaches you until your number is verified.'));
  return warning(t('No text or call reaches you. Save your number in your profile, and then verify it.'));
}

export function ownPhoneView() {
  /** @param {Api.Person} me */
  function draw(me) {
    const canVerify = !me.phone_verified && site.ways.includes('sms');
    return [
      me.texts_stopped && warning(t('You have replied STOP, so you get no texts. Reply START to get them again.')),
      destination(me),
      canVerify && me.phone && verification(me.phone, view.reload),
    ];
  }

  /** @type {import('../shared/views.js').View} */
  const view = live(loadMe, draw);
  return view;
}
