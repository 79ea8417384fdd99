// What the users of the web app have written to the operator.
import { api } from '../shared/api.js';
import { card, h } from '../shared/dom.js';
import { when } from '../shared/format.js';
import { button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { list } from '../shared/views.js';

/** @param {Api.Feedback} feedback */
function messageCell({ text, details }) {
  const report = details && h('details', {}, h('summary', {}, t('Error report')), h('pre', {}, details));
  return [h('p', { class: 'text' }, text), report];
}

export function feedbackPage() {
  /** @type {import('../shared/views.js').Column<Api.Feedback>[]} */
  const columns = [
    { heading: t('Message'), cell: messageCell },
    { heading: t('By'), cell: ({ contact }) => contact ?? '–' },
    { heading: t('When'), cell: ({ time }) => when(time) },
    { heading: '', cell: ({ id }) => button(t('Remove'), () => api(`DELETE /v1/feedback/${id}`).then(view.reload)) },
  ];
  /** @type {import('../shared/views.js').View} */
  const view = list('/v1/feedback?', columns, t('Nobody has written.'));
  return [h('h1', {}, t('Feedback')), card('', view)];
}
