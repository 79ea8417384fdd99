// The second of three taps: where a scenario goes.
import { card, fill, h, hint, problemNote, row } from '../shared/dom.js';
import { button, field, select, tickField } from '../shared/forms.js';
import { languages, t } from '../shared/language.js';
import { site } from '../shared/site.js';
import { debounced, live } from '../shared/views.js';
import { audienceWords, priorityLabel } from './alert-parts.js';
import { placeBlank, withBlanksFilled } from './blanks.js';
import { composeFrom } from './compose.js';
import { confirmSending } from './confirmation.js';
import {
  buildingName, doubtful, findBuildings, findZones, includesDoubtful, limitsAudience, loadTopics, matches,
} from './destinations.js';
import { loadScenarios, scenarioName } from './scenarios.js';
import { stepsOf } from './ways.js';

/** @typedef {{label: string, audience: Api.Audience}} Destination */

/** More of a kind are found by searching. */
const mostShown = 24;

/** What fills {place} in an alert to everyone. It is in the alert's languages, and not in the reader's. */
const wholeSite = { en: 'all areas', es: 'todas las zonas', ca: 'totes les zones' };

/**
 * The main text is taken to be in the first of the pages' languages that it is not translated into.
 * @param {Api.Draft} alert
 * @param {string} [tag]
 */
function wholeSiteIn({ translations }, tag) {
  const wanted = tag ?? languages.find((known) => !(known.tag in translations))?.tag ?? '';
  return Object.entries(wholeSite).find(([known]) => wanted.startsWith(known))?.[1] ?? wholeSite.en;
}

/**
 * Steps that the server is not set up for are left out, so that they cannot block the alert.
 * @param {Partial<Api.Draft>} saved
 * @param {boolean} isDrill
 * @returns {Api.Draft}
 */
function draftOf(saved, isDrill) {
  const steps = stepsOf(saved).filter(({ by }) => site.ways.includes(by));
  const reach = steps.length ? steps : undefined;
  const usual = { priority: 0, body: '', translations: {}, check_in: false };
  return { ...usual, ...saved, drill: isDrill, email: undefined, reach, send_at: undefined };
}

/** @param {{name: string, title: string}[]} topics */
function topicNarrowing(topics) {
  const choices = topics.map(({ name, title }) => ({ value: name, label: title }));
  const picker = select('topic', [{ value: '', label: t('Everyone there') }, ...choices]);
  /** @param {Api.Audience} audience */
  const apply = (audience) => (picker.value ? { ...audience, topics: [picker.value] } : audience);
  return { element: h('details', {}, h('summary', {}, t('Only one topic')), field(t('Topic'), picker)), apply };
}

/** @param {Api.Template} scenario @param {Api.Person} me */
function destinationPicker(scenario, me) {
  const { scope } = me;
  const saved = scenario.alert;
  const drill = h('input', { type: 'checkbox', checked: saved.drill });
  const search = h('input', { type: 'search', 'aria-label': t('Search by name'), placeholder: t('Search by name') });
  const widening = doubtful(includesDoubtful(saved.priority ?? 0, scope));
  const mayChoosePlace = !limitsAudience(scope) || Boolean(scope?.zones);
  const topics = !limitsAudience(scope) || scope?.topics ? loadTopics(scope) : Promise.resolve([]);
  /** @type {{name: string, title: string}[]} */
  let knownTopics = [];

  /** @param {Api.Audience} audience */
  function confirm(audience) {
    const draft = draftOf(saved, drill.checked);
    /** @param {string} [tag] */
    const place = (tag) => (audience.everyone ? wholeSiteIn(draft, tag) : audience.area_name);
    const alert = withBlanksFilled(draft, (name, tag) => (name === placeBlank ? place(tag) : undefined));
    const mayNarrow = Boolean(audience.area ?? audience.zones) && !audience.topics && knownTopics.length > 0;
    confirmSending({ ...alert, audience }, { narrowing: mayNarrow ? topicNarrowing(knownTopics) : undefined });
  }

  /** @param {Destination[]} destinations */
  const buttons = (destinations) =>
    h('div', { class: 'taps' }, destinations.map(({ label, audience }) => button(label, () => confirm(audience))));

  /**
   * Each kind loads by itself, so that one that is slow hides no other.
   * @param {string} title
   * @param {(text: string) => Promise<Destination[]>} find
   */
  function group(title, find) {
    const view = live(() => find(search.value.trim()), (found) => found.length > 0 && [
      h('h2', {}, title),
      buttons(found.slice(0, mostShown)),
      found.length > mostShown && hint(t('Search to find the others.')),
    ]);
    search.addEventListener('input', debounced(view.reload));
    return view;
  }

  /** @param {string} text */
  const buildings = async (text) => (await findBuildings(text)).map((building) =>
    ({ label: buildingName(building), audience: { area: building.area, area_name: building.name, ...widening } }));

  /** @param {string} text */
  const zones = async (text) => (await findZones(text, scope)).map(({ name, title }) =>
    ({ label: title ?? name, audience: { zones: [name], area_name: title ?? name, ...widening } }));

  /** @param {string} text */
  async function matchingTopics(text) {
    knownTopics = await topics.catch(() => loadTopics(scope));
    const found = knownTopics.filter(({ name, title }) => matches(`${name} ${title}`, text));
    return found.map(({ name, title }) => ({ label: title, audience: { topics: [name] } }));
  }

  const own = saved.audience && { ...saved.audience, ...(saved.audience.area ?? saved.audience.zones ? widening : {}) };
  const first = [
    ...(own && !own.everyone ? [{ label: audienceWords(own), audience: own }] : []),
    ...(limitsAudience(scope) ? [] : [{ label: t('Everyone'), audience: { everyone: true } }]),
  ];
  return card('', [
    row(priorityLabel(saved.priority ?? 0), tickField(t('This is a drill.'), drill)),
    search,
    buttons(first),
    mayChoosePlace && group(t('Buildings'), buildings),
    mayChoosePlace && group(t('Zones'), zones),
    group(t('Topics'), matchingTopics),
    row(button(t('Draw an area, or change the words'), () => composeFrom(draftOf(saved, drill.checked)))),
  ]);
}

/** @param {Api.Person} me @param {string} id */
export function scenarioSendingPage(me, id) {
  const heading = h('h1', {}, t('Where?'));
  /** @param {Api.Template[]} scenarios */
  function draw(scenarios) {
    const scenario = scenarios.find((candidate) => candidate.id === id);
    if (!scenario) return problemNote(t('It does not exist, or no longer does.'));
    fill(heading, t('{scenario}: where?', { scenario: scenarioName(scenario) }));
    return destinationPicker(scenario, me);
  }
  return [heading, live(loadScenarios, draw)];
}
