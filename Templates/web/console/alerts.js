// The list of all alerts, and the live page of one.
import { api, itemsAt } from '../shared/api.js';
import { badge, card, h, hint, linkButton, row, tiles, warning } from '../shared/dom.js';
import { number, when } from '../shared/format.js';
import { t } from '../shared/language.js';
import { colours, makeMap, shape } from '../shared/map.js';
import { live, searchable, table } from '../shared/views.js';
import { alertActions } from './alert-actions.js';
import { alertLink, audienceWords, hasExpired, heldWords, preview, priorityLabel, stateBadge } from './alert-parts.js';
import { ifWithinScope } from './scope.js';

/**
 * Counts are those of the newest revision, so a cancelled alert with an earlier one may have gone out.
 * @param {Api.Alert} alert
 */
function hasGoneOut(alert) {
  if (alert.state === 'held' || alert.state === 'scheduled') return false;
  if (alert.state !== 'cancelled' || alert.revision > 1) return true;
  const ways = [alert.counts, ...Object.values(alert.channels ?? {})];
  return ways.some(({ targeted }) => targeted > 0);
}

/** @param {Api.Alert} alert */
function acceptedCell(alert) {
  if (!hasGoneOut(alert)) return '–';
  return `${number(alert.counts.accepted)} / ${number(alert.counts.targeted)}`;
}

/** @type {import('../shared/views.js').Column<Api.Alert>[]} */
const historyColumns = [
  { heading: t('Alert'), cell: alertLink },
  { heading: t('Priority'), cell: (alert) => [priorityLabel(alert.priority), alert.drill && badge(t('Drill'))] },
  { heading: t('State'), cell: stateBadge },
  { heading: t('Accepted'), cell: acceptedCell },
  { heading: t('By'), cell: (alert) => alert.author },
  { heading: t('When'), cell: (alert) => when(alert.send_at) },
];

export const historyPage = () => [
  h('header', {}, h('h1', {}, t('Alerts')), linkButton(t('Export as CSV'), '/v1/alerts/export')),
  card('', searchable(t('Search alerts'), '/v1/alerts?limit=25', historyColumns, t('No alerts match.'))),
];

/** @param {Api.Counts} counts */
function countTiles(counts) {
  const figures = [
    { label: t('Targeted'), count: counts.targeted },
    { label: t('Pending'), count: counts.pending },
    { label: t('Accepted'), count: counts.accepted },
    { label: t('Failed'), count: counts.failed },
    { label: t('Expired'), count: counts.expired },
    { label: t('Cancelled'), count: counts.cancelled },
  ];
  if (counts.acknowledged !== undefined) figures.push({ label: t('Acknowledged'), count: counts.acknowledged });
  return tiles(figures.map(({ label, count }) => ({ label, value: number(count) })));
}

/** @param {string} id @returns {Promise<Api.Alert>} */
const loadAlert = (id) => api(`GET /v1/alerts/${id}`);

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

/** @param {string} id @param {HTMLElement} outcomes It is hidden until the alert has gone out. */
function summaryCard(id, outcomes) {
  // An alert expires with no change in its answer, so that is added to what is compared.
  async function loadState() {
    const alert = await loadAlert(id);
    return { ...alert, hasExpired: hasExpired(alert) };
  }
  const state = live(loadState, stateBadge, { everySeconds: 1 });

  // The counts are left out, so that the card is not drawn again, and a button keeps its focus, while they run.
  async function load() {
    const alert = await loadAlert(id);
    return { ...alert, counts: null, channels: null, hasGoneOut: hasGoneOut(alert), hasExpired: hasExpired(alert) };
  }

  /** @param {import('./alert-actions.js').UncountedAlert & {hasGoneOut: boolean}} alert */
  function draw(alert) {
    outcomes.hidden = !alert.hasGoneOut;
    const times = `${when(alert.send_at)} – ${when(alert.expires_at)}`;
    const publicLink = alert.public && [' · ', h('a', { href: `/alerts/${id}` }, t('Public page'))];
    return card('', [
      row(priorityLabel(alert.priority), state, alert.drill && badge(t('Drill'))),
      heldNotice(alert),
      preview(alert),
      hint(`${audienceWords(alert.audience)} · ${alert.author} · ${times}`, publicLink),
      alertActions(alert, view.reload),
    ]);
  }

  /** @type {import('../shared/views.js').View} */
  const view = live(load, draw, { everySeconds: 2 });
  return view;
}

/** @param {string} id */
function progressCard(id) {
  const load = async () => (await loadAlert(id)).counts;
  /** @param {Api.Counts} counts */
  const draw = (counts) => [
    h('progress', { max: counts.targeted || 1, value: counts.targeted - counts.pending, 'aria-label': t('Progress') }),
    countTiles(counts),
    hint(t('Accepted means that the push service took it, not that a phone showed it.')),
  ];
  return card(t('Progress'), live(load, draw, { everySeconds: 0.5 }));
}

/** @param {string} id */
function emailCard(id) {
  const load = async () => (await loadAlert(id)).channels?.email;
  /** @param {Api.Counts | undefined} letters */
  const draw = (letters) => letters && letters.targeted > 0 && card(t('Email'), countTiles(letters));
  return live(load, draw, { everySeconds: 2 });
}

/** @type {import('../shared/views.js').Column<Api.Reason>[]} */
const reasonColumns = [
  { heading: t('Reason'), cell: ({ reason }) => reason },
  { heading: t('Devices'), cell: ({ devices }) => number(devices) },
];

/** @param {string} id */
function reasonsCard(id) {
  /** @returns {Promise<Api.Reason[]>} */
  const load = () => itemsAt(`/v1/alerts/${id}/reasons`);
  /** @param {Api.Reason[]} reasons */
  const draw = (reasons) => table(reasons, reasonColumns, t('No push has had trouble.'));
  return card(t('Reasons'), live(load, draw, { everySeconds: 3 }));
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
export function alertPage(me, id) {
  function cards() {
    const outcomes = h('div', { hidden: true }, progressCard(id), emailCard(id), reasonsCard(id));
    return [summaryCard(id, outcomes), outcomes, areaCard(id)];
  }
  return [h('h1', {}, t('Alert')), ...ifWithinScope(me, `/v1/alerts/${id}`, cards)];
}
