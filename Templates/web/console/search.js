// Searches for a missing patient: the links, and the description that is prepared for them.
import { api, itemsAt } from '../shared/api.js';
import { copy } from '../shared/clipboard.js';
import { card, h, hint, itemList, row, toast, warning } from '../shared/dom.js';
import { attachment, fileField } from '../shared/files.js';
import { clockTime } from '../shared/format.js';
import { ask, button, form, input, textArea } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { live } from '../shared/views.js';

const longestDescription = 1000;

/** @param {string} patientID @returns {Promise<Api.Description>} */
export const loadDescription = (patientID) => api(`GET /v1/people/${patientID}/description`);

/** @param {string} patientID @returns {Promise<Api.Search[]>} */
export const loadSearches = (patientID) => itemsAt(`/v1/people/${patientID}/searches`);

/** @param {string} url */
const shareButtons = (url) => [
  h('a', { class: 'button', href: url, target: '_blank' }, t('Open and print')),
  'share' in navigator && button(t('Share'), () => navigator.share({ url }).catch(() => undefined)),
  button(t('Copy the link'), () => copy(url)),
];

/** @param {Api.Care} care @param {Api.Search[]} searches @param {() => unknown} onChange */
export function searchList({ person, may_act: mayAct }, searches, onChange) {
  const lines = searches.map(({ id, url, made_by: name, expires_at: end }) => {
    const facts = t('Made by {name}, works until {time}', { name, time: clockTime(end) });
    const endSearch = () => api(`DELETE /v1/people/${person}/searches/${id}`).then(onChange);
    const effect = h('p', {}, t('Whoever has the link will no longer see the position.'));
    const askToEnd = () => ask(t('End the search'), [effect], t('End the search'), endSearch, 'danger');
    const about = h('span', {}, h('strong', {}, t('Search link')), h('small', {}, facts));
    return h('li', {}, about, row(url && shareButtons(url), mayAct && button(t('End the search'), askToEnd)));
  });
  return lines.length > 0 && itemList(lines, '');
}

/** @param {string} patientID @param {Api.Description} description @param {() => unknown} onStarted */
export function startSearchButton(patientID, description, onStarted) {
  const effects = [
    h('p', {}, t('Anyone with the link sees the name, the photo, the description and the live position, for a day.')),
    !description.text && warning(t('There is no description yet. You can add it under Set-up, also afterwards.')),
  ];
  const start = () => api(`POST /v1/people/${patientID}/searches`, {}).then(onStarted);
  return button(t('Start a search'), () => ask(t('Start a search'), effects, t('Make the link'), start));
}

/** @param {string} patientID */
export function descriptionCard(patientID) {
  const path = `/v1/people/${patientID}/description`;
  let saves = 0;

  /** @param {Api.Description} description */
  function draw({ text, phone, contact_phone: contactPhone, has_photo: hasPhoto }) {
    const fields = [
      hasPhoto && h('img', { class: 'media', src: `${path}/photo?version=${saves}`, alt: t('Photo') }),
      fileField(t('Photo'), 'image/*'),
      textArea(t('Description'), 'text', { rows: 4, maxlength: longestDescription }, text),
      hint(t('Give their age and build, the name that they answer to, and where they may go.')),
      input(t('The number that a finder is to call'), 'contact_phone', { type: 'tel', value: contactPhone }),
      input(t('Their own number, which no search shows'), 'phone', { type: 'tel', value: phone }),
    ];
    return form(fields, t('Save'), async (values, data) => {
      const words = { text: values.text, phone: values.phone, contact_phone: values.contact_phone };
      await api(`PATCH ${path}`, { ...words, photo: await attachment(data) });
      saves += 1;
      toast(t('Saved.'));
      await view.reload();
    });
  }

  /** @type {import('../shared/views.js').View} */
  const view = live(async () => ({ ...await loadDescription(patientID), saves }), draw);
  return card(t('For a search'), view);
}
