"""Debian's Chromium, headless, and unable to look up any host."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from airdata_platform_tests.waits import DEADLINE_SECONDS

_QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync"
)


@contextmanager
def browser_page(width=1600, height=1000):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    flags = [*_QUIET.split(), "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=flags, chromium_sandbox=os.getuid() != 0)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(DEADLINE_SECONDS * 1000)
        yield page
        browser.close()
