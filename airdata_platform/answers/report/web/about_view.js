// The part of the report on its sources, their quality, and the record for citing them.

import { cardGrid } from "./card.js";
import { heading } from "./controls.js";
import { creditOf, groupBy, REPORT } from "./data.js";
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
    ...[...groupBy(about.coverage, "source")].map(([source, rows], index, all) => ({
      ...wideTable(
        `coverage-${index}`,
        source,
        rows,
        [tableColumn("What is loaded, and its gaps", "line")],
        about.coverage_is_cut && index === all.length - 1 && "The list is too long, and ends here.",
      ),
      rowsShown: 8,
    })),
    wideTable("warnings", "Warnings", about.warnings, [
      tableColumn("Check", "check"),
      tableColumn("Rows", "rows", asWhole),
    ]),
    wideTable(
      "record",
      "What the figures rest on",
      about.record,
      [tableColumn("Source", "source"), tableColumn("Details", "line")],
      "The same files and settings give the same figures. A checksum changes if any of its files does.",
    ),
  ];
  const title = "Sources and quality";
  const lead = sentences(
    `${counted(about.checks_passed, "check")} of the data passed.`,
    `To cite this report, give its record’s number, ${about.fingerprint}, which stands for the files below and for how they were read.`,
  );
  const credit = creditOf(...Object.keys(REPORT.credits));
  return { title, credit, content: [heading(title, lead), cardGrid(cards, credit)] };
}
