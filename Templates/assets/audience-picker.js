import { areaEditor } from './area-editor.js';
import { api, live, settled } from './data.js';
import { fill, h, hint, number, row, tick } from './dom.js';
import { t } from './language.js';
import { colours } from './map.js';

/** @typedef {import('./data.js').Item} Item */

/** @param {Item} initial An audience. @param {() => void} onChange */
export function audiencePicker(initial, onChange) {
  const chosen = { topics: new Set(initial.topics), zones: new Set(initial.zones) };
  const editor = areaEditor({ colour: colours.danger, radius: 500, area: initial.area, onChange });
  const unlocated = h('input', { type: 'checkbox' });
  const unlocatedRow = h('label', { class: 'tick' }, unlocated, h('span', {}, t('Also devices with no recent position')));
  let isUnlocatedChosen = false;
  unlocated.addEventListener('input', () => { isUnlocatedChosen = true; });

  /** @param {Set<unknown>} names @param {Item[]} items @param {string} empty */
  const choices = (names, items, empty) => (items.length
    ? h('div', { class: 'choices' }, items.map(({ name, title, devices }) => tick(
      [name, ' ', h('small', {}, title ?? (devices === undefined ? '' : number(devices)))],
      { checked: names.has(name), oninput: () => names.delete(name) || names.add(name) },
    )))
    : hint(empty));
  const search = h('input', { type: 'search', 'aria-label': t('Search zones'), placeholder: t('Search zones') });
  const zones = live(async () => {
    const { items } = await api(`GET /v1/zones?limit=30&search=${encodeURIComponent(search.value)}`);
    const hidden = [...chosen.zones].filter((name) => !items.some((/** @type {Item} */ zone) => zone.name === name));
    return [...hidden.map((name) => ({ name })), ...items];
  }, (items) => choices(chosen.zones, items, t('No zones match. An admin loads them with tocsin import zones.')));
  search.addEventListener('input', settled(zones.reload));

  /** @type {Record<string, [string, HTMLElement]>} */
  const modes = {
    area: [t('An area'), editor.element],
    topics: [t('Topics'), live(() => api('GET /v1/topics?limit=200'), ({ items }) => choices(chosen.topics, items, t('No device has a topic yet.')))],
    zones: [t('Zones'), h('div', {}, search, zones)],
    everyone: [t('Everyone'), hint(t('Every registered device, wherever it is.'))],
  };
  let mode = Object.keys(modes).find((name) => initial[name]) ?? 'area';
  const panel = h('div');
  /** @param {string} name */
  const choose = (name) => {
    mode = name;
    fill(panel, modes[mode][1], ['area', 'zones'].includes(mode) && unlocatedRow);
  };
  choose(mode);
  const radios = Object.entries(modes).map(([name, [label]]) =>
    tick(label, { type: 'radio', name: 'mode', checked: name === mode, oninput: () => choose(name) }));

  return {
    element: h('fieldset', { class: 'card' }, h('legend', {}, t('Who gets it')), row(...radios), panel),
    /** @param {number} priority @returns {Item | undefined} Nothing until a choice is complete. */
    audience(priority) {
      if (!isUnlocatedChosen) unlocated.checked = priority >= 4;
      if (mode === 'everyone') return { everyone: true };
      if (mode === 'topics') return chosen.topics.size ? { topics: [...chosen.topics] } : undefined;
      if (mode === 'zones') return chosen.zones.size ? { zones: [...chosen.zones], unlocated: unlocated.checked } : undefined;
      return editor.area() && { area: editor.area(), unlocated: unlocated.checked };
    },
  };
}
