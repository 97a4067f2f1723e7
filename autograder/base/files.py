"""Writing files so that an interruption or a full disk loses nothing."""

import contextlib
import hashlib
import io
import os
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path


def digest(*parts: bytes) -> str:
    """A SHA-256 of the parts, which also tells where one ends and the next begins."""
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.unlink(missing_ok=True)
        yield partial
        os.replace(partial, path)
    except OSError as error:  # the user has never heard of the partial file
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Writes a file so that a reader sees the old content or the new, and never a part."""
    with replacing(path) as partial, partial.open("wb") as file:
        file.writelines([content] if isinstance(content, bytes) else content)


def keep_written(path: Path, content: bytes) -> None:
    """Writes a file, unless it has this content already."""
    if not path.is_file() or path.read_bytes() != content:
        write_whole(path, content)


def free_name(folder: Path, like: Path) -> Path:
    """A path in `folder` that replaces nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    number = 1
    while (free := folder / f"{like.stem}.{number}{like.suffix}").exists():
        number += 1
    return free


def set_aside(path: Path, folder: Path) -> Path:
    """Moves a file into `folder` under a free name, and returns its new path."""
    return path.rename(free_name(folder, path))


def zipped(files: Mapping[str, bytes]) -> bytes:
    """A zip of the files. The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def supply(folder: Path, materials: Mapping[str, bytes]) -> None:
    """Writes into a folder those of the files that it lacks."""
    for name, content in materials.items():
        if not (path := folder / name).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
