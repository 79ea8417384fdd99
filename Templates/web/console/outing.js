// “With me until …”, by which a caretaker takes the patient out without raising an alarm.
import { api } from '../shared/api.js';
import { h, hint, row } from '../shared/dom.js';
import { clockTime, localTime, millisecondsPerMinute } from '../shared/format.js';
import { ask, button, input } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { excuseWords } from './care-status.js';

const halfHour = 30 * millisecondsPerMinute;
const offeredHours = [1, 3];
const longestNote = 100;

/** The ends that one tap can choose. They lie on half hours. */
export function offeredEnds() {
  const nextHalfHour = Math.ceil(Date.now() / halfHour) * halfHour;
  return offeredHours.map((hours) => nextHalfHour + hours * 2 * halfHour);
}

/** @param {Api.Care} care @param {number[]} ends @param {() => unknown} onChange */
export function outingControls(care, ends, onChange) {
  const path = `/v1/people/${care.person}/outings`;
  /** @param {string | number} until @param {string} [note] */
  const start = (until, note) => api(`POST ${path}`, { until: new Date(until).toISOString(), note }).then(onChange);

  function askForTime() {
    const fields = [
      input(t('Until'), 'until', { type: 'datetime-local', required: true, value: localTime(ends[0]) }),
      input(t('Note, if you like'), 'note', { maxlength: longestNote }),
    ];
    ask(t('With me until…'), fields, t('Save'), ({ until, note }) => start(until, note));
  }

  function end() {
    const endNow = () => api(`DELETE ${path}`).then(onChange);
    if (care.state !== 'outside') return endNow();
    const effect = h('p', {}, t('The last position is outside, so the alarm will sound.'));
    return ask(t('End it now'), [effect], t('End it now'), endNow, 'danger');
  }

  const words = excuseWords(care);
  const standing = words && h('p', {}, h('strong', {}, words), care.outing?.note && ` · ${care.outing.note}`);
  if (!care.may_act) return standing;
  if (care.outing?.reason === 'planned' || care.outing?.reason === 'found') {
    const effect = hint(t('Until then, leaving raises no alarm. End it when you are back.'));
    return h('div', {}, standing, effect, row(button(t('End it now'), end), button(t('Another time'), askForTime)));
  }
  const taps = ends.map((until) => button(t('With me until {time}', { time: clockTime(until) }), () => start(until)));
  return h('div', {}, standing, row(taps, button(t('Another time'), askForTime)));
}
