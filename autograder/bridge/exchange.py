"""nbgrader's exchange: lessons out, hand-ins in, and feedback back."""

import contextlib
import hashlib
import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.base.files import digest, keep_written, write_whole
from autograder.base.installation import search_path
from autograder.base.times import recorded_time
from autograder.classroom.folder import Classroom
from autograder.classroom.receiving import small_text
from autograder.grades.lesson_state import LessonState
from autograder.intake.discovery import SECRET, TIMESTAMP, FoundFile, find_files, shown, signed
from autograder.intake.labels import Origin, ReceivedFile
from mytorch.language import Text

SYSTEM = "exchange"
_USUAL_PLACE = Path("/usr/local/share/nbgrader/exchange")
_CLAIM = ".mytorch-class"


def root_of(classroom: Classroom) -> Path | None:
    if classroom.settings.exchange:
        return Path(classroom.settings.exchange)
    return _USUAL_PLACE if _USUAL_PLACE.is_dir() else None


def _token(classroom: Classroom) -> str:
    return digest(b"claim", classroom.settings.seed.encode())


def _claim(classroom: Classroom, root: Path) -> None:
    """Marks the course's folder as this class's, so that two classes of one name stay apart."""
    settings = classroom.settings
    ours, course = _token(classroom), root / settings.course_id
    theirs = small_text(course / _CLAIM)
    if theirs != ours and (
        theirs or (any(course.glob("outbound/*")) and not classroom.facts.released)
    ):
        settings.course_id += f"-{secrets.token_hex(3)}"
        classroom.save()
    keep_written(root / settings.course_id / _CLAIM, ours.encode())


def release(classroom: Classroom, root: Path, lesson: str) -> None:
    if not root.is_dir():
        message = Text(
            "The exchange is not there: {root}. Make it, writable by everyone, or name another with init --exchange.",
            "exchange 폴더가 없습니다: {root}. 누구나 쓸 수 있게 만들거나, init --exchange로 다른 폴더를 지정하세요.",
        )
        raise CourseError(message(root=root))
    _claim(classroom, root)
    done = subprocess.run(
        [sys.executable, "-m", "nbgrader", "release_assignment", lesson, "--force"],
        cwd=classroom.root,
        env=os.environ | {"PATH": search_path()},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        causes = [
            line for line in done.stderr.splitlines() if "ERROR" in line or "CRITICAL" in line
        ]
        message = Text(
            "nbgrader could not release it. {cause}", "nbgrader가 배포하지 못했습니다. {cause}"
        )
        raise CourseError(message(cause=" ".join(causes) or done.stderr[-300:]))
    outbound = root / classroom.settings.course_id / "outbound" / lesson
    for path in (outbound, *outbound.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)  # whatever the instructor's umask is


def outbound_of(classroom: Classroom, lesson: str) -> Path | None:
    """Where students fetch a lesson from, if this class has put it there."""
    root, settings = root_of(classroom), classroom.settings
    if not root or small_text(root / settings.course_id / _CLAIM) not in (
        None,
        "",
        _token(classroom),
    ):
        return None
    return folder if (folder := root / settings.course_id / "outbound" / lesson).is_dir() else None


def _other_uploader(folder: Path, user: str) -> str:
    """Who made a folder, if not the user in its name, which the student chose."""
    if folder.stat().st_uid in (0, os.getuid()):
        return ""
    with contextlib.suppress(KeyError):  # an id with no name, as from a container, says nothing
        return "" if folder.owner() == user else folder.owner()
    return ""


def new_handins(classroom: Classroom, lesson: str, scratch: Path) -> Iterator[FoundFile]:
    """The files of every hand-in that is new. Each is read once, as its owner can still change it."""
    root = root_of(classroom)
    inbound = root and root / classroom.settings.course_id / "inbound"
    seen = {
        file.parts[0] for file in classroom.record.files(lesson) if classroom.kept(file).exists()
    }
    for folder in sorted(inbound.iterdir()) if inbound and inbound.is_dir() else ():
        user, name, stamp, *_ = *folder.name.split("+"), "", ""
        # timestamp.txt is written last, so without it the hand-in is still on its way.
        is_whole = name == lesson and not folder.is_symlink() and (folder / TIMESTAMP).is_file()
        if not is_whole or folder.name in seen:
            continue
        time = recorded_time(stamp, "UTC")
        origin = Origin(
            SYSTEM,
            shown(user),
            time=time.astimezone(UTC).isoformat() if time else None,
            logins=(shown(user),),
            secret=small_text(folder / SECRET),
            uploader=_other_uploader(folder, user),
        )
        for file in find_files([folder], scratch):
            yield signed(replace(file, origin=origin, parts=(shown(folder.name), *file.parts)))


def _page_name(file: ReceivedFile) -> str | None:
    """The name under which Fetch Feedback looks for the page on a file."""
    if not (file.origin and file.origin.secret and file.parts[-1].endswith(".ipynb")):
        return None
    address = f"{file.origin.secret}{file.parts[-1].removesuffix('.ipynb')}".encode()
    return f"{hashlib.md5(address, usedforsecurity=False).hexdigest()}.html"


def release_feedback(classroom: Classroom, state: LessonState) -> int:
    """Puts each page where Fetch Feedback looks for it, and takes back those that are out of date."""
    addressed = {name for file in state.files.values() if (name := _page_name(file))}
    if not addressed or not (root := root_of(classroom)) or not root.is_dir():
        return 0
    pages: dict[str, Path] = {}
    for each in [] if state.is_feedback_held else state.grades():
        if not each.counts or each.status == "left":
            continue
        page = classroom.feedback(each.student, state.lesson)
        for file in (
            f for scored in (each.counts, *each.attempts[-1:]) for f in scored.attempt.copies
        ):
            name = _page_name(file)
            if name and file.origin and state.is_from_account_of(file, each.student):
                pages[name] = page
                # nbgrader's own release_feedback reads these two.
                keep_written(page.with_name(SECRET), file.origin.secret.encode())
                keep_written(page.with_name(TIMESTAMP), (file.time or "").encode())
    folder = root / classroom.settings.course_id / "feedback"
    folder.mkdir(exist_ok=True)
    folder.chmod(0o711)  # a page can be read only by someone who knows its name
    for name in addressed:
        if name in pages:
            write_whole(folder / name, pages[name].read_bytes())
            (folder / name).chmod(0o644)
        else:
            (folder / name).unlink(missing_ok=True)
    return len(set(pages.values()))
