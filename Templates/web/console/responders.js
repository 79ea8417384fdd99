// For responders: requests for help and roll calls, on a live map.
import { api, isRefusal } from '../shared/api.js';
import { badge, card, fill, h, hint, linkButton, row, tiles, warning } from '../shared/dom.js';
import { number, when } from '../shared/format.js';
import { ask, button, textArea } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { colours } from '../shared/map.js';
import { positionLink } from '../shared/position.js';
import { list, live } from '../shared/views.js';
import { headline } from './alert-parts.js';
import { ifWithinScope } from './scope.js';
import { liveMap, nameAndPhoto } from './sender-parts.js';

const requestsPath = '/v1/help-requests';

/** @param {Api.Person} me */
export const isResponder = (me) => me.roles.includes('responder') || me.roles.includes('admin');

/** @param {string} path */
function downloads(path) {
  return row(linkButton('CSV', `${path}/export?format=csv`), linkButton('GeoJSON', `${path}/export?format=geojson`));
}

/** @param {Api.HelpRequest} request */
const takenBadge = ({ taken_by: responder }) => badge(responder ?? t('Not taken'), responder ? 'good' : 'bad');

/** @param {Api.HelpRequest} request */
function notesCell({ text, defibrillator, notes }) {
  const lines = [text, defibrillator, ...notes.map((note) => `${note.by}: ${note.text}`)];
  return h('span', { class: 'text' }, lines.filter(Boolean).join('\n'));
}

/** @param {Api.HelpRequest} request @param {() => unknown} onChange */
function requestActions(request, onChange) {
  /** @param {{state?: Api.HelpRequest['state'], note?: string}} fields */
  async function change(fields) {
    await api(`PATCH ${requestsPath}/${request.id}`, fields);
    await onChange();
  }

  function addNote() {
    ask(t('Add a note'), [textArea(t('Note'), 'note', { required: true })], t('Save'), ({ note }) => change({ note }));
  }

  function close() {
    ask(t('Close it'), [textArea(t('Note'), 'note')], t('Save'), ({ note }) =>
      change({ state: 'closed', note: note || undefined }));
  }

  const takeOrGiveBack = request.state === 'open'
    ? button(t('Take it'), () => change({ state: 'taken' }), 'primary')
    : button(t('Give it back'), () => change({ state: 'open' }));
  return row(takeOrGiveBack, button(t('Add a note'), addNote), button(t('Close it'), close));
}

function requestsCard() {
  /** @type {import('../shared/views.js').Column<Api.HelpRequest>[]} */
  const columns = [
    { heading: t('Name'), cell: (request) => nameAndPhoto(requestsPath, request) },
    { heading: t('When'), cell: (request) => when(request.time) },
    { heading: t('Position'), cell: (request) => positionLink(request.location) ?? '–' },
    { heading: t('State'), cell: takenBadge },
    { heading: t('Note'), cell: notesCell },
    { heading: '', cell: (request) => requestActions(request, requests.reload) },
  ];
  /** @type {import('../shared/views.js').View} */
  const requests = list(`${requestsPath}?`, columns, t('Nobody waits for help.'), { everySeconds: 3 });
  /** @param {Api.HelpRequest} request */
  const colourOf = (request) => (request.taken_by ? colours.plain : colours.danger);
  return card(t('Requests for help'), requests, liveMap(requestsPath, colourOf), downloads(requestsPath));
}

/** @type {import('../shared/views.js').Column<Api.Notice>[]} */
const rollCallColumns = [
  { heading: t('Alert'), cell: (alert) => h('a', { href: `#/help/${alert.id}` }, headline(alert)) },
  { heading: t('When'), cell: (alert) => when(alert.sent_at) },
];

/** @param {Api.Person} me */
export function helpPage(me) {
  const empty = t('No alert has asked who is safe.');
  const rollCalls = list('/v1/roll-calls?', rollCallColumns, empty, { everySeconds: 10 });
  return [h('h1', {}, t('Help')), isResponder(me) && requestsCard(), card(t('Roll calls'), rollCalls)];
}

/** @type {{status: Api.CheckInStatus, label: string}[]} */
const groups = [
  { status: 'help', label: t('Needs help') },
  { status: 'safe', label: t('Safe') },
  { status: 'silent', label: t('Silent') },
];

/** @type {import('../shared/views.js').Column<Api.CheckIn>[]} */
const checkInColumns = [
  { heading: t('Name'), cell: (checkIn) => nameAndPhoto('/v1/check-ins', checkIn) },
  { heading: t('When'), cell: (checkIn) => (checkIn.time ? when(checkIn.time) : '–') },
  { heading: t('Position'), cell: (checkIn) => positionLink(checkIn.location) ?? '–' },
];

/** @param {Api.RollCall} rollCall */
const groupTiles = ({ counts }) => tiles(groups.map(({ status, label }) => ({ label, value: number(counts[status]) })));

/** @param {Api.CheckIn} checkIn */
const checkInColour = ({ status }) => (status === 'safe' ? colours.safe : colours.danger);

/**
 * The server decides, since it knows whether the alert has ever had an area.
 * @param {Api.Person} me
 * @param {string} path The path of the silent.
 */
async function mayNameSilent(me, path) {
  if (isResponder(me)) return true;
  try {
    await api(`GET ${path}&limit=1`);
    return true;
  } catch (error) {
    if (isRefusal(error, 'forbidden')) return false;
    throw error;
  }
}

/**
 * Each read of an area alert's silent is audited, so they are loaded only when the reader asks.
 * @param {Api.Person} me
 * @param {string} path The path of the silent.
 */
function silentList(me, path) {
  const names = h('div', { 'aria-live': 'polite' });
  async function showNames() {
    if (!await mayNameSilent(me, path)) {
      fill(names, warning(t('These names tell who was in the area, so only responders and admins may see them.')));
      return;
    }
    const age = hint(t('As of {time}. Ask again for a newer list.', { time: when(new Date().toISOString()) }));
    fill(names, age, list(path, checkInColumns, t('Nobody with a name.')));
  }
  const caution = hint(t('If the alert went to an area, each look at these names is written to the audit log.'));
  return [caution, button(t('Show the names'), showNames), names];
}

/** @param {Api.Person} me @param {string} path The path of the check-ins. */
function rollCallCards(me, path) {
  /** @returns {Promise<Api.RollCall>} */
  const loadRollCall = () => api(`GET ${path}?limit=1`);
  const counts = live(loadRollCall, groupTiles, { everySeconds: 5 });
  const forResponders = isResponder(me) && [...liveMap(path, checkInColour), downloads(path)];
  const groupCards = groups.map(({ status, label }) => {
    const groupPath = `${path}?status=${status}`;
    if (status === 'silent') return card(label, silentList(me, groupPath));
    return card(label, list(groupPath, checkInColumns, t('Nobody with a name.'), { everySeconds: 10 }));
  });
  return [card('', counts, forResponders), ...groupCards];
}

/** @param {Api.Person} me @param {string} alertID */
export function rollCallPage(me, alertID) {
  const path = `/v1/alerts/${alertID}/check-ins`;
  return [h('h1', {}, t('Roll calls')), ...ifWithinScope(me, `${path}?limit=1`, () => rollCallCards(me, path))];
}
