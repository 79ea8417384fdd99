// Keeps the alert that someone is writing, so that leaving the page or closing the browser does not lose it.

/** An older draft would more likely be sent by mistake than missed. */
const lifetimeMilliseconds = 24 * 3600 * 1000;

/** @param {Api.Person} me */
const keyOf = (me) => `draft ${me.id}`;

/** @param {Api.Person} me @param {Partial<Api.Draft>} alert */
export function keepDraft(me, alert) {
  const time = new Date().toISOString();
  try {
    localStorage.setItem(keyOf(me), JSON.stringify({ time, alert }));
  } catch {
    // Only an area from a large file overfills the store.
    localStorage.setItem(keyOf(me), JSON.stringify({ time, alert: { ...alert, audience: undefined } }));
  }
}

/** @param {Api.Person} me @returns {{time: string, alert: Partial<Api.Draft>} | undefined} */
export function keptDraft(me) {
  const kept = JSON.parse(localStorage.getItem(keyOf(me)) ?? 'null');
  return kept && Date.now() - Date.parse(kept.time) < lifetimeMilliseconds ? kept : undefined;
}

/** @param {Api.Person} me */
export const dropDraft = (me) => localStorage.removeItem(keyOf(me));
