// Signs to print. A phone that scans one knows its building, its floor and its position, where fixes are poor.
import { allItemsAt, api } from '../shared/api.js';
import { card, fill, h, hint, row, warning } from '../shared/dom.js';
import { button, field, select } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { live } from '../shared/views.js';
import { findBuildings } from './destinations.js';

/** Each takes a request, and a sheet of paper. */
const mostSigns = 200;

/** @param {Api.Place} place */
function addressOf({ lat, lon, building, floor, site: campus }) {
  const facts = Object.entries({ lat: lat.toFixed(6), lon: lon.toFixed(6), building, floor, site: campus });
  const given = facts.flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `${site.url}/app#/here?${new URLSearchParams(given)}`;
}

/** @param {Api.Place} place */
async function sign(place) {
  /** @type {{image: string}} */
  const code = await api('POST /v1/qr-codes', { text: addressOf(place) });
  const { building, floor, name } = place;
  return h('section', { class: 'card sign' }, [
    h('h2', {}, [building, floor && t('Floor {floor}', { floor })].filter(Boolean).join(' · ')),
    h('p', {}, name),
    h('img', { class: 'qr-code', src: code.image, alt: t('QR code') }),
    h('p', {}, h('strong', {}, t('Scan this for the way out.'))),
    hint(site.name),
  ]);
}

/** @param {string} building Its places of the kind `sign`, or all its places if it has none of those. */
async function signsOf(building) {
  /** @type {Api.Place[]} */
  const found = await allItemsAt(`/v1/places?limit=1000&search=${encodeURIComponent(building)}`);
  const inside = found.filter((place) => place.building?.localeCompare(building, [], { sensitivity: 'base' }) === 0);
  const spots = inside.filter(({ kind }) => kind === 'sign');
  const places = (spots.length ? spots : inside).slice(0, mostSigns);
  const signs = [];
  for (const place of places) signs.push(await sign(place));
  const lacksFloor = places.some(({ floor }) => !floor);
  const note = lacksFloor && warning(t('Some of these have no floor, so a phone will have to ask for it.'));
  return [h('div', { class: 'on-screen' }, note, !signs.length && hint(t('There are no places.'))), ...signs];
}

export function signsPage() {
  const signs = h('div');
  const choice = live(() => findBuildings(''), (buildings) => {
    const picker = select('building', buildings.map(({ name }) => ({ value: name, label: name })));
    const make = button(t('Make the signs'), async () => fill(signs, await signsOf(picker.value)), 'primary');
    if (!buildings.length) return hint(t('There are no places.'));
    return [field(t('Building'), picker), row(make, button(t('Print'), () => print()))];
  });
  const advice = hint(t('For each spot where one will hang, add a place of the kind “Sign” with its floor.'));
  return [h('div', { class: 'on-screen' }, h('h1', {}, t('Signs')), card('', advice, choice)), signs];
}
