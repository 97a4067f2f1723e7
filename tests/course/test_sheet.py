"""The "View or copy?" sheet: both languages make the same claims, and each claim is true."""

import re

import numpy as np
import pytest

import mytorch
from autograder.base.installation import ROOT

# For each table in turn, what its first columns claim about the code in them.
CLAIMS = [("shares",), ("copies",), ("shares", "copies"), ("writes", "leaves")]


def read(language):
    return (ROOT / "course" / f"view-or-copy.{language}.md").read_text(encoding="utf-8")


def code_blocks(language):
    return re.findall(r"(?s)```python\n(.*?)```", read(language))


def claims(language):
    """(claim, code, lessons) for each piece of code in the tables."""
    found = []
    tables = re.findall(r"(?m)(?:^\|.*\n)+", read(language))
    for table, columns in zip(tables, CLAIMS, strict=True):
        for row in table.splitlines()[2:]:
            *cells, reason, lessons = (cell.strip() for cell in row.strip("|").split("|"))
            assert reason and "`" not in reason, f"code that nothing would test: {row}"
            for claim, cell in zip(columns, cells, strict=True):
                assert re.fullmatch(r"`[^`]+`(, `[^`]+`)*", cell), row
                found += [(claim, code, lessons) for code in re.findall(r"`([^`]+)`", cell)]
    return found


def each(*kinds):
    cases = [(claim, code) for claim, code, _ in claims("en") if claim in kinds]
    return pytest.mark.parametrize(("claim", "code"), cases)


@pytest.fixture(params=["mytorch", "real_torch"])
def names(request):
    """What the sheet's code blocks define, in one library or the other."""
    torch = mytorch if request.param == "mytorch" else request.getfixturevalue("real_torch")
    namespace = {"torch": torch, "np": np}
    for block in code_blocks("en"):
        exec(block, namespace)
    return namespace


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_sheet_starts_with_its_title(language):
    assert read(language).startswith("# ")


def test_both_languages_list_the_same_code_and_lessons():
    assert claims("en") == claims("ko")
    assert code_blocks("en") == code_blocks("ko")


@each("shares", "copies")
def test_a_result_shares_or_copies_as_claimed(claim, code, names):
    x, shared = names["x"], claim == "shares"
    before = x.tolist()
    y = eval(code, names)
    assert x.tolist() == before
    assert names["shares"](x, y) == shared
    assert np.shares_memory(y.numpy(), names["a"]) == shared
    values = y.tolist()
    x.fill_(-1)
    assert (y.tolist() != values) == shared


@each("writes", "leaves")
def test_a_statement_writes_in_place_or_not_as_claimed(claim, code, names):
    x = names["x"]
    before = x.tolist()
    exec(code, names)
    assert (x.tolist() != before) == (claim == "writes")


def test_view_raises_rather_than_copy(names):
    with pytest.raises(RuntimeError):
        names["x"].t().view(12)


def test_the_warnings_about_testing_for_sharing_hold(names):
    x, shares = names["x"], names["shares"]
    assert shares(x, x[1]) and x.data_ptr() != x[1].data_ptr()
    assert shares(x[0], x[1]) and not np.shares_memory(x[0].numpy(), x[1].numpy())
