"""`regrade`: shows what grading a lesson again would change, and applies that only when asked."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

from autograder.base import database
from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.base.installation import is_installed
from autograder.classroom import regrading
from autograder.classroom.folder import Classroom
from autograder.classroom.grading import RunOptions
from autograder.classroom.verdicts import program_of
from autograder.cli.options import CLASS, LESSON, LIBRARY, UNCONFINED
from autograder.cli.session import Session, progress_bar, say, working
from autograder.course.distribution.rehearsing import note_texts, require_sound
from autograder.grades.lesson_state import LessonState
from autograder.record.decisions import Edition
from autograder.reports.terminal import change_lines
from autograder.upgrade.editions import not_found
from mytorch.language import Text

_SUMMARY = Text(
    "Students who gain: {up}, who lose: {down}, with another change: {other}, with none: {same}.",
    "점수가 오르는 학생 {up}명, 내려가는 학생 {down}명, 그 밖의 변화가 있는 학생 {other}명, 그대로인 학생 {same}명",
)
_NOT_APPLIED = Text(
    "Nothing was changed. To apply this: {command}",
    "아직 아무것도 바꾸지 않았습니다. 적용하려면: {command}",
)
_APPLIED = Text(
    "Applied. Export the grades and write the feedback again. To take it back: {command}",
    "적용했습니다. 성적을 다시 내보내고 피드백도 다시 만드세요. 되돌리려면: {command}",
)
_UNDONE = Text(
    "The regrade is undone. Export the grades and write the feedback again.",
    "재채점을 되돌렸습니다. 성적을 다시 내보내고 피드백도 다시 만드세요.",
)
_RELEASE_AGAIN = Text(
    "Students still have the lesson as it was released. To give them this one: {command}",
    "학생은 아직 배포 당시의 수업을 가지고 있습니다. 바뀐 수업을 배포하려면: {command}",
)
_NOTHING_TO_DO = Text(
    "{lesson}: The lesson, the program and every score are as they were. There is nothing to apply.",
    "{lesson}: 수업도 프로그램도 점수도 그대로여서 적용할 것이 없습니다.",
)


def _differences(classroom: Classroom, before: LessonState, edition: Edition) -> Iterator[str]:
    """What is new in the lesson or the program, which is the cause of whatever changes."""
    catalog, lesson = classroom.catalog, edition.name
    present = catalog.edition(lesson)
    then, now = before.assignment, catalog.assignment_of(edition)
    for name in then.points | now.points:
        if name not in then.points:
            yield Text(
                "new, and not in what students were given: {name}",
                "학생이 받은 노트북에 없는 새 문제: {name}",
            )(name=name)
        elif name not in now.points:
            yield Text("removed: {name}", "없어진 문제: {name}")(name=name)
        elif then.points[name] != now.points[name]:
            points = f"{then.points[name]:g} → {now.points[name]:g}"
            yield Text("the points of {name}: {points}", "{name} 배점: {points}")(
                name=name, points=points
            )
        if (
            name in then.rubrics
            and name in now.rubrics
            and then.rubrics[name].items != now.rubrics[name].items
        ):
            yield Text("the rubric of {name}", "{name} 채점 기준")(name=name)
    old, new = (catalog.files_of(lesson, each.digest) for each in (present, edition))
    top = f"course/{lesson}/"
    changed = sorted(name for name in {*old, *new} if old.get(name) != new.get(name))
    yield from (
        name.removeprefix(top) for name in changed if name.startswith(top) and "/." not in name
    )
    if any(not name.startswith(top) for name in changed):
        yield Text("the notebooks", "노트북")()
    if present.library != edition.library:
        yield Text("the library: {name}", "라이브러리: {name}")(
            name=edition.library or now.checker.libraries[0]
        )
    version = program_of(now.checker)
    if others := sorted({each.program for each in before.results.values()} - {version}):
        yield Text("the program: {old} → {new}", "프로그램: {old} → {new}")(
            old=", ".join(others), new=version
        )


def _show(before: LessonState, after: LessonState) -> bool:
    """Prints each student's change. Returns whether there is any."""
    found = regrading.changes(before, after)
    moved = [each for each in found if each.is_any]
    up, down = (sum(each.direction == sign for each in moved) for sign in (1, -1))
    summary = _SUMMARY(up=up, down=down, other=len(moved) - up - down, same=len(found) - len(moved))
    say(*change_lines(moved), summary)
    return bool(moved)


def with_library(classroom: Classroom, edition: Edition, library: str | None) -> Edition:
    if not library:
        return edition
    checker = classroom.catalog.assignment_of(edition).checker
    if library not in checker.libraries:
        message = Text(
            "An imported lesson runs on the packages that it imports, and takes no --library.",
            "가져온 과제는 과제에서 import하는 패키지로 실행하므로 --library를 쓸 수 없습니다.",
        )
        raise CourseError(message())
    if not is_installed(library):
        raise CourseError(checker.notes.not_installed())
    return replace(edition, library="" if library == checker.libraries[0] else library, who="")


def _wanted(work: Session, lesson: str, options: Namespace) -> Edition:
    """The edition to grade by, once its model answers have passed."""
    classroom, catalog = work.classroom, work.classroom.catalog
    is_draft = not options.as_released and catalog.is_in_source(lesson)
    edition = catalog.draft(lesson) if is_draft else catalog.edition(lesson)
    if not edition.has_checks:
        raise CourseError(not_found(classroom, lesson))
    if not (is_draft or options.as_released):
        words = Text(
            "{lesson} is no longer in your folder of lessons, so the class's own copy is used.",
            "수업 폴더에 없는 수업이라 반에 보관한 사본을 씁니다: {lesson}",
        )
        say(words(lesson=lesson))
    edition = with_library(classroom, edition, options.library)
    require_sound(classroom, work.course, edition, is_draft)
    return regrading.next_round(classroom, edition)


def _try(work: Session, before: LessonState, how: RunOptions, options: Namespace) -> None:
    classroom, lesson = work.classroom, before.lesson
    edition = _wanted(work, lesson, options)
    after = regrading.trial(classroom, before, edition, how)
    differences = list(_differences(classroom, before, edition))
    if not differences and not any(each.is_any for each in regrading.changes(before, after)):
        say(_NOTHING_TO_DO(lesson=lesson))
        return
    if differences:
        heading = Text("{lesson}: Changed since it was graded:", "{lesson}: 채점한 뒤에 바뀐 것:")
        say(heading(lesson=lesson), *(f"  {each}" for each in differences), "")
    _show(before, after)
    if not options.apply:
        flags = ["--as-released"] if options.as_released else []
        flags += ["--library", options.library] if options.library else []
        say(_NOT_APPLIED(command=work.command("regrade", lesson, *flags, "--apply")))
        return
    with database.transaction(classroom.record.db):
        note_texts(classroom, classroom.catalog.edition(lesson), edition, is_regrade=True)
        regrading.apply(classroom, before, after, edition)
    say(_APPLIED(command=work.command("regrade", lesson, "--undo")))


@command(
    Text(
        "show what grading a lesson again would change, and apply it",
        "수업을 다시 채점하면 무엇이 달라지는지 보여 주고, 적용합니다",
    ),
    CLASS,
    LESSON,
    Option(
        "--apply",
        action="store_true",
        help=Text("make the new scores count", "새 점수를 성적에 반영합니다"),
    ),
    Option(
        "--undo",
        action="store_true",
        help=Text("take the last regrade back", "마지막 재채점을 되돌립니다"),
    ),
    Option(
        "--as-released",
        action="store_true",
        help=Text(
            "use the class's copy of the lesson, and not the lesson as it is now",
            "현재 수업 파일 대신 반에 보관한 사본으로 채점합니다",
        ),
    ),
    LIBRARY,
    UNCONFINED,
    example="06 --class my-class",
)
def regrade(options: Namespace) -> None:
    if options.undo and (options.apply or options.as_released or options.library):
        raise CourseError(
            Text("--undo takes no other option.", "--undo는 다른 옵션과 함께 쓸 수 없습니다.")()
        )
    with working(options) as work:
        (assignment,), how = work.assignments(options.lesson), RunOptions(progress=progress_bar)
        classroom, lesson = work.classroom, assignment.lesson
        before, was = work.grade(assignment), classroom.catalog.edition(lesson)
        if options.undo:
            after = regrading.undo(classroom, before, how)
            note_texts(classroom, was, classroom.catalog.edition(lesson), is_regrade=True)
            _show(before, after)
            say(_UNDONE())
        else:
            _try(work, before, how, options)
        if (edition := classroom.catalog.edition(lesson)) != was:
            work.grade(classroom.catalog.assignment(lesson))
            release = classroom.facts.released.get(lesson)
            if release and not release.is_withdrawn and release.edition != edition.digest:
                say(_RELEASE_AGAIN(command=work.command("release", lesson)))
