"""Reads a lesson.md: MyST Markdown, in one language or with English and Korean cells side by side."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import count, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from jupytext.myst import MystMetadataParsingError, myst_to_notebook
from markdown_it import MarkdownIt

from autograder.base.errors import CourseError
from autograder.base.text import decoded
from autograder.course.materials import file_name, public_files
from autograder.course.public_notebook import has_open_comment, without_comments
from mytorch.language import Text


@dataclass(frozen=True)
class Block:
    """One cell of the lesson. `place` says where it is, for error messages."""

    key: str
    place: str


@dataclass(frozen=True)
class Prose(Block):
    text: Text
    is_paired: bool = True
    """If not, it is in one language, and both notebooks have it."""


@dataclass(frozen=True)
class Demo(Block):
    code: str
    needs_mytorch: bool


@dataclass(frozen=True)
class ModelCode(Block):
    """The solution of the exercise named `key`. Empty for one of the seven classics."""

    code: str
    points: float


@dataclass(frozen=True)
class ModelText(Block):
    """A model answer in words, with its rubric."""

    text: str
    points: float


class _Cell(NamedTuple):
    place: str
    is_code: bool
    text: str
    options: dict[str, Any]


_NAMING = ("en", "ko", "exercise", "written")
_BAD_OPTIONS = Text(
    "{place}: These options cannot be read. Above text, write them as in "
    '`+++ {{"written": "why", "points": 2}}`; in a code cell, as in `:points: 2`.',
    '{place}: 옵션을 읽을 수 없습니다. 글 위에는 `+++ {{"written": "why", "points": 2}}`처럼, 코드 셀에는 '
    "`:points: 2`처럼 적으세요.",
)
_UNKNOWN_OPTION = Text(
    "unknown option '{name}'; this kind of cell takes {allowed}",
    "알 수 없는 옵션입니다: '{name}'. 이 셀에 쓸 수 있는 옵션: {allowed}",
)
_BAD_POINTS = Text(
    "points must be a positive number, not {points!r}. Write, for one, {example}",
    "배점은 양수여야 합니다. 지금 값: {points!r}. 예: {example}",
)
_BAD_KEY = Text(
    "a key is up to 48 ASCII letters, digits, - and _, and starts with a letter. Rename it",
    "키는 영문자로 시작하고 영문자, 숫자, -, _만 써서 48자 이내로 지으세요",
)
_USED_KEY = Text(
    "this key is already used in the lesson. Rename one",
    "이미 쓴 키입니다. 둘 중 하나의 이름을 바꾸세요",
)
_BAD_NEED = Text(
    "the only thing that a cell can need is mytorch, not {needs!r}. A lesson that needs PyTorch says "
    '`Checks(library="torch")`',
    "needs에는 mytorch만 쓸 수 있습니다. 지금 값: {needs!r}. "
    'PyTorch가 필요한 수업은 `Checks(library="torch")`로 선언하세요',
)
UNPAIRED = Text(
    'its Korean must come next, under +++ {{"ko": "{key}"}}',
    '바로 다음에 +++ {{"ko": "{key}"}} 줄을 두고 한국어 글을 쓰세요',
)
_NO_TITLE = Text(
    "{path}:1: A lesson opens with its title. Make the first line such as `# Midterm`.",
    "{path}:1: 수업은 제목으로 시작합니다. 첫 줄을 `# 중간고사`처럼 적으세요.",
)
_NOT_THERE = Text(
    "{path}:1: `files` lists {name}, but there is no such file beside lesson.md, outside private/.",
    "{path}:1: `files`에 적은 파일을 lesson.md가 있는 폴더(private/ 제외)에서 찾을 수 없습니다: {name}",
)
_OPEN_COMMENT = Text(
    "{place}: A comment in this text does not end before the next cell. Close it with -->.",
    "{place}: 이 글의 주석이 닫히지 않은 채 다음 셀이 시작됩니다. 닫는 표시(-->)를 넣으세요.",
)
_STRAY_MARKER = Text(
    "`{marker}` hides nothing here, so students would see what follows. It belongs in an exercise's cell",
    "이 셀에서는 `{marker}` 표시가 있어도 뒤의 내용이 학생에게 그대로 보입니다. 문제의 답안 셀에만 쓰세요",
)
_MARKER = re.compile(r"(?m)^[#= \t]*(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)[#= ]*")
NO_FILE = Text(
    "{path}:1: The file is missing. `mytorch-course new` writes one to start from.",
    "{path}:1: 파일이 없습니다. `mytorch-course new`로 시작할 파일을 만들 수 있습니다.",
)


def cell_error(block: Block, problem: Text) -> CourseError:
    """An error that says in which cell the problem is."""
    words = Text("{place}, cell '{key}': ", "{place}, '{key}' 셀: ")
    return CourseError(words(place=block.place, key=block.key) + problem())


def _sections(path: Path, line: int, text: str) -> Iterator[_Cell]:
    """Splits text that has no marker into a cell for each heading."""
    lines = text.split("\n")
    headings = (t.map[0] for t in MarkdownIt().parse(text) if t.type == "heading_open" and t.map)
    outside = (at for at in headings if not has_open_comment("\n".join(lines[:at])))
    for start, end in pairwise(sorted({0, *outside, len(lines)})):
        if section := without_comments("\n".join(lines[start:end])):
            yield _Cell(f"{path}:{line + start}", False, section, {})


def _as_typed(text: str) -> str:
    """Joins split Hangul and replaces no-break spaces, which would hide a pasted heading or rubric."""
    return unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")


def _parsed(path: Path) -> tuple[Any, list[str]]:
    """The file as a notebook, and its lines."""
    if not path.is_file():
        raise CourseError(NO_FILE(path=path))
    lines = decoded(path.read_bytes(), ("utf_8", "utf_16", "cp949"))[0].splitlines()
    try:
        notebook = myst_to_notebook("\n".join([*lines, ""]), add_source_map=True)
    except MystMetadataParsingError as error:
        line = int(found[1]) if (found := re.search(r"at line (\d+)", str(error))) else 1
        raise CourseError(_BAD_OPTIONS(place=f"{path}:{line}")) from None
    return notebook, lines


def listed_files(path: Path) -> list[str]:
    """The files that a lesson's front matter sends out, with its patterns and folders spelt out."""
    listed = _parsed(path)[0].metadata.get("files") or []
    files, found = public_files(path.parent), set()
    for each in map(str, listed if isinstance(listed, list) else [listed]):
        wanted = file_name(each)
        fits = {n for n in files if n == wanted or n.startswith(f"{wanted}/")}
        fits = fits or {
            n for n in files if fnmatchcase(n, wanted) and n.count("/") == wanted.count("/")
        }
        if not fits:
            raise CourseError(_NOT_THERE(path=path, name=each))
        found |= fits
    return sorted(found)


def _cells(path: Path) -> Iterator[_Cell]:
    notebook, lines = _parsed(path)
    for line, cell in zip(notebook.metadata["source_map"], notebook.cells, strict=True):
        text, is_code = cell.source.strip(), cell.cell_type == "code"
        if not is_code and has_open_comment(text):
            raise CourseError(_OPEN_COMMENT(place=f"{path}:{line}"))
        if cell.metadata or is_code:
            shown = text if is_code else without_comments(_as_typed(text))
            yield _Cell(f"{path}:{line}", is_code, shown, dict(cell.metadata))
        elif text:
            filled = (n for n in range(line, len(lines)) if lines[n].strip())
            start = next((n for n in filled if text.startswith(lines[n].strip())), line)
            yield from _sections(path, start + 1, _as_typed(text))


def _refuse_other_options(block: Block, cell: _Cell, *allowed: str) -> None:
    unknown = cell.options.keys() - set(allowed)
    if not unknown:
        return
    if cell.options.keys().isdisjoint(_NAMING):  # it may be meant as any kind of cell
        allowed = ("exercise", "points", "needs") if cell.is_code else ("en", "ko", "written")
    name = min(unknown - {"points"}, default="points")  # a misspelt kind makes "points" unknown too
    raise cell_error(block, _UNKNOWN_OPTION.fill(name=name, allowed=", ".join(allowed)))


def _points(block: Block, cell: _Cell, kind: str) -> float:
    _refuse_other_options(block, cell, kind, "points")
    points = cell.options.get("points")
    if isinstance(points, bool) or not isinstance(points, (int, float)) or not 0 < points < 1e6:
        example = "`:points: 2`" if cell.is_code else '`"points": 2`'
        raise cell_error(block, _BAD_POINTS.fill(points=points, example=example))
    return points


def _block(here: Block, cell: _Cell, following: list[_Cell]) -> Block:
    """Makes the block for a cell. It takes the Korean of an English cell off `following`."""
    key, place, options = here.key, here.place, cell.options
    if cell.is_code and "exercise" in options:
        return ModelCode(key, place, cell.text, _points(here, cell, "exercise"))
    if cell.is_code:
        _refuse_other_options(here, cell, "needs")
        if options.get("needs", "mytorch") != "mytorch":
            raise cell_error(here, _BAD_NEED.fill(needs=options["needs"]))
        return Demo(key, place, cell.text, "needs" in options)
    if "written" in options:
        return ModelText(
            key, place, _MARKER.sub("", cell.text).strip(), _points(here, cell, "written")
        )
    _refuse_other_options(here, cell, "ko" if "ko" in options else "en")
    if "en" not in options or not following or "ko" not in following[0].options:
        return Prose(key, place, Text(cell.text, cell.text), is_paired=False)
    if following[0].options != {"ko": key}:
        raise cell_error(here, UNPAIRED.fill(key=key))
    return Prose(key, place, Text(cell.text, following.pop(0).text))


def read_lesson(path: Path) -> list[Block]:
    blocks: list[Block] = []
    cells, texts = list(_cells(path)), count(1)
    topic, demos = "start", count(1)
    while cells:
        cell = cells.pop(0)
        key = next((str(cell.options[k]) for k in _NAMING if k in cell.options), None)
        key = key or (f"{topic}-code-{next(demos)}" if cell.is_code else f"text-{next(texts)}")
        here = Block(key, cell.place)
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,47}", key):
            raise cell_error(here, _BAD_KEY)
        if any(block.key == key for block in blocks):
            raise cell_error(here, _USED_KEY)
        blocks.append(block := _block(here, cell, cells))
        shown = block.text if isinstance(block, Prose) else [cell.text]
        if isinstance(block, (Prose, Demo)) and (found := _MARKER.search("\n".join(shown))):
            raise cell_error(here, _STRAY_MARKER.fill(marker=found[0].strip()))
        if isinstance(block, Prose):
            topic, demos = key, count(1)
    if not blocks or not isinstance(blocks[0], Prose) or not blocks[0].text.en.startswith("# "):
        raise CourseError(_NO_TITLE(path=path))
    return _with_the_first_task_apart(blocks[0], blocks[1:])


def _with_the_first_task_apart(first: Prose, rest: list[Block]) -> list[Block]:
    """Splits a task off the title's cell, or the set-up cells would part it from its answer."""
    titles, _, tasks = zip(*(text.partition("\n") for text in first.text), strict=True)
    if not rest or not isinstance(rest[0], (ModelCode, ModelText)) or not all(tasks):
        return [first, *rest]
    task = Prose("text-0", first.place, Text(*map(str.strip, tasks)), first.is_paired)
    return [Prose(first.key, first.place, Text(*titles), first.is_paired), task, *rest]
