// The New alert page: templates, the preview, the count of recipients, and sending.
import { api, idempotencyHeader, itemsAt } from '../shared/api.js';
import { fill, h, hint, row, toast } from '../shared/dom.js';
import { number, wordsOf } from '../shared/format.js';
import { ask, button, form, input } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { debounced, live } from '../shared/views.js';
import { audienceWords, drillWords, preview, priorityLabel, recipientWords, urgentPriority } from './alert-parts.js';
import { audiencePicker } from './audience-picker.js';
import { messageCard, optionsCard, priorityCard, readFields } from './compose-fields.js';

/** @param {Partial<Api.Draft>} alert @returns {Promise<Api.DryRun>} */
const dryRun = (alert) => api('POST /v1/alerts?dry_run=true', alert);

/** @param {Api.Audience} audience */
async function reachWords(audience) {
  const { recipients, unlocated } = await dryRun({ priority: 0, body: '-', audience });
  const words = recipientWords(recipients);
  if (unlocated > 0) {
    const count = number(unlocated);
    const note = audience.unlocated
      ? t('With no recent position, included: {count}', { count })
      : t('With no recent position, left out: {count}', { count });
    words.push(h('small', {}, note));
  }
  return words;
}

/** Shows how many devices an audience has. The server audits some counts, so it asks only when the audience changes. */
function recipientCounter() {
  const element = h('p', { class: 'count', role: 'status' });
  let newestQuestion = '';

  /** @param {Api.Audience | undefined} audience */
  async function count(audience) {
    const question = JSON.stringify(audience ?? null);
    if (question === newestQuestion) return;
    newestQuestion = question;
    const words = audience ? await reachWords(audience).catch(wordsOf) : t('Choose who gets it.');
    if (question === newestQuestion) fill(element, words);
  }

  return { element, count };
}

/** @param {Api.Draft} alert @param {Api.Audience} audience @param {() => unknown} publish */
async function confirmUrgent(alert, audience, publish) {
  const { recipients, held } = await dryRun(alert);
  const facts = [
    h('p', { class: alert.drill ? 'warning' : 'problem' }, drillWords(alert)),
    priorityLabel(alert.priority),
    preview(alert),
    h('p', {}, recipientWords(recipients), `: ${audienceWords(audience)}`),
    alert.send_at && h('p', {}, `${t('Send at')}: ${new Date(alert.send_at).toLocaleString()}`),
    held && hint(t('A second person must approve it before it goes out.')),
  ];
  ask(t('Send this alert?'), facts, held ? t('Ask for approval') : t('Send now'), publish, 'danger');
}

/** @param {Partial<Api.Draft>} initial @param {Api.Person} me @param {() => void} onTemplateSaved */
function composer(initial, me, onTemplateSaved) {
  const phone = h('div', { class: 'phone' });
  const counter = recipientCounter();
  const recount = debounced(() => counter.count(draft().audience));
  const picker = audiencePicker(initial.audience ?? {}, me.scope, recount);
  // Each alert that is written has one key, so that a second try after a lost answer sends nothing new.
  const header = idempotencyHeader();

  /** @returns {Api.Draft} */
  function draft() {
    const fields = readFields(new FormData(sheet));
    return { ...fields, audience: picker.audience(fields.priority) };
  }

  /** @param {Api.Draft} alert */
  async function publish(alert) {
    /** @type {Api.Alert} */
    const published = await api('POST /v1/alerts', alert, header);
    location.hash = `#/alerts/${published.id}`;
  }

  async function send() {
    const alert = draft();
    if (!alert.audience) throw new Error(t('Choose who gets it.'));
    if (alert.priority < Math.min(urgentPriority, site.approval_from ?? Infinity)) await publish(alert);
    else await confirmUrgent(alert, alert.audience, () => publish(alert));
  }

  function saveTemplate() {
    ask(t('Save as a template'), [input(t('Name'), 'name', { required: true })], t('Save'), async ({ name }) => {
      await api('POST /v1/templates', { name, alert: { ...draft(), send_at: undefined } });
      toast(t('Saved.'));
      onTemplateSaved();
    });
  }

  function refresh() {
    fill(phone, preview(draft()));
    recount();
  }

  const cards = h('div', {}, messageCard(initial), priorityCard(initial, me), picker.element, optionsCard(initial));
  const sheet = form([cards], t('Send'), send);
  const problemAndSendButton = [...sheet.children].filter((child) => child !== cards);
  const aside = h('aside', { class: 'card' }, [
    h('h2', {}, t('Preview')),
    phone,
    counter.element,
    ...problemAndSendButton,
    !me.scope && button(t('Save as a template'), saveTemplate),
  ]);
  sheet.className = 'compose';
  sheet.append(aside);
  sheet.addEventListener('input', refresh);
  sheet.addEventListener('keydown', (event) => {
    // Enter in a field must not send an alert.
    if (event.key === 'Enter' && event.target instanceof HTMLInputElement) event.preventDefault();
  });
  refresh();
  return sheet;
}

/** @returns {Promise<Api.Template[]>} */
const loadTemplates = () => itemsAt('/v1/templates');

/**
 * Templates are shared by all, so staff with a scope can use them and cannot change them.
 * @param {Api.Person} me
 * @param {(alert: Partial<Api.Draft>) => void} onChosen
 */
function templateList(me, onChosen) {
  /** @param {Api.Template} template */
  function remove(template) {
    ask(t('Delete the template'), [h('p', {}, template.name)], t('Delete'), async () => {
      await api(`DELETE /v1/templates/${template.id}`);
      await view.reload();
    }, 'danger');
  }

  /** @param {Api.Template} template */
  function buttons(template) {
    const choose = button(template.name, () => onChosen(template.alert));
    if (me.scope) return choose;
    const cross = button('×', () => remove(template));
    cross.ariaLabel = `${t('Delete the template')}: ${template.name}`;
    return h('span', { class: 'joined' }, choose, cross);
  }

  /** @param {Api.Template[]} templates */
  function draw(templates) {
    if (!templates.length) return !me.scope && hint(t('No templates yet. Write an alert and save it as one.'));
    return row(h('span', { class: 'hint' }, t('Start from')), templates.map(buttons));
  }

  /** @type {import('../shared/views.js').View} */
  const view = live(loadTemplates, draw);
  return view;
}

/**
 * Opens the New alert page with some fields filled in.
 * @param {Partial<Api.Draft>} alert
 */
export function composeFrom(alert) {
  sessionStorage.setItem('draft', JSON.stringify(alert));
  location.hash = '#/new';
}

/** @param {Api.Person} me */
export function composePage(me) {
  const holder = h('div');
  /** @param {Partial<Api.Draft>} alert */
  function startFrom(alert) {
    fill(holder, composer(alert, me, templates.reload));
  }
  const templates = templateList(me, startFrom);
  startFrom(JSON.parse(sessionStorage.getItem('draft') ?? '{}'));
  sessionStorage.removeItem('draft');
  return [h('h1', {}, t('New alert')), templates, holder];
}
