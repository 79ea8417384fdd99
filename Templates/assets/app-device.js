// This browser as a device: its subscription, and what it remembers between visits.
import { api } from './data.js';
import { language, t } from './language.js';
import { site } from './map.js';

/** @typedef {import('./data.js').Item} Item */

/** @param {string} name @returns {any} */
export const recall = (name) => JSON.parse(localStorage.getItem(`app.${name}`) ?? 'null');

/** @param {string} name @param {unknown} value */
export const remember = (name, value) => localStorage.setItem(`app.${name}`, JSON.stringify(value));

/** @param {string} route With a placeholder for the device's id. @param {object} [body] */
export function asDevice(route, body) {
  const { id, secret } = recall('device');
  return api(route.replace('{id}', id), body, { Authorization: `Bearer ${secret}` });
}

/** Why this browser cannot subscribe, with the cure. */
export function obstacle() {
  const isApple = /iPhone|iPad/.test(navigator.userAgent) || (/Mac/.test(navigator.userAgent) && navigator.maxTouchPoints > 1);
  if (!site.push) return t('This server does not send to browsers.');
  if (isApple && !Reflect.get(navigator, 'standalone')) {
    return t('On an iPhone, alerts need this app on the Home Screen. Tap Share, then “Add to Home Screen”, and open it from there.');
  }
  if (!navigator.serviceWorker || !Reflect.has(window, 'PushManager')) return t('This browser cannot receive alerts here.');
  return Notification.permission === 'denied' && t('Notifications are blocked. Allow them in this site’s settings.');
}

async function subscription() {
  const { pushManager } = await navigator.serviceWorker.ready;
  return (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: site.push.key })).toJSON();
}

/** A service worker cannot read `localStorage`, so what it needs to renew the subscription is left in a cache. */
async function briefWorker() {
  if (!site.push || !navigator.serviceWorker) return;
  const warning = { title: t('Alerts have stopped on this phone'), body: t('Open the app to turn them on again.') };
  const briefing = JSON.stringify({ ...recall('device'), key: site.push.key, warning });
  await (await caches.open('device')).put('/app/device', new Response(briefing));
}

/** @param {Item} [me] Who has signed in, and so also gets their own alerts here. */
export async function subscribe(me) {
  if (await Notification.requestPermission() !== 'granted') throw new Error(t('Notifications are blocked. Allow them in this site’s settings.'));
  const fields = { app: site.push.app, platform: 'webpush', subscription: await subscription(), language, person: me?.id };
  remember('device', await api('POST /v1/devices', fields));
  await briefWorker();
}

/** Browsers replace a subscription without a word, so each visit sends the present one. */
export async function renew() {
  const fields = obstacle() || Notification.permission !== 'granted' ? {} : { subscription: await subscription().catch(() => undefined) };
  const device = await asDevice('PATCH /v1/devices/{id}', { ...fields, language });
  await briefWorker();
  return device;
}

export function forget() {
  for (const name of ['device', 'alerts', 'spots', 'shares', 'acknowledged', 'home', 'answers', 'name', 'guided']) remember(name, null);
  if (navigator.serviceWorker) caches.delete('device');
}

export async function unsubscribe() {
  await asDevice('DELETE /v1/devices/{id}');
  forget();
  await (await (await navigator.serviceWorker.ready).pushManager.getSubscription())?.unsubscribe();
}

/** @returns {Promise<Item>} */
export const position = () => new Promise((resolve, reject) => navigator.geolocation.getCurrentPosition(
  ({ coords }) => resolve({ lat: coords.latitude, lon: coords.longitude, accuracy: coords.accuracy }),
  () => reject(new Error(t('Your position is not available. Allow it in this site’s settings.'))), { enableHighAccuracy: true, timeout: 15000 },
));

export const report = async () => asDevice('POST /v1/devices/{id}/locations', await position());

/** Keeps the files of this visit, which were loaded before the worker could see them. */
export async function install() {
  if (!navigator.serviceWorker) return;
  await navigator.serviceWorker.register('/assets/service-worker.js', { scope: '/app' });
  const files = performance.getEntriesByType('resource').map(({ name }) => name).filter((name) => name.startsWith(`${location.origin}/assets/`));
  await (await caches.open('app')).addAll([...new Set(['/app', ...files])]);
}
