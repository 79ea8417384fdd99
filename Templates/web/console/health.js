// For admins: the state of the channels, the feeds and the server.
import { api } from '../shared/api.js';
import { badge, card, fill, h, hint, tiles, warning } from '../shared/dom.js';
import { ago, number } from '../shared/format.js';
import { t } from '../shared/language.js';
import { live, onLeave, table } from '../shared/views.js';
import { priorities, priorityLabel } from './alert-parts.js';
import { barChart } from './charts.js';
import { warningWords } from './warning-words.js';

const bannerEveryMilliseconds = 30000;

// The chart's hint says that these make two minutes.
const secondsPerBar = 2;
const barCount = 60;

/** @type {Record<string, string | undefined>} These states are neither working nor failing. */
const quietStates = { idle: t('Idle'), starting: t('Starting'), off: t('Off') };

/** @returns {Promise<Api.Status>} */
const loadStatus = () => api('GET /v1/status');

/** An admin's other pages show this, so that nobody has to open Health to learn that something is wrong. */
export function warningsBanner() {
  const banner = h('div', { role: 'status' });
  async function check() {
    const status = await loadStatus().catch(() => undefined);
    if (!status) return;
    const count = status.warnings.length;
    const link = h('a', { href: '#/health' }, t('Someone may go untold. Warnings: {count}', { count }));
    fill(banner, count > 0 && warning(link));
  }
  const timer = setInterval(check, bannerEveryMilliseconds);
  onLeave(() => clearInterval(timer));
  check();
  return banner;
}

/** @param {Api.PartStatus} part */
function stateBadge({ state }) {
  if (state === 'ok') return badge(t('Working'), 'good');
  const quietName = quietStates[state];
  return quietName ? badge(quietName) : badge(t('Failing'), 'bad');
}

/** @type {import('../shared/views.js').Column<Api.ChannelStatus>[]} */
const channelColumns = [
  { heading: t('Name'), cell: (channel) => `${channel.app} · ${channel.platform} · ${channel.environment}` },
  { heading: t('State'), cell: stateBadge },
  { heading: t('Accepted'), cell: (channel) => number(channel.accepted) },
  { heading: t('Failed'), cell: (channel) => number(channel.failed) },
  { heading: t('What to do'), cell: (channel) => channel.error ?? channel.warning ?? '–' },
];

/** @param {Api.FeedStatus} feed */
function feedAdvice({ error }) {
  return error ? `${error}. ${t('Check its URL and the network. It is tried again by itself.')}` : '–';
}

/** @type {import('../shared/views.js').Column<Api.FeedStatus>[]} */
const feedColumns = [
  { heading: t('Name'), cell: (feed) => feed.name },
  { heading: t('State'), cell: stateBadge },
  { heading: t('Last read'), cell: (feed) => (feed.last_success_at ? ago(feed.last_success_at) : '–') },
  { heading: t('What to do'), cell: feedAdvice },
];

/** @type {import('../shared/views.js').Column<Api.NamedStatus>[]} */
const serverColumns = [
  { heading: t('Name'), cell: (part) => part.name },
  { heading: t('State'), cell: stateBadge },
  { heading: t('What to do'), cell: (part) => part.error ?? '–' },
];

/** @typedef {Api.WayStatus & {name: string}} NamedWay */

/** @param {NamedWay} way A provider can be working while messages go undelivered, and that is not green. */
function wayBadge(way) {
  const hasLosses = way.state === 'ok' && way.undelivered;
  return hasLosses ? badge(t('Working, with losses'), 'warn') : stateBadge(way);
}

/** @type {import('../shared/views.js').Column<NamedWay>[]} */
const wayColumns = [
  { heading: t('Name'), cell: (way) => way.name },
  { heading: t('State'), cell: wayBadge },
  { heading: t('Pending'), cell: (way) => number(way.waiting ?? 0) },
  { heading: t('Undelivered in the last day'), cell: (way) => number(way.undelivered ?? 0) },
  { heading: t('What to do'), cell: (way) => way.error ?? '–' },
];

/** @param {Api.ChannelStatus[]} channels */
function queueTiles(channels) {
  const figures = priorities.map((_, level) => {
    const queued = channels.reduce((sum, channel) => sum + channel.queued[level], 0);
    return { label: priorityLabel(level), value: number(queued) };
  });
  return tiles(figures.reverse());
}

/** Gives a function that takes each new status, and answers with the latest rates in pushes a second. */
function rateMeter() {
  /** @type {number[]} */
  let rates = [];
  /** @type {{seconds: number, total: number} | undefined} */
  let previous;
  /** @param {Api.Status} status */
  function measure({ channels }) {
    const seconds = performance.now() / 1000;
    const total = channels.reduce((sum, channel) => sum + channel.accepted + channel.failed, 0);
    if (previous) {
      // The total falls when the server restarts.
      const rate = Math.max(0, (total - previous.total) / (seconds - previous.seconds));
      rates = [...rates, rate].slice(-barCount);
    }
    previous = { seconds, total };
    return rates;
  }
  return measure;
}

/** @param {{status: Api.Status, rates: number[]}} health */
function healthCards({ status, rates }) {
  const latestRate = Math.round(rates[rates.length - 1] ?? 0);
  const chart = barChart(rates, barCount, `${t('Pushes a second')}: ${latestRate}`);
  const parts = [{ name: t('Database'), ...status.store }, ...status.webhooks];
  const ways = [
    { name: t('Email'), ...status.mail },
    { name: t('Texts'), ...status.sms },
    { name: t('Calls'), ...status.voice },
  ];
  const warnings = status.warnings.map((found) => warning(warningWords(found)));
  return [
    warnings.length > 0 && card(t('Someone may go untold'), warnings),
    card(t('Channels'), table(status.channels, channelColumns, '')),
    card(t('Email, texts and calls'), table(ways, wayColumns, '')),
    card(t('Pushes that wait'), queueTiles(status.channels)),
    card(t('Pushes a second'), chart, hint(t('The last two minutes, while this page is open.'))),
    card(t('Feeds'), table(status.feeds, feedColumns, t('No feed is set up.'))),
    card(t('Server'), table(parts, serverColumns, '')),
  ];
}

export function healthPage() {
  const measure = rateMeter();
  async function load() {
    const status = await loadStatus();
    return { status, rates: measure(status) };
  }
  return [h('h1', {}, t('Health')), live(load, healthCards, { everySeconds: secondsPerBar })];
}
