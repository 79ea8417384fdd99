// The part of an installation to which a key or a person is confined: its words, its fields, and what it hides.
import { api, isRefusal } from '../shared/api.js';
import { h, hint, warning } from '../shared/dom.js';
import { textArea } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { live } from '../shared/views.js';

/** @type {{key: keyof Api.Scope, label: string}[]} */
const parts = [
  { key: 'apps', label: t('Apps') },
  { key: 'topics', label: t('Topics') },
  { key: 'zones', label: t('Zones') },
];

/** @param {Api.Scope} scope */
export function scopeWords(scope) {
  const given = parts.filter(({ key }) => scope[key]);
  return given.map(({ key, label }) => `${label}: ${scope[key]?.join(', ')}`).join(' · ');
}

/**
 * The API replaces a scope whole, so the fields start with the present one.
 * @param {Api.Scope | null} scope
 */
export function scopeFields(scope) {
  return h('details', { open: Boolean(scope) }, [
    h('summary', {}, t('Scope')),
    hint(t('Write one name on each line. If all three are empty, there is no limit.')),
    ...parts.map(({ key, label }) => textArea(label, key, { rows: 2 }, scope?.[key]?.join('\n'))),
  ]);
}

/** @param {FormData} data @returns {Api.Scope | undefined} */
export function readScope(data) {
  /** @type {Api.Scope} */
  const scope = {};
  for (const { key } of parts) {
    const lines = String(data.get(key)).split('\n');
    const names = lines.map((line) => line.trim()).filter(Boolean);
    if (names.length) scope[key] = names;
  }
  return Object.keys(scope).length ? scope : undefined;
}

/**
 * Draws the page of an alert, or says once that the alert is not this person's to see.
 * @param {Api.Person} me
 * @param {string} path The API refuses it if the alert reaches beyond their scope.
 * @param {() => HTMLElement[]} draw
 */
export function ifWithinScope(me, path, draw) {
  if (!me.scope) return draw();

  async function isWithin() {
    try {
      await api(`GET ${path}`);
      return true;
    } catch (error) {
      if (isRefusal(error, 'out_of_scope')) return false;
      throw error;
    }
  }

  const refusal = warning(t('This alert reaches beyond your scope, so you cannot see it here.'));
  return [live(isWithin, (isShown) => (isShown ? draw() : refusal))];
}
