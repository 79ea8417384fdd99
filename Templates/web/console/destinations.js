// The buildings, zones and topics that an alert can go to, by name.
import { itemsAt } from '../shared/api.js';
import { topicTitle } from '../shared/topics.js';
import { urgentPriority } from './alert-parts.js';

/**
 * A scope of apps alone leaves every audience open, since the server narrows it to those apps.
 * @param {Api.Scope | null} scope
 */
export const limitsAudience = (scope) => Boolean(scope?.topics || scope?.zones);

/**
 * Whether an alert to a place usually also goes to those who may have walked in since their last position. A scope of
 * zones does not allow that.
 * @param {number} priority
 * @param {Api.Scope | null} scope
 */
export const includesDoubtful = (priority, scope) => priority >= urgentPriority && !limitsAudience(scope);

/** @param {boolean} isIncluded @returns {Api.Audience} */
export const doubtful = (isIncluded) => (isIncluded ? { unlocated: true, stale: true } : {});

/** @param {Api.Building} building */
export const buildingName = ({ name, site }) => (site ? `${name} (${site})` : name);

/** @param {string} search @returns {Promise<Api.Building[]>} */
export const findBuildings = (search) => itemsAt(`/v1/buildings?search=${encodeURIComponent(search)}`);

/** @param {string} text */
const folded = (text) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

/** @param {string} text @param {string} search */
export const matches = (text, search) => folded(text).includes(folded(search));

/**
 * With nothing to search for, these are the site's own zones, and not the first of a whole country's.
 * @param {string} search
 * @param {Api.Scope | null} scope
 * @returns {Promise<Api.Zone[]>}
 */
export async function findZones(search, scope) {
  const path = search ? `/v1/zones?limit=30&search=${encodeURIComponent(search)}` : '/v1/zones/outlines';
  /** @type {Api.Zone[]} */
  const found = await itemsAt(path);
  const zones = found.map(({ name, title }) => ({ name, title }));
  if (!scope?.zones) return zones;
  const own = scope.zones.map((name) => zones.find((zone) => zone.name === name) ?? { name, title: null });
  return own.filter(({ name, title }) => matches(`${name} ${title ?? ''}`, search));
}

/**
 * A scope's topics may have no device yet.
 * @param {Api.Scope | null} scope
 * @returns {Promise<{name: string, title: string, facts?: Api.Topic}[]>}
 */
export async function loadTopics(scope) {
  /** @type {Api.Topic[]} */
  const topics = await itemsAt('/v1/topics?limit=200');
  const byName = new Map(topics.map((topic) => [topic.name, topic]));
  const names = scope?.topics ?? [...byName.keys()];
  return names.map((name) => ({ name, title: topicTitle(name), facts: byName.get(name) }));
}
