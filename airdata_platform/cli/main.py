"""The `airdata` command. Each command imports what it needs when it runs, so that the quick ones stay quick."""

import atexit
import gc
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from airdata_platform import __version__
from airdata_platform.cli.load import LoadCommand, load_command
from airdata_platform.cli.terminal import CommandLine, advising_a_first_load
from airdata_platform.cli.windows import WritingCommand
from airdata_platform.errors import AirdataError, explain
from airdata_platform.garbage import making_what_stays
from airdata_platform.sources import packages, registry
from airdata_platform.sources.terminal import HomeOption

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
load = typer.Typer(no_args_is_help=True, help="Load a source and publish the warehouse.")

_PARTS = f"settings, disk, lake, warehouse, sites, or one source's sites: {', '.join(registry.NAMES)}. Default: all."
Format = Annotated[Literal["table", "csv", "json", "markdown"], typer.Option("--format")]


def _version(asked: bool) -> None:
    if asked:
        print(f"airdata {__version__}")
        raise typer.Exit


@app.callback()
def airdata(
    context: typer.Context,
    home: HomeOption = None,
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    """Inside Airbnb, Sensor.Community and your bookings in one warehouse."""
    context.obj = CommandLine(home)


@app.command(cls=WritingCommand)
def demo(context: typer.Context, home: HomeOption = None) -> None:
    """Run the pipeline on a generated sample, offline, in HOME/demo."""
    from airdata_platform.cli.demo import run_demo

    run_demo(context.obj.open_home(home))


@app.command(add_help_option=False)
def query(
    context: typer.Context,
    text: Annotated[
        str | None,
        typer.Argument(metavar="NAME|SQL|FILE.sql|-", help="- reads standard input. Without it, list the names."),
    ] = None,
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="K=V", help="A parameter, written :k in SQL. Repeat one to answer for each value."),
    ] = None,
    form: Format = "table",
    sql: Annotated[bool, typer.Option("--sql", help="Print the query's SQL, and do not run it.")] = False,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the answer, as .svg, .pdf or .png.")] = None,
    home: HomeOption = None,
    explain: Annotated[bool, typer.Option("--help", help="Show this message or, with a name, explain it.")] = False,
) -> None:
    """Run a named query, SQL or a file of SQL, read-only. Your own named queries go in HOME/queries."""
    if explain and text is None:
        print(context.get_help())
        return
    with making_what_stays():
        from airdata_platform.answers.queries import listing, query_meant
        from airdata_platform.cli.output import print_result
        from airdata_platform.cli.query import print_answer, print_help, print_sql, write_plot

    place = context.obj.open_home(home)
    if plot and (text is None or sql or form != "table"):
        raise AirdataError("--plot takes a query and no --sql or --format, as in `airdata query prices --plot p.svg`.")
    if text is None:
        if sql:
            raise AirdataError("--sql needs a query's name, as in `airdata query prices --sql`.")
        print_result(form, listing(place))
        return
    chosen = query_meant(text, place)
    if explain and chosen.is_plain:
        print(context.get_help())
    elif explain:
        print_help(chosen, text)
    elif sql:
        print_sql(chosen, place)
    elif plot:
        write_plot(chosen, context.obj.home_to_read(home), param or [], plot)
    else:
        with context.obj.reading(home, chosen) as session:
            print_answer(chosen, session, param or [], form)


@app.command()
def readings(
    context: typer.Context,
    sensor: Annotated[str, typer.Option(metavar="ID", help="The sensor's id, or its name in another network.")],
    start: Annotated[str, typer.Option(metavar="YYYY[-MM[-DD]]", help="The first UTC day, month or year.")],
    end: Annotated[str | None, typer.Option(metavar="YYYY[-MM[-DD]]", help="The last. Default: the first.")] = None,
    form: Format = "table",
    home: HomeOption = None,
) -> None:
    """Show one sensor's raw readings, from the files that have been loaded."""
    from airdata_platform.cli.output import print_result
    from airdata_platform.sources.sensors.one_sensor import sensor_readings
    from airdata_platform.sources.sensors.readings import QUANTITIES
    from airdata_platform.warehouse.base import Result

    batches = sensor_readings(context.obj.open_home(home).lake, sensor, start, end)
    rows = (row for batch in batches for row in zip(*batch.to_pydict().values(), strict=True))
    print_result(form, Result(batches.schema.names, rows), QUANTITIES.values())


@app.command(cls=WritingCommand)
def report(
    context: typer.Context,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: report.html in the home.")] = None,
    city: Annotated[list[str] | None, typer.Option(help="May be repeated. Default: the largest.")] = None,
    with_listings: Annotated[bool, typer.Option(help="Add each listing as a dot, for private use.")] = False,
    with_private: Annotated[bool, typer.Option(help="Include your bookings.")] = False,
    home: HomeOption = None,
) -> None:
    """Write one HTML file to explore, with maps, trends and tables. It opens offline."""
    from airdata_platform.answers.report.page import write_report

    place = context.obj.home_to_read(home)
    with advising_a_first_load(place):
        written = write_report(place, out, city or [], with_listings=with_listings, with_private=with_private)
    if written.left_out_bookings:
        typer.echo("Your bookings are left out, so that the file can be shared. --with-private adds them.", err=True)
    print(written.path)


@app.command(cls=WritingCommand)
def export(
    context: typer.Context,
    out: Annotated[Path, typer.Option(metavar="FOLDER")],
    form: Annotated[Literal["parquet", "csv"], typer.Option("--format")] = "parquet",
    city: Annotated[list[str] | None, typer.Option(help="Only this city's rows. May be repeated.")] = None,
    table: Annotated[list[str] | None, typer.Option(help="Only this table, even if private. May be repeated.")] = None,
    with_review_text: Annotated[bool, typer.Option(help="Include reviewers' names and what they wrote.")] = False,
    with_private: Annotated[bool, typer.Option(help="Include your bookings, registers and own models.")] = False,
    home: HomeOption = None,
) -> None:
    """Write the tables, the boundaries and a datapackage.json. Private data is left out unless asked for."""
    from airdata_platform.answers.export import write_export
    from airdata_platform.answers.export_content import Wanted

    wanted = Wanted(city or (), table or (), with_review_text=with_review_text, with_private=with_private)
    place = context.obj.home_to_read(home)
    with advising_a_first_load(place):
        print(write_export(place, out, form, wanted))


@app.command()
def cite(
    context: typer.Context,
    form: Annotated[
        Literal["text", "bibtex", "json", "toml"],
        typer.Option("--format", help="json lists every file, and toml is the rules as settings."),
    ] = "text",
    with_private: Annotated[bool, typer.Option(help="Include the settings of your bookings.")] = False,
    home: HomeOption = None,
) -> None:
    """Give the credit for the data held, with its dates, hashes and rules."""
    from airdata_platform.answers.citation_text import worded_citation
    from airdata_platform.cli.output import printable

    place = context.obj.home_to_read(home)
    with advising_a_first_load(place), place.warehouse.reader() as session:
        for piece in worded_citation(place, session, form, with_private=with_private):
            print(printable(piece), end="")
    print()


@app.command()
def status(
    context: typer.Context,
    form: Annotated[Literal["text", "json"], typer.Option("--format", help="json has everything.")] = "text",
    everything: Annotated[bool, typer.Option("--all", help="Show every line, even past one screen.")] = False,
    home: HomeOption = None,
) -> None:
    """Show what is held, what went wrong, and what to run next."""
    from airdata_platform.answers.status import read_status
    from airdata_platform.cli.status import as_json, as_text

    found = read_status(context.obj.home_to_read(home))
    print(as_json(found) if form == "json" else as_text(found, everything=everything))


@app.command(cls=WritingCommand)
def doctor(
    context: typer.Context,
    parts: Annotated[list[str] | None, typer.Argument(metavar="PART", help=_PARTS)] = None,
    skip: Annotated[list[str] | None, typer.Option(metavar="PART", help="Such as sites. May be repeated.")] = None,
    timeout: Annotated[int, typer.Option(min=1, max=3600, metavar="SECONDS", help="The time for each check.")] = 30,
    form: Annotated[Literal["text", "json"], typer.Option("--format")] = "text",
    home: HomeOption = None,
) -> None:
    """Try what a load would need, and say what to change. Exits with 1 if a check fails."""
    from airdata_platform.cli.doctor import run_doctor

    raise typer.Exit(run_doctor(context.obj.home_path(home), parts or (), skip or (), timeout, form))


@app.command(cls=WritingCommand)
def withdraw(
    context: typer.Context,
    source: Annotated[str, typer.Argument(help=" | ".join(registry.NAMES))],
    what: Annotated[
        list[str],
        typer.Argument(help="A city and a date, a day, a network, a layer, a monitor, or a delivery's number."),
    ],
    home: HomeOption = None,
) -> None:
    """Take something that was loaded out of the warehouse. Its raw files are kept."""
    from airdata_platform.loading.withdraw import run_withdrawal
    from airdata_platform.reading.typed import choose

    chosen = registry.get(choose("source", source, registry.NAMES))
    run_withdrawal(context.obj.home_with_warehouse(home), chosen, what)


@app.command(cls=WritingCommand)
def rebuild(
    context: typer.Context,
    yes: Annotated[bool, typer.Option("--yes", help="Drop rows whose raw files are gone, without asking.")] = False,
    home: HomeOption = None,
) -> None:
    """Make the warehouse again from the raw files, offline."""
    from airdata_platform.loading.rebuild import run_rebuild

    def confirm(question: str) -> bool:
        return yes or (sys.stdin.isatty() and typer.confirm(f"{question} Go on?", err=True))

    run_rebuild(context.obj.open_home(home), confirm)


@app.command(cls=WritingCommand)
def build(
    context: typer.Context,
    full_refresh: Annotated[
        bool, typer.Option("--full-refresh", help="Build them all, and incremental ones from nothing.")
    ] = False,
    home: HomeOption = None,
) -> None:
    """Build your own models in HOME/models whose SQL or inputs have changed."""
    from airdata_platform.loading.updating import run_build

    run_build(context.obj.home_with_warehouse(home), afresh=full_refresh)


@app.command(cls=WritingCommand)
def ui(context: typer.Context, port: int = 3000, home: HomeOption = None) -> None:
    """Start Dagster's UI, schedules and sensors, on loopback."""
    from airdata_platform.cli.ui import serve

    serve(context.obj.home_to_read(home), port)


def _register_source(name: str) -> None:
    """Add a source's commands. If its package is broken, its load command says why."""
    try:
        commands = packages.module(name, "commands")
        load.command(name, cls=LoadCommand)(load_command(name, commands.OPTIONS))
        for command in getattr(commands, "COMMANDS", ()):
            app.command()(command)
    except AirdataError as error:
        message = str(error)

        @load.command(name, help=message, context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
        def broken() -> None:
            raise AirdataError(message)


app.add_typer(load, name="load")
for _name in registry.NAMES:
    _register_source(_name)


def main() -> None:
    try:
        app(prog_name="airdata")
    except (AirdataError, OSError) as error:
        print(f"Error: {explain(error)}", file=sys.stderr)
        sys.exit(1)
    finally:
        # Or the interpreter spends its last half second on garbage that the exit frees anyway.
        atexit.register(gc.freeze)
