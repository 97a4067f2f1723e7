"""How a diagram's cost grows, and SVG against matplotlib: python benchmarks/diagrams.py"""

import io

from timing import best_times

import mytorch as torch
from mytorch import viz


def main() -> None:
    small, large = torch.rand(16, 16), torch.rand(4096, 4096)
    drawings = {
        "show": lambda x: viz.show(x),
        "steps": lambda x: viz.steps(lambda x: x.t()[1:], x),
        "explain_view": lambda x: viz.explain_view(x.t(), -1),
    }
    print("| Diagram | 16×16: ms | 4096×4096 over 16×16 | 4096×4096: KB | PNG over SVG |")
    print("|---|--:|--:|--:|--:|")
    for name, draw in drawings.items():
        quick, slow, figure = best_times(
            lambda draw=draw: draw(small).svg(),
            lambda draw=draw: draw(large).svg(),
            lambda draw=draw: draw(small).figure().savefig(io.BytesIO()),
            rounds=5,
        )
        size = len(draw(large).html()) / 1000
        print(
            f"| `{name}` | {quick * 1000:.1f} | {slow / quick:.2f} | {size:.0f} | {figure / quick:.0f} |"
        )
    explaining()


def explaining() -> None:
    rows = torch.tensor([5, 3, 3, 0])
    functions = {
        "a + b[0]": lambda a, b: a + b[0],
        "a.sum(1)": lambda a, b: a.sum(1),
        "a @ b": lambda a, b: a @ b,
        "a[rows]": lambda a, b: a[rows],
        "torch.cat([a, b])": lambda a, b: torch.cat([a, b]),
        "a.softmax(1)": lambda a, b: a.softmax(1),
        "(a * b).sum()": lambda a, b: (a * b).sum(),
    }
    small, large = ([torch.rand(size, size), torch.rand(size, size)] for size in (16, 1024))
    print("\n| `explain` of | 16×16: ms | 1024×1024 over 16×16 |\n|---|--:|--:|")
    for name, f in functions.items():
        quick, slow, operation = best_times(
            lambda f=f: viz.explain(f, *small).svg(),
            lambda f=f: viz.explain(f, *large).svg(),
            lambda f=f: f(*large),
            rounds=7,
        )
        print(f"| `{name}` | {quick * 1000:.1f} | {(slow - operation) / quick:.2f} |")


if __name__ == "__main__":
    main()
