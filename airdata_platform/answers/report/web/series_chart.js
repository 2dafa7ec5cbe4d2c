// Lines or bars along an axis of time.
//
// A series has a `name` and `points`. A point has an `x` and a `value`, and may have a `low` and a `high`, and a
// `remark`. A line joins two points only if they are neighbours on the axis and of the same `run`, so it never bridges
// a gap in the data. A point that `isDoubtful` is hollow and stands alone.

import { valueTicks } from "./axes.js";
import { extent, groupBy, isKnown } from "./data.js";
import { svg } from "./dom.js";
import { GRID_LINE, INK, labelAt, legendOf, MUTED, pictureOf, SERIES_COLOURS, textWidth } from "./drawing.js";
import { asPercent, asShort, asWhole, sentences } from "./format.js";

const PLOT_TOP = 26;
const PLOT_BOTTOM = 226;
const TICK_WIDTH = 80;

function joinedRuns(points, step) {
  const runs = [];
  let before;
  for (const point of points.filter((each) => !each.isDoubtful)) {
    if (isKnown(point.value)) {
      const joins = before && isKnown(before.value) && point.x - before.x <= step && point.run === before.run;
      if (joins) runs.at(-1).push(point);
      else runs.push([point]);
    }
    before = point;
  }
  return runs;
}

function lineMarks({ points, colour }, scales, step) {
  const at = (point, key = "value") => `${scales.x(point.x).toFixed(1)} ${scales.y(point[key]).toFixed(1)}`;
  const path = (run, key) => run.map((point) => at(point, key)).join("L");
  const isSparse = points.length <= 40;
  const dot = (point) => {
    const fill = point.isDoubtful ? "white" : colour;
    return svg("circle", {
      cx: scales.x(point.x),
      cy: scales.y(point.value),
      r: isSparse ? 3 : 1,
      fill,
      stroke: colour,
    });
  };
  const runs = joinedRuns(points, step);
  const bands = runs
    .map((run) => run.filter((point) => isKnown(point.low)))
    .filter((run) => run.length > 1)
    .map((run) => `M${path(run, "high")}L${path(run.toReversed(), "low")}z`);
  const dotted = [
    ...runs.filter((run) => isSparse || run.length === 1).flat(),
    ...points.filter((point) => point.isDoubtful && isKnown(point.value)),
  ];
  const line = runs.map((run) => `M${path(run)}`).join("");
  return [
    svg("path", { d: bands.join(""), fill: colour, opacity: 0.15 }),
    svg("path", { class: "line", d: line, fill: "none", stroke: colour, "stroke-width": isSparse ? 2 : 1.25 }),
    ...dotted.map(dot),
  ];
}

function barMarks({ points, colour }, scales, position, count) {
  const width = scales.barWidth / count;
  return points
    .filter((point) => isKnown(point.value))
    .map((point) => {
      const [y, bottom] = extent([scales.y(point.value), scales.y(0)]);
      const x = scales.x(point.x) - scales.barWidth / 2 + position * width;
      return svg("rect", { class: "bar", x, y, width, height: bottom - y, fill: colour });
    });
}

function scalesOf(chart, points, width) {
  const values = points.flatMap((point) => [point.value, point.high]).filter(isKnown);
  const smallestStep = chart.format === asWhole ? 1 : 0.01;
  const levels = valueTicks(...extent([0, chart.guideline?.value ?? 0, ...values]), smallestStep);
  const levelText = chart.format === asPercent ? asPercent : asShort;
  const left = Math.max(...levels.map((level) => textWidth(levelText(level)))) + 8;
  const positions = [...new Set(points.map((point) => point.x))].sort((one, other) => one - other);
  const [first, last] = extent(positions);
  const [closest] = extent(positions.slice(1).map((x, index) => x - positions[index]));
  const slot = (width - left) / ((last - first) / closest + 1);
  const barWidth = Math.max(1, 0.8 * Math.min(56 * chart.series.length, slot));
  const inset = Math.max(10, chart.asBars ? slot / 2 : 0);
  const share = (x) => (last > first ? (x - first) / (last - first) : 0.5);
  return {
    x: (x) => left + inset + share(x) * (width - left - 2 * inset),
    y: (value) => PLOT_BOTTOM - ((value - levels[0]) / (levels.at(-1) - levels[0])) * (PLOT_BOTTOM - PLOT_TOP),
    ticks: chart.axis.ticks(first, last, Math.floor((width - left) / TICK_WIDTH)),
    levels,
    levelText,
    left,
    barWidth,
  };
}

function axisMarks(chart, scales, width) {
  const rule = (value, attributes) =>
    svg("line", { x1: scales.left, x2: width, y1: scales.y(value), y2: scales.y(value), ...attributes });
  const marks = [labelAt(0, 8, chart.unit)];
  for (const level of scales.levels) {
    marks.push(rule(level, { stroke: level ? GRID_LINE : MUTED }));
    marks.push(labelAt(scales.left - 6, scales.y(level), scales.levelText(level), { "text-anchor": "end" }));
  }
  for (const { x, text } of scales.ticks) {
    const half = textWidth(text) / 2;
    const middle = Math.max(half, Math.min(scales.x(x), width - half));
    marks.push(svg("path", { d: `M${scales.x(x)} ${PLOT_BOTTOM}v4`, stroke: MUTED }));
    marks.push(labelAt(middle, PLOT_BOTTOM + 14, text, { "text-anchor": "middle" }));
  }
  if (chart.guideline) {
    marks.push(rule(chart.guideline.value, { stroke: INK, "stroke-dasharray": "4 4" }));
    marks.push(labelAt(width, 8, `- - ${chart.guideline.name}`, { "text-anchor": "end", fill: INK }));
  }
  if (isKnown(chart.chosenX)) {
    const d = `M${scales.x(chart.chosenX)} ${PLOT_TOP}V${PLOT_BOTTOM}`;
    marks.push(svg("path", { d, stroke: MUTED, "stroke-dasharray": "2 3" }));
  }
  return marks;
}

function seriesStops(chart, series, scales) {
  const named = series.flatMap(({ name, points }) => points.map((point) => ({ name, ...point })));
  const known = named.filter((point) => isKnown(point.value));
  const line = (point) => sentences(`${point.name}: ${chart.format(point.value)}`, point.remark && `(${point.remark})`);
  return [...groupBy(known, "x")]
    .sort(([one], [other]) => one - other)
    .map(([x, points]) => ({
      x: scales.x(x),
      y: scales.y(Math.max(...points.map((point) => point.value))),
      lines: () => [chart.axis.name(x), ...points.map(line)],
      isChosen: x === chart.chosenX,
      onChoice: chart.onChoice && (() => chart.onChoice(x)),
    }));
}

export function hasValues({ points }) {
  return points.some((point) => isKnown(point.value));
}

/** `chart` has `series`, an `axis`, a `unit` and a `format`; and maybe `asBars`, `guideline`, `chosenX`, `onChoice`. */
export function seriesChart(chart, width) {
  const series = chart.series
    .map((each, index) => ({ colour: SERIES_COLOURS[index % SERIES_COLOURS.length], ...each }))
    .filter(hasValues);
  const points = series.flatMap((each) => each.points);
  const scales = scalesOf(chart, points, width);
  const marks = series.map((each, position) =>
    chart.asBars ? barMarks(each, scales, position, series.length) : lineMarks(each, scales, chart.axis.step),
  );
  const legend = legendOf(chart.series.length > 1 ? series : [], width, PLOT_BOTTOM + 26);
  return {
    picture: pictureOf(width, legend.bottom, axisMarks(chart, scales, width), marks.reverse(), legend.marks),
    stops: seriesStops(chart, series, scales),
    distance: Math.abs,
  };
}
