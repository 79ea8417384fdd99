// Chooses the reader's language, and translates into it. The code is written with the English phrases.
// Every language is loaded at the start, so that the web app can change its language without a network.
import { phrases as catalan } from '../locales/ca.js';
import { phrases as spanish } from '../locales/es.js';

/** @type {{tag: string, name: string, phrases: Record<string, string>}[]} The first is the default. */
export const languages = [
  { tag: 'en', name: 'English', phrases: {} },
  { tag: 'es', name: 'Español', phrases: spanish },
  { tag: 'ca', name: 'Català', phrases: catalan },
];

function preferredLanguage() {
  for (const wanted of [localStorage.getItem('language') ?? '', ...navigator.languages]) {
    const known = languages.find(({ tag }) => wanted.toLowerCase().split(/[-_]/)[0] === tag);
    if (known) return known;
  }
  return languages[0];
}

const preferred = preferredLanguage();

export const language = preferred.tag;

/** @param {string} tag */
const isRegionalForm = (tag) => tag.startsWith(`${language}-`) && /^[a-z\d-]+$/i.test(tag);

/** Dates and numbers follow the language as the reader's own country writes it. */
export const locale = navigator.languages.find(isRegionalForm) ?? language;

/**
 * @param {string} english Always a literal in single quotes, so that a test can find its translations.
 * @param {Record<string, string | number>} [values] They stand in for each `{name}`.
 */
export function t(english, values = {}) {
  const text = preferred.phrases[english] ?? english;
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {string} tag */
export function chooseLanguage(tag) {
  localStorage.setItem('language', tag);
  location.reload();
}

/**
 * Such as “Spanish” for `es`, in the reader's language.
 * @param {string} tag
 */
export function languageName(tag) {
  try {
    return new Intl.DisplayNames([language], { type: 'language' }).of(tag) ?? tag;
  } catch {
    return tag;
  }
}
