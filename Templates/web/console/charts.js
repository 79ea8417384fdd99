// Draws charts in SVG. Each has its own units, which the style sheet stretches to fit.
import { h } from '../shared/dom.js';
import { number } from '../shared/format.js';

const chartHeight = 100;

/** A chart's scale spans at least this much, so that small changes look small. */
const smallestRange = 10;

const profileWidth = 1000;
const profileLowestY = 90;
const profileHighestY = 5;

/** The style sheet has this many colours for slices. */
const colourCount = 6;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Element[]} children */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {{scale: string, width: number, label: string}} chart @param {Element[]} shapes */
function stretchedChart({ scale, width, label }, shapes) {
  const viewBox = `0 0 ${width} ${chartHeight}`;
  const picture = svg('svg', { viewBox, preserveAspectRatio: 'none', role: 'img', 'aria-label': label }, ...shapes);
  return h('div', { class: 'bars' }, h('small', {}, scale), picture);
}

/**
 * @param {number[]} rates So many a second, the newest last.
 * @param {number} slots How many bars fit.
 * @param {string} label
 */
export function barChart(rates, slots, label) {
  const top = Math.max(smallestRange, ...rates);
  const bars = rates.map((rate, index) => {
    const height = Math.max(1, (chartHeight * rate) / top);
    return svg('rect', { x: slots - rates.length + index, y: chartHeight - height, width: 0.8, height });
  });
  return stretchedChart({ scale: `${number(Math.round(top))}/s`, width: slots, label }, bars);
}

/** @param {{along: number, height: number}[]} points In metres. @param {string} label */
export function profileChart(points, label) {
  const heights = points.map(({ height }) => height);
  const low = Math.min(...heights);
  const high = Math.max(...heights);
  const range = Math.max(smallestRange, high - low);
  const length = Math.max(1, points[points.length - 1].along);
  const line = points.map(({ along, height }) => {
    const x = (profileWidth * along) / length;
    const y = profileLowestY - ((profileLowestY - profileHighestY) * (height - low)) / range;
    return `${x},${y}`;
  });
  const ground = svg('polygon', { points: `0,${chartHeight} ${line.join(' ')} ${profileWidth},${chartHeight}` });
  const scale = `${number(Math.round(low))}–${number(Math.round(high))} m`;
  return stretchedChart({ scale, width: profileWidth, label }, [ground]);
}

/**
 * The legend has every figure, so the picture is hidden from screen readers.
 * @param {{name: string, value: number, text: string}[]} parts
 */
export function pieChart(parts) {
  const total = parts.reduce((sum, part) => sum + part.value, 0);
  const slices = [];
  const legend = [];
  let percentBefore = 0;
  for (const [index, { name, value, text }] of parts.entries()) {
    const percent = (100 * value) / total;
    const colour = `c${index % colourCount}`;
    // A slice is one dash of a circle's thick outline.
    const dash = { 'stroke-dasharray': `${percent} 100`, 'stroke-dashoffset': -percentBefore };
    slices.push(svg('circle', { class: `slice ${colour}`, r: 100, pathLength: 100, ...dash }));
    legend.push(h('li', { class: colour }, h('strong', {}, name), ` ${text} (${Math.round(percent)}%)`));
    percentBefore += percent;
  }
  const picture = svg('svg', { viewBox: '-200 -200 400 400', 'aria-hidden': 'true' }, ...slices);
  return h('div', { class: 'pie' }, picture, h('ol', {}, legend));
}
