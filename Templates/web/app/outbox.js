// What the person has sent and the server does not have yet. It outlasts a reload, and goes out in order once it can.
import { Setback, api, pauseMillisecondsAfter } from '../shared/api.js';
import { recall, remember } from './memory.js';

/**
 * @typedef {object} Letter
 * @property {string} key A later letter with the same key takes its place.
 * @property {string} id
 * @property {string} label What the reader calls it.
 * @property {string} route It must do no harm if it arrives twice.
 * @property {object | string} [body] JSON, or the text of a file.
 * @property {string} [secret] The device's. Without it, the session's cookie counts.
 * @property {boolean} [mayUseSession] Whether the cookie is tried if the secret is refused.
 * @property {boolean} [isUrgent] It goes before the others, and also while the app is closed.
 * @property {boolean} [isCall] Whether its answer says who is being called.
 * @property {boolean} [isQuiet] It only adds to a letter that has arrived, so its fate is not shown.
 * @property {number} time When it was written.
 * @property {boolean} [isLate] Whether a try has failed, or takes long.
 */

/**
 * @typedef {object} Listener
 * @property {() => void} onChange
 * @property {(letter: Letter) => void} onLate
 * @property {(letter: Letter, answer: unknown) => void} onSent
 * @property {(letter: Letter, error: unknown) => void} onRefused
 */

/** The service worker finds the urgent letters under this path, and marks there those that it has sent. */
const workersPath = '/app/outbox/';
const lateAfterMilliseconds = 5000;
const longestPauseMilliseconds = 15000;

/** @type {Listener | undefined} */
let listener;
/** @type {Set<boolean>} Whether the urgent letters, and the others, are on their way. Neither waits for the other. */
const busyLanes = new Set();
let failures = 0;
/** @type {number | undefined} */
let retryTimer;

export const waitingLetters = () => recall('outbox') ?? [];

/** @param {Letter[]} letters */
function keep(letters) {
  remember('outbox', letters);
  listener?.onChange();
}

/** @param {Letter} letter */
const workersAddress = ({ key }) => workersPath + encodeURIComponent(key);

/** @param {Letter} letter */
async function handToWorker(letter) {
  const cache = await caches.open('outbox');
  await cache.put(workersAddress(letter), new Response(JSON.stringify(letter)));
  const registration = await navigator.serviceWorker.ready;
  await Reflect.get(registration, 'sync')?.register('outbox');
}

/** @param {Letter} letter @returns {Promise<{answer: unknown} | undefined>} */
async function sentByWorker(letter) {
  const kept = await window.caches?.match(workersAddress(letter));
  const copy = await kept?.json();
  return copy?.id === letter.id && copy.isSent ? copy : undefined;
}

/** @param {Letter} letter */
export function withdraw(letter) {
  const letters = waitingLetters();
  if (!letters.some(({ id }) => id === letter.id)) return;
  keep(letters.filter(({ id }) => id !== letter.id));
  window.caches?.open('outbox').then((cache) => cache.delete(workersAddress(letter)));
}

/** @param {Letter} letter @returns {Promise<unknown>} */
async function request(letter) {
  const { route, body, secret } = letter;
  const content = typeof body === 'string' ? new Blob([body]) : body;
  try {
    return await api(route, content, secret ? { Authorization: `Bearer ${secret}` } : {}, { isRepeatable: true });
  } catch (error) {
    if (error instanceof Setback || !secret || !letter.mayUseSession) throw error;
    return request({ ...letter, secret: undefined });
  }
}

/** @param {boolean} isUrgent */
const lettersOf = (isUrgent) => waitingLetters().filter((letter) => Boolean(letter.isUrgent) === isUrgent);

/** @param {boolean} isUrgent */
function markLate(isUrgent) {
  const fresh = lettersOf(isUrgent).filter(({ isLate }) => !isLate);
  if (!fresh.length) return;
  const ids = fresh.map(({ id }) => id);
  keep(waitingLetters().map((letter) => (ids.includes(letter.id) ? { ...letter, isLate: true } : letter)));
  for (const letter of fresh) listener?.onLate(letter);
}

/** @param {Letter} letter It throws a setback. */
async function deliver(letter) {
  const timer = setTimeout(() => markLate(Boolean(letter.isUrgent)), lateAfterMilliseconds);
  try {
    const { answer } = await sentByWorker(letter).catch(() => undefined) ?? { answer: await request(letter) };
    withdraw(letter);
    listener?.onSent(letter, answer);
  } catch (error) {
    if (error instanceof Setback) throw error;
    withdraw(letter);
    listener?.onRefused(letter, error);
  } finally {
    clearTimeout(timer);
  }
}

/** @param {boolean} isUrgent */
async function sendLane(isUrgent) {
  if (busyLanes.has(isUrgent)) return;
  busyLanes.add(isUrgent);
  try {
    while (lettersOf(isUrgent).length) await deliver(lettersOf(isUrgent)[0]);
    failures = 0;
  } catch (error) {
    failures += 1;
    markLate(isUrgent);
    clearTimeout(retryTimer);
    retryTimer = setTimeout(sendLetters, Math.min(longestPauseMilliseconds, pauseMillisecondsAfter(error, failures)));
  }
  busyLanes.delete(isUrgent);
}

export const sendLetters = () => Promise.all([sendLane(true), sendLane(false)]);

/** @param {Omit<Letter, 'id' | 'time'> & {time?: number}} written */
export function post(written) {
  const id = crypto.getRandomValues(new Uint32Array(2)).join('-');
  let letter = { time: Date.now(), ...written, id };
  const others = waitingLetters().filter(({ key }) => key !== letter.key);
  try {
    keep([...others, letter]);
  } catch (error) {
    // The browser's store is full. A call for help without its photo is better than none.
    if (typeof letter.body !== 'object') throw error;
    letter = { ...letter, body: { ...letter.body, photo: undefined } };
    keep([...others, letter]);
  }
  if (letter.isUrgent) handToWorker(letter).catch(() => undefined);
  sendLetters();
}

/** @param {Listener} wanted */
export function openOutbox(wanted) {
  listener = wanted;
  addEventListener('online', sendLetters);
  document.addEventListener('visibilitychange', sendLetters);
  listener.onChange();
  sendLetters();
}
