"""Lesson 20's pictures, labelled in the current language.

Matplotlib is imported only to draw, so that the cells without a picture run where it is missing.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from autograder.checks.gpt.tokens import Tokenizer
from mytorch.language import Text

_BLUE, _ORANGE, _GREEN, _GREY, _INK = "#9ec5f0", "#f7c08a", "#a9dba4", "#e2e2e2", "#333333"


@contextmanager
def _panels(width: float, height: float, rows: int = 1, columns: int = 1) -> Iterator[Any]:
    """Axes to draw on, whose figure is then shown."""
    import matplotlib.pyplot as plt

    from mytorch.viz.figure import hangul_font

    fonts = ["DejaVu Sans", hangul_font()]
    with plt.rc_context({"font.family": fonts, "font.size": 9, "text.parse_math": False}):
        yield plt.subplots(rows, columns, figsize=(width, height), layout="constrained")[1]
        plt.show()


def _box(
    axes: Any, x: float, y: float, width: float, label: str, colour: str, size: float = 9
) -> None:
    from matplotlib.patches import Rectangle

    axes.add_patch(Rectangle((x, y - 0.4), width, 0.8, facecolor=colour, edgecolor="white"))
    axes.text(x + width / 2, y, label, ha="center", va="center", size=size)


def _label(piece: bytes) -> str:
    """A token as text, with its spaces visible, or in hexadecimal if it is no whole character."""
    try:
        return piece.decode().replace(" ", "·").replace("\n", "\\n")
    except UnicodeDecodeError:
        return piece.hex()


def checkpoint(entries: Mapping[str, Mapping[str, Any]]) -> None:
    """The data of a safetensors file as one strip, in which each tensor has its stretch."""
    from matplotlib.patches import Patch

    kinds = {
        "c_attn attn.c_proj": (Text("attention", "어텐션"), _BLUE),
        "mlp": (Text("MLP", "MLP"), _ORANGE),
        "wte wpe": (Text("embeddings", "임베딩"), _GREEN),
        "": (Text("the rest", "그 밖의 텐서"), _GREY),
    }
    total = max(entry["data_offsets"][1] for entry in entries.values())
    with _panels(9, 1.9) as axes:
        for name, entry in entries.items():
            begin, end = entry["data_offsets"]
            kind = next((key for key in kinds if any(w in name for w in key.split())), "")
            label = f"{name}\n{tuple(entry['shape'])}" if end - begin > total / 9 else ""
            _box(axes, begin, 0, end - begin, label, kinds[kind][1])
        axes.set(xlim=(0, total), ylim=(-0.45, 0.45), yticks=[])
        axes.set_xlabel(Text("bytes from the start of the data", "데이터의 시작부터 센 바이트")())
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.spines[["left", "right", "top"]].set_visible(False)
        patches = [Patch(color=colour, label=words()) for words, colour in kinds.values()]
        axes.figure.legend(handles=patches, loc="outside upper center", ncols=4, frameon=False)


def tokens(tokenizer: Tokenizer, *texts: str) -> None:
    """Each text as characters, bytes and tokens, one over the other."""
    names = Text("characters", "글자"), Text("bytes", "바이트"), Text("tokens", "토큰")
    longest = max(len(text.encode()) for text in texts)
    with _panels(10, 1.25 * len(texts), len(texts)) as panels:
        for axes, text in zip(np.atleast_1d(panels), texts, strict=True):
            rows = (
                [each.encode() for each in text],
                [bytes([each]) for each in text.encode()],
                [tokenizer.piece(each) for each in tokenizer.encode(text)],
            )
            for y, pieces in enumerate(rows):
                x = 0
                for piece in pieces:
                    label = piece.hex() if y == 1 else _label(piece)
                    is_whole = piece.decode(errors="ignore").encode() == piece
                    colour = (_GREEN, _GREY, _BLUE if is_whole else _ORANGE)[y]
                    _box(axes, x, y, len(piece), label, colour, 11 if y == 0 else 8.5)
                    x += len(piece)
            counts = [f"{name()}: {len(row)}" for name, row in zip(names, rows, strict=True)]
            axes.set(xlim=(0, longest), ylim=(2.7, -0.5), xticks=[], frame_on=False)
            axes.set_yticks(range(3), counts)
            axes.tick_params(length=0)


def activations(x: Any, **curves: Any) -> None:
    """Some functions of `x`, each under its name."""
    with _panels(5, 2.4) as axes:
        for (name, y), style in zip(curves.items(), ("--", "-"), strict=False):
            axes.plot(x.numpy(), y.numpy(), style, label=name)
        axes.set_xlabel("x")
        axes.grid(color=_GREY)
        axes.legend()


def block() -> None:
    """The way through one block: two branches that leave `x` and are added to it again."""
    branches = (
        [("norm", "ln_1", "(T, D)"), ("linear", "attn.c_attn", "(T, 3D)"),
         ("split", "q, k, v", "(H, T, d)"), ("attend", "", "(H, T, d)"),
         ("merge", "", "(T, D)"), ("linear", "attn.c_proj", "(T, D)")],
        [("norm", "ln_2", "(T, D)"), ("linear", "mlp.c_fc", "(T, 4D)"),
         ("gelu", "", "(T, 4D)"), ("linear", "mlp.c_proj", "(T, D)")],
    )  # fmt: skip
    words = {
        "linear": Text("linear", "선형 계층"),
        "split": Text("split heads", "헤드 나누기"),
        "merge": Text("merge heads", "헤드 합치기"),
    }
    with _panels(8.6, 3.5) as axes:

        def arrow(start: tuple[float, float], end: tuple[float, float], bend: str = "arc3") -> None:
            style = {"arrowstyle": "->", "color": _INK, "connectionstyle": bend}
            axes.annotate("", end, start, arrowprops=style | {"shrinkA": 0, "shrinkB": 0})

        for y, steps, colour in zip((1, 3.2), branches, (_BLUE, _ORANGE), strict=True):
            for at, (step, name, shape) in enumerate(steps):
                x, label = 0.5 + 1.3 * at, words[step]() if step in words else step
                arrow((x - (0.25 if at else 0.5), y), (x, y))
                _box(axes, x, y, 1.05, f"{label}\n{name}".strip(), colour)
                axes.text(x + 0.525, y + 0.62, shape, ha="center", va="center", color="#555555")
            axes.plot([x + 1.05, x + 1.25], [y, y], color=_INK, linewidth=1)
            arrow((x + 1.25, y), (0.14, y + 1.1), "angle,angleA=90,angleB=0")
            circle = {"boxstyle": "circle", "facecolor": "white", "edgecolor": _INK}
            axes.text(0, y + 1.1, "+", ha="center", va="center", bbox=circle, zorder=5)
        arrow((0, 0.3), (0, 5))
        axes.text(0, 0.2, "x  (T, D)", ha="center", va="bottom")
        axes.text(0, 5.1, Text("result  (T, D)", "결과  (T, D)")(), ha="center", va="top")
        axes.set(xlim=(-0.6, 8.4), ylim=(5.4, -0.1))
        axes.set_axis_off()


def attention(maps: Any, ids: Sequence[int], tokenizer: Tokenizer) -> None:
    """Of the maps `(blocks, heads, T, T)`, the three that best fit three ways of looking."""
    weights, text, length = maps.numpy(), np.array(ids), len(ids)
    earlier_same = np.tril(text[:, None] == text, -1)
    ways = {
        Text("the token before", "바로 앞 토큰"): np.eye(length, k=-1, dtype=bool),
        Text("the first token", "첫 토큰"): np.arange(length) == np.zeros((length, 1)),
        Text("what came next last time", "지난번에 이어진 토큰"): np.roll(earlier_same, 1, axis=1),
    }
    labels = [_label(tokenizer.piece(each)) for each in ids]
    title = Text(
        "{way}: {share:.0%}\nblock {block}, head {head}",
        "{way}: {share:.0%}\n블록 {block}, 헤드 {head}",
    )
    with _panels(12, 4.7, columns=3) as panels:
        free = np.ones(weights.shape[:2])
        # Backwards, so that the rarest way has the first pick of the heads.
        for axes, (way, cells) in reversed(list(zip(panels, ways.items(), strict=True))):
            cells[0] = False  # the first token has only itself to look at
            shares = free * (weights * cells).sum(axis=(2, 3)) / max(cells.any(axis=1).sum(), 1)
            layer, head = np.unravel_index(shares.argmax(), shares.shape)
            free[layer, head] = 0
            image = axes.imshow(weights[layer, head], cmap="Blues", vmin=0, vmax=1)
            axes.set_title(title(way=way, share=shares.max(), block=layer, head=head))
            axes.set_xticks(range(length), labels, rotation=90, size=8)
            axes.set_yticks(range(length), labels, size=8)
            axes.set_xlabel(Text("key: the token looked at", "키: 보는 대상")())
        panels[0].set_ylabel(Text("query: the token that looks", "쿼리: 보는 토큰")())
        axes.figure.colorbar(image, ax=panels, shrink=0.7, label=Text("weight", "어텐션 가중치")())


def top_p(chances: Mapping[str, float], p: float, u: float) -> None:
    """The chances laid end to end, those that top-p keeps stretched to 1, and where `u` falls."""
    ranked = sorted(chances.items(), key=lambda each: -each[1])
    ends = np.cumsum([chance for _, chance in ranked])
    last = int(np.searchsorted(ends, p))
    with _panels(8, 2.3) as axes:
        for at, (name, chance) in enumerate(ranked):
            begin, colour = ends[at] - chance, _BLUE if at <= last else _GREY
            _box(axes, begin, 0, chance, f"{name}\n{chance:.2f}", colour)
            if at <= last:
                begin, chance = begin / ends[last], chance / ends[last]
                colour = _ORANGE if begin <= u < begin + chance else _BLUE
                _box(axes, begin, 1.3, chance, f"{name}\n{chance:.2f}", colour)
        axes.plot([ends[last], 1], [0.4, 0.9], ":", color=_INK)
        for name, x, edge, y in (("p", p, -0.4, -0.8), ("u", u, 1.7, 2.2)):
            style = {"arrowstyle": "->", "color": _INK}
            axes.annotate(f"{name} = {x}", (x, edge), (x, y), ha="center", arrowprops=style)
        axes.set(xlim=(0, 1), ylim=(2.3, -1.05), frame_on=False)
        axes.set_yticks([0, 1.3], [Text("all", "모든 토큰")(), Text("kept", "남긴 토큰")()])
        axes.tick_params(axis="y", length=0)


def times(without: Sequence[float], cached: Sequence[float]) -> None:
    """The seconds that each new token took, without the cache and with it."""
    names = Text("without the cache", "캐시 없이"), Text("with the cache", "캐시 사용")
    with _panels(6, 2.8) as axes:
        for name, seconds in zip(names, (without, cached), strict=True):
            label = Text("{name}: {total:.2f} s in all", "{name}: 모두 {total:.2f}초")
            label_text = label(name=name, total=sum(seconds))
            axes.plot(range(1, len(seconds) + 1), 1000 * np.array(seconds), ".", label=label_text)
        axes.set_xlabel(Text("new token", "새 토큰의 순번")())
        axes.set_ylabel(Text("time for that token (ms)", "토큰 하나에 걸린 시간(ms)")())
        axes.set_ylim(0, 1.4 * 1000 * np.percentile([without, cached], 97))  # not the strays
        axes.legend()
