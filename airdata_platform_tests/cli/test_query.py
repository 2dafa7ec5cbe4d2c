import json
import subprocess
import sys
from datetime import date

import pytest

from airdata_platform.answers.queries import named_queries
from airdata_platform.answers.query_text import without_reason

NEEDED = {"city": "sample city", "location": "1", "lat": "48.78", "lon": "9.18"}


@pytest.mark.parametrize("query", named_queries().values(), ids=lambda query: query.name)
def test_every_named_query_answers_on_the_demo(demo, query):
    rows = demo.ask(query.name, **{p.name: NEEDED[p.name] for p in query.parameters if p.name in NEEDED})
    # No two of the demo's stays overlap.
    assert bool(rows) == (query.name != "overlapping-stays")
    assert query.description in demo("query").out


def test_the_demo_has_a_partial_scrape_and_every_answer_about_it_says_so(demo):
    assert [row["looks_partial"] for row in demo.ask("turnover")] == [False, True, False, False]
    queries = [query for query in named_queries().values() if query.source == "airbnb"]
    # These are about months, or about the present.
    for query in (
        query for query in queries if query.name not in ("reviews", "seasons", "listing-air", "neighbourhood-air")
    ):
        given = {parameter.name: "2023-03" for parameter in query.parameters if parameter.name in ("snapshot", "to")}
        for row in demo.ask(query.name, **given):
            assert row["looks_partial"] == (row.get("snapshot_date", "2023-03-21") == "2023-03-21"), query.name


def test_the_demo_has_an_absurd_price_that_no_revenue_includes(demo):
    [outlier] = demo.ask("price-outliers")
    day = outlier["snapshot_date"]
    with_it = demo.value(f"select sum(estimated_revenue) from fact_listing_snapshot where snapshot_date = '{day}'")
    [market] = (row for row in demo.ask("estimates") if row["snapshot_date"] == day)
    by_portfolio = sum(row["estimated_revenue"] for row in demo.ask("host-portfolios", snapshot=day))
    assert (outlier["published_price"], market["price_outliers"]) == (9999, 1)
    assert market["estimated_revenue"] == by_portfolio == float(with_it)


@pytest.mark.parametrize(
    "sql",
    ["drop table gold.fact", "select 1; create temp table t (x int)", "copy (select 1) to 'x.csv'", "install httpfs"],
)
def test_a_query_cannot_write(demo, sql):
    assert "read-only" in demo.fails("query", sql)


def test_formats_keep_ids_whole_and_text_as_text(demo):
    sql = "select 914716018649867579 as x, 7 as host_id, -1.50 as price, :name as name, null as name"
    command = ("query", sql, "--param", "name==1+1\x1b[2J'; --")
    assert json.loads(demo(*command, "--format", "json").out) == [
        {"x": "914716018649867579", "host_id": "7", "price": -1.5, "name": "=1+1\x1b[2J'; --", "name_1": None}
    ]
    assert demo(*command, "--format", "csv").out.splitlines()[1] == "914716018649867579,7,-1.50,'=1+1\x1b[2J'; --,"
    assert "\x1b" not in demo(*command).out


def test_json_keeps_every_column_and_takes_a_map_of_dates(demo):
    sql = "select 1 as a, 2 as a, 3 as a_1, histogram(date '2024-06-18') as days"
    assert demo.ask(sql) == [{"a": 1, "a_2": 2, "a_1": 3, "days": {"2024-06-18": 1}}]


@pytest.mark.parametrize("command", [["query", "select 1"], ["cite"], ["report"], ["export", "--out", "new"]])
def test_an_empty_home_says_what_to_load(airdata, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    message = airdata.fails(*command)
    assert "Nothing is loaded" in message and "`airdata load airbnb CITY`" in message


def test_mistakes_are_explained(demo, airdata):
    assert "Nearest: saturday-price" in demo.fails("query", "saturday_prize")
    assert "dim_listing" in demo.fails("query", "select * from dim_listng")
    assert "not UTF-8" in demo.fails("query", "select 'K\udcf6ln'")
    airdata.path.mkdir()
    (airdata.path / "airdata.toml").write_text("max_runs = 33")
    assert "max_runs" in airdata.fails("status")


@pytest.mark.parametrize("arguments", [["--help"], ["query", "listings"], ["query", "diurnal", "--help"]])
def test_quick_commands_import_nothing_heavy(demo, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "airdata_platform", "--home", demo.path, *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not {line.rpartition("|")[2].strip() for line in imports.splitlines()} & {
        "dagster",
        # Python also lists `pandas` itself when its import is refused.
        "pandas.core",
        "pyarrow",
        "dbt",
        "matplotlib",
        "filelock",
        "jinja2",
        "rich.console",
    }


@pytest.mark.parametrize("table", ["fact_listing_snapshot", "dim_listing", "fact_calendar_history", "fact_calendar"])
def test_a_sum_over_a_view_can_be_filtered_on(demo, table):
    """DuckDB takes such a sum for zero if the view has a left join to something that it knows to be empty."""
    sums = f"""
        select currency, sum(case when listing_id > 0 then 1 else 0 end) as total from {table}
        where city = 'sample-city' and snapshot_date = date '2024-06-18' group by currency
    """
    assert demo.rows(f"{sums} having total > 5") == demo.rows(sums) != []


def test_each_querys_own_reason_for_having_no_rows_runs(demo):
    values = {"city": "sample-city", "snapshot": date(2024, 6, 18), "from": date(2023, 9, 12), "to": date(2024, 6, 18)}
    queries = [query for query in named_queries().values() if query.source in ("airbnb", "register")]
    reasons = [reason for query in queries if (reason := without_reason(query.sql)[1])]
    with demo.home.warehouse.reader() as session:
        assert {len(session.rows(sql, values | {"change": "left", "status": None})) for sql in reasons} == {1}
