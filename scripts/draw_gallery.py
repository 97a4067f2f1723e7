"""Draw the pictures of README.md and docs/, in both languages.

With a folder as its argument, it writes PNG files there instead, for looking at.
"""

import sys
from pathlib import Path

import numpy as np

import mytorch as torch
from mytorch import nn, viz


def gallery() -> dict[str, viz.Diagram]:
    x = torch.arange(10, 130, 10).view(3, 4)
    wrong = torch.tensor([[4, 0, 0], [0, 5, 6]])

    def write_through_a_view(x: torch.Tensor) -> None:
        x[:, 1:3].zero_()
        x.t().view(-1)

    def product() -> viz.Diagram:
        a = torch.tensor([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], requires_grad=True)
        b = torch.tensor([10.0, 20.0, 30.0], requires_grad=True)
        loss = (a * b)[:, 1:].sum()
        return viz.graph(loss)

    def overwritten() -> viz.Diagram:
        y = torch.tensor([0.0, 1.0, 2.0], requires_grad=True).exp()
        y[0] = 5
        return viz.graph(y)

    a, b = torch.arange(1, 7).view(2, 3), torch.arange(1, 7).view(3, 2)
    image, kernel = torch.arange(25).view(5, 5) % 7, torch.tensor([[1, 0], [0, 2]])
    wide, square = torch.ones(3, 16), torch.ones(8, 8)
    return {
        "product": viz.explain(lambda a, b: a @ b, a, b, at=(1, 0)),
        "centred": viz.explain(lambda x: x - x.mean(1, keepdim=True), a.float(), at=(1, 2)),
        "gather": viz.explain(lambda x, index: x.gather(1, index), a, torch.tensor([[2], [0]])),
        "clash": viz.explain(lambda x, v: x + v, a, torch.tensor([10, 20])),
        "kernel": viz.explain(
            lambda image, kernel: (image.unfold(0, 2, 1).unfold(1, 2, 1) * kernel).sum((2, 3)),
            image,
            kernel,
            at=(1, 2),
        ),
        "aliases": viz.show(x=x, xt=x.t(), corner=x[1:, ::2]),
        "copy": viz.show(xt=x.t(), copied=x.t().contiguous()),
        "overlap": viz.show(
            expanded=torch.tensor([[7], [8], [9]]).expand(3, 4),
            windows=torch.arange(10, 70, 10).unfold(0, 3, 1),
        ),
        "dimensions": viz.show(batch=torch.arange(48.0).view(2, 2, 3, 4).permute(0, 1, 3, 2)),
        "large": viz.show(big=(torch.arange(4096 * 4096) % 251).view(4096, 4096)[1:, ::2]),
        "numpy": viz.show(backwards=np.arange(10, 70, 10).reshape(2, 3)[:, ::-1]),
        "odd": viz.show(scalar=x[1, 2], empty=torch.zeros(0, 3), mask=x[0] > 15),
        "five": viz.show(deep=torch.arange(32).view(2, 2, 2, 2, 2)),
        "steps": viz.steps(torch.reshape_practice, torch.arange(24)),
        "steps-error": viz.steps(write_through_a_view, x.clone()),
        "view-works": viz.explain_view(torch.arange(50, 74).view(4, 6)[:, ::2], (2, 6)),
        "view-fails": viz.explain_view(x.t(), (2, 6)),
        "network": viz.network(
            nn.Sequential(
                nn.Conv2d(1, 8, 3, padding=1),
                nn.ReLU(),
                nn.MaxPool2d(2),
                nn.Flatten(),
                nn.Linear(128, 10),
            ),
            torch.ones(32, 1, 8, 8),
        ),
        "reads-wasted": viz.reads(lambda x: x[:2, ::4].sum(), wide, line_bytes=16, cache_lines=4),
        "reads-across": viz.reads(lambda x: x + x.t(), square, line_bytes=16, cache_lines=4),
        "graph": product(),
        "graph-error": overwritten(),
        "check": viz.compare(
            {"x": torch.tensor([[4, 1, 1], [2, 5, 6]])}, torch.tensor([[4, 0, 1], [0, 5, 6]]), wrong
        ),
    }


def main() -> None:
    folder, suffix = Path(__file__).parents[1] / "docs" / "pictures", "svg"
    if len(sys.argv) > 1:
        folder, suffix = Path(sys.argv[1]), "png"
    folder.mkdir(parents=True, exist_ok=True)
    for language in ("en", "ko"):
        torch.set_language(language)
        for name, diagram in gallery().items():
            diagram.save(folder / f"{name}.{language}.{suffix}")


if __name__ == "__main__":
    main()
