import { priority } from './alert-parts.js';
import { barChart } from './charts.js';
import { api, live, onLeave, table } from './data.js';
import { ago, badge, card, fill, h, hint, number } from './dom.js';
import { t } from './language.js';

/** @typedef {import('./data.js').Item} Item */

/** @param {Item} part */
function condition(part) {
  /** @type {Record<string, string>} */
  const quiet = { idle: t('Idle'), starting: t('Starting'), off: t('Off') };
  return part.state === 'ok' ? badge(t('Working'), 'good') : badge(quiet[part.state] ?? t('Failing'), quiet[part.state] ? '' : 'bad');
}

/** For an admin's other pages, so that nobody has to open Health to learn that something is wrong. */
export function warningsBanner() {
  const banner = h('div', { role: 'status' });
  const draw = (/** @type {Item} */ { warnings }) => fill(banner, warnings.length > 0 && h('p', { class: 'warning' },
    h('a', { href: '#/health' }, t('Someone may go untold. Warnings: {count}', { count: warnings.length }))));
  const check = () => api('GET /v1/status').then(draw, () => undefined);
  const timer = setInterval(check, 30000);
  onLeave(() => clearInterval(timer));
  check();
  return banner;
}

export function healthPage() {
  /** @type {{at: number, total: number}[]} */
  const samples = [];
  const load = async () => {
    const status = await api('GET /v1/status');
    const total = status.channels.reduce((/** @type {number} */ sum, /** @type {Item} */ one) => sum + one.accepted + one.failed, 0);
    samples.push({ at: performance.now(), total });
    samples.splice(0, samples.length - 61);
    const rates = samples.slice(1).map((now, index) => Math.max(0, (1000 * (now.total - samples[index].total)) / (now.at - samples[index].at)));
    return { status, rates };
  };
  return [h('h1', {}, t('Health')), live(load, ({ status, rates }) => [
    status.warnings.length > 0 && card(t('Someone may go untold'), status.warnings.map((/** @type {Item} */ warning) => h('p', { class: 'warning' }, warning.text))),
    card(t('Channels'), table(status.channels, [
      [t('Name'), (one) => `${one.app} · ${one.platform} · ${one.environment}`], [t('State'), condition],
      [t('Accepted'), (one) => number(one.accepted)], [t('Failed'), (one) => number(one.failed)],
      [t('What to do'), (one) => one.error ?? one.warning ?? '–'],
    ], '')),
    card(t('Pushes that wait'), h('dl', { class: 'tiles' }, [5, 4, 3, 2, 1, 0].map((level) => h('div', {}, h('dt', {}, priority(level)),
      h('dd', {}, number(status.channels.reduce((/** @type {number} */ sum, /** @type {Item} */ one) => sum + one.queued[level], 0))))))),
    card(t('Pushes a second'), barChart(rates, 60, `${t('Pushes a second')}: ${Math.round(rates[rates.length - 1] ?? 0)}`),
      hint(t('The last two minutes, while this page is open.'))),
    card(t('Feeds'), table(status.feeds, [
      [t('Name'), (feed) => feed.name], [t('State'), condition], [t('Last read'), (feed) => (feed.last_success_at ? ago(feed.last_success_at) : '–')],
      [t('What to do'), (feed) => (feed.error ? `${feed.error}. ${t('Check its URL and the network. It is tried again by itself.')}` : '–')],
    ], t('No feed is set up.'))),
    card(t('Server'), table([{ name: t('Database'), ...status.store }, { name: t('Email'), ...status.mail }, ...status.webhooks], [
      [t('Name'), (part) => part.name], [t('State'), condition], [t('What to do'), (part) => part.error ?? '–'],
    ], '')),
  ], 2)];
}
