// A scenario's blanks, such as {place}, which are filled in every language at once.
import { t } from '../shared/language.js';

const blankPattern = /\{\s*(\p{L}[\p{L}\p{N}_ ]{0,29}?)\s*\}/gu;

/** The blank that the choice of a building or a zone fills. */
export const placeBlank = 'place';

/**
 * The names of the blanks in any language, in lower case and each once.
 * @param {Api.Wording} wording
 */
export function blanksOf(wording) {
  const texts = [wording, ...Object.values(wording.translations)].flatMap(({ title, body }) => [title ?? '', body]);
  return [...new Set(texts.flatMap((text) => [...text.matchAll(blankPattern)].map(([, name]) => name.toLowerCase())))];
}

/**
 * A blank that has no value stays.
 * @template {Api.Wording} Words
 * @param {Words} wording
 * @param {(name: string, tag?: string) => string | undefined} valueOf The main text has no tag.
 * @returns {Words}
 */
export function withBlanksFilled(wording, valueOf) {
  /** @param {Api.Text} text @param {string} [tag] */
  function filled({ title, body }, tag) {
    /** @param {string} text */
    const fillIn = (text) => text.replace(blankPattern, (blank, name) => valueOf(name.toLowerCase(), tag) || blank);
    return { title: title ? fillIn(title) : title, body: fillIn(body) };
  }
  const translations = Object.entries(wording.translations).map(([tag, text]) => [tag, filled(text, tag)]);
  return { ...wording, ...filled(wording), translations: Object.fromEntries(translations) };
}

/** @param {Api.Wording} wording */
export function checkHasNoBlank(wording) {
  const [name] = blanksOf(wording);
  if (name) throw new Error(t('Fill in the blank {blank} first.', { blank: `{${name}}` }));
}
