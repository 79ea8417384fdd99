// Chooses who gets an alert: an area, topics, zones or everyone.
import { itemsAt } from '../shared/api.js';
import { fill, h, hint, row, warning } from '../shared/dom.js';
import { number } from '../shared/format.js';
import { tick, tickField } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { colours } from '../shared/map.js';
import { debounced, live } from '../shared/views.js';
import { urgentPriority } from './alert-parts.js';
import { areaEditor } from './area-editor.js';
import { scopeWords } from './scope.js';

/** @typedef {{key: keyof Api.Audience, label: string, element: HTMLElement}} Mode */

const usualRadiusMetres = 500;

/**
 * Checkboxes that keep `chosen` up to date.
 * @param {Set<string>} chosen
 * @param {{name: string, note: string | null}[]} offered
 * @param {string} empty
 */
function checkboxes(chosen, offered, empty) {
  if (!offered.length) return hint(empty);
  const boxes = offered.map(({ name, note }) => {
    function toggle() {
      if (chosen.has(name)) chosen.delete(name);
      else chosen.add(name);
    }
    return tick([name, ' ', h('small', { class: 'note' }, note)], { checked: chosen.has(name), oninput: toggle });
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

/** @param {Set<string>} chosen @param {string[] | undefined} own A scope's topics, which may have no device yet. */
function topicPicker(chosen, own) {
  async function load() {
    /** @type {Api.Topic[]} */
    const topics = await itemsAt('/v1/topics?limit=200');
    const byName = new Map(topics.map((topic) => [topic.name, topic]));
    const names = own ?? [...byName.keys()];
    return names.map((name) => ({ name, note: topicNote(byName.get(name)) }));
  }
  return live(load, (offered) => checkboxes(chosen, offered, t('Nobody has a topic yet.')));
}

/** @param {Set<string>} chosen These zones stay in the list, whatever is searched for. */
function zonePicker(chosen) {
  const search = h('input', { type: 'search', 'aria-label': t('Search zones'), placeholder: t('Search zones') });
  async function load() {
    /** @type {Api.Zone[]} */
    const found = await itemsAt(`/v1/zones?limit=30&search=${encodeURIComponent(search.value)}`);
    const otherNames = [...chosen].filter((name) => !found.some((zone) => zone.name === name));
    const others = otherNames.map((name) => ({ name, title: null }));
    return [...others, ...found].map(({ name, title }) => ({ name, note: title }));
  }
  const empty = t('No zones match. An admin loads them with tocsin import zones.');
  const view = live(load, (offered) => checkboxes(chosen, offered, empty));
  search.addEventListener('input', debounced(view.reload));
  return h('div', {}, search, view);
}

/** @param {Set<string>} chosen @param {string[]} own A scope's zones. */
const ownZonePicker = (chosen, own) => checkboxes(chosen, own.map((name) => ({ name, note: null })), '');

/**
 * A scope of apps alone leaves every audience open, since the server narrows it to those apps.
 * @param {Api.Scope | null} scope
 */
const limitsAudience = (scope) => Boolean(scope?.topics || scope?.zones);

/** @param {keyof Api.Audience} key @param {Api.Scope | null} scope */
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
 * Whether a template asks for an audience that the picker cannot offer within the scope.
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
  reachesBeyond(initial, scope) && warning(t('The template reaches beyond your scope. Check who gets this alert.')),
];

/** @param {Api.Audience} initial @param {Api.Scope | null} scope @param {() => void} onChange */
export function audiencePicker(initial, scope, onChange) {
  const topics = firstChoice(initial.topics, scope?.topics);
  const zones = firstChoice(initial.zones, scope?.zones);
  const mayAddUnlocated = !limitsAudience(scope);
  const editor = areaEditor({
    colour: colours.danger,
    usualRadius: usualRadiusMetres,
    initial: initial.area,
    onChange,
  });

  // The box follows the priority until the publisher touches it.
  const unlocated = h('input', { type: 'checkbox' });
  const unlocatedField = tickField(t('Also devices with no recent position'), unlocated);
  let isUnlocatedTouched = false;
  unlocated.addEventListener('input', () => {
    isUnlocatedTouched = true;
  });

  const everyoneWords = scope
    ? t('Every device of your apps.')
    : t('Every person and every registered device, wherever they are.');
  /** @type {Mode[]} */
  const allModes = [
    { key: 'area', label: t('An area'), element: editor.element },
    { key: 'topics', label: t('Topics'), element: topicPicker(topics, scope?.topics) },
    { key: 'zones', label: t('Zones'), element: scope?.zones ? ownZonePicker(zones, scope.zones) : zonePicker(zones) },
    { key: 'everyone', label: t('Everyone'), element: hint(everyoneWords) },
  ];
  const modes = allModes.filter(({ key }) => isOffered(key, scope));
  const usual = limitsAudience(scope) ? modes.find(({ key }) => key !== 'area') : undefined;
  let current = modes.find(({ key }) => initial[key]) ?? usual ?? modes[0];
  const panel = h('div');

  /** @param {Mode} mode */
  function choose(mode) {
    current = mode;
    const isLocated = mode.key === 'area' || mode.key === 'zones';
    fill(panel, mode.element, isLocated && mayAddUnlocated && unlocatedField);
  }

  /** @param {number} priority @returns {Api.Audience | undefined} Nothing until a choice is complete. */
  function audience(priority) {
    if (!isUnlocatedTouched) unlocated.checked = mayAddUnlocated && priority >= urgentPriority;
    if (current.key === 'everyone') return { everyone: true };
    if (current.key === 'topics') return topics.size ? { topics: [...topics] } : undefined;
    if (current.key === 'zones') return zones.size ? { zones: [...zones], unlocated: unlocated.checked } : undefined;
    const area = editor.area();
    return area && { area, unlocated: unlocated.checked };
  }

  choose(current);
  const radios = modes.map((mode) =>
    tick(mode.label, { type: 'radio', name: 'mode', checked: mode === current, oninput: () => choose(mode) }));
  const notes = scope && scopeNotes(initial, scope);
  const element = h('fieldset', { class: 'card' }, h('legend', {}, t('Who gets it')), notes, row(radios), panel);
  return { element, audience };
}
