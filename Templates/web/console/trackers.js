// How each tracker app is set up for a device.
import { t } from '../shared/language.js';
import { site } from '../shared/site.js';

/**
 * @typedef {object} Instructions
 * @property {string[]} steps
 * @property {string} [link] It opens the app and sets it up.
 * @property {string} text What to enter by hand.
 * @property {string} byHand Where to enter it.
 */

const ownTracksHTTPMode = 3;
/** The mode below it reports only after 500 m, which is too coarse for a safe zone. */
const ownTracksMoveMode = 2;
const reportSeconds = 60;
const reportMetres = 50;
const heartbeatMinutes = 15;

/** @param {string} app */
const install = (app) => t('Install {app} on their phone.', { app });
const scan = t('Scan the code with their phone, or open the link there.');
const allowAlways = t('Allow location “always”, and turn battery saving off for the app.');
const watchReadiness = t('Wait until Readiness, below, says that the tracker was heard.');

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
    monitoring: ownTracksMoveMode,
    // iOS reads the first two, and Android the others.
    locatorInterval: reportSeconds,
    locatorDisplacement: reportMetres,
    moveModeLocatorInterval: reportSeconds,
    ping: heartbeatMinutes,
  };
  const allowLinks = t('In its settings, allow external configuration.');
  return {
    steps: [install('OwnTracks'), allowLinks, scan, allowAlways, watchReadiness],
    link: `owntracks:///config?inline=${encodeURIComponent(btoa(JSON.stringify(settings)))}`,
    text: `${url}\n${id}\n${secret}`,
    byHand: t('By hand, choose HTTP mode and Move mode, and enter this URL, user and password.'),
  };
}

/** @param {Api.Registered} device @returns {Instructions} */
function traccarClient({ secret }) {
  const url = `${site.url}/track/osmand`;
  const settings = new URLSearchParams({
    url, id: secret, accuracy: 'high', distance: String(reportMetres), heartbeat: String(heartbeatMinutes * 60),
  });
  const turnOn = t('On its first screen, turn “Continuous tracking” on. The link does not do that.');
  return {
    steps: [install('Traccar Client'), scan, turnOn, allowAlways, watchReadiness],
    link: `org.traccar.client://config?${settings}`,
    text: `${url}\n${secret}`,
    byHand: t('Keep the heartbeat on, or a still phone goes silent. By hand, enter this URL and identifier.'),
  };
}

/** @param {Api.Registered} device @returns {Instructions} */
function osmAnd({ secret }) {
  return {
    steps: [install('OsmAnd'), t('Start recording a trip, with online tracking on.'), allowAlways, watchReadiness],
    text: `${site.url}/track/osmand?id=${secret}&lat={0}&lon={1}&timestamp={2}&accuracy={3}&speed_ms={5}&batt={11}`,
    byHand: t('Enter this as the web address for online tracking. It reports only while a trip is being recorded.'),
  };
}

/** @param {Api.Registered} device @returns {Instructions} */
function overland({ secret }) {
  return {
    steps: [install('Overland'), t('Turn tracking on in its settings.'), allowAlways, watchReadiness],
    text: `${site.url}/track/overland\n${secret}`,
    byHand: t('Enter this endpoint and access token.'),
  };
}

/** @param {Api.Registered} device @returns {Instructions} */
function traccarServer({ secret }) {
  const entries = { 'forward.type': 'json', 'forward.url': `${site.url}/track/traccar`, 'forward.retry.enable': true };
  const lines = Object.entries(entries).map(([key, value]) => `<entry key='${key}'>${value}</entry>`);
  return {
    steps: [
      t('In Traccar, give the watch an attribute named tocsinSecret, with the first line below as its value.'),
      t('Once for all watches, add the other lines to traccar.xml, and restart Traccar.'),
      watchReadiness,
    ],
    text: [secret, '', ...lines].join('\n'),
    byHand: t('This brings the watch’s positions, and its SOS, fall and strap alarms.'),
  };
}

/** @type {Record<string, (device: Api.Registered) => Instructions>} */
export const trackerApps = {
  'Traccar Client': traccarClient,
  OwnTracks: ownTracks,
  OsmAnd: osmAnd,
  Overland: overland,
  [t('A watch, through a Traccar server')]: traccarServer,
};
