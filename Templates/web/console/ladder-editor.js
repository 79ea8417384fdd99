// Edits the steps that follow a push: by which way, after how long, and unless what.
import { fill, h, hint, row, warning } from '../shared/dom.js';
import { button, field, select } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { conditionNames, wayNames } from './ways.js';

// The API takes no more.
const mostSteps = 10;
const longestWaitSeconds = 86400;

/** @type {Record<Api.Way, {label: string, step: Api.Step}>} */
const additions = {
  email: { label: t('Add an email'), step: { by: 'email' } },
  sms: { label: t('Add a text'), step: { by: 'sms', after: 60, unless: 'received' } },
  voice: { label: t('Add a call'), step: { by: 'voice', after: 180, unless: 'acknowledged' } },
};

const conditions = [
  { value: '', label: t('Always') },
  ...Object.entries(conditionNames).map(([value, label]) => ({ value, label })),
];

/** @param {Api.Step} step @param {() => void} onRemove */
function stepEditor(step, onRemove) {
  const after = h('input', { type: 'number', required: true, min: 0, max: longestWaitSeconds, value: step.after ?? 0 });
  const unless = select('unless', conditions, step.unless);
  const element = h('fieldset', { class: 'step' }, [
    h('legend', {}, wayNames[step.by]),
    row(field(t('Seconds after the push'), after), field(t('Condition'), unless), button(t('Remove'), onRemove)),
  ]);

  /** @returns {Api.Step} */
  function read() {
    const condition = /** @type {Api.Step['unless'] | ''} */ (unless.value);
    return { by: step.by, after: Number(after.value), unless: condition || undefined };
  }

  return { element, read };
}

/**
 * A template can be older than the server's settings. Such a step is dropped, so that it cannot block an alert.
 * @param {Api.Step[]} steps
 */
function droppedStepsWarning(steps) {
  const dropped = steps.filter((step) => !site.ways.includes(step.by));
  const ways = dropped.map((step) => wayNames[step.by]).join(', ');
  return ways && warning(t('This server is not set up for these steps, so they are left out: {ways}', { ways }));
}

/**
 * The element raises `input` at each change, also when a step is added or removed.
 * @param {Api.Step[]} initial
 */
export function ladderEditor(initial) {
  /** @type {Set<ReturnType<typeof stepEditor>>} */
  const editors = new Set();
  const lines = h('div');
  const addButtons = row(site.ways.map((way) => button(additions[way].label, () => add(additions[way].step))));
  const waitNote = hint(t('Someone with no working device does not wait for the first step.'));
  const element = h('div', {}, droppedStepsWarning(initial), lines, waitNote, addButtons);

  function redraw() {
    const shown = [...editors].map((editor) => editor.element);
    fill(lines, shown.length ? shown : hint(t('It goes by push alone, so someone with no device hears nothing.')));
    waitNote.hidden = !editors.size;
    addButtons.hidden = editors.size >= mostSteps;
    element.dispatchEvent(new Event('input', { bubbles: true }));
  }

  /** @param {Api.Step} step */
  function add(step) {
    const editor = stepEditor(step, () => {
      editors.delete(editor);
      redraw();
    });
    editors.add(editor);
    redraw();
  }

  for (const step of initial) {
    if (site.ways.includes(step.by)) add(step);
  }
  redraw();
  return { element, steps: () => [...editors].map((editor) => editor.read()) };
}
