"""Photograph the demo class's report for the instructor's guide. Needs Playwright and Chromium."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"


def main() -> None:
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page(viewport={"width": 900, "height": 738})
        for language in ("en", "ko"):
            with tempfile.TemporaryDirectory() as folder:
                speaking = os.environ | {"MYTORCH_COURSE_LANG": language}
                demo = [sys.executable, "-m", "autograder", "demo"]
                subprocess.run(demo, cwd=folder, env=speaking, check=True, capture_output=True)
                page.goto(Path(folder, "demo-class", "class", "report.html").as_uri())
                page.screenshot(path=PICTURES / f"report.{language}.png")


if __name__ == "__main__":
    main()
