// The buttons for what can be done to an alert now. The all-clear is never the main one.
import { h, linkButton, problemNote, row, warning } from '../shared/dom.js';
import { clockTime, millisecondsPerMinute } from '../shared/format.js';
import { button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { approvalButton, extend, mayExtend, update } from './alert-changes.js';
import { cancelUnsent, retract, sendAllClear, stopSending } from './alert-endings.js';
import { hasExpired, isEnding, urgentPriority } from './alert-parts.js';

/** @typedef {import('./alert-changes.js').UncountedAlert} UncountedAlert */

const minutesBeforeExpiry = 10;

/** @param {UncountedAlert} alert */
export const expiresSoon = ({ live, priority, expires_at: expiry }) =>
  live && priority >= urgentPriority && Date.parse(expiry) - Date.now() < minutesBeforeExpiry * millisecondsPerMinute;

/** @param {UncountedAlert & {hasGoneOut: boolean}} alert */
const isStopped = (alert) =>
  alert.state === 'cancelled' && alert.hasGoneOut && !isEnding(alert) && alert.priority >= urgentPriority;

/** @param {UncountedAlert & {hasGoneOut: boolean}} alert */
export function expiryNotice(alert) {
  const time = clockTime(alert.expires_at);
  if (expiresSoon(alert)) {
    return warning(h('strong', {}, t('It expires at {time}. Extend it if it still holds.', { time })));
  }
  if (isStopped(alert)) return problemNote(t('It was stopped, and nobody has been told that it is over.'));
  const isOut = alert.state === 'sent' || alert.state === 'sending';
  if (!isOut || !hasExpired(alert) || alert.priority < urgentPriority) return null;
  return problemNote(t('It expired at {time}, and nobody has been told that it is over.', { time }));
}

/**
 * @param {UncountedAlert & {hasGoneOut: boolean}} alert
 * @param {Api.Person} me
 * @param {() => unknown} onChange
 */
export function alertActions(alert, me, onChange) {
  const isExpired = hasExpired(alert);
  const updating = button(t('Update'), () => update(alert, me, onChange), isExpired ? '' : 'primary');
  if (alert.state === 'held' || alert.state === 'scheduled') {
    // Only an alert that has come back from a backup can be held after it has gone out.
    const ending = alert.hasGoneOut && button(t('All clear…'), () => sendAllClear(alert, onChange));
    if (isExpired) return ending ? row(ending) : null;
    const approval = alert.state === 'held' && approvalButton(alert, onChange);
    updating.className = '';
    return row(approval, updating, ending, button(t('Cancel the alert'), () => cancelUnsent(alert, onChange)));
  }
  const isOpen = alert.state !== 'cancelled';
  const extending = button(t('Extend'), () => extend(alert, onChange), isExpired ? 'primary' : '');
  const mayRetract = alert.hasGoneOut && alert.kind !== 'retraction';
  return h('div', { class: 'taps' }, [
    isOpen && updating,
    mayExtend(alert) && extending,
    alert.hasGoneOut && !isEnding(alert) && button(t('All clear…'), () => sendAllClear(alert, onChange)),
    mayRetract && button(t('Retract…'), () => retract(alert, onChange)),
    isOpen && !isExpired && button(t('Stop sending'), () => stopSending(alert, onChange)),
    linkButton(t('After-action report'), `#/reports/${alert.id}`),
  ]);
}
