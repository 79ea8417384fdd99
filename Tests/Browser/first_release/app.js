// Stands in for the first release's app. It loads the same addresses, runs only if every module is of that release,
// and installs itself with that release's own code.
export { isFirstRelease as app_check_in } from './app-check-in.js';
export { isFirstRelease as app_device } from './app-device.js';
export { isFirstRelease as app_places } from './app-places.js';
export { isFirstRelease as app_run } from './app-run.js';
export { isFirstRelease as app_settings } from './app-settings.js';
export { isFirstRelease as charts } from './charts.js';
export { isFirstRelease as data } from './data.js';
export { isFirstRelease as dom } from './dom.js';
export { isFirstRelease as files } from './files.js';
export { isFirstRelease as guide } from './guide.js';
export { isFirstRelease as language } from './language.js';
export { isFirstRelease as map } from './map.js';
export { isFirstRelease as messages } from './messages.js';
export { isFirstRelease as place_parts } from './place-parts.js';
export { isFirstRelease as runs } from './runs.js';
export { isFirstRelease as words_places } from './words-places.js';
export { isFirstRelease as words } from './words.js';

/** Keeps the files of this visit, which were loaded before the worker could see them. */
async function install() {
  if (!navigator.serviceWorker) return;
  await navigator.serviceWorker.register('/assets/service-worker.js', { scope: '/app' });
  const files = performance.getEntriesByType('resource').map(({ name }) => name).filter((name) => name.startsWith(`${location.origin}/assets/`));
  await (await caches.open('app')).addAll([...new Set(['/app', ...files])]);
}

document.body.textContent = 'The first release runs.';
window.installed = install().then(() => true, () => false);
