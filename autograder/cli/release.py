"""`release`: makes what students get."""

from argparse import BooleanOptionalAction, Namespace
from collections.abc import Iterator
from typing import get_args

from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.base.text import listed
from autograder.base.times import parse_time
from autograder.bridge import exchange
from autograder.bridge.inbox import listings
from autograder.classroom import deciding
from autograder.classroom.folder import Classroom
from autograder.classroom.grading import RunOptions
from autograder.classroom.receiving import unpacking
from autograder.classroom.rules import groups_for
from autograder.cli.deadline import show_deadline
from autograder.cli.options import CLASS, DUE, LATE_PENALTY, LESSON, UNCONFINED
from autograder.cli.session import Session, say, working
from autograder.course.catalog import Course
from autograder.course.distribution import release as handouts
from autograder.course.distribution.disclosure import Disclosure, disclosure_of, require_runnable
from autograder.course.distribution.editions import imported_source, unpacked
from autograder.course.distribution.rehearsing import grade_alike, note_texts, require_sound
from autograder.course.materials import MOST_FILES, files_in
from autograder.grades.lesson_state import LessonState
from autograder.intake.tables import squeezed
from autograder.record.decisions import CoreOnly, Edition, Release
from autograder.upgrade.editions import look_again, not_found
from mytorch.language import LANGUAGES, Text, get_language

_ON_THE_EXCHANGE = Text(
    "It is in nbgrader's exchange too, under the course {id}. For Assignment List, students need "
    "mytorch-course[instructor] in their JupyterLab, and these lines in /etc/jupyter/nbgrader_config.py "
    "or ~/.jupyter/nbgrader_config.py:",
    "nbgrader exchange에도 올렸습니다. 과목 ID: {id}. 학생이 Assignment List를 쓰려면 학생의 JupyterLab에 "
    "mytorch-course[instructor] 패키지를 설치하고, /etc/jupyter/nbgrader_config.py 또는 "
    "~/.jupyter/nbgrader_config.py에 아래 줄을 넣으세요:",
)
_SEALED = Text(
    "It is sealed as an exam: it is in this handout only, students get no specification or hint, and `check` tries "
    "only the examples. Feedback waits until it is closed.",
    "시험으로 봉인했습니다. 이 배포 파일에만 들어가고, 학생은 명세와 힌트를 받지 않으며, `check`는 예제만 검사합니다. "
    "피드백은 제출이 종료된 뒤에만 내보냅니다.",
)
_IMPORTED_EXAM = Text(
    "It is an exam: feedback waits until it is closed. Students still get its visible tests.",
    "시험이므로 피드백은 제출이 종료된 뒤에만 내보냅니다. 공개된 테스트는 그대로 배포됩니다.",
)
_OPEN = Text(
    "Students can read its checks.py, with the answers to its predictions.",
    "학생이 checks.py를 읽을 수 있습니다. 예측 문제의 답도 들어 있습니다.",
)
_RECORDED = Text(
    "Its specifications stay with you. Students get the hints, and the results of the visible cases; a prediction "
    "is checked for its form only. For an exam, release it with --exam before you hand it out.",
    "명세는 배포하지 않습니다. 학생은 힌트와 공개된 입력의 결과를 받습니다. 예측 문제는 형식만 검사합니다. "
    "시험이라면 나눠 주기 전에 --exam 옵션으로 다시 배포하세요.",
)
_KEPT_AS_GRADED = Text(
    "The lesson's checks or points have changed since work came in, so this is the class's copy, "
    "without your changes. To see what they would do to the grades, and to apply them: {command}",
    "제출물을 받은 뒤에 수업의 검사나 배점이 바뀌어, 바뀐 내용은 빼고 반에 보관한 수업을 그대로 배포했습니다. "
    "성적에 미치는 영향을 보고 적용하려면: {command}",
)
_REPLACES = Text(
    "This replaces a release with other checks or points. Students who have that one are graded by this one too; "
    "where their task was different and they lose points, you will be asked.",
    "검사나 배점이 다른 이전 배포를 대체했습니다. 이전 노트북을 받은 학생도 이번 배포로 채점하며, "
    "문제가 달라 점수를 잃는 경우에는 확인을 요청합니다.",
)
_FROM_THE_CLASS = Text(
    "{lesson} is no longer in your folder of lessons, so this is the class's own copy.",
    "수업 폴더에 없는 수업이라 반에 보관한 사본을 배포했습니다: {lesson}",
)
_WITHDRAWN = Text(
    "{lesson} is withdrawn from the class's handouts and the exchange. Build your site again, and replace any handout "
    "that you have uploaded since its release. Students keep what they have, and its grades stay.",
    "반의 배포 파일과 exchange에서 회수했습니다: {lesson}. 사이트를 다시 만들고, "
    "배포 이후에 올린 배포 파일도 새것으로 바꾸세요. 학생이 이미 받은 파일과 그 수업의 성적은 그대로 남습니다.",
)
_WAS_OPEN = Text(
    "Warning: students could get more of it before. The class's handouts no longer hold that, but those that you "
    "have uploaded do, and so does your site: replace them.",
    "경고: 이전 배포에서는 더 많은 내용을 공개했습니다. 그 내용을 반의 배포 파일에서는 뺐지만, 이미 올린 배포 파일과 "
    "사이트에는 남아 있으니 새것으로 바꾸세요.",
)
_PUBLIC = Text(
    "Warning: our own lesson {lesson} is public, with its answers, and is in every earlier kit.",
    "경고: 기본 수업은 답과 함께 공개되어 있고, 앞서 나눠 준 키트에도 들어 있습니다: {lesson}",
)


def _has_work_waiting(classroom: Classroom, lesson: str) -> bool:
    """Whether hand-ins lie in the exchange or in nbgrader's inbox, where no command has read them yet."""
    with unpacking(classroom) as scratch:
        return any(exchange.new_handins(classroom, lesson, scratch)) or bool(
            listings(classroom, lesson)
        )


def _note_what_went_out(classroom: Classroom, edition: Edition) -> str:
    """Keeps what the release that this one replaces asked for. Says so if it had other checks or points."""
    present = classroom.facts.editions.get(edition.name)
    if not (present and edition.name in classroom.facts.released):
        return ""
    note_texts(classroom, present, edition)
    return "" if grade_alike(classroom, present, edition) else _REPLACES()


def _edition(work: Session, lesson: str) -> tuple[Edition, str]:
    """The edition to hand out, and why, if it is not the lesson as it is now."""
    classroom, catalog = work.classroom, work.classroom.catalog
    present = classroom.facts.editions.get(lesson)
    is_fixed = present and (classroom.has_handins(lesson) or _has_work_waiting(classroom, lesson))
    is_there = catalog.is_in_source(lesson)
    if (is_fixed or not is_there) and not look_again(classroom, work.course, lesson, RunOptions()):
        raise CourseError(not_found(classroom, lesson))
    if present and not is_there:
        return catalog.edition(lesson), _FROM_THE_CLASS(lesson=lesson)
    draft = catalog.draft(lesson)
    if is_fixed and not grade_alike(classroom, catalog.edition(lesson), draft):
        return catalog.edition(lesson), _KEPT_AS_GRADED(command=work.command("regrade", lesson))
    if draft.is_own:
        require_sound(classroom, work.course, draft)
    return draft, ""


def _terms(options: Namespace, before: Release | None, edition: Edition) -> Release:
    """How the lesson goes out. What the options leave open stays as it was."""
    exam = bool(before and before.exam) if options.exam is None else options.exam
    if exam and options.open_checks:
        message = Text(
            "An exam's checks cannot be open. To make it homework, add --no-exam.",
            "시험의 검사는 공개할 수 없습니다. 과제로 바꾸려면 --no-exam을 함께 쓰세요.",
        )
        raise CourseError(message())
    was_open = bool(before and before.open_checks and not exam)
    is_open = was_open if options.open_checks is None else options.open_checks
    return Release(edition.name, exam, edition=edition.digest, open_checks=is_open)


def _contents(work: Session, edition: Edition, before: Release | None) -> Iterator[str]:
    """Says what students get of a lesson, and what stays with the instructor."""
    classroom, lesson = work.classroom, edition.name
    released = classroom.facts.released[lesson]
    if source := imported_source(classroom.catalog.files_of(lesson, edition.digest), lesson):
        from autograder.course.authoring.imported_trial import file_lines

        yield from file_lines(source)
        yield from [_IMPORTED_EXAM()] if released.exam else []
        return
    if released.files:
        yield Text("Files that students get: ", "학생에게 배포하는 파일: ")() + ", ".join(
            released.files
        )
    beside = files_in(work.course.checks_path(lesson).parent)
    if kept := [name for name in beside if name not in released.files]:
        yield Text("Files that stay with you: ", "학생에게 배포하지 않는 파일: ")() + listed(
            kept, MOST_FILES
        )
    disclosure = disclosure_of(released, edition.is_own)
    if edition.is_own or released.exam:
        yield {"open": _OPEN, "recorded": _RECORDED, "sealed": _SEALED}[disclosure]()
    if released.exam:
        exercises = unpacked(
            classroom.root, classroom.catalog.files_of(lesson, edition.digest)
        ).exercises(lesson)
        if unchecked := [name for name, each in exercises.items() if not each.examples]:
            yield Text("Checked for their form only: ", "형식만 검사하는 문제: ")() + ", ".join(
                unchecked
            )
    levels = get_args(Disclosure)
    if released.exam and lesson in Course().names():
        yield _PUBLIC(lesson=lesson)
    elif before and levels.index(disclosure_of(before, edition.is_own)) < levels.index(disclosure):
        yield _WAS_OPEN()


def _groups(classroom: Classroom, lesson: str) -> Iterator[str]:
    facts, roster = classroom.lesson_facts(lesson), classroom.facts.roster
    if not facts.groups:
        return
    yield Text("It is group work, in {n} groups.", "조별 과제입니다. 조: {n}개")(
        n=len(facts.members)
    )
    if alone := sorted(roster.keys() - facts.groups.keys() - classroom.facts.left):
        yield Text("In no group: {students}", "조가 없는 학생: {students}")(students=listed(alone))
    if moved := [
        s for s, group in facts.groups.items() if squeezed(roster[s].group) != squeezed(group)
    ]:
        message = Text(
            "They stay in the groups that they had: {students}. "
            "To take the roster's, release with --no-groups, and then with --groups.",
            "기존 조에 그대로 남는 학생: {students}. "
            "지금 명단의 조로 바꾸려면 --no-groups로 배포한 뒤 --groups로 다시 배포하세요.",
        )
        yield message(students=listed(moved))


def _worth(state: LessonState) -> str:
    most = Text("The lesson is out of {most:g} points.", "이 수업의 만점은 {most:g}점입니다.")
    starred = Text(" The ★ exercises count.", " ★ 문제도 성적에 들어갑니다.")
    if state.uncounted:
        starred = Text(" The ★ exercises do not count.", " ★ 문제는 성적에 들어가지 않습니다.")
    return most(most=state.most) + (starred() if state.assignment.starred else "")


def _withdraw(work: Session, lesson: str, options: Namespace) -> None:
    others = (
        options.due,
        options.late_penalty,
        options.lang,
        options.core,
        options.groups,
        options.exam,
        options.open_checks,
    )
    if any(each is not None for each in others):
        raise CourseError(
            Text(
                "--withdraw takes no other option.", "--withdraw는 다른 옵션과 함께 쓸 수 없습니다."
            )()
        )
    handouts.withdraw(work.classroom, lesson)
    say(_WITHDRAWN(lesson=lesson))


@command(
    Text(
        "make what students get: the notebooks and the kit", "학생에게 줄 노트북과 키트를 만듭니다"
    ),
    CLASS,
    LESSON,
    DUE,
    LATE_PENALTY,
    Option(
        "--lang",
        choices=LANGUAGES,
        help=Text("of the notebook in the exchange", "exchange에 올릴 노트북의 언어"),
    ),
    Option(
        "--core",
        action=BooleanOptionalAction,
        help=Text("leave the ★ exercises out of the grade", "★ 문제를 성적에서 뺍니다"),
    ),
    Option(
        "--groups",
        action=BooleanOptionalAction,
        help=Text(
            "group work: a member's hand-in is that of their group on the roster",
            "조별 과제로 배포합니다. 조원 한 명의 제출물이 명단에 적힌 조 전체의 제출물이 됩니다",
        ),
    ),
    Option(
        "--exam",
        action=BooleanOptionalAction,
        help=Text(
            "seal it: students can check only the examples; kept for this lesson",
            "시험으로 봉인합니다. 학생은 예제만 검사할 수 있고, 이 수업에 계속 적용됩니다",
        ),
    ),
    Option(
        "--open-checks",
        action=BooleanOptionalAction,
        help=Text(
            "let students read and run your own lesson's checks.py; kept for this lesson",
            "직접 만든 수업의 checks.py를 학생이 읽고 실행할 수 있게 합니다. 이 수업에 계속 적용됩니다",
        ),
    ),
    Option(
        "--withdraw",
        action="store_true",
        help=Text(
            "take it out of the handouts, the exchange and later sites",
            "배포 파일과 exchange, 앞으로 만들 사이트에서 이 수업을 뺍니다",
        ),
    ),
    UNCONFINED,
    example='06 --class my-class --due "2027-03-01 23:59 KST"',
)
def release(options: Namespace) -> None:
    with working(options) as work:
        classroom, lesson = work.classroom, work.classroom.catalog.find(options.lesson)
        if options.withdraw:
            _withdraw(work, lesson, options)
            return
        due = options.due and parse_time(options.due, classroom.settings.timezone, deadline=True)
        deciding.require_order(classroom, due, classroom.lesson_facts(lesson).closes)
        groups = [] if options.groups is None else [groups_for(classroom, lesson, options.groups)]
        edition, remark = _edition(work, lesson)
        before = classroom.facts.released.get(lesson)
        terms = _terms(options, before, edition)
        if terms.open_checks:
            require_runnable(
                classroom.root, classroom.catalog.files_of(lesson, edition.digest), lesson
            )
        remark = remark or _note_what_went_out(classroom, edition)
        handout = handouts.release(classroom, edition, terms, options.lang or get_language())
        deciding.set_deadline(classroom, lesson, due, options.late_penalty)
        if options.core is not None:
            classroom.decide(lesson, CoreOnly(options.core))
        classroom.decide(lesson, *groups)
        show_deadline(classroom, lesson)
        for line in _groups(classroom, lesson):
            say(line)
        for line in _contents(work, edition, before):
            say(line)
        if (assignment := classroom.catalog.assignment(lesson)).is_graded:
            say(_worth(work.grade(assignment)))
        say(Text("Give your students: {path}", "학생에게 줄 파일: {path}")(path=handout))
        if root := exchange.root_of(classroom):
            course_id = classroom.settings.course_id
            lines = (
                "c = get_config()",
                f"c.Exchange.root = {str(root)!r}",
                f"c.CourseDirectory.course_id = {course_id!r}",
            )
            say(_ON_THE_EXCHANGE(id=course_id), *(f"  {line}" for line in lines))
        if remark:
            say("", remark)
