"""An imported lesson's files: which are handed out, which come back, and which stay secret."""

from __future__ import annotations

import json
import posixpath
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, NamedTuple

from autograder.base.files import digest
from autograder.imported.code import (
    imported_words,
    imports_in,
    text_of,
    without_definitions,
)
from autograder.imported.markers import has_markers, module_stub, without_secrets
from autograder.imported.notebooks import SourceNotebook, read_notebook
from autograder.imported.settings import SETTINGS, Settings

BUILT = ".built.json"
"""What only running the lesson tells: pytest's list of its tests, and the tests that AUTOTEST lines make."""
AUTOTESTS = "autotests.yml"
_TEXT = (".txt", ".md", ".tex", ".sql")
_TO_READ = (".md", ".pdf", ".svg", ".html")
_OURS = ("autograder", "google", "__main__")


class TestFunction(NamedTuple):
    """A pytest test, with all its cases."""

    node: str
    """Its id, such as "tests/test_ops.py::test_add"."""
    cases: Mapping[str, float]
    """The points of each, by its id."""
    is_hidden: bool
    defined_in: str
    """The same as `node`, unless it is inherited or imported."""

    @property
    def file(self) -> str:
        return self.node.partition("::")[0]


def is_test_file(path: str) -> bool:
    return bool(re.fullmatch(r"test_.*\.py|.*_test\.py|conftest\.py", posixpath.basename(path)))


def _is_named_itself(path: str, text: str) -> bool:
    name = posixpath.basename(path)
    stem = name.removesuffix(".py")
    is_imported = stem != name and (
        stem in imported_words(text) or f'"{stem}"' in text or f"'{stem}'" in text
    )
    return name in text or is_imported


def is_named_in(path: str, text: str) -> bool:
    """Whether some code or prose names a file: by its name, as a module, or by its folder."""
    folder = posixpath.dirname(path)
    in_a_string = rf"""["'/]{re.escape(folder)}/?["'{{*%]"""
    return _is_named_itself(path, text) or bool(folder and re.search(in_a_string, text))


@dataclass(frozen=True, eq=False)
class Source:
    lesson: str
    settings: Settings
    files: Mapping[str, bytes]
    """The instructor's own, by their paths in the lesson's folder."""
    built: Mapping[str, Any]

    @cached_property
    def digest(self) -> str:
        """Of all that `built` is made from."""
        settings = json.dumps([self.settings.withheld, self.settings.solution_markers]).encode()
        return digest(
            settings, *(part for n in sorted(self.files) for part in (n.encode(), self.files[n]))
        )

    def _is_set_apart(self, path: str) -> bool:
        is_private = "private" in path.lower().split("/")[:-1]
        return is_private or path in (
            self.settings.header,
            self.settings.footer,
            AUTOTESTS,
            SETTINGS,
        )

    def _is_listed(self, path: str) -> bool:
        return any(fnmatchcase(path.lower(), each.lower()) for each in self.settings.withheld)

    @cached_property
    def notebooks(self) -> dict[str, SourceNotebook]:
        settings, made = self.settings, self.built.get("notebooks", {})
        frame = [self.files.get(each, b"") for each in (settings.header, settings.footer)]
        # As for nbgrader, only a notebook at the top is a part of the assignment.
        return {
            path: read_notebook(
                path, made[path].encode() if path in made else content, settings, *frame
            )
            for path, content in sorted(self.files.items())
            if path.endswith(".ipynb") and "/" not in path and not self._is_set_apart(path)
        }

    @cached_property
    def graded_notebooks(self) -> list[SourceNotebook]:
        return [each for each in self.notebooks.values() if each.is_graded]

    @cached_property
    def modules(self) -> dict[str, str]:
        return {path: text_of(each) for path, each in self.files.items() if path.endswith(".py")}

    @cached_property
    def tests(self) -> list[TestFunction]:
        return [TestFunction(*each) for each in self.built.get("tests", ())]

    @cached_property
    def wanted(self) -> list[str]:
        """The files that a student hands in."""
        solved = (
            path
            for path, code in sorted(self.modules.items())
            if self.settings.solution_markers[0] in code
            if not (is_test_file(path) or self._is_set_apart(path))
        )
        notebooks = (each.path for each in self.graded_notebooks)
        return list(dict.fromkeys([*notebooks, *solved, *self.settings.handed_in]))

    def test_file(self, path: str, code: str, shown: TestFunction | None = None) -> str:
        """A version of a module without its hidden tests, but for the one that is `shown`."""
        kept = {each.defined_in for each in self.tests if not each.is_hidden or each == shown}
        kept |= {each.node for each in self.tests if not each.is_hidden or each == shown}
        hidden = {each.defined_in for each in self.tests} - kept
        # A class goes whole if it has no other test.
        classes = {each.rpartition("::")[0] for each in hidden}
        hidden |= {each for each in classes if not any(k.startswith(f"{each}::") for k in kept)}
        names = {each.partition("::")[2] for each in hidden if each.startswith(f"{path}::")}
        return without_definitions(code, names) if names else code

    def _for_students(self, path: str) -> bytes | None:
        content, settings = self.files[path], self.settings
        if self._is_set_apart(path) or (self._is_listed(path) and path not in self.wanted):
            return None
        if path in self.notebooks:
            return self.notebooks[path].blank
        if path in self.modules:
            own = [each for each in self.tests if each.file == path]
            if own and all(each.is_hidden for each in own):
                return None
            if self.graded_notebooks and "mark.hidden" in self.modules[path]:
                return None  # pytest is not asked which tests those are
            code = without_secrets(self.modules[path], settings, path, module_stub(settings))
            code = self.test_file(path, code)
            return content if code == self.modules[path] else code.encode()
        if not has_markers(content, settings):
            is_solved = path.endswith(".ipynb") and b'"nbgrader"' in content
            return None if is_solved or path in self.wanted else content
        if path.endswith(_TEXT):
            return without_secrets(
                text_of(content), settings, path, lambda _: settings.text_stub
            ).encode()
        return None  # such as a backup, or a page that was made from a notebook

    @cached_property
    def handout(self) -> dict[str, bytes]:
        """What students get. A file that only hidden tests or solutions name is not among it."""
        public = {
            p: content for p in sorted(self.files) if (content := self._for_students(p)) is not None
        }
        prose = (path for path in public if path.endswith((".py", ".ipynb", *_TEXT)))
        shown = {path: public[path].decode(errors="replace") for path in prose}
        shown |= {
            path: "\n".join(c.blank for c in each.cells)
            for path, each in self.notebooks.items()
            if path in public
        }
        tests = [
            cell for each in self.notebooks.values() for cell in each.cells if cell.role == "test"
        ]
        hidden = "\n".join(
            [
                *(each.source for each in tests if each.source != each.blank),
                *(
                    self.modules[path]
                    for path in {each.file for each in self.tests if each.is_hidden}
                ),
            ]
        )

        def is_secret(path: str) -> bool:
            if (
                path in self.wanted
                or path in self.notebooks
                or is_test_file(path)
                or "__init__" in path
            ):
                return False
            others = (text for name, text in shown.items() if name != path)
            names = _is_named_itself if _is_named_itself(path, hidden) else is_named_in
            return names(path, hidden) and not any(names(path, each) for each in others)

        return {path: content for path, content in public.items() if not is_secret(path)}

    @cached_property
    def withheld(self) -> list[str]:
        """The files of which students get nothing."""
        return [path for path in sorted(self.files) if path not in self.handout]

    @cached_property
    def at_hand(self) -> dict[str, bytes]:
        """What the working folder starts with. A notebook is there only if some code names it."""
        code = "\n".join(self.code())
        return {
            p: c
            for p, c in self.handout.items()
            if p not in self.notebooks or is_named_in(p[:-6] + ".py", code) or p in code
        }

    def withheld_for(self, test: str) -> dict[str, bytes]:
        """The withheld files that a test's code names, and those that they name."""
        found, texts = dict[str, bytes](), [test]
        for text in texts:
            for path in self.withheld:
                if path not in found and path not in self.wanted and is_named_in(path, text):
                    found[path] = self.files[path]
                    texts += [self.modules[path]] if path in self.modules else []
        return found

    def code(self) -> list[str]:
        """All the instructor's code that may run: the graded notebooks, the tests, and what those name."""
        found = [
            cell.source for each in self.graded_notebooks for cell in each.cells if cell.is_code
        ]
        waiting = dict(self.modules)
        for path in list(waiting):
            if path in self.wanted or (is_test_file(path) and not self.graded_notebooks):
                found.append(waiting.pop(path))
        for text in found:
            words = imported_words(text)
            names = {path: path.removesuffix(".py").removesuffix("/__init__") for path in waiting}
            found += [
                waiting.pop(p) for p, name in names.items() if posixpath.basename(name) in words
            ]
        return found

    def what_is_tested(self) -> object:
        """All that a verdict depends on, which leaves out prose and pictures."""
        cells = [
            (n.path, c.key, c.role, c.source)
            for n in self.graded_notebooks
            for c in n.cells
            if c.is_code
        ]
        code = "\n".join(self.code())
        data = {
            path: content
            for path, content in self.files.items()
            if path not in self.notebooks
            and (not path.lower().endswith(_TO_READ) or is_named_in(path, code))
        }
        return cells, data, self.wanted, replace(self.settings, title="")

    @cached_property
    def local_names(self) -> frozenset[str]:
        """What an import may find among the lesson's own files."""
        paths = (*self.modules, *self.wanted)
        return frozenset(part.removesuffix(".py") for path in paths for part in path.split("/"))

    @cached_property
    def imports(self) -> list[str]:
        """The modules that its code imports from Python and from installed packages."""
        found = {name for code in self.code() for name in imports_in(code)}
        found |= {"matplotlib.pyplot" for code in self.code() if re.search(r"(?m)^%pylab", code)}
        return sorted(n for n in found if n.partition(".")[0] not in {*self.local_names, *_OURS})

    @cached_property
    def packages(self) -> list[str]:
        tops = {name.partition(".")[0] for name in self.imports} - sys.stdlib_module_names
        return sorted(tops | (set() if self.graded_notebooks else {"pytest"}))
