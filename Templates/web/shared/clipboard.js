// Copies text for the reader.
import { toast } from './dom.js';
import { t } from './language.js';

/** @param {string} text */
export async function copy(text) {
  // A page that is not served over HTTPS has no clipboard.
  if (!navigator.clipboard) throw new Error(t('This browser does not let the page copy.'));
  await navigator.clipboard.writeText(text);
  toast(t('Copied.'));
}
