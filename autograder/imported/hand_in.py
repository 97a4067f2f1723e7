"""Finds an imported lesson's files among those that a student has handed in, however they are named."""

import base64
import contextlib
import json
import keyword
import posixpath
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from autograder.assignment import Question, Rubric
from autograder.base.files import digest
from autograder.imported.code import defined_in, imported_words, text_of, without_false_equality
from autograder.imported.source import Source
from autograder.intake.programs import SetUpStep
from autograder.intake.reading import Foreign, Unreadable, read_document
from autograder.intake.submission import Submission
from mytorch.language import Text

FALSE_EQUALITY = Text(
    "An object that would equal anything was made an ordinary one.",
    "무엇과 비교해도 같다고 답하는 객체를 보통 객체로 바꿔 채점했습니다.",
)
_RENAMED = Text(
    "{path} was taken as {place}.", "{path} 파일을 다음 파일로 보고 채점했습니다: {place}"
)
_MISSING = Text("{place} is missing.", "제출물에서 빠진 파일: {place}")
_STRAYS = Text("Not graded: {paths}", "채점하지 않은 파일: {paths}")
_NOTHING = Text(
    "It has none of the files of {lesson} ({wanted}). It has: {paths}",
    "{lesson} 수업의 파일({wanted})이 하나도 없습니다. 들어 있는 파일: {paths}",
)
_LEFT_OUT = Text(
    "{path} could not be used: it has the name of another module, or is too large. "
    "The answer may be right: a person must look at it.",
    "{path} 파일은 다른 모듈과 이름이 같거나 너무 커서 쓰지 못했습니다. 맞는 답일 수 있으므로 사람이 확인해야 합니다.",
)
_TOO_LARGE = Text(
    "{place} is over the lesson's disk_mb of {most:g}.",
    "{place} 파일이 수업의 disk_mb 한도({most:g})를 넘습니다.",
)
# With one of these, a hand-in would change how it is tested.
_STEERING = re.compile(
    r"conftest\.py|\w+customize\.py|\.?pytest\.\w+|(tox|setup|pyproject)\.\w+|.*\.(pth|pyc|so|pyd)"
)
_DOCUMENT = re.compile(r"(?i).*\.(txt|md|pdf|docx?|hwpx?|odt|rtf|html?|jpe?g|heic)")
_MOST_EXTRAS, _MOST_EXTRA_BYTES = 100, 16 * 2**20
_LONGEST_NAME = 59  # a cell's id may have 64 characters, with what we add


def encoded(files: Mapping[str, bytes]) -> dict[str, str]:
    return {path: base64.b64encode(content).decode() for path, content in files.items()}


def question_names(choices: Sequence[Sequence[str]]) -> list[str]:
    """A name for each question that is fit for a cell's id: the first of its choices that no other has."""
    tidy = [[re.sub(r"[^\w-]+", "-", name).strip("-") for name in each] for each in choices]
    names = []
    for own, given in zip(tidy, choices, strict=True):
        name = next((n for n in own if n and sum(n in other for other in tidy) == 1), "")
        is_fit = 0 < len(name) <= _LONGEST_NAME
        names.append(
            name if is_fit else f"{own[0][: _LONGEST_NAME - 7]}-{digest(given[-1].encode())[:6]}"
        )
    return names


def cell_for_test(name: str) -> str:
    """The id under which nbgrader's gradebook has a test's points."""
    return f"{name}_pts"


def is_named_like(path: str, place: str) -> bool:
    """Whether a file has a wanted one's name, with whatever a browser, an LMS or a student has added."""
    stem, suffix = posixpath.splitext(posixpath.basename(place).casefold())
    name = posixpath.basename(path).casefold()
    pattern = (
        rf"(?<![a-z]){re.escape(stem)}(?![a-z\d]).*{re.escape(suffix)}(\.txt|\.json|의 사본)?$"
    )
    return bool(re.search(pattern, name))


def _shared_ending(path: str, place: str) -> int:
    pairs = zip(reversed(path.split("/")), reversed(place.split("/")), strict=False)
    return next(
        (at for at, (a, b) in enumerate([*pairs, ("", "?")]) if a.casefold() != b.casefold())
    )


def _stem(path: str) -> str:
    return posixpath.basename(path).removesuffix(".py")


def _imports_of(path: str, content: bytes) -> set[str]:
    if path.endswith(".py"):
        return imported_words(text_of(content))
    with contextlib.suppress(Unreadable):
        cells = read_document(content).cells if ".ipynb" in path.lower() else []
        return imported_words("\n".join(each.source for each in cells if each.is_code))
    return set()


def _homes_of(path: str, folders: Mapping[str, str], imports: Iterable[str]) -> set[str]:
    """Where a student's own file belongs, given where the folders of their wanted files do.

    A module that has been renamed on its way also gets the name by which it is imported.
    """
    round_it = (each for each in folders if path.startswith(each))
    nearest = max(round_it, key=len, default="")
    homes = {folders.get(nearest, "") + path.removeprefix(nearest)}
    if path.endswith(".py"):
        homes |= {path.removeprefix(nearest)}
        names = [f"{each}.py" for each in imports if is_named_like(path, f"{each}.py")]
        if names and _stem(path) not in imports:
            return {posixpath.join(posixpath.dirname(each), max(names, key=len)) for each in homes}
    return homes


@dataclass
class Sorted:
    """A hand-in's files, by what they are."""

    placed: dict[str, bytes] = field(default_factory=dict)
    """By the paths of the wanted files."""
    extras: dict[str, bytes] = field(default_factory=dict)
    """The student's own, by their paths in the working folder."""
    missing: list[str] = field(default_factory=list)
    notes: list[Text] = field(default_factory=list)
    imports: set[str] = field(default_factory=set)
    """The words with which their code imports."""
    doubt: Text | None = None
    """Why no failure proves anything."""

    @property
    def has_document(self) -> bool:
        """Whether an answer in words may be in a file that is not graded."""
        return any(map(_DOCUMENT.fullmatch, self.extras))


class HandIn:
    """What the `HandInFormat` of notebooks and that of modules share."""

    questions: Sequence[Question]
    rubrics: Mapping[str, Rubric]

    def __init__(self, source: Source, with_hidden: bool = True) -> None:
        self.source, self.with_hidden = source, with_hidden

    @property
    def wanted(self) -> Sequence[str]:
        return self.source.wanted

    @cached_property
    def _given(self) -> frozenset[bytes]:
        return frozenset(c for path, c in self.source.handout.items() if path not in self.wanted)

    def is_given(self, content: bytes) -> bool:
        return content in self.source.handout.values()

    def helpers_among(self, files: Mapping[str, bytes]) -> set[str]:
        imports = {path: _imports_of(path, content) for path, content in files.items()}
        own = {posixpath.basename(each) for each in self.wanted}
        return {
            path
            for path in files
            if path.endswith(".py") and posixpath.basename(path) not in own
            if any(_stem(path) in words for other, words in imports.items() if other != path)
        }

    def notebook_like(self, path: str, content: bytes) -> str | None:
        """Which of the graded notebooks a file is, if any."""
        return None

    def place_of(self, path: str, content: bytes) -> str | None:
        notebooks = {each.path for each in self.source.graded_notebooks}
        others = [each for each in self.wanted if each not in notebooks]
        # It may have the name of several files, in different folders, and not all of those are wanted.
        known = [*others, *(each for each in self.source.handout if each not in self.wanted)]
        nearest = max(
            known, key=lambda each: (_shared_ending(path, each), -each.count("/")), default=""
        )
        if nearest and _shared_ending(path, nearest):
            return nearest if nearest in others else None
        if content in self._given:
            return None
        if named := [each for each in others if is_named_like(path, each)]:
            place = max(named, key=len)
            if self._defines_enough(content, place, 0.01):
                return place
        modules = (
            each for each in others if each.endswith(".py") and path.endswith((".py", ".txt"))
        )
        alike = [
            each for each in modules if self._defines_enough(content, each, 0.6, or_else=False)
        ]
        return alike[0] if len(alike) == 1 else self.notebook_like(path, content)

    def _defines_enough(
        self, content: bytes, place: str, share: float, or_else: bool = True
    ) -> bool:
        if not (names := defined_in(self.source.handout.get(place, b"").decode(errors="replace"))):
            return or_else
        return len(names & defined_in(text_of(content))) >= share * len(names)

    def sort(self, files: Mapping[str, bytes]) -> Sorted:
        """Raises `Unreadable` if none of the files is wanted."""
        found, folders, rest = Sorted(), dict[str, str](), dict[str, bytes]()
        helpers = self.helpers_among(files)
        names = {posixpath.basename(each) for each in self.wanted}

        def unlikely(path: str) -> tuple[bool, bool, int]:
            """Of two versions, one with answers counts first, and then the one with its own name."""
            return (
                self.is_given(files[path]),
                posixpath.basename(path) not in names,
                path.count("/"),
            )

        for path in sorted(files, key=unlikely):
            content = files[path]
            place = None if path in helpers else self.place_of(path, content)
            if place and place not in found.placed:
                found.placed[place] = content
                theirs, ours = path.split("/")[:-1], place.split("/")[:-1]
                for up in range(min(len(theirs), len(ours)) + 1):
                    pair = (
                        "".join(f"{e}/" for e in each[: len(each) - up]) for each in (theirs, ours)
                    )
                    folders.setdefault(*pair)
                if not _shared_ending(path, place):
                    found.notes.append(_RENAMED.fill(path=path, place=place))
            elif not self.is_given(content):
                rest[path] = content
        problems = list(self._problems(rest))
        if not found.placed:
            about = {"wanted": ", ".join(self.wanted), "paths": ", ".join(list(files)[:10])}
            nothing = _NOTHING.fill(lesson=self.source.lesson, **about)
            raise Unreadable(problems[0]) if problems else Foreign(nothing)
        found.imports = (
            {word for each in files.items() for word in _imports_of(*each)} if rest else set()
        )
        unknown = found.imports - self.source.local_names - {_stem(each) for each in files}
        unknown -= {*sys.stdlib_module_names, *self.source.packages, *keyword.kwlist}
        for path, content in rest.items():
            homes = _homes_of(path, folders, unknown | ({_stem(path)} & found.imports))
            if path not in self.source.handout and homes.isdisjoint(
                self.source.handout.keys() - self.wanted
            ):
                found.extras |= dict.fromkeys(sorted(homes), content)
            elif path in self.wanted:
                found.extras[path] = content
        found.missing = [each for each in self.wanted if each not in found.placed]
        found.notes += [*(_MISSING.fill(place=each) for each in found.missing), *problems]
        if found.extras and found.missing:
            found.notes.append(_STRAYS.fill(paths=", ".join(list(rest)[:10])))
        return found

    def _problems(self, unplaced: Mapping[str, bytes]) -> Iterable[Text]:
        """Why those cannot be read that seem meant as notebooks."""
        for path, content in unplaced.items() if self.source.graded_notebooks else ():
            try:
                if ".ipynb" in path.lower() or len(unplaced) == 1:
                    read_document(content)
            except Unreadable as problem:
                yield Text(*(f"{path}: {each}".removeprefix(": ") for each in problem.why))

    def honest(self, code: str, notes: list[Text]) -> str:
        """A student's code without a false equality, unless the lesson itself asks for one."""
        if (changed := without_false_equality(code)) == code or self._has_false_equality:
            return code
        notes.append(FALSE_EQUALITY)
        return changed

    @cached_property
    def _has_false_equality(self) -> bool:
        answers = [self.source.modules[each] for each in self.wanted if each in self.source.modules]
        answers += [
            c.source for n in self.source.graded_notebooks for c in n.cells if c.role != "test"
        ]
        return any(without_false_equality(code) != code for code in answers)

    def _may_lie_about(self, path: str) -> bool:
        top, name = path.partition("/")[0].removesuffix(".py"), posixpath.basename(path)
        shadows = top in {*sys.stdlib_module_names, *self.source.packages, "pytest", "_pytest"}
        is_inside = path == posixpath.normpath(path) and not path.startswith(("/", ".."))
        return is_inside and not (shadows or _STEERING.fullmatch(name) or path in self.wanted)

    def supplying(self, found: Sorted) -> SetUpStep:
        """The step that puts a student's files into the working folder, in place of the blank ones."""
        files, room = dict[str, bytes](), _MOST_EXTRA_BYTES
        for path in sorted(found.extras, key=lambda each: len(found.extras[each]))[:_MOST_EXTRAS]:
            if self._may_lie_about(path) and (room := room - len(found.extras[path])) > 0:
                files[path] = found.extras[path]
        for path in found.extras.keys() - files.keys() - set(self.wanted):
            if path.endswith(".py") and _stem(path) in found.imports:
                found.doubt = _LEFT_OUT.fill(path=path)
        notebooks = {
            each.path for each in self.source.graded_notebooks
        } - self.source.at_hand.keys()
        files |= {path: content for path, content in found.placed.items() if path not in notebooks}
        for path, content in files.items():
            if len(content) > (most := self.source.settings.disk_mb) * 2**20:
                raise Unreadable(_TOO_LARGE.fill(place=path, most=most))
            if path.endswith(".py"):
                files[path] = self.honest(text_of(content), found.notes).encode(errors="replace")
        return SetUpStep(json.dumps({"files": encoded(files)}))

    def read(self, files: Mapping[str, bytes]) -> Submission:
        raise NotImplementedError

    def model(self) -> Submission:
        source = self.source
        solved = {each.path: each.solved for each in source.graded_notebooks}
        return self.read(
            {p: solved.get(p) or source.files[p] for p in self.wanted if p in source.files}
        )

    def untouched(self) -> Submission:
        """The handout, handed in as it is."""
        return self.read(
            {p: self.source.handout[p] for p in self.wanted if p in self.source.handout}
        )
