// What the pages show of those who have sent a check-in, a request for help or a report of a hazard.
import { h, linkButton, row } from '../shared/dom.js';
import { t } from '../shared/language.js';
import { L, labelled, makeMap, marker } from '../shared/map.js';
import { markedName, unvouchedBadge } from '../shared/names.js';
import { positionLink } from '../shared/position.js';
import { live } from '../shared/views.js';

/** @typedef {Api.CheckIn | Api.HelpRequest | Api.Hazard} Sent */

/** More labels than this would cover the map. */
const mostLabels = 30;

/** @param {string} path The path of the list that has the photos. @param {Sent} sent */
export function nameAndPhoto(path, sent) {
  const photoLink = sent.photo && h('a', { href: `${path}/${sent.id}/photo`, target: '_blank' }, t('Photo'));
  return [sent.name ?? t('No name'), ' ', unvouchedBadge(sent), photoLink];
}

/** @param {Api.CheckIn | Api.HelpRequest} sent */
export const phoneCell = ({ phone }) => (phone ? h('a', { href: `tel:${phone}` }, phone) : '–');

/** @param {Api.CheckIn | Api.HelpRequest} sent */
export const whereCell = ({ building, location }) =>
  (location ? [building && h('strong', {}, building), ' ', positionLink(location)] : '–');

/** @param {string} path */
export const downloads = (path) =>
  row(linkButton('CSV', `${path}/export?format=csv`), linkButton('GeoJSON', `${path}/export?format=geojson`));

/** @param {Api.Person} me */
export const isResponder = (me) => me.roles.includes('responder') || me.roles.includes('admin');

/**
 * A map that follows a list. It moves only once, so that the reader can look around.
 * @template {Sent} Item
 * @param {() => Promise<Item[]>} load Later items are drawn above earlier ones.
 * @param {(item: Item) => string} colourOf
 */
export function liveMap(load, colourOf) {
  const { element, map, frame } = makeMap();
  const pins = L.layerGroup().addTo(map);
  let isFramed = false;

  /** @param {Item[]} items */
  function draw(items) {
    pins.clearLayers();
    const hasLabels = items.filter((item) => item.location).length <= mostLabels;
    const layers = [];
    for (const item of items) {
      if (!item.location) continue;
      const pin = marker(item.location, colourOf(item)).addTo(pins);
      layers.push(hasLabels ? labelled(pin, markedName(item)) : pin);
    }
    if (!isFramed && layers.length) {
      frame(layers);
      isFramed = true;
    }
    return null;
  }

  return [element, live(load, draw, { everySeconds: 3 })];
}
