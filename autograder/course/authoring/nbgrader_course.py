"""Finds the assignments in an nbgrader course, and reads its settings without running them."""

import ast
import contextlib
from collections.abc import Mapping
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, NamedTuple

from autograder.imported.code import text_of, tree_of
from autograder.imported.settings import Settings
from autograder.imported.source import AUTOTESTS

CONFIG = "nbgrader_config.py"
_MARKERS = {
    "solution_markers": "ClearSolutions.{}_solution_delimeter",
    "hidden_markers": "ClearHiddenTests.{}_test_delimeter",
    "scheme_markers": "ClearMarkScheme.{}_mark_scheme_delimeter",
}


class NbgraderCourse(NamedTuple):
    root: Path
    config: Mapping[str, Any]
    """The settings that are plain values, by names such as "Execute.timeout"."""

    def assignments(self) -> list[Path]:
        """The folders in its source folder that have notebooks."""
        names = (str(self.config.get("CourseDirectory.source_directory", "source")), "source")
        top = next((self.root / each for each in names if (self.root / each).is_dir()), None)
        return folders_with_notebooks(top) if top else []

    def shared_files(self) -> dict[str, Path]:
        """What all its assignments need from outside their folders, by the paths that they get inside."""
        found = {AUTOTESTS: self.root / AUTOTESTS}
        for part in ("header", "footer"):
            if path := self.config.get(f"IncludeHeaderFooter.{part}"):
                found[f"private/{part}.ipynb"] = self.root / str(path)
        return {name: path for name, path in found.items() if path.is_file()}

    def settings_for(self, name: str, files: Mapping[str, bytes]) -> Settings:
        config, usual = self.config, Settings()
        changes: dict[str, Any] = {
            key: [
                config.get(name.format(end), old)
                for end, old in zip(("begin", "end"), getattr(usual, key), strict=True)
            ]
            for key, name in _MARKERS.items()
        }
        changes |= {
            part: path
            for part in ("header", "footer")
            if (path := f"private/{part}.ipynb") in files
        }
        stub = config.get("ClearSolutions.code_stub", {})
        changes["code_stub"] = (
            stub if isinstance(stub, str) else stub.get("python", usual.code_stub)
        )
        changes["text_stub"] = config.get("ClearSolutions.text_stub", usual.text_stub)
        changes["handed_in"] = config.get("Autograde.exclude_overwriting", {}).get(name, [])
        changes["seconds"] = max(
            config.get(f"{each}.timeout") or usual.seconds
            for each in ("Execute", "ExecutePreprocessor")
        )
        ignored, included = (
            config.get("CourseDirectory.ignore", []),
            config.get("CourseDirectory.include", ["*"]),
        )
        left_out = [
            path
            for path in files
            if any(fnmatch(part, each) for part in path.split("/") for each in ignored)
            or not any(fnmatch(path.rpartition("/")[2], each) for each in included)
        ]
        return replace(usual, **changes, withheld=[*usual.withheld, *left_out])


def folders_with_notebooks(top: Path) -> list[Path]:
    folders = (each for each in sorted(top.iterdir()) if not each.name.startswith("."))
    return [each for each in folders if each.is_dir() and any(each.glob("*.ipynb"))]


def course_round(place: Path) -> NbgraderCourse:
    """The course that a folder or a notebook is in, or that it is. It may have no settings."""
    near = [place, *place.parents][:4]
    root = next((each for each in near if (each / CONFIG).is_file()), None)
    if not root:
        return NbgraderCourse(
            next((each.parent for each in near if each.name == "source"), place), {}
        )
    config = {}
    for node in ast.walk(tree_of(text_of((root / CONFIG).read_bytes()))):
        if isinstance(node, ast.Assign):
            with contextlib.suppress(ValueError, TypeError):
                config[ast.unparse(node.targets[0]).partition(".")[2]] = ast.literal_eval(
                    node.value
                )
    return NbgraderCourse(root, config)
