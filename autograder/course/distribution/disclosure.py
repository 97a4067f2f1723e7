"""What students get of each lesson. Every kit and every site is made from these files, and no others."""

import json
from collections.abc import Collection, Mapping
from importlib.util import decode_source
from pathlib import Path
from typing import Literal

from autograder.base.errors import CourseError
from autograder.checks.recorded import recorded_module
from autograder.classroom.folder import Classroom
from autograder.course.catalog import Course
from autograder.course.distribution.editions import notebook_name, unpacked, what_is_checked
from autograder.course.materials import (
    GIVEN,
    line_that_reads_private,
    named_in,
    names_in_code,
    public_files,
)
from autograder.course.public_notebook import as_file, public_notebook
from autograder.imported.folders import imported_files
from autograder.record.decisions import Edition, Release
from autograder.record.editions import Files
from mytorch.language import Text

Disclosure = Literal["open", "recorded", "sealed"]
"""Students get the checks themselves, their results on the visible cases, or only on the examples."""

_IMPORTED = Text(
    "{lesson} is imported, so students get its visible tests anyway. Release it without --open-checks.",
    "{lesson} 수업은 가져온 과제라 공개된 테스트가 이미 배포됩니다. --open-checks 없이 배포하세요.",
)
_NEEDS_MODEL = Text(
    "The checks of {lesson} compare with its model answers, which students do not get. "
    "Release it without --open-checks.",
    "{lesson} 수업의 검사는 학생에게 배포하지 않는 모범 답안과 비교합니다. --open-checks 없이 배포하세요.",
)
_READS_PRIVATE = Text(
    "checks.py:{line}: These checks read private/, which students do not get. Move the file out of there, "
    "or release without --open-checks.",
    "checks.py:{line}: 검사가 학생에게 배포하지 않는 private/ 폴더를 읽습니다. 파일을 그 폴더 밖으로 옮기거나, "
    "--open-checks 없이 배포하세요.",
)
_READS_UNLISTED = Text(
    "The checks of {lesson} read a file that students would not get. List it under `files` in lesson.md, "
    "or release without --open-checks.",
    "{lesson} 수업의 검사가 학생에게 배포하지 않는 파일을 읽습니다. lesson.md의 `files`에 적거나, "
    "--open-checks 없이 배포하세요.",
)


def disclosure_of(release: Release | None, is_own: bool) -> Disclosure:
    if release and release.exam:
        return "sealed"
    return "open" if not is_own or (release and release.open_checks) else "recorded"


def disclosure_in(classroom: Classroom, release: Release) -> Disclosure:
    editions = (each for each in classroom.facts.every(Edition) if each.digest == release.edition)
    return disclosure_of(release, any(each.is_own for each in editions))


def for_students(course: Course, lesson: str, disclosure: Disclosure) -> dict[str, bytes]:
    """One lesson's files, by their paths in a kit."""
    assignment, checks = course.assignment(lesson), course.checks_path(lesson)
    blank = {language: public_notebook(each) for language, each in assignment.blank.items()}
    paths = named_in(checks.parent, blank.values())
    beside = {GIVEN: json.dumps(list(paths)).encode()} if paths else {}
    if disclosure == "open":
        beside["checks.py"] = checks.read_bytes()
        if others := public_files(checks.parent):
            named = set(names_in_code(decode_source(beside["checks.py"])))
            paths |= {name: path for name, path in others.items() if name in named}
            beside.setdefault(GIVEN, b"[]")
    else:
        exercises = course.exercises(lesson)
        beside["checks.py"] = recorded_module(assignment, exercises, disclosure == "sealed")
    beside |= {name: path.read_bytes() for name, path in paths.items()}
    files = {notebook_name("assignments", each, lesson): as_file(blank[each]) for each in blank}
    return files | {f"course/{lesson}/{name}": content for name, content in beside.items()}


def require_runnable(root: Path, edition: Files, lesson: str) -> None:
    """Refuses to open checks that would not work as they should without the files that stay."""
    if imported_files(edition, lesson):
        raise CourseError(_IMPORTED(lesson=lesson))
    course = unpacked(root, edition)
    if any(each.line for each in course.exercises(lesson).values()):
        raise CourseError(_NEEDS_MODEL(lesson=lesson))
    if line := line_that_reads_private(course.checks_path(lesson)):
        raise CourseError(_READS_PRIVATE(line=line))
    wanted = what_is_checked(root, edition, lesson, None)
    try:
        is_alike = (
            what_is_checked(root, for_students(course, lesson, "open"), lesson, None) == wanted
        )
    except Exception:  # whatever the author's code raises without its file
        is_alike = False
    if not is_alike:
        raise CourseError(_READS_UNLISTED(lesson=lesson))


def lessons_out(releases: Mapping[str, Release], exams: Collection[str] = ()) -> list[str]:
    """The lessons that go into a kit: ours and the released ones, but no exam that is not named."""
    out = (n for n, each in releases.items() if each.edition and not each.is_withdrawn)
    ours = set(Course().names()) - releases.keys()
    return sorted(ours.union(name for name in out if name in exams or not releases[name].exam))


def released_files(
    classroom: Classroom, releases: Mapping[str, Release], lessons: Collection[str]
) -> Files:
    """What students get of these lessons, each as it was released."""
    files: dict[str, bytes] = {}
    for lesson in sorted(lessons):
        if release := releases.get(lesson):
            edition = classroom.catalog.files_of(lesson, release.edition)
            if not imported_files(edition, lesson):  # which needs no kit, and is on no site
                course = unpacked(classroom.root, edition)
                files |= for_students(course, lesson, disclosure_in(classroom, release))
        else:
            files |= for_students(Course(), lesson, "open")
    return files


def our_files() -> Files:
    """What students get of our own lessons, where there is no class."""
    course = Course()
    return {
        n: c for lesson in course.names() for n, c in for_students(course, lesson, "open").items()
    }
