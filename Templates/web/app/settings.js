// What a resident chooses: topics, watched spots, and whether to share a position.
import { card, fill, h, hint, toast } from '../shared/dom.js';
import { wordsOf } from '../shared/format.js';
import { ask, button, input, tickField } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { colours, makeMap, marker, zooms } from '../shared/map.js';
import { site } from '../shared/site.js';
import { loadTopicTitles, topicTitle } from '../shared/topics.js';
import { live } from '../shared/views.js';
import { asDevice, reportPosition, unsubscribe } from './device.js';
import { recall, remember } from './memory.js';

/** @typedef {import('./memory.js').WatchedSpot} WatchedSpot */

/** The API takes no more for one device. */
const mostSpots = 5;

/**
 * A checkbox that saves itself, and springs back if that fails.
 * @param {string} label
 * @param {boolean | null} checked
 * @param {(isOn: boolean) => Promise<unknown>} save
 */
function setting(label, checked, save) {
  const box = h('input', { type: 'checkbox', checked });
  box.addEventListener('change', async () => {
    try {
      await save(box.checked);
      toast(t('Saved.'));
    } catch (error) {
      box.checked = !box.checked;
      toast(wordsOf(error), true);
    }
  });
  return tickField(label, box);
}

/**
 * Asks for a name and a place. The pin stays in the middle of the map.
 * @param {(spot: WatchedSpot) => unknown} onChosen
 */
function chooseSpot(onChosen) {
  const { map, element } = makeMap();
  let pin = marker(site.map, colours.plain).addTo(map);
  map.on('click', ({ latlng }) => map.panTo(latlng, { animate: false }));
  map.on('move', () => {
    const { lat, lng } = map.getCenter();
    pin.remove();
    pin = marker({ lat, lon: lng }, colours.plain).addTo(map);
  });
  const here = button(t('Where I am'), () => map.locate({ setView: true, maxZoom: zooms.district }));
  ask(t('Watch a spot'), [input(t('Name'), 'name', { required: true }), element, here], t('Save'), ({ name }) => {
    const { lat, lng } = map.getCenter().wrap();
    return onChosen({ name, lat, lon: lng });
  });
}

function watchedSpots() {
  const view = h('div');

  /** @param {WatchedSpot[]} spots Their names stay on the phone. */
  async function save(spots) {
    await asDevice('PUT /v1/devices/{id}/spots', spots.map(({ lat, lon }) => ({ lat, lon })));
    remember('spots', spots);
    draw(spots);
  }

  /** @param {WatchedSpot[]} spots */
  function draw(spots) {
    const lines = spots.map((spot) => {
      const remove = () => save(spots.filter((other) => other !== spot));
      return h('li', {}, h('span', {}, spot.name), button(t('Remove'), remove));
    });
    const add = () => chooseSpot((spot) => save([...spots, spot]));
    fill(view, h('ul', { class: 'items' }, lines), spots.length < mostSpots && button(t('Watch a spot'), add));
  }

  draw(recall('spots') ?? []);
  return view;
}

const loadOfferedTopics = () => loadTopicTitles().then(() => site.topics);

/** @param {Api.Device} device */
function topicSettings(device) {
  let saved = device.topics;
  /** Each change builds on what the server has confirmed, so they take turns. */
  let saving = Promise.resolve();
  return site.topics.map((topic) => setting(topicTitle(topic), saved.includes(topic), (isOn) => {
    async function save() {
      const topics = [...saved.filter((name) => name !== topic), ...isOn ? [topic] : []];
      await asDevice('PATCH /v1/devices/{id}', { topics });
      saved = topics;
    }
    saving = saving.then(save, save);
    return saving;
  }));
}

/** @param {boolean} isOn */
async function setSharing(isOn) {
  if (isOn) await reportPosition();
  else await asDevice('DELETE /v1/devices/{id}/locations');
  remember('shares', isOn);
}

/** @param {boolean} isOn */
async function setGuiding(isOn) {
  if (isOn) await asDevice('PUT /v1/devices/{id}/guide', { level: recall('level') ?? 'adult' });
  else await asDevice('DELETE /v1/devices/{id}/guide');
  remember('guided', isOn);
}

/** @param {Api.Device} device @param {() => unknown} onUnsubscribed */
export function settingsCards(device, onUnsubscribed) {
  return [
    site.topics.length > 0 && card(t('Topics'), live(loadOfferedTopics, () => topicSettings(device))),
    card(t('Places'), [
      hint(t('You are warned of danger where you are, and at spots such as home or a school.')),
      setting(t('Share my position while this app is open'), recall('shares'), setSharing),
      setting(t('Tell me about the places that I come near'), recall('guided'), setGuiding),
      watchedSpots(),
    ]),
    button(t('Stop alerts on this phone'), () => unsubscribe().then(onUnsubscribed)),
  ];
}
