import openpyxl
import pytest

from autograder.desk.alike import alike_in_code, alike_in_words
from tests.classes import ONE, THREE, TWO, Class, work

WORDS = {ONE: "=1+1 is my answer", TWO: "Second\nanswer", THREE: "셋째 답"}


@pytest.fixture
def room(tmp_path):
    room = Class(tmp_path)
    room.grade({f"{student}.ipynb": work(words=words) for student, words in WORDS.items()})
    return room


def dealt(room, markers, folder="sheets"):
    room("sheets", "06", "--markers", markers, "-o", room.folder / folder)
    return sorted((room.folder / folder).iterdir())


def fill_in(path, marks, rearrange=lambda rows: rows):
    """Saved as another program would: a new workbook with the same cells."""
    header, *rows = map(list, openpyxl.load_workbook(path).worksheets[0].values)
    for row in rows:
        row[1:3] = marks.get(next(s for s, words in WORDS.items() if words == row[0]), row[1:3])
    sheet = openpyxl.Workbook().active
    for row in rearrange([header, *rows]):
        sheet.append(row)
        for cell in sheet[sheet.max_row]:
            cell.data_type = "s" if isinstance(cell.value, str) else cell.data_type
    sheet.parent.save(path)


def test_answers_are_dealt_and_read_back_however_they_were_sorted(room):
    paths = dealt(room, "A,가")
    books = list(map(openpyxl.load_workbook, paths))
    assert [book.active.max_row for book in books] == [3, 2]
    assert "(1) the slice shares" in books[0].active["F1"].value
    assert all(cell.data_type == "s" for book in books for cell in book.active["A"])
    for path in paths:
        marks = {ONE: [3, None], TWO: ["1,5", "- too short"], THREE: ["0점", None]}
        fill_in(path, marks, lambda rows: [row[::-1] for row in (rows[0], *rows[:0:-1])])
    assert "taken: 3. Already there: 0" in room("marks", *paths)
    assert "taken: 0. Already there: 3" in room("marks", room.folder / "sheets")
    assert list(room.grades().values()) == ["23", "21.5", "20"]
    assert "- too short" in room("history", TWO)
    assert "No answer is waiting" in room("sheets", "06", "--markers", "A", "-o", room.folder / "x")


def test_what_is_wrong_is_reported_and_the_rest_goes_in(room):
    (mine,), (yours,) = dealt(room, "A"), dealt(room, "B", "again")
    fill_in(mine, {ONE: [3, None], TWO: [2, None], THREE: [4, None]})
    fill_in(yours, {ONE: [1, None], TWO: [2, "Fine"]})
    assert "holds someone's marks" in room.refusal("sheets", "06", "--markers=A", "-o", mine.parent)
    said = room("marks", mine, yours)
    assert "disagree: A 3, B 1" in said and "from 0 to 3, not 4" in said
    assert list(room.grades().values()) == ["not yet graded", "22", "not yet graded"]
    room("marks", mine)
    assert "disagree: B 1, A 3" in room("marks", yours)
    older = mine.read_bytes()
    fill_in(mine, {ONE: [2, None], THREE: [1, None]})
    room.grade({f"{THREE}.ipynb": work(words="New.")})
    assert "has changed since" in room("marks", mine)
    assert "older copy" in room("marks", room.write("older.xlsx", older))
    assert list(room.grades().values()) == ["22", "22", "not yet graded"]


def test_a_column_sorted_on_its_own_and_another_classs_sheet_are_noticed(room, tmp_path):
    (path,) = dealt(room, "A")

    def shift_the_answers(rows):
        return [rows[0], *([rows[1 + at % 3][0], *rows[at][1:]] for at in (1, 2, 3))]

    fill_in(path, {each: [1, None] for each in WORDS}, shift_the_answers)
    assert room("marks", path).count("sorted on its own") == 3
    assert Class(tmp_path, name="other")("marks", path).count("not one of this class's") == 3


def test_alike_words():
    own = "A slice only changes the layout, so both tensors read one storage and the write stays there for good."
    question = "Explain why the first of these two lines changes the tensor while the second line leaves it as it was."
    answers = {"a": own, "b": own.upper() + " Done", "c": "It is a copy.", "d": "It is a copy."}
    answers |= {"e": f"{question} View.", "f": f"{question} Copy."}
    assert list(alike_in_words(answers, question)) == [("a", "b")]


def test_alike_code():
    odd = "def f(x):\n n = x.shape[1] - 2\n parts = [x[:, n], x[:, 0] * 1, x[:, -1]]\n return torch.stack(parts, 1)"
    wrong = {"a": odd, "b": odd.replace("parts", "ps") + "  # mine"}
    wrong |= dict.fromkeys("cd", "def f(x): return x[:, [0, 1]]")
    assert list(alike_in_code(wrong, "def f(x): pass")) == [("a", "b")]
    assert not list(alike_in_code(dict.fromkeys("abcdef", odd), "def f(x): pass"))
