"""Keeps a class folder as it was before an upgrade."""

import zipfile
from collections.abc import Iterable
from pathlib import Path

from autograder.base.files import replacing
from autograder.intake.discovery import shown
from autograder.record.settings import BACKUPS


def back_up(root: Path, format: int, tops: Iterable[Path]) -> Path:
    """Zips these files and folders, unless a run that was cut off has. Returns the zip's path in the class."""
    if not (root / (backup := Path(BACKUPS, f"format-{format}.zip"))).exists():
        with (
            replacing(root / backup) as path,
            zipfile.ZipFile(
                path, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
            ) as archive,
        ):
            for file in (each for top in tops for each in (top, *top.rglob("*")) if each.is_file()):
                archive.write(file, shown(file.relative_to(root)))
    return backup
