// The part of the report on its sources, their quality, and the record for citing them.

import { cardGrid } from "./card.js";
import { heading } from "./controls.js";
import { creditOf, REPORT } from "./data.js";
import { asWhole, counted, sentences } from "./format.js";
import { tableColumn } from "./table.js";

export function aboutView() {
  const { about } = REPORT;
  const wideTable = (key, title, rows, columns, note) =>
    rows.length && { key, title, note, isWide: true, table: { rows, columns } };
  const cards = [
    wideTable("accounts", "Every row, accounted for", about.accounts, [
      tableColumn("Source", "source"),
      tableColumn("Files", "files", asWhole),
      tableColumn("Rows read", "rows_read", asWhole),
      tableColumn("Kept", "rows_kept", asWhole),
      tableColumn("Duplicate", "rows_duplicate", asWhole),
      tableColumn("Rejected", "rows_rejected", asWhole),
      tableColumn("Unreadable values", "values_nulled", asWhole),
    ]),
    wideTable(
      "coverage",
      "What the warehouse holds, and its gaps",
      about.coverage,
      [tableColumn("Source", "source"), tableColumn("Held", "line")],
      about.coverage_is_cut && "These are the first lines. `airdata status --all` has them all.",
    ),
    wideTable("warnings", "Warnings", about.warnings, [
      tableColumn("Check", "check"),
      tableColumn("Rows", "rows", asWhole),
    ]),
    wideTable(
      "record",
      "What the figures rest on",
      about.record,
      [tableColumn("What", "what"), tableColumn("Record", "line")],
      "`airdata cite` gives the same for all that a home holds.",
    ),
  ];
  const title = "Sources and quality";
  const lead = sentences(
    `${counted(about.checks_passed, "check")} on the tables passed.`,
    `The fingerprint of the record below is ${about.fingerprint}.`,
  );
  const credit = creditOf(...Object.keys(REPORT.credits));
  return { title, credit, content: [heading(title, lead), cardGrid(cards, credit)] };
}
