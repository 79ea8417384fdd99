// Finds a place on a map that may have no streets: by this phone's position, by coordinates, by name or by address.
import { api, itemsAt } from '../shared/api.js';
import { fill, h, hint, row } from '../shared/dom.js';
import { wordsOf } from '../shared/format.js';
import { button, field } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { L, zooms } from '../shared/map.js';
import { currentPosition } from '../shared/position.js';
import { site } from '../shared/site.js';

/** Metres. A vaguer position may be of another street. */
const sharpEnough = 50;

const degrees = String.raw`(-?\d{1,3}[.,]\d+)\s*°?\s*`;
const decimalPair = new RegExp(String.raw`(?<![\d.])${degrees}([NS])?\s*[,;/ ]\s*${degrees}([EWO])?`, 'i');
const sexagesimal = String.raw`(\d{1,3})°\s*(\d{1,2})['′’]\s*([\d.]+)["″”]\s*`;
const sexagesimalPair = new RegExp(String.raw`${sexagesimal}([NS])[,\s]*${sexagesimal}([EWO])`, 'i');

/** @param {string[]} parts Degrees, and any minutes and seconds. @param {string | undefined} hemisphere */
function angle(parts, hemisphere) {
  const size = parts.reduce((sum, part, place) => sum + Number(part.replace(',', '.')) / 60 ** place, 0);
  return /[SWO]/i.test(hemisphere ?? '') ? -Math.abs(size) : size;
}

/**
 * Reads coordinates as maps apps copy them, alone or in a link.
 * @param {string} text
 * @returns {Api.Point | undefined}
 */
function readCoordinates(text) {
  // In a link of Google Maps, the pin follows `!3d`, and the pair before it is only the middle of the view.
  const pin = text.match(/!3d(-?[\d.]+)!4d(-?[\d.]+)/);
  const plain = pin ? `${pin[1]}, ${pin[2]}` : text.replaceAll('−', '-').replaceAll(/%2C/gi, ',');
  const long = plain.match(sexagesimalPair);
  if (long) return { lat: angle(long.slice(1, 4), long[4]), lon: angle(long.slice(5, 8), long[8]) };
  const short = plain.match(decimalPair);
  return short ? { lat: angle([short[1]], short[2]), lon: angle([short[3]], short[4]) } : undefined;
}

/**
 * One of the site's own buildings or places.
 * @param {string} text
 */
async function findByName(text) {
  const search = `search=${encodeURIComponent(text)}`;
  /** @type {Api.Building[]} */
  const [building] = await itemsAt(`/v1/buildings?${search}`);
  if (building) return { lat: building.area.lat, lon: building.area.lon, address: building.name };
  /** @type {Api.Place[]} */
  const [place] = await itemsAt(`/v1/places?limit=1&${search}`);
  return place && { lat: place.lat, lon: place.lon, address: place.name };
}

/** @param {string} text @returns {Promise<Api.Point & {address?: string | null}>} */
async function lookUp(text) {
  const point = readCoordinates(text);
  if (point && Math.abs(point.lat) <= 90 && Math.abs(point.lon) <= 180) return point;
  const named = text && !point && await findByName(text);
  if (named) return named;
  if (site.geocoder && text && !point) return api(`GET /v1/geocode?address=${encodeURIComponent(text)}`);
  throw new Error(t('Nothing was found. Give coordinates such as 40.4169, -3.7035, which a maps app shows.'));
}

/**
 * What is found counts as a click on the map. Problems are shown in place, since a toast lies behind a dialog.
 * @param {Leaflet.Map} map
 * @param {Api.Fix | null} [fix] The patient's newest.
 */
export function positionFinder(map, fix) {
  const box = h('input', { autocomplete: 'off' });
  const outcome = h('p', { role: 'status', class: 'hint' });

  /** @param {() => Promise<Api.Point & {accuracy?: number, address?: string | null}>} find */
  async function choose(find) {
    try {
      const { lat, lon, accuracy = 0, address } = await find();
      map.setView([lat, lon], zooms.street);
      map.fire('click', { latlng: L.latLng(lat, lon) });
      const isVague = accuracy > sharpEnough;
      const doubt = isVague && t('This position may be {metres} m off.', { metres: Math.round(accuracy) });
      outcome.className = isVague ? 'warning' : 'hint';
      fill(outcome, [address, `${lat.toFixed(5)}, ${lon.toFixed(5)}`, doubt].filter(Boolean).join(' · '));
    } catch (error) {
      outcome.className = 'problem';
      fill(outcome, wordsOf(error));
    }
  }

  const findTyped = () => choose(() => lookUp(box.value.trim()));
  box.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    findTyped();
  });
  const label = site.geocoder ? t('Name, address or coordinates') : t('Name or coordinates');
  const typed = row(field(label, box), button(t('Find'), findTyped));
  typed.classList.add('finder');
  return h('div', {}, [
    row(
      button(t('Use my position'), () => choose(currentPosition)),
      fix && button(t('Use their last position'), () => choose(async () => fix)),
    ),
    typed,
    !site.geocoder && hint(t('This server looks up no addresses. Its admin can set geocoder_url.')),
    outcome,
  ]);
}
