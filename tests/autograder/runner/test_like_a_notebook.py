"""What passes in the notebook earns its points. NOTEBOOKS=3000 compares that many with real IPython."""

import contextlib
import multiprocessing
import os
import random
import sys
from collections import Counter

import pytest

from autograder.base.notebooks import source_of
from autograder.cli.sample_class import filled_in
from tests.autograder.runner.habits import LESSONS, notebook_with_habits
from tests.handins import LESSON, Bench, code


def in_ipython(notebook, names, folder):
    """Run All. Returns what passed at its own cell or at the end, and whether another cell failed."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    from autograder.checks.observer import _stand_in_for_pytorch

    os.chdir(folder)
    os.environ["IPYTHONDIR"] = folder
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    _stand_in_for_pytorch()
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.display_formatter.active_types = ["text/plain"]
    shell.showtraceback = lambda *args, **kwargs: None
    cells = [(c.get("id", ""), source_of(c)) for c in notebook["cells"] if c["cell_type"] == "code"]
    cells += [(f"check_{name}", f"check({name!r})") for name in names]
    ran = [(key, shell.run_cell(source, store_history=True).success) for key, source in cells]
    passed = {
        key.removeprefix("check_") for key, is_ok in ran if is_ok and key.startswith("check_")
    }
    return passed, any(not is_ok and not key.startswith("check_") for key, is_ok in ran)


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.costly
def test_the_grader_agrees_with_ipython(tmp_path):
    context, seen = multiprocessing.get_context("forkserver"), Counter()
    context.set_forkserver_preload(["autograder.cli", "IPython", "pytest", "mytorch.viz.explorer"])
    with contextlib.ExitStack() as stack:
        benches = {n: stack.enter_context(contextlib.closing(Bench(lesson=n))) for n in LESSONS}
        pool = stack.enter_context(context.Pool(1, maxtasksperchild=1))
        for seed in range(int(os.environ.get("NOTEBOOKS", 60))):
            lesson, notebook, names = notebook_with_habits(random.Random(seed))
            (folder := tmp_path / str(seed)).mkdir()
            passed, had_a_fault = pool.apply(in_ipython, (notebook, names, str(folder)))
            verdicts = benches[lesson].verdicts(notebook)
            for name in names:
                verdict = verdicts[name]
                is_repaired = verdict.passed and name not in passed
                if is_repaired:  # only damage earns leniency, and then the verdict says so
                    assert had_a_fault and "are skipped" in verdict.note.en, (seed, name)
                else:
                    assert verdict.passed == (name in passed), (seed, name, verdict)
                seen["repaired" if is_repaired else verdict.passed] += 1
    print(seen)
    assert min(seen[True], seen[False]) > seen.total() / 5


@pytest.fixture(scope="module")
def bench():
    with contextlib.closing(Bench()) as bench:
        yield bench


def with_cols(setting):
    return filled_in(
        LESSON, answers={"shuffle_cols": f"{setting}\ndef shuffle_cols(x): return x[:, cols]"}
    )


@pytest.mark.parametrize(
    ("setting", "failure"),
    [
        ("cols = torch.zeros(4).long(); end = cols[2:]; end.copy_(torch.tensor([2, 1]))", None),
        ("cols = []\ndef load(into): into += [0, 0, 2, 1]\nload(into=cols)", None),
        ("cols = %time list((0, 0, 2, 1))", None),
        (
            "from __future__ import annotations\ndef f() -> Nope: return [0, 0, 2, 1]\ncols = f()",
            None,
        ),
        ("cols = [0, 0, 2, 1]\nalias = cols\nalias[0] = 1", "value"),
        ("import matplotlib.pyplot as plt\nplt.subplots(1, 2)\ncols = [0, 0, 2, 1]", None),
    ],
)
def test_habits(bench, setting, failure):
    verdict = bench.verdicts(with_cols(setting))["shuffle_cols"]
    assert (verdict.failure, verdict.note) == (failure, None)


def test_a_name_reused_further_down(bench):
    notebook = with_cols("cols = [0, 0, 2, 1]")
    notebook["cells"].append(code("cols = [1]"))
    assert bench.failures(notebook) == {}


@pytest.mark.parametrize("look", ["display(viz.show(x))", "print(x, x.shape)", "viz.show(x).svg()"])
def test_looking_at_the_input_breaks_no_rule(bench, look):
    answers = {
        "shuffle_cols": f"def shuffle_cols(x):\n {look}\n return x[:, [0, 0, 2, 1]]",
        "sum_positive_entries": f"def sum_positive_entries(x):\n {look}\n return int(x[x > 0].sum())",
    }
    assert bench.failures(filled_in(LESSON, answers=answers)) == {}


@pytest.mark.parametrize(
    ("body", "failure"), [("x[:, [0, 0, 2, 1]]", None), ("x[:, [0, 1]]", "shape")]
)
def test_an_answer_in_a_file_that_the_notebook_writes(bench, body, failure):
    notebook = filled_in(LESSON, answers={"shuffle_cols": "from mine import shuffle_cols"})
    notebook["cells"].insert(5, code(f"%%writefile mine.py\ndef shuffle_cols(x): return {body}"))
    assert bench.verdicts(notebook)["shuffle_cols"].failure == failure


def test_a_prediction_filled_in_through_an_alias(bench):
    answer = "predict_two_lists = [0, 33]\nd = predict_two_lists\nd[0] = 11"
    assert bench.failures(filled_in(LESSON, answers={"predict_two_lists": answer})) == {}


def test_colabs_script(bench):
    def exported(cell):
        source = source_of(cell)
        if cell["cell_type"] != "code":
            return f'"""{source}"""'
        heading = "# Commented out IPython magic to ensure Python compatibility.\n"
        if cell["id"] == "histogram":
            return heading + "".join(f"# {line}\n" for line in f"%%time\n{source}".splitlines())
        return heading + f"# {source}" if cell["id"] == "shuffle_cols" else source

    script = "\n\n".join(map(exported, with_cols("%time cols = [0, 0, 2, 1]")["cells"]))
    assert bench.failures(script.encode()) == {}


@pytest.mark.skipif(sys.platform != "linux", reason="tests Linux's protections")
@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        (
            "import threading\ncols = [0]\nthreading.Thread(target=cols.extend, args=[[0, 2, 1]]).start()",
            "starting a thread",
        ),
        ("cols = eval(open('columns.txt').read())", "a file that was not made"),
        ("from my_helpers import cols", "importing a package"),
        ("cols = [0, 0, 2, open('big', 'wb').write(bytes(50_000_000)) > 0]", "over 8 MB"),
    ],
)
def test_what_the_runner_refuses_is_said(bench, setting, cause):
    verdict = bench.verdicts(with_cols(setting))["shuffle_cols"]
    assert verdict.is_refused and cause in verdict.note.en


def test_a_large_write_in_an_answer_is_no_timeout(bench):
    answer = "def reverse_rows(x):\n open('a', 'w').write('x' * 50_000_000)"
    verdict = bench.verdicts(filled_in(LESSON, answers={"reverse_rows": answer}))["reverse_rows"]
    assert verdict.failure == "error" and "over 8 MB" in verdict.note.en


def test_a_pass_that_was_saved_out_of_order_is_explained(bench):
    notebook = with_cols("")
    test = next(cell for cell in notebook["cells"] if cell["id"] == "check_shuffle_cols")
    test["outputs"] = [{"output_type": "display_data", "data": {"text/plain": ["✓ shuffle_cols"]}}]
    assert "another order" in bench.verdicts(notebook)["shuffle_cols"].note.en


def test_our_demonstrations_run_only_where_they_can_matter(bench):
    def ours(notebook):
        return [s for s in bench.read(notebook).program.as_written if getattr(s, "is_ours", False)]

    assert not ours(filled_in(LESSON))
    assert 0 < len(ours(with_cols("cols = x[0]"))) < len(ours(with_cols("cols = globals()['x']")))
    assert not ours(with_cols("torch.nn.ReLU().eval()  # eval mode"))
    for reaching in ("eval('x')", "def f(): exec('x')", "import builtins\nbuiltins.eval('x')"):
        assert len(ours(with_cols(reaching))) > len(ours(with_cols("cols = x[0]")))
