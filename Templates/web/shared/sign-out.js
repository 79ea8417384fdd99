// Signing out also ends a person's own alerts on this phone, so they are asked first.
import { itemsAt } from './api.js';
import { warning } from './dom.js';
import { ask, button } from './forms.js';
import { t } from './language.js';

/**
 * @param {() => Promise<void>} signOut
 * @param {() => string | undefined} findDeviceID It gives this browser's id as a device, if it is one.
 */
export function signOutButton(signOut, findDeviceID) {
  async function signOutKnowingly() {
    const deviceID = findDeviceID();
    /** @type {() => Promise<Api.TiedDevice[]>} */
    const loadDevices = () => itemsAt('/v1/people/me/devices');
    const devices = deviceID ? await loadDevices().catch(() => []) : [];
    if (!devices.some(({ id }) => id === deviceID)) return signOut();
    const effect = t('This phone will no longer get your own alerts, such as the alarms of those in your care.');
    return ask(t('Sign out'), [warning(effect)], t('Sign out'), signOut, 'danger');
  }
  return button(t('Sign out'), signOutKnowingly);
}
