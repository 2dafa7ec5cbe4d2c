// The cards on the days and years of a city or a station.

import { AIR_BASES } from "./air_periods.js";
import { asDistance } from "./air_search.js";
import { DAY_AXIS } from "./axes.js";
import { calendarChart } from "./calendar_chart.js";
import { indexBy, isKnown } from "./data.js";
import { colourClasses, HEAT, inPlaceColours, NO_VALUE, SERIES_COLOURS } from "./drawing.js";
import { asDay, asHundredths, asShort, asTenths, asWhole, counted, sentences } from "./format.js";
import { hasValues, seriesChart } from "./series_chart.js";
import { seriesTable, tableColumn } from "./table.js";

const CALENDAR_MONTHS = 30;
const SHOWS_8_HOURS = "Each day shows its highest 8 hours.";
const SHOWS_BEST = "Each day shows its best value: official, or else calibrated, or else raw.";
const BASIS_COLOURS = { raw: SERIES_COLOURS[0], calibrated: SERIES_COLOURS[1], official: SERIES_COLOURS[2] };
const LIMIT_WORDS = {
  year: "Mean of the year",
  "peak season": "Mean of the highest six months",
  day: "Daily mean",
  hour: "Hourly mean",
  "highest hour": "A day’s highest hour",
  "highest 8 hours": "A day’s highest 8 hours",
};

/** The value that is held against WHO's daily guideline. */
function decidingValue(day, pollutant) {
  return day[pollutant.judgedBy ?? `${day.basis}_mean`];
}

function daysTable({ here, nearest, station }) {
  const atMonitor = indexBy(nearest?.days ?? [], "local_date");
  const columns = [
    tableColumn("Day", "local_date", asDay),
    ...Object.keys(BASIS_COLOURS).map((basis) => tableColumn(`${AIR_BASES[basis]}, µg/m³`, `${basis}_mean`, asTenths)),
    tableColumn("Highest 8 hours, µg/m³", "highest_8_hours", asTenths),
    nearest && tableColumn(`${nearest.name}, µg/m³`, (day) => atMonitor.get(day.local_date)?.official_mean, asTenths),
    !station.id && tableColumn("Stations", "stations", asWhole),
    tableColumn("Over the guideline", (day) => ["no", "yes"][day.is_over] ?? "no verdict"),
    tableColumn("Value that decides", (day) => {
      if (!isKnown(day.is_over)) return "none";
      return isKnown(day.highest_8_hours) ? "highest 8 hours" : day.basis;
    }),
  ];
  return { columns, rows: here.days };
}

function dailySeries(name, days, value, colour) {
  const points = days.map((day) => ({ day: day.local_date, x: Date.parse(day.local_date), value: value(day) }));
  return { name, points, colour };
}

/** A line for each basis, and for the nearest monitor on the days from the station's first to its last. */
function ownLines({ here, nearest, pollutant }) {
  const [first, last] = [here.days[0].local_date, here.days.at(-1).local_date];
  const beside = nearest?.days.filter((day) => day.local_date >= first && day.local_date <= last);
  const lines = Object.entries(BASIS_COLOURS).map(([basis, colour]) => {
    const name = pollutant.judgedBy ? "Daily mean" : AIR_BASES[basis];
    return dailySeries(name, here.days, (day) => day[`${basis}_mean`], colour);
  });
  const monitorName = nearest && `${nearest.name}, a monitor ${asDistance(nearest.km)} away`;
  return [
    dailySeries("Highest 8 hours", here.days, (day) => day.highest_8_hours, SERIES_COLOURS[0]),
    ...lines,
    ...(nearest ? [dailySeries(monitorName, beside, (day) => day.official_mean, BASIS_COLOURS.official)] : []),
  ].filter(hasValues);
}

export function dailyCard(choice) {
  const { here, other, pollutant, guideline, subject } = choice;
  const best = ({ name, days }) => dailySeries(name, days, (day) => decidingValue(day, pollutant));
  const series = other ? inPlaceColours([here, other].map(best)) : ownLines(choice);
  const chart = {
    series,
    guideline: { value: guideline, name: `WHO’s daily guideline, ${guideline}` },
    axis: DAY_AXIS,
    unit: "µg/m³",
    format: asTenths,
  };
  return {
    key: "daily",
    title: `${pollutant.name} per day`,
    subject,
    isWide: true,
    empty: !series.some(hasValues) && "No day has this figure.",
    note: sentences(
      other && (pollutant.judgedBy ? SHOWS_8_HOURS : SHOWS_BEST),
      other && !other.days.length && `${other.name} has no day in this period.`,
      series.length === 1 && `${series[0].name} values.`,
      "A day needs 18 sound hours. The line breaks where a day has no mean.",
    ),
    table: other ? seriesTable(tableColumn("Day", "day", asDay), series, asTenths) : daysTable(choice),
    draw: (width) => seriesChart(chart, width),
  };
}

export function calendarCard(choice) {
  const { here, pollutant, guideline, subject } = choice;
  const classes = colourClasses(pollutant.steps, HEAT, asWhole);
  const table = daysTable(choice);
  const months = [...new Set(here.days.map((day) => day.local_date.slice(0, 7)))];
  const days = here.days.filter((day) => day.local_date >= (months.at(-CALENDAR_MONTHS) ?? ""));
  const cells = days.map((day) => {
    const cellsOfRow = table.columns.filter((column) => column && isKnown(column.value(day)));
    const text = (column) => column.format(column.value(day));
    const lines = () => cellsOfRow.map((column, index) => (index ? `${column.label}: ${text(column)}` : text(column)));
    // The verdict is on the value before it was rounded, so a day that shows the limit itself may be over it.
    const value = Math.max(decidingValue(day, pollutant), day.is_over ? guideline + 0.01 : 0);
    const colour = isKnown(day.is_over) ? classes.colourOf(value) : NO_VALUE;
    return { day: day.local_date, colour, isMarked: day.is_over, lines };
  });
  const hasUnjudged = days.some((day) => !isKnown(day.is_over));
  const legend = [...classes.entries, ...(hasUnjudged ? [{ name: "no verdict", colour: NO_VALUE }] : [])];
  return {
    key: "calendar",
    title: `${pollutant.name} day by day, µg/m³`,
    subject,
    note: sentences(
      pollutant.judgedBy && SHOWS_8_HOURS,
      `A dot marks a day over WHO’s guideline of ${guideline} µg/m³.`,
      days.some((day) => day.basis !== days[0].basis) && SHOWS_BEST,
      months.length > CALENDAR_MONTHS
        ? `These are the last ${CALENDAR_MONTHS} months with data. Choose a period for the others.`
        : "Months without data are not drawn.",
    ),
    table,
    draw: (width) => calendarChart(cells, legend, width),
  };
}

function limitVerdict(limit) {
  if (!isKnown(limit.is_breached))
    return limit.why_null.includes("sensor") ? "None: sensor is wrong" : "None: too few days";
  const words = (isBreached) => (isBreached ? "Over" : "Within");
  if (!isKnown(limit.is_breached_over_three_years)) {
    return words(limit.is_breached) + (limit.three_year_statistic ? " †" : "");
  }
  return `${words(limit.is_breached)}; over three years, ${words(limit.is_breached_over_three_years).toLowerCase()}`;
}

export function limitsCard({ tables, here, station, period, pollutant, subjectOf }) {
  const isAnnual = (limit) => limit.period === "year";
  const standardOrder = (limit) => (limit.standard.startsWith("WHO") ? 0 : 1);
  const rows = tables.limits
    .filter((limit) => limit.station === here.key && period.touches(limit.year))
    .sort((one, other) => other.year - one.year || standardOrder(one) - standardOrder(other));
  if (!rows.length) return null;
  const measured = (value, limit) => {
    if (!isKnown(value)) return "–";
    return isAnnual(limit)
      ? `${asHundredths(value)} µg/m³`
      : `${counted(value, limit.statistic === "hour" ? "hour" : "day")} over`;
  };
  const columns = [
    tableColumn("Year and standard", (limit) => `${limit.year}, ${limit.standard}`),
    tableColumn("Applies to", (limit) => LIMIT_WORDS[limit.statistic] ?? limit.statistic),
    tableColumn("Limit, µg/m³", "limit_value", asShort),
    tableColumn("Measured", "measured", measured),
    tableColumn("Allowed over", "allowed", asWhole),
    tableColumn("Verdict", limitVerdict),
    tableColumn("Values", "basis"),
    tableColumn("Days judged", "days", asWhole),
  ];
  return {
    key: "limits",
    title: `${pollutant.name} against guidelines and legal limits`,
    subject: subjectOf("Whole years"),
    isWide: true,
    note: sentences(
      !station.isMonitor && "The law applies to single monitors, so this proves neither a breach nor compliance.",
      "Every standard is shown, whether or not it holds in this country.",
      rows.some((limit) => limitVerdict(limit).endsWith("days")) &&
        "A verdict needs three quarters of the year’s days.",
      rows.some((limit) => limitVerdict(limit).endsWith("†")) && "† The law averages three years. This is one alone.",
    ),
    table: { columns, rows },
    rowsShown: 2 * rows.filter((limit) => limit.year === rows[0].year).length,
  };
}
