import json
import os
import shutil

import pytest

from autograder.base.notebooks import cell_digest, source_of
from autograder.course.catalog import Course
from autograder.course.student import index, workspace
from autograder.course.student.lesson_folder import notebook_of
from autograder.course.student.requests import answer
from tests.classes import call
from tests.handins import LESSON, code

ANSWER = "def shuffle_cols(x): return x[:, [0, 0, 2, 1]]"


def opened(root):
    index.fill(root, Course())


def edit(path, change):
    notebook = json.loads(path.read_bytes())
    change(notebook)
    path.write_text(json.dumps(notebook))


def write_answer(path, answer=ANSWER):
    def change(notebook):
        at = next(at for at, cell in enumerate(notebook["cells"]) if cell["id"] == "shuffle_cols")
        notebook["cells"][at]["source"] = answer
        notebook["cells"].insert(at, code("my_helper = 1") | {"id": "3f2a9c1e"})

    edit(path, change)


def text_of(path):
    return "\n".join(map(source_of, json.loads(path.read_bytes())["cells"]))


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    opened(tmp_path / "my-lessons")
    return tmp_path / "my-lessons"


def notebooks(root):
    return [notebook_of(root / language, LESSON) for language in ("en", "ko")]


def folder_of(root):
    return workspace.lesson_folder(root, Course(), LESSON)


def test_answers_come_along_to_the_other_language_and_never_replace_work(root, monkeypatch):
    english, korean = notebooks(root)
    write_answer(korean)
    opened(root)
    assert f"my_helper = 1\n{ANSWER}" in text_of(english) and "Indexing with lists" in text_of(
        english
    )
    write_answer(english, "# English")
    write_answer(korean, "# Korean")
    monkeypatch.chdir(root / "en")
    assert "two different answers to `shuffle_cols`" in index.bring(6)
    assert "# English" in text_of(english) and "# Korean" in text_of(korean)
    assert "two different answers" in call("check", english)[1]
    folder_of(root).choose("shuffle_cols", cell_digest("shuffle_cols", "# Korean"))
    assert "# Korean" in text_of(english) and "different" not in index.overview()
    assert "# English" in text_of(*english.parent.glob("earlier/*"))


def test_check_and_reset_take_the_notebook_last_worked_in(root):
    english, korean = notebooks(root)
    write_answer(korean)
    opened(root)
    workspace.note_opened(root, "en")
    os.utime(english)  # opened, and saved by itself
    said = call("check", "06")[1]
    assert said.startswith(str(korean.relative_to(root.parent))) and "1문제 통과" in said
    assert call("check")[1].count(f"{LESSON}.ipynb") == 1
    assert workspace.language_for(root) == "ko"
    write_answer(english, "# English")
    kept = folder_of(root).reset()
    opened(root)
    assert "my_helper" not in text_of(korean) + text_of(english)
    assert "# English" in text_of(kept[0]) and ANSWER in text_of(kept[1])


def as_version_0_1_0(notebook):
    for name in ("given", "work"):
        notebook["metadata"]["mytorch_course"].pop(name, None)


def test_a_newer_text_takes_the_older_ones_place_with_the_work_in_it(root):
    def make_older(notebook):
        as_version_0_1_0(notebook)
        del notebook["metadata"]["mytorch_course"]["edition"]
        notebook["cells"][0]["source"] = "# The old text"
        notebook["cells"].insert(5, notebook["cells"][0] | {"id": "dropped", "source": "Dropped"})

    english = notebooks(root)[0]
    write_answer(english)
    edit(english, make_older)
    before = text_of(english)
    for _ in range(2):
        opened(root)
    assert [text_of(each) for each in english.parent.glob("earlier/*")] == [before]
    assert list(english.parent.glob("*.ipynb")) == [english] and ANSWER in text_of(english)
    assert not any(old in text_of(english) for old in ("old text", "Dropped"))


def test_a_copy_is_named_and_never_taken_for_the_original(root):
    english = notebooks(root)[0]
    write_answer(english)
    opened(root)
    write_answer(shutil.copy(english, english.with_stem(f"{LESSON}-Copy1")), "# a try")
    opened(root)
    assert "# a try" not in text_of(english) and "A copy has other" in text_of(
        root / "en/index.ipynb"
    )
    assert call("check", "06")[1].split()[0].endswith(f"{LESSON}.ipynb")


@pytest.mark.parametrize("content", [b"", b'{"cells": [', "another lesson"])
def test_a_damaged_notebook_is_named_and_made_again_when_it_is_opened(root, content):
    english, korean = notebooks(root)
    write_answer(korean)
    if isinstance(content, str):
        content = notebook_of(root / "en", "02-strides").read_bytes()
    english.write_bytes(content)
    opened(root)
    assert english.read_bytes() == content and "damaged" in text_of(root / "en/index.ipynb")
    reply = answer(root, {LESSON: folder_of(root).blanks}, {"do": "merge", "lesson": LESSON})
    assert reply["repaired"] and ANSWER in text_of(english)
    assert [each.read_bytes() for each in english.parent.glob("earlier/*")] == [content]


def test_a_backup_cannot_write_outside_the_folder(root):
    model = {"format": "text", "content": "x", "last_modified": "2026-03-01T10:00:00Z"}
    names = ("../out.txt", "/out.txt", ".jupyter/overrides.json", "en/notes.txt")
    whole = {"mytorch_course_backup": 1, "files": dict.fromkeys(names, model)}
    backup = model | {"format": "json", "content": whole}
    before = set(root.parent.rglob("*"))
    for _ in range(2):
        answer(root, {}, {"do": "restore", "backup": backup, "language": "en"})
    assert set(root.parent.rglob("*")) - before == {root / "en/notes.txt"}


@pytest.mark.parametrize(
    ("key", "has_slides"), [("deadbeef", True), ("my-notes", True), ("deadbeef", False)]
)
def test_a_students_cell_comes_along_whatever_its_id(root, key, has_slides):
    def add_notes(notebook):
        as_version_0_1_0(notebook)
        notebook["cells"].append(code("my_notes = 1") | {"id": key})
        notebook["cells"].append(notebook["cells"][0] | {"id": "dropped", "source": "Dropped"})
        if not has_slides:
            for cell in notebook["cells"]:
                cell["metadata"].pop("slideshow", None)

    english, korean = notebooks(root)
    write_answer(korean)
    edit(korean, add_notes)
    opened(root)
    assert "my_notes" in text_of(english) and "Dropped" not in text_of(english)


def test_the_last_copy_of_the_answers_is_not_blanked(root):
    english, korean = notebooks(root)
    write_answer(korean)
    opened(root)
    korean.unlink()
    opened(root)
    assert ANSWER in text_of(english)


@pytest.mark.parametrize(("mark", "shown"), [("✓", "□ 1/12"), ("◇", "1 ready, of 12")])
def test_the_index_shows_the_checks_that_were_saved_as_passed(root, mark, shown):
    def save_a_pass(notebook):
        test = next(cell for cell in notebook["cells"] if cell["id"] == "check_shuffle_cols")
        test["outputs"] = [{"data": {"text/plain": [f"{mark} shuffle_cols: Passed"]}}]

    write_answer(english := notebooks(root)[0])
    edit(english, save_a_pass)
    opened(root)
    assert shown in text_of(root / "en/index.ipynb")
