// An alert's revisions in order: who said what and when, and how far each got.
import { allItemsAt } from '../shared/api.js';
import { badge, card, h } from '../shared/dom.js';
import { exactly, number, when } from '../shared/format.js';
import { t } from '../shared/language.js';
import { live } from '../shared/views.js';
import { audienceWords, everyLanguage, priorityLabel } from './alert-parts.js';
import { allWays, wayNames } from './ways.js';

/** @param {Api.Wording} wording */
function shownParts({ title, subtitle, body, translations, url, image }) {
  return [title, subtitle, body, translations, url, image];
}

const stepNames = {
  first: t('First alert'),
  update: t('Update'),
  quiet_update: t('Extended or changed quietly'),
  repeat: t('Repeated'),
  reminder: t('The silent were asked again'),
  end: t('All clear'),
};

/** @param {string} id @returns {Promise<Api.Revision[]>} */
const loadRevisions = (id) => allItemsAt(`/v1/alerts/${id}/revisions?limit=1000`);

/** @param {Api.Revision} revision */
export const pacesOf = ({ channels }) => [/** @type {const} */ ('push'), ...allWays].flatMap((way) => {
  const pace = channels[way];
  return pace?.counts.targeted ? [{ way, ...pace }] : [];
});

/** @param {Api.Revision} revision */
function acceptedLine(revision) {
  const parts = pacesOf(revision).map(({ way, counts: { accepted, targeted } }) =>
    `${wayNames[way]}: ${t('{count} of {total} accepted', { count: number(accepted), total: number(targeted) })}`);
  return h('small', { class: 'note' }, parts.join(' · '));
}

/** @param {Api.Revision} revision @param {Api.Revision | undefined} before */
function changesOf(revision, before) {
  /** @param {(revision: Api.Revision) => unknown} part */
  const differs = (part) => !before || JSON.stringify(part(revision)) !== JSON.stringify(part(before));
  const isEnd = revision.step === 'end';
  const facts = [
    differs(({ audience }) => audience) && audienceWords(revision.audience),
    !isEnd && differs(({ expires_at: time }) => time) && t('Until {time}', { time: when(revision.expires_at) }),
  ];
  const hasNewPriority = !isEnd && differs(({ priority }) => priority);
  return [
    h('p', {}, hasNewPriority && priorityLabel(revision.priority), facts.filter(Boolean).join(' · ')),
    differs(shownParts) && everyLanguage(revision),
  ];
}

/**
 * @param {Api.Revision[]} revisions
 * @param {(revision: Api.Revision) => import('../shared/dom.js').Leaf} outcome
 */
export function timeline(revisions, outcome) {
  /** @param {string} words @param {Api.Deed} deed */
  const deedLine = (words, { by, time }) => h('p', {}, h('strong', {}, words), ` · ${by} · ${exactly(time)}`);

  const entries = revisions.map((revision, index) => {
    const { step, kind, author, time, approved, stopped } = revision;
    const name = kind === 'retraction' ? t('Retracted') : stepNames[step];
    const isAutomatic = step === 'repeat' || step === 'reminder';
    return h('li', {}, [
      h('p', {}, h('strong', {}, name), !isAutomatic && ` · ${author}`, ` · ${exactly(time)} `),
      !revision.went_out && badge(t('Not sent'), 'warn'),
      approved && deedLine(t('Approved'), approved),
      ...changesOf(revision, revisions[index - 1]),
      outcome(revision),
      stopped && deedLine(t('Stopped, with no all-clear'), stopped),
    ]);
  });
  return h('ol', { class: 'timeline' }, entries);
}

/** @param {string} id */
export const timelineCard = (id) =>
  card(t('Timeline'), live(() => loadRevisions(id), (found) => timeline(found, acceptedLine), { everySeconds: 3 }));
