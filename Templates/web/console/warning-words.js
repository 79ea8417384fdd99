// Says in the reader's language what a warning of the server is about. Its own text, with the cure, is in English.
import { h } from '../shared/dom.js';
import { language, t } from '../shared/language.js';

/** @type {[code: RegExp, words: string][]} The first that fits counts. */
const summaries = [
  [/^store_|^disk_/, t('The database or its disk is in trouble.')],
  [/^channel_|^app_/, t('Some pushes cannot be sent.')],
  [/^email_/, t('Some emails are not getting through.')],
  [/^sms_|^kannel_/, t('Some texts are not getting through.')],
  [/^voice_/, t('Some calls are not getting through.')],
  [/^webhook_/, t('A webhook is not getting through.')],
  [/^feed_|^event_/, t('Some official warnings reach nobody.')],
  [/responder|^help_/, t('A call for help may go unheard.')],
  [/caretaker/, t('No caretaker can be reached')],
  [/^alert_/, t('An alert has not been approved.')],
  [/_expiring$/, t('A key or a certificate is about to expire.')],
  [/^staff_|password/, t('Some staff accounts need attention.')],
  [/^heartbeat_/, t('The outside monitor hears nothing.')],
  [/./, t('Some work in the background is failing.')],
];

/** @param {{code: string, text: string}} warning */
export function warningWords({ code, text }) {
  if (language === 'en') return [text];
  const [, summary] = summaries.find(([pattern]) => pattern.test(code)) ?? [];
  return [h('strong', {}, summary), h('small', { class: 'note', lang: 'en' }, text)];
}
