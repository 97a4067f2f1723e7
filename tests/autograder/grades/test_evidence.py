"""Where the evidence is thin, the grade is a range and a question; where it is enough, a number."""

import json
import re
import shlex

import pytest

from autograder.base.installation import ROOT
from tests.classes import ONE, THREE, TWO, WRITTEN, Class, blackboard, call, dated, work, worksheet

DOUBT = "needs attention"
MOODLE = "Sample One_501_assignsubmission_file/a.ipynb"


def done(points=20, **signed):
    """With the written answer blank, so that it waits for no mark."""
    return work(points, "", **signed)


def follow(printed, containing):
    """Runs a command that was suggested, as a shell would split it."""
    line = next(
        each for each in re.findall(r"→ mytorch-course (.*)", printed) if containing in each
    )
    status, said = call(*shlex.split(line))
    assert status == 0, said


def test_downloads_are_ordered_by_their_dates_and_a_return_is_seen(room):
    for day, points, expected in ((6, 20, "20"), (2, 18, "20"), (9, 18, "18"), (6, 20, "18")):
        room("grade", "06", dated(room, day, {MOODLE: done(points)}))
        assert room.grades()[ONE] == expected


def test_unpacked_folders_order_nothing_and_one_answer_settles_them_all(room):
    for folder, points in (("friday", 20), ("monday", 18)):
        for name in (MOODLE, "Sample Two_502_assignsubmission_file/a.ipynb"):
            room.write(f"{folder}/{name}", done(points))
        said = room("grade", "06", room.folder / folder)
    assert list(room.grades().values())[:2] == [DOUBT, DOUBT] and "(18–20)" in said
    follow(said, "friday")
    assert list(room.grades().values())[:2] == ["20", "20"]


def test_a_single_file_is_the_later_but_an_old_one_given_again_is_asked_about(room):
    first, second = (room.write(f"{n}/{ONE}.ipynb", done(n)) for n in (20, 18))
    for file, expected in ((first, "20"), (second, "18"), (first, DOUBT), (second, "18")):
        room("grade", "06", file)
        assert room.grades()[ONE] == expected


def test_time_matters_only_with_a_penalty_and_not_for_a_file_seen_before_the_deadline(room):
    room.grade({MOODLE: done(), "sampletwo_LATE_92_502_a.ipynb": done()})
    for options, expected in (
        ("--due=2020-03-01", "20"),
        ("--late-penalty=10", DOUBT),
        ("--due=2099-03-01", "20"),
    ):
        room.deadline(options)
        assert list(room.grades().values())[:2] == [expected] * 2


def test_on_time_covers_a_batch_but_no_late_file_and_no_later_one(strict):
    strict.grade({"sampleone_91_501_a.ipynb": done(), "sampletwo_LATE_92_502_a.ipynb": done()})
    assert strict.json()["students"][ONE]["range"] == [0, 20]
    strict.deadline("--on-time")
    strict.grade({"예시삼_93_503_a.ipynb": done()})
    assert list(strict.grades().values()) == ["20", DOUBT, DOUBT]
    strict.deadline("--on-time", "--undo")
    assert strict.grades()[ONE] == DOUBT


def test_on_time_orders_nothing_and_yields_to_a_time(strict):
    strict("grade", "06", dated(strict, 1, {MOODLE: done(18)}))
    strict.deadline("--on-time")
    strict("grade", "06", dated(strict, 2, {MOODLE: done(1)}))
    strict.deadline("--student", ONE, "--handed-in=2020-03-01 15:00")
    assert strict.grades()[ONE] == "1"
    strict.grade({f"{TWO}.ipynb": done()})
    strict.deadline("--on-time")
    strict.deadline("--student", TWO, "--handed-in=2020-03-02 15:00")
    assert strict.grades()[TWO] == "18"
    assert "which is late" in strict.refusal("deadline", "06", "--student", TWO, "--on-time")


def test_a_file_that_a_zip_made_after_the_deadline_lacked_seems_late(strict):
    other = {"Sample Two_502_assignsubmission_file/a.ipynb": done()}
    strict("grade", "06", dated(strict, 2, other), dated(strict, 5, other | {MOODLE: done()}))
    strict.deadline("--on-time")
    assert list(strict.grades().values())[:2] == [DOUBT, "20"]


def test_canvas_without_late_is_on_time_once_its_deadlines_are_ours(strict):
    said = strict.grade(
        {"sampleone_91_501_a.ipynb": done(), "sampletwo_LATE_92_502_a.ipynb": done()}
    )
    follow(said, "--lms-deadlines")
    assert list(strict.grades().values())[:2] == ["20", DOUBT]
    assert strict.json()["students"][TWO]["range"] == [0, 18]


def test_a_time_that_contradicts_late_is_a_doubt_and_one_in_the_future_is_refused(strict):
    strict.grade({"sampleone_LATE_91_501_a.ipynb": done()})
    said = strict.deadline(
        "--times", strict.write("t.csv", f"학번,제출 시각\n{ONE},2020-03-01 10:00")
    )
    assert "Which is right?" in said and strict.grades()[ONE] == DOUBT
    follow(said, "--on-time")
    assert strict.grades()[ONE] == "20"
    assert "future" in strict.refusal("deadline", "06", "--student", ONE, "--handed-in=2099-01-01")


def test_a_class_has_a_zone_and_an_older_one_without_is_asked(tmp_path, strict):
    call("init", tmp_path / "new")
    assert json.loads((tmp_path / "new/class.json").read_bytes())["timezone"]
    settings = json.loads((path := strict.root / "class.json").read_bytes())
    path.write_text(json.dumps(settings | {"timezone": None}))
    early = blackboard(TWO, "01-00-00-00").replace("03-01", "02-20")
    said = strict.grade({blackboard(ONE, "06-10-00-00"): done(), early: done()})
    assert list(strict.grades().values())[:2] == [DOUBT, "20"] and "--timezone" in said
    call("init", strict.root, "--timezone=Asia/Seoul")
    assert strict.grades()[ONE] == "10"


def test_the_worksheets_extension_draft_and_missing_file(strict):
    late, extension = (
        "Monday, 2 March 2020, 9:12 PM",
        "Extension granted until: Monday, 2 March 2020, 9:12 PM",
    )
    sheet = worksheet(
        strict,
        (501, "Sample One", f"Submitted for grading - Graded - {extension}", late),
        (502, "Sample Two", "Draft (not submitted)", late),
        (503, "예시삼", "Submitted for grading - 21 hours 13 mins late", late),
    )
    draft = {"Sample Two_502_assignsubmission_file/a.ipynb": done()}
    said = strict.grade({MOODLE: done()} | draft, sheet)
    assert list(strict.grades().values()) == ["20", DOUBT, DOUBT]
    assert strict.export("--total", "--missing-as-zero")[3][-1] == DOUBT
    follow(said, "--nobody")
    follow(said, "--disregard")
    assert list(strict.grades().values()) == ["20", "not handed in", "not handed in"]
    strict.grade(
        draft, worksheet(strict, (502, "Sample Two", "Submitted", "3 March 2020, 9:00 AM"))
    )
    assert strict.grades()[TWO] == "16"


def test_a_status_that_sets_students_apart_is_asked_about_once(strict):
    names, time = {501: "Sample One", 502: "Sample Two", 503: "예시삼"}, "1 March 2020, 9:00 AM"
    rows = [
        (n, name, "Submitted - Scanned" + " - Held" * (n == 501), time) for n, name in names.items()
    ]
    files = {f"{name}_{n}_assignsubmission_file/a.ipynb": done() for n, name in names.items()}
    said = strict.grade(files, worksheet(strict, *rows))
    assert list(strict.grades().values()) == [DOUBT, "20", "20"] and "'Held'" in said
    follow(said, "--disregard")
    assert strict.grades()[ONE] == "20"


def test_a_mark_out_of_range_is_a_doubt(room):
    room.grade({f"{ONE}.ipynb": work()})
    for points, expected in ((30, DOUBT), (-1, DOUBT), (3, "23")):
        room.mark(ONE, points)
        assert room.grades()[ONE] == expected


@pytest.mark.parametrize("name", [f"{ONE}/a.ipynb", MOODLE])
def test_anothers_notebook_puts_both_in_doubt(room, name):
    room.grade({name: done(number=TWO, name="Sample Two"), f"{THREE}/a.ipynb": done()})
    assert list(room.grades().values()) == [DOUBT, DOUBT, "20"]
    room("assign", "file-1", TWO)
    assert list(room.grades().values()) == ["not handed in", "20", "20"]


def test_a_number_alone_settles_nothing_but_one_command_confirms_them_all(room):
    said = room.grade({f"{n}.ipynb": done(number=s) for n, s in (("a", ONE), ("b", TWO))})
    assert set(room.grades().values()) == {DOUBT}
    follow(said, "--as-signed")
    assert list(room.grades().values()) == ["20", "20", "not handed in"]


def test_answers_in_two_files(room):
    halves = {f"{ONE}/code.ipynb": done(), f"{ONE}/words.ipynb": work(1)}
    said = room.grade(halves | {f"{TWO}/a.ipynb": done(), f"{TWO}/old.ipynb": done(1)})
    assert list(room.grades().values())[:2] == [DOUBT, "20"]
    assert WRITTEN in said and "(20–23)" in said
    follow(said, "--nobody")
    assert room.grades()[ONE] == "20"


def test_an_override_on_an_answer_that_has_changed_since(room):
    room("grade", "06", room.write(f"1/{ONE}.ipynb", done(18)))
    room.mark(ONE, 2, "check_shuffle_cols")
    changed = done(18).replace(b"shuffle_cols(x): return x", b"shuffle_cols(x): return +x")
    room("grade", "06", room.write(f"2/{ONE}.ipynb", changed))
    assert room.grades()[ONE] == DOUBT and room.json()["students"][ONE]["range"] == [18, 20]
    room.mark(ONE, 1, "check_shuffle_cols")
    room("grade", "06", room.write(f"3/{ONE}.ipynb", done()))
    assert room.grades()[ONE] == "20"


def test_a_grade_is_rounded_once_and_half_up(strict):
    strict.grade({blackboard(ONE, "02-10-00-00"): work(18)})
    strict.mark(ONE, 0.25)
    assert strict.grades()[ONE] == "16.43"


def test_every_student_that_is_named_gets_the_extension(strict):
    strict.grade({blackboard(each, "02-10-00-00"): done() for each in (ONE, TWO, THREE)})
    strict.deadline("--student", ONE, "--student", TWO, "--due=2020-03-02")
    assert list(strict.grades().values()) == ["20", "20", "18"]


def test_a_typed_number_stays_one_word_in_a_suggested_command(tmp_path):
    room = Class(tmp_path, roster=None)
    room.deadline("--due=2020-03-01", "--late-penalty=10")
    said = room.grade({"x_LATE_91_501_a.ipynb": done(number="7$(echo hi)")})
    assert "--student '7$(echo hi)'" in said


@pytest.mark.parametrize("system", ["canvas", "moodle", "blackboard", "brightspace"])
def test_a_clean_week_has_no_doubt(tmp_path, system):
    room = Class(tmp_path, options=["--lms-deadlines"])
    room.deadline("--due=2020-03-01", "--late-penalty=10")
    name = {
        "canvas": "onesample_91_501_a.ipynb",
        "moodle": MOODLE,
        "blackboard": blackboard(ONE, "01-10-00-00"),
        "brightspace": "11-22 - Sample One - Mar 1, 2020 926 PM/a.ipynb",
    }[system]
    sheet = worksheet(room, (501, "Sample One", "Submitted for grading", "1 March 2020, 9:00 PM"))
    download = dated(room, 2, {name: done(number=ONE, name="Sample One")})
    said = room("grade", "06", download, *([sheet] if system == "moodle" else []))
    assert "→" not in said and room.grades()[ONE] == "20"


@pytest.mark.costly
def test_200_students_questions_fit_on_a_screen_and_are_not_printed_again(tmp_path):
    numbers = [str(20990000 + n) for n in range(200)]
    room = Class(tmp_path, "ID,Name\n" + "".join(f"{n},Sample N{n}\n" for n in numbers))
    room.deadline("--due=2020-03-01", "--late-penalty=10")
    contents = [b"{", done(number=numbers[0]), *[work()] * 8]
    said = room.grade({f"{n}/a.ipynb": contents[int(n) % 10] for n in numbers})
    assert len(said.splitlines()) <= 24
    room.export()
    assert len(room.said.splitlines()) <= 6 and "grade 06-indexing" in room.said


def test_the_term_in_the_docs(tmp_path):
    """The weeks of docs/record.md, each as a class of its own."""

    def week(number):
        room = Class(tmp_path / str(number))
        room.deadline("--due=2020-03-01 23:59", "--late-penalty=10")
        return room

    def with_worksheet(room, day, handed_in, content):
        row = (501, "Sample One", "Submitted for grading", f"{handed_in} March 2020, 9:00 AM")
        room("grade", "06", dated(room, day, {MOODLE: content}), worksheet(room, row))

    def note(room):
        found = room.json()["students"][ONE]
        grades.append(
            room.grades()[ONE]
            + (
                ", {}–{}".format(*(f"{n:g}" for n in found["range"]))
                if found["score"] is None
                else ""
            )
        )

    grades = []
    with_worksheet(room := week(1), 2, 1, work())
    note(room), room.mark(ONE, 2.5), note(room)
    (room := week(2))("grade", "06", dated(room, 2, {MOODLE: done()}))
    note(room), room.deadline("--on-time"), note(room)
    with_worksheet(room := week(3), 6, 3, done())
    note(room), with_worksheet(room, 2, 1, done(18)), note(room)
    room.deadline("--student", ONE, "--due=2020-03-04"), note(room)
    room = week(4)
    for points in (20, 18):
        room("grade", "06", room.write(f"{points}/{MOODLE}", done(points)).parents[1])
    room.deadline("--on-time"), note(room)
    room("pick", room.folder / "20", "--latest"), note(room)
    page = (ROOT / "docs/record.md").read_text(encoding="utf-8")
    table = page[page.index("|--:|") : page.index("Had both")].strip().splitlines()[1:]
    assert grades == [row.split("|")[3].strip(" *") for row in table]


def test_a_later_time_is_not_that_of_the_same_file_in_an_earlier_zip(strict):
    early, late = (dated(strict, day, {MOODLE: done()}) for day in (1, 6))
    strict("grade", "06", late, early)
    strict(
        "grade",
        "06",
        late,
        worksheet(strict, (501, "Sample One", "Submitted", "4 March 2020, 9:00 AM")),
    )
    assert strict.grades()[ONE] == DOUBT
    strict.deadline("--on-time")
    assert strict.grades()[ONE] == "20"


def test_two_versions_in_one_folder_are_two_attempts_once_they_have_their_times(strict):
    strict.grade(
        {
            f"{ONE}/v1.ipynb": done(18),
            f"{ONE}/v2.ipynb": done(18).replace(b"x): return x", b"x): return  x"),
            f"{ONE}/README.txt": b"Hello",
        }
    )
    strict.deadline("--student", ONE, "--handed-in=2020-03-05 10:00")
    assert strict.grades()[ONE] == DOUBT
    (other,) = {"v1.ipynb", "v2.ipynb"} - {
        re.search(r"→ .* (v\d.ipynb)", strict("history", ONE))[1]
    }
    strict.deadline("--student", ONE, "--attempt", other, "--handed-in=2020-02-25 10:00")
    assert strict.grades()[ONE] == "18"


def test_a_newer_file_with_fewer_answers_is_asked_about(room):
    for name, points in (("hw", 20), ("hw_final", 1)):
        said = room("grade", "06", room.write(f"in/{ONE}/{name}.ipynb", done(points)).parents[1])
    assert room.grades()[ONE] == DOUBT
    follow(said, "--latest")
    assert room.grades()[ONE] == "1"


def test_a_table_that_is_newer_than_the_zip_asks_for_the_files(strict):
    strict("grade", "06", dated(strict, 2, {"sampleone_91_501_a.ipynb": done(1)}))
    table = strict.write("t.csv", f"학번,제출 시각\n{ONE},2020-03-06 10:00\n{TWO},2020-03-06 10:00")
    strict.deadline("--on-time"), strict.deadline("--times", table)
    assert list(strict.grades().values()) == [DOUBT, DOUBT, "not handed in"]
    late = {"sampleone_LATE_91_502_a.ipynb": done(), "sampletwo_LATE_92_503_a.ipynb": done()}
    strict("grade", "06", dated(strict, 7, late))
    strict.deadline("--times", table)
    assert list(strict.grades().values())[:2] == ["10", "10"]


def test_a_table_never_replaces_a_typed_time(strict):
    strict.grade({"sampleone_91_501_a.ipynb": done(1)})
    strict("grade", "06", strict.write(f"{ONE}.ipynb", done()))
    strict.deadline("--student", ONE, "--handed-in=2020-03-04 10:00")
    strict.deadline("--times", strict.write("t.csv", f"학번,제출 시각\n{ONE},2020-03-01 10:00"))
    assert strict.grades()[ONE] == "14"


def test_a_corrected_zone_keeps_the_deadlines_hour(strict):
    strict.grade({blackboard(ONE, "02-05-00-00"): done()})
    assert (
        "due 2020-03-01 23:59 -08:00"
        in call("init", strict.root, "--timezone=America/Los_Angeles")[1]
    )
    assert strict.grades()[ONE] == "18"


@pytest.mark.parametrize("days", [(2, 7), (7, 2)])
def test_the_newest_worksheet_has_the_extension_and_the_maximum(strict, days):
    for day in days:
        until, most = {2: (8, "100"), 7: (4, "23")}[day]
        status = f"Submitted - Extension granted until: {until} March 2020, 11:59 PM"
        sheet = worksheet(strict, (501, "Sample One", status, f"{day - 1} March 2020, 9:00 AM"))
        sheet.write_text(sheet.read_text().replace(",100,", f",{most},"))
        strict("grade", "06", dated(strict, day, {MOODLE: done(1 if day == 2 else 20)}), sheet)
    assert strict.export("--format=moodle")[1][4] == "16"
    assert "an extension: 2020-03-04" in strict("history", ONE)
    strict.deadline("--student", ONE, "--due=2020-03-03")
    assert strict.grades()[ONE] == "14"


def test_worksheets_of_no_known_order_that_differ_on_an_extension(strict):
    for status in ("Submitted - Extension granted until: 8 March 2020, 11:59 PM", "Submitted"):
        said = strict.grade(
            {MOODLE: done()},
            worksheet(strict, (501, "Sample One", status, "3 March 2020, 9:00 AM")),
        )
    assert strict.grades()[ONE] == DOUBT and "(16–20)" in said
    strict.deadline("--student", ONE, "--due=2020-03-01")
    assert strict.grades()[ONE] == "16"


def test_late_is_believed_only_for_the_deadline_that_it_was_marked_by(tmp_path):
    room = Class(tmp_path, options=["--lms-deadlines"])
    room.deadline("--due=2020-03-10", "--late-penalty=10")
    room.grade({"sampleone_91_501_a.ipynb": done()})
    assert room.grades()[ONE] == "20"
    room.deadline("--due=2020-03-01")
    assert room.grades()[ONE] == DOUBT
    room.grade({"sampletwo_92_502_a.ipynb": done()})
    room.deadline("--times", room.write("t.csv", f"학번,제출 시각\n{TWO},2020-03-03 10:00"))
    assert room.grades()[TWO] == DOUBT
    room.deadline("--student", TWO, "--handed-in=2020-03-03 10:00")
    assert room.grades()[TWO] == "16"


def test_a_partner_is_in_doubt_by_name_and_when_another_member_hands_in_again(room):
    room.grade({"sampleone_91_501_a.ipynb": done(18, number=ONE, name="Sample One, Sample Two")})
    assert list(room.grades().values())[:2] == ["18", DOUBT]
    room("assign", "_501_", ONE, TWO)
    room.grade({"sampletwo_92_502_a.ipynb": done(number=TWO)})
    assert list(room.grades().values())[:2] == [DOUBT, "20"]


def test_a_hand_in_that_is_only_text_is_not_missing(room):
    room.grade({blackboard(ONE, "01-10-00-00", "").removesuffix("_") + ".txt": b"See my Colab."})
    assert room.grades()[ONE] == DOUBT


def test_the_time_of_a_mailed_copy_is_not_that_of_the_file_in_the_lms(strict):
    strict("grade", "06", strict.write(f"{ONE}.ipynb", done()))
    strict.deadline("--student", ONE, "--handed-in=2020-03-04 10:00")
    strict("grade", "06", dated(strict, 6, {MOODLE: done()}))
    assert strict.grades()[ONE] == DOUBT and strict.json()["students"][ONE]["range"] == [14, 20]
