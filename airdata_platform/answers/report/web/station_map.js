// A map of stations, which can be zoomed and panned. Those that would cover each other are moved apart.

import { choose, chosenPair } from "./address.js";
import { svg } from "./dom.js";
import { highlightOf, INK, legendOf, MUTED, pictureOf, shortened, textWidth } from "./drawing.js";
import { MAP_HEIGHT, mapLabel, scaleBar, zoomOf } from "./map_chart.js";

const STATION_ZOOMS = ["1", "2", "4", "8", "16", "32", "64"].map((id) => ({ id }));
const STATION_MAP_NAMES = 18;
const RINGS_TRIED = 4;

/** Where something with a `latitude` and a `longitude` lies on the ground's grid. */
export function onGround({ bounds: [west, south, east, north], width, height }, { latitude, longitude }) {
  return { x: ((longitude - west) / (east - west)) * width, y: ((north - latitude) / (north - south)) * height };
}

/** The map's `zoom`, the `centre` that it was panned to or else zooms on `focus`, and the `tools` that change them. */
export function stationCamera(ground, focus) {
  const { zoom, tools } = zoomOf("air-zoom", STATION_ZOOMS, { "air-centre": null });
  const panned = chosenPair("air-centre");
  const isOnGround = focus && focus.x >= 0 && focus.x <= ground.width && focus.y >= 0 && focus.y <= ground.height;
  const followed = focus && (zoom > 1 || !isOnGround) ? focus : { x: ground.width / 2, y: ground.height / 2 };
  return { zoom, tools, centre: panned ? { x: panned[0], y: panned[1] } : followed };
}

/** A position for each of the `points`: its own, or else the nearest that is `gap` away from those before it. */
function spreadOut(points, gap) {
  const cells = new Map();
  const cellOf = (x, y) => 4096 * Math.floor(x / gap) + Math.floor(y / gap);
  const sides = [-gap, 0, gap];
  const isClear = ({ x, y }) =>
    sides.every((right) =>
      sides.every((down) =>
        (cells.get(cellOf(x + right, y + down)) ?? []).every((it) => Math.hypot(it.x - x, it.y - y) > 0.95 * gap),
      ),
    );
  const offsets = [[0, 0]];
  for (let ring = 1; ring <= RINGS_TRIED; ring++) {
    for (let step = 0; step < 6 * ring; step++) {
      const angle = (step * Math.PI) / (3 * ring);
      offsets.push([ring * gap * Math.cos(angle), ring * gap * Math.sin(angle)]);
    }
  }
  return points.map((point) => {
    const moved = ([right, down]) => ({ x: point.x + right, y: point.y + down });
    const free = offsets.find((offset) => isClear(moved(offset)));
    if (!free) return point;
    const position = moved(free);
    const cell = cellOf(position.x, position.y);
    cells.set(cell, [...(cells.get(cell) ?? []), position]);
    return position;
  });
}

/** A square for a monitor and a dot for a sensor, with a ring if it is chosen or compared. */
function stationMarks(station, { x, y }, radius) {
  const outline = (size, paint) =>
    station.isMonitor
      ? svg("rect", { x: x - size, y: y - size, width: 2 * size, height: 2 * size, ...paint })
      : svg("circle", { cx: x, cy: y, r: size, ...paint });
  const paint = { class: "station", fill: station.colour, stroke: INK, "stroke-width": station.isMonitor ? 1.6 : 0.8 };
  const colour = highlightOf(station);
  const ring = { class: "highlight", fill: "none", stroke: colour, "stroke-width": 3, "pointer-events": "none" };
  return { shape: outline(radius, paint), ring: colour && outline(radius + 3.5, ring) };
}

/** The `names`, the most important first, as many as fit without covering each other or the `taken` boxes. */
function freeNames(names, taken, { width, height }) {
  const marks = [];
  for (const { name, x, y, isBeside } of names) {
    const text = shortened(name, 220);
    const half = textWidth(text) / 2 + 2;
    const sides = [
      { x, y: y - 18 },
      { x, y: y + 18 },
      { x: x + half + 10, y },
      { x: x - half - 10, y },
    ];
    const isFree = (at) =>
      at.x > half &&
      at.x < width - half &&
      at.y > 8 &&
      at.y < height - 28 &&
      taken.every((box) => Math.abs(box.x - at.x) > box.half + half || Math.abs(box.y - at.y) > 13);
    const at = (isBeside ? sides : [{ x, y }, ...sides]).find(isFree);
    if (!at) continue;
    taken.push({ ...at, half });
    const paint = { fill: isBeside ? INK : MUTED, "font-style": isBeside ? null : "italic" };
    marks.push(mapLabel(at.x, at.y, text, { ...paint, "text-anchor": "middle" }));
    if (marks.length === STATION_MAP_NAMES) break;
  }
  return marks;
}

/**
 * `map` has the `ground` and its `shapes`, the `stations` as stops with a `colour`, a `legend`, a `zoom` and a `centre`.
 * It may have the `spot` that was searched for, and a `link` between two stations. All have an `x` and a `y`.
 */
export function stationMap({ ground, shapes, stations, spot, link, legend, zoom, centre }, width) {
  const height = Math.round(Math.min(MAP_HEIGHT, 1.1 * width));
  const scale = zoom * Math.min(width / ground.width, height / ground.height);
  const [left, top] = [width / 2 - centre.x * scale, height / 2 - centre.y * scale];
  const onScreen = (point) => ({ ...point, x: left + point.x * scale, y: top + point.y * scale });
  const isInSight = ({ x, y }) => x > 0 && x < width && y > 0 && y < height;

  const visible = stations.map(onScreen).filter(isInSight);
  const isCrowded = visible.length > 60;
  const radius = isCrowded ? 4 : 7;
  const positions = spreadOut(visible, 2 * radius + 2);
  const stops = visible.map((station, index) => {
    const { x, y } = positions[index];
    return { ...station, x, y, from: station, ...stationMarks(station, { x, y }, radius) };
  });
  const segment = (from, to) => `M${from.x} ${from.y}L${to.x} ${to.y}`;
  const ties = stops.map((stop) => segment(stop.from, stop)).join("");
  const cross = spot && onScreen(spot);

  const named = stops.filter((stop) => highlightOf(stop) || stop.isMonitor);
  named.sort((one, other) => Boolean(highlightOf(other)) - Boolean(highlightOf(one)));
  const names = [
    ...[cross, ...named].filter(Boolean).map((each) => ({ ...each, isBeside: true })),
    ...[...ground.places, ...shapes.toSorted((one, other) => other.width - one.width)]
      .map((each) => onScreen({ name: each.area, ...each }))
      .filter((each) => isInSight(each) && each.name !== spot?.name),
  ];
  const taken = (isCrowded ? named : stops).map(({ x, y }) => ({ x, y, half: radius }));
  const sliding = svg(
    "g",
    {},
    svg(
      "g",
      { transform: `translate(${left} ${top}) scale(${scale})`, fill: "#e3e8ec", stroke: "white" },
      shapes.map(({ path }) => svg("path", { d: path, "fill-rule": "evenodd", "vector-effect": "non-scaling-stroke" })),
    ),
    svg("path", { d: ties, stroke: MUTED, "stroke-width": 0.7 }),
    link && svg("path", { class: "link", d: segment(...link.map(onScreen)), stroke: INK, "stroke-dasharray": "3 3" }),
    stops.map((stop) => stop.shape),
    stops.map((stop) => stop.ring),
    svg(
      "g",
      { "pointer-events": "none" },
      cross &&
        svg("path", { class: "spot", d: `M${cross.x - 7} ${cross.y}h14m-7 -7v14`, stroke: INK, "stroke-width": 2 }),
      freeNames(names, taken, { width, height }),
    ),
  );
  const background = svg("rect", { width, height, rx: 6, fill: "#f3f5f7" });
  const clipped = svg("svg", { width, height }, background, sliding, scaleBar(ground.steps_per_km * scale, height));
  const key = legendOf(legend, width, height + 6);
  const pan = (right, down) =>
    choose({ "air-centre": [centre.x - right / scale, centre.y - down / scale].map((at) => at.toFixed(1)).join() });
  return {
    picture: pictureOf(width, key.bottom, clipped, key.marks),
    stops,
    distance: Math.hypot,
    reach: 24,
    sliding,
    onPan: pan,
    // Until it is zoomed, a finger that crosses the map scrolls the page.
    isZoomed: zoom > 1,
  };
}
