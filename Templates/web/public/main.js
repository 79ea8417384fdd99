// Adds a map and local times to the public pages, which work without this script.
import { persistently, readPublic } from '../shared/api.js';
import { colours, labelled, makeMap, shape } from '../shared/map.js';

function showLocalTimes() {
  for (const element of document.querySelectorAll('time')) {
    const time = new Date(element.dateTime);
    const language = document.documentElement.lang;
    element.textContent = time.toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' });
  }
}

/** @param {Element} article An alert that has an area. @param {Leaflet.Map} map */
async function drawArea(article, map) {
  /** @type {Api.Shapes} */
  const area = await persistently(() => readPublic(`/v1/alerts/${article.getAttribute('data-area')}/area`));
  const headline = article.querySelector('h2 a')?.textContent;
  return labelled(shape(area, colours.danger).addTo(map), headline);
}

async function showMap() {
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

showLocalTimes();
showMap();
