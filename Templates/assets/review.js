import { audienceWords, link, priority } from './alert-parts.js';
import { approve } from './alerts.js';
import { areaEditor } from './area-editor.js';
import { api, list } from './data.js';
import { ask, button, card, h, hint, row, when } from './dom.js';
import { t } from './language.js';
import { colours } from './map.js';
import { liveMap, named } from './responders.js';

/** @param {import('./data.js').Item} event @param {() => unknown} done */
function place(event, done) {
  const editor = areaEditor({ colour: colours.danger, radius: 2000 });
  ask(t('Place on the map'), [h('p', {}, h('strong', {}, event.title)), hint(event.body), editor.element], t('Place and send'), async () => {
    if (!editor.area()) throw new Error(t('Draw an area first.'));
    await api(`PUT /v1/events/${event.id}/area`, editor.area());
    await done();
  }, 'danger');
}

export function reviewPage() {
  /** @type {ReturnType<typeof list>} */
  const held = list(() => '/v1/alerts?held=true', [
    [t('Alert'), link], [t('Priority'), (alert) => priority(alert.priority)], [t('Who gets it'), (alert) => audienceWords(alert.audience)],
    [t('By'), (alert) => alert.author],
    ['', (alert) => row(button(t('Approve and send'), () => approve(alert, held.reload), 'primary'),
      button(t('Reject'), () => api(`POST /v1/alerts/${alert.id}/cancel`, {}).then(held.reload)))],
  ], t('Nothing waits for approval.'), 5);
  /** @type {ReturnType<typeof list>} */
  const unplaced = list(() => '/v1/events?state=unplaced', [
    [t('Alert'), (event) => event.title ?? event.identifier], [t('Priority'), (event) => priority(event.priority)],
    [t('Reason'), (event) => event.reason], [t('Ends'), (event) => when(event.expires_at)],
    ['', (event) => button(t('Place on the map'), () => place(event, unplaced.reload))],
  ], t('Every official alert has a place.'), 5);
  /** @param {import('./data.js').Item} hazard */
  const warn = (hazard) => {
    sessionStorage.setItem('draft', JSON.stringify({ body: hazard.text, audience: { area: { ...hazard.location, radius: 300 } } }));
    location.hash = '#/new';
  };
  /** @type {ReturnType<typeof list>} */
  const hazards = list(() => '/v1/hazards?', [
    [t('Message'), (one) => one.text], [t('By'), (one) => named('/v1/hazards', one)], [t('When'), (one) => when(one.time)],
    ['', (one) => row(button(t('Make an alert'), () => warn(one), 'primary'), button(t('Remove'), () => api(`DELETE /v1/hazards/${one.id}`).then(hazards.reload)))],
  ], t('Nobody has reported a hazard.'), 5);
  return [
    h('h1', {}, t('Review')), card(t('Waits for approval'), held), card(t('Unplaced'), unplaced),
    card(t('Reported hazards'), hazards, liveMap('/v1/hazards?', () => colours.danger)),
  ];
}
