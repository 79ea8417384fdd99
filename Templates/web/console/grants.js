// The roles, the highest priority and the scope that a person or a key is given.
import { h } from '../shared/dom.js';
import { field, select, tick } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { priorities } from './alert-parts.js';
import { readScope, scopeFields, scopeWords } from './scope.js';

/** @type {Record<string, string>} */
export const roleNames = { admin: t('Admin'), publisher: t('Publisher'), responder: t('Responder') };

/** @param {Api.Grant} grant */
export function grantFields(grant) {
  const roleBoxes = Object.entries(roleNames).map(([value, label]) =>
    tick(label, { name: 'roles', value, checked: grant.roles.some((role) => role === value) }));
  const levels = priorities.map(({ name }, level) => ({ value: level, label: `${level} · ${name}` }));
  const highestPriority = field(t('Highest priority'), select('max', levels, grant.max_priority));
  return [...roleBoxes, highestPriority, scopeFields(grant.scope)];
}

/** @param {FormData} data */
export function readGrant(data) {
  const roles = data.getAll('roles');
  const scope = readScope(data);
  if (scope && roles.includes('admin')) throw new Error(t('An admin cannot have a scope. Empty it first.'));
  return { roles, max_priority: Number(data.get('max')), scope };
}

/** @param {Api.Grant} grant */
export function grantCell({ roles, max_priority: highestPriority, scope }) {
  if (!roles.length) return '–';
  const names = roles.map((role) => roleNames[role]);
  return [`${names.join(', ')} · ≤ ${highestPriority}`, scope && h('small', { class: 'note' }, scopeWords(scope))];
}
