// For residents: the nearest place of a kind, what they are facing, who serves them, and the manuals.
import { api, itemsAt, Setback } from '../shared/api.js';
import { card, fill, h, hint, itemList, linkButton, row, toast } from '../shared/dom.js';
import { number } from '../shared/format.js';
import { ask, button, input } from '../shared/forms.js';
import { language, t } from '../shared/language.js';
import { kindName } from '../shared/place-names.js';
import { currentPosition } from '../shared/position.js';
import { live } from '../shared/views.js';
import { fromServerOrBundle, keepBundle, nearestFirst } from './bundle.js';
import { guideButton, showGuide } from './guide.js';

const nearestCount = 3;

/** A guide whose subject looks like this belongs to a place, and is not a manual. */
const placeID = /^[\da-f]{32}$/;

/** @type {number | undefined} The phone points this many degrees from north, if it has a compass. */
let heading;
const results = h('div', { 'aria-live': 'polite' });

/** @param {Event} event */
function followCompass(event) {
  const { webkitCompassHeading, absolute, alpha } = /** @type {Browser.CompassEvent} */ (event);
  const standardHeading = absolute && alpha !== null ? 360 - alpha : undefined;
  heading = webkitCompassHeading ?? standardHeading ?? heading;
  results.style.setProperty('--heading', `${heading ?? 0}deg`);
}

/** An iPhone asks before it shares its compass, and only in answer to a touch. */
async function locate() {
  /** @type {{requestPermission?: () => Promise<string>} | undefined} */
  const compass = Reflect.get(window, 'DeviceOrientationEvent');
  await compass?.requestPermission?.().catch(() => undefined);
  return currentPosition();
}

/** @param {Api.Place} place */
function wayTo({ distance, bearing }) {
  if (distance === undefined || bearing === undefined) return [];
  const arrow = h('span', { class: 'arrow', 'aria-hidden': 'true' }, '↑');
  arrow.style.setProperty('--bearing', `${bearing}deg`);
  const points = t('N NE E SE S SW W NW').split(' ');
  const degreesPerPoint = 360 / points.length;
  const point = points[Math.round(bearing / degreesPerPoint) % points.length];
  return [arrow, ` ${number(Math.round(distance))} m ${point}`];
}

/** @param {Api.Place} place */
function placeLine(place) {
  const facts = [place.building, place.floor, place.description, place.opening_hours].filter(Boolean);
  const about = h('div', {}, h('strong', {}, place.name), ' ', wayTo(place), hint(facts.join(' · ')));
  const actions = row(
    h('a', { class: 'button', href: place.directions_url, rel: 'noreferrer', target: '_blank' }, t('Directions')),
    place.phone && linkButton(place.phone, `tel:${place.phone}`),
    place.guide && guideButton(place.id),
  );
  return h('li', {}, about, actions);
}

/** @param {Api.Place[]} places */
const showPlaces = (places) => fill(results, itemList(places.map(placeLine), t('There are no places.')));

/** @param {string} kind */
async function showNearest(kind) {
  const here = await locate();
  const query = `lat=${here.lat}&lon=${here.lon}&kind=${encodeURIComponent(kind)}&limit=${nearestCount}`;
  const nearest = await fromServerOrBundle(`/v1/places/nearest?${query}`, ({ places }) => {
    const ofKind = places.filter((place) => place.kind === kind);
    return { items: nearestFirst(ofKind, here).slice(0, nearestCount) };
  });
  showPlaces(nearest.items);
}

async function showFacing() {
  const here = await locate();
  if (heading === undefined) throw new Error(t('This phone gives no compass heading.'));
  /** @type {{place: Api.Place | null}} */
  const { place } = await api(`GET /v1/places/facing?lat=${here.lat}&lon=${here.lon}&heading=${heading}`);
  showPlaces(place ? [place] : []);
  if (place?.guide) showGuide(place.id);
}

async function showBuildings() {
  const here = await locate();
  showPlaces(await itemsAt(`/v1/places/buildings?lat=${here.lat}&lon=${here.lon}`));
}

function searchByName() {
  ask(t('Search'), [input(t('Name'), 'search', { required: true })], t('Search'), async (values) => {
    showPlaces(await itemsAt(`/v1/places?limit=20&${new URLSearchParams(values)}`));
  });
}

function searchByRole() {
  const fields = [
    input(t('Your role, such as student'), 'role', { required: true }),
    input(t('Your insurance'), 'insurance'),
  ];
  ask(t('Who serves me?'), fields, t('Search'), async (values) => {
    const given = Object.entries(values).filter(([, value]) => value);
    showPlaces(await itemsAt(`/v1/places/serving?${new URLSearchParams(given)}`));
  });
}

/** @param {Api.Bundle} bundle @returns {Api.List<Api.PlaceKind>} */
function keptKinds({ places }) {
  const kinds = new Set(places.map(({ kind }) => kind));
  return { items: [...kinds].map((kind) => ({ kind })) };
}

/** @param {Api.Bundle} bundle @returns {Api.List<Api.GuideTopic>} */
function keptManuals({ guides }) {
  const bySubject = new Map(guides.map((guide) => [guide.subject, guide]));
  return { items: [...bySubject.values()].filter(({ subject }) => !placeID.test(subject)) };
}

/** @returns {Promise<{kinds: Api.PlaceKind[], manuals: Api.GuideTopic[]}>} */
async function loadOffer() {
  try {
    const [kinds, manuals] = await Promise.all([
      fromServerOrBundle('/v1/places/kinds', keptKinds),
      fromServerOrBundle(`/v1/guides?language=${language}`, keptManuals),
    ]);
    return { kinds: kinds.items, manuals: manuals.items };
  } catch (error) {
    // The view tries again after a busy server's answer. The list of alerts already says if there is no connection.
    if (error instanceof Setback && error.reason === 'busy') throw error;
    return { kinds: [], manuals: [] };
  }
}

/** @param {Api.PlaceKind[]} kinds */
function nearestCard(kinds) {
  const kindButtons = kinds.map(({ kind }) => button(kindName(kind), () => showNearest(kind)));
  const searches = row(
    button(t('Buildings'), showBuildings),
    button(t('Search'), searchByName),
    button(t('What am I facing?'), showFacing),
    button(t('Who serves me?'), searchByRole),
  );
  return card(t('Nearest'), row(kindButtons), results, searches);
}

async function keepForOffline() {
  await keepBundle();
  toast(t('Saved.'));
}

export function nearbyCards() {
  addEventListener('deviceorientationabsolute', followCompass);
  addEventListener('deviceorientation', followCompass);
  return live(loadOffer, ({ kinds, manuals }) => [
    kinds.length > 0 && nearestCard(kinds),
    manuals.length > 0 && card(t('Manuals'), row(manuals.map(({ subject, title }) => guideButton(subject, title)))),
    kinds.length + manuals.length > 0 && row(button(t('Keep for when I am offline'), keepForOffline)),
  ]);
}
