// Shows the guide of a place or a topic, in the reader's language and level.
import { fill, h, row } from '../shared/dom.js';
import { mediaElement } from '../shared/files.js';
import { button, field, select } from '../shared/forms.js';
import { language, t } from '../shared/language.js';
import { guideLevels } from '../shared/place-names.js';
import { currentAtlas, mediaPath } from './bundle.js';
import { emergencyButton } from './help.js';
import { recall, remember } from './memory.js';
import { bestGuide } from './place-search.js';

const usualLevel = 'adult';

/** @param {string} subject A place's id, or a topic's short name. */
export const guideAbout = (subject) =>
  bestGuide(currentAtlas().guides.get(subject) ?? [], language, recall('level') ?? usualLevel);

/** @param {() => void} onChange */
export function levelPicker(onChange) {
  const level = select('level', guideLevels, recall('level') ?? usualLevel);
  level.addEventListener('change', () => {
    remember('level', level.value);
    onChange();
  });
  return field(t('Level'), level);
}

/** @param {Api.GuideMedia} file */
function figure(file) {
  const { type, caption } = file;
  return h('figure', {}, mediaElement(mediaPath(file), type, caption), caption && h('figcaption', {}, caption));
}

/** @param {string[]} steps One fills the screen at a time, for someone whose hands are busy. */
function stepper(steps) {
  const shown = h('div', { class: 'one-step', 'aria-live': 'polite' });
  let index = 0;

  /** @param {number} change */
  function move(change) {
    index = Math.max(0, Math.min(steps.length - 1, index + change));
    const count = t('Step {number} of {count}', { number: index + 1, count: steps.length });
    fill(shown, h('small', { lang: language }, count), h('p', { class: 'text' }, steps[index]));
    back.disabled = index === 0;
    next.disabled = index === steps.length - 1;
  }

  const back = button(t('Back'), () => move(-1));
  const next = button(t('Next'), () => move(1), 'primary');
  move(0);
  return h('div', {}, shown, h('div', { class: 'large pair', lang: language }, back, next), row(emergencyButton()));
}

/** @param {Api.Guide} guide */
export function guideArticle(guide) {
  const facts = guide.facts.flatMap(({ name, value }) => [h('dt', {}, name), h('dd', {}, value)]);
  return h('article', { class: 'card guide', lang: guide.language }, [
    h('h2', {}, guide.title),
    guide.steps && stepper(guide.steps),
    ...guide.media.map(figure),
    h('p', { class: 'text' }, guide.text),
    facts.length > 0 && h('dl', {}, facts),
  ]);
}
