// What the pages show of those who have sent a check-in, a request for help or a report of a hazard.
import { itemsAt } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { t } from '../shared/language.js';
import { L, labelled, makeMap, marker } from '../shared/map.js';
import { markedName, unvouchedBadge } from '../shared/names.js';
import { live } from '../shared/views.js';

/** @typedef {Api.CheckIn | Api.HelpRequest | Api.Hazard} Sent */

/** More labels than this would cover the map. */
const mostLabels = 30;

/** @param {string} path The path of the list that has the photos. @param {Sent} sent */
export function nameAndPhoto(path, sent) {
  const photoLink = sent.photo && h('a', { href: `${path}/${sent.id}/photo`, target: '_blank' }, t('Photo'));
  return [sent.name ?? t('No name'), ' ', unvouchedBadge(sent), photoLink];
}

/**
 * A map that follows a list. It moves only once, so that the reader can look around.
 * @template {Sent} Item
 * @param {string} path
 * @param {(item: Item) => string} colourOf
 */
export function liveMap(path, colourOf) {
  const { element, map, frame } = makeMap();
  const pins = L.layerGroup().addTo(map);
  let isFramed = false;

  /** @returns {Promise<Item[]>} */
  const load = () => itemsAt(`${path}?limit=1000`);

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
