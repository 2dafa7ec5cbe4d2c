// A calendar with a row for each month that has data, and a cell for each day.

import { svg } from "./dom.js";
import { labelAt, legendOf, pictureOf } from "./drawing.js";
import { asShortMonth } from "./format.js";

const MONTH_NAME_WIDTH = 64;
const CALENDAR_TOP = 18;

/** `days` are in order, and each has a `day`, a `colour` and `lines`. One that `isMarked` gets a dot. */
export function calendarChart(days, legendEntries, width) {
  const months = [...new Set(days.map(({ day }) => day.slice(0, 7)))];
  const cellWidth = (width - MONTH_NAME_WIDTH) / 31;
  const cellHeight = months.length > 18 ? 14 : 20;
  const centreX = (date) => MONTH_NAME_WIDTH + (date - 0.5) * cellWidth;
  const centreY = (month) => CALENDAR_TOP + (months.indexOf(month) + 0.5) * cellHeight;
  const cells = (firstDate, count, month, paint) =>
    svg("rect", {
      x: centreX(firstDate) - cellWidth / 2 + 0.5,
      y: centreY(month) - cellHeight / 2 + 0.5,
      width: count * cellWidth - 1,
      height: cellHeight - 1,
      ...paint,
    });

  const marks = [1, 5, 10, 15, 20, 25, 30].map((date) =>
    labelAt(centreX(date), 7, String(date), { "text-anchor": "middle", "font-size": 11 }),
  );
  for (const month of months) {
    const length = new Date(Date.UTC(Number(month.slice(0, 4)), Number(month.slice(5)), 0)).getUTCDate();
    marks.push(labelAt(0, centreY(month), asShortMonth(`${month}-01`), { "font-size": 11 }));
    marks.push(cells(1, length, month, { fill: "#f3f4f6" }));
  }
  const stops = days.map(({ day, colour, lines, isMarked }) => {
    const [month, date] = [day.slice(0, 7), Number(day.slice(8))];
    const stop = { x: centreX(date), y: centreY(month), lines, shape: cells(date, 1, month, { fill: colour }) };
    marks.push(stop.shape);
    if (isMarked) marks.push(svg("circle", { class: "over", cx: stop.x, cy: stop.y, r: 2, fill: "white" }));
    return stop;
  });
  const legend = legendOf(legendEntries, width, CALENDAR_TOP + months.length * cellHeight + 8);
  return { picture: pictureOf(width, legend.bottom, marks, legend.marks), stops, distance: Math.hypot, reach: 14 };
}
