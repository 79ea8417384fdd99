// Signing in, making an account, and asking for a new password.
import { api } from '../shared/api.js';
import { card, h, linkButton, row, toast } from '../shared/dom.js';
import { ask, button, form, input, tick } from '../shared/forms.js';
import { language, t } from '../shared/language.js';
import { live } from '../shared/views.js';

/** The API refuses a shorter password. */
const shortestPassword = 8;

/** @param {string} label @param {string} name */
export const currentPasswordField = (label, name) =>
  input(label, name, { type: 'password', required: true, autocomplete: 'current-password' });

/** @param {string} label */
export function newPasswordField(label) {
  const attributes = { type: 'password', required: true, minlength: shortestPassword, autocomplete: 'new-password' };
  return input(label, 'password', attributes);
}

const emailField = () => input(t('Email'), 'email', { type: 'email', required: true, autocomplete: 'email' });

/** @param {Api.SignInOptions} options @param {(values: Record<string, string>) => unknown} signIn */
function signUp({ terms_url: termsURL }, signIn) {
  const termsLink = termsURL && h('a', { href: termsURL, target: '_blank' }, t('I accept the terms'));
  const fields = [
    input(t('Name'), 'name', { required: true, autocomplete: 'name' }),
    emailField(),
    newPasswordField(t('Password')),
    termsLink && tick(termsLink, { name: 'terms', required: true }),
  ];
  ask(t('Make an account'), fields, t('Make an account'), async ({ terms, ...values }) => {
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    await api('POST /v1/people', { ...values, language, accept_terms: Boolean(terms), time_zone: timeZone });
    await signIn(values);
  });
}

function resetPassword() {
  ask(t('Forgot the password?'), [emailField()], t('Send a link'), async (values) => {
    await api('POST /v1/password-resets', values);
    toast(t('If that address has an account, a link is on its way.'));
  });
}

/** @param {string} name */
const providerButton = (name) => linkButton(t('Sign in with {name}', { name }), `/auth/${encodeURIComponent(name)}`);

/** @returns {Promise<Api.SignInOptions>} */
const loadOptions = () => api('GET /v1/sign-in');

/** @param {() => unknown} onSignedIn */
export function signInPage(onSignedIn) {
  /** @param {Record<string, string>} values */
  async function signIn({ email, password }) {
    await api('POST /v1/sessions', { username: email, password, cookie: true });
    await onSignedIn();
  }

  const fields = [
    input(t('Email or username'), 'email', { required: true, autocomplete: 'username' }),
    currentPasswordField(t('Password'), 'password'),
  ];
  const otherWays = live(loadOptions, (options) => row(
    options.providers.map(providerButton),
    options.sign_up && button(t('Make an account'), () => signUp(options, signIn)),
    options.password_reset && button(t('Forgot the password?'), resetPassword),
  ));
  return h('div', { class: 'narrow' }, [
    h('h1', {}, t('Sign in')),
    card('', form(fields, t('Sign in'), signIn)),
    otherWays,
  ]);
}
