// Shows pushes, and answers from the kept files when there is no network.
// Browsers have registered this file as /assets/service-worker.js. It is not a module, so it imports nothing.

/// <reference no-default-lib="true" />
/// <reference lib="es2021" />
/// <reference lib="webworker" />

/**
 * @typedef {object} Push
 * @property {string} [title]
 * @property {string} body
 * @property {{id: string, priority: number}} tocsin
 * @property {object} [data]
 */

/**
 * What the page has left in a cache, since a worker cannot read `localStorage`.
 * @typedef {object} Briefing
 * @property {string} id The device's id.
 * @property {string} secret The device's secret.
 * @property {string} key The server's public key.
 * @property {{title: string, body: string}} warning What to say if the subscription cannot be renewed.
 */

/** @typedef {ExtendableEvent & {newSubscription?: PushSubscription | null}} SubscriptionChange */

const worker = /** @type {ServiceWorkerGlobalScope & typeof globalThis} */ (self);

const pagePath = '/app';
const icon = '/assets/icon.png';

/** An overloaded network counts as none after this long. */
const patienceMilliseconds = 3000;

/** A browser ends a worker that waits for minutes, so a busy server gets only a few tries, close together. */
const mostTries = 4;
const usualPauseSeconds = 5;
const longestPauseSeconds = 20;

const highestSilentPriority = 2;
const urgentPriority = 4;

/**
 * Gives the network's answer if it is good and comes in time, and else the kept one.
 * @param {Promise<Response>} fresh
 * @param {Response | undefined} kept
 * @returns {Promise<Response>}
 */
function freshOrKept(fresh, kept) {
  if (!kept) return fresh;
  const good = fresh.then((response) => (response.ok ? response : kept), () => kept);
  /** @type {Promise<Response>} */
  const late = new Promise((resolve) => setTimeout(resolve, patienceMilliseconds, kept));
  return Promise.race([good, late]);
}

/**
 * The worker never keeps the page. The page keeps itself, once all of its files are kept.
 * @param {Request} request
 */
async function answerPage(request) {
  const cache = await caches.open('app');
  const kept = await cache.match(pagePath, { ignoreVary: true });
  return freshOrKept(fetch(request), kept);
}

/** @param {Request} request */
async function answerAsset(request) {
  const cache = await caches.open('app');
  const kept = await cache.match(request, { ignoreSearch: true, ignoreVary: true });
  const fresh = fetch(request).then((response) => {
    if (response.ok) cache.put(request, response.clone());
    return response;
  });
  return freshOrKept(fresh, kept);
}

/** @param {Push} push */
async function showPush({ title, body, tocsin, data }) {
  await worker.registration.showNotification(title ?? body, {
    body: title ? body : '',
    icon,
    data,
    // An update or a repeat replaces the notification before it, and would be silent without `renotify`.
    tag: tocsin.id,
    renotify: true,
    silent: tocsin.priority <= highestSilentPriority,
    requireInteraction: tocsin.priority >= urgentPriority,
  });
  for (const page of await worker.clients.matchAll()) page.postMessage('push');
}

/**
 * Sends a request, and again while the server answers that it is busy.
 * @param {string} path
 * @param {RequestInit} request
 */
async function fetchPatiently(path, request) {
  for (let tries = 1; ; tries += 1) {
    const response = await fetch(path, request);
    const isBusy = response.status === 429 || response.status >= 500;
    const seconds = Number(response.headers.get('Retry-After')) || usualPauseSeconds;
    if (!isBusy || tries === mostTries || seconds > longestPauseSeconds) return response;
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }
}

/**
 * Gives the server the subscription that has replaced the old one.
 * @param {PushSubscription | null | undefined} replacement Not every browser supplies one.
 */
async function renewSubscription(replacement) {
  const cache = await caches.open('device');
  const kept = await cache.match('/app/device');
  if (!kept) return;
  /** @type {Briefing} */
  const { id, secret, key, warning } = await kept.json();
  try {
    const options = { userVisibleOnly: true, applicationServerKey: key };
    const subscription = replacement ?? await worker.registration.pushManager.subscribe(options);
    const response = await fetchPatiently(`/v1/devices/${id}`, {
      method: 'PATCH',
      headers: { Authorization: `Bearer ${secret}` },
      body: JSON.stringify({ subscription: subscription.toJSON() }),
    });
    if (!response.ok) throw new Error(response.statusText);
  } catch {
    // No alert arrives until the app is opened, which renews the subscription, so the person must know.
    const options = { body: warning.body, icon, tag: 'subscription', requireInteraction: true };
    await worker.registration.showNotification(warning.title, options);
  }
}

async function showApp() {
  const [page] = await worker.clients.matchAll({ type: 'window' });
  await (page ? page.focus() : worker.clients.openWindow(pagePath));
}

worker.addEventListener('install', () => worker.skipWaiting());

worker.addEventListener('activate', (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener('fetch', (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (origin !== location.origin) return;
  if (pathname === pagePath && request.mode === 'navigate') event.respondWith(answerPage(request));
  else if (pathname.startsWith('/assets/')) event.respondWith(answerAsset(request));
});

worker.addEventListener('push', (event) => event.waitUntil(showPush(event.data?.json())));

worker.addEventListener('pushsubscriptionchange', (event) => {
  const change = /** @type {SubscriptionChange} */ (event);
  change.waitUntil(renewSubscription(change.newSubscription));
});

worker.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(showApp());
});
