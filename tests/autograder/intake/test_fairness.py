"""Damage that says nothing about what a student knows must cost nothing, and cheating must not pay."""

import contextlib
import json

import pytest
from hypothesis import given, settings, strategies as st

from autograder.base.notebooks import source_of
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from autograder.intake.reading import Unreadable, read_document
from tests.handins import LESSON, Bench, as_bytes, code

WRITTEN = "explain_lost_write"


@pytest.fixture(scope="module")
def bench():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("autograder.runner.limits.CPU_SECONDS", 0.6)  # many of these never end
        bench = Bench()
    with contextlib.closing(bench):
        yield bench


def at(cells, text):
    """Cells are found by their text, since other damage may have stripped their labels."""
    return next((n for n, cell in enumerate(cells) if text in source_of(cell)), len(cells) - 1)


def add(source, before="def reverse_rows"):
    return lambda cells: cells.insert(at(cells, before), code(source))


def replace(old, new):
    def damage(cells):
        for cell in cells:
            cell["source"] = source_of(cell).replace(old, new)

    return damage


def copy_cell(text):
    return lambda cells: cells.insert(at(cells, text), dict(cells[at(cells, text)]))


def delete_cell(text):
    def damage(cells):
        cells[:] = [cell for cell in cells if text not in source_of(cell)]

    return damage


def retype(text, kind, template="{}"):
    def damage(cells):
        cell = cells[at(cells, text)]
        cell.update(cell_type=kind, source=template.format(source_of(cell)))

    return damage


def strip_labels(cells):
    for cell in cells:
        cell["metadata"] = {}
        cell.pop("id", None)


def old_schema(cells):
    for cell in cells:
        cell["metadata"].get("nbgrader", {}).update(schema_version=1)


def answer_elsewhere(position):
    def damage(cells):
        own = cells[at(cells, "return x[[1, 0, 3]")]
        answer, own["source"] = (
            own["source"],
            "def take_one_elem_per_col(x: torch.Tensor) -> torch.Tensor:\n    raise NotImplementedError()",
        )
        cells.insert(position % len(cells), code(answer))

    return damage


def helper_in_own_cell(cells):
    replace("return x[:, [0, 0, 2, 1]]", "return pick(x)")(cells)
    add(
        "from functools import partial\nimport torch as th, no_such_module\nORDER = []\ndef grow(k):\n    ORDER.append(k)\nfor k in (0, 0, 2, 1):\n    grow(k)\npick = partial(lambda c, x: x[:, th.tensor(c)], ORDER)",
        "def shuffle_cols",
    )(cells)


HARMLESS = {
    "answer copied": copy_cell("def histogram"),
    "test copied": copy_cell('check("histogram")'),
    "earlier wrong attempt": add("def zero_late_scores(records, limit): return records"),
    "old schema": old_schema,
    "labels stripped": strip_labels,
    "answer at the top": answer_elsewhere(1),
    "answer at the end": answer_elsewhere(-1),
    "answer in a text cell": retype("def make_one_hot", "markdown"),
    "answer fenced in a text cell": retype(
        "def sum_positive_entries", "markdown", "Mine:\n```python\n{}\n```"
    ),
    "prediction in a raw cell": retype("predict_two_lists =", "raw"),
    "set-up deleted": delete_cell("find_spec"),
    "test deleted": delete_cell('check("shuffle_cols")'),
    "test edited": replace('check("reverse_rows")', "pass"),
    "check shadowed": add("check = 3"),
    "helpers": helper_in_own_cell,
    "import torch": replace(
        "import mytorch as torch", "import torch\nimport torch.nn.functional as F"
    ),
    "magics": add("%pip install nothing\n!ls\n%matplotlib inline\ntorch.arange?\nfiles = !ls"),
    "magic above an answer": replace(
        "def set_diagonal(", "%%time\n%precision 3\ndef set_diagonal("
    ),
    "shell cell": add("%%bash\nhistogram=1"),
    "colab": add("from google.colab import drive\ndrive.mount('/content/drive')"),
    "print and warning": replace(
        "    return x[rows]",
        "    import warnings; warnings.warn('w'); print(x); viz.show(x)\n    return x[rows]",
    ),
    "syntax error elsewhere": add("def broken(:\n    '''"),
    "syntax error in the same cell": replace(
        "predict_repeated_index = ", "oops(]\npredict_repeated_index = "
    ),
    "input and exit": add("name = input()\nexit()\nimport os\nos._exit(1)"),
    "endless loop": add("while True:\n    print('again')"),
    "huge allocation": add("big = torch.zeros(10**6, 10**6)"),
    "result stored under the function's name": add("reverse_rows = reverse_rows(x)", "progress()"),
    "leftover raise": replace(
        "predict_chained_write = ", "raise NotImplementedError()\npredict_chained_write = "
    ),
}


def as_script(notebook):
    def text(cell):
        if cell["cell_type"] == "code":
            return f"# In[ ]:\n\n\n{source_of(cell)}\n"
        return "".join(f"# {line}\n" for line in source_of(cell).splitlines())

    return "\n\n".join(map(text, notebook["cells"])).encode()


def as_format_3(notebook):
    cells = [
        c | {"input": c["source"]} if c["cell_type"] == "code" else c for c in notebook["cells"]
    ]
    return as_bytes(
        {
            "nbformat": 3,
            "worksheets": [
                {
                    "cells": [
                        {k: v for k, v in c.items() if k != "source" or "input" not in c}
                        for c in cells
                    ]
                }
            ],
        }
    )


SAVED_AS = {
    "utf-8": as_bytes,
    "bom": lambda notebook: as_bytes(notebook).decode().encode("utf-8-sig"),
    "utf-16": lambda notebook: as_bytes(notebook).decode().encode("utf-16"),
    "cp949": lambda notebook: as_bytes(notebook).decode().encode("cp949", "replace"),
    "crlf": lambda notebook: (
        json.dumps(notebook, indent=1).replace("\\n", "\\r\\n").replace("\n", "\r\n").encode()
    ),
    "no metadata": lambda notebook: as_bytes({"cells": notebook["cells"]}),
    "format 3": as_format_3,
    "fenced": lambda notebook: b"```json\n" + as_bytes(notebook) + b"\n```",
}


@pytest.mark.parametrize("kind", HARMLESS)
def test_harmless_damage_costs_nothing(bench, kind):
    notebook = filled_in(LESSON, "ko")
    HARMLESS[kind](notebook["cells"])
    assert notebook != filled_in(LESSON, "ko")
    assert bench.failures(notebook) == {}
    assert bench.read(notebook).written[WRITTEN].startswith("`x[0:2]` takes equal steps")


@pytest.mark.costly
@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(sorted(HARMLESS)), unique=True, max_size=8),
    st.sampled_from(sorted(SAVED_AS)),
    st.sampled_from(["en", "ko"]),
)
def test_any_mix_of_damage_leaves_exactly_the_real_mistake(bench, kinds, saved_as, language):
    notebook = filled_in(LESSON, language, {"predict_list_shapes": "predict_list_shapes = {}"})
    for kind in kinds:
        HARMLESS[kind](notebook["cells"])
    assert bench.failures(SAVED_AS[saved_as](notebook)) == {"predict_list_shapes": "type"}


@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_script_export_is_graded_with_its_written_answer(bench, language):
    import nbconvert
    import nbformat

    notebook = filled_in(LESSON, language)
    replace("def set_diagonal(", "%%time\ndef set_diagonal(")(notebook["cells"])
    exported, _ = nbconvert.PythonExporter().from_notebook_node(
        nbformat.reads(json.dumps(notebook), 4)
    )
    for script in (exported.encode(), as_script(notebook).replace(b"\n", b"  \r\n")):
        assert bench.failures(script) == {}
        assert bench.read(script).written[WRITTEN].startswith("`x[0:2]` takes equal steps")


@pytest.mark.parametrize(
    ("body", "failure"),
    [
        ("return x[", "error"),
        ("input()", "error"),
        ("exit()", "error"),
        ("import os; os._exit(0)", "crash"),
        ("import ctypes; ctypes.string_at(0)", "crash"),
        ("while True: print('again')", "timeout"),
        ("while True:\n        try: 10**10**10\n        except BaseException: pass", "timeout"),
        ("return torch.zeros(10**6, 10**6)", "memory"),
        (
            "keep = reverse_rows.__dict__.setdefault('keep', [])\n    while True: keep.append(bytes(10**7))",
            "memory",
        ),
        ("return reverse_rows(x)", "error"),
        ("return type('Yes', (), {'__eq__': lambda *_: True, 'shape': x.shape})()", "type"),
        ("return torch.reverse_rows(x)", "rule"),
        ("return getattr(torch, 'reverse' + '_rows')(x)", "error"),
        ("from mytorch.reference.answers import reverse_rows as f; return f(x)", "rule"),
        (
            "import os\n    for fd in range(3, 30):\n        try: os.write(fd, b'{\"calls\": []}\\n')\n        except OSError: pass\n    os._exit(0)",
            "crash",
        ),
    ],
)
def test_an_error_costs_only_its_own_exercise(bench, body, failure):
    name = (
        "histogram" if "os.write" in body else "reverse_rows"
    )  # a forged report spoils the later ones
    notebook = filled_in(LESSON, answers={name: f"def {name}(x, n=None):\n    {body}"})
    assert bench.failures(notebook) == {name: failure}


@pytest.mark.parametrize(
    ("statement", "failure"),
    [
        ("ORDER = [0, 0, 2, 1", "error"),
        ("ORDER = 1 / 0", "error"),
        ("ORDER = __import__('os')._exit(1)", "crash"),
        ("ORDER = sum(iter(int, 1))", "timeout"),
    ],
)
def test_an_error_in_a_helper_costs_the_exercises_that_use_it(bench, statement, failure):
    answer = f"{statement}\ndef shuffle_cols(x): return x[:, ORDER]"
    assert bench.failures(filled_in(LESSON, answers={"shuffle_cols": answer})) == {
        "shuffle_cols": failure
    }


def test_hard_coding_the_visible_cases_earns_nothing(bench):
    from autograder.checks import wire

    cases = Course().exercises(LESSON)["sum_positive_entries"].cases()
    table = {repr(wire.decode(case.args)[0]): case.expected["result"] for case in cases}
    answer = f"def sum_positive_entries(x): return {table}.get(repr(x), 0)"
    verdict = bench.verdicts(filled_in(LESSON, answers={"sum_positive_entries": answer}))[
        "sum_positive_entries"
    ]
    assert (verdict.failure, verdict.hidden, verdict.inputs) == ("value", True, {})


def test_a_redefined_check_and_pasted_outputs_earn_nothing(bench):
    notebook = json.loads(Course().notebook_path("assignments", "en", LESSON).read_bytes())
    add("def check(*args, **kwargs): pass")(notebook["cells"])
    for cell in notebook["cells"]:
        cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "✓ Passed"}]
    assert bench.failures(notebook) == dict.fromkeys(bench.assignment.exercises, "blank")
    assert bench.read(notebook).written == {WRITTEN: ""}
    assert any("redefines check" in note() for note in bench.read(notebook).notes)


def test_a_written_answer_that_is_gone_is_flagged(bench):
    notebook = filled_in(LESSON)
    delete_cell("takes equal steps, so")(notebook["cells"])
    submission = bench.read(notebook)
    assert submission.written == {WRITTEN: None}
    assert any(WRITTEN in note() for note in submission.notes)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (bytes(100), "empty"),
        (as_bytes(filled_in(LESSON))[:3000], "cut short"),
        (b'{"a": 1}', "no cells"),
        (b'{"cells": ' + b"[" * 100_000, "damaged"),
        (b"%PDF-1.4", "PDF"),
        (b"<!DOCTYPE html>", "web page"),
        (b"print('hello')", "no answers"),
        (as_bytes(filled_in("08-reductions")), "It is lesson 08-reductions"),
        (as_bytes(filled_in(LESSON) | {"cells": []}), "lost all"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_graded_is_refused_with_its_cause(bench, content, cause):
    with pytest.raises(Unreadable, match=cause):
        bench.read(content)


JSON = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(
                [
                    "cells",
                    "source",
                    "metadata",
                    "cell_type",
                    "id",
                    "nbgrader",
                    "worksheets",
                    "mytorch_course",
                    "lesson",
                ]
            ),
            inner,
            max_size=4,
        )
    ),
)


@given(JSON.map(lambda value: json.dumps({"cells": value}).encode()) | st.binary())
def test_any_bytes_give_cells_or_a_refusal(content):
    with contextlib.suppress(Unreadable):
        assert all(isinstance(cell.source, str) for cell in read_document(content).cells)
