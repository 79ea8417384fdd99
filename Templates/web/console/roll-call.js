// One roll call: who is safe, who needs help and who is silent.
import { allItemsAt, api, isRefusal, itemsAt } from '../shared/api.js';
import { badge, card, fill, h, hint, linkButton, row, tiles, toast, warning } from '../shared/dom.js';
import { number, when } from '../shared/format.js';
import { ask, button, form, input } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { colours } from '../shared/map.js';
import { list, live } from '../shared/views.js';
import { headline } from './alert-parts.js';
import { ifWithinScope } from './scope.js';
import { downloads, isResponder, liveMap, nameAndPhoto, phoneCell, whereCell } from './sender-parts.js';

/** @typedef {import('../shared/views.js').Column<Api.CheckIn>} Column */

/** @param {string} alertID */
const pathOf = (alertID) => `/v1/alerts/${alertID}/check-ins`;

/** @param {string} alertID @returns {Promise<Api.RollCall>} */
export const loadRollCall = (alertID) => api(`GET ${pathOf(alertID)}?limit=1`);

/** @param {Record<Api.CheckInStatus, number>} counts */
export const rollCallTiles = (counts) => tiles([
  { label: t('Needs help'), value: number(counts.help), isAlarming: counts.help > 0 },
  { label: t('Safe'), value: number(counts.safe) },
  { label: t('Silent'), value: number(counts.silent) },
]);

/** @param {string} alertID */
function answersMap(alertID) {
  /**
   * Every call for help is on the map, above a sample of the safe.
   * @returns {Promise<Api.CheckIn[]>}
   */
  async function load() {
    const path = `${pathOf(alertID)}?limit=1000`;
    /** @type {Promise<Api.CheckIn[]>[]} */
    const groups = [itemsAt(`${path}&status=safe`), allItemsAt(`${path}&status=help`)];
    return (await Promise.all(groups)).flat();
  }
  return liveMap(load, ({ status }) => (status === 'safe' ? colours.safe : colours.danger));
}

/** @param {string} alertID */
function askAgain(alertID) {
  const effect = h('p', {}, t('Those who have not answered get the alert once more, by every way that it has.'));
  ask(t('Ask again'), [effect], t('Ask again'), async () => {
    await api(`POST /v1/alerts/${alertID}/reminders`, {});
    toast(t('The silent are being asked again.'));
  });
}

/**
 * The server decides, since it knows whether the alert has ever had an area.
 * @param {Api.Person} me
 * @param {string} alertID
 */
async function mayNameSilent(me, alertID) {
  if (isResponder(me)) return true;
  try {
    await api(`GET ${pathOf(alertID)}?status=silent&limit=1`);
    return true;
  } catch (error) {
    if (isRefusal(error, 'forbidden')) return false;
    throw error;
  }
}

/** @param {Api.Person} me @param {string} alertID @param {() => unknown} onChange */
function columnsFor(me, alertID, onChange) {
  /** @param {'PUT' | 'DELETE'} method @param {Api.CheckIn} checkIn */
  const changeMark = (method, { person }) => api(`${method} /v1/alerts/${alertID}/marks/${person}`).then(onChange);

  /** @param {Api.CheckIn} checkIn */
  function markSafe(checkIn) {
    const caution = h('p', {}, t('Do this only if you know that {name} is safe.', { name: checkIn.name ?? '' }));
    ask(t('Mark safe'), [caution], t('Mark safe'), () => changeMark('PUT', checkIn));
  }

  /** @param {Api.CheckIn} checkIn */
  const markCell = (checkIn) => checkIn.marked_by && row(
    badge(t('Marked by {name}', { name: checkIn.marked_by })),
    button(t('Undo'), () => changeMark('DELETE', checkIn)),
  );

  /** @type {Column} */
  const name = { heading: t('Name'), cell: (checkIn) => nameAndPhoto('/v1/check-ins', checkIn) };
  /** @type {Column} */
  const time = { heading: t('When'), cell: (checkIn) => (checkIn.time ? when(checkIn.time) : '–') };
  const phone = isResponder(me) ? [{ heading: t('Phone'), cell: phoneCell }] : [];
  const where = isResponder(me) ? [{ heading: t('Position'), cell: whereCell }] : [];
  /** @type {Record<Api.CheckInStatus, Column[]>} */
  const columns = {
    help: [name, ...where, ...phone, time],
    safe: [name, ...where, ...phone, time, { heading: '', cell: markCell }],
    silent: [name, ...phone, { heading: '', cell: (checkIn) => button(t('Mark safe'), () => markSafe(checkIn)) }],
  };
  return columns;
}

/** @param {Api.Person} me @param {string} alertID @param {HTMLElement} heading */
function rollCallCards(me, alertID, heading) {
  const path = pathOf(alertID);
  const silentNames = h('div', { 'aria-live': 'polite' });
  const columns = columnsFor(me, alertID, reloadAll);
  const nobody = t('Nobody with a name.');
  let search = '';

  /** @param {Api.CheckInStatus} status */
  const groupPath = (status) => `${path}?status=${status}&search=${encodeURIComponent(search)}`;

  /** Each read of an area alert's silent is audited, so they are loaded only when the reader asks. */
  async function showSilent() {
    if (!await mayNameSilent(me, alertID)) {
      const reason = t('These names tell who was in the area, so only responders and admins may see them.');
      fill(silentNames, warning(reason));
      return;
    }
    const age = hint(t('As of {time}. “Show the names” gives a newer list.', { time: when(new Date().toISOString()) }));
    fill(silentNames, age, list(groupPath('silent'), columns.silent, nobody));
  }

  /** @returns {Promise<unknown>} */
  function reloadAll() {
    return Promise.all([summary.reload(), help.reload(), safe.reload(), showSilent()]);
  }

  const loadSummary = () => loadRollCall(alertID).then(({ counts, alert }) => ({ counts, alert }));
  const summary = live(loadSummary, ({ counts, alert }) => {
    fill(heading, `${t('Roll call')}: ${headline(alert)}`);
    const asking = button(t('Ask again'), () => askAgain(alertID));
    return [rollCallTiles(counts), alert.live ? row(asking) : hint(t('This alert is no longer in force.'))];
  }, { everySeconds: 5 });
  const help = list(() => groupPath('help'), columns.help, nobody, { everySeconds: 5 });
  const safe = list(() => groupPath('safe'), columns.safe, nobody, { everySeconds: 10 });

  const searchForm = form([input(t('Find a person'), 'search', { type: 'search' })], t('Search'), (values) => {
    search = values.search.trim();
    return reloadAll();
  }, '');
  searchForm.classList.add('row', 'finder');

  const caution = hint(t('If the alert went to an area, each look at these names is written to the audit log.'));
  const silentExport = isResponder(me) && linkButton(t('Export the silent'), `${path}/export?format=csv&status=silent`);
  return [
    card('', summary, searchForm),
    card(t('Needs help'), help),
    card(t('Silent'), caution, row(button(t('Show the names'), showSilent), silentExport), silentNames),
    ...(isResponder(me) ? [card(t('Map'), answersMap(alertID))] : []),
    card(t('Safe'), safe, isResponder(me) && downloads(path)),
  ];
}

/** @param {Api.Person} me @param {string} alertID */
export function rollCallPage(me, alertID) {
  const heading = h('h1', {}, t('Roll call'));
  return [heading, ...ifWithinScope(me, `${pathOf(alertID)}?limit=1`, () => rollCallCards(me, alertID, heading))];
}
