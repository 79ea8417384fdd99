// Chooses who gets an alert: an area, topics, zones or everyone.
import { itemsAt } from '../shared/api.js';
import { fill, h, hint, row } from '../shared/dom.js';
import { number } from '../shared/format.js';
import { tick, tickField } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { colours } from '../shared/map.js';
import { debounced, live } from '../shared/views.js';
import { urgentPriority } from './alert-parts.js';
import { areaEditor } from './area-editor.js';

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
    return tick([name, ' ', h('small', {}, note)], { checked: chosen.has(name), oninput: toggle });
  });
  return h('div', { class: 'choices' }, boxes);
}

/** @param {Set<string>} chosen */
function topicPicker(chosen) {
  async function load() {
    /** @type {Api.Topic[]} */
    const topics = await itemsAt('/v1/topics?limit=200');
    return topics.map(({ name, devices }) => ({ name, note: number(devices) }));
  }
  return live(load, (offered) => checkboxes(chosen, offered, t('No device has a topic yet.')));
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

/** @param {Api.Audience} initial @param {() => void} onChange */
export function audiencePicker(initial, onChange) {
  const topics = new Set(initial.topics);
  const zones = new Set(initial.zones);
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

  /** @type {Mode[]} */
  const modes = [
    { key: 'area', label: t('An area'), element: editor.element },
    { key: 'topics', label: t('Topics'), element: topicPicker(topics) },
    { key: 'zones', label: t('Zones'), element: zonePicker(zones) },
    { key: 'everyone', label: t('Everyone'), element: hint(t('Every registered device, wherever it is.')) },
  ];
  let current = modes.find(({ key }) => initial[key]) ?? modes[0];
  const panel = h('div');

  /** @param {Mode} mode */
  function choose(mode) {
    current = mode;
    const isLocated = mode.key === 'area' || mode.key === 'zones';
    fill(panel, mode.element, isLocated && unlocatedField);
  }

  /** @param {number} priority @returns {Api.Audience | undefined} Nothing until a choice is complete. */
  function audience(priority) {
    if (!isUnlocatedTouched) unlocated.checked = priority >= urgentPriority;
    if (current.key === 'everyone') return { everyone: true };
    if (current.key === 'topics') return topics.size ? { topics: [...topics] } : undefined;
    if (current.key === 'zones') return zones.size ? { zones: [...zones], unlocated: unlocated.checked } : undefined;
    const area = editor.area();
    return area && { area, unlocated: unlocated.checked };
  }

  choose(current);
  const radios = modes.map((mode) =>
    tick(mode.label, { type: 'radio', name: 'mode', checked: mode === current, oninput: () => choose(mode) }));
  const element = h('fieldset', { class: 'card' }, h('legend', {}, t('Who gets it')), row(radios), panel);
  return { element, audience };
}
