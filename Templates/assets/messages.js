// Conversations, contacts and reports of hazards, for the console and the web app alike.
import { position } from './app-device.js';
import { api, list, live } from './data.js';
import { ask, badge, button, card, field, form, h, hint, input, row, tick, toast, when } from './dom.js';
import { attached, fileField } from './files.js';
import { t } from './language.js';

/** @typedef {import('./data.js').Item} Item */

/** @param {Item | null} place */
export const directions = (place) =>
  place && h('a', { href: `https://www.openstreetmap.org/?mlat=${place.lat}&mlon=${place.lon}&zoom=18`, rel: 'noreferrer', target: '_blank' },
    `${place.lat.toFixed(5)}, ${place.lon.toFixed(5)}`);

const messageFields = () => [
  field(t('Message'), h('textarea', { name: 'text', rows: 2 })), fileField(t('Photo, audio or video'), 'image/*,audio/*,video/*'),
  tick(t('Add my position'), { name: 'here' }),
];

/** @param {FormData} data */
const written = async (data) =>
  ({ text: data.get('text'), attachment: await attached(data, true), location: data.has('here') ? await position() : undefined });

/** @param {Item} message */
function attachment({ id, attachment: type }) {
  const src = `/v1/messages/${id}/attachment`;
  if (!type) return null;
  return type.startsWith('image/') ? h('img', { class: 'media', src, alt: t('Photo') })
    : h(type.startsWith('audio/') ? 'audio' : 'video', { class: 'media', src, controls: true, preload: 'none' });
}

/** @param {Item} me @param {Item} conversation @param {() => unknown} changed */
function open(me, conversation, changed) {
  const path = `/v1/conversations/${conversation.id}`;
  const messages = list(() => `${path}/messages?`, [[t('Messages'), (message) => [
    h('small', {}, `${message.from === me.id ? me.name : conversation.with?.name} · ${when(message.time)}`),
    h('p', { class: 'text' }, message.text), attachment(message), directions(message.location),
  ]]], '');
  api(`GET ${path}/messages?limit=1`).then(({ items: [last] }) => last && api(`PUT ${path}/read-marker`, { message: last.id })).then(changed, changed);
  return ask(conversation.subject ?? conversation.with?.name ?? '–', [h('div', { class: 'thread', tabindex: 0 }, messages), ...messageFields()], t('Send'), async (_, data) => {
    await api(`POST ${path}/messages`, await written(data));
    toast(t('Sent.'));
    await changed();
  });
}

/** @param {string} path @param {string} empty */
function people(path, empty) {
  /** @type {ReturnType<typeof live>} */
  const view = live(() => api(`GET ${path}`), ({ items }) => (items.length
    ? h('ul', { class: 'items' }, items.map((/** @type {Item} */ one) =>
      h('li', {}, h('span', {}, one.name), button(t('Remove'), () => api(`DELETE ${path}/${one.id}`).then(view.reload)))))
    : hint(empty)));
  return view;
}

const reportHazard = () => ask(t('Report a hazard'), [
  hint(t('It goes to the safety office with your name and your position.')),
  field(t('What do you see?'), h('textarea', { name: 'text', required: true, rows: 2 })), fileField(t('Photo'), 'image/*'),
], t('Send'), async ({ text }, data) => {
  await api('POST /v1/hazards', { text, photo: await attached(data), location: await position() });
  toast(t('Sent.'));
});

/** @param {Item} me */
export function messageCards(me) {
  const [contacts, blocks] = [people('/v1/contacts', t('Your contacts are told when you answer that you are safe or need help.')), people('/v1/blocks', t('Nobody is blocked.'))];
  /** @type {ReturnType<typeof list>} */
  const all = list(() => '/v1/conversations?', [
    [t('Name'), (one) => [one.with?.name ?? '–', ' ', one.unread > 0 && badge(t('{count} unread', { count: one.unread }), 'warn')]],
    [t('Subject'), (one) => one.subject ?? '–'],
    ['', (one) => row(button(t('Read'), () => open(me, one, all.reload)),
      button(t('Remove'), () => ask(t('Remove'), [h('p', {}, t('The other person keeps their copy.'))], t('Remove'), () => api(`DELETE /v1/conversations/${one.id}`).then(all.reload), 'danger')),
      one.with && button(t('Block'), () => api('POST /v1/blocks', { person: one.with.id }).then(blocks.reload)))],
  ], t('There are no messages.'), 10);
  const write = () => ask(t('New message'), [input(t('Their email or username'), 'to', { required: true }), input(t('Subject'), 'subject'), ...messageFields()], t('Send'),
    async ({ to, subject }, data) => api('POST /v1/conversations', { to, subject, ...await written(data) }).then(all.reload));
  return [
    card(t('Messages'), all, row(button(t('New message'), write, 'primary'), button(t('Report a hazard'), reportHazard))),
    card(t('Contacts'), contacts, form([input(t('Their email or username'), 'person', { required: true })], t('Add a contact'), (values) => api('POST /v1/contacts', values).then(contacts.reload), '')),
    card(t('Blocked'), blocks),
  ];
}

/** @param {Item} me */
export const messagesPage = (me) => [h('h1', {}, t('Messages')), ...messageCards(me)];
