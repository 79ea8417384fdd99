// Writes one language and one level of a guide.
import { api, live } from './data.js';
import { ask, button, field, h, hint, input, row, select, tick } from './dom.js';
import { language, t } from './language.js';
import { levels } from './place-parts.js';

/** @typedef {import('./data.js').Item} Item */

/** @param {string} subject @param {string} title For a new guide. @param {() => unknown} changed */
export function editGuide(subject, title, changed) {
  const [tag, level] = [h('input', { type: 'text', value: language, required: true }), select('level', levels, 'adult')];
  const path = () => `/v1/guides/${subject}/${tag.value.trim()}/${level.value}`;
  /** @type {Item[]} */
  let media = [];
  const load = async () => {
    const found = await api(`GET /v1/guides/${subject}?language=${tag.value.trim()}&level=${level.value}`).catch(() => undefined);
    return { found, isOwn: found?.language.toLowerCase() === tag.value.trim().toLowerCase() && found?.level === level.value, path: path() };
  };
  /** @type {ReturnType<typeof live>} */
  const view = live(load, ({ found, isOwn }) => {
    media = found?.media ?? [];
    return [
      found && !isOwn && hint(t('This language and level has no text yet. It starts from the nearest that has.')),
      input(t('Title'), 'title', { value: found?.title ?? title, required: true }), field(t('Text'), h('textarea', { name: 'text', rows: 6 }, found?.text)),
      field(t('Facts, one on each line, as name: value'), h('textarea', { name: 'facts', rows: 2 }, found?.facts.map((/** @type {Item} */ fact) => `${fact.name}: ${fact.value}`).join('\n'))),
      ...media.map((file) => tick(file.caption ?? file.type, { name: 'keep', value: file.id, checked: true })),
      field(t('Photo, audio or video'), h('input', { type: 'file', name: 'file', accept: 'image/*,audio/*,video/*' })), input(t('What it shows'), 'caption'),
      isOwn && button(t('Delete'), () => api(`DELETE ${path()}`).then(view.reload).then(changed), 'danger'),
    ];
  });
  for (const control of [tag, level]) control.addEventListener('change', view.reload);
  ask(t('Guide'), [row(field(t('Language code'), tag), field(t('Level'), level)), view], t('Save'), async (values, data) => {
    const file = data.get('file');
    const added = file instanceof File && file.size ? [{ ...await api('POST /v1/guide-media', file), caption: values.caption }] : [];
    const facts = values.facts.split('\n').filter((line) => line.trim()).map((line) => line.split(':'))
      .map(([name, ...rest]) => ({ name: name.trim(), value: rest.join(':').trim() || '–' }));
    await api(`PUT ${path()}`, { title: values.title, text: values.text, facts, media: [...media.filter(({ id }) => data.getAll('keep').includes(id)), ...added] });
    await changed();
  });
}
