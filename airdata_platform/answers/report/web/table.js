// Tables. A column has a `label`, a `value` (a row's key, or a function of the row) and a `format`.

import { indexBy, isKnown } from "./data.js";
import { html } from "./dom.js";
import { asText, asWhole } from "./format.js";

export function tableColumn(label, value, format = asText) {
  return { label, value: typeof value === "function" ? value : (row) => row[value], format };
}

/** A column for each series, and a row for each `day` that any of their points has. `dayColumn` comes first. */
export function seriesTable(dayColumn, series, format) {
  const pointsByDay = series.map(({ points }) => indexBy(points, "day"));
  const days = [...new Set(pointsByDay.flatMap((points) => [...points.keys()]))].sort();
  const rows = days.map((day) => ({ day, points: pointsByDay.map((points) => points.get(day)) }));
  const columns = series.map(({ name }, index) => tableColumn(name, (row) => row.points[index]?.value, format));
  return { columns: [dayColumn, ...columns], rows };
}

/** The columns that have a value in some row. */
export function filledColumns({ columns, rows }) {
  return columns.filter((column) => column && rows.some((row) => isKnown(column.value(row))));
}

/** The table's first `limit` rows, and a button for the rest. With `onChoice`, each row's first cell chooses it. */
export function tableOf(table, title, limit) {
  const columns = filledColumns(table);
  const isNumeric = (column) => table.rows.some((row) => typeof column.value(row) === "number");
  const classes = columns.map((column) => (isNumeric(column) ? "number" : null));

  function cell(row, column, index) {
    const text = column.format(column.value(row), row);
    if (index) return html("td", { class: classes[index] }, text);
    const click = () => table.onChoice(row);
    return html("th", { scope: "row" }, table.onChoice ? html("button", { type: "button", click }, text) : text);
  }

  function line(row) {
    return html(
      "tr",
      {},
      columns.map((column, index) => cell(row, column, index)),
    );
  }

  function showAll() {
    for (const row of table.rows.slice(limit)) body.append(line(row));
    holder.focus({ preventScroll: true });
    more.remove();
  }

  const headings = columns.map((column, index) => html("th", { scope: "col", class: classes[index] }, column.label));
  const body = html("tbody", {}, table.rows.slice(0, limit).map(line));
  const grid = html("table", {}, html("thead", {}, html("tr", {}, headings)), body);
  const holder = html("div", { class: "scroll", tabindex: 0, role: "region", "aria-label": `${title}: table` }, grid);
  const label = `Show all ${asWhole(table.rows.length)} rows`;
  const more = html("button", { type: "button", class: "more", click: showAll }, label);
  return html("div", {}, holder, table.rows.length > limit && more);
}
