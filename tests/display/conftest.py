import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture
def page():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("needs Chromium on PATH, or named in CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        page, faults = browser.new_page(offline=True), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith("file:") or faults.append(sent.url))
        yield page
        browser.close()
    assert faults == []
