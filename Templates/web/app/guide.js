// Shows the guide of a place or a topic, in the reader's language and level.
import { h } from '../shared/dom.js';
import { mediaElement } from '../shared/files.js';
import { ask, button, field, select } from '../shared/forms.js';
import { language, t } from '../shared/language.js';
import { guideLevels } from '../shared/place-names.js';
import { live } from '../shared/views.js';
import { fromServerOrBundle } from './bundle.js';
import { recall, remember } from './memory.js';

/** @param {Api.GuideMedia} file */
function figure({ id, type, caption, content }) {
  const src = content ? `data:${type};base64,${content}` : `/v1/guide-media/${id}`;
  return h('figure', {}, mediaElement(src, type, caption), caption && h('figcaption', {}, caption));
}

/** @param {Api.Guide} guide */
function article(guide) {
  const facts = guide.facts.flatMap(({ name, value }) => [h('dt', {}, name), h('dd', {}, value)]);
  return h('article', { lang: guide.language }, [
    h('h3', {}, guide.title),
    h('p', { class: 'text' }, guide.text),
    h('dl', {}, facts),
    ...guide.media.map(figure),
  ]);
}

/**
 * The reader's language counts most, then English, then the level.
 * @param {Api.Guide} guide
 * @param {string} level
 */
function fit(guide, level) {
  let score = 0;
  if (guide.language.startsWith(language)) score += 4;
  if (guide.language === 'en') score += 2;
  if (guide.level === level) score += 1;
  return score;
}

/** @param {Api.Bundle} bundle @param {string} subject @param {string} level @returns {Api.Guide} */
function keptGuide(bundle, subject, level) {
  const editions = bundle.guides.filter((guide) => guide.subject === subject);
  const [best] = editions.sort((one, other) => fit(other, level) - fit(one, level));
  if (!best) throw new Error(t('The server cannot be reached.'));
  const media = best.media.map((file) => ({ ...file, ...bundle.media.find(({ id }) => id === file.id) }));
  return { ...best, media };
}

/** @param {string} subject A place's id, or a topic's short name. */
export function showGuide(subject) {
  const level = select('level', guideLevels, recall('level') ?? 'adult');
  const load = () => fromServerOrBundle(
    `/v1/guides/${subject}?language=${language}&level=${level.value}`,
    (bundle) => keptGuide(bundle, subject, level.value),
  );
  const view = live(load, article);
  level.addEventListener('change', () => {
    remember('level', level.value);
    view.reload();
  });
  ask(t('Guide'), [field(t('Level'), level), view], t('Done'), () => {}, '');
}

/** @param {string} subject */
export const guideButton = (subject, label = t('Guide')) => button(label, () => showGuide(subject));
