// Shows the guide of a place or a topic, in the reader's language and level.
import { recall, remember } from './app-device.js';
import { live } from './data.js';
import { ask, button, field, h, select } from './dom.js';
import { language, t } from './language.js';
import { askOrRecall, levels } from './place-parts.js';

/** @typedef {import('./data.js').Item} Item */

/** @param {Item} file */
function figure({ id, type, caption, content }) {
  const src = content ? `data:${type};base64,${content}` : `/v1/guide-media/${id}`;
  const shown = type.startsWith('image/') ? h('img', { class: 'media', src, alt: caption ?? t('Photo') })
    : h(type.startsWith('audio/') ? 'audio' : 'video', { class: 'media', src, controls: true, preload: 'none' });
  return h('figure', {}, shown, caption && h('figcaption', {}, caption));
}

/** @param {Item} kept @param {string} subject @param {string} level */
function keptGuide(kept, subject, level) {
  /** @param {Item} one */
  const fit = (one) => (one.language.startsWith(language) ? 4 : 0) + (one.language === 'en' ? 2 : 0) + Number(one.level === level);
  /** @type {Item[]} */
  const [guide] = kept.guides.filter((/** @type {Item} */ one) => one.subject === subject).sort((/** @type {Item} */ a, /** @type {Item} */ b) => fit(b) - fit(a));
  if (!guide) throw new Error(t('The server cannot be reached.'));
  return { ...guide, media: guide.media.map((/** @type {Item} */ file) => ({ ...file, ...kept.media.find((/** @type {Item} */ one) => one.id === file.id) })) };
}

/** @param {string} subject */
export function showGuide(subject) {
  const level = select('level', levels, recall('level') ?? 'adult');
  const view = live(() => askOrRecall(`/v1/guides/${subject}?language=${language}&level=${level.value}`, (kept) => keptGuide(kept, subject, level.value)), (guide) =>
    h('article', { lang: guide.language }, h('h3', {}, guide.title), h('p', { class: 'text' }, guide.text),
      h('dl', {}, guide.facts.flatMap((/** @type {Item} */ fact) => [h('dt', {}, fact.name), h('dd', {}, fact.value)])), guide.media.map(figure)));
  level.addEventListener('change', () => {
    remember('level', level.value);
    view.reload();
  });
  ask(t('Guide'), [field(t('Level'), level), view], t('Done'), () => {}, '');
}

/** @param {string} subject */
export const guideButton = (subject, label = t('Guide')) => button(label, () => showGuide(subject));
