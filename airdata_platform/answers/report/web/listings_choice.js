// What is chosen in the part on Airbnb listings, and the rows that go with it.

import { choose, chosen } from "./address.js";
import { controlBar, picker, searchBox } from "./controls.js";
import { indexBy, isKnown, REPORT, unpack } from "./data.js";
import { asDay } from "./format.js";
import { MEASURES, measured } from "./listings_measures.js";

const ANY_ROOM = { id: "", name: "All room types" };
const NOTHING = { id: null, name: "Nothing" };

/** A city or one of its areas, with its markets for a room type by snapshot. `layer` is null for a whole city. */
export async function marketsOf(city, layer, area, room) {
  const rows = await unpack((layer ?? city).markets[room.id]);
  const markets = indexBy(layer ? rows.filter((row) => row.area === area.id) : rows, "snapshot_date");
  const wholes = indexBy(await unpack(city.markets[ANY_ROOM.id]), "snapshot_date");
  const value = (measure, day) => {
    const isKnownForRoom = wholes.has(day) && !(room.id && measure.group === "Turnover");
    return isKnownForRoom ? measured(measure, markets.get(day), wholes.get(day)) : null;
  };
  return { name: layer ? area.name : city.name, city, markets, wholes, value };
}

/** The measures for which this city, layer and room type have any figure. */
function measuresHeld(wholes, layerRows, room) {
  const usesLicences = wholes.some((row) => row.license_given || isKnown(row.unlicensed_short_term));
  return MEASURES.filter((measure) => {
    if (measure.isOfLicences && !usesLicences) return false;
    if (measure.group === "Turnover" && room.id) return false;
    return (measure.isRate ? layerRows : wholes).some((row) => isKnown(row[measure.of ?? measure.id]));
  });
}

function comparisonsFor(city, layer, area) {
  const cities = REPORT.airbnb.cities.filter((other) => other !== city || area.id !== null);
  const areas = layer.areas.filter((other) => other.id !== area.id);
  return [
    NOTHING,
    ...cities.map((other) => ({ id: `city:${other.id}`, name: other.name, group: "Cities", city: other })),
    ...areas.map((other) => ({ id: `area:${other.id}`, name: other.name, group: layer.name, area: other })),
  ];
}

export async function listingsChoice() {
  const city = chosen("city", REPORT.airbnb.cities);
  const snapshots = city.snapshots.toReversed().map((snapshot) => ({
    ...snapshot,
    id: snapshot.snapshot_date,
    name: asDay(snapshot.snapshot_date) + (snapshot.looks_partial ? " (partial)" : ""),
  }));
  const snapshot = chosen("snapshot", snapshots, indexBy(snapshots, "id").get(city.current));
  const layers = city.layers.map((layer) => ({ ...layer, name: layer.id ?? "Neighbourhoods" }));
  const layer = chosen("layer", layers);
  const rooms = Object.keys(city.markets).map((id) => (id ? { id, name: id } : ANY_ROOM));
  const room = chosen("room", rooms, ANY_ROOM);
  const areas = [{ id: null, name: `All of ${city.name}` }, ...layer.areas];
  const area = chosen("area", areas);
  const comparisons = comparisonsFor(city, layer, area);
  const comparison = chosen("compare", comparisons);

  const isWholeCity = area.id === null;
  const layerRows = await unpack(layer.markets[room.id]);
  const measures = measuresHeld(await unpack(city.markets[ANY_ROOM.id]), layerRows, room);
  const here = await marketsOf(city, isWholeCity ? null : layer, area, room);
  const other =
    comparison.id && (await marketsOf(comparison.city ?? city, comparison.area ? layer : null, comparison.area, room));
  const options = { snapshots, layers, rooms, areas, comparisons, measures };
  const measure = chosen("measure", measures);
  return { options, city, snapshot, layer, room, area, comparison, measure, isWholeCity, layerRows, here, other };
}

export function listingsControls({ options, city, snapshot, layer, room, area, comparison, measure }) {
  const ofAreas = ["area", "compare", "zoom"];
  return controlBar(
    picker("City", "city", REPORT.airbnb.cities, city, ["snapshot", "layer", ...ofAreas]),
    picker("Snapshot", "snapshot", options.snapshots, snapshot),
    picker("Room type", "room", options.rooms, room),
    picker("Measure", "measure", options.measures, measure),
    picker("Layer", "layer", options.layers, layer, ofAreas),
    picker("Area", "area", options.areas, area),
    searchBox("Find an area", layer.areas, (found) => choose({ area: found.id })),
    picker("Compare with", "compare", options.comparisons, comparison),
  );
}

/** A card's subject: `place`, the room type if one is chosen, and `more`. */
export function listingsSubject(choice, place, ...more) {
  return [place, choice.room.id, ...more].filter(Boolean).join(" · ");
}

/** "Boston", or "Dorchester, Boston". */
export function placeTitle({ city, area, isWholeCity }) {
  return isWholeCity ? city.name : `${area.name}, ${city.name}`;
}
