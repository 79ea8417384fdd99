// Adds or changes one place.
import { api } from '../shared/api.js';
import { h, hint, row } from '../shared/dom.js';
import { ask, button, input } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { L, colours, makeMap, marker, shape, zooms } from '../shared/map.js';
import { polygonOf } from './area-editor.js';

/** @param {string} value The field suggests the kinds in the page's `datalist`. */
export const kindField = (value) => input(t('Kind'), 'kind', { type: 'text', value, required: true, list: 'kinds' });

/**
 * A map on which one click makes a point, and three or more make an outline.
 * @param {Api.Place | undefined} place
 * @param {Leaflet.LatLng} centre
 */
function shapeEditor(place, centre) {
  const { element, map, frame } = makeMap();
  const drawn = L.featureGroup().addTo(map);
  /** @type {Api.Point[]} */
  const corners = [];

  /** The place's fields that the clicks have changed. */
  function changes() {
    if (!corners.length) return {};
    const outline = polygonOf(corners);
    return outline ? { outline } : { outline: null, ...corners[corners.length - 1] };
  }

  function show() {
    const isUntouched = place && !corners.length;
    const outline = isUntouched ? place.outline : polygonOf(corners);
    const points = isUntouched ? [place] : corners;
    drawn.clearLayers();
    if (outline) drawn.addLayer(shape(outline, colours.plain));
    for (const point of points) drawn.addLayer(marker(point, colours.plain));
  }

  /** @param {Leaflet.LatLng} position */
  function addCorner(position) {
    corners.push({ lat: position.lat, lon: position.wrap().lng });
    show();
  }

  function undo() {
    corners.pop();
    show();
  }

  map.setView(centre, zooms.street);
  map.on('click', ({ latlng }) => addCorner(latlng));
  show();
  frame([drawn]);
  const tools = row(button(t('Mark the middle'), () => addCorner(map.getCenter())), button(t('Undo'), undo));
  return { elements: [element, hint(t('Click once for a point, or each corner for an outline.')), tools], changes };
}

/** @param {Partial<Api.Place>} place */
function detailFields(place) {
  return h('details', {}, [
    h('summary', {}, t('Details')),
    input(t('Site'), 'site', { value: place.site }),
    input(t('Building'), 'building', { value: place.building }),
    input(t('Floor'), 'floor', { value: place.floor }),
    input(t('Category'), 'category', { value: place.category }),
    input(t('Phone'), 'phone', { value: place.phone }),
    input(t('Opening hours'), 'opening_hours', { value: place.opening_hours }),
    input(t('Address'), 'address', { value: place.address }),
    input(t('Description'), 'description', { value: place.description }),
    input(t('Groups that it serves, such as student, staff+insurer'), 'groups', { value: place.groups?.join(', ') }),
  ]);
}

/**
 * @param {Api.Place | undefined} place Nothing, for a new one.
 * @param {Leaflet.LatLng} centre Where the map starts for a new one.
 * @param {() => unknown} onSaved
 */
export function editPlace(place, centre, onSaved) {
  const editor = shapeEditor(place, centre);
  const fields = [
    row(input(t('Name'), 'name', { value: place?.name, required: true }), kindField(place?.kind ?? 'exit')),
    ...editor.elements,
    detailFields(place ?? {}),
  ];
  ask(place?.name ?? t('Add a place'), fields, t('Save'), async (values) => {
    const groups = values.groups.split(',').filter((group) => group.trim());
    await api(place ? `PATCH /v1/places/${place.id}` : 'POST /v1/places', { ...values, ...editor.changes(), groups });
    await onSaved();
  });
}
