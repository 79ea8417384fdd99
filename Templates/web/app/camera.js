// The camera's picture, with a marker over each goal.
import { fill, h, warning } from '../shared/dom.js';
import { button } from '../shared/forms.js';
import { t } from '../shared/language.js';
import { onLeave } from '../shared/views.js';
import { currentAttitude } from './compass.js';
import { bearing, degrees, distance, radians, turn } from './geodesy.js';
import { distanceWords } from './place-lines.js';

/** Browsers do not tell a lens's angle. This is half of a usual phone's, across and down the shown picture. */
const halfViewDegrees = 26;
/** Further goals are hidden behind other things, so only their direction is marked. */
const visibleMetres = 100;
const eyeHeightMetres = 1.5;
/** Per cent of the picture that markers keep clear of its edges. */
const margin = 12;

export const openCamera = () => navigator.mediaDevices.getUserMedia({ video: { facingMode: 'environment' } });

/** @param {MediaStream} stream */
export const closeCamera = (stream) => stream.getTracks().forEach((track) => track.stop());

/**
 * Per cent from the picture's start, for an angle from its middle.
 * @param {number} angle
 */
function offset(angle) {
  const seen = Math.max(-halfViewDegrees, Math.min(halfViewDegrees, angle));
  const share = Math.tan(radians(seen)) / Math.tan(radians(halfViewDegrees));
  return Math.max(margin, Math.min(100 - margin, 50 + 50 * share));
}

/**
 * @param {Api.Point & {name: string}} goal
 * @param {Api.Point} here
 * @param {import('./compass.js').Attitude} attitude
 */
function markerOf(goal, here, { heading, pitch }) {
  const metres = distance(here, goal);
  const aside = turn(heading, bearing(here, goal));
  const isInView = Math.abs(aside) <= halfViewDegrees;
  const stands = isInView && metres <= visibleMetres;
  const pointer = isInView ? '↑' : '→←'[Number(aside < 0)];
  const words = [h('strong', {}, goal.name), `${stands ? '' : pointer} ${distanceWords(metres)}`];
  const marker = h('div', { class: stands ? 'marker pin' : 'marker direction' }, words);
  const belowHorizon = degrees(Math.atan2(eyeHeightMetres, metres));
  marker.style.left = `${offset(aside)}%`;
  if (stands) marker.style.top = `${offset(pitch + belowHorizon)}%`;
  return { marker, isInView };
}

export function cameraView() {
  const video = h('video', { autoplay: true, playsinline: true, 'aria-hidden': 'true' });
  video.muted = true;
  const markers = h('div', { 'aria-hidden': 'true' });
  const picture = h('div', { class: 'camera', hidden: true }, video, markers);
  const problem = h('div', { role: 'status' });
  /** @type {MediaStream | undefined} */
  let stream;
  let isLeft = false;

  function close() {
    if (stream) closeCamera(stream);
    stream = undefined;
  }

  async function toggle() {
    fill(problem);
    try {
      if (stream) close();
      else stream = await openCamera();
    } catch {
      fill(problem, warning(t('The camera is not available. Follow the arrow and the map.')));
    }
    if (isLeft) close();
    video.srcObject = stream ?? null;
    picture.hidden = !stream;
    opener.ariaPressed = String(Boolean(stream));
  }

  /** @param {(Api.Point & {name: string})[]} goals The chosen one first. @param {Api.Point | undefined} here */
  function mark(goals, here) {
    const attitude = currentAttitude();
    if (!stream) return;
    if (!here || !attitude) {
      fill(markers, h('div', { class: 'marker direction' }, t('Markers need a position and a compass.')));
      return;
    }
    // Only the chosen goal is pointed to from the edge. It is drawn last, above the others.
    const all = goals.map((goal) => markerOf(goal, here, attitude));
    const shown = all.filter(({ isInView }, index) => isInView || index === 0);
    shown[0]?.marker.classList.add('chosen');
    fill(markers, shown.map(({ marker }) => marker).reverse());
  }

  const opener = button(t('Camera'), toggle);
  opener.ariaPressed = 'false';
  onLeave(() => {
    isLeft = true;
    close();
  });
  return { element: h('div', {}, problem, picture), opener, mark };
}
