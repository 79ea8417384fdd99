// Shows pushes, reports that they came, and answers from the kept files when there is no network.
// Browsers have registered this file as /assets/service-worker.js. It is not a module, so it imports nothing.

/// <reference no-default-lib="true" />
/// <reference lib="es2021" />
/// <reference lib="webworker" />

/** @typedef {{id: string, title: string, url?: string}} Action */

/**
 * @typedef {object} Push
 * @property {string} [title]
 * @property {string} body
 * @property {{id: string, revision: number, priority: number, image?: string, actions?: Action[]}} tocsin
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

/** @typedef {{sync?: {register: (tag: string) => Promise<void>}}} BackgroundSync Only Chromium's browsers have it. */

const worker = /** @type {ServiceWorkerGlobalScope & typeof globalThis} */ (self);

const pagePath = '/app';
const icon = '/assets/icon.png';

/** An overloaded network counts as none after this long. */
const patienceMilliseconds = 3000;

/** A browser ends a worker that waits for minutes, so a busy server gets only a few tries, close together. */
const mostTries = 4;
const usualPauseSeconds = 5;
const longestPauseSeconds = 20;

/** A receipt is kept under this path, beside the briefing, until the server has it. */
const receiptsPath = '/app/receipts/';
const mostReceiptsKept = 50;
const receiptPatienceMilliseconds = 10000;

/** @type {Map<string, Promise<boolean>>} The receipts that are on their way, by the address they are kept under. */
const receiptsUnderWay = new Map();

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

/**
 * A guide's file never changes. Safari plays only what comes in ranges, so for those the server is tried first.
 * @param {Request} request
 */
async function answerMedia(request) {
  const kept = await caches.match(request.url, { cacheName: 'media', ignoreVary: true });
  if (kept && !request.headers.has('range')) return kept;
  return freshOrKept(fetch(request), kept);
}

/** @param {Push} push */
async function showPush({ title, body, tocsin, data }) {
  // A button with no page is for a native app to act on.
  const buttons = tocsin.actions?.filter(({ url }) => url) ?? [];
  await worker.registration.showNotification(title ?? body, {
    body: title ? body : '',
    icon,
    image: tocsin.image,
    actions: buttons.map((button) => ({ action: String(button.url), title: button.title })),
    data,
    // An update or a repeat replaces the notification before it, and would be silent without `renotify`.
    tag: tocsin.id,
    renotify: true,
    silent: tocsin.priority <= highestSilentPriority,
    requireInteraction: tocsin.priority >= urgentPriority,
  });
  for (const page of await worker.clients.matchAll()) page.postMessage('push');
}

/** @returns {Promise<Briefing | undefined>} */
async function readBriefing() {
  const cache = await caches.open('device');
  const kept = await cache.match('/app/device');
  return kept?.json();
}

/** @param {Response} response */
const isBusy = ({ status }) => status === 429 || status >= 500;

/** @param {Cache} cache @returns {Promise<Request[]>} The oldest is first. */
async function keptReceipts(cache) {
  const keys = await cache.keys();
  return keys.filter((key) => new URL(key.url).pathname.startsWith(receiptsPath));
}

/** @param {Push['tocsin']} stamp */
async function keepReceipt({ id, revision }) {
  const cache = await caches.open('device');
  await cache.put(`${receiptsPath}${id}/${revision}`, new Response(JSON.stringify({ id, revision })));
  const kept = await keptReceipts(cache);
  await Promise.all(kept.slice(0, -mostReceiptsKept).map((key) => cache.delete(key)));
}

/**
 * Gives whether the receipt is done with. A refusal counts, since trying again would not change it.
 * @param {Cache} cache
 * @param {Request} key
 * @param {string} secret
 */
async function sendReceipt(cache, key, secret) {
  const kept = await cache.match(key);
  if (!kept) return true;
  const { id, revision } = await kept.json();
  // The type checker's library for workers lacks `abort`.
  const patience = /** @type {AbortController & {abort: () => void}} */ (new AbortController());
  setTimeout(() => patience.abort(), receiptPatienceMilliseconds);
  const response = await fetch(`/v1/alerts/${id}/receipt`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${secret}` },
    body: JSON.stringify({ revision }),
    credentials: 'omit',
    signal: patience.signal,
  });
  if (isBusy(response)) return false;
  await cache.delete(key);
  return true;
}

/** Sends the kept receipts, and gives whether all are done with. Without the secret they wait for the page. */
async function sendReceipts() {
  const briefing = await readBriefing();
  if (!briefing) return false;
  const cache = await caches.open('device');
  const keys = await keptReceipts(cache);
  const sendings = keys.map((key) => {
    const underWay = receiptsUnderWay.get(key.url);
    if (underWay) return underWay;
    const sending = sendReceipt(cache, key, briefing.secret).catch(() => false);
    receiptsUnderWay.set(key.url, sending);
    return sending.finally(() => receiptsUnderWay.delete(key.url));
  });
  const results = await Promise.all(sendings);
  return results.every(Boolean);
}

/** Gives whether the browser has agreed to wake the worker for the receipts. */
async function askForSync() {
  const { sync } = /** @type {BackgroundSync} */ (worker.registration);
  if (!sync) return false;
  return sync.register('receipts').then(() => true, () => false);
}

/**
 * A browser may hold the next push back until this one is handled, so this waits for the network only where nothing
 * else keeps the worker alive, and then only briefly.
 * @param {Push['tocsin']} stamp
 */
async function reportPush(stamp) {
  await keepReceipt(stamp);
  const sending = sendReceipts().catch(() => false);
  if (await askForSync()) return;
  await Promise.race([sending, new Promise((resolve) => setTimeout(resolve, patienceMilliseconds))]);
}

/**
 * A receipt can spare the person a text, so there is none for a notification that could not be shown.
 * @param {Push} push
 */
async function handlePush(push) {
  await showPush(push);
  await reportPush(push.tocsin).catch(() => undefined);
}

/** The browser tries again later if this fails. */
async function syncReceipts() {
  if (!await sendReceipts()) throw new Error('Some receipts are unsent.');
}

/**
 * Sends a request, and again while the server answers that it is busy.
 * @param {string} path
 * @param {RequestInit} request
 */
async function fetchPatiently(path, request) {
  for (let tries = 1; ; tries += 1) {
    const response = await fetch(path, request);
    const seconds = Number(response.headers.get('Retry-After')) || usualPauseSeconds;
    if (!isBusy(response) || tries === mostTries || seconds > longestPauseSeconds) return response;
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  }
}

/**
 * Gives the server the subscription that has replaced the old one.
 * @param {PushSubscription | null | undefined} replacement Not every browser supplies one.
 */
async function renewSubscription(replacement) {
  const briefing = await readBriefing();
  if (!briefing) return;
  const { id, secret, key, warning } = briefing;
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

/**
 * Sends the calls for help and the answers that the page has left, and marks them for it. A page that is in front sends
 * them itself. The browser tries again later if this fails.
 */
async function sendOutbox() {
  const pages = /** @type {readonly WindowClient[]} */ (await worker.clients.matchAll({ type: 'window' }));
  const cache = await caches.open('outbox');
  for (const key of await cache.keys()) {
    const letter = await (await cache.match(key))?.json();
    if (!letter || letter.isSent) continue;
    if (pages.some((page) => page.visibilityState === 'visible')) throw new Error('The page is sending.');
    const [method, path] = letter.route.split(' ');
    const headers = new Headers({ 'X-Requested-With': 'tocsin' });
    if (letter.secret) headers.set('Authorization', `Bearer ${letter.secret}`);
    const response = await fetch(path, { method, headers, body: JSON.stringify(letter.body) });
    if (isBusy(response)) throw new Error(response.statusText);
    // A refusal is left for the page, which shows it.
    if (!response.ok) continue;
    const answer = await response.json().catch(() => ({}));
    await cache.put(key, new Response(JSON.stringify({ id: letter.id, isSent: true, answer })));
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
  else if (pathname.startsWith('/v1/guide-media/') && request.method === 'GET') event.respondWith(answerMedia(request));
});

worker.addEventListener('push', (event) => event.waitUntil(handlePush(event.data?.json())));

worker.addEventListener('sync', (event) => {
  const sync = /** @type {ExtendableEvent & {tag: string}} */ (event);
  sync.waitUntil(sync.tag === 'outbox' ? sendOutbox() : syncReceipts());
});

worker.addEventListener('message', (event) => {
  if (event.data === 'receipts') event.waitUntil(sendReceipts());
});

worker.addEventListener('pushsubscriptionchange', (event) => {
  const change = /** @type {SubscriptionChange} */ (event);
  change.waitUntil(renewSubscription(change.newSubscription));
});

worker.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(event.action ? worker.clients.openWindow(event.action) : showApp());
});
