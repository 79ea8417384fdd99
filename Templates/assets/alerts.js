import { audienceWords, link, preview, priority, state } from './alert-parts.js';
import { api, live, once, searchable, table } from './data.js';
import { ask, badge, button, card, field, h, hint, input, number, row, tick, when } from './dom.js';
import { t } from './language.js';
import { colours, makeMap, shape } from './map.js';

/** @typedef {import('./data.js').Item} Item */

export const historyPage = () => [
  h('header', {}, h('h1', {}, t('Alerts')), h('a', { class: 'button', href: '/v1/alerts/export' }, t('Export as CSV'))),
  card('', searchable(t('Search alerts'), '/v1/alerts?limit=25', [
    [t('Alert'), link],
    [t('Priority'), (alert) => [priority(alert.priority), alert.drill && badge(t('Drill'))]],
    [t('State'), state],
    [t('Accepted'), ({ counts }) => `${number(counts.accepted)} / ${number(counts.targeted)}`],
    [t('By'), (alert) => alert.author],
    [t('When'), (alert) => when(alert.send_at)],
  ], t('No alerts match.'))),
];

/** @param {Item} alert @param {() => unknown} done */
export function approve(alert, done) {
  const count = hint();
  api(`GET /v1/alerts/${alert.id}/reach`).then(({ recipients }) => count.append(`${number(recipients)} ${t('recipients')}`), () => {});
  const facts = [h('p', {}, h('strong', {}, alert.drill ? t('This is a drill.') : t('This is not a drill.'))), priority(alert.priority), preview(alert)];
  ask(t('Send this alert?'), [...facts, h('p', {}, audienceWords(alert.audience)), count], t('Approve and send'), async () => {
    await api(`POST /v1/alerts/${alert.id}/approve`, { revision: alert.revision });
    await done();
  }, 'danger');
}

/** @param {Item} alert @param {() => unknown} done */
function actions(alert, done) {
  const key = once();
  /** @param {string} step @param {object} body */
  const post = (step, body) => api(`POST /v1/alerts/${alert.id}/${step}`, body, key).then(done);
  /** @param {string} label @param {string} name @param {string} [text] */
  const area = (label, name, text) => field(label, h('textarea', { name, rows: 3, required: name === 'body' }, text));
  /** @param {boolean} keeps Whether the fields start with the old text. */
  const fields = (keeps) => [
    input(t('Title'), 'title', { value: keeps ? alert.title : t('All clear') }),
    area(t('Message'), 'body', keeps ? alert.body : t('The danger is over.')),
    ...Object.entries(alert.translations).map(([tag, text]) => area(`${t('Message')} (${tag})`, `in-${tag}`, keeps ? text.body : '')),
  ];
  /** @param {Record<string, string>} values A translation that was left as it was goes if the message has changed. */
  const wording = (values) => ({
    title: values.title, body: values.body,
    translations: Object.fromEntries(Object.entries(alert.translations)
      .filter(([tag, text]) => values[`in-${tag}`] && (values[`in-${tag}`] !== text.body || values.body === alert.body))
      .map(([tag, text]) => [tag, { title: values.title === alert.title ? text.title : undefined, body: values[`in-${tag}`] }])),
  });
  const hasGone = !['held', 'scheduled'].includes(alert.state);
  if (alert.kind === 'all_clear' || Date.parse(alert.expires_at) < Date.now()) return null;
  return row(
    alert.state === 'held' && button(t('Approve and send'), () => approve(alert, done), 'primary'),
    hasGone && button(t('Send the all-clear'), () => ask(t('Send the all-clear'), fields(false), t('Send now'), (values) => post('cancel', wording(values))), 'primary'),
    alert.state !== 'cancelled' && [
      button(t('Update'), () => ask(t('Update'), [...fields(true), tick(t('Notify those who have it already'), { name: 'notify', checked: true })],
        t('Send now'), (values) => post('updates', { ...wording(values), notify: 'notify' in values }))),
      button(t('Stop sending'), () => ask(t('Stop sending'), [hint(t('What is unsent stays unsent. Nobody is told.'))], t('Stop sending'), () => post('cancel', {}), 'danger')),
    ],
  );
}

/** @param {Item} counts */
function tiles(counts) {
  const shown = [
    [t('Targeted'), counts.targeted], [t('Pending'), counts.pending], [t('Accepted'), counts.accepted], [t('Failed'), counts.failed],
    [t('Expired'), counts.expired], [t('Cancelled'), counts.cancelled], [t('Acknowledged'), counts.acknowledged],
  ].filter(([, value]) => value !== undefined);
  return h('dl', { class: 'tiles' }, shown.map(([name, value]) => h('div', {}, h('dt', {}, name), h('dd', {}, number(value)))));
}

/** @param {Item} counts */
function progress(counts) {
  return [
    h('progress', { max: counts.targeted || 1, value: counts.targeted - counts.pending, 'aria-label': t('Progress') }),
    tiles(counts),
    hint(t('Accepted means that the push service took it, not that a phone showed it.')),
  ];
}

/** @param {Item} _ @param {string} id */
export function alertPage(_, id) {
  const load = () => api(`GET /v1/alerts/${id}`);
  const standing = live(load, state, 1);
  // The counts are drawn apart, so that a button keeps its focus while they run.
  /** @type {ReturnType<typeof live>} */
  const head = live(async () => /** @type {Item} */ ({ ...await load(), counts: null, channels: null }), (alert) => card('',
    row(priority(alert.priority), standing, alert.drill && badge(t('Drill'))), preview(alert),
    hint(`${audienceWords(alert.audience)} · ${alert.author} · ${when(alert.send_at)} – ${when(alert.expires_at)}`,
      alert.public && [' · ', h('a', { href: `/alerts/${id}` }, t('Public page'))]),
    actions(alert, head.reload)), 2);
  const place = live(() => api(`GET /v1/alerts/${id}/area`), (area) => {
    if (!area.features.length) return null;
    const { element, map, frame } = makeMap();
    frame([shape(area, colours.danger).addTo(map)]);
    return card(t('Area'), element);
  });
  return [
    h('h1', {}, t('Alert')), head,
    card(t('Progress'), live(async () => (await load()).counts, progress, 0.5)),
    live(async () => (await load()).channels.email, (letters) => letters.targeted > 0 && card(t('Email'), tiles(letters)), 2),
    card(t('Reasons'), live(() => api(`GET /v1/alerts/${id}/reasons`), ({ items }) => table(items, [
      [t('Reason'), (item) => item.reason], [t('Devices'), (item) => number(item.devices)],
    ], t('No push has had trouble.')), 3)),
    place,
  ];
}
