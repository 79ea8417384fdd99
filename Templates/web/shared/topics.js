// What topics are called in the reader's language.
import { itemsAt } from './api.js';
import { language } from './language.js';

/** @type {Map<string, Record<string, string>>} */
let titlesByTopic = new Map();

/** If this fails, topics go by their names. */
export async function loadTopicTitles() {
  /** @type {Promise<{name: string, titles: Record<string, string>}[]>} */
  const loading = itemsAt('/v1/topic-titles');
  const items = await loading.catch(() => undefined);
  if (items) titlesByTopic = new Map(items.map(({ name, titles }) => [name, titles]));
}

/** @param {string} name @returns {Record<string, string>} By language tag. */
export const titlesOf = (name) => titlesByTopic.get(name) ?? {};

/**
 * A topic with no title is called by its name as words, such as “Night shift” for `night_shift`.
 * @param {string} name
 */
export function topicTitle(name) {
  const titles = titlesOf(name);
  const words = name.replace(/[_-]+/g, ' ').trim() || name;
  return titles[language] ?? titles.en ?? words.charAt(0).toUpperCase() + words.slice(1);
}
