// Records a run on whatever page is shown, speaks its splits, and keeps the server's live run in step when it can.
import { Setback, api, isRefusal, itemsAt } from '../shared/api.js';
import { locale, t } from '../shared/language.js';
import { asDevice } from './device.js';
import { recall } from './memory.js';
import { post, waitingLetters } from './outbox.js';
import { addFix, apiFix, currentRun, gpxOf, keepRun, measure } from './run-record.js';
import { keepScreenOn } from './screen.js';

/** @typedef {import('./run-record.js').RunRecord} RunRecord */

/** The API takes no more in one request. */
const mostFixesAtOnce = 1000;
const syncEveryMilliseconds = 5000;
/** Only the answer with the whole track tells whether the contact has agreed, so it is asked for seldom. */
const checkContactEveryMilliseconds = 60000;

/** What the run's page shows beside the figures. */
export const runStatus = { contactWarning: '', isOffline: false, hasNoPosition: false };

/** @type {number | undefined} */
let watchID;
/** @type {Browser.ScreenLock | undefined} */
let screenLock;
/** @type {Promise<void>} Requests about the run go one after the other. */
let syncing = Promise.resolve();
let isSyncDue = true;
let nextContactCheck = 0;

const announceChange = () => dispatchEvent(new Event('run'));

/** @param {RunRecord} run */
function speakSplits(run) {
  const { splits } = measure(run);
  if (splits.length <= run.spoken) return;
  run.spoken = splits.length;
  keepRun(run);
  if (recall('mute') || !window.speechSynthesis) return;
  const total = Math.round(splits[splits.length - 1]);
  const facts = { number: splits.length, minutes: Math.floor(total / 60), seconds: total % 60 };
  const words = new SpeechSynthesisUtterance(t('Kilometre {number}: {minutes} minutes, {seconds} seconds.', facts));
  words.lang = locale;
  speechSynthesis.speak(words);
}

/** @param {GeolocationPosition} position */
function noteFix(position) {
  runStatus.hasNoPosition = false;
  addFix(position);
  const run = currentRun();
  if (run && !run.isAdopted) speakSplits(run);
  announceChange();
}

function noteLoss() {
  runStatus.hasNoPosition = true;
  announceChange();
}

/** A page gets fixes only while it is in front, so it keeps the screen on. */
async function followState() {
  if (currentRun()?.state === 'recording') {
    watchID = watchID ?? navigator.geolocation.watchPosition(noteFix, noteLoss, { enableHighAccuracy: true });
    if (!screenLock || screenLock.released) screenLock = await keepScreenOn();
  } else if (watchID !== undefined) {
    navigator.geolocation.clearWatch(watchID);
    watchID = undefined;
    screenLock?.release();
  }
  announceChange();
}

/** @param {RunRecord} run */
async function tellServer(run) {
  if (run.state === 'recording') await sendState(run);
  const fixes = run.segments.flat();
  while (run.sent < fixes.length) {
    const batch = fixes.slice(run.sent, run.sent + mostFixesAtOnce);
    await asDevice('POST /v1/devices/{id}/locations', batch.map(apiFix));
    run.sent += batch.length;
  }
  await sendState(run);
  if (Date.now() < nextContactCheck) return;
  /** @type {Api.RunWithTrack} */
  const whole = await api(`GET /v1/runs/${run.id}`);
  nextContactCheck = Date.now() + checkContactEveryMilliseconds;
  runStatus.contactWarning = whole.warning ?? '';
  if (whole.state === 'finished') detach(run);
}

/** @param {RunRecord} run */
async function sendState(run) {
  const { state } = run;
  if (run.serverState === state) return;
  await api(`PATCH /v1/runs/${run.id}`, { state }, {}, { isRepeatable: true });
  run.serverState = state;
}

/** @param {RunRecord} run One that was finished or deleted elsewhere. */
function detach(run) {
  if (currentRun() === run) keepRun(null);
}

async function syncOnce() {
  const run = currentRun();
  if (!run?.id || !recall('device')) return;
  try {
    await tellServer(run);
    runStatus.isOffline = false;
  } catch (error) {
    runStatus.isOffline = true;
    // The server takes no fix from before it has heard of a resumption, and counts a pause that it has missed.
    if (run.serverState !== run.state) run.hasGap = true;
    if (isRefusal(error, 'not_found') || isRefusal(error, 'run_finished')) detach(run);
  }
  if (currentRun() === run) keepRun(run);
  await followState();
}

function sync() {
  syncing = syncing.then(syncOnce);
  return syncing;
}

/** @param {Partial<RunRecord>} facts */
function begin(facts) {
  keepRun({ startedAt: Date.now(), state: 'recording', segments: [[]], sent: 0, spoken: 0, ...facts });
  return followState();
}

/**
 * Without a network, or on a phone that gets no alerts, it is recorded here alone and sent when it is finished.
 * @param {{contact?: string, back_within?: number}} watch
 */
export async function startRun(watch) {
  const device = recall('device')?.id;
  runStatus.contactWarning = '';
  try {
    /** @type {Api.StartedRun} */
    const run = await api('POST /v1/runs/live', { device, ...watch }, {}, { isRepeatable: true });
    runStatus.contactWarning = run.warning ?? '';
    nextContactCheck = Date.now() + checkContactEveryMilliseconds;
    await begin({ id: run.id, serverState: 'recording' });
  } catch (error) {
    if (!(error instanceof Setback) && !isRefusal(error, 'no_device')) throw error;
    await begin({ lacksContact: Boolean(watch.contact) });
  }
}

/** @param {RunRecord} run @param {RunRecord['state']} state */
export async function changeState(run, state) {
  // Fixes that wait must not be taken for those after the pause.
  if (run.sent < run.segments.flat().length && state === 'recording') run.hasGap = true;
  if (state === 'recording') run.segments.push([]);
  run.state = state;
  keepRun(run);
  await followState();
  sync();
}

/** @param {RunRecord} run */
export async function finishRun(run) {
  keepRun(null);
  await followState();
  const letter = { label: t('Run') };
  const name = `run ${run.startedAt}`;
  const unsent = run.segments.flat().slice(run.sent);
  const replaces = !run.id || (!run.isAdopted && (run.hasGap || run.serverState !== run.state));
  const device = recall('device');
  for (let start = 0; run.id && device && !replaces && start < unsent.length; start += mostFixesAtOnce) {
    const body = unsent.slice(start, start + mostFixesAtOnce).map(apiFix);
    const route = `POST /v1/devices/${device.id}/locations`;
    post({ ...letter, key: `${name} ${start}`, route, body, secret: device.secret, isQuiet: true });
  }
  if (run.id) post({ ...letter, key: `${name} end`, route: `PATCH /v1/runs/${run.id}`, body: { state: 'finished' } });
  if (!replaces || !measure(run).lines.length) return;
  post({ ...letter, key: `${name} whole`, route: 'POST /v1/runs', body: gpxOf(run) });
  if (run.id) post({ ...letter, key: `${name} part`, route: `DELETE /v1/runs/${run.id}`, isQuiet: true });
}

/** A run can be open on the server and unknown here: it began elsewhere, or the answer to its start was lost. */
export async function adoptOpenRun() {
  /** @type {(Api.Run | undefined)[]} */
  const [open] = await itemsAt('/v1/runs?open=true');
  const run = currentRun();
  if (!open || open.state === 'finished' || run?.id || waitsForEnd(open.id)) return;
  if (run) keepRun({ ...run, id: open.id, serverState: open.state, hasGap: true, lacksContact: false });
  else await begin({ id: open.id, state: open.state, serverState: open.state, isAdopted: true });
  await sync();
}

/** @param {string} id */
const waitsForEnd = (id) => waitingLetters().some(({ route }) => route === `PATCH /v1/runs/${id}`);

export function resumeRun() {
  followState();
  document.addEventListener('visibilitychange', followState);
  addEventListener('account', () => {
    if (!recall('run')) keepRun(null);
    followState();
  });
  setInterval(() => {
    if (!isSyncDue) return;
    isSyncDue = false;
    sync().finally(() => {
      isSyncDue = true;
    });
  }, syncEveryMilliseconds);
}
