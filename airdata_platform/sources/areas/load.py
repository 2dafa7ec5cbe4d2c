"""What `airdata load areas` does."""

from dataclasses import replace
from pathlib import Path

from airdata_platform.home import Home
from airdata_platform.paths import expanded
from airdata_platform.sources.areas.fetch import requests_for
from airdata_platform.sources.areas.options import LayerOptions, layer_name
from airdata_platform.sources.areas.source import SOURCE
from airdata_platform.sources.interface import Load, RunLoad


def _absolute(typed: str) -> Path:
    """The absolute path. Links are not followed, since a shapefile's other parts lie beside the name that was given."""
    return expanded(typed).absolute()


def load_layer(home: Home, typed: str, origin: str, options: LayerOptions, run: RunLoad) -> None:
    """Load the files at `origin` as a layer, in place of any that has its name."""
    layer = layer_name(typed)
    if options.counts:
        options = replace(options, counts=str(_absolute(options.counts)))
    home.create()
    requests = requests_for(home, layer, _absolute(origin), options)
    run(home, SOURCE, Load([layer], requests, f"airdata query density --param layer={layer}"))
