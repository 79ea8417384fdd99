// The page for a lobby's screen. The stream makes it quick, and its own requests show whether the server is there.
import { keepRenewing } from './renewal.js';

const renewalSeconds = 4;
/** The letters shrink by this factor until all fits, but not below the smallest scale. */
const shrinking = 0.92;
const smallestScale = 0.3;
/** A browser opens a stream again by itself, except after a refusal such as a proxy's. */
const reopenMilliseconds = 10000;

function fitToScreen() {
  const root = document.documentElement;
  let scale = 1;
  do {
    root.style.setProperty('--scale', String(scale));
    scale *= shrinking;
  } while (root.scrollHeight > root.clientHeight && scale > smallestScale);
}

/** A clock that runs shows that the screen has not frozen. */
function showClock() {
  const clock = /** @type {HTMLElement} */ (document.getElementById('clock'));
  clock.textContent = new Date().toLocaleTimeString(document.documentElement.lang);
}

const renew = keepRenewing(renewalSeconds, fitToScreen);

function listen() {
  const stream = new EventSource('/v1/stream');
  stream.addEventListener('message', () => {
    renew();
    // Another node's page can be a moment older than its stream.
    setTimeout(renew, 1000);
  });
  stream.addEventListener('error', () => {
    renew();
    if (stream.readyState === EventSource.CLOSED) setTimeout(listen, reopenMilliseconds);
  });
}

listen();
showClock();
setInterval(showClock, 1000);
addEventListener('resize', fitToScreen);
new MutationObserver(fitToScreen).observe(document.body, { subtree: true, attributeFilter: ['hidden'] });
