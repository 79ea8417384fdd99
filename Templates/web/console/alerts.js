// The list of all alerts, and the live page of one.
import { api } from '../shared/api.js';
import { badge, card, fill, h, hint, linkButton, row, warning } from '../shared/dom.js';
import { number, when } from '../shared/format.js';
import { t } from '../shared/language.js';
import { colours, makeMap, shape } from '../shared/map.js';
import { live, searchable } from '../shared/views.js';
import { alertActions } from './alert-actions.js';
import { outcomeCards, reasonsCard, unreachedNotice } from './alert-outcomes.js';
import {
  alertLink, audienceWords, countsOfEachWay, hasExpired, heldWords, preview, priorityLabel, stateBadge,
} from './alert-parts.js';
import { recipientsCard } from './recipients.js';
import { ifWithinScope } from './scope.js';
import { stepList, stepsOf } from './ways.js';

/**
 * Counts are those of the newest revision, so a cancelled alert with an earlier one may have gone out.
 * @param {Api.Alert} alert
 */
function hasGoneOut(alert) {
  if (alert.state === 'held' || alert.state === 'scheduled') return false;
  if (alert.state !== 'cancelled' || alert.revision > 1) return true;
  return countsOfEachWay(alert).some(({ targeted }) => targeted > 0);
}

/** @param {Api.Alert} alert */
function acceptedCell(alert) {
  if (!hasGoneOut(alert)) return '–';
  return `${number(alert.counts.accepted)} / ${number(alert.counts.targeted)}`;
}

/**
 * A list has only the counts of pushes, so for an alert that is still of interest the rest is fetched.
 * @param {Api.Alert} listed
 */
function stateCell(listed) {
  const isCurrent = !hasExpired(listed) && (listed.state === 'sent' || listed.kind === 'all_clear');
  return isCurrent ? live(() => loadAlert(listed.id), stateBadge) : stateBadge(listed);
}

/** @type {import('../shared/views.js').Column<Api.Alert>[]} */
const historyColumns = [
  { heading: t('Alert'), cell: alertLink },
  { heading: t('Priority'), cell: (alert) => [priorityLabel(alert.priority), alert.drill && badge(t('Drill'))] },
  { heading: t('State'), cell: stateCell },
  { heading: t('Pushes accepted'), cell: acceptedCell },
  { heading: t('By'), cell: (alert) => alert.author },
  { heading: t('When'), cell: (alert) => when(alert.send_at) },
];

export const historyPage = () => [
  h('header', {}, h('h1', {}, t('Alerts')), linkButton(t('Export as CSV'), '/v1/alerts/export')),
  card('', searchable(t('Search alerts'), '/v1/alerts?limit=25', historyColumns, t('No alerts match.'))),
];

/**
 * An alert expires with no change in its answer, so that fact is added, and a view that compares answers draws again.
 * @param {string} id
 */
async function loadAlert(id) {
  /** @type {Api.Alert} */
  const alert = await api(`GET /v1/alerts/${id}`);
  return { ...alert, hasExpired: hasExpired(alert) };
}

/** @param {import('./alert-actions.js').UncountedAlert} alert */
function heldNotice(alert) {
  if (alert.state !== 'held') return null;
  if (hasExpired(alert)) {
    const words = t('Nobody approved this alert before it expired, so it was never sent.');
    return h('p', { class: 'problem', role: 'status' }, h('strong', {}, words));
  }
  const consequence = h('strong', {}, t('This alert is held. It will not go out unless someone approves it.'));
  return h('div', { role: 'status' }, warning(consequence, ' ', heldWords(alert)));
}

/** @param {string} id @param {HTMLElement} state @param {HTMLElement} unreached */
function summaryCard(id, state, unreached) {
  // The counts are left out, so that the card is not drawn again, and a button keeps its focus, while they run.
  async function load() {
    const alert = await loadAlert(id);
    return { ...alert, counts: null, channels: null, people: null, hasGoneOut: hasGoneOut(alert) };
  }

  /** @param {import('./alert-actions.js').UncountedAlert & {hasGoneOut: boolean}} alert */
  function draw(alert) {
    const times = `${when(alert.send_at)} – ${when(alert.expires_at)}`;
    const publicLink = alert.public && [' · ', h('a', { href: `/alerts/${id}` }, t('Public page'))];
    return card('', [
      row(priorityLabel(alert.priority), state, alert.drill && badge(t('Drill'))),
      heldNotice(alert),
      unreached,
      preview(alert),
      hint(`${audienceWords(alert.audience)} · ${alert.author} · ${times}`, publicLink),
      stepList(stepsOf(alert)),
      alertActions(alert, view.reload),
    ]);
  }

  /** @type {import('../shared/views.js').View} */
  const view = live(load, draw, { everySeconds: 2 });
  return view;
}

/** @param {string} id */
function areaCard(id) {
  /** @returns {Promise<Api.Shapes>} */
  const load = () => api(`GET /v1/alerts/${id}/area`);
  /** @param {Api.Shapes} area */
  function draw(area) {
    if (!area.features.length) return null;
    const { element, map, frame } = makeMap();
    frame([shape(area, colours.danger).addTo(map)]);
    return card(t('Area'), element);
  }
  return live(load, draw);
}

/** @param {Api.Person} me @param {string} id */
function alertCards(me, id) {
  const state = h('div');
  const unreached = h('div');
  const recipients = h('div');

  /**
   * One answer feeds the badge and all the counts, so that they never disagree.
   * @param {Api.Alert} alert
   */
  function drawCounts(alert) {
    fill(state, stateBadge(alert));
    if (!hasGoneOut(alert)) return null;
    fill(unreached, unreachedNotice(alert));
    // The card is drawn once, so that it keeps its search.
    if (alert.people?.targeted && !recipients.firstChild) fill(recipients, recipientsCard(me, alert));
    return outcomeCards(alert);
  }

  const counts = live(() => loadAlert(id), drawCounts, { everySeconds: 0.5 });
  return [summaryCard(id, state, unreached), counts, recipients, reasonsCard(id), areaCard(id)];
}

/** @param {Api.Person} me @param {string} id */
export function alertPage(me, id) {
  return [h('h1', {}, t('Alert')), ...ifWithinScope(me, `/v1/alerts/${id}`, () => alertCards(me, id))];
}
