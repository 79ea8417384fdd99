// Talks to the API.
import { t } from './language.js';

/**
 * Sends a request, and throws an error in words for the reader if it fails. Name the answer's type where you keep it.
 * @template [Answer=unknown]
 * @param {string} route Such as `POST /v1/alerts`.
 * @param {object} [body] JSON, or a file.
 * @param {Record<string, string>} [headers]
 * @returns {Promise<Answer>}
 */
export async function api(route, body, headers = {}) {
  const [method, path] = route.split(' ');
  const request = {
    method,
    body: body instanceof Blob ? body : JSON.stringify(body),
    headers: { 'X-Requested-With': 'tocsin', ...headers },
  };
  const response = await fetch(path, request).catch(() => {
    throw new Error(t('The server cannot be reached.'));
  });
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;

  /** @type {{code?: string, detail?: string}} */
  const problem = answer;
  if (problem.code === 'unauthenticated') {
    dispatchEvent(new Event(headers.Authorization ? 'unknowndevice' : 'signedout'));
  }
  if (problem.code === 'wrong_credentials') throw new Error(t('The name or the password is wrong.'));
  throw new Error(problem.detail || response.statusText);
}

/**
 * The items on the first page of a list.
 * @template [Item=unknown]
 * @param {string} path
 * @returns {Promise<Item[]>}
 */
export async function itemsAt(path) {
  /** @type {Api.List<Item>} */
  const page = await api(`GET ${path}`);
  return page.items;
}

/** A header that makes a request safe to send again. */
export const idempotencyHeader = () => ({ 'Idempotency-Key': crypto.getRandomValues(new Uint32Array(4)).join('-') });
