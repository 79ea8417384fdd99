// Sends someone who has signed in a test of the way that their alerts take.
import { api } from './api.js';
import { toast } from './dom.js';
import { t } from './language.js';

export async function sendTestAlert() {
  /** @type {Api.Reached} */
  const { devices, ways } = await api('POST /v1/test-alerts');
  if (devices) toast(t('A test alert is on its way.'));
  else if (ways?.length) toast(t('None of your devices takes pushes, so the test goes only to your number.'), true);
  else toast(t('None of your devices takes pushes, so alerts cannot reach your phone.'), true);
}
