// The cards that follow the chosen city or area over time.

import { choose } from "./address.js";
import { MONTH_AXIS, SNAPSHOT_AXIS } from "./axes.js";
import { everyMonth, isKnown, unpack } from "./data.js";
import { inPlaceColours } from "./drawing.js";
import { asChange, asDay, asMonth, asWhole, sentences } from "./format.js";
import { listingsSubject, placeTitle } from "./listings_choice.js";
import { measureCalled, measureTitle } from "./listings_measures.js";
import { hasValues, seriesChart } from "./series_chart.js";
import { seriesTable, tableColumn } from "./table.js";

const ROOM_COUNTS = {
  entire_homes: "Entire homes",
  private_rooms: "Private rooms",
  shared_rooms: "Shared rooms",
  hotel_rooms: "Hotel rooms",
};
const PRICE_BASES = { list: "listed prices", quote: "quotes for a stay" };

/** A place's measure in each snapshot of its city. Money in another currency than `currency` is left out. */
function snapshotSeries(place, measure, currency, name = place.name) {
  const points = place.city.snapshots.map((snapshot) => {
    const day = snapshot.snapshot_date;
    const since = measure.id === "price_index" ? place.markets.get(day)?.price_index_since : null;
    const remarks = [
      snapshot.looks_partial && "looks partial",
      measure.isOfPrices && PRICE_BASES[snapshot.price_basis],
      since && `100 on ${asDay(since)}`,
      measure.group === "Turnover" && `since ${asDay(snapshot.compared_with)}`,
    ];
    return {
      day,
      x: Date.parse(day),
      value: measure.isMoney && snapshot.currency !== currency ? null : place.value(measure, day),
      run: measure.isOfPrices ? `${snapshot.price_basis} ${since}` : null,
      isDoubtful: snapshot.looks_partial,
      remark: remarks.filter(Boolean).join(", "),
    };
  });
  return { name, points };
}

function snapshotTable(series, format) {
  const table = seriesTable(tableColumn("Snapshot", "day", asDay), series, format);
  const remark = (row) => row.points.find((point) => isKnown(point?.value))?.remark || null;
  table.columns.push(tableColumn("Remark", remark));
  return table;
}

function snapshotCard(choice, { series, unit, format, note, asBars, ...card }) {
  const known = series.flatMap(({ points }) => points).filter((point) => isKnown(point.value));
  const ownDays = new Map(choice.city.snapshots.map(({ snapshot_date: day }) => [Date.parse(day), day]));
  const chart = {
    series,
    unit,
    format,
    asBars,
    axis: SNAPSHOT_AXIS,
    chosenX: Date.parse(choice.snapshot.id),
    onChoice: (x) => ownDays.has(x) && choose({ snapshot: ownDays.get(x) }),
  };
  return {
    subject: listingsSubject(choice, placeTitle(choice)),
    empty: !known.length && "No snapshot has this figure here.",
    note: sentences(
      !asBars && "Each dot is a snapshot, and nothing is known between them.",
      known.some((point) => point.isDoubtful) && "A hollow one looks partial.",
      note,
    ),
    table: snapshotTable(series, format),
    draw: (width) => seriesChart(chart, width),
    ...card,
  };
}

function priceNotes({ here, snapshot, city }) {
  const market = here.markets.get(snapshot.id);
  const hasIndex = isKnown(market?.price_index) && market.price_index_since !== snapshot.id;
  const bases = new Set(city.snapshots.map((each) => each.price_basis));
  return sentences(
    hasIndex &&
      `The median also moves with the mix of listings. The same listings in ${here.name} changed by ${asChange(market.price_index / 100 - 1)} from ${asDay(market.price_index_since)} to ${asDay(snapshot.id)}.`,
    bases.has("list") && bases.has("quote") && "Listed prices and quotes cannot be compared, so no line joins them.",
  );
}

/** A measure over time, beside the place that is chosen for comparison. */
export function trendCard(choice, measure, key) {
  const { here, other, snapshot } = choice;
  const places = [here, other].filter(Boolean);
  if (places.every((place) => place.city.snapshots.length < 2)) return null;
  const series = inPlaceColours(places.map((place) => snapshotSeries(place, measure, snapshot.currency)));
  const hasOtherMoney = places.some(({ city }) => city.snapshots.some((each) => each.currency !== snapshot.currency));
  const card = snapshotCard(choice, {
    key,
    title: `${measure.name} over time`,
    subject: listingsSubject(choice, other ? `${here.name} and ${other.name}` : placeTitle(choice)),
    series,
    unit: measureTitle(measure, snapshot),
    format: measure.format,
    asBars: measure.group === "Turnover",
    note: sentences(
      measure.note,
      measure.id === "median_price" && priceNotes(choice),
      measure.isMoney && hasOtherMoney && "Amounts in another currency are left out.",
    ),
  });
  if (card.empty && measure.isRate && choice.isWholeCity) card.empty = "Rates are for areas. Choose one to follow it.";
  return card;
}

export function roomTypesCard(choice) {
  if (choice.city.snapshots.length < 2 || choice.room.id) return null;
  const series = Object.entries(ROOM_COUNTS)
    .map(([id, name]) => snapshotSeries(choice.here, { id, isSum: true }, null, name))
    .filter(({ points }) => points.some((point) => point.value));
  if (series.length < 2) return null;
  return snapshotCard(choice, {
    key: "rooms",
    title: "Listings by room type",
    series,
    unit: "Listings",
    format: asWhole,
  });
}

export function turnoverCard(choice) {
  if (!choice.city.snapshots.some((snapshot) => snapshot.compared_with)) return null;
  const measures = ["listings_arrived", "listings_left", "listings_returned"].map(measureCalled);
  const series = measures.map((measure) => snapshotSeries(choice.here, measure, null, measure.name));
  const card = {
    key: "turnover",
    title: "Turnover",
    series,
    unit: "Listings",
    format: asWhole,
    note: measures[0].note,
  };
  if (choice.room.id) card.empty = "Turnover is counted for all room types together.";
  return snapshotCard(choice, { ...card, asBars: true });
}

/** Reviews are counted by neighbourhood and for all room types, so other choices get the nearest that there is. */
export async function reviewsCard(choice) {
  const { city, layer, area, comparison } = choice;
  const ofCity = await unpack(city.reviews);
  if (!ofCity.length) return null;
  const hasAreas = layer.id === null;

  async function reviewsOf(place, someArea) {
    const all = await unpack(place.reviews);
    const rows = someArea ? (await unpack(layer.reviews)).filter((row) => row.area === someArea.id) : all;
    const months = all.length ? everyMonth(rows, all[0].month, all.at(-1).month, { reviews: 0 }) : [];
    const points = months.map(({ month, reviews }) => ({ day: month, x: Date.parse(month), value: reviews }));
    return { name: (someArea ?? place).name, points };
  }

  const series = [await reviewsOf(city, hasAreas && !choice.isWholeCity ? area : null)];
  const isComparable = comparison.area ? hasAreas : comparison.city && (hasAreas || comparison.city !== city);
  if (isComparable) series.push(await reviewsOf(comparison.city ?? city, comparison.area));
  const held = inPlaceColours(series).filter(hasValues);
  return {
    key: "reviews",
    title: "Reviews per month",
    subject: `${held.map(({ name }) => name).join(" and ")} · all room types`,
    note: sentences(
      "Before the first snapshot, only listings that survived to it are counted.",
      !hasAreas && !choice.isWholeCity && "Reviews are not counted by the areas of this layer.",
    ),
    table: seriesTable(tableColumn("Month", "day", asMonth), held, asWhole),
    draw: (width) => seriesChart({ series: held, axis: MONTH_AXIS, unit: "Reviews", format: asWhole }, width),
  };
}
