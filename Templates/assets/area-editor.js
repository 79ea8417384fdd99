import { button, field, fill, h, hint, row, toast, wordsOf } from './dom.js';
import { t } from './language.js';
import { L, makeMap, marker, shape } from './map.js';

/** @typedef {import('./data.js').Item} Item */

/**
 * A map on which an area is drawn by pointer or keyboard, or onto which a GeoJSON file is dropped.
 * @param {{colour: string, radius: number, area?: Item, onChange?: () => void}} options
 */
export function areaEditor({ colour, radius: usual, area: initial, onChange = () => {} }) {
  const { element, map, frame } = makeMap();
  const drawn = L.featureGroup().addTo(map);
  const radius = h('input', { type: 'number', min: 1, step: 'any', value: initial?.radius ?? usual });
  const radiusField = field(t('Radius in metres'), radius);
  const advice = hint();
  /** @type {Item | undefined} */
  let area;
  /** @type {Item[]} */
  let points = initial?.radius ? [initial] : [];
  let isPolygon = false;

  /** @param {Item | undefined} next */
  function show(next) {
    area = next;
    drawn.clearLayers();
    if (area) drawn.addLayer(shape(area, colour));
    for (const point of points) drawn.addLayer(marker(point, colour).setRadius(5));
    radiusField.hidden = isPolygon;
    tools.forEach((tool, index) => tool.setAttribute('aria-pressed', String(isPolygon === (index === 1))));
    fill(advice, isPolygon ? t('Click each corner on the map.') : t('Click the centre on the map, or drop a GeoJSON file on it.'));
  }

  function redraw() {
    const last = points[points.length - 1];
    const ring = [...points, ...points.slice(0, 1)].map(({ lat, lon }) => [lon, lat]);
    if (isPolygon) show(points.length > 2 ? { type: 'Polygon', coordinates: [ring] } : undefined);
    else show(last && radius.valueAsNumber > 0 ? { lat: last.lat, lon: last.lon, radius: radius.valueAsNumber } : undefined);
    onChange();
  }

  /** @param {any} position */
  function add(position) {
    const { lat, lng } = position.wrap();
    points = [...(isPolygon ? points : []), { lat: +lat.toFixed(6), lon: +lng.toFixed(6) }];
    redraw();
  }

  /** @param {File | undefined} file */
  async function read(file) {
    if (!file) return;
    try {
      const bytes = new Uint8Array(await file.arrayBuffer());
      const encoding = { 255: 'utf-16le', 254: 'utf-16be' }[bytes[0]] ?? 'utf-8';
      const next = JSON.parse(new TextDecoder(encoding).decode(bytes));
      shape(next, colour);
      points = [];
      show(next);
      frame([drawn]);
      onChange();
    } catch (error) {
      toast(t('{file} is not GeoJSON: {reason}', { file: file.name, reason: wordsOf(error) }), true);
    }
  }

  const tools = [t('Circle'), t('Polygon')].map((label, index) => button(label, () => {
    [isPolygon, points] = [index === 1, []];
    redraw();
  }));
  const picker = h('input', { type: 'file', accept: '.geojson,.json', onchange: () => read(picker.files?.[0]) });
  map.on('click', (/** @type {any} */ event) => add(event.latlng));
  radius.addEventListener('input', redraw);
  element.classList.add('drawing');
  element.addEventListener('dragover', (event) => event.preventDefault());
  element.addEventListener('drop', (event) => {
    event.preventDefault();
    read(event.dataTransfer?.files[0]);
  });
  const undo = button(t('Undo'), () => {
    points.pop();
    redraw();
  });
  show(initial);
  frame([drawn]);
  return {
    map,
    frame,
    area: () => area,
    element: h('div', {}, row(...tools, button(t('Mark the middle'), () => add(map.getCenter())), undo), element, advice,
      row(radiusField, field(t('GeoJSON file'), picker))),
  };
}
