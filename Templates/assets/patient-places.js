import { areaEditor } from './area-editor.js';
import { api, live } from './data.js';
import { ask, badge, button, card, h, hint, input, number, row, tick } from './dom.js';
import { language, t } from './language.js';
import { L, colours, labelled, makeMap, marker, shape, site } from './map.js';

/** @typedef {import('./data.js').Item} Item */

const days = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];

/** @param {string} day 1 January 2024 was a Monday. */
const dayName = (day) => new Date(2024, 0, 1 + days.indexOf(day)).toLocaleDateString(language, { weekday: 'short' });

/** @param {string} path @param {any} map Shows where the person is, so that a new place starts near them. */
const showPerson = (path, map) => api(`GET ${path}/care`).then(({ fix }) => {
  if (fix) marker(fix, colours.plain).addTo(map.setView([fix.lat, fix.lon], 16));
}).catch(() => {});

/** @param {string} path @param {Item} zone Empty for a new one. @param {() => unknown} done */
function editZone(path, zone, done) {
  const editor = areaEditor({ colour: colours.safe, radius: 100, area: zone.area });
  if (!zone.id) showPerson(path, editor.map);
  const address = h('input', { 'aria-label': t('Address'), placeholder: t('Address') });
  const find = async () => {
    const { lat, lon } = await api(`GET /v1/geocode?address=${encodeURIComponent(address.value)}`);
    editor.map.setView([lat, lon], 17).fire('click', { latlng: L.latLng(lat, lon) });
  };
  ask(t('Safe zone'), [
    input(t('Name'), 'name', { value: zone.name, required: true, maxlength: 100 }),
    site.geocoder && row(address, button(t('Find'), find)), editor.element,
    h('details', { open: Boolean(zone.hours) }, h('summary', {}, t('Only at certain hours')),
      row(...days.map((day) => tick(dayName(day), { name: 'days', value: day, checked: zone.hours?.days.includes(day) ?? true }))),
      row(input(t('From'), 'from', { type: 'time', value: zone.hours?.from }), input(t('To'), 'to', { type: 'time', value: zone.hours?.to.replace('24:', '00:') }))),
  ], t('Save'), async ({ name, from, to }, data) => {
    if (!editor.area()) throw new Error(t('Draw an area first.'));
    const hours = from || to ? { days: data.getAll('days'), from, to: to === '00:00' ? '24:00' : to } : null;
    await api(zone.id ? `PATCH ${path}/safe-zones/${zone.id}` : `POST ${path}/safe-zones`, { name, area: editor.area(), hours });
    await done();
  });
}

/** @param {string} path @param {Item} bookmark Empty for a new one. @param {() => unknown} done */
function editBookmark(path, bookmark, done) {
  const { element, map, frame } = makeMap();
  const pin = marker(bookmark.id ? bookmark : site.map, colours.danger);
  /** @type {Item | undefined} */
  let chosen;
  if (bookmark.id) frame([pin.addTo(map)]);
  else showPerson(path, map);
  /** @param {any} position */
  const choose = (position) => {
    chosen = { lat: position.lat, lon: position.wrap().lng };
    pin.setLatLng(position).addTo(map);
  };
  map.on('click', (/** @type {any} */ event) => choose(event.latlng));
  element.classList.add('drawing');
  ask(t('Bookmark'), [
    input(t('Name'), 'name', { value: bookmark.name, required: true, maxlength: 100 }), input(t('Address'), 'address', { value: bookmark.address }),
    element, button(t('Mark the middle'), () => choose(map.getCenter())), tick(t('This is home'), { name: 'home', checked: bookmark.home }),
  ], t('Save'), async ({ name, address, home }) => {
    const resolves = site.geocoder && address && address !== bookmark.address;
    const position = chosen ?? (resolves ? {} : { lat: bookmark.lat, lon: bookmark.lon });
    if (!resolves && position.lat === undefined) throw new Error(t('Click its place on the map.'));
    const body = { name, address: address || undefined, home: Boolean(home), ...position };
    await api(bookmark.id ? `PATCH ${path}/bookmarks/${bookmark.id}` : `POST ${path}/bookmarks`, body);
    await done();
  });
}

/** @param {string} path */
export function placesTab(path) {
  const { element, map, frame } = makeMap();
  const drawn = L.featureGroup().addTo(map);
  /** @param {string} kind @param {Item} item @param {typeof editZone} edit @param {import('./dom.js').Child} facts */
  const line = (kind, item, edit, facts) => h('li', {}, h('span', {}, h('strong', {}, item.name), h('small', {}, facts)), row(
    button(t('Edit'), () => edit(path, item, view.reload)),
    button(t('Delete'), () => ask(t('Delete'), [h('p', {}, item.name)], t('Delete'), () => api(`DELETE ${path}/${kind}/${item.id}`).then(view.reload), 'danger'))));
  /** @returns {Promise<Item[][]>} */
  const load = () => Promise.all(['safe-zones', 'bookmarks'].map(async (kind) => (await api(`GET ${path}/${kind}`)).items));
  /** @type {ReturnType<typeof live>} */
  const view = live(load, ([zones, bookmarks]) => {
    drawn.clearLayers();
    zones.forEach((zone) => drawn.addLayer(shape(zone.area, colours.safe)));
    bookmarks.forEach((bookmark) => drawn.addLayer(labelled(marker(bookmark, colours.plain), bookmark.name)));
    frame([drawn]);
    const zoneLines = zones.map((zone) => line('safe-zones', zone, editZone,
      zone.hours ? `${zone.hours.days.map(dayName).join(' ')} ${zone.hours.from}–${zone.hours.to}` : t('Always')));
    const bookmarkLines = bookmarks.map((item) => line('bookmarks', item, editBookmark, [
      item.home && badge(t('Home')), ` ${item.address ?? ''} `, item.distance !== null && `${number(item.distance)} m `,
      h('a', { href: item.directions_url }, t('Directions')),
    ]));
    return [
      card(t('Safe zones'), zones.length ? h('ul', { class: 'items' }, zoneLines) : hint(t('There is no safe zone yet, so leaving raises no alert.')),
        button(t('Add a safe zone'), () => editZone(path, {}, view.reload), 'primary')),
      card(t('Bookmarks'), bookmarks.length ? h('ul', { class: 'items' }, bookmarkLines) : hint(t('No bookmarks yet.')),
        button(t('Add a bookmark'), () => editBookmark(path, {}, view.reload))),
    ];
  });
  return [view, card('', element)];
}
