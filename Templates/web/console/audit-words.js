// Puts the entries of the audit log into words.
import { t } from '../shared/language.js';
import { audienceWords } from './alert-parts.js';
import { scopeWords } from './scope.js';

/** @type {Record<string, string | undefined>} Any other action is shown by its name in the API alone. */
export const actionWords = {
  'alert.count': t('Counted an audience in an area'),
  'alert.read_recipients': t('Read who got an area alert'),
  'alert.read_silent': t('Read the names of the silent'),
  'alert.withhold': t('Held an alert back'),
  'device.change': t('Changed a device'),
  'device.register': t('Registered a device'),
  'device.tie': t('Tied a device to a person'),
  'device.untie': t('Untied a device'),
  'key.create': t('Made a key'),
  'key.revoke': t('Revoked a key'),
  'password.change': t('Changed the password'),
  'password.reset': t('Reset the password by email'),
  'person.reclaim': t('Took an account back by its email address'),
  'person.roles': t('Changed the roles'),
  'second_factor.add': t('Added a second factor'),
  'second_factor.remove': t('Turned off the second factor'),
  'second_factor.reset': t('Reset a second factor'),
  'session.end_all': t('Ended all sessions'),
  'session.refuse': t('Failed to sign in'),
  'session.start': t('Signed in'),
};

/** @type {Record<string, string | undefined>} */
const reasonWords = {
  bad_id_token: t('The provider’s token was refused'),
  needs_second_person: t('It needs a second person'),
  sender_lost_rights: t('Its sender may no longer send it'),
  unknown_name: t('No account has that name'),
  wrong_code: t('Wrong code'),
  wrong_password: t('Wrong password'),
};

/** @param {string} name @param {unknown} value */
function factWords(name, value) {
  if (name === 'reason') return reasonWords[String(value)] ?? String(value);
  if (name === 'audience') return audienceWords(/** @type {Api.Audience} */ (value));
  if (name === 'scope') return scopeWords(/** @type {Api.Scope} */ (value));
  if (name === 'address') return t('From {address}', { address: String(value) });
  if (name === 'second_factor') return value === 'recovery_code' ? t('With a recovery code') : t('With a code');
  if (Array.isArray(value)) return `${name}: ${value.join(', ')}`;
  return `${name}: ${typeof value === 'object' ? JSON.stringify(value) : value}`;
}

/** @param {Api.AuditEntry} entry */
export function detailWords({ detail }) {
  const heading = detail.title ?? detail.body ?? detail.name;
  if (heading) return heading;
  const facts = Object.entries(detail).filter(([, value]) => value !== null);
  return facts.map(([name, value]) => factWords(name, value)).join(' · ');
}
