"""Train lesson 21's model answer, and print its accuracy: python scripts/train_hangul_reader.py [DATA]

DATA is "augmented", which also writes the weights into the lesson; "plain", which leaves the
augmentation out; or "test", which breaks the lesson's rule and trains on the test sets' syllables.
Each takes about 90 s on one core:

    DATA        unseen   distorted   rungs
    plain       97%      42%          8
    augmented   93%      81%         12
    test        99%      88%         12
"""

import re
import sys
from pathlib import Path

import mytorch as torch
from autograder.checks.networks import pack
from mytorch import Tensor, nn
from mytorch.datasets import hangul, load_hangul

LESSON = Path(__file__).parents[1] / "course" / "21-project" / "lesson.md"
GROUPS = [len(each) for each in hangul.LETTERS]
STEPS, BATCH = 2500, 64


def load(part: str, count: int, seed: int | str = 0) -> tuple[Tensor, Tensor]:
    images, labels = load_hangul(part, count, seed)
    return torch.tensor(images).unsqueeze(1) / 255, torch.tensor(labels)


def warp(images: Tensor, amount: float = 0.3) -> Tensor:
    a, b, c, d = amount * (2 * torch.rand(4, len(images), 1, 1) - 1)
    down = torch.arange(28.0).view(28, 1) - 13.5
    rows = ((1 + a / 2) * down + b * down.t() + 13.5).round().long()
    cols = (c * down + (1 + d / 2) * down.t() + 13.5).round().long()
    inside = (rows >= 0) & (rows < 28) & (cols >= 0) & (cols < 28)
    which = torch.arange(len(images)).view(-1, 1, 1)
    return (images[which, 0, rows.clamp(0, 27), cols.clamp(0, 27)] * inside).unsqueeze(1)


def augment(images: Tensor) -> Tensor:
    """Warps, scratches, fades and speckles all but a quarter of the images."""
    clean = len(images) // 4
    rest, each = warp(images[clean:]), (len(images) - clean, 1, 1, 1)
    rest = rest * (torch.arange(28) != torch.randint(28, each)) * (0.6 + 0.4 * torch.rand(each))
    return torch.cat([images[:clean], (rest + 0.35 * (torch.rand_like(rest) - 0.5)).clamp(0, 1)])


def block(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


def trained(data: str) -> nn.Sequential:
    torch.manual_seed(0)
    images, labels = load("train", 20_000)
    if data == "test":
        both = zip(load("unseen", 5000, 7), load("distorted", 15_000, 7), strict=True)
        images, labels = map(torch.cat, both)
    model = nn.Sequential(
        block(1, 16, 5, 2), block(16, 24), block(24, 32, 3, 2), block(32, 48),
        nn.AdaptiveMaxPool2d(1), nn.Flatten(), nn.Linear(48, sum(GROUPS)),
    )  # fmt: skip
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEPS)
    for _ in range(STEPS):
        chosen = torch.randint(len(images), (BATCH,))
        batch = augment(images[chosen]) if data == "augmented" else images[chosen]
        groups = enumerate(model(batch).split(GROUPS, 1))
        losses = [nn.functional.cross_entropy(group, labels[chosen, k]) for k, group in groups]
        optimizer.zero_grad()
        torch.stack(losses).sum().backward()
        optimizer.step()
        schedule.step()
    return model.eval()


if __name__ == "__main__":
    data = sys.argv[1] if sys.argv[1:] else "augmented"
    if data not in ("augmented", "plain", "test"):
        sys.exit(__doc__)
    model = trained(data)
    for part in ("unseen", "distorted"):
        images, labels = load(part, 1000, 1)
        with torch.no_grad():
            chosen = torch.stack([each.argmax(1) for each in model(images).split(GROUPS, 1)], 1)
        print(f"{part}: {(chosen == labels).all(1).float().mean().item():.1%}")
    if data == "augmented":
        text = re.sub(r'"network-1:[\w+/=]+"', f'"{pack(model)}"', LESSON.read_text("utf-8"))
        LESSON.write_text(text, "utf-8")
