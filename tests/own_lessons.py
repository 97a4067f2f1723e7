"""An instructor's midterm, in one language, with everything that could leak marked SECRET_"""

import io
import json
import zipfile
from pathlib import Path

from tests.classes import call

PICTURE = (Path(__file__).parents[1] / "docs/pictures/desk.en.png").read_bytes()

LESSON = """\
# Midterm

![The desk](pictures/the%20desk.png)

```{code-cell}
prices = torch.tensor(np.loadtxt("prices.csv", delimiter=","))
prices
```

### `total`

The price of `counts` of each item. `total(torch.tensor([1, 0, 2]))` is 21.

```{code-cell}
:exercise: total
:points: 2
def total(counts):
    SECRET_ = torch.tensor(np.loadtxt("prices.csv", delimiter=","))
    return (SECRET_ * counts).sum().item()
```

### `extremes`

The least, the greatest and the first element.

```{code-cell}
:exercise: extremes
:points: 4
def extremes(x):
    return x.min().item(), x.max().item(), x[0].item()
```

### `last`

The last element along each row, of a vector or a matrix. Refuse an empty one.

```{code-cell}
:exercise: last
:points: 3
def last(x):
    if not x.numel():
        raise ValueError("empty")
    return x[..., -1]
```

### Predict

```{code-cell}
:exercise: guess
:points: 2
guess = {"shape": (3, 2), "count": 7719}
```
"""

CHECKS = '''\
from pathlib import Path

import mytorch as torch
from autograder.checks.define import NO_LOOPS, Checks, Slip, like

checks = Checks()
PRICES = (Path(__file__).parent / "prices.csv").read_text().split(",")  # SECRET_ comment


@checks.function(
    inputs=lambda draw: (draw.tensor([3], torch.int64),),
    examples=[(torch.tensor([1, 0, 2]),)],
    hints="A hint",
    slips=[Slip("SECRET_ name", "SECRET_ slip", when=lambda attempt: True)],
)
def total(counts):
    """SECRET_ specification"""
    return sum(float(price) * n for price, n in zip(PRICES, counts.tolist()))


@checks.function(
    inputs=lambda draw: (draw.tensor([draw.size(3)]),), rules=[NO_LOOPS], partial=True, weights={2: 2}
)
def extremes(x):
    return min(x.tolist()), max(x.tolist()), x.tolist()[0]


def through(answer, x):
    """SECRET_ driver"""
    return answer(x)  # SECRET_


@checks.function(
    inputs=lambda draw: (draw.tensor(draw.shape(draw.turn([1, 2]), least=2)),),
    examples=[(torch.zeros(0),)],
    partial=lambda x: "empty" if not x.numel() else "vectors" if x.ndim == 1 else "matrices",
    driver=through,
)
def last(x):
    if not x.numel():
        raise ValueError("SECRET_ message")
    return x.select(-1, x.shape[-1] - 1)


@checks.prediction(partial=True)
def guess():
    return {"shape": (3, 2), "count": 7719}
'''

FILES = {
    "lesson.md": LESSON,
    "checks.py": CHECKS,
    "prices.csv": "3,5,9",
    "pictures/the desk.png": PICTURE,
    "private/answers.csv": "SECRET_",
    "pictures/Private/key.png": "SECRET_",
    "lesson.md.bak": "SECRET_",
    "checks.py~": "SECRET_",
    "solve.py": "SECRET_",
    ".ipynb_checkpoints/prices.csv": "SECRET_",
}


def write(root, files=FILES, name="midterm"):
    for file, content in files.items():
        (path := root / "course" / name / file).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def built(root, files=FILES, name="midterm"):
    status, printed = call("build", "--course", write(root, files, name))
    assert status == 0 and "Warning" not in printed, printed
    return root


def answered(root, name="midterm", kind="solutions", **answers):
    notebook = json.loads((root / kind / "en" / name / f"{name}.ipynb").read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
    return json.dumps(notebook).encode()


def unpacked(name, content):
    """Every file, with those in zips and wheels, however deep."""
    yield name, content
    if name.endswith((".zip", ".whl")):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for inner in archive.namelist():
                yield from unpacked(f"{name}/{inner}", archive.read(inner))


def everything_in(*folders):
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return dict(each for path in files for each in unpacked(path.as_posix(), path.read_bytes()))
