import { caretakers, codeButton } from './care.js';
import { api, list, live } from './data.js';
import { ask, button, card, field, fill, form, h, hint, input, row, select, toast, when } from './dom.js';
import { t } from './language.js';
import { site } from './map.js';

/** @typedef {import('./data.js').Item} Item */

/** @type {Record<string, (device: Item) => {link?: string, text: string, advice: string}>} How each app is set up. */
const apps = {
  OwnTracks({ id, secret }) {
    const url = `${site.url}/track/owntracks`;
    const settings = { _type: 'configuration', mode: 3, url, auth: true, username: id, password: secret, deviceId: 'phone', monitoring: 1 };
    return {
      link: `owntracks:///config?inline=${encodeURIComponent(btoa(JSON.stringify(settings)))}`, text: `${url}\n${id}\n${secret}`,
      advice: t('First allow external configuration in the app’s settings. By hand, choose HTTP mode and enter this URL, user and password.'),
    };
  },
  'Traccar Client': ({ secret }) => ({
    link: `org.traccar.client://config?${new URLSearchParams({ url: `${site.url}/track/osmand`, id: secret, heartbeat: '900' })}`,
    text: `${site.url}/track/osmand\n${secret}`, advice: t('Keep the heartbeat on, or a still phone goes silent. By hand, enter this URL and identifier.'),
  }),
  OsmAnd: ({ secret }) => ({
    text: `${site.url}/track/osmand?id=${secret}&lat={0}&lon={1}&timestamp={2}&accuracy={3}&speed_ms={5}&batt={11}`,
    advice: t('Enter this as the web address for online tracking. It reports only while a trip is being recorded.'),
  }),
  Overland: ({ secret }) => ({ text: `${site.url}/track/overland\n${secret}`, advice: t('Enter this endpoint and access token.') }),
};

/** @param {string} path @param {string} id */
function trackers(path, id) {
  const steps = h('div', { role: 'status' });
  /** @param {Item} device */
  const remove = (device) => ask(t('Remove'), [h('p', {}, t('Its positions will no longer count.'))], t('Remove'),
    () => api(`DELETE ${path}/devices/${device.id}`).then(devices.reload), 'danger');
  /** @type {ReturnType<typeof list>} */
  const devices = list(() => `${path}/devices?`, [
    [t('Device'), (device) => (device.platform === 'tracker' ? t('Tracker') : device.platform)], [t('Registered'), (device) => when(device.registered_at)],
    ['', (device) => button(t('Remove'), () => remove(device))],
  ], t('No phone reports yet.'));
  const add = form([field(t('Tracker app'), select('app', Object.keys(apps).map((name) => [name, name])))], t('Set up a tracker'), async ({ app }) => {
    const { link, text, advice } = apps[app](await api('POST /v1/devices', { platform: 'tracker', person: id, app: site.app }));
    fill(steps, h('p', { class: 'warning' }, t('Do this on their phone, and allow location “always”. It is shown only now.')),
      link && row(h('a', { class: 'button primary', href: link }, t('Open in {app}', { app })),
        button(t('Copy the link'), () => navigator.clipboard.writeText(link).then(() => toast(t('Copied.'))))),
      hint(advice), h('pre', {}, text));
    await devices.reload();
  });
  return card(t('Their phone'), devices, add, steps);
}

/** @param {string} path @param {string} id */
export function setUpTab(path, id) {
  const labels = {
    silence_minutes: t('Minutes of silence outside'), silence_inside_minutes: t('Minutes of silence inside a zone'), battery_percent: t('Low battery, in per cent'),
    home_days: t('Days at home'), repeat_minutes: t('Minutes between repeats'), escalate_after: t('Repeats before an emergency'),
  };
  const thresholds = live(() => api(`GET ${path}/care`), (care) => form([
    h('div', { class: 'choices' }, Object.entries(labels).map(([name, label]) => input(label, name, { type: 'number', required: true, value: care.thresholds[name] }))),
  ], t('Save'), async (values) => {
    await api(`PATCH ${path}/care`, Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Number(value)])));
    toast(t('Saved.'));
  }));
  const links = live(() => api('GET /v1/care-links'), ({ items }) => {
    const own = items.filter((/** @type {Item} */ link) => link.patient === id);
    return [caretakers(own, () => { location.hash = '#/care'; }), ...(own[0]?.dependant ? codeButton(id) : [])];
  });
  return [trackers(path, id), card(t('Caretakers'), links), card(t('When to tell you'), thresholds)];
}
