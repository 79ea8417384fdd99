// A person's runs: the list with its totals, and one run with its route and its heights.
import { profileChart } from './charts.js';
import { api, list, live } from './data.js';
import { ask, button, card, field, form, h, hint, input, number, row, select, toast, when } from './dom.js';
import { t } from './language.js';
import { L, colours, makeMap } from './map.js';

/** @typedef {import('./data.js').Item} Item */

/** @param {number | null} value @param {string} unit What the file could not tell is a dash. */
const amount = (value, unit, scale = 1, places = 0) => (value === null ? '–' : `${number(Number((value * scale).toFixed(places)))} ${unit}`);

/** @param {number} metres */
const kilometres = (metres) => amount(metres, 'km', 0.001, 2);

/** @param {number | null} seconds */
function clock(seconds) {
  if (seconds === null) return '–';
  const whole = Math.round(seconds);
  return `${whole >= 3600 ? `${Math.floor(whole / 3600)}:` : ''}${new Date(whole * 1000).toISOString().slice(14, 19)}`;
}

/** @param {string[][]} pairs */
const tiles = (pairs) => h('dl', { class: 'tiles' }, pairs.map(([label, value]) => h('div', {}, h('dt', {}, label), h('dd', {}, value))));

/** @param {Item} run Or the totals. @param {string[][]} more */
export const figures = (run, ...more) => tiles([
  [t('Distance'), kilometres(run.distance)], [t('Duration'), clock(run.duration)], [t('Ascent'), amount(run.ascent, 'm')], [t('Calories'), amount(run.calories, 'kcal')], ...more,
]);

export function runsPage() {
  const upload = form([field(t('GPX file'), h('input', { type: 'file', name: 'file', accept: '.gpx', required: true }))], t('Import'), async (_, data) => {
    location.hash = `#/runs/${(await api('POST /v1/runs', /** @type {File} */ (data.get('file')))).id}`;
  });
  const profile = live(() => api('GET /v1/runner'), (me) => form([
    row(input(t('Weight in kg'), 'weight', { type: 'number', step: 'any', value: me.weight, placeholder: 80 }),
      field(t('Sex'), select('sex', [['', '–'], ['female', t('Female')], ['male', t('Male')]], me.sex))),
  ], t('Save'), ({ weight, sex }) => api('PUT /v1/runner', { weight: Number(weight) || null, sex: sex || null }).then(() => toast(t('Saved.'))), ''));
  return [
    h('h1', {}, t('Runs')),
    card('', live(() => api('GET /v1/runs/totals'), (totals) => figures(totals, [t('Runs'), number(totals.runs)])), list(() => '/v1/runs?', [
      [t('Name'), (run) => h('a', { href: `#/runs/${run.id}` }, run.name ?? t('Run'))], [t('When'), (run) => (run.started_at ? when(run.started_at) : '–')],
      [t('Distance'), (run) => kilometres(run.distance)], [t('Duration'), (run) => clock(run.duration)],
    ], t('Only you see your runs. Import one here, or record one in the web app.')), upload),
    card(t('Calories'), profile),
  ];
}

/** @param {Item} _me @param {string} id */
export function runPage(_me, id) {
  const path = `/v1/runs/${id}`;
  /** @param {Item} run */
  const describe = (run) => ask(t('Edit'), [input(t('Name'), 'name', { value: run.name }), field(t('Description'), h('textarea', { name: 'description' }, run.description))],
    t('Save'), (values) => api(`PATCH ${path}`, values).then(view.reload));
  const remove = () => ask(t('Delete'), [], t('Delete'), () => api(`DELETE ${path}`).then(() => { location.hash = '#/runs'; }), 'danger');
  /** @type {ReturnType<typeof live>} */
  const view = live(() => api(`GET ${path}`), (run) => {
    const { element, map, frame } = makeMap();
    /** @type {number[][][]} */
    const track = run.track;
    frame([L.polyline(track.map((segment) => segment.map(([lat, lon]) => [lat, lon])), { color: colours.plain, interactive: false }).addTo(map)]);
    const heights = track.flat().filter(([, , height]) => height !== null).map(([, , height, along]) => [along, height]);
    return [
      h('h1', {}, run.name ?? t('Run')),
      card('', run.description && h('p', { class: 'text' }, run.description),
        figures(run, [t('Descent'), amount(run.descent, 'm')], [t('Mean speed'), amount(run.mean_speed, 'km/h', 3.6, 1)], [t('Top speed'), amount(run.max_speed, 'km/h', 3.6, 1)]),
        run.dropped > 0 && hint(t('Fixes dropped as impossible or vague: {count}', { count: number(run.dropped) })), element,
        row(button(t('Edit'), () => describe(run)), h('a', { class: 'button', href: `${path}/gpx` }, 'GPX'), button(t('Delete'), remove),
          run.state !== 'finished' && button(t('Finish'), () => api(`PATCH ${path}`, { state: 'finished' }).then(view.reload), 'primary'))),
      heights.length > 1 && card(t('Height'), profileChart(heights, t('Height'))),
      run.splits.length > 0 && card(t('Each kilometre'), tiles(run.splits.map((/** @type {number} */ seconds, /** @type {number} */ index) => [`${index + 1}`, clock(seconds)]))),
    ];
  });
  return view;
}
