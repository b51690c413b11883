"""Reports, opened from a file in a browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support.command import run

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def report(browser, tmp_path, monkeypatch):
    """Opens a report. Afterwards, it must have asked for no other file and raised no alarm."""
    monkeypatch.setattr("conceptlearn.output.report.subject.MAX_ROWS_FOR_CURVE", 0)  # For speed.
    page, path = browser.new_page(offline=True), tmp_path / "report.html"
    requests, alarms = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("dialog", lambda dialog: (alarms.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", lambda error: alarms.append(error))
    page.on("console", lambda message: alarms.append(message.text))

    def opened(*arguments):
        result = run("report", *arguments, "-o", path)
        assert result.status == 0, result.err
        page.goto(path.as_uri())
        return page

    yield opened
    page.close()
    assert {url for url in requests if not url.startswith("data:")} == {path.as_uri()}
    assert alarms == []
