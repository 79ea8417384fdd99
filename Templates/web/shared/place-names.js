// Words for the kinds of places and the levels of guides.
import { t } from './language.js';

/** The kinds that have a translation. An operator may use any other. */
export const usualKinds = new Map([
  ['building', t('Building')],
  ['exit', t('Exit')],
  ['defibrillator', t('Defibrillator')],
  ['assembly_point', t('Assembly point')],
  ['health_centre', t('Health centre')],
  ['shelter', t('Shelter')],
  ['exhibit', t('Exhibit')],
  ['toilet', t('Toilet')],
  ['sign', t('Sign')],
]);

/** @param {string} kind */
export const kindName = (kind) => usualKinds.get(kind) ?? kind.replace(/_/g, ' ');

export const guideLevels = [
  { value: 'child', label: t('Child') },
  { value: 'adult', label: t('Adult') },
  { value: 'student', label: t('Student') },
  { value: 'advanced', label: t('Advanced') },
  { value: 'expert', label: t('Expert') },
];
