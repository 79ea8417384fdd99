// A resident's answer to "Are you safe?", and the request for help.
import { badge, fill, h, hint } from '../shared/dom.js';
import { attachment, fileField } from '../shared/files.js';
import { clockTime, wordsOf } from '../shared/format.js';
import { ask, button, input, textArea, tick } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { unvouchedBadge } from '../shared/names.js';
import { asDevice } from './device.js';
import { answerKey } from './help.js';
import { recall, remember } from './memory.js';
import { post, waitingLetters } from './outbox.js';
import { placeFacts } from './place-lines.js';
import { bestPosition, indoors } from './whereabouts.js';

/** A request that answers no alert is remembered among the answers under this name. */
const ownRequest = 'request';

/** @param {string} key @returns {Promise<import('./outbox.js').Letter | undefined>} The letter, if it is late. */
async function firstTryOf(key) {
  for (;;) {
    const letter = waitingLetters().find((waiting) => waiting.key === key);
    if (!letter || letter.isLate) return letter;
    await new Promise((resolve) => addEventListener('outbox', resolve, { once: true }));
  }
}

/**
 * Sends a call for help at once, and again with the position, which can take long to find.
 * @param {{key: string, label: string, route: string, body: object}} call
 * @param {() => boolean} isStillNeeded
 */
async function callAndLocate(call, isStillNeeded) {
  const letter = { ...call, secret: recall('device')?.secret, isUrgent: true, isCall: true };
  post(letter);
  const point = await bestPosition().catch(() => undefined);
  const location = { ...point, time: new Date().toISOString() };
  const unsent = await firstTryOf(call.key);
  if (!point || !isStillNeeded()) return;
  if (unsent) post({ ...unsent, body: { ...call.body, location } });
  else post({ ...letter, isQuiet: true, body: { ...call.body, photo: undefined, location } });
}

/** A request can arrive late, and a fix tells no floor, so the text says when and where it was written. */
function circumstances() {
  const { building, floor } = indoors() ?? {};
  return [placeFacts({ building, floor }), clockTime(Date.now())].filter(Boolean).join(' · ');
}

export function askForHelp() {
  const fields = [
    hint(t('Responders get your position. If a life is at risk, also call the emergency number.')),
    input(t('Name'), 'name', { value: recall('name'), maxlength: 100 }),
    textArea(t('What do you need?'), 'text', { rows: 2, maxlength: 500 }),
    fileField(t('Photo'), 'image/*'),
  ];
  ask(t('Ask for help'), fields, t('Yes, get help'), async ({ name, text }, data) => {
    const body = { name, text: `${text} (${circumstances()})`.trim(), photo: await attachment(data) };
    remember('answers', { ...recall('answers'), [ownRequest]: 'help' });
    const call = { key: answerKey(ownRequest), label: t('Ask for help'), route: 'POST /v1/help-requests', body };
    callAndLocate(call, () => recall('answers')?.[ownRequest] === 'help');
  }, 'danger');
}

/** @param {string} alertID */
function safeList(alertID) {
  const found = h('ul', { class: 'items' });
  const box = h('input', { type: 'search', 'aria-label': t('Name') });
  async function search() {
    try {
      /** @type {Api.List<Api.CheckIn>} */
      const safe = await asDevice(`GET /v1/alerts/${alertID}/safe?search=${encodeURIComponent(box.value)}`);
      fill(found, safe.items.map((checkIn) => h('li', {}, checkIn.name, unvouchedBadge(checkIn))));
    } catch (error) {
      fill(found, h('li', { class: 'problem' }, wordsOf(error)));
    }
  }
  box.addEventListener('input', search);
  return h('details', { ontoggle: search }, h('summary', {}, t('Who is safe?')), box, found);
}

/**
 * The two answers, and the details that can go with them.
 * @param {string} alertID
 */
export function checkInPanel(alertID) {
  const details = h('form', {}, [
    input(t('Name'), 'name', { value: recall('name'), maxlength: 100 }),
    tick(t('Show me on the list of those who are safe'), { name: 'listed' }),
    fileField(t('Photo'), 'image/*'),
  ]);
  details.addEventListener('submit', (event) => event.preventDefault());
  const state = h('p', { role: 'status' });
  const key = answerKey(alertID);
  const currentAnswer = () => recall('answers')?.[alertID];

  function showAnswer() {
    const isUnsent = waitingLetters().some((letter) => letter.key === key && !letter.isQuiet);
    if (isUnsent) fill(state, badge(t('Your answer has not arrived yet.'), 'warn'));
    else if (currentAnswer() === 'safe') fill(state, badge(t('You answered that you are safe.'), 'good'));
    else fill(state, currentAnswer() === 'help' && badge(t('You asked for help.'), 'bad'));
  }

  /** @param {'safe' | 'help'} status @param {string} label */
  async function answer(status, label) {
    const data = new FormData(details);
    const name = String(data.get('name'));
    const body = { status, name, listed: data.has('listed'), photo: await attachment(data) };
    const letter = { key, label, route: `POST /v1/alerts/${alertID}/check-ins`, body };
    remember('name', name);
    remember('answers', { ...recall('answers'), [alertID]: status });
    if (status === 'help') callAndLocate(letter, () => currentAnswer() === 'help');
    else post({ ...letter, secret: recall('device')?.secret, isUrgent: true });
  }

  addEventListener('outbox', showAnswer);
  showAnswer();
  const buttons = h('div', { class: 'large pair', role: 'group', 'aria-label': t('Are you safe?') }, [
    button(t('I am safe'), () => answer('safe', t('I am safe')), 'primary'),
    button(t('I need help'), () => answer('help', t('I need help')), 'danger'),
  ]);
  return { answers: h('div', {}, state, buttons), details: h('div', {}, details, safeList(alertID)) };
}
