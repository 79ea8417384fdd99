// This browser as a device: its subscription, and the requests that it makes with its secret.
import { api } from '../shared/api.js';
import { language, t } from '../shared/language.js';
import { currentPosition } from '../shared/position.js';
import { site } from '../shared/site.js';
import { recall, remember } from './memory.js';

/** @type {(keyof import('./memory.js').Memory)[]} These are forgotten with the device. */
const memoriesOfDevice = ['device', 'alerts', 'spots', 'shares', 'acknowledged', 'answers', 'name', 'guided'];

/**
 * @template [Answer=unknown]
 * @param {string} route `{id}` in it stands for the device's id.
 * @param {object} [body]
 * @returns {Promise<Answer>}
 */
export function asDevice(route, body) {
  const { id, secret } = /** @type {Api.Registered} */ (recall('device'));
  return api(route.replace('{id}', id), body, { Authorization: `Bearer ${secret}` });
}

/** An iPad calls itself a Mac, but no Mac has a touch screen. */
function isIPhoneOrIPad() {
  const { userAgent, maxTouchPoints } = navigator;
  return /iPhone|iPad/.test(userAgent) || (/Mac/.test(userAgent) && maxTouchPoints > 1);
}

/** Says why this browser cannot subscribe, with the cure, or gives nothing if it can. */
export function obstacle() {
  if (!site.push) return t('This server does not send to browsers.');
  if (isIPhoneOrIPad() && !Reflect.get(navigator, 'standalone')) {
    return t('On an iPhone, alerts need this app on the Home Screen. Tap Share, then “Add to Home Screen”, and open it from there.');
  }
  if (!navigator.serviceWorker || !Reflect.has(window, 'PushManager')) {
    return t('This browser cannot receive alerts here.');
  }
  if (Notification.permission === 'denied') return t('Notifications are blocked. Allow them in this site’s settings.');
  return undefined;
}

export const canReceivePushes = () => !obstacle() && Notification.permission === 'granted';

async function currentSubscription() {
  const { pushManager } = await navigator.serviceWorker.ready;
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: site.push?.key });
  return subscription.toJSON();
}

/**
 * A service worker cannot read `localStorage`, so what it needs to report pushes and to renew the subscription is left
 * in a cache. The worker then sends any receipts that it has had to keep.
 */
export async function briefWorker() {
  if (!site.push || !navigator.serviceWorker || !recall('device')) return;
  const warning = { title: t('Alerts have stopped on this phone'), body: t('Open the app to turn them on again.') };
  const briefing = JSON.stringify({ ...recall('device'), key: site.push.key, warning });
  const cache = await caches.open('device');
  await cache.put('/app/device', new Response(briefing));
  navigator.serviceWorker.controller?.postMessage('receipts');
}

/** @param {() => Promise<Api.Person | undefined>} findMe Whoever has signed in also gets their own alerts here. */
export async function subscribe(findMe) {
  const permission = await Notification.requestPermission();
  if (permission !== 'granted') throw new Error(t('Notifications are blocked. Allow them in this site’s settings.'));
  /** @type {Api.Registered} */
  const device = await api('POST /v1/devices', {
    app: site.push?.app,
    platform: 'webpush',
    subscription: await currentSubscription(),
    language,
    person: (await findMe())?.id,
  });
  remember('device', device);
  await briefWorker();
}

/**
 * Browsers replace a subscription without a word, so each visit sends the present one.
 * @returns {Promise<Api.Device>}
 */
export async function renewSubscription() {
  const subscription = canReceivePushes() ? await currentSubscription().catch(() => undefined) : undefined;
  return asDevice('PATCH /v1/devices/{id}', { subscription, language });
}

export function forgetDevice() {
  for (const name of memoriesOfDevice) remember(name, null);
  if (navigator.serviceWorker) caches.delete('device');
}

export async function unsubscribe() {
  await asDevice('DELETE /v1/devices/{id}');
  forgetDevice();
  const { pushManager } = await navigator.serviceWorker.ready;
  const subscription = await pushManager.getSubscription();
  await subscription?.unsubscribe();
}

export async function reportPosition() {
  await asDevice('POST /v1/devices/{id}/locations', await currentPosition());
}
