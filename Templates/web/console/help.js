// The Help page: the requests for help on a live map, and the list of roll calls.
import { allItemsAt, api } from '../shared/api.js';
import { badge, card, h, row } from '../shared/dom.js';
import { when } from '../shared/format.js';
import { ask, button, textArea } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { colours } from '../shared/map.js';
import { list } from '../shared/views.js';
import { headline } from './alert-parts.js';
import { downloads, isResponder, liveMap, nameAndPhoto, phoneCell, whereCell } from './sender-parts.js';

const requestsPath = '/v1/help-requests';

/** @returns {Promise<Api.HelpRequest[]>} */
export const loadRequests = () => allItemsAt(`${requestsPath}?limit=1000`);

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
    { heading: t('Position'), cell: whereCell },
    { heading: t('Phone'), cell: phoneCell },
    { heading: t('State'), cell: takenBadge },
    { heading: t('Note'), cell: notesCell },
    { heading: '', cell: (request) => requestActions(request, requests.reload) },
  ];
  /** @type {import('../shared/views.js').View} */
  const requests = list(`${requestsPath}?`, columns, t('Nobody waits for help.'), { everySeconds: 3 });
  /** @param {Api.HelpRequest} request */
  const colourOf = (request) => (request.taken_by ? colours.plain : colours.danger);
  return card(t('Requests for help'), requests, liveMap(loadRequests, colourOf), downloads(requestsPath));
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
