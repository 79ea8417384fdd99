// For publishers: places on a map, their import, and guides.
import { api, list, live, searchable, settled } from './data.js';
import { ask, button, card, field, fill, form, h, hint, input, number, row, toast, wordsOf } from './dom.js';
import { editGuide } from './guide-editor.js';
import { t } from './language.js';
import { L, colours, labelled, makeMap, marker, shape } from './map.js';
import { kindName, usualKinds } from './place-parts.js';

/** @typedef {import('./data.js').Item} Item */

/** @param {string} [value] */
const kindField = (value = 'exit') => input(t('Kind'), 'kind', { type: 'text', value, required: true, list: 'kinds' });

/** @param {Item} place @param {any} centre One click makes a point, and three or more an outline. */
function drawing(place, centre) {
  const { element, map, frame } = makeMap();
  const drawn = L.featureGroup().addTo(map);
  /** @type {number[][]} */
  let corners = [];
  const result = () => {
    if (corners.length > 2) return { outline: { type: 'Polygon', coordinates: [[...corners, corners[0]]] } };
    return corners.length ? { outline: null, lon: corners[corners.length - 1][0], lat: corners[corners.length - 1][1] } : {};
  };
  /** @param {number[][]} next */
  const show = (next) => {
    corners = next;
    /** @type {Item} */
    const now = corners.length ? result() : place;
    drawn.clearLayers();
    if (now.outline) drawn.addLayer(shape(now.outline, colours.plain));
    for (const point of corners.length ? corners.map(([lon, lat]) => ({ lon, lat })) : [now]) if (point.lat !== undefined) drawn.addLayer(marker(point, colours.plain));
  };
  /** @param {any} point */
  const add = (point) => show([...corners, [point.wrap().lng, point.lat]]);
  map.setView(centre, 17).on('click', (/** @type {Item} */ { latlng }) => add(latlng));
  show([]);
  frame([drawn]);
  const tools = row(button(t('Mark the middle'), () => add(map.getCenter())), button(t('Undo'), () => show(corners.slice(0, -1))));
  return { parts: [element, hint(t('Click once for a point, or each corner for an outline.')), tools], result };
}

/** @param {Item} place @param {any} centre @param {() => unknown} changed */
function edit(place, centre, changed) {
  const { parts, result } = drawing(place, centre);
  const texts = Object.entries({
    site: t('Site'), building: t('Building'), floor: t('Floor'), category: t('Category'), phone: t('Phone'), opening_hours: t('Opening hours'),
    address: t('Address'), description: t('Description'), groups: t('Groups that it serves, such as student, staff+insurer'),
  }).map(([name, label]) => input(label, name, { value: [place[name] ?? []].flat().join(', ') }));
  ask(place.name ?? t('Add a place'), [
    row(input(t('Name'), 'name', { value: place.name, required: true }), kindField(place.kind)), ...parts, h('details', {}, h('summary', {}, t('Details')), texts),
  ], t('Save'), async ({ groups, ...values }) => {
    const fields = { ...values, ...result(), groups: groups.split(',').filter((group) => group.trim()) };
    await api(place.id ? `PATCH /v1/places/${place.id}` : 'POST /v1/places', fields);
    await changed();
  });
}

/** @param {() => unknown} changed */
function importCard(changed) {
  const report = h('div', { role: 'status' });
  return card(t('Import places'), form([
    row(field(t('GeoJSON or CSV file'), h('input', { type: 'file', name: 'file', required: true })), kindField('defibrillator'), input(t('Site'), 'site')),
    input(t('Columns, if the file does not name them'), 'columns', { placeholder: 'name:2, lon:5, lat:6' }),
  ], t('Import'), async ({ kind, site, columns }, data) => {
    const query = new URLSearchParams(Object.entries({ kind, site, columns }).filter(([, value]) => value.trim()));
    const done = await api(`POST /v1/places/import?${query}`, /** @type {File} */ (data.get('file')));
    fill(report, h('p', {}, t('{imported} imported, of which {updated} were there. {rejected} rejected.', {
      imported: number(done.imported), updated: number(done.updated), rejected: number(done.rejected_count),
    })), hint(Object.entries(done.columns).map(([meaning, heading]) => `${meaning} ← ${heading}`).join(', ')),
    h('ul', {}, done.rejected.slice(0, 50).map((/** @type {Item} */ fault) => h('li', {}, `${fault.line}: ${fault.reason}`))));
    await changed();
  }, ''), report);
}

function topicsCard() {
  /** @type {ReturnType<typeof list>} */
  const topics = list(() => '/v1/guides?', [
    [t('Title'), (one) => one.title], ['', (one) => button(t('Edit'), () => editGuide(one.subject, one.title, topics.reload))],
  ], t('Your own manuals go here, such as first aid. Tocsin brings no medical advice.'));
  return card(t('Manuals'), topics, form([input(t('Short name, such as first-aid'), 'subject', { required: true, pattern: '[A-Za-z0-9\\-]+' })],
    t('Add a manual'), ({ subject }) => editGuide(subject, '', topics.reload), ''));
}

export function placesPage() {
  const { element, map } = makeMap();
  const pins = L.layerGroup().addTo(map);
  /** @param {Item} place */
  const open = (place) => edit(place, map.getCenter(), changed);
  const near = live(() => api(`GET /v1/places/nearest?lat=${map.getCenter().lat}&lon=${map.getCenter().wrap().lng}&limit=300`), ({ items }) => {
    pins.clearLayers();
    for (const place of items) {
      if (place.outline) shape(place.outline, colours.plain).addTo(pins);
      const pin = marker(place, place.kind === 'defibrillator' ? colours.danger : colours.safe);
      pin.options.interactive = true;
      labelled(pin.addTo(pins), items.length <= 15 ? place.name : '').on('click', () => open(place));
    }
    return null;
  });
  map.on('moveend', settled(() => element.isConnected && near.reload()));
  const all = searchable(t('Search'), '/v1/places?limit=20', [
    [t('Name'), (place) => h('a', { href: '#/map', onclick: () => map.setView([place.lat, place.lon], 18) }, place.name)], [t('Kind'), (place) => kindName(place.kind)],
    [t('Building'), (place) => [place.building, place.floor].filter(Boolean).join(', ') || '–'],
    ['', (place) => row(button(t('Edit'), () => open(place)), button(t('Guide'), () => editGuide(place.id, place.name, changed)),
      button(t('Delete'), () => ask(t('Delete'), [h('p', {}, place.name)], t('Delete'), () => api(`DELETE /v1/places/${place.id}`).then(changed), 'danger')))],
  ], t('There are no places.'));
  /** @returns {Promise<unknown>} */
  function changed() {
    return Promise.all([near.reload(), all.reload()]).catch((error) => toast(wordsOf(error), true));
  }
  return [
    h('h1', {}, t('Map and guides')), card('', row(button(t('Add a place'), () => open({}), 'primary')), element, near, all), importCard(changed), topicsCard(),
    h('datalist', { id: 'kinds' }, Object.entries(usualKinds).map(([value, label]) => h('option', { value }, label))),
  ];
}
