"""Edits, language switches, stale tabs, newer texts and restores, in any order: no last answer is lost."""

import copy
import json
import tempfile
from itertools import count
from pathlib import Path

from hypothesis import settings, strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from autograder.base.notebooks import as_given, cell_digest, source_of
from autograder.course.catalog import Course
from autograder.course.student.lesson_folder import LessonFolder, as_bytes
from autograder.course.student.versions import Saved
from mytorch.language import LANGUAGES

LESSON = "00-start"
KEYS = st.sampled_from(["triple", "last_row", "course-student", "deadbeef"])
LANGUAGE = st.sampled_from(LANGUAGES)


def cell_of(notebook, key):
    return next((cell for cell in notebook["cells"] if cell["id"] == key), None)


class Student(RuleBasedStateMachine):
    """The model knows which text each edit was typed over. A text that none was typed over is a last one."""

    def __init__(self):
        super().__init__()
        self.scratch, self.numbers = tempfile.TemporaryDirectory(), count()
        self.blanks = copy.deepcopy(dict(Course().assignment(LESSON).blank))
        self.last = {}
        """By key, the texts that no edit and no choice has replaced."""
        self.backups, self.rejected = [], set()
        self.folder.merge()

    def teardown(self):
        self.scratch.cleanup()

    @property
    def folder(self):
        return LessonFolder(Path(self.scratch.name), LESSON, self.blanks)

    def read(self, language):
        return json.loads(self.folder.path(language).read_bytes())

    def type_into(self, notebook, key):
        if not cell_of(notebook, key):
            own = {"cell_type": "code", "id": key, "metadata": {}, "source": ""}
            notebook["cells"].insert(7, own | {"outputs": [], "execution_count": None})
        cell, text = cell_of(notebook, key), f"typed = {next(self.numbers)}"
        self.last[key] = self.last.get(key, set()) - {source_of(cell)} | {text}
        cell["source"] = text

    def save(self, language, notebook):
        """As the server does it, which merges before and after."""
        self.folder.merge(open_language=language)
        self.folder.path(language).write_bytes(as_bytes(notebook))
        self.folder.merge(open_language=language)

    @rule(language=LANGUAGE, key=KEYS)
    def open_and_edit(self, language, key):
        self.folder.merge()
        self.type_into(notebook := self.read(language), key)
        self.save(language, notebook)

    @rule(keys=st.tuples(KEYS, KEYS))
    def edit_both_languages_in_another_editor(self, keys):
        self.folder.merge()
        for language, key in zip(LANGUAGES, keys, strict=True):
            self.type_into(notebook := self.read(language), key)
            self.folder.path(language).write_bytes(as_bytes(notebook))

    @rule(language=LANGUAGE)
    def back_up(self, language):
        self.folder.merge()
        self.backups.append((language, self.read(language)))

    @precondition(lambda self: self.backups)
    @rule(data=st.data(), key=st.none() | KEYS, is_stale_tab=st.booleans())
    def bring_an_old_notebook_back(self, data, key, is_stale_tab):
        language, notebook = copy.deepcopy(
            self.backups[data.draw(st.integers(0, len(self.backups) - 1))]
        )
        if key:
            self.type_into(notebook, key)
        if is_stale_tab:
            self.save(language, notebook)
        else:
            self.folder.restore(Saved(notebook, 2**50), language)  # a file's date says nothing

    @rule()
    def get_a_newer_text(self):
        self.blanks, number = copy.deepcopy(self.blanks), next(self.numbers)
        for notebook in self.blanks.values():
            cell_of(notebook, "kernel")["source"] = f"Text {number}"
            cell_of(notebook, "last_row")["source"] = f"def last_row(x): ...  # starter {number}"
            notebook["metadata"]["mytorch_course"] |= as_given(notebook)

    @precondition(lambda self: any(len(texts) > 1 for texts in self.last.values()))
    @rule(data=st.data())
    def choose(self, data):
        key = min(key for key, texts in self.last.items() if len(texts) > 1)
        chosen = data.draw(st.sampled_from(sorted(self.last[key])))
        self.folder.choose(key, cell_digest(key, chosen))
        self.rejected |= self.last[key] - {chosen}
        self.last[key] = {chosen}

    @invariant()
    def the_lesson_has_exactly_the_last_texts(self):
        versions = self.folder.work().versions
        assert {k: {source_of(v.cell) for v in each} for k, each in versions.items()} == self.last

    @rule()
    def read_both_languages(self):
        self.folder.merge()
        for language, blank in self.blanks.items():
            notebook = self.read(language)
            assert all(source_of(cell_of(notebook, key)) in self.last[key] for key in self.last)
            for key in {"kernel", "last_row"} - self.last.keys():
                assert source_of(cell_of(notebook, key)) == source_of(cell_of(blank, key))
        kept = "".join(
            p.read_text(encoding="utf-8") for p in self.folder.root.glob("*/*/earlier/*")
        )
        assert all(f'{text}"' in kept for text in self.rejected)


TestAnyHistory = Student.TestCase
TestAnyHistory.settings = settings(max_examples=30, stateful_step_count=14)
