// A patient's state in words and badges, for the overview and for their own page.
import { api } from '../shared/api.js';
import { badge } from '../shared/dom.js';
import { ago, clockTime } from '../shared/format.js';
import { t } from '../shared/language.js';

/** @param {string} patientID @returns {Promise<Api.Care>} */
export const loadCare = (patientID) => api(`GET /v1/people/${patientID}/care`);

export const incidentNames = {
  zone_exit: t('Missing'),
  sos: 'SOS',
  fall: t('Fall'),
  strap_removed: t('Watch taken off'),
};

/** @type {Record<string, string | undefined>} The troubles that neither an incident nor the whereabouts show. */
const troubleNames = {
  unreachable: t('No caretaker can be reached'),
  old_position: t('No good position for a long time'),
  battery_low: t('Low battery'),
  not_ready: t('Set-up is not finished'),
};

/**
 * The fix that tells where to look for the patient.
 * @param {Api.Care} care
 */
export const leadingFix = (care) => (care.absence_unconfirmed ? care.unconfirmed_fix : care.fix);

/**
 * Why the patient may be outside without an alarm, if they may.
 * @param {Api.Care} care
 */
export function excuseWords({ outing, journey }) {
  if (outing?.reason === 'false_alarm') return t('No new alarm until {time}', { time: clockTime(outing.until) });
  if (outing) return t('With {name} until {time}', { name: outing.with ?? '', time: clockTime(outing.until) });
  return journey && t('{journey}, due by {time}', { journey: journey.name, time: clockTime(journey.until) });
}

/**
 * It is green only if nothing at all is wrong.
 * @param {Api.Care} care
 */
function whereaboutsBadge(care) {
  if (care.state === 'silent') return badge(t('No recent position'), 'warn');
  if (care.state === 'uncertain') return badge(t('May be outside'), 'warn');
  if (care.state === 'outside') {
    return badge(t('Outside the safe zones'), excuseWords(care) && !care.incidents.length ? '' : 'bad');
  }
  if (care.checking_until) return badge(t('Checking a position outside'), care.trouble ? 'warn' : '');
  if (care.state !== 'inside') return badge(t('Not known yet'));
  return badge(t('Inside: {zones}', { zones: care.inside.join(', ') }), care.trouble ? '' : 'good');
}

/** @param {Api.Care} care */
export function statusBadges(care) {
  const trouble = troubleNames[care.trouble ?? ''];
  return [
    whereaboutsBadge(care),
    care.unconfirmed_devices > 0 && badge(t('Unconfirmed device'), 'bad'),
    trouble && badge(trouble, 'warn'),
  ];
}

/** @param {Api.Fix} fix @param {(time: string) => string} timeWords */
export function seenWords(fix, timeWords) {
  const facts = { when: timeWords(fix.time), metres: Math.ceil(fix.accuracy) };
  return fix.accuracy ? t('Seen {when}, within {metres} m', facts) : t('Seen {when}, accuracy not given', facts);
}

/** @param {number | null | undefined} percent */
export const batteryWords = (percent) =>
  typeof percent === 'number' && t('Battery {percent}%', { percent: Math.round(percent) });

/** @param {Api.Care} care */
export function lastFixWords(care) {
  const fix = leadingFix(care);
  if (!fix) return t('No position has come yet.');
  const facts = [
    seenWords(fix, ago),
    care.trouble === 'old_position' && t('Last good position {when}', { when: ago(care.last_good_fix_at ?? fix.time) }),
    batteryWords(fix.battery),
    care.absence_unconfirmed && t('This comes from a device that waits to be confirmed.'),
  ];
  return facts.filter(Boolean).join(' · ');
}

/** @param {Api.Incident} incident */
export function responseWords({ on_it: responders, answered }) {
  if (!answered || !responders.length) return t('Nobody is on it yet');
  return t('On it: {names}', { names: responders.map(({ name }) => name).join(', ') });
}
