// For admins: API keys.
import { api } from '../shared/api.js';
import { badge, card, fill, h, warning } from '../shared/dom.js';
import { when } from '../shared/format.js';
import { ask, button, input } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { list } from '../shared/views.js';
import { usualPriority } from './alert-parts.js';
import { grantCell, grantFields, readGrant } from './grants.js';

/** @param {Api.Key} key */
const madeCell = (key) => [when(key.created_at), h('small', { class: 'note' }, key.created_by_name)];

/** @param {Api.Key} key */
function expiryCell({ expires_at: expiry }) {
  if (!expiry) return t('Never');
  const hasExpired = Date.parse(expiry) <= Date.now();
  return [when(expiry), ' ', hasExpired && badge(t('Has expired'), 'bad')];
}

export function keysCard() {
  const secret = h('div', { role: 'status' });

  /** @param {Api.Key} key */
  function revoke(key) {
    ask(t('Revoke the key'), [h('p', {}, key.name)], t('Revoke'), async () => {
      await api(`DELETE /v1/keys/${key.id}`);
      await keys.reload();
    }, 'danger');
  }

  function create() {
    const fields = [
      input(t('Name'), 'name', { required: true }),
      ...grantFields({ roles: ['publisher'], max_priority: usualPriority, scope: null }),
      input(t('Expires at (empty is never)'), 'expiry', { type: 'datetime-local' }),
    ];
    ask(t('New key'), fields, t('Save'), async ({ name, expiry }, data) => {
      const expiresAt = expiry ? new Date(expiry).toISOString() : undefined;
      /** @type {Api.NewKey} */
      const made = await api('POST /v1/keys', { name, ...readGrant(data), expires_at: expiresAt });
      fill(secret, warning(t('Copy the key now. It is not shown again.'), ' ', h('code', {}, made.key)));
      await keys.reload();
    });
  }

  /** @type {import('../shared/views.js').Column<Api.Key>[]} */
  const columns = [
    { heading: t('Name'), cell: (key) => key.name },
    { heading: t('Roles'), cell: grantCell },
    { heading: t('Made'), cell: madeCell },
    { heading: t('Last used'), cell: (key) => (key.last_used_at ? when(key.last_used_at) : '–') },
    { heading: t('Expires'), cell: expiryCell },
    { heading: '', cell: (key) => button(t('Revoke'), () => revoke(key)) },
  ];
  /** @type {import('../shared/views.js').View} */
  const keys = list('/v1/keys?limit=100', columns, t('No keys yet.'));
  return card(t('API keys'), secret, keys, button(t('New key'), create, 'primary'));
}
