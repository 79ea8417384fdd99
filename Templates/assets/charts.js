import { h, number } from './dom.js';

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Element[]} children */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
  element.append(...children);
  return element;
}

/** @param {number[]} values The newest last. @param {number} slots @param {string} label */
export function barChart(values, slots, label) {
  const top = Math.max(10, ...values);
  const bars = values.map((value, index) => {
    const height = Math.max(1, (100 * value) / top);
    return svg('rect', { x: slots - values.length + index, y: 100 - height, width: 0.8, height });
  });
  return h('div', { class: 'bars' }, h('small', {}, `${number(Math.round(top))}/s`),
    svg('svg', { viewBox: `0 0 ${slots} 100`, preserveAspectRatio: 'none', role: 'img', 'aria-label': label }, ...bars));
}

/** @param {number[][]} points Each is metres along and metres high. @param {string} label */
export function profileChart(points, label) {
  const heights = points.map(([, height]) => height);
  const [low, high, length] = [Math.min(...heights), Math.max(...heights), Math.max(1, points[points.length - 1][0])];
  const line = points.map(([along, height]) => `${(1000 * along) / length},${90 - (85 * (height - low)) / Math.max(10, high - low)}`);
  return h('div', { class: 'bars' }, h('small', {}, `${number(Math.round(low))}–${number(Math.round(high))} m`),
    svg('svg', { viewBox: '0 0 1000 100', preserveAspectRatio: 'none', role: 'img', 'aria-label': label }, svg('polygon', { points: `0,100 ${line.join(' ')} 1000,100` })));
}

/** @param {{name: string, value: number, text: string}[]} parts The legend has every figure, so the colours add nothing. */
export function pieChart(parts) {
  const total = parts.reduce((sum, part) => sum + part.value, 0);
  let start = 0;
  const slices = parts.map(({ value }, index) => {
    const share = (100 * value) / total;
    start += share;
    return svg('circle', {
      class: `slice c${index % 6}`, r: 100, pathLength: 100, 'stroke-dasharray': `${share} 100`, 'stroke-dashoffset': share - start,
    });
  });
  return h('div', { class: 'pie' }, svg('svg', { viewBox: '-200 -200 400 400', 'aria-hidden': 'true' }, ...slices),
    h('ol', {}, parts.map(({ name, value, text }, index) =>
      h('li', { class: `c${index % 6}` }, h('strong', {}, name), ` ${text} (${Math.round((100 * value) / total)}%)`))));
}
