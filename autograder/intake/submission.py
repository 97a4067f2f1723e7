"""A hand-in as the grader sees it: the student's code and words, and what had to be repaired."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from autograder.assignment import Assignment, Catalog, Verdict
from autograder.intake.dependencies import Dependencies
from autograder.intake.pictures import pictures_in
from autograder.intake.programs import Part, Program, steps_of
from autograder.intake.reading import Cell, Document, Foreign, Unreadable
from autograder.intake.statements import Statement, definitions_in, statements_in
from autograder.intake.stored import without_training
from autograder.intake.written import find_written
from mytorch.language import LANGUAGES, Text

_FENCED = re.compile(r"```[a-z]*\n(.*?)```", re.DOTALL)
_MARIMO = re.compile(r"\w+ = (?:marimo|mo)\.App\(")
_MOST_SYNTAX_ERRORS_NOTED = 5

_FROM_TEXT = Text("{name} was taken from a text cell.", "글 셀에서 가져온 답: {name}")
_MISPLACED = Text("{name} was found outside its own cell.", "원래 셀이 아닌 곳에서 찾은 답: {name}")
_OVERWRITTEN = Text(
    "A line stores the result of {name} under the same name.",
    "함수의 결과를 같은 이름에 대입하는 줄이 있습니다: {name}",
)


@dataclass
class Submission:
    language: str
    text: str
    """The digest of the lesson's text that the notebook was handed out with, if it says."""
    program: Program
    needs: dict[str, list[Statement]]
    """For each exercise, its answer and the helpers that it names."""
    attempted: int
    """How many questions have an answer, right or wrong; or, of several files, how many of those."""
    written: dict[str, str | None]
    pictures: dict[str, str]
    notes: list[Text]
    redefined: set[str]
    """The exercises whose names are given another value below their checks."""
    shown_as_passed: set[str]
    """Those for which the notebook was saved with a check's ✓."""
    setup_lines: frozenset[str]
    nested: dict[str, list[Statement]]
    """For each answer inside a function, a class or a branch, which may never run: what holds it."""
    in_marimo: set[str]
    """Those with an answer in a marimo notebook, which does not run here as it does there."""
    settled: dict[str, Verdict] = field(default_factory=dict)
    """The verdicts that need no run, as on the tests of a file that is missing."""
    unsure: dict[str, Text] = field(default_factory=dict)
    """By exercise, why a failure would prove nothing."""
    lacking: dict[str, list[str]] = field(default_factory=dict)
    """For each file that should have come and has not, the questions that depend on it."""
    has_strays: bool = False
    """Whether a file came that cannot be read or placed, and may be one of those."""

    def code_of(self, exercise: str) -> str:
        """An answer with its helpers, for people to read."""
        needs = self.needs[exercise]
        shown = needs + [each for each in self.nested.get(exercise, ()) if each not in needs]
        return "\n\n".join(each.source for each in shown if each.source not in self.setup_lines)


def _statements(assignment: Assignment, cell: str, repair: bool = True) -> tuple[Statement, ...]:
    return statements_in(cell, assignment.checker.conventions.modules, repair)


def _answers(statements: Iterable[Statement], assignment: Assignment) -> list[str]:
    """The exercises that the statements attempt, once for each. An untouched starter is no attempt."""
    return [
        name
        for each in statements
        if not each.is_placeholder
        for name in each.binds
        if name in assignment.exercises
        and each not in _statements(assignment, assignment.exercises[name].starter)
    ]


def _defined_anywhere(
    statements: Sequence[Statement], assignment: Assignment, is_marimo: bool
) -> tuple[set[str], dict[str, list[Statement]]]:
    """The exercises that are defined below the top level, and the statements that attempt each there.

    In a marimo notebook every level counts, as do the names that marimo gives a second definition.
    """
    if not (choices := "|".join(map(re.escape, assignment.exercises))):
        return set(), {}
    names = re.compile(rf"_?({choices})(?:_\d+)?" if is_marimo else f"({choices})")
    starters = [d for q in assignment.exercises.values() for d in definitions_in(q.starter, names)]
    functions = {each.name for each in starters if each.is_callable}
    untouched = {"", *(each.text for each in starters)}
    defined, attempts = set[str](), dict[str, list[Statement]]()
    for statement in statements:
        for each in definitions_in(statement.source, names):
            # A variable inside one answer may well have the name of another, which is a function.
            if (each.is_nested or is_marimo) and (each.is_callable or each.name not in functions):
                defined.add(each.name)
                if each.text not in untouched and statement not in attempts.get(each.name, ()):
                    attempts.setdefault(each.name, []).append(statement)
    return defined, attempts


def _code_in(cell: Cell, assignment: Assignment) -> tuple[Statement, ...]:
    """The statements of a code cell, or of a student's text cell that names an exercise."""
    if cell.is_code:
        return _statements(assignment, cell.source)
    is_ours = cell.source in assignment.own_text
    if is_ours or not any(name in cell.source for name in assignment.exercises):
        return ()
    return _statements(assignment, "\n".join(_FENCED.findall(cell.source)) or cell.source)


def _parts_with_code(document: Document, assignment: Assignment, notes: list[Text]) -> list[Part]:
    """The code cells, and the text cells that hold an answer which no code cell has."""
    every = [Part(cell, _code_in(cell, assignment)) for cell in document.cells]
    in_code = set(_answers((s for cell, code in every if cell.is_code for s in code), assignment))
    keys, parts = {cell.key for cell in document.cells}, []
    for cell, code in every:
        answers = set(_answers(code, assignment))
        if cell.is_code:
            parts.append(Part(cell, code))
            for name in sorted(answers):
                own_cell = assignment.exercises[name].answer_cell
                if own_cell in keys and own_cell != cell.key:
                    notes.append(_MISPLACED.fill(name=name))
        elif only_here := sorted(answers - in_code):
            new = [s for s in code if in_code.isdisjoint(_answers([s], assignment))]
            parts.append(Part(cell, new))
            notes += [_FROM_TEXT.fill(name=name) for name in only_here]
    return parts


def _repaired(document: Document, assignment: Assignment, notes: list[Text]) -> list[Part]:
    """The notebook's code, without the statements that would overwrite an answer by accident."""
    parts = _parts_with_code(document, assignment, notes)
    answered = set(_answers((s for part in parts for s in part.statements), assignment))

    def is_kept(statement: Statement) -> bool:
        names = statement.binds & answered
        for name in names:
            if re.match(rf"{name} *= *{name}\(", statement.source):
                notes.append(_OVERWRITTEN.fill(name=name))
                return False
        return not names or bool(_answers([statement], assignment))  # a starter left below it

    return [Part(cell, list(filter(is_kept, code))) for cell, code in parts]


@lru_cache(maxsize=4)
def _our_statements(assignment: Assignment) -> frozenset[str]:
    return frozenset(
        s.source for cell in assignment.demonstrations for s in _statements(assignment, cell)
    )


def _program(document: Document, repaired: list[Part], assignment: Assignment) -> Program:
    """The steps of running the notebook as it was written, and as it was repaired."""
    runnable = [Part(cell, [s for s in code if not s.syntax_error]) for cell, code in repaired]
    runnable = without_training(runnable, assignment)
    if len(document.cells) == 1:  # a script that does not say where its cells were
        parts = [Part(Cell(True, s.source), [s]) for part in runnable for s in part.statements]
        return Program(steps_of(parts, assignment, _our_statements(assignment)))
    as_written = [
        Part(cell, _statements(assignment, cell.source, repair=False))
        for cell in document.cells
        if cell.is_code and (cell.source.strip() or cell.key)
    ]
    as_written, ours = without_training(as_written, assignment), assignment.demonstrations
    return Program(steps_of(as_written, assignment, ours), steps_of(runnable, assignment, ours))


def _redefined(repaired: list[Part], assignment: Assignment) -> set[str]:
    """The exercises whose names are bound again below their test cells."""
    checked, found = set[str](), set[str]()
    for cell, statements in repaired:
        found.update(*(each.binds & checked for each in statements))
        if cell.key in assignment.tested_by:
            checked.add(assignment.tested_by[cell.key])
    return found


def _notes_on_code(statements: list[Statement], assignment: Assignment) -> Iterator[Text]:
    for name, count in Counter(_answers(statements, assignment)).items():
        if count > 1:
            yield Text(
                "{name} is defined {n} times; it is tried at its check, and at the end.",
                "{n}번 정의되어, 검사 셀의 위치와 노트북 끝에서 각각 채점했습니다: {name}",
            ).fill(name=name, n=count)
    errors = [each.syntax_error for each in statements if each.syntax_error]
    for error in errors[:_MOST_SYNTAX_ERRORS_NOTED]:
        yield Text(
            "A statement was skipped for a syntax error: {error}",
            "문법 오류가 있는 문장을 건너뛰었습니다: {error}",
        ).fill(error=error)
    test_call = assignment.checker.conventions.test_call
    if any(test_call in each.binds and not each.is_import for each in statements):
        yield Text(
            "The notebook redefines check; the course's own checks were used.",
            "노트북에서 check를 다시 정의했지만, 원래의 검사로 채점했습니다.",
        )


def _notes_on_cells(cells: list[Cell], assignment: Assignment) -> Iterator[Text]:
    conventions, counts = assignment.checker.conventions, Counter(cell.key for cell in cells)
    call = conventions.test_call
    tests = {key: f'{call}("{name}")' for key, name in assignment.tested_by.items()}
    is_each_there_once = all(counts[key] == 1 for key in (*tests, conventions.setup_cell))
    is_each_unedited = all(cell.source.startswith(tests.get(cell.key, "")) for cell in cells)
    if not counts.keys() & tests.keys():
        yield Text(
            "The cells have no labels; answers were found by the names that they define.",
            "셀에 표식이 없어, 정의된 이름으로 답을 찾았습니다.",
        )
    elif not (is_each_there_once and is_each_unedited):
        yield Text(
            "A set-up or test cell was deleted, copied or edited; the course's own were used.",
            "준비 셀이나 검사 셀이 삭제, 복사 또는 수정되어 원래의 것으로 채점했습니다.",
        )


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


def _may_hold_an_answer(document: Document, assignment: Assignment, other: str | None) -> bool:
    """Whether any text looks like the definition of an exercise that the `other` lesson lacks."""
    shared = assignment.catalog.exercise_names(other) if other else set()
    choices = "|".join(map(re.escape, assignment.exercises.keys() - shared))
    pattern = re.compile(rf"\b(?:(?:def|class) +(?:{choices})\b|(?:{choices}) *=(?!=))")
    return bool(choices) and any(pattern.search(cell.source) for cell in document.cells)


def _require_lesson(document: Document, names: set[str], assignment: Assignment) -> None:
    """Raises `Unreadable` unless the document, which defines these names, holds this lesson's exercises."""
    defined = names & assignment.exercises.keys()
    if document.lesson == assignment.lesson:
        if assignment.exercises and not defined:
            raise Unreadable(
                Text(
                    "The notebook has lost all its answer cells.",
                    "노트북에 답안 셀이 하나도 없습니다.",
                )
            )
        return
    # Two lessons may share names, so those alone do not outweigh a label.
    is_labelled = document.lesson in assignment.catalog.names()
    shared = assignment.catalog.exercise_names(document.lesson or "") if is_labelled else set()
    if defined - shared and 2 * len(defined) >= len(assignment.exercises):
        return
    found = lesson_of(document, assignment.catalog)
    if defined and found == assignment.lesson:
        return
    what = Text("It has no answers", "답이 들어 있지 않습니다")
    if other := None if found == assignment.lesson else found:
        what = Text("It is lesson {found}", "이 파일의 수업: {found}").fill(found=other)
    message = Text(
        "The file is not a notebook of {lesson}. {what}.",
        "{lesson} 수업의 노트북이 아닙니다. {what}.",
    )
    is_own = defined and defined == assignment.exercises.keys()
    kind = Unreadable if is_own or _may_hold_an_answer(document, assignment, other) else Foreign
    raise kind(message.fill(lesson=assignment.lesson, what=what))


def read_submission(document: Document, assignment: Assignment) -> Submission:
    """Finds a lesson's answers in a document, and notes whatever was out of place."""
    notes, conventions = list(document.notes), assignment.checker.conventions
    repaired = _repaired(document, assignment, notes)
    statements = [each for part in repaired for each in part.statements]
    is_marimo = any(_MARIMO.match(each.source) for each in statements)
    defined, nested = _defined_anywhere(statements, assignment, is_marimo)
    _require_lesson(document, defined.union(*(each.binds for each in statements)), assignment)
    answered = {*nested, *(() if is_marimo else _answers(statements, assignment))}
    if document.lesson and document.lesson != assignment.lesson:
        message = Text(
            "The notebook is labelled {lesson}, but has this lesson's answers.",
            "다른 수업({lesson})의 노트북이지만 이 수업의 답이 들어 있습니다.",
        )
        notes.append(message.fill(lesson=document.lesson))
    notes += _notes_on_code(statements, assignment)
    notes += _notes_on_cells(document.cells, assignment)
    written = {
        name: find_written(document, q, assignment) for name, q in assignment.written.items()
    }
    not_found = Text(
        "The written answer {name} was not found; look in the file as handed in.",
        "서술형 답안을 찾지 못했습니다. 제출된 파일을 확인하세요: {name}",
    )
    notes += [not_found.fill(name=name) for name, text in written.items() if text is None]
    dependencies = Dependencies(statements, conventions.provided)
    passed = {cell.key for cell in document.cells if cell.shows_a_pass}
    return Submission(
        language=_language(document, conventions.korean_sign),
        text=document.edition,
        program=_program(document, repaired, assignment),
        needs={name: dependencies.of(name) for name in assignment.exercises},
        attempted=len(answered) + sum(map(bool, written.values())),
        written=written,
        pictures=pictures_in(written.values(), document.pictures),
        notes=list(dict.fromkeys(notes)),
        redefined=_redefined(repaired, assignment),
        shown_as_passed={name for key, name in assignment.tested_by.items() if key in passed},
        setup_lines=conventions.setup_lines,
        nested=nested,
        in_marimo=set(nested) if is_marimo else set(),
    )
