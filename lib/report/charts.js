// Rates with their intervals, as SVG. A rate is {k, n, rate, ci}, as in a summary record.

const CHART = {width: 340, right: 14, ticks: [0, 0.25, 0.5, 0.75, 1]};

/** A model's points differ in shape as well as in colour. */
const SHAPES = [
  'M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0', 'M-3.6-3.6h7.2v7.2h-7.2z', 'M0-5l4.8 8.4h-9.6z',
  'M0-5l5 5l-5 5l-5-5z', 'M0 5l4.8-8.4h-9.6z',
];
const COLOURS = 6;

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const percent = (share, places = 0) => `${(share * 100).toFixed(places)}%`;
const interval = ({ci}) => (ci ? `${(ci[0] * 100).toFixed(1)}–${percent(ci[1], 1)}` : '');
const tooltip = (name, rate) => svg('title', {},
  `${name}: ${percent(rate.rate, 1)} (${number(rate.k)} of ${number(rate.n)}) ${interval(rate)}`);

const series = (index, ...children) => svg('g', {class: `series-${index % COLOURS}`}, children);
const point = (index, x, y) =>
  svg('path', {class: 'point', d: SHAPES[index % SHAPES.length], transform: `translate(${x} ${y})`});
const line = (kind, x1, y1, x2, y2) => svg('line', {class: kind, x1, y1, x2, y2});
const caption = (x, y, anchor, text) => svg('text', {x, y, 'text-anchor': anchor}, text);

function figure(title, height, ...children) {
  return html('figure', {}, html('figcaption', {}, title),
    svg('svg', {viewBox: `0 0 ${CHART.width} ${height}`, role: 'img', 'aria-label': title},
      children));
}

/** `rows` are {name, rate}, one for each model. */
function chartByModel(title, rows) {
  const left = 14;
  const rowHeight = 38;
  const bottom = rows.length * rowHeight + 4;
  const x = (share) => left + share * (CHART.width - left - CHART.right - 4);
  const axis = CHART.ticks.map((tick) => [
    line('grid', x(tick), 0, x(tick), bottom),
    caption(x(tick), bottom + 15, 'middle', percent(tick)),
  ]);
  const marks = rows.map(({name, rate}, index) => {
    const y = index * rowHeight + 28;
    return series(index,
      svg('text', {class: 'name', x: left + 4, y: y - 11}, name.slice(0, 36),
        svg('tspan', {dx: 6}, rate.n ? percent(rate.rate) : 'no pairs')),
      rate.n && [
        tooltip(name, rate),
        line('stem', x(0), y, x(rate.rate), y),
        line('interval', x(rate.ci[0]), y, x(rate.ci[1]), y),
        point(index, x(rate.rate), y),
      ]);
  });
  return figure(title, bottom + 20, axis, marks);
}

/** `lines` are {name, rates}, with a rate or nothing for each of `depths`, evenly spaced. */
function chartByDepth(title, depths, lines) {
  const [left, top, bottom] = [38, 8, 188];
  const slot = (CHART.width - left - 4) / depths.length;
  const x = (column) => left + (column + 0.5) * slot;
  const y = (share) => bottom - share * (bottom - top);
  const labelEvery = Math.ceil(depths.length / 10);
  const axes = [
    CHART.ticks.map((tick) => [
      line('grid', left, y(tick), CHART.width - 4, y(tick)),
      caption(left - 6, y(tick) + 4, 'end', percent(tick)),
    ]),
    depths.map((depth, i) => i % labelEvery === 0 && caption(x(i), bottom + 16, 'middle', depth)),
    caption((left + CHART.width) / 2, bottom + 33, 'middle', 'Search depth (cap on tool calls)'),
  ];
  const marks = lines.map(({name, rates}, index) => {
    // Side by side, so that one interval does not hide another.
    const shift = (index - (lines.length - 1) / 2) * Math.min(6, slot / 2 / lines.length);
    const spots = rates.flatMap((rate, i) => (rate?.n ? [{rate, i, at: x(i) + shift}] : []));
    return series(index,
      svg('polyline', {points: spots.map(({rate, at}) => `${at},${y(rate.rate)}`).join(' ')}),
      spots.map(({rate, i, at}) => svg('g', {},
        tooltip(`${name}, depth ${depths[i]}`, rate),
        line('interval', at, y(rate.ci[0]), at, y(rate.ci[1])),
        point(index, at, y(rate.rate)))));
  });
  return figure(title, bottom + 38, axes, marks);
}

function legend(names) {
  return html('ul.legend', {}, names.map((name, index) => html('li', {},
    svg('svg', {viewBox: '-6 -6 12 12', 'aria-hidden': 'true'}, series(index, point(index, 0, 0))),
    name)));
}
