// The form with all of an alert's fields, its preview and its count of recipients.
import { card, fill, h } from '../shared/dom.js';
import { number, wordsOf } from '../shared/format.js';
import { form, tickField } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { debounced } from '../shared/views.js';
import { preview } from './alert-parts.js';
import { audiencePicker } from './audience-picker.js';
import { messageCard, optionsCard, priorityCard, readFields } from './compose-fields.js';
import { dryRun } from './confirmation.js';
import { recipientWords, unreachableNote } from './forecast.js';
import { ladderEditor } from './ladder-editor.js';
import { stepsOf } from './ways.js';

/** @param {Partial<Api.Draft>} alert */
async function reachWords(alert) {
  const forecast = await dryRun({ ...alert, body: '-' });
  const doubtful = forecast.unlocated + forecast.stale;
  const count = number(doubtful);
  const doubtfulWords = alert.audience?.stale
    ? t('With no recent position, included: {count}', { count })
    : t('With no recent position, left out: {count}', { count });
  return [...recipientWords(forecast), doubtful > 0 && h('small', {}, doubtfulWords), unreachableNote(forecast)];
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
 * What `initial` has beyond the form's fields, such as a rule for repeats, is kept.
 * @param {Partial<Api.Draft>} initial
 * @param {Api.Person} me
 * @param {object} options
 * @param {string} options.label That of its button.
 * @param {(alert: Api.Draft, values: Record<string, string>) => unknown} options.submit
 * @param {HTMLElement} [options.naming] The first card of a scenario, which has no time and needs no audience.
 * @param {import('../shared/dom.js').Child} [options.buttons] They follow its own.
 * @param {(alert: Api.Draft) => void} [options.onChange]
 */
export function alertSheet(initial, me, { label, submit, naming, buttons, onChange }) {
  const phone = h('div', { class: 'phone' });
  const counter = recipientCounter();
  const recount = debounced(() => counter.count(draft()));
  const picker = audiencePicker(initial.audience ?? {}, me.scope, noteChange);
  const ladder = ladderEditor(stepsOf(initial));
  const hasAudience = h('input', { type: 'checkbox', checked: !naming || Boolean(initial.audience) });

  /** @returns {Api.Draft} */
  function draft() {
    const fields = readFields(new FormData(sheet));
    const steps = ladder.steps();
    const audience = hasAudience.checked ? picker.audience(fields.priority) : undefined;
    return { ...initial, ...fields, audience, email: undefined, reach: steps.length ? steps : undefined };
  }

  function refresh() {
    picker.element.hidden = !hasAudience.checked;
    counter.element.hidden = !hasAudience.checked;
    fill(phone, preview(draft()));
    recount();
  }

  function noteChange() {
    refresh();
    onChange?.(draft());
  }

  const hasLadder = site.ways.length > 0 || stepsOf(initial).length > 0;
  const cards = h('div', {}, [
    naming,
    messageCard(initial),
    priorityCard(initial, me),
    naming && card('', tickField(t('Offer one audience first'), hasAudience)),
    picker.element,
    hasLadder && card(t('After the push'), ladder.element),
    optionsCard(initial, !naming),
  ]);
  /** @type {HTMLFormElement} */
  const sheet = form([cards], label, (values) => submit(draft(), values));
  const problemAndButton = [...sheet.children].filter((child) => child !== cards);
  const heading = h('h2', {}, t('Preview'));
  sheet.className = 'compose';
  sheet.append(h('div', { class: 'card aside' }, heading, phone, counter.element, problemAndButton, buttons));
  sheet.addEventListener('input', noteChange);
  sheet.addEventListener('keydown', (event) => {
    // Enter in a field must not send an alert.
    if (event.key === 'Enter' && event.target instanceof HTMLInputElement) event.preventDefault();
  });
  refresh();
  return { element: sheet, draft };
}
