"""The ``mytorch-course`` command. Each of an instructor's commands is in the file of its name."""

from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module

from autograder.base import commands, console
from autograder.course.student import cli as student
from mytorch.language import Text


def _commands(names: str) -> list[commands.Command]:
    return [getattr(import_module(f"{__name__}.{name}"), name) for name in names.split()]


GROUPS: commands.Groups = {
    **student.GROUPS,
    Text("For instructors: an ordinary week", "선생님용: 매주 하는 일"): _commands(
        "release grade desk feedback export moodle"
    ),
    Text("For instructors: the start and end of a term", "선생님용: 학기 초와 학기 말"): _commands(
        "demo init site gradescope scores final"
    ),
    Text("For instructors: now and then", "선생님용: 가끔 하는 일"): _commands(
        "report quiz regrade sheets marks formgrader"
    ),
    Text("For instructors: deciding", "선생님용: 결정"): _commands(
        "assign deadline history pick waive bonus excuse leave"
    ),
    Text("For authors of lessons", "수업 작성자용"): _commands("import_ new build"),
}


def parser() -> ArgumentParser:
    return commands.parser_for(GROUPS)


def main(arguments: Sequence[str] | None = None) -> int:
    console.prepare()
    return commands.run(GROUPS, arguments)
