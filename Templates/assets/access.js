import { priorities } from './alert-parts.js';
import { api, list, searchable } from './data.js';
import { ask, badge, button, card, field, fill, h, hint, input, select, tick, when } from './dom.js';
import { t } from './language.js';

/** @typedef {import('./data.js').Item} Item */

/** @type {Record<string, string>} */
const roles = { admin: t('Admin'), publisher: t('Publisher'), responder: t('Responder') };

/** @param {Item} grant */
const grantFields = (grant) => [
  ...Object.entries(roles).map(([value, label]) => tick(label, { name: 'roles', value, checked: grant.roles.includes(value) })),
  field(t('Highest priority'), select('max', priorities.map(([name], level) => [level, `${level} · ${name}`]), grant.max_priority)),
];

/** @param {FormData} data */
const grantOf = (data) => ({ roles: data.getAll('roles'), max_priority: Number(data.get('max')) });

/** @param {Item} grant */
const grantWords = (grant) =>
  (grant.roles.length ? `${grant.roles.map((/** @type {string} */ role) => roles[role]).join(', ')} · ≤ ${grant.max_priority}` : '–');

export function accessPage() {
  /** @param {Item} person */
  const edit = (person) => ask(person.name, grantFields(person), t('Save'), (_, data) =>
    api(`PUT /v1/people/${person.id}/roles`, grantOf(data)).then(people.reload));
  /** @type {ReturnType<typeof searchable>} */
  const people = searchable(t('Search all accounts'), (text) => `/v1/people?limit=25&staff=${!text}`, [
    [t('Name'), (person) => person.name],
    [t('Email'), (person) => [person.email ?? '–', ' ', person.email && !person.email_verified && badge(t('Not verified'), 'warn')]],
    [t('Roles'), grantWords], ['', (person) => button(t('Change roles'), () => edit(person))],
  ], t('No accounts match.'));

  const secret = h('div', { role: 'status' });
  /** @param {Item} key */
  const revoke = (key) => ask(t('Revoke the key'), [h('p', {}, key.name)], t('Revoke'), () => api(`DELETE /v1/keys/${key.id}`).then(keys.reload), 'danger');
  /** @type {ReturnType<typeof list>} */
  const keys = list(() => '/v1/keys?limit=100', [
    [t('Name'), (key) => key.name], [t('Roles'), grantWords], [t('When'), (key) => when(key.created_at)],
    ['', (key) => button(t('Revoke'), () => revoke(key))],
  ], t('No keys yet.'));
  const create = () => ask(t('New key'), [input(t('Name'), 'name', { required: true }), ...grantFields({ roles: ['publisher'], max_priority: 3 })],
    t('Save'), async ({ name }, data) => {
      const { key } = await api('POST /v1/keys', { name, ...grantOf(data) });
      fill(secret, h('p', { class: 'warning' }, t('Copy the key now. It is not shown again.'), ' ', h('code', {}, key)));
      await keys.reload();
    });
  return [
    h('h1', {}, t('Access')), card(t('Staff'), hint(t('Search to give a role to someone who has signed up.')), people),
    card(t('API keys'), secret, keys, button(t('New key'), create, 'primary')),
  ];
}

/** @param {Item} detail */
const summary = (detail) => detail.title ?? detail.body ?? detail.name
  ?? Object.entries(detail).map(([name, value]) => `${name}: ${value}`).join(', ');

export const auditPage = () => [
  h('h1', {}, t('Audit log')),
  card('', list(() => '/v1/audit?limit=50', [
    [t('When'), (entry) => when(entry.time)], [t('By'), (entry) => entry.actor_name], [t('Action'), (entry) => h('code', {}, entry.action)],
    [t('Details'), (entry) => (entry.action.startsWith('alert.')
      ? h('a', { href: `#/alerts/${entry.subject}` }, summary(entry.detail) || t('Alert')) : summary(entry.detail) || '–')],
  ], t('Nothing has happened yet.'))),
];
