"""A hand-in as the grader sees it: the student's code and words, and what had to be repaired."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from autograder.assignment import Assignment, Catalog
from autograder.intake.dependencies import Dependencies
from autograder.intake.programs import Part, Program, Step, steps_of
from autograder.intake.reading import Cell, Document, Unreadable
from autograder.intake.statements import Statement, statements_in
from autograder.intake.written import find_written, pictures_in
from mytorch.language import LANGUAGES, Text

_FENCED = re.compile(r"```[a-z]*\n(.*?)```", re.DOTALL)


@dataclass
class Submission:
    language: str
    program: Program
    needs: dict[str, list[Statement]]
    """For each exercise, its answer and the helpers that it names."""
    attempted: int
    written: dict[str, str | None]
    pictures: dict[str, str]
    notes: list[Text]
    redefined: set[str]
    """The exercises whose names are given another value below their checks."""
    shown_as_passed: set[str]
    """Those for which the notebook was saved with a check's ✓."""
    setup_lines: frozenset[str]

    def code_of(self, exercise: str) -> str:
        """An answer with its helpers, for people to read."""
        return "\n\n".join(
            each.source for each in self.needs[exercise] if each.source not in self.setup_lines
        )


def _statements(assignment: Assignment, cell: str, repair: bool = True) -> tuple[Statement, ...]:
    return statements_in(cell, assignment.checker.conventions.modules, repair)


def _is_starter(statement: Statement, name: str, assignment: Assignment) -> bool:
    return statement.is_placeholder or statement in _statements(
        assignment, assignment.exercises[name].starter
    )


def _answers(statement: Statement, assignment: Assignment) -> set[str]:
    """The exercises that a statement has a go at."""
    names = statement.binds & assignment.exercises.keys()
    return {name for name in names if not _is_starter(statement, name, assignment)}


def _code_of(cell: Cell, assignment: Assignment) -> tuple[Statement, ...]:
    if cell.is_code:
        return _statements(assignment, cell.source)
    if cell.source in assignment.own_text or not any(
        name in cell.source for name in assignment.exercises
    ):
        return ()
    return _statements(assignment, "\n".join(_FENCED.findall(cell.source)) or cell.source)


def _repaired(document: Document, assignment: Assignment, notes: list[Text]) -> list[Part]:
    cells = [(cell, _code_of(cell, assignment)) for cell in document.cells]
    in_code = {
        name
        for cell, code in cells
        if cell.is_code
        for s in code
        for name in _answers(s, assignment)
    }
    parts = []
    keys = {cell.key for cell in document.cells}
    for cell, code in cells:
        answers = {name for statement in code for name in _answers(statement, assignment)}
        if cell.is_code:
            parts.append(Part(cell, code))
        elif answers - in_code:
            parts.append(Part(cell, [s for s in code if not _answers(s, assignment) & in_code]))
            notes += [
                Text("{name} was taken from a text cell.", "글 셀에서 가져온 답: {name}").fill(
                    name=name
                )
                for name in sorted(answers - in_code)
            ]
        notes += [
            Text(
                "{name} was found outside its own cell.", "원래 셀이 아닌 곳에서 찾은 답: {name}"
            ).fill(name=name)
            for name in sorted(answers)
            if cell.is_code
            and cell.key != (own := assignment.exercises[name].answer_cell)
            and own in keys
        ]
    answered = in_code.union(*(_answers(s, assignment) for p in parts for s in p.statements))
    return [
        Part(cell, [s for s in code if not _is_accident(s, answered, assignment, notes)])
        for cell, code in parts
    ]


def _is_accident(
    statement: Statement, answered: set[str], assignment: Assignment, notes: list[Text]
) -> bool:
    """Whether it would replace an answer without being one."""
    if not (names := statement.binds & answered):
        return False
    if own := [n for n in names if re.match(rf"{n} *= *{n}\(", statement.source)]:
        message = Text(
            "A line stores the result of {name} under the same name.",
            "함수의 결과를 같은 이름에 대입하는 줄이 있습니다: {name}",
        )
        notes.append(message.fill(name=own[0]))
    return bool(own) or not _answers(statement, assignment)  # as the untouched starter


@lru_cache(maxsize=4)
def _our_statements(assignment: Assignment) -> frozenset[str]:
    return frozenset(
        s.source for cell in assignment.demonstrations for s in _statements(assignment, cell)
    )


def _program(document: Document, repaired: list[Part], assignment: Assignment) -> Program:
    def steps(parts: list[Part], known: frozenset[str]) -> list[Step]:
        return steps_of(parts, assignment, [part.cell.source.strip() in known for part in parts])

    runnable = [Part(cell, [s for s in code if not s.syntax_error]) for cell, code in repaired]
    if len(document.cells) == 1:  # a script that does not say where its cells were
        parts = [Part(Cell(True, s.source), [s]) for part in runnable for s in part.statements]
        return Program(steps(parts, _our_statements(assignment)))
    cells = [cell for cell in document.cells if cell.is_code and (cell.source.strip() or cell.key)]
    return Program(
        steps(
            [Part(cell, _statements(assignment, cell.source, repair=False)) for cell in cells],
            assignment.demonstrations,
        ),
        steps(runnable, assignment.demonstrations),
    )


def _redefined(repaired: list[Part], assignment: Assignment) -> set[str]:
    checked, found = set[str](), set[str]()
    for cell, statements in repaired:
        found.update(*(each.binds & checked for each in statements))
        if cell.key in assignment.tested_by:
            checked.add(assignment.tested_by[cell.key])
    return found


def _notes_on(
    statements: list[Statement], document: Document, assignment: Assignment
) -> list[Text]:
    notes, conventions = [], assignment.checker.conventions
    counts = Counter(name for statement in statements for name in _answers(statement, assignment))
    notes += [
        Text(
            "{name} is defined {n} times; it is tried at its check, and at the end.",
            "{n}번 정의되어, 검사 셀의 위치와 노트북 끝에서 각각 채점했습니다: {name}",
        ).fill(name=name, n=n)
        for name, n in counts.items()
        if n > 1
    ]
    notes += [
        Text(
            "A statement was skipped for a syntax error: {error}",
            "문법 오류가 있는 문장을 건너뛰었습니다: {error}",
        ).fill(error=s.syntax_error)
        for s in statements
        if s.syntax_error
    ][:5]
    if any(conventions.test_call in s.binds and not s.is_import for s in statements):
        notes.append(
            Text(
                "The notebook redefines check; the course's own checks were used.",
                "노트북에서 check를 다시 정의했지만, 원래의 검사로 채점했습니다.",
            )
        )
    keys = Counter(cell.key for cell in document.cells)
    tests = {
        key: f'{conventions.test_call}("{name}")' for key, name in assignment.tested_by.items()
    }
    if not keys.keys() & tests.keys():
        notes.append(
            Text(
                "The cells have no labels; answers were found by the names that they define.",
                "셀에 표식이 없어, 정의된 이름으로 답을 찾았습니다.",
            )
        )
    elif any(keys[key] != 1 for key in (*tests, conventions.setup_cell)) or any(
        not cell.source.startswith(tests.get(cell.key, "")) for cell in document.cells
    ):
        notes.append(
            Text(
                "A set-up or test cell was deleted, copied or edited; the course's own were used.",
                "준비 셀이나 검사 셀이 삭제, 복사 또는 수정되어 원래의 것으로 채점했습니다.",
            )
        )
    return notes


def _language(document: Document, korean_sign: str) -> str:
    if document.language in LANGUAGES:
        return document.language
    return "ko" if any(korean_sign in cell.source for cell in document.cells) else "en"


def lesson_of(document: Document, course: Catalog) -> str | None:
    """The lesson that a file says it is or, failing that, the one whose exercises it names most."""
    lessons = course.names()
    if document.lesson in lessons:
        return document.lesson
    words = {word for cell in document.cells for word in re.findall(r"\w+", cell.source)}
    scores = {lesson: len(words & course.exercise_names(lesson)) for lesson in lessons}
    best = max(lessons, key=scores.__getitem__)
    return best if scores[best] else None


def read_submission(document: Document, assignment: Assignment) -> Submission:
    notes = list(document.notes)
    repaired = _repaired(document, assignment, notes)
    statements = [each for part in repaired for each in part.statements]
    answered = {name for statement in statements for name in _answers(statement, assignment)}
    defined = {name for s in statements for name in s.binds & assignment.exercises.keys()}
    if document.lesson != assignment.lesson:
        found = lesson_of(document, assignment.catalog)
        if not defined or (
            found != assignment.lesson and 2 * len(defined) < len(assignment.exercises)
        ):
            what = (
                Text("It is lesson {found}", "이 파일의 수업: {found}").fill(found=found)
                if found not in (None, assignment.lesson)
                else Text("It has no answers", "답이 들어 있지 않습니다")
            )
            raise Unreadable(
                Text(
                    "The file is not a notebook of {lesson}. {what}.",
                    "{lesson} 수업의 노트북이 아닙니다. {what}.",
                ).fill(lesson=assignment.lesson, what=what)
            )
        if document.lesson:
            notes.append(
                Text(
                    "The notebook is labelled {lesson}, but has this lesson's answers.",
                    "다른 수업({lesson})의 노트북이지만 이 수업의 답이 들어 있습니다.",
                ).fill(lesson=document.lesson)
            )
    elif assignment.exercises and not defined:
        raise Unreadable(
            Text(
                "The notebook has lost all its answer cells.", "노트북에 답안 셀이 하나도 없습니다."
            )
        )
    notes += _notes_on(statements, document, assignment)
    written = {
        question.name: find_written(document, question, assignment)
        for question in assignment.written.values()
    }
    notes += [
        Text(
            "The written answer {name} was not found; look in the file as handed in.",
            "서술형 답안을 찾지 못했습니다. 제출된 파일을 확인하세요: {name}",
        ).fill(name=name)
        for name, text in written.items()
        if text is None
    ]
    conventions = assignment.checker.conventions
    dependencies, program = (
        Dependencies(statements, conventions.provided),
        _program(document, repaired, assignment),
    )
    return Submission(
        _language(document, conventions.korean_sign),
        program,
        {name: [statements[at] for at in dependencies.of([name])] for name in assignment.exercises},
        len(answered) + sum(map(bool, written.values())),
        written,
        {key: document.pictures[key] for key in pictures_in(written.values(), document.pictures)},
        list(dict.fromkeys(notes)),
        _redefined(repaired, assignment),
        {
            assignment.tested_by[c.key]
            for c in document.cells
            if c.shows_a_pass and c.key in assignment.tested_by
        },
        conventions.setup_lines,
    )
