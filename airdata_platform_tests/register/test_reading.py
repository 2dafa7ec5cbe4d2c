"""From a register's file to its numbers."""

import gzip
import re
import zipfile
from datetime import datetime

import pytest

from airdata_platform.errors import BadInput
from airdata_platform.sources.register.numbers import numbers_in
from airdata_platform_tests.register.files import STREET, read, register, workbook

CLEAN = f"site,Licence No.\n1 {STREET},STR-001\n2 {STREET},STR-002\n"


def saved(tmp_path, content):
    path = tmp_path / "register.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def refusal(path, *arguments):
    with pytest.raises(BadInput) as refused:
        read(path, *arguments)
    assert STREET not in str(refused.value)
    return str(refused.value)


def with_sheet_xml(path, change):
    """Rewrite the XML of a workbook's first sheet."""
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["xl/worksheets/sheet1.xml"] = change(members["xl/worksheets/sheet1.xml"])
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").upper(),
        "Licence No.\nAs of June, 2024\n\n" + CLEAN + ",\n,Total: 2\n",
        CLEAN + CLEAN,
        "licence_no\n str 001 \n\nLicence # STR-002\n",
        f'"site, in full","Licence\nNo."\n"1 {STREET},\nUnit 2",STR-001\n,STR-002',
        '"Licence No., as of June"\nLicence No.\n"STR-001"\n"STR-002"\n',
        '"Licence No., as of June"\n' + CLEAN,
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
)
def test_a_csv_file_as_people_save_it_gives_the_same_numbers(tmp_path, content):
    assert read(saved(tmp_path, content), "licence no")[0] == ["STR001", "STR002"]


@pytest.mark.parametrize(
    ("cell", "numbers"),
    [
        ("12", ["12"]),
        ("STR-7", ["STR7"]),
        ("'000123", ["000123"]),
        ("123456.0", ["123456"]),
        ("123,456", ["123456"]),
        ("123/AL", ["123AL"]),
        ("STR OPLI 19 000123", ["STROPLI19000123"]),
        ("25-000123; 26-000456", ["25000123", "26000456"]),
        ("0363 0001 ABCD 0002 0003", ["03630001ABCD00020003"]),
        ("第M130000123号", ["第M130000123号"]),
        ("31 保健所 第 72号", ["31保健所第72号"]),
        ("123 Main St", []),
        ("123 MAIN ST", []),
        ("123-125 ELM ST", []),
        ("Hauptstraße 123", []),
        ("Via Roma 123", []),
        ("VIA ROMA 123", []),
        ("STR-000123, 12 High Street", []),
        ("43.67193", []),
    ],
)
def test_a_cell_gives_its_numbers_and_an_address_gives_none(cell, numbers):
    assert numbers_in(cell) == numbers


def test_every_filled_cell_is_accounted_for_and_none_is_quoted(tmp_path):
    numbers, account = read(register(tmp_path / "r.csv", ["A-101", "a101", "", "Pending", f"102 {STREET}", "A-103"]))
    assert numbers == ["A101", "A103"]
    assert (account.read, account.kept, account.duplicate) == (5, 2, 1)
    assert account.rejects == [(5, "line 5 has no licence number", ""), (6, "line 6 has no licence number", "")]


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        (CLEAN, "permit", "has no column 'permit' in its first 50 rows. It has 'Licence No.'."),
        (f"STR-001,1 {STREET}\n", "licence", "has no column 'licence'"),
        ("site,licence\nPermit Lane,101\n", "permit", "It has 'licence'."),
        (CLEAN, "site", "the column site does not hold licence numbers"),
        ("Postal_Code\nA1B 2C3\n", "Postal_Code", "holds addresses or contact details"),
        ("ward\n" + "1\n2\n" * 30, "ward", "only 2 different values in 60 rows"),
        ("licence\n", "licence", "nothing below the header"),
        ("licence,Licence\n101,102\n", "LICENCE", "twice"),
        ("licence\n7.51E+12\n", "licence", "line 2: a spreadsheet has rounded the number"),
        (CLEAN + f"Unit 101, 303, {STREET},STR-003\n", "licence no", "line 4: 4 cells, not 2"),
        (CLEAN + f'"3 {STREET},STR-003\n4,STR-004\n', "licence no", "line 4: a quote is not closed"),
        ("licence\n" + "".join(f"{n}01\n{n}02\n{n}03 revoked\n" for n in range(1, 5)), "licence", "line 4: licence"),
        (CLEAN + f"3 {STREET},STR-003 (renewed)\n", "licence no", "line 4: licence no has words"),
        (f'"licence,site"\n"STR-001,1 {STREET}"\n', "licence", "each row in one quoted cell"),
        (f'site;licence\n"1 {STREET};STR-001"\n', "licence", "each row in one quoted cell"),
        (b"\xd0\xcf\x11\xe0", "licence", "is an xls workbook"),
    ],
)
def test_a_file_that_would_give_wrong_numbers_is_refused(tmp_path, content, column, message):
    assert message in refusal(saved(tmp_path, content), column)


@pytest.mark.parametrize("form", ["csv", "xlsx"])
@pytest.mark.parametrize("status_first", [False, True])
def test_a_licence_counts_unless_every_row_of_it_says_that_it_has_lapsed(tmp_path, form, status_first):
    def written(heading, statuses):
        rows = [["licence", heading], *([f"STR-{number}", status] for number, status in statuses)]
        rows = [row[::-1] if status_first else row for row in rows]
        if form == "xlsx":
            return workbook(tmp_path / "r.xlsx", All=rows)
        return saved(tmp_path, "".join(",".join(row) + "\n" for row in rows))

    statuses = [(101, "Issued"), (102, " REVOKED"), (103, "Expired"), (103, "Active"), (104, "Not revoked"), (105, "")]
    numbers, account = read(written("Licence Status", [*statuses, (106, "Baja")]))
    assert numbers == ["STR101", "STR103", "STR104", "STR105"]
    assert (account.read, account.kept, [reject.line for reject in account.rejects]) == (7, 4, [3, 4, 8])
    assert account.notes == ["licences left out, since they are revoked, expired or the like: 3"]
    assert "STR102" in read(written("Renewal status", statuses))[0]
    assert "no valid licence" in refusal(written("status", [(101, "Cancelled")]))


@pytest.mark.parametrize(
    ("heading", "expiries", "valid"),
    [
        ("ExpiredDate", ["2024-05-31", "2024-06-01", "", "2023-12-31T00:00:00.000"], [2, 3]),
        ("LICENSE TERM EXPIRATION DATE", ["07/03/2024", "03/07/2024", "12/31/2024 12:00:00 AM"], [1, 3]),
        ("fecha_de_caducidad", ["07/03/2024", "03/07/2024", "31/12/2024"], [2, 3]),
        ("Valid until", ["07/03/2024", "03/07/2024", "01/04/2024"], [1, 2]),
        ("expiry_date", ["1900-01-01", "12/31/99", "9999-12-31", "N/A", "4 Mar 2024", "45000"], [1, 2, 3, 4]),
        ("Insurance expiry date", ["2020-01-01"], [1]),
    ],
)
def test_a_licence_that_expired_before_the_registers_date_is_left_out(tmp_path, heading, expiries, valid):
    rows = [f"licence,{heading}", *(f"STR-10{place},{expiry}" for place, expiry in enumerate(expiries, 1))]
    numbers, account = read(saved(tmp_path, "\n".join(rows)))
    assert numbers == [f"STR10{place}" for place in valid]
    assert len(account.rejects) == len(expiries) - len(valid)


def test_an_expiry_outweighs_a_stale_status_but_not_a_renewal_or_a_doubt(tmp_path):
    past, future = datetime(2023, 12, 31), datetime(2024, 12, 31)
    rows = [["licence", "status", "site", "Expires"], [101, "Issued", STREET, past], [102, "Issued", STREET, STREET]]
    rows += [[103, "Renewal pending", STREET, past], [104, "Issued", STREET, past], [104, "Issued", STREET, future]]
    numbers, account = read(workbook(tmp_path / "r.xlsx", All=rows))
    assert numbers == ["102", "103", "104"]
    assert account.rejects[0].reason == "sheet All, row 2 expired on 2023-12-31"
    assert account.notes[1] == "licences taken as valid, since their expiry is no date: 1"
    assert "no valid licence on 2024-06-01" in refusal(saved(tmp_path, "licence,expiry\n101,2024-01-31\n"))


def test_a_workbook_gives_the_numbers_of_the_sheet_with_the_column(tmp_path):
    rows = [["Short lets"], [], [None, "Site", "Licence"], [None, STREET, 123], [], [1, STREET, 4560.0]]
    rows += [[2, STREET, "00789"], [3, STREET, datetime(2024, 6, 1)]]
    path = workbook(tmp_path / "r.xlsx", Notes=[["About this list"]], Valid=rows)
    numbers, account = read(path)
    assert numbers == ["00789", "123", "4560"]
    assert [reject.reason for reject in account.rejects] == ["sheet Valid, row 8 has no licence number"]


def test_several_sheets_with_the_column_must_be_named(tmp_path):
    sheets = {title: [["licence"], [number]] for title, number in (("North", 101), ("South", 102), ("Revoked", 103))}
    path = workbook(tmp_path / "r.xlsx", **sheets)
    assert "several sheets: North, South, Revoked. Give --sheet" in refusal(path)
    assert read(path, "licence", ["north", "South"])[0] == ["101", "102"]
    assert "Nearest: North" in refusal(path, "licence", ["Nort"])


def test_rows_beyond_the_size_that_a_sheet_states_are_read(tmp_path):
    path = workbook(tmp_path / "r.xlsx", Valid=[["licence"], [101], [102]])
    with_sheet_xml(path, lambda xml: re.sub(rb'<dimension ref="[^"]*"', b'<dimension ref="A1:A1"', xml))
    assert read(path)[0] == ["101", "102"]


@pytest.mark.parametrize(
    ("number", "change", "message"),
    [
        (12345678901234567, bytes, "sheet Valid, row 2: a spreadsheet has rounded the number"),
        (101, lambda xml: xml + b" " * (65 << 20), "unpacks to more than 64 MiB"),
        (101, lambda xml: xml[:-40], "cannot be read as a workbook"),
    ],
)
def test_a_workbook_that_has_lost_digits_or_is_too_large_or_damaged_is_refused(tmp_path, number, change, message):
    assert message in refusal(with_sheet_xml(workbook(tmp_path / "r.xlsx", Valid=[["licence"], [number]]), change))
