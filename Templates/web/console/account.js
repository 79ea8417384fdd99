// A person's own profile, phone, quiet hours, password, second factor, sessions and data.
import { api } from '../shared/api.js';
import { badge, card, fill, h, hint, linkButton, row, toast, warning } from '../shared/dom.js';
import { when } from '../shared/format.js';
import { ask, button, form, input } from '../shared/forms.js';
import { language, t } from '../shared/language.js';
import { list } from '../shared/views.js';
import { currentPasswordField, newPasswordField } from '../shared/credential-fields.js';
import { ownPhoneView, usesPhones } from './own-phone.js';
import { quietHoursView } from './quiet-hours.js';
import { secondFactorCard } from './second-factor.js';

// A user agent also names its ancestors, so the order of these lists matters.
const browsers = ['Edg', 'Firefox', 'Chrome', 'Safari'];
const systems = ['Android', 'iPhone', 'iPad', 'Windows', 'Mac', 'Linux'];

/** @param {string} agent */
function deviceName(agent) {
  const browser = browsers.find((name) => agent.includes(name))?.replace('Edg', 'Edge');
  const system = systems.find((name) => agent.includes(name));
  return [browser, system].filter(Boolean).join(', ') || agent;
}

function sessionList() {
  /** @param {Api.Session} session */
  function actionCell(session) {
    if (session.current) return badge(t('This one'));
    return button(t('Sign out'), () => api(`DELETE /v1/sessions/${session.id}`).then(view.reload));
  }

  /** @type {import('../shared/views.js').Column<Api.Session>[]} */
  const columns = [
    { heading: t('Device'), cell: (session) => deviceName(session.agent ?? '–') },
    { heading: t('When'), cell: (session) => when(session.created_at) },
    { heading: '', cell: actionCell },
  ];
  /** @type {import('../shared/views.js').View} */
  const view = list('/v1/sessions?', columns, '');
  return view;
}

/** @param {Api.Person} me */
function verificationNote(me) {
  const note = h('div');
  async function sendLink() {
    await api('POST /v1/email-verifications');
    fill(note, hint(t('A link is on its way.')));
  }
  if (me.email && !me.email_verified) fill(note, warning(t('Not verified'), ' ', button(t('Send a link'), sendLink)));
  return note;
}

/** @param {Api.Person} me @param {() => unknown} onSaved */
function profileForm(me, onSaved) {
  const fields = row(
    input(t('Name'), 'name', { value: me.name, required: true }),
    input(t('Phone'), 'phone', { type: 'tel', value: me.phone }),
    input(t('Time zone'), 'time_zone', { value: me.time_zone, required: true }),
  );
  return form([fields], t('Save'), async (values) => {
    /** @type {Api.Person} */
    const saved = await api('PATCH /v1/people/me', { ...values, phone: values.phone || null, language });
    // The console keeps `me`. With the old number in it, the next visit's form would bring that number back.
    Object.assign(me, saved);
    toast(t('Saved.'));
    await onSaved();
  });
}

/** @param {() => unknown} onChanged */
function passwordForm(onChanged) {
  const fields = row(
    currentPasswordField(t('Current password'), 'current_password'),
    newPasswordField(t('New password')),
  );
  return form([fields], t('Change the password'), async (values) => {
    await api('PUT /v1/password', values);
    toast(t('Saved.'));
    await onChanged();
  });
}

function deleteAccount() {
  const effect = t('This deletes your data, and those in your care who have no other caretaker. It cannot be undone.');
  ask(t('Delete my account'), [h('p', {}, effect)], t('Delete'), async () => {
    await api('DELETE /v1/people/me');
    location.reload();
  }, 'danger');
}

/** @param {Api.Person} me */
export function accountPage(me) {
  const sessions = sessionList();
  const phone = usesPhones() ? ownPhoneView() : undefined;
  const quietHours = quietHoursView();
  const showProfile = () => Promise.all([phone?.reload(), quietHours.reload()]);
  const download = linkButton(t('Download'), '/v1/people/me/export');
  return [
    h('h1', {}, t('Account')),
    card(t('Profile'), hint(me.email), verificationNote(me), profileForm(me, showProfile)),
    phone && card(t('Texts and calls'), phone),
    card(t('Quiet hours'), quietHours),
    card(t('Password'), passwordForm(sessions.reload)),
    secondFactorCard(),
    card(t('Sessions'), sessions),
    card(t('Your data'), row(download, button(t('Delete my account'), deleteAccount))),
  ];
}
