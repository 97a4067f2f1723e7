"""`moodle push`: shows what would change in Moodle and, with --apply, writes it."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator, Sequence

from autograder.base.errors import CourseError
from autograder.base.text import listed
from autograder.cli.feedback import feedback_is_held
from autograder.cli.moodle.pull import Pull
from autograder.cli.session import Session, progress_bar, say, working
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import STATUS_WORDS
from autograder.lms.grades import column_of
from autograder.lms.moodle_service.hand_ins import Reading
from autograder.lms.moodle_service.marks import require_sendable
from autograder.lms.moodle_service.people import user_of
from autograder.lms.moodle_service.sending import DROPPED, Change, Parcel, Sender
from autograder.record.from_lms import Sending, Sent
from autograder.reports.feedback import as_comment, as_page
from mytorch.language import Text

_SENDING = Text("Sending {lesson}", "{lesson} 보내는 중")
_NOT_SENT = Text("Not sent ({why}): {students}", "보내지 않는 학생({why}): {students}")
_NO_ACCOUNT = Text("no account of theirs alone in this assignment", "Moodle 계정을 확인할 수 없음")
_STILL_THERE = Text(
    "Moodle still shows the grade that was sent before, which no longer stands: {students}",
    "성적을 다시 확인해야 하는데 Moodle에는 전에 보낸 성적이 남아 있는 학생: {students}",
)
_STILL_RUNNING = Text(
    "You have closed this exam, so its feedback goes out, though these students' deadlines have not passed: {students}",
    "제출을 종료한 시험이라 피드백을 보냅니다. 다만 다음 학생은 아직 마감 전입니다: {students}",
)
_CAPPED = Text(
    "Capped at the maximum, as Moodle would drop more: {students}",
    "Moodle이 만점을 넘는 성적을 받지 않아 만점으로 맞춘 학생: {students}",
)
_AS_COMMENT = Text(
    "Feedback goes into the comment, without its pictures. For the whole page, "
    'turn on the assignment\'s "Feedback files".',
    '피드백은 그림을 빼고 코멘트로 보냅니다. 페이지를 그대로 보내려면 과제 설정에서 "피드백 파일"을 켜세요.',
)
_NO_FEEDBACK = Text(
    'No feedback is sent, as the assignment has neither "Feedback files" nor "Feedback comments" on.',
    '과제 설정에서 "피드백 파일"과 "피드백 코멘트"가 모두 꺼져 있어 피드백은 보내지 않습니다.',
)
_SEEN_AT_ONCE = Text("Students see these at once.", "보내는 즉시 학생에게 보입니다.")
_SEEN_LATER = Text(
    "Students do not see these until you release or show them in Moodle.",
    "Moodle에서 공개하기 전에는 학생에게 보이지 않습니다.",
)
_SEEN_BY_SOME = Text(
    "These students see theirs at once, and the others once you release or show them in Moodle: {students}",
    "다음 학생에게는 즉시 보이고, 나머지는 Moodle에서 공개한 뒤에 보입니다: {students}",
)
_SEEN_UNKNOWN = Text(
    "Students see these at once, unless Moodle's gradebook hides them, which could not be read.",
    "Moodle 성적부에서 숨겨 두지 않았다면 보내는 즉시 학생에게 보입니다. 숨김 여부는 읽지 못했습니다.",
)


def _history(state: LessonState, address: str) -> dict[str, list[Sending]]:
    """By student, the last grade that arrived, and what has been sent since."""
    found: dict[str, list[Sending]] = defaultdict(list)
    for each in state.facts.decisions:
        if isinstance(each, Sending) and each.address == address:
            found[each.student] = [each] if isinstance(each, Sent) else [*found[each.student], each]
    return found


def _parcels(work: Session, state: LessonState, reading: Reading) -> list[Parcel]:
    """One for each final grade. Says who gets none, and why."""
    moodle = reading.assignment
    column, history = (
        column_of(state).scaled(moodle.settings["grade"]),
        _history(state, moodle.address),
    )
    accounts = state.worksheets.accounts(each.number for each in reading.participants)
    write = as_page if moodle.takes_feedback("file") else as_comment
    has_feedback = moodle.takes_feedback("file") or moodle.takes_feedback("comments")
    parcels, others = [], defaultdict(list)
    for each in state.grades():
        student, grade = each.student, column[each.student]
        if isinstance(grade, str) or student not in accounts:
            others[STATUS_WORDS[grade] if isinstance(grade, str) else _NO_ACCOUNT].append(student)
            continue
        is_wanted = has_feedback and each.counts and not state.is_feedback_held
        feedback = write(work.classroom, state, each) if is_wanted else b""
        latest = reading.latest_of(accounts[student])
        time = each.counts and each.counts.attempt.recorded
        is_handed_in = latest["status"] == "submitted"
        counts_latest = is_handed_in and bool(time and time.timestamp() == latest["timemodified"])
        attempt = latest["attemptnumber"], is_handed_in, counts_latest
        parcels.append(
            Parcel(
                student,
                user_of(accounts[student]),
                min(grade, column.most),
                feedback,
                *attempt,
                history[student],
            )
        )
    for why, students in others.items():
        say(_NOT_SENT(why=why(), students=listed(students)))
    if stale := [
        s
        for students in others.values()
        for s in students
        if history[s] and isinstance(column[s], str)
    ]:
        say(_STILL_THERE(students=listed(stale, None)))
    if capped := [each.student for each in parcels if each.grade != column[each.student]]:
        say(_CAPPED(students=listed(capped, None)))
    if state.is_feedback_held:
        say(feedback_is_held(work, state.lesson))
    elif state.of_class.is_exam(state.lesson) and (
        working_on := [s for s in accounts if (due := state.due_for(s)) and due > state.now]
    ):
        say(_STILL_RUNNING(students=listed(working_on, None)))
    if write is as_comment and not state.is_feedback_held:
        say(_AS_COMMENT() if has_feedback else _NO_FEEDBACK())
    return parcels


def _visibility(written: Sequence[Change], sender: Sender, reading: Reading, is_open: bool) -> str:
    def is_seen(user: int) -> bool:
        is_released = reading.flags.get(user, {}).get("workflowstate") == "released"
        is_hidden = sender.items.get(user, {}).get("gradeishidden")
        return is_open and not is_hidden and (is_released or not reading.assignment.has_workflow)

    seeing = [each.parcel.student for each in written if is_seen(each.parcel.user)]
    if len(seeing) < len(written):
        return _SEEN_BY_SOME(students=listed(seeing)) if seeing else _SEEN_LATER()
    return _SEEN_AT_ONCE() if sender.items else _SEEN_UNKNOWN()


def _lines(changes: Sequence[Change], state: LessonState) -> Iterator[str]:
    remarks = defaultdict(list)
    for each in changes:
        student, before = each.parcel.student, each.mark.grade
        change = f"{'–' if before is None else f'{before:g}'} → {each.parcel.grade:g}"
        if each.is_written:
            extra = Text(", with feedback", ", 피드백 포함")() * each.has_feedback
            yield f"  {student} {state.of_class.name_of(student)}: {change}{extra}"
        if each.remark:
            remarks[each.remark].append(
                student if before == each.parcel.grade else f"{student} ({change})"
            )
    yield from (f"{remark()}: {listed(students, None)}" for remark, students in remarks.items())


def _apply(work: Session, state: LessonState, sender: Sender, written: Sequence[Change]) -> None:
    results = []
    with progress_bar(state.lesson, len(written), _SENDING) as advance:
        for each in sender.send(
            written, lambda *said: work.classroom.record.add(state.lesson, said)
        ):
            results.append(each)
            advance()
    failed = [each for each in results if not each.is_written]
    say(
        Text("Sent, and read back: {n}", "성적 {n}개를 보냈고, Moodle에 반영된 것을 확인했습니다.")(
            n=len(results) - len(failed)
        )
    )
    if lines := "\n".join(_lines(failed, state)):
        if any(each.remark is DROPPED for each in failed):
            raise CourseError(lines)
        say(lines)


def push(options: Namespace) -> None:
    with working(options) as work:
        # A pull comes first, so that no grade goes out for a file that has been replaced since.
        pulled = Pull(work, work.lesson_to_run(options.target), None)
        reading, moodle = pulled.reading, pulled.reading.assignment
        is_open = require_sendable(pulled.client, moodle)
        state = pulled.grade(is_thorough=options.apply)
        sender = Sender(pulled.client, moodle, f"{state.lesson}-feedback.html")
        changes = sender.plan(_parcels(work, state, reading))
        if written := [each for each in changes if each.is_written]:
            heading = Text("To write ({n}), out of {most:g}:", "보낼 성적 {n}개({most:g}점 만점):")
            say(heading(n=len(written), most=moodle.settings["grade"]))
        for line in _lines(changes, state):
            say(line)
        if not written:
            say(Text("There is nothing to write.", "새로 보낼 것이 없습니다.")())
            return
        say(_visibility(written, sender, reading, is_open))
        if options.apply:
            _apply(work, state, sender, written)
        else:
            to_apply = Text(
                "Nothing is written yet. To write it: ", "아직 보내지 않았습니다. 보내려면: "
            )
            say(to_apply() + work.command("moodle", "push", state.lesson, "--apply"))
