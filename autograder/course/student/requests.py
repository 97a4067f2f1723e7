"""What JupyterLab's extension and the site's front page ask of a student's folder.

A request and its reply are JSON. Jupyter's server calls `answer`, and the site `answer_in_browser`.
A file travels as a model of Jupyter's contents API: its format, its content and `last_modified`.
"""

import base64
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from autograder.base.files import free_name, write_whole
from autograder.course.student.lesson_folder import LessonFolder, lesson_of, notebook_of, read_saved
from autograder.course.student.versions import Notebook, Saved, parse_notebook, versions_in

Json = dict[str, Any]
Lessons = Mapping[str, Mapping[str, Notebook]]
"""Each lesson's blank notebooks, by language."""

BACKUP_FORMAT = 1
"""That of a backup of the whole course, which is JSON with this under "mytorch_course_backup"."""
_SAVES = ".saves"


def _content(model: Json) -> bytes:
    if model["format"] == "base64":
        return base64.b64decode(model["content"])
    text = json.dumps(model["content"]) if model["format"] == "json" else model["content"]
    return str(text).encode(errors="replace")


def _time(model: Json) -> int:
    return round(datetime.fromisoformat(model["last_modified"]).timestamp() * 1000)


def _saved(model: Json) -> Saved | None:
    notebook = parse_notebook(_content(model))
    return Saved(notebook, _time(model)) if notebook else None


def _files_in_backup(backup: Json) -> dict[str, Json] | None:
    """The files of a whole course's backup, by their paths. None if it is no such thing."""
    try:
        whole = json.loads(_content(backup))
        if whole["mytorch_course_backup"] == BACKUP_FORMAT:
            return {path: model for path, model in whole["files"].items() if _is_sound(model)}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    return None


def _is_sound(model: Json) -> bool:
    """Raises if the model cannot be read, so that a damaged backup is refused before any is written."""
    return bool(_content(model) is not None and _time(model) is not None)


def _put_back(root: Path, name: str, content: bytes) -> None:
    """Writes one of the student's other files, beside a different one of that name if there is one."""
    parts = PurePosixPath(name).parts
    if not parts or any(part.startswith((".", "/")) or {"\\", ":"} & set(part) for part in parts):
        return
    path = root.joinpath(*parts)
    alike = [each for each in path.parent.glob("*") if each.name.startswith(path.stem)]
    notebook = parse_notebook(content)
    for there in (each.read_bytes() for each in alike if each.is_file()):
        if there == content or (notebook and notebook == parse_notebook(there)):
            return
    write_whole(free_name(path.parent, path) if path.exists() else path, content)


def _restore(root: Path, lessons: Lessons, backup: Json, language: str) -> Json:
    """Restores one notebook or a whole course, whatever the file is called."""
    files, restored = _files_in_backup(backup), dict[str, Json]()
    for name, model in ({"": backup} if files is None else files).items():
        saved = _saved(model)
        lesson = saved and lesson_of(saved.notebook, lessons)
        is_original = (
            not name or name.startswith(_SAVES) or name.endswith(f"/{lesson}/{lesson}.ipynb")
        )
        if not (saved and lesson and is_original):
            _put_back(root, name, _content(model))
            continue
        folder = LessonFolder(root, lesson, lessons[lesson])
        folder.set_damaged_aside()
        work = folder.restore(saved, language)
        found = restored.setdefault(lesson, {"digests": [], "has_later": False})
        found["digests"] += [each.digest(key) for key, each in versions_in(saved, folder.blanks)]
        found["has_later"] |= files is None and not work.holds(saved.notebook)
        found["conflicts"] = len(work.conflicts)
    if files is None and not restored:
        return {"problem": "unknown lesson" if _saved(backup) else "no backup"}
    return {"restored": restored}


def answer(root: Path, lessons: Lessons, request: Json) -> Json:
    """Carries out a request, whose "do" is restore, merge, choose or reset."""
    if request["do"] == "restore":
        return _restore(root, lessons, request["backup"], request["language"])
    if request["lesson"] not in lessons:
        return {"problem": "unknown lesson"}
    folder = LessonFolder(root, request["lesson"], lessons[request["lesson"]])
    damaged = folder.set_damaged_aside()
    folder.merge()
    if request["do"] == "choose":
        folder.choose(request["key"], request["digest"])
    elif request["do"] == "reset":
        folder.reset()
    return {"repaired": bool(damaged)}


class LazyLessons(Mapping[str, Mapping[str, Notebook]]):
    """Lessons that are read only when they are asked for."""

    def __init__(self, names: list[str], read: Callable[[str], Mapping[str, Notebook]]) -> None:
        self._names, self._read = names, cache(read)

    def __getitem__(self, lesson: str) -> Mapping[str, Notebook]:
        if lesson not in self._names:
            raise KeyError(lesson)
        return self._read(lesson)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def _model(content: bytes) -> Json:
    if notebook := parse_notebook(content):
        return {"type": "notebook", "format": "json", "content": notebook}
    return {"type": "file", "format": "base64", "content": base64.b64encode(content).decode()}


def answer_in_browser(assignments: str, request: str, stored: str) -> str:
    """Carries out a request on a copy of the browser's files, and says which of them it has changed.

    `assignments` is the kit's folder of blank notebooks. Each tab also keeps what it last saved,
    in `.saves/`, since another may have saved over that. Those files are merged first, and removed.
    """

    def read(lesson: str) -> dict[str, Notebook]:
        paths = {each.name: notebook_of(each, lesson) for each in Path(assignments).iterdir()}
        return {language: json.loads(path.read_bytes()) for language, path in sorted(paths.items())}

    lessons = LazyLessons(sorted(os.listdir(Path(assignments, "en"))), read)
    models: dict[str, Json] = json.loads(stored)
    with tempfile.TemporaryDirectory() as scratch:
        root, before = Path(scratch), {name: _content(model) for name, model in models.items()}
        for name, content in before.items():
            write_whole(root / name, content)
            os.utime(root / name, ns=(_time(models[name]) * 10**6,) * 2)
        for lesson in lessons:
            if paths := list((root / _SAVES / lesson).glob("*")):
                saves = filter(None, map(read_saved, paths))
                LessonFolder(root, lesson, lessons[lesson]).merge(*saves)
                shutil.rmtree(root / _SAVES / lesson)
        reply = answer(root, lessons, json.loads(request))
        files = (path for path in root.rglob("*") if path.is_file())
        after = {path.relative_to(root).as_posix(): path.read_bytes() for path in files}
    written = {name: _model(new) for name, new in after.items() if new != before.get(name)}
    return json.dumps(
        {"reply": reply, "written": written, "removed": sorted(before.keys() - after)}
    )
