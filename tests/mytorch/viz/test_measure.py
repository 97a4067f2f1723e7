"""`viz.measure` and its meters. No test here depends on how fast the machine is."""

import tracemalloc

import pytest

import mytorch
from mytorch import viz
from mytorch.viz._measure import Measured, Measurement
from mytorch.viz.cost import meters
from mytorch.viz.cost.meters import Timing, peak_bytes, timings
from mytorch.viz.cost.tally import Tally, tally


@pytest.fixture(autouse=True)
def short_batches(monkeypatch):
    monkeypatch.setattr(meters, "_SHORTEST_BATCH", 0.001)


class CoarseClock:
    def __init__(self, tick):
        self.tick, self.now = tick, 0.0

    def __call__(self):
        self.now += self.tick / 1000
        return self.now // self.tick * self.tick

    def work(self, seconds):
        self.now += seconds


@pytest.mark.parametrize("tick", [1e-4, 1e-3, 0.1])
def test_a_coarse_clock_still_times_a_short_call(tick):
    clock, costs = CoarseClock(tick), [tick / 70, tick * 3.3]
    found = timings([lambda cost=cost: clock.work(cost) for cost in costs], clock)
    assert [each.fastest for each in found] == pytest.approx(costs, rel=0.06)


def test_one_interruption_shows_only_in_the_slowest_round_and_slow_lines_get_fewer_rounds():
    clock, costs = CoarseClock(1e-4), iter([1, 5, 1])
    (found,) = timings([lambda: clock.work(next(costs))], clock)
    assert found == pytest.approx((1, 5, 3), rel=0.01)


def test_the_peak_counts_temporaries_and_leaves_tracemalloc_as_it_was():
    x = mytorch.ones(500, 500)
    assert peak_bytes(x.t) < 10_000 and not tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        assert peak_bytes(lambda: (x + 1).abs().sum()) == pytest.approx(2e6, rel=0.05)
        assert tracemalloc.is_tracing()
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("is_real", [False, True])
def test_both_libraries_are_counted_and_measured_alike(is_real, request):
    torch = request.getfixturevalue("real_torch") if is_real else mytorch
    x = torch.ones(500, 500)

    def work():
        y = (x.T + 1).abs().exp()
        y[0] = x.shape[0]
        return y.mul_(2)[0, 0].item()

    counted = tally(work)
    assert (counted.operations, counted.new_bytes, counted.largest) == (8, 3_000_000, 1_000_000)
    picture = viz.measure("x.t()", work, copy=x.clone)
    assert [each.label for each in picture.measurements] == ["x.t()", "work()", "copy"]
    peaks = [each.peak for each in picture.measurements]
    assert peaks == pytest.approx([0, 2e6, 1e6], abs=100_000)
    assert ("scratch memory" in picture.text()) == is_real


def test_it_warns_of_another_device(real_torch):
    assert "not on the CPU" in viz.measure(real_torch.ones(3, device="meta").exp).text()


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_picture_gives_two_digits_and_no_ratio_within_the_noise(language):
    mytorch.set_language(language)
    rows = {"a": (1.234e-3, 1.6e-3), "b": (1.5e-3, 1.7e-3), "c": (0.9996, 1.2)}
    picture = Measured(
        [Measurement(name, Timing(*each, 5), 999_999, Tally(2)) for name, each in rows.items()]
    )
    a, b, c, _ = picture.text().split("\n\n")
    assert "1.2 ms" in a and "1 MB" in a and "×" not in a + b
    assert ("too close" if language == "en" else "불분명") in b and "1 s" in c and "×810" in c
    assert picture.scene.fitted(350).width <= 350


def test_what_it_refuses():
    with pytest.raises(ValueError, match="1 to 8"):
        viz.measure()
    with pytest.raises(TypeError, match="in quotes"):
        viz.measure(mytorch.ones(2) + 1)


def test_a_line_sees_names_with_an_underscore_and_may_only_ask_for_the_type():
    _x = mytorch.ones(4)
    assert "_x.sum()" in viz.reads("_x.sum(); _x.type()").text()
