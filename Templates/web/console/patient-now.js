// The tab that shows where a patient is, and what is to be done about it.
import { api } from '../shared/api.js';
import { badge, card, h, hint, linkButton, row, toast, warning } from '../shared/dom.js';
import { ago, clockTime } from '../shared/format.js';
import { button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { L, colours, labelled, makeMap, marker, shape } from '../shared/map.js';
import { site } from '../shared/site.js';
import { live } from '../shared/views.js';
import { lastFixWords, leadingFix, loadCare, seenWords, statusBadges } from './care-status.js';
import { incidentBox, loadIncident, trailLine } from './incident.js';
import { offeredEnds, outingControls } from './outing.js';
import { loadSafeZones } from './patient-places.js';
import { readinessCard } from './readiness.js';
import { loadDescription, loadSearches, searchList, startSearchButton } from './search.js';

/**
 * Confirmed and unconfirmed devices each have a newest fix. This is the one that does not lead.
 * @param {Api.Care} care
 */
const otherFix = (care) => (care.absence_unconfirmed ? care.fix : care.unconfirmed_fix);

/**
 * What depends on the time is worked out here, so that the tab is drawn again as it passes.
 * @param {string} patientID
 */
async function loadSituation(patientID) {
  const [care, zones, description, searches] = await Promise.all([
    loadCare(patientID), loadSafeZones(patientID), loadDescription(patientID), loadSearches(patientID),
  ]);
  const exit = care.incidents.find(({ kind }) => kind === 'zone_exit');
  const trail = exit ? (await loadIncident(patientID, exit.id)).trail : [];
  const other = otherFix(care);
  const words = { leading: lastFixWords(care), other: other && seenWords(other, ago) };
  return { care, zones, description, searches, trail, words, outingEnds: offeredEnds() };
}

/** @typedef {Awaited<ReturnType<typeof loadSituation>>} Situation */

/** @param {Api.Notice} notice @param {() => unknown} onAcknowledged */
function noticeBox({ id, title, body }, onAcknowledged) {
  const acknowledge = () => api(`POST /v1/alerts/${id}/ack`).then(onAcknowledged);
  const parts = [h('strong', {}, title), h('p', {}, body), button(t('I have seen it'), acknowledge)];
  return h('div', { class: 'warning', role: 'alert' }, parts);
}

/** @param {Api.Point} point @param {string} label */
const directionsLink = ({ lat, lon }, label) =>
  linkButton(label, `https://www.google.com/maps/dir/?api=1&destination=${lat},${lon}`);

/** @param {Api.Care} care @param {string | null} words */
function otherFixLine(care, words) {
  const fix = otherFix(care);
  if (!fix) return null;
  const source = care.absence_unconfirmed ? badge(t('Confirmed device')) : badge(t('Unconfirmed device'), 'warn');
  return row(source, h('small', {}, words), directionsLink(fix, t('Directions to that position')));
}

/** @param {string} patientID */
async function askForPosition(patientID) {
  /** @type {Api.Reached} */
  const { devices } = await api(`POST /v1/people/${patientID}/refresh`);
  if (devices) toast(t('The phone has been asked for its position.'));
  else toast(t('This phone takes no pushes. It reports by itself.'));
}

/**
 * @param {Situation} situation
 * @param {string | null | undefined} accountPhone The number in the patient's own profile.
 * @param {() => unknown} onChange
 */
function helpRow({ care, description }, accountPhone, onChange) {
  const fix = leadingFix(care);
  const phone = description.phone ?? accountPhone;
  const isWorrying = care.incidents.length > 0 || care.state === 'silent' || care.state === 'uncertain';
  const emergency = isWorrying && site.emergency_number;
  return row(
    phone && linkButton(t('Call {name}', { name: care.name }), `tel:${phone}`),
    fix && directionsLink(fix, t('Directions')),
    isWorrying && care.may_act && startSearchButton(care.person, description, onChange),
    emergency && linkButton(t('Call {name}', { name: emergency }), `tel:${emergency}`),
  );
}

/** The map moves only for a new fix, so that the caretaker can look around. */
function situationMap() {
  const { element, map, frame } = makeMap();
  const drawn = L.featureGroup().addTo(map);
  /** @type {string | undefined} */
  let framedTime;

  /** @param {Api.Fix} fix @param {string} colour @param {string} [label] */
  function drawFix(fix, colour, label) {
    drawn.addLayer(shape({ lat: fix.lat, lon: fix.lon, radius: fix.accuracy }, colour));
    drawn.addLayer(labelled(marker(fix, colour), label));
  }

  /** @param {Situation} situation */
  function show({ care: { fix, unconfirmed_fix: unconfirmedFix }, zones, trail }) {
    drawn.clearLayers();
    for (const zone of zones) drawn.addLayer(labelled(shape(zone.area, colours.safe), zone.name));
    if (trail.length) drawn.addLayer(trailLine(trail));
    if (fix) drawFix(fix, colours.plain);
    if (unconfirmedFix) drawFix(unconfirmedFix, colours.doubtful, t('Unconfirmed device'));
    const time = `${fix?.time} ${unconfirmedFix?.time}`;
    if (time !== framedTime) frame([drawn]);
    framedTime = time;
  }

  return { element, show };
}

/** @param {Api.Care} first @param {Api.Person} me @param {string | null | undefined} accountPhone */
export function nowTab(first, me, accountPhone) {
  const map = situationMap();

  /** @param {Situation} situation */
  function draw(situation) {
    const { care, words } = situation;
    const isMissing = care.incidents.some(({ kind }) => kind === 'zone_exit');
    const deadline = care.trouble === 'checking' && care.checking_until && { time: clockTime(care.checking_until) };
    map.show(situation);
    return [
      ...care.incidents.map((incident) => incidentBox(care, incident, me, view.reload)),
      ...care.notices.map((notice) => noticeBox(notice, view.reload)),
      row(statusBadges(care)),
      hint(words.leading),
      deadline && warning(
        t('A doubtful position lies outside. Unless the next one is inside, the alarm sounds at {time}.', deadline)),
      otherFixLine(care, words.other),
      care.over_limit.length > 0 && warning(
        t('The server has used up today’s texts or calls, so an alarm may only be pushed. Tell its admin.')),
      !situation.zones.length && warning(t('There is no safe zone yet, so leaving raises no alert.')),
      helpRow(situation, accountPhone, view.reload),
      searchList(care, situation.searches, view.reload),
      !isMissing && situation.zones.length > 0 && outingControls(care, situation.outingEnds, view.reload),
    ];
  }

  /** @type {import('../shared/views.js').View} */
  const view = live(() => loadSituation(first.person), draw, { everySeconds: 5 });
  const refresh = first.may_act && button(t('Refresh now'), () => askForPosition(first.person));
  const where = card('', view, map.element, refresh);
  const readiness = readinessCard(first.person, first.may_act);
  return first.trouble === 'not_ready' ? [readiness, where] : [where, readiness];
}
