"""`moodle connect`: signs in, chooses the course, and takes its roster."""

import html
from argparse import Namespace
from collections.abc import Mapping

from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.base.text import listed, printable
from autograder.classroom.enrolling import enrol
from autograder.cli.options import refuse_brackets
from autograder.cli.session import Session, say, working
from autograder.lms.moodle_service.client import Client, id_in, site_of
from autograder.lms.moodle_service.people import joined, students_in
from autograder.lms.moodle_service.signing_in import NOT_KEPT, signed_in
from autograder.record.from_lms import Connection, Participant
from autograder.record.store import WHOLE_CLASS
from mytorch.language import Text

_NO_COURSE = Text(
    "You teach no such course. Give the address of one of these:",
    "담당 강좌를 찾지 못했습니다. 다음 중 하나의 주소를 지정하세요.",
)
_UNCLEAR = Text(
    "In Moodle, and not clearly anyone on the roster: {names}. Add their e-mail addresses to the roster, "
    "with init --roster.",
    "Moodle에는 있지만 명단의 누구인지 알 수 없는 학생: {names}. 명단에 이메일 주소를 넣어 init --roster로 갱신하세요.",
)
_ABSENT = Text(
    "On the roster, and not in Moodle: {students}. If one has left: {command}",
    "명단에는 있지만 Moodle에는 없는 학생: {students}. 수강을 취소했다면: {command}",
)


def _chosen_course(client: Client, address: str) -> Connection:
    """The course at the address or, if it names none, the one that the instructor picks."""
    courses = client.call("mod_assign_get_assignments", capabilities=["mod/assign:grade"])[
        "courses"
    ]
    choices = [
        Connection(client.site, each["id"], html.unescape(each["fullname"])) for each in courses
    ]
    if wanted := id_in(address, "course/view.php"):
        chosen = [each for each in choices if each.course == wanted]
    elif len(chosen := choices) > 1:
        tell(printable("\n".join(f"  {n}. {each.title}" for n, each in enumerate(choices, 1))))
        try:
            answer = input(Text("Which course? ", "강좌 번호: ")()).strip()
        except EOFError:
            answer = ""
        chosen = [each for n, each in enumerate(choices, 1) if str(n) == answer]
    if not chosen:
        lines = (f"  {client.site}/course/view.php?id={c.course}  {c.title}" for c in choices)
        raise CourseError("\n".join([_NO_COURSE(), *lines]))
    return chosen[0]


def take_roster(
    work: Session, client: Client, course: Connection, known: Mapping[str, Participant]
) -> list[Participant]:
    """Adds Moodle's new students to the class, and says where the two differ."""
    classroom = work.classroom
    people = students_in(client, course.course, known)
    new, unclear, absent = joined(people, classroom.facts)
    enrol(classroom, new)
    classroom.decide(WHOLE_CLASS, *people)
    if new:
        work.gradebook.enrol()
        added = Text(
            "Added from Moodle ({n}): {students}", "Moodle에서 추가한 학생 {n}명: {students}"
        )
        say(added(n=len(new), students=listed([f"{s.id} {s.name}" for s in new], 4)))
    if unclear:
        say(_UNCLEAR(names=listed(unclear)))
    if absent:
        say(_ABSENT(students=listed(absent), command=work.command("leave", absent[0])))
    return people


def connect(options: Namespace) -> None:
    if not options.classroom.exists():
        refuse_brackets(options.classroom.resolve())
    client, is_kept = signed_in(site_of(options.target), is_afresh=True)
    course = _chosen_course(client, options.target)
    with working(options, create=True) as work:
        classroom = work.classroom
        people = take_roster(work, client, course, {})
        classroom.decide(WHOLE_CLASS, course)
        connected = Text(
            "Connected to {title}, with {n} students. Times are shown in {zone}.",
            "연결한 강좌: {title}, 학생 {n}명. 시간대: {zone}",
        )
        say(connected(title=course.title, n=len(people), zone=classroom.settings.timezone))
        if not is_kept:
            say(NOT_KEPT())
        say(
            Text("To hand out a lesson: ", "수업을 배포하려면: ")()
            + work.command("release", "LESSON")
        )
        say(Text("To grade it: ", "채점하려면: ")() + work.command("moodle", "pull", "LESSON"))
