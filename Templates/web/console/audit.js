// For admins: who did what.
import { itemsAt } from '../shared/api.js';
import { card, h } from '../shared/dom.js';
import { when } from '../shared/format.js';
import { field, select } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { list, live } from '../shared/views.js';
import { actionWords, detailWords } from './audit-words.js';

/** Each value is the start of the names of some actions. */
const filters = [
  { value: '', label: t('Everything') },
  { value: 'alert', label: t('Alerts') },
  { value: 'session', label: t('Sessions') },
  { value: 'password', label: t('Passwords') },
  { value: 'second_factor', label: t('Second factor') },
  { value: 'key', label: t('API keys') },
  { value: 'device', label: t('Devices') },
  { value: 'person', label: t('People') },
];

/** The subject of these actions is a person. */
const kindsAboutPeople = ['session', 'password', 'second_factor', 'person'];

/** @param {Api.AuditEntry} entry */
const actionCell = ({ action }) => actionWords[action] ?? h('code', {}, action);

/** @param {Api.AuditEntry} entry @param {Api.Person[]} staff Anyone else is shown by their id. */
function detailsCell(entry, staff) {
  const { subject } = entry;
  const [kind] = entry.action.split('.');
  const words = detailWords(entry);
  if (!subject) return words || '–';
  if (kind === 'alert') return h('a', { href: `#/alerts/${subject}` }, words || t('Alert'));
  if (kind === 'device') return [h('a', { href: `#/devices/${subject}` }, t('Device')), ' · ', words];
  if (kind === 'topic' || kind === 'zone') return [subject, h('small', { class: 'note' }, words)];
  if (!kindsAboutPeople.includes(kind)) return words || '–';
  const name = staff.find((person) => person.id === subject)?.name ?? subject;
  return [name, h('small', { class: 'note' }, words)];
}

/** @param {Api.Person[]} staff */
function filteredLog(staff) {
  /** @type {import('../shared/views.js').Column<Api.AuditEntry>[]} */
  const columns = [
    { heading: t('When'), cell: (entry) => when(entry.time) },
    { heading: t('By'), cell: (entry) => entry.actor_name },
    { heading: t('Action'), cell: actionCell },
    { heading: t('Details'), cell: (entry) => detailsCell(entry, staff) },
  ];
  const filter = select('action', filters);
  const path = () => (filter.value ? `/v1/audit?limit=50&action=${filter.value}` : '/v1/audit?limit=50');
  const entries = list(path, columns, t('Nothing has happened yet.'));
  filter.addEventListener('change', entries.reload);
  return [field(t('Show'), filter), entries];
}

/** @returns {Promise<Api.Person[]>} */
const loadStaff = () => itemsAt('/v1/people?staff=true&limit=200');

export const auditPage = () => [h('h1', {}, t('Audit log')), card('', live(loadStaff, filteredLog))];
