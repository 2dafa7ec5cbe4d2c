// What can be measured of Airbnb listings. A measure's `id` is its column in the market tables, unless it is a share
// `of` one. Its `base` is the count of the listings that it describes, and `fits` says for which segments it is offered.

import { isKnown } from "./data.js";
import { asPercent, asTenths, asWhole } from "./format.js";

export const ALL = "all";
const ENTIRE_HOME = "Entire home/apt";
export const WITHHELD = "withheld";
export const PRICE_BASES = { list: "listed prices", quote: "quotes for a stay" };
export const BASES_DIFFER = "Listed prices and quotes for a stay cannot be compared.";

const BASE_NAMES = {
  listings: "listings",
  short_let_homes: "short-let homes",
  priced_listings: "priced listings",
  short_term: "short-term listings",
};
const SHORT_LET = "Short-let homes are entire homes that can be booked for a short stay.";
const COMMERCIAL =
  "A short-let home is commercial if it is let over 90 nights a year (estimate), or its host has another.";
const INDEX =
  "Each step compares the listings that have a price in two snapshots in a row, so the listings behind it change. It begins again at 100 where too few can be compared.";
const TURNOVER =
  "Counted since the complete snapshot before. An area also counts listings that moved to or from another.";
const FOUND_LATE = "Arrivals that were found late had older reviews, so they were there before and are no growth.";

const hasHomes = ({ room }) => room === ALL || room === ENTIRE_HOME;
const hasShortLetHomes = (segment) => hasHomes(segment) && segment.stay !== "long";
const OF_SHORT_LETS = { base: "short_let_homes", fits: hasShortLetHomes };

/** For each count of a segment that has a rate and a range, the count of all the area's listings that equals it. */
export function ratedCounts(segment) {
  if (!hasShortLetHomes(segment)) return {};
  const homes = segment.stay === "short" ? "short_let_homes" : "entire_homes";
  const counts = { short_let_homes: "short_let_homes", commercial_homes: "commercial_homes", entire_homes: homes };
  if (segment.room === ENTIRE_HOME) counts.listings = homes;
  else if (segment.stay === ALL) counts.listings = "listings";
  return counts;
}

function measureGroup(group, shared, measures) {
  const usual = { group, format: asWhole, base: "listings", fits: () => true, ...shared };
  return measures.map(([id, name, more]) => ({ ...usual, id, name, ...more }));
}

function rateOf(count, name, more) {
  const fits = (segment) => count in ratedCounts(segment);
  return [`${count}_per_1000`, `${name} per 1,000 dwellings`, { count, fits, ...more }];
}

export const MEASURES = [
  ...measureGroup("Counts", {}, [
    ["short_let_homes", "Short-let homes", { ...OF_SHORT_LETS, note: SHORT_LET }],
    ["listings", "Listings"],
    ["entire_homes", "Entire homes", { fits: hasHomes }],
    [
      "entire_homes_share",
      "Share that are entire homes",
      { of: "entire_homes", format: asPercent, fits: ({ room }) => room === ALL },
    ],
    ["commercial_homes", "Commercial homes", { ...OF_SHORT_LETS, note: COMMERCIAL }],
    ["multi_host_share", "Share whose host has several", { of: "multi_host_listings", format: asPercent }],
    ["minimum_30_nights_or_more", "Listings with a minimum stay of 30 nights or more"],
  ]),
  ...measureGroup("Rates", { format: asTenths, isRate: true }, [
    rateOf("short_let_homes", "Short-let homes", { note: SHORT_LET }),
    rateOf("listings", "Listings"),
    rateOf("entire_homes", "Entire homes"),
    rateOf("commercial_homes", "Commercial homes", { base: "short_let_homes", note: COMMERCIAL }),
  ]),
  ...measureGroup("Prices", { base: "priced_listings" }, [
    ["median_price", "Median price per night", { isMoney: true, note: "Not adjusted for inflation." }],
    ["price_index", "Chained price index", { isIndex: true, format: asTenths, note: INDEX }],
  ]),
  ...measureGroup("Estimates", { note: "Estimated from reviews by Inside Airbnb’s model." }, [
    ["estimated_nights", "Estimated nights let in a year"],
    ["estimated_revenue", "Estimated revenue in a year", { isMoney: true, base: "priced_listings" }],
    ["short_let_homes_over_90_nights", "Short-let homes let over 90 nights (estimate)", OF_SHORT_LETS],
  ]),
  ...measureGroup("Licences", { note: "As hosts state it, unverified." }, [
    ["unlicensed_short_term", "Short-term listings that show no licence", { base: "short_term" }],
    ["license_given", "Listings that give a licence"],
    ["license_exempt", "Listings that claim an exemption"],
    ["license_blank", "Listings with an empty licence field", { note: "An empty field may be lawful." }],
  ]),
  ...measureGroup("Turnover", { note: TURNOVER, fits: ({ isAll }) => isAll }, [
    ["listings_arrived", "Listings that arrived"],
    ["listings_left", "Listings that left"],
    ["listings_returned", "Listings that came back"],
    ["listings_found_late", "Arrivals that were found late", { note: FOUND_LATE }],
  ]),
];

export function measureCalled(id) {
  return MEASURES.find((measure) => measure.id === id);
}

/** Whether a snapshot's files can support a measure at all. */
export function isGiven(measure, snapshot) {
  return snapshot.gives.includes(measure.count ?? measure.of ?? measure.id);
}

function whyNoFigure(measure, market) {
  const { snapshot, fewest } = market;
  if (measure.isRate && !("dwellings" in market)) return "for areas only";
  if (measure.isRate && market.why_null) return market.why_null;
  if (!isKnown(market.listings)) return market.why_null ?? "not counted";
  if (!isGiven(measure, snapshot)) return "not in this snapshot";
  const [behind, name] = [market[measure.base], BASE_NAMES[measure.base]];
  if (!behind) return `no ${name}`;
  if (behind < fewest) return `under ${fewest} ${name}`;
  return fewest > 1 && measure.id !== "median_price" ? WITHHELD : "not known";
}

/**
 * A measure of one market, which is a place's figures for a snapshot and a segment: its `value`, or else `why` it has
 * none. A layer's counts and rates have a `low` and a `high`, and an index has the day `since` which it runs.
 */
export function figureOf(measure, market) {
  const figure = market[measure.of ?? measure.id];
  if (!isKnown(figure) || (measure.of && !market.listings)) return { value: null, why: whyNoFigure(measure, market) };
  return {
    value: measure.of ? figure / market.listings : figure,
    low: market[`${measure.id}_low`],
    high: market[`${measure.id}_high`],
    since: measure.isIndex ? market.price_index_since : null,
  };
}

/** What some figures need said of them: why any is withheld, and what their ranges mean. */
export function figureNotes(figures, fewest) {
  return [
    figures.some(({ low, high }) => low < high) &&
      "Airbnb moves each listing by up to 150 m, which the ranges allow for.",
    figures.some(({ why }) => why === WITHHELD) &&
      `A figure is withheld if taking it from a total would describe under ${fewest} listings.`,
  ];
}

/** The measure's name, with its currency if it has one. */
export function measureUnit(measure, snapshot) {
  return measure.isMoney ? `${measure.name}, ${snapshot.currency ?? "local currency"}` : measure.name;
}

/** The measure's name in one snapshot, which says if that has quotes in place of prices. */
export function measureTitle(measure, snapshot) {
  const isOfQuotes = measure.base === "priced_listings" && snapshot.price_basis === "quote";
  return measureUnit(measure, snapshot) + (isOfQuotes ? " (quotes)" : "");
}
