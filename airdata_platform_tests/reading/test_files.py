import gzip
import io
import zipfile
from datetime import date, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from airdata_platform.errors import BadInput
from airdata_platform.intake.files import File
from airdata_platform.intake.walk import with_zips_opened
from airdata_platform.reading.header import UnknownHeader, open_csv
from airdata_platform.reading.parquet import or_parquet
from airdata_platform.reading.rows import RowReader
from airdata_platform.tables.account import Account
from airdata_platform.tables.declaration import Column, Type

COLUMNS = {
    "id": Column("id", Type.ID, "", required=True),
    "name": Column("name", Type.TEXT, ""),
    "day": Column("day", Type.DATE, ""),
}
HEADER = b"id,name,day\n"


def read(data, **options):
    account = Account("", "file", "")
    file = open_csv("file", or_parquet("file", lambda: io.BytesIO(data)), COLUMNS)
    return [row for rows in RowReader(file, COLUMNS, account, **options) for row in rows.to_pylist()], account


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def parquet(**columns):
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns), buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        HEADER + b'1,"a,\nb",2021-03-04\n',
        b'\xef\xbb\xbfA title\r\n\r\nDay;ID;Name\r\n2021-03-04;1;"a,\nb"\r\n;;\r\n',
        gzip.compress(HEADER + b'1,"a,\nb",2021-03-04'),
        zipped(one=HEADER + b'1,"a,\nb",2021-03-04'),
        parquet(id=[1.0], name=pa.array(["a,\nb"]).dictionary_encode(), day=[datetime(2021, 3, 4)], shape=[b"\xff"]),
    ],
    ids=["plain", "saved again", "gzip", "zip", "parquet"],
)
def test_each_form_gives_the_same_row(data):
    assert read(data)[0] == [{"id": 1, "name": "a,\nb", "day": date(2021, 3, 4)}]


def test_parquet_keeps_long_ids_and_lists_over_many_batches():
    ids = list(range(2**62, 2**62 + 20_000))
    rows, _ = read(parquet(id=ids, name=[["TV", "Wifi"]] * len(ids)))
    assert [row["id"] for row in rows] == ids
    assert rows[-1]["name"] == '["TV", "Wifi"]'


def test_every_record_is_kept_or_rejected_with_its_line():
    rows, account = read(HEADER + b'1,"two\nlines",soon\n\nx,b,\n3,c\n"4,d,2021-03-04"\n', tolerated=1)
    assert rows == [{"id": 1, "name": "two\nlines", "day": None}]
    assert (account.read, account.nulled, account.notes) == (4, 1, ["unreadable values: day (1)"])
    assert [(reject.line, reject.reason) for reject in account.rejects] == [
        (5, "id cannot be 'x'"),
        (6, "2 cells, not 3"),
        (7, "the whole row is wrapped in quotes, so it is one quoted cell"),
    ]


def test_a_strict_reader_stops_at_an_unreadable_value():
    with pytest.raises(BadInput, match="line 2: day cannot be 'soon'"):
        read(HEADER + b"1,a,soon\n", strict=True)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (HEADER + b'"1,""a, b"",2021-03-04"\n2,c,\n', "line 2: the whole row is wrapped in quotes"),
        (HEADER + b'"1,a,2021-03-04",,\n2,c,\n', "line 2: the whole row is wrapped in quotes"),
        (HEADER + b'"1,""a, b"",2021-03-04"\n"2,c,",,\n', "each row in one quoted cell"),
        (b'\xef\xbb\xbfA title\r\n"""id"";name;day",\r\n"1;""a\r\nb"";",\r\n', "each row in one quoted cell"),
        (b'"id,name,day"\n"1,a,2021-03-04"\n', "each row in one quoted cell"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "is a Git LFS pointer"),
        (HEADER + b"1,a\0,\n", "has a NUL byte in line 2"),
        (HEADER + "1,é,\n".encode("cp1252"), "is not UTF-8"),
        (b"id,name,id\n", "the column id twice"),
        (parquet(id=[1], name=["a"])[:-9], "is not a whole Parquet file"),
        (parquet(id=[1], name=["a"]).replace(b"name", b"n\xffme"), "is not a whole Parquet file"),
        (zipped(one=HEADER)[:-9], "is cut short or damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_message_names_the_cause(data, cause):
    with pytest.raises(BadInput, match=cause):
        read(data)


def test_a_quoted_title_or_note_is_no_row_in_quotes():
    rows, account = read(b'"Sorted by id, name, day"\n' + HEADER + b'"1","a",""\n"As of, say, June"\n', tolerated=1)
    assert ([row["id"] for row in rows], len(account.rejects)) == ([1], 1)


def test_another_table_in_quotes_is_only_unknown():
    with pytest.raises(UnknownHeader):
        read(b'"fruit,colour"\n"plum,blue"\n')


def opened(path, **members):
    path.write_bytes(zipped(**members))
    return list(with_zips_opened(File(str(path))))


def test_a_zip_of_several_files_is_a_folder(tmp_path):
    assert [file.name for file in opened(tmp_path / "one.zip", a="1", __MACOSX="litter")] == ["one.zip"]
    assert [file.open().read() for file in opened(tmp_path / "two.zip", a="1", b="2")] == [b"1", b"2"]


def test_a_zip_with_absolute_names_is_read_in_place(tmp_path):
    files = opened(tmp_path / "odd.zip", **{"//server/a": "1", "b": "2"})
    assert [(file.label, file.open().read()) for file in files] == [("odd.zip/server/a", b"1"), ("odd.zip/b", b"2")]


def test_a_zip_that_unpacks_past_the_limit_is_refused_unread(tmp_path):
    with pytest.raises(BadInput, match=r"big\.zip unpacks to more than the limit"):
        opened(tmp_path / "big.zip", a=bytes(65 << 20), b="2")
