// The data that `page.py` put in the file.

export const REPORT = JSON.parse(document.getElementById("report").textContent);

const unpacked = new Map();

async function inflate(packed) {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
  const columns = Object.entries(await new Response(stream).json());
  return (columns[0]?.[1] ?? []).map((_, index) => {
    const row = {};
    for (const [name, values] of columns) row[name] = values[index];
    return row;
  });
}

/** The rows of a table that `packing.py` packed. A table that is not there has none. */
export async function unpack(packed) {
  if (!packed) return [];
  if (!unpacked.has(packed)) unpacked.set(packed, inflate(packed));
  return unpacked.get(packed);
}

/** Some credits as one text, each once. One that is false stands for none. */
export function joinedCredits(...credits) {
  return [...new Set(credits.filter(Boolean))].join(" ");
}

/** The credit for the named sources. */
export function creditOf(...sources) {
  return joinedCredits(...sources.map((source) => REPORT.credits[source]));
}

/** Lists of the rows, by their value in a column. */
export function groupBy(rows, column) {
  const groups = new Map(rows.map((row) => [row[column], []]));
  for (const row of rows) groups.get(row[column]).push(row);
  return groups;
}

/** The rows by their value in a column, which each has its own of. */
export function indexBy(rows, column) {
  return new Map(rows.map((row) => [row[column], row]));
}

export function isKnown(value) {
  return value !== null && value !== undefined;
}

/** The smallest and the largest of some numbers. */
export function extent(numbers) {
  return [numbers.reduce((a, b) => Math.min(a, b), Infinity), numbers.reduce((a, b) => Math.max(a, b), -Infinity)];
}

/** A row for every month from `first` to `last`. One that `rows` lacks gets the values of `empty`. */
export function everyMonth(rows, first, last, empty) {
  const held = indexBy(rows, "month");
  const months = [];
  for (const day = new Date(first); day <= new Date(last); day.setUTCMonth(day.getUTCMonth() + 1)) {
    const month = day.toISOString().slice(0, 10);
    months.push(held.get(month) ?? { month, ...empty });
  }
  return months;
}
