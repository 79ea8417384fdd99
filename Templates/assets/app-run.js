// Records a run from this phone's fixes. A page gets them only while it is in front, so it keeps the screen on.
import { asDevice, recall } from './app-device.js';
import { api, live } from './data.js';
import { ask, button, card, h, hint, input, row } from './dom.js';
import { t } from './language.js';
import { figures } from './runs.js';

/** @typedef {import('./data.js').Item} Item */

/** @type {Item[]} Fixes that the server does not have yet. */
let waiting = [];
/** @type {number | undefined} */
let watch;
/** @type {any} */
let screenLock;

async function flush() {
  const batch = waiting.slice(0, 1000);
  if (batch.length) await asDevice('POST /v1/devices/{id}/locations', batch);
  waiting = waiting.filter((fix) => !batch.includes(fix));
}

/** @param {boolean} isOn */
async function record(isOn) {
  if (isOn && watch === undefined) {
    watch = navigator.geolocation.watchPosition(({ coords, timestamp }) => waiting.push({
      lat: coords.latitude, lon: coords.longitude, accuracy: coords.accuracy, altitude: coords.altitude, time: new Date(timestamp).toISOString(),
    }), null, { enableHighAccuracy: true });
  } else if (!isOn && watch !== undefined) {
    navigator.geolocation.clearWatch(watch);
    watch = undefined;
    screenLock?.release();
  }
  if (isOn && screenLock?.released !== false) screenLock = await Reflect.get(navigator, 'wakeLock')?.request('screen').catch(() => undefined);
}

/** @type {ReturnType<typeof live> | undefined} */
let view;

const start = () => ask(t('Start a run'), [
  hint(t('A contact is told if you stop moving for 5 minutes, or are late. Keep this page open while you run.')),
  input(t('Their email or username'), 'contact'), input(t('Back within so many minutes'), 'minutes', { type: 'number', min: 1 }),
], t('Start'), async ({ contact, minutes }) => {
  await api('POST /v1/runs/live', { device: recall('device').id, contact: contact || undefined, back_within: Number(minutes) * 60 || undefined });
  await view?.reload();
});

async function load() {
  await flush();
  const [run] = (await api('GET /v1/runs?open=true')).items;
  await record(run?.state === 'recording');
  return run ?? null;
}

/** @param {Item | null} run */
function draw(run) {
  /** @param {string} state */
  const change = (state) => flush().then(() => api(`PATCH /v1/runs/${run?.id}`, { state })).then(view?.reload);
  if (!run) return row(button(t('Start a run'), start), h('a', { class: 'button', href: '/console#/runs' }, t('My runs')));
  return [figures(run), row(run.state === 'paused' ? button(t('Resume'), () => change('recording')) : button(t('Pause'), () => change('paused')),
    button(t('Finish'), () => change('finished'), 'primary'))];
}

export function runCard() {
  if (!view) {
    view = live(load, draw);
    addEventListener('signedout', () => {
      waiting = [];
      record(false);
    });
    setInterval(() => watch === undefined || view?.reload(), 5000);
  }
  return card(t('Runs'), view);
}
