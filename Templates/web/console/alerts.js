// The list of all alerts, and the live page of one.
import { api, isRefusal } from '../shared/api.js';
import { badge, card, fill, h, hint, linkButton, row, warning } from '../shared/dom.js';
import { number, when } from '../shared/format.js';
import { t } from '../shared/language.js';
import { colours, makeMap, shape } from '../shared/map.js';
import { live, searchable } from '../shared/views.js';
import { alertActions, expiresSoon, expiryNotice } from './alert-actions.js';
import { outcomeCards, reasonsCard, unreachedNotice } from './alert-outcomes.js';
import {
  alertLink, audienceWords, countsOfEachWay, hasExpired, headline, heldWords, isEnding, preview, priorityLabel,
  stateBadge,
} from './alert-parts.js';
import { approversNote } from './confirmation.js';
import { recipientsCard } from './recipients.js';
import { loadRollCall, rollCallTiles } from './roll-call.js';
import { ifWithinScope } from './scope.js';
import { timelineCard } from './timeline.js';
import { stepList, stepsOf } from './ways.js';

/**
 * Counts are those of the newest revision, so a cancelled alert with an earlier one may have gone out.
 * @param {Api.Alert} alert
 */
function hasGoneOut(alert) {
  // An alert that has come back from a backup is held, and may have gone out before it.
  if (alert.state === 'held' || alert.state === 'scheduled') return alert.most_accepted > 0;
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
  const isCurrent = !hasExpired(listed) && (listed.state === 'sent' || isEnding(listed));
  return isCurrent ? live(() => loadAlert(listed.id), stateBadge) : stateBadge(listed);
}

/** @param {Pick<Api.Alert, 'kind' | 'priority' | 'first'>} alert An all-clear's own priority says nothing of it. */
const incidentPriority = (alert) => (isEnding(alert) ? alert.first.priority : alert.priority);

/** @param {Api.Alert} alert */
const priorityCell = (alert) => [priorityLabel(incidentPriority(alert)), alert.drill && badge(t('Drill'))];

/** @type {import('../shared/views.js').Column<Api.Alert>[]} */
const historyColumns = [
  { heading: t('Alert'), cell: alertLink },
  { heading: t('Priority'), cell: priorityCell },
  { heading: t('State'), cell: stateCell },
  { heading: t('Pushes accepted'), cell: acceptedCell },
  { heading: t('By'), cell: (alert) => alert.first.author },
  { heading: t('When'), cell: (alert) => when(alert.send_at) },
];

export const historyPage = () => [
  h('header', {}, [
    h('h1', {}, t('Alerts')),
    row(linkButton(t('New alert'), '#/new'), linkButton(t('Export as CSV'), '/v1/alerts/export')),
  ]),
  card('', searchable(t('Search alerts'), '/v1/alerts?limit=25', historyColumns, t('No alerts match.'))),
];

/**
 * An alert expires with no change in its answer, so that fact is added, and a view that compares answers draws again.
 * @param {string} id
 */
async function loadAlert(id) {
  /** @type {Api.Alert} */
  const alert = await api(`GET /v1/alerts/${id}`);
  return { ...alert, hasExpired: hasExpired(alert), expiresSoon: expiresSoon(alert) };
}

/** @param {import('./alert-changes.js').UncountedAlert} alert */
function heldNotice(alert) {
  if (alert.state !== 'held') return null;
  if (hasExpired(alert)) {
    const words = t('Nobody approved this alert before it expired, so it was never sent.');
    return h('p', { class: 'problem', role: 'status' }, h('strong', {}, words));
  }
  const waits = t('This alert is held. It will not go out unless someone approves it.');
  const consequence = alert.held_because !== 'may_be_test' && h('strong', {}, waits);
  return h('div', { role: 'status' }, warning(consequence, ' ', heldWords(alert)), approversNote(alert.approvers));
}

/** @param {string} id @param {Api.Person} me @param {HTMLElement} state @param {HTMLElement} unreached */
function summaryCard(id, me, state, unreached) {
  // The counts are left out, so that the card is not drawn again, and a button keeps its focus, while they run.
  async function load() {
    const alert = await loadAlert(id);
    return { ...alert, counts: null, channels: null, people: null, hasGoneOut: hasGoneOut(alert) };
  }

  /** @param {import('./alert-changes.js').UncountedAlert & {hasGoneOut: boolean}} alert */
  function draw(alert) {
    const times = `${when(alert.send_at)} – ${when(alert.expires_at)}`;
    const publicLink = alert.public && [' · ', h('a', { href: `/alerts/${id}` }, t('Public page'))];
    return card('', [
      row(priorityLabel(incidentPriority(alert)), state, alert.drill && badge(t('Drill'))),
      heldNotice(alert),
      expiryNotice(alert),
      unreached,
      preview(alert),
      hint(`${audienceWords(alert.audience)} · ${alert.author} · ${times}`, publicLink),
      stepList(stepsOf(alert)),
      alertActions(alert, me, view.reload),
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

/**
 * It is left out for an alert that asks nothing.
 * @param {string} id
 */
function rollCallCard(id) {
  const load = () => loadRollCall(id).then(({ counts }) => counts, (error) => {
    if (isRefusal(error, 'not_found')) return null;
    if (isRefusal(error, 'forbidden')) return t('Only responders and the first sender can see the answers.');
    throw error;
  });
  const opener = linkButton(t('Open the roll call'), `#/help/${id}`);
  /** @param {Awaited<ReturnType<typeof load>>} counts */
  const draw = (counts) =>
    counts && card(t('Roll call'), typeof counts === 'string' ? hint(counts) : [rollCallTiles(counts), opener]);
  return live(load, draw, { everySeconds: 3 });
}

/** @param {Api.Person} me @param {string} id @param {HTMLElement} heading */
function alertCards(me, id, heading) {
  const rollCall = h('div');
  const state = h('div');
  const unreached = h('div');
  const recipients = h('div');

  /**
   * One answer feeds the badge and all the counts, so that they never disagree.
   * @param {Api.Alert} alert
   */
  function drawCounts(alert) {
    fill(heading, headline(alert.first));
    fill(state, stateBadge(alert));
    if (!hasGoneOut(alert)) return null;
    if ((alert.check_in || isEnding(alert)) && !rollCall.firstChild) fill(rollCall, rollCallCard(id));
    fill(unreached, unreachedNotice(alert));
    // The card is drawn once, so that it keeps its search.
    if (alert.people?.targeted && !recipients.firstChild) fill(recipients, recipientsCard(me, alert));
    return outcomeCards(alert);
  }

  const counts = live(() => loadAlert(id), drawCounts, { everySeconds: 0.5 });
  const figures = h('div', {}, summaryCard(id, me, state, unreached), rollCall, counts, reasonsCard(id));
  return [h('div', { class: 'columns' }, figures, h('div', {}, recipients, timelineCard(id), areaCard(id)))];
}

/** @param {Api.Person} me @param {string} id */
export function alertPage(me, id) {
  const heading = h('h1', {}, t('Alert'));
  return [heading, ...ifWithinScope(me, `/v1/alerts/${id}`, () => alertCards(me, id, heading))];
}
