"""`viz.reads` against plain loops and a plain cache."""

import random
from xml.etree import ElementTree

import pytest

import mytorch
from mytorch import viz
from mytorch.viz.cost import cache, order
from mytorch.viz.cost.cache import traffic

TOY = {"line_bytes": 16, "cache_lines": 4}


def slots_in_order(code):
    """For each stream of `x`, the slots in the order in which they are first read."""
    x = mytorch.arange(6.0).view(2, 3)
    heard = traffic(lambda: exec(code, {"x": x, "torch": mytorch}))
    streams = [s for s in heard.streams.values() if s.region.storage is x.untyped_storage()]
    return [[int(n) for n in s.first_read.argsort() if s.first_read[n]] for s in streams]


ALONG, ACROSS = [0, 1, 2, 3, 4, 5], [0, 3, 1, 4, 2, 5]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("x.t()[1:].unsqueeze(0); x.contiguous(); torch.ones_like(x); x.t_()", []),
        ("x + x", [ALONG]),
        ("x.t() * 2", [ALONG]),
        ("x.t().double()", [ALONG]),
        ("x.t().sum(1)", [ALONG]),
        ("x.t().clone()", [ALONG]),
        ("x.t().contiguous()", [ACROSS]),
        ("x.t().reshape(-1)", [ACROSS]),
        ("x.t().tolist()", [ACROSS]),
        ("torch.ones(3, 2) + x.t()", [ACROSS]),
        ("torch.ones(3, 2).copy_(x.t())", [ACROSS]),
        ("torch.where(torch.ones(3, 2) > 0, x.t(), 0)", [ACROSS]),
        ("x[:, :2] + x[:, :2].t()", [[0, 1, 3, 4], [0, 3, 1, 4]]),
        ("x.cumsum(0)", [ACROSS]),
        ("x.sort()", [ALONG]),
        ("x.topk(1, 0)", [ACROSS]),
        ("x[[1, 0]]", [[3, 4, 5, 0, 1, 2]]),
        ("x[x.new_tensor([0, 1]).bool()]", [[3, 4, 5]]),
        ("x.flip(1)", [[2, 1, 0, 5, 4, 3]]),
        ("x.gather(1, torch.tensor([[2], [0]]))", [[2, 3]]),
        ("torch.cat([x[1], x[0]])", [[3, 4, 5, 0, 1, 2]]),
        ("x[:, 1] = 0", [[1, 4]]),
        ("x[0] = torch.ones(1, 3)", [[0, 1, 2]]),
        ("x[[1, 0], [2, 1]] = 0", [[5, 1]]),
        ("[x[:, j].sum() for j in range(3)]", [ACROSS]),
        ("x[1, 1].item()", [[4]]),
        ("x[:0].sum()", []),
    ],
)
def test_the_order_of_reads(code, expected):
    assert slots_in_order(code) == expected


@pytest.mark.parametrize("capacity", [1, 3, 8, 100])
def test_loads_are_those_of_a_plain_cache(capacity, monkeypatch):
    monkeypatch.setattr(cache, "_CHUNK", 7)
    picks, x = random.Random(capacity).choices(range(50), k=300), mytorch.zeros(50)
    held, loads = [], 0
    for line in (slot // 4 for slot in picks):
        loads += line not in held
        held = [*(each for each in held if each != line), line][-capacity:]
    heard = traffic(lambda: x[picks], 16, capacity)
    assert (heard.reads, heard.loads, heard.touched) == (300, loads, len({n // 4 for n in picks}))


def test_the_text_shows_order_waste_and_reloads():
    x = mytorch.zeros(3, 4)
    text = viz.reads(lambda m: m[:2, ::2].t().tolist(), x, line_bytes=16, cache_lines=1).text()
    assert text.split("\n")[:7] == [
        "Reads: 4. Cache lines touched: 2. Loads: 4. Wasted: 50% of those lines.",
        "",
        "m  read with strides (2, 4)",
        "0 [1 x 3 x]×2",
        "4 [2 x 4 x]×2",
        "8 [. . . .]",
        "reads: 4, loads: 4",
    ]
    assert "A model, not a measurement" in text


def test_the_end_of_a_storage_is_not_waste():
    assert "Wasted: 0%" in viz.reads(mytorch.sum, mytorch.zeros(5)).alt


def test_it_says_where_it_guesses_and_what_it_leaves_out():
    x = mytorch.ones(4, 4)
    text = viz.reads(lambda x: (x @ x + 1).exp().sin().cos().sum(), x).text()
    assert "order inside matmul" in text and "not drawn: 2 more" in text


def test_a_string_sees_the_callers_variables_and_does_not_rebind_them():
    table = mytorch.ones(4, 4)
    assert "table: first reads slots 1, 5, 9, 13." in viz.reads("table = table[:, 1] * 2").alt
    assert table.shape == (4, 4)


@pytest.mark.parametrize("code", ["x + x.t()", "x[:, ::4].sum()", "x[[3, 1]]", "x[:, 0] = 1"])
def test_real_tensors_are_drawn_alike(code, real_torch):
    def drawn(x):
        return viz.reads(code, **TOY).svg()

    assert drawn(real_torch.ones(8, 8)) == drawn(mytorch.ones(8, 8))


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("dtype", [mytorch.uint8, mytorch.float32, mytorch.float64])
@pytest.mark.parametrize(("side", "sizes"), [(8, TOY), (8, {}), (200, {})])
def test_it_fits_a_phone_and_stays_small(language, dtype, side, sizes):
    mytorch.set_language(language)
    diagram = viz.reads(lambda x: x + x.t(), mytorch.ones(side, side, dtype=dtype), **sizes)
    assert diagram.scene.fitted(350).width <= 350 and diagram.scene.height < 900
    assert ElementTree.fromstring(diagram.svg()).get("aria-label") == diagram.alt
    assert ("캐시 라인" in diagram.alt) == (language == "ko")


def test_what_it_refuses(monkeypatch):
    x = mytorch.ones(8)
    with pytest.raises(TypeError, match="in quotes"):
        viz.reads(x + x)
    with pytest.raises(ValueError, match="multiple of 8"):
        viz.reads(x.sum, line_bytes=6)
    with pytest.raises(ValueError, match="at most"):
        viz.reads(x.expand(10**7, 8).sum)
    monkeypatch.setattr(order, "MOST_READS", 20)
    with pytest.raises(ValueError, match="at most 20 reads"):
        viz.reads(lambda: [x.sum() for _ in range(3)])
    with pytest.raises(IndexError):
        viz.reads("x[9]")
