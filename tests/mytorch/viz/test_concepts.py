"""The figures of the lessons on networks, and the labels of their plots."""

import io
import re
import warnings
from xml.etree import ElementTree

import matplotlib
import pytest
from matplotlib.figure import Figure

import mytorch as torch
from mytorch.language import LANGUAGES, speaking
from mytorch.viz import concepts
from mytorch.viz.plots import allow_hangul, say
from mytorch.viz.scene import Label, text_width


def labels(diagram):
    for x, y, marks in diagram.scene.walk():
        yield from ((x + m.x, y + m.y, m) for m in marks if isinstance(m, Label))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", concepts.__all__)
def test_a_figure_is_in_the_current_language_and_inside_its_frame(name, language):
    with speaking(language):
        diagram = getattr(concepts, name)()
    drawn = "".join(ElementTree.fromstring(diagram.svg()).itertext())
    for words in (drawn, diagram.text(), diagram.alt):
        assert words and bool(re.search("[가-힣]", words)) == (language == "ko")
    for x, y, label in labels(diagram):
        width = text_width(label.text, label.size)
        left = x - width * {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
        assert 0 <= left <= diagram.scene.width - width, label.text
        assert label.size <= y <= diagram.scene.height, label.text


def test_the_regions_are_those_of_the_network_that_is_given():
    both_on = torch.ones(2, 1), torch.tensor([-1.0]), torch.ones(1)
    assert concepts.xor_regions(both_on).text().endswith(": [[1, 1]]")
    assert concepts.xor_regions().text().endswith(": [[0, 1], [1, 0]]")


def test_the_figure_of_attention_agrees_with_the_library():
    keys, values = torch.tensor([[0.0], [2.0], [1.0]]), torch.tensor([[10.0], [20.0], [30.0]])
    result = torch.nn.functional.scaled_dot_product_attention(torch.ones(1, 1), keys, values)
    assert f"{result.item():.1f}" in [label.text for *_, label in labels(concepts.attention())]


def test_a_korean_plot_misses_no_letter():
    with matplotlib.rc_context(), speaking("ko"), warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        before = list(matplotlib.rcParams["font.family"])
        allow_hangul()
        allow_hangul()
        assert matplotlib.rcParams["font.family"][:-1] == before
        figure = Figure()
        title = figure.add_subplot().set_title(say("loss", "손실"))
        figure.savefig(io.BytesIO())
    assert title.get_text() == "손실"
