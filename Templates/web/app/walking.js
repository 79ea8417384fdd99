// Follows a router's way on foot, and gives one step at a time.
import { api } from '../shared/api.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { between, distance, nearestOnLine } from './geodesy.js';
import { distanceWords } from './place-lines.js';

/** Nearer than this the arrow is all that is needed. */
const shortestWalkMetres = 30;
/** Someone who is further from the way has left it. */
const strayMetres = 30;
/** The arrow points at the way so far ahead. */
const lookAheadMetres = 15;
const askEveryMilliseconds = 15000;

/** @type {Record<string, string | undefined>} */
const turnWords = {
  'left': t('Turn left'),
  'right': t('Turn right'),
  'sharp left': t('Turn sharp left'),
  'sharp right': t('Turn sharp right'),
  'slight left': t('Keep left'),
  'slight right': t('Keep right'),
  'uturn': t('Turn back'),
};

/** @param {Api.WalkStep} step @param {number} metres */
function stepWords({ type, modifier, name }, metres) {
  const away = distanceWords(metres);
  if (type === 'arrive') return t('Go on for {distance}, and you are there.', { distance: away });
  const action = turnWords[modifier ?? ''] ?? t('Go straight on');
  return name
    ? t('{action} in {distance}, into {street}.', { action, distance: away, street: name })
    : t('{action} in {distance}.', { action, distance: away });
}

/** @param {Api.Walk} walk */
function measured(walk) {
  const line = walk.line.map(([lat, lon]) => ({ lat, lon }));
  const marks = [0];
  for (let index = 1; index < line.length; index += 1) {
    marks.push(marks[index - 1] + distance(line[index - 1], line[index]));
  }
  /** @param {Api.Point} point */
  function locate(point) {
    const foot = nearestOnLine(line, point);
    return { away: foot.away, along: marks[foot.index] + distance(line[foot.index], foot.point) };
  }
  /** @param {number} along */
  function pointAt(along) {
    const next = marks.findIndex((mark) => mark > along);
    if (next < 0) return line[line.length - 1];
    return between(line[next - 1], line[next], (along - marks[next - 1]) / (marks[next] - marks[next - 1]));
  }
  const steps = walk.steps.slice(1).map((step) => ({ step, along: locate(step).along }));
  return { line, steps, locate, pointAt };
}

/** @param {() => void} onNews */
export function walkingGuide(onNews) {
  /** @type {ReturnType<typeof measured> | undefined} */
  let way;
  let goalKey = '';
  let nextQuestion = 0;

  /** @param {Api.Point} from @param {Api.Point} goal */
  async function ask(from, goal) {
    if (Date.now() < nextQuestion) return;
    nextQuestion = Date.now() + askEveryMilliseconds;
    const askedFor = goalKey;
    /** @type {Api.Walk} */
    const walk = await api(`GET /v1/places/walk?lat=${from.lat}&lon=${from.lon}&to_lat=${goal.lat}&to_lon=${goal.lon}`);
    if (askedFor !== goalKey) return;
    way = measured(walk);
    onNews();
  }

  /**
   * Gives nothing where the arrow has to do.
   * @param {Api.Point} from
   * @param {Api.Point} goal
   */
  return (from, goal) => {
    if (!site.router || distance(from, goal) < shortestWalkMetres) return undefined;
    if (goalKey !== `${goal.lat},${goal.lon}`) {
      goalKey = `${goal.lat},${goal.lon}`;
      way = undefined;
      nextQuestion = 0;
    }
    const progress = way?.locate(from);
    if (!way || !progress || progress.away > strayMetres) {
      ask(from, goal).catch(() => undefined);
      return undefined;
    }
    const next = way.steps.find(({ along }) => along > progress.along);
    if (!next) return undefined;
    const words = stepWords(next.step, next.along - progress.along);
    return { words, line: way.line, aim: way.pointAt(progress.along + lookAheadMetres) };
  };
}
