// The New alert page: templates, the preview, the count of recipients, and sending.
import { api, idempotencyHeader, itemsAt } from '../shared/api.js';
import { card, fill, h, hint, row, toast, warning } from '../shared/dom.js';
import { number, when, wordsOf } from '../shared/format.js';
import { ask, button, form, input } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { debounced, live } from '../shared/views.js';
import { audienceWords, drillWords, preview, priorityLabel, urgentPriority } from './alert-parts.js';
import { audiencePicker } from './audience-picker.js';
import { messageCard, optionsCard, priorityCard, readFields } from './compose-fields.js';
import { recipientWords, unreachableNote, wayForecasts } from './forecast.js';
import { ladderEditor } from './ladder-editor.js';
import { stepsOf } from './ways.js';

/** @param {Partial<Api.Draft>} alert @returns {Promise<Api.DryRun>} */
const dryRun = (alert) => api('POST /v1/alerts?dry_run=true', alert);

/** @param {Partial<Api.Draft>} alert */
async function reachWords(alert) {
  const forecast = await dryRun({ ...alert, body: '-' });
  const count = number(forecast.unlocated);
  const unlocatedWords = alert.audience?.unlocated
    ? t('With no recent position, included: {count}', { count })
    : t('With no recent position, left out: {count}', { count });
  const unlocatedNote = forecast.unlocated > 0 && h('small', {}, unlocatedWords);
  return [...recipientWords(forecast), unlocatedNote, unreachableNote(forecast)];
}

/** Shows whom an alert would reach. The server audits some counts, so it asks only when the answer can change. */
function recipientCounter() {
  const element = h('p', { class: 'count', role: 'status' });
  let newestQuestion = '';

  /** @param {Api.Draft} alert */
  async function count({ audience, priority, reach }) {
    const wanted = { audience, priority, reach };
    const question = JSON.stringify([audience, priority, reach?.map((step) => step.by)]);
    if (question === newestQuestion) return;
    newestQuestion = question;
    const words = audience ? await reachWords(wanted).catch(wordsOf) : t('Choose who gets it.');
    if (question === newestQuestion) fill(element, words);
  }

  return { element, count };
}

/**
 * Texts and calls cost money, and the author of an alert that will be held must know that it does not go out yet.
 * @param {Api.Draft} alert
 */
function needsConfirmation(alert) {
  const usesPhones = stepsOf(alert).some((step) => step.by !== 'email');
  return usesPhones || alert.priority >= Math.min(urgentPriority, site.approval_from ?? Infinity);
}

/** @param {Api.Draft} alert @param {Api.DryRun} forecast */
function sendLabel(alert, forecast) {
  if (forecast.held) return t('Ask for approval');
  return alert.send_at ? t('Schedule') : t('Send now');
}

/** @param {Api.Draft} alert @param {Api.Audience} audience @param {() => unknown} publish */
async function confirmSending(alert, audience, publish) {
  const forecast = await dryRun(alert);
  const facts = [
    h('p', { class: alert.drill ? 'warning' : 'problem' }, drillWords(alert)),
    priorityLabel(alert.priority),
    preview(alert),
    h('p', {}, recipientWords(forecast), `: ${audienceWords(audience)}`),
    unreachableNote(forecast),
    wayForecasts(forecast),
    alert.send_at && h('p', {}, `${t('Send at')}: ${when(alert.send_at)}`),
    forecast.held && warning(t('A second person must approve it before it goes out.')),
  ];
  ask(t('Send this alert?'), facts, sendLabel(alert, forecast), publish, 'danger');
}

/** @param {Partial<Api.Draft>} initial @param {Api.Person} me @param {() => void} onTemplateSaved */
function composer(initial, me, onTemplateSaved) {
  const phone = h('div', { class: 'phone' });
  const counter = recipientCounter();
  const recount = debounced(() => counter.count(draft()));
  const picker = audiencePicker(initial.audience ?? {}, me.scope, recount);
  const ladder = ladderEditor(stepsOf(initial));
  // Each alert that is written has one key, so that a second try after a lost answer sends nothing new.
  const header = idempotencyHeader();

  /** @returns {Api.Draft} */
  function draft() {
    const fields = readFields(new FormData(sheet));
    const steps = ladder.steps();
    return { ...fields, audience: picker.audience(fields.priority), reach: steps.length ? steps : undefined };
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
    if (needsConfirmation(alert)) await confirmSending(alert, alert.audience, () => publish(alert));
    else await publish(alert);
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

  const hasLadder = site.ways.length > 0 || stepsOf(initial).length > 0;
  const cards = h('div', {}, [
    messageCard(initial),
    priorityCard(initial, me),
    picker.element,
    hasLadder && card(t('After the push'), ladder.element),
    optionsCard(initial),
  ]);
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
