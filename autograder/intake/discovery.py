"""Lists the files in folders, zips and zips within zips. Whose they are is for matching.py."""

from __future__ import annotations

import contextlib
import os
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.intake.labels import origin_of
from autograder.intake.reading import Unreadable
from autograder.intake.zips import chunks_of, open_zip
from mytorch.language import Text

TIMESTAMP = "timestamp.txt"  # nbgrader's exchange puts one beside each hand-in
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_FILES = 20_000
MAX_DEPTH = 3

_CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "index.html", TIMESTAMP)
_NAMES_ARE_UTF8 = 0x800


@dataclass(frozen=True)
class Offer:
    """A file that someone handed in."""

    path: Path
    parts: tuple[str, ...]
    """Its folders, its archives and its own name, below the place that was given."""
    label: str
    modified: tuple[float, ...] = ()
    problem: str | None = None


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _CLUTTER


def require_existing(path: Path) -> None:
    if not path.exists():
        message = Text("There is nothing at {path}.", "파일이나 폴더가 없습니다: {path}")
        raise CourseError(message(path=path))


def files_in(folder: Path) -> list[Path]:
    """Without checkpoints and system files, and without links, which could lead anywhere."""
    found = []
    for entry in sorted(folder.iterdir()):
        if not _is_clutter(entry.name) and not entry.is_symlink():
            found += files_in(entry) if entry.is_dir() else [entry] * entry.is_file()
    return found


def _decoded(name: bytes) -> str:
    """macOS splits Hangul into its letters, and Korean Windows stores names as CP949."""
    for encoding in ("utf-8", "cp949"):
        with contextlib.suppress(UnicodeDecodeError):
            return unicodedata.normalize("NFC", name.decode(encoding))
    return name.decode("cp437")


def shown(name: object) -> str:
    return _decoded(os.fsencode(str(name)))


class _Unpacker:
    """Members are written under numbers of our own, so no name in an archive decides a path."""

    def __init__(self, folder: Path) -> None:
        self._paths = (folder / str(number) for number in count())
        self._bytes_left, self._files_left = MAX_UNPACKED_BYTES, MAX_FILES

    def _charge(self, members: list[zipfile.ZipInfo], depth: int) -> None:
        # One student gets a twentieth.
        share, size = 1 if depth == 1 else 20, sum(member.file_size for member in members)
        too_much = size > min(self._bytes_left, MAX_UNPACKED_BYTES // share)
        if (
            too_much
            or len(members) > min(self._files_left, MAX_FILES // share)
            or depth > MAX_DEPTH
        ):
            message = Text(
                "The archive is over the limits: {size:,} MB in {files:,} files, at depth {depth}.",
                "압축 파일이 한도를 넘습니다. 크기 {size:,} MB, 파일 {files:,}개, 중첩 {depth}단계",
            )
            raise Unreadable(message(size=size >> 20, files=len(members), depth=depth))
        self._bytes_left -= size
        self._files_left -= len(members)

    def unpack(self, archive: Offer, depth: int = 1) -> list[Offer]:
        offers = []
        with archive.path.open("rb") as file, open_zip(file) as opened:
            named = [(_name_parts(m), m) for m in opened.infolist() if not m.filename.endswith("/")]
            members = [
                (parts, m) for parts, m in named if parts and not any(map(_is_clutter, parts))
            ]
            self._charge([member for _, member in members], depth)
            for parts, member in members:
                with (path := next(self._paths)).open("wb") as target:
                    target.writelines(chunks_of(opened, member))
                label = "/".join((archive.label, *parts))
                offers.append(Offer(path, (*archive.parts, *parts), label, member.date_time))
        return [inner for offer in offers for inner in self.opened(offer, depth + 1)]

    def opened(self, offer: Offer, depth: int = 2) -> list[Offer]:
        """One student's bad archive is their problem, and does not stop the class."""
        if not offer.parts[-1].lower().endswith(".zip"):
            return [offer]
        try:
            return self.unpack(offer, depth) or [offer]
        except Unreadable as problem:
            return [replace(offer, problem=str(problem))]


def _name_parts(member: zipfile.ZipInfo) -> tuple[str, ...]:
    raw = member.orig_filename.encode("utf-8" if member.flag_bits & _NAMES_ARE_UTF8 else "cp437")
    return tuple(part for part in _decoded(raw).replace("\\", "/").split("/") if part.strip("."))


def _without_wrapper(offers: list[Offer]) -> list[Offer]:
    """Zipping a folder of hand-ins puts that folder round them all."""
    while len({o.parts[0] for o in offers}) == 1 and len({o.parts[1:2] for o in offers}) > 1:
        if origin_of(offers[0].parts[:1]) or not all(
            len(o.parts) > 2 or origin_of(o.parts[1:]) for o in offers
        ):
            break
        offers = [replace(offer, parts=offer.parts[1:]) for offer in offers]
    return offers


def find_offers(places: Sequence[Path], scratch: Path) -> Iterator[Offer]:
    """Archives are unpacked into `scratch`."""
    unpacker = _Unpacker(scratch)
    for place in places:
        require_existing(place)
        if place.is_file() and place.suffix.lower() == ".zip":
            try:
                yield from _without_wrapper(unpacker.unpack(Offer(place, (), shown(place))))
            except Unreadable as problem:
                raise CourseError(f"{place}: {problem}") from None
            continue
        files = files_in(place) if place.is_dir() else [place]
        names = [tuple(map(shown, file.relative_to(place).parts or [file.name])) for file in files]
        if len({parts[0] for parts in names}) == 1 and all(origin_of(parts[1:]) for parts in names):
            names = [parts[1:] for parts in names]  # a download that was unpacked into a folder
        for file, parts in zip(files, names, strict=True):
            yield from unpacker.opened(Offer(file, parts, shown(file), (file.stat().st_mtime,)))
