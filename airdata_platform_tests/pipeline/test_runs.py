"""A table with runs holds the same days as one without, whatever the order, the gaps and the repeats."""

import io
import random
import re
from dataclasses import replace
from datetime import date, timedelta

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from airdata_platform.errors import BadInput
from airdata_platform.lake.folder import FolderLake
from airdata_platform.lake.staged import Staged, write_staged
from airdata_platform.pipeline.checks import check_staged
from airdata_platform.pipeline.gate import TableWriter
from airdata_platform.reading.header import open_csv
from airdata_platform.reading.rows import RowReader
from airdata_platform.reading.runs import RunReader
from airdata_platform.tables.account import Account
from airdata_platform.tables.arrow import arrow_schema
from airdata_platform.tables.contract import ContractFailure
from airdata_platform.tables.declaration import Column, Table, Type
from airdata_platform.tables.runs import LONGEST_RUN, folded, unfolded

START = date(2024, 1, 1)
DAY = Column("day", Type.DATE, "", required=True, maximum=date(2049, 12, 31))
COLUMNS = (Column("id", Type.ID, ""), DAY, Column("price", Type.INTEGER, ""), replace(DAY, name="until"))
NIGHTS = Table("landing", "nights", "", COLUMNS, key=("id", "day"), partitioned=False, last_day="until")
ADDED = arrow_schema(NIGHTS).remove(3)


def nights(id, start, end, price):
    return [{"id": id, "day": START + timedelta(day), "price": price} for day in range(start, end)]


def written(folder, *files):
    """The stored runs, and the rows kept and duplicate of each file."""
    writer, accounts = TableWriter(NIGHTS, folder / "nights.parquet", 1), [Account("", "", "") for _ in files]
    for rows, account in zip(files, accounts, strict=True):
        for start in range(0, len(rows), 500):
            writer.add(folded(NIGHTS, pa.Table.from_pylist(rows[start : start + 500], ADDED)), account)
    writer.close()
    runs = pq.read_table(writer.path).to_pylist()
    assert writer.rows == len(runs)
    return runs, [(account.kept, account.duplicate) for account in accounts]


def test_a_run_ends_at_another_value_a_null_a_gap_or_another_id(tmp_path):
    stretches = [(1, 0, 3, 80), (1, 3, 5, 90), (1, 5, 8, None), (1, 8, 9, 90), (1, 10, 12, 90), (2, 12, 14, 90)]
    runs, _ = written(tmp_path, [row for stretch in stretches for row in nights(*stretch)])
    found = [(run["id"], (run["day"] - START).days, (run["until"] - START).days + 1, run["price"]) for run in runs]
    assert found == stretches


@pytest.mark.parametrize("seed", range(8))
def test_the_runs_hold_the_first_row_of_each_night_and_every_row_is_counted(tmp_path, seed):
    chance, files = random.Random(seed), [[], []]
    for number in range(12):
        # Without repeats, each stretch has an id of its own.
        id, start = chance.randrange(4) if seed % 2 else number, chance.randrange(300)
        files[number % 2] += nights(id, start, start + chance.randrange(1, 250), chance.choice([None, 80, 90]))
    if seed >= 6:
        chance.shuffle(files[0])
    first, counts = {}, []
    for rows in files:
        before = len(first)
        for row in rows:
            first.setdefault((row["id"], row["day"]), row["price"])
        counts.append((len(first) - before, len(rows) - len(first) + before))

    runs, accounted = written(tmp_path, *files)
    lengths = [(run["until"] - run["day"]).days + 1 for run in runs]
    days = [
        ((run["id"], run["day"] + timedelta(step)), run["price"])
        for run, length in zip(runs, lengths, strict=True)
        for step in range(length)
    ]
    assert sorted(days) == sorted(first.items())
    assert accounted == counts
    assert 1 < max(lengths) <= LONGEST_RUN


@pytest.mark.parametrize("days", [[date(2049, 12, 31), date(2050, 1, 1)], [date(1970, 1, 1), None, date(1970, 1, 2)]])
def test_a_day_within_a_run_cannot_hide_from_the_contract(tmp_path, days):
    with pytest.raises(ContractFailure):
        written(tmp_path, [{"id": 1, "day": day, "price": 80} for day in days])


@pytest.mark.parametrize(("start", "repeated"), [(10, []), (9, ["1, 2024-01-10"])])
def test_stored_runs_that_overlap_fail_their_check_with_the_night(tmp_path, start, repeated):
    runs = [row | {"until": row["day"] + timedelta(9)} for day in (0, start) for row in nights(1, day, day + 1, 80)]
    pq.write_table(pa.Table.from_pylist(runs, arrow_schema(NIGHTS)), tmp_path / "runs.parquet")
    staged = Staged(FolderLake(tmp_path / "lake"), "source", "partition", 1, {"nights": 2})
    write_staged(staged, {NIGHTS: tmp_path / "runs.parquet"})
    assert [case.value for case in check_staged(staged, NIGHTS).cases] == repeated


def read_both_ways(text):
    """The file's runs, once they are seen to have the rows and the account that it has row by row."""
    columns = {column.name: column for column in COLUMNS[:3]}
    file = open_csv("nights.csv", lambda: io.BytesIO(text.encode()), columns)
    by_row, by_run = Account("", "", ""), Account("", "", "")
    try:
        rows = pa.concat_tables(RowReader(file, columns, by_row, tolerated=1))
    except BadInput as refusal:
        with pytest.raises(BadInput, match=re.escape(str(refusal))):
            list(RunReader(file, columns, by_run, NIGHTS, tolerated=1))
        return None
    runs = pa.concat_tables(RunReader(file, columns, by_run, NIGHTS, tolerated=1))
    assert unfolded(NIGHTS, runs).drop_columns("until") == rows
    assert by_run == by_row
    return runs


def lines_of(form="{id},{day},80", ids=(2, 1), start=START):
    return [form.format(id=id, day=start + timedelta(day), place=id * 20 + day) for id in ids for day in range(20)]


@pytest.mark.parametrize(
    "odd",
    [
        *("1,2024-01-04,80", "1,2024-01-04,$80.00", "1,2024-01-04,", "1,2024-01-04,soon", "1,never,80", "1,,80"),
        *(",,", "1", "", "1,2024-01-04", "1,2024-01-04,80,80", "1,2024-01-04,-80", "-1,,-80", "1,20240104,2024-01-04"),
        *("1,1924-01-04,80", "1,2064-01-04,80", "1,2024-13-04,80", "1,2024-01-04 12:00,80", "1,2024-01-04,80\r1,,80"),
    ],
)
@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("block_bytes", [150, 10_000])
def test_a_file_read_as_runs_has_the_rows_and_the_account_that_it_has_row_by_row(monkeypatch, odd, copies, block_bytes):
    monkeypatch.setattr("airdata_platform.reading.runs._BLOCK_BYTES", block_bytes)
    monkeypatch.setattr("airdata_platform.reading.batches.MAX_RECORD_BYTES", 32)
    monkeypatch.setattr("airdata_platform.reading.batches._BATCH_BLOCKS", 2)
    lines = lines_of()
    lines[23:24] = [odd.replace("-04", f"-0{4 + copy}") for copy in range(copies)]
    assert len(read_both_ways("\n".join(["id,day,price", *lines, ""]))) < 20


@pytest.mark.parametrize("place", range(17, 24))
@pytest.mark.parametrize("closed_after", [1, 2, 99])
def test_a_quote_that_spans_lines_is_seen_wherever_a_block_ends(monkeypatch, place, closed_after):
    monkeypatch.setattr("airdata_platform.reading.runs._BLOCK_BYTES", 75)
    lines = lines_of("{id},{day},80,")
    lines[place] += '"'
    for closing in range(place + closed_after, len(lines))[:1]:
        lines[closing] += '"'
    read_both_ways("\n".join(["id,day,price,remark", *lines, ""]))


@pytest.mark.parametrize(
    ("header", "form", "ending", "is_split"),
    [
        ("id,day,price", "{id},{day},80", "\n", False),
        ("id,day,price", '"{id}","{day}","$1,200.00"', "\r\n", False),
        ("day;price;id;remark", "{day};;{id};é", "\n", False),
        ("id,day,price", "{id},{day},80", "\r", True),
        ("id,day,price", "{id},{day:%d.%m.%Y},80", "\n", True),
        (",id,day,price", "{place},{id},{day},80", "\n", True),
    ],
)
def test_a_file_has_the_same_runs_however_it_is_saved_and_a_usual_one_is_not_split(
    monkeypatch, header, form, ending, is_split
):
    if not is_split:
        monkeypatch.setattr(RunReader, "_read_batch", None)
    lines = lines_of(form, ids=(9, 10, 1_000_000_000_000_000_001), start=date(2024, 2, 20))
    runs = read_both_ways(ending.join([header, *lines, ""]))
    assert runs["until"].to_pylist() == [date(2024, 3, 10)] * 3


def test_a_day_past_the_limit_at_the_end_of_a_run_is_rejected():
    runs = read_both_ways("\n".join(["id,day,price", *lines_of(start=date(2049, 12, 20)), ""]))
    assert max(runs["until"].to_pylist()) == DAY.maximum


def test_keys_that_only_share_a_hash_lose_no_row(tmp_path, monkeypatch):
    monkeypatch.setattr("airdata_platform.pipeline.keys.KeyHashes.may_repeat", lambda _: True)
    folder = tmp_path / "it's a [home]? *"
    folder.mkdir()
    runs, accounted = written(folder, nights(1, 0, 5, 80) + nights(2, 0, 5, 80))
    assert (len(runs), accounted) == (2, [(10, 0)])
