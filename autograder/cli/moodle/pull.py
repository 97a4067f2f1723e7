"""`moodle pull`: takes an assignment's hand-ins with all that Moodle says of them, and grades them."""

import json
import shutil
from argparse import Namespace
from collections.abc import Sequence
from functools import partial

from autograder.assignment import Assignment
from autograder.base.errors import CourseError
from autograder.base.text import listed
from autograder.base.times import spelt
from autograder.classroom import receiving
from autograder.classroom.deciding import require_order
from autograder.classroom.grading import Grader, RunOptions
from autograder.cli.deadline import show_deadline
from autograder.cli.moodle.connect import take_roster
from autograder.cli.session import Session, progress_bar, say, working
from autograder.grades.lesson_state import LessonState
from autograder.intake.discovery import FoundFile, opened_files, signed
from autograder.lms.moodle import MOODLE, SERVICE
from autograder.lms.moodle_service.assignments import find_assignment, which_assignment
from autograder.lms.moodle_service.hand_ins import HandIn, Reading, deadline_of, fetch
from autograder.lms.moodle_service.people import REASON
from autograder.lms.moodle_service.signing_in import signed_in
from autograder.record.decisions import Deadline
from autograder.record.from_lms import Connection, LmsAssignment, Maximum, Participant
from autograder.reports.terminal import class_table
from mytorch.language import Text

_DOWNLOADS = ".downloads"  # what a pull that was cut off has fetched

_NOT_CONNECTED = Text(
    "This class is not connected to Moodle yet: {command}",
    "아직 Moodle에 연결하지 않은 반입니다: {command}",
)
_ANOTHER = Text(
    "{lesson} has hand-ins from another assignment, {address}, and two would mix their files and deadlines. "
    "For a make-up, give extensions in that one. If it was the wrong one, first set its files aside, "
    "with assign FILE --nobody.",
    "{lesson} 수업에는 다른 과제({address})의 제출물이 있어, 과제를 바꾸면 파일과 마감이 섞입니다. "
    "추가 제출은 기존 과제에서 "
    "마감을 연장해 받으세요. 과제를 잘못 골랐다면 먼저 assign FILE --nobody로 그 파일들을 제외하세요.",
)
_DOWNLOADING = Text("Downloading {lesson}", "{lesson} 내려받는 중")
_PULLED = Text(
    "{title} ({address}): hand-ins: {n}, new: {new}",
    "{title} ({address}): 제출물 {n}개, 새로 받은 것 {new}개",
)
_WITHHELD = Text(
    "Moodle did not give the files of: {names}. The next pull tries again.",
    "Moodle에서 파일을 받지 못한 제출물: {names}. 다음 pull에서 다시 시도합니다.",
)
_UNGROUPED = Text(
    "These are in no one group, so Moodle gives them a single hand-in between them: {names}",
    "조가 정해지지 않아 Moodle에서 제출물 하나를 함께 쓰는 학생: {names}",
)
_OTHER_DEADLINE = Text(
    "Moodle's deadline, {due}, is not the one that you gave here. To take it: {command}",
    "Moodle의 마감({due})이 여기서 정한 마감과 다릅니다. Moodle의 마감을 따르려면: {command}",
)


class Pull:
    """One reading of a lesson's assignment."""

    def __init__(self, work: Session, assignment: Assignment, address: str | None) -> None:
        self._work, self._assignment, classroom = work, assignment, work.classroom
        self._lesson, self._zone = assignment.lesson, classroom.settings.timezone
        if not (course := classroom.facts.standing(Connection).get("")):
            raise CourseError(_NOT_CONNECTED(command=work.command("moodle", "connect", "URL")))
        self._course, (self.client, _) = course, signed_in(course.site)
        self._link = classroom.lesson_facts(self._lesson).standing(LmsAssignment).get("")
        address = address or (self._link.address if self._link else None)
        found = find_assignment(
            self.client, course, self._lesson, classroom.catalog.names(), address
        )
        if self._link and self._link.address != found.address:
            state = classroom.state_of(assignment)
            pulled = (f for f in state.files.values() if f.origin and f.origin.system == SERVICE)
            if any(state.owners[f.id].students for f in pulled):
                raise CourseError(_ANOTHER(lesson=self._lesson, address=self._link.address))
        people = take_roster(work, self.client, course, classroom.facts.standing(Participant))
        self.reading = Reading(self.client, found, people, self._zone)

    def _download(self, hand_ins: Sequence[HandIn]) -> dict[str, list[FoundFile]]:
        """By key, the files of those hand-ins that came whole."""
        (folder := self._work.classroom.root / _DOWNLOADS).mkdir(exist_ok=True)
        found = {}
        with progress_bar(self._lesson, len(hand_ins), _DOWNLOADING) as advance:
            for each in hand_ins:
                if (files := fetch(self.client, each, folder, self._zone)) is not None:
                    found[each.key] = files
                advance()
        if withheld := [each.label for each in hand_ins if each.key not in found]:
            say(_WITHHELD(names=listed(withheld)))
        return found

    def _follow_deadline(self) -> None:
        """Takes Moodle's deadline when it is new, unless the instructor has given another here."""
        classroom, lesson = self._work.classroom, self._lesson
        facts, due = classroom.lesson_facts(lesson), deadline_of(self.reading.due, self._zone)
        own, before = (
            facts.standing(Deadline).get("", Deadline()).due,
            self._link and self._link.due,
        )
        if due != before and own in (None, before):
            require_order(classroom, due, facts.closes)
            classroom.decide(lesson, Deadline(due, facts.percent_per_day, reason=REASON))
        elif due and own and due != own:
            command = self._work.command("deadline", lesson, "--due", spelt(due, self._zone))
            say(_OTHER_DEADLINE(due=spelt(due, self._zone), command=command))
        classroom.decide(lesson, LmsAssignment(self.reading.assignment.address, due))

    def _receive(self, is_thorough: bool, grader: Grader) -> None:
        classroom, lesson, reading = self._work.classroom, self._lesson, self.reading
        moodle, note = reading.assignment, f"moodle/{lesson}"
        known = json.loads(classroom.record.noted(note) or '{"fetched": [], "earlier": {}}')
        reading.read_earlier_attempts(known["earlier"])
        hand_ins, fetched = reading.hand_ins(), set(known["fetched"])
        # An exam's feedback waits for every override, and not only for those that bear on a grade.
        facts, is_exam = classroom.lesson_facts(lesson), classroom.facts.is_exam(lesson)
        entries = list(reading.entries(facts, fetched, of_everyone=is_exam or is_thorough))
        new = self._download([each for each in hand_ins if each.key not in fetched])
        with receiving.unpacking(classroom) as scratch:
            grader.start_early(
                found := opened_files([f for files in new.values() for f in files], scratch)
            )
            found = list(map(signed, found))
            if not (moodle.is_named or any(each.lesson == lesson for each in found)):
                raise which_assignment(self._course, lesson, [moodle])
            attempts = receiving.vetted(classroom, lesson, found, scratch)
            # The evidence first: cut off here, we would rather miss files than trust a draft.
            most = (
                [Maximum(MOODLE.name, points)] if (points := moodle.settings["grade"]) > 0 else []
            )
            classroom.decide(lesson, *reading.participants, *entries, *most)
            self._follow_deadline()
            receiving.receive(classroom, lesson, receiving.FoundDownload("Moodle", attempts))
        classroom.record.note(note, json.dumps(known | {"fetched": sorted(fetched | new.keys())}))
        shutil.rmtree(classroom.root / _DOWNLOADS)
        say(_PULLED(title=moodle.title, address=moodle.address, n=len(hand_ins), new=len(new)))
        if reading.ungrouped:
            say(_UNGROUPED(names=listed(reading.ungrouped)))

    def grade(self, is_thorough: bool = False) -> LessonState:
        """If it `is_thorough`, every student's override is asked for, which is slow."""
        how = RunOptions(retry=True, progress=progress_bar)
        return self._work.grade(self._assignment, how, partial(self._receive, is_thorough))


def pull(options: Namespace) -> None:
    with working(options) as work:
        work.lists_every_question = True
        state = Pull(work, work.lesson_to_run(options.target), options.assignment).grade()
        show_deadline(work.classroom, state.lesson)
        work.note_versions(state)
        say(*class_table(state, state.grades()))
