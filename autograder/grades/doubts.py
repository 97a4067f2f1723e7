"""The questions that can withhold a grade. `weighing.py` asks one only if its answer could matter."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from autograder.intake.labels import ReceivedFile
from mytorch.language import Text

# In the order in which they are best settled.
DoubtKind = Literal[
    "zone", "unmatched", "unreadable", "absent", "status", "draft", "picked_before", "extension", "late",
    "untimed", "order", "version", "parts", "lacking", "untried", "refused", "odd_mark", "changed", "slip",
]  # fmt: skip

QUESTIONS: dict[str, Text] = {
    "zone": Text(
        "In which time zone is the time of {file}?", "{file} 제출 시각은 어느 시간대입니까?"
    ),
    "unmatched": Text("Whose is {file}?", "{file} 파일은 누구의 것입니까?"),
    "unreadable": Text("{why}", "{why}"),
    "absent": Text(
        "The LMS or a table has a hand-in of {time}. Where is its file?",
        "LMS나 표에 기록된 제출물({time})의 파일은 어디에 있습니까?",
    ),
    "status": Text(
        "The LMS says {text!r}. Does that bear on the grade?",
        "LMS의 다음 상태가 성적에 영향을 줍니까? {text!r}",
    ),
    "draft": Text(
        "{file} may be a draft that was not submitted, or was taken back. Does it count?",
        "{file} 파일은 최종 제출되지 않았거나 제출을 취소한 초안일 수 있습니다. 성적에 반영할까요?",
    ),
    "picked_before": Text(
        "You picked {picked}, and {file} has come since. Which counts?",
        "{picked} 파일을 고른 뒤에 새 제출물({file})이 들어왔습니다. 어느 것을 반영할까요?",
    ),
    "two_times": Text(
        "Two worksheets give {file} different times. Which is for this zip?",
        "워크시트 두 개에 적힌 {file} 제출 시각이 서로 다릅니다. 이 zip에 해당하는 시각은 어느 쪽입니까?",
    ),
    "late": Text(
        "{file} seems to be late. When was it handed in?",
        "{file} 파일은 지각 제출로 보입니다. 언제 제출되었습니까?",
    ),
    "contradicted": Text(
        "{file} is marked LATE, but its time, {time}, is not. Which is right?",
        "{file} 파일은 LATE로 표시되었는데 제출 시각({time})은 마감 전입니다. 어느 쪽이 맞습니까?",
    ),
    "unmarked_late": Text(
        "{file} is not marked LATE, but its time, {time}, is late. Which is right?",
        "{file} 파일에는 LATE 표시가 없는데 제출 시각({time})은 마감 이후입니다. 어느 쪽이 맞습니까?",
    ),
    "rival_times": Text(
        "Tables give different times that may be that of {file}: {times}. Which is it?",
        "{file} 파일의 제출 시각이 표마다 다릅니다: {times}. 어느 것이 맞습니까?",
    ),
    "date_only": Text(
        "{file} has only a date, {day}. At what time was it handed in?",
        "{file} 파일은 제출한 날짜({day})만 알 수 있습니다. 몇 시에 제출되었습니까?",
    ),
    "empty": Text(
        "{file} has no answers, and came after {other}, which has. Which counts?",
        "답이 하나도 없는 {file} 파일이 답이 있는 {other} 파일보다 나중에 들어왔습니다. 어느 것을 반영할까요?",
    ),
    "earlier_text": Text(
        "{file} is of an earlier release, which set these otherwise, or not at all. What do they earn: {names}?",
        "{file} 파일은 이전에 배포한 노트북이라 다음 문제가 지금과 다르거나 없습니다. 몇 점입니까? {names}",
    ),
    "elsewhere": Text(
        "{file} has no answer to {names}, but it may be in {other}, which came with it. What does it earn?",
        "{file} 파일에 없는 답({names})이 함께 낸 {other} 파일에 있을 수 있습니다. 몇 점입니까?",
    ),
    "extension": Text(
        "It has had different deadlines, here or in the LMS: {times}. Which holds?",
        "여기서 정한 마감이나 LMS의 마감이 서로 다릅니다: {times}. 어느 것이 맞습니까?",
    ),
    "version": Text(
        "{file} lay beside {other}, which has more answers. Was it a hand-in of its own, and when?",
        "{file} 파일은 답이 더 많은 {other} 파일과 함께 있었습니다. 따로 낸 제출물이라면 언제 제출되었습니까?",
    ),
    "newer": Text(
        "{file} is newer than {other}, and has fewer answers. Does it replace that?",
        "{file} 파일은 {other} 파일보다 새것이지만 답이 더 적습니다. 이것으로 대체할까요?",
    ),
    "untimed": Text("Was {file} on time?", "{file} 파일은 기한 내에 제출되었습니까?"),
    "order": Text(
        "Which was handed in last: {files}?", "마지막에 제출한 파일은 어느 것입니까? {files}"
    ),
    "parts": Text(
        "{file} came with {other}, which may do better on {names}. Which counts?",
        "{file} 파일과 함께 낸 {other} 파일의 답이 더 나을 수 있습니다({names}). 어느 것을 반영할까요?",
    ),
    "lacking": Text(
        "{file} lacks {names}, which may be in another file. Does it count as it is?",
        "{file} 제출물에 없는 파일({names})이 다른 곳에 있을 수 있습니다. 이대로 반영할까요?",
    ),
    "untried": Text(
        "This needs real PyTorch. What does it earn: {names}?",
        "실제 PyTorch가 필요한 답입니다. 몇 점입니까? {names}",
    ),
    "refused": Text(
        "This could not be run here as it would in a notebook. What does it earn: {names}?",
        "채점기에서는 노트북에서처럼 실행할 수 없는 답입니다. 몇 점입니까? {names}",
    ),
    "odd_mark": Text(
        "The mark for {names} is not a number from 0 to its maximum. What should it be?",
        "숫자가 아니거나 0점부터 만점까지의 범위를 벗어난 점수가 있습니다. 몇 점입니까? {names}",
    ),
    "slip": Text(
        "How many slip days are left depends on {names}. {earlier}",
        "남은 지각 허용일은 앞선 수업({names}) 결과에 따라 달라집니다. {earlier}",
    ),
    "changed": Text(
        "This has changed since its points were overridden. What does it earn now: {names}?",
        "점수를 고친 뒤에 답이 바뀌었습니다. 이제 몇 점입니까? {names}",
    ),
}


class Doubt(NamedTuple):
    """An open question, on which a student's grade depends."""

    kind: DoubtKind
    question: Text
    files: tuple[ReceivedFile, ...] = ()
    """Those that it is about, of which the first is the one to act on."""
    subjects: tuple[str, ...] = ()
    """The questions of the lesson, or the words of a worksheet, that it is about."""


def doubt(
    kind: DoubtKind,
    *files: ReceivedFile,
    subjects: Iterable[str] = (),
    wording: str = "",
    **blanks: object,
) -> Doubt:
    """A doubt of some kind, with its usual question or another `wording` of it."""
    subjects, handles = tuple(subjects), [each.handle for each in files]
    blanks |= {
        "file": "".join(handles[:1]),
        "files": ", ".join(handles),
        "names": ", ".join(subjects),
    }
    return Doubt(kind, QUESTIONS[wording or kind].fill(**blanks), files, subjects)
