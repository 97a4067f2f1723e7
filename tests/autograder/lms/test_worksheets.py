"""Worksheets as Moodle 4.4 wrote them for a made-up class, in six languages."""

import csv
import io
from pathlib import Path

import pytest

from autograder.base.errors import CourseError
from autograder.lms.worksheet import read_worksheet
from tests.classes import Class, work

SHEETS = Path(__file__).with_name("worksheets")
NAMES = ("일", "이", "동명", "동명", "오", "육", "칠", "팔")
ROSTER = "학번,이름,이메일\n" + "".join(
    f"2099000{n},예시{name},2099000{n}@example.com\n" for n, name in enumerate(NAMES, 1)
)
WEEK = {
    f"예시 {name}_{number}_assignsubmission_file/a.ipynb": work(points, "")
    for name, number, points in zip(
        NAMES, (12, 15, 10, 9, 13, 16, 14), (20, 18, 20, 18, 20, 20, 20), strict=False
    )
}
DOUBT, MISSING = "needs attention", "not handed in"


@pytest.fixture
def room(tmp_path):
    room = Class(tmp_path, ROSTER)
    room.deadline("--due", "2026-12-20 23:59", "--late-penalty", "10")
    return room


@pytest.mark.parametrize("language", ["ko", "de", "ja", "fr", "es"])
def test_every_language_gives_the_times_and_the_people_of_the_english(language):
    def facts(sheet):
        people = [(each.number, each.logins, each.group) for each in sheet.participants]
        return people, [(each.time, each.due) for each in sheet.entries], sheet.maximum

    assert facts(read_worksheet(SHEETS / f"week.{language}.csv")) == facts(
        read_worksheet(SHEETS / "week.en.csv")
    )


def test_korean_statuses_say_what_the_english_do():
    korean, english, workflow = (
        read_worksheet(SHEETS / f"{n}.csv").entries for n in ("week.ko", "week.en", "workflow.ko")
    )
    assert korean == english and english[5].extension == "2026-12-22 23:59" and english[4].is_draft
    assert not any(each.unread for each in english + workflow)


def test_a_department_is_not_taken_for_the_status_or_for_a_login(tmp_path):
    rows = list(csv.reader(io.StringIO((SHEETS / "week.de.csv").read_text("utf-8-sig"))))
    with (path := tmp_path / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([*row[:3], "Informatik", *row[3:]] for row in rows)
    sheet = read_worksheet(path)
    assert sheet.entries[4].unread == ("Entwurf (nicht abgegeben)",) and not sheet.entries[0].unread
    assert sheet.participants[0].logins == ("20990001@example.com",)


def test_a_korean_week_goes_back_under_its_own_headers(room):
    room.grade(WEEK, SHEETS / "week.ko.csv")
    header, *rows = room.export("--format", "moodle")
    assert [header[at] for at in (0, 4, 6)] == ["식별자", "성적", "마지막 수정됨(성적)"]
    assert [(row[0], row[4]) for row in rows[:5]] == [
        ("참가자12", "86.96"), ("참가자15", "62.61"), ("참가자10", "86.96"), ("참가자9", "70.43"), ("참가자13", ""),
    ]  # fmt: skip
    assert [row[4] for row in rows[5:]] == ["86.96", "86.96", ""] and "피드백 코멘트" not in header


def test_how_late_is_asked_once_and_an_extension_is_not_swept_away_with_it(room):
    asked = room.grade(WEEK, SHEETS / "week.de.csv")
    assert asked.count("zu spät") == 1 and "Keine Abgabe" not in asked
    room.deadline("--disregard")
    assert list(room.grades().values()) == ["20", "14.4", "20", "16.2", "20", DOUBT, "20", MISSING]
    later = (
        (SHEETS / "week.de.csv")
        .read_text("utf-8")
        .replace('abgegeben",', 'abgegeben - 3 Sekunden zu spät",', 1)
    )
    assert "zu spät" not in room.grade(WEEK, room.write("later.csv", later))
    assert "zu spät" in room.deadline("--disregard", "--undo")


@pytest.mark.parametrize("language", ["ko", "de"])
def test_a_groups_download_credits_every_member(room, language):
    files = {
        "1조_1_assignsubmission_file/a.ipynb": work(20, ""),
        "2조_32_assignsubmission_file/a.ipynb": work(18, ""),
    }
    room.grade(files, SHEETS / f"groups.{language}.csv")  # 32 is also a participant's number
    room.deadline("--disregard")
    assert list(room.grades().values()) == [*["20"] * 3, "16.2", "16.2", MISSING, MISSING, DOUBT]


def test_under_blind_marking_an_unsigned_file_may_be_anyones(room):
    files = {"참가자_36_assignsubmission_file/a.ipynb": work(20, "", "20990001", "예시일")}
    room.grade(
        files | {"참가자_37_assignsubmission_file/a.ipynb": work(18, "")}, SHEETS / "blind.ko.csv"
    )
    assert set(room.grades().values()) == {DOUBT}
    room("assign", "_37_", "20990003")
    assert [(row[0], row[4]) for row in room.export("--format", "moodle")[1:]] == [
        ("참가자36", "86.96"),
        ("참가자37", "78.26"),
    ]


def test_semicolons_are_read_and_deadlines_never_stand_in_for_a_deleted_column(tmp_path):
    rows = list(csv.reader(io.StringIO((SHEETS / "week.ko.csv").read_text("utf-8-sig"))))

    def saved(without):
        with (path := tmp_path / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=";").writerows(
                row[:without] + row[without + 1 :] for row in rows
            )
        return path

    assert read_worksheet(saved(12)).entries == read_worksheet(SHEETS / "week.ko.csv").entries
    for column in (10, 11):
        with pytest.raises(CourseError, match="as they were downloaded"):
            read_worksheet(saved(column))
