// The card with the map of a city's stations.

import { choose } from "./address.js";
import { chooseStation } from "./air_choice.js";
import { AIR_BASES, lacksVerdict } from "./air_periods.js";
import { creditOf, joinedCredits, unpack } from "./data.js";
import { colourClasses, HEAT, highlightOf, NO_VALUE } from "./drawing.js";
import { asTenths, asWhole, counted, sentences } from "./format.js";
import { highestFirst } from "./ranking_chart.js";
import { onGround, stationCamera, stationMap } from "./station_map.js";
import { tableColumn } from "./table.js";

function stationOnMap({ place, station, comparison, summaries, verdicts }, classes, each) {
  const [summary, verdict] = [summaries.get(each.id), verdicts.get(each.id)];
  const isChosen = each.id === station.id;
  const isDoubtful = summary && summary.doubtful > summary.days / 2;
  const lines = () => [
    each.name,
    each.isMonitor && "An official monitor",
    ...(summary?.bases ?? []).map(
      ({ basis, mean, days }) => `${AIR_BASES[basis]} mean: ${asTenths(mean)} µg/m³, of ${counted(days, "day")}`,
    ),
    !summary && "No daily mean",
    verdict?.id && `${verdict.name}, in ${verdict.when}`,
  ];
  return {
    ...each,
    ...onGround(place.map, each),
    summary,
    verdict,
    value: isDoubtful ? null : summary?.best.mean,
    colour: isDoubtful ? "white" : classes.colourOf(summary?.best.mean),
    isChosen,
    isCompared: comparison.place === place && comparison.station === each.id,
    lines,
    onChoice: () => choose({ station: isChosen ? null : each.id, near: null }),
  };
}

function stationsTable(stations) {
  const columns = [
    tableColumn("Station", "name"),
    tableColumn("Mean, µg/m³", ({ summary }) => summary && Number(summary.best.mean.toFixed(4)), asTenths),
    tableColumn("Values", ({ summary }) => summary?.best.basis),
    tableColumn("Days", ({ summary }) => summary?.best.days, asWhole),
    tableColumn("Days over", ({ summary }) => (summary && !lacksVerdict(summary) ? summary.over : null), asWhole),
    tableColumn("Verdict", ({ verdict }) => verdict?.name),
  ];
  return { columns, rows: highestFirst(stations), onChoice: (row) => chooseStation(row.id) };
}

export async function stationMapCard(choice) {
  const { place, pollutant, period, nearest, spot } = choice;
  if (!choice.stations.length) return null;
  const classes = colourClasses(pollutant.steps, HEAT, asWhole);
  const stations = choice.stations.map((each) => stationOnMap(choice, classes, each));
  const own = stations.find((each) => each.isChosen);
  const has = (colour) => stations.some((each) => each.colour === colour);
  const legend = [
    ...classes.entries,
    has("white") && { name: "known to be wrong", colour: "white" },
    has(NO_VALUE) && { name: "no daily mean", colour: NO_VALUE },
    own && { name: "chosen", colour: highlightOf(own), isOutline: true },
    stations.some((each) => each.isCompared) && {
      name: "compared",
      colour: highlightOf({ isCompared: true }),
      isOutline: true,
    },
  ].filter(Boolean);
  const { tools, ...camera } = stationCamera(place.map, own);
  const map = {
    ground: place.map,
    shapes: await unpack(place.map.shapes),
    stations,
    spot: spot && { ...spot, ...onGround(place.map, spot) },
    link: nearest && [own, stations.find((each) => each.id === nearest.key)],
    legend,
    ...camera,
  };
  const [hasMonitors, hasSensors] = [place.monitors.length > 0, stations.some((each) => !each.isMonitor)];
  return {
    key: "stations",
    title: `Mean ${pollutant.inText} by station, µg/m³`,
    subject: `${place.name} · ${period.name}`,
    note: sentences(
      hasMonitors && hasSensors && "Squares are official monitors. Dots are sensors, calibrated where they can be.",
      !hasMonitors && "Raw values of low-cost sensors.",
      stations.length > 1 && "Each mean is of the station’s own days, so they compare only roughly.",
      stations.length > 1 && "Stations that would overlap are moved apart.",
      "Drag the map, or press Shift and an arrow key, to move it.",
    ),
    credit: joinedCredits(hasSensors && place.credits.sensors, place.credits.monitors, creditOf(place.outlines_from)),
    table: stationsTable(stations),
    tools,
    draw: (width) => stationMap(map, width),
  };
}
