// Axes. One along the bottom has a `name` for each position, `ticks`, and the `step` between neighbouring values.

import { roundStep } from "./drawing.js";
import { asDay, asMonth, asShortDay, asShortMonth, asYear, DAY_MS } from "./format.js";

const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/** Round values that reach from `low` or below to `high` or above. */
export function valueTicks(low, high, smallestStep) {
  const step = Math.max(smallestStep, roundStep((high - low || 1) / 5));
  const first = Math.floor(low / step);
  const last = Math.max(Math.ceil(high / step), first + 1);
  return Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step);
}

function monthTicks(first, last, room) {
  const span = (last - first) / DAY_MS / 30.4;
  const months =
    [1, 2, 3, 6].find((count) => span / count <= room) ?? 12 * roundStep(Math.max(1, span / 12 / (1.7 * room)));
  const ticks = [];
  const year = new Date(first).getUTCFullYear();
  for (let month = 0; Date.UTC(year, month) <= last; month += months) {
    const x = Date.UTC(year, month);
    if (x >= first) ticks.push({ x, text: months < 12 ? asShortMonth(x) : asYear(x) });
  }
  return ticks;
}

function dayTicks(first, last, room) {
  if (last - first > 70 * DAY_MS) return monthTicks(first, last, room);
  const step = DAY_MS * Math.max(1, Math.ceil((last - first) / DAY_MS / Math.max(1, room - 1)));
  const ticks = [];
  for (let x = first; x <= last; x += step) ticks.push({ x, text: asShortDay(x) });
  return ticks;
}

function countingTicks(text) {
  return (first, last, room) => {
    const every = Math.ceil((last - first + 1) / (2 * room));
    const positions = Array.from({ length: last - first + 1 }, (_, index) => first + index);
    return positions.filter((x) => (x - first) % every === 0).map((x) => ({ x, text: text(x) }));
  };
}

const hourName = (hour) => `${String(hour).padStart(2, "0")}:00`;

export const SNAPSHOT_AXIS = { name: asDay, ticks: dayTicks, step: Infinity };
export const DAY_AXIS = { name: asDay, ticks: dayTicks, step: DAY_MS };
export const MONTH_AXIS = { name: asMonth, ticks: monthTicks, step: 31 * DAY_MS };
export const HOUR_AXIS = { name: hourName, ticks: countingTicks(hourName), step: 1 };
export const WEEKDAY_AXIS = {
  name: (day) => WEEKDAYS[day - 1],
  ticks: (first, last) => countingTicks((day) => WEEKDAYS[day - 1].slice(0, 3))(first, last, 7),
  step: 1,
};
