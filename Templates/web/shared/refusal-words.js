// Puts the API's refusals into the reader's language.
import { language, t } from './language.js';

/** @type {Record<string, string | undefined>} These say all that the API says, so its own words are left out. */
const wholeWords = {
  alert_cancelled: t('This alert has been ended. Send a new one.'),
  alert_changed: t('The alert has changed meanwhile. Read it again.'),
  alert_ended: t('This alert is no longer in force.'),
  alert_expired: t('This alert has expired. Choose how long it is to last.'),
  already_answered: t('This person has an answer already. Look at it first.'),
  common_password: t('The password is too common for staff. Its owner must choose another.'),
  idempotency_conflict: t('An earlier try with other words has gone through. Look at the alert before you send more.'),
  just_asked: t('The silent have just been asked. Wait a minute.'),
  name_taken: t('That name is taken.'),
  priority_too_high: t('You may not use so high a priority. Ask an admin.'),
  still_sending: t('The alert is still going out for the first time.'),
  wrong_code: t('The code is wrong or has been used. Wait for the next one, and check the phone’s clock.'),
  wrong_credentials: t('The name or the password is wrong.'),
};

/** @type {Record<string, string | undefined>} The API's English says more than these, and so it follows them. */
const leadingWords = {
  already_linked: t('This link exists already.'),
  already_taken: t('Someone else has taken it.'),
  bad_code: t('The code is wrong or has expired.'),
  daily_limit: t('The daily limit is used up.'),
  geocoder_unavailable: t('The address service does not answer.'),
  mass_removal: t('This would remove many people.'),
  missing_column: t('The file lacks a column.'),
  missing_field: t('Something is missing.'),
  needs_second_person: t('This needs a second person. Send a new alert, which another person can approve.'),
  out_of_scope: t('This reaches beyond your scope.'),
  second_factor_required: t('This needs your second factor.'),
  unknown_address: t('The address was not found.'),
  unknown_zone: t('That zone is not loaded.'),
  view_only: t('You may only view.'),
  wrong_password: t('Wrong password'),
};

/** @type {Record<number, string | undefined>} */
const statusWords = {
  401: t('Sign in first.'),
  403: t('You are not allowed to do this.'),
  404: t('It does not exist, or no longer does.'),
  409: t('This cannot be done now.'),
  413: t('It is too large.'),
};

/** @param {number} status @param {{code?: string, detail?: string}} problem */
export function refusalWords(status, { code = '', detail = '' }) {
  const whole = wholeWords[code];
  if (whole) return whole;
  const plainDetail = detail.replace(/`([^`]*)`/g, '“$1”');
  if (language === 'en' && detail) return plainDetail;
  const lead = leadingWords[code] ?? statusWords[status] ?? t('Something that was entered is not valid.');
  return detail ? `${lead} (${plainDetail})` : lead;
}
