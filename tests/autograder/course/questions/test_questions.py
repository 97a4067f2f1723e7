import json
import re
from collections import Counter
from html import unescape
from itertools import cycle, islice
from random import Random

import pytest

import mytorch
from autograder.checks import CheckFailed, drill, start
from autograder.course.distribution.quiz import papers
from autograder.course.questions import KINDS, kinds_for
from autograder.course.questions.drill import Drill
from autograder.course.questions.multiple_choice import LETTERS, outcome
from mytorch.language import speaking
from tests.classes import call

every_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.generate.__name__)


def test_pytorch_confirms_10000_answers_and_no_other_choice(real_torch):
    random = Random(0)
    for kind in islice(cycle(KINDS), 10_000):
        question = kind.draw(random)
        theirs = outcome(question.draft.lines, question.draft.ask, real_torch)
        fitting = [at for at, choice in enumerate(question.choices) if choice.value == theirs]
        assert fitting == [question.right], question.code
        assert repr(question.choices[question.right].value) == repr(theirs)


def test_every_lesson_from_02_to_16_has_questions():
    assert {kind.lesson for kind in KINDS} == {f"{n:02}" for n in range(2, 17)}


@every_kind
def test_a_kind_varies_and_explains_itself_in_both_languages(kind):
    random = Random(1)
    questions = [kind.draw(random) for _ in range(120)]
    assert len({(each.code, each.draft.ask) for each in questions}) >= 15
    assert len({str(each.choices[each.right]) for each in questions}) > 1
    assert len({len(each.choices) for each in questions}) == 1
    assert max(Counter(each.right for each in questions).values()) < 60
    for question in questions[:12]:
        corrections = filter(None, (choice.correction for choice in question.choices))
        for words in (question.draft.ask.prompt, question.draft.why, *corrections):
            assert re.search("[가-힣]", words.ko) and not re.search("[가-힣{]", words.en)
        with speaking("ko"):
            assert question.diagram().svg().startswith("<svg")


def test_a_miss_is_explained_with_its_diagram_and_comes_back_more_often():
    practice = Drill(KINDS, seed=0)
    hard, met = KINDS[0], Counter()
    for _ in range(600):
        question = practice.question
        met[question.kind] += 1
        practice.answer(
            LETTERS[(question.right + (question.kind is hard)) % len(question.choices)].lower()
        )
        page = practice._feedback()[1]
        assert ("<img" in page) == ("✗" in page) == (question.kind is hard)
    assert met[hard] > 2.5 * 600 / len(KINDS)
    assert (practice.asked, practice.right) == (600, 600 - met[hard])


def test_a_drill_is_on_the_open_lesson_and_goes_on_where_it_was():
    start("05")
    first = drill()
    assert {kind.lesson for kind in first.weights} == {"05"}
    with pytest.raises(ValueError, match="A, B, C"):
        first.answer("Z")
    assert drill().answer(" a ") is first and first.asked == 1
    assert {kind.lesson for kind in drill(2, "slicing").weights} == {"02", "03"}
    assert drill() is drill(2, 3)
    with pytest.raises(CheckFailed, match="02 to 16"):
        drill(1)
    start("14")
    assert {kind.lesson for kind in drill().weights} == {"14"}
    start("19")
    assert len(drill().weights) == len(KINDS)


def test_a_drills_buttons_answer_once_and_leave_the_notebooks_random_numbers_alone():
    practice, before = Drill(KINDS, seed=3), mytorch.manual_seed(1) and mytorch.rand(3)
    mytorch.manual_seed(1)
    asked, row, feedback = practice._widget().children
    wrong = row.children[practice.question.right - 1]
    wrong.click(), wrong.click()
    assert (practice.asked, practice.right) == (1, 0) and "<img" in feedback.value
    row.children[-1].click()
    assert not feedback.value and "2." in asked.value and not row.children[0].disabled
    assert mytorch.equal(before, mytorch.rand(3))


def test_versions_have_the_same_kinds_and_other_numbers():
    drawn = papers(kinds_for(range(2, 12)), 6, 10, "seed")
    assert len({frozenset(Counter(each.kind for each in paper).items()) for paper in drawn}) == 1
    wording = (
        {re.sub(r"[\d\s]|[-+*]|sum|amax|amin", "", each.code) for each in paper} for paper in drawn
    )
    assert len(set(map(frozenset, wording))) == 1
    assert len({each.kind.lesson for each in drawn[0]}) == 10
    assert len({each.code for paper in drawn for each in paper}) == 60
    assert papers(kinds_for(range(2, 12)), 2, 10, "seed") == drawn[:2]
    (long,) = papers(kinds_for([8]), 1, 20, "seed")
    assert len({each.code for each in long}) == 20


def pages(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.html")}


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_key_fits_the_papers_and_a_seed_gives_them_again(language, tmp_path):
    arguments = ("quiz", "02", "05", "9", "--versions", 3, "--lang", language, "-o")
    seed = call(*arguments, tmp_path / "a")[1].split()[-1]
    first = pages(tmp_path / "a")
    assert call(*arguments, tmp_path / "b", "--seed", seed)[0] == 0
    assert pages(tmp_path / "b") == first and len(first) == 4
    rows = re.findall(r"<tr><th>\d+</th>((?:<td>[A-D]</td>)+)</tr>", first["key.html"])
    for number, questions in enumerate(papers(kinds_for([2, 5, 9]), 3, 10, seed), 1):
        paper = first[f"version-{number}.html"]
        assert seed not in paper and ("학번" in paper) == (language == "ko")
        sections = re.findall(r"(?s)<section>.*?</section>", paper)
        for letter, section, question in zip(
            re.findall("[A-D]", rows[number - 1]), sections, questions, strict=True
        ):
            code = unescape(re.search(r"(?s)<pre>(.*)</pre>", section)[1])
            printed = re.search(rf"<b>{letter}</b>(?:<code>)?([^<]*)", section)[1]
            value = outcome(code.splitlines(), question.draft.ask)
            with speaking(language):
                assert printed == str(question.choices[0]._replace(value=value))


def test_a_new_quiz_keeps_the_old_key(tmp_path):
    call("quiz", "03", "--versions", 3, "-o", tmp_path)
    old = pages(tmp_path)
    assert "replaced" in call("quiz", "03", "--versions", 1, "-o", tmp_path)[1]
    assert pages(tmp_path / "replaced" / "quiz.1") == old
    assert pages(tmp_path).keys() == {"version-1.html", "key.html"}
    assert call("quiz", "01", "-o", tmp_path)[0] == 2


@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_paper_of_ten_prints_on_one_a4_page(language, page, tmp_path):
    call("quiz", *range(2, 12), "--seed", "a4", "--lang", language, "-o", tmp_path)
    page.goto((tmp_path / "version-1.html").as_uri())
    assert page.evaluate(
        "[...document.querySelectorAll('section')].every(s => s.scrollWidth <= s.clientWidth)"
    )
    boxes = re.findall(rb"/MediaBox \[0 0 (\d+)\S* (\d+)", page.pdf(prefer_css_page_size=True))
    assert [tuple(map(int, box)) for box in boxes] in ([(594, 841)], [(595, 841)], [(595, 842)])


def test_a_drill_mixes_all_that_is_done(tmp_path, monkeypatch):
    (here := tmp_path / "05-reshape").mkdir()
    monkeypatch.chdir(here)
    start("05")
    assert {kind.lesson for kind in drill("done").weights} == {"02", "03", "04", "05"}
    passed = {
        "cell_type": "code",
        "outputs": [{"data": {"text/plain": "✓ some_exercise: Passed."}}],
    }
    for lesson, cells in (("03-slicing", []), ("15-convolutions", [passed])):
        (tmp_path / lesson).mkdir()
        (tmp_path / lesson / f"{lesson}.ipynb").write_text(json.dumps({"cells": cells}))
    assert {kind.lesson for kind in drill("done").weights} == {"05", "15"}
