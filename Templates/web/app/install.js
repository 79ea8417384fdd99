// Installs the service worker, and keeps the app for when there is no network.

const pagePath = '/app';

function loadedAssets() {
  const addresses = performance.getEntriesByType('resource').map(({ name }) => name);
  return [...new Set(addresses)].filter((address) => address.startsWith(`${location.origin}/assets/`));
}

/**
 * A file that the server does not have is skipped, since the app also runs where Leaflet is not installed.
 * @param {Cache} cache
 * @param {string} address
 */
async function keepAsset(cache, address) {
  const response = await fetch(address);
  if (response.status === 404) return;
  if (!response.ok) throw new Error(response.statusText);
  await cache.put(address, response);
}

/**
 * The server sends the page with `Vary: *`, which a cache refuses, so that no worker can keep it before its files.
 * @param {Cache} cache
 */
async function keepPage(cache) {
  const page = await fetch(pagePath);
  if (!page.ok) return;
  const headers = new Headers(page.headers);
  headers.delete('Vary');
  await cache.put(pagePath, new Response(await page.blob(), { headers }));
}

/** Keeps the files of this visit, which may have loaded before the worker could see them, and only then the page. */
export async function install() {
  if (!navigator.serviceWorker) return;
  await navigator.serviceWorker.register('/assets/service-worker.js', { scope: pagePath });
  const cache = await caches.open('app');
  await Promise.all(loadedAssets().map((address) => keepAsset(cache, address)));
  await keepPage(cache);
}
