"""Decides what may be written for each student, writes it, and reads it back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from autograder.base.files import digest
from autograder.lms.moodle_service.assignments import MoodleAssignment
from autograder.lms.moodle_service.client import Client, Json, Refused
from autograder.lms.moodle_service.hand_ins import flags_of
from autograder.lms.moodle_service.marks import Mark, gradebook_items, read_marks
from autograder.record.decisions import Decision
from autograder.record.from_lms import Sending, Sent
from mytorch.language import Text

_AT_ONCE = 25  # few enough that nobody grades in Moodle between our look and our write

_THEIR_GRADE = Text(
    "Left alone, as someone has graded them in Moodle. To send ours, clear that grade there",
    "Moodle에서 직접 매긴 성적이 있어 그대로 둡니다. 여기서 매긴 성적을 보내려면 Moodle의 성적을 지우세요",
)
_THEIR_EARLIER_GRADE = Text(
    "Left alone, as the attempt that counts is an earlier one, which someone has graded in Moodle",
    "성적에 반영할 이전 시도에 Moodle에서 직접 매긴 성적이 있어 그대로 두는 학생",
)
_WOULD_REOPEN = Text(
    "Left alone until they hand in again, as a grade would make Moodle use up their open attempt",
    "지금 성적을 보내면 열려 있는 시도가 차감되므로, 다시 제출할 때까지 그대로 두는 학생",
)
_FIXED = Text(
    "Left alone, as their grade is locked or overridden in Moodle's gradebook",
    "Moodle 성적부에서 잠그거나 덮어쓴 성적이라 그대로 둡니다",
)
_UNSEEN = Text(
    "Left alone, as someone has saved in Moodle, and its marking workflow hides what until it is released",
    "Moodle에서 저장한 내용이 있는데 채점 워크플로 때문에 공개 전에는 읽을 수 없어 그대로 둡니다",
)
_THEIR_FEEDBACK = Text(
    "Our feedback is not sent, as it would replace someone's in Moodle",
    "Moodle에 직접 쓴 피드백이 있어 피드백을 보내지 않는 학생",
)
DROPPED = Text("Moodle did not take the grade", "Moodle이 성적을 받지 않았습니다")


@dataclass
class Parcel:
    """One student's grade and feedback, and all that we have sent them since the last that arrived."""

    student: str
    user: int
    grade: float
    feedback: bytes
    attempt: int
    is_handed_in: bool
    """Whether that latest attempt is submitted, and not just reopened."""
    counts_latest: bool
    """Whether the grade is for that attempt, and not for an earlier one."""
    history: list[Sending]

    @property
    def last(self) -> Sent | None:
        return next((each for each in reversed(self.history) if isinstance(each, Sent)), None)


class Change(NamedTuple):
    parcel: Parcel
    mark: Mark
    is_written: bool = False
    has_feedback: bool = False
    remark: Text | None = None


def _digest(feedback: bytes) -> str:
    return digest(feedback)[:20] if feedback else ""


def _is_equal(a: float | None, b: float) -> bool:
    return a is not None and abs(a - b) < 1e-4


class Sender:
    def __init__(self, client: Client, assignment: MoodleAssignment, file_name: str) -> None:
        self._client, self._assignment, self._file_name = client, assignment, file_name
        self._as_file = assignment.takes_feedback("file")
        self.items: dict[int, Json] = {}
        """The gradebook's view of the users who have been planned for."""

    def _is_ours(self, parcel: Parcel, mark: Mark) -> bool:
        return any(
            each.is_ours and _is_equal(mark.grade, each.grade * scale)
            for each in parcel.history
            # Moodle may have rescaled it to a new maximum.
            for scale in (1, self._assignment.settings["grade"] / each.out_of)
        )

    def _feedback_state(self, parcel: Parcel, mark: Mark) -> tuple[bool, bool]:
        """Whether Moodle has this very feedback, and whether it has someone else's in its place."""
        history, wanted, last = parcel.history, _digest(parcel.feedback), parcel.last
        if not mark.is_feedback_seen:  # there is none, or it is as we left it
            return bool(mark.modified and last and last.feedback == wanted), False
        if not self._as_file:
            held = _digest(mark.comment.encode())
            return held == wanted, bool(held) and held not in {each.feedback for each in history}
        ours = [{self._file_name: each.size} for each in history]
        is_there = last and last.feedback == wanted and mark.files == {self._file_name: last.size}
        return bool(is_there), bool(mark.files) and mark.files not in ours

    def _change(self, parcel: Parcel, mark: Mark) -> Change:
        is_same = _is_equal(mark.grade, parcel.grade)
        if mark.grade is None and (earlier := mark.earlier) and not parcel.counts_latest:
            is_standing = _is_equal(earlier.grade, parcel.grade)
            if is_standing and not parcel.is_handed_in:
                return Change(parcel, earlier)
            if not (is_standing or self._is_ours(parcel, earlier)):
                return Change(parcel, earlier, remark=_THEIR_EARLIER_GRADE)
        reopens = self._assignment.settings.get("attemptreopenmethod") == "untilpass"
        if reopens and not parcel.is_handed_in:
            return Change(parcel, mark.earlier or mark, remark=None if is_same else _WOULD_REOPEN)
        if not (mark.grade is None or is_same or self._is_ours(parcel, mark)):
            return Change(parcel, mark, remark=_THEIR_GRADE)
        is_untouched = mark.modified == (parcel.last.modified if parcel.last else 0)
        is_cut_off = parcel.history[-1:] != [parcel.last] and self._is_ours(parcel, mark)
        if self._assignment.has_workflow and not (
            mark.is_feedback_seen or is_untouched or is_cut_off or not mark.modified
        ):
            return Change(parcel, mark, remark=None if is_same else _UNSEEN)
        is_there, is_theirs = self._feedback_state(parcel, mark)
        has_feedback = bool(parcel.feedback) and not is_theirs and not is_there
        remark = _THEIR_FEEDBACK if is_theirs and parcel.feedback else None
        return Change(parcel, mark, has_feedback or not is_same, has_feedback, remark)

    def plan(self, parcels: Sequence[Parcel]) -> list[Change]:
        """What would be written for each student, as Moodle is now."""
        settled = {
            (each.user, last.modified)
            for each in parcels
            if (last := each.last) and last == each.history[-1]
            if (last.grade, last.feedback) == (each.grade, _digest(each.feedback))
        }
        attempts = {each.user: each.attempt for each in parcels}
        marks = read_marks(self._client, self._assignment, attempts, settled)
        changes = [self._change(each, marks[each.user]) for each in parcels]
        new = [c.parcel.user for c in changes if c.is_written and c.parcel.user not in self.items]
        self.items |= gradebook_items(self._client, self._assignment, new)
        return [
            Change(each.parcel, each.mark, remark=_FIXED)
            if each.is_written and self._is_fixed(each.parcel)
            else each
            for each in changes
        ]

    def _is_fixed(self, parcel: Parcel) -> bool:
        item = self.items.get(parcel.user, {})
        return any(item.get(name) for name in ("locked", "gradeislocked", "gradeisoverridden"))

    def _sending(self, change: Change) -> Sending:
        parcel, mark, last = change.parcel, change.mark, change.parcel.last
        is_ours = not _is_equal(mark.grade, parcel.grade) or self._is_ours(parcel, mark)
        feedback = (last.feedback, last.size) if last else ("", 0)
        if change.has_feedback:
            feedback = _digest(parcel.feedback), len(parcel.feedback)
        return Sending(
            self._assignment.address,
            parcel.grade,
            self._assignment.settings["grade"],
            is_ours,
            *feedback,
            student=parcel.student,
        )

    def _arguments(self, change: Change, state: str, draft: int | None) -> Json:
        parcel, mark = change.parcel, change.mark
        # Moodle fails without a comment, and leaves one alone that comes back as it is.
        comment = {"text": mark.comment, "format": mark.comment_format}
        if change.has_feedback and not self._as_file:
            comment = {"text": parcel.feedback.decode(), "format": 1}
        plugins: dict[str, Json] = {"assignfeedbackcomments_editor": comment}
        if change.has_feedback and self._as_file:
            plugins["files_filemanager"] = draft or self._client.upload(
                self._file_name, parcel.feedback
            )
        return {
            "assignmentid": self._assignment.id,
            "userid": parcel.user,
            "grade": parcel.grade,
            "attemptnumber": -1,
            "addattempt": 0,
            "workflowstate": state,
            "applytoall": 0,
            "plugindata": plugins,
        }

    def send(self, changes: Sequence[Change], record: Callable[..., None]) -> Iterator[Change]:
        """Writes the changes a few at a time, and yields what came of each. `record` takes decisions."""
        for start in range(0, len(changes), _AT_ONCE):
            some = changes[start : start + _AT_ONCE]
            drafts = {
                each.parcel.user: self._client.upload(self._file_name, each.parcel.feedback)
                for each in some
                if each.has_feedback and self._as_file
            }
            fresh = self.plan([each.parcel for each in some])
            yield from (each for each in fresh if not each.is_written)
            yield from self._write([each for each in fresh if each.is_written], drafts, record)

    def _write(
        self, changes: Sequence[Change], drafts: dict[int, int], record: Callable[..., None]
    ) -> Iterator[Change]:
        flags = flags_of(self._client, self._assignment) if self._assignment.has_workflow else {}
        calls = [
            self._arguments(
                each,
                flags.get(each.parcel.user, {}).get("workflowstate") or "",
                drafts.get(each.parcel.user),
            )
            for each in changes
        ]
        sendings = list(map(self._sending, changes))
        record(*sendings)
        answers = list(self._client.call_each("mod_assign_save_grade", calls))
        attempts = {each.parcel.user: each.parcel.attempt for each in changes}
        marks = read_marks(self._client, self._assignment, attempts, None)
        arrived: list[Decision] = []
        results = []
        for change, sending, answer in zip(changes, sendings, answers, strict=True):
            mark = marks[change.parcel.user]
            if _is_equal(mark.grade, sending.grade) and not isinstance(answer, Refused):
                arrived.append(Sent(**vars(sending), modified=mark.modified))
                results.append(change)
            else:
                results.append(Change(change.parcel, mark, remark=DROPPED))
        record(*arrived)
        yield from results
