// What waits for a publisher: held alerts, official alerts with no place, and reported hazards.
import { api, itemsAt } from '../shared/api.js';
import { card, h, hint, row } from '../shared/dom.js';
import { when } from '../shared/format.js';
import { ask, button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { colours } from '../shared/map.js';
import { list } from '../shared/views.js';
import { approvalButton } from './alert-changes.js';
import { cancelUnsent } from './alert-endings.js';
import { alertLink, audienceWords, heldWords, priorityLabel, usualPriority } from './alert-parts.js';
import { areaEditor } from './area-editor.js';
import { composeFrom } from './compose.js';
import { confirmSending } from './confirmation.js';
import { positionFinder } from './position-finder.js';
import { liveMap, nameAndPhoto } from './sender-parts.js';

/** @typedef {import('../shared/views.js').View} View */

const refresh = { everySeconds: 5 };
const eventRadiusMetres = 2000;
const hazardRadiusMetres = 300;

/** @param {Api.Alert} alert */
const sendTimeCell = ({ send_at: time }) =>
  (Date.parse(time) > Date.now() ? when(time) : t('As soon as it is approved'));

function heldCard() {
  /** @param {Api.Alert} alert */
  const actionsCell = (alert) => row(
    approvalButton(alert, held.reload),
    button(t('Reject'), () => cancelUnsent(alert, held.reload)),
  );
  /** @type {import('../shared/views.js').Column<Api.Alert>[]} */
  const columns = [
    { heading: t('Alert'), cell: (alert) => [alertLink(alert), h('small', { class: 'note' }, heldWords(alert))] },
    { heading: t('Priority'), cell: (alert) => priorityLabel(alert.priority) },
    { heading: t('Who gets it'), cell: (alert) => audienceWords(alert.audience) },
    { heading: t('By'), cell: (alert) => alert.author },
    { heading: t('Send at'), cell: sendTimeCell },
    { heading: t('Expires'), cell: (alert) => when(alert.expires_at) },
    { heading: '', cell: actionsCell },
  ];
  /** @type {View} */
  const held = list('/v1/alerts?held=true', columns, t('Nothing waits for approval.'), refresh);
  return card(t('Waits for approval'), held);
}

/** @param {Api.Event} event @param {() => unknown} onPlaced */
function placeEvent(event, onPlaced) {
  const editor = areaEditor({ colour: colours.danger, usualRadius: eventRadiusMetres });
  const title = h('p', {}, h('strong', {}, event.title));
  const fields = [title, hint(event.body), editor.element, positionFinder(editor.map)];
  ask(t('Place on the map'), fields, t('Place and send'), async () => {
    const area = editor.area();
    if (!area) throw new Error(t('Draw an area first.'));
    await api(`PUT /v1/events/${event.id}/area`, area);
    await onPlaced();
  }, 'danger');
}

function unplacedCard() {
  /** @type {import('../shared/views.js').Column<Api.Event>[]} */
  const columns = [
    { heading: t('Alert'), cell: (event) => event.title ?? event.identifier },
    { heading: t('Priority'), cell: (event) => priorityLabel(event.priority) },
    { heading: t('Reason'), cell: (event) => event.reason },
    { heading: t('Ends'), cell: (event) => when(event.expires_at) },
    { heading: '', cell: (event) => button(t('Place on the map'), () => placeEvent(event, unplaced.reload)) },
  ];
  /** @type {View} */
  const unplaced = list('/v1/events?state=unplaced', columns, t('Every official alert has a place.'), refresh);
  return card(t('Unplaced'), unplaced);
}

/** @param {Api.Hazard} hazard */
function warnOf(hazard) {
  const area = { ...hazard.location, radius: hazardRadiusMetres };
  composeFrom({ body: hazard.text, audience: { area } });
}

/** @param {Api.Hazard} hazard The report goes once those nearby have been told. */
function confirmHazard({ id, text, location }) {
  const title = { en: 'Hazard nearby', es: 'Peligro cerca', ca: 'Perill a prop' };
  const translations = { es: { title: title.es, body: text }, ca: { title: title.ca, body: text } };
  const audience = { area: { lat: location.lat, lon: location.lon, radius: hazardRadiusMetres } };
  const alert = { priority: usualPriority, title: title.en, body: text, translations, drill: false, check_in: false };
  confirmSending({ ...alert, audience }, { onSent: () => api(`DELETE /v1/hazards/${id}`).catch(() => undefined) });
}

/** @returns {Promise<Api.Hazard[]>} */
const loadHazards = () => itemsAt('/v1/hazards?limit=1000');

function hazardsCard() {
  /** @param {Api.Hazard} hazard */
  const actionsCell = (hazard) => row(
    button(t('Confirm, and tell those nearby'), () => confirmHazard(hazard), 'primary'),
    button(t('Make an alert'), () => warnOf(hazard)),
    button(t('Remove'), () => api(`DELETE /v1/hazards/${hazard.id}`).then(hazards.reload)),
  );
  /** @type {import('../shared/views.js').Column<Api.Hazard>[]} */
  const columns = [
    { heading: t('Message'), cell: (hazard) => hazard.text },
    { heading: t('By'), cell: (hazard) => nameAndPhoto('/v1/hazards', hazard) },
    { heading: t('When'), cell: (hazard) => when(hazard.time) },
    { heading: '', cell: actionsCell },
  ];
  /** @type {View} */
  const hazards = list('/v1/hazards?', columns, t('Nobody has reported a hazard.'), refresh);
  return card(t('Reported hazards'), hazards, liveMap(loadHazards, () => colours.danger));
}

/** @param {Api.Person} me */
export function reviewPage(me) {
  const forWholeInstallation = me.scope ? [] : [unplacedCard(), hazardsCard()];
  return [h('h1', {}, t('Review')), heldCard(), ...forWholeInstallation];
}
