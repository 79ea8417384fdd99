// Draws the alerts. A live emergency takes the whole first screen, and the rest are cards.
import { attachmentLinks } from '../shared/attachments.js';
import { copy } from '../shared/clipboard.js';
import { badge, fill, h, hint, linkButton, row, warning } from '../shared/dom.js';
import { when } from '../shared/format.js';
import { button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { kindName } from '../shared/place-names.js';
import { site } from '../shared/site.js';
import { concludeTest } from '../shared/test-alert.js';
import { doubtWords, hasHeardFromServer, isUrgent, refreshAlerts } from './alert-sources.js';
import { askForHelp, checkInPanel } from './check-in.js';
import { asDevice } from './device.js';
import { isFarAway } from './disasters.js';
import { emergencyButton } from './help.js';
import { recall, remember } from './memory.js';
import { isPatient, patientButtons } from './patient.js';
import { wayPath } from './way-pages.js';

/** @typedef {import('./memory.js').SeenNotice} SeenNotice */

const keptLength = 500;
const mostAcknowledgementsKept = 100;
const emergencyPriority = 5;

/** Alerts of these kinds only inform, so they have no button to acknowledge them. */
const informingKinds = /^(help_status|message|place|hazard|feedback|run_\w+)$/;

const note = h('div');
const cards = h('div');
export const alertList = h('div', { 'aria-live': 'polite' }, note, cards);

/** It is empty while there is no emergency. */
export const emergencyScreen = h('div');
/** What is not sent, and a lost connection, are said here while an emergency fills the screen. */
export const emergencyNotices = h('div');
const emergencyNote = h('div', { role: 'status' });
const helpNote = h('div', { role: 'status' });

/** Each is drawn again only when this changes, so that a form in it keeps its text. */
const shownJSON = { cards: '', emergency: '' };

/** What has become of the reader's own request for help. */
const helpNews = () => recall('alerts')?.find(({ kind, live }) => kind === 'help_status' && live);

/**
 * A disaster on the other side of the world is no emergency here. Among those of one priority, one that still waits
 * for an answer leads. News of a request for help stands inside the others, and leads only if there is none.
 * A test leads only if there is nothing real.
 */
export function liveEmergencies() {
  const urgent = (recall('alerts') ?? [])
    .filter((alert) => isUrgent(alert) && (alert.isOwn || !isFarAway(alert)))
    .filter((alert) => alert.kind !== 'test' || !isAcknowledged(alert));
  const real = urgent.filter(({ kind }) => kind !== 'test');
  const dangers = real.filter(({ kind }) => kind !== 'help_status');
  /** @param {SeenNotice} alert */
  const waits = ({ id, check_in: asks, isOwn }) => Number(Boolean(asks && isOwn && !recall('answers')?.[id]));
  dangers.sort((one, other) => other.priority - one.priority || waits(other) - waits(one));
  return [dangers, real].find((alerts) => alerts.length) ?? urgent;
}

/**
 * An update has other words, and asks for an acknowledgement of its own. A repeat has the same.
 * @param {Api.Notice} alert
 */
const wordingKey = ({ id, title, body }) => JSON.stringify([id, title, body.slice(0, keptLength), body.length]);

/**
 * An app of the first release has kept ids alone.
 * @param {Api.Notice} alert
 */
const isAcknowledged = (alert) => recall('acknowledged')?.some((key) => key === wordingKey(alert) || key === alert.id);

/** @param {Api.Notice} alert */
async function acknowledge(alert) {
  await asDevice(`POST /v1/alerts/${alert.id}/ack`);
  const earlier = recall('acknowledged') ?? [];
  remember('acknowledged', [wordingKey(alert), ...earlier].slice(0, mostAcknowledgementsKept));
  await refreshAlerts();
  if (alert.kind === 'test') await concludeTest(alert.id);
}

/** @param {SeenNotice} alert */
function acknowledgement(alert) {
  if (isAcknowledged(alert)) return badge(t('Acknowledged'), 'good');
  const wantsOne = alert.live && alert.isOwn && !alert.check_in && !informingKinds.test(alert.kind);
  return wantsOne && button(t('Acknowledge'), () => acknowledge(alert), 'primary');
}

/**
 * A publisher can put anything in `data`, so only an address on this site becomes a link.
 * @param {Api.Notice} alert
 */
function pageLink(alert) {
  const url = String(alert.data?.url);
  return url.startsWith(`${site.url}/`) && linkButton(url.includes('#/care') ? t('Map') : t('Open the page'), url);
}

/**
 * Only a public alert has a page that others can open.
 * @param {Pick<SeenNotice, 'id' | 'title' | 'body' | 'isPublic'>} alert
 */
export function shareButton({ id, title, body, isPublic }) {
  const url = `${site.url}/alerts/${id}`;
  async function share() {
    if (!navigator.share) return copy([title, body, url].filter(Boolean).join('\n'));
    // It also fails when the reader closes the sheet.
    return navigator.share({ title: title ?? undefined, text: body, url }).catch(() => undefined);
  }
  return isPublic && button(t('Share'), share);
}

/** @param {Api.Notice} alert */
const wayButton = ({ nearest, live }) =>
  live && nearest && linkButton(t('Show the way: {kind}', { kind: kindName(nearest) }), wayPath(nearest), 'primary');

/**
 * Only an all-clear may read as safety.
 * @param {Api.Notice} alert
 */
function endBadge({ kind, cancelled, priority }) {
  if (kind === 'all_clear') return badge(t('All clear'), 'good');
  if (kind === 'retraction') return badge(t('Retracted'));
  // The other kinds are Tocsin's own, and end once they have been dealt with.
  const wasEmergency = priority >= 4 && (kind === 'notice' || kind === 'disaster');
  if (wasEmergency) return badge(t('No all-clear has been given'), 'warn');
  return badge(cancelled ? t('Withdrawn') : t('Has expired'));
}

/** @param {SeenNotice} alert */
const panelOf = (alert) => (alert.check_in && alert.isOwn && alert.live ? checkInPanel(alert.id) : undefined);

/** @param {Api.Notice} alert */
const byline = (alert) => hint(`${alert.author} · ${when(alert.updated_at)}`);

/** @param {Api.Notice} alert */
function severityWords({ priority, drill }) {
  const severity = priority >= emergencyPriority ? t('Emergency') : t('Urgent');
  return drill ? `${t('Drill')} · ${severity}` : severity;
}

/** @param {SeenNotice} alert */
function alertCard(alert) {
  const panel = panelOf(alert);
  const actions = row(
    wayButton(alert),
    pageLink(alert),
    attachmentLinks(alert),
    alert.kind === 'place' && alert.data?.place && linkButton(t('Guide'), `#/guide/${alert.data.place}`),
    !alert.live && endBadge(alert),
    acknowledgement(alert),
    shareButton(alert),
  );
  return h('article', { class: `card notice ${isUrgent(alert) ? 'urgent' : ''}` }, [
    isUrgent(alert) && badge(severityWords(alert), 'bad'),
    alert.title && h('h2', {}, alert.title),
    alert.subtitle && h('p', {}, h('strong', {}, alert.subtitle)),
    h('p', { class: 'text' }, alert.body),
    alert.directions && h('p', {}, h('strong', {}, alert.directions)),
    byline(alert),
    panel?.answers,
    panel?.details,
    actions,
  ]);
}

/** @param {SeenNotice} leading */
function drawHelpNews(leading) {
  const news = helpNews();
  const words = news && news.id !== leading.id ? [news.title, news.body].filter(Boolean).join('. ') : '';
  if (helpNote.dataset.words === words) return;
  helpNote.dataset.words = words;
  const isGrave = news && isUrgent(news);
  const call = isGrave && row(emergencyButton());
  fill(helpNote, words && h('div', { class: isGrave ? 'problem' : 'warning' }, words, call));
}

/** @param {SeenNotice} alert @param {SeenNotice[]} others Those that are live too. */
function emergency(alert, others) {
  const panel = panelOf(alert);
  const isDanger = alert.kind === 'notice' || alert.kind === 'disaster';
  const plea = recall('device') ? button(t('I need help'), askForHelp, 'danger') : emergencyButton();
  const help = !isPatient() && (isDanger ? plea : alert.kind === 'help_status' && emergencyButton());
  const titles = others.map(({ title, body }) => title ?? body).join(', ');
  const links = attachmentLinks(alert);
  // Long words scroll by themselves, so that the answers never leave the screen.
  const words = h('div', { class: 'words', tabindex: 0, role: 'alert' }, [
    alert.title && h('h1', {}, alert.title),
    alert.subtitle && h('p', {}, h('strong', {}, alert.subtitle)),
    h('p', { class: 'text' }, alert.body),
    links.length > 0 && row(links),
    byline(alert),
  ]);
  const screen = h('div', { class: 'first-screen' }, [
    h('p', { class: `severity p${alert.priority}` }, severityWords(alert)),
    words,
    alert.directions && h('p', {}, h('strong', {}, alert.directions)),
    titles && h('p', { class: 'also' }, t('Also in force, below: {titles}', { titles })),
    emergencyNote,
    emergencyNotices,
    helpNote,
    h('div', { class: 'large' }, wayButton(alert), pageLink(alert)),
    panel?.answers ?? h('div', { class: 'large pair' }, acknowledgement(alert), help),
    isPatient() && h('div', { class: 'large pair' }, patientButtons()),
    h('small', { class: 'below' }, t('More below')),
  ]);
  const rest = !isPatient() && h('div', { class: 'rest' }, panel?.details, row(shareButton(alert)));
  return h('article', { class: 'notice emergency', 'aria-label': severityWords(alert) }, screen, rest);
}

/** @param {HTMLElement} holder @param {HTMLElement | false} remark A screen reader would say the same words again. */
function remarkIn(holder, remark) {
  if ((remark ? remark.textContent : '') !== holder.textContent) fill(holder, remark);
}

export function drawAlerts() {
  const [leading, ...others] = liveEmergencies();
  const listed = (recall('alerts') ?? []).filter(({ id }) => id !== leading?.id);
  const doubt = doubtWords();
  const isEmpty = !leading && !listed.length && hasHeardFromServer();
  remarkIn(emergencyNote, Boolean(doubt && leading) && warning(doubt));
  remarkIn(note, doubt ? !leading && warning(doubt) : isEmpty && hint(t('There are no alerts.')));

  if (leading) drawHelpNews(leading);
  const state = [recall('acknowledged'), Boolean(recall('device')), isPatient()];
  const json = { cards: JSON.stringify([listed, state]), emergency: JSON.stringify([leading, others.length, state]) };
  if (json.cards !== shownJSON.cards) fill(cards, listed.map(alertCard));
  if (json.emergency !== shownJSON.emergency) fill(emergencyScreen, leading && emergency(leading, others));
  Object.assign(shownJSON, json);
}
