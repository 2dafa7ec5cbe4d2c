"""Word a citation as text, as BibTeX, as JSON, or as the settings that make the same tables again."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import tomlkit

from airdata_platform.answers.citation import Citation, CitedSource, Inputs, input_files, whole_citation
from airdata_platform.home import Home
from airdata_platform.warehouse.base import Session

_WIDTH = 100
_HASH_DIGITS = 16
_SUBJECTS_LISTED = 4
_SCREEN_ROWS = 40
_LINES_OF_A_KIND = (16, 8, 4, 2)
"""The lines that a source gets for its cities, and again for its rules. The first that fits a screen is taken."""
_KEYS_BEFORE_A_VALUE = 3
_LATEX: dict[str, str | int | None] = {
    **{character: f"\\{character}" for character in "&%$#_"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    # BibTeX counts a brace even after a backslash.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
}


def _setting_lines(keys: Sequence[str], value: Any) -> Iterator[str]:
    """Lines of TOML such as `airbnb.rules.boston = {stay_nights = 3.0}`."""
    if isinstance(value, Mapping) and len(keys) < _KEYS_BEFORE_A_VALUE:
        for key, inner in value.items():
            yield from _setting_lines([*keys, key], inner)
    else:
        yield f"{tomlkit.key(keys).as_string()} = {_inline(value).as_string()}"


def _inline(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return tomlkit.item(value)
    table = tomlkit.inline_table()
    table.update({key: _inline(inner) for key, inner in value.items()})
    return table


def _rule_lines(source: CitedSource) -> list[str]:
    return [*_setting_lines([source.name], source.settings), *(f"# kept in raw: {rule}" for rule in source.kept_in_raw)]


def _subjects(subjects: Sequence[str], *, in_full: bool) -> str:
    dates = [subject for subject in subjects if re.fullmatch(r"\d{4}-\d\d(-\d\d)?", subject)]
    are_dates = len(dates) == len(subjects)
    are_numbers = all(subject.isdecimal() for subject in subjects)
    if in_full or len(subjects) <= _SUBJECTS_LISTED:
        return f"{'delivery ' if are_numbers else ''}{', '.join(subjects)}"
    if dates and not are_dates:
        others = [subject for subject in subjects if subject not in dates]
        return f"{_subjects(dates, in_full=False)}, and {_subjects(others, in_full=False)}"
    if not (are_dates or are_numbers):
        return f"{', '.join(subjects[:_SUBJECTS_LISTED])} and {len(subjects) - _SUBJECTS_LISTED:,} more"
    return f"{len(subjects):,} {'dates' if are_dates else 'deliveries'} from {subjects[0]} to {subjects[-1]}"


def inputs_line(inputs: Inputs, *, all_dates: bool = False) -> str:
    subjects = _subjects(inputs.subjects, in_full=all_dates and bool(inputs.city))
    files = f"{inputs.files:,} {'file' if inputs.files == 1 else 'files'}, sha256 {inputs.sha256[:_HASH_DIGITS]}"
    return f"{f'{inputs.city}: ' if inputs.city else ''}{subjects}; {files}"


def _short_inputs_lines(source: CitedSource, most: int) -> list[str]:
    """A line for each city or, if there are more than `most`, one for all."""
    if len(source.inputs) <= most:
        return [inputs_line(inputs) for inputs in source.inputs]
    subjects = sorted({subject for inputs in source.inputs for subject in inputs.subjects})
    files = sum(inputs.files for inputs in source.inputs)
    cities = textwrap.shorten(
        ", ".join(str(inputs.city) for inputs in source.inputs), 2 * _WIDTH - 30, placeholder=" …"
    )
    return [f"{len(source.inputs)} cities: {cities}", inputs_line(Inputs(None, subjects, files, source.sha256))]


def credit_line(source: CitedSource) -> str:
    return f"{source.credit}{' Private.' if source.is_private else ''}"


def _wrapped(line: str, indent: str = "") -> str:
    return textwrap.fill(line, _WIDTH, initial_indent=indent, subsequent_indent=f"{indent}  ", break_on_hyphens=False)


def _text_lines(citation: Citation, most: int) -> Iterator[str]:
    yield f"Made with airdata {citation.airdata_version}. Fingerprint of this record: {citation.fingerprint}."
    if citation.is_generated:
        yield "This data was generated for the demo. Do not cite it as real."
    yield from map(_wrapped, citation.caveats)
    for source in citation.sources:
        yield ""
        yield _wrapped(f"{source.title}: {credit_line(source)}")
        yield from (_wrapped(line, "  ") for line in _short_inputs_lines(source, most))
        rules = _rule_lines(source)
        shown = rules if len(rules) <= most else rules[: most - 1]
        for rule in shown:
            # A setting is left whole, so that it can be pasted into `airdata.toml`.
            yield f"  {textwrap.shorten(rule, _WIDTH - 2, placeholder=' …') if rule.startswith('#') else rule}"
        if more := len(rules) - len(shown):
            yield f"  # and {more:,} more rules, which --format toml lists"


def as_text(citation: Citation) -> str:
    """The record in a screenful."""
    for most in _LINES_OF_A_KIND:
        text = "\n".join(_text_lines(citation, most))
        if len(text.splitlines()) <= _SCREEN_ROWS:
            break
    return text


def as_toml(citation: Citation) -> str:
    """An `airdata.toml` with every rule of the record."""
    lines = [f"# The rules of the record {citation.fingerprint}, made with airdata {citation.airdata_version}."]
    lines += (f"# {caveat}" for caveat in citation.caveats)
    return "\n".join([*lines, *(rule for source in citation.sources for rule in _rule_lines(source))])


def _bibtex_entry(key: str, fields: Mapping[str, str]) -> str:
    """One `@misc` entry. Authors and titles get a second pair of braces, so that no style splits or recases them."""
    lines = []
    for name, text in fields.items():
        escaped = text.translate(str.maketrans(_LATEX))
        lines.append(f"  {name} = {{{{{escaped}}}}}," if name in ("author", "title") else f"  {name} = {{{escaped}}},")
    return "\n".join([f"@misc{{{key},", *lines, "}"])


def as_bibtex(citation: Citation) -> str:
    """An entry for each source, and one for airdata with the rules."""
    entries = []
    for source in citation.sources:
        fields = {"author": source.title, "title": f"{source.title} data"}
        if citation.is_generated:
            fields = {"author": "airdata", "title": f"Generated sample in the form of {source.title} data"}
        subjects = (subject for inputs in source.inputs for subject in inputs.subjects)
        if years := [subject[:4] for subject in subjects if re.match(r"\d{4}-\d\d", subject)]:
            fields["year"] = max(years)
        fields["note"] = f"{credit_line(source)} {'. '.join(_short_inputs_lines(source, _LINES_OF_A_KIND[0]))}"
        entries.append(_bibtex_entry(f"{source.name}-{source.sha256[:8]}", fields))
    rules = [rule.removeprefix("# ") for source in citation.sources for rule in _rule_lines(source)]
    note = [f"Version {citation.airdata_version}, record {citation.fingerprint}.", *citation.caveats]
    if rules:
        note.append(f"Rules: {'; '.join(rules)}")
    software = {"key": "airdata", "title": "airdata", "note": " ".join(note)}
    return "\n\n".join([*entries, _bibtex_entry(f"airdata-{citation.fingerprint[:8]}", software)])


def _json_pieces(citation: Citation, files: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """The record with one more key, `files`."""
    yield json.dumps(citation.as_dict(), indent=1).removesuffix("\n}") + ',\n "files": ['
    for number, file in enumerate(files):
        yield f"{',' if number else ''}\n  {json.dumps(file)}"
    yield "\n ]\n}"


def worded_citation(home: Home, session: Session, form: str, *, with_private: bool) -> Iterable[str]:
    """The record of all that is held, as `text`, `bibtex`, `json` or `toml`.

    It comes in pieces, to be read while the session is open, since the JSON may list millions of files.
    """
    citation = whole_citation(home, session, with_private=with_private)
    if form == "json":
        return _json_pieces(citation, input_files(session))
    return [{"text": as_text, "bibtex": as_bibtex, "toml": as_toml}[form](citation)]
