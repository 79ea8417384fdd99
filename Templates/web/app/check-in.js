// A resident's answer to "Are you safe?", and the request for help.
import { badge, fill, h, hint, row } from '../shared/dom.js';
import { attachment, fileField } from '../shared/files.js';
import { wordsOf } from '../shared/format.js';
import { ask, button, input, textArea, tick } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { unvouchedBadge } from '../shared/names.js';
import { currentPosition } from '../shared/position.js';
import { asDevice } from './device.js';
import { showCallOutcome } from './help.js';
import { recall, remember } from './memory.js';

/**
 * Sends a call for help at once, and again with the position, which can take long to find.
 * @param {string} route
 * @param {object} body
 * @returns {Promise<boolean>} Whether the first request arrived.
 */
async function callAndLocate(route, body, isStillNeeded = () => true) {
  async function sendPosition() {
    const location = await currentPosition();
    if (isStillNeeded()) await asDevice(route, { ...body, photo: undefined, location });
  }
  const hasArrived = await showCallOutcome(asDevice(route, body));
  if (hasArrived) sendPosition().catch(() => undefined);
  return hasArrived;
}

export function askForHelp() {
  const fields = [
    hint(t('Responders get your position. If a life is at risk, also call the emergency number.')),
    input(t('Name'), 'name', { value: recall('name') }),
    textArea(t('What do you need?'), 'text', { rows: 2 }),
    fileField(t('Photo'), 'image/*'),
  ];
  ask(t('Ask for help'), fields, t('Yes, get help'), async ({ name, text }, data) => {
    const hasArrived = await callAndLocate('POST /v1/help-requests', { name, text, photo: await attachment(data) });
    // An error keeps the form open, with its text.
    if (!hasArrived) throw new Error(t('Your request was not sent'));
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

/** @param {string} alertID */
export function checkInPanel(alertID) {
  const details = h('form', {}, [
    input(t('Name'), 'name', { value: recall('name') }),
    tick(t('Show me on the list of those who are safe'), { name: 'listed' }),
    fileField(t('Photo'), 'image/*'),
  ]);
  details.addEventListener('submit', (event) => event.preventDefault());
  const state = h('p', { role: 'status' });
  const currentAnswer = () => recall('answers')?.[alertID];

  function showAnswer() {
    if (currentAnswer() === 'safe') fill(state, badge(t('You answered that you are safe.'), 'good'));
    else if (currentAnswer() === 'help') fill(state, badge(t('You asked for help.'), 'bad'));
  }

  /** @param {'safe' | 'help'} status */
  async function answer(status) {
    const data = new FormData(details);
    const name = String(data.get('name'));
    const body = { status, name, listed: data.has('listed'), photo: await attachment(data) };
    const route = `POST /v1/alerts/${alertID}/check-ins`;
    if (status === 'help') {
      const hasArrived = await callAndLocate(route, body, () => currentAnswer() === 'help');
      if (!hasArrived) return;
    } else {
      await asDevice(route, body);
    }
    remember('name', name);
    remember('answers', { ...recall('answers'), [alertID]: status });
    showAnswer();
  }

  showAnswer();
  const buttons = row(
    button(t('I am safe'), () => answer('safe'), 'primary'),
    button(t('I need help'), () => answer('help'), 'danger'),
  );
  return h('div', {}, h('h3', {}, t('Are you safe?')), buttons, state, details, safeList(alertID));
}
