// Which parts of Tocsin are in use, such as `care` for the reader or `roster` for the installation.
import { api } from '../shared/api.js';

export async function loadUses() {
  /** @type {{uses: string[]}} */
  const { uses } = await api('GET /v1/console');
  return new Set(uses);
}
