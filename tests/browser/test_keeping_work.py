"""A student's work on the site: backups, tabs, languages, new builds, and what an older site stored."""

import json
import lzma
import shutil

from autograder.base.installation import ROOT
from autograder.course.distribution.site import build_site
from autograder.course.public_notebook import as_file, public_notebook
from tests.browser.driving import (
    RIGHT,
    WRONG,
    button,
    cell_with,
    choose,
    dialog,
    downloaded,
    pick,
    run,
    save,
    sign,
    text_of,
    type_in,
)
from tests.browser.sites import opened, two_lessons
from tests.classes import ONE
from tests.handins import LESSON
from tests.servers import static

REVERSED = "def reverse_rows(x): return x.flip(0)"
_STORE = """async ([address, files]) => {
  const request = indexedDB.open(`JupyterLite Storage - ${new URL("lite/", address).pathname}`);
  const store = (await new Promise((done) => (request.onsuccess = () => done(request.result))))
    .transaction("files", "readwrite").objectStore("files");
  for (const [path, content, at] of files) {
    const model = { name: path.split("/").pop(), path, created: at, last_modified: at, writable: true };
    store.put({ ...model, type: "notebook", format: "json", mimetype: "application/json", content }, path);
  }
  await new Promise((done) => (store.transaction.oncomplete = done));
  request.result.close();
}"""


def restore(page, address, *files):
    page.goto(address)
    pick(page, page.get_by_role("button", name="Restore from a file").click, *files)
    dialog(page).get_by_role("button", name="Close").wait_for()
    said = dialog(page).inner_text()
    dialog(page).get_by_role("button", name="Close").click()
    return said


def test_a_backup_is_restored_in_a_fresh_profile_whatever_it_is_called(new_profile, site, tmp_path):
    page, address = opened(new_profile(), site[1]), site[1]
    type_in(page, "def shuffle_cols", WRONG)
    save(page)
    button(page, "back-up").get_by_text("1 changed").wait_for()
    older = downloaded(page, button(page, "back-up"), tmp_path)
    button(page, "back-up").get_by_text("Backed up").wait_for()
    type_in(page, "def shuffle_cols", RIGHT)
    choose(page, "Lesson", "All Lessons")
    page.get_by_text("Changed since the last backup: shuffle_cols").wait_for()
    whole = downloaded(page, page.get_by_role("button", name="Back up everything"), tmp_path)
    page.get_by_text("All your work is backed up").wait_for()

    page = new_profile()
    (other := tmp_path / "notes.txt").write_text("no notebook")
    assert "is no backup" in restore(page, address, other)
    assert f"Restored: {LESSON}" in restore(page, address, older.rename(tmp_path / "x (1).txt"))
    restore(page, address, whole)
    assert "the later one stays" in restore(page, address, tmp_path / "x (1).txt")
    page.get_by_text("All your work is backed up").wait_for()
    cell_with(opened(page, address, "열기: 06", "index.ko.html"), RIGHT)
    assert not dialog(page).count()

    page = opened(new_profile(), address)  # dragged into the file list, as the first site taught
    upload = page.get_by_role("button", name="Upload Files")
    pick(page, upload.click, shutil.copy(tmp_path / "x (1).txt", tmp_path / "mine.ipynb"))
    dialog(page).get_by_role("button", name="Close").click()
    cell_with(page, WRONG)
    page.locator(".jp-DirListing-item", has_text="mine.ipynb").wait_for(state="detached")


def test_two_tabs_hold_one_lesson(new_profile, site, tmp_path):
    first = opened(new_profile(), site[1])
    second = opened(first.context.new_page(), site[1])
    type_in(first, "def shuffle_cols", WRONG)
    type_in(second, "def shuffle_cols", RIGHT)
    type_in(second, "def reverse_rows", REVERSED)
    sign(first, ONE)
    save(second)
    save(first)  # over what the second has saved
    first.get_by_role("button", name="Choose").click()
    choice = dialog(first).locator("section", has_text=RIGHT)
    choice.get_by_role("button").click()
    first.get_by_role("button", name="Choose").wait_for(state="detached")
    for page in (first, second):
        text = text_of(downloaded(page, button(page, "back-up"), tmp_path))
        assert all(each in text for each in (RIGHT, REVERSED, ONE)) and WRONG not in text
    first.goto(site[1])
    whole = downloaded(first, first.get_by_role("button", name="Back up everything"), tmp_path)
    files = json.loads(whole.read_bytes())["files"]
    assert [name for name in files if WRONG in json.dumps(files[name]) and "earlier/" in name]


def test_the_site_is_built_again_under_an_open_tab(new_profile, site, pyodide, tmp_path):
    folder = shutil.copytree(site[0], tmp_path / "host")
    newer, name = two_lessons(), f"assignments/en/{LESSON}/{LESSON}.ipynb"
    retitled = json.loads(newer[name].replace(b"Indexing with lists", b"A newer title"))
    newer[name] = as_file(public_notebook(retitled))
    with static(folder) as address:
        page = opened(new_profile(), f"{address}/")
        sign(page, ONE)
        type_in(page, "def shuffle_cols", RIGHT)
        page.get_by_text("Pyodide) | Idle").wait_for()
        build_site(folder, newer, pyodide)
        text = text_of(downloaded(page, button(page, "hand-in"), tmp_path))
        assert "2 of 20 points" in dialog(page).inner_text()
        assert RIGHT in text and "A newer title" in text
        dialog(page).get_by_role("button", name="Close").click()
        choose(page, "Lesson", "한국어로 보기")
        page.get_by_role("menuitem", name="커널").wait_for()
        cell_with(page, RIGHT)


def test_work_that_the_released_site_stored_opens(new_profile, site):
    """That site kept a newer text, and a restored download, beside the lesson's own notebook."""
    stored = lzma.decompress((ROOT / "tests/released/b7d3806/site.ipynb.xz").read_bytes())
    saved, restored = json.loads(stored), json.loads(stored)
    next(c for c in restored["cells"] if c["id"] == "predict_two_lists")["source"] = (
        "predict_two_lists = [7]"
    )
    files = [
        (f"ko/{LESSON}/{LESSON}.ipynb", saved, "2026-03-01T10:00:00.000Z"),
        (f"ko/{LESSON}/ko_{LESSON}_{LESSON}.ipynb", restored, "2026-03-02T10:00:00.000Z"),
    ]
    page = new_profile()
    page.goto(site[1], wait_until="networkidle")
    page.evaluate(_STORE, [site[1], files])
    page.reload()
    page.get_by_text("Not backed up").wait_for()
    opened(page, site[1])
    for answer in ("0, 0, 2, 1]]", "predict_two_lists = [7]", "20990002"):
        cell_with(page, answer)
    assert not dialog(page).count()


def test_only_the_lesson_that_was_clicked_opens_and_it_can_be_started_afresh(new_profile, site):
    page = opened(new_profile(), site[1], "Open: 00")
    page.wait_for_timeout(2000)  # for JupyterLab to store its layout
    opened(page, site[1])
    type_in(page, "def shuffle_cols", RIGHT)
    assert page.locator(".jp-NotebookPanel").count() == 1
    choose(page, "Lesson", "Start Afresh…")
    dialog(page).get_by_role("button", name="Start afresh").click()
    page.get_by_text(RIGHT).wait_for(state="detached")
    opened(page, site[1], "열기: 06", "index.ko.html")
    assert "YOUR CODE HERE" in cell_with(page, "def shuffle_cols").inner_text()


def test_the_site_works_on_plain_http(new_profile, site, tmp_path):
    page = opened(new_profile(), site[1].replace("127.0.0.1", "course.test"))
    assert not page.evaluate("isSecureContext")
    sign(page, ONE)
    type_in(page, "def shuffle_cols", RIGHT)
    downloaded(page, button(page, "hand-in"), tmp_path)
    assert "2 of 20 points" in dialog(page).inner_text()
    page.goto(page.url.partition("?")[0] + "?path=en/index.ipynb")
    page.get_by_text("Pyodide) | ").wait_for()
    run(page, "overview()").get_by_text("not served over https").wait_for()
