// The pages that lead to the live view: by kind of place, by name, by whom a place serves, and from a scanned sign.
import { card, fill, h, hint, linkButton, problemNote, row } from '../shared/dom.js';
import { field, select } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { kindName, usualKinds } from '../shared/place-names.js';
import { debounced } from '../shared/views.js';
import { atlasView } from './atlas-view.js';
import { currentAtlas } from './bundle.js';
import { exitsHere, floorChooser } from './exits.js';
import { recall, remember } from './memory.js';
import { pinMap } from './pin-map.js';
import { placeList } from './place-lines.js';
import { matching, nearestFirst, rolesAndInsurances, serving } from './place-search.js';
import { wayView } from './way.js';
import { here, setIndoors, whenLocated } from './whereabouts.js';

/** @typedef {import('./bundle.js').Spot} Spot */

const mostListed = 10;
/** These kinds come first, in this order. */
const urgentKinds = ['exit', 'defibrillator', 'assembly_point', 'shelter'];

/** @param {string} kind */
export const wayPath = (kind) => `#/way/kind/${encodeURIComponent(kind)}`;

/** @param {Spot[]} places A sign only marks a spot, and is nothing to go to. */
function kindsOf(places) {
  const present = new Set(places.map(({ kind }) => kind).filter((kind) => kind !== 'sign'));
  return [...new Set([...urgentKinds, ...usualKinds.keys(), ...present])].filter((kind) => present.has(kind));
}

/** @param {Spot[]} places */
export function urgentWays(places) {
  const kinds = kindsOf(places).filter((kind) => urgentKinds.includes(kind));
  return kinds.map((kind) => linkButton(kindName(kind), wayPath(kind)));
}

/** @param {Api.Bookmark[]} bookmarks */
export const bookmarkButtons = (bookmarks) => bookmarks.map(({ id, name }) => linkButton(name, `#/way/bookmark/${id}`));

/** Finds places by name, each with a pin and a distance. */
export function placeSearch() {
  const box = h('input', { type: 'search' });
  const found = h('div', { 'aria-live': 'polite' });
  const mapHolder = h('div');
  /** @type {ReturnType<typeof pinMap> | undefined} */
  let map;

  function draw() {
    const text = box.value.trim();
    const wanted = text ? matching(currentAtlas().places, text).filter(({ kind }) => kind !== 'sign') : [];
    const places = nearestFirst(wanted, here()).slice(0, mostListed);
    fill(found, text && placeList(places, here()));
    mapHolder.hidden = !places.length;
    if (!places.length) return;
    if (!map) {
      map = pinMap();
      fill(mapHolder, map.element);
      whenLocated(draw);
    }
    const pins = places.map(({ lat, lon, name }, index) => ({ lat, lon, name: index === 0 ? name : undefined }));
    map.show({ here: here(), pins, framing: `${text} ${Boolean(here())}` });
  }

  box.addEventListener('input', debounced(draw));
  return card('', field(t('Search by name'), box), mapHolder, found);
}

/** @param {Spot[]} places */
function servingCard(places) {
  const { roles, insurances } = rolesAndInsurances(places);
  if (!roles.length) return undefined;
  /** @param {'role' | 'insurance'} name @param {string[]} words */
  const picker = (name, words) =>
    select(name, ['', ...words].map((word) => ({ value: word, label: word || '–' })), recall('served')?.[name]);
  const role = picker('role', roles);
  const insurance = picker('insurance', insurances);
  const found = h('div', { 'aria-live': 'polite' });

  function draw() {
    const words = [role.value, insurance.value].filter(Boolean);
    const nearest = nearestFirst(serving(places, words), here()).slice(0, mostListed);
    fill(found, words.length > 0 && placeList(nearest, here()));
  }

  const pickers = row(field(t('Your role'), role), insurances.length > 0 && field(t('Your insurance'), insurance));
  pickers.addEventListener('change', () => {
    remember('served', { role: role.value, insurance: insurance.value });
    whenLocated(draw);
    draw();
  });
  draw();
  return card(t('Who serves me?'), pickers, found);
}

function menu() {
  const bookmarks = recall('bookmarks') ?? [];
  return [
    h('h1', {}, t('Find the way')),
    atlasView(({ places }) => {
      if (!places.length) return hint(t('There are no places.'));
      const kinds = kindsOf(places).map((kind) => linkButton(kindName(kind), wayPath(kind)));
      return [h('div', { class: 'taps' }, kinds), placeSearch(), servingCard(places)];
    }),
    bookmarks.length > 0 && card(t('Bookmarks'), h('div', { class: 'taps' }, bookmarkButtons(bookmarks))),
  ];
}

/** @param {string} kind */
function toKind(kind) {
  const view = () => (kind === 'exit'
    ? wayView(() => exitsHere().exits, { isIndoors: true, chooser: floorChooser })
    : wayView(() => currentAtlas().places.filter((place) => place.kind === kind)));
  return [h('h1', {}, kindName(kind)), atlasView(view, { drawsOnce: true })];
}

/** @param {string} [goalKind] `kind`, `place` or `bookmark`. @param {string} [id] */
export function wayPage(goalKind, id) {
  if (!id) return menu();
  if (goalKind === 'kind') return toKind(id);
  const heading = h('h1', {}, t('Find the way'));
  if (goalKind === 'bookmark') {
    return [heading, wayView(() => (recall('bookmarks') ?? []).filter((bookmark) => bookmark.id === id).map(goalOf))];
  }
  const view = () => wayView(() => currentAtlas().places.filter((place) => place.id === id));
  return [heading, atlasView(view, { drawsOnce: true })];
}

/** @param {Api.Bookmark} bookmark @returns {import('./way.js').Goal} */
export const goalOf = ({ id, name, lat, lon, address }) => ({ id, name, lat, lon, address: address ?? undefined });

/**
 * A sign's address holds all that it says, so that it works without a network.
 * @param {URLSearchParams} sign
 */
export function signPage(sign) {
  const [lat, lon] = ['lat', 'lon'].map((name) => Number(sign.get(name) || NaN));
  if (!(Math.abs(lat) <= 90 && Math.abs(lon) <= 180)) return problemNote(t('This sign cannot be read.'));
  const [building, floor, site] = ['building', 'floor', 'site'].map((name) => sign.get(name) ?? undefined);
  setIndoors({ building, floor, site, point: { lat, lon } });
  // The address is replaced, so that going back or reloading does not count as scanning again.
  location.replace(building ? wayPath('exit') : '#/guide');
  return undefined;
}
