// Imports a roster. Nothing changes until the admin has seen a preview of that very file.
import { api } from '../shared/api.js';
import { card, fill, h, hint, row, tiles, warning } from '../shared/dom.js';
import { chosenFile } from '../shared/files.js';
import { number } from '../shared/format.js';
import { ask, button, form, input, tick } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { table } from '../shared/views.js';

/**
 * @typedef {object} Upload
 * @property {Blob} file
 * @property {Record<string, string>} query
 */

const mostRejectionsShown = 500;

/** @type {import('../shared/views.js').Column<Api.RosterRejection>[]} */
const rejectionColumns = [
  { heading: t('Line'), cell: ({ line }) => line },
  { heading: t('Column'), cell: ({ column }) => column ?? '–' },
  { heading: t('Cell'), cell: ({ cell }) => (cell ? h('code', {}, cell) : '–') },
  { heading: t('Reason'), cell: ({ reason }) => reason },
];

/** @param {Upload} upload @param {Record<string, string>} options @returns {Promise<Api.RosterReport>} */
const send = ({ file, query }, options) =>
  api(`POST /v1/people/import?${new URLSearchParams({ ...query, ...options })}`, file);

/** @param {Api.RosterReport} report */
function removedNames({ removed, removed_names: shown }) {
  const names = removed > shown.length ? [...shown, '…'] : shown;
  return removed > 0 && warning(t('Removed from the roster: {names}', { names: names.join(', ') }));
}

/** @param {Api.RosterReport} report */
function rejections({ rejected, rejected_count: total }) {
  if (!total) return [];
  const shown = rejected.slice(0, mostRejectionsShown);
  return [
    warning(t('A rejected row adds and changes nobody, so that person may hear nothing. Correct it and import again.')),
    shown.length < total && hint(t('These are the first {count}.', { count: number(shown.length) })),
    table(shown, rejectionColumns, ''),
  ];
}

/** @param {Api.RosterReport} report */
function summary(report) {
  const figures = [
    { label: t('New'), value: number(report.created) },
    { label: t('Changed'), value: number(report.updated) },
    { label: t('Unchanged'), value: number(report.unchanged) },
    { label: t('Removed'), value: number(report.removed) },
    { label: t('Rejected rows'), value: number(report.rejected_count) },
  ];
  const columns = Object.entries(report.columns).map(([meaning, heading]) => `${meaning} ← ${heading}`);
  const ignored = report.ignored_columns.join(', ');
  return [
    tiles(figures),
    hint(columns.join(', ')),
    ignored && warning(t('Ignored columns: {names}', { names: ignored })),
    ...report.notes.map((note) => warning(note)),
    removedNames(report),
  ];
}

/** @param {Api.RosterReport} preview @param {() => unknown} onConfirmed */
function confirmMassRemoval(preview, onConfirmed) {
  const count = number(preview.removed);
  const facts = [
    h('p', { class: 'problem' }, t('This removes over a fifth of the roster. Check that the file is complete.')),
    removedNames(preview),
    ...preview.notes.map((note) => warning(note)),
    h('p', {}, t('Those who are removed lose their topics, roles and sessions.')),
    tick(t('Yes, remove this many people: {count}', { count }), { required: true }),
  ];
  ask(t('Remove so many people?'), facts, t('Import and remove'), onConfirmed, 'danger');
}

/** @param {Api.RosterReport} preview @param {() => unknown} onConfirmed */
function confirmMassLoss(preview, onConfirmed) {
  const words = t('This empties the cells of over a fifth of the roster. Check that the file is complete.');
  const facts = [h('p', { class: 'problem' }, words), ...preview.notes.map((note) => warning(note))];
  ask(t('Empty so many cells?'), facts, t('Import'), onConfirmed, 'danger');
}

/** @param {Record<string, string>} values @param {FormData} data @returns {Promise<Upload>} */
async function readUpload({ source, columns }, data) {
  /** @type {Record<string, string>} */
  const query = { source: source.trim() };
  if (columns.trim()) query.columns = columns;
  if (data.has('sync')) query.sync = 'true';
  // The copy keeps what was previewed, even if the file is saved again before it is imported.
  const bytes = await chosenFile(data).arrayBuffer().catch(() => undefined);
  if (!bytes) throw new Error(t('The file has changed or cannot be read. Choose it again.'));
  return { file: new Blob([bytes]), query };
}

/** @param {() => unknown} onImported */
export function rosterImportCard(onImported) {
  const result = h('div', { role: 'status' });
  /** Counts the changes to the form, so that a preview of earlier choices is not offered. */
  let changes = 0;

  /** @param {Upload} upload @param {Record<string, string>} options */
  async function commit(upload, options) {
    const report = await send(upload, options);
    fill(result, h('h3', {}, t('The roster is imported.')), summary(report), rejections(report));
    await onImported();
  }

  /** @param {Upload} upload @param {Api.RosterReport} preview */
  function showPreview(upload, preview) {
    function proceed() {
      if (!preview.needs_force) return commit(upload, {});
      const confirm = preview.removed > 0 ? confirmMassRemoval : confirmMassLoss;
      return confirm(preview, () => commit(upload, { force: 'true' }));
    }
    const heading = h('h3', {}, t('This is a preview. Nothing has changed yet.'));
    fill(result, heading, summary(preview), row(button(t('Import'), proceed, 'primary')), rejections(preview));
  }

  const fields = [
    hint(t('The file needs an id and a name for each person. It can add email, phone, language, topics, lat and lon.')),
    row(
      input(t('CSV file'), 'file', { type: 'file', required: true }),
      input(t('Name of the roster'), 'source', { required: true, list: 'rosters', autocomplete: 'off' }),
    ),
    input(t('Columns, if the file does not name them'), 'columns', { placeholder: 'id:1, name:2, mobile:5' }),
    tick(t('Remove this roster’s people who are not in the file.'), { name: 'sync' }),
  ];
  const choices = form(fields, t('Show a preview'), async (values, data) => {
    const changesBefore = changes;
    fill(result);
    const upload = await readUpload(values, data);
    const preview = await send(upload, { dry_run: 'true', force: 'true' });
    if (changes === changesBefore) showPreview(upload, preview);
  }, '');
  choices.addEventListener('input', () => {
    changes += 1;
    fill(result);
  });
  return card(t('Import a roster'), choices, result);
}
