import { priority } from './alert-parts.js';
import { fixWords, whereabouts } from './care.js';
import { api, live } from './data.js';
import { button, card, h, hint, row, toast, when } from './dom.js';
import { t } from './language.js';
import { L, colours, labelled, makeMap, marker, shape } from './map.js';
import { historyTab, reportTab } from './patient-history.js';
import { placesTab } from './patient-places.js';
import { setUpTab } from './patient-setup.js';

/** @typedef {import('./data.js').Item} Item */

/** @param {string} path The patient's. */
function nowTab(path) {
  const { element, map, frame } = makeMap();
  const drawn = L.featureGroup().addTo(map);
  let framed = '';
  const load = async () => {
    const [care, zones, inbox] = await Promise.all([`${path}/care`, `${path}/safe-zones`, '/v1/people/me/alerts?limit=50'].map((route) => api(`GET ${route}`)));
    const open = inbox.items.filter((/** @type {Item} */ alert) => care.open_alerts.includes(alert.id));
    return { care, zones: zones.items, open, words: fixWords(care) };
  };
  /** @type {ReturnType<typeof live>} */
  const status = live(load, ({ care, zones, open, words }) => {
    const { fix } = care;
    drawn.clearLayers();
    zones.forEach((/** @type {Item} */ zone) => drawn.addLayer(labelled(shape(zone.area, colours.safe), zone.name)));
    if (fix) drawn.addLayer(shape({ ...fix, radius: fix.accuracy }, colours.plain)).addLayer(marker(fix, colours.plain));
    if (framed !== `${fix?.time}`) frame([drawn]);
    framed = `${fix?.time}`;
    return [
      ...open.map((/** @type {Item} */ alert) => h('div', { class: alert.acknowledged ? 'warning' : 'problem', role: 'alert' },
        row(priority(alert.priority), h('small', {}, when(alert.sent_at))), h('p', {}, h('strong', {}, alert.title)),
        alert.acknowledged ? t('Acknowledged') : button(t('I am on it'), () => api(`POST /v1/alerts/${alert.id}/ack`).then(status.reload), 'danger'))),
      row(whereabouts(care), fix && h('a', { href: `https://www.google.com/maps/dir/?api=1&destination=${fix.lat},${fix.lon}` }, t('Directions'))),
      hint(words), !zones.length && h('p', { class: 'warning' }, t('There is no safe zone yet, so leaving raises no alert.')),
    ];
  }, 5);
  const refresh = async () => {
    const { devices } = await api(`POST ${path}/refresh`);
    toast(devices ? t('The phone has been asked for its position.') : t('This phone takes no pushes. It reports by itself.'));
  };
  return card('', status, element, button(t('Refresh now'), refresh));
}

/** @param {Item} _ @param {string} id @param {string} [tab] */
export function patientPage(_, id, tab = '') {
  /** @type {Record<string, [string, (path: string, id: string) => import('./dom.js').Child]>} */
  const tabs = {
    '': [t('Now'), nowTab], places: [t('Places'), placesTab], history: [t('History'), historyTab],
    reports: [t('Reports'), reportTab], setup: [t('Set-up'), setUpTab],
  };
  return live(() => api(`GET /v1/people/${id}`), (person) => [
    h('h1', {}, person.name),
    h('nav', { class: 'tabs', 'aria-label': person.name }, Object.entries(tabs).map(([name, [label]]) =>
      h('a', { href: `#/care/${id}/${name}`, 'aria-current': name === tab && 'page' }, label))),
    h('div', {}, (tabs[tab] ?? tabs[''])[1](`/v1/people/${id}`, id)),
  ]);
}
