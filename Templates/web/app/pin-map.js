// A map with the reader, some places and a line. It is left out where Leaflet is not installed.
import { L, colours, labelled, makeMap, marker, zooms } from '../shared/map.js';

/**
 * @typedef {object} Scene
 * @property {Api.Point} [here]
 * @property {(Api.Point & {name?: string})[]} [pins] Those with a name are labelled.
 * @property {Api.Point[][]} [lines]
 * @property {string} framing The map moves only when this changes, so that it stays where the reader has put it.
 */

export function pinMap() {
  if (!L) return { element: undefined, show: () => undefined };
  const { element, map, frame } = makeMap();
  const drawn = L.layerGroup().addTo(map);
  let shownJSON = '';
  let framed = '';

  /** @param {Scene} scene */
  function show(scene) {
    const json = JSON.stringify(scene);
    if (json === shownJSON) return;
    shownJSON = json;
    const { here, pins = [], lines = [], framing } = scene;
    const paths = lines.map((line) => line.map(({ lat, lon }) => L.latLng(lat, lon)));
    const layers = [
      ...paths.map((path) => L.polyline(path, { color: colours.plain, interactive: false })),
      ...pins.map((pin) => labelled(marker(pin, colours.safe), pin.name)),
      ...(here ? [marker(here, colours.plain)] : []),
    ];
    drawn.clearLayers();
    for (const layer of layers) drawn.addLayer(layer);
    if (framing === framed || !layers.length) return;
    framed = framing;
    frame(layers, zooms.closest);
  }

  return { element, show };
}
