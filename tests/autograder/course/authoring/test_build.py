import shutil

import pytest

from autograder.base.errors import CourseError
from autograder.base.installation import ROOT
from autograder.course.authoring import build as building, lint
from autograder.course.authoring.source import read_lesson
from autograder.course.catalog import Course

LESSON = "06-indexing"


def build(root, rehearsed=False, **options):
    return building.build(root, rehearsed=rehearsed, **options)


@pytest.fixture
def root(tmp_path):
    shutil.copytree(ROOT / "course" / LESSON, tmp_path / "course" / LESSON)
    return tmp_path


def edit(root, old, new):
    source = root / "course" / LESSON / "lesson.md"
    text = source.read_text(encoding="utf-8")
    assert old in text
    source.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_a_build_is_reproducible_and_sees_what_is_stale(root):
    assert len(build(root, write=False)) == 4
    assert not (root / "solutions").exists()
    for path in build(root):
        assert path.read_bytes() == (ROOT / path.relative_to(root)).read_bytes()
    assert build(root, write=False) == []
    edit(root, ":points: 2", ":points: 5")
    assert len(build(root, write=False)) == 4


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("## Recap", "## Summary", "cell 'recap': the English changed and the Korean did not"),
        ('+++ {"ko": "masks"}', '+++ {"ko": "mask"}', "cell 'masks': its Korean must come next"),
        ("**원-핫**(one-hot) 행", "**원-핫(one-hot)**행", "cell 'task-one-hot': the asterisks"),
        (":points: 1", ":points: many", "cell 'predict_list_shapes': points must be"),
        (":points: 1", ":point: 1", "cell 'predict_list_shapes': unknown option 'point'"),
        (":exercise: histogram", ":exercise: histgram", "cell 'histgram': checks.py has no"),
        (
            "result[late, 1] = 0",
            "result[late, 0] = 0",
            "cell 'zero_late_scores': the solution fails",
        ),
        ("print(columns)", "print(columns", "cell 'computed-index-code-1': line 2 is not Python"),
        ("print(columns)", 'print(columns, "열")  # 열', "may contain Korean only as data"),
        ("print(columns)", 'print(f"열: {columns}")', "may contain Korean only as data"),
        ("print(columns)", "열 = columns", "may contain Korean only as data"),
        ("print(columns)", "print(reverse_rows(x))", "may not use 'reverse_rows'"),
        ('+++ {"en": "block"}', '+++ {"en": "points"}', "cell 'points': this key is already used"),
    ],
)
def test_an_authoring_error_names_the_file_and_the_cell(root, old, new, message):
    edit(root, old, new)
    with pytest.raises(CourseError, match=rf"lesson\.md:\d+, .*{message}"):
        build(root, rehearsed="fails" in message)
    assert not (root / "solutions").exists()


def test_code_may_hold_korean_as_data(root):
    edit(root, "print(columns)", 'print(columns, ["일", "이", "일"])')
    assert build(root)


def test_an_edit_to_one_language_can_be_accepted(root):
    edit(root, "## Recap", "## Summary")
    assert build(root, accepted=["recap"])
    assert build(root, write=False) == []


def test_only_our_own_lessons_need_both_languages(root):
    edit(
        root,
        '+++ {"en": "block"}',
        '+++ {"en": "aside"}\n\nIn English alone.\n\n+++ {"en": "block"}',
    )
    assert build(root)
    blocks = read_lesson(root / "course" / LESSON / "lesson.md")
    with pytest.raises(CourseError, match="cell 'aside': its Korean must come next"):
        lint.lint(blocks, Course().exercises(LESSON), is_ours=True)
