"""A student's own copies of the lessons. Nothing here overwrites their work."""

from __future__ import annotations

import json
import os
from pathlib import Path

from autograder.base.console import system_language
from autograder.base.files import set_aside, write_whole
from autograder.lessons.course import ROOT, Course
from autograder.lessons.notebook_format import KERNEL
from mytorch.language import LANGUAGES, Text

USUAL_FOLDER = Path("my-lessons")
INDEX = "index.ipynb"
SHEET = "view-or-copy.ipynb"
EARLIER = "earlier"

_WELCOME = Text(
    "# How tensors really work\n\nClick a lesson to open it, and take them in order. Your work is "
    "saved in this folder.\n",
    "# 텐서는 실제로 어떻게 동작할까\n\n수업을 클릭하면 열립니다. 순서대로 진행하세요. 작성한 내용은 "
    "이 폴더에 저장됩니다.\n",
)


def language_for(folder: Path) -> str:
    """A student who has lessons in one language gets that one, so that their work is not "lost"."""
    present = [language for language in LANGUAGES if (folder / language / INDEX).exists()]
    return present[0] if len(present) == 1 else system_language()


def notebook_of(folder: Path, lesson: str) -> Path:
    return folder / lesson / f"{lesson}.ipynb"


def reset(folder: Path, lesson: str) -> Path | None:
    """Move a lesson's notebook aside, so that `fill` makes a fresh one. Returns where it went."""
    notebook = notebook_of(folder, Course.from_environment().find(lesson))
    return set_aside(notebook, notebook.parent / EARLIER) if notebook.exists() else None


def fill(folder: Path, language: str) -> None:
    """Copy in the lessons that are missing, and list them all in an index."""
    course, links = Course.from_environment(), []
    for lesson in course.names():
        notebook = notebook_of(folder, lesson)
        if not os.path.lexists(notebook):
            write_whole(
                notebook, course.notebook_path("assignments", language, lesson).read_bytes()
            )
        links.append(f"- [{course.assignment(lesson).title(language)}]({lesson}/{lesson}.ipynb)")
    sheet = (ROOT / "course" / f"view-or-copy.{language}.md").read_text(encoding="utf-8")
    links.append(f"\n[{sheet.splitlines()[0].removeprefix('# ')}]({SHEET})")
    _write_page(folder / SHEET, language, sheet)
    _write_page(folder / INDEX, language, "\n".join([_WELCOME.in_language(language), *links]))


def _write_page(path: Path, language: str, text: str) -> None:
    locked = {"editable": False, "deletable": False}
    cell = {"cell_type": "markdown", "id": "course-page", "metadata": locked, "source": text}
    kernel = KERNEL
    notebook = {
        "cells": [cell],
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    if path.exists():
        try:  # keep any cells that the student added
            theirs = [
                each
                for each in json.loads(path.read_bytes())["cells"]
                if each.get("id") != cell["id"]
            ]
        except (ValueError, LookupError, TypeError, AttributeError):
            return
        notebook["cells"] = [cell, *theirs]
    write_whole(path, json.dumps(notebook, indent=1, ensure_ascii=False).encode())
