"""What the record keeps of a hand-in's verdicts: its result, and the words for the pages."""

import re
from collections.abc import Mapping
from typing import cast

from autograder.assignment import Assignment, Checker, Failure, Verdict
from autograder.base.files import digest
from autograder.base.installation import source_digest
from autograder.intake.labels import ReceivedFile
from autograder.intake.pictures import PLACE
from autograder.intake.submission import Submission
from autograder.record.explanations import Explanation
from autograder.record.results import FileResult, Loss
from mytorch.language import LANGUAGES, Text, speaking

_JUDGING = [
    f"autograder.{name}" for name in ("assignment", "intake", "runner", "classroom.verdicts")
]
FAILURE_WORDS = {
    "blank": Text("Not attempted", "풀지 않음"),
    "value": Text("Wrong values", "값이 다름"),
    "shape": Text("Wrong shape", "shape이 다름"),
    "dtype": Text("Wrong dtype", "자료형이 다름"),
    "type": Text("Wrong type", "타입이 다름"),
    "mutated": Text("Input changed", "입력을 바꿈"),
    "aliasing": Text("View or copy", "뷰와 복사본"),
    "rule": Text("Rule broken", "규칙 위반"),
    "error": Text("Error", "실행 오류"),
    "timeout": Text("Too slow", "시간 초과"),
    "memory": Text("Too much memory", "메모리 초과"),
    "crash": Text("Crash", "비정상 종료"),
    "accuracy": Text("Below the top rung", "최고 단계에 못 미침"),
}
_STORED_TEXT = re.compile(r"(?<![\w+/])([\w+/]{60})[\w+/]{2000,}")  # such as weights
_TOO_LARGE = Text(
    "[A picture that is too large to show. It is in the file as handed in.]",
    "[너무 커서 표시하지 못한 그림입니다. 제출된 원본 파일에 있습니다.]",
)


def inert(text: str, keeping: str = "") -> str:
    """Escapes a student's words, so that they become no HTML, Markdown or link."""
    return re.sub(rf"[^\w ,{keeping}]|_", lambda found: f"&#{ord(found[0])};", text)


def as_typed(explanation: Explanation) -> str:
    """A written answer as one line of inert HTML, in which no character means anything to Markdown."""
    pieces = PLACE.split(explanation["answer"])
    for at, piece in enumerate(pieces):
        if at % 2 and piece in explanation["pictures"]:
            pieces[at] = (
                f'<img alt="" style="max-width: 100%" src="{explanation["pictures"][piece]}">'
            )
        else:
            pieces[at] = inert(_TOO_LARGE() if at % 2 else piece, keeping=".?!'")
    return "".join(pieces)


def _explained(checker: Checker, answer: str, verdict: Verdict) -> Explanation:
    is_wrong, words = verdict.failure not in (None, "blank"), verdict.advice or verdict.summary
    says_more = verdict.note or verdict.accuracy is not None
    return Explanation(
        answer=_STORED_TEXT.sub(r"\1…", answer),
        text=checker.as_text(verdict),
        html=checker.as_html(verdict) if is_wrong or says_more else "",
        revealed=checker.as_html(verdict.revealed) if verdict.revealed else "",
        for_marker=checker.as_html(verdict.for_marker) if verdict.for_marker else "",
        advice={each: words.in_language(each) for each in LANGUAGES if is_wrong},
        pictures={},
    )


def explain(
    checker: Checker, handin: Submission, verdicts: dict[str, Verdict]
) -> dict[str, Explanation]:
    """The explanation of each answer, in the student's language."""
    with speaking(handin.language):
        found = {name: _explained(checker, handin.code_of(name), v) for name, v in verdicts.items()}
    for name, text in handin.written.items():
        found[name] = Explanation(
            answer=text or "", text="", html="", advice={}, pictures=handin.pictures
        )
        if name in verdicts:
            found[name]["for_marker"] = checker.as_html(verdicts[name])
    return found


def result_of(
    file: ReceivedFile, assignment: Assignment, handin: Submission, verdicts: dict[str, Verdict]
) -> FileResult:
    """Sums a file's verdicts up, and gives each answer the digest that a mark attaches to."""
    verdicts = {name: each for name, each in verdicts.items() if name not in handin.written}
    earned = {name: each.earned(assignment.points[name]) for name, each in verdicts.items()}
    # The verdict too, since an answer can change through a statement that it does not name.
    answers = {name: f"{handin.code_of(name)}{each.failure}" for name, each in verdicts.items()}
    written = {}
    for name, text in handin.written.items():
        written[name] = "missing" if text is None else "answered" if text else "blank"
        # An answer that was not found is marked from the file, so the mark is that file's.
        answers[name] = file.digest if text is None else " ".join(text.split())
        if text and name in handin.needs:  # the same code shows something else with other helpers
            answers[name] = text + handin.code_of(name)
    return FileResult(
        score=round(sum(earned.values()), 6),
        lost={n: Loss(v.failure, v.mistake, earned[n]) for n, v in verdicts.items() if v.failure},
        written=written,
        answers={name: digest(text.encode())[:16] for name, text in answers.items()},
        attempted=handin.attempted,
        language=handin.language,
        notes=[*(each.note for each in verdicts.values() if each.note), *handin.notes],
        refused=[name for name, each in verdicts.items() if each.is_refused],
        untried=[name for name, each in verdicts.items() if each.is_untried],
        lacking=handin.lacking,
        has_strays=handin.has_strays,
        accuracies={n: v.accuracy for n, v in verdicts.items() if v.accuracy is not None},
        text=handin.text,
        program=program_of(assignment.checker),
    )


def program_of(checker: Checker) -> str:
    """The program's version, with a digest of the code that a verdict depends on."""
    version, _, code = checker.program.partition("+")
    return f"{version}+{digest(code.encode(), source_digest(*_JUDGING).encode())[:7]}"


def as_stored(
    result: FileResult, assignment: Assignment, found: Mapping[str, Verdict]
) -> dict[str, Verdict]:
    """Verdicts that say what a stored result does: those `found` that agree with it, and else plain ones."""
    verdicts = {}
    for name, question in assignment.exercises.items():
        loss, now = result.lost.get(name), found.get(name)
        plain = Verdict(name)
        if loss:
            words = FAILURE_WORDS[loss.failure]
            plain = Verdict(
                name, cast(Failure, loss.failure), words, mistake=loss.mistake, score=loss.score
            )
        agrees = (
            now
            and now.failure == plain.failure
            and now.earned(question.points) == plain.earned(question.points)
        )
        verdicts[name] = now if now and agrees else plain
    return verdicts
