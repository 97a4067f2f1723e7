import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import mytorch as torch
from mytorch import viz
from mytorch.viz._explain_view import find_jump, unravel
from mytorch.viz.playground import Playground
from mytorch.viz.scene import Label, Rect, text_width
from mytorch.viz.subject import subject_of


def marks(diagram, kind):
    return [(x, y, m) for x, y, group in diagram.scene.walk() for m in group if isinstance(m, kind)]


def linked(diagram):
    rects = [rect for _, _, rect in marks(diagram, Rect) if rect.link]
    return [r for r in rects if r.link.element is not None], [
        r for r in rects if r.link.element is None
    ]


@st.composite
def tensors(draw, sizes=(0, 1, 2, 3, 4, 30), most_dims=5):
    """Any layout at all, over a storage whose slot n holds 1000 + n."""
    shape = draw(st.lists(st.sampled_from(sizes), max_size=most_dims))
    strides = draw(st.lists(st.integers(0, 12), min_size=len(shape), max_size=len(shape)))
    offset = draw(st.integers(0, 5))
    slots = offset + sum(max(n - 1, 0) * s for n, s in zip(shape, strides, strict=True)) + 1
    return (torch.arange(slots + draw(st.integers(0, 3))) + 1000).as_strided(shape, strides, offset)


@given(tensors(), st.sampled_from(["mytorch", "numpy", "reversed"]))
def test_each_cell_points_to_the_slot_that_holds_its_value(x, kind):
    value = x if kind == "mytorch" else x.numpy()
    if kind == "reversed" and x.ndim:
        value = value[::-1]
    diagram = viz.show(x=value)
    cells, slots = linked(diagram)
    strip = {rect.link.slot: rect for rect in slots}
    assert bool(cells) == bool(x.numel())
    for cell in cells:
        assert int(cell.link.value) == int(value[cell.link.element]) == 1000 + cell.link.slot
        if cell.link.slot in strip:
            assert (strip[cell.link.slot].fill, strip[cell.link.slot].link.value) == (
                cell.fill,
                cell.link.value,
            )
    if len(cells) == x.numel():
        assert {s for s, rect in strip.items() if not rect.dashed} == {
            c.link.slot for c in cells
        } & set(strip)
    ElementTree.fromstring(diagram.svg())


@given(tensors(sizes=(1, 2, 3, 4), most_dims=3))
def test_a_slot_knows_how_often_it_is_read(x):
    counts = np.bincount(x.numpy().ravel() - 1000, minlength=len(x.storage()))
    assert [subject_of("x", x).reads(slot) for slot in range(len(counts))] == counts.tolist()


@settings(max_examples=40)
@given(tensors(), st.sampled_from(["en", "ko"]))
def test_no_label_leaves_the_picture(x, language):
    torch.set_language(language)
    for diagram in (
        viz.show(x),
        viz.explain_view(x, -1),
        viz.steps(lambda x: x[..., None][..., 0], x),
    ):
        for left, top, label in marks(diagram, Label):
            width = text_width(label.text, label.size, label.mono)
            start = left + label.x - width * {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
            assert 0 <= start <= start + width <= diagram.scene.width, label
            assert label.size <= top + label.y <= diagram.scene.height, label


def test_aliases_share_a_strip_even_across_libraries(real_torch):
    array = np.arange(8)
    x = torch.from_numpy(array)
    diagram = viz.show(x, array=array[::-2], real=real_torch.from_numpy(array[2:]), copy=x.clone())
    cells, _ = linked(diagram)
    assert {(c.link.owner, c.link.strip) for c in cells} == {
        ("x", 0),
        ("array", 0),
        ("real", 0),
        ("copy", 1),
    }
    assert all(int(cell.link.value) == cell.link.slot for cell in cells)


def test_real_tensors_draw_like_ours(real_torch):
    ours, theirs = (lib.arange(12.0).view(3, 4).t()[1:] for lib in (torch, real_torch))
    assert viz.show(x=ours).svg() == viz.show(x=theirs.requires_grad_()).svg()
    assert "view(-1) fails" in viz.explain_view(theirs, -1).text()
    assert "y = theirs" in viz.explore(theirs).view["code"]


def test_a_huge_tensor_is_elided():
    huge = torch.zeros(1).expand(10**6, 10**6)
    windows = torch.zeros(10**6).unfold(0, 5 * 10**5, 1)
    for diagram in (
        viz.show(huge, windows),
        viz.explain_view(windows, -1),
        viz.steps(torch.t, windows),
    ):
        assert len(diagram.svg()) < 300_000 and "…" in diagram.text()


@settings(max_examples=400)
@given(tensors(sizes=(1, 2, 3, 4, 6, 9), most_dims=4), st.randoms(use_true_random=False))
def test_a_jump_is_marked_exactly_when_no_view_exists(x, rng):
    shape, left = [], x.numel()
    while left > 1:
        shape.append(rng.choice([n for n in range(2, left + 1) if left % n == 0]))
        left //= shape[-1]
    jump = find_jump(x._layout, tuple(shape))
    assert (jump is None) == (x._layout.view(tuple(shape)) is not None)
    if jump:
        steps = np.diff(x.numpy().reshape(shape), axis=jump.dim)
        assert {jump.usual, jump.odd} <= set(steps.ravel()) and unravel(jump.position, shape)[
            jump.dim
        ]


def test_explain_view_says_what_happens():
    x = torch.arange(12).view(3, 4)
    assert "is a view, with strides (4, 2, 1)" in viz.explain_view(x, 3, 2, 2).text()
    assert "would copy the 12 elements (96 bytes)" in viz.explain_view(x.t(), (12,)).text()
    assert "no reshape either" in viz.explain_view(x, (5,)).text()


def test_steps_label_each_operation_and_colours_follow_the_elements():
    diagram = viz.steps(torch.reshape_practice, torch.arange(24) * 3)
    assert re.findall(r"\[(start|view|copy)\]", diagram.text()) == ["start", "view", "view", "copy"]
    assert "192 bytes copied" in diagram.text()
    pairs = {(rect.link.value, rect.fill) for rects in linked(diagram) for rect in rects}
    assert len(pairs) == len({fill for _, fill in pairs}) == 24


def test_steps_stop_at_an_error_and_show_it():
    text = viz.steps(lambda x: x.add_(1).t().view(-1).sum(), torch.zeros(2, 3)).text()
    assert re.findall(r"\[([a-z-]+)\]", text) == ["start", "in-place", "view", "error"]
    assert "RuntimeError: no strides" in text
    assert "ZeroDivisionError" in viz.steps(lambda x: 1 / 0, torch.zeros(1)).text()


def test_the_cell_magic_names_the_cells_variables():
    from IPython.core.interactiveshell import InteractiveShell

    shell = InteractiveShell.instance()
    try:
        shell.run_cell(
            "import mytorch as torch\n%load_ext mytorch\nx = torch.arange(6)"
        ).raise_error()
        text = shell.run_cell("%%strides\ngrid = x.view(2, 3)\ngrid[:, 1] = 0").result.text()
        assert "grid = x.view(2, 3)" in text and "grid[:, 1] = 0" in text
        assert shell.user_ns["x"].tolist() == [0, 0, 2, 3, 0, 5]
    finally:
        InteractiveShell.clear_instance()


def test_a_comparison_marks_a_difference_that_eliding_would_hide():
    expected, got = torch.zeros(50, 50), torch.zeros(50, 50)
    got[30, 20] = 7
    bold = [
        label.text for _, _, label in marks(viz.compare({}, expected, got), Label) if label.bold
    ]
    assert bold == ["Expected", "0.", "Yours", "7."]


def test_names_stay_text():
    diagram = viz.show(**{'<script>"&\0$x$': torch.zeros(1)})
    assert "<script>" not in diagram.svg() + diagram.html()
    assert "<script>" in ElementTree.fromstring(diagram.svg()).get("aria-label")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: viz.show([1, 2]), "it is list, not a tensor"),
        (lambda: viz.show(np.array(["a"])), "must hold numbers"),
        (lambda: viz.show(torch.zeros([1] * 6)), "more than 5 dimensions"),
        (lambda: viz.show(), "1 to 8 tensors"),
        (lambda: viz.steps(torch.zeros(1)), "takes a function first"),
        (lambda: viz.steps(np.transpose, np.zeros(1)), "can follow only tensors"),
        (lambda: viz.show(torch.zeros(1)).save("a.gif"), "use .svg"),
    ],
)
def test_what_cannot_be_drawn_gets_a_clear_error(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.filterwarnings("error")
def test_korean_figures_have_all_their_glyphs(tmp_path, caplog):
    torch.set_language("ko")
    diagram = viz.explain_view(torch.zeros(2, 3).t(), 6)
    for name, start in {
        "a.png": b"\x89PNG",
        "a.pdf": b"%PDF",
        "a.svg": b"<svg",
        "a.txt": b"x.view",
    }.items():
        diagram.save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    assert "findfont" not in caplog.text


@given(st.randoms(use_true_random=False), st.booleans())
def test_the_explorers_line_of_code_makes_the_view_that_it_shows(rng, numpy):
    x = torch.arange(24).view(4, 6)[1:]
    x = x.numpy() if numpy else x
    playground = Playground(subject_of("x", x))
    for _ in range(5):
        state = playground.state()
        slid = {
            "shape": state["shape"],
            "strides": [rng.randint(*state["limits"]["strides"]) // 6 for _ in state["shape"]],
        }
        playground.act(
            rng.choice(
                [
                    {"do": "move", "code": rng.choice(state["moves"])},
                    {"do": "layout", "offset": rng.randrange(12), **slid},
                    {"do": "undo"},
                ]
            )
        )
    scope = {"x": x, "np": np}
    exec(playground.state()["code"], scope)
    assert all(
        int(scope["y"][c.link.element]) == c.link.slot for c in linked(playground.picture())[0]
    )


def test_steps_draws_the_storage_of_each_result():
    text = viz.steps(lambda x: x.max(dim=1), torch.ones(2, 3)).text()
    assert "storage B: 2 slots, float32" in text and "storage C: 2 slots, int64" in text
    assert "24 bytes of results in new storage B, C" in text


def test_explain_says_what_it_cannot_explain():
    x = torch.ones(2, 2)
    with pytest.raises(TypeError, match=r"lambda x: x @ x\.T, x"):
        viz.explain(lambda: x @ x.T)
    assert viz.explain(lambda x: x[x > 5], x).alt.startswith("The result is empty")


@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_drawing_for_a_phone_fits_and_keeps_every_cell(language):
    torch.set_language(language)
    x, w = torch.arange(48).view(2, 2, 12), torch.ones(3, requires_grad=True)
    model = torch.nn.Sequential(torch.nn.Linear(64, 32), torch.nn.ReLU(), torch.nn.Linear(32, 10))
    for diagram in (
        viz.show(x, x.permute(2, 0, 1), torch.arange(24.0)),
        viz.steps(lambda x: x.transpose(0, 2).reshape(-1)[::2], x),
        viz.explain(lambda a, b: a @ b, x[0], x[1].t()),
        viz.graph((w * w.exp()).sum()),
        viz.network(model, torch.ones(5, 64)),
    ):
        narrow = diagram.scene.fitted(350)
        links = [
            sorted(str(m.link) for *_, marks in each.walk() for m in marks if getattr(m, "link", 0))
            for each in (narrow, diagram.scene)
        ]
        assert narrow.width <= 400 and links[0] == links[1]
