from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest

from airdata_platform.errors import AirdataError
from airdata_platform.reading.columns import ColumnReader
from airdata_platform.reading.geography import country_at, currency_of, km_between
from airdata_platform.reading.typed import among, as_date, as_number, as_period, choose
from airdata_platform.reading.values import Ambiguous, Spelling
from airdata_platform.tables.declaration import Column, Type


def parse(kind, text, others=(), separator=","):
    """`others` are the file's other cells."""
    return Spelling(separator, lambda: [text, *others], lambda: [text, *others]).parse(kind, text)


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        (Type.MONEY, "$1,309.00", Decimal("1309.00")),
        (Type.MONEY, "1.309,50 €", Decimal("1309.50")),
        (Type.MONEY, "CHF 1'309.005", Decimal("1309.01")),
        (Type.MONEY, "(12.00)", Decimal("-12.00")),
        (Type.MONEY, "1,23,456.00", Decimal("123456.00")),
        (Type.INTEGER, "150.0", 150),
        (Type.INTEGER, "N/A", None),
        (Type.ID, "1325491259534107672", 1325491259534107672),
        (Type.FLOAT, "93%", 93.0),
        (Type.BOOLEAN, "TRUE", True),
        (Type.DATE, "31/10/21", date(2021, 10, 31)),
        (Type.DATE, "04.03.2021", date(2021, 3, 4)),
        (Type.DATE, "44259", date(2021, 3, 4)),
        (Type.DATE, "4 Mar 2021", date(2021, 3, 4)),
        (Type.TIMESTAMP, "2021-03-04 01:30+02:00", datetime(2021, 3, 3, 23, 30)),
    ],
)
def test_usual_spellings_are_read(kind, text, value):
    assert parse(kind, text) == value


@pytest.mark.parametrize(
    ("kind", "text"),
    [(Type.INTEGER, "2.5"), (Type.INTEGER, str(2**63)), (Type.MONEY, "1,2,3"), (Type.DATE, "March 2021")],
)
def test_other_text_is_unreadable(kind, text):
    with pytest.raises(ValueError):
        parse(kind, text)


def test_the_rest_of_the_file_settles_what_one_cell_cannot():
    assert parse(Type.DATE, "03/04/2021", ["31/10/2021"]) == date(2021, 4, 3)
    assert parse(Type.DATE, "03/04/2021", ["10/31/2021"]) == date(2021, 3, 4)
    assert parse(Type.FLOAT, "1.234", ["0,5"], ";") == 1234
    assert parse(Type.FLOAT, "1.234", ["0.5"], ";") == 1.234


@pytest.mark.parametrize(("kind", "text"), [(Type.DATE, "03/04/2021"), (Type.FLOAT, "1.234"), (Type.ID, "9.1E+17")])
def test_what_nothing_settles_is_not_guessed(kind, text):
    with pytest.raises(Ambiguous):
        parse(kind, text, separator=";")


@pytest.mark.parametrize(
    ("kind", "low", "high", "texts"),
    [
        (Type.MONEY, 0, 100, ["-0.01", "0", "100", "100.01"]),
        (Type.DATE, date(2008, 1, 1), date(2049, 12, 31), ["0001-01-01", "2008-01-01", "2049-12-31", "2050-01-01"]),
    ],
)
def test_a_value_beyond_its_bounds_is_unreadable(kind, low, high, texts):
    reader = ColumnReader(Column("value", kind, "", minimum=low, maximum=high), Spelling(",", list, list))
    values, unreadable = reader.read(pa.array([*texts, None]))
    assert values.to_pylist() == [None, low, high, None, None]
    assert unreadable.to_pylist() == [True, False, False, True, False]


def test_a_name_is_found_whatever_its_case_and_accents_or_the_nearest_are_offered():
    assert choose("city", "QUEBEC CITY", ["québec-city", "boston"]) == "québec-city"
    assert among(["new york"], ["New-York", "York"]) == ["New-York"]
    with pytest.raises(AirdataError, match="Nearest: boston"):
        choose("city", "bostn", ["seattle", "boston"])


def test_typed_dates_and_numbers_are_checked():
    assert (as_date("--date", "2024/6/2"), as_number("nights", "90", 0, 365)) == (date(2024, 6, 2), 90)
    with pytest.raises(AirdataError, match="--date must be a date"):
        as_date("--date", "2024-02-30")
    with pytest.raises(AirdataError, match="from 0 to 365"):
        as_number("nights", "nan", 0, 365)


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [("2019", "2019-01-01", "2019-12-31"), ("2024/2", "2024-02-01", "2024-02-29"), (" 2024-6-2", *["2024-06-02"] * 2)],
)
def test_a_period_is_a_year_a_month_or_a_day(typed, first, last):
    assert tuple(map(str, as_period("end", typed))) == (first, last)


@pytest.mark.parametrize("typed", ["2019-13", "2019-00", "2019-02-30", "0000", "19", "06/2019", ""])
def test_any_other_period_is_refused(typed):
    with pytest.raises(AirdataError, match="end must be a date, a month or a year"):
        as_period("end", typed)


def test_a_point_has_a_distance_a_country_and_a_currency():
    assert round(km_between(51.5, -0.12, 48.86, 2.35)) == 342
    assert (country_at(45.81, 15.98), country_at(0, 0)) == ("HR", None)
    assert [currency_of("HR", date(year, 6, 1)) for year in (2022, 2023)] == ["HRK", "EUR"]


def test_a_column_that_stays_under_a_thousand_settles_its_own_decimal_point():
    latitude = Column("latitude", Type.FLOAT, "", minimum=-90, maximum=90)
    reader = ColumnReader(latitude, Spelling(";", lambda: ["0,5"], list))
    assert reader.read(pa.array(["40.758", "-33.865", "40,7581"])).values.to_pylist() == [40.758, -33.865, 40.7581]
