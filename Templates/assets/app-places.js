// For residents: the nearest place of a kind, what they are facing, who serves them, and the manuals.
import { position } from './app-device.js';
import { api, live } from './data.js';
import { ask, button, card, fill, h, hint, input, number, row, toast } from './dom.js';
import { guideButton, showGuide } from './guide.js';
import { language, t } from './language.js';
import { askOrRecall, byDistance, keepOffline, kindName } from './place-parts.js';

/** @typedef {import('./data.js').Item} Item */

/** @type {number | undefined} Degrees from north in which the phone points, where it has a compass. */
let heading;
const found = h('div', { 'aria-live': 'polite' });

/** @param {any} event */
function turn(event) {
  heading = event.webkitCompassHeading ?? (event.absolute && event.alpha !== null ? 360 - event.alpha : heading);
  found.style.setProperty('--heading', `${heading ?? 0}deg`);
}

/** An iPhone asks before it shares its compass, and only in answer to a touch. */
async function locate() {
  await Reflect.get(window, 'DeviceOrientationEvent')?.requestPermission?.().catch(() => undefined);
  return position();
}

/** @param {Item} place */
function entry(place) {
  const arrow = h('span', { class: 'arrow', 'aria-hidden': 'true' }, '↑');
  arrow.style.setProperty('--bearing', `${place.bearing}deg`);
  const way = place.distance !== undefined && [arrow, ` ${number(Math.round(place.distance))} m ${t('N NE E SE S SW W NW').split(' ')[Math.round(place.bearing / 45) % 8]}`];
  return h('li', {}, h('div', {}, h('strong', {}, place.name), ' ', way, hint([place.building, place.floor, place.description, place.opening_hours].filter(Boolean).join(' · '))),
    row(h('a', { class: 'button', href: place.directions_url, rel: 'noreferrer', target: '_blank' }, t('Directions')),
      place.phone && h('a', { class: 'button', href: `tel:${place.phone}` }, place.phone), place.guide && guideButton(place.id)));
}

/** @param {Item} answer */
const show = ({ items }) => fill(found, items.length ? h('ul', { class: 'items' }, items.map(entry)) : hint(t('There are no places.')));

/** @param {string} kind */
async function nearest(kind) {
  const here = await locate();
  show(await askOrRecall(`/v1/places/nearest?lat=${here.lat}&lon=${here.lon}&kind=${encodeURIComponent(kind)}&limit=3`, ({ places }) =>
    ({ items: byDistance(places.filter((/** @type {Item} */ place) => place.kind === kind), here).slice(0, 3) })));
}

async function facing() {
  const here = await locate();
  if (heading === undefined) throw new Error(t('This phone gives no compass heading.'));
  const { place } = await api(`GET /v1/places/facing?lat=${here.lat}&lon=${here.lon}&heading=${heading}`);
  show({ items: place ? [place] : [] });
  if (place?.guide) showGuide(place.id);
}

const buildings = async () => locate().then(({ lat, lon }) => api(`GET /v1/places/buildings?lat=${lat}&lon=${lon}`)).then(show);

const search = () => ask(t('Search'), [input(t('Name'), 'search', { required: true })], t('Search'),
  (values) => api(`GET /v1/places?limit=20&${new URLSearchParams(values)}`).then(show));

const serving = () => ask(t('Who serves me?'), [input(t('Your role, such as student'), 'role', { required: true }), input(t('Your insurance'), 'insurance')], t('Search'),
  (values) => api(`GET /v1/places/serving?${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`).then(show));

export function nearbyCards() {
  for (const name of ['deviceorientationabsolute', 'deviceorientation']) addEventListener(name, turn);
  /** @param {Item[]} all @param {string} name */
  const distinct = (all, name) => [...new Map(all.map((one) => [one[name], one])).values()];
  const load = () => Promise.all([
    askOrRecall('/v1/places/kinds', ({ places }) => ({ items: distinct(places, 'kind') })),
    askOrRecall(`/v1/guides?language=${language}`, ({ guides }) => ({ items: distinct(guides, 'subject').filter(({ subject }) => !/^[\da-f]{32}$/.test(subject)) })),
  ]).catch(() => [{ items: [] }, { items: [] }]);
  const keep = () => button(t('Keep for when I am offline'), () => keepOffline().then(() => toast(t('Saved.'))));
  return live(load, ([{ items: kinds }, { items: topics }]) => [
    kinds.length > 0 && card(t('Nearest'), row(kinds.map((/** @type {Item} */ { kind }) => button(kindName(kind), () => nearest(kind)))), found,
      row(button(t('Buildings'), buildings), button(t('Search'), search), button(t('What am I facing?'), facing), button(t('Who serves me?'), serving))),
    topics.length > 0 && card(t('Manuals'), row(topics.map((/** @type {Item} */ topic) => guideButton(topic.subject, topic.title)))),
    kinds.length + topics.length > 0 && row(keep()),
  ]);
}
