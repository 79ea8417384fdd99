// For publishers: places on a map, the import of places and zones, and guides.
import { api, itemsAt } from '../shared/api.js';
import { card, h, hint, row } from '../shared/dom.js';
import { number } from '../shared/format.js';
import { ask, button, form, input } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { L, colours, labelled, makeMap, marker, shape, zooms } from '../shared/map.js';
import { kindName, usualKinds } from '../shared/place-names.js';
import { debounced, list, live, searchable } from '../shared/views.js';
import { fileInput, importSummary, previewedImport, rareFields } from './file-import.js';
import { editGuide } from './guide-editor.js';
import { editPlace, kindField } from './place-editor.js';

/** @typedef {import('../shared/views.js').View} View */

const mostPins = 300;

/** More labels than this would cover the map. */
const mostLabels = 15;

/** @param {() => unknown} onImported */
function importCard(onImported) {
  const fields = [
    hint(t('The file can be CSV, .xlsx, GeoJSON, a zipped shapefile, KML, KMZ, a GeoPackage or Esri JSON.')),
    row(fileInput(t('File of places')), kindField('defibrillator'), input(t('Site'), 'site')),
    input(t('Columns, if the file does not name them'), 'columns', { placeholder: 'name:2, lon:5, lat:6' }),
    rareFields(),
  ];
  /** @param {Api.PlaceReport} report */
  const show = ({ updated, ...report }) => [
    updated !== null && h('p', {}, t('Places that were there already: {count}', { count: number(updated) })),
    ...importSummary(report),
  ];
  const steps = { show, doneWords: t('The places are imported.'), onImported };
  return card(t('Import places'), previewedImport('/v1/places/import', fields, steps));
}

function zonesCard() {
  /** @type {import('../shared/views.js').Column<Api.Zone>[]} */
  const columns = [
    { heading: t('Code'), cell: ({ name }) => h('code', {}, name) },
    { heading: t('Title'), cell: ({ title }) => title ?? '–' },
  ];
  const zones = searchable(t('Search zones'), '/v1/zones?limit=10', columns, t('There are no zones.'));
  const fields = [
    hint(t('The file can be GeoJSON, a zipped shapefile, KML, KMZ, a GeoPackage or Esri JSON.')),
    row(fileInput(t('File of zones')), input(t('Scheme, such as WARD or UGC'), 'scheme', { required: true })),
    row(
      input(t('Property with the code'), 'code', { placeholder: '{STATE}Z{ZONE}' }),
      input(t('Property with the title'), 'title', { placeholder: 'name' }),
    ),
    rareFields(),
  ];
  const steps = { show: importSummary, doneWords: t('The zones are imported.'), onImported: zones.reload };
  return card(t('Zones'), zones, previewedImport('/v1/zones/import', fields, steps));
}

function manualsCard() {
  /** @type {import('../shared/views.js').Column<Api.GuideTopic>[]} */
  const columns = [
    { heading: t('Title'), cell: ({ title }) => title },
    { heading: '', cell: ({ subject, title }) => button(t('Edit'), () => editGuide(subject, title, manuals.reload)) },
  ];
  const empty = t('Your own manuals go here, such as first aid. Tocsin brings no medical advice.');
  /** @type {View} */
  const manuals = list('/v1/guides?', columns, empty);
  const name = input(t('Short name, such as first-aid'), 'subject', { required: true, pattern: '[A-Za-z0-9\\-]+' });
  const add = form([name], t('Add a manual'), ({ subject }) => editGuide(subject, '', manuals.reload), '');
  return card(t('Manuals'), manuals, add);
}

/**
 * Draws the places that are nearest to the middle of the map. The view itself shows only loading and errors.
 * @param {Leaflet.Map} map
 * @param {(place: Api.Place) => void} onClick
 */
function nearestPins(map, onClick) {
  const pins = L.layerGroup().addTo(map);
  /** @returns {Promise<Api.Place[]>} */
  function load() {
    const centre = map.getCenter();
    return itemsAt(`/v1/places/nearest?lat=${centre.lat}&lon=${centre.wrap().lng}&limit=${mostPins}`);
  }
  return live(load, (places) => {
    pins.clearLayers();
    for (const place of places) {
      if (place.outline) pins.addLayer(shape(place.outline, colours.plain));
      const pin = marker(place, place.kind === 'defibrillator' ? colours.danger : colours.safe);
      pin.options.interactive = true;
      pins.addLayer(pin);
      if (places.length <= mostLabels) labelled(pin, place.name);
      pin.on('click', () => onClick(place));
    }
    return null;
  });
}

/** @param {Leaflet.Map} map @param {(place: Api.Place) => void} edit @param {() => unknown} onChange */
function placeList(map, edit, onChange) {
  /** @param {Api.Place} place */
  function nameCell(place) {
    const showOnMap = () => map.setView([place.lat, place.lon], zooms.building);
    return h('a', { href: '#/map', onclick: showOnMap }, place.name);
  }

  /** @param {Api.Place} place */
  function actionsCell(place) {
    const remove = () => api(`DELETE /v1/places/${place.id}`).then(onChange);
    return row(
      button(t('Edit'), () => edit(place)),
      button(t('Guide'), () => editGuide(place.id, place.name, onChange)),
      button(t('Delete'), () => ask(t('Delete'), [h('p', {}, place.name)], t('Delete'), remove, 'danger')),
    );
  }

  /** @type {import('../shared/views.js').Column<Api.Place>[]} */
  const columns = [
    { heading: t('Name'), cell: nameCell },
    { heading: t('Kind'), cell: (place) => kindName(place.kind) },
    { heading: t('Building'), cell: (place) => [place.building, place.floor].filter(Boolean).join(', ') || '–' },
    { heading: '', cell: actionsCell },
  ];
  return searchable(t('Search'), '/v1/places?limit=20', columns, t('There are no places.'));
}

/** @param {Api.Person} me */
export function placesPage(me) {
  const { element, map } = makeMap();

  /** @param {Api.Place} [place] */
  function edit(place) {
    editPlace(place, map.getCenter(), reload);
  }

  async function reload() {
    await Promise.all([pins.reload(), places.reload()]);
  }

  const pins = nearestPins(map, edit);
  const places = placeList(map, edit, reload);
  map.on('moveend', debounced(() => element.isConnected && pins.reload()));
  const kinds = [...usualKinds].map(([value, label]) => h('option', { value }, label));
  return [
    h('h1', {}, t('Map and guides')),
    card('', row(button(t('Add a place'), () => edit(), 'primary')), element, pins, places),
    importCard(reload),
    me.roles.includes('admin') && zonesCard(),
    manualsCard(),
    h('datalist', { id: 'kinds' }, kinds),
  ];
}
