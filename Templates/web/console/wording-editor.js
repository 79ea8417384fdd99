// Edits an alert's words in all its languages, and lets no translation be dropped or left behind unnoticed.
import { fill, h } from '../shared/dom.js';
import { field, tick } from '../shared/forms.js';
import { languageName, t } from '../shared/language.js';
import { checkHasNoBlank } from './blanks.js';

/** @param {Api.Text} text @param {string} [tag] */
function textEditor(text, tag) {
  /** @param {string} label */
  const named = (label) => (tag ? `${label} (${languageName(tag)})` : label);
  const title = h('input', { value: text.title, lang: tag, maxlength: 200 });
  const body = h('textarea', { rows: 3, required: !tag, lang: tag }, text.body);
  // Only a program gives an alert a subtitle, and whoever corrects the alert must be able to correct that too.
  const subtitle = text.subtitle ? h('input', { value: text.subtitle, lang: tag, maxlength: 200 }) : undefined;
  const fields = [
    field(named(t('Title')), title),
    subtitle && field(named(t('Subtitle')), subtitle),
    field(named(t('Message')), body),
  ];
  const readSubtitle = () => subtitle && { subtitle: subtitle.value.trim() || null };
  return {
    tag: tag ?? '',
    element: h('div', { class: tag && 'translation' }, fields),
    read: () => ({ title: title.value.trim() || null, ...readSubtitle(), body: body.value }),
    hasNewTitle: () => title.value !== title.defaultValue,
    hasNewBody: () => body.value !== body.defaultValue,
  };
}

/** @param {Api.Wording} wording What the fields start with. */
export function wordingEditor(wording) {
  const main = textEditor(wording);
  const translations = Object.entries(wording.translations).map(([tag, text]) => textEditor(text, tag));
  const legend = h('legend');
  const choice = h('fieldset', { class: 'warning', hidden: true }, [
    legend,
    tick(t('Send their readers the main text'), { type: 'radio', name: 'stale', value: 'drop' }),
    tick(t('Send them as they stand'), { type: 'radio', name: 'stale', value: 'keep' }),
  ]);
  const element = h('div', {}, main.element, translations.map((editor) => editor.element), choice);

  /** Those that would say something other than the main text, since they were not changed with it or were emptied. */
  const stale = () => translations.filter((editor) => !editor.read().body.trim()
    || (main.hasNewBody() && !editor.hasNewBody())
    || (main.hasNewTitle() && !editor.hasNewTitle() && !editor.hasNewBody()));

  const staleNames = () => stale().map(({ tag }) => languageName(tag)).join(', ');

  element.addEventListener('input', () => {
    choice.hidden = !stale().length;
    fill(legend, t('These do not follow the main text: {languages}', { languages: staleNames() }));
  });

  /** @param {Record<string, string>} values Those of the form that holds the fields. @returns {Api.Wording} */
  function read(values) {
    if (stale().length && !values.stale) {
      choice.scrollIntoView({ block: 'center' });
      const languages = staleNames();
      throw new Error(t('Change these too, or choose what their readers get: {languages}', { languages }));
    }
    const dropped = stale().filter((editor) => values.stale === 'drop' || !editor.read().body.trim());
    const kept = translations.filter((editor) => !dropped.includes(editor));
    const words = { ...main.read(), translations: Object.fromEntries(kept.map(({ tag, read }) => [tag, read()])) };
    checkHasNoBlank(words);
    return words;
  }

  return { element, read };
}
