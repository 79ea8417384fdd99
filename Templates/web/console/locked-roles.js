// What staff see while their roles wait for a second factor.
import { card, h, warning } from '../shared/dom.js';
import { t } from '../shared/language.js';
import { live, onLeave } from '../shared/views.js';
import { isResponder } from './sender-parts.js';
import { secondFactorSetUp } from './second-factor-setup.js';
import { announceChange, loadSecondFactor, unlockForm } from './second-factor.js';

/**
 * A new factor unlocks the roles while its recovery codes are still shown, so the page cannot be drawn again yet.
 * @param {HTMLElement} notice
 */
function untilUnlocked(notice) {
  const remove = () => notice.remove();
  addEventListener('rolesunlocked', remove);
  onLeave(() => removeEventListener('rolesunlocked', remove));
  return notice;
}

/** @param {Api.SecondFactor} factor */
function cure(factor) {
  if (!factor.roles_locked) {
    announceChange();
    return null;
  }
  if (factor.enabled) return unlockForm();
  return [
    h('p', {}, t('Staff need a second factor here. Set one up now with an authenticator app.')),
    secondFactorSetUp(factor, announceChange),
  ];
}

/**
 * Stands in for each page that needs a role. It has the cure, so that the address still leads to that page afterwards.
 * @param {Api.Person} me
 * @param {string} title
 */
export function lockedPage(me, title) {
  const consequences = h('div', { class: 'problem', role: 'alert' }, [
    h('strong', {}, t('Your roles are locked until you give a second factor.')),
    isResponder(me) && h('p', {}, t('Someone may be waiting for help. You cannot see or take requests until then.')),
  ]);
  const cureCard = card('', live(loadSecondFactor, cure));
  return h('div', { class: 'narrow' }, h('h1', {}, title), untilUnlocked(consequences), cureCard);
}

/** For the pages that need no role. */
export const lockedBanner = () =>
  untilUnlocked(warning(h('a', { href: '#/' }, t('Your roles are locked until you give a second factor.'))));
