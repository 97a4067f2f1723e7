"""Scores from outside, and final grades against terms that were worked out by hand."""

from itertools import product

import openpyxl
import pytest
from hypothesis import given, settings, strategies as st

from autograder.grades.letters import letters_for
from autograder.grades.term import Category, Item, Policy, Total, total_of
from tests.classes import Class, blackboard, call, work
from tests.handins import NASTY, rows

IDS = [f"2099000{n}" for n in range(1, 7)]
NAMES = ["Sample One", "Sample Two", "예시삼", "예시사", "예시오", NASTY.replace('"', "")]
ROSTER = "학번,이름\n" + "".join(f"{s},{name}\n" for s, name in zip(IDS, NAMES, strict=True))
LETTERS = "[letters]\nA = 90\nB = 80\nF = 0\n"
QUIZ = '[categories.quiz]\nweight = 100\nitems = ["quiz"]\n' + LETTERS


@pytest.fixture
def room(tmp_path):
    return Class(tmp_path, ROSTER)


def scores(room, name, cells, out_of=10):
    table = "".join(f'{s},"{cell}"\n' for s, cell in zip(IDS, cells, strict=False))
    return room("scores", name, room.write("s.csv", f"학번,점수\n{table}"), "--out-of", out_of)


def final(room, policy):
    room.said = room("final", "--policy", room.write("p.toml", policy), "-o", room.folder / "f.csv")
    return [tuple(row[-2:]) for row in rows(room.folder / "f.csv")[1:]]


def totals(room):
    return [total for total, _ in final(room, 'missing = "zero"\n' + QUIZ)]


def test_a_term_that_was_worked_out_by_hand(room):
    room.deadline("--due=2020-03-01", "--late-penalty=10")
    times = {IDS[0]: "01-10-00-00", IDS[1]: "02-10-00-00", IDS[2]: "01-10-00-00"}
    room.grade({blackboard(s, time): work(words="") for s, time in times.items()})
    room("excuse", "06", IDS[3]), room("leave", IDS[5])
    scores(room, "q1", [10, 5, "면제", 8, 1]), scores(room, "Q 2", ["9,5", "70%", "8/10", 9, ""])
    scores(room, "q3", [20, 20, 12, 19, 10], 20)
    policy = """missing = "zero"
        [categories.homework]
        weight = 40
        items = [6]
        [categories.quizzes]
        weight = 60
        items = ["q1", "q2", "q3"]
        drop_lowest = 1
    """
    assert final(room, policy + LETTERS) == [
        ("94.78", "A"),  # .4 × 20/23 + .6 × mean(100, 100)
        ("82.3", "B"),  # .4 × 18/23 + .6 × mean(70, 100)
        ("82.78", "B"),  # .4 × 20/23 + .6 × 80, with one excused and one dropped
        ("92.5", "A"),  # the quizzes alone: mean(90, 95)
        ("18", "F"),  # .4 × 0 + .6 × mean(10, 50)
        ("left the class", "left the class"),
    ]
    page = (room.root / "final" / f"{IDS[1]}.html").read_text(encoding="utf-8")
    assert all(each in page for each in ("18 / 23", "2 off for lateness", "dropped", "85 × 60%"))
    assert IDS[0] not in page and not (room.root / "final" / f"{IDS[5]}.html").exists()
    alone = final(room, 'missing = "zero"\n[categories.h]\nweight = 60\nitems = ["06"]\n' + LETTERS)
    assert [t for t, _ in alone] == [r[-1] for r in room.export("--total", "--missing-as-zero")[1:]]


def test_a_blank_is_a_zero_only_if_the_policy_says_so(room):
    scores(room, "quiz", [9, ""] + [8] * 4), scores(room, "other", [9] * 6)
    policy = QUIZ.replace('["quiz"]', '["quiz", "other"]')
    assert final(room, policy)[:2] == [("90", "A"), ("not handed in", "needs attention")]
    assert room.said.count("a zero?") == 1
    assert final(room, 'missing = "zero"\n' + policy)[1] == ("45", "F")
    assert final(room, 'missing = "excused"\n' + policy)[1] == ("90", "A")
    assert final(room, QUIZ)[1] == ("not handed in", "needs attention")


def test_quotas_a_tie_across_one_and_a_doubt_that_moves_others(room):
    policy = QUIZ + "[quotas]\nA = 34\nB = 67\n"

    def letters(more=""):
        return "".join(
            letter if len(letter) == 1 else "?" for _, letter in final(room, policy + more)
        )

    scores(room, "quiz", [99, 98, 97, 96, 95, 79.6], 100)
    assert letters() == "AABBFF"
    assert "too few" in (room.root / "final" / f"{IDS[2]}.html").read_text(encoding="utf-8")
    assert NASTY[:8] not in (room.root / "final" / f"{IDS[5]}.html").read_text(encoding="utf-8")
    scores(room, "quiz", [99, 98, 98, 85, 79.6, 10], 100)
    assert letters() == "A??BFF" and "a tie at 98" in room.said
    assert f"Just below B (80): {IDS[4]}" in room.said
    assert (letters('[ties]\nA = "up"'), letters('[ties]\nA = "down"')) == ("AAABFF", "ABBBFF")
    scores(room, "quiz", [99, 98, 97, 85, 79.6, 1000], 100)
    assert letters() == "A?B?F?" and "through a quota" in room.said
    room("leave", IDS[5])  # 34% of five is one
    assert letters() == "ABBFF?"


def test_scores_name_what_is_wrong_and_never_make_it_a_zero(room):
    table = (
        f"중간 퀴즈\n번호,학번,성명,퀴즈\n1,{IDS[0]},Sample One,11\n2,{IDS[1]},예시삼,5\n"
        f"3,20990044,예시사,6\n4,77,Nobody Known,7\n5,{IDS[5]},,결석\n,평균,,6\n"
    )
    said = room("scores", "quiz", room.write("s.csv", table.encode("cp949")), "--out-of=10")
    assert "'11' is not a number from 0 to 10" in said and "77 Nobody Known" in said
    assert totals(room) == ["needs attention"] * 6
    scores(room, "quiz", [1, 2, 3, 4, "", 6])
    assert totals(room) == ["10", "20", "30", "40", "0", "60"]
    assert "earlier scores stay" in scores(room, "QUIZ", ["", 9])
    room("excuse", "quiz", IDS[2])
    assert totals(room)[:3] == ["10", "90", "excused"]
    room("excuse", "quiz", IDS[2], "--undo")
    assert totals(room)[2] == "30" and "quiz: 9 / 10" in room("history", IDS[1])
    room("scores", "quiz", "--undo")
    assert totals(room)[:3] == ["10", "20", "30"]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("ID,Name,Q1,Q2\n20990001,Sample One,1,2", "--column"),
        ("ID,Name,Score\n,Points Possible,20\n20990001,Sample One,1", "out of 20"),
        ("ID,Name,Score /20\n20990001,Sample One,1", "out of 20"),
        ("ID,Name,Score\n20990001,Sample One,", "no points"),
        ("20990001,7", "header row"),
        ("학번,중간고사,기말고사,총점\n20990001,9,8,6", "--column"),
        ("학번,중간고사(30점)\n20990001,9", "out of 30"),
        ("ID,Quiz (20 pts)\n20990001,9", "out of 20"),
        ("ID,Quiz 1 [Total Pts: 20 Score] |1234\n20990001,9", "out of 20"),
    ],
)
def test_a_table_that_could_mean_two_things_is_refused(room, table, cause):
    assert cause in room.refusal("scores", "quiz", room.write("s.csv", table), "--out-of=10")


def workbook(room, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, cells in sheets.items():
        sheet = book.create_sheet(title)
        for row in cells:
            sheet.append(row)
    book.save(path := room.folder / "s.xlsx")
    return path


def test_a_name_that_reads_like_a_summary_is_a_students(tmp_path):
    room = Class(tmp_path, f"학번,이름\n{IDS[0]},최대\n{IDS[1]},Max\n")
    table = f"이름,학번,점수\n최대,{IDS[0]},9\nMax,{IDS[1]},8\n최고점,,9\n"
    room("scores", "quiz", room.write("s.csv", table), "--out-of=10")
    assert totals(room) == ["90", "80"]


def test_an_excusal_outlasts_tables_and_their_undoing(room):
    scores(room, "quiz", [9, 0, 8])
    scores(room, "quiz", [1, 1, 1])
    room("excuse", "quiz", IDS[1])
    room("scores", "quiz", "--undo")
    assert totals(room)[:3] == ["90", "excused", "80"]
    scores(room, "quiz", [9, 2, 7])
    assert totals(room)[:3] == ["90", "excused", "70"]


def test_a_make_up_table_settles_only_what_it_scores(room):
    scores(room, "quiz", [11, "", 8, 7, "", 5])
    scores(room, "quiz", ["", "", "", "", 6, ""])
    assert totals(room) == ["needs attention", "0", "80", "70", "60", "50"]
    room("scores", "quiz", room.write("s.csv", f"학번,점수\n20990020,10\n{IDS[0]},9\n"))
    assert totals(room)[:3] == ["90", "needs attention", "80"]


def test_one_who_joins_after_a_table_with_a_stray_row_is_in_doubt(room):
    table = "".join(f"{s},5\n" for s in [*IDS, "20990007"])
    path = room.write("s.csv", f"학번,점수\n{table}")
    room("scores", "quiz", path, "--out-of=10")
    call("init", room.root, "--roster", room.write("r.csv", f"{ROSTER}20990007,Sample Seven\n"))
    assert totals(room)[-1] == "needs attention"
    room("scores", "quiz", path)
    assert totals(room)[-1] == "50"


def test_workbooks_as_they_are_kept(room):
    merged = [["학번", "중간고사", None, None], [None, "1번", "2번", "합계"], [IDS[0], 4, 5, 9]]
    room("scores", "quiz", workbook(room, a=merged), "--out-of=10")
    assert totals(room)[0] == "90"
    first, second = ([["학번", "점수"], [IDS[0], 3], [IDS[1], each]] for each in (None, 10))
    two = workbook(room, week1=first, week2=second)
    assert "--sheet" in room.refusal("scores", "quiz", two)
    room("scores", "quiz", two, "--sheet=week1")
    assert totals(room)[:2] == ["30", "0"]
    formula = workbook(room, a=[["학번", "점수"], [IDS[0], 3], [IDS[1], "=4+5"]])
    assert "never saved" in room.refusal("scores", "quiz", formula)


def test_a_tie_that_is_taken_in_is_not_asked_about_again_lower_down(room):
    scores(room, "quiz", [10, 10, 10, 10, 8, 1])
    policy = QUIZ + '[quotas]\nA = 20\nB = 50\n[ties]\nA = "up"\nB = "down"\n'
    assert [letter for _, letter in final(room, policy)] == list("AAAAFF")


def test_without_a_policy_it_writes_one_that_works(room):
    scores(room, "퀴즈 1", [9] * 6)
    assert "Edit it" in room("final", "--policy", path := room.folder / "new.toml")
    assert final(room, path.read_text(encoding="utf-8"))[0] == ("90", "A")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("weight", "wieght", "wieght"),
        ('["quiz"]', '["quizz"]', "quizz"),
        ('["quiz"]', '["quiz", "Quiz"]', "twice"),
        ("= 100", "= 100\ndrop_lowest = 1", "drop_lowest"),
        ("A =", "A+ =", "quotes"),
        ("F = 0", "F = 50", "begin at 0"),
        ("F = 0", 'F = 0\nmissing = "zero"', "letters.missing"),
        ("F = 0", "F = 0\n[quotas]\nA = 40\nB = 30", "add them up"),
        ("F = 0", "F = 0\n[quotas]\nA = 0.3", "percentage"),
    ],
)
def test_a_faulty_policy_is_refused_with_its_cause(room, old, new, cause):
    scores(room, "quiz", [9] * 6)
    assert cause in room.refusal("final", "--policy", room.write("p.toml", QUIZ.replace(old, new)))


spans = st.lists(st.sampled_from([0, 80, 90, 95]), min_size=2, max_size=2).map(sorted)


@settings(max_examples=200)
@given(
    st.lists(spans, min_size=1, max_size=5), st.sampled_from([0, 30, 50]), st.sampled_from([50, 80])
)
def test_a_letter_is_given_only_if_every_reading_gives_it(ranges, a, b):
    policy = Policy([], {"A": 90, "B": 80, "F": 0}, {"A": a, "B": b})
    given = letters_for({str(n): Total("graded", *span) for n, span in enumerate(ranges)}, policy)
    for true, is_up in product(product(*ranges), (True, False)):
        for n, total in enumerate(true):
            place = 1 + sum(t > total for t in true) if is_up else sum(t >= total for t in true)
            fits = {"A": 100 * place <= a * len(true), "B": 100 * place <= b * len(true), "F": True}
            letter = next(x for x, lowest in policy.letters.items() if total >= lowest and fits[x])
            assert given[str(n)].best <= letter <= given[str(n)].worst


@given(
    st.lists(st.tuples(spans, st.booleans()), min_size=3, max_size=3),
    st.sampled_from([None, "zero", "excused"]),
)
def test_a_totals_range_holds_every_reading(found, missing):
    categories = [Category("a", 70, ("0", "1"), 1), Category("b", 30, ("2",))]
    items = {
        str(n): Item("needs_attention", 100, 0 if may_lack else low, high, may_lack)
        for n, ((low, high), may_lack) in enumerate(found)
    }
    total = total_of(items, Policy(categories, {}, missing=missing))
    readings = (
        [Item("graded", 100, p, p) for p in (i.low, i.high)]
        + [Item("missing", 100)] * i.may_be_missing
        for i in items.values()
    )
    for reading, way in product(product(*readings), [missing] if missing else ["zero", "excused"]):
        true = total_of(dict(zip(items, reading, strict=True)), Policy(categories, {}, missing=way))
        assert true.status == "excused" or total.low <= true.low <= total.high
