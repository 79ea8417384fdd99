// Answers whether a person was warned: each of an alert's people, with all that was tried for them.
import { badge, card, fill, h, hint, row } from '../shared/dom.js';
import { when } from '../shared/format.js';
import { field, form, input, select } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { list } from '../shared/views.js';
import { outcomeNames, wayNames } from './ways.js';

const filters = [
  { value: '', label: t('Everyone') },
  { value: 'unreachable', label: t('Not reached') },
  { value: 'pending', label: t('Pending') },
  { value: 'unacknowledged', label: t('Not acknowledged') },
  { value: 'reached', label: t('Reached') },
];

/**
 * Only an acknowledgement is green, since nothing less shows that the person knows.
 * @param {Api.Recipient} recipient
 */
function stateBadge({ acknowledged, acknowledged_latest: hasAcknowledgedLatest, status, attempts }) {
  if (hasAcknowledgedLatest) return badge(t('Has acknowledged'), 'good');
  if (status === 'unreachable') return badge(t('Was not reached'), 'bad');
  if (status === 'pending') return badge(t('Still being tried'), 'warn');
  if (acknowledged) return badge(t('Acknowledged only before the update'), 'warn');
  if (attempts.some((attempt) => attempt.received)) return badge(t('Received, not acknowledged'));
  return badge(t('Accepted, with no receipt'), 'warn');
}

/** @param {Api.Attempt} attempt */
function attemptLine({ by, revision, outcome, received, reason }) {
  const facts = [
    `${wayNames[by]}: ${received ? t('Received') : outcomeNames[outcome]}`,
    reason,
    revision > 1 && t('Revision {number}', { number: revision }),
  ];
  return h('span', { class: 'note' }, facts.filter(Boolean).join(' · '));
}

/** @type {import('../shared/views.js').Column<Api.Recipient>[]} */
const columns = [
  { heading: t('Name'), cell: ({ name }) => name },
  { heading: t('State'), cell: stateBadge },
  { heading: t('Attempts'), cell: ({ attempts }) => (attempts.length ? attempts.map(attemptLine) : '–') },
];

/**
 * Each read for an area alert is audited, so the names are loaded only when the reader asks.
 * @param {string} alertID
 */
function searchForm(alertID) {
  const found = h('div', { 'aria-live': 'polite' });
  const fields = row(input(t('Name'), 'search', { type: 'search' }), field(t('Show'), select('status', filters)));
  const search = form([fields], t('Show the names'), (values) => {
    const given = Object.entries({ limit: '25', search: values.search.trim(), status: values.status });
    const query = new URLSearchParams(given.filter(([, value]) => value));
    const age = hint(t('As of {time}. “Show the names” gives a newer list.', { time: when(new Date().toISOString()) }));
    const empty = t('None of this alert’s people match.');
    fill(found, age, list(`/v1/alerts/${alertID}/recipients?${query}`, columns, empty));
  }, '');
  return [search, found];
}

/** @param {Api.Person} me @param {Pick<Api.Alert, 'id' | 'audience'>} alert */
export function recipientsCard(me, { id, audience }) {
  const title = t('Who was warned');
  const isLocated = Boolean(audience.area || audience.zones);
  if (isLocated && !me.roles.includes('admin')) {
    return card(title, hint(t('These names tell who was in the area, so only admins may see them.')));
  }
  const caution = t('If the alert went to an area, each look at these names is written to the audit log.');
  return card(title, isLocated && hint(caution), searchForm(id));
}
