// The first screen: who needs help, what awaits approval, what is live, and the scenarios.
import { api, itemsAt } from '../shared/api.js';
import { badge, card, fill, h, hint, itemList, linkButton, problemNote, row, warning } from '../shared/dom.js';
import { clockTime, number } from '../shared/format.js';
import { button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { live } from '../shared/views.js';
import { expiresSoon } from './alert-actions.js';
import { approvalButton, extend, mayExtend } from './alert-changes.js';
import {
  alertLink, audienceWords, expiredBadge, hasExpired, heldWords, priorityLabel, stateBadge,
} from './alert-parts.js';
import { loadRequests } from './help.js';
import { loadRollCall } from './roll-call.js';
import { loadScenarios, scenarioName } from './scenarios.js';
import { isResponder } from './sender-parts.js';
import { setUpCard } from './set-up.js';

/** @typedef {import('../shared/views.js').View} View */

const refresh = { everySeconds: 3 };
/** Each alert whose outcome is looked at costs a request. */
const mostChecked = 10;
/** Further alerts wait behind a tap, so that the scenarios stay on the first screen. */
const mostShown = 3;

function helpNotice() {
  async function load() {
    const requests = await loadRequests();
    return { all: requests.length, untaken: requests.filter(({ state }) => state === 'open').length };
  }
  return live(load, ({ all, untaken }) => {
    const words = t('Need help: {count}. Not taken: {untaken}.', { count: number(all), untaken: number(untaken) });
    const notice = untaken ? problemNote : warning;
    return all > 0 && notice(h('a', { href: '#/help' }, h('strong', {}, words)));
  }, refresh);
}

/** @param {Api.Alert} alert @param {import('../shared/dom.js').Child[]} facts @param {HTMLElement | false} action */
function alertLine(alert, facts, action) {
  const labels = [priorityLabel(alert.priority), alert.drill && badge(t('Drill'))];
  const about = h('span', { class: 'about' }, h('strong', {}, alertLink(alert)), h('small', {}, labels, ...facts));
  return h('li', {}, about, action);
}

function heldCard() {
  /** @returns {Promise<Api.Alert[]>} */
  const load = () => itemsAt('/v1/alerts?held=true&limit=20');
  /** @param {Api.Alert} alert */
  function line(alert) {
    const facts = [audienceWords(alert.audience), alert.author, heldWords(alert)].filter(Boolean).join(' · ');
    return alertLine(alert, [facts], approvalButton(alert, view.reload));
  }
  /** @param {Api.Alert[]} held */
  const draw = (held) => held.length > 0 && card(t('Waits for approval'), itemList(held.map(line), ''));
  /** @type {View} */
  const view = live(load, draw, refresh);
  return view;
}

/** Official warnings that have no place reach nobody until someone gives them one. */
function reviewNotice() {
  const load = async () => {
    const lists = await Promise.all([itemsAt('/v1/events?state=unplaced'), itemsAt('/v1/hazards')]);
    return lists.flat().length;
  };
  /** @param {number} count */
  const link = (count) => h('a', { href: '#/review' }, t('Warnings and hazards to review: {count}', { count }));
  return live(load, (count) => count > 0 && warning(link(count)), { everySeconds: 15 });
}

/**
 * The words of an alert's badge, if that is red.
 * @param {string} id
 */
async function troubleOf(id) {
  /** @type {Api.Alert} */
  const alert = await api(`GET /v1/alerts/${id}`);
  const state = stateBadge(alert);
  return state.classList.contains('bad') ? state.textContent : null;
}

/** @param {Api.Person} me */
function currentCard(me) {
  /** A reader who may not see a roll call still sees its alert. */
  async function load() {
    /** @type {Api.Alert[]} */
    const alerts = await itemsAt('/v1/alerts/current');
    return Promise.all(alerts.map(async (alert, index) => {
      const rollCall = alert.check_in && index < mostShown && await loadRollCall(alert.id).catch(() => undefined);
      // The counts of pushes are left out, so that the list is not drawn again under a finger while they run.
      const counts = { ...alert.counts, targeted: 0, pending: 0, accepted: 0, failed: 0, received: 0, acknowledged: 0 };
      const answers = rollCall ? rollCall.counts : null;
      const trouble = index < mostChecked ? await troubleOf(alert.id).catch(() => null) : null;
      return { alert: { ...alert, counts }, isExpiring: expiresSoon(alert), answers, trouble };
    }));
  }

  /** @param {Awaited<ReturnType<typeof load>>[number]} current */
  function line({ alert, isExpiring, answers, trouble }) {
    const isExpired = hasExpired(alert);
    const until = t('Until {time}', { time: clockTime(alert.expires_at) });
    const span = alert.state === 'scheduled' ? `${t('Scheduled')}: ${clockTime(alert.send_at)}` : until;
    const standing = isExpired ? expiredBadge(alert) : badge(span, isExpiring ? 'warn' : '');
    const facts = [
      alert.state === 'cancelled' ? badge(t('Stopped, with no all-clear'), 'warn') : standing,
      trouble && badge(trouble, 'bad'),
      answers?.help ? badge(`${t('Needs help')}: ${number(answers.help)}`, 'bad') : null,
      answers?.silent ? badge(`${t('Silent')}: ${number(answers.silent)}`) : null,
    ];
    const needsTime = (isExpiring || isExpired) && mayExtend(alert);
    return alertLine(alert, facts, needsTime && button(t('Extend'), () => extend(alert, view.reload)));
  }

  const none = me.scope ? t('No alert within your scope is in force.') : t('No alert is in force.');
  const summary = h('summary');
  const further = h('details');
  /** @type {View} */
  const view = live(load, (current) => {
    const lines = current.map(line);
    const hidden = current.slice(mostShown).find(({ trouble }) => trouble)?.trouble;
    const count = lines.length - mostShown;
    fill(summary, t('Further alerts: {count}', { count }), ' ', hidden && badge(hidden, 'bad'));
    further.replaceChildren(summary, itemList(lines.slice(mostShown), ''));
    return [itemList(lines.slice(0, mostShown), none), lines.length > mostShown && further];
  }, refresh);
  return card(t('Live'), view, me.scope && hint(h('a', { href: '/' }, t('Public alerts beyond your scope'))));
}

/** @param {Api.Person} me */
function scenariosCard(me) {
  /** @param {Api.Template} scenario */
  function opener(scenario) {
    const { priority, drill } = scenario.alert;
    const link = linkButton(scenarioName(scenario), `#/send/${scenario.id}`);
    if (!drill) link.classList.add(`p${priority}`);
    return link;
  }
  /** @param {Api.Template[]} scenarios */
  function draw(scenarios) {
    const allowed = scenarios.filter(({ alert }) => (alert.priority ?? 0) <= me.max_priority);
    return allowed.length ? h('div', { class: 'taps' }, allowed.map(opener)) : hint(t('There is no scenario yet.'));
  }
  const others = row(linkButton(t('New alert'), '#/new'), !me.scope && h('a', { href: '#/scenarios' }, t('Scenarios')));
  return card(t('Send'), live(loadScenarios, draw), others);
}

/** @param {Api.Person} me */
export function nowPage(me) {
  const state = h('div', {}, heldCard(), currentCard(me));
  return [
    h('h1', { class: 'unseen' }, t('Now')),
    isResponder(me) && helpNotice(),
    h('div', { class: 'columns now' }, state, scenariosCard(me)),
    !me.scope && reviewNotice(),
    me.roles.includes('admin') && setUpCard(),
  ];
}
