// The list that shows whether an exit would be noticed, and whether anyone would hear of it.
import { api } from '../shared/api.js';
import { badge, card, h, itemList } from '../shared/dom.js';
import { ago } from '../shared/format.js';
import { ask, button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { live } from '../shared/views.js';
import { batteryWords } from './care-status.js';
import { deviceName } from './unconfirmed-devices.js';

/**
 * @typedef {object} Check
 * @property {string} subject
 * @property {string} facts
 * @property {boolean} isMet
 * @property {string} [tab] The tab on which it is put right.
 * @property {string} [device] A tracker that can be set aside.
 */

const wayNames = { push: t('Push'), email: t('Email'), sms: t('Text'), voice: t('Call') };
const clockFaults = { ahead: t('Its clock runs fast.'), behind: t('Its clock is behind.') };

/** @type {Record<string, string | undefined>} */
const trackerFaults = {
  silent: t('No recent position'),
  uncertain: t('May be outside'),
  unheard: t('It has not reported, or was set aside. Turn tracking on in its app.'),
};

/** @param {string} patientID @returns {Promise<Api.Readiness>} */
export const loadReadiness = (patientID) => api(`GET /v1/people/${patientID}/readiness`);

/** @param {Api.Tracker} tracker @returns {Check} */
function trackerCheck(tracker) {
  const hasNoPosition = tracker.last_heard_at && !tracker.fix;
  const faults = [
    trackerFaults[tracker.state],
    hasNoPosition && t('No position has come yet.'),
    tracker.old_position && tracker.state !== 'silent' && t('No good position for a long time'),
    tracker.battery_low && t('Low battery'),
    tracker.clock && clockFaults[tracker.clock],
    !tracker.confirmed && t('Unconfirmed device'),
  ].filter(Boolean);
  const heard = tracker.last_heard_at && t('Last heard {when}', { when: ago(tracker.last_heard_at) });
  const isOutside = tracker.state === 'outside' && t('Outside the safe zones');
  const facts = [heard, batteryWords(tracker.battery), isOutside, ...faults].filter(Boolean).join(' · ');
  const device = tracker.state === 'silent' ? tracker.device : undefined;
  const subject = deviceName({ ...tracker, id: tracker.device });
  return { subject, facts, isMet: !faults.length, tab: 'setup', device };
}

/** @param {Api.Readiness['caretakers'][number]} caretaker @returns {Check} */
function caretakerCheck({ name, ways, on_call: isOnCall, view_only: isViewOnly }) {
  if (isViewOnly) return { subject: name, facts: t('View only'), isMet: true };
  const wakes = ways.some((way) => way !== 'email');
  const facts = [
    ways.map((way) => wayNames[way]).join(', '),
    !wakes && t('No alert reaches their phone. They must tap “Get alerts on this phone” under Care.'),
    !isOnCall && t('Off duty'),
  ];
  return { subject: name, facts: facts.filter(Boolean).join(' · '), isMet: wakes };
}

/** @param {Api.Readiness} readiness @returns {Check[]} */
function checksOf({ zones, trackers, caretakers }) {
  const zoneFacts = zones.join(', ') || t('There is no safe zone yet, so leaving raises no alert.');
  const noTracker = { subject: t('Tracker'), facts: t('No phone reports yet.'), isMet: false, tab: 'setup' };
  return [
    { subject: t('Safe zones'), facts: zoneFacts, isMet: zones.length > 0, tab: 'places' },
    ...(trackers.length ? trackers.map(trackerCheck) : [noTracker]),
    ...caretakers.map(caretakerCheck),
  ];
}

/** @param {string} path @param {() => unknown} onDone */
function setAsideButton(path, onDone) {
  const effect = t('Do this only if they do not carry it. Its silence no longer counts, until it reports again.');
  const setAside = () => api(`DELETE ${path}`).then(onDone);
  return button(t('Set aside'), () => ask(t('Set aside'), [h('p', {}, effect)], t('Set aside'), setAside, 'danger'));
}

/** @param {string} patientID @param {boolean} mayAct */
export function readinessCard(patientID, mayAct) {
  /** @param {Check} check */
  function line({ subject, facts, isMet, tab, device }) {
    const name = !isMet && tab && mayAct ? h('a', { href: `#/care/${patientID}/${tab}` }, subject) : subject;
    const setAside = device && mayAct && setAsideButton(`/v1/people/${patientID}/trackers/${device}`, view.reload);
    const verdict = isMet ? badge(t('Ready'), 'good') : badge(t('Not ready'), 'warn');
    return h('li', { class: 'check' }, h('span', {}, h('strong', {}, name), h('small', {}, facts), setAside), verdict);
  }
  const load = () => loadReadiness(patientID).then(checksOf);
  /** @type {import('../shared/views.js').View} */
  const view = live(load, (checks) => itemList(checks.map(line), ''), { everySeconds: 5 });
  return card(t('Readiness'), view);
}
