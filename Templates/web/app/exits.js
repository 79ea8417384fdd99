// Chooses the exits of the person's own building and floor, and lets them say where that is.
import { fill, h, hint, row, warning } from '../shared/dom.js';
import { button, field, select } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { currentAtlas } from './bundle.js';
import { contains, distance } from './geodesy.js';
import { folded, isSameLabel, nearestFirst } from './place-search.js';
import { here, indoors, setIndoors } from './whereabouts.js';

/** @typedef {import('./bundle.js').Spot} Spot */
/** @typedef {{building?: string, site?: string, floor?: string}} Whereabouts */

/** Metres from one of its places within which someone is taken to be in a building that has no outline. */
const nearnessMetres = 40;

/** @param {(string | undefined)[]} labels */
function distinct(labels) {
  const byFolded = new Map(labels.flatMap((label) => (label ? [[folded(label), label]] : [])));
  return [...byFolded.values()].sort((one, other) => one.localeCompare(other, undefined, { numeric: true }));
}

/** @returns {Whereabouts} */
function whereabouts() {
  const told = indoors();
  const point = here();
  if (told || !point) return told ?? {};
  const { places } = currentAtlas();
  const around = places.find((place) => place.kind === 'building' && contains(place.polygons, point));
  if (around) return { building: around.building ?? around.name, site: around.site };
  const [nearest] = nearestFirst(places.filter((place) => place.building), point);
  if (!nearest || distance(point, nearest) > nearnessMetres) return {};
  return { building: nearest.building, site: nearest.site };
}

/** @param {Spot} place @param {Whereabouts} where */
const isIn = (place, { building, site }) =>
  Boolean(building) && isSameLabel(place.building, building) && (!site || !place.site || isSameLabel(place.site, site));

/** The exits to offer, with what the person must know of them. */
export function exitsHere() {
  const where = whereabouts();
  const { places } = currentAtlas();
  const all = places.filter((place) => place.kind === 'exit');
  const ofBuilding = all.filter((exit) => isIn(exit, where));
  const floors = distinct(places.filter((place) => isIn(place, where)).map((place) => place.floor));
  const facts = { where, floors: distinct([...floors, where.floor]), needsFloor: false, caution: '' };
  if (!ofBuilding.length) {
    const caution = where.building ? t('No exit is listed for this building. These are the nearest of any.') : '';
    return { ...facts, exits: all, caution };
  }
  if (!where.floor) return { ...facts, exits: ofBuilding, needsFloor: floors.length > 1 };
  const ofFloor = ofBuilding.filter((exit) => isSameLabel(exit.floor, where.floor));
  if (ofFloor.length) return { ...facts, exits: ofFloor };
  const caution = t('No exit is listed on your floor. Follow the signs to the stairs.');
  return { ...facts, exits: ofBuilding, caution };
}

/** @param {() => void} onChange */
export function floorChooser(onChange) {
  const element = h('div');
  let shownJSON = '';

  /** @param {Whereabouts} where A sign's position does not hold for another building or floor. */
  function choose(where) {
    setIndoors(where);
    onChange();
  }

  /**
   * @param {string} label
   * @param {string[]} names
   * @param {string | undefined} chosen
   * @param {(name: string) => void} act
   */
  function picker(label, names, chosen, act) {
    const choices = [{ value: '', label: '–' }, ...names.map((name) => ({ value: name, label: name }))];
    const list = select(label, choices, names.find((name) => isSameLabel(name, chosen)));
    list.addEventListener('change', () => act(list.value));
    return field(label, list);
  }

  /** @param {ReturnType<typeof exitsHere>} found */
  function draw({ where, floors, needsFloor, caution }) {
    const json = JSON.stringify([where.building, where.floor, floors, caution]);
    if (json === shownJSON) return;
    shownJSON = json;
    const { building, site } = where;
    const exits = currentAtlas().places.filter((place) => place.kind === 'exit');
    const buildings = distinct([...exits.map((exit) => exit.building), building]);
    /** @param {string} floor */
    const chooseFloor = (floor) => choose({ building, site, floor });
    const floorButtons = floors.map((floor) => button(floor, () => chooseFloor(floor), 'primary'));
    const pickers = row(
      buildings.length > 0 && picker(t('Building'), buildings, building, (name) => choose({ building: name })),
      floors.length > 0 && !needsFloor && picker(t('Floor'), floors, where.floor, chooseFloor),
    );
    pickers.classList.add('pickers');
    fill(element, [
      pickers,
      needsFloor && h('div', { class: 'warning' }, h('strong', {}, t('Which floor are you on?')), row(floorButtons)),
      caution && warning(caution),
      !building && buildings.length > 0 && hint(t('Scan a sign, or choose your building.')),
    ]);
  }

  function refresh() {
    const found = exitsHere();
    draw(found);
    return { isAsking: found.needsFloor };
  }

  return { element, refresh };
}
