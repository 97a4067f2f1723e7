"""Photograph the desk, the report and a quiz for the docs. With a folder, every screen goes there as well.

Needs Playwright and Chromium.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "benchmarks")]

import made_up  # noqa: E402

from autograder.base.files import zipped  # noqa: E402
from autograder.course.catalog import Course  # noqa: E402
from tests.handins import ok  # noqa: E402
from tests.servers import desk  # noqa: E402

PICTURES = ROOT / "docs" / "pictures"
MARKING = f"mark/{made_up.LESSON}/explain_lost_write"
POLICY = """missing = "zero"
categories.homework = { weight = 60, items = ["02", "03", "06"], drop_lowest = 1 }
categories.exams = { weight = 40, items = ["midterm"] }
letters = { A = 90, B = 80, C = 70, F = 0 }
"""
COMMENTS = {
    "en": ["Say why a list cannot be a view.", "Good. Now give a line that works."],
    "ko": [
        "리스트가 뷰가 될 수 없는 이유도 적어 보세요.",
        "좋습니다. 동작하는 코드도 한 줄 적으세요.",
    ],
}


def class_with_troubles(folder: Path) -> Path:
    classroom = made_up.make_class(folder, 300, ["02-strides", "03-slicing", made_up.LESSON])
    some = list(made_up.notebooks(made_up.LESSON, 12).values())
    files = {"whose.ipynb": some[0], "20990021.ipynb": b"{", "20990030.ipynb": some[4]}
    (folder / "more.zip").write_bytes(zipped(files))
    ok("grade", "06", "more.zip", "--class", classroom, cwd=folder)  # the pages show paths as typed
    return classroom


def mark_some(page: Page, language: str) -> None:
    """Stops at an answer in this language."""
    for at in range(300):
        page.wait_for_timeout(60)
        if at > 40 and page.inner_text("#answer").isascii() == (language == "en"):
            break
        page.keyboard.type("a" if at % 3 else "1")
        if at % 3 == 0:
            page.fill("#comment", COMMENTS[language][at % 2])
        page.keyboard.press("Enter")
    page.keyboard.type("12")


def shoot_quiz(page: Page, language: str, folder: Path) -> None:
    ok(
        "quiz",
        "02",
        "03",
        "05",
        "--versions",
        4,
        "--seed",
        "docs",
        "--lang",
        language,
        "-o",
        folder,
    )
    frames = (
        f'<iframe src="{name}.html" width=700 height=560 scrolling=no></iframe>'
        for name in ("version-1", "key")
    )
    (folder / "both.html").write_text("".join(frames))
    page.set_viewport_size({"width": 1430, "height": 582})
    page.goto((folder / "both.html").as_uri())
    page.screenshot(path=PICTURES / f"quiz.{language}.png")


def shoot_final(page: Page, language: str, classroom: Path) -> None:
    scores = "".join(f"{made_up.number_of(n)},{60 + n * 7 % 40}\n" for n in range(300))
    (table := classroom / "scores.csv").write_text(f"ID,Score\n{scores}")
    (classroom / "policy.toml").write_text(POLICY)
    for lesson in ("02", "03", "06"):
        ok("waive", lesson, *Course().assignment(lesson).written, "--class", classroom)
    ok("scores", "midterm", table, "--out-of=100", "--class", classroom)
    ok("final", "--class", classroom)
    pages = sorted(classroom.glob("final/*.html"))
    signs = (f'lang="{language}"', "×", {"en": "for lateness", "ko": "지각 감점"}[language])
    page.set_viewport_size({"width": 760, "height": 600})
    page.goto(next(p for p in pages if all(s in p.read_text("utf-8") for s in signs)).as_uri())
    page.screenshot(path=PICTURES / f"final.{language}.png", full_page=True)


def main(everything: Path | None) -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        original = class_with_troubles(Path(scratch))
        for language in ("en", "ko"):
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            classroom = shutil.copytree(original, Path(scratch, language, original.name))
            with desk(classroom) as address:
                page.goto(address.replace("/?", f"/{MARKING}?lang={language}&"))
                mark_some(page, language)
                page.screenshot(path=PICTURES / f"desk.{language}.png")
                page.emulate_media(color_scheme="dark" if language == "ko" else "light")
                screens = (MARKING, "", "questions", "student/20990008", "decide", "rules", "alike")
                for name in screens if everything else ():
                    page.goto(address.replace("/?", f"/{name}?"))
                    page.wait_for_timeout(500)
                    path = everything / f"{name[:4] or 'class'}.{language}.png"
                    page.screenshot(path=path, full_page=name != "")
            for command in ("feedback", "report"):
                spoken = {"MYTORCH_COURSE_LANG": language}
                ok(command, "--class", classroom.name, env=spoken, cwd=classroom.parent)
            page.set_viewport_size({"width": 900, "height": 738})
            page.goto((classroom / "report.html").as_uri() + f"#{made_up.LESSON}")
            page.screenshot(path=PICTURES / f"report.{language}.png")
            shoot_quiz(page, language, Path(scratch, f"quiz-{language}"))
            if everything:
                page.set_viewport_size({"width": 390, "height": 1400})
                pages = sorted(classroom.glob("feedback/*/06*/*.html"))
                signs = (f'lang="{language}"', 'class="comment"', "<img")
                page.goto(
                    next(p for p in pages if all(s in p.read_text("utf-8") for s in signs)).as_uri()
                )
                page.screenshot(path=everything / f"phone.{language}.png")
            ok("assign", "whose.ipynb", "--nobody", "--class", classroom)
            shoot_final(page, language, classroom)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
