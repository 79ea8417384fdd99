// Keeps the screen on, and makes a torch of the flash or of the screen.
import { h } from '../shared/dom.js';
import { t } from '../shared/language.js';
import { onLeave } from '../shared/views.js';
import { closeCamera, openCamera } from './camera.js';

/** Gives the lock that keeps the screen on, or nothing if the browser grants none. */
export async function keepScreenOn() {
  /** @type {Browser.WakeLock | undefined} */
  const wakeLock = Reflect.get(navigator, 'wakeLock');
  return wakeLock?.request('screen').catch(() => undefined);
}

/** Until the page is left. A browser releases the lock whenever the page is hidden, so it is asked for again. */
export function keepScreenOnHere() {
  let lock = keepScreenOn();
  function renew() {
    if (!document.hidden) lock = keepScreenOn();
  }
  document.addEventListener('visibilitychange', renew);
  onLeave(() => {
    document.removeEventListener('visibilitychange', renew);
    lock.then((held) => held?.release());
  });
}

/** Gives the camera whose flash is now on, or nothing if there is none to use. */
async function lightFlash() {
  if (!Reflect.get(navigator.mediaDevices?.getSupportedConstraints() ?? {}, 'torch')) return undefined;
  const stream = await openCamera();
  const [track] = stream.getVideoTracks();
  const wish = /** @type {MediaTrackConstraintSet} */ ({ torch: true });
  const isLit = Reflect.get(track.getCapabilities(), 'torch')
    && await track.applyConstraints({ advanced: [wish] }).then(() => true, () => false);
  if (isLit) return stream;
  closeCamera(stream);
  return undefined;
}

/** The screen is white at once, and goes dark if the flash takes over. Either stays on until it is touched. */
export function showTorch() {
  const light = h('button', { class: 'torch' }, t('Touch to turn off'));
  const lock = keepScreenOn();
  const flash = lightFlash().catch(() => undefined);
  flash.then((stream) => light.classList.toggle('flash', Boolean(stream)));
  light.addEventListener('click', () => {
    light.remove();
    lock.then((held) => held?.release());
    flash.then((stream) => stream && closeCamera(stream));
  });
  document.body.append(light);
  light.focus();
}
