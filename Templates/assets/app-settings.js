// What a resident chooses: topics, watched spots, and whether to share a position.
import { asDevice, recall, remember, report, unsubscribe } from './app-device.js';
import { ask, button, card, fill, h, hint, input, tick, toast, wordsOf } from './dom.js';
import { t } from './language.js';
import { colours, makeMap, marker, site } from './map.js';

/** @typedef {import('./data.js').Item} Item */

/** @param {string} label @param {boolean} checked @param {(isOn: boolean) => Promise<unknown>} save It springs back if saving fails. */
function choice(label, checked, save) {
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => save(target.checked).then(() => toast(t('Saved.')), (error) => {
    target.checked = !target.checked;
    toast(wordsOf(error), true);
  });
  return tick(label, { checked, onchange });
}

function spots() {
  const view = h('div');
  /** @param {Item[]} all */
  const save = async (all) => {
    await asDevice('PUT /v1/devices/{id}/spots', all.map(({ lat, lon }) => ({ lat, lon })));
    remember('spots', all);
    draw(all);
  };
  /** @param {Item[]} all */
  const add = (all) => {
    const { map, element } = makeMap();
    let pin = marker(site.map, colours.plain).addTo(map);
    map.on('click', (/** @type {Item} */ { latlng }) => map.panTo(latlng, { animate: false }));
    map.on('move', () => {
      pin.remove();
      pin = marker({ lat: map.getCenter().lat, lon: map.getCenter().lng }, colours.plain).addTo(map);
    });
    const here = button(t('Where I am'), () => map.locate({ setView: true, maxZoom: 16 }));
    return ask(t('Watch a spot'), [input(t('Name'), 'name', { required: true }), element, here], t('Save'), ({ name }) => {
      const { lat, lng } = map.getCenter().wrap();
      return save([...all, { name, lat, lon: lng }]);
    });
  };
  /** @param {Item[]} all */
  const draw = (all) => fill(view,
    h('ul', { class: 'items' }, all.map((spot) => h('li', {}, h('span', {}, spot.name), button(t('Remove'), () => save(all.filter((other) => other !== spot)))))),
    all.length < 5 && button(t('Watch a spot'), () => add(all)));
  draw(recall('spots') ?? []);
  return view;
}

/** @param {Item} device @param {() => unknown} ended */
export function settings(device, ended) {
  /** @type {string[]} */
  let chosen = device.topics;
  const topics = site.topics.map((/** @type {string} */ topic) => choice(topic, chosen.includes(topic), (isOn) => {
    chosen = [...chosen.filter((other) => other !== topic), ...(isOn ? [topic] : [])];
    return asDevice('PATCH /v1/devices/{id}', { topics: chosen });
  }));
  const sharing = choice(t('Share my position while this app is open'), recall('shares'), async (isOn) => {
    await (isOn ? report() : asDevice('DELETE /v1/devices/{id}/locations'));
    remember('shares', isOn);
  });
  const guiding = choice(t('Tell me about the places that I come near'), recall('guided'), async (isOn) => {
    await (isOn ? asDevice('PUT /v1/devices/{id}/guide', { level: recall('level') ?? 'adult' }) : asDevice('DELETE /v1/devices/{id}/guide'));
    remember('guided', isOn);
  });
  return [
    topics.length > 0 && card(t('Topics'), topics),
    card(t('Places'), hint(t('You are warned of danger where you are, and at spots such as home or a school.')), sharing, guiding, spots()),
    button(t('Stop alerts on this phone'), () => unsubscribe().then(ended)),
  ];
}
