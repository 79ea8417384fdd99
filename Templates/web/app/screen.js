// Keeps the screen on, and turns it into a torch.
import { h } from '../shared/dom.js';
import { t } from '../shared/language.js';

/** Gives the lock that keeps the screen on, or nothing if the browser grants none. */
export async function keepScreenOn() {
  /** @type {Browser.WakeLock | undefined} */
  const wakeLock = Reflect.get(navigator, 'wakeLock');
  return wakeLock?.request('screen').catch(() => undefined);
}

/** Shows a white screen that stays on until it is touched. */
export async function showTorch() {
  const lock = await keepScreenOn();
  const light = h('button', { class: 'torch' }, t('Touch to turn off'));
  light.addEventListener('click', () => {
    light.remove();
    lock?.release();
  });
  document.body.append(light);
  light.focus();
  light.requestFullscreen?.().catch(() => undefined);
}
