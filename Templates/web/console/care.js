// The Care page: those whom a person looks after, pairing, and those who look after the person.
import { api, itemsAt } from '../shared/api.js';
import { badge, card, fill, h, hint, itemList, linkButton, row, toast } from '../shared/dom.js';
import { ago } from '../shared/format.js';
import { ask, button, form, input } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { live } from '../shared/views.js';
import { unconfirmedDevicesNotice } from './unconfirmed-devices.js';

/** @param {string} patientID @returns {Promise<Api.Care>} */
export const loadCare = (patientID) => api(`GET /v1/people/${patientID}/care`);

/** @returns {Promise<Api.CareLink[]>} */
const loadLinks = () => itemsAt('/v1/care-links');

/** @param {string} patientID */
export async function loadLinksOf(patientID) {
  const links = await loadLinks();
  return links.filter((link) => link.patient === patientID);
}

/** @param {Api.Care} care */
const hasAlarm = (care) => care.open_alerts.length > 0;

/** @param {Api.Care} care */
export const isAbsenceUnconfirmed = (care) => care.state === 'outside' && Boolean(care.unconfirmed_fix);

/**
 * The fix that tells where to look for the patient.
 * @param {Api.Care} care
 */
export const leadingFix = (care) => (isAbsenceUnconfirmed(care) ? care.unconfirmed_fix : care.fix);

/** @param {Api.Care} care */
export function whereaboutsBadge(care) {
  if (care.state === 'inside') {
    return badge(t('Inside: {zones}', { zones: care.inside.join(', ') }), hasAlarm(care) ? '' : 'good');
  }
  if (care.state === 'outside') return badge(t('Outside the safe zones'), 'bad');
  if (care.state === 'silent') return badge(t('No recent position'), 'warn');
  return badge(t('Not known yet'));
}

/** @param {Api.Fix} fix @param {(time: string) => string} timeWords */
export function seenWords(fix, timeWords) {
  const metres = Math.max(1, Math.round(fix.accuracy));
  return t('Seen {when}, within {metres} m', { when: timeWords(fix.time), metres });
}

/** @param {Api.Care} care */
export function lastFixWords(care) {
  const fix = leadingFix(care);
  if (!fix) return t('No position has come yet.');
  const facts = [
    seenWords(fix, ago),
    fix.battery !== undefined && t('Battery {percent}%', { percent: Math.round(fix.battery) }),
    isAbsenceUnconfirmed(care) && t('This comes from a device that waits to be confirmed.'),
  ];
  return facts.filter(Boolean).join(' · ');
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

/** @param {Api.CareLink[]} links Those of one patient. @param {() => unknown} onEnded */
export function caretakerList(links, onEnded) {
  /** @param {Api.CareLink} link */
  function end(link) {
    const lastLinkWords = t('It is the last link. The history is deleted, and so is a person with no account.');
    const effects = [
      h('p', {}, t('{name} will no longer see positions or get alerts.', { name: link.caretaker_name })),
      links.length === 1 && h('p', { class: 'problem' }, lastLinkWords),
    ];
    ask(t('End the link'), effects, t('End the link'), async () => {
      await api(`DELETE /v1/care-links/${link.id}`);
      await onEnded();
    }, 'danger');
  }

  const lines = links.map((link) => {
    const phone = link.caretaker_phone && h('a', { href: `tel:${link.caretaker_phone}` }, link.caretaker_phone);
    return h('li', {}, h('span', {}, link.caretaker_name, ' ', phone), button(t('End the link'), () => end(link)));
  });
  return itemList(lines, t('Nobody can see where you are.'));
}

/**
 * The words are worked out here, so that the list is drawn again as a fix grows older.
 * @param {Api.CareLink} link
 */
async function loadPatient(link) {
  const care = await loadCare(link.patient);
  return { link, care, words: lastFixWords(care) };
}

/** @param {{link: Api.CareLink, care: Api.Care, words: string}} patient */
function patientLine({ link, care, words }) {
  const name = h('a', { href: `#/care/${link.patient}` }, h('strong', {}, link.patient_name));
  const unconfirmed = care.unconfirmed_devices > 0 && badge(t('Unconfirmed device'), 'bad');
  const alarm = hasAlarm(care) && h('a', { class: 'badge alarm', href: `#/care/${link.patient}` }, t('Alarm'));
  const badges = h('span', {}, alarm, unconfirmed, whereaboutsBadge(care));
  return h('li', {}, h('span', {}, name, h('small', {}, words)), badges);
}

/** @param {Api.Person} me */
function patientList(me) {
  async function load() {
    const links = await loadLinks();
    const mine = links.filter((link) => link.caretaker === me.id);
    return Promise.all(mine.map(loadPatient));
  }
  const empty = t('You look after nobody yet.');
  return live(load, (patients) => itemList(patients.map(patientLine), empty), { everySeconds: 10 });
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

async function sendTestAlert() {
  /** @type {Api.Reached} */
  const { devices, ways } = await api('POST /v1/test-alerts');
  if (devices) toast(t('A test alert is on its way.'));
  else if (ways?.length) toast(t('None of your devices takes pushes, so the test goes only to your number.'), true);
  else toast(t('None of your devices takes pushes, so alerts cannot reach your phone.'), true);
}

/** @param {Api.Person} me */
export function carePage(me) {
  const tools = row(
    site.push && linkButton(t('Get alerts on this phone'), '/app'),
    button(t('Send me a test alert'), sendTestAlert),
  );
  /** @type {import('../shared/views.js').View} */
  const myCaretakers = live(() => loadLinksOf(me.id), (links) => caretakerList(links, myCaretakers.reload));
  return [
    h('header', {}, h('h1', {}, t('Care')), tools),
    unconfirmedDevicesNotice(me.id),
    card(t('In your care'), patientList(me)),
    row(card(t('Pair by code'), pairingForm()), card(t('Someone with no account'), dependantForm())),
    card(t('Who looks after you'), myCaretakers, pairingCodeButton('me')),
  ];
}
