// The list of scenarios, and the page on which one is written.
import { api } from '../shared/api.js';
import { badge, card, h, hint, itemList, linkButton, problemNote, row, toast, warning } from '../shared/dom.js';
import { ask, button, input } from '../shared/forms.js';
import { languageName, t } from '../shared/language.js';
import { live } from '../shared/views.js';
import { priorityLabel } from './alert-parts.js';
import { alertSheet } from './alert-sheet.js';
import { blanksOf } from './blanks.js';
import { loadScenarios, scenarioName } from './scenarios.js';

/** @param {Api.Template} scenario @param {() => unknown} onRemoved */
function scenarioLine(scenario, onRemoved) {
  const { id, alert } = scenario;
  const name = scenarioName(scenario);
  const remove = () => api(`DELETE /v1/templates/${id}`).then(onRemoved);
  const removal = button(t('Delete'), () => ask(t('Delete'), [h('p', {}, name)], t('Delete'), remove, 'danger'));
  removal.ariaLabel = `${t('Delete')}: ${name}`;
  const facts = [alert.title, ...Object.keys(alert.translations ?? {}).map(languageName)].filter(Boolean).join(' · ');
  const about = h('span', { class: 'about' }, [
    h('a', { href: `#/scenarios/${id}` }, h('strong', {}, name)),
    ' ',
    priorityLabel(alert.priority ?? 0),
    alert.drill && badge(t('Drill')),
    h('small', {}, facts),
  ]);
  return h('li', {}, about, removal);
}

export function scenariosPage() {
  /** @type {import('../shared/views.js').View} */
  const view = live(loadScenarios, (scenarios) =>
    itemList(scenarios.map((scenario) => scenarioLine(scenario, view.reload)), t('There is no scenario yet.')));
  const addStarters = () => api('POST /v1/templates/starters', {}).then(view.reload);
  return [
    h('header', {}, h('h1', {}, t('Scenarios')), linkButton(t('New scenario'), '#/scenarios/new', 'primary')),
    warning(t('Check the words of each scenario against your own emergency plan.')),
    card('', view, row(button(t('Add the starter set'), addStarters))),
  ];
}

/**
 * A blank that was translated with the text would be asked for twice, and {place} would not be filled by itself.
 * @param {Api.Draft} alert
 */
function checkBlanksAgree(alert) {
  const known = blanksOf({ ...alert, translations: {} });
  const stray = blanksOf(alert).find((name) => !known.includes(name));
  if (!stray) return;
  const blank = `{${stray}}`;
  throw new Error(t('Only a translation has the blank {blank}. Spell each blank alike in every language.', { blank }));
}

/** @param {Api.Template | undefined} scenario @param {Api.Person} me */
function editor(scenario, me) {
  /** @param {Api.Draft} alert @param {Record<string, string>} values */
  async function save(alert, { name }) {
    checkBlanksAgree(alert);
    if (!scenario && (await loadScenarios()).some((other) => other.name === name.trim())) {
      throw new Error(t('That name is taken.'));
    }
    await api(scenario ? `PUT /v1/templates/${scenario.id}` : 'POST /v1/templates', { name, alert });
    toast(t('Saved.'));
    location.hash = '#/scenarios';
  }
  const examples = { first: '{place}', second: '{time}' };
  const naming = card('', [
    input(t('Name'), 'name', { required: true, maxlength: 100, value: scenario?.name }),
    hint(t('{first} becomes the name of the place. Any other blank, such as {second}, is asked for.', examples)),
  ]);
  return alertSheet(scenario?.alert ?? {}, me, { label: t('Save'), submit: save, naming }).element;
}

/** @param {Api.Person} me @param {string} id */
export function scenarioPage(me, id) {
  if (id === 'new') return [h('h1', {}, t('New scenario')), editor(undefined, me)];
  /** @param {Api.Template[]} scenarios */
  function draw(scenarios) {
    const scenario = scenarios.find((candidate) => candidate.id === id);
    return scenario ? editor(scenario, me) : problemNote(t('It does not exist, or no longer does.'));
  }
  return [h('h1', {}, t('Scenario')), live(loadScenarios, draw)];
}
