// A person's runs: the list with its totals, and one run with its route and its heights.
import { api } from '../shared/api.js';
import { card, h, hint, linkButton, row, tiles, toast, warning } from '../shared/dom.js';
import { chosenFile } from '../shared/files.js';
import { number, when } from '../shared/format.js';
import { ask, button, field, form, input, select, textArea } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { L, colours, makeMap } from '../shared/map.js';
import { duration, kilometres, kilometresAnHour, metres, runFigures } from '../shared/run-figures.js';
import { list, live } from '../shared/views.js';
import { profileChart } from './charts.js';
import { runContactsCard } from './run-contacts.js';

/** The server counts calories with this weight until a runner gives their own. */
const usualKilograms = 80;

const sexes = [
  { value: '', label: '–' },
  { value: 'female', label: t('Female') },
  { value: 'male', label: t('Male') },
];

/** @type {import('../shared/views.js').Column<Api.Run>[]} */
const runColumns = [
  { heading: t('Name'), cell: (run) => h('a', { href: `#/runs/${run.id}` }, run.name ?? t('Run')) },
  { heading: t('When'), cell: (run) => (run.started_at ? when(run.started_at) : '–') },
  { heading: t('Distance'), cell: (run) => kilometres(run.distance) },
  { heading: t('Duration'), cell: (run) => duration(run.duration) },
];

/** @returns {Promise<Api.RunTotals>} */
const loadTotals = () => api('GET /v1/runs/totals');

/** @returns {Promise<Api.Runner>} */
const loadRunner = () => api('GET /v1/runner');

/** @param {string} id @returns {Promise<Api.RunWithTrack>} */
const loadRun = (id) => api(`GET /v1/runs/${id}`);

function importForm() {
  const file = input(t('GPX file'), 'file', { type: 'file', accept: '.gpx', required: true });
  return form([file], t('Import'), async (_, data) => {
    /** @type {Api.Run} */
    const run = await api('POST /v1/runs', chosenFile(data));
    location.hash = `#/runs/${run.id}`;
  });
}

/** @param {Api.Runner} runner */
function runnerForm(runner) {
  const attributes = { type: 'number', step: 'any', value: runner.weight, placeholder: usualKilograms };
  const fields = row(input(t('Weight in kg'), 'weight', attributes), field(t('Sex'), select('sex', sexes, runner.sex)));
  return form([fields], t('Save'), async ({ weight, sex }) => {
    await api('PUT /v1/runner', { weight: Number(weight) || null, sex: sex || null });
    toast(t('Saved.'));
  }, '');
}

/** @param {Api.RunTotals} totals */
const totalTiles = (totals) => runFigures(totals, [{ label: t('Runs'), value: number(totals.runs) }]);

export function runsPage() {
  const empty = t('Only you see your runs. Import one here, or record one in the web app.');
  return [
    h('h1', {}, t('Runs')),
    runContactsCard(),
    card('', live(loadTotals, totalTiles), list('/v1/runs?', runColumns, empty), importForm()),
    card(t('Calories'), live(loadRunner, runnerForm)),
  ];
}

/** @param {Api.RunWithTrack} run */
function routeMap({ track }) {
  const { element, map, frame } = makeMap();
  const segments = track.map((segment) => segment.map(([lat, lon]) => L.latLng(lat, lon)));
  frame([L.polyline(segments, { color: colours.plain, interactive: false }).addTo(map)]);
  return element;
}

/** @param {Api.Run} run @param {() => unknown} onChange */
function runActions(run, onChange) {
  const path = `/v1/runs/${run.id}`;

  /** @param {object} fields */
  async function change(fields) {
    await api(`PATCH ${path}`, fields);
    await onChange();
  }

  function edit() {
    const name = input(t('Name'), 'name', { value: run.name });
    const description = textArea(t('Description'), 'description', {}, run.description);
    ask(t('Edit'), [name, description], t('Save'), change);
  }

  function remove() {
    ask(t('Delete'), [], t('Delete'), async () => {
      await api(`DELETE ${path}`);
      location.hash = '#/runs';
    }, 'danger');
  }

  return row(
    button(t('Edit'), edit),
    linkButton('GPX', `${path}/gpx`),
    button(t('Delete'), remove),
    run.state !== 'finished' && button(t('Finish'), () => change({ state: 'finished' }), 'primary'),
  );
}

/** @param {Api.RunWithTrack} run @param {() => unknown} onChange */
function summaryCard(run, onChange) {
  const figures = runFigures(run, [
    { label: t('Descent'), value: metres(run.descent) },
    { label: t('Mean speed'), value: kilometresAnHour(run.mean_speed) },
    { label: t('Top speed'), value: kilometresAnHour(run.max_speed) },
  ]);
  return card('', [
    run.description && h('p', { class: 'text' }, run.description),
    figures,
    run.dropped > 0 && hint(t('Fixes dropped as impossible or vague: {count}', { count: number(run.dropped) })),
    routeMap(run),
    runActions(run, onChange),
  ]);
}

/** @param {Api.RunWithTrack} run */
function heightCard({ track }) {
  const points = [];
  for (const [, , height, along] of track.flat()) {
    if (height !== null) points.push({ along, height });
  }
  return points.length > 1 && card(t('Height'), profileChart(points, t('Height')));
}

/** @param {Api.Run} run */
function splitsCard({ splits }) {
  const figures = splits.map((seconds, index) => ({ label: index + 1, value: duration(seconds) }));
  return figures.length > 0 && card(t('Each kilometre'), tiles(figures));
}

/** @param {Api.Person} _me @param {string} id */
export function runPage(_me, id) {
  /** @param {Api.RunWithTrack} run */
  const draw = (run) => [
    h('h1', {}, run.name ?? t('Run')),
    run.warning && warning(run.warning),
    summaryCard(run, view.reload),
    heightCard(run),
    splitsCard(run),
  ];
  /** @type {import('../shared/views.js').View} */
  const view = live(() => loadRun(id), draw);
  return view;
}
