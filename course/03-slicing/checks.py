import mytorch as torch
from autograder.checks.define import ALL_DTYPES, NO_LOOPS, Checks, Slip, Text, like, plain_python

checks = Checks()


@checks.prediction(
    hints=[
        Text(
            "Think of a nested list. How deep are the brackets in `rows[0]`, and in `rows[0:1]`?",
            "중첩 리스트를 떠올려 보세요. `rows[0]`과 `rows[0:1]`은 대괄호가 각각 몇 겹인가요?",
        ),
        Text(
            "Take one dimension at a time. Columns follow the same rule as rows.",
            "차원을 하나씩 따로 생각하세요. 열에도 행과 똑같은 규칙이 적용됩니다.",
        ),
    ],
    slips=[
        Slip(
            "a column stands upright",
            Text(
                "You pictured `x[:, 0]` standing upright, as on paper. Do `0` and `0:1` do the same thing in a list?",
                "`x[:, 0]`이 종이에서처럼 세로로 서 있다고 생각했군요. 리스트에서 `0`과 `0:1`은 같은 일을 하나요?",
            ),
            when=lambda a: a.got["x[:, 0]"] == (3, 1),
        ),
        Slip(
            "slice of one as an integer",
            Text(
                "A slice that picks one position is still a slice. What does `[7, 8, 9][-1:]` give?",
                "위치를 하나만 골라도 슬라이스는 슬라이스입니다. `[7, 8, 9][-1:]`의 결과는 무엇인가요?",
            ),
            when=lambda a: a.got["x[:, 0:1]"] == (3,) or a.got["x[-1:]"] == (4,),
        ),
        Slip(
            "positions miscounted",
            Text(
                "List the columns that `0:1` and `::3` pick out of 0, 1, 2, 3. A slice includes its start, but not its stop.",
                "0, 1, 2, 3번 열 중 `0:1`과 `::3`이 고르는 열을 적어 보세요. `start`는 포함되고 `stop`은 포함되지 않습니다.",
            ),
            when=lambda a: a.got["x[:, 0:1]"] == (3, 2) or a.got["x[1, ::3]"] in ((1,), (3,)),
        ),
    ],
)
def predict_slice_shapes():
    x = torch.zeros(3, 4)
    return {
        "x[:, 0]": x[:, 0].shape,
        "x[:, 0:1]": x[:, 0:1].shape,
        "x[-1:]": x[-1:].shape,
        "x[1, ::3]": x[1, ::3].shape,
    }


@checks.prediction(
    hints=[
        Text(
            "Could a shape, a stride and an offset describe `top` without any new storage?",
            "새 스토리지 없이 shape, 스트라이드, 오프셋만으로 `top`을 나타낼 수 있을까요?",
        ),
        Text(
            "Draw the six slots of `m`. Which of them does each write reach?",
            "`m`의 여섯 칸을 그려 보세요. 두 대입문은 각각 어느 칸을 바꾸나요?",
        ),
    ],
    slips=[
        Slip(
            "a slice is a snapshot",
            Text(
                "That is what a slice of a list would hold, because it is a copy. Does a tensor need to copy?",
                "리스트의 슬라이스는 복사본이므로 그렇게 됩니다. 텐서도 굳이 복사를 해야 할까요?",
            ),
            when=lambda a: a.got == (10, 11, 12),
        ),
        Slip(
            "only one write seen",
            Text(
                "You let one of the writes reach `top`. Which slot does the other one go to?",
                "두 대입문 중 하나만 `top`에 반영했습니다. 다른 하나는 어느 칸에 값을 쓰나요?",
            ),
            when=lambda a: a.got in ((5, 11, 12), (10, 11, 99)),
        ),
    ],
)
def predict_slice_writes():
    m = torch.tensor([[10, 11, 12], [20, 21, 22]])
    top, right = m[0, :], m[:, 2]
    m[0, 0] = 5
    right[0] = 99
    return top.tolist()


@checks.prediction(
    hints=[
        Text(
            "Write down the strides of `grid`, and the rows and columns that are picked.",
            "`grid`의 스트라이드와, 고른 행 번호와 열 번호를 먼저 적어 보세요.",
        ),
        Text(
            "Find the slots of `y[0, 0]`, `y[0, 1]` and `y[1, 0]`. How far apart are they?",
            "`y[0, 0]`, `y[0, 1]`, `y[1, 0]`이 각각 몇 번 칸인지 구해 보세요. 서로 몇 칸 떨어져 있나요?",
        ),
    ],
    slips=[
        Slip(
            "strides of a copy",
            Text(
                "Those are the strides of a new tensor of that shape. `y` still reads the storage of `grid`.",
                "그 shape으로 텐서를 새로 만들었을 때의 스트라이드입니다. `y`는 여전히 `grid`의 스토리지를 읽습니다.",
            ),
            when=lambda a: a.got["strides"] == (3, 1),
        ),
        Slip(
            "step forgotten",
            Text(
                "Those are the strides of `grid`. How many of its rows does one step down in `y` pass?",
                "`grid`의 스트라이드를 그대로 적었습니다. `y`에서 한 행 내려가면 `grid`에서는 몇 행 내려가나요?",
            ),
            when=lambda a: a.got["strides"] == (6, 1),
        ),
        Slip(
            "offset without the old strides",
            Text(
                "The offset is the slot of the first element that is picked. Find it with the strides of `grid`.",
                "오프셋은 고른 원소 중 첫 번째가 있는 칸의 번호입니다. `grid`의 스트라이드로 계산하세요.",
            ),
            when=lambda a: a.got["offset"] in (0, 3, 14),
        ),
    ],
)
def predict_slice_layout():
    y = torch.zeros(4, 6)[1::2, 2:5]
    return {"shape": y.shape, "strides": y.stride(), "offset": y.storage_offset()}


def _images(draw):
    k = draw.turn((1, 0, 2, 1))
    before = draw.shape(draw.turn((0, 1, 2)), most=2)
    sides = (2 * k + draw.size(most=3), 2 * k + draw.size(most=4))
    return draw.tensor((*before, *sides), ALL_DTYPES, distinct=True), k


@checks.function(
    inputs=_images,
    examples=[(torch.arange(1, 13).view(3, 4), 1), (torch.tensor([[1, 2], [3, 4]]), 0)],
    memory="view",
    hints=[
        Text(
            "Which index stands for 'all the dimensions before these two'?",
            "'이 두 차원 앞에 있는 모든 차원'을 뜻하는 인덱스는 무엇이었나요?",
        ),
        Text(
            "Try your `stop` with `k = 0`. You can read the height and the width from `images.shape`.",
            "`k = 0`일 때 `stop`이 얼마가 되는지 따져 보세요. 높이와 너비는 `images.shape`에서 읽을 수 있습니다.",
        ),
    ],
    slips=[
        Slip(
            "minus zero",
            Text(
                "`-0` is just 0, so a slice that stops at `-k` is empty when `k` is 0.",
                "`-0`은 그냥 0입니다. 그래서 `-k`에서 멈추는 슬라이스는 `k`가 0이면 비어 버립니다.",
            ),
            when=lambda a: a.args[1] == 0 and a.got.numel() == 0,
        ),
        Slip(
            "first dimensions trimmed",
            Text(
                "This trims the first two dimensions. Height and width are the last two.",
                "앞의 두 차원을 잘랐습니다. 높이와 너비는 마지막 두 차원입니다.",
            ),
            when=lambda a: a.got.ndim == a.expected.ndim > 2 and len(a.got) < len(a.expected),
        ),
    ],
)
def trim_border(images, k):
    def trim(values, ndim):
        if ndim > 2:
            return [trim(inner, ndim - 1) for inner in values]
        return [row[k : len(row) - k] for row in values[k : len(values) - k]]

    return like(images, trim(images.tolist(), images.ndim))


def _board(height, width, is_one):
    return torch.tensor([[int(is_one(i, j)) for j in range(width)] for i in range(height)])


@checks.function(
    inputs=lambda draw: draw.shape(2),
    examples=[(3, 4), (1, 1), (4, 5)],
    rules=[NO_LOOPS],
    hints=[
        Text(
            "Start with zeros of the right dtype, and write the ones into it.",
            "자료형에 맞게 0으로 채운 텐서를 만든 다음, 거기에 1을 써넣으세요.",
        ),
        Text(
            "Look at rows 0, 2, 4, ... alone: their ones are evenly spaced. Then do the other rows.",
            "0, 2, 4, ...번 행만 보면 1이 일정한 간격으로 놓여 있습니다. 나머지 행은 따로 처리하세요.",
        ),
    ],
    slips=[
        Slip(
            "colours swapped",
            Text(
                "The pattern is right, but the top left must be 0.",
                "무늬는 맞지만 왼쪽 위가 0이어야 합니다.",
            ),
            gives=lambda height, width: _board(height, width, lambda i, j: (i + j) % 2 == 0),
        ),
        Slip(
            "odd rows missed",
            Text(
                "Rows 1, 3, ... have no ones yet. They need an assignment of their own.",
                "1, 3, ...번 행에는 아직 1이 없습니다. 이 행들에는 따로 대입해야 합니다.",
            ),
            gives=lambda height, width: _board(height, width, lambda i, j: i % 2 < j % 2),
        ),
        Slip(
            "rows sliced twice",
            Text(
                "Every row is all zeros or all ones. `b[rows][columns]` slices the rows twice; put both slices in one pair of brackets, with a comma.",
                "행마다 전부 0이거나 전부 1입니다. `b[rows][columns]`는 행을 두 번 자릅니다. 두 슬라이스를 한 대괄호 안에 쉼표로 구분해 적으세요.",
            ),
            gives=lambda height, width: _board(height, width, lambda i, j: i % 4 in (1, 2)),
        ),
    ],
)
def checkerboard(height, width):
    return _board(height, width, lambda i, j: (i + j) % 2 == 1)


@checks.prediction(
    hints=[
        Text(
            "What is the dtype of `v`? Does the assignment make a new storage, or use the old one?",
            "`v`의 자료형은 무엇인가요? 대입은 스토리지를 새로 만들까요, 있던 것을 쓸까요?",
        ),
        Text(
            "Think of what Python's `int()` does to a float.",
            "파이썬의 `int()`가 실수를 어떻게 바꾸는지 떠올려 보세요.",
        ),
    ],
    slips=[
        Slip(
            "assignment widens",
            Text(
                "For that, `v` would have to become a float tensor. Can a write into some slots change what kind of slots they are?",
                "그러려면 `v`가 실수 텐서로 바뀌어야 합니다. 몇 칸에 값을 쓴다고 칸의 자료형까지 바뀔까요?",
            ),
            when=lambda a: a.got == (2.75, -2.75, 0.5, 40),
        ),
        Slip(
            "rounded",
            Text(
                "They do become integers, but not by rounding, to the nearest or downwards.",
                "정수가 되는 것은 맞습니다. 하지만 반올림도 아니고, 더 작은 정수로 내리는 것도 아닙니다.",
            ),
            when=lambda a: a.got in ((3, -3, 0, 40), (3, -3, 1, 40), (2, -3, 0, 40)),
        ),
        Slip(
            "expects an error",
            Text(
                "An error would be helpful here, but the line runs without a word.",
                "오류가 나면 차라리 좋겠지만, 이 줄은 아무 경고 없이 실행됩니다.",
            ),
            when=lambda a: a.got == "error",
        ),
    ],
)
def predict_assigned_fractions():
    v = torch.tensor([10, 20, 30, 40])
    v[:3] = torch.tensor([2.75, -2.75, 0.5])
    return v.tolist()


def _matrix_and_column(draw):
    x = draw.tensor(draw.shape(2), (torch.int64, torch.float32, torch.uint8, torch.int32))
    return x, draw.randrange(x.shape[1])


def _halved(x, j, convert):
    rows = x.tolist()
    for row in rows:
        row[j] = convert(row[j] / 2)
    return torch.tensor(rows, dtype=torch.float32)


@checks.function(
    inputs=_matrix_and_column,
    examples=[(torch.tensor([[1, 5], [2, 7]]), 1), (torch.tensor([[3.0, 4.0]]), 0)],
    starter="""
        def halve_column(x, j):
            result = x.clone()
            result[:, j] = result[:, j] / 2
            return result.to(torch.float32)
    """,
    rules=[NO_LOOPS],
    memory="copy",
    hints=[
        Text(
            "What is the dtype of `result` at the moment when the halves are written into it?",
            "절반으로 줄인 값을 써넣는 순간에 `result`의 자료형은 무엇인가요?",
        ),
        Text(
            "Remember lesson 01: what does `to` return if the dtype is already the right one?",
            "01번 수업에서 배운 것을 떠올려 보세요. 자료형이 이미 같으면 `to`는 무엇을 반환하나요?",
        ),
    ],
    slips=[
        Slip(
            "converted too late",
            Text(
                "The fractions are still cut off. Converting afterwards cannot bring them back.",
                "여전히 소수점 아래가 버려집니다. 이미 버려진 값은 나중에 자료형을 바꿔도 돌아오지 않습니다.",
            ),
            gives=lambda x, j: _halved(x, j, int),
        ),
        Slip(
            "to did not copy",
            Text(
                "This input is `float32` already, so converting it made no copy, and the write went into `x`.",
                "이 입력은 이미 `float32`여서 변환해도 복사본이 생기지 않습니다. 그래서 `x`의 값이 바뀌었습니다.",
            ),
            when=lambda a: a.failure == "mutated" and a.args[0].dtype == torch.float32,
        ),
        Slip(
            "conversion thrown away",
            Text(
                "The result is not converted. `to` returns the converted tensor and leaves the old one alone, so keep what it returns.",
                "결과의 자료형이 바뀌지 않았습니다. `to`는 원래 텐서를 그대로 두고 변환한 텐서를 반환하므로, 반환값을 변수에 담아야 합니다.",
            ),
            when=lambda a: a.failure == "dtype" and a.got.dtype == a.args[0].dtype,
        ),
        Slip(
            "halves not written",
            Text(
                "The column is unchanged. `=` with a bare name on the left writes nothing into the storage.",
                "열이 그대로입니다. `=`의 왼쪽에 이름만 있으면 스토리지의 값은 바뀌지 않습니다.",
            ),
            gives=lambda x, j: x.to(torch.float32),
        ),
    ],
)
def halve_column(x, j):
    return _halved(x, j, float)


def _matrix_and_rows(draw):
    x = draw.tensor((draw.size(2), draw.size()), distinct=True)
    return x, *draw.sample(range(len(x)), 2)


@checks.function(
    inputs=_matrix_and_rows,
    examples=[
        (torch.tensor([[1, 2], [3, 4], [5, 6]]), 0, 2),
        (torch.tensor([[1, 2], [3, 4], [5, 6]]), 1, 1),
    ],
    starter="""
        def swap_rows(x, i, j):
            x[i], x[j] = x[j], x[i]
            return x
    """,
    rules=[NO_LOOPS],
    memory="view",
    hints=[
        Text(
            "Python works out the right side first. What has it got then: two rows of numbers, or two views?",
            "파이썬은 `=`의 오른쪽을 먼저 계산합니다. 그때 얻는 것은 두 행의 값일까요, 뷰 두 개일까요?",
        ),
        Text(
            "The first write destroys values that the second one needs. Keep them somewhere safe.",
            "두 번째 대입에 필요한 값이 첫 번째 대입에서 사라집니다. 그 값을 안전한 곳에 보관해 두세요.",
        ),
    ],
    slips=[
        Slip(
            "saved a view",
            Text(
                "One row is still there twice. The row that is overwritten first needs a copy of its own; another name for it is only a view.",
                "여전히 같은 행이 두 번 나옵니다. 먼저 덮어쓸 행을 미리 복사해 두어야 합니다. 다른 변수에 담기만 한 행은 뷰일 뿐입니다.",
            ),
            when=lambda a: (
                a.failure == "value"
                and a.args[1] != a.args[2]
                and a.got[a.args[1]].tolist() == a.got[a.args[2]].tolist()
            ),
        ),
    ],
)
def swap_rows(x, i, j):
    rows = x.tolist()
    rows[i], rows[j] = rows[j], rows[i]
    x[:] = like(x, rows)
    return x


@checks.prediction(
    hints=[
        Text(
            "Does `small` have a storage of its own? If not, whose does it read?",
            "`small`에는 자기만의 스토리지가 있나요? 없다면 어느 스토리지를 읽나요?",
        ),
        Text(
            "A storage is one block of memory. Python cannot free a part of it.",
            "스토리지는 메모리 한 덩어리입니다. 파이썬은 그 일부만 해제할 수 없습니다.",
        ),
    ],
    slips=[
        Slip(
            "a small slice holds little",
            Text(
                "That counts only a part of the storage. Did anything copy that part out?",
                "스토리지의 일부만 셌습니다. 그 부분을 따로 복사한 적이 있나요?",
            ),
            when=lambda a: a.got in (10, 40, 4000),
        ),
        Slip(
            "del frees the storage",
            Text(
                "`del` removes only the name `big`. `small` still works, so it must be reading something.",
                "`del`은 `big`이라는 이름만 지웁니다. `small`은 여전히 쓸 수 있으니 무언가를 읽고 있을 것입니다.",
            ),
            when=lambda a: a.got == 0,
        ),
        Slip(
            "slots for bytes",
            Text(
                "That is a number of slots. The question asks for bytes.",
                "칸의 개수를 적었습니다. 문제에서 묻는 것은 바이트 수입니다.",
            ),
            when=lambda a: a.got == 1_000_000,
        ),
    ],
)
def predict_bytes_kept():
    return torch.zeros(1000, 1000)[0, :10].untyped_storage().nbytes()


# Inputs arrive on separate storages, so the driver makes the two tensors, from their descriptions.
def _on_parts(answer, x, a, b):
    def make(code):
        return {
            "x": x,
            "x[0]": x[0],
            "x[-1]": x[-1],
            "x[1:]": x[1:],
            "x[:, 1]": x[:, 1],
            "x[1, 1]": x[1, 1],
            "x.clone()": x.clone(),
            "x.clone()[1:]": x.clone()[1:],
            "x[1:].clone()": x[1:].clone(),
        }[code]

    return answer(make(a), make(b))


def _two_parts(draw):
    x = draw.tensor(draw.shape(2, least=2, most=4), distinct=True)
    a, b = draw.sample(("x", "x[0]", "x[-1]", "x[1:]", "x[:, 1]", "x[1, 1]"), 2)
    copy = draw.choice(("x.clone()", "x.clone()[1:]", "x[1:].clone()"))
    return x, *draw.turn(((a, b), (a, copy), (copy, b)))


@checks.function(
    inputs=_two_parts,
    examples=[
        (torch.tensor([[10, 11], [20, 21], [30, 31]]), a, b)
        for a, b in [
            ("x", "x[1:]"),
            ("x[0]", "x[-1]"),
            ("x[-1]", "x[:, 1]"),
            ("x", "x.clone()"),
            ("x", "x"),
            ("x[1:]", "x.clone()[1:]"),
        ]
    ]
    + [(torch.tensor([[1, 2], [3, 4]]), "x", "x")],  # the smallest, so the slips see it first
    driver=_on_parts,
    starter="""
        def same_storage(a, b):
            return a.data_ptr() == b.data_ptr()
    """,
    hints=[
        Text(
            "`x[0]` and `x[2]` begin in different slots. Which address is the same for both?",
            "`x[0]`과 `x[2]`는 시작하는 칸이 다릅니다. 그래도 달라지지 않는 주소는 무엇일까요?",
        ),
        Text(
            "Lesson 02 showed two addresses. One belongs to the tensor, and the other to what `untyped_storage()` returns.",
            "02번 수업에서 두 가지 주소를 배웠습니다. 하나는 텐서에서, 다른 하나는 `untyped_storage()`가 반환하는 객체에서 얻습니다.",
        ),
    ],
    slips=[
        Slip(
            "false for one tensor",
            Text(
                "It says False even for a tensor and itself. If you compare with `is`, use `==`: two equal addresses can be two Python objects.",
                "텐서를 자기 자신과 비교해도 False가 나옵니다. `is`로 비교했다면 `==`를 쓰세요. "
                "주소의 값이 같아도 파이썬 객체는 서로 다를 수 있습니다.",
            ),
            when=lambda a: a.got is False and a.args[1] == a.args[2],
        ),
        Slip(
            "view missed",
            Text(
                "These two share a storage. A tensor's own `data_ptr()` is the address of its first element, so it differs between views; and an offset counts slots, not bytes. Compare the addresses of the storages, with `==` and not `is`.",
                "두 텐서는 스토리지가 같습니다. 텐서의 `data_ptr()`는 첫 원소의 주소라서 뷰마다 다를 수 있고, 오프셋은 바이트가 아니라 칸 단위입니다. 스토리지의 주소를 `is`가 아닌 `==`로 비교하세요.",
            ),
            when=lambda a: a.got is False,
        ),
        Slip(
            "copy taken for a view",
            Text(
                "These have separate storages. A copy can have the same size and values, but not the same address.",
                "두 텐서는 스토리지가 서로 다릅니다. 복사본은 크기와 값이 같을 수 있어도 주소는 다릅니다.",
            ),
            when=lambda a: a.got is True,
        ),
    ],
)
def same_storage(x, a, b):
    return "clone" not in a + b


def _layout(draw, ndim):
    return draw.shape(ndim, least=2), tuple(draw.sample(range(1, 13), ndim)), draw.randint(0, 9)


def _slice(draw, size):
    start = draw.choice((None, draw.randrange(size), -draw.randint(1, size + 1)))
    stop = draw.choice((None, draw.randint(1, size + 2), -1))
    return slice(start, stop, draw.choice((None, 1, 2, 3)))


def _layout_and_slice(draw):
    shape, strides, offset = _layout(draw, draw.turn((1, 2, 3)))
    dim = draw.randrange(len(shape))
    return shape, strides, offset, dim, _slice(draw, shape[dim])


def _indexed(shape, strides, offset, index):
    slots = offset + sum(size * stride for size, stride in zip(shape, strides, strict=True))
    y = torch.zeros(slots).as_strided(shape, strides, offset)[index]
    return tuple(y.shape), y.stride(), y.storage_offset()


def _only_wrong(attempt, place):
    pairs = zip(attempt.expected, attempt.got, strict=True)
    return attempt.failure == "value" and [n for n, (a, b) in enumerate(pairs) if a != b] == [place]


_TUPLES = Slip(
    "lists for tuples",
    Text(
        "The shape and the strides must be tuples. `tuple(...)` converts a list.",
        "shape과 스트라이드는 튜플이어야 합니다. 리스트는 `tuple(...)`로 바꿀 수 있습니다.",
    ),
    when=lambda a: a.failure == "type" and list in map(type, a.got),
)


@checks.function(
    inputs=_layout_and_slice,
    examples=[
        ((3, 4), (4, 1), 0, 1, slice(1, None, 2)),
        ((5,), (3,), 2, 0, slice(-2, 100)),
        ((5,), (3,), 2, 0, slice(4, 1)),
        ((5,), (3,), 2, 0, slice(None, None, -1)),
        ((5,), (3,), 2, 0, slice(None, None, 0)),
        ((5,), (3,), 2, 0, slice(1, None, 3)),
        ((5,), (3,), 2, 0, slice(9, None)),
        ((5,), (3,), 2, 0, slice(2, 3, 2)),
    ],
    rules=[plain_python()],
    hints=[
        Text(
            "Start with `part.indices(...)`. Only one size, one stride and the offset change.",
            "`part.indices(...)`부터 호출하세요. 바뀌는 것은 크기 하나, 스트라이드 하나, 그리고 오프셋뿐입니다.",
        ),
        Text(
            "A `range` knows how many numbers it holds, even when that is none.",
            "`range`에 든 수의 개수는 직접 계산하지 않아도 알 수 있습니다. 비어 있을 때도 마찬가지입니다.",
        ),
        Text(
            "A tuple cannot be changed. Make a list of it, change one item, and turn it back.",
            "튜플은 고칠 수 없습니다. 리스트로 바꿔서 항목 하나를 고친 뒤 다시 튜플로 바꾸세요.",
        ),
    ],
    slips=[
        _TUPLES,
        Slip(
            "size miscounted",
            Text(
                "Only the size is wrong. `0:5:2` picks three positions, and `4:1` picks none.",
                "크기만 틀렸습니다. `0:5:2`가 고르는 위치는 세 개이고, `4:1`은 하나도 고르지 않습니다.",
            ),
            when=lambda a: _only_wrong(a, 0),
        ),
        Slip(
            "stride not multiplied",
            Text(
                "Only the strides are wrong. One step in the slice is `step` steps of the old stride.",
                "스트라이드만 틀렸습니다. 슬라이스에서 한 번 움직이는 것은 원래 스트라이드로 `step`번 움직이는 것과 같습니다.",
            ),
            when=lambda a: _only_wrong(a, 1),
        ),
        Slip(
            "offset wrong",
            Text(
                "Only the offset is wrong. Begin at the old offset, and walk to `start` with the old stride.",
                "오프셋만 틀렸습니다. 원래 오프셋에서 출발해, 원래 스트라이드로 `start`까지 가야 합니다.",
            ),
            when=lambda a: _only_wrong(a, 2),
        ),
    ],
)
def slice_layout(shape, strides, offset, dim, part):
    if part.step is not None and part.step <= 0:
        raise ValueError("the step must be positive")
    return _indexed(shape, strides, offset, (slice(None),) * dim + (part,))


def _layout_and_index(draw):
    kinds = draw.turn(("i", "s", "is", "si", "ss", "ii", "isi", "sis", "iis", "ssi"))
    shape, strides, offset = _layout(draw, len(kinds) + draw.randint(0, 1))
    index = tuple(
        draw.randrange(-size, size) if kind == "i" else _slice(draw, size)
        for kind, size in zip(kinds, shape, strict=False)
    )
    return shape, strides, offset, index


@checks.function(
    inputs=_layout_and_index,
    examples=[
        ((3, 4), (4, 1), 0, index)
        for index in [
            (1, slice(None, None, 2)),
            (-1,),
            (2, 3),
            (0, 4),
            (-3, -4),
            (-4,),
            (slice(1, None),),
            (slice(2, 1), 1),
        ]
    ],
    rules=[plain_python()],
    hints=[
        Text(
            "Item number `d` belongs to the old dimension `d`. Collect the new sizes and strides in two lists that start empty.",
            "`d`번 항목은 원래의 `d`번 차원에 적용됩니다. 빈 리스트 두 개에 새 크기와 스트라이드를 모아 보세요.",
        ),
        Text(
            "Both kinds of item move the offset. Which kind adds to the lists? And what about the dimensions that have no item?",
            "정수와 슬라이스 모두 오프셋을 옮깁니다. 리스트에 값을 추가하는 것은 어느 쪽인가요? 항목이 없는 차원은 어떻게 해야 할까요?",
        ),
        Text(
            "In a dimension of size 3, the integers from -3 to 2 are allowed, and -1 means 2.",
            "크기가 3인 차원에서 쓸 수 있는 정수는 -3부터 2까지이고, -1은 2를 뜻합니다.",
        ),
    ],
    slips=[
        _TUPLES,
        Slip(
            "dimension kept",
            Text(
                "Too many dimensions are left. Each integer removes a size and a stride.",
                "차원이 너무 많이 남았습니다. 정수로 인덱싱한 차원은 크기와 스트라이드가 모두 없어집니다.",
            ),
            when=lambda a: len(a.got[0]) > len(a.expected[0]),
        ),
        Slip(
            "negative integer",
            Text(
                "Only the offset is wrong. Turn a negative integer into its position before you multiply.",
                "오프셋만 틀렸습니다. 음수 인덱스는 앞에서부터 센 위치로 바꾼 다음에 곱하세요.",
            ),
            when=lambda a: (
                _only_wrong(a, 2)
                and a.got[2] < 0
                and any(isinstance(item, int) and item < 0 for item in a.args[3])
            ),
        ),
        Slip(
            "dimension numbers shifted",
            Text(
                "A dimension was looked up that is not there. After an integer removes one, those behind it move forward.",
                "없는 차원에 접근했습니다. 정수가 차원을 하나 없애면 그 뒤 차원들의 번호가 하나씩 당겨집니다.",
            ),
            when=lambda a: "tuple index out of range" in a.error or "list index out" in a.error,
        ),
        Slip(
            "last dimensions dropped",
            Text(
                "Too few dimensions are left. Those after the end of `index` stay as they are.",
                "차원이 모자랍니다. `index`에 항목이 없는 뒤쪽 차원은 그대로 남아야 합니다.",
            ),
            when=lambda a: len(a.got[0]) < len(a.expected[0]) and len(a.args[3]) < len(a.args[0]),
        ),
    ],
)
def index_layout(shape, strides, offset, index):
    for size, item in zip(shape, index, strict=False):
        if isinstance(item, int) and item not in range(-size, size):
            raise IndexError("out of range")
    return _indexed(shape, strides, offset, index)
