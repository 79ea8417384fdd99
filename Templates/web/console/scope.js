// The part of an installation to which a key or a person is confined: its words, its fields, and what it hides.
import { allItemsAt, api, isRefusal } from '../shared/api.js';
import { fill, h, hint, warning } from '../shared/dom.js';
import { field } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { debounced, live } from '../shared/views.js';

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

/** @returns {Promise<Api.Topic[]>} */
const loadTopics = () => allItemsAt('/v1/topics?limit=1000');

/** @param {string} text */
function namesIn(text) {
  const lines = text.split('\n');
  return lines.map((line) => line.trim()).filter(Boolean);
}

/**
 * Warns of topics that nobody has. They can still be saved, since a scope may come before its first device.
 * @param {HTMLTextAreaElement} box
 */
function unknownTopicsNote(box) {
  const note = h('div', { role: 'status' });
  /** @type {Promise<Api.Topic[] | undefined> | undefined} */
  let loading;

  async function check() {
    if (!loading && !box.value) return;
    loading = loading ?? loadTopics().catch(() => undefined);
    const topics = await loading;
    if (!topics) return;
    const unknown = namesIn(box.value).filter((name) => !topics.some((topic) => topic.name === name));
    const names = unknown.join(', ');
    fill(note, names && warning(t('Nobody has these topics yet, so check their spelling: {names}', { names })));
  }

  box.addEventListener('input', debounced(check));
  check();
  return note;
}

/**
 * The API replaces a scope whole, so the fields start with the present one.
 * @param {Api.Scope | null} scope
 */
export function scopeFields(scope) {
  const fields = parts.map(({ key, label }) => {
    const box = h('textarea', { name: key, rows: 2 }, scope?.[key]?.join('\n'));
    return h('div', {}, field(label, box), key === 'topics' && unknownTopicsNote(box));
  });
  return h('details', { open: Boolean(scope) }, [
    h('summary', {}, t('Scope')),
    hint(t('Write one name on each line. If all three are empty, there is no limit.')),
    ...fields,
  ]);
}

/** @param {FormData} data @returns {Api.Scope | undefined} */
export function readScope(data) {
  /** @type {Api.Scope} */
  const scope = {};
  for (const { key } of parts) {
    const names = namesIn(String(data.get(key)));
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
