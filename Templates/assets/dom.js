// Builds pages from nodes. Nothing here parses markup, so text from users and feeds stays text.
import { t, locale } from './language.js';

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[]} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} [attributes] Those that start with `on` are listeners.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (value || value === 0 || value === '') element.setAttribute(name, value === true ? '' : value);
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  const shown = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(...shown.map((child) => (child instanceof Node ? child : String(child))));
}

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) => h('section', { class: 'card' }, title && h('h2', {}, title), ...children);

/** @param {Child[]} children */
export const row = (...children) => h('div', { class: 'row' }, ...children);

/** @param {Child[]} children */
export const hint = (...children) => h('p', { class: 'hint' }, ...children);

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => h('label', { class: 'field' }, h('span', {}, label), control);

/** @param {string} label @param {string} name @param {Record<string, any>} [attributes] */
export const input = (label, name, attributes = {}) => field(label, h('input', { name, ...attributes }));

/** @param {Child} label @param {Record<string, any>} attributes */
export const tick = (label, attributes) =>
  h('label', { class: 'tick' }, h('input', { type: 'checkbox', ...attributes }), h('span', {}, label));

/** @param {string} name @param {[string | number, string][]} options @param {string | number} [chosen] */
export const select = (name, options, chosen) =>
  h('select', { name }, options.map(([value, label]) => h('option', { value, selected: value === chosen }, label)));

/** @param {string} text @param {'good' | 'bad' | 'warn' | ''} [tone] */
export const badge = (text, tone = '') => h('span', { class: `badge ${tone}` }, text);

/** @param {number} value */
export const number = (value) => value.toLocaleString(locale);

/** @param {string} time */
export const when = (time) => new Date(time).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'short' });

/** @param {string} time */
export function ago(time) {
  const minutes = Math.round((Date.now() - Date.parse(time)) / 60000);
  const words = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' });
  if (minutes < 1) return words.format(0, 'second');
  return minutes < 120 ? words.format(-minutes, 'minute') : words.format(-Math.round(minutes / 60), 'hour');
}

/** @param {string} text @param {boolean} [isProblem] Says something for a moment, also to a screen reader. */
export function toast(text, isProblem = false) {
  const note = h('p', { class: isProblem ? 'problem' : '' }, text);
  document.querySelector('#toasts')?.append(note);
  setTimeout(() => note.remove(), isProblem ? 12000 : 5000);
}

/** @param {unknown} error */
export const wordsOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * A button that takes no second click while its action runs.
 * @param {string} label @param {() => unknown} action @param {string} [style]
 */
export function button(label, action, style = '') {
  let isBusy = false;
  const onclick = async () => {
    if (isBusy) return;
    isBusy = true;
    try {
      await action();
    } catch (error) {
      toast(wordsOf(error), true);
    }
    isBusy = false;
  };
  return h('button', { type: 'button', class: style, onclick }, label);
}

/**
 * A form that shows what its action throws, and is not sent twice at once.
 * @param {Child[]} children @param {string} label
 * @param {(values: Record<string, string>, data: FormData) => unknown} action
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
    try {
      await action(Object.fromEntries([...data].map(([name, value]) => [name, String(value)])), data);
    } catch (error) {
      fill(problem, wordsOf(error));
    }
    element.ariaBusy = null;
  });
  return element;
}

/**
 * Asks in a dialog, which closes once `action` has succeeded. The focus starts on the way out.
 * @param {string} title @param {Child[]} children @param {string} label
 * @param {(values: Record<string, string>, data: FormData) => unknown} action
 */
export function ask(title, children, label, action, style = 'primary') {
  const dialog = h('dialog', { 'aria-label': title, onclose: () => dialog.remove() });
  const question = form(children, label, async (values, data) => {
    await action(values, data);
    dialog.close();
  }, style);
  const back = button(t('Go back'), () => dialog.close());
  back.autofocus = !question.querySelector('input, textarea, select');
  question.append(back);
  fill(dialog, h('h2', {}, title), question);
  document.body.append(dialog);
  dialog.showModal();
}
