// Imports a roster. Nothing changes until the admin has seen a preview of that very file.
import { card, h, hint, row, tiles, warning } from '../shared/dom.js';
import { number } from '../shared/format.js';
import { ask, input, tick } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { table } from '../shared/views.js';
import { fileInput, previewedImport, rareFields, readingNotes } from './file-import.js';

const mostRejectionsShown = 100;

/** @type {import('../shared/views.js').Column<Api.RosterRejection>[]} */
const rejectionColumns = [
  { heading: t('Line'), cell: ({ line }) => line },
  { heading: t('Column'), cell: ({ column }) => column ?? '–' },
  { heading: t('Cell'), cell: ({ cell }) => (cell ? h('code', {}, cell) : '–') },
  { heading: t('Reason'), cell: ({ reason }) => reason },
];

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
  return [tiles(figures), ...readingNotes(report), removedNames(report), ...rejections(report)];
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

/** @param {Api.RosterReport} preview @param {import('./file-import.js').Commit} commit */
function confirm(preview, commit) {
  if (!preview.needs_force) return commit();
  const askFirst = preview.removed > 0 ? confirmMassRemoval : confirmMassLoss;
  return askFirst(preview, () => commit({ force: 'true' }));
}

/** @param {() => unknown} onImported */
export function rosterImportCard(onImported) {
  const fields = [
    hint(t('The file needs an id and a name for each person. It can add email, phone, language, topics, lat and lon.')),
    row(
      fileInput(t('CSV file or .xlsx workbook')),
      input(t('Name of the roster'), 'source', { required: true, list: 'rosters', autocomplete: 'off' }),
    ),
    input(t('Columns, if the file does not name them'), 'columns', { placeholder: 'id:1, name:2, mobile:5' }),
    rareFields(),
    tick(t('Remove this roster’s people who are not in the file.'), { name: 'sync', value: 'true' }),
  ];
  const doneWords = t('The roster is imported.');
  const steps = { show: summary, doneWords, onImported, previewOptions: { force: 'true' }, confirm };
  return card(t('Import a roster'), previewedImport('/v1/people/import', fields, steps));
}
