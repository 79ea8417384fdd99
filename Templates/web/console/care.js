// The Care page: those whom a person looks after, their teams, pairing, and those who look after the person.
import { api, isRefusal, itemsAt } from '../shared/api.js';
import { card, fill, h, hint, itemList, linkButton, row, warning } from '../shared/dom.js';
import { ask, button, form, input } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { sendTestAlert } from '../shared/test-alert.js';
import { live } from '../shared/views.js';
import { excuseWords, incidentNames, lastFixWords, responseWords, statusBadges } from './care-status.js';
import { dutySwitches, teamsCard } from './care-teams.js';
import { loadReadiness } from './readiness.js';
import { takesPushes } from './set-up.js';
import { unconfirmedDevicesNotice } from './unconfirmed-devices.js';

/**
 * Those who can see a patient: single caretakers, and teams.
 * @typedef {{patientID: string, links: Api.CareLink[], teams: Api.Readiness['teams']}} Circle
 */

/** @param {string} patientID @returns {Promise<Circle>} */
export async function loadCircle(patientID) {
  /** @type {Api.CareLink[]} */
  const links = await itemsAt('/v1/care-links');
  const readiness = await loadReadiness(patientID).catch((error) => {
    if (!isRefusal(error, 'no_caretaker')) throw error;
  });
  return { patientID, links: links.filter((link) => link.patient === patientID), teams: readiness?.teams ?? [] };
}

/**
 * A button that shows a code for a further caretaker, and the place where it shows it.
 * @param {string} patientID
 */
export function pairingCodeButton(patientID) {
  const shown = h('div', { role: 'status' });
  async function showCode() {
    /** @type {Api.PairingCode} */
    const { code } = await api(`POST /v1/people/${patientID}/pairing-codes`, {});
    const caution = hint(t('Whoever enters it within 15 minutes can see where this person is.'));
    fill(shown, h('p', { class: 'code' }, code), caution);
  }
  return [button(t('Show a pairing code'), showCode), shown];
}

/** @param {Circle} circle @param {() => unknown} onEnded */
export function caretakerList({ patientID, links, teams }, onEnded) {
  /** @param {string} name @param {string} path */
  function endButton(name, path) {
    const lastLinkWords = t('It is the last link. The history is deleted, and so is a person with no account.');
    const effects = [
      h('p', {}, t('{name} will no longer see positions or get alerts.', { name })),
      links.length + teams.length === 1 && h('p', { class: 'problem' }, lastLinkWords),
    ];
    const end = () => api(`DELETE ${path}`).then(onEnded);
    return button(t('End the link'), () => ask(t('End the link'), effects, t('End the link'), end, 'danger'));
  }

  const linkLines = links.map(({ id, caretaker_name: name, caretaker_phone: number }) => {
    const phone = number && h('a', { href: `tel:${number}` }, number);
    return h('li', {}, h('span', {}, name, ' ', phone), endButton(name, `/v1/care-links/${id}`));
  });
  const teamLines = teams.map(({ id, name }) => {
    const about = h('span', {}, name, h('small', {}, t('Care team')));
    return h('li', {}, about, endButton(name, `/v1/care-teams/${id}/residents/${patientID}`));
  });
  return itemList([...linkLines, ...teamLines], t('Nobody can see where you are.'));
}

/** @param {{care: Api.Care, words: string}} patient */
function patientLine({ care, words }) {
  const href = `#/care/${care.person}`;
  const alarms = care.incidents.map(({ kind }) => h('a', { class: 'badge alarm', href }, incidentNames[kind]));
  const facts = [...care.incidents.map(responseWords), excuseWords(care), words].filter(Boolean).join(' · ');
  const about = h('span', {}, h('a', { href }, h('strong', {}, care.name)), h('small', {}, facts));
  return h('li', {}, about, h('span', {}, alarms, statusBadges(care)));
}

/** A caretaker whose phone gets nothing, as after signing out and in again, must not have to find that out. */
function noDeviceWarning() {
  async function lacksDevice() {
    /** @type {Api.TiedDevice[]} */
    const devices = await itemsAt('/v1/people/me/devices');
    return !devices.some(takesPushes) && (await itemsAt('/v1/care')).length > 0;
  }
  const words = t('None of your devices takes pushes, so alerts cannot reach your phone.');
  return live(lacksDevice, (isLacking) => isLacking && warning(words));
}

/** The server puts the worst trouble first. */
function patientList() {
  /** The words are worked out here, so that the list is drawn again as a fix grows older. */
  async function load() {
    /** @type {Api.Care[]} */
    const patients = await itemsAt('/v1/care');
    return patients.map((care) => ({ care, words: lastFixWords(care) }));
  }
  const empty = t('You look after nobody yet.');
  return live(load, (patients) => itemList(patients.map(patientLine), empty), { everySeconds: 5 });
}

function pairingForm() {
  const attributes = { required: true, autocapitalize: 'characters', autocomplete: 'off' };
  return form([input(t('The code on their phone'), 'code', attributes)], t('Pair'), async (values) => {
    /** @type {Api.CareLink} */
    const link = await api('POST /v1/care-links', values);
    location.hash = `#/care/${link.patient}`;
  });
}

function dependantForm() {
  return form([input(t('Their name'), 'name', { required: true })], t('Add'), async ({ name }) => {
    /** @type {Api.Person} */
    const dependant = await api('POST /v1/people', { name, dependant: true });
    location.hash = `#/care/${dependant.id}`;
  });
}

/** @param {Api.Person} me */
export function carePage(me) {
  const tools = row(
    site.push && linkButton(t('Get alerts on this phone'), '/app'),
    button(t('Send me a test alert'), sendTestAlert),
  );
  /** @type {import('../shared/views.js').View} */
  const myCaretakers = live(() => loadCircle(me.id), (circle) => caretakerList(circle, myCaretakers.reload));
  return [
    h('header', {}, h('h1', {}, t('Care')), dutySwitches(me)),
    unconfirmedDevicesNotice(me.id),
    card(t('In your care'), patientList(), noDeviceWarning(), tools),
    row(card(t('Pair by code'), pairingForm()), card(t('Someone with no account'), dependantForm())),
    teamsCard(),
    card(t('Who looks after you'), myCaretakers, pairingCodeButton('me')),
  ];
}
