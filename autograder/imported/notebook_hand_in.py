"""Reads a hand-in of nbgrader notebooks: its program, its answers in words, and what it lacks."""

import ast
import json
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from autograder.assignment import Question, Rubric, Verdict
from autograder.imported.code import names_bound_in, statements_of, tree_of
from autograder.imported.hand_in import (
    HandIn,
    cell_for_test,
    encoded,
    is_named_like,
    question_names,
)
from autograder.imported.mending import Template
from autograder.imported.notebook_reading import NotebookReading
from autograder.imported.notebooks import SourceCell
from autograder.imported.source import Source, is_named_in
from autograder.intake.magics import as_python
from autograder.intake.programs import Program, SetUpStep, Step
from autograder.intake.reading import Unreadable, read_document
from autograder.intake.submission import Submission
from mytorch.language import Text

_NEW_NOTEBOOK = SetUpStep(json.dumps({"restart": True}))
_NOT_HANDED_IN = Text("{place} was not handed in.", "제출하지 않은 파일입니다: {place}")


def _task_of(cells: Sequence[SourceCell], at: int) -> str:
    """The text that sets a question: that above its cell or, for a test, above the answer that it follows."""
    if cells[at].role == "task":
        return cells[at].blank
    if cells[at].role == "test":
        at = max((n for n in range(at) if cells[n].role in ("answer", "marked")), default=at)
    texts = (
        c.blank for c in reversed(cells[:at]) if not (c.is_code or c.is_frame or c.role == "marked")
    )
    return next(texts, "").removeprefix("---").strip()


def _binds(code: str) -> set[str]:
    return {name for each in statements_of(code, repair=True) for name in each.binds}


class NotebookHandIn(HandIn):
    """The `HandInFormat` of an nbgrader assignment."""

    def __init__(self, source: Source, with_hidden: bool = True) -> None:
        super().__init__(source, with_hidden)
        self._templates = {each.path: Template(each) for each in source.graded_notebooks}
        graded = [
            (n, at, c)
            for n in source.graded_notebooks
            for at, c in enumerate(n.cells)
            if c.is_graded
        ]
        choices = [(c.key, f"{posixpath.splitext(n.path)[0]}-{c.key}") for n, _, c in graded]
        self.names = dict(zip((c for *_, c in graded), question_names(choices), strict=True))
        self.questions = [self._question(n.cells, at) for n, at, _ in graded]
        models = {
            name: f"```python\n{cell.source}\n```" if cell.is_code else cell.source
            for cell, name in self.names.items()
            if cell.role != "test"
        }
        self.rubrics = {name: Rubric(Text(text, text), ()) for name, text in models.items()}

    def _question(self, cells: Sequence[SourceCell], at: int) -> Question:
        cell, task = cells[at], _task_of(cells, at)
        name, is_test = self.names[cell], cell.role == "test"
        above = (
            each.blank for each in reversed(cells[: at + 1]) if each.role in ("answer", "marked")
        )
        test_cell, starter = cell_for_test(name) if is_test else None, next(above, "")
        return Question(
            name, cell.points, Text(task, task), name, test_cell, starter, is_code=cell.is_code
        )

    @cached_property
    def tests(self) -> dict[str, str]:
        """The code of each test, as Python."""
        cells = {
            name: c.source if self.with_hidden else c.blank
            for c, name in self.names.items()
            if c.role == "test"
        }
        return {
            name: code if tree_of(code).body else as_python(code) for name, code in cells.items()
        }

    @cached_property
    def given_statements(self) -> frozenset[str]:
        cells = (c for each in self._templates.values() for c in each.cells if c.is_code)
        fixed = (each.source for each in cells if each.role in ("plain", "locked"))
        return frozenset(each.source for code in fixed for each in statements_of(code))

    @cached_property
    def orders(self) -> dict[str, dict[str, object]]:
        """For each test: its code, the files that it needs, and the names that it takes for granted."""
        answers = {n for t in self._templates.values() for c in t.answers for n in _binds(c.source)}
        orders: dict[str, dict[str, object]] = {}
        for name, code in self.tests.items():
            tree = tree_of(code)
            used = {each.id for each in ast.walk(tree) if isinstance(each, ast.Name)}
            granted = [] if "*" in answers else sorted(used - answers - set(names_bound_in(tree)))
            orders[name] = {
                "code": code,
                "granted": granted,
                "files": encoded(self.source.withheld_for(code)),
            }
        return orders

    def notebook_like(self, path: str, content: bytes) -> str | None:
        if "." in posixpath.basename(path) and not any(
            e in path.lower() for e in (".ipynb", ".py", ".json", ".txt")
        ):
            return None
        try:
            document = read_document(content)
        except Unreadable:
            return None
        ranks = {
            p: (t.likeness(document), is_named_like(path, p)) for p, t in self._templates.items()
        }
        best = max(ranks, key=ranks.__getitem__)
        return best if ranks[best][0] else None

    def read(self, files: Mapping[str, bytes]) -> Submission:
        found = self.sort(files)
        submission = Submission(
            language=self.source.settings.language,
            text="",
            program=Program(),
            needs={},
            attempted=0,
            written={},
            pictures={},
            notes=found.notes,
            redefined=set(),
            shown_as_passed=set(),
            setup_lines=frozenset(),
            nested={},
            in_marimo=set(),
            has_strays=bool(found.extras),
        )
        steps: tuple[list[Step], list[Step]] = [first := self.supplying(found)], [first]
        for path, template in self._templates.items():
            if path in found.missing:
                self._leave_out(template, submission)
                continue
            reading = NotebookReading(
                self, template, read_document(found.placed[path]), found, submission
            )
            for is_repaired, each in enumerate(steps):
                each += [_NEW_NOTEBOOK, *reading.steps(bool(is_repaired), len(each))]
        for path in (each for each in found.missing if each not in self._templates):
            cells = (c for t in self._templates.values() if self._uses(t, path) for c in t.cells)
            submission.lacking[path] = [self.names[each] for each in cells if each.role == "test"]
        if found.doubt:
            submission.unsure |= dict.fromkeys(self.tests, found.doubt)
        return replace(submission, program=Program(*steps), notes=list(dict.fromkeys(found.notes)))

    def _uses(self, template: Template, path: str) -> bool:
        """Whether a notebook names a file or, if none does, may use it all the same."""
        naming = [
            t for t in self._templates.values() if any(is_named_in(path, c.source) for c in t.cells)
        ]
        return template in naming or not naming

    def _leave_out(self, template: Template, submission: Submission) -> None:
        path = template.notebook.path
        submission.lacking[path] = [self.names[each] for each in template.cells if each.is_graded]
        for name in submission.lacking[path]:
            if name in self.tests:
                submission.settled[name] = Verdict(name, "blank", _NOT_HANDED_IN.fill(place=path))
                submission.needs[name] = []
            else:
                submission.written[name] = ""
