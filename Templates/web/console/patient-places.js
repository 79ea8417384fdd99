// The tab with a patient's safe zones, journeys and bookmarks.
import { api, itemsAt } from '../shared/api.js';
import { badge, card, h, hint, itemList, row } from '../shared/dom.js';
import { number } from '../shared/format.js';
import { ask, button, field, input, select, tick } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { L, colours, labelled, makeMap, marker, shape, zooms } from '../shared/map.js';
import { site } from '../shared/site.js';
import { live } from '../shared/views.js';
import { areaEditor } from './area-editor.js';
import { loadCare } from './care-status.js';
import { hoursFields, hoursWords, readHours } from './hours.js';
import { positionFinder } from './position-finder.js';

const usualRadiusMetres = 100;
const longestName = 100;

/** @param {string} patientID @returns {Promise<Api.SafeZone[]>} */
export const loadSafeZones = (patientID) => itemsAt(`/v1/people/${patientID}/safe-zones`);

/** @param {string} patientID @returns {Promise<Api.Bookmark[]>} */
const loadBookmarks = (patientID) => itemsAt(`/v1/people/${patientID}/bookmarks`);

/** @param {string} patientID @returns {Promise<Api.Journey[]>} */
const loadJourneys = (patientID) => itemsAt(`/v1/people/${patientID}/journeys`);

/**
 * The ways to find a place on a map. They work without the patient's position, which a new place starts near.
 * @param {string} patientID
 * @param {Leaflet.Map} map
 * @param {boolean} isNew
 */
async function finderOn(patientID, map, isNew) {
  const fix = await loadCare(patientID).then((care) => care.fix, () => null);
  if (fix && isNew) {
    map.setView([fix.lat, fix.lon], zooms.district);
    marker(fix, colours.plain).addTo(map);
  }
  return positionFinder(map, fix);
}

/** @param {string} patientID @param {Api.SafeZone | undefined} zone @param {() => unknown} onSaved */
async function editZone(patientID, zone, onSaved) {
  const editor = areaEditor({ colour: colours.safe, usualRadius: usualRadiusMetres, initial: zone?.area });
  const hours = hoursFields(zone?.hours, { from: t('From'), to: t('To') });
  const fields = [
    input(t('Name'), 'name', { value: zone?.name, required: true, maxlength: longestName }),
    await finderOn(patientID, editor.map, !zone),
    editor.element,
    h('details', { open: Boolean(zone?.hours) }, h('summary', {}, t('Only at certain hours')), hours),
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
async function editBookmark(patientID, bookmark, onSaved) {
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
  map.on('click', ({ latlng }) => choose(latlng));
  element.classList.add('drawing');
  const fields = [
    input(t('Name'), 'name', { value: bookmark?.name, required: true, maxlength: longestName }),
    input(t('Address'), 'address', { value: bookmark?.address }),
    await finderOn(patientID, map, !bookmark),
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

/** @param {string} patientID @param {Api.SafeZone[]} zones @param {() => unknown} onSaved */
function addJourney(patientID, zones, onSaved) {
  const fields = [
    input(t('Name'), 'name', { required: true, maxlength: longestName, placeholder: t('Bus to the day centre') }),
    field(t('Where it leads'), select('zone', zones.map(({ id, name }) => ({ value: id, label: name })))),
    ...hoursFields(undefined, { from: t('Earliest departure'), to: t('Latest arrival'), required: true }),
    hint(t('The way back is a journey of its own.')),
  ];
  ask(t('Regular journey'), fields, t('Save'), async ({ name, zone }, data) => {
    await api(`POST /v1/people/${patientID}/journeys`, { name, zone, hours: readHours(data) });
    await onSaved();
  });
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
 * @param {(() => unknown) | null} edit
 * @param {() => unknown} onDeleted
 */
function placeLine({ name, facts, path }, edit, onDeleted) {
  const remove = () => api(`DELETE ${path}`).then(onDeleted);
  const askToRemove = () => ask(t('Delete'), [h('p', {}, name)], t('Delete'), remove, 'danger');
  const about = h('span', {}, h('strong', {}, name), h('small', {}, facts));
  return h('li', {}, about, row(edit && button(t('Edit'), edit), button(t('Delete'), askToRemove)));
}

/** @param {string} patientID @param {Api.SafeZone[]} zones @param {() => unknown} onChange */
function zonesCard(patientID, zones, onChange) {
  const lines = zones.map((zone) => {
    const path = `/v1/people/${patientID}/safe-zones/${zone.id}`;
    const edit = () => editZone(patientID, zone, onChange);
    const facts = zone.hours ? hoursWords(zone.hours) : t('Always');
    return placeLine({ name: zone.name, facts, path }, edit, onChange);
  });
  const add = button(t('Add a safe zone'), () => editZone(patientID, undefined, onChange), 'primary');
  return card(t('Safe zones'), itemList(lines, t('There is no safe zone yet, so leaving raises no alert.')), add);
}

/**
 * @param {string} patientID
 * @param {Api.Journey[]} journeys
 * @param {Api.SafeZone[]} zones
 * @param {() => unknown} onChange
 */
function journeysCard(patientID, journeys, zones, onChange) {
  const lines = journeys.map(({ id, name, zone, hours }) => {
    const facts = `→ ${zones.find((goal) => goal.id === zone)?.name} · ${hoursWords(hours)}`;
    return placeLine({ name, facts, path: `/v1/people/${patientID}/journeys/${id}` }, null, onChange);
  });
  const empty = t('A regular journey raises no alarm on the way, and raises one if they have not arrived in time.');
  const add = button(t('Add a journey'), () => addJourney(patientID, zones, onChange));
  return card(t('Regular journeys'), itemList(lines, empty), add);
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
  const load = () => Promise.all([loadSafeZones(patientID), loadBookmarks(patientID), loadJourneys(patientID)]);
  /** @type {import('../shared/views.js').View} */
  const view = live(load, ([zones, bookmarks, journeys]) => {
    drawn.clearLayers();
    for (const zone of zones) drawn.addLayer(shape(zone.area, colours.safe));
    for (const bookmark of bookmarks) drawn.addLayer(labelled(marker(bookmark, colours.plain), bookmark.name));
    frame([drawn]);
    return [
      zonesCard(patientID, zones, view.reload),
      zones.length > 0 && journeysCard(patientID, journeys, zones, view.reload),
      bookmarksCard(patientID, bookmarks, view.reload),
    ];
  });
  return [view, card('', element)];
}
