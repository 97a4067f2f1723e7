"""The bounds, against every reading written out one by one."""

from itertools import permutations, product

from hypothesis import assume, given, settings, strategies as st

from autograder.grades.lateness import Days
from autograder.grades.readings import NOTHING, Possible, bounds

pairs = st.lists(st.integers(0, 2), min_size=2, max_size=2).map(sorted)


@st.composite
def evidence(draw):
    found = {}
    for at in range(draw(st.integers(1, 3))):
        after = draw(st.sets(st.integers(0, at - 1))) if at else set()
        after = frozenset(after).union(*(found[each].after for each in after))
        found[at] = Possible(*draw(pairs), Days(*draw(pairs)), draw(st.booleans()), after)
    return found


def every_grade(evidence, percent):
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
            counting = real[max(is_late.count(False) - 1, 0) :]
            worth = (reading[at][0] * max(1 - reading[at][1] * percent / 100, 0) for at in counting)
            yield round(max(worth, default=NOTHING), 9)


@settings(max_examples=400)
@given(evidence(), st.sampled_from([0, 10, 60]))
def test_no_reading_falls_outside_the_bounds(evidence, percent):
    assume(grades := list(every_grade(evidence, percent)))
    low, high = bounds(evidence, percent)
    assert low <= min(grades) and max(grades) <= high
    if all(each.is_sure and not each.after for each in evidence.values()):
        assert (low, high) == (min(grades), max(grades))


@given(evidence(), st.sampled_from([0, 10, 60]), st.integers(0, 2))
def test_better_work_never_lowers_a_bound(evidence, percent, which):
    each = evidence[at := which % len(evidence)]
    better = evidence | {at: each._replace(low=each.low + 1, high=each.high + 1)}
    assert all(
        a <= b for a, b in zip(bounds(evidence, percent), bounds(better, percent), strict=True)
    )
