// On the Account page: the hours in which alerts that are not urgent are held back.
import { api } from '../shared/api.js';
import { h, hint, row, toast, warning } from '../shared/dom.js';
import { form, input, tickField } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { loadMe } from '../shared/me.js';
import { live } from '../shared/views.js';

const usualHours = { from: '22:00', to: '07:00' };

/** @param {string} zone That of the profile. */
function timeZoneNote(zone) {
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (here === zone) return hint(t('The hours are in the time zone {zone}.', { zone }));
  return warning(t('The hours are in {zone}, as your profile says, but this device is in {here}.', { zone, here }));
}

/** @param {Api.Person} me */
function quietHoursForm(me) {
  const isOn = h('input', { type: 'checkbox', checked: Boolean(me.quiet_hours) });
  const hours = me.quiet_hours ?? usualHours;
  const times = h('div', { hidden: !isOn.checked }, [
    row(
      input(t('From'), 'from', { type: 'time', value: hours.from }),
      input(t('To'), 'to', { type: 'time', value: hours.to }),
    ),
    timeZoneNote(me.time_zone ?? 'UTC'),
  ]);
  isOn.addEventListener('input', () => {
    times.hidden = !isOn.checked;
  });
  const fields = [
    hint(t('They hold back priorities 0 to 3. Urgent alerts, care alerts and all-clears always come at once.')),
    tickField(t('Keep quiet hours'), isOn),
    times,
  ];
  return form(fields, t('Save the quiet hours'), async ({ from, to }) => {
    await api('PATCH /v1/people/me', { quiet_hours: isOn.checked ? { from, to } : null });
    toast(t('Saved.'));
  });
}

export const quietHoursView = () => live(loadMe, quietHoursForm);
