// A patient's page for a caretaker: its tabs, and the tab that shows where the patient is.
import { api, itemsAt } from '../shared/api.js';
import { badge, card, h, hint, row, toast, warning } from '../shared/dom.js';
import { ago, when } from '../shared/format.js';
import { button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { L, colours, labelled, makeMap, marker, shape } from '../shared/map.js';
import { live } from '../shared/views.js';
import { priorityLabel } from './alert-parts.js';
import { isAbsenceUnconfirmed, lastFixWords, leadingFix, loadCare, seenWords, whereaboutsBadge } from './care.js';
import { historyTab, reportTab } from './patient-history.js';
import { loadSafeZones, placesTab } from './patient-places.js';
import { setUpTab } from './patient-setup.js';
import { unconfirmedDevicesNotice } from './unconfirmed-devices.js';

/**
 * @typedef {object} Situation
 * @property {Api.Care} care
 * @property {Api.SafeZone[]} zones
 * @property {Api.Notice[]} openAlerts
 * @property {string} words The age of the leading fix.
 * @property {string | null} otherWords The age of the other fix.
 */

/** @returns {Promise<Api.Notice[]>} */
const loadInbox = () => itemsAt('/v1/people/me/alerts?limit=50');

/**
 * Confirmed and unconfirmed devices each have a newest fix. This is the one that does not lead.
 * @param {Api.Care} care
 */
const otherFix = (care) => (isAbsenceUnconfirmed(care) ? care.fix : care.unconfirmed_fix);

/** @param {string} patientID @returns {Promise<Situation>} */
async function loadSituation(patientID) {
  const [care, zones, inbox] = await Promise.all([loadCare(patientID), loadSafeZones(patientID), loadInbox()]);
  const openAlerts = inbox.filter((alert) => care.open_alerts.includes(alert.id));
  const other = otherFix(care);
  return { care, zones, openAlerts, words: lastFixWords(care), otherWords: other && seenWords(other, ago) };
}

/** @param {Api.Notice} alert @param {() => unknown} onAcknowledged */
function openAlertBox(alert, onAcknowledged) {
  const acknowledge = () => api(`POST /v1/alerts/${alert.id}/ack`).then(onAcknowledged);
  return h('div', { class: alert.acknowledged ? 'warning' : 'problem', role: 'alert' }, [
    row(priorityLabel(alert.priority), h('small', {}, when(alert.sent_at))),
    h('p', {}, h('strong', {}, alert.title)),
    alert.acknowledged ? t('Acknowledged') : button(t('I am on it'), acknowledge, 'danger'),
  ]);
}

/** @param {Api.Point} point @param {string} label */
const directionsLink = ({ lat, lon }, label) =>
  h('a', { href: `https://www.google.com/maps/dir/?api=1&destination=${lat},${lon}` }, label);

/** @param {Api.Care} care @param {string | null} words */
function otherFixLine(care, words) {
  const fix = otherFix(care);
  if (!fix) return null;
  const source = isAbsenceUnconfirmed(care) ? badge(t('Confirmed device')) : badge(t('Unconfirmed device'), 'warn');
  return row(source, h('small', {}, words), directionsLink(fix, t('Directions to that position')));
}

/** @param {string} patientID */
async function askForPosition(patientID) {
  /** @type {Api.Reached} */
  const { devices } = await api(`POST /v1/people/${patientID}/refresh`);
  if (devices) toast(t('The phone has been asked for its position.'));
  else toast(t('This phone takes no pushes. It reports by itself.'));
}

/** @param {string} patientID */
function nowTab(patientID) {
  const { element, map, frame } = makeMap();
  const drawn = L.featureGroup().addTo(map);
  /** @type {string | undefined} The map moves only for a new fix, so that the caretaker can look around. */
  let framedTime;

  /** @param {Api.Fix} fix @param {string} colour @param {string} [label] */
  function drawFix(fix, colour, label) {
    drawn.addLayer(shape({ lat: fix.lat, lon: fix.lon, radius: fix.accuracy }, colour));
    drawn.addLayer(labelled(marker(fix, colour), label));
  }

  /** @param {Api.Care} care @param {Api.SafeZone[]} zones */
  function drawMap({ fix, unconfirmed_fix: unconfirmedFix }, zones) {
    drawn.clearLayers();
    for (const zone of zones) drawn.addLayer(labelled(shape(zone.area, colours.safe), zone.name));
    if (fix) drawFix(fix, colours.plain);
    if (unconfirmedFix) drawFix(unconfirmedFix, colours.doubtful, t('Unconfirmed device'));
    const time = `${fix?.time} ${unconfirmedFix?.time}`;
    if (time !== framedTime) frame([drawn]);
    framedTime = time;
  }

  /** @param {Situation} situation */
  function draw({ care, zones, openAlerts, words, otherWords }) {
    drawMap(care, zones);
    const fix = leadingFix(care);
    return [
      ...openAlerts.map((alert) => openAlertBox(alert, view.reload)),
      row(whereaboutsBadge(care), fix && directionsLink(fix, t('Directions'))),
      hint(words),
      otherFixLine(care, otherWords),
      care.over_limit.length > 0 && warning(
        t('The server has used up today’s texts or calls, so an alarm may only be pushed. Tell its admin.')),
      !zones.length && warning(t('There is no safe zone yet, so leaving raises no alert.')),
    ];
  }

  /** @type {import('../shared/views.js').View} */
  const view = live(() => loadSituation(patientID), draw, { everySeconds: 5 });
  return card('', view, element, button(t('Refresh now'), () => askForPosition(patientID)));
}

/** @type {{path: string, label: string, draw: (patientID: string) => import('../shared/dom.js').Child}[]} */
const tabs = [
  { path: '', label: t('Now'), draw: nowTab },
  { path: 'places', label: t('Places'), draw: placesTab },
  { path: 'history', label: t('History'), draw: historyTab },
  { path: 'reports', label: t('Reports'), draw: reportTab },
  { path: 'setup', label: t('Set-up'), draw: setUpTab },
];

/** @param {Api.Person} _me @param {string} patientID */
export function patientPage(_me, patientID, tabPath = '') {
  const current = tabs.find(({ path }) => path === tabPath) ?? tabs[0];
  /** @returns {Promise<Api.Person>} */
  const load = () => api(`GET /v1/people/${patientID}`);
  /** @param {Api.Person} patient */
  function draw(patient) {
    const links = tabs.map(({ path, label }) =>
      h('a', { href: `#/care/${patientID}/${path}`, 'aria-current': path === tabPath && 'page' }, label));
    return [
      h('h1', {}, patient.name),
      h('nav', { class: 'tabs', 'aria-label': patient.name }, links),
      unconfirmedDevicesNotice(patientID),
      h('div', {}, current.draw(patientID)),
    ];
  }
  return live(load, draw);
}
