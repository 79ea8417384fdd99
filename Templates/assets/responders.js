// For responders: requests for help and roll calls, on a live map.
import { api, list, live } from './data.js';
import { ask, badge, button, card, field, h, number, row, when } from './dom.js';
import { t } from './language.js';
import { L, colours, labelled, makeMap, marker } from './map.js';
import { directions } from './messages.js';

/** @typedef {import('./data.js').Item} Item */

/** @param {string} path A list whose items have a `location`. @param {(item: Item) => string} colour */
export function liveMap(path, colour) {
  const { element, map, frame } = makeMap();
  const pins = L.layerGroup().addTo(map);
  let isFramed = false;
  return [element, live(() => api(`GET ${path}limit=1000`), ({ items }) => {
    pins.clearLayers();
    /** @type {Item[]} */
    const placed = items.filter((/** @type {Item} */ item) => item.location);
    const layers = placed.map((item) => labelled(marker(item.location, colour(item)).addTo(pins), placed.length <= 30 ? item.name : ''));
    if (!isFramed && layers.length) frame(layers);
    isFramed = isFramed || layers.length > 0;
    return null;
  }, 3)];
}

/** @param {string} path @param {Item} item */
export const named = (path, item) =>
  [item.name ?? t('No name'), ' ', item.photo && h('a', { href: `${path}/${item.id}/photo`, target: '_blank' }, t('Photo'))];

/** @param {string} path */
const downloads = (path) => row(['CSV', 'GeoJSON'].map((name) => h('a', { class: 'button', href: `${path}/export?format=${name.toLowerCase()}` }, name)));

/** @param {Item} me */
const isResponder = (me) => me.roles.includes('responder') || me.roles.includes('admin');

function requests() {
  /** @param {Item} request @param {Item} change */
  const handle = (request, change) => api(`PATCH /v1/help-requests/${request.id}`, change).then(view.reload);
  /** @param {Item} request @param {string} title @param {string} [state] */
  const annotate = (request, title, state) => ask(title, [field(t('Note'), h('textarea', { name: 'note', required: !state }))], t('Save'),
    ({ note }) => handle(request, { state, note: note || undefined }));
  /** @type {ReturnType<typeof list>} */
  const view = list(() => '/v1/help-requests?', [
    [t('Name'), (one) => named('/v1/help-requests', one)], [t('When'), (one) => when(one.time)], [t('Position'), (one) => directions(one.location) ?? '–'],
    [t('State'), (one) => badge(one.taken_by ?? t('Not taken'), one.taken_by ? 'good' : 'bad')],
    [t('Note'), (one) => h('span', { class: 'text' }, [one.text, one.defibrillator, ...one.notes.map((/** @type {Item} */ note) => `${note.by}: ${note.text}`)].filter(Boolean).join('\n'))],
    ['', (one) => row(one.state === 'open' ? button(t('Take it'), () => handle(one, { state: 'taken' }), 'primary') : button(t('Give it back'), () => handle(one, { state: 'open' })),
      button(t('Add a note'), () => annotate(one, t('Add a note'))), button(t('Close it'), () => annotate(one, t('Close it'), 'closed')))],
  ], t('Nobody waits for help.'), 3);
  return card(t('Requests for help'), view, liveMap('/v1/help-requests?', (one) => (one.taken_by ? colours.plain : colours.danger)), downloads('/v1/help-requests'));
}

/** @param {Item} me */
export const helpPage = (me) => [h('h1', {}, t('Help')), isResponder(me) && requests(), card(t('Roll calls'), list(() => '/v1/roll-calls?', [
  [t('Alert'), (alert) => h('a', { href: `#/help/${alert.id}` }, alert.title || alert.body.slice(0, 80))], [t('When'), (alert) => when(alert.sent_at)],
], t('No alert has asked who is safe.'), 10))];

/** @param {Item} me @param {string} id */
export function rollPage(me, id) {
  const path = `/v1/alerts/${id}/check-ins`;
  const groups = Object.entries({ help: t('Needs help'), safe: t('Safe'), silent: t('Silent') });
  return [
    h('h1', {}, t('Roll calls')),
    card('', live(() => api(`GET ${path}?limit=1`), ({ counts }) =>
      h('dl', { class: 'tiles' }, groups.map(([status, label]) => h('div', {}, h('dt', {}, label), h('dd', {}, number(counts[status]))))), 5),
    ...(isResponder(me) ? [...liveMap(`${path}?`, (one) => (one.status === 'safe' ? colours.safe : colours.danger)), downloads(path)] : [])),
    ...groups.map(([status, label]) => card(label, list(() => `${path}?status=${status}`, [
      [t('Name'), (one) => named('/v1/check-ins', one)], [t('When'), (one) => (one.time ? when(one.time) : '–')], [t('Position'), (one) => directions(one.location) ?? '–'],
    ], t('Nobody with a name.'), 10))),
  ];
}
