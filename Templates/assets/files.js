// Files that people attach, as the API takes them.
import { field, h } from './dom.js';
import { t } from './language.js';

/** @param {Blob} blob @returns {Promise<string>} */
const base64 = (blob) => new Promise((resolve, reject) => {
  const reader = Object.assign(new FileReader(), { onerror: reject, onload: () => resolve(String(reader.result).split('base64,')[1]) });
  reader.readAsDataURL(blob);
});

/** @param {string} label @param {string} accept */
export const fileField = (label, accept) => field(label, h('input', { type: 'file', name: 'file', accept }));

/** @param {FormData} data A photo is drawn again, which makes it small and drops the place where it was taken. */
export async function attached(data, keepsGIF = false) {
  const file = data.get('file');
  if (!(file instanceof File) || !file.size) return undefined;
  const isPhoto = file.type.startsWith('image/') && !(keepsGIF && file.type === 'image/gif');
  const picture = isPhoto && await createImageBitmap(file).catch(() => undefined);
  if (!picture) return file.size > 8 * 1024 * 1024 ? Promise.reject(new Error(t('The file is larger than 8 MiB.'))) : base64(file);
  const scale = Math.min(1, 1280 / Math.max(picture.width, picture.height));
  const canvas = h('canvas', { width: Math.ceil(picture.width * scale), height: Math.ceil(picture.height * scale) });
  canvas.getContext('2d')?.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL('image/jpeg', 0.7).split(',')[1];
}
