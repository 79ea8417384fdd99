// The tab with a patient's safe zones and bookmarks.
import { api, itemsAt } from '../shared/api.js';
import { badge, card, h, itemList, row } from '../shared/dom.js';
import { number } from '../shared/format.js';
import { ask, button, input, tick } from '../shared/forms.js';
import { language, t } from '../shared/language.js';
import { L, colours, labelled, makeMap, marker, shape, zooms } from '../shared/map.js';
import { site } from '../shared/site.js';
import { live } from '../shared/views.js';
import { areaEditor } from './area-editor.js';
import { loadCare } from './care.js';

const usualRadiusMetres = 100;
const longestName = 100;
const days = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];

/** @param {string} patientID @returns {Promise<Api.SafeZone[]>} */
export const loadSafeZones = (patientID) => itemsAt(`/v1/people/${patientID}/safe-zones`);

/** @param {string} patientID @returns {Promise<Api.Bookmark[]>} */
const loadBookmarks = (patientID) => itemsAt(`/v1/people/${patientID}/bookmarks`);

/** @param {string} day */
function dayName(day) {
  // 1 January 2024 was a Monday.
  const date = new Date(2024, 0, 1 + days.indexOf(day));
  return date.toLocaleDateString(language, { weekday: 'short' });
}

/**
 * Shows where the patient is, so that a new place starts near them. The map works without it.
 * @param {string} patientID
 * @param {Leaflet.Map} map
 */
async function showPatient(patientID, map) {
  try {
    const { fix } = await loadCare(patientID);
    if (!fix) return;
    map.setView([fix.lat, fix.lon], zooms.district);
    marker(fix, colours.plain).addTo(map);
  } catch {
    // The request has failed, or the page was left and its map is gone.
  }
}

/** @param {Leaflet.Map} map An address that is found counts as a click on it. */
function addressFinder(map) {
  const address = h('input', { 'aria-label': t('Address'), placeholder: t('Address') });
  async function find() {
    /** @type {Api.Point} */
    const { lat, lon } = await api(`GET /v1/geocode?address=${encodeURIComponent(address.value)}`);
    map.setView([lat, lon], zooms.street);
    map.fire('click', { latlng: L.latLng(lat, lon) });
  }
  return row(address, button(t('Find'), find));
}

/**
 * The API writes the end of a day as 24:00, which a time field does not have.
 * @param {Api.SafeZone['hours'] | undefined} hours
 */
function hoursFields(hours) {
  const dayBoxes = days.map((day) =>
    tick(dayName(day), { name: 'days', value: day, checked: hours?.days.includes(day) ?? true }));
  const times = row(
    input(t('From'), 'from', { type: 'time', value: hours?.from }),
    input(t('To'), 'to', { type: 'time', value: hours?.to.replace('24:', '00:') }),
  );
  return h('details', { open: Boolean(hours) }, h('summary', {}, t('Only at certain hours')), row(dayBoxes), times);
}

/** @param {FormData} data */
function readHours(data) {
  const from = data.get('from');
  const to = data.get('to');
  if (!from && !to) return null;
  return { days: data.getAll('days'), from, to: to === '00:00' ? '24:00' : to };
}

/** @param {string} patientID @param {Api.SafeZone | undefined} zone @param {() => unknown} onSaved */
function editZone(patientID, zone, onSaved) {
  const editor = areaEditor({ colour: colours.safe, usualRadius: usualRadiusMetres, initial: zone?.area });
  if (!zone) showPatient(patientID, editor.map);
  const fields = [
    input(t('Name'), 'name', { value: zone?.name, required: true, maxlength: longestName }),
    site.geocoder && addressFinder(editor.map),
    editor.element,
    hoursFields(zone?.hours),
  ];
  ask(t('Safe zone'), fields, t('Save'), async ({ name }, data) => {
    const area = editor.area();
    if (!area) throw new Error(t('Draw an area first.'));
    const path = `/v1/people/${patientID}/safe-zones`;
    await api(zone ? `PATCH ${path}/${zone.id}` : `POST ${path}`, { name, area, hours: readHours(data) });
    await onSaved();
  });
}

/** @param {string} patientID @param {Api.Bookmark | undefined} bookmark @param {() => unknown} onSaved */
function editBookmark(patientID, bookmark, onSaved) {
  const { element, map, frame } = makeMap();
  const pin = marker(bookmark ?? site.map, colours.danger);
  /** @type {Api.Point | undefined} */
  let clicked;

  /** @param {Leaflet.LatLng} position */
  function choose(position) {
    clicked = { lat: position.lat, lon: position.wrap().lng };
    pin.setLatLng(position);
    pin.addTo(map);
  }

  /** @param {string} address With no position, the server looks this address up. */
  function positionToSave(address) {
    if (clicked) return clicked;
    if (site.geocoder && address && address !== bookmark?.address) return {};
    if (!bookmark) throw new Error(t('Click its place on the map.'));
    return { lat: bookmark.lat, lon: bookmark.lon };
  }

  if (bookmark) frame([pin.addTo(map)]);
  else showPatient(patientID, map);
  map.on('click', ({ latlng }) => choose(latlng));
  element.classList.add('drawing');
  const fields = [
    input(t('Name'), 'name', { value: bookmark?.name, required: true, maxlength: longestName }),
    input(t('Address'), 'address', { value: bookmark?.address }),
    element,
    button(t('Mark the middle'), () => choose(map.getCenter())),
    tick(t('This is home'), { name: 'home', checked: bookmark?.home }),
  ];
  ask(t('Bookmark'), fields, t('Save'), async ({ name, address, home }) => {
    const body = { name, address: address || undefined, home: Boolean(home), ...positionToSave(address) };
    const path = `/v1/people/${patientID}/bookmarks`;
    await api(bookmark ? `PATCH ${path}/${bookmark.id}` : `POST ${path}`, body);
    await onSaved();
  });
}

/** @param {Api.SafeZone} zone */
function zoneFacts({ hours }) {
  return hours ? `${hours.days.map(dayName).join(' ')} ${hours.from}–${hours.to}` : t('Always');
}

/** @param {Api.Bookmark} bookmark */
const bookmarkFacts = (bookmark) => [
  bookmark.home && badge(t('Home')),
  ` ${bookmark.address ?? ''} `,
  bookmark.distance !== null && `${number(bookmark.distance)} m `,
  h('a', { href: bookmark.directions_url }, t('Directions')),
];

/**
 * @param {{name: string, facts: import('../shared/dom.js').Child, path: string}} place
 * @param {() => unknown} edit
 * @param {() => unknown} onDeleted
 */
function placeLine({ name, facts, path }, edit, onDeleted) {
  const remove = () => api(`DELETE ${path}`).then(onDeleted);
  const askToRemove = () => ask(t('Delete'), [h('p', {}, name)], t('Delete'), remove, 'danger');
  const about = h('span', {}, h('strong', {}, name), h('small', {}, facts));
  return h('li', {}, about, row(button(t('Edit'), edit), button(t('Delete'), askToRemove)));
}

/** @param {string} patientID @param {Api.SafeZone[]} zones @param {() => unknown} onChange */
function zonesCard(patientID, zones, onChange) {
  const lines = zones.map((zone) => {
    const path = `/v1/people/${patientID}/safe-zones/${zone.id}`;
    const edit = () => editZone(patientID, zone, onChange);
    return placeLine({ name: zone.name, facts: zoneFacts(zone), path }, edit, onChange);
  });
  const add = button(t('Add a safe zone'), () => editZone(patientID, undefined, onChange), 'primary');
  return card(t('Safe zones'), itemList(lines, t('There is no safe zone yet, so leaving raises no alert.')), add);
}

/** @param {string} patientID @param {Api.Bookmark[]} bookmarks @param {() => unknown} onChange */
function bookmarksCard(patientID, bookmarks, onChange) {
  const lines = bookmarks.map((bookmark) => {
    const path = `/v1/people/${patientID}/bookmarks/${bookmark.id}`;
    const edit = () => editBookmark(patientID, bookmark, onChange);
    return placeLine({ name: bookmark.name, facts: bookmarkFacts(bookmark), path }, edit, onChange);
  });
  const add = button(t('Add a bookmark'), () => editBookmark(patientID, undefined, onChange));
  return card(t('Bookmarks'), itemList(lines, t('No bookmarks yet.')), add);
}

/** @param {string} patientID */
export function placesTab(patientID) {
  const { element, map, frame } = makeMap();
  const drawn = L.featureGroup().addTo(map);
  const load = () => Promise.all([loadSafeZones(patientID), loadBookmarks(patientID)]);
  /** @type {import('../shared/views.js').View} */
  const view = live(load, ([zones, bookmarks]) => {
    drawn.clearLayers();
    for (const zone of zones) drawn.addLayer(shape(zone.area, colours.safe));
    for (const bookmark of bookmarks) drawn.addLayer(labelled(marker(bookmark, colours.plain), bookmark.name));
    frame([drawn]);
    return [zonesCard(patientID, zones, view.reload), bookmarksCard(patientID, bookmarks, view.reload)];
  });
  return [view, card('', element)];
}
