// The settings that the server puts in each page.

/**
 * @typedef {object} Site
 * @property {string} name
 * @property {string} url
 * @property {string} app The name of the first app.
 * @property {{lat: number, lon: number, zoom: number, tiles: string | null, attribution: string | null}} map
 * @property {{min_zoom: number, max_zoom: number, attribution: string | null} | null} tile_file The server's own map.
 * @property {number | null} approval_from From this priority on, a second person must approve an alert.
 * @property {boolean} geocoder Whether addresses can be looked up.
 * @property {boolean} router Whether walking steps can be asked for.
 * @property {Api.Way[]} ways Those that the server can send by, besides a push.
 * @property {{app: string, key: string} | null} push What a browser needs to subscribe.
 * @property {string[]} topics Those that the web app offers.
 * @property {string | null} emergency_number
 */

/** @type {Site} */
export const site = JSON.parse(document.body.dataset.site ?? '{}');
