// How each tracker app is set up for a device.
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';

/**
 * @typedef {object} Instructions
 * @property {string} [link] It opens the app and sets it up.
 * @property {string} text What to enter by hand.
 * @property {string} advice
 */

const ownTracksHTTPMode = 3;
const ownTracksSignificantChanges = 1;
const traccarHeartbeatSeconds = 900;

/** @param {Api.Registered} device @returns {Instructions} */
function ownTracks({ id, secret }) {
  const url = `${site.url}/track/owntracks`;
  const settings = {
    _type: 'configuration',
    mode: ownTracksHTTPMode,
    url,
    auth: true,
    username: id,
    password: secret,
    deviceId: 'phone',
    monitoring: ownTracksSignificantChanges,
  };
  return {
    link: `owntracks:///config?inline=${encodeURIComponent(btoa(JSON.stringify(settings)))}`,
    text: `${url}\n${id}\n${secret}`,
    advice: t('First allow external configuration in the app’s settings. By hand, choose HTTP mode and enter this URL, user and password.'),
  };
}

/** @param {Api.Registered} device @returns {Instructions} */
function traccar({ secret }) {
  const url = `${site.url}/track/osmand`;
  const settings = new URLSearchParams({ url, id: secret, heartbeat: String(traccarHeartbeatSeconds) });
  return {
    link: `org.traccar.client://config?${settings}`,
    text: `${url}\n${secret}`,
    advice: t('Keep the heartbeat on, or a still phone goes silent. By hand, enter this URL and identifier.'),
  };
}

/** @param {Api.Registered} device @returns {Instructions} */
function osmAnd({ secret }) {
  return {
    text: `${site.url}/track/osmand?id=${secret}&lat={0}&lon={1}&timestamp={2}&accuracy={3}&speed_ms={5}&batt={11}`,
    advice: t('Enter this as the web address for online tracking. It reports only while a trip is being recorded.'),
  };
}

/** @param {Api.Registered} device @returns {Instructions} */
function overland({ secret }) {
  return { text: `${site.url}/track/overland\n${secret}`, advice: t('Enter this endpoint and access token.') };
}

/** @type {Record<string, (device: Api.Registered) => Instructions>} */
export const trackerApps = { OwnTracks: ownTracks, 'Traccar Client': traccar, OsmAnd: osmAnd, Overland: overland };
