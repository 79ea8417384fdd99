// The guide that follows what a visitor faces, the exhibits by area, and the manuals.
import { card, fill, h, hint, linkButton, row } from '../shared/dom.js';
import { button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { onLeave } from '../shared/views.js';
import { atlasView } from './atlas-view.js';
import { currentAtlas, mediaPath } from './bundle.js';
import { askForCompass, compassNeedsTouch, currentAttitude, followCompass } from './compass.js';
import { edgesAround, exhibitsIn, facedPlace, isAligned, range } from './facing.js';
import { bearing, distance, turn } from './geodesy.js';
import { guideAbout, guideArticle, levelPicker } from './guide.js';
import { placeFacts } from './place-lines.js';
import { byName, nearestFirst } from './place-search.js';
import { keepScreenOnHere } from './screen.js';
import { placeSearch } from './way-pages.js';
import { followPosition, here, positionState } from './whereabouts.js';

/** @typedef {import('./bundle.js').Spot} Spot */

/** The guide looks again after such a walk or such a turn, and not at each tremor of the hand. */
const walkMetres = 5;
const turnDegrees = 45;
const checkEveryMilliseconds = 500;

/** A guide whose subject looks like this belongs to a place, and is not a manual. */
const placeID = /^[\da-f]{32}$/;

/** @param {Spot} place @returns {Api.Guide[]} Its own, and then those of the exhibits inside it. */
function guidesOf(place) {
  const subjects = [place, ...exhibitsIn(currentAtlas().places, place)];
  return subjects.flatMap(({ id }) => guideAbout(id) ?? []);
}

/**
 * An exhibit that is only a point counts where no outline does. Without a compass, the nearest counts.
 * @param {Api.Point} visitor
 * @param {number | undefined} heading
 */
function placeInFront(visitor, heading) {
  const { places } = currentAtlas();
  const outlined = heading === undefined
    ? edgesAround(places, visitor).find(({ place, away }) => away <= range && guidesOf(place).length)?.place
    : facedPlace(places, visitor, heading);
  if (outlined && guidesOf(outlined).length) return outlined;
  const points = places.filter((place) => place.guide && !place.polygons.length && distance(visitor, place) <= range);
  const ahead = points.filter((place) => heading === undefined || isAligned(heading, bearing(visitor, place)));
  return nearestFirst(ahead, visitor).shift();
}

function follower() {
  const status = h('p', { class: 'hint', role: 'status' });
  const articles = h('div');
  const compassButton = button(t('Use the compass'), askForCompass);
  /** @type {{visitor: Api.Point, heading: number | undefined} | undefined} Where the last look was from. */
  let last;
  /** @type {Spot | undefined} It stays until another takes its place, so that it can be read while walking on. */
  let shown;
  let isSettled = true;

  const draw = () => fill(articles, shown && guidesOf(shown).map(guideArticle));

  /** @param {Api.Point} visitor @param {number | undefined} heading */
  function hasMoved(visitor, heading) {
    if (!last || distance(last.visitor, visitor) >= walkMetres) return true;
    if (heading === undefined || last.heading === undefined) return heading !== last.heading;
    return Math.abs(turn(last.heading, heading)) >= turnDegrees;
  }

  /** @param {Api.Point} visitor @param {number | undefined} heading */
  function look(visitor, heading) {
    last = { visitor, heading };
    const place = placeInFront(visitor, heading);
    const name = place?.name ?? '';
    const found = heading === undefined ? t('Near you: {name}', { name }) : t('In front of you: {name}', { name });
    const words = place ? found : t('Walk up to something, and face it.');
    if (status.textContent !== words) status.textContent = words;
    if (!place || place.id === shown?.id) return;
    shown = place;
    draw();
  }

  /** A movement is looked at once more when it has ended, since its first 45 degrees may not be all of it. */
  function check() {
    compassButton.hidden = !compassNeedsTouch();
    const visitor = here();
    if (!visitor) {
      const lost = t('Your position is not available. Allow it in this site’s settings.');
      const words = positionState() === 'lost' ? lost : t('Finding your position…');
      if (status.textContent !== words) status.textContent = words;
      return;
    }
    const heading = currentAttitude()?.heading;
    const isMoving = hasMoved(visitor, heading);
    if (isMoving || !isSettled) look(visitor, heading);
    isSettled = !isMoving;
  }

  followPosition(() => undefined);
  followCompass(() => undefined);
  keepScreenOnHere();
  const timer = setInterval(check, checkEveryMilliseconds);
  onLeave(() => clearInterval(timer));
  check();
  return h('div', {}, status, row(compassButton), articles, levelPicker(draw));
}

/** @param {Spot} place */
function exhibitTile(place) {
  const guide = guideAbout(place.id);
  const photo = guide?.media.find(({ type }) => type.startsWith('image/'));
  const picture = photo ? h('img', { src: mediaPath(photo), alt: '', loading: 'lazy' }) : h('span', { class: 'blank' });
  return h('a', { href: `#/guide/${place.id}` }, picture, guide?.title ?? place.name);
}

/** @param {Spot[]} places An exhibit's area is its building, or else its site. */
function areaCards(places) {
  /** @type {Map<string, Spot[]>} */
  const areas = new Map();
  for (const place of places.filter(({ guide }) => guide).sort(byName)) {
    const area = place.building ?? place.site ?? '';
    areas.set(area, [...areas.get(area) ?? [], place]);
  }
  const names = [...areas.keys()].sort((one, other) => Number(!one) - Number(!other) || one.localeCompare(other));
  const unnamed = names.length > 1 ? t('Elsewhere') : t('To see');
  return names.map((name) => card(name || unnamed, h('div', { class: 'gallery' }, areas.get(name)?.map(exhibitTile))));
}

export function manualButtons() {
  const subjects = [...currentAtlas().guides.keys()].filter((subject) => !placeID.test(subject)).sort();
  return subjects.map((subject) => linkButton(guideAbout(subject)?.title ?? subject, `#/guide/${subject}`));
}

/** @param {string} subject */
function oneGuide(subject) {
  const articles = h('div');
  const place = currentAtlas().places.find(({ id }) => id === subject);
  function draw() {
    const guides = place ? guidesOf(place) : [guideAbout(subject) ?? []].flat();
    fill(articles, guides.length ? guides.map(guideArticle) : hint(t('It does not exist, or no longer does.')));
  }
  draw();
  const way = place && [hint(placeFacts(place)), row(linkButton(t('Show the way'), `#/way/place/${place.id}`))];
  return h('div', {}, articles, way, levelPicker(draw));
}

/** @param {string} [subject] */
export function guidePage(subject) {
  if (subject) return [h('h1', { class: 'unseen' }, t('Guide')), atlasView(() => oneGuide(subject))];
  /** @type {HTMLElement | undefined} */
  let following;
  return [
    h('h1', {}, t('Guide')),
    atlasView(({ places, guides }) => {
      if (!guides.size) return hint(t('There are no guides.'));
      const hasExhibits = places.some(({ guide }) => guide);
      if (hasExhibits && !following) following = follower();
      const manuals = manualButtons();
      const manualsCard = manuals.length > 0 && card(t('Manuals'), h('div', { class: 'taps' }, manuals));
      return [following, manualsCard, hasExhibits && placeSearch(), ...areaCards(places)];
    }),
  ];
}
