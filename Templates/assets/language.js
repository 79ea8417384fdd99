import { placeWords } from './words-places.js';
import { words } from './words.js';

/** @type {[string, string][]} */
export const languages = [['en', 'English'], ['es', 'Español'], ['ca', 'Català']];

const wanted = [localStorage.getItem('language') ?? '', ...navigator.languages].map((tag) => tag.slice(0, 2));
export const language = wanted.find((tag) => languages.some(([known]) => known === tag)) ?? 'en';

/** For dates and numbers: the language as the reader's own country writes it. */
export const locale = navigator.languages.find((tag) => tag.startsWith(`${language}-`) && /^[a-z\d-]+$/i.test(tag)) ?? language;

/** @param {string} english @param {Record<string, string | number>} [values] They stand in for `{name}`. */
export function t(english, values = {}) {
  const text = (words[english] ?? placeWords[english])?.[['es', 'ca'].indexOf(language)] ?? english;
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {string} tag */
export function chooseLanguage(tag) {
  localStorage.setItem('language', tag);
  location.reload();
}
