import { api, list, live } from './data.js';
import { ask, badge, button, card, fill, form, h, hint, input, row, tick, toast, when } from './dom.js';
import { language, t } from './language.js';

/** @typedef {import('./data.js').Item} Item */

/** @param {string} label @param {string} name @param {boolean} isNew */
const password = (label, name, isNew) => input(label, name, {
  type: 'password', required: true, minlength: isNew && 8, autocomplete: isNew ? 'new-password' : 'current-password',
});

/** @param {() => unknown} done */
export function signInPage(done) {
  /** @param {Record<string, string>} values */
  const signIn = (values) => api('POST /v1/sessions', { username: values.email, password: values.password, cookie: true }).then(done);
  const email = () => input(t('Email'), 'email', { type: 'email', required: true, autocomplete: 'email' });
  /** @param {Item} options */
  const signUp = (options) => ask(t('Make an account'), [
    input(t('Name'), 'name', { required: true, autocomplete: 'name' }), email(), password(t('Password'), 'password', true),
    options.terms_url && tick(h('a', { href: options.terms_url, target: '_blank' }, t('I accept the terms')), { name: 'terms', required: true }),
  ], t('Make an account'), async ({ terms, ...values }) => {
    await api('POST /v1/people', { ...values, language, accept_terms: Boolean(terms), time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone });
    await signIn(values);
  });
  const reset = () => ask(t('Forgot the password?'), [email()], t('Send a link'), async (values) => {
    await api('POST /v1/password-resets', values);
    toast(t('If that address has an account, a link is on its way.'));
  });
  return h('div', { class: 'narrow' }, h('h1', {}, t('Sign in')), card('',
    form([input(t('Email or username'), 'email', { required: true, autocomplete: 'username' }), password(t('Password'), 'password', false)], t('Sign in'), signIn)),
  live(() => api('GET /v1/sign-in'), (options) => row(
    ...options.providers.map((/** @type {string} */ name) =>
      h('a', { class: 'button', href: `/auth/${encodeURIComponent(name)}` }, t('Sign in with {name}', { name }))),
    options.sign_up && button(t('Make an account'), () => signUp(options)),
    options.password_reset && button(t('Forgot the password?'), reset),
  )));
}

/** @param {string} agent Browsers also name their ancestors, so the order of the search matters. */
function deviceName(agent) {
  const names = [['Edg', 'Firefox', 'Chrome', 'Safari'], ['Android', 'iPhone', 'iPad', 'Windows', 'Mac', 'Linux']];
  return names.flatMap((choices) => choices.find((name) => agent.includes(name)) ?? []).join(', ').replace('Edg', 'Edge') || agent;
}

/** @param {Item} me */
export function accountPage(me) {
  /** @type {ReturnType<typeof list>} */
  const sessions = list(() => '/v1/sessions?', [
    [t('Device'), (session) => deviceName(session.agent ?? '–')], [t('When'), (session) => when(session.created_at)],
    ['', (session) => (session.current ? badge(t('This one')) : button(t('Sign out'), () => api(`DELETE /v1/sessions/${session.id}`).then(sessions.reload)))],
  ], '');
  /** @type {HTMLElement} */
  const verification = h('div', {}, me.email && !me.email_verified && h('p', { class: 'warning' }, t('Not verified'), ' ',
    button(t('Send a link'), () => api('POST /v1/email-verifications').then(() => fill(verification, hint(t('A link is on its way.')))))));
  const erase = () => ask(t('Delete my account'), [h('p', {}, t('This deletes your data, and those in your care who have no other caretaker. It cannot be undone.'))],
    t('Delete'), () => api('DELETE /v1/people/me').then(() => location.reload()), 'danger');
  return [
    h('h1', {}, t('Account')),
    card(t('Profile'), hint(me.email), verification, form([
      row(input(t('Name'), 'name', { value: me.name, required: true }), input(t('Phone'), 'phone', { type: 'tel', value: me.phone }),
        input(t('Time zone'), 'time_zone', { value: me.time_zone, required: true })),
    ], t('Save'), (values) => api('PATCH /v1/people/me', { ...values, phone: values.phone || null, language }).then(() => toast(t('Saved.'))))),
    card(t('Password'), form([row(password(t('Current password'), 'current_password', false), password(t('New password'), 'password', true))],
      t('Change the password'), (values) => api('PUT /v1/password', values).then(() => toast(t('Saved.'))).then(sessions.reload))),
    card(t('Sessions'), sessions),
    card(t('Your data'), row(h('a', { class: 'button', href: '/v1/people/me/export' }, t('Download')), button(t('Delete my account'), erase))),
  ];
}
