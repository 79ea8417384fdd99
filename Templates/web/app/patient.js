// What someone with a caretaker sees: three large things. What they need is kept, so that they show without a network.
import { api, isRefusal, itemsAt } from '../shared/api.js';
import { fill, h, hint, linkButton, warning } from '../shared/dom.js';
import { clockTime } from '../shared/format.js';
import { ask, button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { onLeave } from '../shared/views.js';
import { currentAtlas } from './bundle.js';
import { reportPosition } from './device.js';
import { distance } from './geodesy.js';
import { recall, remember } from './memory.js';
import { post } from './outbox.js';
import { pinMap } from './pin-map.js';
import { distanceWords } from './place-lines.js';
import { nearestFirst } from './place-search.js';
import { bookmarkButtons, goalOf } from './way-pages.js';
import { wayView } from './way.js';
import { followPosition, here, positionState } from './whereabouts.js';

const sentShownMilliseconds = 30 * 60000;
const atPlaceMetres = 50;
/** "Where am I" is worked out again after such a walk. */
const movedMetres = 30;

export const isPatient = () => Boolean(recall('home'));

function confirmSOS() {
  ask('SOS', [h('p', {}, t('Tell your caretakers that you need help?'))], t('Yes, get help'), () => {
    // The device's secret outlasts a session, so it is tried first.
    const credentials = { secret: recall('device')?.secret, mayUseSession: true };
    post({ key: 'sos', label: 'SOS', route: 'POST /v1/sos', ...credentials, isUrgent: true, isCall: true });
    if (recall('device')) reportPosition().catch(() => undefined);
  }, 'danger');
}

/** The emergency number stands in where no caretaker has given one. */
function callButton() {
  const caretaker = recall('caretaker');
  const number = caretaker?.phone ?? site.emergency_number;
  return number && linkButton(t('Call {name}', { name: caretaker?.name ?? number }), `tel:${number}`);
}

export const patientButtons = () => [button('SOS', confirmSOS, 'danger'), callButton()];

export function patientPage() {
  const [sos, call] = patientButtons();
  const sent = h('small');
  function showSent() {
    const time = recall('sos') ?? 0;
    fill(sent, Date.now() - time < sentShownMilliseconds && t('Sent at {time}', { time: clockTime(time) }));
  }
  addEventListener('outbox', showSent);
  onLeave(() => removeEventListener('outbox', showSent));
  showSent();
  if (sos) sos.append(sent);
  const things = h('div', { class: 'three' }, sos, linkButton(t('Take me home'), '#/home', 'primary'), call);
  return [h('h1', { class: 'unseen' }, site.name), things];
}

export function homePage() {
  const bookmarks = recall('bookmarks') ?? [];
  const home = bookmarks.filter((bookmark) => bookmark.home);
  const others = bookmarkButtons(bookmarks.filter((bookmark) => !bookmark.home));
  const way = home.length ? wayView(() => home.map(goalOf)) : warning(t('This phone does not know where home is.'));
  const mapsApp = recall('home')?.link;
  return [
    h('h1', { class: 'unseen' }, t('Take me home')),
    way,
    h('div', { class: 'large' }, callButton(), linkButton(t('Where am I?'), '#/where'), ...others),
    hint(mapsApp && [h('a', { href: mapsApp }, t('Directions')), ' · '], h('a', { href: '#/more' }, t('Settings'))),
  ];
}

/** @param {Api.Point} point */
function landmarkWords(point) {
  const landmarks = [...recall('bookmarks') ?? [], ...currentAtlas().places.filter(({ kind }) => kind === 'building')];
  const [nearest] = nearestFirst(landmarks, point);
  if (!nearest) return '';
  const metres = distance(point, nearest);
  const facts = { name: nearest.name, distance: distanceWords(metres) };
  return metres <= atPlaceMetres ? t('You are at {name}.', facts) : t('You are {distance} from {name}.', facts);
}

export function wherePage() {
  const words = h('p', { class: 'step-words', role: 'status' }, t('Finding your position…'));
  const address = h('p', { class: 'step-words', role: 'status' });
  const map = pinMap();
  /** @type {Api.Point | undefined} */
  let shown;

  /** @param {Api.Point} point */
  async function showAddress({ lat, lon }) {
    /** @type {{address: string | null}} */
    const found = await api(`GET /v1/geocode?lat=${lat}&lon=${lon}`);
    fill(address, found.address);
  }

  followPosition(() => {
    const point = here();
    if (!point && positionState() === 'lost') {
      fill(words, t('Your position is not available. Allow it in this site’s settings.'));
    }
    if (!point || (shown && distance(shown, point) < movedMetres)) return;
    shown = point;
    fill(words, landmarkWords(point));
    fill(address);
    map.show({ here: point, framing: JSON.stringify(point) });
    if (site.geocoder) showAddress(point).catch(() => undefined);
  });
  return [h('h1', {}, t('Where am I?')), words, address, map.element, h('div', { class: 'large' }, callButton())];
}

/** Whether a caretaker or a team looks after this person. */
function isInCare() {
  return api('GET /v1/people/me/care').then(() => true, (error) => {
    if (isRefusal(error, 'no_caretaker')) return false;
    throw error;
  });
}

/** @param {Api.Person} me */
export async function refreshCare(me) {
  /** @type {[Promise<boolean>, Promise<Api.Bookmark[]>, Promise<Api.CareLink[]>]} */
  const loading = [isInCare(), itemsAt('/v1/people/me/bookmarks'), itemsAt('/v1/care-links')];
  const [hasCaretaker, bookmarks, links] = await Promise.all(loading);
  const link = links.find(({ patient, caretaker_phone: phone }) => patient === me.id && phone);
  remember('caretaker', link?.caretaker_phone ? { name: link.caretaker_name, phone: link.caretaker_phone } : null);
  remember('bookmarks', bookmarks.map((bookmark) => ({ ...bookmark, distance: null })));
  remember('home', hasCaretaker ? { link: bookmarks.find(({ home }) => home)?.directions_url } : null);
}
