"""Reads a zip that a stranger made. Whatever is wrong with it comes out as `Unreadable`."""

import contextlib
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import IO

from autograder.intake.reading import Unreadable
from mytorch.language import Text

MAX_ENTRIES = 100_000
_CHUNK = 2**20


@contextlib.contextmanager
def _any_error_means_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # zipfile has no one kind of error for a damaged file
        message = Text(
            "The archive is damaged or locked: {error}",
            "압축 파일이 손상되었거나 암호가 걸려 있습니다: {error}",
        )
        raise Unreadable(message.fill(error=error)) from None


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    """Opens a zip, unless it has too many entries."""
    # zipfile makes an object for every entry as it opens, so count their signatures first.
    entries = sum(chunk.count(b"PK\x01\x02") for chunk in iter(lambda: file.read(_CHUNK), b""))
    if entries > MAX_ENTRIES:
        message = Text(
            "The archive has over {n:,} entries.", "압축 파일의 항목이 {n:,}개를 넘습니다."
        )
        raise Unreadable(message.fill(n=MAX_ENTRIES))
    with _any_error_means_damage():
        return zipfile.ZipFile(file)


def chunks_of(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member's content in pieces, and never more than the size that it declares."""
    # With any other method zipfile unpacks first and counts later, so 1 KB can become gigabytes.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        message = Text(
            "The archive uses an unusual compression. Zip the files again with the default one.",
            "지원하지 않는 압축 방식입니다. 기본 설정의 zip으로 다시 압축하세요.",
        )
        raise Unreadable(message)
    with _any_error_means_damage(), archive.open(member) as source:
        yield from iter(lambda: source.read(_CHUNK), b"")


def latest_date(stamps: Iterable[Sequence[float]]) -> datetime | None:
    """The latest of some entries' dates. 1980, the first that a zip can hold, stands for none."""
    dates = []
    for year, month, day, hour, minute, second in (map(int, each) for each in stamps):
        with contextlib.suppress(ValueError):
            dates.append(datetime(year, month, day, hour, minute, second))
    return max((each for each in dates if each.year > 1980), default=None)
