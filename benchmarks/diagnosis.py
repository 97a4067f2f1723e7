"""Print each wrong answer's mistake beside what its check says, for a person to compare.

    python benchmarks/diagnosis.py benchmarks/wrong_answers_1.json

The file is a list of {lesson, exercise, code, mistake}. Its code is run as it is, with no sandbox.
The sets here are model-written and model-labelled, from the student notebooks alone: they are not
real students' answers. The checks were tuned on the first. The third is for lessons 17 and 18.
"""

from __future__ import annotations

import argparse
import json
import re
from pathlib import Path

import numpy as np

import mytorch
from autograder.base.installation import ROOT
from autograder.checks import display, own_library
from autograder.checks.diagnosis.confirmation import with_diagnosis
from autograder.course.authoring.solutions import try_answer
from autograder.course.catalog import Course, load_module


def given(lesson: str, name: str) -> str:
    """What the student's cell has above the answer's definition, such as imports."""
    notebook = json.loads(Course().notebook_path("assignments", "en", lesson).read_bytes())
    cell = next("".join(cell["source"]) for cell in notebook["cells"] if cell["id"] == name)
    return re.split(rf"^(?:def|class) {name}\b", cell, flags=re.MULTILINE)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=Path)
    answers = json.loads(parser.parse_args().answers.read_text(encoding="utf-8"))
    for number, answer in enumerate(answers):
        lesson, name = Course().find(answer["lesson"]), answer["exercise"]
        exercise, code = Course().exercises(lesson)[name], given(lesson, name) + answer["code"]
        before = getattr(load_module(ROOT / "course" / lesson / "mistakes.py"), "BEFORE", {})
        code = f"{before.get(name, '')}\n{code}"  # a milestone needs the lesson's pieces
        namespace = {"__name__": "__main__", "torch": mytorch, "np": np}
        namespace |= {each: getattr(own_library, each) for each in own_library.__all__}
        exec(code, namespace)
        verdict = with_diagnosis(exercise, try_answer(exercise, code), namespace, [code])
        print(f"#{number} {answer['exercise']}: {answer['mistake']}")
        print(f"  {verdict.failure or 'passed'}: {display.headline(verdict)}".replace("\n", " | "))
        if verdict.advice:
            print(f"  [{verdict.mistake or 'rule'}] {verdict.advice()}".replace("\n", " | "))


if __name__ == "__main__":
    main()
