// The one live view for finding the way: an arrow, the next step, the camera and a map. Each works without the others.
import { fill, h, hint, row, warning } from '../shared/dom.js';
import { button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { onLeave } from '../shared/views.js';
import { cameraView } from './camera.js';
import { askForCompass, compassNeedsTouch, currentAttitude, followCompass } from './compass.js';
import { bearing, distance, turn } from './geodesy.js';
import { pinMap } from './pin-map.js';
import { distanceWords, placeButtons, placeFacts, wayWords } from './place-lines.js';
import { isSameLabel, nearestFirst } from './place-search.js';
import { keepScreenOnHere } from './screen.js';
import { walkingGuide } from './walking.js';
import { followPosition, here, indoors, positionState } from './whereabouts.js';

/** @typedef {Api.Point & {id: string, name: string} & Partial<Api.Place>} Goal */

/**
 * What stands above the view and narrows its goals. While it asks, no goal is shown.
 * @typedef {{element: HTMLElement, refresh: () => {isAsking: boolean}}} Chooser
 */

const renewEveryMilliseconds = 2000;
const mostGoals = 3;
const arrivalMetres = 5;
/** A position that is vaguer than this, and than half the distance, can turn the arrow the wrong way. */
const vagueMetres = 25;
/** The map is framed again each time that the distance has changed by so much. */
const reframeMetres = 50;

/**
 * A screen reader would say the same words again.
 * @param {HTMLElement} element
 * @param {string} words
 */
function say(element, words) {
  if (element.textContent !== words) element.textContent = words;
}

/** @param {import('./whereabouts.js').Here | undefined} point @param {Goal | undefined} goal */
function positionCaution(point, goal) {
  const isLost = positionState() === 'lost';
  if (!point) return isLost ? t('Your position is not available. Allow it in this site’s settings.') : '';
  if (point.isSign) return t('This is the way from the sign that you scanned.');
  if (isLost) return t('Your position is lost. This is the way from where you last were.');
  const isVague = goal && point.accuracy > Math.max(vagueMetres, distance(point, goal) / 2);
  const words = t('Your position is only known to within {distance}.', { distance: distanceWords(point.accuracy) });
  return isVague ? words : '';
}

/** @param {Goal} goal A position tells no floor, so the goal may be right above the reader. */
function arrivalWords({ floor }) {
  if (!floor || isSameLabel(floor, indoors()?.floor)) return t('You are there.');
  return t('It is here, on floor {floor}.', { floor });
}

/** @param {(goal: Goal) => void} onChoice */
function alternatives(onChoice) {
  const element = h('ul', { class: 'items' });
  let shownIDs = '';
  /** @type {HTMLElement[]} */
  let ways = [];

  /**
   * The buttons stay the same nodes while only the distances change, so that a touch is never lost.
   * @param {Goal[]} goals
   * @param {Api.Point | undefined} point
   */
  function show(goals, point) {
    const ids = goals.map(({ id }) => id).join();
    if (ids !== shownIDs) {
      shownIDs = ids;
      ways = goals.map(() => h('span'));
      fill(element, goals.map((goal, index) => h('li', {}, [
        h('div', { class: 'about' }, h('strong', {}, goal.name), ' ', ways[index], hint(placeFacts(goal))),
        button(t('Go there'), () => onChoice(goal)),
      ])));
    }
    goals.forEach((goal, index) => say(ways[index], wayWords(point, goal)));
  }
  return { element, show };
}

/**
 * @param {() => Goal[]} findGoals The nearest of them leads, unless the reader chooses another.
 * @param {object} options
 * @param {boolean} [options.isIndoors] A router knows no corridors.
 * @param {(renew: () => void) => Chooser} [options.chooser]
 */
export function wayView(findGoals, { isIndoors, chooser } = {}) {
  const arrow = h('div', { class: 'big-arrow', role: 'img', hidden: true });
  const name = h('h2', { 'aria-live': 'polite' });
  const away = h('p', { class: 'away' });
  const step = h('p', { class: 'step-words' });
  const facts = hint();
  const caution = warning();
  const compassNote = hint();
  const actions = h('span', { class: 'row' });
  const compassButton = button(t('Use the compass'), askForCompass);
  const choices = chooser?.(renew);
  const camera = cameraView();
  const map = pinMap();
  const walk = walkingGuide(renew);
  /** @type {string | undefined} */
  let chosenID;
  const others = alternatives(({ id }) => {
    chosenID = id;
    renew();
    scrollTo(0, 0);
  });
  const guidance = h('div', {}, [
    h('div', { class: 'card lead' }, arrow, h('div', {}, name, away, facts)),
    step,
    caution,
    compassNote,
    row(camera.opener, compassButton, actions),
    camera.element,
    map.element,
    others.element,
  ]);
  /** @type {Goal[]} The one that leads is first. */
  let goals = [];
  /** @type {Api.Point | undefined} */
  let aim;

  function point() {
    const from = here();
    const heading = currentAttitude()?.heading;
    camera.mark(goals, from);
    arrow.hidden = !from || !aim;
    compassButton.hidden = !compassNeedsTouch();
    const hasNoCompass = heading === undefined && !arrow.hidden;
    say(compassNote, hasNoCompass ? t('There is no compass, so north is at the top, as on the map.') : '');
    if (!from || !aim) return;
    const angle = turn(heading ?? 0, bearing(from, aim));
    arrow.style.rotate = `${angle}deg`;
    const hour = (Math.round(angle / 30) + 11) % 12 + 1;
    arrow.ariaLabel = hasNoCompass ? wayWords(from, aim) : t('At {hour} o’clock', { hour });
  }

  /** @param {Api.Point | undefined} from */
  function chooseGoals(from) {
    const all = nearestFirst(findGoals(), from);
    const leading = all.find(({ id }) => id === chosenID) ?? all[0];
    if (leading?.id !== goals[0]?.id) fill(actions, leading && placeButtons(leading));
    goals = leading ? [leading, ...all.filter((goal) => goal !== leading)].slice(0, mostGoals) : [];
  }

  function renew() {
    const from = here();
    const choice = choices?.refresh();
    guidance.hidden = Boolean(choice?.isAsking);
    chooseGoals(from);
    /** @type {Goal | undefined} */
    const goal = goals[0];
    const metres = from && goal ? distance(from, goal) : Infinity;
    const isSure = from?.isSign || (positionState() === 'found' && Number(from?.accuracy) <= vagueMetres);
    const hasArrived = metres <= arrivalMetres && isSure;
    const walking = from && goal && !isIndoors ? walk(from, goal) : undefined;
    aim = hasArrived ? undefined : walking?.aim ?? goal;

    say(name, goal?.name ?? t('There are no places.'));
    const waiting = goal && positionState() === 'waiting' ? t('Finding your position…') : '';
    say(away, hasArrived ? arrivalWords(goal) : (goal && wayWords(from, goal)) || waiting);
    say(step, walking?.words ?? '');
    say(facts, goal ? placeFacts(goal) : '');
    say(caution, positionCaution(from, goal));
    others.show(goals.slice(1), from);
    const pins = goals.slice(0, 1).map(({ lat, lon, name: label }) => ({ lat, lon, name: label }));
    const framing = `${goal?.id} ${Math.round(metres / reframeMetres)} ${Boolean(walking)}`;
    map.show({ here: from, pins, lines: walking && [walking.line], framing });
    point();
  }

  let wasLocated = Boolean(here());
  followPosition(() => {
    if (!wasLocated) renew();
    wasLocated = Boolean(here());
  });
  followCompass(point);
  keepScreenOnHere();
  const timer = setInterval(renew, renewEveryMilliseconds);
  onLeave(() => clearInterval(timer));
  renew();
  return h('div', { class: 'way' }, choices?.element, guidance);
}
