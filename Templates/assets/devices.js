import { link } from './alert-parts.js';
import { api, list, searchable, table } from './data.js';
import { badge, button, card, fill, form, h, hint, input, number, row, when } from './dom.js';
import { t } from './language.js';

/** @typedef {import('./data.js').Item} Item */

/** @type {Record<string, string>} */
const names = {
  active: t('Active'), suspended: t('Suspended'), gone: t('Gone'), pending: t('Pending'), accepted: t('Accepted'),
  failed: t('Failed'), expired: t('Expired'), cancelled: t('Cancelled'),
};

export function devicesPage() {
  const found = searchable(t('Search by token, id or topic'), '/v1/devices?limit=10', [
    [t('Device'), (device) => h('a', { href: `#/devices/${device.id}` }, h('code', {}, device.id.slice(0, 12)))],
    [t('App'), (device) => `${device.app} · ${device.platform}`],
    [t('State'), (device) => badge(names[device.state], device.state === 'active' ? 'good' : 'warn')],
    [t('Topics'), (device) => device.topics.join(', ') || '–'], [t('Registered'), (device) => when(device.registered_at)],
  ], t('No devices match.'));
  const report = h('div', { role: 'status' });
  const upload = form([
    row(input(t('CSV or JSON Lines file'), 'file', { type: 'file', required: true }), input(t('App, if the file names none'), 'app')),
  ], t('Import'), async ({ app }, data) => {
    fill(report, hint(t('Loading…')));
    const query = app ? `?app=${encodeURIComponent(app)}` : '';
    const done = await api(`POST /v1/devices/import${query}`, /** @type {File} */ (data.get('file'))).finally(() => fill(report));
    fill(report, h('p', {}, t('Imported: {good}. Rejected: {bad}.', { good: number(done.imported), bad: number(done.rejected_count) })),
      done.ignored_columns.length > 0 && hint(t('Ignored columns: {names}', { names: done.ignored_columns.join(', ') })),
      table(done.rejected.slice(0, 500), [[t('Line'), (bad) => bad.line], [t('Reason'), (bad) => bad.reason]], ''));
    await found.reload();
  });
  return [
    h('header', {}, h('h1', {}, t('Devices')), h('a', { class: 'button', href: '/v1/devices/export' }, t('Export as CSV'))),
    card('', found), card(t('Import'), upload, report),
  ];
}

/** @param {Item} _ @param {string} id */
export function devicePage(_, id) {
  const outcomes = list(() => `/v1/devices/${id}/deliveries?limit=25`, [
    [t('Alert'), link], [t('Outcome'), (item) => badge(names[item.outcome], item.outcome === 'accepted' ? 'good' : 'warn')],
    [t('Reason'), (item) => item.reason ?? '–'], [t('When'), (item) => when(item.sent_at)],
  ], t('Nothing has been sent to this device.'), 2);
  const test = { priority: 3, title: t('Test push'), body: t('This is a test. Nothing is wrong.'), ttl: 300, audience: { devices: [id] } };
  return [
    h('header', {}, h('h1', {}, t('Device')), button(t('Send a test push'), () => api('POST /v1/alerts', test).then(outcomes.reload), 'primary')),
    card('', hint(h('code', {}, id)), outcomes, hint(t('Area alerts and personal alerts are left out, since they tell where someone was.'))),
  ];
}
