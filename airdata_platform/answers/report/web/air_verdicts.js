// Whether each station can be trusted, in plain words, and the cards that list it.

import { groupBy, indexBy } from "./data.js";
import { asMonth, asWhole, counted, sentences } from "./format.js";
import { tableColumn } from "./table.js";

// The verdicts of `sensor_health` and of `monitor_check`, the gravest first.
const SENSOR_VERDICTS = [
  { id: "faulty", name: "Faulty", says: "is faulty", isWarning: true },
  { id: "reads low", name: "Reads low", says: "reads low", isWarning: true, isDeparture: true },
  { id: "reads high", name: "Reads high", says: "reads high", isWarning: true, isDeparture: true },
  { id: "erratic", name: "Erratic", says: "is erratic", isWarning: true, isDeparture: true },
  { id: "often peaks", name: "Often peaks", says: "often has short peaks of its own" },
  { id: "brief fault", name: "Brief fault", says: "had a brief fault" },
  { id: "sound", name: "Sound", says: "agrees with its neighbours" },
  { id: "cannot judge", name: "Not checked", says: "could not be checked" },
];
const MONITOR_VERDICTS = [
  { id: "shifted", name: "Clock seems wrong", says: "seems to have a wrong clock", isWarning: true },
  { id: "disagrees", name: "Disagrees", says: "disagrees with the stations around it", isWarning: true },
  { id: "agrees", name: "Agrees", says: "agrees with another monitor" },
  { id: "unconfirmed", name: "Not confirmed", says: "has nothing against it, though no other monitor confirms it" },
];
const FLAG_WORDS = {
  stuck: "It repeats one value",
  dead: "It reads next to nothing",
  too_low: "Far below the others",
  too_high: "Far above the others",
  local_peak: "A short peak of its own",
  disputed: "It and the only other disagree",
};
const WHY_NOT_CALIBRATED = {
  "no monitor nearby": "no monitor is near enough",
  "monitor disagrees": "its monitor disagrees with the others",
  "monitor is shifted in time": "its monitor’s clock seems wrong",
  "too few hours": "it shares too few hours with a monitor",
  "poor fit": "it does not follow a monitor closely enough",
  "no better than raw": "that would bring it no closer to the monitor",
  "pooled model does not help": "the other sensors’ correction does not help",
  "reads unlike its neighbours": "it reads unlike its neighbours",
};

/** The gravest of the verdicts in `rows`, with the rows that have it as `found`. */
function gravestVerdict(verdicts, rows) {
  const verdict = verdicts.find(({ id }) => rows.some((row) => row.verdict === id));
  return verdict && { ...verdict, found: rows.filter((row) => row.verdict === verdict.id) };
}

function sensorVerdict(rows, pollutant) {
  const verdict = gravestVerdict(SENSOR_VERDICTS, rows);
  if (!verdict) return null;
  const months = (some) => new Set(some.map((row) => row.month)).size;
  const latest = verdict.found.at(-1);
  const [count, all] = [months(verdict.found), months(rows)];
  const every = [asMonth(latest.month), "both months"][all - 1] ?? `all ${all} months`;
  const when = count === all ? every : `${count} of ${all} months`;
  const why = all === 1 ? `The reason: ${latest.reason}.` : `In ${asMonth(latest.month)}: ${latest.reason}.`;
  const ifSound = count < all && "In the others it could not be checked.";
  const who = new Set(rows.map((row) => row.sensor)).size > 1 && verdict.isWarning ? "A sensor here" : "This sensor";
  // A verdict is the gravest of both sizes of particle, so it may not be about the one that is shown.
  const isOfOtherSize = verdict.isDeparture && verdict.found.every((row) => !row[`${pollutant.id}_is_wrong`]);
  const ofSize = isOfOtherSize ? ` in ${pollutant.id === "pm10" ? "PM2.5" : "PM10"} only` : "";
  return {
    ...verdict,
    name: verdict.name + ofSize,
    when,
    headline: `${who} ${verdict.says}${ofSize && `${ofSize},`} in ${when}.`,
    why: verdict.id === "sound" ? ifSound : why,
  };
}

function monitorVerdict(rows, pollutant) {
  const verdict = gravestVerdict(MONITOR_VERDICTS, rows);
  if (!verdict) {
    const why = pollutant.isParticles ? "Its values are as published." : "Only its particles are checked.";
    return { name: "Not checked", headline: "This is an official monitor.", why };
  }
  const when = verdict.found.map((row) => row.year).join(", ");
  const late = verdict.found.at(-1).hours_late;
  const why = sentences(
    late && `Its times seem ${counted(Math.abs(late), "hour")} ${late > 0 ? "late" : "early"}.`,
    verdict.isWarning && "Its values still count, but it corrects no sensor.",
  );
  return { ...verdict, when, headline: `This official monitor ${verdict.says} (${when}).`, why };
}

/** By station, its verdict in the period: a `name`, `when` it holds, a `headline`, `why`, and maybe `isWarning`. */
export function stationVerdicts(stations, tables, period, pollutant) {
  const months = tables.health.filter((row) => period.has(row.month));
  const years = tables.monitor_checks.filter((row) => period.touches(row.year));
  const [health, checks] = [groupBy(months, "station"), groupBy(years, "station")];
  const verdictOf = ({ id, isMonitor }) =>
    isMonitor ? monitorVerdict(checks.get(id) ?? [], pollutant) : sensorVerdict(health.get(id) ?? [], pollutant);
  return new Map(stations.map((station) => [station.id, verdictOf(station)]));
}

export function calibrationInWords({ tables, station }) {
  const model = tables.calibrations.find((row) => row.station === station.id);
  if (!model) return null;
  if (!model.is_used) return `It is not calibrated, since ${WHY_NOT_CALIBRATED[model.reason] ?? model.reason}.`;
  return model.is_pooled
    ? "It is calibrated like the other sensors of its type that stand near monitors."
    : `It is calibrated against ${model.monitor}.`;
}

/** A station's verdict in each month, or those of a city's stations, the gravest first. */
export function verdictsCard({ tables, stations, station, verdicts, period, subject }, onChoice) {
  const card = { key: "verdicts", subject, rowsShown: 8 };
  const note = "A sensor is compared with the others in its city, and they may all be wrong together.";
  if (station.id) {
    const rows = tables.health.filter((row) => row.station === station.id && period.has(row.month)).toReversed();
    const names = indexBy(SENSOR_VERDICTS, "id");
    const columns = [
      tableColumn("Month", "month", asMonth),
      tableColumn("Sensor", "sensor"),
      tableColumn("Verdict", (row) => names.get(row.verdict)?.name ?? row.verdict),
      tableColumn("Why", "reason"),
    ];
    return rows.length > 0 && { ...card, title: "Can this sensor be trusted?", note, table: { columns, rows } };
  }
  const order = [...SENSOR_VERDICTS, ...MONITOR_VERDICTS].map(({ id }) => id);
  const rows = stations
    .map((each) => ({ ...each, verdict: verdicts.get(each.id) }))
    .filter(({ verdict }) => verdict?.id)
    .map((row) => ({ ...row, gravity: order.indexOf(row.verdict.id) - (row.verdict.isWarning ? order.length : 0) }))
    .sort((one, other) => one.gravity - other.gravity);
  const columns = [
    tableColumn("Station", "name"),
    tableColumn("Gravest verdict", (row) => row.verdict.name),
    tableColumn("In", (row) => row.verdict.when),
  ];
  const table = { columns, rows, onChoice: (row) => onChoice(row.id) };
  const hasSensors = rows.some((row) => !row.isMonitor);
  return rows.length > 0 && { ...card, title: "Can the stations be trusted?", note: hasSensors && note, table };
}

export function leftOutCard({ tables, stations, station, period, subject }) {
  const names = indexBy(stations, "id");
  const bySensor = new Map();
  for (const row of tables.flags) {
    if ((station.id && row.station !== station.id) || !period.has(row.month)) continue;
    const key = `${row.station} ${row.sensor} ${row.flag}`;
    bySensor.set(key, { ...row, days: row.days + (bySensor.get(key)?.days ?? 0) });
  }
  const rows = [...bySensor.values()].sort((one, other) => other.days - one.days);
  if (!rows.length) return null;
  const columns = [
    tableColumn("Station", (row) => names.get(row.station)?.name),
    tableColumn("Sensor", (row) => (names.get(row.station)?.name.endsWith(`(${row.sensor})`) ? null : row.sensor)),
    tableColumn("Why", (row) => FLAG_WORDS[row.flag] ?? row.flag),
    tableColumn("Days", "days", asWhole),
  ];
  return {
    key: "left-out",
    title: "Days left out",
    subject,
    note: "The city’s figures go without these days. A short peak still counts for its own station.",
    table: { columns, rows },
    rowsShown: 8,
  };
}
