// For admins: the People page, with the rosters and how everyone can be reached.
import { api } from '../shared/api.js';
import { badge, card, h, hint, tiles } from '../shared/dom.js';
import { number, when } from '../shared/format.js';
import { ask, button, input } from '../shared/forms.js';
import { languages, t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { loadTopicTitles, titlesOf, topicTitle } from '../shared/topics.js';
import { list, live, searchable, table } from '../shared/views.js';
import { rosterImportCard } from './roster-import.js';
import { wayNames } from './ways.js';

/** @type {(Api.Way | 'push')[]} */
const usableWays = ['push', ...site.ways];

/** @param {Api.Person} person */
export function emailCell({ email, email_verified: isVerified }) {
  return [email ?? '–', ' ', email && !isVerified && badge(t('Not verified'), 'warn')];
}

/** @param {Api.Person} person */
function phoneCell({ phone, text_number: textNumber, texts_stopped: hasStopped }) {
  const isUnverified = Boolean(phone) && !textNumber && !hasStopped;
  return [
    textNumber ?? phone ?? '–',
    ' ',
    isUnverified && badge(t('Not verified'), 'warn'),
    hasStopped && badge(t('Replied STOP'), 'warn'),
  ];
}

/** @param {Api.Person} person */
function waysCell(person) {
  const isOpen = {
    email: Boolean(person.email) && person.email_verified,
    sms: Boolean(person.text_number) && !person.texts_stopped,
    voice: Boolean(person.text_number),
  };
  const ways = site.ways.filter((way) => isOpen[way]);
  const quiet = person.quiet_hours;
  return [
    ways.length ? ways.map((way) => wayNames[way]).join(', ') : badge(t('None'), 'bad'),
    quiet && h('small', { class: 'note' }, `${t('Quiet hours')}: ${quiet.from}–${quiet.to}`),
  ];
}

/** @type {import('../shared/views.js').Column<Api.Person>[]} */
const personColumns = [
  { heading: t('Name'), cell: (person) => [person.name, ' ', person.on_roster && badge(t('On a roster'))] },
  { heading: t('Email'), cell: emailCell },
  { heading: t('Phone'), cell: phoneCell },
  { heading: t('Ways besides a push'), cell: waysCell },
  { heading: t('Topics'), cell: (person) => person.topics.map(topicTitle).join(', ') || '–' },
];

/** @param {Api.Coverage} coverage */
const unreachableCell = ({ unreachable }) => (unreachable ? badge(number(unreachable), 'bad') : number(0));

/** @param {Api.Topic} topic */
function topicCell({ name }) {
  const title = h('span', {}, topicTitle(name));

  function rename() {
    const fields = languages.map(({ tag, name: label }) => input(label, tag, { value: titlesOf(name)[tag] }));
    ask(t('What readers see for “{name}”', { name }), fields, t('Save'), async (values) => {
      const titles = Object.entries({ ...titlesOf(name), ...values }).filter(([, text]) => text.trim());
      await api(`PUT /v1/topics/${encodeURIComponent(name)}/titles`, Object.fromEntries(titles));
      await loadTopicTitles();
      title.textContent = topicTitle(name);
    });
  }

  return [title, ' ', button(t('Rename'), rename, 'small')];
}

/** @type {import('../shared/views.js').Column<Api.Topic>[]} */
const topicColumns = [
  { heading: t('Topic'), cell: topicCell },
  { heading: t('People'), cell: ({ people }) => number(people.total) },
  ...usableWays.map((way) => ({
    heading: wayNames[way],
    cell: (/** @type {Api.Topic} */ topic) => number(topic.people[way]),
  })),
  { heading: t('No way at all'), cell: ({ people }) => unreachableCell(people) },
];

/** @param {Api.Rosters} rosters */
function everyoneCoverage({ everyone }) {
  const figures = [
    { label: t('People'), value: number(everyone.total) },
    ...usableWays.map((way) => ({ label: wayNames[way], value: number(everyone[way]) })),
  ];
  const count = number(everyone.unreachable);
  const problem = h('p', { class: 'problem' }, h('strong', {}, t('People whom no way reaches: {count}', { count })));
  return [everyone.unreachable > 0 && problem, tiles(figures)];
}

/** @type {import('../shared/views.js').Column<Api.Roster>[]} */
const rosterColumns = [
  { heading: t('Name'), cell: ({ source }) => source },
  { heading: t('People'), cell: ({ people }) => number(people) },
  { heading: t('Last import'), cell: ({ imported_at: time }) => when(time) },
];

/** @param {Api.Rosters} rosters */
const rosterList = ({ items }) => [
  table(items, rosterColumns, t('No roster has been imported.')),
  h('datalist', { id: 'rosters' }, items.map(({ source }) => h('option', { value: source }))),
];

/** @param {Api.Rosters} rosters @param {HTMLElement} topics */
function coverageAndRosters(rosters, topics) {
  const caution = hint(t('An alert goes by a way other than push only if it has a step for it.'));
  return [
    card(t('Who can be reached'), everyoneCoverage(rosters), caution, topics),
    card(t('Rosters'), rosterList(rosters)),
  ];
}

/** @returns {Promise<Api.Rosters>} */
const loadRosters = () => api('GET /v1/rosters');

export function peoplePage() {
  const label = t('Search by name, address, number or id');
  const people = searchable(label, '/v1/people?limit=10', personColumns, t('Nobody matches.'));
  const topics = list('/v1/topics?limit=25', topicColumns, '');
  const overview = live(loadRosters, (rosters) => coverageAndRosters(rosters, topics));
  const reload = () => Promise.all([overview.reload(), topics.reload(), people.reload()]);
  return [h('h1', {}, t('People')), overview, rosterImportCard(reload), card(t('Find a person'), people)];
}
