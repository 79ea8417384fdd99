// The after-action report of one alert, made to be printed, and the list of those that are filed.
import { api } from '../shared/api.js';
import { badge, card, h, hint, tiles, warning } from '../shared/dom.js';
import { exactly, number, timeSpan, when } from '../shared/format.js';
import { button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { live, searchable, table } from '../shared/views.js';
import { peopleCard } from './alert-outcomes.js';
import { priorityLabel } from './alert-parts.js';
import { rollCallTiles } from './roll-call.js';
import { pacesOf, timeline } from './timeline.js';
import { wayNames } from './ways.js';

const endingNames = {
  all_clear: t('All clear'),
  retraction: t('Retracted'),
  stopped: t('Stopped, with no all-clear'),
  expired: t('Expired, with no all-clear'),
  never_sent: t('Not sent'),
};

/** Under a minute, tenths of a second are shown. */
const secondsPerMinute = 60;

/** @param {number | null} seconds */
function duration(seconds) {
  if (seconds === null) return '–';
  return seconds < secondsPerMinute ? `${number(Math.ceil(seconds * 10) / 10)} s` : timeSpan(Math.round(seconds));
}

/** @type {import('../shared/views.js').Column<ReturnType<typeof pacesOf>[number]>[]} */
const paceColumns = [
  { heading: t('Channel'), cell: ({ way }) => wayNames[way] },
  { heading: t('Targeted'), cell: ({ counts }) => number(counts.targeted) },
  { heading: t('Accepted'), cell: ({ counts }) => number(counts.accepted) },
  { heading: t('Received'), cell: ({ counts }) => number(counts.received) },
  { heading: t('Failed'), cell: ({ counts }) => number(counts.failed + counts.expired) },
  { heading: t('Not sent'), cell: ({ counts }) => number(counts.cancelled + counts.pending) },
  { heading: t('Half after'), cell: (pace) => duration(pace.seconds_to_half) },
  { heading: t('95% after'), cell: (pace) => duration(pace.seconds_to_most) },
];

/** @param {Api.Revision} revision */
const paceTable = (revision) => revision.went_out && table(pacesOf(revision), paceColumns, t('It went to nobody.'));

/** @param {Api.AfterActionReport} report */
function draw(report) {
  const { ending, ended_at: end } = report;
  const facts = [
    { label: t('Written'), value: exactly(report.created_at) },
    { label: t('Began'), value: ending === 'never_sent' ? '–' : exactly(report.started_at) },
    { label: t('Ended'), value: end && ending ? `${exactly(end)} · ${endingNames[ending]}` : '–' },
  ];
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return h('div', { class: 'report' }, [
    h('p', { class: 'on-paper' }, h('strong', {}, site.name)),
    !end && warning(t('The incident is not over, so these figures will change.')),
    card(report.title, [
      h('p', {}, priorityLabel(report.priority), report.drill && badge(t('This is a drill.'))),
      tiles(facts),
    ]),
    report.people.targeted > 0 && peopleCard(report.people),
    report.revisions.length > 1 && hint(t('The counts of people are about the last wording that was no all-clear.')),
    report.roll_call && card(t('Roll call'), rollCallTiles(report.roll_call)),
    card(t('Timeline'), [
      timeline(report.revisions, paceTable),
      hint(t('The times to half and to 95% run from the start of each step until providers had accepted that share.')),
    ]),
    hint(`${site.name} · ${report.id} · ${t('Made {time}', { time: exactly(report.made_at) })} · ${zone}`),
  ]);
}

/** @param {Api.Person} _me @param {string} id */
export function reportPage(_me, id) {
  /** @returns {Promise<Api.AfterActionReport>} */
  const load = () => api(`GET /v1/alerts/${id}/report`);
  const printing = button(t('Print'), () => print(), 'primary on-screen');
  return [h('header', {}, h('h1', {}, t('After-action report')), printing), live(load, draw)];
}

/** @type {import('../shared/views.js').Column<{id: string, title: string, started_at: string}>[]} */
const reportColumns = [
  { heading: t('Alert'), cell: ({ id, title }) => h('a', { href: `#/reports/${id}` }, title) },
  { heading: t('When'), cell: ({ started_at: time }) => when(time) },
];

export const reportsPage = () => [
  h('h1', {}, t('Reports')),
  hint(t('A report is filed here a day after its alert has expired. Until then, open it from the alert’s own page.')),
  card('', searchable(t('Search reports'), '/v1/reports?limit=25', reportColumns, t('No report matches.'))),
];
