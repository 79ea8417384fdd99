// For admins: the devices, their import, and what was sent to one.
import { api } from '../shared/api.js';
import { badge, card, fill, h, hint, linkButton, row } from '../shared/dom.js';
import { chosenFile } from '../shared/files.js';
import { when } from '../shared/format.js';
import { button, form, input } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { topicTitle } from '../shared/topics.js';
import { list, searchable } from '../shared/views.js';
import { fileInput, importSummary, queryOf, rareFields } from './file-import.js';
import { alertLink, usualPriority } from './alert-parts.js';
import { outcomeNames } from './ways.js';

const shownIDLength = 12;
const testPushSeconds = 300;

const stateNames = { active: t('Active'), suspended: t('Suspended'), gone: t('Gone'), direct: t('By token only') };

/** @param {Api.Device} device */
const deviceLink = ({ id }) => h('a', { href: `#/devices/${id}` }, h('code', {}, id.slice(0, shownIDLength)));

/** @type {import('../shared/views.js').Column<Api.Device>[]} */
const deviceColumns = [
  { heading: t('Device'), cell: deviceLink },
  { heading: t('App'), cell: (device) => `${device.app} · ${device.platform}` },
  { heading: t('State'), cell: ({ state }) => badge(stateNames[state], state === 'active' ? 'good' : 'warn') },
  { heading: t('Topics'), cell: (device) => device.topics.map(topicTitle).join(', ') || '–' },
  { heading: t('Registered'), cell: (device) => when(device.registered_at) },
];

/** @param {() => unknown} onImported */
function importCard(onImported) {
  const status = h('div', { role: 'status' });
  const fields = row(fileInput(t('CSV, .xlsx or JSON Lines file')), input(t('App, if the file names none'), 'app'));
  const upload = form([fields, rareFields()], t('Import'), async (_values, data) => {
    fill(status, hint(t('Loading…')));
    /** @type {Promise<Api.ImportReport>} */
    const request = api(`POST /v1/devices/import?${new URLSearchParams(queryOf(data))}`, chosenFile(data));
    const report = await request.finally(() => fill(status));
    fill(status, h('h3', {}, t('The devices are imported.')), importSummary(report));
    await onImported();
  });
  return card(t('Import'), upload, status);
}

export function devicesPage() {
  const label = t('Search by token, id or topic');
  const devices = searchable(label, '/v1/devices?limit=10', deviceColumns, t('No devices match.'));
  return [
    h('header', {}, h('h1', {}, t('Devices')), linkButton(t('Export as CSV'), '/v1/devices/export')),
    card('', devices),
    importCard(devices.reload),
  ];
}

/** @param {Api.DeviceOutcome} sent */
const outcomeBadge = ({ outcome }) => badge(outcomeNames[outcome], outcome === 'accepted' ? 'good' : 'warn');

/** @type {import('../shared/views.js').Column<Api.DeviceOutcome>[]} */
const outcomeColumns = [
  { heading: t('Alert'), cell: alertLink },
  { heading: t('Outcome'), cell: outcomeBadge },
  { heading: t('Reason'), cell: (sent) => sent.reason ?? '–' },
  { heading: t('When'), cell: (sent) => when(sent.sent_at) },
];

/** @param {Api.Person} _me @param {string} id */
export function devicePage(_me, id) {
  const empty = t('Nothing has been sent to this device.');
  const outcomes = list(`/v1/devices/${id}/deliveries?limit=25`, outcomeColumns, empty, { everySeconds: 2 });

  async function sendTestPush() {
    await api('POST /v1/alerts', {
      priority: usualPriority,
      title: t('Test push'),
      body: t('This is a test. Nothing is wrong.'),
      ttl: testPushSeconds,
      audience: { devices: [id] },
    });
    await outcomes.reload();
  }

  const omissions = hint(t('Area alerts and personal alerts are left out, since they tell where someone was.'));
  return [
    h('header', {}, h('h1', {}, t('Device')), button(t('Send a test push'), sendTestPush, 'primary')),
    card('', hint(h('code', {}, id)), outcomes, omissions),
  ];
}
