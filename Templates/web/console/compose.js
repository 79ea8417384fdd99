// The New alert page, for what no scenario says.
import { api, idempotencyHeader } from '../shared/api.js';
import { fill, h, row, toast, warning } from '../shared/dom.js';
import { clockTime } from '../shared/format.js';
import { ask, button, input } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { live } from '../shared/views.js';
import { urgentPriority } from './alert-parts.js';
import { alertSheet } from './alert-sheet.js';
import { blanksOf, placeBlank, withBlanksFilled } from './blanks.js';
import { checkTimeIsAhead, confirmSending, needsApproval, publish } from './confirmation.js';
import { dropDraft, keepDraft, keptDraft } from './drafts.js';
import { loadScenarios, scenarioName } from './scenarios.js';
import { stepsOf } from './ways.js';

/** @type {Partial<Api.Draft> | undefined} What another page has handed over. */
let handedOver;

/**
 * Opens the New alert page with some fields filled in.
 * @param {Partial<Api.Draft>} alert
 */
export function composeFrom(alert) {
  handedOver = alert;
  location.hash = '#/new';
}

/**
 * Only a routine alert that costs nothing and is complete goes out with no second look.
 * @param {Api.Draft} alert
 */
function needsConfirmation(alert) {
  const usesPhones = stepsOf(alert).some((step) => step.by !== 'email');
  const isUnusual = usesPhones || Boolean(alert.send_at) || blanksOf(alert).length > 0;
  return isUnusual || alert.priority >= urgentPriority || needsApproval(alert);
}

/** @param {Api.Draft} alert @param {() => unknown} onSaved */
function saveAsScenario(alert, onSaved) {
  ask(t('Save as a scenario'), [input(t('Name'), 'name', { required: true })], t('Save'), async ({ name }) => {
    if ((await loadScenarios()).some((other) => other.name === name.trim())) throw new Error(t('That name is taken.'));
    await api('POST /v1/templates', { name, alert: { ...alert, send_at: undefined } });
    toast(t('Saved.'));
    onSaved();
  });
}

/** @param {Partial<Api.Draft>} initial @param {Api.Person} me @param {() => unknown} onScenarioSaved */
function composer(initial, me, onScenarioSaved) {
  // Each alert that is written has one key, so that a second try after a lost answer sends nothing new.
  const header = idempotencyHeader();
  const onSent = () => dropDraft(me);

  /** @param {Api.Draft} written */
  async function submit(written) {
    const { audience } = written;
    if (!audience) throw new Error(t('Choose who gets it.'));
    checkTimeIsAhead(written);
    const alert = withBlanksFilled(written, (name) => (name === placeBlank ? audience.area_name : undefined));
    if (needsConfirmation(written)) confirmSending({ ...alert, audience }, { header, onSent });
    else await publish(alert, header, onSent);
  }

  // Scenarios are shared by all, so staff with a scope can use them and cannot change them.
  const buttons = !me.scope && button(t('Save as a scenario'), () => saveAsScenario(sheet.draft(), onScenarioSaved));
  /** @type {ReturnType<typeof alertSheet>} */
  const sheet = alertSheet(initial, me, { label: t('Send'), submit, buttons, onChange: (now) => keepDraft(me, now) });
  return sheet;
}

/** @param {Api.Person} me */
export function composePage(me) {
  const holder = h('div');
  const notice = h('div');
  const kept = handedOver ? undefined : keptDraft(me);
  /** @type {ReturnType<typeof composer>} */
  let sheet;

  /** @param {Partial<Api.Draft>} alert */
  function startFrom(alert) {
    sheet = composer(alert, me, scenarios.reload);
    fill(holder, sheet.element);
    fill(notice);
  }

  /**
   * A scenario gives the words. It never turns a drill into the real thing, nor drops what was chosen beside it.
   * @param {Api.Template} scenario
   */
  function choose({ alert }) {
    const { drill, audience, send_at: time } = sheet.draft();
    const chosen = { ...alert, drill: drill || alert.drill, audience: alert.audience ?? audience, send_at: time };
    startFrom(chosen);
    keepDraft(me, chosen);
  }

  function startAfresh() {
    dropDraft(me);
    startFrom({});
  }

  /** @type {import('../shared/views.js').View} */
  const scenarios = live(loadScenarios, (found) => found.length > 0 && h('details', {}, [
    h('summary', {}, t('Start from a scenario')),
    row(found.map((scenario) => button(scenarioName(scenario), () => choose(scenario)))),
  ]));

  startFrom(handedOver ?? kept?.alert ?? {});
  if (handedOver) keepDraft(me, handedOver);
  handedOver = undefined;
  if (kept) {
    const words = t('This is your unsent draft from {time}.', { time: clockTime(kept.time) });
    fill(notice, warning(words, ' ', button(t('Start afresh'), startAfresh)));
  }
  return [h('h1', {}, t('New alert')), notice, scenarios, holder];
}
