"""The commands of docs/city.md, on a copy of the demo, which has their files loaded already."""

import re
import shlex

from airdata_platform_tests.driver import ROOT

COMMAND = re.compile(r'^\$ airdata ((?:"[^"]*"|\\\n|[^"\n])+)', re.MULTILINE)


def test_the_briefing_leads_from_the_demos_files_to_its_table(copy, monkeypatch):
    page = (ROOT / "docs" / "city.md").read_text()
    monkeypatch.chdir(copy.path / "generated")
    outcomes = [copy(*shlex.split(command.replace("\\\n", " "))) for command in COMMAND.findall(page)]
    assert sum("Nothing new" in outcome.err for outcome in outcomes) == 3
    assert "Generated ward 5" in outcomes[-1].out and outcomes[-1].out in page
