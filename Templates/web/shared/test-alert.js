// Sends someone who has signed in a test of the way that their alerts take.
import { api } from './api.js';
import { toast } from './dom.js';
import { t } from './language.js';

const looks = 10;
const pauseMilliseconds = 1000;

/** @param {string} id @returns {Promise<Api.TestOutcome>} */
const loadOutcome = (id) => api(`GET /v1/test-alerts/${id}`);

/** @param {string} reason */
const sayRefused = (reason) => toast(t('The push service has refused the test: {reason}', { reason }), true);

/** @param {string} id */
async function watchForRefusal(id) {
  for (let look = 0; look < looks; look += 1) {
    await new Promise((resume) => { setTimeout(resume, pauseMilliseconds); });
    const { refusal, pending } = await loadOutcome(id);
    if (refusal) sayRefused(refusal);
    if (refusal || !pending) return;
  }
}

export async function sendTestAlert() {
  /** @type {Api.Reached} */
  const { id, devices, ways } = await api('POST /v1/test-alerts');
  if (devices) {
    toast(t('A test alert is on its way.'));
    // Without a connection, the missing push says the same.
    watchForRefusal(id).catch(() => undefined);
  } else if (ways?.length) toast(t('None of your devices takes pushes, so the test goes only to your number.'), true);
  else toast(t('None of your devices takes pushes, so alerts cannot reach your phone.'), true);
}

/**
 * The app also lists a test whose push never came, so an acknowledgement alone does not show that alerts arrive.
 * @param {string} id
 */
export async function concludeTest(id) {
  const { accepted, refusal } = await loadOutcome(id);
  if (refusal) sayRefused(refusal);
  else if (accepted) toast(t('Alerts reach this phone. The set-up is complete.'));
}
