"""What a folder holds after an export that succeeds, fails or is killed."""

import errno
import hashlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from airdata_platform.answers.export_folder import JOURNAL, PACKAGE, PACKAGE_NAME, Draft, replacing_export
from airdata_platform.errors import AirdataError

REVIEWS, HOSTS = "airbnb.fact_review.csv", "airbnb.dim_host.csv"


def export(out, files, then=lambda: None):
    with replacing_export(out) as draft:
        for name, content in files.items():
            draft.create(name).write(content)
        resources = [{"path": name, "hash": f"sha256:{hashlib.sha256(files[name]).hexdigest()}"} for name in files]
        draft.create(PACKAGE).write(json.dumps({"name": PACKAGE_NAME, "resources": resources}).encode())
        then()


def held(out):
    return {str(path.relative_to(out)): path.is_file() and path.read_bytes() for path in out.rglob("*")}


@pytest.fixture(params=["named in place", "copied"])
def out(request, tmp_path, monkeypatch):
    """A folder with an earlier export, on a system that can name an open file or on one that cannot."""
    if request.param == "copied":
        monkeypatch.setattr(os, "link", Mock(side_effect=OSError(errno.EPERM, "Operation not permitted")))
    export(tmp_path / "out", {HOSTS: b"earlier"})
    return tmp_path / "out"


def killed(out, patch):
    """Export reviews in a process that the Python statement `patch` has arranged to be killed."""
    script = (
        "import os, pathlib, sys; from airdata_platform.answers import export_folder as folder\n"
        "def die(*_): os.kill(os.getpid(), 9)\n"
        "with folder.replacing_export(pathlib.Path(sys.argv[1])) as draft:\n"
        f"    draft.create({REVIEWS!r}).write(b'words' * 10_000); {patch}"
    )
    assert subprocess.run([sys.executable, "-c", script, out], check=False).returncode == -signal.SIGKILL


def test_a_later_export_keeps_none_of_the_earlier_files_and_all_of_the_users(out):
    (out / "notes.txt").write_text("mine")
    export(out, {REVIEWS: b"words"})
    assert set(held(out)) == {REVIEWS, PACKAGE, "notes.txt"} and held(out)[REVIEWS] == b"words"
    assert (out / REVIEWS).stat().st_mode == (out / "notes.txt").stat().st_mode


def test_a_killed_export_leaves_nothing(tmp_path):
    export(tmp_path / "out", {HOSTS: b"earlier"})
    before = held(tmp_path)
    killed(tmp_path / "out", "die()")
    assert held(tmp_path) == before


def test_an_export_killed_as_it_puts_its_files_in_place_is_cleared_by_the_next(tmp_path):
    killed(tmp_path, "folder._swap = die")
    assert JOURNAL in held(tmp_path)
    export(tmp_path, {HOSTS: b"later"})
    assert set(held(tmp_path)) == {HOSTS, PACKAGE}


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_stop_before_the_last_file_is_saved_leaves_the_earlier_export(out, monkeypatch, fault):
    def save_all_but_the_last(draft, name, target, save=Draft.save):
        save(draft, name, target)
        if name == PACKAGE:
            raise fault

    before = held(out)
    monkeypatch.setattr(Draft, "save", save_all_but_the_last)
    with pytest.raises((KeyboardInterrupt, AirdataError)):
        export(out, {HOSTS: b"later", REVIEWS: b"words"})
    assert held(out) == before


def test_ctrl_c_among_the_renames_finishes_them(out, monkeypatch):
    def interrupted_once(path, target, replace=Path.replace):
        replace(path, target)
        if target.name == REVIEWS:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        export(out, {REVIEWS: b"words"})
    assert set(held(out)) == {REVIEWS, PACKAGE}


def test_the_hidden_drafts_of_earlier_releases_are_removed(tmp_path):
    for name in (f".draftk2_x9abc/{REVIEWS}", ".draft_thesis1/chapter.txt", f".drafts/{REVIEWS}"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("words")
    export(tmp_path, {})
    assert set(held(tmp_path)) == {
        PACKAGE,
        ".draft_thesis1",
        ".draft_thesis1/chapter.txt",
        ".drafts",
        f".drafts/{REVIEWS}",
    }


@pytest.mark.parametrize(("name", "words"), [(HOSTS, "was changed"), (REVIEWS, "is not from an export")])
def test_the_users_work_is_not_overwritten(out, name, words):
    (out / name).write_text("mine")
    before = held(out)
    with pytest.raises(AirdataError, match=words):
        export(out, {HOSTS: b"later", REVIEWS: b"words"})
    assert held(out) == before


def test_two_exports_do_not_share_a_folder(tmp_path):
    with pytest.raises(AirdataError, match="Another export"):
        export(tmp_path, {}, then=lambda: export(tmp_path, {}))
