"""What the grader knows of a lesson: its questions, and the `Checker` that tests them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from autograder.base.errors import CourseError
from autograder.base.notebooks import METADATA_KEY, field_of, key_of, source_of
from mytorch.language import Text

if TYPE_CHECKING:
    from autograder.intake.submission import Submission

IMPORTED_SETTINGS = "assignment.toml"
"""The file that makes a folder a lesson in another format than ours."""

Failure = Literal[
    "blank", "value", "shape", "dtype", "type", "mutated", "aliasing", "rule",
    "error", "timeout", "memory", "crash", "accuracy",
]  # fmt: skip


@dataclass(frozen=True)
class Verdict:
    """What a `Checker` says of one answer."""

    name: str
    failure: Failure | None = None
    """None for a pass."""
    summary: Text = Text("", "")  # noqa: RUF009 - a tuple
    advice: Text | None = None
    mistake: str | None = None
    """The name of the common mistake that was recognised."""
    inputs: dict[str, Any] = field(default_factory=dict)
    """A failing input, by parameter: the task's example, or else the smallest."""
    outputs: dict[str, Any] = field(default_factory=dict)
    """What was "expected", and what it "got", where showing them helps."""
    hidden: bool = False
    """Whether only a hidden case failed. Its values are then left out."""
    tried: int = 0
    is_example: bool = False
    printed: str = ""
    """By the answer, on that input."""
    about: Literal["result", "input kept", "input changed"] = "result"
    """What the `outputs` are of."""
    note: Text | None = None
    """Why the grader and the notebook may disagree."""
    is_refused: bool = False
    """Whether that is something which the runner does not allow."""
    is_untried: bool = False
    """Whether it needs the plan's fallback library, which is not installed."""
    is_on_fallback: bool = False
    """Whether it needed that library, and was run on it."""
    share: float = 0
    """Of the points, for a failed answer to an exercise that gives partial credit."""
    credit: Text | None = None
    """What that share is for."""
    is_sealed: bool = False
    """Whether its check knows too little for a pass to promise points, as in an exam."""
    revealed: Verdict | None = None
    """The same with what it keeps from the student: a hidden input, or a prediction's answer."""
    for_marker: Verdict | None = None
    """The same with what a student never sees, such as a hidden test's code."""
    score: float | None = None
    """The points of a failed answer, where its test states them. They count in place of `share`."""
    pictures: Sequence[str] = ()
    """What it has plotted, as data URLs."""
    accuracy: float | None = None
    """Of a trained model, from 0 to 1. The class is ranked by it."""

    @property
    def passed(self) -> bool:
        return self.failure is None

    def earned(self, points: float) -> float:
        if self.passed:
            return points
        return round(points * self.share, 2) if self.score is None else self.score


class Allowance(NamedTuple):
    """What an assignment's code may use beyond the runner's usual limits."""

    memory_bytes: int = 0
    disk_bytes: int = 0
    files: int = 0
    seconds: float = 0
    """For all of a hand-in's steps together."""
    threads: bool = False


class Plan(NamedTuple):
    """What the student's process is told. It holds the inputs, and never a result or the seed."""

    observer: str
    """The `runner.kernel.Observer` that works there, as "module:class"."""
    library: str
    """The package that the answers run on."""
    fallback: str | None
    """Another one, for an answer that needs more than the first has."""
    requests: Mapping[str, Any]
    """By exercise, what to ask of its answer, as JSON."""
    seconds: Mapping[str, float]
    """For the exercises that have a time limit of their own."""
    files: Mapping[str, bytes]
    """What the working folder starts with."""
    secrets: Sequence[Path]
    """What the student's code must not read."""
    packages: tuple[str, ...]
    """The checker's code, of which another machine must have the same."""
    unshipped: tuple[str, ...]
    """Packages within those that hold answers, and are left out of the sandbox."""
    portable: tuple[str, ...]
    """The libraries that run in the sandbox."""
    known_answer: tuple[str, str]
    """Code that a sound runner runs to its end, and the message of the error that it ends in."""
    options: Mapping[str, Any] = {}
    """The observer's keyword arguments, as JSON."""
    allowance: Allowance = Allowance()


class Conventions(NamedTuple):
    """What a checker's notebooks hold beside the answers."""

    provided: frozenset[str]
    """The names that the runner defines, whatever became of the set-up cell."""
    modules: frozenset[str]
    """Those of them that are libraries, so that naming a part of one is like an import."""
    setup_cell: str
    setup_lines: frozenset[str]
    """Statements of that cell that are not worth showing with an answer."""
    korean_sign: str
    """Code that only a Korean notebook has, for a file that has lost its metadata."""
    test_call: str
    """The function that a test cell calls with the exercise's name."""
    other_calls: tuple[str, ...]
    """Functions that only help the student, and are not run."""
    stored: frozenset[str] = frozenset()
    """The answers that hold a result as text, such as trained weights. What made them is not run."""


class LibraryNotes(NamedTuple):
    """A checker's words for a library that is missing, and for its fallback."""

    not_installed: Text
    fell_back: Text
    could_not_fall_back: Text


class Checker(Protocol):
    """The only part that knows how an assignment's exercises are tested."""

    libraries: tuple[str, ...]
    """What the answers can run on. The first is the default."""

    @property
    def conventions(self) -> Conventions: ...

    @property
    def notes(self) -> LibraryNotes: ...

    @property
    def program(self) -> str:
        """The program's version, a plus sign, and a digest of the checker's own code."""

    def using(self, seed: str | None, library: str) -> Checker:
        """The same checks, with this seed's hidden cases, on this library."""

    def plan(self) -> Plan:
        """Makes the requests for the student's process."""

    def judge(self, name: str, report: Any) -> Verdict:
        """The verdict on what the observer reported of an answer. The report may be forged."""

    def judge_error(self, name: str, report: Any) -> Verdict | None:
        """The verdict on an answer whose statement raised. None if that was only its stub."""

    def as_text(self, verdict: Verdict) -> str: ...

    def as_html(self, verdict: Verdict) -> str: ...


class RubricItem(NamedTuple):
    points: float
    text: Text
    is_removed: bool = False
    """A class's own item keeps its place when it is removed, since marks name items by their places."""


class Rubric(NamedTuple):
    model_answer: Text
    """With the rubric, if that is in prose."""
    items: tuple[RubricItem, ...]


class Question(NamedTuple):
    """One thing that earns points: an exercise, which is tested, or a written question."""

    name: str
    points: float
    task: Text
    """Its text, from its heading on."""
    answer_cell: str
    test_cell: str | None
    """None if a person marks it."""
    starter: str
    """What the answer cell holds as it is handed out."""
    is_starred: bool = False
    """Whether it goes further, so that a class may leave it out of the grade."""
    between: Sequence[tuple[str, str]] = ()
    """For a written question, in each language: its last line, and the first after the answer."""
    is_code: bool = False
    """For a written question, whether its answer is code."""


class HandInFormat(Protocol):
    """How an assignment that says which files it takes finds them in a hand-in, and reads them."""

    @property
    def wanted(self) -> Sequence[str]:
        """The paths of those files, as they are handed out."""

    def place_of(self, path: str, content: bytes) -> str | None:
        """Which of the `wanted` a student's file is, if any."""

    def is_given(self, content: bytes) -> bool:
        """Whether a file is one that students get, as they get it."""

    def helpers_among(self, files: Mapping[str, bytes]) -> set[str]:
        """The student's own modules that their other files import, however like a wanted one they look."""

    def read(self, files: Mapping[str, bytes]) -> Submission:
        """Reads the files of one attempt, by the paths that the student gave them."""

    def model(self) -> Submission: ...


class Catalog(Protocol):
    """The lessons that a class can have."""

    def names(self) -> list[str]: ...

    def is_own(self, lesson: str) -> bool:
        """Whether it is the instructor's, and not one that came with the program."""

    def exercise_names(self, lesson: str) -> set[str]: ...

    def assignment(self, wanted: str) -> Assignment:
        """Finds a lesson by its name, its number or its word."""

    def graded(self, wanted: str) -> Assignment:
        """The same, but it refuses a lesson that has no points."""


@dataclass(frozen=True, eq=False)
class Assignment:
    """One lesson as something to be graded."""

    lesson: str
    title: Text
    questions: Sequence[Question]
    """In the notebook's order."""
    checker: Checker
    catalog: Catalog
    blank: Mapping[str, dict[str, Any]]
    """The notebook that students get, by language."""
    solved: bytes
    """The notebook with the model answers. The student's kit has none, and so no `rubrics`."""
    rubrics: Mapping[str, Rubric]
    demonstrations: frozenset[str]
    """The text of the code cells that only show something."""
    pictures: Mapping[str, str]
    """As data URLs, by what the text calls them."""
    materials: Mapping[str, bytes]
    """The files that go out with it, by their names."""
    is_graded: bool
    hand_in: HandInFormat | None = None
    """None for a lesson that is handed in as one notebook of ours."""

    def __getitem__(self, name: str) -> Question:
        return (self.exercises | self.written)[name]

    @cached_property
    def exercises(self) -> dict[str, Question]:
        return {each.name: each for each in self.questions if each.test_cell}

    @cached_property
    def written(self) -> dict[str, Question]:
        return {each.name: each for each in self.questions if not each.test_cell}

    @cached_property
    def tested_by(self) -> dict[str, str]:
        """The name of the exercise that each test cell tests."""
        return {each.test_cell: each.name for each in self.questions if each.test_cell}

    @cached_property
    def points(self) -> dict[str, float]:
        """The maximum of each question."""
        return {each.name: each.points for each in self.questions}

    @cached_property
    def texts(self) -> list[str]:
        """The digests of its text in each language, which the students' notebooks bear."""
        found = (
            field_of(each, "metadata", METADATA_KEY, "edition") for each in self.blank.values()
        )
        return sorted(set(filter(None, found)))

    @cached_property
    def starred(self) -> frozenset[str]:
        return frozenset(each.name for each in self.questions if each.is_starred)

    @cached_property
    def own_text(self) -> frozenset[str]:
        """The text cells that the lesson came with, in either language."""
        cells = (cell for notebook in self.blank.values() for cell in notebook["cells"])
        return frozenset(source_of(cell) for cell in cells if cell["cell_type"] == "markdown")

    @cached_property
    def cell_keys(self) -> frozenset[str]:
        return frozenset(map(key_of, self.blank["en"]["cells"]))


def lesson_named(
    wanted: str, names: Sequence[str], is_own: Callable[[str], bool], advice: str = ""
) -> str:
    """A lesson's full name, from that name, its number or its word. An instructor's own comes first."""
    if wanted in names:
        return wanted
    parts = {name: name.partition("-") for name in names}
    matches = [
        n for n, (number, _, word) in parts.items() if wanted.zfill(2) == number or wanted == word
    ]
    if len(matches := list(filter(is_own, matches)) or matches) == 1:
        return matches[0]
    message = Text(
        "There is no lesson {wanted!r}. Choose from: {names}",
        "찾을 수 없는 수업입니다: {wanted!r}. 가능한 수업: {names}",
    )
    raise CourseError(
        message(wanted=wanted, names=", ".join(matches or names)) + ("" if matches else advice)
    )


def require_points(assignment: Assignment) -> Assignment:
    if not assignment.is_graded:
        message = Text("{lesson} is not a graded lesson.", "채점하지 않는 수업입니다: {lesson}")
        raise CourseError(message(lesson=assignment.lesson))
    return assignment
