// Draws the link, the picture and the buttons that a program has sent with an alert.
import { h } from './dom.js';
import { t } from './language.js';

/**
 * The picture is a link too, since a page here loads nothing from another site.
 * @param {Api.Attachments} alert
 * @returns {{label: string, address?: string}[]}
 */
export function attachments({ url, image, actions = [] }) {
  const pages = [{ label: t('Open the page'), address: url }, { label: t('Picture'), address: image }];
  const buttons = actions.map((action) => ({ label: action.title, address: action.url }));
  return [...pages.filter(({ address }) => address), ...buttons];
}

/** @param {Api.Attachments} alert */
export function attachmentLinks(alert) {
  return attachments(alert).filter(({ address }) => address)
    .map(({ label, address }) => h('a', { class: 'button', href: address, target: '_blank', rel: 'noopener' }, label));
}
