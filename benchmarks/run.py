"""Time whole commands beside their baselines, and print a Markdown table. Arguments choose among the cases."""

import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks import explored, inputs, layers, monitored

ROOT = Path(os.environ.get("AIRDATA_BENCH_FOLDER") or Path(tempfile.gettempdir()) / "airdata-bench")
HOMES = ROOT / "homes"
AIRDATA = Path(sys.executable).with_name("airdata")
NEW_YORK = (37_000, 360, 1_070_000)
SMALL = (250, 365, 10_000)
FIRST_RELEASE = "bc8defb"


class Cost(NamedTuple):
    seconds: float
    gib: float = 0


def _resident(pid: int) -> int:
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
    return 0


def measure(*command: object) -> Cost:
    """Memory is the peak of the sum over the command's processes, sampled ten times a second."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("AIRDATA_")}
    # Every input is on disk. Port 9 refuses connections, so no case can reach a publisher by mistake.
    environment |= dict.fromkeys(("AIRDATA_AIRBNB_SITE", "AIRDATA_SENSORS_ARCHIVE"), "http://127.0.0.1:9")
    with tempfile.TemporaryFile() as output:
        started, peak = time.perf_counter(), 0
        process = subprocess.Popen(list(map(str, command)), env=environment, stdout=output, stderr=output)
        while True:
            try:
                status = process.wait(0.1)
                break
            except subprocess.TimeoutExpired:
                peak = max(peak, _resident(process.pid))
        seconds = time.perf_counter() - started
        if status:
            output.seek(0)
            sys.exit(f"{command} failed:\n{output.read().decode()}")
    return Cost(seconds, peak / 2**30)


def quick(*command: object) -> Cost:
    def once() -> float:
        started = time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        return time.perf_counter() - started

    return Cost(statistics.median(once() for _ in range(9)))


def read_once(folder: Path) -> None:
    """So that a command and its baseline both start with their input in the system's cache."""
    for path in folder.rglob("*.gz"):
        path.read_bytes()


def airdata(home: str, *arguments: object) -> Cost:
    meaning = ("--amount-is", "nightly") if arguments[:2] == ("load", "bookings") else ()
    return measure(AIRDATA, "--home", HOMES / home, *arguments, *meaning)


def baseline(name: str, folder: Path) -> Cost:
    read_once(folder)
    return measure(sys.executable, Path(__file__).with_name("baselines.py"), name, folder, HOMES / f"{name}.duckdb")


def row(work: str, cost: Cost, against: str, base: Cost, target: float | None, gib: float | None = None) -> None:
    """`target` is the most that the ratio of the times may be, and `gib` the most memory."""
    ratio = cost.seconds / base.seconds
    memory = f"{cost.gib:.2f} GiB" if cost.gib else ""
    goal = ", ".join(filter(None, [f"{target:g}" if target else "", f"{gib:g} GiB" if gib else ""]))
    is_met = ratio <= (target or ratio) and cost.gib <= (gib or cost.gib)
    met = ("yes" if is_met else "no") if goal else ""
    cells = (work, f"{cost.seconds:.2f} s", memory, f"{against}, {base.seconds:.2f} s", f"{ratio:.2f}", goal, met)
    print(f"| {' | '.join(cells)} |", flush=True)


def further(many: Cost, one: Cost, count: int) -> Cost:
    return Cost((many.seconds - one.seconds) / (count - 1), many.gib)


def load_city(home: str, folder: Path, *more: str) -> Cost:
    read_once(folder)
    return airdata(home, "load", "airbnb", "generated", "--from", folder, *more)


@cache
def first_snapshot() -> Cost:
    return load_city("one", inputs.months(ROOT, inputs.snapshot(ROOT, *NEW_YORK), 1))


def snapshots() -> None:
    files, first = inputs.snapshot(ROOT, *NEW_YORK), first_snapshot()
    row("a snapshot of New York's size", first, "pandas", baseline("pandas_snapshot", files), 1, 1.5)
    row("the same again", load_city("one", inputs.months(ROOT, files, 1)), "its first run", first, 0.25)
    ten = load_city("ten", inputs.months(ROOT, files, 10))
    row("each further one, of ten", further(ten, first, 10), "DuckDB", baseline("duckdb_snapshot", files), 2)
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


def long_calendar() -> None:
    listings, nights, reviews = NEW_YORK
    cost = load_city("long", inputs.snapshot(ROOT, listings, 10 * nights, reviews), "--date", "2023-01-01")
    row("a calendar ten times as long", cost, "the first", first_snapshot(), 11, 2)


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
    row("each further day, of thirty", further(month, first, 30), "DuckDB", baseline("duckdb_sensors", one_day), 1, 1)
    row("one more, with thirty held", load_days("days", days / "2023-01-31"), "the first", first, 1.3)


def sensor_month() -> None:
    """Five days of as many SDS011 sensors as the world has, which is 2.5 GB unpacked."""
    month = inputs.sensor_month(ROOT, 13_000, 5)
    base = baseline("duckdb_sensor_month", month)
    row("a monthly zip of 2.5 GB unpacked", load_days("month", month), "DuckDB", base, None, 1)
    row("one city of it", load_days("month-city", month, "--near", "48.78,9.18,30"), "DuckDB", base, None, 1)


def start_up() -> None:
    """A small load beside the first release's, whose code comes from git: medians of five, taken in turns."""
    archive = ROOT / f"{FIRST_RELEASE}.tar"
    subprocess.run(["git", "archive", "--output", archive, FIRST_RELEASE], check=True)
    shutil.unpack_archive(archive, ROOT / FIRST_RELEASE, filter="data")
    first_release = ("env", f"PYTHONPATH={ROOT / FIRST_RELEASE}", sys.executable, "-P", "-m", "airdata_platform")
    load = ("load", "airbnb", "generated", "--from", inputs.months(ROOT, inputs.snapshot(ROOT, *SMALL), 1))
    measure(*first_release, "--home", HOMES / "first-warm", *load)
    ours, theirs = [], []
    for turn in range(5):
        ours.append(airdata(f"start-{turn}", *load))
        theirs.append(measure(*first_release, "--home", HOMES / f"first-{turn}", *load))
    row("a small month", sorted(ours)[2], f"at {FIRST_RELEASE}", sorted(theirs)[2], 1.6)


def small() -> None:
    files = inputs.snapshot(ROOT, *SMALL)
    one, many = (load_city(f"months-{count}", inputs.months(ROOT, files, count)) for count in (1, 79))
    row("79 small months", many, "one", one, 8)
    one, many = (load_days(f"small-{n}", inputs.sensor_days(ROOT, 20, n)) for n in (1, 365))
    row("365 days of 20 sensors", many, "one", one, 15)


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
    """A year of 500 sensors, and then 10 monitors, whose load may take 30 s."""
    year, monitors = monitored.sensor_year(ROOT, 500), monitored.monitor_year(ROOT)
    load_days("monitored", year, "--end", "2023-12-30", "--start", "2023-01-01")
    shutil.copytree(HOMES / "monitored", HOMES / "unmonitored")
    alone, cost = (airdata(home, "load", "monitors", "--from", monitors) for home in ("monitors", "monitored"))
    row("10 monitors onto a year of 500 sensors", cost, "onto none", alone, round(30 / alone.seconds, 2))
    without, cost = (load_days(home, year, "--start", "2023-12-31") for home in ("unmonitored", "monitored"))
    row("one more day of those sensors", cost, "with no monitor", without, None)


def report() -> None:
    """London's 96,000 listings in 20 quarters and 680 wards, and a year of 300 sensors with 10 monitors."""
    wards = layers.layer(ROOT, 680, 300) / "areas.geojson"
    load_city("report", explored.quarters(ROOT, 96_000, 20))
    airdata("report", "load", "areas", "wards", "--from", wards, "--id", "code", "--dwellings", "dwellings")
    load_days("report", monitored.sensor_year(ROOT, 300), "--start", "2023-01-01", "--end", "2023-12-31")
    airdata("report", "load", "monitors", "--from", monitored.monitor_year(ROOT))
    cost, path = airdata("report", "report"), HOMES / "report" / "report.html"
    times = explored.page_times(path)
    print(f"| a report on London's size and 300 sensors | {cost.seconds:.2f} s | {cost.gib:.2f} GiB | | | | |")
    for what, value, target, unit in (
        ("its size", path.stat().st_size / 1e6, 8, "MB"),
        ("until it is shown", times.shown_seconds, 2, "s"),
        ("its slowest answer to a choice", times.slowest_choice_seconds, 0.2, "s"),
    ):
        print(f"| {what} | {value:.2f} {unit} | | | | {target:g} {unit} | {'yes' if value <= target else 'no'} |")


CASES: dict[str, Callable[[], None]] = {
    case.__name__: case
    for case in (snapshots, long_calendar, sensors, sensor_month, start_up, small, bookings, areas, calibration, report)
}

if __name__ == "__main__":
    shutil.rmtree(HOMES, ignore_errors=True)
    HOMES.mkdir(parents=True)
    # dbt's project is parsed once per installed version, not once per home.
    airdata("warm", "load", "bookings", "--from", inputs.bookings(ROOT, 0, 10))
    print("| work | time | peak memory | baseline | ratio | target | met |\n|---|---|---|---|---|---|---|")
    for chosen in sys.argv[1:] or CASES:
        CASES[chosen]()
