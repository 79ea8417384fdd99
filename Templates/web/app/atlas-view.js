// Draws something from the places and guides as soon as they are there.
import { live, onLeave } from '../shared/views.js';
import { currentAtlas, loadAtlas } from './bundle.js';

/**
 * @param {(atlas: import('./bundle.js').Atlas) => import('../shared/dom.js').Child} draw
 * @param {{drawsOnce?: boolean}} options A view that renews itself is not drawn again when the places change.
 */
export function atlasView(draw, { drawsOnce } = {}) {
  let changes = 0;
  const view = live(() => loadAtlas().then(() => changes), () => draw(currentAtlas()));
  function redraw() {
    if (!drawsOnce) changes += 1;
    view.reload();
  }
  addEventListener('atlas', redraw);
  onLeave(() => removeEventListener('atlas', redraw));
  return view;
}
