// An open incident with what a caretaker can do about it, and the tab with the log of each incident.
import { api } from '../shared/api.js';
import { badge, card, h, hint, linkButton, row } from '../shared/dom.js';
import { clockTime, when } from '../shared/format.js';
import { ask, button, form, input } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { L, colours, makeMap, marker } from '../shared/map.js';
import { positionLink } from '../shared/position.js';
import { list, live, table } from '../shared/views.js';
import { incidentNames, responseWords } from './care-status.js';

const longestNote = 250;

/** @type {Record<string, string | undefined>} */
const eventNames = {
  alarm: t('Alarm'),
  escalated: t('Raised to an emergency'),
  on_it: t('Took it up'),
  handed_back: t('Handed it back'),
  moved: t('Still outside'),
  silent: t('No recent position'),
  note: t('Note'),
  search_started: t('Search link made'),
  search_ended: t('Search link ended'),
  returned: t('Came back'),
  found: t('Found'),
  false_alarm: t('False alarm'),
};

/** @param {string} patientID @param {string} incidentID */
const pathOf = (patientID, incidentID) => `/v1/people/${patientID}/incidents/${incidentID}`;

/** @param {string} patientID @param {string} incidentID @returns {Promise<Api.IncidentRecord>} */
export const loadIncident = (patientID, incidentID) => api(`GET ${pathOf(patientID, incidentID)}`);

/** @param {Api.Fix[]} trail */
export const trailLine = (trail) =>
  L.polyline(trail.map(({ lat, lon }) => L.latLng(lat, lon)), { color: colours.danger, interactive: false });

/**
 * A button that asks before it acts, since each of these tells the other caretakers.
 * @param {{label: string, effect: string, route: string, style?: string}} action
 * @param {() => unknown} onDone
 */
function actionButton({ label, effect, route, style }, onDone) {
  const fields = () => [h('p', {}, effect), input(t('Note, if you like'), 'note', { maxlength: longestNote })];
  return button(label, () => ask(label, fields(), label, (values) => api(route, values).then(onDone)), style);
}

/** @param {Api.Care} care @param {Api.Incident} incident @param {Api.Person} me @param {() => unknown} onChange */
function actions(care, incident, me, onChange) {
  const route = `POST ${pathOf(care.person, incident.id)}`;
  const isMine = incident.answered && incident.on_it.some(({ id }) => id === me.id);
  const isExit = incident.kind === 'zone_exit';
  const ends = t('The alarm ends for everyone.');
  const wayHome = isExit ? t('You have an hour to reach a safe zone before it sounds again.') : '';
  const found = {
    label: isExit ? t('Found') : t('Helped'), effect: `${ends} ${wayHome}`, route: `${route}/found`, style: 'primary',
  };
  const handBackEffect = t('The others are told. If nobody else is on it, the alarm sounds again.');
  const handBack = { label: t('Hand back'), effect: handBackEffect, route: `${route}/hand-back` };
  return row(
    !isMine && button(t('I am on it'), () => api(`${route}/take`, {}).then(onChange), 'danger'),
    actionButton(found, onChange),
    isMine && actionButton(handBack, onChange),
    actionButton({ label: t('False alarm'), effect: ends, route: `${route}/false-alarm` }, onChange),
  );
}

/** @param {Api.Care} care @param {Api.Incident} incident @param {Api.Person} me @param {() => unknown} onChange */
export function incidentBox(care, incident, me, onChange) {
  const others = incident.on_it.filter(({ id, phone }) => id !== me.id && phone);
  const calls = others.map(({ name, phone }) => linkButton(t('Call {name}', { name }), `tel:${phone}`));
  const since = t('Since {time}', { time: clockTime(incident.opened_at) });
  const log = h('a', { href: `#/care/${care.person}/incidents/${incident.id}` }, t('Log'));
  return h('div', { class: incident.answered ? 'warning' : 'problem', role: 'alert' }, [
    row(h('span', { class: 'badge alarm' }, incidentNames[incident.kind]), h('small', {}, since), log),
    incident.alarm && h('p', {}, h('strong', {}, incident.alarm.title)),
    // The map has newer facts of an exit than its alarm has.
    incident.kind !== 'zone_exit' && incident.alarm && h('p', {}, incident.alarm.body),
    h('p', {}, responseWords(incident)),
    calls.length > 0 && row(calls),
    care.may_act && actions(care, incident, me, onChange),
  ]);
}

/** @param {Api.Incident} incident */
const outcomeBadge = ({ outcome }) => (outcome ? badge(eventNames[outcome] ?? outcome) : badge(t('Open'), 'bad'));

/** @param {Api.Care} care @param {string} incidentID */
function incidentLog({ person, may_act: mayAct }, incidentID) {
  const { element, map, frame } = makeMap();
  const drawn = L.featureGroup().addTo(map);

  /** @param {Api.IncidentRecord} incident */
  function draw(incident) {
    drawn.clearLayers();
    drawn.addLayer(trailLine(incident.trail));
    for (const { fix } of incident.log) if (fix) drawn.addLayer(marker(fix, colours.danger));
    frame([drawn]);
    const entries = table(incident.log, [
      { heading: t('Time'), cell: ({ time }) => when(time) },
      { heading: t('What'), cell: ({ event, by }) => [eventNames[event] ?? event, by && ` · ${by}`] },
      { heading: '', cell: ({ note, fix }) => [note, ' ', positionLink(fix)] },
    ], t('This alarm is older than the log.'));
    return [h('h2', {}, incidentNames[incident.kind], ' ', outcomeBadge(incident)), entries];
  }

  const view = live(() => loadIncident(person, incidentID), draw, { everySeconds: 10 });
  const noteField = input(t('Note'), 'note', { required: true, maxlength: longestNote });
  /** @type {HTMLFormElement} */
  const noteForm = form([noteField], t('Add to the log'), async (values) => {
    await api(`POST ${pathOf(person, incidentID)}/notes`, values);
    noteForm.reset();
    await view.reload();
  }, '');
  return card('', view, element, mayAct && noteForm);
}

/** @param {Api.Care} care @param {string} [incidentID] */
export function incidentsTab(care, incidentID) {
  if (incidentID) return incidentLog(care, incidentID);
  /** @param {Api.Incident} incident */
  const link = ({ id, opened_at: time }) => h('a', { href: `#/care/${care.person}/incidents/${id}` }, when(time));
  /** @type {import('../shared/views.js').Column<Api.Incident>[]} */
  const columns = [
    { heading: t('Time'), cell: link },
    { heading: t('What'), cell: ({ kind }) => incidentNames[kind] },
    { heading: '', cell: outcomeBadge },
  ];
  const incidents = list(`/v1/people/${care.person}/incidents?`, columns, t('There has been no incident.'));
  return card('', hint(t('Each exit, SOS and fall has a log of who did what.')), incidents);
}
