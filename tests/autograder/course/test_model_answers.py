"""Exercises with no specification, and variables that students compute."""

import json
import zipfile

from autograder.base.files import supply
from autograder.course.student.selfcheck import examine
from autograder.intake.reading import read_document
from tests.classes import ONE, THREE, TWO, Class, call
from tests.imported import as_bytes, filled, points_of

LESSON = """# Means

```{code-cell}
prices = torch.tensor(np.loadtxt("prices.csv"))
```

### Write: `centred`

Take the mean off `x`.

```{code-cell}
:exercise: centred
:points: 2
def centred(x):
    return x - x.mean()
```

### Compute: `spread`

The largest of the centred prices.

```{code-cell}
:exercise: spread
:points: 1
spread = centred(prices).max()
```

### Compute: `doubled`

Twice the prices.

```{code-cell}
:exercise: doubled
:points: 4
doubled = prices * 2
```
"""
CHECKS = """import mytorch as torch
from autograder.checks.define import FLOATS, Checks

checks = Checks()
checks.model_answer("centred", inputs=lambda draw: (draw.tensor(draw.shape(1, least=2), FLOATS),))
checks.model_answer("spread")


@checks.value()
def doubled():
    return torch.tensor([2.0, 4.0, 12.0], dtype=torch.float64)
"""


def test_from_the_build_to_the_grade(tmp_path, monkeypatch):
    course = tmp_path / "lessons"
    supply(
        course / "course" / "means",
        as_bytes({"lesson.md": LESSON, "checks.py": CHECKS, "prices.csv": "1\n2\n6\n"}),
    )
    status, said = call("build", "--course", course)
    assert status == 0, said
    room = Class(tmp_path, lesson="means", options=["--course", course])
    assert "model answers" in room.refusal("release", "means", "--open-checks")
    room("release", "means")
    with zipfile.ZipFile(room.root / "handouts" / "means.zip") as handout:
        blank = handout.read("means/colab/en/means.ipynb")
        kit = zipfile.ZipFile(
            handout.open(next(n for n in handout.namelist() if n.endswith(".whl")))
        )
        own = {
            n.removeprefix("autograder/_data/"): kit.read(n)
            for n in kit.namelist()
            if "/means/" in n
        }
    assert not any(b"x.mean()" in each or b".max()" in each for each in own.values())
    right = filled(
        blank,
        centred="def centred(x): return x - x.sum() / len(x)",
        spread="spread = (prices.max() - 3).item()",
        doubled="doubled = prices + prices",
    )
    wrong = filled(
        blank,
        centred="def centred(x): return x",
        spread="spread = centred(prices).max()",
        doubled="doubled = prices[:2] * 2",
    )
    room.grade({f"{ONE}/a.ipynb": right, f"{TWO}/a.ipynb": wrong, f"{THREE}/a.ipynb": blank})
    results = room.json()["students"]
    assert [sum(points_of(each).values()) for each in results.values()] == [7, 0, 0]
    assert [each["failure"] for each in results[TWO]["exercises"].values()] == [
        "value",
        "value",
        "shape",
    ]
    assert "blank" in json.dumps(results[THREE]["exercises"]["doubled"])
    supply(tmp_path / "kit", own)
    monkeypatch.setenv("MYTORCH_COURSE_DIR", str(tmp_path / "kit"))
    assert all(each.passed for each in examine(read_document(right), "mytorch")[1])
