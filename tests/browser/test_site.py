"""The site under a sub-path, with a local Pyodide, from its front page to a graded download."""

import contextlib
import json
import os
import re
import subprocess
import sys
import zipfile

import numpy

from tests.autograder.course.distribution.test_kit import model_answers, squeezed
from tests.browser.driving import (
    RIGHT,
    WRONG,
    button,
    cell_with,
    choose,
    dialog,
    downloaded,
    run,
    sign,
    type_in,
)
from tests.browser.sites import opened
from tests.classes import ONE, Class, call
from tests.handins import LESSON


def test_from_the_front_page_to_a_graded_download(new_profile, site, tmp_path):
    """With SLOWDOWN=6 it is on a processor that many times as slow, which takes six minutes."""
    page, slowdown = new_profile(), int(os.environ.get("SLOWDOWN", 1))
    page.context.set_default_timeout(90_000 * slowdown)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    opened(page, site[1], "열기: 06", "index.ko.html")
    sign(page, ONE)
    type_in(page, "def shuffle_cols", RIGHT)
    type_in(page, "def reverse_rows", "def reverse_rows(x): return x[[2, 1, 0]]")
    handed_in = downloaded(page, button(page, "hand-in"), tmp_path)
    assert "20점 중 2점" in dialog(page).inner_text() and handed_in.name == f"{ONE}_{LESSON}.ipynb"
    assert "12문제 중 1문제 통과" in handed_in.read_text(encoding="utf-8")  # its last cell has run
    room = Class(tmp_path)
    room("grade", "06", handed_in)
    assert room.grades()[ONE] == "2"
    page.goto(site[1])
    page.locator(f"[data-lesson='{LESSON}']").get_by_text("1/12").wait_for()
    page.get_by_text("All your work is backed up").wait_for()


def test_a_hand_in_names_a_missing_number_and_outlasts_an_endless_loop(new_profile, site):
    page = opened(new_profile(), site[1])
    type_in(page, "def shuffle_cols", RIGHT)
    type_in(page, "def reverse_rows", "def reverse_rows(x):\n    while True: pass")
    button(page, "hand-in").click()
    dialog(page).get_by_role("button", name="Download anyway").wait_for(timeout=240_000)
    said = dialog(page).inner_text()
    assert "2 of 20 points" in said and "name and student number are missing" in said
    assert re.search(r"reverse_rows\s+.*second", said)


def test_run_all_passes_a_skipped_exercise_and_the_widgets_work(new_profile, site):
    page = opened(new_profile(), site[1], "열기: 06", "index.ko.html")
    type_in(page, "def shuffle_cols", WRONG)
    choose(page, "실행", "모든 셀 실행")
    cell_with(page, re.compile(r"^[^a-z]*progress\(\)")).get_by_text("[제출]을 누르세요").wait_for()
    cell_with(page, 'check("shuffle_cols")').locator("img").wait_for()
    run(page, "def shuffle_cols", RIGHT)
    run(page, 'check("shuffle_cols")').get_by_text("모두 통과했습니다").wait_for()
    exploring = run(
        page,
        "def reverse_rows",
        'hint("reverse_rows"); viz.explore(torch.arange(6))  # def reverse_rows',
    )
    page.get_by_text("힌트 1/").wait_for()
    exploring.get_by_role("button", name="[::2]").click()
    exploring.get_by_text("y = x[::2]").wait_for()
    drill = cell_with(page, "import drill")
    drill.get_by_role("button", name="A.").click()
    drill.get_by_role("button", name="다음 문제").click()
    drill.get_by_text("지금까지 1문제 중").wait_for()


def test_a_lesson_reads_on_a_phone_and_its_download_installs_itself_as_in_colab(
    new_profile, site, tmp_path
):
    page = new_profile()
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(site[1])
    page.get_by_role("link", name="06 · Indexing", exact=False).first.click()
    page.locator("figure img").nth(5).wait_for()
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    scales = page.locator("figure img").evaluate_all(
        "all => all.map(i => i.width / i.naturalWidth)"
    )
    is_cut = page.locator("figure").evaluate_all(
        "all => all.some(f => f.scrollWidth > f.clientWidth)"
    )
    assert min(scales) > 0.85 and not is_cut
    with page.expect_download() as download:
        page.get_by_text("Download for Colab").click()
    cells = json.loads(download.value.path().read_bytes())["cells"]
    (bare := tmp_path / "packages").mkdir()
    for name in ("numpy", "numpy.libs", "einops"):
        (bare / name).symlink_to(os.path.join(os.path.dirname(numpy.__path__[0]), name))
    code = next(c["source"] for c in cells if c["id"] == "course-setup")
    code += "\npredict_two_lists = [11, 33]\ncheck('predict_two_lists')"
    environment = {"PYTHONPATH": str(bare), "PYTHONUTF8": "1"}
    printed = subprocess.check_output(
        [sys.executable, "-S", "-c", code], cwd=tmp_path, env=environment
    )
    assert "✓" in printed.decode()


def test_it_holds_no_model_answer(site):
    texts = []
    for path in site[0].rglob("*"):
        if path.name.startswith("mytorch_course"):
            with zipfile.ZipFile(path) as kit:
                texts += [kit.read(name).decode(errors="ignore") for name in kit.namelist()]
        elif path.suffix in (".html", ".ipynb") or path.parent.name == ".bodies":
            texts.append(path.read_text(encoding="utf-8"))
    everything = squeezed("".join(texts))
    assert LESSON in everything and not [a for a in model_answers() if squeezed(a) in everything]


def test_only_released_lessons_of_the_class_go_out(tmp_path, monkeypatch):
    for name in ("20-open", "21-midterm"):
        call("new", name, "--course", tmp_path / "mine")
    call("build", "--course", tmp_path / "mine")
    room, built = Class(tmp_path, options=["--course", tmp_path / "mine"]), []
    room("release", "20")
    monkeypatch.setattr(
        "autograder.course.distribution.site.build_site", lambda *args: built.append(args[1])
    )
    room("site", tmp_path / "site")
    assert "course/20-open/checks.py" in built[0] and "midterm" not in str(list(built[0]))
    with contextlib.closing(zipfile.ZipFile(next(room.root.glob("release/*/*.whl")))) as kit:
        assert "20-open" in str(kit.namelist()) and "midterm" not in str(kit.namelist())
