// Lets anyone write to the operator, with what the app knows of its own errors if they wish.
import { h, hint } from '../shared/dom.js';
import { wordsOf } from '../shared/format.js';
import { ask, input, textArea, tick } from '../shared/forms.js';
import { language, t } from '../shared/language.js';
import { post } from './outbox.js';

const mostErrorsKept = 10;
const longestError = 300;

/** @type {string[]} */
let errors = [];

/** @param {string} words */
function noteError(words) {
  errors = [...errors, `${new Date().toISOString()} ${words}`.slice(0, longestError)].slice(-mostErrorsKept);
}

export function collectErrors() {
  addEventListener('error', ({ message, filename, lineno }) => noteError(`${message} (${filename}:${lineno})`));
  addEventListener('unhandledrejection', ({ reason }) => noteError(wordsOf(reason)));
}

export function sendFeedback() {
  const permission = Reflect.get(window, 'Notification')?.permission;
  const facts = [navigator.userAgent, `${innerWidth}×${innerHeight}, ${language}, notifications: ${permission}`];
  const details = [...facts, ...errors].join('\n');
  const fields = [
    hint(t('This is not read at once. In an emergency, call the emergency number.')),
    textArea(t('Message'), 'text', { required: true, rows: 3, maxlength: 1000 }),
    input(t('How to answer you, if you like'), 'contact', { maxlength: 80 }),
    tick(t('This reports an error. Add these details:'), { name: 'isError' }),
    h('pre', { class: 'hint' }, details),
  ];
  ask(t('Send feedback'), fields, t('Send'), ({ text, contact, isError }) => {
    const body = { text, contact, details: isError ? details : undefined };
    post({ key: `feedback ${Date.now()}`, label: t('Feedback'), route: 'POST /v1/feedback', body });
  });
}
