// The dialogs that end an alert: the all-clear, the retraction, and stopping with no word.
import { api, idempotencyHeader, itemsAt, languageHeader } from '../shared/api.js';
import { h, hint, problemNote, warning } from '../shared/dom.js';
import { number } from '../shared/format.js';
import { ask } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { everyLanguage, headline, urgentPriority } from './alert-parts.js';
import { wordingEditor } from './wording-editor.js';

/** @typedef {import('./alert-changes.js').UncountedAlert} UncountedAlert */

/** An all-clear so soon after an alert is more likely a slip, or meant as a retraction. */
const hastyMilliseconds = 120000;

/** @param {UncountedAlert} alert @returns {Promise<Record<'all_clear' | 'retraction', Api.Wording>>} */
const loadEndings = ({ id }) => api(`GET /v1/alerts/${id}/endings`, undefined, languageHeader);

/** @param {UncountedAlert} alert @param {() => unknown} onChange @returns {(body: object) => Promise<unknown>} */
function canceller({ id }, onChange) {
  const headers = { ...idempotencyHeader(), ...languageHeader };
  return (body) => api(`POST /v1/alerts/${id}/cancel`, body, headers).then(onChange);
}

/**
 * What should give someone pause. Nothing here may keep them from ending the alert.
 * @param {UncountedAlert} alert
 */
async function cautions(alert) {
  /** @type {Promise<Api.Alert[]>} */
  const current = itemsAt('/v1/alerts/current');
  /** @type {Promise<Api.RollCall | undefined>} */
  const rollCall = alert.check_in ? api(`GET /v1/alerts/${alert.id}/check-ins?limit=1`) : Promise.resolve(undefined);
  const [alerts, answers] = await Promise.all([current.catch(() => []), rollCall.catch(() => undefined)]);
  const others = alerts.filter(({ id, live, priority }) => id !== alert.id && live && priority >= urgentPriority);
  const titles = others.map(({ first }) => `“${headline(first)}”`).join(', ');
  const count = answers?.counts.help ?? 0;
  const unseen = t('People were asked whether they are safe, and you cannot see their answers. Ask a responder first.');
  return [
    titles && problemNote(t('This ends only this alert. Still in force: {titles}', { titles })),
    alert.check_in && !answers && warning(unseen),
    count > 0 && problemNote(t('Those who have answered that they need help: {count}', { count: number(count) })),
  ];
}

/** @param {UncountedAlert} alert @param {() => unknown} onChange */
export async function sendAllClear(alert, onChange) {
  const [endings, notes] = await Promise.all([loadEndings(alert), cautions(alert)]);
  const words = wordingEditor(endings.all_clear);
  const isHasty = Date.now() - Date.parse(alert.send_at) < hastyMilliseconds;
  const hasteNote = isHasty && warning(t('It went out only a moment ago. If it was a mistake, retract it instead.'));
  const cancel = canceller(alert, onChange);
  const title = t('Is “{title}” over?', { title: headline(alert.first) });
  const fields = [...notes, hasteNote, words.element];
  ask(title, fields, t('Send the all-clear'), (values) => cancel(words.read(values)));
}

/** @param {UncountedAlert} alert @param {() => unknown} onChange */
export async function retract(alert, onChange) {
  const [endings, notes] = await Promise.all([loadEndings(alert), cautions(alert)]);
  const cancel = canceller(alert, onChange);
  const lead = h('p', {}, t('All whom it may have reached are told this:'));
  const facts = [...notes, lead, everyLanguage(endings.retraction)];
  const title = t('Was “{title}” a mistake?', { title: headline(alert.first) });
  ask(title, facts, t('Send the retraction'), () => cancel({ retract: true }), 'danger');
}

/** @param {UncountedAlert} alert @param {() => unknown} onChange */
export function stopSending(alert, onChange) {
  const effect = warning(t('This ends the alert, and what is unsent stays unsent. Those who have it are not told.'));
  const cancel = canceller(alert, onChange);
  ask(t('Stop sending'), [effect], t('Stop sending'), () => cancel({}), 'danger');
}

/** @param {UncountedAlert} alert One that waits. @param {() => unknown} onChange */
export function cancelUnsent(alert, onChange) {
  const effect = alert.held_because === 'restored'
    ? warning(t('Whoever had it before the backup is not told. To tell them, give an all-clear on its page.'))
    : hint(t('It has not been sent, so nobody is told.'));
  const effects = [h('p', {}, headline(alert)), effect];
  const cancel = canceller(alert, onChange);
  ask(t('Cancel the alert'), effects, t('Cancel the alert'), () => cancel({}), 'danger');
}
