import { pieChart } from './charts.js';
import { api, live, table } from './data.js';
import { card, field, fill, h, hint, row, select, when } from './dom.js';
import { t } from './language.js';
import { L, colours, makeMap, marker } from './map.js';

/** @typedef {import('./data.js').Item} Item */

/** @param {number} time As a date and time field takes it. */
const local = (time) => new Date(time - new Date(time).getTimezoneOffset() * 60000).toISOString().slice(0, 16);

/** @param {string} path */
export function historyTab(path) {
  const { element, map, frame } = makeMap();
  const drawn = L.featureGroup().addTo(map);
  const [from, to] = [-86400000, 60000].map((offset) => h('input', { type: 'datetime-local', value: local(Date.now() + offset), onchange: () => view.reload() }));
  const load = async () => {
    const route = `GET ${path}/locations?limit=1000&from=${new Date(from.value).toISOString()}&to=${new Date(to.value).toISOString()}`;
    let page = await api(route);
    /** @type {Item[]} */
    const fixes = page.items;
    while (page.next && fixes.length < 20000) {
      page = await api(`${route}&cursor=${page.next}`);
      fixes.push(...page.items);
    }
    return fixes.reverse();
  };
  /** @type {ReturnType<typeof live>} */
  const view = live(load, (fixes) => {
    drawn.clearLayers();
    if (!fixes.length) return hint(t('No positions in this time.'));
    const pin = marker(fixes[0], colours.danger);
    frame([drawn.addLayer(L.polyline(fixes.map(({ lat, lon }) => [lat, lon]), { color: colours.plain })).addLayer(pin)]);
    const slider = h('input', { type: 'range', max: fixes.length - 1, value: fixes.length - 1 });
    const words = hint();
    const move = () => {
      const fix = fixes[slider.valueAsNumber];
      pin.setLatLng([fix.lat, fix.lon]);
      slider.ariaValueText = t('Seen {when}, within {metres} m', { when: when(fix.time), metres: Math.max(1, Math.round(fix.accuracy)) });
      fill(words, slider.ariaValueText);
    };
    slider.addEventListener('input', move);
    move();
    return [field(t('Replay'), slider), words];
  });
  return card('', row(field(t('From'), from), field(t('To'), to)), element, view);
}

/** @type {Record<string, string>} */
const kinds = {
  zone_exit: t('Left a safe zone'), zone_enter: t('Entered a safe zone'), silence: t('No recent position'), battery_low: t('Low battery'),
  homebound: t('Days at home'), in_disaster_area: t('In a warning area'), sos: 'SOS',
};

/** @param {number} seconds */
const span = (seconds) => `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;

/** @param {string} path */
export function reportTab(path) {
  const period = select('period', [['day', t('Day')], ['week', t('Week')], ['month', t('Month')]], 'week');
  const date = h('input', { type: 'date', value: local(Date.now()).slice(0, 10) });
  const view = live(() => api(`GET ${path}/report?period=${period.value}&date=${date.value}`), (report) => [
    card(t('Time at each place'), report.bookmarks.length
      ? pieChart(report.bookmarks.map((/** @type {Item} */ { name, seconds }) => ({ name, value: seconds, text: span(seconds) })))
      : hint(t('No time at a bookmark in this period.'))),
    card(t('Other places visited often'), table(report.spots, [
      [t('Place'), ({ lat, lon }) => h('a', { href: `https://www.openstreetmap.org/?mlat=${lat}&mlon=${lon}&zoom=18` }, `${lat.toFixed(4)}, ${lon.toFixed(4)}`)],
      [t('Visits'), (spot) => spot.visits], [t('Time'), (spot) => span(spot.seconds)],
    ], t('None was visited more than three times.'))),
    card(t('Alerts'), table(report.alerts, [[t('Alert'), (item) => kinds[item.kind] ?? item.kind], [t('Times'), (item) => item.count]], t('No alerts in this period.'))),
  ]);
  return [h('div', { class: 'row', onchange: view.reload }, field(t('Period'), period), field(t('Date'), date)), view];
}
