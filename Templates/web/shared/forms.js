// Controls, forms, and dialogs that ask something.
import { fill, h, row, toast } from './dom.js';
import { wordsOf } from './format.js';
import { chooseLanguage, language, languages, t } from './language.js';

/** @typedef {import('./dom.js').Attributes} Attributes */
/** @typedef {import('./dom.js').Child} Child */
/** @typedef {{value: string | number, label: string}} Choice */
/** @typedef {(values: Record<string, string>, data: FormData) => unknown} Submit */

const mostFieldsFocused = 3;

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h('label', { class: 'field' }, h('span', {}, label), control);

/** @param {string} label @param {string} name @param {Attributes} [attributes] */
export const input = (label, name, attributes = {}) => field(label, h('input', { name, ...attributes }));

/** @param {string} label @param {string} name @param {Attributes} [attributes] @param {string | null} [text] */
export const textArea = (label, name, attributes = {}, text = '') =>
  field(label, h('textarea', { name, ...attributes }, text));

/** @param {Child} label @param {HTMLInputElement} box */
export const tickField = (label, box) => h('label', { class: 'tick' }, box, h('span', {}, label));

/**
 * A checkbox, or a radio button if the attributes give that type.
 * @param {Child} label
 * @param {Attributes} attributes
 */
export const tick = (label, attributes) => tickField(label, h('input', { type: 'checkbox', ...attributes }));

/** @param {string} name @param {Choice[]} choices @param {string | number | null} [chosen] */
export function select(name, choices, chosen) {
  const options = choices.map(({ value, label }) => h('option', { value, selected: value === chosen }, label));
  return h('select', { name }, options);
}

export function languagePicker() {
  const choices = languages.map(({ tag, name }) => ({ value: tag, label: name }));
  const picker = select('language', choices, language);
  picker.ariaLabel = t('Language');
  picker.addEventListener('change', () => chooseLanguage(picker.value));
  return picker;
}

/**
 * A button that shows what its action throws, and takes no second click while the action runs.
 * @param {string} label
 * @param {() => unknown} action
 */
export function button(label, action, style = '') {
  let isBusy = false;
  async function onclick() {
    if (isBusy) return;
    isBusy = true;
    try {
      await action();
    } catch (error) {
      toast(wordsOf(error), true);
    }
    isBusy = false;
  }
  return h('button', { type: 'button', class: style, onclick }, label);
}

/**
 * A form that shows what its action throws, and is not sent twice at once.
 * @param {Child[]} children
 * @param {string} label The label of its button.
 * @param {Submit} action
 */
export function form(children, label, action, style = 'primary') {
  const problem = h('p', { class: 'problem', role: 'alert' });
  const element = h('form', {}, ...children, problem, h('button', { class: style }, label));
  element.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = 'true';
    fill(problem);
    const data = new FormData(element);
    const values = Object.fromEntries([...data].map(([name, value]) => [name, String(value)]));
    try {
      await action(values, data);
    } catch (error) {
      fill(problem, wordsOf(error));
    }
    element.ariaBusy = null;
  });
  return element;
}

/**
 * Asks in a dialog, which closes once `action` has succeeded. With no field to fill, the focus starts on the way out.
 * @returns {HTMLButtonElement} Its button.
 * @param {string} title
 * @param {Child[]} children
 * @param {string} label The label of its button.
 * @param {Submit} action
 */
export function ask(title, children, label, action, style = 'primary') {
  const dialog = h('dialog', { 'aria-label': title });
  dialog.addEventListener('close', () => dialog.remove());
  /** @param {Record<string, string>} values @param {FormData} data */
  async function actAndClose(values, data) {
    await action(values, data);
    dialog.close();
  }
  const question = form(children, label, actAndClose, style);
  const back = button(t('Go back'), () => dialog.close());
  const fieldCount = question.querySelectorAll('input, textarea, select').length;
  // A phone's keyboard would cover most of a long form.
  back.autofocus = fieldCount === 0 || fieldCount > mostFieldsFocused;
  const [problem, confirm] = [...question.children].slice(-2);
  // The buttons stay in view, however long the question is.
  question.append(h('footer', {}, problem, row(confirm, back)));
  fill(dialog, h('h2', {}, title), question);
  document.body.append(dialog);
  dialog.showModal();
  return /** @type {HTMLButtonElement} */ (confirm);
}
