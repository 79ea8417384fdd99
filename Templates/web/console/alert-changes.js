// The dialogs that change an alert which is not over: approving, updating and extending it.
import { api, idempotencyHeader } from '../shared/api.js';
import { fill, h, hint, row, warning } from '../shared/dom.js';
import { clockTime } from '../shared/format.js';
import { ask, button, field, select, tickField } from '../shared/forms.js';
import { t } from '../shared/language.js';
import {
  audienceWords, drillBanner, everyLanguage, hasExpired, headline, heldWords, priorities, priorityLabel,
} from './alert-parts.js';
import { audiencePicker } from './audience-picker.js';
import { lifetimeChoices } from './compose-fields.js';
import { dryRun, needsApproval } from './confirmation.js';
import { reachFacts } from './forecast.js';
import { stepList, stepsOf } from './ways.js';
import { wordingEditor } from './wording-editor.js';

/** @typedef {Omit<Api.Alert, 'counts' | 'channels' | 'people'>} UncountedAlert */

const usualExtensionSeconds = 3600;

/** @param {UncountedAlert} alert @param {() => unknown} onApproved */
function approve(alert, onApproved) {
  const forecast = h('div');
  /** @type {Promise<Api.Reach>} */
  const counting = api(`GET /v1/alerts/${alert.id}/reach`);
  counting.then((reach) => fill(forecast, reachFacts(reach)), () => undefined);
  const facts = [
    alert.held_because && warning(heldWords(alert)),
    drillBanner(alert),
    h('p', {}, priorityLabel(alert.priority), h('strong', {}, audienceWords(alert.audience)), ` · ${alert.author}`),
    forecast,
    everyLanguage(alert),
    stepList(stepsOf(alert)),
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

/**
 * The audience stays as it is unless the box is ticked.
 * @param {UncountedAlert} alert
 * @param {Api.Person} me
 * @param {() => number} priority
 */
function audienceChange(alert, me, priority) {
  const isWanted = h('input', { type: 'checkbox' });
  const holder = h('div');
  const reach = h('div', { role: 'status' });
  /** @type {ReturnType<typeof audiencePicker> | undefined} */
  let picker;
  let newestQuestion = '';
  const ladder = stepsOf(alert).length ? stepsOf(alert) : undefined;

  async function count() {
    const wanted = { audience: picker?.audience(priority()), priority: priority(), body: '-', reach: ladder };
    const question = JSON.stringify(wanted);
    if (question === newestQuestion) return;
    newestQuestion = question;
    const forecast = wanted.audience && await dryRun(wanted).catch(() => undefined);
    if (question === newestQuestion) fill(reach, forecast && reachFacts(forecast));
  }

  isWanted.addEventListener('input', () => {
    // An answer only sums up polygons, so those are drawn anew.
    const { area } = alert.audience;
    const initial = { ...alert.audience, area: area && 'radius' in area ? area : undefined };
    picker = isWanted.checked ? audiencePicker(initial, me.scope, count) : undefined;
    picker?.element.addEventListener('input', count);
    fill(holder, picker && [picker.element, reach, hint(t('Those who have the alert already get the update too.'))]);
    count();
  });

  function read() {
    const audience = picker?.audience(priority());
    if (picker && !audience) throw new Error(t('Choose who gets it.'));
    return audience;
  }

  const label = t('Change who gets it (now: {audience})', { audience: audienceWords(alert.audience) });
  return { element: h('div', {}, tickField(label, isWanted), holder), read };
}

/** @param {UncountedAlert} alert @param {Api.Person} me @param {() => unknown} onChange */
export function update(alert, me, onChange) {
  const header = idempotencyHeader();
  const words = wordingEditor(alert);
  const levels = priorities.map(({ name }, level) => ({ value: level, label: `${level} · ${name}` }));
  const priority = select('priority', levels.slice(0, me.max_priority + 1).reverse(), alert.priority);
  const asItIs = { value: '', label: t('Until {time}, as it is', { time: clockTime(alert.expires_at) }) };
  const lifetime = hasExpired(alert)
    ? select('ttl', lifetimeChoices(), usualExtensionSeconds)
    : select('ttl', [asItIs, ...lifetimeChoices()]);
  const audience = audienceChange(alert, me, () => Number(priority.value));
  const willBeHeld = alert.state === 'held' || (alert.state === 'scheduled' && needsApproval(alert));
  const notifies = h('input', { type: 'checkbox', name: 'notify', checked: true });
  const silence = h('div', { role: 'status' });
  const silenceWords = t('Those who have it already get no push, text or email with these words.');
  notifies.addEventListener('input', () => fill(silence, !notifies.checked && warning(silenceWords)));
  const fields = [
    willBeHeld && warning(t('A second person must approve it before it goes out.')),
    words.element,
    row(field(t('Priority'), priority), field(t('Lasts from now'), lifetime)),
    audience.element,
    tickField(t('Notify those who have it already'), notifies),
    silence,
  ];
  const title = t('Update “{title}”', { title: headline(alert.first) });
  ask(title, fields, willBeHeld ? t('Ask for approval') : t('Send now'), async (values) => {
    const changes = { priority: Number(values.priority), ttl: Number(values.ttl) || undefined };
    const body = { ...words.read(values), ...changes, audience: audience.read(), notify: 'notify' in values };
    await api(`POST /v1/alerts/${alert.id}/updates`, { ...body, revision: alert.revision }, header);
    await onChange();
  });
}

/** @param {UncountedAlert} alert A second person cannot approve what has expired. */
export const mayExtend = (alert) => alert.state !== 'cancelled' && !(hasExpired(alert) && needsApproval(alert));

/** @param {UncountedAlert} alert @param {() => unknown} onChange */
export function extend(alert, onChange) {
  const header = idempotencyHeader();
  const secondsLeft = Math.max(0, Math.round((Date.parse(alert.expires_at) - Date.now()) / 1000));
  const fields = [
    field(t('Extend by'), select('seconds', lifetimeChoices(), usualExtensionSeconds)),
    hint(t('It stays in force, and goes to anyone who does not have it yet. Nobody is woken again.')),
  ];
  ask(t('Extend “{title}”', { title: headline(alert.first) }), fields, t('Extend'), async ({ seconds }) => {
    await api(`POST /v1/alerts/${alert.id}/updates`, { ttl: secondsLeft + Number(seconds), notify: false }, header);
    await onChange();
  });
}
