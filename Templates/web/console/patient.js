// A patient's page for a caretaker, with its tabs.
import { api } from '../shared/api.js';
import { h } from '../shared/dom.js';
import { t } from '../shared/language.js';
import { live } from '../shared/views.js';
import { loadCare } from './care-status.js';
import { teamPage } from './care-teams.js';
import { incidentsTab } from './incident.js';
import { historyTab, reportTab } from './patient-history.js';
import { nowTab } from './patient-now.js';
import { placesTab } from './patient-places.js';
import { setUpTab } from './patient-setup.js';
import { unconfirmedDevicesNotice } from './unconfirmed-devices.js';

/** @typedef {{care: Api.Care, patient: Api.Person, me: Api.Person, part?: string}} Visit */

/**
 * @typedef {object} Tab
 * @property {string} path
 * @property {string} label
 * @property {boolean} [changes] Whether it is closed to someone who may only view.
 * @property {(visit: Visit) => import('../shared/dom.js').Child} draw
 */

/** @type {Tab[]} */
const tabs = [
  { path: '', label: t('Now'), draw: ({ care, me, patient }) => nowTab(care, me, patient.phone) },
  { path: 'places', label: t('Places'), changes: true, draw: ({ care }) => placesTab(care.person) },
  { path: 'setup', label: t('Set-up'), changes: true, draw: ({ care, patient }) => setUpTab(care.person, patient) },
  { path: 'incidents', label: t('Incidents'), draw: ({ care, part }) => incidentsTab(care, part) },
  { path: 'history', label: t('History'), draw: ({ care }) => historyTab(care.person) },
  { path: 'reports', label: t('Reports'), draw: ({ care }) => reportTab(care.person) },
];

/** @param {Api.Person} me @param {string} patientID @param {string} tabPath @param {string} [part] */
function patientPage(me, patientID, tabPath, part) {
  /** @returns {Promise<Api.Person>} */
  const loadPatient = () => api(`GET /v1/people/${patientID}`);
  const load = () => Promise.all([loadPatient(), loadCare(patientID)]);
  return live(load, ([patient, care]) => {
    const shown = tabs.filter(({ changes }) => care.may_act || !changes);
    const current = shown.find(({ path }) => path === tabPath) ?? shown[0];
    const links = shown.map((tab) =>
      h('a', { href: `#/care/${patientID}/${tab.path}`, 'aria-current': tab === current && 'page' }, tab.label));
    return [
      h('h1', {}, patient.name),
      h('nav', { class: 'tabs', 'aria-label': patient.name }, links),
      unconfirmedDevicesNotice(patientID),
      h('div', {}, current.draw({ care, patient, me, part })),
    ];
  });
}

/**
 * The page at `#/care/…`, which is a team's or a patient's.
 * @param {Api.Person} me
 * @param {string[]} parts
 */
export function careDetailPage(me, ...parts) {
  const [first, second = '', third] = parts;
  return first === 'team' ? teamPage(me, second) : patientPage(me, first, second, third);
}
