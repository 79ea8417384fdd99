// What the app remembers between visits. Installed apps hold these names and shapes, so they must not change.

/** @typedef {Api.Notice & {isOwn?: boolean, isPublic?: boolean}} SeenNotice An own one was sent to this device. */
/** @typedef {{building?: string, site?: string, floor?: string, point?: Api.Point, time: number}} Indoors */
/** @typedef {Api.Point & {name: string}} WatchedSpot */

/**
 * @typedef {object} Memory
 * @property {Api.Registered} device
 * @property {SeenNotice[]} alerts The last that were seen.
 * @property {string[]} acknowledged A key for each wording of an alert, the newest first.
 * @property {Record<string, 'safe' | 'help'>} answers The check-in for each alert.
 * @property {string} name The name that the last check-in gave.
 * @property {WatchedSpot[]} spots
 * @property {boolean} shares Whether the position is shared while the app is open.
 * @property {boolean} guided Whether places that come near are announced.
 * @property {string} level The level of guides.
 * @property {{link?: string}} home Only someone with a caretaker has it. `link` leads to a maps app.
 * @property {{id: string, name: string}} me Who has signed in.
 * @property {Api.Bookmark[]} bookmarks
 * @property {{name: string, phone: string}} caretaker The one whom a patient calls.
 * @property {number} sos When the last SOS reached a caretaker.
 * @property {Indoors} indoors What a sign, or the person, has said of where they are.
 * @property {{role: string, insurance: string}} served
 * @property {Api.Disaster[]} disasters The last that were seen.
 * @property {import('./outbox.js').Letter[]} outbox
 * @property {import('./run-record.js').RunRecord} run
 * @property {boolean} dropped Whether the server has forgotten this device, as after a restore.
 * @property {boolean} mute Whether a run's kilometres go unspoken.
 */

/**
 * @template {keyof Memory} Name
 * @param {Name} name
 * @returns {Memory[Name] | null}
 */
export const recall = (name) => JSON.parse(localStorage.getItem(`app.${name}`) ?? 'null');

/**
 * @template {keyof Memory} Name
 * @param {Name} name
 * @param {Memory[Name] | null} value
 */
export const remember = (name, value) => localStorage.setItem(`app.${name}`, JSON.stringify(value));
