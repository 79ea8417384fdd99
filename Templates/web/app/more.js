// The account, the settings, messages, and the way to the operator.
import { itemsAt } from '../shared/api.js';
import { card, h, hint, linkButton, row, warning } from '../shared/dom.js';
import { button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { messageCards } from '../shared/messages.js';
import { signOutButton } from '../shared/sign-out.js';
import { live } from '../shared/views.js';
import { sendFeedback } from './feedback.js';
import { recall } from './memory.js';
import { account, refreshAccount, showSetUpStep, signOut, testCard } from './set-up.js';
import { settingsCards } from './settings.js';

function unconfirmedDevicesWarning() {
  /** @returns {Promise<Api.TiedDevice[]>} */
  const load = () => itemsAt('/v1/people/me/devices');
  const link = h('a', { href: '/console#/care' }, t('A device that a former caretaker set up is not confirmed.'));
  const effect = t('It gets only public alerts. It can raise an alarm, but cannot end one.');
  return live(load, (devices) => devices.some((device) => !device.confirmed) && warning(link, ' ', effect));
}

function accountCard() {
  const me = recall('me');
  if (!me) {
    const reason = hint(t('Sign in for your own alerts, messages, runs and care.'));
    return card(t('Account'), reason, row(linkButton(t('Sign in'), '#/sign-in', 'primary')));
  }
  return card(me.name, h('div', { class: 'taps' }, [
    linkButton(t('Runs'), '#/run'),
    linkButton(t('Care'), '/console#/care'),
    linkButton(t('Your number and quiet hours'), '/console#/account'),
    signOutButton(signOut, () => recall('device')?.id),
  ]));
}

export function morePage() {
  const { me, device } = account;
  return [
    h('h1', {}, t('More')),
    me && unconfirmedDevicesWarning(),
    showSetUpStep(),
    accountCard(),
    testCard(),
    ...(me ? messageCards(me) : []),
    ...(device ? settingsCards(device, refreshAccount) : []),
    h('p', {}, button(t('Send feedback'), sendFeedback)),
  ];
}
