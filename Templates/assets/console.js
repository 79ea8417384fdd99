// The console's frame: who has signed in, the menu, and which page the address names.
import { accessPage, auditPage } from './access.js';
import { accountPage, signInPage } from './account.js';
import { alertPage, historyPage } from './alerts.js';
import { carePage } from './care.js';
import { composePage } from './compose.js';
import { api, leavePage } from './data.js';
import { devicePage, devicesPage } from './devices.js';
import { button, fill, h, select } from './dom.js';
import { healthPage, warningsBanner } from './health.js';
import { chooseLanguage, language, languages, t } from './language.js';
import { site } from './map.js';
import { messagesPage } from './messages.js';
import { patientPage } from './patient.js';
import { placesPage } from './places.js';
import { helpPage, rollPage } from './responders.js';
import { reviewPage } from './review.js';
import { runPage, runsPage } from './runs.js';

/** @typedef {import('./data.js').Item} Item */
/** @typedef {(me: Item, ...parts: string[]) => import('./dom.js').Child} Page */

/** @type {{path: string, label: string, role?: string, page: Page, detail?: Page}[]} */
const sections = [
  { path: 'new', label: t('New alert'), role: 'publisher', page: composePage },
  { path: 'alerts', label: t('Alerts'), role: 'publisher', page: historyPage, detail: alertPage },
  { path: 'review', label: t('Review'), role: 'publisher', page: reviewPage },
  { path: 'help', label: t('Help'), role: 'publisher responder', page: helpPage, detail: rollPage },
  { path: 'map', label: t('Map and guides'), role: 'publisher', page: placesPage },
  { path: 'care', label: t('Care'), page: carePage, detail: patientPage },
  { path: 'messages', label: t('Messages'), page: messagesPage },
  { path: 'runs', label: t('Runs'), page: runsPage, detail: runPage },
  { path: 'health', label: t('Health'), role: 'admin', page: healthPage },
  { path: 'devices', label: t('Devices'), role: 'admin', page: devicesPage, detail: devicePage },
  { path: 'access', label: t('Access'), role: 'admin', page: accessPage },
  { path: 'audit', label: t('Audit log'), role: 'admin', page: auditPage },
  { path: 'account', label: t('Account'), page: accountPage },
];

const [menu, tools] = [h('nav', { 'aria-label': t('Menu') }), h('div', { class: 'tools' })];
const main = h('main', { tabindex: -1 });
/** @type {Item | undefined} */
let me;

function show() {
  leavePage();
  document.querySelectorAll('dialog').forEach((dialog) => dialog.close());
  const person = me;
  const allowed = sections.filter(({ role }) => person && (!role || [...role.split(' '), 'admin'].some((one) => person.roles.includes(one))));
  const [path, ...parts] = location.hash.slice(2).split('/').filter((part) => /^\w+$/.test(part));
  const section = allowed.find((one) => one.path === path) ?? allowed[0];
  fill(menu, allowed.map((one) => h('a', { href: `#/${one.path}`, 'aria-current': one === section && 'page' }, one.label)));
  const picker = Object.assign(select('language', languages, language), { ariaLabel: t('Language'), onchange: () => chooseLanguage(picker.value) });
  fill(tools, picker, person && button(t('Sign out'), () => api('DELETE /v1/sessions/current').then(start)));
  const page = (section?.path === path && parts.length && section.detail) || section?.page;
  const banner = person?.roles.includes('admin') && section.path !== 'health' && warningsBanner();
  fill(main, banner, person ? page(person, ...parts) : signInPage(start));
  document.title = `${section?.label ?? t('Sign in')} · ${site.name}`;
  menu.querySelector('[aria-current]')?.scrollIntoView({ inline: 'center', block: 'nearest' });
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

async function start() {
  me = undefined;
  me = await api('GET /v1/people/me').catch(() => undefined);
  show();
}

document.documentElement.lang = language;
fill(document.body, button(t('Skip to the content'), () => main.focus(), 'skip'),
  h('header', { class: 'bar' }, h('a', { class: 'brand', href: '/' }, site.name), menu, tools), main,
  h('div', { id: 'toasts', role: 'status' }));
addEventListener('hashchange', show);
addEventListener('signedout', () => me && start());
start();
