"""From a cold start to the first passed check on the site, beside a bare JupyterLite that imports NumPy.

It also times a return visit, after one lesson and after four.

python benchmarks/site_start.py PYODIDE    needs Playwright and Chromium
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

sys.path.append(str(Path(__file__).parents[1]))
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from autograder.course.distribution import kit
from autograder.course.distribution.disclosure import our_files
from autograder.course.distribution.site import lite
from tests.handins import code
from tests.servers import static


def write_notebook(path: Path, cells: list[dict]) -> None:
    kernel = {"name": "python", "display_name": "Python", "language": "python"}
    notebook = {
        "cells": cells,
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook))


def build_both(folder: Path, pyodide: Path) -> None:
    cells = [
        c
        for c in filled_in("00-start")["cells"]
        if c["id"].endswith(("setup", "language", "triple"))
    ]
    write_notebook(folder / "source/files/a.ipynb", [c for c in cells if c["cell_type"] == "code"])
    lite.build(folder / "ours", Course(), kit.kit(our_files()), pyodide, folder / "source")
    write_notebook(folder / "plain/files/a.ipynb", [code("import numpy; print('Pass' + 'ed on')")])
    shutil.copytree(pyodide, folder / "plain/static/pyodide")
    shutil.copy(folder / "source/jupyter_lite_config.json", folder / "plain")
    shutil.copytree(
        folder / "ours/lite/wheels",
        folder / "plain/pypi",
        ignore=lambda _, names: [n for n in names if not n.startswith("comm")],
    )
    command = [
        sys.executable,
        "-m",
        "jupyterlite_core",
        "build",
        f"--output-dir={folder}/bare/lite",
    ]
    subprocess.run(command, cwd=folder / "plain", check=True, capture_output=True)


def to_the_first_check(page: Page, address: str) -> float:
    start = time.perf_counter()
    page.goto(f"{address}/lite/lab/index.html?path=a.ipynb")
    page.get_by_text("(Pyodide) | ").wait_for()
    page.get_by_role("menuitem", name="Run").click()
    page.get_by_role("menuitem", name="Run All Cells", exact=True).click()
    page.locator(".jp-OutputArea").get_by_text("Passed on").wait_for()
    return time.perf_counter() - start


def seconds(browser: Browser, address: str, lessons_before: int = 0) -> float:
    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        page = context.new_page()
        for lesson in Course().names()[1 : 1 + lessons_before]:
            page.goto(f"{address}/lite/lab/index.html?path=en/{lesson}/{lesson}.ipynb")
            page.get_by_text("(Pyodide) | ").wait_for()
            page.wait_for_timeout(2000)  # for JupyterLab to store its layout
        return to_the_first_check(page, address)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as scratch,
        sync_playwright() as playwright,
        static(scratch) as host,
    ):
        build_both(Path(scratch), Path(sys.argv[1]))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        visits = [("ours", 0), ("bare", 0), ("ours", 1), ("ours", 4)]
        samples = [[seconds(browser, f"{host}/{name}", n) for name, n in visits] for _ in range(3)]
        ours, bare, one, four = map(statistics.median, zip(*samples, strict=True))
        print(
            f"A cold start: {ours:.1f} s. Bare, with NumPy: {bare:.1f} s. Ratio: {ours / bare:.2f}"
        )
        print(f"After four lessons: {four:.1f} s. After one: {one:.1f} s. Ratio: {four / one:.2f}")
