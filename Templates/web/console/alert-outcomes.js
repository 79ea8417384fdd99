// What has come of an alert: for its people, for its pushes, and by each other way.
import { itemsAt } from '../shared/api.js';
import { card, h, hint, tiles } from '../shared/dom.js';
import { number } from '../shared/format.js';
import { t } from '../shared/language.js';
import { live, table } from '../shared/views.js';
import { allWays } from './ways.js';

/** @typedef {{label: string, count: number | undefined}} Figure */

const wayCards = {
  email: { title: t('Email'), meaning: t('Accepted means that the mail server took it, not that anyone read it.') },
  sms: {
    title: t('Texts'),
    meaning: t('Accepted means that the provider took it. Received means that the network reported its delivery.'),
  },
  voice: {
    title: t('Calls'),
    meaning: t('Accepted means that the provider placed the call. Received means that it was answered.'),
  },
};

/** @param {Figure[]} figures Those with no count are left out. */
const figureTiles = (figures) =>
  tiles(figures.flatMap(({ label, count }) => (count === undefined ? [] : [{ label, value: number(count) }])));

/** @param {Api.Counts} counts @returns {Figure[]} */
const outcomeFigures = (counts) => [
  { label: t('Targeted'), count: counts.targeted },
  { label: t('Pending'), count: counts.pending },
  { label: t('Accepted'), count: counts.accepted },
  { label: t('Received'), count: counts.received },
  { label: t('Failed'), count: counts.failed },
  { label: t('Expired'), count: counts.expired },
  { label: t('Cancelled'), count: counts.cancelled },
];

/** @param {Api.PeopleCounts} people */
export function peopleCard(people) {
  const figures = [
    { label: t('Targeted'), count: people.targeted },
    { label: t('Pending'), count: people.pending },
    { label: t('Reached'), count: people.reached },
    { label: t('Not reached'), count: people.unreachable },
    { label: t('Received'), count: people.received },
    { label: t('Acknowledged'), count: people.acknowledged },
  ];
  const meaning = t('Reached means that a provider took a message for them. Only an acknowledgement shows that they know.');
  return card(t('People'), figureTiles(figures), hint(meaning));
}

/** @param {Api.Alert} alert */
function pushCard({ counts, people, revision }) {
  if (!counts.targeted && revision > 1) {
    return card(t('Pushes'), hint(t('The last step told nobody. The timeline has the earlier ones.')));
  }
  if (!counts.targeted && people?.targeted) return card(t('Pushes'), hint(t('No push has been sent.')));
  // The count of acknowledgements covers every way, so it is left to the card of the people if it is all there.
  const isCountedAbove = people?.targeted && people.acknowledged >= (counts.acknowledged ?? 0);
  const acknowledged = { label: t('Acknowledged by any way'), count: isCountedAbove ? undefined : counts.acknowledged };
  return card(t('Pushes'), [
    revision > 1 && hint(t('These are of the last step. The timeline has the earlier ones.')),
    h('progress', { max: counts.targeted || 1, value: counts.targeted - counts.pending, 'aria-label': t('Progress') }),
    figureTiles([...outcomeFigures(counts), acknowledged]),
    hint(t('Accepted means that the push service took it. Received means that the device reported it, which not every app does.')),
  ]);
}

/** @param {Api.Way} way @param {Api.Counts | undefined} counts */
function wayCard(way, counts) {
  if (!counts?.targeted) return null;
  const { title, meaning } = wayCards[way];
  return card(title, figureTiles(outcomeFigures(counts)), hint(meaning));
}

/** @param {Api.Alert} alert */
export const outcomeCards = (alert) => [
  alert.people?.targeted ? peopleCard(alert.people) : null,
  pushCard(alert),
  ...allWays.map((way) => wayCard(way, alert.channels?.[way])),
];

/** @param {Api.Alert} alert */
export function unreachedNotice({ audience, people }) {
  if (!people?.unreachable) return null;
  const counts = { count: number(people.unreachable), total: number(people.targeted) };
  const words = h('strong', {}, t('Not reached by any way: {count} of {total} people.', counts));
  const isLocated = Boolean(audience.area ?? audience.zones);
  const namesNote = isLocated ? t('An admin can see their names.') : t('Their names are under “Who was warned”.');
  return h('p', { class: 'problem' }, words, ' ', namesNote);
}

/** @type {import('../shared/views.js').Column<Api.Reason>[]} */
const reasonColumns = [
  { heading: t('Reason'), cell: ({ reason }) => reason },
  { heading: t('Devices'), cell: ({ devices }) => number(devices) },
];

/** @param {string} id */
export function reasonsCard(id) {
  /** @returns {Promise<Api.Reason[]>} */
  const load = () => itemsAt(`/v1/alerts/${id}/reasons`);
  /** @param {Api.Reason[]} reasons */
  const draw = (reasons) =>
    reasons.length > 0 && card(t('Pushes that had trouble'), table(reasons, reasonColumns, ''));
  return live(load, draw, { everySeconds: 3 });
}
