"""Lessons 02 to 04 and 10: the shape, strides and offset of a view, and the slot that an element reads."""

from random import Random

from autograder.course.questions.asking import (
    BOTH,
    LAYOUT,
    NO_ERROR,
    SHAPE,
    STRIDES,
    counted,
    layout,
    listed,
    ones,
    row_major,
    sizes,
    slot_of,
)
from autograder.course.questions.multiple_choice import Draft, Kind
from mytorch.language import Text

_NOTHING_MOVES = Text(
    "That would be so if the data were moved. A view leaves the storage as it is.",
    "데이터가 실제로 옮겨진다면 그렇겠지만, 뷰는 스토리지를 그대로 둡니다.",
)
_FROM_ZERO = Text("Slots and indices count from 0.", "칸과 인덱스는 0부터 셉니다.")
_NO_OFFSET = Text(
    "The view does not start at slot 0. Its offset is the slot of its first element.",
    "이 뷰는 0번 칸에서 시작하지 않습니다. 첫 원소가 있는 칸이 오프셋입니다.",
)
_STEP = Text("A slice's step multiplies the stride.", "스트라이드에 슬라이스의 간격이 곱해집니다.")
_TOGETHER = Text(
    "Each stride moves together with its dimension's size.",
    "스트라이드는 그 차원의 크기와 함께 자리를 옮깁니다.",
)
_WINDOW_LAST = Text(
    "The window's own dimension comes last.",
    "윈도우 안의 위치를 나타내는 차원은 맨 뒤에 붙습니다.",
)
_ADDRESS = Text(
    "An element's slot is the offset, plus each index times its stride: {sum}.",
    "원소의 칸 번호는 차원마다 인덱스와 스트라이드를 곱해 오프셋에 모두 더한 값입니다: {sum}",
)


def _address(offset: int, index: tuple[int, ...], strides: tuple[int, ...]) -> Text:
    terms = (f"{i}×{stride}" for i, stride in zip(index, strides, strict=True))
    return _ADDRESS.fill(sum=" + ".join([str(offset), *terms]))


def new_strides(random: Random, form: Random) -> Draft:
    a, b, c = shape = sizes(random, 3)
    return Draft(
        [ones(shape, "y")],
        STRIDES,
        [
            (
                (1, a, a * b),
                Text(
                    "The last dimension runs fastest, not the first.",
                    "가장 빨리 바뀌는 것은 첫 차원이 아니라 마지막 차원입니다.",
                ),
            ),
            (
                (b, c, 1),
                Text(
                    "A step skips all the later dimensions, not just the next.",
                    "한 걸음에 다음 차원만이 아니라 뒤의 모든 차원을 건너뜁니다.",
                ),
            ),
            (
                (4 * b * c, 4 * c, 4),
                Text(
                    "Strides count elements. It is NumPy's that count bytes.",
                    "스트라이드는 원소 단위입니다. 바이트로 세는 것은 NumPy입니다.",
                ),
            ),
        ],
        Text(
            "In a new tensor, a dimension's stride is the product of the sizes after it.",
            "새로 만든 텐서에서 한 차원의 스트라이드는 그 뒤에 오는 크기들의 곱입니다.",
        ),
        "viz.show(y=y)",
    )


def transposed(random: Random, form: Random) -> Draft:
    rows, columns = sizes(random, 2, most=7)
    return Draft(
        [counted((rows, columns)), "y = x.t()"],
        LAYOUT,
        [
            (layout((columns, rows), (rows, 1)), _NOTHING_MOVES),
            (layout((columns, rows), (columns, 1)), _TOGETHER),
            (
                layout((columns, rows), (1, rows)),
                Text(
                    "One row of `x` is as long as `x` has columns.",
                    "`x`에서 한 행의 길이는 열의 개수입니다.",
                ),
            ),
        ],
        Text(
            "A transpose swaps the two sizes and the two strides, and that is all.",
            "전치는 두 크기와 두 스트라이드를 맞바꿀 뿐입니다.",
        ),
        BOTH,
    )


def transposed_slot(random: Random, form: Random) -> Draft:
    rows, columns = sizes(random, 2, 3, 6)
    i, j = random.randrange(1, columns), random.randrange(1, rows)
    return Draft(
        [counted((rows, columns)), "y = x.t()"],
        slot_of((i, j)),
        [
            (i * rows + j, _NOTHING_MOVES),
            (i * columns + j, _TOGETHER),
            (i + j * columns + 1, _FROM_ZERO),
        ],
        _address(0, (i, j), (1, columns)),
        BOTH,
    )


def _slice(random: Random) -> tuple[list[str], tuple[int, int], int, int]:
    """Draws a slice of x. Returns its lines, its shape, the length of a row of x, and its offset."""
    rows, columns = random.randint(4, 5), random.randint(5, 8)
    top, left = random.randint(1, 2), random.randint(0, 2)
    lines = [counted((rows, columns)), f"y = x[{top}:, {left or ''}::2]"]
    return lines, (rows - top, len(range(left, columns, 2))), columns, top * columns + left


def sliced(random: Random, form: Random) -> Draft:
    lines, shape, row, offset = _slice(random)
    return Draft(
        lines,
        LAYOUT,
        [
            (layout(shape, row_major(shape)), _NOTHING_MOVES),
            (layout(shape, (row, 2)), _NO_OFFSET),
            (layout(shape, (row, 1), offset), _STEP),
        ],
        Text(
            "The slots that a slice's start skips add to the offset, and its step multiplies the stride.",
            "슬라이스의 시작 위치까지 건너뛴 칸 수는 오프셋에 더해지고, 간격은 스트라이드에 곱해집니다.",
        ),
        BOTH,
    )


def sliced_slot(random: Random, form: Random) -> Draft:
    lines, shape, row, offset = _slice(random)
    i, j = (random.randrange(1, size) for size in shape)
    return Draft(
        lines,
        slot_of((i, j)),
        [
            (i * shape[1] + j, _NOTHING_MOVES),
            (i * row + 2 * j, _NO_OFFSET),
            (offset + i * row + j, _STEP),
        ],
        _address(offset, (i, j), (row, 2)),
        BOTH,
    )


def one_column(random: Random, form: Random) -> Draft:
    rows, columns = sizes(random, 2, 3, 7)
    at = random.randrange(columns - 1)
    rule = Text(
        "An integer index removes its dimension. A slice keeps it, even with size 1.",
        "정수 인덱스는 그 차원을 없애고, 슬라이스는 크기가 1이어도 차원을 남깁니다.",
    )
    across = Text(
        "The `:` comes first, so it keeps all the rows.", "`:`가 앞에 있으므로 모든 행이 남습니다."
    )
    return Draft(
        [counted((rows, columns)), f"y = x[:, {form.choice([at, f'{at}:{at + 1}'])}]"],
        SHAPE,
        [
            ((rows, 1), Text("A column is not N×1 here.", "이렇게 꺼낸 열은 N×1 행렬이 아닙니다.")),
            ((rows,), Text("That would take an integer.", "정수 인덱스를 썼을 때의 결과입니다.")),
            ((columns,), across),
            ((1, columns), across),
        ],
        rule,
        BOTH,
    )


def permuted(random: Random, form: Random) -> Draft:
    shape, order = sizes(random, 3, most=5), random.choice([(1, 2, 0), (2, 0, 1)])
    strides, inverse = row_major(shape), [order.index(dim) for dim in range(3)]
    new = [shape[dim] for dim in order]
    backwards = Text(
        "The numbers say where each new dimension comes from, not where each old one goes.",
        "숫자는 기존 차원이 어디로 가는지가 아니라, 새 차원이 어디에서 오는지를 뜻합니다.",
    )
    return Draft(
        [counted(shape), f"y = x.permute({listed(order)})"],
        LAYOUT,
        [
            (layout(new, row_major(new)), _NOTHING_MOVES),
            (layout([shape[dim] for dim in inverse], [strides[dim] for dim in inverse]), backwards),
            (layout(new, strides), _TOGETHER),
        ],
        Text(
            "`permute` lists the old dimensions in their new order, each with its size and its stride.",
            "`permute`는 기존 차원을 적힌 순서대로 늘어놓습니다. 크기와 스트라이드가 함께 움직입니다.",
        ),
        BOTH,
    )


def permuted_matrix(random: Random, form: Random) -> Draft:
    rows, columns = sizes(random, 2)
    shape = form.choice([(rows, columns), (rows, columns, 1)])
    every = Text(
        "`permute` neither adds a dimension nor drops one.",
        "`permute`는 차원을 추가하거나 없애지 않습니다.",
    )
    swapped = Text("The first two dimensions change places.", "앞의 두 차원은 자리를 바꿉니다.")
    return Draft(
        [counted(shape), "y = x.permute(1, 0, 2)"],
        SHAPE,
        [
            ((columns, rows, 1), every),
            ((columns, rows), every),
            NO_ERROR,
            ((rows, columns, 1), swapped),
        ],
        Text(
            "`permute` needs exactly one number for each dimension of `x`.",
            "`permute`에는 `x`의 차원마다 숫자를 정확히 하나씩 적어야 합니다.",
        ),
        "viz.steps(lambda x: x.permute(1, 0, 2), x)",
    )


def joined(random: Random, form: Random) -> Draft:
    size, how, dim = random.randint(3, 12), form.choice(["cat", "stack"]), form.randrange(2)
    call = f"torch.{how}([a, b], dim={dim})"
    rule = Text(
        "`cat` lengthens a dimension that the inputs have. `stack` makes a new one, at `dim`.",
        "`cat`은 입력에 이미 있는 차원을 늘이고, `stack`은 `dim` 위치에 새 차원을 만듭니다.",
    )
    no_column = Text(
        "A vector has one dimension. It is not a column.",
        "벡터는 1차원입니다. N×1 행렬이 아닙니다.",
    )
    other = Text("That is `stack` with `dim={dim}`.", "`stack`에 `dim={dim}` 인자를 준 결과입니다.")
    return Draft(
        [counted([size], "a"), "b = a + 10", f"y = {call}"],
        SHAPE,
        [
            ((2 * size, 1), no_column),
            ((size, 2), other.fill(dim=1)),
            ((2, size), other.fill(dim=0)),
            NO_ERROR,
        ],
        rule,
        f"viz.steps(lambda a, b: {call}, a, b)",
    )


def squeezed(random: Random, form: Random) -> Draft:
    rows, columns = sizes(random, 2)
    dim = form.choice(["", "", "1"])
    both = Text(
        "A bare `squeeze()` drops a batch of one too.",
        "인자 없는 `squeeze()`는 크기가 1인 배치 차원까지 없앱니다.",
    )
    named = Text("Only the dimension that is named goes.", "지정한 차원만 없어집니다.")
    return Draft(
        [ones((1, 1, rows, columns), "x"), f"y = x.squeeze({dim})"],
        SHAPE,
        [
            ((1, rows, columns), both),
            ((rows, columns), named),
            (
                (rows * columns,),
                Text("`squeeze` never merges dimensions.", "`squeeze`는 차원을 합치지 않습니다."),
            ),
            (
                (1, 1, rows, columns),
                Text(
                    "`squeeze` returns a view with a new shape.",
                    "`squeeze`는 shape이 바뀐 뷰를 반환합니다.",
                ),
            ),
        ],
        Text(
            "`squeeze(dim)` removes that dimension if its size is 1. `squeeze()` removes all of size 1.",
            "`squeeze(dim)`은 크기가 1일 때만 그 차원을 없애고, `squeeze()`는 크기가 1인 차원을 모두 없앱니다.",
        ),
        BOTH,
    )


def unfolded(random: Random, form: Random) -> Draft:
    size, step = random.choice([(3, 2), (4, 2), (4, 3), (5, 2), (5, 3)])
    count = random.choice([n for n in (2, 3, 4, 5) if n != size])
    length = size + step * (count - 1) + random.randrange(step)
    return Draft(
        [counted([length]), f"y = x.unfold(0, {size}, {step})"],
        LAYOUT,
        [
            (
                layout((count, size), (size, 1)),
                Text(
                    "The windows are not copied out. They overlap in the storage.",
                    "윈도우는 복사되지 않고 스토리지 위에서 서로 겹칩니다.",
                ),
            ),
            (layout((size, count), (1, step)), _WINDOW_LAST),
            (
                layout((count + 1, size), (step, 1)),
                Text(
                    "A window that does not fit whole is left out.",
                    "온전히 들어가지 않는 윈도우는 버립니다.",
                ),
            ),
        ],
        Text(
            "There are ({length} − {size}) // {step} + 1 windows. From one to the next is a stride of {step}.",
            "윈도우의 개수: ({length} − {size}) // {step} + 1. 다음 윈도우까지의 스트라이드: {step}",
        ).fill(length=length, size=size, step=step),
        BOTH,
    )


def unfolded_matrix(random: Random, form: Random) -> Draft:
    rows, columns = sizes(random, 2, 3, 7)
    size = random.randint(2, min(rows - 1, 4))
    count = rows - size + 1
    return Draft(
        [counted((rows, columns)), f"y = x.unfold(0, {size}, 1)"],
        SHAPE,
        [
            (
                (count, columns),
                Text(
                    "`unfold` adds a dimension, for the place inside a window.",
                    "`unfold`는 윈도우 안의 위치를 나타내는 차원을 하나 추가합니다.",
                ),
            ),
            ((count, size, columns), _WINDOW_LAST),
            (
                (rows // size, columns, size),
                Text(
                    "With a step of 1, the windows overlap.",
                    "간격이 1이므로 윈도우가 서로 겹칩니다.",
                ),
            ),
        ],
        Text(
            "The unfolded dimension now counts windows, and a new last one runs through a window.",
            "`unfold`한 차원은 몇 번째 윈도우인지를, 맨 뒤의 새 차원은 윈도우 안의 위치를 나타냅니다.",
        ),
        BOTH,
    )


def strided_slot(random: Random, form: Random) -> Draft:
    (down, across), offset = sizes(random, 2, 1, 4), random.randint(1, 3)
    i, j = random.randint(1, 2), random.randint(1, 2)
    return Draft(
        [counted([20]), f"y = x.as_strided((3, 3), ({down}, {across}), {offset})"],
        slot_of((i, j)),
        [
            (i * down + j * across, _NO_OFFSET),
            (
                offset + 3 * i + j,
                Text(
                    "The strides decide, not the shape.",
                    "칸을 정하는 것은 shape이 아니라 스트라이드입니다.",
                ),
            ),
            (offset + i * down + j * across + 1, _FROM_ZERO),
        ],
        _address(offset, (i, j), (down, across)),
        BOTH,
    )


_LAYOUT = Text("Shape, strides and offset", "shape, 스트라이드, 오프셋")
_SLOT = Text("An element's slot", "원소가 읽는 칸")
_SHAPE = Text("A result's shape", "결과의 shape")
KINDS = (
    Kind("02", _LAYOUT, new_strides),
    Kind("02", _LAYOUT, transposed),
    Kind("02", _SLOT, transposed_slot),
    Kind("03", _LAYOUT, sliced),
    Kind("03", _SLOT, sliced_slot),
    Kind("03", _SHAPE, one_column),
    Kind("04", _LAYOUT, permuted),
    Kind("04", _SHAPE, permuted_matrix),
    Kind("04", _SHAPE, joined),
    Kind("04", _SHAPE, squeezed),
    Kind("10", _LAYOUT, unfolded),
    Kind("10", _SHAPE, unfolded_matrix),
    Kind("10", _SLOT, strided_slot),
)
