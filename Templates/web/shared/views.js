// Shows what the API answers, with a loading, an empty and an error state.
import { api, pauseMillisecondsAfter, Setback } from './api.js';
import { fill, h, hint } from './dom.js';
import { wordsOf } from './format.js';
import { button } from './forms.js';
import { t } from './language.js';

/** @typedef {import('./dom.js').Child} Child */
/** @typedef {HTMLElement & {reload: () => Promise<void>}} View */

/**
 * @template Item
 * @typedef {{heading: string, cell: (item: Item) => Child}} Column
 */

/** Someone who types has paused after this long. */
const pauseMilliseconds = 200;

let currentPage = new AbortController();

/** Ends the timers and maps of the page that is being left. */
export function leavePage() {
  currentPage.abort();
  currentPage = new AbortController();
}

/** @param {() => void} cleanUp */
export const onLeave = (cleanUp) => currentPage.signal.addEventListener('abort', cleanUp);

/**
 * Loads something and draws it. It draws again only when what it loads has changed. After a setback it keeps
 * what it shows, and tries again.
 * @template Value
 * @param {() => Promise<Value>} load
 * @param {(value: Value) => Child} draw
 * @param {{everySeconds?: number}} options With `everySeconds` it loads again and again, until the page is left.
 * @returns {View}
 */
export function live(load, draw, { everySeconds } = {}) {
  const content = h('div', {}, h('p', { class: 'hint', role: 'status' }, t('Loading…')));
  const problem = h('div');
  const { signal } = currentPage;
  let shownJSON = '';
  /** @type {Setback[]} Those in a row, the newest first. */
  let setbacks = [];

  /** @param {unknown} error */
  function showProblem(error) {
    if (!shownJSON) fill(content);
    content.classList.add('stale');
    if (problem.firstChild) return;
    fill(problem, h('p', { class: 'problem', role: 'alert' }, wordsOf(error)), button(t('Try again'), reload, 'retry'));
  }

  async function reload() {
    try {
      const value = await load();
      const json = JSON.stringify(value);
      setbacks = [];
      fill(problem);
      content.classList.remove('stale');
      if (signal.aborted || json === shownJSON) return;
      shownJSON = json;
      fill(content, draw(value));
    } catch (error) {
      setbacks = error instanceof Setback ? [error, ...setbacks] : [];
      showProblem(error);
    }
  }

  async function keepLoading() {
    if (signal.aborted) return;
    await reload();
    if (everySeconds) {
      // A view that watches, such as the requests for help, slows down only as far as the server asks.
      setTimeout(keepLoading, Math.max(everySeconds, setbacks[0]?.retryAfterSeconds ?? 0) * 1000);
    } else if (setbacks.length && content.isConnected) {
      setTimeout(keepLoading, pauseMillisecondsAfter(setbacks[0], setbacks.length));
    }
  }

  keepLoading();
  return Object.assign(h('div', {}, problem, content), { reload });
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {Column<Item>[]} columns
 * @param {string} empty What to say when there are no items.
 */
export function table(items, columns, empty) {
  if (!items.length) return hint(empty);
  /** @param {Item} item */
  const cellsOf = (item) => columns.map(({ heading, cell }) => h('td', { 'data-name': heading }, cell(item)));
  const rows = items.map((item) => h('tr', {}, cellsOf(item)));
  const headings = columns.map(({ heading }) => (heading ? h('th', { scope: 'col' }, heading) : h('td')));
  return h('table', {}, h('thead', {}, h('tr', {}, headings)), h('tbody', {}, rows));
}

/**
 * A list of the API as a table, page by page.
 * @template Item
 * @param {string | (() => string)} path With its `?`.
 * @param {Column<Item>[]} columns
 * @param {string} empty What to say when there are no items.
 * @param {{everySeconds?: number}} [options]
 */
export function list(path, columns, empty, options) {
  const currentPath = () => (typeof path === 'string' ? path : path());
  let pagesWanted = 1;

  /** A scope can leave a page empty although more follow, so such a page does not count. */
  async function load() {
    /** @type {Api.List<Item>} */
    let page = await api(`GET ${currentPath()}`);
    const items = [...page.items];
    let pagesFound = items.length ? 1 : 0;
    while (pagesFound < pagesWanted && page.next) {
      page = await api(`GET ${currentPath()}&cursor=${page.next}`);
      items.push(...page.items);
      if (page.items.length) pagesFound += 1;
    }
    return { items, next: page.next };
  }

  function showMore() {
    pagesWanted += 1;
    return view.reload();
  }

  /** @param {Api.List<Item>} loaded */
  const draw = ({ items, next }) => [table(items, columns, empty), next && button(t('Show more'), showMore)];

  /** @type {View} */
  const view = live(load, draw, options);
  return view;
}

/**
 * A search field over a list.
 * @template Item
 * @param {string} label
 * @param {string | ((text: string) => string)} path With its `?`. It may depend on the text that is searched for.
 * @param {Column<Item>[]} columns
 * @param {string} empty What to say when there are no items.
 * @returns {View}
 */
export function searchable(label, path, columns, empty) {
  const box = h('input', { type: 'search', 'aria-label': label, placeholder: label });
  function searchPath() {
    const text = encodeURIComponent(box.value.trim());
    const base = typeof path === 'string' ? path : path(text);
    return `${base}&search=${text}`;
  }
  const view = list(searchPath, columns, empty);
  box.addEventListener('input', debounced(view.reload));
  return Object.assign(h('div', {}, box, view), { reload: view.reload });
}

/**
 * A function that runs `action` once the calls to it have paused.
 * @param {() => unknown} action
 */
export function debounced(action) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, pauseMilliseconds);
  };
}
