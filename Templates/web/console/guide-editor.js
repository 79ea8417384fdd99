// Writes one language and one level of a guide.
import { api, Setback } from '../shared/api.js';
import { h, hint, row } from '../shared/dom.js';
import { fileField } from '../shared/files.js';
import { ask, button, field, input, select, textArea, tick } from '../shared/forms.js';
import { language, t } from '../shared/language.js';
import { guideLevels } from '../shared/place-names.js';
import { live } from '../shared/views.js';

/** @param {string} text */
const linesOf = (text) => text.split('\n').map((line) => line.trim()).filter(Boolean);

/** @param {string} text One fact on each line, as `name: value`. */
function readFacts(text) {
  return linesOf(text).map((line) => {
    const [name, ...rest] = line.split(':');
    return { name: name.trim(), value: rest.join(':').trim() || '–' };
  });
}

/** @param {Api.Guide | undefined} guide @param {string} usualTitle */
function guideFields(guide, usualTitle) {
  const facts = guide?.facts.map(({ name, value }) => `${name}: ${value}`).join('\n');
  const media = guide?.media ?? [];
  return [
    input(t('Title'), 'title', { value: guide?.title ?? usualTitle, required: true }),
    textArea(t('Text'), 'text', { rows: 6 }, guide?.text),
    textArea(t('Steps, one on each line. Each gets a screen'), 'steps', { rows: 2 }, guide?.steps?.join('\n')),
    textArea(t('Facts, one on each line, as name: value'), 'facts', { rows: 2 }, facts),
    ...media.map((file) => tick(file.caption ?? file.type, { name: 'keep', value: file.id, checked: true })),
    fileField(t('Photo, audio or video'), 'image/*,audio/*,video/*'),
    input(t('What it shows'), 'caption'),
  ];
}

/** @param {FormData} data @returns {Promise<Api.GuideMedia[]>} The file that was chosen, if there is one. */
async function uploadMedia(data) {
  const file = data.get('file');
  if (!(file instanceof File) || !file.size) return [];
  /** @type {Api.GuideMedia} */
  const uploaded = await api('POST /v1/guide-media', file);
  return [{ ...uploaded, caption: String(data.get('caption')) }];
}

/** @param {string} subject @param {string} usualTitle The title of a new guide. @param {() => unknown} onChange */
export function editGuide(subject, usualTitle, onChange) {
  const languageBox = h('input', { type: 'text', value: language, required: true });
  const level = select('level', guideLevels, 'adult');
  const tag = () => languageBox.value.trim();
  const editionPath = () => `/v1/guides/${subject}/${tag()}/${level.value}`;
  /** @type {Api.GuideMedia[]} */
  let shownMedia = [];

  /** The server answers with the nearest edition. The path is here so that another choice draws the fields again. */
  async function load() {
    /** @type {Promise<Api.Guide>} */
    const request = api(`GET /v1/guides/${subject}?language=${tag()}&level=${level.value}`);
    const guide = await request.catch((error) => {
      // Empty fields would invite the editor to overwrite a guide that could not be read.
      if (error instanceof Setback) throw error;
      return undefined;
    });
    const isExact = guide?.language.toLowerCase() === tag().toLowerCase() && guide?.level === level.value;
    return { guide, isExact, path: editionPath() };
  }

  async function deleteEdition() {
    await api(`DELETE ${editionPath()}`);
    await view.reload();
    await onChange();
  }

  /** @type {import('../shared/views.js').View} */
  const view = live(load, ({ guide, isExact }) => {
    shownMedia = guide?.media ?? [];
    return [
      guide && !isExact && hint(t('This language and level has no text yet. It starts from the nearest that has.')),
      ...guideFields(guide, usualTitle),
      isExact && button(t('Delete'), deleteEdition, 'danger'),
    ];
  });
  languageBox.addEventListener('change', view.reload);
  level.addEventListener('change', view.reload);

  const edition = row(field(t('Language code'), languageBox), field(t('Level'), level));
  ask(t('Guide'), [edition, view], t('Save'), async ({ title, text, steps, facts }, data) => {
    const added = await uploadMedia(data);
    const kept = shownMedia.filter(({ id }) => data.getAll('keep').includes(id));
    const words = { title, text, steps: linesOf(steps), facts: readFacts(facts) };
    await api(`PUT ${editionPath()}`, { ...words, media: [...kept, ...added] });
    await onChange();
  });
}
