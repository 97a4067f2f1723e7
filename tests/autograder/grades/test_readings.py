"""The bounds, against every reading written out one by one."""

from itertools import permutations, product

from hypothesis import assume, given, settings, strategies as st

from autograder.grades.lateness import Days
from autograder.grades.readings import NOTHING, Penalty, Possible, bounds, slip_days_spent

pairs = st.lists(st.integers(0, 2), min_size=2, max_size=2).map(sorted)


@st.composite
def evidence(draw):
    found = {}
    for at in range(draw(st.integers(1, 3))):
        after = draw(st.sets(st.integers(0, at - 1))) if at else set()
        after = frozenset(after).union(*(found[each].after for each in after))
        found[at] = Possible(*draw(pairs), Days(*draw(pairs)), draw(st.booleans()), after)
    return found


penalties = st.builds(
    Penalty, st.sampled_from([0, 10, 60]), st.sampled_from([100, 15]), st.integers(0, 2)
)


def every_outcome(evidence, penalty):
    """The grade, and the slip days that it takes."""
    choices = [
        [*product((e.low, e.high), range(e.days.least, e.days.most + 1))]
        + ([] if e.is_sure else [None])
        for e in evidence.values()
    ]
    for reading, order in product(product(*choices), permutations(evidence)):
        real = [at for at in order if reading[at]]
        is_late = [reading[at][1] > 0 for at in real]
        if is_late == sorted(is_late) and all(
            evidence[a].after.isdisjoint(real[n:]) for n, a in enumerate(real)
        ):
            free, outcomes = penalty.slip_days if all(is_late) else 0, [(NOTHING, 0)]
            for points, days in (reading[at] for at in real[max(is_late.count(False) - 1, 0) :]):
                off = min(max(days - free, 0) * penalty.percent_per_day, penalty.most)
                outcomes.append((round(points * (1 - off / 100), 9), -days))
            grade, days = max(outcomes)
            yield grade, min(-days, free)


@settings(max_examples=400)
@given(evidence(), penalties)
def test_no_reading_falls_outside_the_bounds(evidence, penalty):
    assume(outcomes := list(every_outcome(evidence, penalty)))
    grades, spent = zip(*outcomes, strict=True)
    low, high = bounds(evidence, penalty)
    assert low <= min(grades) and max(grades) <= high
    assert set(spent) <= slip_days_spent(evidence, penalty)
    if all(
        e.is_sure and e.low == e.high and e.days.least == e.days.most for e in evidence.values()
    ):
        assert set(spent) == slip_days_spent(evidence, penalty)
    if all(each.is_sure and not each.after for each in evidence.values()):
        assert (low, high) == (min(grades), max(grades))


@given(evidence(), penalties, st.integers(0, 2))
def test_better_work_never_lowers_a_bound(evidence, penalty, which):
    each = evidence[at := which % len(evidence)]
    better = evidence | {at: each._replace(low=each.low + 1, high=each.high + 1)}
    assert all(
        a <= b for a, b in zip(bounds(evidence, penalty), bounds(better, penalty), strict=True)
    )
