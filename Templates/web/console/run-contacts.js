// The runners who have named a person as their contact, and whether the person agrees.
import { api, itemsAt } from '../shared/api.js';
import { badge, card, h, hint, itemList } from '../shared/dom.js';
import { button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { live } from '../shared/views.js';

/** @returns {Promise<Api.RunContact[]>} */
const loadContacts = () => itemsAt('/v1/run-contacts');

export function runContactsCard() {
  /** @param {Api.RunContact} contact */
  function line({ runner, runner_name: name, agreed: hasAgreed }) {
    const path = `/v1/run-contacts/${runner}`;
    const state = hasAgreed ? badge(t('You have agreed'), 'good') : badge(t('You have not agreed'), 'warn');
    const action = hasAgreed
      ? button(t('Withdraw'), () => api(`DELETE ${path}`).then(view.reload))
      : button(t('Agree'), () => api(`PUT ${path}`).then(view.reload), 'primary');
    return h('li', {}, h('span', {}, name, ' ', state), action);
  }

  /** @param {Api.RunContact[]} contacts */
  const draw = (contacts) => contacts.length > 0 && card(t('Runners who name you as their contact'), [
    hint(t('If you agree, you get an urgent alert when they stop moving or are late. Otherwise it makes no sound.')),
    itemList(contacts.map(line), ''),
  ]);

  /** @type {import('../shared/views.js').View} */
  const view = live(loadContacts, draw, { everySeconds: 10 });
  return view;
}
