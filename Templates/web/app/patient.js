// What someone with a caretaker sees. What the two large buttons need is kept, so that they show without a network.
import { api, isRefusal, itemsAt } from '../shared/api.js';
import { fill, h, linkButton, warning } from '../shared/dom.js';
import { ask, button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { asDevice, reportPosition } from './device.js';
import { showCallOutcome } from './help.js';
import { recall, remember } from './memory.js';

export const patientButtons = h('div');
export const unconfirmedDevicesWarning = h('div', { role: 'status' });

/**
 * The device's secret outlasts a session, so it is tried first.
 * @returns {Promise<Api.HelpCall>}
 */
async function sendSOS() {
  if (!recall('device')) return api('POST /v1/sos');
  try {
    return await asDevice('POST /v1/sos');
  } catch {
    return api('POST /v1/sos');
  }
}

function confirmSOS() {
  ask('SOS', [h('p', {}, t('Tell your caretakers that you need help?'))], t('Yes, get help'), async () => {
    await showCallOutcome(sendSOS());
    if (recall('device')) reportPosition().catch(() => undefined);
  }, 'danger');
}

export function drawPatientButtons() {
  const home = recall('home');
  const wayHome = home?.link && linkButton(t('Take me home'), home.link, 'primary');
  fill(patientButtons, home && h('div', { class: 'large' }, wayHome, button('SOS', confirmSOS, 'danger')));
}

/** Whether a caretaker or a team looks after this person. */
function isInCare() {
  return api('GET /v1/people/me/care').then(() => true, (error) => {
    if (isRefusal(error, 'no_caretaker')) return false;
    throw error;
  });
}

/** @returns {Promise<Api.Bookmark[]>} */
const loadBookmarks = () => itemsAt('/v1/people/me/bookmarks');

/** @param {Api.Person | undefined} me */
export async function refreshUnconfirmedDevices(me) {
  /** @type {Api.TiedDevice[]} */
  const devices = me ? await itemsAt('/v1/people/me/devices') : [];
  const link = h('a', { href: '/console#/care' }, t('A device that a former caretaker set up is not confirmed.'));
  const effect = t('It gets only public alerts. It can raise an alarm, but cannot end one.');
  fill(unconfirmedDevicesWarning, devices.some((device) => !device.confirmed) && warning(link, ' ', effect));
}

/** @param {Api.Person | undefined} me */
export async function refreshPatientButtons(me) {
  if (me) {
    const [hasCaretaker, bookmarks] = await Promise.all([isInCare(), loadBookmarks()]);
    const home = bookmarks.find((bookmark) => bookmark.home);
    remember('home', hasCaretaker ? { link: home?.directions_url } : null);
  }
  drawPatientButtons();
}
