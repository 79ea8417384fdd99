// Records a run from this phone's fixes. A page gets them only while it is in front, so it keeps the screen on.
import { api, itemsAt } from '../shared/api.js';
import { card, fill, h, hint, linkButton, row, warning } from '../shared/dom.js';
import { ask, button, input } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { runFigures } from '../shared/run-figures.js';
import { live } from '../shared/views.js';
import { asDevice } from './device.js';
import { recall } from './memory.js';
import { keepScreenOn } from './screen.js';

/** The API takes no more in one request. */
const mostFixesAtOnce = 1000;
const sendEveryMilliseconds = 5000;
/** Only the answer with the whole track tells whether the contact has agreed, so it is asked for seldom. */
const checkContactEveryMilliseconds = 60000;

/** @type {Api.Fix[]} The server does not have these fixes yet. */
let unsent = [];
/** @type {number | undefined} */
let watchID;
/** @type {Browser.ScreenLock | undefined} */
let screenLock;
/** @type {import('../shared/views.js').View | undefined} */
let view;

const contactWarning = h('div', { role: 'alert' });
let nextContactCheck = 0;

/** @param {Api.ContactState} contact */
function showContactState(contact) {
  nextContactCheck = Date.now() + checkContactEveryMilliseconds;
  // A screen reader would read the same words again.
  if (contact.warning === contactWarning.textContent) return;
  fill(contactWarning, contact.warning && warning(contact.warning));
}

/**
 * A contact can agree, or take that back, during the run.
 * @param {Api.Run} run
 */
async function checkContact(run) {
  if (Date.now() < nextContactCheck) return;
  nextContactCheck = Date.now() + checkContactEveryMilliseconds;
  /** @type {Api.RunWithTrack} */
  const whole = await api(`GET /v1/runs/${run.id}`);
  showContactState(whole);
}

/** @param {GeolocationPosition} position */
function noteFix({ coords, timestamp }) {
  unsent.push({
    lat: coords.latitude,
    lon: coords.longitude,
    accuracy: coords.accuracy,
    altitude: coords.altitude,
    time: new Date(timestamp).toISOString(),
  });
}

async function sendFixes() {
  const batch = unsent.slice(0, mostFixesAtOnce);
  if (batch.length) await asDevice('POST /v1/devices/{id}/locations', batch);
  unsent = unsent.filter((fix) => !batch.includes(fix));
}

async function keepRecording() {
  if (watchID === undefined) watchID = navigator.geolocation.watchPosition(noteFix, null, { enableHighAccuracy: true });
  // A browser releases the lock whenever the page is hidden.
  if (!screenLock || screenLock.released) screenLock = await keepScreenOn();
}

function stopRecording() {
  if (watchID === undefined) return;
  navigator.geolocation.clearWatch(watchID);
  watchID = undefined;
  screenLock?.release();
}

function startRun() {
  const fields = [
    hint(t('A contact is told if you stop moving for 5 minutes, or are late. Keep this page open while you run.')),
    input(t('Their email or username'), 'contact'),
    input(t('Back within so many minutes'), 'minutes', { type: 'number', min: 1 }),
  ];
  ask(t('Start a run'), fields, t('Start'), async ({ contact, minutes }) => {
    /** @type {Api.StartedRun} */
    const run = await api('POST /v1/runs/live', {
      device: recall('device')?.id,
      contact: contact || undefined,
      back_within: Number(minutes) * 60 || undefined,
    });
    showContactState(run);
    await view?.reload();
  });
}

/** Sends the fixes, loads the run that is open, and records for as long as the server says that it is recording. */
async function followOpenRun() {
  await sendFixes();
  /** @type {(Api.Run | undefined)[]} */
  const [run] = await itemsAt('/v1/runs?open=true');
  if (run?.state === 'recording') await keepRecording();
  else stopRecording();
  if (run) checkContact(run).catch(() => undefined);
  else fill(contactWarning);
  return run ?? null;
}

/** @param {Api.Run} run @param {Api.Run['state']} state */
async function changeState(run, state) {
  await sendFixes();
  await api(`PATCH /v1/runs/${run.id}`, { state });
  await view?.reload();
}

/** @param {Api.Run | null} run */
function drawRun(run) {
  if (!run) return row(button(t('Start a run'), startRun), linkButton(t('My runs'), '/console#/runs'));
  const pauseOrResume = run.state === 'paused'
    ? button(t('Resume'), () => changeState(run, 'recording'))
    : button(t('Pause'), () => changeState(run, 'paused'));
  const finish = button(t('Finish'), () => changeState(run, 'finished'), 'primary');
  return [runFigures(run), row(pauseOrResume, finish)];
}

export function runCard() {
  if (!view) {
    view = live(followOpenRun, drawRun);
    addEventListener('signedout', () => {
      unsent = [];
      stopRecording();
    });
    setInterval(() => {
      if (watchID !== undefined) view?.reload();
    }, sendEveryMilliseconds);
  }
  return card(t('Runs'), contactWarning, view);
}
