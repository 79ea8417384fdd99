// For admins: the Access page, with the roles, second factors and sessions of staff.
import { api } from '../shared/api.js';
import { badge, card, h, hint, row, toast, warning } from '../shared/dom.js';
import { ask, button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { searchable } from '../shared/views.js';
import { grantCell, grantFields, readGrant } from './grants.js';
import { keysCard } from './keys.js';
import { emailCell } from './people.js';

/** @param {Api.Person} person */
const secondFactorCell = (person) => (person.second_factor ? badge(t('Turned on'), 'good') : badge(t('Not set up')));

/** @param {Api.Person} person @param {() => unknown} onChange */
function changeRoles(person, onChange) {
  ask(person.name, grantFields(person), t('Save'), async (_, data) => {
    await api(`PUT /v1/people/${person.id}/roles`, readGrant(data));
    await onChange();
  });
}

/** @param {Api.Person} person @param {() => unknown} onChange */
function resetSecondFactor({ id, name }, onChange) {
  const effects = [
    h('p', {}, t('{name} will sign in without a code. Their authenticator and recovery codes stop working.', { name })),
    h('p', {}, t('If staff need a second factor here, their roles are locked until they set up another.')),
    warning(t('Make sure that it is really they who ask for this.')),
  ];
  ask(t('Reset the second factor'), effects, t('Reset'), async () => {
    await api(`DELETE /v1/people/${id}/second-factor`);
    await onChange();
  }, 'danger');
}

/** @param {Api.Person} person @param {() => unknown} onChange */
function endSessions({ id, name }, onChange) {
  const effects = [
    h('p', {}, t('{name} will be signed out everywhere.', { name })),
    warning(t('Until they sign in again, their phones get no personal alerts and no calls for help.')),
  ];
  ask(t('End all sessions'), effects, t('End all sessions'), async () => {
    await api(`DELETE /v1/people/${id}/sessions`);
    toast(t('The sessions have ended.'));
    await onChange();
  }, 'danger');
}

/** @param {Api.Person} me */
function staffCard(me) {
  /** @param {Api.Person} person */
  function actionsCell(person) {
    const mayReset = person.second_factor && person.id !== me.id;
    return row(
      button(t('Change roles'), () => changeRoles(person, people.reload)),
      mayReset && button(t('Reset the second factor'), () => resetSecondFactor(person, people.reload)),
      button(t('End all sessions'), () => endSessions(person, people.reload)),
    );
  }

  /** @type {import('../shared/views.js').Column<Api.Person>[]} */
  const columns = [
    { heading: t('Name'), cell: (person) => person.name },
    { heading: t('Email'), cell: emailCell },
    { heading: t('Roles'), cell: grantCell },
    { heading: t('Second factor'), cell: secondFactorCell },
    { heading: '', cell: actionsCell },
  ];
  /** @param {string} text Until something is searched for, the list has only the staff. */
  const path = (text) => `/v1/people?limit=25&staff=${!text}`;
  /** @type {import('../shared/views.js').View} */
  const people = searchable(t('Search all accounts'), path, columns, t('No accounts match.'));
  return card(t('Staff'), hint(t('Search to give a role to someone who has signed up.')), people);
}

/** @param {Api.Person} me */
export const accessPage = (me) => [h('h1', {}, t('Access')), staffCard(me), keysCard()];
