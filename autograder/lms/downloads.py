"""Reads a download: which system it came from, and what that system says of each file."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.intake.directory import Directory
from autograder.intake.discovery import FoundFile, find_files, is_archive, signed
from autograder.intake.labels import Origin
from autograder.lms import blackboard, brightspace, canvas, moodle

_LONGEST_NAME = 400


def _strict_label(
    name: str, heads: Collection[str], directory: Directory
) -> tuple[int, Origin] | None:
    """With where it ends. A system's words come first, so a student's cannot pose as them."""
    found = []
    if match := moodle.LABEL.fullmatch(name):
        found.append((match.end("user"), moodle.label(match)))
    if match := blackboard.LABEL.fullmatch(name):
        found.append((match.end("user"), blackboard.label(match, heads, directory)))
    if match := brightspace.LABEL.fullmatch(name):
        found.append((match.end("user"), brightspace.label(match)))
    return min(found, key=lambda each: each[0], default=None)


def labels(names: Collection[str], directory: Directory) -> dict[str, Origin]:
    """Canvas's pattern is loose, so it is weighed against the rest of the download, and the roster."""
    names = [name for name in names if len(name) <= _LONGEST_NAME]
    heads = {match["user"] for match in map(blackboard.LABEL.fullmatch, names) if match}
    strict = {name: found for name in names if (found := _strict_label(name, heads, directory))}
    loose = canvas.labels(names, directory)
    is_canvas = len(loose.keys() - strict.keys()) > len(strict.keys() - loose.keys())
    for name, (end, origin) in strict.items():
        rival = loose.get(name)
        comes_first = rival and len(name) - len(rival.file or "") <= end
        if not (rival and comes_first and (is_canvas or canvas.is_vouched_for(rival, directory))):
            loose[name] = origin
    return loose


def _without_wrappers(
    found_files: list[FoundFile], is_someones: Callable[[str], bool]
) -> list[FoundFile]:
    """Zipping a folder of hand-ins puts that folder round them all."""
    while (
        len({o.parts[0] for o in found_files}) == 1 and len({o.parts[1:2] for o in found_files}) > 1
    ):
        if is_someones(found_files[0].parts[0]) or any(len(o.parts) < 3 for o in found_files):
            break
        found_files = [
            replace(found_file, parts=found_file.parts[1:]) for found_file in found_files
        ]
    return found_files


def labelled(found_files: Sequence[FoundFile], directory: Directory) -> list[FoundFile]:
    """A label counts above the first folder that is a student's: below it, students choose the names."""
    found, waiting = {}, dict(enumerate(found_files))
    for depth in range(max((len(found_file.parts) for found_file in found_files), default=0)):
        names = {found_file.parts[depth] for found_file in waiting.values()}
        known = labels(names, directory)
        is_wrapper = len(names) == 1 and len(waiting) == len(found_files)
        for at, found_file in list(waiting.items()):
            part = found_file.parts[depth]
            is_open = directory.roster or is_wrapper or part.lower().endswith(".zip")
            if part in known:
                found[at] = replace(found_file, origin=known[part], parts=found_file.parts[depth:])
            elif is_open and depth + 1 < len(found_file.parts) and not directory.mentioned_in(part):
                continue
            del waiting[at]
    everything = [found.get(at, found_file) for at, found_file in enumerate(found_files)]
    return [
        found_file
        for found_file in everything
        if not found_file.origin or found_file.origin.file is not None
    ]


def read_download(places: Sequence[Path], scratch: Path, directory: Directory) -> list[FoundFile]:
    found_files = labelled(list(find_files(places, scratch)), directory)
    if any(map(is_archive, places)) and not any(found_file.origin for found_file in found_files):
        found_files = _without_wrappers(
            found_files, lambda name: bool(directory.mentioned_in(name))
        )
    return list(map(signed, found_files))


def downloads_among(places: Sequence[Path]) -> list[list[Path]]:
    """Each zip and each folder is one. Loose files that are named together came together."""
    loose = [place for place in places if place.is_file() and not is_archive(place)]
    return [[place] for place in places if place not in loose] + [loose] * bool(loose)
