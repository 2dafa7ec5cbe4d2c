"""Named queries: SQL files in a source's `queries/` folder, whose opening comment describes them.

A query's parameters are the `:names` in its SQL. Each is declared once, by a source, as a `Parameter`.
"""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass

from airdata_platform.errors import AirdataError
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Parameter, Values
from airdata_platform.warehouse.base import QueryError, Result, Session, placeholders


@dataclass(frozen=True)
class NamedQuery:
    name: str
    source: str
    sql: str

    @property
    def description(self) -> str:
        opening = itertools.takewhile(lambda line: line.startswith("-- "), self.sql.splitlines())
        return " ".join(line[3:] for line in opening)

    @property
    def parameters(self) -> list[Parameter]:
        used = placeholders(self.sql)
        return [parameter for parameter in registry.get(self.source).parameters if parameter.name in used]

    def run(self, session: Session, given: Mapping[str, str]) -> Result:
        parameters = self.parameters
        names = [parameter.name for parameter in parameters]
        if unknown := sorted(set(given).difference(names)):
            raise AirdataError(f"{self.name} has no parameter {unknown[0]}. It takes {', '.join(names) or 'none'}.")
        values: Values = {}
        try:
            for parameter in parameters:
                values[parameter.name] = parameter.resolve(session, given.get(parameter.name), values)
            return session.execute(self.sql, values)
        except QueryError as error:
            if "does not exist" in str(error):
                cause = str(error).splitlines()[0]
                raise AirdataError(f"{self.name} needs a source that is not loaded yet. ({cause})") from None
            raise


def named_queries() -> dict[str, NamedQuery]:
    paths = sorted(registry.FOLDER.glob("*/queries/*.sql"))
    return {path.stem: NamedQuery(path.stem, path.parents[1].name, path.read_text("utf-8")) for path in paths}
