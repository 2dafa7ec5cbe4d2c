// Numbers and dates in words.

import { isKnown } from "./data.js";

export const DAY_MS = 86_400_000;
const NO_FIGURE = "–";

function numberFormat(options) {
  const format = new Intl.NumberFormat("en-GB", { signDisplay: "negative", ...options });
  return (value) => (Number.isFinite(value) ? format.format(value) : NO_FIGURE);
}

// In UTC, or a reader west of Greenwich would see each date a day early.
function dateFormat(options) {
  const format = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...options });
  return (day) => (isKnown(day) ? format.format(new Date(day)) : NO_FIGURE);
}

export const asWhole = numberFormat({ maximumFractionDigits: 0 });
export const asTenths = numberFormat({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
export const asHundredths = numberFormat({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
export const asPercent = numberFormat({ style: "percent", maximumFractionDigits: 0 });
export const asChange = numberFormat({ style: "percent", maximumFractionDigits: 0, signDisplay: "exceptZero" });
export const asShort = numberFormat({ notation: "compact", maximumSignificantDigits: 3 });
export const asDay = dateFormat({ day: "numeric", month: "long", year: "numeric" });
export const asShortDay = dateFormat({ day: "numeric", month: "short", year: "numeric" });
export const asMonth = dateFormat({ month: "long", year: "numeric" });
export const asShortMonth = dateFormat({ month: "short", year: "numeric" });
export const asYear = dateFormat({ year: "numeric" });
export const asText = (value) => (isKnown(value) ? String(value) : NO_FIGURE);

/** "1 station" or "2 stations". */
export function counted(count, noun) {
  return `${asWhole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** The pieces that are there, as one paragraph. */
export function sentences(...pieces) {
  return pieces.filter(Boolean).join(" ");
}

/** Text as a search compares it: without case or accents. */
export function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
}
