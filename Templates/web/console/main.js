// The console's frame: who has signed in, the menu, and which page the address names.
import { recall } from '../app/memory.js';
import { api, persistently } from '../shared/api.js';
import { fill, h, warning } from '../shared/dom.js';
import { button, languagePicker } from '../shared/forms.js';
import { language, t } from '../shared/language.js';
import { drawZonesOnMaps } from '../shared/map.js';
import { loadMe } from '../shared/me.js';
import { site } from '../shared/site.js';
import { loadTopicTitles } from '../shared/topics.js';
import { leavePage } from '../shared/views.js';
import { secondStepPage, signInPage } from '../shared/sign-in.js';
import { signOutButton } from '../shared/sign-out.js';
import { dropDraft } from './drafts.js';
import { warningsBanner } from './health.js';
import { lockedBanner, lockedPage } from './locked-roles.js';
import { loadSecondFactor } from './second-factor.js';
import { sectionsFor, tabsFor } from './sections.js';
import { loadUses } from './uses.js';

/** @typedef {import('./sections.js').Section} Section */

/** What only makes the menu and the words nicer may hold up the first page for so long. */
const extrasPatienceMilliseconds = 2000;

/** The server sends a browser here that is back from a provider and must still give a code. */
const secondStepAddress = '#/second-step';

const menu = h('nav', { 'aria-label': t('Menu') });
const tools = h('div', { class: 'tools' });
const main = h('main', { tabindex: -1 });

/** @type {Api.Person | undefined} */
let signedIn;

/** Whether the roles of whoever has signed in wait for a second factor. */
let areRolesLocked = false;

/** @type {Set<string>} */
let uses = new Set();

/** Counts the calls of `start`, so that one that is still trying gives way to a later one. */
let starts = 0;

/** Pages put these parts into requests, so anything but plain words is dropped. */
function addressParts() {
  const parts = location.hash.slice('#/'.length).split('/');
  return parts.filter((part) => /^\w+$/.test(part));
}

async function signOut() {
  await api('DELETE /v1/sessions/current');
  if (signedIn) dropDraft(signedIn);
  await start();
}

/** @param {Api.Person} me @param {Section} section */
function bannerAbove(me, section) {
  if (areRolesLocked) return lockedBanner();
  return me.roles.includes('admin') && section.path !== 'health' && warningsBanner();
}

/** @param {Api.Person} me @param {Section} current */
function showMenu(me, current) {
  const tabs = tabsFor(me, uses);
  const open = tabs.find(({ path }) => path === (current.tab ?? current.path)) ?? tabs[tabs.length - 1];
  const links = tabs.map((tab) => h('a', { href: `#/${tab.path}`, 'aria-current': tab === open && 'page' }, tab.label));
  const shown = [...menu.children];
  const isShown = links.length === shown.length && links.every((link, index) => link.isEqualNode(shown[index]));
  if (!isShown) fill(menu, links);
}

async function renewUses() {
  uses = await loadUses().catch(() => uses);
}

/** @param {Api.Person} me */
function showSection(me) {
  const [path, ...parts] = addressParts();
  const named = sectionsFor(me).find((section) => section.path === path);
  const current = named ?? tabsFor(me, uses)[0];
  const page = parts.length && named?.detail ? named.detail : current.page;
  const address = location.hash;
  showMenu(me, current);
  renewUses().then(() => signedIn === me && location.hash === address && showMenu(me, current));
  drawZonesOnMaps(me.roles.length > 0 && !areRolesLocked);
  fill(tools, languagePicker(), signOutButton(signOut, () => recall('device')?.id));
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
  const extras = me && Promise.all([renewUses(), loadTopicTitles()]);
  const impatience = new Promise((resolve) => setTimeout(resolve, extrasPatienceMilliseconds));
  const [isLocked] = await Promise.all([hasLockedRoles(me), Promise.race([extras, impatience])]);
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
