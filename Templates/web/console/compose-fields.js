// The fields of a new alert, and how they are read.
import { itemsAt } from '../shared/api.js';
import { card, h, row } from '../shared/dom.js';
import { localTime, timeSpan } from '../shared/format.js';
import { button, field, input, select, textArea, tick } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { kindName } from '../shared/place-names.js';
import { live } from '../shared/views.js';
import { priorities, priorityLabel, usualPriority } from './alert-parts.js';

const minute = 60;
const hour = 60 * minute;

/** How long an alert can last, in seconds. */
const lifetimes = [15 * minute, 30 * minute, hour, 2 * hour, 6 * hour, 24 * hour, 72 * hour];

/** @param {number} [other] One that a scenario has. */
export const lifetimeChoices = (other) =>
  [...new Set(other ? [...lifetimes, other] : lifetimes)].map((value) => ({ value, label: timeSpan(value) }));

/** @param {string} tag @param {Partial<Api.Text>} text */
function translationFields(tag, text) {
  const element = h('div', { class: 'translation' }, [
    row(
      input(t('Language code'), 'tag', { value: tag, required: true, placeholder: 'es' }),
      input(t('Translated title'), 'tag-title', { value: text.title }),
    ),
    textArea(t('Translated message'), 'tag-body', { required: true, rows: 2 }, text.body),
  ]);
  element.append(button(t('Remove'), () => {
    const { parentElement: holder } = element;
    element.remove();
    holder?.dispatchEvent(new Event('input', { bubbles: true }));
  }));
  return element;
}

/** @param {Partial<Api.Draft>} initial */
export function messageCard(initial) {
  const written = Object.entries(initial.translations ?? {});
  const translations = h('div', {}, written.map(([tag, text]) => translationFields(tag, text)));
  return card(t('Message'), [
    input(t('Title'), 'title', { value: initial.title, maxlength: 200 }),
    textArea(t('What should people do?'), 'body', { required: true, rows: 3 }, initial.body),
    translations,
    button(t('Add a translation'), () => translations.append(translationFields('', {}))),
  ]);
}

/** @param {Partial<Api.Draft>} initial @param {Api.Person} me */
export function priorityCard(initial, me) {
  const chosen = Math.min(initial.priority ?? usualPriority, me.max_priority);
  const radios = priorities.map(({ effect }, level) => tick([priorityLabel(level), h('small', {}, effect)], {
    type: 'radio',
    name: 'priority',
    value: level,
    disabled: level > me.max_priority,
    checked: level === chosen,
  }));
  const highestFirst = h('div', { class: 'levels' }, radios.reverse());
  return h('fieldset', { class: 'card' }, h('legend', {}, t('Priority')), highestFirst);
}

/** @param {string | undefined} chosen */
function nearestField(chosen) {
  /** @returns {Promise<Api.PlaceKind[]>} */
  const load = () => itemsAt('/v1/places/kinds');
  /** @param {Api.PlaceKind[]} kinds */
  function draw(kinds) {
    if (!kinds.length) return null;
    const choices = [{ value: '', label: '–' }, ...kinds.map(({ kind }) => ({ value: kind, label: kindName(kind) }))];
    return field(t('Tell each person the way to the nearest'), select('nearest', choices, chosen));
  }
  return live(load, draw);
}

/** @param {Partial<Api.Draft>} initial @param {boolean} hasTime */
export function optionsCard(initial, hasTime) {
  const usual = { value: '', label: t('Usual (1 hour at priority 5, else 1 day)') };
  const time = initial.send_at && localTime(Date.parse(initial.send_at));
  return card(t('When'), [
    row(
      hasTime && input(t('Send at (empty is now)'), 'send_at', { type: 'datetime-local', value: time }),
      field(t('Lasts'), select('ttl', [usual, ...lifetimeChoices(initial.ttl)], initial.ttl)),
    ),
    tick(t('Ask who is safe.'), { name: 'check_in', checked: initial.check_in }),
    nearestField(initial.nearest),
    tick(t('This is a drill.'), { name: 'drill', checked: initial.drill }),
  ]);
}

/** @param {FormData} data */
function readTranslations(data) {
  const tags = data.getAll('tag').map(String);
  const titles = data.getAll('tag-title').map(String);
  const bodies = data.getAll('tag-body').map(String);
  /** @type {Record<string, Api.Text>} */
  const translations = {};
  for (const [index, tag] of tags.entries()) {
    translations[tag] = { title: titles[index] || undefined, body: bodies[index] };
  }
  return translations;
}

/** @param {FormData} data @returns {Api.Draft} All but the audience and the ladder. */
export function readFields(data) {
  /** @param {string} name */
  const text = (name) => String(data.get(name) ?? '');
  return {
    priority: Number(text('priority')),
    title: text('title') || undefined,
    body: text('body'),
    translations: readTranslations(data),
    drill: data.has('drill'),
    check_in: data.has('check_in'),
    nearest: text('nearest') || undefined,
    ttl: Number(text('ttl')) || undefined,
    send_at: text('send_at') ? new Date(text('send_at')).toISOString() : undefined,
  };
}
