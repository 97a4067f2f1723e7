import json
import os

import pytest

from autograder.base.notebooks import source_of
from autograder.course.student import index, workspace
from tests.classes import call
from tests.handins import LESSON, code

ANSWER = "def shuffle_cols(x): return x[:, [0, 0, 2, 1]]"


def opened(root):
    for language in ("en", "ko"):
        workspace.fill(root / language, language)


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
    return [workspace.notebook_of(root / language, LESSON) for language in ("en", "ko")]


def test_answers_come_along_to_the_other_language_and_never_replace_work(root, monkeypatch):
    english, korean = notebooks(root)
    write_answer(korean)
    opened(root)
    assert f"my_helper = 1\n{ANSWER}" in text_of(english) and "Indexing with lists" in text_of(
        english
    )
    assert "with your answers from Korean" in text_of(root / "en/index.ipynb")
    write_answer(english, "# English")
    write_answer(korean, "# Korean")
    opened(root)
    assert "# English" in text_of(english) and "# Korean" in text_of(korean)
    monkeypatch.chdir(root / "en")
    index.bring(6)
    assert "# Korean" in text_of(english) and "# English" in text_of(
        *english.parent.glob("earlier/*")
    )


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
    workspace.reset(root / "ko", "06")
    opened(root)
    assert "my_helper" not in text_of(korean)


def test_a_newer_course_is_offered_beside_the_work(root):
    def make_older(notebook):
        del notebook["metadata"]["mytorch_course"]["edition"]
        notebook["cells"][0]["source"] = "# The old text"
        notebook["cells"].insert(5, notebook["cells"][0] | {"id": "dropped", "source": "Dropped"})

    english = notebooks(root)[0]
    write_answer(english)
    edit(english, make_older)
    before = english.read_bytes()
    for _ in range(2):
        opened(root)
    (offer,) = set(english.parent.iterdir()) - {english}
    assert english.read_bytes() == before and offer.name in text_of(root / "en/index.ipynb")
    assert ANSWER in text_of(offer) and not any(
        old in text_of(offer) for old in ("old text", "Dropped")
    )
    write_answer(offer, "# going on here")
    opened(root)
    assert "# going on here" in text_of(offer) and call("check", "06")[1].split()[0].endswith(
        offer.name
    )


@pytest.mark.parametrize(
    ("key", "has_slides"), [("deadbeef", True), ("my-notes", True), ("deadbeef", False)]
)
def test_a_students_cell_comes_along_whatever_its_id(root, key, has_slides):
    def add_notes(notebook):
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


def test_the_index_shows_the_checks_that_were_saved_as_passed(root):
    def save_a_pass(notebook):
        test = next(cell for cell in notebook["cells"] if cell["id"] == "check_shuffle_cols")
        test["outputs"] = [{"data": {"text/plain": ["✓ shuffle_cols: Passed"]}}]

    write_answer(english := notebooks(root)[0])
    edit(english, save_a_pass)
    opened(root)
    assert "□ 1/12" in text_of(root / "en/index.ipynb")
