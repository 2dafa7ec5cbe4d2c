"""Time each feature through each interface beside the command, and again with ten times as much stored.

One UI runs throughout. Before each timing its home's data is put back, so every interface does the same work.
"""

import os
import shlex
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple

import dagster as dg

import airdata_platform
from airdata_platform.api.connection import Connection
from airdata_platform.api.load_words import load_words
from airdata_platform.defs.instance import open_instance
from airdata_platform.defs.mine.models import JOB
from airdata_platform_tests.driver import Airdata
from airdata_platform_tests.operations.ui import launch_run, running_ui, stop_sensor
from benchmarks.arrivals import CITY, FULL_SIZE, KINDS, SENSOR_DAYS, SNAPSHOTS, Arrival, Kind
from benchmarks.measuring import AIRDATA, HOMES, Cost, measure, row

HOME = HOMES / "interfaces" / "home"
FILES = HOME.with_name("files")
# Files arrive whole, by a rename. With the default, the inbox takes 30 s longer.
_SETTINGS = 'inbox_settle_seconds = 0\n[bookings]\namount_is = "nightly"\n'
_DATA = ("inbox", "models", "lake", "build", "warehouse.duckdb", "report.html", "export")
_DEAD_SITES = dict.fromkeys(("AIRDATA_AIRBNB_SITE", "AIRDATA_SENSORS_ARCHIVE"), "http://127.0.0.1:9")
_PATIENCE_SECONDS = 600
_MODEL = "select host_id, count(*) as homes from {{ ref('listing_panel') }} group by host_id"


def _command(*words: object) -> Cost:
    return measure(AIRDATA, "--home", HOME, *words)


def _timed(call: Callable[[], object]) -> Cost:
    started = time.perf_counter()
    with redirect_stderr(StringIO()):
        call()
    return Cost(time.perf_counter() - started)


def _keywords(arrival: Arrival) -> dict[str, Any]:
    """Its options as Python names them."""
    return {{"path": "source", "cities": "city"}.get(name, name): value for name, value in arrival.options.items()}


def _load_by_command(arrival: Arrival) -> Cost:
    return _command(*load_words(arrival.source, (), _keywords(arrival)))


def _written(kind: Kind, lots: range) -> Arrival:
    shutil.rmtree(FILES, ignore_errors=True)
    return kind.write(FILES, kind.size, lots)


def _saved(kind: Kind, lots: int) -> Path:
    return HOME.with_name(f"{kind.write.__name__}-{lots}")


def _save(kind: Kind, lots: int) -> None:
    shutil.copytree(HOME, _saved(kind, lots), ignore=shutil.ignore_patterns("dagster", "inbox"))


def _put_back(saved: Path | None) -> None:
    for path in (HOME / name for name in _DATA):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    if saved:
        shutil.copytree(saved, HOME, dirs_exist_ok=True)
    # Or else the load would wait for the copy to reach the disk.
    os.sync()


class Ui:
    def __init__(self, url: str, instance: dg.DagsterInstance) -> None:
        self._url, self._instance = url, instance

    def run(self, job: str, **what: Any) -> Cost:
        return self._until_its_run_ends(lambda: launch_run(self._url, job, **what))

    def load(self, arrival: Arrival) -> Cost:
        config: dict[str, Any] = {"ops": {f"{arrival.source}_raw": {"config": arrival.options}}}
        if arrival.partitions[1:]:
            config["resources"] = {"batch": {"config": {"partitions": arrival.partitions}}}
        return self.run(f"load_{arrival.source}", config=config, partition=max(arrival.partitions, default=None))

    def drop(self, arrival: Arrival) -> Cost:
        (HOME / "inbox").mkdir()
        return self._until_its_run_ends(lambda: FILES.rename(HOME / "inbox" / arrival.source))

    def _until_its_run_ends(self, start: Callable[[], object]) -> Cost:
        started = time.time()
        start()
        while time.time() < started + _PATIENCE_SECONDS:
            time.sleep(0.25)
            for last in self._instance.get_run_records(limit=1):
                if last.end_time and last.create_timestamp.timestamp() > started:
                    if not last.dagster_run.is_success:
                        raise SystemExit(f"Run {last.dagster_run.run_id} in {HOME} failed.")
                    return Cost(last.end_time - started)
        raise SystemExit(f"No run in {HOME} has ended.")


@contextmanager
def _ui() -> Iterator[Ui]:
    for name in [name for name in os.environ if name.startswith("AIRDATA_")]:
        del os.environ[name]
    shutil.rmtree(HOME.parent, ignore_errors=True)
    HOME.mkdir(parents=True)
    (HOME / "airdata.toml").write_text(_SETTINGS)
    airdata = Airdata(HOME, **_DEAD_SITES)
    with running_ui(airdata) as url, open_instance(airdata.home) as instance:
        instance.add_dynamic_partitions("cities", [CITY])
        # It would build the user's models while the command is timed for that.
        stop_sensor(url, "changed_models")
        yield Ui(url, instance)


def _load(ui: Ui, kind: Kind, lots: range, stored: int, *ways: str) -> Cost:
    """Load by the command and in these other ways, onto so many `stored` lots. Returns the command's cost."""
    arrival, warehouse = _written(kind, lots), airdata_platform.connect(HOME)
    loads: dict[str, Callable[[], Cost]] = {
        "the command": partial(_load_by_command, arrival),
        "Python": partial(_timed, lambda: warehouse.load(arrival.source, **_keywords(arrival))),
        "the UI": partial(ui.load, arrival),
        "the inbox": partial(ui.drop, arrival),
    }
    work, costs, rows = f"{kind.size * len(lots):,} {kind.unit} onto {kind.size * stored:,}", {}, set()
    for way in ("the command", *ways):
        _put_back(_saved(kind, stored) if stored else None)
        costs[way] = loads[way]()
        rows.add(warehouse.query("select sum(rows_kept) from ops.loads").iloc[0, 0])
        if len(rows) > 1:
            raise SystemExit(f"{work}: {way} has not published the command's rows.")
        if way in ways:
            row(f"{work}, through {way}", costs[way], "the command", costs["the command"], None)
    return costs["the command"]


def _loading(ui: Ui, kind: Kind) -> None:
    """One lot onto one, nine onto one, and one onto those ten. Python runs the command, so it is timed once."""
    _put_back(_saved(SNAPSHOTS, 1) if kind.needs_a_city else None)
    _load_by_command(_written(kind, range(1)))
    _save(kind, 1)
    onto_one = _load(ui, kind, range(10, 11), 1, "Python", "the UI", "the inbox")
    # The inbox's own cost follows the number of files, and each timing waits for a tick.
    inbox = () if kind.is_one_file else ("the inbox",)
    _load(ui, kind, range(1, 10), 1, "the UI", *inbox)
    _save(kind, 10)
    onto_ten = _load(ui, kind, range(10, 11), 10, *inbox)
    row(f"{kind.size:,} {kind.unit} onto {10 * kind.size:,}", onto_ten, f"onto {kind.size:,}", onto_one, None)


class Feature(NamedTuple):
    words: str
    """After `airdata`. HOME stands for the home's path."""
    in_python: Callable[[Connection], object] | None = None
    in_the_ui: Callable[[Ui], Cost] | None = None
    of: Kind = SNAPSHOTS


_SQL = "select room_type, median(price) from fact_listing_snapshot group by room_type"
FEATURES = (
    Feature(f"query prices --param city={CITY}", lambda warehouse: warehouse.query("prices", city=CITY)),
    Feature(f"query '{_SQL}'", lambda warehouse: warehouse.query(_SQL)),
    Feature("query 'from listing_panel' --format csv", lambda warehouse: warehouse.table("listing_panel")),
    Feature(
        "query prices --plot HOME/prices.png",
        lambda warehouse: warehouse.plot("prices").savefig(HOME / "prices.png"),
    ),
    Feature("readings --sensor 2 --start 2023-01", lambda warehouse: warehouse.readings(2, "2023-01"), of=SENSOR_DAYS),
    Feature("cite", Connection.cite),
    Feature("status"),
    Feature("export --out HOME/export"),
    Feature("report", in_the_ui=lambda ui: ui.run("__ASSET_JOB", asset="report")),
    Feature("build", in_the_ui=lambda ui: ui.run(JOB)),
    Feature(f"withdraw airbnb {CITY} 2023-01-05"),
    Feature("rebuild"),
    Feature("doctor --skip sites"),
)


def _using(ui: Ui, feature: Feature) -> None:
    """Python's calls are the second of their session, as in a notebook."""

    def put_back(lots: int) -> None:
        _put_back(_saved(feature.of, lots))
        if feature.words == "build":
            (HOME / "models").mkdir()
            (HOME / "models" / "homes.sql").write_text(_MODEL)

    words = [word.replace("HOME", str(HOME)) for word in shlex.split(feature.words)]
    work, costs = f"`{feature.words}`", {}
    # The first build parses the user's project, so it is made twice.
    for lots in (1, 1, 10) if feature.words == "build" else (1, 10):
        put_back(lots)
        costs[lots] = _command(*words)
    row(f"{work} with ten times as much stored", costs[10], "with a tenth", costs[1], None)
    if feature.in_python:
        call = partial(feature.in_python, airdata_platform.connect(HOME))
        _timed(call)
        row("the same through Python", _timed(call), "the command", costs[10], None)
    if feature.in_the_ui:
        put_back(10)
        row("the same through the UI", feature.in_the_ui(ui), "the command", costs[10], None)


def interfaces() -> None:
    with _ui() as ui:
        for kind in KINDS:
            _loading(ui, kind)
        for feature in FEATURES:
            _using(ui, feature)


def large_interfaces() -> None:
    """A snapshot of New York's size and a day of the world's sensors, each into an empty home."""
    with _ui() as ui:
        for kind in FULL_SIZE:
            _load(ui, kind, range(1), 0, "Python", "the UI", "the inbox")
