// The banner that other sites frame. It tells the framing page its height, which is 0 while there is no alert.
import { keepRenewing } from './renewal.js';

const renewalSeconds = 10;

function tellHeight() {
  parent.postMessage({ tocsinHeight: Math.ceil(document.body.getBoundingClientRect().height) }, '*');
}

keepRenewing(renewalSeconds, tellHeight);
new ResizeObserver(tellHeight).observe(document.body);
