"""One notebook of a hand-in: the steps of running it, and its answers for a marker."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from autograder.imported.code import statements_of, text_of, words_in
from autograder.imported.hand_in import Sorted
from autograder.imported.mending import Found, Template, with_those_added
from autograder.imported.notebooks import SourceCell
from autograder.intake.demonstrations import reads_history
from autograder.intake.dependencies import Dependencies
from autograder.intake.pictures import pictures_in
from autograder.intake.programs import CheckStep, CodeStep, SetUpStep, Step
from autograder.intake.reading import Cell, Document
from autograder.intake.statements import Statement
from autograder.intake.submission import Submission
from mytorch.language import Text

if TYPE_CHECKING:
    from autograder.imported.notebook_hand_in import NotebookHandIn

_WATCH = SetUpStep(json.dumps({"watch": True}))
_OUTPUT = json.dumps({"output": True})
_PUT_BACK = Text(
    "{place}: A test or a locked cell was deleted or edited; the instructor's own were used.",
    "{place}: 테스트 셀이나 잠긴 셀이 삭제 또는 수정되어 원래의 것으로 채점했습니다.",
)
_NO_PLACE = Text(
    "The notebook has neither the test {name} nor the cells that tell where it runs, as in an export or an earlier "
    "release. The answer may be right: a person must look at it.",
    "노트북에 {name} 테스트도, 그 위치를 알 수 있는 셀도 없습니다. "
    "내보낸 파일이나 이전에 배포한 노트북일 때 이렇게 됩니다. "
    "맞는 답일 수 있으므로 사람이 확인해야 합니다.",
)


class NotebookReading:
    """One notebook of a hand-in. Making it adds the notebook's answers to the submission."""

    def __init__(
        self,
        hand_in: NotebookHandIn,
        template: Template,
        document: Document,
        files: Sorted,
        into: Submission,
    ) -> None:
        self._hand_in, self._template, self._files, self._into = hand_in, template, files, into
        self._is_script = not any(each.key or not each.is_code for each in document.cells)
        if self._is_script and len(document.cells) == 1:
            pieces = statements_of(document.cells[0].source, repair=True)
            document = replace(document, cells=[Cell(True, each.source) for each in pieces])
        self._cells = template.mended(document)
        self._own = [
            s for each in self._cells if self._is_own(each) for s in self._statements(each, True)
        ]
        self._own = [each for each in self._own if each.source not in hand_in.given_statements]
        self._watched: dict[str, list[int]] = {}
        files.notes += document.notes
        if any(
            each.given
            and each.given.role in ("test", "locked")
            and not (each.cell and each.is_untouched)
            for each in self._cells
        ):
            files.notes.append(_PUT_BACK.fill(place=template.notebook.path))
        self._add_answers()
        into.pictures |= pictures_in(into.written.values(), document.pictures)

    @staticmethod
    def _is_own(found: Found) -> bool:
        return not found.given or found.given.role in ("plain", "answer", "marked")

    def _statements(self, found: Found, repair: bool) -> Sequence[Statement]:
        cell, given = found.cell, found.given
        if given and given.role == "locked":
            return statements_of(given.source) if given.is_code else ()
        if not (cell and self._is_own(found) and (cell.is_code or (given and given.is_code))):
            return ()
        code = self._hand_in.honest
        statements = statements_of(cell.source, repair)
        return [each._replace(source=code(each.source, self._files.notes)) for each in statements]

    def _answer_above(self, test: SourceCell) -> SourceCell | None:
        cells = self._template.cells
        above = reversed(cells[: cells.index(test)])
        return next((each for each in above if each.role in ("answer", "marked")), None)

    def _add_answers(self) -> None:
        into, names = self._into, self._hand_in.names
        modules = [text_of(c) for path, c in self._files.placed.items() if path.endswith(".py")]
        in_modules = [each for code in modules for each in statements_of(code, repair=True)]
        index = Dependencies([*in_modules, *self._own], frozenset())
        present = {each.given for each in self._cells if each.cell}
        has_tests = any(each.role == "test" for each in present if each)
        for cell in (each for each in self._template.cells if each.is_graded):
            name = names[cell]
            if cell.role != "test":
                into.written[name] = text = self._written(cell)
                if text and name in self._watched:
                    into.needs[name] = index.of(*words_in(text))
                continue
            into.needs[name] = index.of(*words_in(self._hand_in.tests[name]))
            if cell not in present and (self._answer_above(cell) not in present or not has_tests):
                into.unsure[name] = _NO_PLACE.fill(name=name)
        changed = (each for each in self._cells if self._is_own(each) and not each.is_untouched)
        into.attempted += any(bool(each.cell and each.cell.source.strip()) for each in changed)

    def _written(self, given: SourceCell) -> str | None:
        """A marked cell's answer, "" if it is blank, or None if there is no telling where it is."""
        places = [
            at for at in with_those_added(self._cells, given) if not self._cells[at].is_untouched
        ]
        places = [at for at in places if not (given.role == "task" and self._cells[at].given)]
        cells = [cell for at in places if (cell := self._cells[at].cell) and cell.source.strip()]
        if self._is_script:
            return None
        if not cells:
            is_there = any(each.given is given for each in self._cells)
            may_be_elsewhere = self._files.has_document or self._has_strays(given.is_code)
            return "" if is_there and given.role != "task" and not may_be_elsewhere else None
        if given.is_code or any(each.is_code for each in cells):
            self._watched[self._hand_in.names[given]] = places
        stub = self._hand_in.source.settings.text_stub
        text = "\n\n".join(
            each.source if each.is_code else each.source.replace(stub, "") for each in cells
        )
        return text.strip("\n") if text.strip() else ""

    def _has_strays(self, is_code: bool) -> bool:
        """Whether the student has written in a place that belongs to no marked question."""
        marked = (each for each in self._template.cells if each.role in ("marked", "task"))
        attached = {at for given in marked for at in with_those_added(self._cells, given)}
        for at, (cell, given, is_untouched) in enumerate(self._cells):
            is_free = not given or (given.role in ("plain", "locked") and not given.is_code)
            is_theirs = (
                cell and cell.source.strip() and not is_untouched and not (given and given.is_frame)
            )
            if (
                cell
                and is_free
                and is_theirs
                and at not in attached
                and (is_code or not cell.is_code)
            ):
                return True
        return False

    def _test(self, given: SourceCell) -> CheckStep:
        name, above = self._hand_in.names[given], self._answer_above(given)
        starters = {s.source for each in self._template.answers for s in statements_of(each.blank)}
        is_untouched = any(each.given is above and each.is_untouched for each in self._cells)
        is_blank = is_untouched and all(each.source in starters for each in self._into.needs[name])
        return CheckStep(name, test=json.dumps(self._hand_in.orders[name] | {"is_blank": is_blank}))

    def _moved_up(self) -> dict[int, list[Statement]]:
        """By the place of an untouched answer cell, what the student has written for it further down."""
        moved = {}
        for at, (_, given, is_untouched) in enumerate(self._cells):
            if given and is_untouched and given in self._template.answers:
                names = {n for s in statements_of(given.source) if not s.is_import for n in s.binds}
                tests = (
                    n
                    for n, f in enumerate(self._cells)
                    if n > at and f.given and f.given.role == "test"
                )
                added = (
                    each for each in self._cells[next(tests, len(self._cells)) :] if not each.given
                )
                below = [s for each in added for s in self._statements(each, True)]
                if any(each.binds & names for each in below):
                    moved[at] = Dependencies(below, frozenset()).of(*names)
        return moved

    def _lost_imports(self) -> list[Statement]:
        present = {each.source for found in self._cells for each in self._statements(found, False)}
        plain = (
            each.blank for each in self._template.cells if each.role == "plain" and each.is_code
        )
        return [
            s
            for code in plain
            for s in statements_of(code)
            if s.is_import and s.source not in present
        ]

    def steps(self, is_repaired: bool, first_cell: int) -> Iterator[Step]:
        """The steps of running it as nbgrader would, or with what is out of place put right."""
        moved = self._moved_up() if is_repaired else {}
        has_history = any(map(reads_history, self._own))
        for each in self._lost_imports() if is_repaired else ():
            yield CodeStep(each.source, first_cell, is_ours=True)
        for at, found in enumerate(self._cells):
            watching = [name for name, places in self._watched.items() if at in places]
            yield from (_WATCH for name in watching if at == self._watched[name][0])
            if found.given and found.given.role == "test":
                yield self._test(found.given)
            statements = [s for s in self._statements(found, is_repaired) if not s.syntax_error]
            if found.is_untouched:  # what follows a stub was never meant to run without an answer
                stubs = (
                    n for n, s in enumerate(statements, 1) if s.source.startswith("raise NotImpl")
                )
                statements = statements[: next(stubs, None)]
            text = found.cell.source if found.cell else ""
            for number, each in enumerate([*statements, *moved.get(at, ())], 1):
                is_last = number == len(statements) and not text.rstrip().endswith(";")
                is_shown = bool(watching or has_history) and is_last and each.is_expression
                is_ours = each.source in self._hand_in.given_statements
                yield CodeStep(each.source, first_cell + at, is_ours, is_shown)
            yield from (
                CheckStep(name, test=_OUTPUT) for name in watching if at == self._watched[name][-1]
            )
