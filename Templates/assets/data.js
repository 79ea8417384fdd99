// Talks to the API, and shows what it answers with a loading, an empty and an error state.
import { button, fill, h, hint, wordsOf } from './dom.js';
import { t } from './language.js';

/** @typedef {Record<string, any>} Item An object of the API, as /openapi.json describes it. */

/**
 * @param {string} route Such as `POST /v1/alerts`.
 * @param {object} [body] JSON, or a file.
 * @param {Record<string, string>} [headers]
 * @returns {Promise<Item>}
 */
export async function api(route, body, headers = {}) {
  const [method, path] = route.split(' ');
  const content = body instanceof Blob ? body : JSON.stringify(body);
  const response = await fetch(path, { method, body: content, headers: { 'X-Requested-With': 'tocsin', ...headers } })
    .catch(() => Promise.reject(new Error(t('The server cannot be reached.'))));
  const answer = await response.json().catch(() => ({}));
  if (answer.code === 'unauthenticated') dispatchEvent(new Event(headers.Authorization ? 'unknowndevice' : 'signedout'));
  if (response.ok) return answer;
  const known = answer.code === 'wrong_credentials' && t('The name or the password is wrong.');
  throw new Error(known || answer.detail || response.statusText);
}

/** A header that makes a request safe to send again. */
export const once = () => ({ 'Idempotency-Key': crypto.getRandomValues(new Uint32Array(4)).join('-') });

let page = new AbortController();

/** Ends the timers and maps of the page that is being left. */
export function leavePage() {
  page.abort();
  page = new AbortController();
}

/** @param {() => void} cleanUp */
export const onLeave = (cleanUp) => page.signal.addEventListener('abort', cleanUp);

/**
 * Loads something and draws it. With `seconds` it does so again and again, and draws only when it has changed.
 * @template Value
 * @param {() => Promise<Value>} load
 * @param {(value: Value) => import('./dom.js').Child} draw
 */
export function live(load, draw, seconds = 0) {
  const content = h('div', {}, h('p', { class: 'hint', role: 'status' }, t('Loading…')));
  const problem = h('div');
  const { signal } = page;
  let shown = '';
  const reload = async () => {
    try {
      const value = await load();
      fill(problem);
      if (signal.aborted || shown === JSON.stringify(value)) return;
      shown = JSON.stringify(value);
      fill(content, draw(value));
    } catch (error) {
      if (!shown) fill(content);
      if (problem.firstChild) return;
      fill(problem, h('p', { class: 'problem', role: 'alert' }, wordsOf(error)), button(t('Try again'), reload));
    }
  };
  const repeat = async () => {
    await reload();
    if (seconds && !signal.aborted) setTimeout(() => signal.aborted || repeat(), seconds * 1000);
  };
  repeat();
  return Object.assign(h('div', {}, problem, content), { reload });
}

/** @typedef {[string, (item: Item) => import('./dom.js').Child]} Column */

/** @param {Item[]} items @param {Column[]} columns @param {string} empty */
export function table(items, columns, empty) {
  if (!items.length) return hint(empty);
  const rows = items.map((item) => h('tr', {}, columns.map(([name, cell]) => h('td', { 'data-name': name }, cell(item)))));
  const head = columns.map(([name]) => (name ? h('th', { scope: 'col' }, name) : h('td')));
  return h('table', {}, h('thead', {}, h('tr', {}, head)), h('tbody', {}, rows));
}

/**
 * A list of the API as a table, page by page.
 * @param {() => string} path With its `?`. @param {Column[]} columns @param {string} empty
 */
export function list(path, columns, empty, seconds = 0) {
  let pages = 1;
  const load = async () => {
    /** @type {Item} */
    let all = await api(`GET ${path()}`);
    for (let count = 1; count < pages && all.next; count += 1) {
      const more = await api(`GET ${path()}&cursor=${all.next}`);
      all = { items: [...all.items, ...more.items], next: more.next };
    }
    return all;
  };
  /** @type {ReturnType<typeof live>} */
  const view = live(load, ({ items, next }) => [
    table(items, columns, empty),
    next && button(t('Show more'), () => {
      pages += 1;
      return view.reload();
    }),
  ], seconds);
  return view;
}

/**
 * A search field over a list.
 * @param {string} label @param {string | ((text: string) => string)} path With its `?`.
 * @param {Column[]} columns @param {string} empty
 */
export function searchable(label, path, columns, empty) {
  const box = h('input', { type: 'search', 'aria-label': label, placeholder: label });
  const text = () => encodeURIComponent(box.value.trim());
  const view = list(() => `${typeof path === 'string' ? path : path(text())}&search=${text()}`, columns, empty);
  box.addEventListener('input', settled(view.reload));
  return Object.assign(h('div', {}, box, view), { reload: view.reload });
}

/** @param {() => unknown} action Runs once the calls have paused. */
export function settled(action) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, 200);
  };
}
