// Adds a map and local times to the public pages, which work without it.
import { api } from './data.js';
import { colours, labelled, makeMap, shape } from './map.js';

for (const time of document.querySelectorAll('time')) {
  time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, { dateStyle: 'medium', timeStyle: 'short' });
}

const holder = document.getElementById('map');
const placed = [...document.querySelectorAll('[data-area]')];
if (holder && placed.length) {
  holder.hidden = false;
  const { map, frame } = makeMap(holder);
  Promise.all(placed.map(async (alert) => {
    const area = await api(`GET /v1/alerts/${alert.getAttribute('data-area')}/area`);
    return labelled(shape(area, colours.danger).addTo(map), alert.querySelector('h2 a')?.textContent ?? '');
  })).then(frame, () => holder.remove());
}
