"""From an archive to whose file is whose."""

import collections
import io
import unicodedata
import zipfile
from dataclasses import replace

import pytest

from autograder.base.errors import CourseError
from autograder.base.files import zipped
from autograder.classroom.receiving import described
from autograder.cli.sample_class import filled_in
from autograder.grades.matching import Matcher
from autograder.intake import discovery
from autograder.intake.directory import Directory
from autograder.intake.discovery import signed
from autograder.intake.roster import Student
from autograder.lms.downloads import read_download
from autograder.lms.systems import TRAITS
from tests.handins import LESSON, as_bytes

ROSTER = {
    s.id: s
    for s in (
        Student("0020001", "예시일", lms_id="9001"),
        Student("20990002", "Two, Sample", login="s_two"),
        Student("20990003", "예시쌍둥이"),
        Student("20990004", "예시쌍둥이"),
    )
}


def notebook(number="", name=""):
    filled = filled_in(LESSON)
    cell = next(cell for cell in filled["cells"] if cell["id"] == "course-student")
    cell["source"] = f'student_name = "{name}"\nstudent_number = "{number}"'
    return as_bytes(filled)


Matched = collections.namedtuple("Matched", "file owner")


def match(tmp_path, archive, roster=ROSTER):
    (tmp_path / "download.zip").write_bytes(
        archive if isinstance(archive, bytes) else zipped(archive)
    )
    (tmp_path / "scratch").mkdir(exist_ok=True)
    directory = Directory(roster)
    offers = read_download([tmp_path / "download.zip"], tmp_path / "scratch", directory)
    files = [replace(described(signed(offer))[0], id=at) for at, offer in enumerate(offers)]
    owners, owned, unmatched = Matcher(directory, TRAITS).owners(files, {}), {}, []
    for file in files:
        for student in owners[file.id].students:
            owned.setdefault(student, []).append(Matched(file, owners[file.id]))
        if not owners[file.id].students:
            unmatched.append(Matched(file, owners[file.id]))
    return owned, unmatched


@pytest.mark.parametrize(
    ("name", "typed", "student"),
    [
        ("anything_LATE_9001_55_a.ipynb", (), "0020001"),
        ("twosample_9002_56_a-1.ipynb", (), "20990002"),
        ("예시쌍둥이_9003_57_a.ipynb", ("20990004",), "20990004"),
        ("예시쌍둥이_9003_57_a.ipynb", ("", "예시쌍둥이"), None),
        ("Sample Two_31_assignsubmission_file/a.ipynb", (), "20990002"),
        (unicodedata.normalize("NFD", "예시일_32_assignsubmission_file_a.ipynb"), (), "0020001"),
        ("Lab 6_s_two_attempt_2099-03-01-10-00-00_a.ipynb", (), "20990002"),
        ("20001/a.ipynb", (), "0020001"),
        ("Lab_6_20990002_attempt_2099-03-01-10-00-00_a.ipynb", (), "20990002"),
        ("x_9001_55555_y_20990002_attempt_2000-01-01-00-00-00_a.ipynb", (), "0020001"),
        (
            "Lab_20001_attempt_2099-03-01-10-00-00_Sample Two_1_assignsubmission_file_a.ipynb",
            (),
            "0020001",
        ),
        ("20001/Sample Two_1_assignsubmission_file_a.ipynb", (), None),
        ("과제6_예시쌍둥이20990003.ipynb", (), "20990003"),
        ("hw_20990003_0301_final.ipynb", (), "20990003"),
        ("06-indexing (1) 예시일.ipynb", (), "0020001"),
        ("06-indexing.ipynb", ("", "sample two"), "20990002"),
        ("06-indexing.ipynb", (), None),
        ("06-indexing.ipynb", ("20990002", "예시일"), None),
        ("20990003.ipynb", ("20990002",), None),
        ("29999999/a.ipynb", (), None),
    ],
)
def test_whose_a_file_is(tmp_path, name, typed, student):
    handins, unmatched = match(
        tmp_path, {name: notebook(*typed), f"__MACOSX/._{name}": b"", "x/.DS_Store": b""}
    )
    assert (list(handins), len(unmatched)) == (([student], 0) if student else ([], 1))


def test_a_notebook_that_another_has_signed_is_unmatched(tmp_path):
    _, (found,) = match(tmp_path, {"x_9001_1_a.ipynb": notebook("20990002", "Sample Two")})
    assert "but the notebook says: 20990002 Sample Two" in found.owner.doubt()
    assert found.owner.maybe == ("0020001", "20990002")


def test_one_account_cannot_hand_in_over_another(tmp_path):
    files = {
        "예시쌍둥이_71_1_a.ipynb": notebook("20990003"),
        "예시쌍둥이_72_2_a.ipynb": notebook("20990003"),
    }
    files |= {"x_9001_3_a.ipynb": notebook(), "stranger_73_4_a.ipynb": notebook("0020001")}
    handins, unmatched = match(tmp_path, files)
    assert [each.file.parts for files in handins.values() for each in files] == [
        ("x_9001_3_a.ipynb",)
    ]
    assert len(unmatched) == 3 and all(each.owner.doubt for each in unmatched)
    assert "Two accounts" in unmatched[0].owner.doubt()


def test_cp949_names_and_zips_within_zips(tmp_path):
    korean = "예시일.zip".encode("cp949")
    archive = zipped({"X" * len(korean) + "": zipped({"deep/a.ipynb": notebook()})}).replace(
        b"X" * len(korean), korean
    )
    handins, _ = match(tmp_path, {"all.zip": archive})
    assert handins["0020001"][0].file.parts == ("all.zip", "예시일.zip", "deep", "a.ipynb")


def test_a_zipped_folder_of_students_needs_no_roster(tmp_path):
    handins, _ = match(tmp_path, {f"week 6/{name}/a.ipynb": notebook() for name in "ab"}, {})
    assert list(handins) == ["a", "b"]


def test_blackboards_attempts_have_their_times_and_its_receipts_are_dropped(tmp_path):
    stem = "Lab_s_two_attempt_2099-03-0{}-10-00-00"
    files = {stem.format(day) + "_a.ipynb": notebook() for day in (2, 3, 1)} | {
        stem.format(3) + ".txt": b"receipt"
    }
    found = match(tmp_path, files)[0]["20990002"]
    assert [each.file.time for each in found] == [f"2099-03-0{day} 10:00:00" for day in (2, 3, 1)]


def test_no_name_in_an_archive_decides_a_path(tmp_path):
    match(tmp_path, {"../../out.ipynb": b"", f"{tmp_path}/abs.ipynb": b"", "..\\win.ipynb": b""})
    assert sorted(p.name for p in tmp_path.rglob("*")) == ["0", "1", "2", "download.zip", "scratch"]


def test_archives_past_the_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(discovery, "MAX_UNPACKED_BYTES", 2**22)
    monkeypatch.setattr(discovery, "MAX_FILES", 100)
    for archive in ({"a": bytes(2**23)}, {str(n): b"" for n in range(101)}):
        with pytest.raises(CourseError, match="over the limits"):
            match(tmp_path, archive)
    nested = zipped({"a.zip": zipped({"b.zip": zipped({"c.ipynb": b""})})})
    files = {
        "20990003.zip": zipped({"bomb": bytes(2**20)}),
        "20990004.zip": nested,
        "20001.ipynb": notebook(),
    }
    problems = {
        student: handin[0].file.problem for student, handin in match(tmp_path, files)[0].items()
    }
    assert problems.pop("0020001") is None
    assert len(problems) == 2 and all(
        "over the limits" in problem() for problem in problems.values()
    )


def test_an_archive_that_could_unpack_without_bound_is_its_owners_problem_alone(tmp_path):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.ipynb", notebook())
    handins = match(tmp_path, {"20990003.zip": buffer.getvalue(), "20001.ipynb": notebook()})[0]
    assert "unusual compression" in handins["20990003"][0].file.problem()
    assert handins["0020001"][0].file.problem is None


def owners_in(tmp_path, files, roster=ROSTER):
    owned, unmatched = match(
        tmp_path, {name: notebook(*typed) for name, typed in files.items()}, roster
    )
    return {student: len(each) for student, each in owned.items()}, len(unmatched)


@pytest.mark.parametrize("roster", [ROSTER, {}])
@pytest.mark.parametrize(
    "style", ["CS101_01_{}_Kim.ipynb", "cs101_1_{}_kim.ipynb", "Homework 6/{}.ipynb"]
)
def test_each_by_its_number(tmp_path, roster, style):
    students = ["20990002", "20990003", "20990004"]
    files = {style.format(each): () for each in students}
    assert owners_in(tmp_path, files, roster) == (dict.fromkeys(students, 1), 0)


def test_moodle_puts_a_korean_family_name_last(tmp_path):
    files = {"시일 예_501_assignsubmission_file/a.ipynb": ("20990002",)}
    assert owners_in(tmp_path, files) == ({"0020001": 1}, 0)


@pytest.mark.parametrize(
    ("name", "time", "late"),
    [
        ("HW_s_two_poging_2026-03-01-10-00-00_a.ipynb", "2026-03-01 10:00:00", False),
        ("11-22 - Sample Two - Sep 24, 2026 926 PM/a.ipynb", "2026-09-24 21:26", False),
        ("team_b_LATE_103_50001_a.ipynb", None, True),
        ("LATE_anon_x7Qp_50002_a.ipynb", None, True),
    ],
)
def test_times_and_late_marks_are_read(tmp_path, name, time, late):
    ((file, _),) = match(tmp_path, {name: notebook("20990002", "Sample Two")})[0]["20990002"]
    assert (file.time, file.origin.late) == (time, late)
