"""A class grades by the lesson as it was released, and only `regrade --apply` moves a score."""

import shutil
import sqlite3

import openpyxl
import pytest

from autograder.classroom import verdicts
from autograder.cli.desk import host_of
from autograder.desk import actions
from autograder.desk.live import LiveClass
from tests.classes import ONE, THREE, TWO, Class, blackboard, call, work
from tests.own_lessons import answered, everything_in

pytestmark = pytest.mark.costly
LESSON = "20-columns"
COPY = "def first_column(x): return x[:, 0].clone()"


class Term:
    """A class that has had an own lesson: ONE's answer is a view, and TWO's is a copy, which fails."""

    def __init__(self, folder, built):
        self.own = shutil.copytree(built, folder / "own")
        self.room = Class(folder, lesson=LESSON, options=["--course", self.own])

    def edit(self, name, old, new, build=True):
        text = (path := self.own / "course" / LESSON / name).read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")
        assert not build or call("build", "--course", self.own)[0] == 0

    def allow_copies(self):
        self.edit("checks.py", '    memory="view",\n', "", build=False)

    def work(self, **answers):
        return answered(self.own, LESSON, **{"explain_column": ""} | answers)

    def hand_in(self):
        self.late = self.work(first_column=f"{COPY}  # late")
        self.room.grade(
            {f"{ONE}/a.ipynb": self.work(), f"{TWO}/a.ipynb": self.work(first_column=COPY)}
        )
        return self

    def grades(self):
        return " ".join(self.room.grades().values()).replace("not handed in", "-")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    assert call("new", LESSON, "--course", folder)[0] == call("build", "--course", folder)[0] == 0
    return folder


@pytest.fixture
def fresh(tmp_path, built):
    return Term(tmp_path, built)


@pytest.fixture
def term(fresh):
    return fresh.hand_in()


def test_no_edit_moves_a_grade_and_the_class_needs_no_other_folder(term, tmp_path):
    room, before = term.room, term.room.export("--total")
    term.allow_copies(), term.edit("lesson.md", ":points: 2", ":points: 7")
    assert room.export("--total") == before
    term.edit("checks.py", "checks = Checks()", "broken(", build=False)
    room("grade", LESSON, "--force")
    assert room.export("--total") == before
    (
        shutil.rmtree(term.own),
        shutil.rmtree(room.root / "results"),
        shutil.rmtree(room.root / "editions"),
    )
    room.root = room.root.rename(tmp_path / "archived")
    assert room.export("--total") == before
    room.grade({f"{THREE}/a.ipynb": term.late}), room("feedback")
    assert term.grades() == "2 0 0" and "a view was asked for" in room.page(TWO)
    assert "class's own copy" in room("release", LESSON)
    assert "--course DIR" in room.refusal("release", "06")


def test_regrade_shows_then_applies_and_can_be_undone(term):
    room = term.room
    assert "nothing to apply" in room("regrade", LESSON, "--apply")
    term.allow_copies()
    shown = room("regrade", LESSON)
    assert "checks.py" in shown and "0 / 3 → 2 / 3  first_column 0 → 2 (Passed)" in shown
    assert ONE not in shown and "gain: 1" in shown and term.grades() == "2 0 -"
    assert "Applied" in room("regrade", LESSON, "--apply") and term.grades() == "2 2 -"
    assert "nothing to apply" in room("regrade", LESSON, "--apply")
    room.grade({f"{THREE}/a.ipynb": term.late})
    assert term.grades() == "2 2 2"
    with sqlite3.connect(room.root / "gradebook.db") as db:
        assert db.execute("select sum(auto_score) from grade").fetchone() == (6,)
    assert "lose: 2" in room("regrade", LESSON, "--undo") and term.grades() == "2 0 0"
    history = room("history", TWO)
    assert (
        "Regraded: 0 / 3 → 2 / 3 (first_column" in history
        and "Regrade undone: 2 / 3 → 0 / 3" in history
    )
    assert "no regrade to undo" in room.refusal("regrade", LESSON, "--undo")
    room("regrade", LESSON, "--apply"), room("feedback")
    assert term.grades() == "2 2 2" and "a view was asked for" not in room.page(TWO)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("row[0] for", "row[-1] for", "model answers fail: first_column"),
        ("checks = Checks()", "checks = Checks(", "own/course/20-columns/checks.py:4"),
        ("def first_column", "def another", "another, first_column"),
    ],
)
def test_regrade_never_applies_checks_that_the_model_answers_fail(term, old, new, words):
    term.edit("checks.py", old, new, build=False)
    assert words in term.room.refusal("regrade", LESSON, "--apply") and term.grades() == "2 0 -"


def test_new_points_show_for_everyone_and_marks_stay(fresh):
    room = fresh.room
    room.grade({f"{ONE}/a.ipynb": fresh.work(explain_column="Strides.")})
    room.mark(ONE, 1, "explain_column"), fresh.edit("lesson.md", ":points: 2", ":points: 6")
    assert "3 / 3 → 7 / 7  first_column 2/2 → 6/6" in room("regrade", LESSON, "--apply")
    assert fresh.grades() == "7 - -"


def test_a_rubric_that_was_marked_with_cannot_be_reordered(fresh):
    fresh.room.grade({f"{ONE}/a.ipynb": fresh.work(explain_column="Strides.")})
    (desk := LiveClass(host_of(fresh.room.root))).refresh()
    asked = {
        "question": "explain_column",
        "members": [[ONE, 1]],
        "items": [0],
        "comment": "",
        "version": 0,
    }
    actions.ACTIONS["mark"](desk, {"lesson": LESSON} | asked), desk.close()
    fresh.edit("lesson.md", "- (1) names", "- (0.5) is short\n- (0.5) names")
    assert "marked with its rubric" in fresh.room.refusal("regrade", LESSON, "--apply")
    assert fresh.grades() == "3 - -"


@pytest.mark.costly
def test_release_replaces_the_edition_until_work_comes_in_and_then_only_its_prose(fresh):
    room, given = fresh.room, fresh.room.root / "release" / LESSON / f"{LESSON}.ipynb"
    room("release", LESSON), fresh.edit("lesson.md", ":points: 2", ":points: 4")
    assert "out of 5 points" in room("release", LESSON)
    fresh.hand_in(), fresh.edit("lesson.md", "Return column", "Give back column")
    (fresh.own / "course" / LESSON / "key.pdf").write_text("stray")
    assert "regrade" not in room("release", LESSON) and "Give back" in given.read_text("utf-8")
    fresh.allow_copies(), fresh.edit("lesson.md", "Give back", "Copy")
    assert "regrade" in room("release", LESSON) and "Give back" in given.read_text("utf-8")
    assert fresh.grades() == "4 0 -"
    assert f"release {LESSON}" in room("regrade", LESSON, "--apply")
    room("release", "02")
    assert b"Copy column" not in b"".join(everything_in(room.root / "handouts").values())


def test_a_lesson_that_was_never_released_is_fixed_by_its_first_hand_in(fresh):
    fresh.room.deadline("--due=2099-01-01"), fresh.allow_copies()
    assert fresh.hand_in().grades() == "2 2 not yet due"


def test_a_first_grade_refuses_checks_that_the_model_answers_fail(fresh):
    fresh.edit("checks.py", "row[0] for", "row[-1] for", build=False)
    download = fresh.room.zip({f"{ONE}/a.ipynb": fresh.work()})
    assert "model answers fail" in fresh.room.refusal("grade", LESSON, download)
    assert "Nothing is graded" in fresh.room.refusal("report")


def test_a_newer_program_moves_nothing_and_grade_says_that_two_versions_graded(term, monkeypatch):
    room = term.room
    monkeypatch.setattr(verdicts, "source_digest", lambda *modules: "newer")
    monkeypatch.setattr("autograder.checks.judge._memory_mismatch", lambda *about: None)
    assert "versions" not in room("grade", LESSON) and term.grades() == "2 0 -"
    shutil.rmtree(room.root / "results"), room("feedback")
    assert term.grades() == "2 0 -" and "View or copy" in room.page(TWO)
    said = room.grade({f"{THREE}/a.ipynb": term.late})
    assert "different versions" in said and "--as-released" in said and term.grades() == "2 0 2"
    assert "0 / 3 → 2 / 3" in room("grade", LESSON, "--force") and term.grades() == "2 0 2"
    term.edit("lesson.md", ":points: 2", ":points: 7")
    assert "the program: " in room("regrade", LESSON, "--as-released", "--apply")
    assert term.grades() == "2 2 2" and "versions" not in room("grade", LESSON)


def test_a_lost_edition_is_named(term):
    for folder in ("editions", "backups/editions"):
        next((term.room.root / folder).iterdir()).write_bytes(b"damaged")
    assert "missing or damaged" in term.room.refusal("report")


def test_work_after_the_close_earns_nothing_and_an_extension_moves_the_close(tmp_path):
    room = Class(tmp_path)
    room.deadline("--due=2020-03-01", "--closes=2020-03-03")
    assert "cannot close" in room.refusal("deadline", "06", "--due=2020-03-04")
    files = {
        blackboard(ONE, "03-23-59-30"): work(words=""),
        blackboard(TWO, "04-00-00-00"): work(words=""),
    }
    assert "after close" in room.grade(files | {f"{THREE}.ipynb": work(words="")})
    assert list(room.grades().values()) == ["20", "0", "needs attention"]
    room("feedback")
    assert "had closed" in room.page(TWO)
    room.deadline("--student", TWO, "--due=2020-03-02"), room.deadline("--on-time")
    assert list(room.grades().values()) == ["20", "20", "20"]


def test_putting_the_deadline_off_costs_nobody_their_extension(tmp_path):
    room = Class(tmp_path)
    (
        room.deadline("--due=2020-03-10", "--closes=2020-03-12"),
        room.deadline("--student", ONE, "--due=2020-03-15"),
    )
    room.grade({blackboard(ONE, "16-12-00-00"): work(words="")}), room.deadline("--due=2020-03-12")
    assert room.grades()[ONE] == "20"
    room.deadline("--due=2020-03-14", "--closes=2020-03-14")
    assert room.grades()[ONE] == "20"
    assert "lowers: 1" in room.deadline("--due=2020-03-13", "--closes=2020-03-13")


def test_a_notebook_of_an_earlier_release_loses_no_points_unasked(fresh):
    room = fresh.room
    room("release", LESSON)
    earlier = fresh.work(kind="assignments", first_column="def first_column(x): return x[:, 0]")
    (
        fresh.edit("checks.py", "row[0] for", "row[-1] for", build=False),
        fresh.edit("lesson.md", "x[:, 0]", "x[:, -1]"),
    )
    fresh.edit("lesson.md", "column 0", "the last column")
    assert "replaces a release" in room("release", LESSON)
    assert "earlier release" in room.grade(
        {
            f"{ONE}/a.ipynb": earlier,
            f"{TWO}/a.ipynb": fresh.work(kind="assignments", first_column=COPY),
        }
    )
    assert fresh.grades() == "needs attention 0 -"


def test_work_that_waits_in_the_inbox_fixes_the_edition_too(fresh):
    fresh.room("release", LESSON), fresh.allow_copies()
    fresh.room.write(f"class/submitted/{ONE}/{LESSON}/a.ipynb", fresh.work(first_column=COPY))
    assert "regrade" in fresh.room("release", LESSON) and fresh.grades() == "0 - -"


def test_a_file_that_answers_may_read_changes_only_through_regrade(fresh):
    (helper := fresh.own / "course" / LESSON / "helpers.py").write_text("FIRST = 0")
    fresh.edit(
        "lesson.md",
        "### Write",
        '```{code-cell}\nexec(open("helpers.py").read())\n```\n\n### Write',
    )
    fresh.room("release", LESSON)
    answers = [
        fresh.work(first_column=f"def first_column(x): return x[:, FIRST]  # {n}") for n in (1, 2)
    ]
    fresh.room.grade(
        {f"{ONE}/a.ipynb": answers[0], f"{THREE}/a.ipynb": fresh.work(first_column=COPY)}
    )
    helper.write_text("FIRST = -1")
    assert "regrade" in fresh.room("release", LESSON)
    fresh.room.grade({f"{TWO}/a.ipynb": answers[1]})
    assert fresh.grades() == "2 2 0"


def test_another_lessons_notebook_does_not_count_for_sharing_its_names(term):
    assert (
        call("new", "21-rows", "--course", term.own)[0]
        == call("build", "--course", term.own)[0]
        == 0
    )
    other = answered(term.own, "21-rows", first_column=COPY, explain_column="")
    term.room("grade", LESSON, term.room.write(f"{ONE}.ipynb", other))
    assert term.room.grades()[ONE] == "needs attention"


def test_a_sheet_from_before_a_regrade_is_not_read_on_the_new_scale(fresh):
    room = fresh.room
    room.grade({f"{ONE}/a.ipynb": fresh.work(explain_column="Strides.")})
    room("sheets", LESSON, "--markers", "a", "-o", room.folder / "sheets")
    book = openpyxl.load_workbook(path := next((room.folder / "sheets").iterdir()))
    book.worksheets[0]["B2"] = 1
    (
        book.save(path),
        fresh.edit("lesson.md", '"points": 1', '"points": 2'),
        room("regrade", LESSON, "--apply"),
    )
    assert (
        "now out of 2" in call("marks", path, "--class", room.root)[1]
        and "not yet graded" in fresh.grades()
    )


def test_an_old_notebook_that_no_regrade_has_shown_loses_no_points_unasked(fresh):
    room = fresh.room
    room("release", LESSON)
    answers = [f"def first_column(x): return x[:, 0]  # {n}" for n in (1, 2)]
    first, second = (fresh.work(kind="assignments", first_column=each) for each in answers)
    room.grade({f"{ONE}/a.ipynb": first})
    (
        fresh.edit("checks.py", "row[0] for", "row[-1] for", build=False),
        fresh.edit("lesson.md", "x[:, 0]", "x[:, -1]"),
    )
    fresh.edit("lesson.md", "# A new lesson", "# Columns count from the right")
    room("regrade", LESSON, "--apply"), room.grade({f"{TWO}/a.ipynb": second})
    assert fresh.grades() == "0 needs attention -"
    room("regrade", LESSON, "--undo")
    assert fresh.grades() == "2 2 -"
