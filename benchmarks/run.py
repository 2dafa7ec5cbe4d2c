"""Time whole commands beside their baselines, and print a Markdown table. Arguments choose among the cases."""

import os
import shutil
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from benchmarks import backfills, cumulative, explored, faulty, history, inputs, interfaces, layers, monitored
from benchmarks.inputs import NEW_YORK
from benchmarks.measuring import (
    AIRDATA,
    FIRST_RELEASE,
    HOMES,
    ROOT,
    SECOND_RELEASE,
    Cost,
    airdata,
    baseline,
    further,
    measure,
    median,
    quick,
    read_once,
    release,
    row,
)

SMALL = (250, 365, 10_000)


def load_city(home: str, folder: Path, *more: str) -> Cost:
    read_once(folder)
    return airdata(home, "load", "airbnb", "generated", "--from", folder, *more)


@cache
def one_snapshot() -> tuple[Cost, Cost, Cost]:
    """A load, the pandas script and the DuckDB script: medians of three, taken in turns."""
    files = inputs.snapshot(ROOT, *NEW_YORK)
    loads, with_pandas, with_duckdb = [], [], []
    for _ in range(3):
        shutil.rmtree(HOMES / "one", ignore_errors=True)
        loads.append(load_city("one", inputs.months(ROOT, files, 1)))
        with_pandas.append(baseline("pandas_snapshot", files))
        with_duckdb.append(baseline("duckdb_snapshot", files))
    return median(loads), median(with_pandas), median(with_duckdb)


def snapshots() -> None:
    files = inputs.snapshot(ROOT, *NEW_YORK)
    first, with_pandas, with_duckdb = one_snapshot()
    row("a snapshot of New York's size", first, "pandas", with_pandas, 0.5, 1.5)
    row("the same again", load_city("one", inputs.months(ROOT, files, 1)), "its first run", first, 0.25)
    ten = load_city("ten", inputs.months(ROOT, files, 10))
    row("each further one, of ten", further(ten, first, 10), "DuckDB", with_duckdb, 0.7)
    imports = quick(sys.executable, "-c", "import duckdb")
    row("`airdata --help`", quick(AIRDATA, "--help"), "import duckdb", imports, 5)
    for name in ("listings", "saturday-price"):
        row(
            f"`airdata query {name}` on those ten",
            quick(AIRDATA, "--home", HOMES / "ten", "query", name),
            "import duckdb",
            imports,
            5,
        )
    row("an eleventh, of the same city", load_city("ten", files, "--date", "2023-01-01"), "the first", first, 1.3)


def one_more() -> None:
    """The last snapshot of a long history beside its second: medians of three, each onto a copy of the same home."""

    def onto(name: str, held: list[Path], added: Path) -> Cost:
        for folder in held:
            shutil.copytree(folder, HOMES / f"{name}-files" / folder.name, copy_function=os.link)
        load_city(name, HOMES / f"{name}-files")
        costs = []
        for _ in range(3):
            shutil.rmtree(HOMES / "one-more", ignore_errors=True)
            shutil.copytree(HOMES / name, HOMES / "one-more")
            # Or else the load would wait for the copy to reach the disk.
            os.sync()
            costs.append(load_city("one-more", added))
        return median(costs)

    with_reviews = inputs.months(ROOT, inputs.snapshot(ROOT, 5000, 30, 200_000), 33)
    for work, files in (
        ("a 33rd snapshot of 5,000 listings and 200,000 reviews", with_reviews),
        ("a 41st of London's 96,000 listings", history.history(ROOT, 96_000, 41)),
    ):
        *held, last = sorted(files.iterdir())
        second = onto(f"one-of-{len(held)}", held[:1], held[1])
        row(work, onto(f"all-{len(held)}", held, last), "a second", second, 1.25)


def long_calendar() -> None:
    listings, nights, reviews = NEW_YORK
    cost = load_city("long", inputs.snapshot(ROOT, listings, 10 * nights, reviews), "--date", "2023-01-01")
    row("a calendar ten times as long", cost, "the first", one_snapshot()[0], 11, 2)


def load_days(home: str, folder: Path, *more: str) -> Cost:
    read_once(folder)
    return airdata(home, "load", "sensors", "--from", folder, *more)


def sensors() -> None:
    days = inputs.sensor_days(ROOT, 19_000, 31)
    one_day = days / str(inputs.FIRST_DAY)
    first = load_days("day", one_day)
    row("a sensor day of 19,000 files", first, "pandas", baseline("pandas_sensors", one_day), 0.25, 1)
    row("the same again", load_days("day", one_day), "its first run", first, 0.25)
    month = load_days("days", days, "--end", "2023-01-30")
    row("each further day, of thirty", further(month, first, 30), "DuckDB", baseline("duckdb_sensors", one_day), 0.8)
    row("one more, with thirty held", load_days("days", days / "2023-01-31"), "the first", first, 1.3)


def cores() -> None:
    """The same loads on all cores and on one, which needs Linux's `taskset`."""
    months = inputs.months(ROOT, inputs.snapshot(ROOT, *NEW_YORK), 4)
    days = inputs.sensor_days(ROOT, 19_000, 31)
    for work, home, folder, words in (
        ("four snapshots of New York's size", "four-months", months, ("airbnb", "generated")),
        ("four sensor days", "four-days", days, ("sensors", "--end", "2023-01-04")),
    ):
        load = (*words, "--from", folder)
        read_once(folder)
        on_one = measure("taskset", "--cpu-list", "0", AIRDATA, "--home", HOMES / f"{home}-one-core", "load", *load)
        row(work, airdata(home, "load", *load), "on one core", on_one, None)


def faulty_day() -> None:
    clean = load_days("clean-day", inputs.sensor_days(ROOT, 19_000, 31) / str(inputs.FIRST_DAY))
    cost = load_days("faulty-day", faulty.faulty_day(ROOT, 19_000))
    row("a sensor day with one faulty row in every file", cost, "a clean one", clean, 1.5)


def sensor_month() -> None:
    """Five days of as many SDS011 sensors as the world has, which is 2.5 GB unpacked."""
    month = inputs.sensor_month(ROOT, 13_000, 5)
    base = baseline("duckdb_sensor_month", month)
    row("a monthly zip of 2.5 GB unpacked", load_days("month", month), "DuckDB", base, 2, 1)
    row("one city of it", load_days("month-city", month, "--near", "48.78,9.18,30"), "DuckDB", base, None, 1)


def start_up() -> None:
    """A small load beside the script and release 0.2.0: medians of five, taken in turns."""
    files = inputs.months(ROOT, inputs.snapshot(ROOT, *SMALL), 1)
    load = ("load", "airbnb", "generated", "--from", files)
    ours, script, earlier = [], [], []
    for turn in range(5):
        ours.append(airdata(f"start-{turn}", *load))
        script.append(baseline("pandas_snapshot", files))
        earlier.append(release(SECOND_RELEASE, f"start-{turn}", *load))
    row("a small month", median(ours), "pandas", median(script), None)
    row("a small month", median(ours), f"at {SECOND_RELEASE}", median(earlier), 0.8)


def small() -> None:
    months = inputs.months(ROOT, inputs.snapshot(ROOT, *SMALL), 79)
    for work, script, files, words in (
        ("79 small months", "pandas_snapshot", months, ("airbnb", "generated")),
        ("365 days of 20 sensors", "pandas_sensors", inputs.sensor_days(ROOT, 20, 365), ("sensors",)),
    ):
        load, home = ("load", *words, "--from", files), f"small-{words[0]}"
        earlier, ours = release(FIRST_RELEASE, home, *load), airdata(home, *load)
        row(work, ours, "pandas", baseline(script, files), None)
        row(work, ours, f"at {FIRST_RELEASE}", earlier, 0.7)


def in_the_ui() -> None:
    """Backfills beside the commands that load the same partitions from the same mirror."""
    days, months, cities = backfills.DAYS, backfills.MONTHS, backfills.CITIES
    city_months = [f"{city}|{month}" for city in cities for month in months]
    with backfills.mirror() as url:
        for work, source, partitions, words in (
            ("40 small days", "sensors", days, ("--start", days[0], "--end", days[-1])),
            ("two cities over twelve months", "airbnb", city_months, (*cities, "--month", f"{months[0]}:{months[-1]}")),
        ):
            command = airdata(f"command-{source}", "load", source, *words, "--from", url)
            for page in ("assets", "job"):
                cost = backfills.backfill(f"{page}-{source}", url, source, partitions, from_job_page=page == "job")
                row(f"a backfill of {work}, from the page of the {page}", cost, "the command", command, 4)


def size() -> None:
    """The published warehouse of 79 monthly snapshots that repeat their reviews, beside the first release's."""
    load, target = ("load", "airbnb", "generated", "--from", cumulative.cumulative_months(ROOT, 79)), 0.4
    airdata("size", *load)
    release(FIRST_RELEASE, "size", *load)
    homes = ("size", f"{FIRST_RELEASE}-size")
    ours, theirs = ((HOMES / home / "warehouse.duckdb").stat().st_size / 1e6 for home in homes)
    sizes = f"{ours:.1f} MB | | at {FIRST_RELEASE}, {theirs:.1f} MB | {ours / theirs:.2f}"
    print(f"| the warehouse of 79 months | {sizes} | {target} | {'yes' if ours <= target * theirs else 'no'} |")


def bookings() -> None:
    costs = []
    for held in (5000, 5_000_000):
        airdata(f"bookings-{held}", "load", "bookings", "--from", inputs.bookings(ROOT, 0, held))
        costs.append(airdata(f"bookings-{held}", "load", "bookings", "--from", inputs.bookings(ROOT, 10**7, 1000)))
    row("1,000 bookings onto 5 M", costs[1], "onto 5,000", costs[0], 2)


def areas() -> None:
    """100,000 listings and 5,000 areas of 300 points each, loaded in both orders. Each step may add 10 s."""
    listings, allowed = inputs.snapshot(ROOT, 100_000, 1, 1000), 10

    def load_layer(home: str, size: int) -> Cost:
        file = layers.layer(ROOT, size, 300) / "areas.geojson"
        return airdata(home, "load", "areas", "blocks", "--from", file, "--id", "code", "--dwellings", "dwellings")

    def compare(work: str, cost: Cost, against: str, base: Cost) -> None:
        row(work, cost, against, base, round(1 + allowed / base.seconds, 2))

    tiny_layer = load_layer("tiny-layer", 4)
    load_layer("layer-first", 5000)
    for months, work in ((1, "100,000 listings into 5,000 areas"), (2, "a further snapshot into them")):
        files = inputs.months(ROOT, listings, months)
        compare(work, load_city("layer-first", files), "with no areas", load_city("no-layer", files))
    load_city("one-snapshot", inputs.months(ROOT, listings, 1))
    compare("those areas onto 100,000 listings", load_layer("one-snapshot", 5000), "4 areas alone", tiny_layer)


def calibration() -> None:
    """A year of 500 sensors, and then 10 monitors, whose load may take 30 s. One more day is a median of three."""
    year, monitors = monitored.sensor_year(ROOT, 500), monitored.monitor_year(ROOT)
    load_days("monitored", year, "--end", "2023-12-30", "--start", "2023-01-01")
    alone, cost = (airdata(home, "load", "monitors", "--from", monitors) for home in ("monitors", "monitored"))
    row("10 monitors onto a year of 500 sensors", cost, "onto none", alone, round(30 / alone.seconds, 2))
    alone_costs, costs = [], []
    for _ in range(3):
        for home in ("day-alone", "one-more-day"):
            shutil.rmtree(HOMES / home, ignore_errors=True)
        shutil.copytree(HOMES / "monitored", HOMES / "one-more-day")
        # Or else the load would wait for the copy to reach the disk.
        os.sync()
        costs.append(load_days("one-more-day", year, "--start", "2023-12-31"))
        alone_costs.append(load_days("day-alone", year, "--start", "2023-12-31"))
    row("one more day of those sensors", median(costs), "the same day alone", median(alone_costs), 1.25)


def monitors() -> None:
    """Ten years of 100 monitors, in 1,000 files, may take a minute and 1.5 GiB."""
    files = monitored.monitor_decade(ROOT, 100)
    one = airdata("one-monitor", "load", "monitors", "--from", files / "0-0.csv")
    cost = airdata("decade", "load", "monitors", "--from", files)
    row("ten years of 100 monitors", cost, "a year of one", one, round(60 / one.seconds, 2), 1.5)


def report() -> None:
    """London's 96,000 listings in 40 quarters. The page is of 20, with 680 wards, 300 sensors and 10 monitors."""

    def against(what: str, value: float, target: float, unit: str) -> None:
        print(f"| {what} | {value:.2f} {unit} | | | | {target:g} {unit} | {'yes' if value <= target else 'no'} |")

    def write(work: str, home: str) -> tuple[float, float]:
        """Print a report's cost, and give its CPU seconds and its memory."""
        before = os.times()
        cost = airdata(home, "report")
        after = os.times()
        print(f"| {work} | {cost.seconds:.2f} s | {cost.gib:.2f} GiB | | | | |")
        return after.children_user + after.children_system - before.children_user - before.children_system, cost.gib

    quarters = explored.quarters(ROOT, 96_000, 40)
    for folder in sorted(quarters.iterdir())[:20]:
        shutil.copytree(folder, HOMES / "report-files" / folder.name, copy_function=os.link)
    load_city("report", HOMES / "report-files")
    shutil.copytree(HOMES / "report", HOMES / "report-of-40")
    load_city("report-of-40", quarters)
    cpu_seconds, gib = write("a report on London's size with 40 snapshots", "report-of-40")
    against("its CPU time", cpu_seconds, 13, "s")
    against("its memory", gib, 0.95, "GiB")

    wards = layers.layer(ROOT, 680, 300) / "areas.geojson"
    airdata("report", "load", "areas", "wards", "--from", wards, "--id", "code", "--dwellings", "dwellings")
    load_days("report", monitored.sensor_year(ROOT, 300), "--start", "2023-01-01", "--end", "2023-12-31")
    airdata("report", "load", "monitors", "--from", monitored.monitor_year(ROOT))
    write("a report on 20 of them, 680 wards and 300 sensors", "report")
    path = HOMES / "report" / "report.html"
    times = explored.page_times(path)
    against("its size", path.stat().st_size / 1e6, 8, "MB")
    against("until it is shown", times.shown_seconds, 2, "s")
    against("its slowest answer to a choice", times.slowest_choice_seconds, 0.2, "s")


CASES: dict[str, Callable[[], None]] = {
    case.__name__: case
    for case in (
        snapshots,
        one_more,
        long_calendar,
        sensors,
        cores,
        faulty_day,
        sensor_month,
        start_up,
        small,
        in_the_ui,
        interfaces.interfaces,
        interfaces.large_interfaces,
        size,
        bookings,
        areas,
        calibration,
        monitors,
        report,
    )
}

if __name__ == "__main__":
    shutil.rmtree(HOMES, ignore_errors=True)
    HOMES.mkdir(parents=True)
    # dbt's project is parsed once per installed version, not once per home.
    airdata("warm", "load", "bookings", "--from", inputs.bookings(ROOT, 0, 10))
    print("| work | time | peak memory | baseline | ratio | target | met |\n|---|---|---|---|---|---|---|")
    for chosen in sys.argv[1:] or CASES:
        CASES[chosen]()
