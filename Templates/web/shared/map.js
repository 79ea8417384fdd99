// Maps, on Leaflet. Without tiles they still have a grid, a scale, shapes and markers.
import { itemsAt, readPublic } from './api.js';
import { h } from './dom.js';
import { t } from './language.js';
import { site } from './site.js';
import { onLeave } from './views.js';

/** @type {Leaflet.Library} Leaflet, which its own script has loaded. */
export const L = Reflect.get(window, 'L');

export const colours = { danger: '#d1342a', safe: '#1a8754', plain: '#2563c9', doubtful: '#b86e00' };
const landmarkColour = '#5b6577';

/** Leaflet's zoom levels, by what a map then shows. */
export const zooms = { world: 1, town: 13, district: 16, street: 17, building: 18, closest: 19 };

const framePaddingPixels = 30;
const unknownBuildingRadiusMetres = 15;
/** A map that starts so far out has not been told where the site is. */
const lostZoom = 2;

/**
 * Each square of the grid is labelled with its north-west corner.
 * @param {Leaflet.Map} map
 */
function addGrid(map) {
  const Grid = L.GridLayer.extend({
    /** @this {Leaflet.Grid} @param {Leaflet.Tile} tile */
    createTile(tile) {
      const corner = map.unproject(tile.scaleBy(this.getTileSize()), tile.z);
      return h('div', { class: 'grid', 'aria-hidden': 'true' }, `${corner.lat.toFixed(3)}, ${corner.lng.toFixed(3)}`);
    },
  });
  new Grid().addTo(map);
}

/** @param {Leaflet.Map} map @param {HTMLElement} element */
function addStreets(map, element) {
  const file = site.tile_file;
  const url = file ? '/tiles/{z}/{x}/{y}' : site.map.tiles;
  if (!url) return;
  // Beyond its own levels, a file's tiles are enlarged. Shrinking them would take very many.
  const levels = file ? { minZoom: file.min_zoom, maxNativeZoom: file.max_zoom } : {};
  L.tileLayer(url, { maxZoom: zooms.closest, zIndex: 2, ...levels }).addTo(map);
  element.append(h('small', { class: 'credit' }, file?.attribution ?? site.map.attribution));
}

/** Only staff may see the zones. */
let drawsZones = false;

/** @param {boolean} isStaff */
export function drawZonesOnMaps(isStaff) {
  drawsZones = isStaff;
}

/** @returns {Promise<{name: string, outline: Api.Area}[]>} The site's own zones, and then its buildings. */
async function loadLandmarks() {
  /** @type {Promise<(Api.Zone & {outline: Api.GeoJSON})[]>} */
  const zones = drawsZones ? itemsAt('/v1/zones/outlines') : Promise.resolve([]);
  /** @type {Promise<Api.List<Api.Building>>} */
  const buildings = readPublic('/v1/buildings');
  const [foundZones, foundBuildings] = await Promise.all([zones.catch(() => []), buildings.catch(() => undefined)]);
  return [
    ...foundZones.map(({ name, title, outline }) => ({ name: title ?? name, outline })),
    ...(foundBuildings?.items ?? []).map(({ name, area, outline }) =>
      ({ name, outline: outline ?? { ...area, radius: unknownBuildingRadiusMetres } })),
  ];
}

/**
 * Draws the site's own buildings and zones beneath all else, with their names once there is room for them.
 * @param {Leaflet.Map} map
 * @param {HTMLElement} element
 */
async function addLandmarks(map, element) {
  const pane = 'landmarks';
  map.createPane(pane).style.zIndex = '300';
  const showNames = () => element.classList.toggle('far', map.getZoom() < zooms.district);
  map.on('zoomend', showNames);
  showNames();
  const landmarks = await loadLandmarks();
  // The page may have been left meanwhile.
  if (!element.querySelector('.leaflet-landmarks-pane')) return [];
  return landmarks.map(({ name, outline }) => {
    const layer = shape(outline, landmarkColour, { pane, weight: 1 }).addTo(map);
    layer.bindTooltip(h('span', {}, name), { pane, permanent: true, direction: 'center', className: 'landmark' });
    return layer;
  });
}

/** @param {HTMLElement} [element] */
export function makeMap(element = h('div')) {
  element.classList.add('map');
  element.setAttribute('role', 'group');
  element.setAttribute('aria-label', t('Map'));
  const map = L.map(element, {
    attributionControl: false,
    zoomControl: false,
    maxZoom: zooms.closest,
    minZoom: zooms.world,
    zoomAnimation: false,
  });
  map.setView([site.map.lat, site.map.lon], site.map.zoom);
  addGrid(map);
  addStreets(map, element);
  L.control.zoom({ zoomInTitle: t('Zoom in'), zoomOutTitle: t('Zoom out') }).addTo(map);
  L.control.scale({ imperial: false }).addTo(map);

  /** @type {Leaflet.Layer[]} These layers are to be framed once the map has a size. */
  let waiting = [];
  let closestFraming = zooms.street;

  /**
   * Moves the map so that it shows all of the layers.
   * @param {Leaflet.Layer[]} layers
   * @param {number} [closest] The zoom that it then keeps to.
   */
  function frame(layers, closest = closestFraming) {
    closestFraming = closest;
    const hasSize = element.clientWidth > 0;
    waiting = hasSize ? [] : layers;
    const bounds = L.featureGroup(layers).getBounds();
    if (!hasSize || !bounds.isValid()) return;
    map.invalidateSize();
    map.fitBounds(bounds, { padding: [framePaddingPixels, framePaddingPixels], maxZoom: closest, animate: false });
  }

  addLandmarks(map, element).then((layers) => {
    if (layers.length && !waiting.length && map.getZoom() <= lostZoom) frame(layers);
  });

  const sizes = new ResizeObserver(() => {
    map.invalidateSize();
    frame(waiting);
  });
  sizes.observe(element);
  onLeave(() => {
    sizes.disconnect();
    map.remove();
  });
  return { element, map, frame };
}

/**
 * Puts a label above a layer. Leaflet would read a string as markup, so it gets a node.
 * @param {Leaflet.Layer} layer
 * @param {string | null} [text]
 */
export function labelled(layer, text) {
  if (text) layer.bindTooltip(h('span', {}, text), { permanent: true, direction: 'top' });
  return layer;
}

/** @param {Api.Area} area @param {string} colour @param {{pane?: string, weight?: number}} [options] Leaflet's. */
export function shape(area, colour, options = {}) {
  const style = { color: colour, weight: 2, fillOpacity: 0.16, interactive: false, ...options };
  if (!area.type) return L.circle([area.lat, area.lon], { ...style, radius: area.radius });
  /** @param {{properties?: {radius?: number}}} feature @param {Leaflet.LatLng} centre */
  const pointToLayer = (feature, centre) => L.circle(centre, { ...options, radius: feature.properties?.radius ?? 1 });
  return L.geoJSON(area, { style, pointToLayer, interactive: false, ...options });
}

/** @param {Api.Point} point @param {string} colour */
export function marker(point, colour) {
  const style = { radius: 8, color: '#fff', weight: 2, fillColor: colour, fillOpacity: 1, interactive: false };
  return L.circleMarker([point.lat, point.lon], style);
}
