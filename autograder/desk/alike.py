"""Pairs of answers that are more alike than chance explains. It is evidence, and changes no grade."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from autograder.base.syntax import parse
from autograder.classroom.folder import Classroom
from autograder.grades.lesson_state import LessonState
from autograder.record.explanations import Explanation
from mytorch.language import LANGUAGES

_RUN = 4  # words
_FEWEST_RUNS = 10
_SHARED = 0.75
_FEWEST_NODES = 22
_MOST_MAKERS = 3


class Pair(NamedTuple):
    question: str
    students: tuple[str, str]
    explanations: tuple[Explanation, Explanation]
    is_code: bool


def _runs(text: str) -> set[tuple[str, ...]]:
    """A text's runs of words. Code is left out, as there are few ways to write one line."""
    words = re.findall(
        r"[^\W\d]{2,}|[가-힣]", re.sub(r"```.*?```|`[^`]*`", " ", text.casefold(), flags=re.S)
    )
    return {tuple(words[at : at + _RUN]) for at in range(min(len(words), 2000) - _RUN + 1)}


def alike_in_words(answers: Mapping[str, str], question: str) -> Iterator[tuple[str, str]]:
    """Pairs whose answers share most of their phrases, not counting the question's own."""
    quoted, holders = _runs(question), defaultdict(list)
    equal: dict[frozenset[object], list[str]] = defaultdict(list)
    for student, text in answers.items():
        if len(runs := _runs(text) - quoted) >= _FEWEST_RUNS:
            equal[frozenset(runs)].append(student)
    for key, (first, *others) in equal.items():
        yield from ((first, other) for other in others)
        for run in key:
            holders[run].append(key)
    # Two that are nearly equal share a rare phrase, so only those need comparing.
    rare = (keys for keys in holders.values() if len(keys) <= 10)
    for one, other in dict.fromkeys(pair for keys in rare for pair in combinations(keys, 2)):
        if len(one & other) >= _SHARED * len(one | other):
            yield equal[one][0], equal[other][0]


def _shape(code: str) -> tuple[str, int]:
    """Code without its comments, spacing, types or choice of names; and its size."""
    try:
        nodes = list(ast.walk(parse(code)))
    except (SyntaxError, ValueError, RecursionError):
        return " ".join(code.split()), len(code) // 4
    names: dict[str, str] = {}
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation, node.arg = None, names.setdefault(node.arg, f"n{len(names)}")
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.setdefault(node.id, f"n{len(names)}")
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
    return ast.dump(nodes[0]), sum(isinstance(n, (ast.expr, ast.stmt)) for n in ast.walk(nodes[0]))


def alike_in_code(answers: Mapping[str, str], starter: str) -> Iterator[tuple[str, str]]:
    """Pairs with an answer that few have made, and that is too long to be equal by chance."""
    makers, given = defaultdict(list), Counter(starter.split())
    for student, code in answers.items():
        shape, size = _shape(code)
        own = (Counter(code.split()) - given).total() / max(len(code.split()), 1)
        if size * own >= _FEWEST_NODES:
            makers[shape].append(student)
    for students in makers.values():
        yield from combinations(students, 2) if len(students) <= _MOST_MAKERS else ()


def alike_in(classroom: Classroom, state: LessonState) -> list[Pair]:
    assignment, pairs = state.assignment, list[Pair]()
    # A group's file is one answer.
    files = {g.attempt.file.id: (s.student, g) for s in state.grades() if (g := s.to_mark)}
    graded = dict(files.values())
    texts = {student: classroom.explanations(each) for student, each in graded.items()}
    for name in assignment.points:
        if is_code := name in assignment.exercises:
            losses = ((s, each.result.lost.get(name)) for s, each in graded.items())
            # A mistake that the check knows by name is a usual one.
            odd = (s for s, loss in losses if loss and loss.failure != "blank" and not loss.mistake)
            found = alike_in_code(
                {s: texts[s][name]["answer"] for s in odd}, assignment[name].starter
            )
        elif is_code := assignment[name].is_code:
            answered = (s for s, each in graded.items() if each.result.written[name] == "answered")
            found = alike_in_code(
                {s: texts[s][name]["answer"] for s in answered}, assignment[name].starter
            )
        else:
            question = " ".join(assignment[name].task.in_language(each) for each in LANGUAGES)
            found = alike_in_words({s: texts[s][name]["answer"] for s in graded}, question)
        pairs += [Pair(name, (a, b), (texts[a][name], texts[b][name]), is_code) for a, b in found]
    shared = Counter(frozenset(each.students) for each in pairs)
    return sorted(
        pairs, key=lambda each: (-shared[frozenset(each.students)], sorted(each.students))
    )
