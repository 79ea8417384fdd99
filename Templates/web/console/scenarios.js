// The scenarios, which the API calls templates.
import { itemsAt } from '../shared/api.js';
import { t } from '../shared/language.js';

/** The starter set is stored under its English names. */
const starterNames = new Map([
  ['Lockdown', t('Lockdown')],
  ['Evacuate', t('Evacuate')],
  ['Shelter indoors', t('Shelter indoors')],
  ['Keep away', t('Keep away')],
  ['Closed', t('Closed')],
  ['Drill', t('Drill')],
]);

/** @param {Api.Template} scenario */
export const scenarioName = ({ name }) => starterNames.get(name) ?? name;

/** @param {Api.Template} scenario Drills come last. */
const rank = ({ alert }) => (alert.drill ? -1 : alert.priority ?? 0);

/** The most urgent come first. */
export async function loadScenarios() {
  /** @type {Api.Template[]} */
  const scenarios = await itemsAt('/v1/templates');
  return scenarios.sort((one, other) => rank(other) - rank(one));
}
