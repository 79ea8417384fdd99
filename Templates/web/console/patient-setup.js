// The tab that sets up a patient's phone, their caretakers, and when the caretakers are told.
import { api } from '../shared/api.js';
import { copy } from '../shared/clipboard.js';
import { badge, card, fill, h, hint, linkButton, row, toast, warning } from '../shared/dom.js';
import { when } from '../shared/format.js';
import { ask, button, field, form, input, select } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { list, live } from '../shared/views.js';
import { careLadderCard } from './care-ladder.js';
import { loadCare } from './care-status.js';
import { caretakerList, loadCircle, pairingCodeButton } from './care.js';
import { readinessCard } from './readiness.js';
import { descriptionCard } from './search.js';
import { trackerApps } from './trackers.js';
import { deviceName } from './unconfirmed-devices.js';

const thresholdLabels = {
  silence_minutes: t('Minutes of silence outside'),
  silence_inside_minutes: t('Minutes of silence inside a zone'),
  silence_missing_minutes: t('Minutes of silence during an alarm'),
  battery_percent: t('Low battery, in per cent'),
  home_days: t('Days at home'),
  repeat_minutes: t('Minutes between repeats'),
  escalate_after: t('Repeats before an emergency'),
};

/** @param {string} text @returns {Promise<{image: string}>} */
const drawQRCode = (text) => api('POST /v1/qr-codes', { text });

/** @param {string} app @param {Api.Registered} device */
async function trackerSteps(app, device) {
  const { link, text, steps, byHand } = trackerApps[app](device);
  // The secret is shown only now, so a code that fails must not hide it.
  const code = link ? await drawQRCode(link).catch(() => undefined) : undefined;
  return [
    warning(t('Do this now, since it is shown only once.')),
    h('ol', { class: 'ladder' }, steps.map((step) => h('li', {}, step))),
    code && h('img', { class: 'qr-code', src: code.image, alt: t('QR code for {app}', { app }) }),
    link && row(linkButton(t('Open in {app}', { app }), link, 'primary'), button(t('Copy the link'), () => copy(link))),
    hint(byHand),
    h('pre', {}, text),
  ];
}

/** @param {Api.TiedDevice} device */
const deviceCell = (device) => [
  deviceName(device),
  ' ',
  !device.confirmed && badge(t('Unconfirmed device'), 'bad'),
  device.tied_by_name && h('small', { class: 'note' }, t('Set up by {name}', { name: device.tied_by_name })),
];

/** @param {string} patientID */
function deviceList(patientID) {
  const path = `/v1/people/${patientID}/devices`;

  /** @param {Api.Device} device */
  function remove(device) {
    ask(t('Remove'), [h('p', {}, t('Its positions will no longer count.'))], t('Remove'), async () => {
      await api(`DELETE ${path}/${device.id}`);
      await view.reload();
    }, 'danger');
  }

  /** @type {import('../shared/views.js').Column<Api.TiedDevice>[]} */
  const columns = [
    { heading: t('Device'), cell: deviceCell },
    { heading: t('Registered'), cell: (device) => when(device.registered_at) },
    { heading: '', cell: (device) => button(t('Remove'), () => remove(device)) },
  ];
  /** @type {import('../shared/views.js').View} */
  const view = list(`${path}?`, columns, t('No phone reports yet.'), { everySeconds: 5 });
  return view;
}

/** @param {string} patientID */
function phoneCard(patientID) {
  const devices = deviceList(patientID);
  const steps = h('div', { role: 'status' });
  const apps = Object.keys(trackerApps).map((name) => ({ value: name, label: name }));
  const add = form([field(t('Tracker app'), select('app', apps))], t('Set up a tracker'), async ({ app }) => {
    /** @type {Api.Registered} */
    const device = await api('POST /v1/devices', { platform: 'tracker', person: patientID, app: site.app });
    fill(steps, await trackerSteps(app, device));
    await devices.reload();
  });
  return card(t('Their phone'), devices, add, steps);
}

/** @param {Api.Person} patient */
function caretakersCard(patient) {
  function leave() {
    location.hash = '#/care';
  }
  const view = live(() => loadCircle(patient.id), (circle) => caretakerList(circle, leave));
  // A patient with an account shows their own code.
  return card(t('Caretakers'), view, patient.dependant && pairingCodeButton(patient.id));
}

/** @param {string} patientID @param {Api.Care} care */
function thresholdsForm(patientID, care) {
  const fields = Object.entries(thresholdLabels).map(([name, label]) =>
    input(label, name, { type: 'number', required: true, value: care.thresholds[name] }));
  return form([h('div', { class: 'choices' }, fields)], t('Save'), async (values) => {
    const numbers = Object.entries(values).map(([name, value]) => [name, Number(value)]);
    await api(`PATCH /v1/people/${patientID}/care`, Object.fromEntries(numbers));
    toast(t('Saved.'));
  });
}

/** @param {string} patientID @param {Api.Person} patient */
export function setUpTab(patientID, patient) {
  const thresholds = live(() => loadCare(patientID), (care) => thresholdsForm(patientID, care));
  return [
    phoneCard(patientID),
    readinessCard(patientID, true),
    caretakersCard(patient),
    descriptionCard(patientID),
    card(t('When to tell you'), thresholds),
    site.ways.length > 0 && careLadderCard(patientID),
  ];
}
