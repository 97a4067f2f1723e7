"""Lists the files in folders, zips and zips within zips. Whose they are is for matching.py."""

import os
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.base.text import decoded
from autograder.intake.labels import Origin, Signature, signature_in
from autograder.intake.reading import Unreadable, other_archive, read_bytes, read_document
from autograder.intake.zips import chunks_of, open_zip
from mytorch.language import Text

TIMESTAMP = "timestamp.txt"  # nbgrader's exchange puts one beside each hand-in
SECRET = "submission_secret.txt"
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_FILES = 20_000
MAX_DEPTH = 3

_CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "index.html", TIMESTAMP, SECRET)
_NAMES_ARE_UTF8 = 0x800
_NOT_A_ZIP = Text(
    "{name} is a {kind} archive, which cannot be opened here. "
    "Unpack it, and give a zip of its files, or their folder.",
    "{kind} 압축 파일은 열 수 없습니다: {name}. 압축을 푼 뒤 zip으로 다시 묶거나, 푼 폴더를 지정하세요.",
)


@dataclass(frozen=True)
class FoundFile:
    """A file that someone handed in."""

    path: Path
    parts: tuple[str, ...]
    """Its folders, its archives and its own name, below the place that was given."""
    label: str
    modified: tuple[float, ...] = ()
    problem: Text | None = None
    origin: Origin | None = None
    typed: Signature = Signature()  # noqa: RUF009 - a tuple
    lesson: str | None = None
    """The one that its notebook says it is."""
    zone: str | None = None
    """That of its label's time, if a receipt names it."""


def signed(found_file: FoundFile) -> FoundFile:
    """The file with `typed` and `lesson` filled in from its content, if that can be read."""
    try:
        document = read_document(read_bytes(found_file.path))
    except Unreadable:
        return found_file
    return replace(found_file, typed=signature_in(document), lesson=document.lesson)


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _CLUTTER


def require_existing(path: Path) -> None:
    if not path.exists():
        message = Text("There is nothing at {path}.", "파일이나 폴더가 없습니다: {path}")
        raise CourseError(message(path=path))


def files_in(folder: Path) -> list[Path]:
    """The files below a folder, but for checkpoints, system files and links, which could lead anywhere."""
    found = []
    for entry in sorted(folder.iterdir()):
        if _is_clutter(entry.name) or entry.is_symlink():
            continue
        if entry.is_dir():
            found += files_in(entry)
        elif entry.is_file():
            found.append(entry)
    return found


def _decoded(names: bytes) -> str:
    """A file's name as text. macOS splits Hangul into its letters, and Korean Windows uses CP949."""
    return unicodedata.normalize("NFC", decoded(names, ("utf_8", "cp949"))[0])


def shown(name: object) -> str:
    """A path or a name as readable text, whichever system wrote it."""
    text = str(name)
    return text if text.isascii() else _decoded(os.fsencode(text))


class _Unpacker:
    """Unpacks archives within the limits, under numbers of our own: no name in one decides a path."""

    def __init__(self, folder: Path) -> None:
        self._paths = (folder / str(number) for number in count(len(os.listdir(folder))))
        self._bytes_left, self._files_left = MAX_UNPACKED_BYTES, MAX_FILES

    def _charge(self, members: list[zipfile.ZipInfo], depth: int) -> None:
        """Counts the members against the limits, of which one student's archive gets a twentieth."""
        share, size = 1 if depth == 1 else 20, sum(member.file_size for member in members)
        most_bytes = min(self._bytes_left, MAX_UNPACKED_BYTES // share)
        most_files = min(self._files_left, MAX_FILES // share)
        if size > most_bytes or len(members) > most_files or depth > MAX_DEPTH:
            message = Text(
                "The archive is over the limits: {size:,} MB in {files:,} files, at depth {depth}.",
                "압축 파일이 한도를 넘습니다. 크기 {size:,} MB, 파일 {files:,}개, 중첩 {depth}단계",
            )
            raise Unreadable(message.fill(size=size >> 20, files=len(members), depth=depth))
        self._bytes_left -= size
        self._files_left -= len(members)

    def unpack(self, archive: FoundFile, depth: int = 1) -> list[FoundFile]:
        unpacked = []
        with archive.path.open("rb") as file, open_zip(file) as opened:
            members = [member for member in opened.infolist() if _is_wanted(member)]
            self._charge(members, depth)
            for member in members:
                path, parts = next(self._paths), _name_parts(member)
                with path.open("wb") as target:
                    target.writelines(chunks_of(opened, member))
                label = "/".join((archive.label, *parts))
                unpacked.append(FoundFile(path, (*archive.parts, *parts), label, member.date_time))
        return [inner for each in unpacked for inner in self.opened(each, depth + 1)]

    def opened(self, found_file: FoundFile, depth: int = 2) -> list[FoundFile]:
        """The files in a zip, or else the file itself. A student's bad zip gets a `problem`."""
        if not found_file.parts[-1].lower().endswith(".zip"):
            return [found_file]
        try:
            return self.unpack(found_file, depth) or [found_file]
        except Unreadable as problem:
            return [replace(found_file, problem=problem.why)]


def _name_parts(member: zipfile.ZipInfo) -> tuple[str, ...]:
    name = member.orig_filename
    if not (member.flag_bits & _NAMES_ARE_UTF8 or name.isascii()):
        name = _decoded(name.encode("cp437"))
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return tuple(part for part in parts if part.strip("."))


def _is_wanted(member: zipfile.ZipInfo) -> bool:
    parts = _name_parts(member)
    return bool(parts) and not member.filename.endswith("/") and not any(map(_is_clutter, parts))


def is_archive(place: Path) -> bool:
    return place.is_file() and place.suffix.lower() == ".zip"


def _other_archive_at(path: Path, name: str) -> str | None:
    try:
        with path.open("rb") as file:
            return other_archive(file.read(512), name)
    except OSError:  # reading it for the record will say so
        return None


def refuse_wrapped_archive(
    download: Sequence[FoundFile], is_someones: Callable[[str], object]
) -> None:
    """Refuses a download that holds only archives which we cannot open, and which are no student's."""
    kind = None
    for file in download:
        kind = _other_archive_at(file.path, file.parts[-1])
        if not kind or file.origin or any(map(is_someones, file.parts)):
            return
    if kind:
        raise CourseError(_NOT_A_ZIP(name=download[-1].label, kind=kind))


def find_files(places: Sequence[Path], scratch: Path) -> Iterator[FoundFile]:
    """Every file in these folders, zips and single files. Archives are unpacked into `scratch`."""
    unpacker = _Unpacker(scratch)
    for place in places:
        require_existing(place)
        if place.is_file() and (kind := _other_archive_at(place, place.name)):
            raise CourseError(_NOT_A_ZIP(name=shown(place), kind=kind))
        if is_archive(place):
            try:
                yield from unpacker.unpack(FoundFile(place, (), shown(place)))
            except Unreadable as problem:
                raise CourseError(f"{place}: {problem}") from None
            continue
        for file in files_in(place) if place.is_dir() else [place]:
            parts = tuple(map(shown, file.relative_to(place).parts or [file.name]))
            yield from unpacker.opened(FoundFile(file, parts, shown(file), (file.stat().st_mtime,)))


def opened_files(files: Sequence[FoundFile], scratch: Path) -> list[FoundFile]:
    """Files that came one by one, less the clutter, and with each zip's members in its place."""
    unpacker = _Unpacker(scratch)
    return [
        replace(inner, origin=file.origin)
        for file in files
        if not any(map(_is_clutter, file.parts[1:]))
        for inner in unpacker.opened(file)
    ]
