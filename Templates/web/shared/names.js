// Marks a name that its sender has only typed, since a device can give anyone's.
import { badge } from './dom.js';
import { t } from './language.js';

/** @typedef {{name: string | null, name_vouched?: boolean}} Named */

/** @param {Named} sender */
const isUnvouched = (sender) => Boolean(sender.name) && sender.name_vouched === false;

/** @param {Named} sender */
export const unvouchedBadge = (sender) => isUnvouched(sender) && badge(t('Name not verified'), 'warn');

/**
 * For a place that takes only text, such as a label on a map.
 * @param {Named} sender
 */
export const markedName = (sender) =>
  (isUnvouched(sender) ? `${sender.name} · ${t('Name not verified')}` : sender.name);
