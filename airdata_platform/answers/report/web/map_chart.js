// A map of areas. The `ground` comes from `maps.py`, with its positions on a grid that is scaled here.

import { choose, chosen } from "./address.js";
import { svg } from "./dom.js";
import { highlightOf, INK, labelAt, legendOf, MUTED, pictureOf, roundStep, shortened, textWidth } from "./drawing.js";
import { asShort } from "./format.js";

const ZOOMS = ["1", "2", "4", "8"].map((id) => ({ id }));
export const MAP_HEIGHT = 440;
const NAMES_SHOWN = 14;
const HALO = { stroke: "white", "stroke-width": 3, "stroke-linejoin": "round", "paint-order": "stroke" };

/** The zoom that the choice `name` holds, of some `zooms`, and its buttons. The widest also takes back `resets`. */
export function zoomOf(name, zooms = ZOOMS, resets = {}) {
  const position = zooms.indexOf(chosen(name, zooms));
  const zoomTo = (zoom) => zoom && choose(zoom === zooms[0] ? { [name]: null, ...resets } : { [name]: zoom.id });
  const tools = [
    { label: "Zoom in", click: () => zoomTo(zooms[position + 1]) },
    { label: "Zoom out", click: () => zoomTo(zooms[Math.max(0, position - 1)]) },
  ];
  return { zoom: Number(zooms[position].id), tools };
}

/** Small text with a white edge, which can be read on any colour. */
export function mapLabel(x, y, text, attributes = {}) {
  return labelAt(x, y, text, { ...HALO, "font-size": 11, ...attributes });
}

export function scaleBar(pixelsPerKm, height) {
  const km = roundStep(40 / pixelsPerKm);
  return [
    svg("path", { d: `M8 ${height - 12}v4h${km * pixelsPerKm}v-4`, fill: "none", stroke: MUTED }),
    mapLabel(12, height - 18, `${asShort(km)} km`),
  ];
}

function viewOf({ ground, zoom, centre }, width) {
  const height = Math.round(Math.max(220, Math.min(MAP_HEIGHT, (width * ground.height) / ground.width)));
  const scale = zoom * Math.min(width / ground.width, height / ground.height);
  const middle = (zoom > 1 && centre) || { x: ground.width / 2, y: ground.height / 2 };
  const [left, top] = [width / 2 - middle.x * scale, height / 2 - middle.y * scale];
  return {
    width,
    height,
    scale,
    transform: `translate(${left} ${top}) scale(${scale})`,
    place: (point) => ({ x: left + point.x * scale, y: top + point.y * scale }),
  };
}

/** Names in their order of importance, as many as fit without covering each other. */
function nameMarks(names, view) {
  const [marks, taken] = [[], []];
  for (const named of names) {
    const text = shortened(named.name, 140);
    const { x, y } = view.place(named);
    const half = textWidth(text) / 2 + 3;
    const isFree = (at) => taken.every((box) => Math.abs(box.x - x) > box.half + half || Math.abs(box.y - at) > 15);
    // The name of a small chosen area would hide its outline.
    const isSmallChoice = named.isChosen && named.width * view.scale < 3 * half;
    const at = (isSmallChoice ? [y - 20] : [y, y - 12, y + 12]).find(isFree);
    if (at === undefined || x < half || x > view.width - half || at < 8 || at > view.height - 8) continue;
    taken.push({ x, y: at, half });
    marks.push(mapLabel(x, at, text, { fill: INK, "text-anchor": "middle" }));
    if (marks.length === NAMES_SHOWN) break;
  }
  return marks;
}

/**
 * `map` has the `ground`, its `shapes` as stops with a `colour`, the `names` to write, `dots` in groups of one colour,
 * a `legend`, a `zoom` and its `centre`.
 */
export function mapChart(map, width) {
  const view = viewOf(map, width);
  const outline = (shape, paint) => svg("path", { d: shape.path, "vector-effect": "non-scaling-stroke", ...paint });
  const areas = map.shapes.map((shape) => outline(shape, { class: "area", fill: shape.colour }));
  const stops = map.shapes.map((shape, index) => ({ ...shape, ...view.place(shape), shape: areas[index] }));
  const highlights = map.shapes
    .filter(highlightOf)
    .flatMap((shape) => [
      outline(shape, { fill: "none", stroke: "white", "stroke-width": 5 }),
      outline(shape, { class: "highlight", fill: "none", stroke: highlightOf(shape), "stroke-width": 3 }),
    ]);
  const dots = map.dots.map(({ colour, points }) => {
    const path = points.map((point) => `M${point.x} ${point.y}h0`).join("");
    const paint = { stroke: colour, "stroke-width": 2 + Math.sqrt(map.zoom), "stroke-linecap": "round", opacity: 0.7 };
    return outline({ path }, { class: "dots", ...paint });
  });
  const edges = { stroke: "white", "stroke-width": areas.length > 300 ? 0.3 : 0.8, "stroke-linejoin": "round" };
  const overlay = { "pointer-events": "none" };
  const clipped = svg(
    "svg",
    { width, height: view.height },
    svg("rect", { width, height: view.height, rx: 6, fill: "#f6f7f8" }),
    svg("g", { transform: view.transform, "fill-rule": "evenodd", ...edges }, areas),
    svg("g", { transform: view.transform, "stroke-linejoin": "round", ...overlay }, dots, highlights),
    svg("g", overlay, nameMarks(map.names, view), scaleBar(map.ground.steps_per_km * view.scale, view.height)),
  );
  const outlined = map.shapes
    .filter(highlightOf)
    .map((shape) => ({ name: `${shape.isChosen ? "Chosen" : "Compared"}: ${shape.name}`, colour: highlightOf(shape) }));
  const legend = legendOf([...map.legend, ...outlined], width, view.height + 6);
  return { picture: pictureOf(width, legend.bottom, clipped, legend.marks), stops };
}
