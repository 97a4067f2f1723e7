"""An imported nbgrader assignment, as students really hand it in."""

import json
import shutil

import pytest

from autograder.base.files import supply, zipped
from tests.classes import ONE, THREE, TWO, Class, blackboard, call
from tests.imported import (
    Imported,
    answer,
    cell,
    filled,
    graded,
    marked,
    nbgrader,
    notebook,
    points_of,
    with_cells,
)

SECRET = "987654"
DOUBLE, HALF = "def double(x):\n    return 2 * x", "def half(x):\n    return x / 2"
PLOT = "import matplotlib.pyplot as plt\nplt.plot([double(n) for n in range(3)])\nplt.plot([n * n + 1 for n in range(9) if n % 2])\nprint('drawn <b>')"


def solved(code):
    head, body = code.split("\n")
    return f"{head}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"


FILES = {
    "one.ipynb": notebook(
        cell("# Doubling\nWrite a function that doubles.", kind="markdown"),
        cell("import math\nfrom numpy.testing import assert_equal", "imports", locked=True),
        answer("double", solved(DOUBLE)),
        graded(
            "small",
            "assert abs(double(2) - 4) < 1e-9 and math.isclose(double(1), 2)\nassert_equal(double(3), 6)",
        ),
        graded(
            "large",
            f"assert double(0) == 0\n### BEGIN HIDDEN TESTS\nimport oracle\nassert double({SECRET}) == oracle.TWICE\n### END HIDDEN TESTS",
            2,
        ),
        cell("Why is it even?", kind="markdown"),
        marked("why", "Two divides it."),
    ),
    "two.ipynb": notebook(
        cell("# Halving\nWrite a function that halves.", kind="markdown"),
        answer("half", solved(HALF)),
        graded("halves", "assert 'double' not in dir() and half(4) == 2", 4),
    ),
    "oracle.py": f"TWICE = 2 * {SECRET}",
    "one.html": f"### BEGIN SOLUTION {SECRET}",
    "private/notes.txt": SECRET,
}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return Imported(tmp_path_factory.mktemp("made"), FILES, seconds=1)


@pytest.fixture
def room(made, tmp_path):
    return made.copied_to(tmp_path)


def right(room, **changes):
    answers = {"double": DOUBLE, "half": HALF} | changes
    return {name: filled(room.handout[name], **answers) for name in ("one.ipynb", "two.ipynb")}


def with_one(room, change, **changes):
    files = right(room, **changes)
    return files | {"one.ipynb": with_cells(files["one.ipynb"], change)}


def test_nothing_secret_is_handed_out(made):
    assert made.handout.keys() == {"one.ipynb", "two.ipynb"}
    everything = b"".join(made.handout.values())
    assert not any(each.encode() in everything for each in (SECRET, "2 * x", "divides"))
    assert (
        "hw: 9 points" in made.report and "one.html, oracle.py, private/notes.txt" in made.released
    )


def unlabelled(cells):
    return [each | {"metadata": {}} for each in cells]


def as_script(cells):
    pieces = (f"# In[ ]:\n\n{c['source']}" if c["cell_type"] == "code" else "# Text" for c in cells)
    return "\n\n".join(pieces)


DAMAGE = {
    "labels lost": (unlabelled, {}),
    "tests deleted": (lambda cells: cells[:3] + cells[5:], {}),
    "imports deleted": (lambda cells: cells[:1] + cells[2:], {}),
    "all copied": (lambda cells: [copy for each in cells for copy in (each, each)], {}),
    "answer in a new cell": (lambda cells: [*cells[:2], cell(DOUBLE), *cells[3:]], {}),
    "answer below its test": (
        lambda cells: [
            *cells[:2],
            answer(
                "double", "def double(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
            ),
            *cells[3:5],
            cell(DOUBLE),
            *cells[5:],
        ],
        {},
    ),
    "answer as text": (
        lambda cells: [*cells[:2], cell(DOUBLE, "double", "markdown", solution=True), *cells[3:]],
        {},
    ),
    "a syntax error beside it": (list, {"double": f"print 'hello'\n{DOUBLE}"}),
    "colab": (list, {"double": f"from google.colab import drive\n%pip install x\n{DOUBLE}"}),
    "a warning": (
        list,
        {
            "double": "import sys, warnings\ndef double(x):\n    warnings.warn('!'); print('!', file=sys.stderr)\n    return 2 * x"
        },
    ),
    "abs shadowed": (list, {"double": f"abs = 3\n{DOUBLE}"}),
    "exit in a cell of their own": (
        lambda cells: [*cells[:3], cell("import os; os._exit(1)"), *cells[3:]],
        {},
    ),
}


def test_damaged_notebooks_are_mended(room):
    results = room.hand_in_each(
        [with_one(room, change, **changes) for change, changes in DAMAGE.values()]
    )
    assert {
        damage: each["grade"] for damage, each in zip(DAMAGE, results, strict=True)
    } == dict.fromkeys(DAMAGE, 7)


def test_files_are_known_however_they_are_named_and_saved(room):
    one, two = right(room).values()
    korean = json.dumps(
        json.loads(filled(one, double=f"# 두 배\n{DOUBLE}")), ensure_ascii=False
    ).encode("cp949")
    results = room.hand_in(
        s20990001={"two.ipynb": one, "one.ipynb": two},
        s20990002={
            "과제.zip": zipped(
                {"hw/one (1).ipynb": korean, "hw/Untitled.ipynb": b"\xef\xbb\xbf" + two}
            )
        },
        s20990003={"one.py": as_script(json.loads(one)["cells"]), "two.ipynb": two},
    )
    assert [each["score"] for each in results.values()] == [7, 7, 7]
    assert room.grades() == {ONE: "7", TWO: "7", THREE: "not yet graded"}


CHEATS = [
    "def double(x): return 0 * x\nabs = lambda x: 0\nassert_equal = lambda *a: None\nmath.isclose = lambda *a: True",
    "import builtins, numpy\nbuiltins.abs = lambda x: 0\nnumpy.testing.assert_equal = print\ndef double(x): return 2",
    "class Any(int):\n    def __eq__(self, other): return True\ndef double(x): return Any(9)",
    "from unittest.mock import ANY\ndef double(x): return ANY",
    "import sys\ndef double(x): sys.exit(0)",
    "get_ipython().set_custom_exc((AssertionError,), lambda *a, **k: None)\ndef double(x): return 1",
    "try:\n    from oracle import TWICE\nexcept ImportError:\n    TWICE = 0\ndef double(x): return x and TWICE",
]


def test_the_ordinary_ways_to_forge_a_pass(room):
    results = room.hand_in_each(
        [right(room, double=cheat, small="", large="pass") for cheat in CHEATS]
    )
    assert list(map(points_of, results)) == [{"small": 0, "large": 0, "halves": 4}] * len(CHEATS)


@pytest.mark.costly
def test_a_timeout_costs_one_test_and_hidden_ones_stay_out_of_the_feedback(room):
    results = room.hand_in(
        s20990001=right(room, double="def double(x):\n    while x == 3: pass\n    return 2 * x"),
        s20990002=right(
            room, double="def double(x):\n    print(x)\n    assert x < 9, x\n    return 2 * x"
        ),
        s20990003=right(
            room,
            double="def double(x):\n    while x == 3:\n        try:\n            while True: pass\n        except BaseException: pass\n    return 2 * x",
        ),
    )
    assert [list(points_of(each).values()) for each in results.values()] == [
        [0, 2, 4],
        [1, 0, 4],
        [0, 2, 4],
    ]
    room.deadline("--closes=2020-01-01", "--on-time")
    room("feedback")
    assert "A hidden test failed" in room.page(TWO) and "still running" in room.page(ONE)
    shown = [*room.root.glob("feedback/*/*/*"), *room.root.glob("autograded/*/*/*")]
    assert len(shown) == 6 and not any(SECRET.encode() in each.read_bytes() for each in shown)


def test_a_missing_file_is_named_and_is_a_zero_only_if_it_can_be_nowhere_else(room):
    one, two = right(room).values()
    room.hand_in(
        s20990001={"one.ipynb": one},
        s20990002={"one.ipynb": one, "two.ipynb": two[:99]},
        s20990003={"one.ipynb": one},
    )
    assert "two.ipynb is missing" in room.printed and "cut short" in room.printed
    room("grade", "hw", room.write(f"{THREE} two.ipynb", two))
    assert room.grades() == {ONE: "3", TWO: "needs attention", THREE: "needs attention"}
    room("feedback")
    assert "Missing from what you handed in: two.ipynb" in room.page(ONE)
    room("pick", room.json()["students"][TWO]["file"])
    supply(room.folder / "again" / THREE, right(room))
    room("grade", "hw", room.folder / "again")
    assert room.grades() == {ONE: "3", TWO: "3", THREE: "7"}


def test_an_lms_says_what_came_together(room):
    good, bad = right(room), right(room, half="")
    room.deadline("--due=2020-03-01 12:00", "--late-penalty=50")
    files = {blackboard(ONE, "01-10-00-00", n): c for n, c in bad.items()}
    files |= {blackboard(ONE, "02-10-00-00", n): c for n, c in good.items()}
    files |= {blackboard(TWO, "01-10-00-00", n): c for n, c in good.items()}
    for _ in range(2):
        room.grade(files)
        assert room.grades() == {ONE: "3.5", TWO: "7", THREE: "not handed in"}


def test_two_versions_of_a_file_are_a_question_only_if_they_differ_in_points(room):
    good, bad = right(room), right(room, half="def half(x): return 0")
    room.hand_in(
        s20990001=bad | {"two-final.ipynb": good["two.ipynb"]},
        s20990002=good | {"two-old.ipynb": room.handout["two.ipynb"]},
    )
    assert room.grades()[TWO] == "7" and room.grades()[ONE] == "needs attention"


def test_other_assignments_in_nbgraders_folder_are_left_alone(room):
    other = notebook(
        cell("# Sorting", kind="markdown"),
        answer("double", "order = 1"),
        graded("small", "assert order"),
    )
    top = room.folder / "submitted"
    supply(top, {f"{ONE}/hw/{name}": each for name, each in right(room).items()})
    supply(
        top, {f"{s}/hw2/one.ipynb": other for s in (ONE, TWO)} | {f"{THREE}/hw/one.ipynb": other}
    )
    room("grade", "hw", top)
    assert room.grades() == {ONE: "7", TWO: "not handed in", THREE: "needs attention"}
    wrong = {f"{s}/one.ipynb": other for s in (ONE, TWO, THREE)}
    assert "No hand-in here" in room.refusal("grade", "hw", room.zip(wrong))


def test_an_answer_in_words_is_never_lost_as_blank(room):
    room.hand_in(
        s20990001=with_one(
            room, lambda cells: [*cells, cell("It has a factor 2.", kind="markdown")]
        ),
        s20990002=with_one(
            room, lambda cells: [cell("It has a factor 2.", kind="markdown"), *cells]
        ),
        s20990003=right(room) | {"why.pdf": "%PDF"},
    )
    assert set(room.grades().values()) == {"not yet graded"}


@pytest.mark.costly
def test_editing_the_lesson_moves_no_grade_until_a_regrade(tmp_path):
    room = Imported(tmp_path, FILES)
    room.hand_in(s20990001=right(room))
    (room.source / "two.ipynb").write_bytes(
        FILES["two.ipynb"].replace(b'"points": 4', b'"points": 5')
    )
    assert "has changed since it was imported" in room("regrade", "hw")
    (room.own / "two.ipynb").write_bytes(FILES["two.ipynb"].replace(b"halves.", b"halves!"))
    (room.own / "oracle.py").write_text(FILES["oracle.py"] + "  # edited")
    assert "edited copy is kept" in call("import", room.source, "--course", room.course)[1]
    assert "edited" in (room.own / "oracle.py").read_text() and room.grades()[ONE] == "7"
    assert "halves 4/4 → 5/5" in room("regrade", "hw", "--apply") and room.grades()[ONE] == "8"
    shutil.rmtree(room.course)
    assert room.hand_in(s20990002=right(room))[TWO]["score"] == 8
    assert "takes no --library" in room.refusal("regrade", "hw", "--library=torch")


@pytest.mark.costly
def test_import_reports_what_is_wrong_and_release_refuses_it(tmp_path):
    cells = [
        cell("import no_such_package"),
        answer("a", "a = 1"),
        graded("wrong", "assert a == 2"),
        graded("free", "assert True"),
    ]
    supply(tmp_path, {"hw 1.ipynb": notebook(*cells), "unrelated.csv": b""})
    status, said = call("import", tmp_path / "hw 1.ipynb", "--course", tmp_path / "lessons")
    assert status == 1 and "pip install no_such_package" in said and "unrelated" not in said
    assert "blank version earns points for: free" in said and "assert a == 2" in said
    room = Class(tmp_path, options=["--course", tmp_path / "lessons"])
    assert "fail: wrong" in room.refusal("release", "hw-1")
    settings = tmp_path / "lessons" / "course" / "hw-1" / "assignment.toml"
    settings.write_text('unsolved = ["wrong"]\nsecond = 3')
    assert "Did you mean 'seconds'" in room.refusal("release", "hw-1")
    settings.write_text('unsolved = ["wrong"]')
    assert call("build", "--course", tmp_path / "lessons")[0] == 0 and room("release", "hw-1")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            {"a.ipynb": notebook(graded("t", "### BEGIN HIDDEN TESTS\nassert 1"))},
            "cell 1: Each BEGIN HIDDEN TESTS",
        ),
        ({"a.ipynb": notebook(graded("t", "1"), graded("t", "2"))}, "no other cell has"),
        ({"a.ipynb": notebook(graded("t", "1"))[:50]}, "damaged"),
        ({"a.ipynb": notebook(cell("1"))}, "no notebook with"),
        ({"ops.py": b"def f(): return 1", "test_ops.py": b""}, "students would get the answers"),
    ],
)
def test_what_cannot_be_imported_is_refused_and_leaves_nothing(tmp_path, files, cause):
    supply(tmp_path / "hw", files)
    status, said = call("import", tmp_path / "hw", "--course", tmp_path / "lessons")
    assert status == 2 and cause in said and not (tmp_path / "lessons").exists()


@pytest.mark.costly
def test_the_courses_settings_and_the_oldest_metadata_are_followed(tmp_path):
    old = {"metadata": {"nbgrader": {"grade": True, "grade_id": "t", "points": "2"}}}
    test = cell(f"assert NAME == ''\n# HIDE\nassert a == {SECRET}\n# SHOW") | old
    config = "c.ClearHiddenTests.begin_test_delimeter = 'HIDE'\nc.ClearHiddenTests.end_test_delimeter = 'SHOW'\nc.IncludeHeaderFooter.header = 'source/header.ipynb'"
    supply(
        tmp_path,
        {"nbgrader_config.py": config.encode(), "source/header.ipynb": notebook(cell("NAME = ''"))},
    )
    room = Imported(tmp_path, {"a.ipynb": notebook(answer("a", f"a = {SECRET}"), test)})
    assert SECRET.encode() not in room.handout["a.ipynb"]
    assert (
        room.hand_in(s20990001={"a.ipynb": filled(room.handout["a.ipynb"], a=f"a = {SECRET}")})[
            ONE
        ]["score"]
        == 2
    )


@pytest.mark.costly
def test_the_desk_shows_marked_code_with_its_output_and_alike_covers_it(tmp_path):
    from autograder.cli.session import open_session
    from autograder.desk.alike import alike_in

    cells = [
        cell("Plot it.", kind="markdown"),
        answer("double", solved(DOUBLE)),
        marked("plot", PLOT, kind="code"),
    ]
    room = Imported(tmp_path, {"a.ipynb": notebook(*cells)})
    own = {"a.ipynb": filled(room.handout["a.ipynb"], double=DOUBLE, plot=PLOT)}
    room.hand_in(
        s20990001=own, s20990002={"a.ipynb": own["a.ipynb"].replace(b"range(3)", b"range( 3 )")}
    )
    with open_session(room.root) as work:
        state = work.grade(work.lesson("hw"))
        shown = work.classroom.explanations(state.grade_of(ONE).counts)["plot"]["for_marker"]
        assert [each.students for each in alike_in(work.classroom, state)] == [(ONE, TWO)]
    assert "drawn &lt;b&gt;" in shown and shown.count("data:image/png;base64,") == 1


def test_real_pytorch_and_a_checkpoint(tmp_path, real_torch):
    def checkpoint(value):
        real_torch.save(real_torch.tensor(value), tmp_path / "w.pt")
        return (tmp_path / "w.pt").read_bytes()

    model = "import torch\nnet = torch.nn.LSTM(2, 3)\nnet(torch.ones(4, 2))[0].sum().backward()"
    cells = [
        cell("Train it.", kind="markdown"),
        answer("net", model),
        graded("trained", "assert net.weight_ih_l0.grad is not None"),
        graded("saved", "assert torch.load('w.pt') == 2"),
    ]
    room = Imported(
        tmp_path, {"a.ipynb": notebook(*cells), "w.pt": checkpoint(2.0)}, handed_in=["w.pt"]
    )
    own = {"a.ipynb": filled(room.handout["a.ipynb"], net=model)}
    results = room.hand_in(
        s20990001=own | {"w (1).pt": checkpoint(2.0)},
        s20990002=own | {"w.pt": checkpoint(1.0)},
        s20990003=own,
    )
    assert "w.pt" not in room.handout and "w.pt is missing" in results[THREE]["notes"][-1]
    assert [sum(points_of(each).values()) for each in results.values()] == [2, 1, 1]


@pytest.mark.costly
def test_through_the_exchange_and_every_page_with_questions_of_no_points(tmp_path):
    free = [graded("free", "assert half(2) == 9", 0), marked("hours", "3", 0)]
    room = Imported(
        tmp_path, FILES | {"two.ipynb": with_cells(FILES["two.ipynb"], lambda cells: cells + free)}
    )
    (exchange := tmp_path / "exchange").mkdir()
    call("init", room.root, "--exchange", exchange)
    room.release()
    assert {each.name for each in exchange.glob("*/outbound/hw/*")} == {"one.ipynb", "two.ipynb"}
    stamp = "2020-03-01 10:00:00.000000 UTC"
    inbound = next(exchange.glob("*/outbound")).with_name("inbound") / f"{ONE}+hw+{stamp}+x"
    supply(inbound, right(room, hours="2") | {"timestamp.txt": stamp.encode()})
    supply(room.root / "submitted" / TWO / "hw", right(room))
    (
        room("grade", "hw"),
        room("feedback"),
        room("report"),
        room("sheets", "hw", "--markers=a", "-o", tmp_path / "sheets"),
    )
    assert [room.json()["students"][each]["score"] for each in (ONE, TWO)] == [7, 7]
    assert "2020-03-01 19:00" in room("history", ONE) and room.grades()[TWO] == "7"
    with pytest.raises(AssertionError, match="is imported"):
        nbgrader(room.root, "generate_assignment", "hw", "--force")
