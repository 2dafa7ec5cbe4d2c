"""Spare the runner's dbt the work that has no bearing on its result, which is a third of a small build.

Each function replaces a private part of dbt, and saves 0.1 to 0.3 s a load. `test_dbt_shortcuts.py` guards them.
"""

import re
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import Any

import jinja2
from dbt import compilation
from dbt.graph.selector_methods import QualifiedNameSelectorMethod
from dbt_common.behavior_flags import BehaviorFlagRendered
from dbt_common.clients.jinja import MacroFuzzEnvironment
from dbt_common.events.base_types import BaseEvent, EventLevel
from dbt_common.events.event_manager import EventManager

_WILDCARD = re.compile(r"[][*?]")
_GAP = r"(?:\s|--[^\r\n]*|/\*.*?\*/)"
_OPENING = re.compile(rf"{_GAP}*+(?:select\b|with{_GAP}++(?:recursive{_GAP}++)?\w+)", re.DOTALL | re.IGNORECASE)


def keep_compiled_templates(folder: Path) -> None:
    """Compile each Jinja template once for all runs. dbt's have no names, so Jinja would not look in its cache."""
    cache = jinja2.FileSystemBytecodeCache(str(folder))
    compile_anew = jinja2.Environment.compile

    def compile_once(environment: jinja2.Environment, source: str) -> CodeType:
        bucket = cache.get_bucket(environment, f"{type(environment).__name__} {source}", None, source)
        if bucket.code is None:
            bucket.code = compile_anew(environment, source)
            with suppress(OSError):
                folder.mkdir(exist_ok=True)
                cache.set_bucket(bucket)
        return bucket.code

    MacroFuzzEnvironment.compile = compile_once  # type: ignore[method-assign,assignment]


def drop_debug_events() -> None:
    """dbt makes a message of each event before it asks whether any log wants it. No log of a run wants these."""
    fire = EventManager.fire_event

    def fire_if_wanted(
        manager: EventManager, e: BaseEvent, level: EventLevel | None = None, *more: Any, **named: Any
    ) -> None:
        if (level or e.level_tag()) != EventLevel.DEBUG:
            fire(manager, e, level, *more, **named)

    EventManager.fire_event = fire_if_wanted  # type: ignore[method-assign,assignment]


def parse_only_the_opening() -> None:
    """To put ephemeral models before a model's first CTE or its `select`, dbt parses all of its SQL."""
    inject = compilation.inject_ctes_into_sql

    def inject_into_opening(sql: str, ctes: list[Any]) -> str:
        opening = _OPENING.match(sql)
        return inject(opening[0], ctes) + sql[opening.end() :] if opening else inject(sql, ctes)

    compilation.inject_ctes_into_sql = inject_into_opening


def pass_over_other_names() -> None:
    """dbt compares each selector with each node part by part. A plain one can match only a name that has its last."""
    is_match = QualifiedNameSelectorMethod.node_is_match

    def is_match_if_possible(method: Any, selector: str, fqn: list[str], is_versioned: bool) -> bool:
        may_match = is_versioned or selector.rpartition(".")[2] in ".".join(fqn) or _WILDCARD.search(selector)
        return bool(may_match) and is_match(method, selector, fqn, is_versioned)

    QualifiedNameSelectorMethod.node_is_match = is_match_if_possible  # type: ignore[method-assign,assignment]


def name_no_source_of_flags() -> None:
    """For each of its behaviour flags, dbt searches all modules for the caller, to name it in a notice."""
    BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")  # type: ignore[method-assign]
