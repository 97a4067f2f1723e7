"""Lessons 02 to 06: view, copy or error, and what a write changes."""

from random import Random

from autograder.course.questions.asking import (
    AFTERWARDS,
    BOTH,
    NO_ERROR,
    SHARING,
    VALUES,
    counted,
    listed,
    sizes,
)
from autograder.course.questions.multiple_choice import COPY, ERROR, VIEW, Draft, Kind
from mytorch.language import Text

_SHARED = Text(
    "`y` is no snapshot: it reads and writes the storage of `x`.",
    "`y`는 값을 따로 복사해 둔 것이 아닙니다. `x`의 스토리지를 그대로 읽고 씁니다.",
)
_APART = Text(
    "`y` has a storage of its own, so the write does not reach `x`.",
    "`y`는 스토리지가 따로 있으므로, `y`에 값을 써도 `x`는 바뀌지 않습니다.",
)


def _with(values: list[int], places: list[int] | range, new: float) -> list[float]:
    return [new if at in places else value for at, value in enumerate(values)]


def from_numpy(random: Random, form: Random) -> Draft:
    values, at, new = random.sample(range(1, 10), 3), random.randrange(3), random.randint(2, 9) * 10
    how = form.choice(["from_numpy", "tensor"])
    alike = Text(
        "`tensor` and `from_numpy` are not alike.", "`tensor`와 `from_numpy`는 다르게 동작합니다."
    )
    one = Text(
        "The line writes one element, and indices count from 0.",
        "이 코드는 원소 하나만 바꿉니다. 인덱스는 0부터 셉니다.",
    )
    return Draft(
        [f"a = np.array({values})", f"x = torch.{how}(a)", f"a[{at}] = {new}"],
        AFTERWARDS,
        [
            (values, alike),
            (_with(values, [at], new), alike),
            (_with(values, [(at + 2) % 3], new), one),
            NO_ERROR,
        ],
        Text(
            "`from_numpy` shares the array's memory. `tensor` copies it.",
            "`from_numpy`는 배열과 메모리를 공유하고, `tensor`는 복사합니다.",
        ),
        "viz.show(a=a, x=x)",
    )


def written_through(random: Random, form: Random) -> Draft:
    size, start, at = random.randint(6, 7), random.randint(1, 2), random.randint(0, 1)
    values, new = list(range(size)), random.randint(2, 9) * 10
    end = form.choice(["", "", ".clone()"])
    where = Text(
        "`y[{at}]` is not `x[{at}]`: count from the slice's start, in its steps.",
        "`y`와 `x`는 인덱스가 다릅니다. 슬라이스의 시작 위치에서 간격만큼씩 세어 보세요.",
    )
    return Draft(
        [counted([size]), f"y = x[{start}::2]{end}", f"y[{at + 1}] = {new}"],
        AFTERWARDS,
        [
            (values, _SHARED),
            (_with(values, [start + 2 * (at + 1)], new), _APART),
            (_with(values, [at + 1], new), _APART if end else where.fill(at=at + 1)),
            (_with(values, [start + at + 1], new), _APART if end else where.fill(at=at + 1)),
        ]
        if start + 2 * (at + 1) < size
        else [],
        Text(
            "A slice is a view. Only `clone()` parts it from `x`.",
            "슬라이스는 뷰입니다. `clone()`을 해야 `x`와 분리됩니다.",
        ),
        BOTH,
    )


def truncated(random: Random, form: Random) -> Draft:
    values, at, whole = random.sample(range(1, 5), 3), random.randrange(3), random.randint(5, 8)
    new = whole + random.choice([0.6, 0.7, 0.8, 0.9])
    return Draft(
        [f"x = torch.tensor({values})", f"x[{at}] = {new}"],
        AFTERWARDS,
        [
            (
                list(map(float, _with(values, [at], new))),
                Text(
                    "Assignment never widens the dtype.",
                    "값을 대입해도 텐서의 자료형은 바뀌지 않습니다.",
                ),
            ),
            (
                _with(values, [at], whole + 1),
                Text(
                    "The fraction is cut off, not rounded.", "소수 부분은 반올림하지 않고 버립니다."
                ),
            ),
            NO_ERROR,
        ],
        Text(
            "The storage holds integers, so the value is truncated to fit.",
            "정수를 담는 스토리지이므로 값의 소수 부분을 버리고 넣습니다.",
        ),
        "viz.show(x=x)",
    )


def reshaped(random: Random, form: Random) -> Draft:
    rows, half = sizes(random, 2, 2, 5)
    if rows == 2 * half:  # a square would hide which size is which
        rows += 1
    columns, how = 2 * half, form.choice(["view", "reshape"])
    if form.random() < 0.5:
        source = "x.t()"
        shape = form.choice([(rows * columns,), (rows, columns), (2, half, rows)])
    else:
        source = form.choice(["x[:, ::2]", f"x[:, :{half}]", f"x[:, {half}:]"])
        shape = (rows * half,)
    errors = {
        "view": Text(
            "`view` needs strides that fit, not a contiguous tensor.",
            "연속 텐서가 아니어도 스트라이드만 맞으면 `view`를 쓸 수 있습니다.",
        ),
        "reshape": Text(
            "`reshape` copies where `view` would fail.",
            "`view`가 실패할 상황에서 `reshape`은 복사합니다.",
        ),
    }
    copies = {
        "view": Text("`view` never copies.", "`view`는 절대 복사하지 않습니다."),
        "reshape": Text(
            "`reshape` copies only when it must.", "`reshape`은 꼭 필요할 때만 복사합니다."
        ),
    }
    jumps = Text(
        "No stride can walk these elements in the new order.",
        "이 원소들을 새 순서대로 훑을 수 있는 스트라이드가 없습니다.",
    )
    return Draft(
        [counted((rows, columns)), f"y = {source}.{how}({listed(shape)})"],
        SHARING,
        [(VIEW, jumps), (COPY, copies[how]), (ERROR, errors[how])],
        Text(
            "If each new dimension steps evenly through the storage, both give a view. If not, "
            "`reshape` copies and `view` fails.",
            "새 차원마다 스토리지를 일정한 간격으로 읽을 수 있으면 둘 다 뷰를 반환합니다. "
            "그렇지 않으면 `reshape`은 복사하고 `view`는 오류를 냅니다.",
        ),
        f"viz.explain_view({source}, {shape})",
    )


def viewed_row(random: Random, form: Random) -> Draft:
    rows, columns = sizes(random, 2, 3, 6)
    at = random.randrange(1, min(rows, columns))
    return Draft(
        [counted((rows, columns)), f"z = x.view({columns}, {rows})", f"y = z[{at}]"],
        VALUES,
        [
            (
                list(range(at, rows * columns, columns)),
                Text("`view` is no transpose.", "`view`는 전치가 아닙니다."),
            ),
            (
                list(range(at * columns, (at + 1) * columns)),
                Text(
                    "A row of `z` has the new length.",
                    "`z`에서 한 행의 길이는 새 shape을 따릅니다.",
                ),
            ),
            (
                list(range((at - 1) * rows, at * rows)),
                Text("Indices count from 0.", "인덱스는 0부터 셉니다."),
            ),
        ],
        Text(
            "`view` keeps the row-major order, and only cuts it into new rows.",
            "`view`는 행 우선 순서를 그대로 두고, 행을 나누는 자리만 바꿉니다.",
        ),
        "viz.show(x=x, z=z)",
    )


def indexed(random: Random, form: Random) -> Draft:
    shape, at = sizes(random, 2, 3, 6), random.randrange(2)
    index = form.choice(
        [f"[{at}, {at + 1}]", f"x > {random.randint(3, 9)}", f"{at}:{at + 2}", f":, {at}", "::-1"]
    )
    backwards = Text(
        "PyTorch has no negative strides; `flip` makes a reversed copy.",
        "PyTorch에는 음수 스트라이드가 없습니다. 뒤집은 복사본은 `flip`으로 만듭니다.",
    )
    picks = Text(
        "A list or a mask copies, even where a slice would pick the same elements.",
        "슬라이스로 고를 수 있는 원소라도, 리스트나 마스크로 고르면 복사됩니다.",
    )
    return Draft(
        [counted(shape), f"y = x[{index}]"],
        SHARING,
        [
            (VIEW, backwards if index == "::-1" else picks),
            (COPY, backwards if index == "::-1" else _SHARED),
            NO_ERROR,
        ],
        Text(
            "Integers and forward slices give views. Lists and masks give copies.",
            "정수와 간격이 양수인 슬라이스는 뷰를, 리스트와 마스크는 복사본을 만듭니다.",
        ),
        "viz.show(x=x, flipped=x.flip(0))" if index == "::-1" else BOTH,
    )


def two_lists(random: Random, form: Random) -> Draft:
    height, width = sizes(random, 2, 3, 6)
    rows, columns = (random.sample(range(min(height, width)), 2) for _ in range(2))
    return Draft(
        [counted((height, width)), f"y = x[{rows}, {columns}]"],
        VALUES,
        [
            (
                [[i * width + j for j in columns] for i in rows],
                Text(
                    "Two lists select points, not a block.",
                    "리스트 두 개로 인덱싱하면 직사각형 영역이 아니라 낱낱의 원소를 고릅니다.",
                ),
            ),
            (
                [i * width + j for i, j in (rows, columns)],
                Text(
                    "A list is not one point. The first holds all the rows.",
                    "리스트 하나가 원소 하나의 좌표는 아닙니다. 첫 리스트에는 행 번호만 들어 있습니다.",
                ),
            ),
            (
                [j * width + i for i, j in zip(rows, columns, strict=True)],
                Text("Rows come first, then columns.", "행이 먼저이고 열이 나중입니다."),
            ),
        ],
        Text(
            "The lists are paired item by item: a row from the first, a column from the second.",
            "두 리스트는 항목끼리 짝을 이룹니다. 첫 리스트가 행, 둘째 리스트가 열입니다.",
        ),
        f"viz.explain(lambda x: x[{rows}, {columns}], x, at=1)",
    )


def lost_write(random: Random, form: Random) -> Draft:
    values, bound = random.sample(range(1, 10), 4), random.randint(3, 6)
    over = [at for at, value in enumerate(values) if value > bound]
    write = form.choice(["[0]", "[:]", ""])
    copied = Text(
        "`x[mask]` is a copy, and the second `[...]` writes into that.",
        "`x[mask]`는 복사본이고, 두 번째 `[...]`는 그 복사본에 씁니다.",
    )
    direct = Text(
        "`x[mask] = ...` writes straight into `x`, wherever the mask is true.",
        "`x[mask] = ...`는 마스크가 참인 모든 자리에서 `x`의 값을 직접 바꿉니다.",
    )
    correction = copied if write else direct
    return Draft(
        [f"x = torch.tensor({values})", f"mask = x > {bound}", f"x[mask]{write} = 0"],
        AFTERWARDS,
        [
            (_with(values, over, 0), correction),
            (_with(values, over[:1], 0), correction),
            (values, correction),
            NO_ERROR,
        ]
        if over
        else [],
        Text(
            "Reading through a mask copies. Only an assignment with one `[...]` reaches `x`.",
            "마스크로 읽으면 복사됩니다. `[...]`를 한 번만 쓴 대입만 `x`를 바꿉니다.",
        ),
        'viz.show(**{"x": x, "x[mask]": x[mask]})',
    )


def repeated_index(random: Random, form: Random) -> Draft:
    twice, once = random.sample(range(4), 2)
    index, amount = random.sample([twice, twice, once], 3), random.randint(1, 5)
    return Draft(
        ["x = torch.tensor([0, 0, 0, 0])", f"x[{index}] += {amount}"],
        AFTERWARDS,
        [
            (
                [amount * index.count(at) for at in range(4)],
                Text(
                    "A repeated index does not add twice; `index_add_` does.",
                    "인덱스가 반복되어도 두 번 더하지 않습니다. 두 번 더하려면 `index_add_`를 씁니다.",
                ),
            ),
            (
                [0] * 4,
                Text(
                    "`+=` ends with an assignment, which does reach `x`.",
                    "`+=`는 마지막에 대입을 하므로 `x`가 바뀝니다.",
                ),
            ),
            NO_ERROR,
        ],
        Text(
            "The elements are read, raised, and written back. A slot that is named twice gets the same value twice.",
            "원소를 읽고, 더하고, 다시 씁니다. 두 번 나온 칸에는 같은 값을 두 번 쓸 뿐입니다.",
        ),
        f"viz.steps(lambda x: x[{index}] + {amount}, torch.zeros_like(x))",
    )


_WRITE = Text("What a write changes", "값을 쓰면 바뀌는 것")
_SHARING = Text("View, copy or error", "뷰, 복사본, 오류")
_VALUES = Text("Which elements", "선택되는 원소")
KINDS = (
    Kind("02", _WRITE, from_numpy),
    Kind("03", _WRITE, written_through),
    Kind("03", _WRITE, truncated),
    Kind("05", _SHARING, reshaped),
    Kind("05", _VALUES, viewed_row),
    Kind("06", _SHARING, indexed),
    Kind("06", _VALUES, two_lists),
    Kind("06", _WRITE, lost_write),
    Kind("06", _WRITE, repeated_index),
)
