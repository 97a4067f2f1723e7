"""An imported lesson's assignment.toml: what its own format does not say."""

import difflib
import json
import tomllib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields

from autograder.assignment import IMPORTED_SETTINGS
from autograder.base.errors import CourseError
from autograder.base.text import decoded
from mytorch.language import LANGUAGES, Text

SETTINGS = IMPORTED_SETTINGS
FORMAT = 1

_COMMENTS = {
    "language": Text("Of the feedback: en or ko.", "피드백의 언어: en 또는 ko"),
    "handed_in": Text(
        "What students hand in beside the graded notebooks and the modules with solutions, such as a checkpoint.",
        "채점할 노트북과 답이 든 모듈 외에 학생이 제출할 파일(예: 체크포인트)",
    ),
    "withheld": Text(
        "Files that students never get. A test that names one has it while it runs.",
        "학생에게 배포하지 않는 파일. 파일 이름이 나오는 테스트를 실행하는 동안에만 쓸 수 있습니다.",
    ),
    "packages": Text(
        "What the grader must be able to import.", "채점할 때 import할 수 있어야 하는 패키지"
    ),
    "unsolved": Text(
        "Tests that count although the model answer does not earn all their points.",
        "모범 답안이 만점을 받지 못해도 채점에 쓸 테스트",
    ),
    "seconds": Text(
        "Of CPU time, for each test and each statement.",
        "테스트나 문장 하나에 허용하는 CPU 시간(초)",
    ),
    "total_seconds": Text("For a whole hand-in.", "제출물 하나에 허용하는 시간(초)"),
    "header": Text(
        "Notebooks whose cells go round each of the others.", "모든 노트북의 앞뒤에 붙일 노트북"
    ),
    "solution_markers": Text("As in nbgrader's settings.", "nbgrader의 설정과 같습니다."),
}
_UNKNOWN = Text(
    "There is no setting {key!r}. Did you mean {near!r}?",
    "없는 설정입니다: {key!r}. 비슷한 설정: {near!r}",
)
_BAD_VALUE = Text(
    "{key} cannot be {value!r}. An example: {example}",
    "{key} 값이 올바르지 않습니다: {value!r}. 예: {example}",
)
_TOO_NEW = Text(
    "It is from a newer mytorch-course.", "더 새로운 mytorch-course에서 만든 파일입니다."
)


@dataclass(frozen=True)
class Settings:
    format: int = FORMAT
    title: str = ""
    language: str = "en"
    handed_in: Sequence[str] = ()
    withheld: Sequence[str] = (
        "*solution*",
        "*answer*",
        "*hidden*",
        "*rubric*",
        "*정답*",
        "*해답*",
        "*답안*",
    )
    packages: Sequence[str] = ()
    unsolved: Sequence[str] = ()
    seconds: float = 10
    total_seconds: float = 600
    memory_mb: float = 1024
    disk_mb: float = 64
    header: str = ""
    footer: str = ""
    solution_markers: Sequence[str] = ("BEGIN SOLUTION", "END SOLUTION")
    hidden_markers: Sequence[str] = ("BEGIN HIDDEN TESTS", "END HIDDEN TESTS")
    scheme_markers: Sequence[str] = ("BEGIN MARK SCHEME", "END MARK SCHEME")
    code_stub: str = "# YOUR CODE HERE\nraise NotImplementedError()"
    text_stub: str = "YOUR ANSWER HERE"

    def as_toml(self) -> bytes:
        lines = []
        for key, value in asdict(self).items():
            lines += ["", f"# {_COMMENTS[key]()}"] if key in _COMMENTS else []
            lines.append(f"{key} = {json.dumps(value, ensure_ascii=False)}")
        return "\n".join([*lines, ""]).encode()


def _is_sound(key: str, value: object, usual: object) -> bool:
    if isinstance(usual, tuple):
        if not (isinstance(value, list) and all(each and isinstance(each, str) for each in value)):
            return False
        return len(value) == 2 or not key.endswith("_markers")
    if isinstance(usual, str):
        return isinstance(value, str) and (key != "language" or value in LANGUAGES)
    return isinstance(value, (int, float)) and not isinstance(value, bool) and 0 < value < 10**7


def read_settings(content: bytes, place: object) -> Settings:
    """Parses the file. `place` is its path, for messages."""
    try:
        given = tomllib.loads(decoded(content, ("utf_8", "utf_16", "cp949"))[0])
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{place}: {error}") from None
    if isinstance(given.get("format"), int) and given["format"] > FORMAT:
        raise CourseError(f"{place}: {_TOO_NEW()}")
    usual = {each.name: each.default for each in fields(Settings)}
    for key, value in given.items():
        if key not in usual:
            near = difflib.get_close_matches(key, usual, cutoff=0)[0]
            raise CourseError(f"{place}: {_UNKNOWN(key=key, near=near)}")
        if not _is_sound(key, value, usual[key]):
            example = json.dumps(
                usual[key] or ["model.pt"] if key == "handed_in" else usual[key], ensure_ascii=False
            )
            raise CourseError(f"{place}: {_BAD_VALUE(key=key, value=value, example=example)}")
    return Settings(**given)
