"""Files as people save them give the rows of the clean file."""

import io
import zipfile

import pytest

from airdata_platform_tests.airbnb.files import snapshot, stage
from airdata_platform_tests.driver import Airdata

CLEAN = """id,neighbourhood,latitude,room_type,price,minimum_nights,last_review,instant_bookable,neighbourhood_group
1,Café Hill,42.35,Entire home/apt,"$1,150.50",150,2021-03-04,t,
2,Centre,42.123,Private room,$90.00,,2020-10-31,f,
"""


def zipped(text):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("__MACOSX/._listings.csv", b"\0\5")
        archive.writestr("listings.csv", text)
    return buffer.getvalue()


def swapped(*pairs, text=CLEAN):
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return text


SEMICOLONS = swapped((",", ";"), ('"$1;150.50"', "$1,150.50"))
HEADER, *ROWS = CLEAN.splitlines()
FORMS = {
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "lone cr": CLEAN.replace("\n", "\r"),
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "decimal commas": swapped(("$1,150.50", "1.150,50 €"), ("$90.00", "90"), ("42.", "42,"), text=SEMICOLONS),
    "pandas": swapped((",150,", ",150.0,"), (",t,", ",True,NaN"), (",f,", ",False,NaN"), (",,2020", ",NaN,2020")),
    "index column": f",{HEADER}\n0,{ROWS[0]}\n1,{ROWS[1]}\n",
    "title and blank rows": f"Listings, saved again\n\n,,,\n{HEADER}\n\n{ROWS[0]}\n,,,,,,,,\n  \n{ROWS[1]}\n,,\n",
    "header case": swapped((HEADER, HEADER.title().replace("_", " "))),
    "value case": swapped(("Private room", "PRIVATE ROOM"), (",t,", ",TRUE,")),
    "month first": swapped(("2021-03-04", "3/4/2021"), ("2020-10-31", "10/31/2020")),
    "day first": swapped(("2021-03-04", "04/03/2021"), ("2020-10-31", "31/10/20")),
    "month names": swapped(("2021-03-04", "4 Mar 2021"), ("2020-10-31", '"October 31, 2020"')),
    "date serials": swapped(("2021-03-04", "44259")),
    "full-width digits": swapped(("42.35", "４２.３５")),
    "midnight": swapped(("2021-03-04", "2021-03-04 00:00:00")),
    "padding": swapped(("\n2,Centre,", "\n 2 , Centre ,")),
    "decomposed accents": swapped(("Café Hill", "Cafe\u0301\xa0Hill")),
    "no last newline": CLEAN.rstrip(),
    "zip": zipped(CLEAN),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_same_rows_as_the_clean_file(tmp_path, form):
    def rows(name, content):
        data = content if isinstance(content, bytes) else content.encode()
        found = stage(Airdata(tmp_path / name / "home"), snapshot(tmp_path / name / "2021-07-12", listings=data))
        assert [(row["rows_read"], row["values_nulled"], row["note"]) for row in found["loads"]] == [(2, 0, None)]
        return found["listings"]

    assert rows("saved", FORMS[form]) == rows("clean", CLEAN)
