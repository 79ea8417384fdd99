// The console's frame: who has signed in, the menu, and which page the address names.
import { api, persistently } from '../shared/api.js';
import { fill, h, warning } from '../shared/dom.js';
import { button, languagePicker } from '../shared/forms.js';
import { language, t } from '../shared/language.js';
import { loadMe } from '../shared/me.js';
import { messageCards } from '../shared/messages.js';
import { site } from '../shared/site.js';
import { leavePage } from '../shared/views.js';
import { accessPage } from './access.js';
import { accountPage } from './account.js';
import { alertPage, historyPage } from './alerts.js';
import { auditPage } from './audit.js';
import { carePage } from './care.js';
import { composePage } from './compose.js';
import { devicePage, devicesPage } from './devices.js';
import { healthPage, warningsBanner } from './health.js';
import { lockedBanner, lockedPage } from './locked-roles.js';
import { careDetailPage } from './patient.js';
import { peoplePage } from './people.js';
import { placesPage } from './places.js';
import { helpPage, rollCallPage } from './responders.js';
import { reviewPage } from './review.js';
import { runPage, runsPage } from './runs.js';
import { loadSecondFactor } from './second-factor.js';
import { secondStepPage, signInPage } from './sign-in.js';

/** @typedef {(me: Api.Person, ...parts: string[]) => import('../shared/dom.js').Child} Page */

/**
 * @typedef {object} Section
 * @property {string} path
 * @property {string} label
 * @property {Api.Role[]} [roles] One of them is needed, but an admin sees every section.
 * @property {boolean} [isUnscoped] Whether it is for the whole installation, and so closed to staff with a scope.
 * @property {Page} page The page at `#/path`.
 * @property {Page} [detail] The page at `#/path/id`.
 */

/** @type {Page} */
const messagesPage = (me) => [h('h1', {}, t('Messages')), ...messageCards(me)];

/** @type {Section[]} */
const sections = [
  { path: 'new', label: t('New alert'), roles: ['publisher'], page: composePage },
  { path: 'alerts', label: t('Alerts'), roles: ['publisher'], page: historyPage, detail: alertPage },
  { path: 'review', label: t('Review'), roles: ['publisher'], page: reviewPage },
  { path: 'help', label: t('Help'), roles: ['publisher', 'responder'], page: helpPage, detail: rollCallPage },
  { path: 'map', label: t('Map and guides'), roles: ['publisher'], isUnscoped: true, page: placesPage },
  { path: 'care', label: t('Care'), page: carePage, detail: careDetailPage },
  { path: 'messages', label: t('Messages'), page: messagesPage },
  { path: 'runs', label: t('Runs'), page: runsPage, detail: runPage },
  { path: 'health', label: t('Health'), roles: ['admin'], page: healthPage },
  { path: 'people', label: t('People'), roles: ['admin'], page: peoplePage },
  { path: 'devices', label: t('Devices'), roles: ['admin'], page: devicesPage, detail: devicePage },
  { path: 'access', label: t('Access'), roles: ['admin'], page: accessPage },
  { path: 'audit', label: t('Audit log'), roles: ['admin'], page: auditPage },
  { path: 'account', label: t('Account'), page: accountPage },
];

/** The server sends a browser here that is back from a provider and must still give a code. */
const secondStepAddress = '#/second-step';

const menu = h('nav', { 'aria-label': t('Menu') });
const tools = h('div', { class: 'tools' });
const main = h('main', { tabindex: -1 });

/** @type {Api.Person | undefined} */
let signedIn;

/** Whether the roles of whoever has signed in wait for a second factor. */
let areRolesLocked = false;

/** Counts the calls of `start`, so that one that is still trying gives way to a later one. */
let starts = 0;

/** @param {Api.Person} me @param {Section} section */
function maySee(me, { roles, isUnscoped }) {
  if (isUnscoped && me.scope) return false;
  return !roles || me.roles.includes('admin') || roles.some((role) => me.roles.includes(role));
}

/** Pages put these parts into requests, so anything but plain words is dropped. */
function addressParts() {
  const parts = location.hash.slice('#/'.length).split('/');
  return parts.filter((part) => /^\w+$/.test(part));
}

async function signOut() {
  await api('DELETE /v1/sessions/current');
  await start();
}

/** @param {Api.Person} me @param {Section} section */
function bannerAbove(me, section) {
  if (areRolesLocked) return lockedBanner();
  return me.roles.includes('admin') && section.path !== 'health' && warningsBanner();
}

/** @param {Api.Person} me */
function showSection(me) {
  const allowed = sections.filter((section) => maySee(me, section));
  const [path, ...parts] = addressParts();
  const named = allowed.find((section) => section.path === path);
  const current = named ?? allowed[0];
  const page = parts.length && named?.detail ? named.detail : current.page;
  const links = allowed.map((section) =>
    h('a', { href: `#/${section.path}`, 'aria-current': section === current && 'page' }, section.label));

  fill(menu, links);
  fill(tools, languagePicker(), button(t('Sign out'), signOut));
  if (areRolesLocked && current.roles) fill(main, lockedPage(me, current.label));
  else fill(main, bannerAbove(me, current), page(me, ...parts));
  document.title = `${current.label} · ${site.name}`;
  menu.querySelector('[aria-current]')?.scrollIntoView({ inline: 'center', block: 'nearest' });
}

function leaveSecondStep() {
  history.replaceState(null, '', '#/');
  return start();
}

/** @param {HTMLElement} page */
function showSignIn(page) {
  fill(menu);
  fill(tools, languagePicker());
  fill(main, page);
  document.title = `${t('Sign in')} · ${site.name}`;
}

function show() {
  leavePage();
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
  if (location.hash === secondStepAddress) showSignIn(secondStepPage(leaveSecondStep));
  else if (signedIn) showSection(signedIn);
  else showSignIn(signInPage(start));
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/**
 * If this cannot be learnt now, the first request that a lock refuses raises `roleslocked`.
 * @param {Api.Person | undefined} me
 */
async function hasLockedRoles(me) {
  if (!me?.roles.length) return false;
  const factor = await loadSecondFactor().catch(() => undefined);
  return factor?.roles_locked ?? false;
}

async function start() {
  // A refusal raises `signedout`, which must find nobody signed in, or it would start again without end.
  signedIn = undefined;
  starts += 1;
  const thisStart = starts;
  const note = warning();

  /**
   * It is not known yet whether someone has signed in, and whoever has not must be able to.
   * @param {Error} setback
   */
  function showSignInMeanwhile(setback) {
    if (thisStart !== starts) return;
    show();
    fill(note, setback.message);
    main.prepend(note);
  }

  const me = await persistently(loadMe, showSignInMeanwhile).catch(() => undefined);
  const isLocked = await hasLockedRoles(me);
  if (thisStart !== starts) return;
  signedIn = me;
  areRolesLocked = isLocked;
  // A form that is already shown keeps what has been typed.
  if (!me && note.isConnected) note.remove();
  else show();
}

document.documentElement.lang = language;
fill(document.body, [
  button(t('Skip to the content'), () => main.focus(), 'skip'),
  h('header', { class: 'bar' }, h('a', { class: 'brand', href: '/' }, site.name), menu, tools),
  main,
  h('div', { id: 'toasts', role: 'status' }),
]);
addEventListener('hashchange', show);
addEventListener('signedout', () => {
  if (signedIn) start();
});
addEventListener('secondfactorchanged', start);
addEventListener('rolesunlocked', () => {
  areRolesLocked = false;
});
addEventListener('roleslocked', () => {
  if (!signedIn || areRolesLocked) return;
  areRolesLocked = true;
  show();
});
start();
