"""Takes a decision back, so that what stood before it stands again."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from autograder.base.errors import CourseError
from autograder.classroom import assigning
from autograder.classroom.folder import Classroom
from autograder.grades.facts import Facts
from autograder.grades.lesson_state import LessonState
from autograder.record.decisions import Decision, Marking, Ownership
from autograder.record.store import WHOLE_CLASS
from mytorch.language import Text

_GONE = Text(
    "That is no longer the last word on this. Reload the page.",
    "그 뒤에 다른 결정이 있었습니다. 페이지를 새로 고치세요.",
)
_UNDONE = Text("undone", "되돌림")


def _matter(decision: Decision) -> object:
    if isinstance(decision, Marking):
        return decision.kind, decision.student, decision.file, decision.question
    return decision.kind, decision.matter


def undoable(facts: Facts) -> list[Decision]:
    """The decisions that are the last on their matters, and can be taken back."""
    last = {_matter(each): each for each in facts.decisions}.values()
    found = (each for each in last if each.words and not each.is_withdrawal)
    return sorted(
        (each for each in found if each.taken_back or _is_a_mark(each)), key=lambda each: each.id
    )


def _is_a_mark(decision: Decision) -> bool:
    return isinstance(decision, Marking) and any(v is not None for v in decision.fields.values())


def batches(decisions: Iterable[Decision]) -> Iterator[list[Decision]]:
    """Groups the decisions that one click or one command has made."""
    for _, together in groupby(
        decisions, lambda each: (each.kind, each.who, each.made, each.reason)
    ):
        yield list(together)


def _before(decision: Decision, facts: Facts) -> Decision | None:
    """The decision that puts things as they were before this one."""
    earlier = [d for d in facts.decisions if d.id < decision.id and _matter(d) == _matter(decision)]
    if isinstance(decision, Marking):
        fields = dict.fromkeys([*decision.fields, "items"])
        for each in (each for each in earlier if isinstance(each, Marking)):
            fields |= {"items": None} if "points" in each.fields else {}
            fields |= {name: value for name, value in each.fields.items() if name in fields}
        return replace(decision, fields=fields, who="", reason=_UNDONE())
    return replace(earlier[-1], who="") if earlier else decision.withdrawal()


def undo(classroom: Classroom, state: LessonState, ids: Sequence[int]) -> None:
    """Takes back some decisions of a lesson or of the whole class. Call it in a transaction."""
    scopes = {state.lesson: state.facts, WHOLE_CLASS: classroom.facts}
    found = [(s, each) for s, facts in scopes.items() for each in undoable(facts) if each.id in ids]
    if len(found) != len(set(ids)):
        raise CourseError(_GONE())
    for scope, decision in found:
        before = _before(decision, scopes[scope])
        if isinstance(decision, Ownership) and decision.file and decision.file in state.files:
            # What was said of the file was said of its sender's account too.
            file = assigning.Found(classroom.state_of(state.assignment), state.files[decision.file])
            assigning.assign(
                classroom, [file], before.students if isinstance(before, Ownership) else None
            )
        elif before:
            classroom.record.add(scope, [before])
    classroom.read_facts()
