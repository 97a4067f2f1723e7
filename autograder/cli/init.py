"""`init`: makes a class folder, or updates its roster and settings."""

from argparse import BooleanOptionalAction, Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from autograder.base import database
from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.base.installation import program
from autograder.base.text import listed
from autograder.base.times import parse_zone, spelt
from autograder.classroom.dating import keep_wall_times
from autograder.classroom.enrolling import enrol
from autograder.cli.options import OWN_LESSONS, UNCONFINED, count, encoding, refuse_brackets
from autograder.cli.session import say, working
from autograder.course import catalog
from autograder.intake.roster import Roster, read_class_list
from autograder.lms.maxima import read_maxima, replacing
from autograder.record.decisions import SharedDeadlines, SlipDays
from autograder.record.settings import SETTINGS
from autograder.record.store import WHOLE_CLASS
from mytorch.language import Text

_FIELDS = {
    "id": Text("student number", "학번"),
    "name": Text("name", "이름"),
    "last": Text("family name", "성"),
    "first": Text("given name", "이름"),
    "email": Text("e-mail", "이메일"),
    "login": Text("user name", "아이디"),
    "section": Text("section", "분반"),
    "group": Text("group", "조"),
    "lms_id": Text("Canvas's id", "Canvas ID"),
}
_CHOOSABLE = ("id", "name", "section", "group")


def _as_read(roster: Roster) -> Iterator[str]:
    """Shows how a roster was read, so that the instructor sees whether the columns are right."""
    columns = (f"{_FIELDS[name]()} ← {header!r}" for name, header in roster.headers.items())
    yield Text("Columns: ", "읽은 열: ")() + ", ".join(columns)
    students = roster.students
    yield Text("Students: ", "학생: ")() + listed([f"{s.id} {s.name}".strip() for s in students], 4)
    if any(s.section for s in students):
        counts = Counter(s.section or "-" for s in students)
        yield Text("Sections: ", "분반: ")() + ", ".join(
            f"{name} ({n})" for name, n in counts.items()
        )
    if sizes := Counter(s.group for s in students if s.group).values():
        line = Text(
            "Groups: {n}, of {least} to {most} students", "조: {n}개, 조마다 {least}~{most}명"
        )
        yield line(n=len(sizes), least=min(sizes), most=max(sizes))
    if roster.skipped:
        yield Text("Skipped: ", "건너뛴 것: ")() + "; ".join(roster.skipped[:10])


def _zone_line(zone: str | None, was_given: bool, folder: str) -> str:
    """Shows the class's time zone and, unless it was just chosen, how to change it."""
    line = Text("Time zone: {zone}", "시간대: {zone}")(zone=zone or Text("none", "없음")())
    how = Text(". To change it: {command}", ". 바꾸려면: {command}")
    return line if was_given else line + how(command=f"{program()} init {folder} --timezone ZONE")


@command(
    Text(
        "make a class folder, or update its roster and settings",
        "반 폴더를 만들거나 명단과 설정을 갱신합니다",
    ),
    Option("classroom", type=Path, metavar="CLASS"),
    Option(
        "--roster",
        type=Path,
        metavar="FILE",
        help=Text(
            "CSV or xlsx, with student numbers and names", "학번과 이름이 있는 CSV 또는 xlsx"
        ),
    ),
    *(
        Option(
            f"--{name}-column",
            metavar="HEADER",
            help=Text("the roster's column for the {what}", "명단에서 {what} 열의 머리글").fill(
                what=_FIELDS[name]
            ),
        )
        for name in _CHOOSABLE
    ),
    Option(
        "--encoding",
        type=encoding,
        help=Text("the roster's, such as cp949", "명단의 인코딩. 예: cp949"),
    ),
    Option(
        "--timezone",
        metavar="ZONE",
        help=Text("for times that name none", "시간대를 적지 않은 시각에 쓸 시간대"),
    ),
    Option(
        "--lms-deadlines",
        action=BooleanOptionalAction,
        help=Text(
            "the LMS's deadlines are the class's, so a file that it does not mark LATE is on time",
            "LMS의 마감이 반의 마감과 같으므로, LATE 표시가 없는 파일은 제때 낸 것으로 봅니다",
        ),
    ),
    Option(
        "--slip-days",
        type=count,
        metavar="N",
        help=Text(
            "days late that each student has free in the term",
            "학생별 지각 허용일(학기 중 감점 없이 늦게 낼 수 있는 일수)",
        ),
    ),
    Option(
        "--exchange",
        type=Path,
        metavar="DIR",
        help=Text("nbgrader's exchange folder", "nbgrader의 exchange 폴더"),
    ),
    OWN_LESSONS,
    UNCONFINED,
    example="my-class --roster roster.xlsx --timezone Asia/Seoul",
)
def init(options: Namespace) -> None:
    columns = {
        name: header for name in _CHOOSABLE if (header := getattr(options, f"{name}_column"))
    }
    if columns and not options.roster:
        message = Text("{option} needs --roster.", "--roster와 함께 써야 하는 옵션입니다: {option}")
        raise CourseError(message(option=f"--{next(iter(columns))}-column"))
    roster = (
        read_class_list(options.roster, columns, options.encoding) if options.roster else Roster()
    )
    maxima = read_maxima(options.roster, roster, options.encoding) if options.roster else []
    if options.timezone:
        parse_zone(options.timezone)
    if options.course and not catalog.Course((options.course,)).has_lessons():
        message = Text(
            "{folder} has no lessons. mytorch-course new starts one, and import takes yours in.",
            "수업이 없는 폴더입니다. mytorch-course new로 만들거나 import로 가져오세요: {folder}",
        )
        raise CourseError(message(folder=options.course))
    if not (options.classroom / SETTINGS).exists():
        refuse_brackets(options.classroom.resolve())
    with working(options, create=True) as work:
        classroom, settings = work.classroom, work.classroom.settings
        moved = {}
        if options.timezone and settings.timezone:
            with database.transaction(classroom.record.db):
                moved = keep_wall_times(classroom, settings.timezone, options.timezone)
        settings.timezone = options.timezone or settings.timezone
        settings.exchange = (
            str(options.exchange.resolve()) if options.exchange else settings.exchange
        )
        classroom.save()
        added, changed = enrol(classroom, roster.students)
        classroom.decide(WHOLE_CLASS, *replacing(maxima, classroom.facts))
        if options.lms_deadlines is not None:
            classroom.decide(WHOLE_CLASS, SharedDeadlines(options.lms_deadlines))
        if options.slip_days is not None:
            classroom.decide(WHOLE_CLASS, SlipDays(options.slip_days))
        work.gradebook.enrol()
        summary = Text(
            "{root}: {n} students ({added} added, {changed} updated)",
            "{root}: 학생 {n}명 (추가 {added}명, 변경 {changed}명)",
        )
        say(
            summary(
                root=classroom.root, n=len(classroom.facts.roster), added=added, changed=changed
            )
        )
        say(f"  {_zone_line(settings.timezone, bool(options.timezone), work.folder)}")
        if days := classroom.facts.slip_days:
            say("  " + SlipDays.words(days=days))
        for lesson, due in moved.items():
            say(f"  {lesson}: {Text('due', '마감')()} {spelt(due, settings.timezone)}")
        if maxima:
            stated = [f"{each.title} = {each.points:g}" for each in maxima]
            say(
                Text("  Maxima: ", "  만점: ")()
                + ", ".join([*stated[:4], "…"] if len(stated) > 4 else stated)
            )
        if roster.students:
            say(*(f"  {line}" for line in _as_read(roster)))
            directory = classroom.facts.directory
            present = classroom.facts.left.union(
                *(directory.numbered(s.id) for s in roster.students)
            )
            if absent := sorted(classroom.facts.roster.keys() - present):
                message = Text(
                    "Not in this file, and kept: {students}. If one has left: {command}",
                    "이 파일에는 없지만 그대로 둔 학생: {students}. 수강을 취소했다면: {command}",
                )
                say(
                    message(
                        students=listed(absent),
                        command=f"{program()} leave {absent[0]} --class {work.folder}",
                    )
                )
        work.grade_all()
