// The console's sections, who may see each, and which of them get a tab.
import { card, h, itemList } from '../shared/dom.js';
import { t } from '../shared/language.js';
import { messageCards } from '../shared/messages.js';
import { accessPage } from './access.js';
import { accountPage } from './account.js';
import { alertPage, historyPage } from './alerts.js';
import { auditPage } from './audit.js';
import { carePage } from './care.js';
import { composePage } from './compose.js';
import { devicePage, devicesPage } from './devices.js';
import { feedbackPage } from './feedback.js';
import { healthPage } from './health.js';
import { helpPage } from './help.js';
import { nowPage } from './now.js';
import { careDetailPage } from './patient.js';
import { peoplePage } from './people.js';
import { placesPage } from './places.js';
import { reportPage, reportsPage } from './reports.js';
import { reviewPage } from './review.js';
import { rollCallPage } from './roll-call.js';
import { runPage, runsPage } from './runs.js';
import { scenarioPage, scenariosPage } from './scenario-editor.js';
import { scenarioSendingPage } from './scenario-sending.js';
import { setUpPage } from './set-up.js';
import { signsPage } from './signs.js';

/** @typedef {(me: Api.Person, ...parts: string[]) => import('../shared/dom.js').Child} Page */

/**
 * @typedef {object} Section
 * @property {string} path
 * @property {string} label
 * @property {Api.Role[]} [roles] One of them is needed, but an admin sees every section.
 * @property {boolean} [isUnscoped] Whether it is for the whole installation, and so closed to staff with a scope.
 * @property {string} [group] Its heading on the page More, which lists only those that have one.
 * @property {string} [tab] The path of the tab that it lies under, if that is not More.
 * @property {Page} page The page at `#/path`.
 * @property {Page} [detail] The page at `#/path/id`.
 */

const groups = { alerts: t('Alerts'), own: t('For you'), admin: t('Administration') };

/** @type {Page} */
const messagesPage = (me) => [h('h1', {}, t('Messages')), ...messageCards(me)];

/** @type {Page} */
function morePage(me) {
  const cards = Object.values(groups).map((group) => {
    const members = sectionsFor(me).filter((section) => section.group === group);
    const lines = members.map(({ path, label }) => h('li', {}, h('a', { href: `#/${path}` }, label)));
    return lines.length > 0 && card(group, itemList(lines, ''));
  });
  return [h('h1', {}, t('More')), h('div', { class: 'columns more' }, cards)];
}

/** @type {Pick<Section, 'roles' | 'group'>} */
const forPublishers = { roles: ['publisher'], group: groups.alerts };
/** @type {Pick<Section, 'roles' | 'group'>} */
const forAdmins = { roles: ['admin'], group: groups.admin };

/** @type {Section[]} */
const sections = [
  { path: 'now', label: t('Now'), ...forPublishers, page: nowPage },
  { path: 'send', label: t('Send'), roles: ['publisher'], tab: 'now', page: nowPage, detail: scenarioSendingPage },
  { path: 'new', label: t('New alert'), ...forPublishers, tab: 'now', page: composePage },
  { path: 'alerts', label: t('Alerts'), ...forPublishers, page: historyPage, detail: alertPage },
  {
    path: 'help', label: t('Help'), roles: ['publisher', 'responder'], group: groups.alerts, page: helpPage,
    detail: rollCallPage,
  },
  { path: 'review', label: t('Review'), ...forPublishers, page: reviewPage },
  {
    path: 'scenarios', label: t('Scenarios'), ...forPublishers, isUnscoped: true, page: scenariosPage,
    detail: scenarioPage,
  },
  {
    path: 'reports', label: t('Reports'), ...forPublishers, tab: 'alerts', detail: reportPage,
    page: (me) => (me.scope ? historyPage() : reportsPage()),
  },
  { path: 'map', label: t('Map and guides'), ...forPublishers, isUnscoped: true, page: placesPage },
  { path: 'signs', label: t('Signs'), ...forPublishers, isUnscoped: true, page: signsPage },
  { path: 'care', label: t('Care'), group: groups.own, page: carePage, detail: careDetailPage },
  { path: 'messages', label: t('Messages'), group: groups.own, page: messagesPage },
  { path: 'runs', label: t('Runs'), group: groups.own, page: runsPage, detail: runPage },
  { path: 'account', label: t('Account'), group: groups.own, page: accountPage },
  { path: 'health', label: t('Health'), ...forAdmins, page: healthPage },
  { path: 'people', label: t('People'), ...forAdmins, page: peoplePage },
  { path: 'devices', label: t('Devices'), ...forAdmins, page: devicesPage, detail: devicePage },
  { path: 'access', label: t('Access'), ...forAdmins, page: accessPage },
  { path: 'audit', label: t('Audit log'), ...forAdmins, page: auditPage },
  { path: 'feedback', label: t('Feedback'), ...forAdmins, page: feedbackPage },
  { path: 'setup', label: t('Set-up'), ...forAdmins, page: setUpPage },
  { path: 'more', label: t('More'), page: morePage },
];

/** @param {Api.Person} me @returns {Section[]} */
export const sectionsFor = (me) => sections.filter(({ roles, isUnscoped }) => {
  if (isUnscoped && me.scope) return false;
  return !roles || me.roles.includes('admin') || roles.some((role) => me.roles.includes(role));
});

/**
 * The first is where the console opens. A family's own server has an admin too, who gets no tabs for a campus.
 * @param {Api.Person} me
 * @param {Set<string>} uses
 */
export function tabsFor(me, uses) {
  const isCampus = ['alerts', 'roster', 'places'].some((part) => uses.has(part));
  const isAdmin = me.roles.includes('admin');
  const runsAlerts = isAdmin ? isCampus || !uses.has('care') : me.roles.length > 0;
  /** @type {Record<string, boolean | undefined>} */
  const hasTab = {
    now: runsAlerts,
    alerts: runsAlerts,
    help: runsAlerts || uses.has('help'),
    care: uses.has('care') || (!runsAlerts && !isCampus),
    messages: uses.has('messages'),
    runs: uses.has('runs'),
    more: true,
  };
  const tabs = sectionsFor(me).filter(({ path }) => hasTab[path]);
  const first = tabs.filter(({ path }) => path === 'care' && !runsAlerts);
  return [...new Set([...first, ...tabs])];
}
