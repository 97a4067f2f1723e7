"""class.json: the few things about a class that are settings, and not facts of its term."""

import contextlib
import json
import os
import re
import secrets
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.base.files import keep_written
from autograder.base.installation import command_line, program
from autograder.base.times import system_zone
from mytorch.language import Text

FORMAT_VERSION = 3
SETTINGS = "class.json"
BACKUPS = "backups"


@dataclass
class Settings:
    format: int
    seed: str
    course_id: str
    timezone: str | None = None
    exchange: str | None = None
    own_lessons: str | None = None
    own_lessons_from_here: str | None = None
    """The same folder as seen from the class's, which finds it when the two have moved together."""

    def use_lessons(self, folder: Path, root: Path) -> None:
        self.own_lessons, self.own_lessons_from_here = str(folder.resolve()), None
        with contextlib.suppress(ValueError):  # on another drive
            self.own_lessons_from_here = Path(os.path.relpath(folder.resolve(), root)).as_posix()


def new_settings(root: Path) -> Settings:
    course_id = re.sub(r"[^A-Za-z0-9]+", "-", root.name).strip("-") or "class"
    if not root.name.isascii():  # or 텐서반 and 딥러닝반 would be one course
        course_id += f"-{secrets.token_hex(3)}"
    return Settings(FORMAT_VERSION, secrets.token_hex(16), course_id, system_zone())


def how_to_restore(root: Path, name: str) -> Text:
    if (copy := root / BACKUPS / name).is_file():
        fix = Text("Copy {copy} to {path}.", "복사해서 되살리세요: {copy} → {path}")
        return fix.fill(copy=copy, path=root / name)
    fix = Text("Restore {path} from your own backup.", "따로 보관한 백업에서 복원하세요: {path}")
    return fix.fill(path=root / name)


def read_settings(root: Path) -> Settings:
    try:
        stored = json.loads((root / SETTINGS).read_bytes())
        if stored["format"] > FORMAT_VERSION:
            message = Text(
                "{root} is from a newer mytorch-course. Upgrade to open it.",
                "더 새로운 mytorch-course로 만든 반입니다. 업그레이드하세요: {root}",
            )
            raise CourseError(message(root=root))
        return Settings(**{f.name: stored[f.name] for f in fields(Settings) if f.name in stored})
    except (ValueError, LookupError, TypeError):
        message = Text("{name} is damaged. {fix}", "{name} 파일이 손상되었습니다. {fix}")
        raise CourseError(message(name=SETTINGS, fix=how_to_restore(root, SETTINGS))) from None


def write_settings(root: Path, settings: Settings) -> None:
    content = json.dumps(asdict(settings), indent=1, ensure_ascii=False).encode()
    for folder in (root, root / BACKUPS):
        keep_written(folder / SETTINGS, content)


def lessons_are_gone(root: Path, what: object) -> CourseError:
    message = Text(
        "This class uses lessons of your own, which are not there: {what}. "
        "Say where they are now: {command}",
        "이 반에서 쓰는 직접 만든 수업을 찾을 수 없습니다: {what}. 지금 위치를 알려 주세요: {command}",
    )
    return CourseError(
        message(what=what, command=f"{program()} init {command_line([root])} --course DIR")
    )
