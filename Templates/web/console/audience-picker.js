// Chooses who gets an alert: an area, a building, zones, topics or everyone. A place can be narrowed to topics.
import { fill, h, hint, row, warning } from '../shared/dom.js';
import { number } from '../shared/format.js';
import { tick, tickField } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { colours } from '../shared/map.js';
import { debounced, live } from '../shared/views.js';
import { areaEditor } from './area-editor.js';
import {
  buildingName, doubtful, findBuildings, findZones, includesDoubtful, limitsAudience, loadTopics,
} from './destinations.js';
import { positionFinder } from './position-finder.js';
import { scopeWords } from './scope.js';

/** @typedef {'area' | 'building' | 'zones' | 'topics' | 'everyone'} ModeKey */
/** @typedef {{key: ModeKey, label: string, element: HTMLElement}} Mode */

const usualRadiusMetres = 500;
/** More buildings are found by searching. */
const mostBuildings = 30;
/** Characters, which stay within the API's limit in any script. */
const longestAreaName = 160;

/**
 * Checkboxes that keep `chosen` up to date.
 * @param {Set<string>} chosen
 * @param {{name: string, title: string, note: string | null}[]} offered
 * @param {string} empty
 */
function checkboxes(chosen, offered, empty) {
  if (!offered.length) return hint(empty);
  const boxes = offered.map(({ name, title, note }) => {
    function toggle() {
      if (chosen.has(name)) chosen.delete(name);
      else chosen.add(name);
    }
    return tick([title, ' ', h('small', { class: 'note' }, note)], { checked: chosen.has(name), oninput: toggle });
  });
  return h('div', { class: 'choices' }, boxes);
}

/** @param {Api.Topic | undefined} topic */
function topicNote(topic) {
  if (!topic?.people.total) return number(topic?.devices ?? 0);
  const { total, unreachable } = topic.people;
  const facts = [
    `${t('People')}: ${number(total)}`,
    `${t('Devices')}: ${number(topic.devices)}`,
    unreachable > 0 && `${t('No way at all')}: ${number(unreachable)}`,
  ];
  return facts.filter(Boolean).join(' · ');
}

/** @param {Set<string>} chosen @param {Api.Scope | null} scope */
function topicPicker(chosen, scope) {
  const load = async () =>
    (await loadTopics(scope)).map(({ name, title, facts }) => ({ name, title, note: topicNote(facts) }));
  return live(load, (offered) => checkboxes(chosen, offered, t('Nobody has a topic yet.')));
}

/**
 * A search field over what it finds.
 * @template Found
 * @param {string} label
 * @param {(text: string) => Promise<Found>} find
 * @param {(found: Found) => HTMLElement} draw
 */
function finder(label, find, draw) {
  const search = h('input', { type: 'search', 'aria-label': label, placeholder: label });
  const view = live(() => find(search.value.trim()), draw);
  search.addEventListener('input', debounced(view.reload));
  return h('div', {}, search, view);
}

/**
 * @param {Set<string>} chosen These zones stay in the list, whatever is searched for.
 * @param {Map<string, string>} titles It learns the title of each zone that is found.
 * @param {Api.Scope | null} scope
 */
function zonePicker(chosen, titles, scope) {
  /** @param {string} text */
  async function find(text) {
    const found = await findZones(text, scope);
    for (const { name, title } of found) titles.set(name, title ?? name);
    const names = new Set([...chosen, ...found.map(({ name }) => name)]);
    return [...names].map((name) => {
      const title = titles.get(name) ?? name;
      return { name, title, note: title === name ? null : name };
    });
  }
  const empty = t('No zones match. An admin loads them with tocsin import zones.');
  return finder(t('Search zones'), find, (offered) => checkboxes(chosen, offered, empty));
}

/** @param {Api.Audience} initial */
function buildingPicker({ area, area_name: name }) {
  /** @type {Api.Building | undefined} */
  let chosen = area && !area.type && name ? { name, site: null, area, outline: null } : undefined;

  /** @param {Api.Building} building */
  const isChosen = (building) => building.name === chosen?.name && building.area.lat === chosen.area.lat;

  /** @param {Api.Building[]} found The chosen one stays in the list, whatever is searched for. */
  function draw(found) {
    const shown = found.slice(0, mostBuildings);
    if (chosen && !shown.some(isChosen)) shown.unshift(chosen);
    if (!shown.length) return hint(t('No building matches. Add them under Map and guides, as places of that kind.'));
    return h('div', { class: 'choices' }, shown.map((building) => tick(buildingName(building), {
      type: 'radio',
      name: 'building',
      checked: isChosen(building),
      oninput: () => {
        chosen = building;
      },
    })));
  }

  return { element: finder(t('Search buildings'), findBuildings, draw), chosen: () => chosen };
}

/** @param {ModeKey} key @param {Api.Scope | null} scope */
function isOffered(key, scope) {
  if (!limitsAudience(scope)) return true;
  if (key === 'topics') return Boolean(scope?.topics);
  return key !== 'everyone' && Boolean(scope?.zones);
}

/**
 * The topics or zones that start ticked. A scope that has only one leaves nothing to choose.
 * @param {string[] | undefined} wanted
 * @param {string[] | undefined} own Those of a scope.
 */
function firstChoice(wanted, own) {
  if (!own) return new Set(wanted);
  if (!wanted) return new Set(own.length === 1 ? own : []);
  return new Set(wanted.filter((name) => own.includes(name)));
}

/**
 * Whether a scenario asks for an audience that the picker cannot offer within the scope.
 * @param {Api.Audience} wanted
 * @param {Api.Scope} scope
 */
function reachesBeyond(wanted, scope) {
  if (!limitsAudience(scope)) return false;
  const hasOtherTopic = wanted.topics?.some((name) => !scope.topics?.includes(name));
  const hasOtherZone = wanted.zones?.some((name) => !scope.zones?.includes(name));
  const hasOtherArea = wanted.area && !scope.zones;
  return Boolean(wanted.everyone || wanted.unlocated || hasOtherTopic || hasOtherZone || hasOtherArea);
}

/** @param {Api.Audience} initial @param {Api.Scope} scope */
const scopeNotes = (initial, scope) => [
  hint(t('You reach only those within your scope.'), ' ', scopeWords(scope)),
  scope.zones && hint(t('An area must lie inside your zones. Devices with no recent position are left out.')),
  reachesBeyond(initial, scope) && warning(t('The scenario reaches beyond your scope. Check who gets this alert.')),
];

/** @param {Api.Audience} audience @returns {ModeKey | undefined} */
function modeOf({ area, area_name: name, zones, topics, everyone }) {
  if (area) return name && !area.type ? 'building' : 'area';
  if (zones) return 'zones';
  if (topics) return 'topics';
  return everyone ? 'everyone' : undefined;
}

/** @param {Api.Audience} initial @param {Api.Scope | null} scope @param {() => void} onChange */
export function audiencePicker(initial, scope, onChange) {
  const topics = firstChoice(initial.topics, scope?.topics);
  const zones = firstChoice(initial.zones, scope?.zones);
  /** @type {Map<string, string>} */
  const zoneTitles = new Map();
  const look = { colour: colours.danger, usualRadius: usualRadiusMetres };
  const editor = areaEditor({ ...look, initial: initial.area, onChange });
  const buildings = buildingPicker(initial);
  const topicList = topicPicker(topics, scope);

  // The box follows the priority until the publisher touches it.
  const widens = h('input', { type: 'checkbox' });
  const wideningField = tickField(t('Also those with no position of the last hour'), widens);
  let isWideningTouched = false;
  widens.addEventListener('input', () => {
    isWideningTouched = true;
  });
  const narrows = h('input', { type: 'checkbox', checked: Boolean(initial.topics && (initial.area ?? initial.zones)) });
  const narrowingField = isOffered('topics', scope) && tickField(t('Only those in certain topics'), narrows);

  const everyoneWords = scope
    ? t('Every device of your apps.')
    : t('Every person and every registered device, wherever they are.');
  /** @type {Mode[]} */
  const allModes = [
    { key: 'area', label: t('An area'), element: h('div', {}, editor.element, positionFinder(editor.map)) },
    { key: 'building', label: t('Building'), element: buildings.element },
    { key: 'topics', label: t('Topics'), element: topicList },
    { key: 'zones', label: t('Zones'), element: zonePicker(zones, zoneTitles, scope) },
    { key: 'everyone', label: t('Everyone'), element: hint(everyoneWords) },
  ];
  const modes = allModes.filter(({ key }) => isOffered(key, scope));
  const usual = limitsAudience(scope) ? modes.find(({ key }) => key === 'topics' || key === 'zones') : undefined;
  let current = modes.find(({ key }) => key === modeOf(initial)) ?? usual ?? modes[0];
  const panel = h('div');
  const narrowing = h('div');

  function showNarrowing() {
    if (current.key !== 'topics') fill(narrowing, narrows.checked && topicList);
  }

  /** @param {Mode} mode */
  function choose(mode) {
    current = mode;
    const isLocated = mode.key !== 'topics' && mode.key !== 'everyone';
    fill(panel, mode.element, isLocated && [!limitsAudience(scope) && wideningField, narrowingField, narrowing]);
    showNarrowing();
  }

  /** @returns {Api.Audience | undefined} */
  function place() {
    if (current.key === 'zones') {
      const title = [...zones].map((name) => zoneTitles.get(name) ?? name).join(', ').slice(0, longestAreaName);
      return zones.size ? { zones: [...zones], area_name: title } : undefined;
    }
    const building = current.key === 'building' ? buildings.chosen() : undefined;
    const area = current.key === 'area' ? editor.area() : building?.area;
    return area && { area, area_name: building?.name };
  }

  /** @param {number} priority @returns {Api.Audience | undefined} Nothing until a choice is complete. */
  function audience(priority) {
    const chosen = chosenAudience(priority);
    // The picker has no choice of apps, and must not widen an audience that a program has confined to some.
    return chosen && !chosen.everyone && initial.apps ? { ...chosen, apps: initial.apps } : chosen;
  }

  /** @param {number} priority @returns {Api.Audience | undefined} */
  function chosenAudience(priority) {
    if (!isWideningTouched) widens.checked = includesDoubtful(priority, scope);
    if (current.key === 'everyone') return { everyone: true };
    const inTopics = topics.size ? { topics: [...topics] } : undefined;
    if (current.key === 'topics') return inTopics;
    const inPlace = place();
    const isNarrowed = Boolean(narrowingField) && narrows.checked;
    if (!inPlace || (isNarrowed && !inTopics)) return undefined;
    return { ...inPlace, ...doubtful(widens.checked), ...(isNarrowed ? inTopics : {}) };
  }

  narrows.addEventListener('input', showNarrowing);
  choose(current);
  const radios = modes.map((mode) =>
    tick(mode.label, { type: 'radio', name: 'mode', checked: mode === current, oninput: () => choose(mode) }));
  const notes = scope && scopeNotes(initial, scope);
  const element = h('fieldset', { class: 'card' }, h('legend', {}, t('Who gets it')), notes, row(radios), panel);
  return { element, audience };
}
