"""Packs the files of one attempt into one, for an assignment that says which files it takes.

From then on the record, the grades and the desk see one file for each attempt, as for any lesson.
"""

import contextlib
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from autograder.assignment import Assignment, HandInFormat
from autograder.intake.choosing import is_notebook
from autograder.intake.directory import Directory
from autograder.intake.discovery import TIMESTAMP, FoundFile
from autograder.intake.reading import Unreadable, read_bytes, read_document
from autograder.intake.submission import Submission, read_submission
from autograder.intake.tables import squeezed

_MARK = b"mytorch-course hand-in"
_MOST_VERSIONS = 8


class _Member(NamedTuple):
    found: FoundFile
    parts: tuple[str, ...]
    """As the student named it and its folders."""
    content: bytes
    place: str | None
    is_given: bool


def packed(files: Mapping[str, bytes]) -> bytes:
    """A zip of the files, whose bytes depend on nothing else, not even on zlib's version."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = _MARK
        for name in sorted(files):
            entry = zipfile.ZipInfo(name.encode(errors="replace").decode())
            entry.create_system = 0
            archive.writestr(entry, files[name])
    return buffer.getvalue()


def is_bundle(content: bytes) -> bool:
    return content.startswith(b"PK") and content.endswith(_MARK)


def files_of(content: bytes) -> dict[str, bytes]:
    """The files in a bundle. Anything else, such as an archive that would not open, has no name."""
    if is_bundle(content):
        # A student could end a zip of their own so, but ours is never compressed.
        with (
            contextlib.suppress(zipfile.BadZipFile),
            zipfile.ZipFile(io.BytesIO(content)) as archive,
        ):
            entries = archive.infolist()
            is_stored = all(each.compress_type == zipfile.ZIP_STORED for each in entries)
            if is_stored and sum(each.file_size for each in entries) <= len(content):
                return {each.filename: archive.read(each) for each in entries}
    return {"": content}


def submission_in(content: bytes, assignment: Assignment) -> Submission:
    """Reads a file as the class keeps it: a notebook, or a bundle."""
    if assignment.hand_in:
        return assignment.hand_in.read(files_of(content))
    return read_submission(read_document(content), assignment)


def model_of(assignment: Assignment) -> Submission:
    if assignment.hand_in:
        return assignment.hand_in.model()
    return read_submission(read_document(assignment.solved), assignment)


def of_this_assignment(
    found: Sequence[FoundFile], lesson: str, lessons: Collection[str]
) -> list[FoundFile]:
    """Leaves the other assignments out of folders like nbgrader's submitted/<student>/<assignment>/."""
    own = squeezed(lesson)
    folders = [
        (file, () if file.origin else tuple(map(squeezed, file.parts[:-1]))) for file in found
    ]
    if not (inside := [each for _, each in folders if own in each[1:]]):
        return list(found)
    depth = min(each.index(own, 1) for each in inside)
    owners = {each[:depth] for each in inside}
    beside = (each[depth] for _, each in folders if each[depth:] and each[:depth] in owners)
    stamped = (
        e[depth] for f, e in folders if len(e) == depth + 1 and f.path.with_name(TIMESTAMP).exists()
    )
    others = {*map(squeezed, lessons), *beside, *stamped} - {own}
    return [file for file, each in folders if others.isdisjoint(each[depth : depth + 1])]


def _sender(file: FoundFile, directory: Directory) -> object:
    """A key that the files of one hand-in share. None if nothing says whose the file is."""
    if origin := file.origin:
        return origin.account, origin.name, origin.time, origin.late, origin.secret
    for at, part in enumerate(file.parts[:-1]):
        if directory.numbered(part) or directory.mentioned_in(part):
            return file.parts[: at + 1]
    name = file.parts[-1]
    signs = directory.mentioned_in(name) or re.findall(r"\d{6,}", name)
    return (file.parts[:-1], *sorted(signs)) if signs else file.parts[:-1][:1] or None


def _member(file: FoundFile, hand_in: HandInFormat) -> _Member | None:
    """None for a file that cannot be read, which stays by itself and says why."""
    try:
        content = read_bytes(file.path)
    except Unreadable:
        return None
    parts = file.parts
    if file.origin:
        parts = parts[1:] or (file.origin.file or parts[0],)
    place = hand_in.place_of("/".join(parts), content)
    return None if file.problem else _Member(file, parts, content, place, hand_in.is_given(content))


def _shared_depth(members: Sequence[_Member]) -> int:
    """How many folders lie round all the files."""
    levels = zip(*(each.parts[:-1] for each in members), strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))


def _rivals(members: Sequence[_Member]) -> dict[str, list[_Member]]:
    """For each wanted file, the different ones that could be it, from the likeliest on."""

    def rank(each: _Member) -> tuple[object, ...]:
        order = each.found.origin.order if each.found.origin else 0
        is_named_so = f"/{'/'.join(each.parts)}".endswith(f"/{each.place}")
        return not each.is_given, order, is_named_so, -len(each.parts), each.found.modified

    found: dict[str, list[_Member]] = defaultdict(list)
    for each in sorted(members, key=rank, reverse=True):
        is_superfluous = each.is_given and each.place in found
        if (
            each.place
            and not is_superfluous
            and all(each.content != other.content for other in found[each.place])
        ):
            found[each.place].append(each)
    return found


def _attempts(members: list[_Member], is_one_sender: bool) -> Iterator[list[_Member]]:
    """Parts files that cannot all be of one attempt. The first of each part stands for it."""
    rivals = _rivals(members)
    shared = _shared_depth(members)
    by_folder = defaultdict(list)
    for each in members:
        by_folder[each.parts[:-1][shared : shared + 1]].append(each)
    places = [each.place for each in members if each.place]
    has_twins = len(set(places)) < len(places)
    if has_twins and sum(any(m.place for m in each) for each in by_folder.values()) > 1:
        complete = [{m.place for m in each} >= set(places) for each in by_folder.values()]
        if (all(complete) and () not in by_folder) or not is_one_sender:
            for folder, inside in by_folder.items():
                yield from _attempts(inside, is_one_sender or bool(folder))
            return
    if has_twins and not is_one_sender:
        yield from ([each] for each in members)
        return
    rest = [each for each in members if not each.place]
    best = {
        place: rivals[place][0]
        for place in sorted(rivals, key=lambda each: (not is_notebook(each), each))
    }
    yield [*best.values(), *rest]
    # Each other version is an attempt of its own, so that the usual rules say whether it matters.
    others = [(place, other) for place, each in rivals.items() for other in each[1:]]
    for place, other in others[:_MOST_VERSIONS]:
        lesser = other._replace(found=replace(other.found, modified=()))  # so it loses a tie
        yield [lesser, *(each for name, each in best.items() if name != place), *rest]
    yield from ([other] for _, other in others[_MOST_VERSIONS:])


def _bundle(members: Sequence[_Member], folder: Path) -> FoundFile:
    shared = _shared_depth(members)
    files: dict[str, bytes] = {}
    for each in members:
        name = "/".join(each.parts[shared:])
        while files.setdefault(name, each.content) != each.content:
            name += "~"
    folder.mkdir()
    (path := folder / "bundle").write_bytes(packed(files))
    stamps = (each.found.path.with_name(TIMESTAMP) for each in members)
    if times := [s.read_bytes()[:200] for s in stamps if s.is_file() and not s.is_symlink()]:
        (folder / TIMESTAMP).write_bytes(max(times))
    return replace(members[0].found, path=path)


def bundled(
    found: Iterable[FoundFile], hand_in: HandInFormat, directory: Directory, scratch: Path
) -> Iterator[FoundFile]:
    """One file for each attempt among those that were found. They are written into `scratch`."""
    senders, folders = defaultdict(list), (scratch / f"bundle-{n}" for n in count())
    for file in found:
        senders[_sender(file, directory)].append(file)
    for sender, files in senders.items():
        members = [_member(file, hand_in) for file in files]
        yield from (file for file, member in zip(files, members, strict=True) if not member)
        readable = list(filter(None, members))
        helpers = hand_in.helpers_among({"/".join(each.parts): each.content for each in readable})
        readable = [e._replace(place=None) if "/".join(e.parts) in helpers else e for e in readable]
        own = [each for each in readable if each.place or not each.is_given]
        # A folder that names nobody may hold the whole class.
        is_known = sender is not None and (
            bool(files[0].origin) or not _is_only_a_folder(sender, directory)
        )
        for members_of_one in _attempts(own or readable, is_known) if readable else ():
            yield _bundle(members_of_one, next(folders))


def _is_only_a_folder(sender: object, directory: Directory) -> bool:
    """Whether a `_sender` is a top folder that names no student."""
    if not (isinstance(sender, tuple) and len(sender) == 1):
        return False
    return bool(directory.roster) and not (
        directory.numbered(sender[0]) or directory.mentioned_in(sender[0])
    )
