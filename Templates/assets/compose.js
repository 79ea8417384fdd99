import { audienceWords, preview, priorities, priority } from './alert-parts.js';
import { audiencePicker } from './audience-picker.js';
import { api, live, once, settled } from './data.js';
import { ask, button, card, field, fill, form, h, hint, input, number, row, select, tick, toast, wordsOf } from './dom.js';
import { t } from './language.js';
import { site } from './map.js';
import { kindOptions } from './place-parts.js';

/** @typedef {import('./data.js').Item} Item */

/** @param {Item} me */
export function composePage(me) {
  const sheet = h('div');
  /** @param {Item} alert */
  const start = (alert) => fill(sheet, composer(alert, me, templates.reload));
  /** @param {Item} template */
  const remove = (template) => ask(t('Delete the template'), [h('p', {}, template.name)], t('Delete'), async () => {
    await api(`DELETE /v1/templates/${template.id}`);
    await templates.reload();
  }, 'danger');
  /** @type {ReturnType<typeof live>} */
  const templates = live(() => api('GET /v1/templates'), ({ items }) => (items.length
    ? row(h('span', { class: 'hint' }, t('Start from')), ...items.map((/** @type {Item} */ template) => {
      const cross = button('×', () => remove(template));
      cross.ariaLabel = `${t('Delete the template')}: ${template.name}`;
      return h('span', { class: 'joined' }, button(template.name, () => start(template.alert)), cross);
    }))
    : hint(t('No templates yet. Write an alert and save it as one.'))));
  start(JSON.parse(sessionStorage.getItem('draft') ?? '{}'));
  sessionStorage.removeItem('draft');
  return [h('h1', {}, t('New alert')), templates, sheet];
}

/** @param {string} tag @param {Item} text */
function translationFields(tag, text) {
  /** @type {HTMLElement} */
  const element = h('div', { class: 'translation' },
    row(input(t('Language code'), 'tag', { value: tag, required: true, placeholder: 'es' }), input(t('Translated title'), 'tag-title', { value: text.title })),
    field(t('Translated message'), h('textarea', { name: 'tag-body', required: true, rows: 2 }, text.body)),
    button(t('Remove'), () => element.remove()));
  return element;
}

/** @param {FormData} data */
function wording(data) {
  const [titles, bodies] = [data.getAll('tag-title'), data.getAll('tag-body')];
  const translations = data.getAll('tag').map((tag, index) => [tag, { title: titles[index] || undefined, body: bodies[index] }]);
  return {
    priority: Number(data.get('priority')), title: data.get('title') || undefined, body: data.get('body'),
    translations: Object.fromEntries(translations), drill: data.has('drill'), email: data.has('email'), check_in: data.has('check_in'),
    nearest: data.get('nearest') || undefined, ttl: Number(data.get('ttl')) || undefined,
  };
}

/** @param {Item} initial @param {Item} me @param {() => void} onSaved */
function composer(initial, me, onSaved) {
  const [phone, count] = [h('div', { class: 'phone' }), h('p', { class: 'count', role: 'status' })];
  const translations = h('div', {}, Object.entries(initial.translations ?? {}).map(([tag, text]) => translationFields(tag, text)));
  const recount = settled(showCount);
  const picker = audiencePicker(initial.audience ?? {}, recount);
  // One key for each alert that is written, so that a second try after a lost answer sends nothing new.
  const key = once();

  /** @returns {Item} */
  function draft() {
    const data = new FormData(sheet);
    const [text, time] = [wording(data), String(data.get('send_at'))];
    return { ...text, audience: picker.audience(text.priority), send_at: time ? new Date(time).toISOString() : undefined };
  }

  let asked = '';
  async function showCount() {
    const { audience } = draft();
    const question = JSON.stringify(audience ?? null);
    if (question === asked) return;
    asked = question;
    if (!audience) return fill(count, t('Choose who gets it.'));
    const words = await api('POST /v1/alerts?dry_run=true', { priority: 0, body: '-', audience }).then(({ recipients, unlocated }) => [
      h('strong', {}, number(recipients)), ' ', t('recipients'),
      unlocated > 0 && h('small', {}, audience.unlocated
        ? t('With no recent position, included: {count}', { count: number(unlocated) })
        : t('With no recent position, left out: {count}', { count: number(unlocated) })),
    ], wordsOf);
    return question === asked && fill(count, words);
  }

  async function send() {
    const alert = draft();
    if (!alert.audience) throw new Error(t('Choose who gets it.'));
    const publish = async () => { location.hash = `#/alerts/${(await api('POST /v1/alerts', alert, key)).id}`; };
    if (alert.priority < 4) return publish();
    const { recipients } = await api('POST /v1/alerts?dry_run=true', alert);
    return ask(t('Send this alert?'), [
      h('p', { class: alert.drill ? 'warning' : 'problem' }, h('strong', {}, alert.drill ? t('This is a drill.') : t('This is not a drill.'))),
      priority(alert.priority), preview(alert),
      h('p', {}, h('strong', {}, number(recipients)), ` ${t('recipients')}: ${audienceWords(alert.audience)}`),
      alert.send_at && h('p', {}, `${t('Send at')}: ${new Date(alert.send_at).toLocaleString()}`),
      alert.priority >= (site.approval_from ?? 6) && hint(t('A second person must approve it before it goes out.')),
    ], t('Send now'), publish, 'danger');
  }

  const save = () => ask(t('Save as a template'), [input(t('Name'), 'name', { required: true })], t('Save'), async ({ name }) => {
    await api('POST /v1/templates', { name, alert: { ...draft(), send_at: undefined } });
    toast(t('Saved.'));
    onSaved();
  });
  const levels = priorities.map(([, meaning], level) => tick([priority(level), h('small', {}, meaning)], {
    type: 'radio', name: 'priority', value: level, disabled: level > me.max_priority,
    checked: level === Math.min(initial.priority ?? 3, me.max_priority),
  })).reverse();
  /** @type {[number | string, string][]} */
  const spans = [['', t('Usual (1 hour at priority 5, else 1 day)')], [900, '15 min'], [3600, '1 h'], [21600, '6 h'], [86400, '24 h'], [259200, '72 h']];
  const sheet = form([
    h('div', {},
      card(t('Message'), input(t('Title'), 'title', { value: initial.title, maxlength: 200 }),
        field(t('What should people do?'), h('textarea', { name: 'body', required: true, rows: 3 }, initial.body)), translations,
        button(t('Add a translation'), () => translations.append(translationFields('', {})))),
      h('fieldset', { class: 'card' }, h('legend', {}, t('Priority')), h('div', { class: 'levels' }, levels)),
      picker.element,
      card(t('When'), row(input(t('Send at (empty is now)'), 'send_at', { type: 'datetime-local' }), field(t('Lasts'), select('ttl', spans, initial.ttl))),
        tick(t('Ask who is safe.'), { name: 'check_in', checked: initial.check_in }),
        live(() => api('GET /v1/places/kinds'), ({ items }) => items.length > 0 && field(t('Tell each person the way to the nearest'),
          select('nearest', [['', '–'], ...kindOptions(items)], initial.nearest))),
        site.mail && tick(t('Also send it by email.'), { name: 'email', checked: initial.email }),
        tick(t('This is a drill.'), { name: 'drill', checked: initial.drill }))),
  ], t('Send'), send);
  sheet.className = 'compose';
  sheet.append(h('aside', { class: 'card' }, h('h2', {}, t('Preview')), phone, count, [...sheet.children].slice(1), button(t('Save as a template'), save)));
  const refresh = () => {
    fill(phone, preview(draft()));
    recount();
  };
  sheet.addEventListener('input', refresh);
  // Enter in a field must not send an alert.
  sheet.addEventListener('keydown', (event) => event.key === 'Enter' && event.target instanceof HTMLInputElement && event.preventDefault());
  refresh();
  return sheet;
}
