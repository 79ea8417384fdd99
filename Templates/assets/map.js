// Maps, on Leaflet. Without tiles they still have a grid, a scale, shapes and markers.
import { onLeave } from './data.js';
import { h } from './dom.js';
import { t } from './language.js';

/** @typedef {import('./data.js').Item} Item */

/** @type {any} Leaflet, which its own script has loaded. */
export const L = Reflect.get(window, 'L');

/** @type {Item} What the server put in the page. */
export const site = JSON.parse(document.body.dataset.site ?? '{}');

export const colours = { danger: '#d1342a', safe: '#1a8754', plain: '#2563c9' };

/** Each square of the grid is labelled with its north-west corner. */
const grid = () => new (L.GridLayer.extend({
  /** @this {any} @param {any} tile */
  createTile(tile) {
    const corner = this._map.unproject(tile.scaleBy(this.getTileSize()), tile.z);
    return h('div', { class: 'grid', 'aria-hidden': 'true' }, `${corner.lat.toFixed(3)}, ${corner.lng.toFixed(3)}`);
  },
}))();

/** @param {HTMLElement} [element] */
export function makeMap(element = h('div')) {
  element.classList.add('map');
  Object.entries({ role: 'group', 'aria-label': t('Map') }).forEach(([name, value]) => element.setAttribute(name, value));
  const map = L.map(element, { attributionControl: false, zoomControl: false, maxZoom: 19, minZoom: 1, zoomAnimation: false });
  map.setView([site.map.lat, site.map.lon], site.map.zoom);
  grid().addTo(map);
  if (site.map.tiles) {
    L.tileLayer(site.map.tiles, { maxZoom: 19, zIndex: 2 }).addTo(map);
    element.append(h('small', { class: 'credit' }, site.map.attribution));
  }
  L.control.zoom({ zoomInTitle: t('Zoom in'), zoomOutTitle: t('Zoom out') }).addTo(map);
  L.control.scale({ imperial: false }).addTo(map);

  /** @type {any[]} What is to be framed once the map has a size. */
  let waiting = [];
  /** @param {any[]} layers */
  const frame = (layers) => {
    waiting = element.clientWidth ? [] : layers;
    const bounds = L.featureGroup(layers).getBounds();
    if (!element.clientWidth || !bounds.isValid()) return;
    map.invalidateSize().fitBounds(bounds, { padding: [30, 30], maxZoom: 17, animate: false });
  };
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

/** @param {any} layer @param {string} [text] Leaflet would read a string as markup, so it gets a node. */
export const labelled = (layer, text) => (text ? layer.bindTooltip(h('span', {}, text), { permanent: true, direction: 'top' }) : layer);

/** @param {Item} area A circle, or GeoJSON in which a circle is a point with a radius. @param {string} colour */
export function shape(area, colour) {
  const style = { color: colour, weight: 2, fillOpacity: 0.16, interactive: false };
  if (!area.type) return L.circle([area.lat, area.lon], { ...style, radius: area.radius });
  /** @param {Item} feature @param {any} centre */
  const pointToLayer = (feature, centre) => L.circle(centre, { radius: feature.properties?.radius ?? 1 });
  return L.geoJSON(area, { style, pointToLayer, interactive: false });
}

/** @param {Item} place @param {string} colour */
export const marker = (place, colour) =>
  L.circleMarker([place.lat, place.lon], { radius: 8, color: '#fff', weight: 2, fillColor: colour, fillOpacity: 1, interactive: false });
