// For admins: the roles of staff, and API keys.
import { api } from '../shared/api.js';
import { badge, card, fill, h, hint, warning } from '../shared/dom.js';
import { when } from '../shared/format.js';
import { ask, button, field, input, select, tick } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { list, searchable } from '../shared/views.js';
import { priorities, usualPriority } from './alert-parts.js';

/** @typedef {import('../shared/views.js').View} View */

/** @type {Record<string, string>} */
const roleNames = { admin: t('Admin'), publisher: t('Publisher'), responder: t('Responder') };

/** @param {Api.Grant} grant */
function grantFields(grant) {
  const roleBoxes = Object.entries(roleNames).map(([value, label]) =>
    tick(label, { name: 'roles', value, checked: grant.roles.some((role) => role === value) }));
  const levels = priorities.map(({ name }, level) => ({ value: level, label: `${level} · ${name}` }));
  return [...roleBoxes, field(t('Highest priority'), select('max', levels, grant.max_priority))];
}

/** @param {FormData} data */
const grantOf = (data) => ({ roles: data.getAll('roles'), max_priority: Number(data.get('max')) });

/** @param {Api.Grant} grant */
function grantWords(grant) {
  if (!grant.roles.length) return '–';
  const names = grant.roles.map((role) => roleNames[role]);
  return `${names.join(', ')} · ≤ ${grant.max_priority}`;
}

/** @param {Api.Person} person */
function emailCell({ email, email_verified: isVerified }) {
  return [email ?? '–', ' ', email && !isVerified && badge(t('Not verified'), 'warn')];
}

function staffCard() {
  /** @param {Api.Person} person */
  function changeRoles(person) {
    ask(person.name, grantFields(person), t('Save'), async (_, data) => {
      await api(`PUT /v1/people/${person.id}/roles`, grantOf(data));
      await people.reload();
    });
  }

  /** @type {import('../shared/views.js').Column<Api.Person>[]} */
  const columns = [
    { heading: t('Name'), cell: (person) => person.name },
    { heading: t('Email'), cell: emailCell },
    { heading: t('Roles'), cell: grantWords },
    { heading: '', cell: (person) => button(t('Change roles'), () => changeRoles(person)) },
  ];
  /** @param {string} text Until something is searched for, the list has only the staff. */
  const path = (text) => `/v1/people?limit=25&staff=${!text}`;
  /** @type {View} */
  const people = searchable(t('Search all accounts'), path, columns, t('No accounts match.'));
  return card(t('Staff'), hint(t('Search to give a role to someone who has signed up.')), people);
}

function keysCard() {
  const secret = h('div', { role: 'status' });

  /** @param {Api.Key} key */
  function revoke(key) {
    ask(t('Revoke the key'), [h('p', {}, key.name)], t('Revoke'), async () => {
      await api(`DELETE /v1/keys/${key.id}`);
      await keys.reload();
    }, 'danger');
  }

  function create() {
    const fields = [
      input(t('Name'), 'name', { required: true }),
      ...grantFields({ roles: ['publisher'], max_priority: usualPriority }),
    ];
    ask(t('New key'), fields, t('Save'), async ({ name }, data) => {
      /** @type {Api.NewKey} */
      const made = await api('POST /v1/keys', { name, ...grantOf(data) });
      fill(secret, warning(t('Copy the key now. It is not shown again.'), ' ', h('code', {}, made.key)));
      await keys.reload();
    });
  }

  /** @type {import('../shared/views.js').Column<Api.Key>[]} */
  const columns = [
    { heading: t('Name'), cell: (key) => key.name },
    { heading: t('Roles'), cell: grantWords },
    { heading: t('When'), cell: (key) => when(key.created_at) },
    { heading: '', cell: (key) => button(t('Revoke'), () => revoke(key)) },
  ];
  /** @type {View} */
  const keys = list('/v1/keys?limit=100', columns, t('No keys yet.'));
  return card(t('API keys'), secret, keys, button(t('New key'), create, 'primary'));
}

export const accessPage = () => [h('h1', {}, t('Access')), staffCard(), keysCard()];
