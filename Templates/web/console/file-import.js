// What all imports share: the fields for a file, what was assumed of it, and a preview before anything changes.
import { api } from '../shared/api.js';
import { fill, h, hint, row, warning } from '../shared/dom.js';
import { chosenFile } from '../shared/files.js';
import { number } from '../shared/format.js';
import { button, form, input } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { table } from '../shared/views.js';

/** @typedef {import('../shared/dom.js').Child} Child */
/** @typedef {(options?: Record<string, string>) => Promise<unknown>} Commit */

const mostRejectionsShown = 50;

/** @param {string} label */
export const fileInput = (label) => input(label, 'file', { type: 'file', required: true });

export const rareFields = () => h('details', {}, [
  h('summary', {}, t('If the file is not understood')),
  row(
    input(t('Encoding, such as Shift_JIS'), 'charset', { autocomplete: 'off' }),
    input(t('Sheet or layer'), 'layer', { autocomplete: 'off' }),
  ),
]);

/** @param {FormData} data @returns {Record<string, string>} The filled fields, as the API's query. */
export function queryOf(data) {
  const texts = [...data].flatMap(([name, value]) => (typeof value === 'string' ? [[name, value.trim()]] : []));
  return Object.fromEntries(texts.filter(([, value]) => value));
}

/** @param {Api.FileReading & {columns?: Record<string, string>}} report */
export function readingNotes({ columns, encoding, ignored_columns: ignored, notes }) {
  const sources = Object.entries(columns ?? {}).map(([meaning, heading]) => `${meaning} ← ${heading}`);
  return [
    hint(sources.join(', ')),
    hint(t('Encoding: {name}', { name: encoding })),
    ignored.length > 0 && warning(t('Ignored columns: {names}', { names: ignored.join(', ') })),
    ...notes.map((note) => warning(note)),
  ];
}

/** @type {import('../shared/views.js').Column<Api.Rejection>[]} */
const rejectionColumns = [
  { heading: t('Where'), cell: ({ line }) => `${t('Line')} ${line}` },
  { heading: t('Reason'), cell: ({ reason }) => reason },
];

/** @param {Api.ImportReport} report */
export function importSummary(report) {
  const counts = { good: number(report.imported), bad: number(report.rejected_count) };
  const names = report.sample?.join(', ');
  return [
    h('p', {}, t('Usable: {good}. Rejected: {bad}.', counts)),
    names && h('p', {}, t('The first: {names}', { names })),
    ...readingNotes(report),
    report.rejected.length > 0 && table(report.rejected.slice(0, mostRejectionsShown), rejectionColumns, ''),
  ];
}

/**
 * Nothing changes until the user has seen a preview of that very file.
 * @template Report
 * @param {string} path
 * @param {Child[]} fields
 * @param {object} steps
 * @param {(report: Report) => Child} steps.show
 * @param {string} steps.doneWords
 * @param {() => unknown} steps.onImported
 * @param {Record<string, string>} [steps.previewOptions]
 * @param {(preview: Report, commit: Commit) => unknown} [steps.confirm]
 */
export function previewedImport(path, fields, { show, doneWords, onImported, previewOptions, confirm }) {
  const result = h('div', { role: 'status' });
  /** Counts the changes to the form, so that a preview of earlier choices is not offered. */
  let changes = 0;

  const choices = form(fields, t('Show a preview'), async (_values, data) => {
    const changesBefore = changes;
    fill(result);
    // The copy keeps what was previewed, even if the file is saved again before it is imported.
    const bytes = await chosenFile(data).arrayBuffer().catch(() => undefined);
    if (!bytes) throw new Error(t('The file has changed or cannot be read. Choose it again.'));
    /** @param {Record<string, string>} [options] @returns {Promise<Report>} */
    const send = (options) =>
      api(`POST ${path}?${new URLSearchParams({ ...queryOf(data), ...options })}`, new Blob([bytes]));

    /** @param {Record<string, string>} [options] */
    async function commit(options) {
      fill(result, h('h3', {}, doneWords), show(await send(options)));
      await onImported();
    }

    const preview = await send({ dry_run: 'true', ...previewOptions });
    if (changes !== changesBefore) return;
    const isUsable = Reflect.get(Object(preview), 'imported') !== 0;
    const proceed = button(t('Import'), () => (confirm ? confirm(preview, commit) : commit()), 'primary');
    const heading = h('h3', {}, t('This is a preview. Nothing has changed yet.'));
    fill(result, heading, show(preview), isUsable && row(proceed));
  }, '');
  choices.addEventListener('input', () => {
    changes += 1;
    fill(result);
  });
  return [choices, result];
}
