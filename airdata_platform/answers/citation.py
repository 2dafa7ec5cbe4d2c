"""The record of what the published tables were made from: whose data, which files, which rules and which airdata.

It depends on no clock, path or machine, so a home that is rebuilt from a copy of raw has the same record.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from airdata_platform import __version__
from airdata_platform.errors import AirdataError
from airdata_platform.home import Home
from airdata_platform.lake.base import read_json, write_json
from airdata_platform.pipeline import state
from airdata_platform.pipeline.dbt.project import SHARED, models_version
from airdata_platform.reading.typed import among
from airdata_platform.sources import registry
from airdata_platform.sources.interface import Source
from airdata_platform.tables.ledger import LOADS
from airdata_platform.warehouse.base import NothingLoaded, QueryError, Session

_GENERATED_KEY = "raw/generated.json"
_BOOKKEEPING = ("format", "models", "tables", "half_built")
"""The names in `landing.settings` that are no rules."""
_CITY = "case when partition_key like '%|%' then split_part(partition_key, '|', 1) else '' end"


@dataclass(frozen=True)
class Inputs:
    """The files of one city, or of a whole source if its partitions have no city."""

    city: str | None
    subjects: list[str]
    """What they are of, in order: the dates of snapshots, days, or the numbers of deliveries."""
    files: int
    sha256: str
    """The hash of the files' own hashes, sorted, each once and on a line of its own."""


@dataclass(frozen=True)
class CitedSource:
    name: str
    title: str
    credit: str
    licenses: dict[str, str]
    is_private: bool
    inputs: list[Inputs]
    sha256: str
    """Stands for all of `inputs`, with their dates."""
    deliveries_sha256: str | None
    """Stands for all that was delivered, with its order and the options that were kept with it."""
    settings: dict[str, Any]
    """The rules that its tables were built with, in the form of its table in `airdata.toml`."""
    kept_in_raw: list[str]
    """Rules that a copy of raw brings along."""


@dataclass(frozen=True)
class Citation:
    airdata_version: str
    is_generated: bool
    sources: list[CitedSource]
    models: dict[str, str]
    """By owner, a hash of the SQL that built the tables. It also tells apart two commits of one version."""
    caveats: list[str]
    """Why this record may not be enough to make the same tables again."""

    @property
    def fingerprint(self) -> str:
        """A hash of the whole record. Two homes that have the same one give the same answers."""
        return _sha256(asdict(self))[:16]

    def as_dict(self) -> dict[str, Any]:
        return {"fingerprint": self.fingerprint, **asdict(self)}


def _sha256(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def mark_generated(home: Home) -> None:
    """Record in raw that its files are generated, so that a home made from a copy of it says so too."""
    write_json(home.lake, _GENERATED_KEY, True)


def is_generated(home: Home) -> bool:
    return home.is_demo or bool(read_json(home.lake, _GENERATED_KEY))


def held_sources(session: Session) -> list[Source]:
    """The installed sources that have files in the warehouse."""
    names = session.column(f"select distinct source from {session.name(LOADS)}")
    return [source for source in registry.every() if source.name in names]


def _inputs(session: Session, source: Source, partitions: Collection[str] | None) -> list[Inputs]:
    """The dates, the number and the hash of a source's files, for each city.

    The rows are streamed, since years of the sensors' archive are millions of files.
    """
    files = f"from {session.name(LOADS)} where source = :source"
    params = {"source": source.name}
    if partitions is not None:
        wanted = {f"partition_{number}": partition for number, partition in enumerate(partitions)}
        files += f" and partition_key in ({', '.join(f':{name}' for name in wanted) or 'null'})"
        params |= wanted
    subjects: dict[str, list[str]] = defaultdict(list)
    counts: dict[str, int] = defaultdict(int)
    for city, subject, count in session.rows(f"select {_CITY}, subject, count(*) {files} group by 1, 2", params):
        subjects[city].append(subject)
        counts[city] += count
    digests = {city: hashlib.sha256() for city in subjects}
    hashes = session.execute(f"select distinct {_CITY}, sha256 {files} order by 2", params)
    for city, sha256 in hashes.rows:
        digests[city].update(f"{sha256}\n".encode())
    return [
        Inputs(city or None, sorted(subjects[city], key=_numbers_in_order), counts[city], digests[city].hexdigest())
        for city in sorted(subjects)
    ]


def _numbers_in_order(subject: str) -> str:
    return subject.zfill(20) if subject.isdecimal() else subject


def _without(settings: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    """Nested settings without the tables of these names."""
    return {
        name: _without(value, names) if isinstance(value, Mapping) else value
        for name, value in sorted(settings.items())
        if name not in names
    }


def _other_partitions(session: Session, source: Source, partitions: Collection[str] | None) -> set[str]:
    """The source's partitions that are not among the cited `partitions`. None stands for all."""
    if partitions is None:
        return set()
    sql = f"select distinct partition_key from {session.name(LOADS)} where source = :source"
    return set(session.column(sql, {"source": source.name})).difference(partitions)


def _deliveries_hash(session: Session, source: Source, left_out: Collection[str]) -> str:
    """One hash of the source's load hashes, without those of the cities and partitions that are `left_out`."""
    landed = state.landed_hashes(session, source.name)
    cited = [partition for partition in sorted(landed) if partition.partition("|")[0] not in left_out]
    return _sha256([(partition, landed[partition]) for partition in cited])


def _cite_source(
    home: Home,
    session: Session,
    source: Source,
    built: state.SettingRows | None,
    cities: Sequence[str],
    partitions: Collection[str] | None,
) -> CitedSource:
    """One source's part of the record.

    `built` is its rows of `landing.settings`, or None if this login may not read the bookkeeping.
    """
    of_all_cities = _inputs(session, source, partitions)
    inputs = [group for group in of_all_cities if not cities or not group.city or among(cities, [group.city])]
    other_cities = {group.city for group in of_all_cities if group.city and group not in inputs}
    left_out = other_cities | _other_partitions(session, source, partitions)
    settings = [(scope, name, value) for _, scope, name, value in built or () if scope or name not in _BOOKKEEPING]
    try:
        rules = source.rules(home, session, sorted(settings))
        terms, title = source.terms(session, partitions), source.publishers(session, partitions)
    except QueryError:
        raise AirdataError(
            f"The models of {source.title} cannot be read, so its rules are not known. `airdata status` says why."
        ) from None
    return CitedSource(
        name=source.name,
        title=title,
        credit=terms.credit,
        licenses=dict(terms.licenses),
        is_private=source.is_private,
        inputs=inputs,
        sha256=_sha256([asdict(group) for group in inputs]),
        deliveries_sha256=None if built is None else _deliveries_hash(session, source, left_out),
        settings=_without(rules.settings, other_cities),
        kept_in_raw=[rule for rule in rules.kept_in_raw if rule.partition(" ")[0] not in left_out],
    )


def _caveats(session: Session, owners: Collection[str], models: Mapping[str, str]) -> Iterator[str]:
    if unfinished := {*state.half_built(session), *state.unbuilt_partitions(session)}.intersection(owners):
        yield f"A build of {', '.join(sorted(unfinished))} is unfinished, so some tables may be older than this record."
    if other := [owner for owner, version in models.items() if version != models_version(owner, registry.NAMES)]:
        yield f"Another release of airdata built the tables of {', '.join(other)}. `airdata rebuild` makes them anew."


def read_citation(
    home: Home,
    session: Session,
    *,
    sources: Iterable[Source] | None = None,
    cities: Sequence[str] = (),
    partitions: Mapping[str, Collection[str]] | None = None,
) -> Citation:
    """The record of what `session` sees, or of these `sources` and `cities` alone.

    `partitions` has the ones to cite, by the name of each source that is to be cited only in part.
    """
    try:
        built = state.built_settings(session)
    except QueryError:
        built = None
    cited = [
        _cite_source(
            home,
            session,
            source,
            None if built is None else built.get(source.name, set()),
            cities,
            (partitions or {}).get(source.name),
        )
        for source in (held_sources(session) if sources is None else sources)
    ]
    cited = [source for source in cited if source.inputs]
    if generated := is_generated(home):
        cited = [replace(source, credit="Generated data. No row is real.", licenses={}) for source in cited]
    if built is None:
        caveat = "This login may not read airdata's own records, so some hashes and rules are missing."
        return Citation(__version__, generated, cited, {}, [caveat])
    owners = {*(source.name for source in cited), SHARED}
    rows = sorted(row for owner in owners for row in built.get(owner, ()))
    models = {owner: value for owner, scope, name, value in rows if (scope, name) == ("", "models")}
    return Citation(__version__, generated, cited, models, list(_caveats(session, owners, models)))


def public_name(source: Source, file: str) -> str | None:
    """The file's name if that is its publisher's. Any other is the user's own, and is not for sharing."""
    return file if source.public_file_names and re.fullmatch(source.public_file_names, file) else None


def input_files(session: Session) -> Iterator[dict[str, str | None]]:
    """Every file that the warehouse holds, with its hash. It has a name only if that is its publisher's."""
    for source in held_sources(session):
        files = session.execute(
            f"select partition_key, subject, sha256, file from {session.name(LOADS)} where source = :source "
            "order by partition_key, subject, sha256, file",
            {"source": source.name},
        )
        for partition, subject, sha256, file in files.rows:
            name = public_name(source, file)
            yield {"source": source.name, "partition": partition, "subject": subject, "file": name, "sha256": sha256}


def _without_private_settings(citation: Citation) -> Citation:
    """A record is made to be shared, and an operator's settings name their listings."""
    private = [source for source in citation.sources if source.is_private and source.settings]
    sources = [replace(source, settings={}) if source in private else source for source in citation.sources]
    left_out = [f"The settings of {source.name} are private. --with-private adds them." for source in private]
    return replace(citation, sources=sources, caveats=[*citation.caveats, *left_out])


def whole_citation(home: Home, session: Session, *, with_private: bool) -> Citation:
    """The record of all that is held, which `citation_text.py` words. Raises if that is nothing."""
    citation = read_citation(home, session)
    if not citation.sources:
        raise NothingLoaded("The warehouse is empty, so there is nothing to cite.")
    return citation if with_private else _without_private_settings(citation)
