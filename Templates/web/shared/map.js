// Maps, on Leaflet. Without tiles they still have a grid, a scale, shapes and markers.
import { h } from './dom.js';
import { t } from './language.js';
import { site } from './site.js';
import { onLeave } from './views.js';

/** @type {Leaflet.Library} Leaflet, which its own script has loaded. */
export const L = Reflect.get(window, 'L');

export const colours = { danger: '#d1342a', safe: '#1a8754', plain: '#2563c9', doubtful: '#b86e00' };

/** Leaflet's zoom levels, by what a map then shows. */
export const zooms = { world: 1, district: 16, street: 17, building: 18, closest: 19 };

const framePaddingPixels = 30;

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
  if (site.map.tiles) {
    L.tileLayer(site.map.tiles, { maxZoom: zooms.closest, zIndex: 2 }).addTo(map);
    element.append(h('small', { class: 'credit' }, site.map.attribution));
  }
  L.control.zoom({ zoomInTitle: t('Zoom in'), zoomOutTitle: t('Zoom out') }).addTo(map);
  L.control.scale({ imperial: false }).addTo(map);

  /** @type {Leaflet.Layer[]} These layers are to be framed once the map has a size. */
  let waiting = [];

  /**
   * Moves the map so that it shows all of the layers.
   * @param {Leaflet.Layer[]} layers
   */
  function frame(layers) {
    const hasSize = element.clientWidth > 0;
    waiting = hasSize ? [] : layers;
    const bounds = L.featureGroup(layers).getBounds();
    if (!hasSize || !bounds.isValid()) return;
    map.invalidateSize();
    map.fitBounds(bounds, { padding: [framePaddingPixels, framePaddingPixels], maxZoom: zooms.street, animate: false });
  }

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

/** @param {Api.Area} area @param {string} colour */
export function shape(area, colour) {
  const style = { color: colour, weight: 2, fillOpacity: 0.16, interactive: false };
  if (!area.type) return L.circle([area.lat, area.lon], { ...style, radius: area.radius });
  /** @param {{properties?: {radius?: number}}} feature @param {Leaflet.LatLng} centre */
  const pointToLayer = (feature, centre) => L.circle(centre, { radius: feature.properties?.radius ?? 1 });
  return L.geoJSON(area, { style, pointToLayer, interactive: false });
}

/** @param {Api.Point} point @param {string} colour */
export function marker(point, colour) {
  const style = { radius: 8, color: '#fff', weight: 2, fillColor: colour, fillOpacity: 1, interactive: false };
  return L.circleMarker([point.lat, point.lon], style);
}
