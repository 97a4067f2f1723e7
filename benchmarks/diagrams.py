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


if __name__ == "__main__":
    main()
