// Conversations, contacts and reports of hazards, for the console and the web app alike.
import { api, itemsAt } from './api.js';
import { badge, card, h, hint, itemList, row, toast } from './dom.js';
import { attachment, fileField, mediaElement } from './files.js';
import { when } from './format.js';
import { ask, button, form, input, textArea, tick } from './forms.js';
import { t } from './language.js';
import { currentPosition, positionLink } from './position.js';
import { list, live } from './views.js';

/** @typedef {import('./views.js').View} View */

const messageFields = () => [
  textArea(t('Message'), 'text', { rows: 2 }),
  fileField(t('Photo, audio or video'), 'image/*,audio/*,video/*'),
  tick(t('Add my position'), { name: 'here' }),
];

/** @param {FormData} data */
async function writtenMessage(data) {
  return {
    text: data.get('text'),
    attachment: await attachment(data, { keepsGIF: true }),
    location: data.has('here') ? await currentPosition() : undefined,
  };
}

/** @param {string} path The conversation's path. */
async function markRead(path) {
  /** @type {Api.Message[]} */
  const [newest] = await itemsAt(`${path}/messages?limit=1`);
  if (newest) await api(`PUT ${path}/read-marker`, { message: newest.id });
}

/** @param {Api.Person} me @param {Api.Conversation} conversation @param {() => unknown} onChange */
function openConversation(me, conversation, onChange) {
  const path = `/v1/conversations/${conversation.id}`;

  /** @param {Api.Message} message */
  function cell(message) {
    const sender = message.from === me.id ? me.name : conversation.with?.name;
    return [
      h('small', {}, `${sender} · ${when(message.time)}`),
      h('p', { class: 'text' }, message.text),
      message.attachment && mediaElement(`/v1/messages/${message.id}/attachment`, message.attachment),
      positionLink(message.location),
    ];
  }

  const messages = list(`${path}/messages?`, [{ heading: t('Messages'), cell }], '');
  markRead(path).then(onChange, onChange);
  const title = conversation.subject ?? conversation.with?.name ?? '–';
  const thread = h('div', { class: 'thread', tabindex: 0 }, messages);
  ask(title, [thread, ...messageFields()], t('Send'), async (_, data) => {
    await api(`POST ${path}/messages`, await writtenMessage(data));
    toast(t('Sent.'));
    await onChange();
  });
}

/** @param {() => unknown} onSent */
function startConversation(onSent) {
  const fields = [
    input(t('Their email or username'), 'to', { required: true }),
    input(t('Subject'), 'subject'),
    ...messageFields(),
  ];
  ask(t('New message'), fields, t('Send'), async ({ to, subject }, data) => {
    await api('POST /v1/conversations', { to, subject, ...await writtenMessage(data) });
    await onSent();
  });
}

/** @param {Api.Person} me @param {() => unknown} onBlocked */
function conversationList(me, onBlocked) {
  /** @param {Api.Conversation} conversation */
  function nameCell({ with: other, unread }) {
    return [other?.name ?? '–', ' ', unread > 0 && badge(t('{count} unread', { count: unread }), 'warn')];
  }

  /** @param {Api.Conversation} conversation */
  function actionsCell(conversation) {
    const other = conversation.with;
    const remove = () => api(`DELETE /v1/conversations/${conversation.id}`).then(view.reload);
    const askToRemove = () =>
      ask(t('Remove'), [h('p', {}, t('The other person keeps their copy.'))], t('Remove'), remove, 'danger');
    return row(
      button(t('Read'), () => openConversation(me, conversation, view.reload)),
      button(t('Remove'), askToRemove),
      other && button(t('Block'), () => api('POST /v1/blocks', { person: other.id }).then(onBlocked)),
    );
  }

  /** @type {import('./views.js').Column<Api.Conversation>[]} */
  const columns = [
    { heading: t('Name'), cell: nameCell },
    { heading: t('Subject'), cell: (conversation) => conversation.subject ?? '–' },
    { heading: '', cell: actionsCell },
  ];
  /** @type {View} */
  const view = list('/v1/conversations?', columns, t('There are no messages.'), { everySeconds: 10 });
  return view;
}

/** @param {string} path @param {string} empty */
function peopleList(path, empty) {
  /** @param {Api.Named} person */
  function line(person) {
    const remove = () => api(`DELETE ${path}/${person.id}`).then(view.reload);
    return h('li', {}, h('span', {}, person.name), button(t('Remove'), remove));
  }
  /** @returns {Promise<Api.Named[]>} */
  const load = () => itemsAt(path);
  /** @type {View} */
  const view = live(load, (people) => itemList(people.map(line), empty));
  return view;
}

function reportHazard() {
  const fields = [
    hint(t('It goes to the safety office with your name and your position.')),
    textArea(t('What do you see?'), 'text', { required: true, rows: 2 }),
    fileField(t('Photo'), 'image/*'),
  ];
  ask(t('Report a hazard'), fields, t('Send'), async ({ text }, data) => {
    const report = { text, photo: await attachment(data), location: await currentPosition() };
    /** @type {{told: number}} */
    const { told } = await api('POST /v1/hazards', report);
    toast(told ? t('Sent.') : t('It is stored, but nobody at the safety office can be reached now.'), !told);
  });
}

/** @param {Api.Person} me */
export function messageCards(me) {
  const noContacts = t('Your contacts are told when you answer that you are safe or need help.');
  const contacts = peopleList('/v1/contacts', noContacts);
  const blocked = peopleList('/v1/blocks', t('Nobody is blocked.'));
  const conversations = conversationList(me, blocked.reload);
  const actions = row(
    button(t('New message'), () => startConversation(conversations.reload), 'primary'),
    button(t('Report a hazard'), reportHazard),
  );
  const addContact = form(
    [input(t('Their email or username'), 'person', { required: true })],
    t('Add a contact'),
    (values) => api('POST /v1/contacts', values).then(contacts.reload),
    '',
  );
  return [
    card(t('Messages'), conversations, actions),
    card(t('Contacts'), contacts, addContact),
    card(t('Blocked'), blocked),
  ];
}
