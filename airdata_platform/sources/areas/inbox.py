"""Load a layer from its folder in the inbox, where a small TOML file stands for the command's options."""

import tomllib
from dataclasses import replace
from pathlib import Path

import pydantic

from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.pipeline.state import pending
from airdata_platform.sources.areas.fetch import LayerRequest, requests_for
from airdata_platform.sources.areas.options import INBOX_OPTIONS_FILE, LayerOptions, layer_name
from airdata_platform.sources.areas.source import SOURCE
from airdata_platform.sources.automation import Inbox

_LAYOUT = (
    f'A layer is a folder named after it, with its files and a {INBOX_OPTIONS_FILE} that has at least id = "COLUMN".'
)


def _folder_of(path: Path) -> str | None:
    return path.parts[0] if len(path.parts) == 2 else None


def _options_in(folder: Path) -> LayerOptions:
    try:
        given = tomllib.loads((folder / INBOX_OPTIONS_FILE).read_text("utf-8-sig"))
        if isinstance(given.get("dwellings"), str):
            given["dwellings"] = [given["dwellings"]]
        options = pydantic.TypeAdapter(LayerOptions).validate_python(given)
    except FileNotFoundError:
        raise AirdataError(f"It has no {INBOX_OPTIONS_FILE}. {_LAYOUT}") from None
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        raise AirdataError(f"{INBOX_OPTIONS_FILE}, {fault['loc'][0]}: {fault['msg']}.") from None
    except ValueError as error:
        raise AirdataError(f"{INBOX_OPTIONS_FILE} is not valid TOML: {error}.") from None
    known = LayerOptions.__dataclass_fields__
    if unknown := sorted(set(given).difference(known)):
        raise AirdataError(f"{INBOX_OPTIONS_FILE} has no option {unknown[0]}. It takes {', '.join(known)}.")
    if not options.id:
        raise AirdataError(f"{INBOX_OPTIONS_FILE} names no id. {_LAYOUT}")
    # Only the name counts, so that whoever can write to the inbox cannot have other files read.
    return replace(options, counts=str(folder / Path(options.counts).name) if options.counts else None)


def _requests_for_folder(home: Home, inbox: Path, folder: str) -> list[LayerRequest]:
    """Requests for a layer's folder, also if an earlier run kept its files in raw and was then cut off."""
    layer = layer_name(folder)
    new = requests_for(home, layer, inbox / folder, _options_in(inbox / folder))
    return new or [LayerRequest(partition) for partition in pending(home.lake, home.warehouse, SOURCE, [layer])]


INBOX = Inbox(_LAYOUT, _folder_of, _requests_for_folder)
