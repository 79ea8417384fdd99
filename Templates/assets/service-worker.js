// Shows pushes, and keeps the web app for when there is no network.

/** @type {any} The type checker knows the globals of a page, and not those of a worker. */
const worker = self;

worker.addEventListener('install', () => worker.skipWaiting());
worker.addEventListener('activate', (/** @type {any} */ event) => event.waitUntil(worker.clients.claim()));

/** @param {Request} request A network that is overloaded counts as none after a few seconds. */
async function freshOrKept(request) {
  const cache = await caches.open('app');
  const kept = await cache.match(request, { ignoreSearch: true, ignoreVary: true });
  const fresh = fetch(request).then((response) => {
    if (response.ok) cache.put(request, response.clone());
    return response.ok ? response : kept ?? response;
  });
  return kept ? Promise.race([fresh.catch(() => kept), new Promise((done) => setTimeout(done, 3000, kept))]) : fresh;
}

worker.addEventListener('fetch', (/** @type {any} */ event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (origin === location.origin && /^\/(app$|assets\/)/.test(pathname)) event.respondWith(freshOrKept(event.request));
});

/** @param {Record<string, any>} push */
async function show({ title, body, tocsin, data }) {
  await worker.registration.showNotification(title ?? body, {
    body: title ? body : '', icon: '/assets/icon.png', data,
    // An update or a repeat replaces the notification before it, and would be silent without `renotify`.
    tag: tocsin.id, renotify: true, silent: tocsin.priority <= 2, requireInteraction: tocsin.priority >= 4,
  });
  for (const page of await worker.clients.matchAll()) page.postMessage('push');
}

worker.addEventListener('push', (/** @type {any} */ event) => event.waitUntil(show(event.data.json())));

/**
 * Gives the server the subscription that has replaced the old one. The page leaves what that takes in a cache.
 * @param {PushSubscription | null | undefined} replacement Not every browser supplies one.
 */
async function renewSubscription(replacement) {
  const kept = await (await caches.open('device')).match('/app/device');
  if (!kept) return;
  const { id, secret, key, warning } = await kept.json();
  try {
    const subscription = replacement ?? await worker.registration.pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key });
    const response = await fetch(`/v1/devices/${id}`, {
      method: 'PATCH', headers: { Authorization: `Bearer ${secret}` }, body: JSON.stringify({ subscription: subscription.toJSON() }),
    });
    if (!response.ok) throw new Error(response.statusText);
  } catch {
    // No alert arrives until the app is opened, which renews the subscription, so the person must know.
    await worker.registration.showNotification(warning.title, { body: warning.body, icon: '/assets/icon.png', tag: 'subscription', requireInteraction: true });
  }
}

worker.addEventListener('pushsubscriptionchange', (/** @type {any} */ event) => event.waitUntil(renewSubscription(event.newSubscription)));

worker.addEventListener('notificationclick', (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(worker.clients.matchAll().then((/** @type {any[]} */ [page]) => page?.focus() ?? worker.clients.openWindow('/app')));
});
