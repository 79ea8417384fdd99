// Adds a map to a search's page, and keeps its position up to date. The page works without this script.
import { fill, h, linkButton } from '../shared/dom.js';
import { ago, when } from '../shared/format.js';
import { t } from '../shared/language.js';
import { L, colours, makeMap, marker, shape } from '../shared/map.js';

const pauseMilliseconds = 5000;
const endedStatus = 404;
const patienceMilliseconds = 10000;

/** @param {Api.Fix} fix */
function positionWords({ lat, lon, accuracy, time }) {
  const facts = { when: when(time), metres: Math.ceil(accuracy) };
  const seen = accuracy ? t('Seen {when}, within {metres} m', facts) : t('Seen {when}, accuracy not given', facts);
  const route = `https://www.google.com/maps/dir/?api=1&travelmode=walking&destination=${lat},${lon}`;
  return [
    h('p', {}, h('strong', {}, seen), h('span', { class: 'on-screen' }, ` (${ago(time)})`)),
    h('p', {}, `${lat.toFixed(5)}, ${lon.toFixed(5)}`),
    h('p', { class: 'on-screen' }, linkButton(t('Directions'), route)),
  ];
}

/** @param {HTMLElement} words @param {HTMLElement} holder */
function follow(words, holder) {
  const { map, frame } = makeMap(holder);
  const drawn = L.featureGroup().addTo(map);
  const problem = h('p', { class: 'problem', role: 'alert' });
  /** @type {Api.Fix | undefined} */
  let shown;
  let shownWords = '';
  words.before(problem);

  /** @param {Api.Fix} fix */
  function show(fix) {
    const parts = positionWords(fix);
    const newWords = parts.map((part) => part.textContent).join();
    if (newWords !== shownWords) fill(words, parts);
    shownWords = newWords;
    if (fix.lat === shown?.lat && fix.lon === shown.lon) return;
    shown = fix;
    drawn.clearLayers();
    drawn.addLayer(shape({ lat: fix.lat, lon: fix.lon, radius: fix.accuracy }, colours.danger));
    drawn.addLayer(marker(fix, colours.danger));
    frame([drawn]);
  }

  async function refresh() {
    const patience = new AbortController();
    setTimeout(() => patience.abort(), patienceMilliseconds);
    try {
      const headers = { accept: 'application/json' };
      const response = await fetch(location.pathname, { headers, credentials: 'omit', signal: patience.signal });
      // The server then says that the search has ended.
      if (response.status === endedStatus) return location.reload();
      if (!response.ok) throw new Error(response.statusText);
      /** @type {{fix: Api.Fix | null}} */
      const { fix } = await response.json();
      fill(problem);
      if (fix) show(fix);
    } catch {
      fill(problem, t('There is no connection, so this position may be out of date.'));
    }
    setTimeout(refresh, pauseMilliseconds);
  }

  refresh();
}

const words = document.getElementById('position');
const holder = document.getElementById('map');
const printButton = document.getElementById('print');
if (words && holder && printButton) {
  printButton.hidden = false;
  printButton.addEventListener('click', () => print());
  follow(words, holder);
}
