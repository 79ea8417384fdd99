// The resident's web app: its frame, its pages, and when it refreshes.
import { fill, h, linkButton } from '../shared/dom.js';
import { button, languagePicker } from '../shared/forms.js';
import { language, t } from '../shared/language.js';
import { signInPage } from '../shared/sign-in.js';
import { site } from '../shared/site.js';
import { leavePage } from '../shared/views.js';
import { refreshAlerts } from './alert-sources.js';
import { alertList, drawAlerts, emergencyNotices, emergencyScreen, liveEmergencies } from './alerts.js';
import { aroundPage } from './around.js';
import { currentAtlas, keepMedia, refreshAtlas } from './bundle.js';
import { askForHelp } from './check-in.js';
import { askForCompass } from './compass.js';
import { briefWorker, reportPosition } from './device.js';
import { refreshDisasters } from './disasters.js';
import { collectErrors } from './feedback.js';
import { guidePage, manualButtons } from './guide-pages.js';
import { emergencyButton, followOutbox, unsentNotice } from './help.js';
import { install } from './install.js';
import { recall } from './memory.js';
import { morePage } from './more.js';
import { homePage, isPatient, patientPage, wherePage } from './patient.js';
import { currentRun } from './run-record.js';
import { resumeRun } from './run-recorder.js';
import { runPage } from './run.js';
import { showTorch } from './screen.js';
import { refreshAccount, showSetUpStep, startAfresh } from './set-up.js';
import { signPage, urgentWays, wayPage } from './way-pages.js';

/** @typedef {import('../shared/dom.js').Child} Child */

const refreshEveryMilliseconds = 60000;
/** Places seldom change, and there can be many. */
const refreshPlacesEveryMilliseconds = 15 * 60000;

const tabs = [
  { path: '', label: t('Alerts') },
  { path: 'way', label: t('Way') },
  { path: 'guide', label: t('Guide') },
  { path: 'around', label: t('Around me') },
  { path: 'more', label: t('More') },
];

const banner = h('div', { class: 'banner', role: 'alert' });
const header = h('header', { class: 'bar' });
const notices = h('div');
const page = h('div');
const shortcuts = h('div');
const main = h('main', { class: 'app', tabindex: -1 }, notices, page);

/** @type {Set<string>} The emergencies that have had the screen. Each takes it once. */
const shownEmergencies = new Set(liveEmergencies().map(({ id }) => id));
let placesRefreshedAt = 0;

function drawShortcuts() {
  const ways = [...urgentWays(currentAtlas().places), ...manualButtons()];
  const help = recall('device') && button(t('Ask for help'), askForHelp, 'danger');
  const run = currentRun() && linkButton(t('Your run'), '#/run', 'primary');
  fill(shortcuts, h('div', { class: 'taps' }, emergencyButton(), help, run, ...ways, button(t('Torch'), showTorch)));
}

function firstPage() {
  if (isPatient()) return recall('me') ? [...patientPage(), showSetUpStep()] : [showSetUpStep(), ...patientPage()];
  drawShortcuts();
  return [h('h1', { class: 'unseen' }, t('Alerts')), showSetUpStep(), shortcuts, alertList];
}

async function finishSignIn() {
  await refreshAccount();
  location.replace('#/');
}

/** @type {Record<string, ((...parts: string[]) => Child) | undefined>} */
const pages = {
  'way': wayPage,
  'guide': guidePage,
  'around': aroundPage,
  'more': morePage,
  'run': runPage,
  'home': homePage,
  'where': wherePage,
  'sign-in': () => signInPage(finishSignIn),
  'here': () => signPage(new URLSearchParams(location.hash.slice(location.hash.indexOf('?') + 1))),
};

function address() {
  const [path = '', ...parts] = location.hash.split('?')[0].split('/').slice(1);
  return { path: Object.keys(pages).includes(path) ? path : '', parts };
}

/** A patient has no menu, but a way back from each page. */
function drawHeader() {
  const { path } = address();
  header.hidden = isPatient() && !path;
  if (isPatient() && path !== 'more') {
    fill(header, h('div', { class: 'large back' }, linkButton(t('Go back'), '#/')));
    return;
  }
  const signIn = !recall('me') && linkButton(t('Sign in'), '#/sign-in');
  const links = tabs.map((tab) =>
    h('a', { href: `#/${tab.path}`, 'aria-current': tab.path === path && 'page' }, tab.label));
  fill(header, [
    h('a', { class: 'brand', href: '/' }, site.name),
    h('nav', { 'aria-label': t('Menu') }, links),
    h('div', { class: 'tools' }, languagePicker(), signIn),
  ]);
}

/** On the first page an emergency fills the screen. On the others it stands above, and leads there. */
function placeEmergency() {
  const [leading] = liveEmergencies();
  const isFirstPage = !address().path;
  emergencyScreen.hidden = !isFirstPage;
  const words = leading && !isFirstPage ? [leading.title, leading.body].filter(Boolean).join(': ') : '';
  if (words !== banner.textContent) fill(banner, words && h('a', { href: '#/' }, words));
  const holder = leading && isFirstPage ? emergencyNotices : notices;
  if (unsentNotice.parentNode !== holder) holder.append(unsentNotice);
}

/** @param {string} part */
function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function showPage() {
  const { path, parts } = address();
  leavePage();
  drawHeader();
  placeEmergency();
  fill(page, (pages[path] ?? firstPage)(...parts.map(decoded)));
}

function showAlerts() {
  drawAlerts();
  const fresh = liveEmergencies().filter(({ id }) => !shownEmergencies.has(id));
  for (const { id } of fresh) shownEmergencies.add(id);
  // Someone who is finding the way keeps the arrow, and gets the words above it.
  if (fresh.length && !['', 'way', 'here', 'home'].includes(address().path)) location.hash = '#/';
  else if (fresh.length) scrollTo(0, 0);
  placeEmergency();
}

/** An official warning counts as an emergency until the list of disasters shows that it is far away. */
async function takeAlerts() {
  const known = recall('disasters')?.map(({ id }) => id) ?? [];
  showAlerts();
  if (!liveEmergencies().some(({ id, kind, isOwn }) => kind === 'disaster' && !isOwn && !known.includes(id))) return;
  await refreshDisasters().then(showAlerts, () => undefined);
}

/** In an emergency the network is for the alerts, so photos wait. */
async function refreshPlaces() {
  if (Date.now() - placesRefreshedAt < refreshPlacesEveryMilliseconds) return;
  await Promise.all([refreshAtlas(), refreshDisasters()]);
  if (liveEmergencies().length) return;
  await keepMedia();
  placesRefreshedAt = Date.now();
}

function refreshInBackground() {
  briefWorker().catch(() => undefined);
  refreshPlaces().catch(() => undefined);
  if (recall('shares')) reportPosition().catch(() => undefined);
}

function refresh() {
  if (document.hidden) return;
  refreshAlerts();
  refreshInBackground();
}

const accountJSON = () =>
  JSON.stringify([recall('me'), recall('home'), recall('caretaker'), recall('bookmarks'), recall('device')]);
let shownAccount = accountJSON();

/** Only the pages that depend on the account are drawn again, since a page loses its state by that. */
function followAccount() {
  const json = accountJSON();
  const { path } = address();
  if (path === 'more' || (['', 'home', 'run', 'around'].includes(path) && json !== shownAccount)) showPage();
  else drawHeader();
  shownAccount = json;
  showAlerts();
}

collectErrors();
document.documentElement.lang = language;
fill(document.body, emergencyScreen, banner, header, main, h('div', { id: 'toasts', role: 'status' }));
drawAlerts();
followOutbox();
resumeRun();
showPage();

addEventListener('hashchange', () => {
  showPage();
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
});
// An iPhone shares its compass only in answer to a touch, so the touch that leads to the arrow asks for it.
addEventListener('click', ({ target }) => {
  const toArrow = '[href^="#/way/"], [href="#/guide"], [href="#/home"]';
  if (target instanceof Element && target.closest(toArrow)) askForCompass();
});
addEventListener('alerts', takeAlerts);
addEventListener('atlas', drawShortcuts);
addEventListener('account', followAccount);
addEventListener('unknowndevice', startAfresh);
addEventListener('helpnews', refreshAlerts);
addEventListener('online', refresh);
navigator.serviceWorker?.addEventListener('message', refreshAlerts);
navigator.serviceWorker?.startMessages();
document.addEventListener('visibilitychange', refresh);
setInterval(refresh, refreshEveryMilliseconds);

refreshAccount();
install().catch(() => undefined);
refreshInBackground();
