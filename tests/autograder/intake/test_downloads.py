"""From an archive to whose file is whose."""

import io
import unicodedata
import zipfile

import pytest

from autograder.base.errors import CourseError
from autograder.base.files import zipped
from autograder.cli.sample_class import filled_in
from autograder.intake import discovery
from autograder.intake.attempts import choose
from autograder.intake.matching import Matcher
from autograder.intake.roster import Student
from autograder.lessons.installed import load_assignment
from tests.handins import LESSON, as_bytes

ROSTER = {
    s.id: s
    for s in (
        Student("0020001", "예시일", canvas_id="9001"),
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


def match(tmp_path, archive, roster=ROSTER):
    (tmp_path / "download.zip").write_bytes(
        archive if isinstance(archive, bytes) else zipped(archive)
    )
    (tmp_path / "scratch").mkdir(exist_ok=True)
    return Matcher(roster, {}).match(
        discovery.find_offers([tmp_path / "download.zip"], tmp_path / "scratch")
    )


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
        ("20001/Sample Two_1_assignsubmission_file_a.ipynb", (), "0020001"),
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


def test_a_disagreement_is_reported_and_the_lms_is_believed(tmp_path):
    handins, _ = match(tmp_path, {"x_9001_1_a.ipynb": notebook("20990002", "Sample Two")})
    assert "but the notebook says: 20990002 Sample Two" in handins["0020001"].notes[0]


def test_one_account_cannot_hand_in_over_another(tmp_path):
    files = {
        "예시쌍둥이_71_1_a.ipynb": notebook("20990003"),
        "예시쌍둥이_72_2_a.ipynb": notebook("20990003"),
    }
    files |= {"x_9001_3_a.ipynb": notebook(), "stranger_73_4_a.ipynb": notebook("0020001")}
    handins, unmatched = match(tmp_path, files)
    assert [offer.parts for handin in handins.values() for offer in handin.offers] == [
        ("x_9001_3_a.ipynb",)
    ]
    assert len(unmatched) == 3 and all("Two accounts" in each.reason for each in unmatched)


def test_cp949_names_and_zips_within_zips(tmp_path):
    korean = "예시일.zip".encode("cp949")
    archive = zipped({"X" * len(korean) + "": zipped({"deep/a.ipynb": notebook()})}).replace(
        b"X" * len(korean), korean
    )
    handins, _ = match(tmp_path, {"all.zip": archive})
    assert handins["0020001"].offers[0].parts == ("all.zip", "예시일.zip", "deep", "a.ipynb")


def test_a_zipped_folder_of_students_needs_no_roster(tmp_path):
    handins, _ = match(tmp_path, {f"week 6/{name}/a.ipynb": notebook() for name in "ab"}, {})
    assert list(handins) == ["a", "b"]


def test_the_latest_attempt_is_graded(tmp_path):
    stem = "Lab_s_two_attempt_2099-03-0{}-10-00-00"
    files = {stem.format(day) + "_a.ipynb": notebook() for day in (2, 3, 1)} | {
        stem.format(4) + ".txt": b"receipt"
    }
    offers = match(tmp_path, files)[0]["20990002"].offers
    assert len(offers) == 3 and "03-03" in choose(offers, load_assignment(LESSON)).label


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
        student: handin.offers[0].problem for student, handin in match(tmp_path, files)[0].items()
    }
    assert problems.pop("0020001") is None
    assert len(problems) == 2 and all("over the limits" in problem for problem in problems.values())


def test_an_archive_that_could_unpack_without_bound_is_its_owners_problem_alone(tmp_path):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.ipynb", notebook())
    handins = match(tmp_path, {"20990003.zip": buffer.getvalue(), "20001.ipynb": notebook()})[0]
    assert "unusual compression" in handins["20990003"].offers[0].problem
    assert handins["0020001"].offers[0].problem is None
