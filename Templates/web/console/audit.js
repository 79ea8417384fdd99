// For admins: who did what.
import { card, h } from '../shared/dom.js';
import { when } from '../shared/format.js';
import { t } from '../shared/language.js';
import { list } from '../shared/views.js';

/** @param {Api.AuditEntry} entry */
function detailsCell({ action, subject, detail }) {
  const facts = Object.entries(detail).map(([name, value]) => `${name}: ${value}`);
  const summary = detail.title ?? detail.body ?? detail.name ?? facts.join(', ');
  if (action.startsWith('alert.')) return h('a', { href: `#/alerts/${subject}` }, summary || t('Alert'));
  return summary || '–';
}

/** @type {import('../shared/views.js').Column<Api.AuditEntry>[]} */
const columns = [
  { heading: t('When'), cell: (entry) => when(entry.time) },
  { heading: t('By'), cell: (entry) => entry.actor_name },
  { heading: t('Action'), cell: (entry) => h('code', {}, entry.action) },
  { heading: t('Details'), cell: detailsCell },
];

export const auditPage = () => [
  h('h1', {}, t('Audit log')),
  card('', list('/v1/audit?limit=50', columns, t('Nothing has happened yet.'))),
];
