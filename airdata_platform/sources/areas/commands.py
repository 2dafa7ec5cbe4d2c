"""`airdata load areas`."""

from typing import Annotated, Any

import typer

from airdata_platform.sources.terminal import HomeOption, Terminal


def _column(description: str, *names: str) -> Any:
    return typer.Option(*names, metavar="COLUMN", help=description)


def load_areas(
    context: typer.Context,
    layer: Annotated[str, typer.Argument(metavar="LAYER", help="A name of your choice, such as wards.")],
    origin: Annotated[
        str, typer.Option("--from", metavar="FILE", help="GeoJSON, a shapefile or a GeoPackage, or a zip of one.")
    ],
    id_column: Annotated[str, _column("The column that identifies an area.", "--id")],
    name: Annotated[str | None, _column("The column with its name.")] = None,
    counts: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A CSV file with a row for each area. Default: the columns of --from."),
    ] = None,
    counts_id: Annotated[str | None, _column("The column of --counts with the ids. Default: as --id.")] = None,
    dwellings: Annotated[list[str] | None, _column("The column with dwellings. Several are added up.")] = None,
    population: Annotated[str | None, _column("The column with the population.")] = None,
    from_layer: Annotated[
        str | None, typer.Option(metavar="NAME", help="The layer to read, if the GeoPackage or zip has several.")
    ] = None,
    crs: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="The coordinate system, such as EPSG:27700, if the file's is missing."),
    ] = None,
    swap_axes: Annotated[bool, typer.Option("--swap-axes", help="The file has latitude or north first.")] = False,
    merge: Annotated[bool, typer.Option("--merge", help="Shapes with the same id are parts of one area.")] = False,
    home: HomeOption = None,
) -> None:
    """Load your own areas, such as wards or census tracts, to count listings and measure the air in them.

    Loading a layer again replaces it, and `airdata withdraw areas LAYER` brings back the version before.
    """
    from airdata_platform.sources.areas.load import load_layer
    from airdata_platform.sources.areas.options import LayerOptions

    terminal: Terminal = context.obj
    options = LayerOptions(
        id_column, name, counts, counts_id, dwellings or [], population, from_layer, crs, swap_axes, merge
    )
    load_layer(terminal.home_to_load(home), layer, origin, options, terminal.run_load)


def register(app: typer.Typer, load: typer.Typer) -> None:
    load.command("areas")(load_areas)
