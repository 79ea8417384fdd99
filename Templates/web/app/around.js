// What is going on around the reader: disasters nearby and worldwide, local news, and reporting a hazard.
import { Setback, readPublic } from '../shared/api.js';
import { card, fill, h, hint, itemList, linkButton, row, warning } from '../shared/dom.js';
import { attachment, fileField } from '../shared/files.js';
import { when } from '../shared/format.js';
import { ask, button, textArea } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { L, colours, makeMap, marker, shape, zooms } from '../shared/map.js';
import { live } from '../shared/views.js';
import { shareButton } from './alerts.js';
import { disastersNear, middleOf, refreshDisasters, siteCentre } from './disasters.js';
import { recall } from './memory.js';
import { post } from './outbox.js';
import { wayWords } from './place-lines.js';
import { bestPosition, here, whenLocated } from './whereabouts.js';

const mostOutlines = 20;

/** @param {Api.Disaster} disaster */
function disasterLine(disaster) {
  const middle = middleOf(disaster);
  const facts = [middle && wayWords(here(), middle), disaster.author, when(disaster.updated_at)];
  const title = h('strong', {}, disaster.title ?? disaster.body.slice(0, 80));
  const words = h('details', {}, h('summary', {}, title), h('p', { class: 'text' }, disaster.body));
  words.append(row(shareButton({ ...disaster, isPublic: true })));
  return h('li', {}, h('div', { class: 'about' }, words, hint(facts.filter(Boolean).join(' · '))));
}

function disasterMap() {
  if (!L) return { element: undefined, show: () => undefined };
  const { element, map, frame } = makeMap();
  const drawn = L.layerGroup().addTo(map);

  /** @param {Api.Disaster} disaster @param {Leaflet.Group} group */
  async function addOutline({ id }, group) {
    /** @type {Api.Shapes} */
    const outline = await readPublic(`/v1/alerts/${id}/area`);
    group.addLayer(shape(outline, colours.danger));
  }

  /** @param {Api.Disaster[]} disasters @param {Api.Point | undefined} centre */
  function show(disasters, centre) {
    const circles = disasters.flatMap(({ area }) => (area && 'radius' in area ? [shape(area, colours.danger)] : []));
    const middles = disasters.flatMap((disaster) => middleOf(disaster) ?? []);
    const pins = middles.map((point) => marker(point, colours.danger));
    if (centre) pins.push(marker(centre, colours.plain));
    const group = L.featureGroup([...circles, ...pins]);
    drawn.clearLayers();
    drawn.addLayer(group);
    frame([group], zooms.town);
    const outlined = disasters.filter(({ area }) => area && 'bbox' in area).slice(0, mostOutlines);
    for (const disaster of outlined) addOutline(disaster, group).catch(() => undefined);
  }
  return { element, show };
}

function disastersCard() {
  const map = disasterMap();
  let isWorldwide = false;

  async function load() {
    const isFresh = await refreshDisasters().then(() => true, () => false);
    const centre = isWorldwide ? undefined : here() ?? siteCentre;
    const disasters = centre ? await disastersNear(centre) : recall('disasters') ?? [];
    return { isFresh, disasters, centre };
  }

  const view = live(load, ({ isFresh, disasters, centre }) => {
    map.show(disasters, centre);
    const none = centre ? t('No disaster is reported within 50 km.') : t('No disaster is reported.');
    const stale = !isFresh && warning(t('There is no connection. These are the last alerts that were seen.'));
    return [stale, itemList(disasters.map(disasterLine), isFresh ? none : '')];
  }, { everySeconds: 60 });

  const switches = [t('Nearby'), t('Worldwide')].map((label, index) => button(label, () => choose(index === 1)));
  /** @param {boolean} wantsWorld */
  function choose(wantsWorld) {
    isWorldwide = wantsWorld;
    switches.forEach((control, index) => control.setAttribute('aria-pressed', String(index === Number(wantsWorld))));
    return view.reload();
  }
  switches.forEach((control, index) => control.setAttribute('aria-pressed', String(index === 0)));

  whenLocated(view.reload);
  return card(t('Disasters'), row(switches), map.element, view);
}

/** @param {Api.NewsItem} story A feed can write anything as its link, so only a web address becomes one. */
function storyLine({ title, summary, url, feed, published_at: time }) {
  const isLink = /^https?:\/\//.test(url ?? '');
  const heading = isLink ? h('a', { href: url, rel: 'noreferrer', target: '_blank' }, title) : title;
  return h('li', {}, h('div', {}, h('strong', {}, heading), h('p', {}, summary), hint(`${feed} · ${when(time)}`)));
}

function newsCard() {
  const stories = h('div', {}, hint(t('Loading…')));
  /** @type {Promise<Api.List<Api.NewsItem>>} */
  const loading = readPublic('/v1/news?limit=20');
  loading.then(
    ({ items }) => fill(stories, itemList(items.map(storyLine), t('There is no news.'))),
    (error) => fill(stories, hint(error instanceof Setback ? error.message : t('There is no news.'))),
  );
  return card(t('Local news'), stories);
}

function reportHazard() {
  const fields = [
    hint(t('It goes to the safety office with your name and your position.')),
    textArea(t('What do you see?'), 'text', { required: true, rows: 2, maxlength: 500 }),
    fileField(t('Photo'), 'image/*'),
  ];
  ask(t('Report a hazard'), fields, t('Send'), async ({ text }, data) => {
    const body = { text, photo: await attachment(data), location: await bestPosition() };
    post({ key: `hazard ${Date.now()}`, label: t('Report a hazard'), route: 'POST /v1/hazards', body });
  });
}

export function aroundPage() {
  const reporting = recall('me')
    ? button(t('Report a hazard'), reportHazard)
    : linkButton(t('Sign in to report a hazard'), '#/sign-in');
  return [h('h1', {}, t('Around me')), row(reporting), disastersCard(), newsCard()];
}
