"""Mistakes in a lesson that would otherwise reach students."""

import ast
import hashlib
import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from markdown_it import MarkdownIt

from autograder.base.errors import CourseError
from autograder.checks.exercises import Exercise
from autograder.course.authoring.source import (
    UNPAIRED,
    Block,
    Demo,
    ModelCode,
    ModelText,
    Prose,
    cell_error,
)
from autograder.course.authoring.specifications import place_of
from autograder.course.rubrics import read_rubric
from mytorch.language import Text

Stamps = dict[str, str]
"""For each text cell, short hashes of its English and its Korean when they last agreed."""

_HANGUL = re.compile("[가-힣]")
_MARKDOWN = MarkdownIt().enable("table")


_ASTERISKS = Text(
    "the asterisks in {text!r} would show. Bold text may not end in punctuation straight before a letter: "
    "write **뷰**(view)는",
    "별표가 그대로 보입니다: {text!r}. 굵은 글씨가 문장 부호로 끝나면 바로 뒤에 글자가 올 수 없습니다. "
    "**뷰**(view)는 꼴로 쓰세요",
)
_REFERENCE = Text(
    "a notebook may not use mytorch.reference, which students do not have. Write the code out",
    "mytorch.reference는 학생에게 없으므로 노트북에서 쓸 수 없습니다. 코드를 직접 적으세요",
)
_NOT_PYTHON = Text(
    "line {line} is not Python: {error}. Correct `{text}`",
    "셀의 {line}번째 줄에 문법 오류가 있습니다: {error}. 고칠 줄: `{text}`",
)
_KOREAN_CODE = Text(
    "code is shared by both languages, so it may contain Korean only as data, in a string",
    "코드는 두 언어가 함께 쓰므로, 한국어는 문자열 데이터로만 쓰세요",
)
_BOTH = Text("it needs text in English, and text in Korean", "영어 글과 한국어 글을 모두 쓰세요")
_OPEN_RUBRIC = Text(
    'students would read this rubric. Put it, with the model answer, under `+++ {"written": "name", "points": 2}`',
    '이 채점 기준은 학생에게 보입니다. 모범 답안과 함께 `+++ {"written": "name", "points": 2}` 아래에 두세요',
)
_SWALLOWED = Text(
    "the model answer runs on into `{heading}`, which students would then not see. End it with a line `+++`",
    "모범 답안이 다음 제목까지 이어져, 그 내용이 학생에게 보이지 않습니다: `{heading}`. "
    "모범 답안 끝에 `+++` 줄을 넣으세요",
)
_UNEVEN_RUBRIC = Text(
    "the rubric needs the same items, with the same points, in both languages",
    "채점 기준의 항목과 배점을 두 언어에서 똑같이 맞추세요",
)
_NO_QUESTION = Text(
    "it has no question. Write one as text straight above it",
    "문제 글이 없습니다. 바로 위에 글로 문제를 적으세요",
)
_USES_ANSWER = Text(
    "a demonstration may not use '{name}', which a student may not have solved. If this is its model answer, "
    "begin the cell with `:exercise: {name}` and `:points: 2`",
    "학생이 아직 풀지 않았을 수 있으므로 예제에서 쓸 수 없는 이름입니다: '{name}'. 모범 답안이라면 셀 첫머리에 "
    "`:exercise: {name}` 줄과 `:points: 2` 줄을 넣으세요",
)
_NO_CHECK = Text(
    "checks.py has no exercise of this name. Give a specification there the same name; it has: {names}",
    "checks.py에 이 이름의 문제가 없습니다. 명세의 이름을 똑같이 맞추세요. 지금 있는 이름: {names}",
)
_NO_ANSWER = Text(
    "{place}: lesson.md has no answer to {name}. Add a code cell with `:exercise: {name}`, or delete this",
    "{place}: lesson.md에 이 문제의 답안 셀이 없습니다. `:exercise: {name}` 셀을 넣거나 이 명세를 지우세요",
)
_NO_HINT = Text("the exercise needs at least one hint", "힌트를 하나 이상 넣으세요")
_ORDER = Text(
    "put the specifications of checks.py in the lesson's order",
    "checks.py의 명세를 수업과 같은 순서로 놓으세요",
)
_ONE_EDITED = Text(
    "the {edited} changed and the {other} did not. Update it, or if it still holds, build with --accept {key}",
    "{edited} 글만 바뀌고 {other} 글은 그대로입니다. 함께 고치거나, "
    "그대로 두어도 되면 --accept {key} 옵션으로 빌드하세요",
)
_LANGUAGES = (Text("English", "영어"), Text("Korean", "한국어"))


def _markdown_problems(text: str) -> Iterator[Text]:
    for block in _MARKDOWN.parse(text):
        for token in block.children or ():
            if token.type == "text" and re.search(r"\*\*\S.*\*\*", token.content):
                yield _ASTERISKS.fill(text=token.content.strip()[:40])


def _without_strings(code: str, tree: ast.AST) -> str:
    """The code, less its plain string literals. Docstrings and f-strings are prose, and stay."""
    prose = {
        child
        for node in ast.walk(tree)
        if isinstance(node, (ast.Expr, ast.JoinedStr))
        for child in ast.iter_child_nodes(node)
    }
    rest = code
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in prose:
            rest = rest.replace(ast.get_source_segment(code, node) or "", "", 1)
    return rest


def _code_problems(code: str, is_bilingual: bool) -> Iterator[Text]:
    if "mytorch.reference" in code:
        yield _REFERENCE
    try:
        tree = ast.parse(re.sub(r"(?m)^[%!].*$", "", code))
    except SyntaxError as error:
        yield _NOT_PYTHON.fill(line=error.lineno, error=error.msg, text=(error.text or "").strip())
        return
    if is_bilingual and _HANGUL.search(_without_strings(code, tree)):
        yield _KOREAN_CODE


def _prose_problems(block: Prose) -> Iterator[Text]:
    for text in dict.fromkeys(block.text):
        yield from _markdown_problems(text)
        if not block.is_paired and re.search(r"(?m)^(Rubric|채점 기준):", text):
            yield _OPEN_RUBRIC


def _written_problems(block: ModelText, before: Block, is_bilingual: bool) -> Iterator[Text]:
    yield from _markdown_problems(block.text)
    if not is_bilingual:
        if not isinstance(before, Prose):
            yield _NO_QUESTION
        for token, following in pairwise(_MARKDOWN.parse(block.text)):
            if token.type == "heading_open" and following.content:
                yield _SWALLOWED.fill(heading=following.content)
                break
    try:
        read_rubric(block.text)
    except ValueError:
        yield _UNEVEN_RUBRIC


def _problems(blocks: list[Block], exercises: dict[str, Exercise]) -> Iterator[tuple[Block, Text]]:
    is_bilingual = all(block.is_paired for block in blocks if isinstance(block, Prose))
    for before, block in pairwise([blocks[0], *blocks]):
        found: list[Text] = []
        if isinstance(block, Prose):
            found += _prose_problems(block)
        elif isinstance(block, ModelText):
            found += _written_problems(block, before, is_bilingual)
        elif isinstance(block, (Demo, ModelCode)):
            found += _code_problems(block.code, is_bilingual)
        if isinstance(block, Demo):
            used = (name for name in exercises if re.search(rf"(?<![\"'\w]){name}\b", block.code))
            found += [_USES_ANSWER.fill(name=name) for name in used]
        if isinstance(block, ModelCode) and block.key not in exercises:
            found.append(_NO_CHECK.fill(names=", ".join(exercises) or "-"))
        yield from ((block, problem) for problem in found)


def _short_of_our_standard(
    blocks: list[Block], exercises: dict[str, Exercise]
) -> Iterator[tuple[Block, Text]]:
    for block in blocks:
        if isinstance(block, Prose) and not block.is_paired:
            yield block, UNPAIRED.fill(key=block.key)
        elif isinstance(block, Prose) and not (block.text.en and _HANGUL.search(block.text.ko)):
            yield block, _BOTH
    answers = [block for block in blocks if isinstance(block, ModelCode)]
    for answer, (name, exercise) in zip(answers, exercises.items(), strict=False):
        if answer.key != name or not exercise.hints:
            yield answer, _NO_HINT if answer.key == name else _ORDER
            return


def lint(blocks: list[Block], exercises: dict[str, Exercise], is_ours: bool = False) -> None:
    """Raises a CourseError that lists the mistakes. Our own lessons keep a stricter standard."""
    problems = [str(cell_error(*each)) for each in _problems(blocks, exercises)]
    if not problems:
        answered = {block.key for block in blocks if isinstance(block, ModelCode)}
        unanswered = (each for name, each in exercises.items() if name not in answered)
        problems = [_NO_ANSWER(place=place_of(each), name=each.name) for each in unanswered]
    if is_ours and not problems:
        problems = [str(cell_error(*each)) for each in _short_of_our_standard(blocks, exercises)]
    if problems:
        raise CourseError("\n".join(problems))


def stamp(blocks: list[Block], recorded: Stamps, accepted: Collection[str]) -> Stamps:
    """Returns the new stamps. Fails if a cell changed in one language only, and is not `accepted`."""
    stamps: Stamps = {}
    problems = []
    for block in blocks:
        if not isinstance(block, Prose) or not block.is_paired:
            continue
        # Line breaks are left out, so that rewrapping a paragraph is no edit.
        now = [hashlib.sha256(" ".join(t.split()).encode()).hexdigest()[:8] for t in block.text]
        stamps[block.key] = " ".join(now)
        changed = [a != b for a, b in zip(now, recorded.get(block.key, "").split(), strict=False)]
        if sum(changed) == 1 and not {block.key, "all"} & set(accepted):
            edited, other = _LANGUAGES if changed[0] else _LANGUAGES[::-1]
            problem = _ONE_EDITED.fill(edited=edited, other=other, key=block.key)
            problems.append(str(cell_error(block, problem)))
    if problems:
        raise CourseError("\n".join(problems))
    return stamps
