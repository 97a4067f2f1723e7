"""Reads a download: which system it came from, and what that system says of each file."""

import zipfile
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.intake.directory import Directory
from autograder.intake.discovery import (
    FoundFile,
    find_files,
    is_archive,
    refuse_wrapped_archive,
    shown,
)
from autograder.intake.labels import Origin
from autograder.intake.zips import latest_date
from autograder.lms.blackboard import zone_in_receipt
from autograder.lms.canvas import CANVAS, is_vouched_for
from autograder.lms.system import Label
from autograder.lms.systems import SYSTEMS

_LONGEST_NAME = 400


def labels(names: Collection[str], directory: Directory) -> dict[str, Origin]:
    """What the systems say in a download's names.

    A system's words come first, so of two labels in a name, a student wrote the later. Canvas's
    pattern is loose, so it also needs the rest of the download, or the roster, on its side.
    """
    names = [name for name in names if len(name) <= _LONGEST_NAME]
    strict: dict[str, Label] = {}
    for each in (
        e for lms in SYSTEMS.values() if lms is not CANVAS for e in lms.labels(names, directory)
    ):
        if each.name not in strict or each.end < strict[each.name].end:
            strict[each.name] = each
    found = {each.name: each for each in CANVAS.labels(names, directory)}
    is_canvas = len(found.keys() - strict.keys()) > len(strict.keys() - found.keys())
    for name, label in strict.items():
        rival = found.get(name)
        if not (
            rival
            and rival.end <= label.end
            and (is_canvas or is_vouched_for(rival.origin, directory))
        ):
            found[name] = label
    return {name: each.origin for name, each in found.items()}


def _without_wrappers(
    files: list[FoundFile], is_someones: Callable[[str], bool]
) -> list[FoundFile]:
    """Takes off the folder that lies round all hand-ins when a folder of them is zipped."""
    while len({o.parts[0] for o in files}) == 1 and len({o.parts[1:2] for o in files}) > 1:
        if is_someones(files[0].parts[0]) or any(len(o.parts) < 3 for o in files):
            break
        files = [replace(file, parts=file.parts[1:]) for file in files]
    return files


def labelled(files: Sequence[FoundFile], directory: Directory) -> list[FoundFile]:
    """Gives files their labels. Below a student's own folder none counts, as they choose the names."""
    found, waiting = {}, dict(enumerate(files))
    for depth in range(max((len(file.parts) for file in files), default=0)):
        names = {file.parts[depth] for file in waiting.values()}
        known = labels(names, directory)
        is_wrapper = len(names) == 1 and len(waiting) == len(files)
        for at, file in list(waiting.items()):
            part = file.parts[depth]
            is_open = directory.roster or is_wrapper or part.lower().endswith(".zip")
            if part in known:
                found[at] = replace(file, origin=known[part], parts=file.parts[depth:])
            elif is_open and depth + 1 < len(file.parts) and not directory.mentioned_in(part):
                continue
            del waiting[at]
    everything = [found.get(at, file) for at, file in enumerate(files)]
    # A receipt is all that there is of a hand-in that was only text, such as a link.
    with_files = {
        (o.user, o.time) for file in everything if (o := file.origin) and o.file is not None
    }
    receipts = (file for file in everything if file.origin and file.origin.file is None)
    zones = {(f.origin.user, f.origin.time): zone_in_receipt(f.path) for f in receipts if f.origin}
    return [
        replace(file, zone=zones.get((o.user, o.time))) if o else file
        for file in everything
        if not (o := file.origin) or o.file is not None or (o.user, o.time) not in with_files
    ]


def read_download(places: Sequence[Path], scratch: Path, directory: Directory) -> list[FoundFile]:
    """The files of one download, each with its label. Archives are unpacked into `scratch`."""
    files = labelled(list(find_files(places, scratch)), directory)
    refuse_wrapped_archive(files, directory.mentioned_in)
    if any(map(is_archive, places)) and not any(file.origin for file in files):
        return _without_wrappers(files, lambda name: bool(directory.mentioned_in(name)))
    return files


def downloads_among(places: Sequence[Path]) -> list[list[Path]]:
    """Groups places into downloads: each zip, each folder, and all loose files together."""
    loose = [place for place in places if place.is_file() and not is_archive(place)]
    return [[place] for place in places if place not in loose] + ([loose] if loose else [])


def date_of(place: Path, files: Sequence[FoundFile]) -> datetime | None:
    """When an LMS made a zip, by its entries. A folder, or a zip that someone made of one, has no date."""
    labels = [(file.label, "/".join((shown(place), *file.parts))) for file in files if file.origin]
    if not (is_archive(place) and labels and all(real == at_top for real, at_top in labels)):
        return None
    with zipfile.ZipFile(place) as archive:
        entries = [each for each in archive.infolist() if not each.is_dir()]
    if any(each.filename.startswith("__MACOSX") for each in entries):
        return None
    return latest_date(each.date_time for each in entries)


def is_single(places: Sequence[Path], files: Sequence[FoundFile]) -> bool:
    """Whether the instructor gave these files one by one, as when they came by mail."""
    is_loose = places[0].is_file() and not is_archive(places[0])
    if any(file.origin for file in files):
        return is_loose and len(files) == 1
    return is_loose or len(files) == 1
