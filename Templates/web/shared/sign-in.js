// Signing in, making an account, and asking for a new password.
import { api, isRefusal } from './api.js';
import { card, fill, h, linkButton, row, toast } from './dom.js';
import { ask, button, form, input, tick } from './forms.js';
import { language, t } from './language.js';
import { live } from './views.js';
import { codeField, currentPasswordField, newPasswordField } from './credential-fields.js';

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

/**
 * Asks for the second factor.
 * @param {(code: string) => unknown} signIn
 * @param {() => unknown} goBack
 */
function codeStep(signIn, goBack) {
  const question = form([codeField()], t('Sign in'), ({ code }) => signIn(code));
  question.append(button(t('Go back'), goBack));
  return [h('h1', {}, t('Sign in')), card('', question)];
}

/**
 * For a browser that is back from a provider, with a cookie that stands for its proof.
 * @param {() => unknown} onEnded It is also called if the reader gives up.
 */
export function secondStepPage(onEnded) {
  /** @param {string} code */
  async function signIn(code) {
    try {
      await api('POST /v1/sessions', { code, cookie: true });
    } catch (error) {
      // Once the cookie has expired, the request is one that lacks a name and a password.
      const isTooLate = isRefusal(error, 'sign_in_again') || isRefusal(error, 'missing_field');
      throw isTooLate ? new Error(t('That took too long. Go back and sign in again.')) : error;
    }
    await onEnded();
  }
  return h('div', { class: 'narrow' }, codeStep(signIn, onEnded));
}

/** @param {() => unknown} onSignedIn */
export function signInPage(onSignedIn) {
  const page = h('div', { class: 'narrow' });

  /** @param {import('./dom.js').Child} step */
  function show(step) {
    fill(page, step);
    page.querySelector('input')?.focus();
  }

  /** @param {Record<string, string>} values @param {string} [code] */
  async function openSession({ email, password }, code) {
    await api('POST /v1/sessions', { username: email, password, code, cookie: true });
    await onSignedIn();
  }

  /** @param {Record<string, string>} values */
  async function signIn(values) {
    try {
      await openSession(values);
    } catch (error) {
      if (!isRefusal(error, 'second_factor_required')) throw error;
      show(codeStep((code) => openSession(values, code), () => show(passwordStep)));
    }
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
  const passwordStep = [h('h1', {}, t('Sign in')), card('', form(fields, t('Sign in'), signIn)), otherWays];
  fill(page, passwordStep);
  return page;
}
