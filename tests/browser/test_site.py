"""The site under a sub-path, with a local Pyodide, from its front page to a graded download."""

import contextlib
import json
import os
import subprocess
import sys
import zipfile

import numpy
import pytest

from autograder.course.catalog import Course
from autograder.course.distribution.disclosure import for_students
from autograder.course.distribution.site import build_site
from tests.autograder.course.distribution.test_kit import model_answers, squeezed
from tests.classes import ONE, Class, call
from tests.handins import LESSON
from tests.servers import static


def two_lessons():
    """Running every lesson's demonstrations would take minutes."""
    return for_students(Course(), "00-start", "open") | for_students(Course(), LESSON, "open")


@pytest.fixture(scope="module")
def site(tmp_path_factory, pyodide):
    folder = tmp_path_factory.mktemp("host")
    build_site(folder / "강좌" / "2027", two_lessons(), pyodide)
    with static(folder) as address:
        yield folder / "강좌" / "2027", f"{address}/강좌/2027/"


@pytest.fixture
def visitor(page, site):
    page.set_default_timeout(60_000)
    outside = []
    page.context.route(
        lambda url: "//127.0.0.1:" not in url, lambda r: (outside.append(r.request.url), r.abort())
    )
    yield page
    assert outside == []


def cell_with(page, text):
    """Only the cells near the screen are drawn."""
    found = page.locator(".jp-CodeCell", has_text=text).first
    page.locator(".jp-Notebook:visible .jp-Cell").first.wait_for()
    for _ in range(200):
        if found.is_visible():
            break
        page.locator(".jp-WindowedPanel-outer:visible").evaluate("panel => panel.scrollBy(0, 500)")
        page.wait_for_timeout(100)
    found.scroll_into_view_if_needed()
    return found


def run(page, text, replacement=None):
    cell = cell_with(page, text)
    cell.locator(".cm-content").click()
    if replacement:
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(replacement)
    page.keyboard.press("Control+Enter")
    return cell


def test_from_the_front_page_to_a_graded_download(visitor, site, pyodide, tmp_path):
    page, (folder, address) = visitor, site
    page.goto(address)
    page.get_by_role("link", name="한국어").click()
    assert "이 브라우저에만 저장됩니다" in page.inner_text("main")
    page.get_by_role("link", name="열기: 06").click()
    page.get_by_text("Pyodide) | ").wait_for()
    run(page, "student_name =", f'student_name = "Sample One"\nstudent_number = "{ONE}"')
    run(page, "find_spec")
    run(page, "set_language")
    run(page, "def shuffle_cols", "def shuffle_cols(x): return x[:, [0, 0, 2, 2]]")
    run(page, 'check("shuffle_cols")').locator("img").wait_for()
    run(page, "def shuffle_cols", "def shuffle_cols(x): return x[:, [0, 0, 2, 1]]")
    run(page, 'check("shuffle_cols")').get_by_text("모두 통과했습니다").wait_for()
    run(
        page,
        "def reverse_rows",
        'hint("reverse_rows"); viz.explore(torch.arange(6))  # def reverse_rows',
    )
    page.get_by_text("힌트 1/").wait_for()
    page.get_by_role("button", name="[::2]").click()
    page.get_by_text("y = x[::2]").wait_for()
    drill = run(page, "import drill")
    drill.get_by_role("button", name="A.").click()
    drill.get_by_role("button", name="다음 문제").click()
    drill.get_by_text("지금까지 1문제 중").wait_for()
    page.keyboard.press("Control+s")
    page.locator(".lm-TabBar-tab.jp-mod-dirty").wait_for(state="detached")  # it is saved

    build_site(folder, two_lessons(), pyodide)
    page.reload()
    cell_with(page, "0, 0, 2, 1]]")
    with page.expect_download() as download:
        page.locator("[data-command='docmanager:download']").first.click()
    download.value.save_as(tmp_path / "handed in.ipynb")
    room = Class(tmp_path)
    room("grade", "06", tmp_path / "handed in.ipynb")
    assert room.grades()[ONE] == "2"

    page.goto(address)
    page.get_by_role("link", name="My progress").click()
    page.get_by_role("menuitem", name="Kernel").wait_for()
    page.get_by_text("Pyodide) | ").wait_for()
    run(page, "overview()").get_by_text("with your answers from Korean").wait_for()


def test_a_lesson_reads_on_a_phone_and_its_download_installs_itself_as_in_colab(
    visitor, site, tmp_path
):
    page = visitor
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(site[1])
    page.get_by_role("link", name="06 · Indexing", exact=False).first.click()
    assert page.locator("figure img").count() > 5
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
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
