// Puts the entries of the audit log into words.
import { t } from '../shared/language.js';
import { topicTitle } from '../shared/topics.js';
import { audienceWords } from './alert-parts.js';
import { roleNames } from './grants.js';
import { scopeWords } from './scope.js';

/** @type {Record<string, string | undefined>} Any other action is shown by its name in the API alone. */
export const actionWords = {
  'alert.all_clear': t('Sent an all-clear'),
  'alert.approve': t('Approved an alert'),
  'alert.ask_again': t('Asked the silent again'),
  'alert.cancel': t('Stopped an alert'),
  'alert.count': t('Counted an audience in an area'),
  'alert.hold': t('Asked for approval'),
  'alert.mark_safe': t('Marked someone as safe'),
  'alert.read_recipients': t('Read who got an area alert'),
  'alert.read_silent': t('Read the names of the silent'),
  'alert.retract': t('Retracted an alert'),
  'alert.send': t('Sent an alert'),
  'alert.unmark': t('Took back that someone is safe'),
  'alert.update': t('Updated an alert'),
  'alert.withhold': t('Held an alert back'),
  'device.change': t('Changed a device'),
  'device.delete': t('Deleted a device'),
  'device.export': t('Exported the devices'),
  'device.import': t('Imported devices'),
  'device.register': t('Registered a device'),
  'device.tie': t('Tied a device to a person'),
  'device.untie': t('Untied a device'),
  'event.place': t('Placed an official warning'),
  'guide.delete': t('Deleted a guide'),
  'guide.save': t('Saved a guide'),
  'hazard.dismiss': t('Dismissed a hazard'),
  'help.closed': t('Closed a request for help'),
  'help.open': t('Gave back a request for help'),
  'help.taken': t('Took a request for help'),
  'key.create': t('Made a key'),
  'key.revoke': t('Revoked a key'),
  'password.change': t('Changed the password'),
  'password.reset': t('Reset the password by email'),
  'person.delete': t('Deleted a person'),
  'person.import': t('Imported a roster'),
  'person.merge': t('Joined two records of one person'),
  'person.reclaim': t('Took an account back by its email address'),
  'person.roles': t('Changed the roles'),
  'place.delete': t('Deleted a place'),
  'place.import': t('Imported places'),
  'place.save': t('Saved a place'),
  'second_factor.add': t('Added a second factor'),
  'second_factor.remove': t('Turned off the second factor'),
  'second_factor.reset': t('Reset a second factor'),
  'session.end_all': t('Ended all sessions'),
  'session.refuse': t('Failed to sign in'),
  'session.start': t('Signed in'),
  'topic.name': t('Renamed a topic'),
  'topic.restrict': t('Restricted or opened a topic'),
  'zone.delete': t('Deleted a zone'),
  'zone.import': t('Imported zones'),
};

/** @type {Record<string, string | undefined>} */
const reasonWords = {
  bad_id_token: t('The provider’s token was refused'),
  needs_second_person: t('It needs a second person'),
  restored: t('It has come back from a backup'),
  sender_lost_rights: t('Its sender may no longer send it'),
  unknown_name: t('No account has that name'),
  wrong_code: t('Wrong code'),
  wrong_password: t('Wrong password'),
};

/** @type {Record<string, string | undefined>} */
const factNames = {
  created: t('New'),
  expires_at: t('Expires'),
  imported: t('Imported'),
  kind: t('Kind'),
  max_priority: t('Highest priority'),
  new: t('New'),
  person: t('Person'),
  rejected: t('Rejected'),
  removed: t('Removed'),
  restricted: t('Restricted'),
  roles: t('Roles'),
  source: t('Name'),
  topics: t('Topics'),
  updated: t('Changed'),
  with: t('By'),
};

/** @param {string} name @param {unknown} value @returns {string} */
function valueWords(name, value) {
  if (Array.isArray(value)) return value.map((item) => valueWords(name, item)).join(', ') || '–';
  if (typeof value === 'boolean') return value ? t('Yes') : t('No');
  if (name === 'roles') return roleNames[String(value)] ?? String(value);
  if (name === 'with' && value === 'password') return t('Password');
  if (name === 'topics') return topicTitle(String(value));
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** @param {string} name @param {unknown} value */
function factWords(name, value) {
  if (name === 'reason') return reasonWords[String(value)] ?? String(value);
  if (name === 'audience') return audienceWords(/** @type {Api.Audience} */ (value));
  if (name === 'scope') return scopeWords(/** @type {Api.Scope} */ (value));
  if (name === 'address') return t('From {address}', { address: String(value) });
  if (name === 'second_factor') return value === 'recovery_code' ? t('With a recovery code') : t('With a code');
  return `${factNames[name] ?? name.replaceAll('_', ' ')}: ${valueWords(name, value)}`;
}

/** @param {Api.AuditEntry} entry */
export function detailWords({ detail }) {
  const heading = detail.title ?? detail.body ?? detail.name;
  if (heading) return heading;
  const facts = Object.entries(detail).filter(([, value]) => value !== null);
  return facts.map(([name, value]) => factWords(name, value)).join(' · ');
}
