// Talks to the API.
import { language, t } from './language.js';
import { refusalWords } from './refusal-words.js';

/** A read whose answer has not begun by then has failed. A write may still succeed, so it is seldom given up. */
const readPatienceMilliseconds = 30000;
const bodyPatienceMilliseconds = 60000;

/** The pause between tries doubles up to this. */
const longestPauseSeconds = 60;

const forbidden = 403;
const tooManyRequests = 429;
const firstServerError = 500;

/** An answer that trying again will not change. */
class Refusal extends Error {
  /** @param {string} words @param {string | undefined} code */
  constructor(words, code) {
    super(words);
    this.code = code;
  }
}

/** @param {unknown} error @param {string} code One of the API's stable codes. */
export const isRefusal = (error, code) => error instanceof Refusal && error.code === code;

/** A failure that may pass: the server is busy, or it cannot be reached. */
export class Setback extends Error {
  /**
   * @param {'busy' | 'unreachable'} reason
   * @param {{detail?: string, retryAfterSeconds?: number}} [answer] What the server has said.
   */
  constructor(reason, answer = {}) {
    const words = reason === 'busy' ? t('The server is busy or not answering.') : t('The server cannot be reached.');
    super(answer.detail || words);
    this.reason = reason;
    this.retryAfterSeconds = answer.retryAfterSeconds ?? 0;
  }
}

/**
 * How long to wait before another try. Chance adds up to a half, so that a crowd does not come back all at once.
 * @param {unknown} error
 * @param {number} failures How many tries in a row have failed.
 */
export function pauseMillisecondsAfter(error, failures) {
  const askedSeconds = error instanceof Setback ? error.retryAfterSeconds : 0;
  const ownSeconds = Math.min(2 ** failures, longestPauseSeconds);
  return Math.max(askedSeconds, ownSeconds) * (1 + Math.random() / 2) * 1000;
}

/**
 * Repeats a request for as long as it meets setbacks. It must be safe to send twice.
 * @template Answer
 * @param {() => Promise<Answer>} request
 * @param {(setback: Setback) => void} [onFirstSetback]
 * @returns {Promise<Answer>}
 */
export async function persistently(request, onFirstSetback) {
  for (let tries = 1; ; tries += 1) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof Setback)) throw error;
      if (tries === 1) onFirstSetback?.(error);
      await new Promise((resolve) => setTimeout(resolve, pauseMillisecondsAfter(error, tries)));
    }
  }
}

/**
 * The patience covers the body too, since a connection can stall after the headers.
 * @param {string} path
 * @param {RequestInit} request
 * @param {boolean} mayGiveUp
 */
async function send(path, request, mayGiveUp) {
  const patience = new AbortController();
  let timer = mayGiveUp ? setTimeout(() => patience.abort(), readPatienceMilliseconds) : undefined;
  try {
    const response = await fetch(path, { ...request, signal: patience.signal });
    // A large answer may take long on a weak connection, and is not stalled for that.
    clearTimeout(timer);
    if (mayGiveUp) timer = setTimeout(() => patience.abort(), bodyPatienceMilliseconds);
    return { response, answer: await response.json().catch(() => undefined) };
  } catch {
    throw new Setback(patience.signal.aborted ? 'busy' : 'unreachable');
  } finally {
    clearTimeout(timer);
  }
}

/**
 * @template Answer
 * @param {string} path
 * @param {RequestInit & {headers: Record<string, string>}} request
 * @returns {Promise<Answer>}
 */
async function answerTo(path, request, isRepeatable = false) {
  const isRead = request.method === 'GET';
  const { response, answer } = await send(path, request, isRead || isRepeatable);
  // An answer that breaks off, or the page of a network's sign-in portal, must not pass for an empty one.
  if (response.ok && isRead && answer === undefined) throw new Setback('unreachable');
  if (response.ok) return answer ?? {};

  /** @type {{code?: string, detail?: string}} */
  const problem = answer ?? {};
  if (response.status === tooManyRequests || response.status >= firstServerError) {
    // Which allowance a read has used up is of no use to the reader.
    const detail = isRead && response.status === tooManyRequests ? undefined : problem.detail;
    throw new Setback('busy', { detail, retryAfterSeconds: Number(response.headers.get('Retry-After')) || 0 });
  }
  if (problem.code === 'unauthenticated') {
    dispatchEvent(new Event(request.headers.Authorization ? 'unknowndevice' : 'signedout'));
  }
  if (response.status === forbidden && problem.code === 'second_factor_required') {
    dispatchEvent(new Event('roleslocked'));
  }
  throw new Refusal(refusalWords(response.status, problem), problem.code);
}

/**
 * Sends a request, and throws an error in words for the reader if it fails. Name the answer's type where you keep it.
 * @template [Answer=unknown]
 * @param {string} route Such as `POST /v1/alerts`.
 * @param {object} [body] JSON, or a file.
 * @param {Record<string, string>} [headers]
 * @param {{isRepeatable?: boolean}} options A write that can be sent again is given up as a read is.
 * @returns {Promise<Answer>}
 */
export function api(route, body, headers = {}, { isRepeatable } = {}) {
  const [method, path] = route.split(' ');
  return answerTo(path, {
    method,
    body: body instanceof Blob ? body : JSON.stringify(body),
    headers: { 'X-Requested-With': 'tocsin', ...headers },
  }, isRepeatable);
}

/** A header that has the server write in the page's language, which the reader may have chosen over the browser's. */
export const languageHeader = { 'Accept-Language': language };

/**
 * Reads what is the same for everyone. Without the session's cookie it counts against no allowance of the reader's.
 * The browser keeps the answer, and asks by its `ETag` whether it has changed.
 * @template [Answer=unknown]
 * @param {string} path
 * @returns {Promise<Answer>}
 */
export const readPublic = (path) => answerTo(path, { method: 'GET', headers: {}, credentials: 'omit' });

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

/**
 * The items on all pages of a list.
 * @template [Item=unknown]
 * @param {string} path With its `?`.
 * @returns {Promise<Item[]>}
 */
export async function allItemsAt(path) {
  /** @type {Api.List<Item>} */
  let page = await api(`GET ${path}`);
  const items = [...page.items];
  while (page.next) {
    page = await api(`GET ${path}&cursor=${page.next}`);
    items.push(...page.items);
  }
  return items;
}

/** A header that makes a request safe to send again. */
export const idempotencyHeader = () => ({ 'Idempotency-Key': crypto.getRandomValues(new Uint32Array(4)).join('-') });
