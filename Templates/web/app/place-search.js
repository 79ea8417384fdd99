// Answers the questions of `GET /v1/places` and `GET /v1/guides` from the bundle, by the server's rules.
import { guideLevels } from '../shared/place-names.js';
import { distance } from './geodesy.js';

/** @typedef {import('./bundle.js').Spot} Spot */

/** @type {Record<string, string>} Unicode does not take these apart, but people type the plain form for them. */
const plainForms = { 'ł': 'l', 'đ': 'd', 'ø': 'o', 'ı': 'i', '’': "'" };

/**
 * Without case and without the accents of Latin letters.
 * @param {string} text
 */
export function folded(text) {
  const plain = text.toLowerCase().normalize('NFD').replace(/(\p{Script=Latin})\p{M}+/gu, '$1').normalize('NFC');
  return plain.replace(/[łđøı’]/g, (letter) => plainForms[letter]);
}

/** @param {string | undefined} one @param {string | undefined} other */
export const isSameLabel = (one, other) => folded(one ?? '') === folded(other ?? '');

/** @param {{name: string}} one @param {{name: string}} other */
export const byName = (one, other) => Number(one.name > other.name) - Number(one.name < other.name);

/**
 * @template {Api.Point & {name: string}} Place
 * @param {Place[]} places
 * @param {Api.Point | undefined} here Without it they are in order of name.
 */
export function nearestFirst(places, here) {
  const measured = places.map((place) => ({ place, away: here ? distance(here, place) : 0 }));
  measured.sort((one, other) => one.away - other.away || byName(one.place, other.place));
  return measured.map(({ place }) => place);
}

/** @param {Spot[]} places @param {string} search */
export function matching(places, search) {
  const words = folded(search).split(' ').filter(Boolean);
  return places.filter(({ name, building, address }) => {
    const text = folded([name, building, address].filter(Boolean).join(' '));
    return words.every((word) => text.includes(word));
  });
}

/** @param {string} group Such as `staff+mutual`. */
const wordsOfGroup = (group) => group.split('+').map((word) => word.trim()).filter(Boolean);

/** @param {Spot[]} places @param {string[]} words The reader's role and insurance. */
export function serving(places, words) {
  const own = words.map(folded);
  /** @param {string} group */
  const applies = (group) => wordsOfGroup(group).every((word) => own.includes(folded(word)));
  return places.filter(({ groups }) => groups?.some(applies));
}

/**
 * A group starts with a role, and the words after it are insurances.
 * @param {Spot[]} places
 */
export function rolesAndInsurances(places) {
  const groups = places.flatMap((place) => place.groups ?? []).map(wordsOfGroup);
  /** @param {string[]} words */
  const distinct = (words) => [...new Map(words.map((word) => [folded(word), word])).values()].sort();
  const insurances = distinct(groups.flatMap((words) => words.slice(1)));
  const firstWords = distinct(groups.flatMap((words) => words.slice(0, 1)));
  return { roles: firstWords.filter((word) => !insurances.some((other) => isSameLabel(word, other))), insurances };
}

/**
 * The reader's language counts most, and then English. Within it: the level, a simpler one, a harder one.
 * @param {Api.Guide[]} editions
 * @param {string} language One of the pages' own, which name no region.
 * @param {string} level
 * @returns {Api.Guide | undefined}
 */
export function bestGuide(editions, language, level) {
  const levels = guideLevels.map(({ value }) => value);
  const own = levels.indexOf(level);
  const order = [...levels.slice(0, own + 1).reverse(), ...levels.slice(own + 1)];
  /** @param {Api.Guide} guide */
  function languageRank(guide) {
    const [base] = guide.language.split('-');
    return [guide.language === language, base === language, base === 'en', true].indexOf(true);
  }
  /** @param {Api.Guide} guide */
  const rank = (guide) => languageRank(guide) * levels.length + order.indexOf(guide.level);
  return [...editions].sort((one, other) => rank(one) - rank(other))[0];
}
