"""The catalogue of errors, and what it promises in each language."""

import ast
import re
import tomllib
from pathlib import Path
from string import Formatter

import pytest

import mytorch as torch
from mytorch import errors
from mytorch._left_out import is_left_out
from mytorch.language import speaking

CATALOGUE = errors.catalogue()
PACKAGE = Path(torch.__file__).parent


def blanks(text):
    return {re.split(r"[.\[]", name)[0] for _, name, _, _ in Formatter().parse(text) if name}


def test_each_kind_is_in_the_catalogue_once_and_is_used():
    tables = [
        kind
        for path in PACKAGE.glob("errors/*.toml")
        for kind in tomllib.loads(path.read_text("utf-8"))
    ]
    assert sorted(tables) == sorted(CATALOGUE)
    source = "".join(path.read_text("utf-8") for path in PACKAGE.rglob("*.py"))
    assert [kind for kind in CATALOGUE if f'"{kind}"' not in source] == []


def test_each_error_is_raised_with_the_fields_that_its_words_need():
    raised = 0
    for path in PACKAGE.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_bytes())):
            name = getattr(getattr(call, "func", None), "id", "")
            if name in ("fault", "phrase") and isinstance(call.args[0], ast.Constant):
                entry, given = CATALOGUE[call.args[0].value], {each.arg for each in call.keywords}
                needed = blanks(entry.problem.en + (entry.fix.en if entry.fix else ""))
                assert name == "phrase" or None in given or needed <= given, (path, call.lineno)
                raised += 1
    assert raised > 400


def test_both_languages_give_the_same_values():
    def given(entry, language):
        return blanks("".join(t.in_language(language) for t in (entry.problem, entry.fix) if t))

    assert [
        kind for kind, each in CATALOGUE.items() if given(each, "en") != given(each, "ko")
    ] == []


@pytest.mark.parametrize(
    ("code", "type_", "kind"),
    [
        ("x + torch.ones(2)", RuntimeError, "broadcast"),
        ("x[: 3 / 2]", TypeError, "not_an_integer"),
        ("x.transpose(0, 1.0)", TypeError, "not_an_integer"),
        ("x[::-1]", ValueError, "negative_step"),
        ("x.t().view(-1)", RuntimeError, "view_impossible"),
    ],
)
def test_an_error_keeps_its_type_and_speaks_korean_with_words_to_search_for(code, type_, kind):
    with speaking("ko"), pytest.raises(type_) as caught:
        eval(code, {"x": torch.ones(2, 3), "torch": torch})
    korean, english = str(caught.value).split("\n")
    assert errors.details_of(caught.value).kind == kind
    assert re.search("[가-힣]", korean) and english.isascii()


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("torch.nn.Parameter([1.0])", "nn.Parameter에는 텐서가"),
        ("torch.utils.data.TensorDataset([1.0])", "TensorDataset() 함수에는 텐서가"),
        ("x.scatter(0, x.long(), 1, reduce='add').sum().backward()", ": scatter(reduce=...)"),
    ],
)
def test_an_error_names_the_call_that_was_written(code, words):
    with speaking("ko"), pytest.raises(Exception, match=re.escape(words)):
        eval(code, {"x": torch.zeros(1, requires_grad=True), "torch": torch})


@pytest.mark.parametrize(
    "code",
    [
        "x.diff(prepend=x)",
        "torch.diff(x, append=x)",
        "torch.nn.Embedding(2, 2, max_norm=1)",
        "torch.nn.functional.mse_loss(x, x, weight=x)",
        "torch.zeros(2, pin_memory=False)",
        "torch.einsum(x, [0, 1])",
        "torch.matrix_power(x, -1)",
        "torch.linalg.svd(x)",
        "x.sort(reverse=True)",
        "torch.stack([x], dtype=torch.int64)",
        "torch.linalg.norm(x, p=1)",
        "torch.zeros(2, type=torch.int64)",
        "x.sum(dims=0)",
        "x.transposed()",
    ],
)
def test_a_call_is_left_out_only_if_pytorch_makes_it(code, real_torch):
    def error_on(library):
        try:
            eval(code, {"x": library.eye(2), "torch": library})
        except Exception as error:
            return error

    assert error_on(torch)
    assert is_left_out(error_on(torch)) == (error_on(real_torch) is None)


def test_an_error_that_blames_mytorch_is_left_out_unless_pytorch_refuses_too():
    blaming = {
        kind for kind, f in CATALOGUE.items() if "mytorch" in f.problem.en and not f.is_left_out
    }
    # The first three are refused by PyTorch's CPU build too; the last two are sorted case by case.
    assert blaming - {"answer_not_included"} == {
        "no_gpu",
        "cpu_only",
        "cannot_load",
        "unknown_creation_option",
        "unsupported_numpy_dtype",
    }
