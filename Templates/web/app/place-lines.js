// Writes how far a place is, and what is known of it.
import { h, hint, itemList, linkButton, row } from '../shared/dom.js';
import { number } from '../shared/format.js';
import { t } from '../shared/language.js';
import { bearing, distance } from './geodesy.js';

const kilometresFromMetres = 1000;

/** @param {number} metres */
export const distanceWords = (metres) =>
  (metres < kilometresFromMetres ? `${Math.round(metres)} m` : `${number(Math.round(metres / 100) / 10)} km`);

/** @param {Api.Point | undefined} from @param {Api.Point} to */
export function wayWords(from, to) {
  if (!from) return '';
  const points = t('N NE E SE S SW W NW').split(' ');
  const point = points[Math.round(bearing(from, to) / (360 / points.length)) % points.length];
  return `${distanceWords(distance(from, to))} ${point}`;
}

/** @param {Partial<Api.Place>} place */
export function placeFacts({ building, floor, address, description, opening_hours: hours }) {
  return [building, floor && t('Floor {floor}', { floor }), address, description, hours].filter(Boolean).join(' · ');
}

/** @param {Partial<Api.Place>} place */
export const placeButtons = ({ id, phone, guide }) =>
  [phone && linkButton(phone, `tel:${phone}`), guide && linkButton(t('Guide'), `#/guide/${id}`)];

/** @param {Api.Place[]} places @param {Api.Point | undefined} here */
export function placeList(places, here) {
  const lines = places.map((place) => h('li', {}, [
    h('div', { class: 'about' }, h('strong', {}, place.name), ' ', wayWords(here, place), hint(placeFacts(place))),
    row(linkButton(t('Show the way'), `#/way/place/${place.id}`), ...placeButtons(place)),
  ]));
  return itemList(lines, t('There are no places.'));
}
