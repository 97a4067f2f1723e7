"""Takes out what stands between nbgrader's markers, such as BEGIN SOLUTION and END SOLUTION."""

from collections.abc import Callable, Sequence

from autograder.base.errors import CourseError
from autograder.imported.settings import Settings
from mytorch.language import Text

_UNPAIRED = Text(
    "{place}: Each {begin} needs one {end} after it, or students would get what it hides.",
    "{place}: {begin} 표시마다 그 뒤에 {end} 표시가 하나씩 있어야 합니다. "
    "그렇지 않으면 숨길 내용이 학생에게 배포됩니다.",
)

Stub = Callable[[Sequence[str]], str]
"""Makes what takes a region's place, given the lines up to its first."""


def _indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def without_regions(text: str, markers: Sequence[str], place: str, stub: Stub | None = None) -> str:
    """The text with each marked region cut out, or replaced by a stub at its indentation."""
    (begin, end), lines = markers, text.split("\n")
    kept, is_inside = list[str](), False
    for at, line in enumerate(lines):
        if begin in line or end in line:
            if (begin in line) == is_inside:
                break
            is_inside = not is_inside
            if is_inside and stub:
                kept += [_indent_of(line) + each for each in stub(lines[: at + 1]).split("\n")]
        elif not is_inside:
            kept.append(line)
    else:
        if not is_inside:
            return "\n".join(kept)
    raise CourseError(_UNPAIRED(place=place, begin=begin, end=end))


def without_secrets(text: str, settings: Settings, place: str, stub: Stub) -> str:
    text = without_regions(text, settings.solution_markers, place, stub)
    text = without_regions(text, settings.hidden_markers, place)
    return without_regions(text, settings.scheme_markers, place)


def has_markers(content: bytes, settings: Settings) -> bool:
    pairs = settings.solution_markers, settings.hidden_markers, settings.scheme_markers
    spellings = (m.encode(e) for pair in pairs for m in pair for e in ("utf-8", "utf-16-le"))
    return any(each in content for each in spellings)


def _is_in_a_function(lines: Sequence[str]) -> bool:
    depth = len(_indent_of(lines[-1]))
    for line in reversed(lines[:-1]):
        is_code = line.strip() and not line.lstrip().startswith(("#", ")"))
        if is_code and len(_indent_of(line)) < depth:
            if line.lstrip().startswith(("def ", "async def ")):
                return True
            depth = len(_indent_of(line))
    return False


def module_stub(settings: Settings) -> Stub:
    """Outside a function a stub must not raise, or nothing in its module could be tested."""
    comments = [each for each in settings.code_stub.split("\n") if each.startswith("#")]
    quiet = "\n".join([*comments, "pass"])
    return lambda lines: settings.code_stub if _is_in_a_function(lines) else quiet
