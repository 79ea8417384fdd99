// Says whom an alert would reach before it is sent, whom it would miss, and what its texts and calls would take.
import { h, problemNote } from '../shared/dom.js';
import { number, timeSpan } from '../shared/format.js';
import { t } from '../shared/language.js';
import { allWays, wayNames } from './ways.js';

/** @param {number} count @param {string} one @param {string} many */
const counted = (count, one, many) => [h('strong', {}, number(count)), ' ', count === 1 ? one : many];

/** @param {Api.Reach} reach */
export function recipientWords({ recipients, people }) {
  if (!people?.targeted) return counted(recipients, t('recipient'), t('recipients'));
  const devices = counted(recipients, t('device'), t('devices'));
  return [...counted(people.targeted, t('person'), t('people')), ' · ', ...devices];
}

/** @param {Api.Reach} reach */
export function unreachableNote({ people }) {
  if (!people?.unreachable) return null;
  const words = t('People whom it cannot reach: {count}', { count: number(people.unreachable) });
  return h('strong', { class: 'problem note' }, words);
}

/** @param {Api.Way} way @param {Api.WayForecast} forecast */
function wayLine(way, { recipients, segments, seconds, over_limit: overLimit }) {
  const facts = [
    `${wayNames[way]}: ${t('up to {count}', { count: number(recipients) })}`,
    way === 'sms' && segments && t('Segments: {count}', { count: number(segments) }),
    seconds && t('Sending takes about {time}', { time: timeSpan(Math.ceil(seconds)) }),
  ];
  const capWords = overLimit && t('The daily cap would stop {count} of them.', { count: number(overLimit) });
  const capNote = capWords ? h('strong', { class: 'problem note' }, capWords) : null;
  return h('li', {}, facts.filter(Boolean).join(' · '), capNote);
}

/** @param {Api.Reach} reach */
function wayForecasts({ recipients, channels }) {
  const lines = allWays.flatMap((way) => {
    const forecast = channels?.[way];
    return forecast ? [wayLine(way, forecast)] : [];
  });
  return h('ul', { class: 'ladder' }, h('li', {}, `${wayNames.push}: ${number(recipients)}`), lines);
}

/**
 * All that someone should know of an alert's reach before they let it go.
 * @param {Api.Reach} reach
 */
export function reachFacts(reach) {
  const reachesNobody = !reach.recipients && reach.people?.targeted === reach.people?.unreachable;
  return [
    reachesNobody && problemNote(h('strong', {}, t('It would reach nobody.'))),
    h('p', {}, recipientWords(reach)),
    wayForecasts(reach),
    unreachableNote(reach),
  ];
}
