// The last look at an alert before it goes out: what it says in every language, and whom it reaches by each way.
import { Setback, api, idempotencyHeader, isRefusal, itemsAt } from '../shared/api.js';
import { fill, h, hint, problemNote, warning } from '../shared/dom.js';
import { clockTime, number, when, wordsOf } from '../shared/format.js';
import { ask, field } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { debounced } from '../shared/views.js';
import { audienceWords, drillBanner, everyLanguage, headline, priorityLabel } from './alert-parts.js';
import { blanksOf, checkHasNoBlank, withBlanksFilled } from './blanks.js';
import { reachFacts } from './forecast.js';

/** @typedef {Api.Draft & {audience: Api.Audience}} Addressed */

/** The button waits so long, so that a double tap on the step before does not send. */
const armingMilliseconds = 600;

/** @type {Record<string, string | undefined>} */
const blankLabels = { place: t('Place'), time: t('Time') };

/** @param {Partial<Api.Draft>} alert @returns {Promise<Api.DryRun>} */
export const dryRun = (alert) => api('POST /v1/alerts?dry_run=true', alert);

/** @param {Pick<Api.Draft, 'priority'>} alert */
export const needsApproval = ({ priority }) => priority >= (site.approval_from ?? Infinity);

/** @param {number | undefined} approvers How many can be reached. */
export function approversNote(approvers) {
  if (approvers === undefined) return null;
  if (!approvers) return problemNote(h('strong', {}, t('No approver can be reached. Telephone one yourself.')));
  return hint(t('Approvers who are paged: {count}', { count: number(approvers) }));
}

/**
 * The server would send such an alert at once.
 * @param {Api.Draft} alert
 */
export function checkTimeIsAhead({ send_at: time }) {
  if (time && Date.parse(time) <= Date.now()) {
    throw new Error(t('The time to send it at has passed. Choose a later one, or empty the field to send now.'));
  }
}

/**
 * Sends an alert, and opens its page.
 * @param {Api.Draft} alert
 * @param {Record<string, string>} header It makes a second try after a lost answer send nothing new.
 * @param {() => void} [onSent]
 */
export async function publish(alert, header, onSent) {
  checkHasNoBlank(alert);
  checkTimeIsAhead(alert);
  /** @type {Promise<Api.Alert>} */
  const sending = api('POST /v1/alerts', alert, header);
  const published = await sending.catch((error) => {
    if (!(error instanceof Setback)) throw error;
    throw new Error(t('No answer came, so it may or may not have gone out. Send it again from here: it goes out only once.'));
  });
  onSent?.();
  location.hash = `#/alerts/${published.id}`;
}

/**
 * A colleague may have sent the same, or an earlier try whose answer was lost.
 * @param {Api.Draft} alert
 */
async function duplicateNote(alert) {
  /** @type {Promise<Api.Alert[]>} */
  const current = itemsAt('/v1/alerts/current');
  /** @param {Api.Alert} other */
  const isSame = ({ live, drill, first }) => live && drill === alert.drill && headline(first) === headline(alert);
  const twin = await current.then((alerts) => alerts.find(isSame), () => undefined);
  if (!twin) return null;
  const facts = { title: headline(alert), author: twin.first.author, time: clockTime(twin.send_at) };
  return problemNote(t('“{title}” is in force already. {author} sent it at {time}.', facts));
}

/** @param {unknown} error */
function countingProblem(error) {
  if (isRefusal(error, 'out_of_scope')) return problemNote(t('This is outside your scope, so you cannot send it.'));
  return problemNote(t('The recipients could not be counted.'), ' ', wordsOf(error));
}

/** @param {Api.Draft} alert */
function sendLabel(alert) {
  if (needsApproval(alert)) return t('Ask for approval');
  return alert.send_at ? t('Schedule') : t('Send now');
}

/**
 * The dialog does not wait for the count, so that a count which is slow or fails holds up no alert.
 * @param {Addressed} alert
 * @param {object} options
 * @param {{element: HTMLElement, apply: (audience: Api.Audience) => Api.Audience}} [options.narrowing] A further field.
 * @param {Record<string, string>} [options.header]
 * @param {() => void} [options.onSent]
 */
export function confirmSending(alert, { narrowing, header = idempotencyHeader(), onSent }) {
  const boxes = new Map(blanksOf(alert).map((name) => [name, h('input', { autocomplete: 'off', maxlength: 100 })]));
  const audienceLine = h('strong');
  const wordings = h('div');
  const reach = h('div', { role: 'status' }, hint(t('Counting…')));
  const duplicate = h('div', { role: 'status' });
  let counts = 0;

  function current() {
    const filled = withBlanksFilled(alert, (name) => boxes.get(name)?.value.trim());
    return { ...filled, audience: narrowing?.apply(alert.audience) ?? alert.audience };
  }

  async function count() {
    counts += 1;
    const thisCount = counts;
    const facts = await dryRun(current()).then(
      (forecast) => [...reachFacts(forecast), approversNote(forecast.approvers)],
      countingProblem,
    );
    if (thisCount === counts) fill(reach, facts);
  }

  function show() {
    fill(audienceLine, audienceWords(current().audience));
    fill(wordings, everyLanguage(current()));
  }

  for (const box of boxes.values()) {
    box.addEventListener('input', show);
    box.addEventListener('keydown', (event) => event.key === 'Enter' && event.preventDefault());
  }
  narrowing?.element.addEventListener('input', show);
  narrowing?.element.addEventListener('input', debounced(count));
  show();
  count();
  duplicateNote(current()).then((note) => fill(duplicate, note));

  const facts = [
    duplicate,
    drillBanner(alert),
    h('p', {}, priorityLabel(alert.priority), audienceLine),
    reach,
    alert.send_at && warning(`${t('Send at')}: ${when(alert.send_at)}`),
    needsApproval(alert) && warning(t('A second person must approve it before it goes out.')),
    ...[...boxes].map(([name, box]) => field(blankLabels[name] ?? name, box)),
    boxes.size > 0 && hint(t('Every language gets these as you type them.')),
    narrowing?.element,
    wordings,
  ];
  const send = ask(t('Send this alert?'), facts, sendLabel(alert), () => publish(current(), header, onSent), 'danger');
  send.closest('dialog')?.scrollTo(0, 0);
  send.disabled = true;
  setTimeout(() => send.removeAttribute('disabled'), armingMilliseconds);
}
