// Care teams: the switch for being on duty, joining and founding a team, and a team's own page.
import { api, itemsAt } from '../shared/api.js';
import { badge, card, fill, h, hint, itemList, row, warning } from '../shared/dom.js';
import { ask, button, field, form, input, select } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { live } from '../shared/views.js';

const roleNames = { staff: t('Staff'), viewer: t('View only'), manager: t('Manager') };
const roleChoices = Object.entries(roleNames).map(([value, label]) => ({ value, label }));

/** @returns {Promise<Api.Team[]>} */
const loadTeams = () => itemsAt('/v1/care-teams');

/** @param {string} teamID */
function openTeam(teamID) {
  location.hash = `#/care/team/${teamID}`;
}

/**
 * It shows what the server has stored, and never a tap that did not get through.
 * @param {Api.Team} team
 * @param {Api.Member} member
 * @param {string} label
 * @param {() => unknown} onChange
 */
function dutySwitch(team, member, label, onChange) {
  const path = `/v1/care-teams/${team.id}/members/${member.person}`;
  const toggle = button(label, () => api(`PATCH ${path}`, { on_duty: !member.on_duty }).then(onChange), 'switch');
  toggle.setAttribute('role', 'switch');
  toggle.setAttribute('aria-checked', String(member.on_duty));
  return toggle;
}

/** @param {Api.Team} team */
const nobodyOnDuty = ({ members }) =>
  !members.some((member) => member.on_duty) && hint(t('Nobody is on duty, so all staff are told.'));

/** @param {Api.Person} me */
export function dutySwitches(me) {
  /** @param {Api.Team} team */
  function line(team) {
    const own = team.members.find(({ person }) => person === me.id);
    if (!own || own.role === 'viewer') return null;
    return row(dutySwitch(team, own, t('On duty at {team}', { team: team.name }), view.reload), nobodyOnDuty(team));
  }
  /** @type {import('../shared/views.js').View} */
  const view = live(loadTeams, (teams) => teams.map(line), { everySeconds: 10 });
  return view;
}

export function teamsCard() {
  /** @param {string} route */
  const openAfter = (route) => async (/** @type {Record<string, string>} */ values) => {
    /** @type {Api.Team} */
    const team = await api(route, values);
    openTeam(team.id);
  };
  const code = input(t('Your invitation code'), 'code', { required: true, autocomplete: 'off' });
  const name = input(t('The name of the team'), 'name', { required: true });
  const join = () => ask(t('Join a team'), [code], t('Join'), openAfter('POST /v1/care-teams/join'));
  const found = () => ask(t('Make a team'), [name], t('Save'), openAfter('POST /v1/care-teams'));
  const list = live(loadTeams, (teams) => {
    const lines = teams.map((team) => h('li', {}, h('a', { href: `#/care/team/${team.id}` }, team.name)));
    return itemList(lines, t('In a care home, a team links all staff to all residents at once.'));
  });
  return card(t('Care teams'), list, row(button(t('Join a team'), join), button(t('Make a team'), found)));
}

/** @param {string} title @param {string} effect @param {string} path @param {() => unknown} onRemoved */
function removeButton(title, effect, path, onRemoved) {
  const remove = () => api(`DELETE ${path}`).then(onRemoved);
  return button(title, () => ask(title, [h('p', {}, effect)], title, remove, 'danger'));
}

/** @param {Api.Team} team @param {Api.Member} member @param {() => unknown} onChange */
function memberControls(team, member, onChange) {
  const path = `/v1/care-teams/${team.id}/members/${member.person}`;
  const roleField = () => field(t('Role'), select('role', roleChoices, member.role));
  const changeRole = () =>
    ask(member.name, [roleField()], t('Save'), (values) => api(`PATCH ${path}`, values).then(onChange));
  const effect = t('{name} will no longer see positions or get alerts.', { name: member.name });
  const trackers = t('The trackers that they set up must then be confirmed.');
  return row(
    member.role !== 'viewer' && dutySwitch(team, member, t('On duty'), onChange),
    button(t('Role'), changeRole),
    removeButton(t('Remove'), `${effect} ${trackers}`, path, onChange),
  );
}

/** @param {Api.Team} team @param {boolean} isManager @param {() => unknown} onChange */
function membersCard(team, isManager, onChange) {
  const lines = team.members.map((member) => {
    const about = h('span', {}, h('strong', {}, member.name), h('small', {}, roleNames[member.role]));
    const duty = member.on_duty && badge(t('On duty'), 'good');
    return h('li', {}, about, isManager ? memberControls(team, member, onChange) : duty);
  });
  return card(t('Staff'), nobodyOnDuty(team), itemList(lines, ''));
}

/** @param {Api.Team} team @param {boolean} isManager @param {() => unknown} onChange */
function residentsCard(team, isManager, onChange) {
  const effect = t('If nobody else looks after them, their history is deleted, and so is a person with no account.');
  const lines = team.residents.map(({ person, name }) => {
    const path = `/v1/care-teams/${team.id}/residents/${person}`;
    const link = h('a', { href: `#/care/${person}` }, name);
    return h('li', {}, link, isManager && removeButton(t('Remove'), `${name}. ${effect}`, path, onChange));
  });
  return card(t('Residents'), itemList(lines, t('There are no residents yet.')));
}

/** @param {string} teamID */
function invitationForm(teamID) {
  const shown = h('div', { role: 'status' });
  const invite = form([field(t('Role'), select('role', roleChoices))], t('Make an invitation'), async (values) => {
    /** @type {Api.PairingCode} */
    const { code } = await api(`POST /v1/care-teams/${teamID}/invitations`, values);
    const advice = t('It works once, for two days. They sign in, and enter it under Care, Join a team.');
    fill(shown, h('p', { class: 'code' }, code.replaceAll(/(.{4})(?=.)/g, '$1 ')), hint(advice));
  });
  return card(t('Invite a member'), invite, shown);
}

/** @param {string} teamID */
function residentForm(teamID) {
  const fields = [
    input(t('Their name'), 'name'),
    input(t('Or the pairing code from them or their family'), 'code', { autocomplete: 'off' }),
  ];
  return card(t('Add a resident'), form(fields, t('Add'), async ({ name, code }) => {
    /** @type {{person: string}} */
    const resident = await api(`POST /v1/care-teams/${teamID}/residents`, code ? { code } : { name });
    location.hash = `#/care/${resident.person}`;
  }));
}

/** @param {Api.Person} me @param {string} teamID */
export function teamPage(me, teamID) {
  // The forms stay while the lists are drawn again, so that an invitation's code does not vanish.
  const managerForms = row(residentForm(teamID), invitationForm(teamID));
  function leave() {
    location.hash = '#/care';
  }

  /** @param {Api.Team | null} team */
  function draw(team) {
    if (!team) return warning(t('You are not in this team.'));
    const isManager = team.members.some(({ person, role }) => person === me.id && role === 'manager');
    const path = `/v1/care-teams/${team.id}`;
    const effect = t('{name} will no longer see positions or get alerts.', { name: me.name });
    const canEnd = isManager && !team.residents.length;
    return [
      h('h1', {}, team.name),
      membersCard(team, isManager, view.reload),
      residentsCard(team, isManager, view.reload),
      isManager && managerForms,
      row(
        removeButton(t('Leave the team'), effect, `${path}/members/me`, leave),
        canEnd && removeButton(t('Delete the team'), team.name, path, leave),
      ),
    ];
  }

  const load = async () => (await loadTeams()).find(({ id }) => id === teamID) ?? null;
  /** @type {import('../shared/views.js').View} */
  const view = live(load, draw);
  return view;
}
