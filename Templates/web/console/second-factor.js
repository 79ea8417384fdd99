// A person's own second factor on the Account page.
import { api } from '../shared/api.js';
import { badge, card, h, hint, row, warning } from '../shared/dom.js';
import { ask, button, form } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { live } from '../shared/views.js';
import { codeField } from '../shared/credential-fields.js';
import { passwordFieldFor, secondFactorSetUp } from './second-factor-setup.js';

/** With this many recovery codes or fewer, their owner is warned. */
const fewRecoveryCodes = 2;

/** @returns {Promise<Api.SecondFactor>} */
export const loadSecondFactor = () => api('GET /v1/second-factor');

/** Has the console ask again what this session may do. */
export function announceChange() {
  dispatchEvent(new Event('secondfactorchanged'));
}

/** Takes a code for a session that has not shown one. */
export function unlockForm() {
  return form([codeField()], t('Unlock'), async ({ code }) => {
    await api('POST /v1/second-factor/codes', { code });
    announceChange();
  });
}

/** @param {Api.SecondFactor} factor */
function turnOff(factor) {
  const fields = [
    h('p', {}, t('Signing in will no longer ask for a code, and your recovery codes will stop working.')),
    factor.required && warning(t('Your roles will not work until you set up another.')),
    passwordFieldFor(factor),
    codeField(),
  ];
  ask(t('Turn off the second factor'), fields, t('Turn it off'), async (values) => {
    await api('DELETE /v1/second-factor', values);
    announceChange();
  }, 'danger');
}

/** @param {Api.SecondFactor} factor */
function drawEnabled(factor) {
  const count = factor.recovery_codes_left;
  return [
    row(badge(t('Turned on'), 'good'), t('Recovery codes left: {count}', { count })),
    count <= fewRecoveryCodes && warning(t('To get new recovery codes, turn it off and set it up again.')),
    factor.roles_locked ? unlockForm() : button(t('Turn it off'), () => turnOff(factor)),
  ];
}

/** @param {Api.SecondFactor} factor */
const drawDisabled = (factor) => [
  hint(t('With a second factor, signing in also asks for a code from an app on your phone.')),
  secondFactorSetUp(factor, announceChange),
];

export function secondFactorCard() {
  const view = live(loadSecondFactor, (factor) => (factor.enabled ? drawEnabled(factor) : drawDisabled(factor)));
  return card(t('Second factor'), view);
}
