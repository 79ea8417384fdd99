// Adds a map to the public pages and keeps them up to date. They work without this script.
import { persistently, readPublic } from '../shared/api.js';
import { colours, labelled, makeMap, shape } from '../shared/map.js';
import { leavePage } from '../shared/views.js';
import { keepRenewing } from './renewal.js';

const renewalSeconds = 5;

/** @param {Element} article An alert that has an area. @param {Leaflet.Map} map */
async function drawArea(article, map) {
  /** @type {Api.Shapes} */
  const area = await persistently(() => readPublic(`/v1/alerts/${article.getAttribute('data-area')}/area`));
  const headline = article.querySelector('h2 a')?.textContent;
  return labelled(shape(area, colours.danger).addTo(map), headline);
}

async function showMap() {
  leavePage();
  const holder = document.getElementById('map');
  const articles = [...document.querySelectorAll('[data-area]')];
  if (!holder || !articles.length) return;
  holder.hidden = false;
  const { map, frame } = makeMap(holder);
  /** @type {Awaited<ReturnType<typeof drawArea>>[]} */
  const layers = [];
  // An area that is late or missing hides no other.
  await Promise.allSettled(articles.map(async (article) => {
    layers.push(await drawArea(article, map));
    frame(layers);
  }));
  if (!layers.length) holder.remove();
}

keepRenewing(renewalSeconds, showMap);
