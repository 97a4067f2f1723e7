"""Writing files so that an interruption or a full disk loses nothing."""

from __future__ import annotations

import hashlib
import io
import os
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


def write_whole(path: Path, content: bytes | Iterable[bytes]) -> None:
    """A reader sees the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
        os.replace(partial, path)
    except OSError as error:  # the user has never heard of the partial file
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def keep_written(path: Path, content: bytes) -> None:
    """Leaves alone a file that has this content already."""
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
    return path.rename(free_name(folder, path))


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
