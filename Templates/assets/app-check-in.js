// A resident's answer to "Are you safe?", and the request for help.
import { asDevice, position, recall, remember } from './app-device.js';
import { reportCall } from './app-help.js';
import { ask, badge, button, field, fill, h, hint, input, row, tick } from './dom.js';
import { attached, fileField } from './files.js';
import { t } from './language.js';

/** @typedef {import('./data.js').Item} Item */

/** @param {string} route @param {Item} body It goes at once, and again with the position, which can take long. */
async function sendAndLocate(route, body, isStillTrue = () => true) {
  const answer = await reportCall(asDevice(route, body));
  if (answer) position().then((location) => (isStillTrue() ? asDevice(route, { ...body, photo: undefined, location }) : {})).catch(() => undefined);
  return answer;
}

export const askForHelp = () => ask(t('Ask for help'), [
  hint(t('Responders get your position. If a life is at risk, also call the emergency number.')),
  input(t('Name'), 'name', { value: recall('name') }), field(t('What do you need?'), h('textarea', { name: 'text', rows: 2 })), fileField(t('Photo'), 'image/*'),
], t('Yes, get help'), async ({ name, text }, data) => {
  // The form stays open with its text if the request did not arrive.
  if (!await sendAndLocate('POST /v1/help-requests', { name, text, photo: await attached(data) })) throw new Error(t('Your request was not sent'));
}, 'danger');

/** @param {string} id The alert's. */
function safeList(id) {
  const found = h('ul', { class: 'items' });
  const box = h('input', { type: 'search', 'aria-label': t('Name') });
  const search = () => asDevice(`GET /v1/alerts/${id}/safe?search=${encodeURIComponent(box.value)}`)
    .then(({ items }) => fill(found, items.map((/** @type {Item} */ one) => h('li', {}, one.name))), () => fill(found));
  box.addEventListener('input', search);
  return h('details', { ontoggle: search }, h('summary', {}, t('Who is safe?')), box, found);
}

/** @param {Item} alert */
export function checkIn({ id }) {
  const details = h('form', {}, input(t('Name'), 'name', { value: recall('name') }), tick(t('Show me on the list of those who are safe'), { name: 'listed' }), fileField(t('Photo'), 'image/*'));
  details.addEventListener('submit', (event) => event.preventDefault());
  const state = h('p', { role: 'status' });
  const current = () => recall('answers')?.[id];
  const show = () => fill(state, current() && (current() === 'safe' ? badge(t('You answered that you are safe.'), 'good') : badge(t('You asked for help.'), 'bad')));
  /** @param {string} status */
  const answer = async (status) => {
    const data = new FormData(details);
    const body = { status, name: data.get('name'), listed: data.has('listed'), photo: await attached(data) };
    const route = `POST /v1/alerts/${id}/check-ins`;
    const reply = await (status === 'help' ? sendAndLocate(route, body, () => current() === 'help') : asDevice(route, body));
    if (!reply) return;
    remember('name', body.name);
    remember('answers', { ...recall('answers'), [id]: status });
    show();
  };
  show();
  return h('div', {}, h('h3', {}, t('Are you safe?')),
    row(button(t('I am safe'), () => answer('safe'), 'primary'), button(t('I need help'), () => answer('help'), 'danger')), state, details, safeList(id));
}
