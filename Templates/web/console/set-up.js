// For admins: what is left to set up on a new installation.
import { api, itemsAt } from '../shared/api.js';
import { badge, card, h, hint, itemList, row } from '../shared/dom.js';
import { button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { live } from '../shared/views.js';
import { findBuildings } from './destinations.js';
import { loadUses } from './uses.js';

/** @param {Api.Device & {confirmed: boolean}} device */
export const takesPushes = ({ platform, state, confirmed }) =>
  platform !== 'tracker' && state === 'active' && confirmed;

/** @typedef {{task: string, how: string, isDone: boolean, link?: string, isForCampus?: boolean}} Step */

const hiddenKey = 'set-up hidden';

/** @param {string} keys */
const setting = (keys) => t('In the configuration: {keys}', { keys });

/** @returns {Promise<Step[]>} */
async function loadSteps() {
  /** @type {Promise<Api.Status>} */
  const loadingStatus = api('GET /v1/status');
  /** @type {Promise<(Api.Device & {confirmed: boolean})[]>} */
  const loadingDevices = itemsAt('/v1/people/me/devices');
  const [uses, { warnings }, buildings, devices] = await Promise.all([
    loadUses(), loadingStatus, findBuildings(''), loadingDevices,
  ]);
  const lacksResponder = warnings.some(({ code }) => code === 'no_responder' || code === 'responder_without_device');
  return [
    { task: t('Serve Tocsin by HTTPS'), how: setting('public_url, tls'), isDone: site.url.startsWith('https:') },
    {
      task: t('Get alerts on this phone'),
      how: t('Sign in to the web app.'),
      link: '/app',
      isDone: devices.some(takesPushes),
    },
    {
      task: t('Load your people'),
      how: t('Import a roster.'),
      link: '#/people',
      isDone: uses.has('roster'),
      isForCampus: true,
    },
    {
      task: t('Name your buildings'),
      how: t('Add or import places of the kind “building”.'),
      link: '#/map',
      isDone: buildings.length > 0,
      isForCampus: true,
    },
    {
      task: t('Have someone answer calls for help'),
      how: t('Give the role responder to someone whose phone gets alerts.'),
      link: '#/access',
      isDone: !lacksResponder,
    },
    { task: t('Send by email'), how: setting('smtp'), isDone: site.ways.includes('email') },
    { task: t('Send by text'), how: setting('sms'), isDone: site.ways.includes('sms') },
    {
      task: t('Give the emergency number'),
      how: setting('web_app.emergency_number'),
      isDone: Boolean(site.emergency_number),
    },
    { task: t('Show a street map'), how: setting('map'), isDone: Boolean(site.map.tiles ?? site.tile_file) },
    { task: t('Send a drill'), how: t('Use the scenario “Drill”.'), isDone: uses.has('alerts') },
  ];
}

/** @param {Step} step */
function stepLine({ task, how, isDone, link }) {
  const name = link && !isDone ? h('a', { href: link }, task) : task;
  const about = h('span', {}, h('strong', {}, name), !isDone && h('small', {}, how));
  return h('li', { class: 'check' }, about, isDone ? badge(t('Done'), 'good') : badge(t('To do'), 'warn'));
}

const careHint = () =>
  hint(t('To look after a relative, you need only this:'), ' ', h('a', { href: '#/care' }, t('Set up care')));

/** The first screen has it until all is done, or until the reader hides it. */
export function setUpCard() {
  if (localStorage.getItem(hiddenKey)) return null;

  function hide() {
    localStorage.setItem(hiddenKey, 'yes');
    view.remove();
  }

  /** @type {import('../shared/views.js').View} */
  const view = live(loadSteps, (steps) => {
    const lines = steps.filter(({ isDone }) => !isDone).map(stepLine);
    const hiding = row(button(t('Hide'), hide));
    const isCampus = steps.some(({ isDone, isForCampus }) => isDone && isForCampus);
    return lines.length > 0 && card(t('Left to set up'), !isCampus && careHint(), itemList(lines, ''), hiding);
  });
  return view;
}

export const setUpPage = () =>
  [h('h1', {}, t('Set-up')), card('', careHint(), live(loadSteps, (steps) => itemList(steps.map(stepLine), '')))];
