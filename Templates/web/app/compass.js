// Which way the phone points, whether it lies flat, stands upright or is turned on its side.
import { onLeave } from '../shared/views.js';
import { azimuth, degrees, radians } from './geodesy.js';

/**
 * @typedef {object} Attitude
 * @property {number} heading Degrees clockwise from north.
 * @property {number} pitch Degrees by which the camera looks above the horizon.
 */

/** An edge of the screen that is tilted by over 60 degrees tells no direction. */
const shortestShadow = 0.5;

/** @type {Attitude | undefined} */
let attitude;
let hasAsked = false;

/**
 * The phone's three axes, each as east, north and up.
 * @param {number} alpha
 * @param {number} beta
 * @param {number} gamma
 */
function axes(alpha, beta, gamma) {
  const [sinA, sinB, sinG] = [alpha, beta, gamma].map((angle) => Math.sin(radians(angle)));
  const [cosA, cosB, cosG] = [alpha, beta, gamma].map((angle) => Math.cos(radians(angle)));
  return {
    right: [cosA * cosG - sinA * sinB * sinG, sinA * cosG + cosA * sinB * sinG, -cosB * sinG],
    top: [-sinA * cosB, cosA * cosB, sinB],
    camera: [-cosA * sinG - sinA * sinB * cosG, cosA * sinB * cosG - sinA * sinG, -cosB * cosG],
  };
}

/**
 * The screen's lower edge stays level from flat to upright, and its holder faces at a right angle to it.
 * @param {Browser.CompassEvent} event
 * @returns {Attitude | undefined}
 */
function attitudeOf({ alpha, beta, gamma, absolute, webkitCompassHeading }) {
  const screenAngle = screen.orientation?.angle ?? 0;
  const { right, top, camera } = axes(alpha ?? 0, beta ?? 0, gamma ?? 0);
  const pitch = degrees(Math.asin(Math.max(-1, Math.min(1, camera[2]))));
  // An iPhone's alpha starts anywhere, and it gives the heading by itself.
  if (webkitCompassHeading !== undefined && webkitCompassHeading >= 0) {
    return { heading: (webkitCompassHeading + screenAngle) % 360, pitch };
  }
  if (!absolute || alpha === null) return undefined;
  const turned = radians(screenAngle);
  const [east, north] = [0, 1].map((part) => right[part] * Math.cos(turned) - top[part] * Math.sin(turned));
  const isLevel = Math.hypot(east, north) >= shortestShadow;
  return { heading: isLevel ? azimuth(-north, east) : azimuth(camera[0], camera[1]), pitch };
}

/** It is missing until the phone has given one. */
export const currentAttitude = () => attitude;

/**
 * Until the page is left.
 * @param {() => void} onChange
 */
export function followCompass(onChange) {
  /** @param {Event} event */
  function note(event) {
    const read = attitudeOf(/** @type {Browser.CompassEvent} */ (event));
    if (!read) return;
    attitude = read;
    onChange();
  }
  for (const name of ['deviceorientationabsolute', 'deviceorientation']) {
    addEventListener(name, note);
    onLeave(() => removeEventListener(name, note));
  }
  onLeave(() => {
    attitude = undefined;
  });
}

/** @returns {{requestPermission?: () => Promise<string>} | undefined} */
const orientationEvents = () => Reflect.get(window, 'DeviceOrientationEvent');

/** An iPhone asks before it shares its compass, and only in answer to a touch. */
export const compassNeedsTouch = () => Boolean(orientationEvents()?.requestPermission) && !attitude && !hasAsked;

export function askForCompass() {
  hasAsked = true;
  return orientationEvents()?.requestPermission?.().catch(() => undefined);
}
