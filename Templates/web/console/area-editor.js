// A map on which an area is drawn by pointer or keyboard, or onto which a GeoJSON file is dropped.
import { fill, h, hint, row, toast } from '../shared/dom.js';
import { wordsOf } from '../shared/format.js';
import { button, field } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { L, makeMap, marker, shape } from '../shared/map.js';

/** Six decimals of a degree are about ten centimetres. */
const decimals = 6;
const pointRadiusPixels = 5;
const fewestCorners = 3;

/**
 * Some Windows programs save UTF-16, which begins with a byte order mark.
 * @param {Uint8Array} bytes
 */
function encodingOf(bytes) {
  if (bytes[0] === 0xff) return 'utf-16le';
  if (bytes[0] === 0xfe) return 'utf-16be';
  return 'utf-8';
}

/** @param {File} file @returns {Promise<Api.Area>} */
async function readArea(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return JSON.parse(new TextDecoder(encodingOf(bytes)).decode(bytes));
}

/** @param {Api.Point[]} corners @returns {Api.GeoJSON | undefined} */
export function polygonOf(corners) {
  if (corners.length < fewestCorners) return undefined;
  const ring = [...corners, corners[0]].map(({ lat, lon }) => [lon, lat]);
  return { type: 'Polygon', coordinates: [ring] };
}

/**
 * @param {object} options
 * @param {string} options.colour
 * @param {number} options.usualRadius In metres.
 * @param {Api.Area} [options.initial]
 * @param {() => void} [options.onChange]
 */
export function areaEditor({ colour, usualRadius, initial, onChange = () => {} }) {
  const { element, map, frame } = makeMap();
  const drawn = L.featureGroup().addTo(map);
  const initialCircle = initial && 'radius' in initial ? initial : undefined;
  const radius = h('input', { type: 'number', min: 1, step: 'any', value: initialCircle?.radius ?? usualRadius });
  const radiusField = field(t('Radius in metres'), radius);
  const circleTool = button(t('Circle'), () => chooseTool('circle'));
  const polygonTool = button(t('Polygon'), () => chooseTool('polygon'));
  const filePicker = h('input', { type: 'file', accept: '.geojson,.json' });
  const advice = hint();

  let area = initial;
  /** @type {Api.Point[]} The circle's centre, or the polygon's corners. */
  let points = initialCircle ? [initialCircle] : [];
  let isPolygon = false;

  function show() {
    drawn.clearLayers();
    if (area) drawn.addLayer(shape(area, colour));
    for (const point of points) marker(point, colour).addTo(drawn).setRadius(pointRadiusPixels);
    radiusField.hidden = isPolygon;
    circleTool.setAttribute('aria-pressed', String(!isPolygon));
    polygonTool.setAttribute('aria-pressed', String(isPolygon));
    if (isPolygon) fill(advice, t('Click each corner on the map.'));
    else fill(advice, t('Click the centre on the map, or drop a GeoJSON file on it.'));
  }

  function circle() {
    const [centre] = points;
    const metres = radius.valueAsNumber;
    return centre && metres > 0 ? { lat: centre.lat, lon: centre.lon, radius: metres } : undefined;
  }

  function redraw() {
    area = isPolygon ? polygonOf(points) : circle();
    show();
    onChange();
  }

  /** @param {'circle' | 'polygon'} tool */
  function chooseTool(tool) {
    isPolygon = tool === 'polygon';
    points = [];
    redraw();
  }

  /** @param {Leaflet.LatLng} position */
  function addPoint(position) {
    const { lat, lng } = position.wrap();
    if (!isPolygon) points = [];
    points.push({ lat: Number(lat.toFixed(decimals)), lon: Number(lng.toFixed(decimals)) });
    redraw();
  }

  function undo() {
    points.pop();
    redraw();
  }

  /** @param {File | undefined} file */
  async function load(file) {
    if (!file) return;
    try {
      const loaded = await readArea(file);
      // Leaflet throws if it cannot draw the file, and the area before it then stays.
      shape(loaded, colour);
      area = loaded;
      points = [];
      show();
      frame([drawn]);
      onChange();
    } catch (error) {
      toast(t('{file} is not GeoJSON: {reason}', { file: file.name, reason: wordsOf(error) }), true);
    }
  }

  map.on('click', ({ latlng }) => addPoint(latlng));
  radius.addEventListener('input', redraw);
  filePicker.addEventListener('change', () => load(filePicker.files?.[0]));
  element.classList.add('drawing');
  element.addEventListener('dragover', (event) => event.preventDefault());
  element.addEventListener('drop', (event) => {
    event.preventDefault();
    load(event.dataTransfer?.files[0]);
  });
  show();
  frame([drawn]);

  const markMiddle = button(t('Mark the middle'), () => addPoint(map.getCenter()));
  const editor = h('div', {}, [
    row(circleTool, polygonTool, markMiddle, button(t('Undo'), undo)),
    element,
    advice,
    row(radiusField, field(t('GeoJSON file'), filePicker)),
  ]);
  return { element: editor, map, area: () => area };
}
