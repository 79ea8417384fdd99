// Warns of the devices that a former caretaker has set up, until the patient or a caretaker confirms or removes each.
import { api, itemsAt } from '../shared/api.js';
import { h, itemList, row, warning } from '../shared/dom.js';
import { when } from '../shared/format.js';
import { ask, button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { live } from '../shared/views.js';

const kindNames = { apns: t('iPhone or iPad'), fcm: t('Android device'), webpush: t('Web app'), tracker: t('Tracker') };

/** @param {Pick<Api.Device, 'platform'>} device */
const deviceKind = ({ platform }) => kindNames[platform];

/**
 * The start of its id tells two trackers apart.
 * @param {Pick<Api.Device, 'id' | 'platform'>} device
 */
export const deviceName = (device) => `${deviceKind(device)} ${device.id.slice(0, 4).toUpperCase()}`;

/** @param {string} path The device's path. @param {() => unknown} onChange */
function confirmDevice(path, onChange) {
  const effects = [
    h('p', {}, t('It will get personal alerts again, and its positions can end an alarm.')),
    warning(t('The former caretaker may still know its secret. It is safer to remove it and set up a new tracker.')),
  ];
  ask(t('Confirm the device'), effects, t('Confirm'), async () => {
    await api(`POST ${path}/confirm`);
    await onChange();
  }, 'danger');
}

/** @param {string} path The device's path. @param {() => unknown} onChange */
function removeDevice(path, onChange) {
  const effect = h('p', {}, t('It will raise no more alarms. If it is the real tracker, set up a new one at once.'));
  ask(t('Remove'), [effect], t('Remove'), async () => {
    await api(`DELETE ${path}`);
    await onChange();
  }, 'danger');
}

/** @param {string} patientID */
export function unconfirmedDevicesNotice(patientID) {
  const path = `/v1/people/${patientID}/devices`;

  async function load() {
    /** @type {Api.TiedDevice[]} */
    const devices = await itemsAt(path);
    return devices.filter((device) => !device.confirmed);
  }

  /** @param {Api.TiedDevice} device */
  function line(device) {
    const origin = device.tied_by_name && t('Set up by {name}', { name: device.tied_by_name });
    const facts = [origin, when(device.registered_at)].filter(Boolean).join(' · ');
    const actions = row(
      button(t('Confirm'), () => confirmDevice(`${path}/${device.id}`, view.reload)),
      button(t('Remove'), () => removeDevice(`${path}/${device.id}`, view.reload)),
    );
    return h('li', {}, h('span', {}, deviceName(device), h('small', {}, facts)), actions);
  }

  /** @param {Api.TiedDevice[]} devices */
  const draw = (devices) => devices.length > 0 && h('div', { class: 'problem', role: 'alert' }, [
    h('strong', {}, t('A device that a former caretaker set up is not confirmed.')),
    h('p', {}, t('It gets only public alerts. It can raise an alarm, but cannot end one.')),
    itemList(devices.map(line), ''),
  ]);

  /** @type {import('../shared/views.js').View} */
  const view = live(load, draw, { everySeconds: 10 });
  return view;
}
