// The period that is chosen, and each station's figures in it.

import { chosen } from "./address.js";
import { groupBy, indexBy } from "./data.js";
import { asMonth } from "./format.js";

const ALL_DAYS = { id: null, name: "All days" };

/** The kinds of value from best to worst, by the name that the warehouse gives a `basis`. */
export const AIR_BASES = { official: "Official", calibrated: "Calibrated", raw: "Raw" };

/** A year, a month or a run of either, among the `months` (their first days) that have data. */
export function chosenPeriod(months) {
  const ids = (length) => [...new Set(months.map((month) => month.slice(0, length)))].sort();
  const years = ids(4).map((id) => ({ id, name: id, group: "Years" }));
  const monthOptions = ids(7).map((id) => ({ id, name: asMonth(id), group: "Months" }));
  const starts = [ALL_DAYS, ...years.toReversed(), ...monthOptions.toReversed()];
  const start = chosen("period", starts);
  const later = starts.filter(({ id, group }) => group === start.group && id > start.id).toReversed();
  const ends = [start, ...later].map(({ id, name }) => ({ id, name }));
  const end = chosen("until", ends);
  const [first, last] = start.id ? [start.id, end.id] : [years[0]?.id ?? "", years.at(-1)?.id ?? ""];
  return {
    starts,
    start,
    ends,
    end,
    name: end.id === start.id ? start.name : `${start.name} to ${end.name}`,
    /** The year that it lies in, if it lies in one. */
    year: first.slice(0, 4) === last.slice(0, 4) ? Number(first.slice(0, 4)) : null,
    isWholeYears: first.length === 4,
    has: (day) => !start.id || (day >= first && day.slice(0, last.length) <= last),
    touches: (year) => !start.id || (String(year) >= first.slice(0, 4) && String(year) <= last.slice(0, 4)),
  };
}

function summaryOfMonths(months) {
  const total = (rows, count) => rows.reduce((sum, row) => sum + count(row), 0);
  const bases = Object.keys(AIR_BASES).flatMap((basis) => {
    const rows = months.filter((row) => row.basis === basis);
    const days = total(rows, (row) => row.days);
    const mean = total(rows, (row) => row.mean * row.days) / days;
    return days ? [{ basis, mean, days, best_days: total(rows, (row) => row.best_days) }] : [];
  });
  return {
    bases,
    best: bases.toSorted((one, other) => other.best_days - one.best_days)[0],
    days: total(months, (row) => row.best_days),
    judged: total(months, (row) => row.days_judged),
    over: total(months, (row) => row.days_over),
    doubtful: total(months, (row) => row.days_doubtful),
  };
}

/** The year's own rows replace the sums: a monitor's mean is of its hours, and an official year counts no other days. */
function summaryOfYear(summary, years, limits) {
  const byBasis = indexBy(years, "basis");
  const daily = limits.find(isDailyGuideline);
  return {
    ...summary,
    bases: summary.bases.map((each) => byBasis.get(each.basis) ?? each),
    best: years.find((row) => row.is_best) ?? summary.best,
    ...(daily && { judged: daily.days, over: daily.measured, countedOn: daily.basis }),
  };
}

export function isDailyGuideline(limit) {
  return limit.standard === "WHO 2021" && limit.period !== "year";
}

export function isAnnualGuideline(limit) {
  return limit.standard === "WHO 2021" && limit.period === "year";
}

/**
 * By station: its `bases`, each with a `mean` and `days`, and the `best` of them; and its `days`, of which some are
 * `judged`, `over` the daily guideline, or `doubtful`. `over` is null if the warehouse gives the year no count.
 */
export function stationSummaries({ months, years, limits }, period) {
  const ofYear = (rows) => rows.filter((row) => row.year === period.year);
  const [yearRows, limitRows] = [groupBy(ofYear(years), "station"), groupBy(ofYear(limits), "station")];
  const inPeriod = months.filter((row) => period.has(row.month));
  const summaries = new Map();
  for (const [station, rows] of groupBy(inPeriod, "station")) {
    const summary = summaryOfMonths(rows);
    const year = period.isWholeYears && yearRows.get(station);
    summaries.set(station, year ? summaryOfYear(summary, year, limitRows.get(station) ?? []) : summary);
  }
  return summaries;
}

/** Whether a count of days over the guideline would mislead, since most days have no verdict. */
export function lacksVerdict({ over, judged, doubtful }) {
  return over === null || !judged || (!over && doubtful > judged);
}
