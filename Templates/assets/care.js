import { api, live } from './data.js';
import { ago, ask, badge, button, card, fill, form, h, hint, input, row, toast } from './dom.js';
import { t } from './language.js';
import { site } from './map.js';

/** @typedef {import('./data.js').Item} Item */

/** @param {Item} care */
export function whereabouts(care) {
  if (care.state === 'inside') return badge(t('Inside: {zones}', { zones: care.inside.join(', ') }), 'good');
  if (care.state === 'outside') return badge(t('Outside the safe zones'), 'bad');
  return care.state === 'silent' ? badge(t('No recent position'), 'warn') : badge(t('Not known yet'));
}

/** @param {Item} care */
export const fixWords = ({ fix }) => (fix
  ? [t('Seen {when}, within {metres} m', { when: ago(fix.time), metres: Math.max(1, Math.round(fix.accuracy)) }),
    fix.battery !== undefined && t('Battery {percent}%', { percent: Math.round(fix.battery) })].filter(Boolean).join(' · ')
  : t('No position has come yet.'));

/** @param {string} person A button that shows a code for a further caretaker. */
export function codeButton(person) {
  const shown = h('div', { role: 'status' });
  return [button(t('Show a pairing code'), async () => {
    const { code } = await api(`POST /v1/people/${person}/pairing-codes`, {});
    fill(shown, h('p', { class: 'code' }, code), hint(t('Whoever enters it within 15 minutes can see where this person is.')));
  }), shown];
}

/** @param {Item[]} links @param {() => unknown} done */
export function caretakers(links, done) {
  /** @param {Item} link */
  const end = (link) => ask(t('End the link'), [
    h('p', {}, t('{name} will no longer see positions or get alerts.', { name: link.caretaker_name })),
    links.length === 1 && h('p', { class: 'problem' }, t('It is the last link. The history is deleted, and so is a person with no account.')),
  ], t('End the link'), () => api(`DELETE /v1/care-links/${link.id}`).then(done), 'danger');
  if (!links.length) return hint(t('Nobody can see where you are.'));
  return h('ul', { class: 'items' }, links.map((link) => h('li', {},
    h('span', {}, link.caretaker_name, ' ', link.caretaker_phone && h('a', { href: `tel:${link.caretaker_phone}` }, link.caretaker_phone)),
    button(t('End the link'), () => end(link)))));
}

/** @param {Item} me */
export function carePage(me) {
  /** @returns {Promise<Item[]>} */
  const links = async () => (await api('GET /v1/care-links')).items;
  const patients = live(async () => Promise.all((await links()).filter((link) => link.caretaker === me.id).map(async (link) => {
    const care = await api(`GET /v1/people/${link.patient}/care`);
    return { link, care, words: fixWords(care) };
  })), (all) => (all.length
    ? h('ul', { class: 'items' }, all.map(({ link, care, words }) => h('li', {},
      h('span', {}, h('a', { href: `#/care/${link.patient}` }, h('strong', {}, link.patient_name)), h('small', {}, words)), whereabouts(care))))
    : hint(t('You look after nobody yet.'))), 10);
  /** @param {Item} answer */
  const open = (answer) => { location.hash = `#/care/${answer.patient ?? answer.id}`; };
  /** @type {ReturnType<typeof live>} */
  const mine = live(async () => (await links()).filter((link) => link.patient === me.id), (all) => caretakers(all, mine.reload));
  const test = async () => {
    const { devices } = await api('POST /v1/test-alerts');
    toast(devices ? t('A test alert is on its way.') : t('None of your devices takes pushes, so alerts cannot reach your phone.'), !devices);
  };
  return [
    h('header', {}, h('h1', {}, t('Care')), row(site.push && h('a', { class: 'button', href: '/app' }, t('Get alerts on this phone')), button(t('Send me a test alert'), test))),
    card(t('In your care'), patients),
    row(
      card(t('Pair by code'), form([input(t('The code on their phone'), 'code', { required: true, autocapitalize: 'characters', autocomplete: 'off' })],
        t('Pair'), (values) => api('POST /v1/care-links', values).then(open))),
      card(t('Someone with no account'), form([input(t('Their name'), 'name', { required: true })], t('Add'),
        ({ name }) => api('POST /v1/people', { name, dependant: true }).then(open))),
    ),
    card(t('Who looks after you'), mine, codeButton('me')),
  ];
}
