"""The ``mytorch-course`` command, with an instructor's commands beside a student's."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Sequence

from autograder.base import commands, console
from autograder.cli import (
    authoring,
    deciding,
    handing_out,
    marking,
    marking_words,
    reporting,
    setting_up,
)
from autograder.course.student import cli as student
from mytorch.language import Text

GROUPS: commands.Groups = {
    **student.GROUPS,
    Text("For instructors: setting up", "선생님용: 준비"): (
        setting_up.demo,
        setting_up.init,
        handing_out.release,
        handing_out.site,
        handing_out.quiz,
        handing_out.gradescope,
    ),
    Text("For instructors: grading", "선생님용: 채점"): (
        marking.grade,
        marking_words.desk,
        marking_words.sheets,
        marking_words.marks,
        marking.formgrader,
        reporting.feedback,
        reporting.report,
        reporting.export,
    ),
    Text("For instructors: deciding", "선생님용: 결정"): (
        deciding.assign,
        deciding.deadline,
        deciding.history,
        deciding.pick,
        deciding.excuse,
        deciding.leave,
    ),
    Text("For authors of lessons", "수업 작성자용"): (authoring.new, authoring.build),
}


def parser() -> ArgumentParser:
    return commands.parser_for(GROUPS)


def main(arguments: Sequence[str] | None = None) -> int:
    console.prepare()
    return commands.run(GROUPS, arguments)
