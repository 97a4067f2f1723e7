"""The desk beside Formgrader, a save in a small class and a large one, and false alarms of Alike.

Needs Playwright and Chromium.
"""

import contextlib
import json
import random
import shutil
import statistics
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import made_up
from playwright.sync_api import Page, sync_playwright

sys.path.append(str(Path(__file__).parents[1]))
from autograder.cli.session import open_session
from autograder.desk.alike import alike_in
from tests.handins import COMMAND
from tests.servers import desk, jupyter

QUESTION = {"lesson": made_up.LESSON, "question": "explain_lost_write"}
_TIMED_SAVE = """() => new Promise((done) => {
  const start = performance.now();
  const shown = () => requestAnimationFrame(() => done(performance.now() - start));
  const count = document.getElementById("count");
  const before = count.textContent;
  new MutationObserver(() => count.textContent !== before && shown()).observe(count, { childList: true });
  for (const code of ["KeyA", "Enter"])
    document.body.dispatchEvent(new KeyboardEvent("keydown", { code, bubbles: true }));
})"""


def next_at_the_desk(page: Page, classroom: Path) -> float:
    """From the key until the next answer is on the screen and the mark is saved."""
    with desk(classroom) as address:
        page.goto(address.replace("/?", "/mark/{lesson}/{question}?".format(**QUESTION)))
        page.wait_for_timeout(3000)
        return statistics.median(page.evaluate(_TIMED_SAVE) for _ in range(15))


def next_in_formgrader(page: Page, classroom: Path, folder: Path) -> float:
    """From Next until the score box is filled in. Its requests for outside scripts fail at once."""
    with jupyter([*COMMAND, "formgrader", "--class", classroom], folder) as (address, token):
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(f"{address}/?token={token}")
        for _ in ("the lesson", "its notebook"):
            with page.expect_navigation():
                page.locator("td").get_by_role("link", name=made_up.LESSON).click()
        page.get_by_role("link", name="Submission #1", exact=True).click()
        page.wait_for_load_state("networkidle")
        samples = []
        for _ in range(8):
            start = time.perf_counter()
            with page.expect_navigation(wait_until="domcontentloaded"):
                page.locator("li.next a").first.click()
            page.wait_for_function("window.formgrader?.grades?.loaded")
            samples.append(1000 * (time.perf_counter() - start))
        return statistics.median(samples)


def saves(classrooms: list[Path]) -> list[float]:
    def ask(address: str, action: str, given: dict) -> dict:
        body, headers = json.dumps(QUESTION | given).encode(), {"Content-Type": "application/json"}
        request = urllib.request.Request(address.replace("/?", f"/do/{action}?"), body, headers)
        return json.load(urllib.request.urlopen(request))

    with contextlib.ExitStack() as stack:
        addresses = [stack.enter_context(desk(each)) for each in classrooms]
        time.sleep(10)  # until each has brought its class up to date
        queues = [
            [a for a in ask(each, "queue", {})["answers"] if len(a["members"]) == 1]
            for each in addresses
        ]
        samples = [[] for _ in addresses]
        for turn in range(200):
            for address, queue, times in zip(addresses, queues, samples, strict=True):
                answer, start = queue[turn % len(queue)], time.perf_counter()
                answer |= ask(address, "mark", answer | {"points": random.random()})
                times.append(1000 * (time.perf_counter() - start))
    return list(map(statistics.median, samples))


def false_alarms(root: Path) -> None:
    with open_session(root) as work:
        done = work.grade(work.course.graded(made_up.LESSON))
        pairs = alike_in(work.classroom, done)
    size, in_code = sum(bool(s.counts) for s in done.grades()), sum(each.is_code for each in pairs)
    print(
        f"Alike, among {size} honest students: {len(pairs) - in_code} pairs in words, {in_code} in code"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        small, usual, large = (
            made_up.make_class(Path(scratch, str(n)), n, [made_up.LESSON]) for n in (30, 200, 3000)
        )
        for each in (small, usual):
            false_alarms(each)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        ours = next_at_the_desk(browser.new_page(), usual)
        theirs = next_in_formgrader(browser.new_page(), usual, Path(scratch))
        print(
            f"The next answer: {ours:.0f} ms, and {theirs:.0f} ms in Formgrader: {theirs / ours:.0f} times as fast"
        )
        few, many = saves([small, large])
        print(f"A save: {few:.1f} ms at 30 students, {many:.1f} ms at 3,000: {many / few:.2f}")
