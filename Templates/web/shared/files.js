// Takes the files that people attach, and shows them.
import { h } from './dom.js';
import { input } from './forms.js';
import { t } from './language.js';

/** The server refuses a larger attachment. */
const largestFileBytes = 8 * 1024 * 1024;
const longestPhotoSidePixels = 1280;
const jpegQuality = 0.7;

/** @param {string} dataURL */
const base64Of = (dataURL) => dataURL.split('base64,')[1];

/** @param {Blob} blob @returns {Promise<string>} */
function readAsDataURL(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });
}

/**
 * Drawing a photo again makes it small, and drops the place where it was taken.
 * @param {ImageBitmap} picture
 */
function redrawnAsDataURL(picture) {
  const scale = Math.min(1, longestPhotoSidePixels / Math.max(picture.width, picture.height));
  const canvas = h('canvas', { width: Math.ceil(picture.width * scale), height: Math.ceil(picture.height * scale) });
  canvas.getContext('2d')?.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL('image/jpeg', jpegQuality);
}

/** @param {string} label @param {string} accept */
export const fileField = (label, accept) => input(label, 'file', { type: 'file', accept });

/** @param {FormData} data A form with a field named `file`. */
export const chosenFile = (data) => /** @type {File} */ (data.get('file'));

/**
 * The file of a form in base64, as the API takes it, or nothing if none was chosen.
 * @param {FormData} data
 */
export async function attachment(data, { keepsGIF = false } = {}) {
  const file = data.get('file');
  if (!(file instanceof File) || !file.size) return undefined;
  const isPhoto = file.type.startsWith('image/') && !(keepsGIF && file.type === 'image/gif');
  const picture = isPhoto && await createImageBitmap(file).catch(() => undefined);
  if (picture) return base64Of(redrawnAsDataURL(picture));
  if (file.size > largestFileBytes) throw new Error(t('The file is larger than 8 MiB.'));
  return base64Of(await readAsDataURL(file));
}

/**
 * Shows a photo, or a player for audio or video.
 * @param {string} src
 * @param {string} type Its media type.
 * @param {string | null} [caption]
 */
export function mediaElement(src, type, caption) {
  if (type.startsWith('image/')) return h('img', { class: 'media', src, alt: caption ?? t('Photo') });
  const tag = type.startsWith('audio/') ? 'audio' : 'video';
  return h(tag, { class: 'media', src, controls: true, preload: 'none' });
}
