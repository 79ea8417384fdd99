// The first release's service worker, without its pushes. Phones still run this code, so it must not be changed.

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
