// The page of a run: its figures and a live map.
import { fill, h, hint, linkButton, row, tiles, warning } from '../shared/dom.js';
import { ask, button, input, tickField } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { duration, kilometres } from '../shared/run-figures.js';
import { onLeave } from '../shared/views.js';
import { recall, remember } from './memory.js';
import { pinMap } from './pin-map.js';
import { currentRun, measure } from './run-record.js';
import { adoptOpenRun, changeState, finishRun, runStatus, startRun } from './run-recorder.js';

/** @typedef {import('./run-record.js').RunRecord} RunRecord */

/** The map is framed again after each such stretch. */
const reframeMetres = 50;

function askToStart() {
  const fields = [
    hint(t('A contact is told if you stop moving for 5 minutes, or are late. Keep this page open while you run.')),
    input(t('Their email or username'), 'contact'),
    input(t('Back within so many minutes'), 'minutes', { type: 'number', min: 1 }),
  ];
  ask(t('Start a run'), fields, t('Start'), ({ contact, minutes }) =>
    startRun({ contact: contact || undefined, back_within: Number(minutes) * 60 || undefined }));
}

/** @param {RunRecord} run */
function cautions(run) {
  return [
    runStatus.contactWarning,
    run.lacksContact && t('Your contact does not know of this run, and will not be told if you stop or are late.'),
    run.id && runStatus.isOffline && t('The run is kept on this phone. A contact may be told that you have stopped.'),
    runStatus.hasNoPosition && t('Your position is not available. Allow it in this site’s settings.'),
    run.isAdopted && t('This run began elsewhere. These figures are only of the part since.'),
  ].filter(Boolean);
}

/** @param {RunRecord | null} run */
function controlsFor(run) {
  if (!run) return row(button(t('Start a run'), askToStart, 'primary'), linkButton(t('My runs'), '/console#/runs'));
  /** @param {(run: RunRecord) => unknown} act */
  const onCurrent = (act) => () => act(currentRun() ?? run);
  const pauseOrResume = run.state === 'paused'
    ? button(t('Resume'), onCurrent((now) => changeState(now, 'recording')))
    : button(t('Pause'), onCurrent((now) => changeState(now, 'paused')));
  return h('div', { class: 'large pair' }, pauseOrResume, button(t('Finish'), onCurrent(finishRun), 'primary'));
}

export function runPage() {
  const heading = h('h1', {}, t('Runs'));
  if (!recall('me') && !currentRun()) return [heading, row(linkButton(t('Sign in'), '#/sign-in', 'primary'))];
  const notes = h('div', { role: 'alert' });
  const figures = h('div');
  const controls = h('div');
  const map = pinMap();
  const speaks = h('input', { type: 'checkbox', checked: !recall('mute') });
  speaks.addEventListener('change', () => remember('mute', !speaks.checked));
  /** @type {string | undefined} */
  let shownState = '';

  function draw() {
    const run = currentRun();
    if (run?.state !== shownState) fill(controls, controlsFor(run));
    shownState = run?.state;
    const words = run ? cautions(run) : [];
    // A screen reader would read the same words again.
    if (words.join('') !== notes.textContent) fill(notes, words.map((text) => warning(text)));
    if (!run) {
      fill(figures);
      return;
    }
    const { distance, duration: seconds, splits, lines } = measure(run);
    fill(figures, tiles([
      { label: t('Distance'), value: kilometres(distance) },
      { label: t('Duration'), value: duration(seconds) },
      { label: t('Last kilometre'), value: duration(splits[splits.length - 1] ?? null) },
    ]));
    map.show({ here: lines.flat().pop(), lines, framing: `${run.startedAt} ${Math.round(distance / reframeMetres)}` });
  }

  addEventListener('run', draw);
  onLeave(() => removeEventListener('run', draw));
  draw();
  adoptOpenRun().catch(() => undefined);
  return [heading, notes, figures, controls, map.element, tickField(t('Speak each kilometre'), speaks)];
}
