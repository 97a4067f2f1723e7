"""Reads a hand-in of Python modules, which pytest tests."""

import json
import posixpath
from collections.abc import Mapping
from functools import cached_property

from autograder.assignment import Question
from autograder.imported.code import definitions_by_name, statements_of, text_of, words_in
from autograder.imported.hand_in import HandIn, cell_for_test, encoded, question_names
from autograder.imported.markers import without_regions
from autograder.imported.source import Source, TestFunction, is_test_file
from autograder.intake.dependencies import Dependencies
from autograder.intake.programs import CheckStep, Program, Step
from autograder.intake.statements import Statement
from autograder.intake.submission import Submission
from mytorch.language import Text


class ModuleHandIn(HandIn):
    """The `HandInFormat` of modules with pytest tests. A question is a test function with all its cases."""

    def __init__(self, source: Source, with_hidden: bool = True) -> None:
        super().__init__(source, with_hidden)
        tests = [each for each in source.tests if each.cases]
        choices = [
            (t.node.rpartition("::")[2], t.node.partition("::")[2], t.node.replace(".py::", "-"))
            for t in tests
        ]
        named = zip(question_names(choices), tests, strict=True)
        self.tests = {name: each for name, each in named if with_hidden or not each.is_hidden}
        blank = self._statements({p: c for p, c in source.handout.items() if p in self.wanted})
        self._blank, starters = frozenset(s.source for s in blank), self._needs(blank)
        self.rubrics, self.questions = {}, []
        for name, test in self.tests.items():
            task = (
                "" if test.is_hidden else f"```python\n{self.code_of(test, for_students=True)}\n```"
            )
            starter, points = (
                "\n\n".join(s.source for s in starters[name]),
                sum(test.cases.values()),
            )
            self.questions.append(
                Question(
                    name, round(points, 6), Text(task, task), name, cell_for_test(name), starter
                )
            )

    def code_of(self, test: TestFunction, for_students: bool = False) -> str:
        path, _, name = test.defined_in.partition("::")
        code = (
            text_of(self.source.handout.get(path, b""))
            if for_students
            else self.source.modules.get(path, "")
        )
        lines = code.split("\n")
        return "\n".join(
            lines[at] for each, span in definitions_by_name(code) if each == name for at in span
        )

    @cached_property
    def secret(self) -> frozenset[str]:
        """The tests of which a failure tells nothing: hidden ones, and those that may use hidden lines."""
        markers = self.source.settings.hidden_markers

        def data_in(code: str) -> list[str]:
            return [
                each.source
                for each in statements_of(code)
                if not (each.is_definition or each.is_import)
            ]

        def has_hidden_data(path: str) -> bool:
            code = self.source.modules.get(path, "")
            return data_in(code) != data_in(without_regions(code, markers, path))

        return frozenset(
            name
            for name, test in self.tests.items()
            if test.is_hidden or markers[0] in self.code_of(test) or has_hidden_data(test.file)
        )

    @staticmethod
    def _statements(files: Mapping[str, bytes]) -> list[Statement]:
        modules = (text_of(content) for path, content in files.items() if path.endswith(".py"))
        return [each for code in modules for each in statements_of(code, repair=True)]

    @cached_property
    def _words(self) -> dict[str, set[str]]:
        return {name: words_in(self.code_of(test)) for name, test in self.tests.items()}

    def _needs(self, statements: list[Statement]) -> dict[str, list[Statement]]:
        """For each test, the code that it names. Where a fixture hides that, it is all of it."""
        index = Dependencies(statements, frozenset())
        needs = {name: index.of(*words) for name, words in self._words.items()}
        return {
            n: each if any(not s.is_import for s in each) else statements
            for n, each in needs.items()
        }

    def _files_for(self, test: TestFunction) -> dict[str, bytes]:
        """The test files as one test needs them: its own, and the others without their hidden tests."""
        source, folder = self.source, posixpath.dirname(test.node.partition("::")[0])
        beside = (p for p in source.modules if p.endswith(("conftest.py", "__init__.py")))
        paths = {test.file, test.defined_in.partition("::")[0]} & source.modules.keys()
        paths |= {
            p
            for p in beside
            if p not in self.wanted and f"{folder}/".startswith(posixpath.dirname(p))
        }
        files = {path: source.modules[path] for path in sorted(paths)}
        if not self.with_hidden:
            files = {
                p: without_regions(c, source.settings.hidden_markers, p) for p, c in files.items()
            }
        files = {path: source.test_file(path, code, test) for path, code in files.items()}
        named = source.withheld_for(
            "\n".join(files.values()) if test.is_hidden else self.code_of(test)
        )
        needed = {p: c for p, c in named.items() if not is_test_file(p)} | {
            p: c.encode() for p, c in files.items()
        }
        return {
            path: content for path, content in needed.items() if content != source.handout.get(path)
        }

    @cached_property
    def _steps(self) -> list[CheckStep]:
        orders = {
            n: {"node": t.node, "files": encoded(self._files_for(t))} for n, t in self.tests.items()
        }
        return [CheckStep(name, test=json.dumps(order)) for name, order in orders.items()]

    def _is_changed(self, path: str, content: bytes) -> bool:
        statements = self._statements({path: content})
        return not path.endswith(".py") or any(
            each.source not in self._blank for each in statements
        )

    def read(self, files: Mapping[str, bytes]) -> Submission:
        found = self.sort(files)
        steps: list[Step] = [self.supplying(found), *self._steps]
        statements = self._statements(found.placed)
        changed = sum(self._is_changed(*each) for each in found.placed.items())
        return Submission(
            language=self.source.settings.language,
            text="",
            program=Program(steps),
            needs=self._needs(statements),
            attempted=changed,
            written={},
            pictures={},
            notes=list(dict.fromkeys(found.notes)),
            redefined=set(),
            shown_as_passed=set(),
            setup_lines=frozenset(),
            nested={},
            in_marimo=set(),
            lacking={path: list(self.tests) for path in found.missing},
            has_strays=bool(found.extras),
            unsure=dict.fromkeys(self.tests, found.doubt) if found.doubt else {},
        )
