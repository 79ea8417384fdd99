// The fields in which someone proves who they are.
import { input } from './forms.js';
import { t } from './language.js';

/** The API refuses a shorter password. */
const shortestPassword = 8;

const codeAttributes = { required: true, autocomplete: 'one-time-code', autocapitalize: 'none', spellcheck: 'false' };

/** @param {string} label @param {string} name */
export const currentPasswordField = (label, name) =>
  input(label, name, { type: 'password', required: true, autocomplete: 'current-password' });

/** @param {string} label */
export function newPasswordField(label) {
  const attributes = { type: 'password', required: true, minlength: shortestPassword, autocomplete: 'new-password' };
  return input(label, 'password', attributes);
}

/** A recovery code has letters, so this field keeps a phone's whole keyboard. */
export const codeField = () => input(t('Code from your authenticator app, or a recovery code'), 'code', codeAttributes);

export const authenticatorCodeField = () =>
  input(t('The code that the app shows'), 'code', { ...codeAttributes, inputmode: 'numeric' });
