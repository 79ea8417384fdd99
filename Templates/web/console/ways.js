// The ways in which a person is reached, and the steps of a ladder in words.
import { h } from '../shared/dom.js';
import { timeSpan } from '../shared/format.js';
import { t } from '../shared/language.js';

/** @type {Api.Way[]} The ways besides a push. `site.ways` has those that this server can use. */
export const allWays = ['email', 'sms', 'voice'];

export const wayNames = { push: t('Push'), email: t('Email'), sms: t('Text message'), voice: t('Phone call') };

export const conditionNames = {
  received: t('Unless it was received'),
  acknowledged: t('Unless it was acknowledged'),
};

export const outcomeNames = {
  pending: t('Pending'),
  accepted: t('Accepted'),
  failed: t('Failed'),
  expired: t('Expired'),
  cancelled: t('Cancelled'),
};

/**
 * An alert's steps, with the one that `email: true` stands for.
 * @param {{reach?: Api.Step[] | null, email?: boolean}} alert
 * @returns {Api.Step[]}
 */
export function stepsOf({ reach, email }) {
  const steps = reach ?? [];
  const lacksEmail = email && !steps.some((step) => step.by === 'email');
  return lacksEmail ? [{ by: 'email' }, ...steps] : steps;
}

/** @param {Api.Step} step */
function stepWords({ by, after, unless }) {
  const time = after ? t('After {time}', { time: timeSpan(after) }) : t('At once');
  return [wayNames[by], time, unless && conditionNames[unless]].filter(Boolean).join(' · ');
}

/** @param {Api.Step[]} steps */
export const stepList = (steps) =>
  steps.length > 0 && h('ul', { class: 'ladder' }, steps.map((step) => h('li', {}, stepWords(step))));
