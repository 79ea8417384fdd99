// Builds pages from nodes. Nothing here parses markup, so text from users and feeds stays text.

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | (() => unknown)>} Attributes */

const toastMilliseconds = 5000;
const problemToastMilliseconds = 12000;

/**
 * Makes an element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes] A function is a listener, as in `onclick`. False, null and undefined set nothing.
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice('on'.length), value);
    else if (value === true) element.setAttribute(name, '');
    else if (value || value === 0 || value === '') element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children. False, null, undefined and empty text are left out.
 * @param {Element} element
 * @param {Child[]} children
 */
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

/** @param {Child[]} children */
export const warning = (...children) => h('p', { class: 'warning' }, ...children);

/** @param {string} text @param {'good' | 'bad' | 'warn' | ''} [tone] */
export const badge = (text, tone = '') => h('span', { class: `badge ${tone}` }, text);

/** @param {string} label @param {string} href @param {'primary' | 'danger'} [style] */
export const linkButton = (label, href, style) => h('a', { class: style ? `button ${style}` : 'button', href }, label);

/** @param {HTMLLIElement[]} lines @param {string} empty What to say when there are none. */
export const itemList = (lines, empty) => (lines.length ? h('ul', { class: 'items' }, lines) : hint(empty));

/** @typedef {{label: Child, value: string, isAlarming?: boolean}} Tile */

/** @param {Tile[]} figures */
export function tiles(figures) {
  const boxes = figures.map(({ label, value, isAlarming }) =>
    h('div', { class: isAlarming && 'alarming' }, h('dt', {}, label), h('dd', {}, value)));
  return h('dl', { class: 'tiles' }, boxes);
}

/**
 * Says something for a moment, also to a screen reader.
 * @param {string} text
 * @param {boolean} [isProblem]
 */
export function toast(text, isProblem = false) {
  const note = h('p', { class: isProblem ? 'problem' : '' }, text);
  document.querySelector('#toasts')?.append(note);
  setTimeout(() => note.remove(), isProblem ? problemToastMilliseconds : toastMilliseconds);
}

/** @param {Child[]} children */
export const problemNote = (...children) => h('p', { class: 'problem' }, ...children);
