// The tabs about a patient's past: the replay of their positions, and the reports.
import { api } from '../shared/api.js';
import { card, fill, h, hint, row } from '../shared/dom.js';
import { localTime, millisecondsPerMinute, when } from '../shared/format.js';
import { field, select } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { L, colours, makeMap, marker } from '../shared/map.js';
import { openStreetMapURL } from '../shared/position.js';
import { live, table } from '../shared/views.js';
import { seenWords } from './care-status.js';
import { pieChart } from './charts.js';

const millisecondsPerDay = 24 * 60 * millisecondsPerMinute;

/** A longer track would make the map slow. */
const mostFixes = 20000;

/** @param {string} patientID @param {Date} from @param {Date} to @returns {Promise<Api.Fix[]>} The oldest first. */
async function loadFixes(patientID, from, to) {
  const route = `GET /v1/people/${patientID}/locations?limit=1000&from=${from.toISOString()}&to=${to.toISOString()}`;
  /** @type {Api.List<Api.Fix>} */
  let page = await api(route);
  const fixes = [...page.items];
  while (page.next && fixes.length < mostFixes) {
    page = await api(`${route}&cursor=${page.next}`);
    fixes.push(...page.items);
  }
  return fixes.reverse();
}

/** @param {Api.Fix[]} fixes @param {Leaflet.Marker} pin The slider moves it from fix to fix. */
function replaySlider(fixes, pin) {
  const slider = h('input', { type: 'range', max: fixes.length - 1, value: fixes.length - 1 });
  const words = hint();
  function move() {
    const fix = fixes[slider.valueAsNumber];
    pin.setLatLng([fix.lat, fix.lon]);
    slider.ariaValueText = seenWords(fix, when);
    fill(words, slider.ariaValueText);
  }
  slider.addEventListener('input', move);
  move();
  return [field(t('Replay'), slider), words];
}

/** @param {string} patientID */
export function historyTab(patientID) {
  const { element, map, frame } = makeMap();
  const drawn = L.featureGroup().addTo(map);
  const from = h('input', { type: 'datetime-local', value: localTime(Date.now() - millisecondsPerDay) });
  // The field drops the seconds, so the range ends a minute ahead to include the newest fix.
  const to = h('input', { type: 'datetime-local', value: localTime(Date.now() + millisecondsPerMinute) });

  /** @param {Api.Fix[]} fixes */
  function draw(fixes) {
    drawn.clearLayers();
    if (!fixes.length) return hint(t('No positions in this time.'));
    const pin = marker(fixes[0], colours.danger);
    drawn.addLayer(L.polyline(fixes.map(({ lat, lon }) => L.latLng(lat, lon)), { color: colours.plain }));
    drawn.addLayer(pin);
    frame([drawn]);
    return replaySlider(fixes, pin);
  }

  const view = live(() => loadFixes(patientID, new Date(from.value), new Date(to.value)), draw);
  from.addEventListener('change', view.reload);
  to.addEventListener('change', view.reload);
  return card('', row(field(t('From'), from), field(t('To'), to)), element, view);
}

/** @type {Record<string, string | undefined>} */
const alertKindNames = {
  zone_exit: t('Left a safe zone'),
  zone_enter: t('Entered a safe zone'),
  silence: t('No recent position'),
  battery_low: t('Low battery'),
  homebound: t('Days at home'),
  in_disaster_area: t('In a warning area'),
  sos: 'SOS',
  fall: t('Fall'),
  strap_removed: t('Watch taken off'),
  still_outside: t('Still outside'),
  not_arrived: t('Did not arrive'),
  uncertain: t('May be outside'),
  wrong_clock: t('Wrong clock'),
};

const periods = [
  { value: 'day', label: t('Day') },
  { value: 'week', label: t('Week') },
  { value: 'month', label: t('Month') },
];

/** @param {number} seconds */
function hoursAndMinutes(seconds) {
  const minutes = Math.floor(seconds / 60);
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @param {Api.Point} spot */
const spotLink = (spot) => h('a', { href: openStreetMapURL(spot) }, `${spot.lat.toFixed(4)}, ${spot.lon.toFixed(4)}`);

/** @param {Api.Report} report */
function reportCards({ bookmarks, spots, alerts }) {
  const slices = bookmarks.map(({ name, seconds }) => ({ name, value: seconds, text: hoursAndMinutes(seconds) }));
  const pie = slices.length ? pieChart(slices) : hint(t('No time at a bookmark in this period.'));
  const spotTable = table(spots, [
    { heading: t('Place'), cell: spotLink },
    { heading: t('Visits'), cell: (spot) => spot.visits },
    { heading: t('Time'), cell: (spot) => hoursAndMinutes(spot.seconds) },
  ], t('None was visited more than three times.'));
  const alertTable = table(alerts, [
    { heading: t('Alert'), cell: ({ kind }) => alertKindNames[kind] ?? kind },
    { heading: t('Times'), cell: ({ count }) => count },
  ], t('No alerts in this period.'));
  return [
    card(t('Time at each place'), pie),
    card(t('Other places visited often'), spotTable),
    card(t('Alerts'), alertTable),
  ];
}

/** @param {string} patientID */
export function reportTab(patientID) {
  const period = select('period', periods, 'week');
  const date = h('input', { type: 'date', value: localTime(Date.now()).slice(0, 'YYYY-MM-DD'.length) });
  /** @returns {Promise<Api.Report>} */
  const load = () => api(`GET /v1/people/${patientID}/report?period=${period.value}&date=${date.value}`);
  const view = live(load, reportCards);
  return [h('div', { class: 'row', onchange: view.reload }, field(t('Period'), period), field(t('Date'), date)), view];
}
