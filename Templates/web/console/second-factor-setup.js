// The steps that set up a second factor: the password, the authenticator app, and the recovery codes.
import { api, isRefusal } from '../shared/api.js';
import { copy } from '../shared/clipboard.js';
import { fill, h, hint, linkButton, row, warning } from '../shared/dom.js';
import { button, form } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { authenticatorCodeField, currentPasswordField } from '../shared/credential-fields.js';

/**
 * Someone who signs in elsewhere has no password here.
 * @param {Api.SecondFactor} factor
 */
export const passwordFieldFor = (factor) =>
  factor.has_password && currentPasswordField(t('Your password'), 'current_password');

/** @param {Record<string, string>} values @returns {Promise<Api.NewSecondFactor>} */
async function begin(values) {
  try {
    return await api('POST /v1/second-factor', values);
  } catch (error) {
    if (!isRefusal(error, 'sign_in_again')) throw error;
    throw new Error(t('Sign out, sign in again, and then set it up within ten minutes.'));
  }
}

/** @param {Api.NewSecondFactor} begun @param {(recoveryCodes: string[]) => void} onConfirmed */
function authenticatorStep(begun, onConfirmed) {
  const confirmation = form([authenticatorCodeField()], t('Turn it on'), async ({ code }) => {
    /** @type {Api.RecoveryCodes} */
    const answer = await api('POST /v1/second-factor/confirm', { code });
    dispatchEvent(new Event('rolesunlocked'));
    onConfirmed(answer.recovery_codes);
  });
  return [
    h('p', {}, t('Scan this with an authenticator app. If the app is on this phone, use the link.')),
    begun.qr_code && h('img', { class: 'qr-code', src: begun.qr_code, alt: t('QR code') }),
    row(linkButton(t('Open in an authenticator app'), begun.uri)),
    hint(t('Or type this secret into the app:'), ' ', h('code', {}, begun.secret)),
    confirmation,
  ];
}

/** @param {string[]} codes @param {() => unknown} onKept */
function recoveryStep(codes, onKept) {
  const text = codes.join('\n');
  const file = `data:text/plain;charset=utf-8,${encodeURIComponent(`${site.url}\n\n${text}\n`)}`;
  return [
    warning(t('Keep these recovery codes safe. Each works once if you lose your phone. They are not shown again.')),
    h('pre', {}, text),
    row(
      button(t('Copy the codes'), () => copy(text)),
      h('a', { class: 'button', href: file, download: 'recovery-codes.txt' }, t('Download the codes')),
      button(t('I have kept them'), onKept, 'primary'),
    ),
  ];
}

/** @param {Api.SecondFactor} factor @param {() => unknown} onDone */
export function secondFactorSetUp(factor, onDone) {
  const element = h('div', { class: 'steps', tabindex: -1 });

  /**
   * The button that had the focus goes with its step.
   * @param {import('../shared/dom.js').Child} step
   */
  function show(step) {
    fill(element, step);
    element.focus();
  }

  /** @param {string[]} codes */
  const showRecoveryCodes = (codes) => show(recoveryStep(codes, onDone));

  const passwordStep = form([passwordFieldFor(factor)], t('Set up a second factor'), async (values) => {
    const begun = await begin(values);
    show(authenticatorStep(begun, showRecoveryCodes));
  });
  fill(element, passwordStep);
  return element;
}
