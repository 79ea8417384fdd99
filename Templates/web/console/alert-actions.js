// What a publisher can do to an alert: approve it, update it, stop it, or send the all-clear.
import { api, idempotencyHeader } from '../shared/api.js';
import { fill, h, hint, row, warning } from '../shared/dom.js';
import { ask, button, input, textArea, tick } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { audienceWords, drillWords, hasExpired, heldWords, preview, priorityLabel } from './alert-parts.js';
import { recipientWords, unreachableNote, wayForecasts } from './forecast.js';
import { stepList, stepsOf } from './ways.js';

/** @typedef {Omit<Api.Alert, 'counts' | 'channels' | 'people'>} UncountedAlert */

/** @param {UncountedAlert} alert @param {() => unknown} onApproved */
function approve(alert, onApproved) {
  const forecast = h('div');
  /** @param {Api.Reach} reach */
  function show(reach) {
    fill(forecast, h('p', {}, recipientWords(reach)), unreachableNote(reach), wayForecasts(reach));
  }
  /** @type {Promise<Api.Reach>} */
  const counting = api(`GET /v1/alerts/${alert.id}/reach`);
  counting.then(show, () => undefined);

  const facts = [
    alert.held_because && warning(heldWords(alert)),
    h('p', {}, drillWords(alert)),
    priorityLabel(alert.priority),
    preview(alert),
    h('p', {}, audienceWords(alert.audience)),
    stepList(stepsOf(alert)),
    forecast,
  ];
  ask(t('Send this alert?'), facts, t('Approve and send'), async () => {
    await api(`POST /v1/alerts/${alert.id}/approve`, { revision: alert.revision });
    await onApproved();
  }, 'danger');
}

/** @param {UncountedAlert} alert One that is held. @param {() => unknown} onApproved */
export function approvalButton(alert, onApproved) {
  if (!alert.may_approve) return h('small', {}, t('Another person must approve it.'));
  return button(t('Approve and send'), () => approve(alert, onApproved), 'primary');
}

/** @param {Api.Text & {translations: Record<string, Api.Text>}} wording What the fields start with. */
function wordingFields({ title, body, translations }) {
  const translated = Object.entries(translations).map(([tag, text]) =>
    textArea(`${t('Message')} (${tag})`, `in-${tag}`, { rows: 3 }, text.body));
  return [
    input(t('Title'), 'title', { value: title }),
    textArea(t('Message'), 'body', { rows: 3, required: true }, body),
    ...translated,
  ];
}

/**
 * Reads the fields back. A translation that was left as it was is dropped if its original has changed.
 * @param {UncountedAlert} alert
 * @param {Record<string, string>} values
 */
function newWording(alert, values) {
  /** @type {Record<string, Api.Text>} */
  const translations = {};
  for (const [tag, old] of Object.entries(alert.translations)) {
    const body = values[`in-${tag}`];
    const isStale = body === old.body && values.body !== alert.body;
    if (!body || isStale) continue;
    translations[tag] = { title: values.title === alert.title ? old.title : undefined, body };
  }
  return { title: values.title, body: values.body, translations };
}

/** @param {UncountedAlert & {hasGoneOut: boolean}} alert @param {() => unknown} onChange */
export function alertActions(alert, onChange) {
  if (alert.kind === 'all_clear' || hasExpired(alert)) return null;
  const header = idempotencyHeader();

  /** @param {'updates' | 'cancel'} step @param {object} body */
  async function post(step, body) {
    await api(`POST /v1/alerts/${alert.id}/${step}`, body, header);
    await onChange();
  }

  function sendAllClear() {
    const translations = Object.fromEntries(Object.keys(alert.translations).map((tag) => [tag, { body: '' }]));
    const fields = wordingFields({ title: t('All clear'), body: t('The danger is over.'), translations });
    ask(t('Send the all-clear'), fields, t('Send now'), (values) => post('cancel', newWording(alert, values)));
  }

  function update() {
    const notify = tick(t('Notify those who have it already'), { name: 'notify', checked: true });
    const isHeldAgain = alert.state === 'scheduled' && alert.priority >= (site.approval_from ?? Infinity);
    const willBeHeld = alert.state === 'held' || isHeldAgain;
    const caution = willBeHeld && warning(t('A second person must approve it before it goes out.'));
    const label = willBeHeld ? t('Ask for approval') : t('Send now');
    ask(t('Update'), [caution, ...wordingFields(alert), notify], label, (values) =>
      post('updates', { ...newWording(alert, values), notify: 'notify' in values }));
  }

  function stop() {
    const effect = hint(t('What is unsent stays unsent. Nobody is told.'));
    ask(t('Stop sending'), [effect], t('Stop sending'), () => post('cancel', {}), 'danger');
  }

  function cancel() {
    const effect = hint(t('It has not been sent, so nobody is told.'));
    ask(t('Cancel the alert'), [effect], t('Cancel the alert'), () => post('cancel', {}), 'danger');
  }

  if (alert.state === 'held') {
    return row(approvalButton(alert, onChange), button(t('Update'), update), button(t('Cancel the alert'), cancel));
  }
  return row(
    alert.hasGoneOut && button(t('Send the all-clear'), sendAllClear, 'primary'),
    alert.state !== 'cancelled' && [button(t('Update'), update), button(t('Stop sending'), stop)],
  );
}
