from itertools import permutations
from math import prod

import numpy as np

import mytorch as torch
from autograder.checks.define import Checks, Slip, Text
from autograder.checks.own_library.cases import (
    CONTIGUOUS,
    SAME,
    WRITABLE,
    any_shape,
    apart,
    array_of,
    as_tensors,
    drawn,
    laid,
    narrowed,
    on_one_storage,
    seen,
    shown,
)
from autograder.checks.own_library.slips import (
    SHARED_SLIPS,
    VIEW_SLIPS,
    confined,
    foretold,
    layout_of,
    noticed,
)
from mytorch.layout import contiguous_strides

checks = Checks(slips=(*SHARED_SLIPS, *VIEW_SLIPS), shown_as=as_tensors)

MATRIX = laid(range(10, 16), (2, 3), (3, 1))
SHIFTED = laid(range(10, 18), (2, 3), (3, 1), 2)
TURNED = laid(range(10, 17), (3, 2), (1, 3), 1)
NUMBER = laid(range(10, 14), (), (), 2)
FOUR_DIMS = laid(range(16), (2, 2, 2, 2), (8, 1, 4, 2))


def _viewed(x, layout, **changes):
    return seen(x, **layout._asdict() | changes)


OUTSIDE_STORAGE = noticed(
    "outside the storage",
    "An index lies past the end of an array. Each tensor has slots of its own: is every storage used with the slots of its own tensor?",
    "인덱스가 배열의 끝을 넘었습니다. 칸 번호는 텐서마다 다릅니다. 각 스토리지에 그 텐서의 칸 번호를 쓰고 있나요?",
    lambda a: "is out of bounds for axis 0" in a.error,
)


def _offset_dropped(gives):
    return Slip(
        "offset dropped",
        Text(
            "The view starts at slot 0, but `x` may itself start later. Where does `x.offset` come in?",
            "뷰가 0번 칸에서 시작합니다. `x`부터가 스토리지 중간에서 시작할 수도 있습니다. `x.offset`을 어디에 넣어야 할까요?",
        ),
        gives=gives,
        always=True,
    )


def _slots(x, **changes):
    shape, strides, offset = layout_of(x | changes)
    room = torch.arange(offset + 1 + sum(n * s for n, s in zip(shape, strides, strict=True)))
    return room.as_strided(shape, strides, offset).flatten().tolist()


def _try_slots(answer, x):
    from operator import index

    from autograder.checks.own_library.bench import around
    from autograder.checks.own_library.contracts import built, listed, unchanged

    with around("slots_of", answer) as library, unchanged(x := built(library, x)):
        slots = answer(x)
    return [index(each) if isinstance(each, np.integer) else each for each in listed(slots)]


@checks.function(
    inputs=lambda draw: (drawn(draw, any_shape(draw)),),
    examples=[
        (TURNED,),
        (NUMBER,),
        (laid(range(3), (2, 3), (0, 1)),),
        (FOUR_DIMS,),
        (laid(range(16), (2, 2, 2, 2), (8, 2, 4, 1)),),  # only the middle is out of order
    ],
    driver=_try_slots,
    count=22,
    hints=[
        Text(
            "There are two jobs: to list every index in order, and to turn one index into its slot. `np.ndindex` does the first.",
            "할 일은 둘입니다. 인덱스를 순서대로 모두 나열하는 일과 인덱스 하나를 칸 번호로 바꾸는 일입니다. 앞의 일은 `np.ndindex`가 해 줍니다.",
        ),
        Text(
            "`zip(index, x.strides)` pairs each position with the length of its step. Start counting at the offset.",
            "`zip(index, x.strides)`로 위치와 스트라이드를 짝지을 수 있습니다. 오프셋에서부터 더해 나가세요.",
        ),
    ],
    slips=[
        Slip(
            "offset dropped",
            Text(
                "Every slot is too small by the same amount. Where does the first element live?",
                "모든 칸 번호가 똑같은 만큼 작습니다. 첫 원소는 몇 번 칸에 있나요?",
            ),
            gives=lambda x: _slots(x, offset=0),
            always=True,
        ),
        Slip(
            "values",
            Text(
                "These are the values in the slots. Return the numbers of the slots.",
                "칸에 든 값을 반환했습니다. 칸의 번호를 반환하세요.",
            ),
            gives=lambda x: [x["storage"][slot] for slot in _slots(x)],
            always=True,
        ),
        Slip(
            "strides ignored",
            Text(
                "These slots are neighbours, which holds only for a contiguous tensor. Use `x.strides`.",
                "이웃한 칸을 차례로 나열했는데, 이것은 연속인 텐서에서만 맞습니다. `x.strides`를 쓰세요.",
            ),
            gives=lambda x: _slots(x, strides=contiguous_strides(x["shape"])),
            always=True,
        ),
        Slip(
            "column-major",
            Text(
                "The slots are right, but not their order. In row-major order the last index changes fastest.",
                "칸은 맞지만 순서가 다릅니다. 행 우선 순서에서는 마지막 인덱스가 가장 빨리 바뀝니다.",
            ),
            when=lambda a: a.got != a.expected and sorted(a.got) == sorted(a.expected),
            always=True,
        ),
        noticed(
            "float slot",
            "A slot came out as a float, which cannot index. `np.dot` and `np.sum` of nothing give 0.0; Python's `sum` gives 0.",
            "칸 번호가 실수로 나와서 인덱스로 쓸 수 없습니다. 빈 입력에서 `np.dot`과 `np.sum`은 0.0을, 파이썬의 `sum`은 0을 반환합니다.",
            lambda a: a.failure == "type" and a.got == a.expected,
        ),
        noticed(
            "fixed number of dimensions",
            "This expects a certain number of dimensions, and `x` may have any, even none. Loop over `np.ndindex(x.shape)`.",
            "차원 수를 정해 놓고 작성했습니다. `x`의 차원 수는 0을 포함해 무엇이든 될 수 있습니다. `np.ndindex(x.shape)`를 도세요.",
            lambda a: "tuple index out of range" in a.error or "values to unpack" in a.error,
        ),
        foretold(
            "offset for each dimension",
            "The offset is added once for each dimension. Add it once.",
            "오프셋을 차원마다 더했습니다. 한 번만 더하세요.",
            lambda x: _slots(x, offset=x["offset"] * len(x["shape"])),
        ),
        foretold(
            "sizes for strides",
            "The positions are multiplied by the sizes. Multiply them by the strides.",
            "위치에 크기를 곱했습니다. 스트라이드를 곱하세요.",
            lambda x: _slots(x, strides=x["shape"]),
        ),
        foretold(
            "running total",
            "Each slot goes on from the one before. Start again at the offset for every index.",
            "앞의 칸 번호에 이어서 더하고 있습니다. 인덱스마다 오프셋에서 다시 시작하세요.",
            lambda x: (np.cumsum(_slots(x, offset=0)) + x["offset"]).tolist(),
        ),
        noticed(
            "wrong count",
            "There must be one slot for each element. Are your `append` and your `return` in the right loops?",
            "칸은 원소마다 하나씩 있어야 합니다. `append`와 `return`이 알맞은 반복문에 들어 있나요?",
            lambda a: len(a.got) != len(a.expected),
        ),
    ],
)
def slots_of(x):
    return _slots(x)


@checks.prediction(
    hints=[
        Text(
            "Take the steps one at a time. The transpose has shape `(4, 3)` and strides `(1, 4)`.",
            "한 단계씩 따라가 보세요. 전치한 텐서는 shape이 `(4, 3)`, 스트라이드가 `(1, 4)`입니다.",
        ),
        Text(
            "A slice walks to its start with the old stride, and only then lengthens the step.",
            "슬라이스는 원래 스트라이드로 시작 위치까지 간 다음에 간격을 늘립니다.",
        ),
    ],
)
def predict_view_chain():
    y = torch.arange(12).view(3, 4).t()[1::2, 1:]
    return {"shape": tuple(y.shape), "strides": y.stride(), "offset": y.storage_offset()}


def _permuted_in_place(x, dims):
    shape, strides = list(x["shape"]), list(x["strides"])
    for place, dim in enumerate(dims):
        shape[place], strides[place] = shape[dim], strides[dim]
    return seen(x, shape=shape, strides=strides)


def _try_permute(answer, x, dims):
    from autograder.checks.own_library.contracts import tried

    return tried("permute_view", answer, x, dims, memory="view")


def _to_permute(draw):
    orders = [*permutations(range(3)), *permutations(range(4)), tuple(draw.sample(range(5), 5))]
    dims = draw.turn(orders)
    # A size of 1 would hide where its dimension's stride went.
    shape = [2] * len(dims) if len(dims) > 3 and draw.number % 4 else any_shape(draw, len(dims))
    return drawn(draw, shape, (*WRITABLE, "repeated")), dims


@checks.function(
    inputs=_to_permute,
    examples=[
        (MATRIX, (1, 0)),
        (SHIFTED, (0, 1)),
        (laid(range(12), (2, 3, 2), (6, 2, 1)), (1, 2, 0)),
        (NUMBER, ()),
        (laid(range(10, 13), (3, 1), (1, 1)), (1, 0)),  # equal strides
    ],
    driver=_try_permute,
    count=31,
    hints=[
        Text(
            "Pass the storage and the offset on as they are. The other two only change their order.",
            "스토리지와 오프셋은 그대로 넘깁니다. 나머지 둘은 순서만 바뀝니다.",
        ),
        Text(
            "Walk through `dims`. For each entry, take that dimension's size, and take its stride too.",
            "`dims`를 차례로 보면서 그 차원의 크기를 가져오고, 스트라이드도 똑같이 가져오세요.",
        ),
    ],
    slips=[
        _offset_dropped(lambda x, dims: _viewed(x, layout_of(x).permute(dims), offset=0)),
        Slip(
            "strides stayed",
            Text(
                "The sizes moved and the strides stayed. Each size must take its stride along.",
                "크기만 옮기고 스트라이드는 그대로 두었습니다. 크기와 스트라이드는 함께 옮겨야 합니다.",
            ),
            gives=lambda x, dims: _viewed(x, layout_of(x).permute(dims), strides=x["strides"]),
            always=True,
        ),
        Slip(
            "inverse order",
            Text(
                "That sends dimension `k` to place `dims[k]`. It is the other way round: place `k` gets dimension `dims[k]`.",
                "`k`번 차원을 `dims[k]`번 자리로 보냈습니다. 그 반대로, `k`번 자리에 `dims[k]`번 차원이 와야 합니다.",
            ),
            gives=lambda x, dims: _viewed(x, layout_of(x).permute(np.argsort(dims).tolist())),
            always=True,
        ),
        Slip(
            "always reversed",
            Text(
                "That reverses the dimensions, whatever `dims` says.",
                "`dims`와 상관없이 차원을 거꾸로 뒤집고 있습니다.",
            ),
            gives=lambda x, dims: seen(x, shape=x["shape"][::-1], strides=x["strides"][::-1]),
            always=True,
        ),
        foretold(
            "reads what it overwrote",
            "One dimension appears twice, as when a list is read after it was overwritten. Read from `x`, and write to new lists.",
            "같은 차원이 두 번 나옵니다. 이미 덮어쓴 리스트에서 값을 읽으면 이렇게 됩니다. `x`에서 읽어서 새 리스트에 쓰세요.",
            _permuted_in_place,
        ),
    ],
)
def permute_view(x, dims):
    return _viewed(x, layout_of(x).permute(dims))


def _try_slice(answer, x, dim, start, stop, step):
    from autograder.checks.own_library.contracts import tried

    return tried("slice_view", answer, x, dim, start, stop, step, memory="view")


def _to_slice(draw):
    others, size = any_shape(draw, draw.turn((1, 0, 2, 1, 3)), 6), draw.randint(4, 7)
    dim, start = draw.randint(0, len(others)), draw.choice((0, 1, 2, draw.randint(0, size)))
    stop = draw.choice((size, size, max(start, size - 1), draw.randint(start, size)))
    x = drawn(draw, (*others[:dim], size, *others[dim:]))
    return x, dim, start, stop, draw.turn((2, 1, 3, 2, 1, 4, 9))


def _sliced(x, dim, start, stop, step, size=None, **changes):
    layout = layout_of(x).slice(dim, start, stop, step)
    if size is not None:
        changes["shape"] = (*layout.shape[:dim], size, *layout.shape[dim + 1 :])
    return _viewed(x, layout, **changes)


@checks.function(
    inputs=_to_slice,
    examples=[
        (laid(range(10, 20), (2, 5), (5, 1)), 1, 1, 4, 2),
        (laid(range(10, 20), (4,), (2,), 3), 0, 1, 4, 2),
        (SHIFTED, 0, 1, 1, 1),
        (laid(range(10, 15), (5,), (1,)), 0, 0, 5, 3),
        (laid(range(10, 15), (5,), (1,)), 0, 1, 5, 3),
        (SHIFTED, 1, 0, 0, 2),
        (laid(range(10, 15), (3, 3), (1, 1)), 1, 0, 3, 2),  # equal sizes and strides
        (laid(range(12), (2, 3, 2), (6, 2, 1)), 1, 1, 3, 1),
    ],
    driver=_try_slice,
    count=24,
    hints=[
        Text(
            "Three numbers change: one size, one stride and the offset. `range(start, stop, step)` knows the size.",
            "바뀌는 수는 셋입니다. 크기 하나, 스트라이드 하나, 그리고 오프셋입니다. 크기는 `range(start, stop, step)`으로 알 수 있습니다.",
        ),
        Text(
            "A tuple cannot be changed, so make lists of the shape and the strides. Move the offset with the old stride.",
            "튜플은 고칠 수 없으니 shape과 스트라이드를 리스트로 바꾸세요. 오프셋은 바꾸기 전의 스트라이드로 옮깁니다.",
        ),
    ],
    slips=[
        _offset_dropped(
            lambda x, d, a, b, step: _sliced(x, d, a, b, step, offset=a * x["strides"][d])
        ),
        Slip(
            "start ignored",
            Text(
                "The view begins where `x` begins. The offset must walk to `start`.",
                "뷰가 `x`와 같은 곳에서 시작합니다. 오프셋을 `start` 위치까지 옮기세요.",
            ),
            gives=lambda x, *where: _sliced(x, *where, offset=x["offset"]),
            always=True,
        ),
        Slip(
            "start in slots",
            Text(
                "The offset moved by `start` slots. But one position along `dim` is a whole stride.",
                "오프셋을 `start`칸만 옮겼습니다. `dim` 방향으로 위치 하나를 옮기려면 스트라이드만큼 칸을 이동해야 합니다.",
            ),
            gives=lambda x, d, a, b, step: _sliced(x, d, a, b, step, offset=x["offset"] + a),
            always=True,
        ),
        Slip(
            "offset by the new stride",
            Text(
                "The offset moved with the new, longer stride. `start` counts positions of `x`, so use the old one.",
                "늘린 뒤의 스트라이드로 오프셋을 옮겼습니다. `start`는 `x`에서의 위치이므로 원래 스트라이드를 쓰세요.",
            ),
            gives=lambda x, d, a, b, step: _sliced(
                x, d, a, b, step, offset=x["offset"] + a * step * x["strides"][d]
            ),
            always=True,
        ),
        Slip(
            "size rounded down",
            Text(
                "The last element is missing when the step does not divide the distance. `0:3:2` has two elements.",
                "거리가 간격으로 나누어떨어지지 않을 때 마지막 원소가 빠집니다. `0:3:2`에는 원소가 두 개 있습니다.",
            ),
            gives=lambda x, d, a, b, step: _sliced(x, d, a, b, step, size=(b - a) // step),
            always=True,
        ),
        Slip(
            "step ignored",
            Text(
                "The view takes neighbours. To skip positions, the stride of `dim` must grow.",
                "뷰가 이웃한 원소를 읽고 있습니다. 위치를 건너뛰려면 `dim`의 스트라이드가 커져야 합니다.",
            ),
            gives=lambda x, *where: _sliced(x, *where, strides=x["strides"]),
            always=True,
        ),
        foretold(
            "one too many",
            "There is one position too many when the step divides the distance. `stop` is left out: `0:4:2` has two elements.",
            "거리가 간격으로 나누어떨어질 때 원소가 하나 더 들어갑니다. `stop`은 포함하지 않으므로 `0:4:2`의 원소는 두 개입니다.",
            lambda x, d, a, b, step: _sliced(x, d, a, b, step, size=(b - a) // step + 1),
        ),
        foretold(
            "size ignores the step",
            "The size is the whole distance from `start` to `stop`. Count only the positions that the step lands on.",
            "`start`에서 `stop`까지의 거리를 그대로 크기로 썼습니다. `step` 간격으로 고른 위치만 세세요.",
            lambda x, d, a, b, step: _sliced(x, d, a, b, step, size=b - a),
        ),
        foretold(
            "step for the stride",
            "The new stride is just `step`. But `step` counts positions of `x`, and each of those is a whole old stride.",
            "`step`을 그대로 스트라이드로 썼습니다. `step`은 `x`의 위치를 세는 수이고, 위치 하나를 옮길 때마다 원래 스트라이드만큼 칸을 이동합니다.",
            lambda x, d, a, b, step: _sliced(
                x, d, a, b, step, strides=(*x["strides"][:d], step, *x["strides"][d + 1 :])
            ),
        ),
    ],
)
def slice_view(x, dim, start, stop, step):
    return _sliced(x, dim, start, stop, step)


def _try_select(answer, x, dim, index):
    from autograder.checks.own_library.contracts import tried

    return tried("select_view", answer, x, dim, index, memory="view")


def _to_select(draw):
    shape = any_shape(draw)
    dim = draw.randrange(len(shape))
    return drawn(draw, shape), dim, draw.randrange(shape[dim])


def _removed_by_value(failed):
    x, dim, index = failed.args
    right = layout_of(x).select(dim, index)
    shape, strides = list(x["shape"]), list(x["strides"])
    shape.remove(shape[dim])
    strides.remove(strides[dim])
    return failed.got in [
        _viewed(x, right, shape=sizes, strides=steps)
        for sizes, steps in ((shape, strides), (shape, right.strides), (right.shape, strides))
    ]


def _moved_by_another_stride(failed):
    x, dim, index = failed.args
    starts = (x["offset"] + index * stride for stride in x["strides"])
    return any(repr(failed.got) == repr(_selected(x, dim, index, offset=each)) for each in starts)


def _selected(x, dim, index, **changes):
    return _viewed(x, layout_of(x).select(dim, index), **changes)


@checks.function(
    inputs=_to_select,
    examples=[
        (SHIFTED, 1, 2),
        (SHIFTED, 0, 1),
        (MATRIX, 1, 2),
        (TURNED, 1, 1),
        (laid(range(10, 13), (2, 3, 2), (0, 1, 0)), 2, 1),  # a size and a stride that repeat
        (laid(range(10, 13), (1, 3), (3, 1)), 1, 2),  # another dimension of size 1 must stay
    ],
    driver=_try_select,
    count=22,
    starter="""
        def select_view(x, dim, index):
            shape = x.shape[:dim] + x.shape[dim + 1:]
            strides = x.strides[1:]
            return Tensor(x.storage, shape, strides, index * x.strides[dim])
    """,
    hints=[
        Text(
            "It works for a row of a fresh matrix. Try a column, and then a row of a slice.",
            "새로 만든 행렬의 행에서는 잘 됩니다. 열을 골라 보고, 슬라이스의 행도 골라 보세요.",
        ),
        Text(
            "Which stride should go with the size that goes? And where does `x` itself start?",
            "없어지는 크기와 함께 없어져야 할 스트라이드는 어느 것인가요? 또 `x` 자신은 몇 번 칸에서 시작하나요?",
        ),
    ],
    slips=[
        _offset_dropped(lambda x, d, i: _selected(x, d, i, offset=i * x["strides"][d])),
        Slip(
            "wrong stride dropped",
            Text(
                "The first element is right, and the steps are not. Drop the stride of the dimension that goes.",
                "첫 원소는 맞지만 간격이 틀립니다. 없어지는 차원의 스트라이드를 빼세요.",
            ),
            gives=lambda x, d, i: _selected(x, d, i, strides=x["strides"][1:]),
            always=True,
        ),
        foretold(
            "index in slots",
            "The offset moved by `index` slots. But one position along `dim` is a whole stride.",
            "오프셋을 `index`칸만 옮겼습니다. `dim` 방향으로 위치 하나를 옮기려면 스트라이드만큼 칸을 이동해야 합니다.",
            lambda x, d, i: _selected(x, d, i, offset=x["offset"] + i),
        ),
        noticed(
            "stride of another dimension",
            "The offset moved with the stride of another dimension. Take it from `x.strides`, which still has the stride of `dim`.",
            "다른 차원의 스트라이드로 오프셋을 옮겼습니다. `dim`의 스트라이드가 아직 남아 있는 `x.strides`에서 가져오세요.",
            _moved_by_another_stride,
            always=True,
        ),
        noticed(
            "stride already gone",
            "An index is past the end of your strides. Read the stride of `dim` from `x.strides`, or before you drop it.",
            "인덱스가 스트라이드 목록의 끝을 넘었습니다. `dim`의 스트라이드는 `x.strides`에서 읽거나, 목록에서 지우기 전에 읽으세요.",
            lambda a: "index out of range" in a.error and a.args[1] == len(a.args[0]["shape"]) - 1,
        ),
        noticed(
            "removed by value",
            "An equal number went from an earlier dimension, as happens with `remove`. Drop the size and the stride at place `dim`.",
            "앞쪽 차원에 있는 같은 값이 대신 빠졌습니다. `remove`를 쓰면 이렇게 됩니다. `dim`번 자리의 크기와 스트라이드를 빼세요.",
            _removed_by_value,
            always=True,
        ),
    ],
)
def select_view(x, dim, index):
    return _selected(x, dim, index)


def _try_thumbnail(answer, photo):
    from autograder.checks.own_library.bench import milestone
    from autograder.checks.own_library.contracts import called

    return milestone("thumbnail", answer, lambda lib: called(lib, answer, [photo], "view"))


def _is_green(failed, *key):
    picked = array_of(*failed.args)[..., 1][key]
    return failed.got in (shown(picked), shown(picked.T))


def _small(photo, channel=1):
    return array_of(photo).take(channel, 2)[::2, ::2]


@checks.function(
    inputs=lambda draw: (drawn(draw, (draw.randint(1, 5), draw.randint(2, 5), 3), WRITABLE),),
    examples=[
        (laid(range(27), (3, 3, 3), (9, 3, 1)),),
        (laid(range(42), (7, 2, 3), (6, 3, 1)),),
        (laid(range(54), (2, 9, 3), (27, 3, 1)),),
    ],
    driver=_try_thumbnail,
    count=3,
    hints=[
        Text(
            "Write it as you would in PyTorch: square brackets and `.t()` now run on your pieces.",
            "PyTorch에서 하던 대로 쓰면 됩니다. 대괄호와 `.t()`가 이제 직접 만든 부품으로 실행됩니다.",
        ),
        Text(
            "One pair of brackets can hold two slices and an integer. What is left is a matrix.",
            "대괄호 한 쌍에 슬라이스 둘과 정수 하나를 함께 넣을 수 있습니다. 그러면 행렬이 남습니다.",
        ),
    ],
    slips=[
        Slip(
            "not transposed",
            Text(
                "The pixels are right, but rows and columns have yet to change places.",
                "픽셀은 맞게 골랐습니다. 행과 열을 맞바꾸는 일이 남았습니다.",
            ),
            when=lambda a: a.got == shown(_small(*a.args)),
        ),
        Slip(
            "other channel",
            Text(
                "That is another colour. Red is channel 0, green 1 and blue 2.",
                "다른 색의 채널입니다. 빨강이 0번, 초록이 1번, 파랑이 2번입니다.",
            ),
            when=lambda a: a.got in [shown(_small(*a.args, c).T) for c in (0, 2)],
        ),
        noticed(
            "channels first",
            "That takes the first dimension for the colours. In this photo they come last: `(H, W, 3)`.",
            "첫 차원을 색 채널로 보았습니다. 이 사진에서는 채널이 마지막 차원입니다: `(H, W, 3)`",
            lambda a: a.got == shown(array_of(*a.args)[1, ::2, ::2].T),
            always=True,
        ),
        noticed(
            "reshape for a transpose",
            "`reshape` and `view` keep the order of the elements, so they do not turn rows into columns. Use `.t()`.",
            "`reshape`과 `view`는 원소의 순서를 그대로 두므로 행을 열로 바꾸지 못합니다. `.t()`를 쓰세요.",
            lambda a: "`reshape_view`" in a.error or "needs a contiguous" in a.error,
        ),
        noticed(
            "stop of -1",
            "A stop of -1 leaves the last row or column out. To run to the end, write no stop.",
            "슬라이스의 `stop`을 -1로 쓰면 마지막 행이나 열이 빠집니다. 끝까지 가려면 `stop`을 생략하세요.",
            lambda a: _is_green(a, np.s_[:-1:2], np.s_[:-1:2]),
        ),
        noticed(
            "stop for a step",
            "That keeps the first two rows and columns. The step comes after a second colon.",
            "앞의 두 행과 두 열만 남겼습니다. 간격은 두 번째 콜론 뒤에 씁니다.",
            lambda a: _is_green(a, slice(2), slice(2)),
        ),
        noticed(
            "one dimension sliced twice",
            "One dimension was thinned twice, and the other not at all. `[::2][::2]` slices the first dimension both times; a comma moves on to the next.",
            "한 차원만 두 번 솎아 내고 다른 차원은 그대로 두었습니다. `[::2][::2]`는 두 번 모두 첫 차원을 자릅니다. 다음 차원으로 넘어가려면 쉼표를 쓰세요.",
            lambda a: _is_green(a, np.s_[::4]) or _is_green(a, np.s_[:], np.s_[::4]),
        ),
    ],
)
def thumbnail(photo):
    return shown(np.transpose(_small(photo)))


@checks.prediction(
    hints=[
        Text(
            "Write the list down after each round. Round 2 reads a slot that round 1 has written.",
            "한 번 돌 때마다 리스트를 적어 보세요. 두 번째에 읽는 칸은 첫 번째에 값을 쓴 칸입니다.",
        )
    ],
    slips=[
        Slip(
            "as if read first",
            Text(
                "That is what we would like. But by round 2, is the old `storage[1]` still there?",
                "그렇게 되면 좋겠지요. 그런데 두 번째로 돌 때도 `storage[1]`에 원래 값이 남아 있을까요?",
            ),
            when=lambda a: list(a.got) == [1, 1, 2, 3],
        )
    ],
)
def predict_overlapping_copy():
    storage = [1, 2, 3, 4]
    for slot in range(3):
        storage[slot + 1] = storage[slot]
    return storage


def _try_copy(answer, target, source):
    from autograder.checks.own_library.bench import around
    from autograder.checks.own_library.contracts import all_built, unchanged

    with around("copy_into", answer) as library:
        target, source = all_built(library, [target, source])
        storage = target.storage
        with unchanged(*[] if source.storage is storage else [source]):
            answer(target, source)
    is_kept = target.storage is storage
    return {"the target's storage": storage.tolist(), "target still reads it": is_kept}


def _copied(target, source, to=None, read=None, at_once=True):
    storage = list(target["storage"])
    origin = storage if source["storage"] == SAME else source["storage"]
    origin = list(origin) if at_once else origin
    for here, there in zip(to or _slots(target), read or _slots(source), strict=True):
        storage[here] = origin[there]
    return {"the target's storage": storage, "target still reads it": True}


def _to_copy(draw):
    shape = any_shape(draw, most=16)
    if draw.turn((False, True, False)):
        return on_one_storage(draw, shape)
    return drawn(draw, shape, WRITABLE), drawn(draw, shape)


def _beside(x, **layout):
    return x, x | {"storage": SAME} | layout


@checks.function(
    inputs=_to_copy,
    examples=[
        (laid([0] * 6, (2,), (3,), 1), laid([7, 8], (2,), (1,))),
        _beside(laid([1, 2, 3, 4], (3,), (1,), 1), offset=0),
        _beside(laid([1, 2, 3, 4], (3,), (1,)), offset=1),
        _beside(laid([1, 2, 3], (2,), (1,), 1), offset=0),  # they meet in one slot
        _beside(laid(range(9), (3,), (2,), 4), offset=0),
        _beside(laid([1, 2, 3, 4], (2, 2), (2, 1)), strides=(1, 2)),
        (laid([0, 0], (), (), 1), NUMBER),
        (laid([1, 2, 3], (3,), (1,)), laid([7.5], (3,), (0,))),  # as in `x[:] = 7.5`
        (laid([1, 2], (2,), (1,)), laid([7, 8], (2,), (1,))),  # the same slots of two storages
    ],
    driver=_try_copy,
    count=22,
    hints=[
        Text(
            "Both tensors list their slots in row-major order, so the two lists match place by place.",
            "두 텐서 모두 칸을 행 우선 순서로 나열하므로, 두 리스트는 같은 순번끼리 짝이 맞습니다.",
        ),
        Text(
            "Make two passes: collect all the source's values in a list, and only then write.",
            "두 번에 나누세요. `source`의 값을 리스트에 모두 모은 다음에 쓰기 시작합니다.",
        ),
    ],
    slips=[
        Slip(
            "storage replaced",
            Text(
                "`target` got a new storage, so the tensor that it is a view of saw nothing. Write into the slots of the old one.",
                "`target`에 새 스토리지를 달아 주어서 원본 텐서에는 아무 변화가 없습니다. 원래 스토리지의 칸에 값을 쓰세요.",
            ),
            when=lambda a: not a.got["target still reads it"],
        ),
        Slip(
            "writes while reading",
            Text(
                "The two share a storage here, and a write spoilt a value that was yet to be read. Read everything first, into a list: a slice of the storage is no copy.",
                "두 텐서가 스토리지를 공유하는데, 아직 읽지 않은 값을 덮어썼습니다. 먼저 리스트에 전부 읽어 두세요. 스토리지의 슬라이스는 복사본이 아닙니다.",
            ),
            gives=lambda target, source: _copied(target, source, at_once=False),
            always=True,
        ),
        foretold(
            "writes backwards while reading",
            "Going backwards helps only when the target lies after the source. Here a write still spoilt a value that was yet to be read. Read everything first.",
            "뒤에서부터 쓰는 방법은 `target`이 `source`보다 뒤에 있을 때만 통합니다. 여기서는 아직 읽지 않은 값을 덮어썼습니다. 먼저 전부 읽어 두세요.",
            lambda target, source: _copied(
                target, source, _slots(target)[::-1], _slots(source)[::-1], at_once=False
            ),
        ),
        Slip(
            "source's layout ignored",
            Text(
                "That reads the source's storage from the front. The source has a layout too.",
                "`source`의 스토리지를 맨 앞에서부터 읽었습니다. `source`에도 레이아웃이 있습니다.",
            ),
            gives=lambda target, source: _copied(target, source, read=range(prod(source["shape"]))),
            always=True,
        ),
        foretold(
            "nothing written",
            "The storage is as it was. Assigning to the name `target` changes nothing outside: write into `target.storage`.",
            "스토리지가 그대로입니다. `target`이라는 이름에 대입해도 바깥에는 영향이 없습니다. `target.storage`에 값을 쓰세요.",
            lambda target, source: _copied(target, target | {"storage": SAME}),
        ),
        foretold(
            "target's layout ignored",
            "That writes from the front of the storage. Write to the slots that `target` reads.",
            "스토리지의 맨 앞에서부터 썼습니다. `target`이 읽는 칸에 쓰세요.",
            lambda target, source: _copied(target, source, to=range(prod(source["shape"]))),
        ),
        foretold(
            "slots for values",
            "That writes the numbers of the source's slots. Look their values up in its storage.",
            "`source`의 칸 번호를 썼습니다. 그 칸에 든 값을 스토리지에서 꺼내 쓰세요.",
            lambda target, source: _copied(target, source | {"storage": np.arange(99.0).tolist()}),
        ),
        noticed(
            "nested values",
            "One slot was given a whole row. `tolist()` is nested; you need one flat list of values.",
            "한 칸에 행 하나를 통째로 넣으려 했습니다. `tolist()`는 중첩 리스트입니다. 값을 한 줄로 편 리스트가 필요합니다.",
            lambda a: "with a sequence" in a.error,
        ),
        noticed(
            "no dimensions",
            "This fails on shape `()`, which has one element and no dimension. There `tolist()` gives a bare number, while `slots_of` still gives a list.",
            "원소가 하나이고 차원은 없는 shape `()`에서 오류가 납니다. 이때 `tolist()`는 수 하나를 반환하지만 `slots_of`는 여전히 리스트를 반환합니다.",
            lambda a: a.error and not a.args[0]["shape"],
            always=True,
        ),
        OUTSIDE_STORAGE,
    ],
)
def copy_into(target, source):
    return _copied(target, source)


def _try_reshape(answer, x, shape):
    from autograder.checks.own_library.contracts import tried

    return tried("reshape_view", answer, x, shape, memory="view")


def _to_reshape(draw):
    shape = any_shape(draw)
    old = draw.choice(((prod(shape),), (prod(shape[1:]), shape[0]), (*shape[::-1], 1)))
    return drawn(draw, old, CONTIGUOUS), shape


@checks.function(
    inputs=_to_reshape,
    examples=[
        (SHIFTED, (3, 2)),
        (NUMBER, (1, 1)),
        (laid([5, 6], (1,), (4,), 1), ()),
        (laid(range(10, 16), (2, 1), (1, 4)), (2,)),  # contiguous, as the 4 is never used
        (laid(range(6), (1, 2, 3), (6, 3, 1)), (3, 1, 2)),
        (laid(range(16), (16,), (1,)), (2, 2, 2, 2)),
    ],
    driver=_try_reshape,
    count=14,
    hints=[
        Text(
            "The old strides do not matter: the elements lie side by side, and only need cutting up anew.",
            "원래 스트라이드는 필요 없습니다. 원소가 빈틈없이 놓여 있으니 새로 나누기만 하면 됩니다.",
        ),
        Text(
            "One step along a dimension skips everything in the dimensions after it. Work from the last, whose stride is 1.",
            "어떤 차원에서 한 걸음 가면 그 뒤 차원들의 원소를 모두 건너뜁니다. 스트라이드가 1인 마지막 차원부터 계산하세요.",
        ),
    ],
    slips=[
        _offset_dropped(
            lambda x, shape: seen(x, shape=shape, strides=contiguous_strides(shape), offset=0)
        ),
        Slip(
            "column-major",
            Text(
                "Here the first dimension has stride 1. In row-major order the last one has.",
                "첫 차원의 스트라이드가 1이 되었습니다. 행 우선 순서에서는 마지막 차원이 1입니다.",
            ),
            gives=lambda x, shape: seen(
                x, shape=shape, strides=contiguous_strides(shape[::-1])[::-1]
            ),
            always=True,
        ),
        Slip(
            "own size counted",
            Text(
                "Each stride includes its own dimension's size. Multiply only the sizes after it.",
                "스트라이드에 자기 차원의 크기까지 곱했습니다. 그 뒤 차원들의 크기만 곱하세요.",
            ),
            gives=lambda x, shape: seen(
                x, shape=shape, strides=contiguous_strides((1, *shape))[:-1]
            ),
            always=True,
        ),
        foretold(
            "own size for the next",
            "Each stride grows by its own dimension's size. A step skips the dimensions after it, so multiply by the next one's.",
            "스트라이드에 자기 차원의 크기를 곱했습니다. 한 걸음에 건너뛰는 것은 뒤의 차원이므로 다음 차원의 크기를 곱하세요.",
            lambda x, shape: seen(x, shape=shape, strides=contiguous_strides((1, *shape[:-1]))),
        ),
        foretold(
            "strides in bytes",
            "These strides are eight times too long: NumPy counts them in bytes, and your tensors in slots.",
            "스트라이드가 8배로 커졌습니다. NumPy는 스트라이드를 바이트로 세지만, 직접 만든 텐서는 칸으로 셉니다.",
            lambda x, shape: seen(x, shape=shape, strides=np.zeros(shape).strides),
        ),
        foretold(
            "strides back to front",
            "These are the right strides, back to front. If you work from the last dimension, turn the list round at the end.",
            "스트라이드의 값은 맞지만 순서가 거꾸로입니다. 마지막 차원부터 계산했다면 끝에 리스트를 뒤집으세요.",
            lambda x, shape: seen(x, shape=shape, strides=contiguous_strides(shape)[::-1]),
        ),
        foretold(
            "next size only",
            "Each stride is only the next size. A step skips all the later dimensions, so multiply all their sizes.",
            "바로 다음 차원의 크기만 스트라이드로 썼습니다. 한 걸음에 뒤의 차원을 모두 건너뛰므로 그 크기를 전부 곱하세요.",
            lambda x, shape: seen(x, shape=shape, strides=(*shape, 1)[1:]),
        ),
        foretold(
            "strides of the old shape",
            "The strides come from the old shape. Work them out from the new `shape`.",
            "원래 shape으로 스트라이드를 구했습니다. 새 `shape`으로 계산하세요.",
            lambda x, shape: seen(
                x, shape=shape, strides=[prod(x["shape"][d + 1 :]) for d in range(len(shape))]
            ),
        ),
    ],
)
def reshape_view(x, shape):
    return shown(array_of(x).reshape(shape))


def _try_broadcast(answer, x, shape):
    from autograder.checks.own_library.contracts import tried

    return tried("broadcast_view", answer, x, shape, memory="view")


def _to_broadcast(draw):
    shape = any_shape(draw)
    if draw.turn((False, False, False, True)):  # nothing grows
        return drawn(draw, shape), (1,) * draw.randint(0, 2) + shape
    return drawn(draw, narrowed(draw, shape)), shape


def _new_dimensions_move(failed):
    """Whether the result is right only at position 0 of the new dimensions."""
    x, shape = failed.args
    first = (0,) * (len(shape) - len(x["shape"]))
    got, expected = (np.array(each["values"]) for each in (failed.got, failed.expected))
    return bool(first) and got.shape == shape and np.array_equal(got[first], expected[first])


def _lined_up_on_the_left(x, shape):
    kept = [s * (n > 1) for n, s in zip(x["shape"], x["strides"], strict=True)]
    return seen(x, shape=shape, strides=kept + [0] * (len(shape) - len(kept)))


@checks.function(
    inputs=_to_broadcast,
    examples=[
        (laid([7, 8, 9], (3, 1), (1, 1)), (2, 3, 2)),
        (laid([7, 8, 9], (2,), (1,), 1), (2, 2)),
        (NUMBER, (2,)),
        (laid([7, 8, 9], (1, 2, 1), (2, 1, 1)), (2, 2, 2)),
        (laid([7, 8, 9], (2, 1), (1, 1)), (2, 2, 2, 2)),
        (laid([7, 8, 9], (2,), (0,)), (2, 2)),  # it was broadcast before
        (laid([7, 8], (1,), (1,)), (1, 3)),
    ],
    driver=_try_broadcast,
    count=24,
    hints=[
        Text(
            "A step along a dimension that repeats must stay in the same slot. Which stride does that?",
            "값이 반복되는 차원에서는 한 걸음 가도 같은 칸에 머물러야 합니다. 스트라이드가 얼마면 그렇게 되나요?",
        ),
        Text(
            "Two kinds of dimension repeat: the new ones in front, and those whose size in `x` is 1.",
            "반복되는 차원은 두 종류입니다. 앞에 새로 붙는 차원과 `x`에서 크기가 1인 차원입니다.",
        ),
    ],
    slips=[
        _offset_dropped(lambda x, shape: _viewed(x, layout_of(x).expand(shape), offset=0)),
        Slip(
            "size 1 keeps its stride",
            Text(
                "A dimension of size 1 grew but kept its stride, so it walks on to other slots. It must stay in place.",
                "크기가 1인 차원을 늘리면서 스트라이드는 그대로 두어 다른 칸까지 읽습니다. 제자리에 머물러야 합니다.",
            ),
            gives=lambda x, shape: seen(
                x, shape=shape, strides=(0,) * (len(shape) - len(x["shape"])) + x["strides"]
            ),
            always=True,
        ),
        Slip(
            "lined up on the left",
            Text(
                "The new dimensions went to the end. Shapes line up from the right, so they go in front.",
                "새 차원을 뒤에 붙였습니다. shape은 오른쪽 끝을 맞추므로 새 차원은 앞에 붙습니다.",
            ),
            gives=_lined_up_on_the_left,
            always=True,
        ),
        noticed(
            "new dimensions move",
            "A new dimension has a stride other than 0, so it walks on to other slots. It only repeats `x`, and must stay in place.",
            "새 차원의 스트라이드가 0이 아니어서 다른 칸까지 읽습니다. 새 차원은 `x`를 반복할 뿐이므로 같은 칸에 머물러야 합니다.",
            _new_dimensions_move,
            always=True,
        ),
        confined(
            "not shifted",
            "It fails only when new dimensions come in front. Does each dimension of `x` keep its own stride, with the two shapes lined up from the right?",
            "앞에 새 차원이 붙을 때만 틀립니다. 두 shape의 오른쪽 끝을 맞췄을 때, `x`의 차원마다 자기 스트라이드가 그대로 붙어 있나요?",
            lambda x, shape: len(shape) > len(x["shape"]) > 0,
        ),
    ],
)
def broadcast_view(x, shape):
    return _viewed(x, layout_of(x).expand(shape))


# A function cannot cross to the student's process, but its formula can.
_FORMULAS = {
    "a - b": np.subtract,
    "a + b": np.add,
    "a / 4 - b": lambda a, b: a / 4 - b,
    "max(a, b)": np.maximum,
    "a > b": lambda a, b: np.greater(a, b) * 1.0,
    "a / 4 if a > b else 0": lambda a, b: np.where(a > b, a / 4, 0),
}


def _try_pairs(answer, f, a, b):
    from autograder.checks.own_library.contracts import tried

    return tried("map_pairs", answer, eval(f"lambda a, b: {f}"), a, b, memory="new")


def _to_pair(draw):
    f, shape = draw.turn(("a / 4 - b", "max(a, b)", "a - b")), any_shape(draw, most=12)
    kind = draw.turn(
        ("equal", "a grows", "b grows", "both grow", "one storage", "both grow", "a grows")
    )
    if kind == "one storage":
        return f, *on_one_storage(draw, shape)
    grow = (kind in ("a grows", "both grow"), kind in ("b grows", "both grow"))
    return f, *(drawn(draw, narrowed(draw, shape) if each else shape) for each in grow)


def _grows(x, a, b):
    return x["shape"] != np.broadcast_shapes(a["shape"], b["shape"])


def _paired(f, a, b):
    return np.asarray(_FORMULAS[f](*map(array_of, apart(a, b))))


@checks.function(
    inputs=_to_pair,
    examples=[
        ("a - b", laid([10, 20], (2, 1), (1, 1)), laid([1, 2, 3], (3,), (1,))),
        ("a / 4 - b", TURNED, TURNED),
        ("a / 4 - b", NUMBER, NUMBER),
        ("a - b", laid([1, 2, 3], (3,), (1,)), laid([10, 20], (2, 1), (1, 1))),
        ("a - b", laid([10, 20], (2, 1), (1, 1)), laid([1, 2], (2,), (1,))),
        ("a - b", laid(range(4), (2, 2), (2, 1)), laid([10, 20, 30, 40], (2, 2), (1, 2))),
        ("a - b", NUMBER, MATRIX),
        ("a - b", MATRIX, NUMBER),
        ("a - b", laid([1, 2, 3], (3,), (1,)), laid([5], (1, 1), (1, 1))),
        ("a - b", *_beside(laid([1, 2, 4, 8], (3,), (1,), 1), offset=0)),
        (
            "a / 4 if a > b else 0",
            laid([1, 7], (2,), (1,)),
            laid([2, 3], (2,), (1,)),
        ),  # an int first
        ("a > b", laid([1, 7], (2,), (1,)), laid([2, 3], (2,), (1,))),
    ],
    driver=_try_pairs,
    count=21,
    hints=[
        Text(
            "Once both are broadcast to the result's shape, their lists of slots are equally long and match place by place.",
            "두 텐서를 결과의 shape으로 브로드캐스팅하고 나면, 칸 리스트의 길이가 같아지고 같은 순번끼리 짝이 맞습니다.",
        ),
        Text(
            "Collect the results in a flat list. `tensor` gives it a storage, and `.view` a shape.",
            "결과를 1차원 리스트에 모으세요. `tensor`로 스토리지를 만들고 `.view`로 shape을 정하면 됩니다.",
        ),
    ],
    slips=[
        Slip(
            "operands swapped",
            Text(
                "`f` got its two numbers in the other order. The one from `a` comes first.",
                "`f`에 두 수를 거꾸로 넘겼습니다. `a`의 원소가 먼저입니다.",
            ),
            gives=lambda f, a, b: shown(_paired(f, b, a)),
            always=True,
        ),
        Slip(
            "fractions cut",
            Text(
                "The fractions were cut off, so the new storage holds integers. Make it of floats.",
                "소수 부분이 잘렸습니다. 새 스토리지가 정수형이기 때문입니다. 실수형으로 만드세요.",
            ),
            gives=lambda f, a, b: shown(np.trunc(_paired(f, a, b))),
            always=True,
        ),
        Slip(
            "shape of one input",
            Text(
                "The result has the shape of one input. Both may have to grow: `(2, 1)` with `(3,)` gives `(2, 3)`.",
                "결과의 shape이 한쪽 입력과 같습니다. 양쪽이 모두 늘어날 수도 있습니다. `(2, 1)`과 `(3,)`의 결과는 `(2, 3)`입니다.",
            ),
            when=lambda a: (
                a.expected["shape"] != a.got["shape"] in [x["shape"] for x in a.args[1:]]
            ),
        ),
        Slip(
            "f given arrays",
            Text(
                "`f` got whole arrays, but it takes two numbers. Call it once for each element.",
                "`f`에 배열을 통째로 넘겼습니다. `f`는 수 두 개를 받으므로 원소마다 한 번씩 호출하세요.",
            ),
            when=lambda a: "truth value of an array" in a.error,
        ),
        foretold(
            "left flat",
            "The numbers are right, but they are still in one flat row. Give them the broadcast shape.",
            "값은 맞지만 아직 한 줄로 늘어서 있습니다. 브로드캐스팅한 shape으로 바꾸세요.",
            lambda f, a, b: shown(_paired(f, a, b).ravel()),
        ),
        foretold(
            "slots for values",
            "`f` got the numbers of the slots. Give it the values that are in them.",
            "`f`에 칸 번호를 넘겼습니다. 그 칸에 든 값을 넘기세요.",
            lambda f, *pair: shown(_paired(f, *(x | {"storage": range(99)} for x in pair))),
        ),
        confined(
            "a not broadcast",
            "It fails only when `a` has to grow. Is `a` broadcast too, and does the result have a new slot for every element?",
            "`a`가 늘어나야 할 때만 틀립니다. `a`도 브로드캐스팅했나요? 결과의 원소마다 새 칸이 하나씩 있나요?",
            lambda f, a, b: _grows(a, a, b),
        ),
        confined(
            "b not broadcast",
            "It fails only when `b` has to grow. Is `b` broadcast too, and does the result have a new slot for every element?",
            "`b`가 늘어나야 할 때만 틀립니다. `b`도 브로드캐스팅했나요? 결과의 원소마다 새 칸이 하나씩 있나요?",
            lambda f, a, b: _grows(b, a, b),
        ),
        noticed(
            "not broadcast",
            "The number of results does not fit the shape. There must be one for each pair of slots, once both inputs are broadcast. A storage may have more slots than that, or fewer.",
            "결과의 개수가 shape과 맞지 않습니다. 두 입력을 브로드캐스팅한 뒤의 칸 한 쌍마다 결과가 하나씩 나와야 합니다. 스토리지의 칸 수는 그보다 많을 수도, 적을 수도 있습니다.",
            lambda a: "cannot hold" in a.error,
        ),
        noticed(
            "f given lists",
            "`f` got whole rows. `tolist()` is nested; `slots_of` goes through single elements.",
            "`f`에 행을 통째로 넘겼습니다. `tolist()`는 중첩 리스트입니다. 원소를 하나씩 돌려면 `slots_of`를 쓰세요.",
            lambda a: "'list' and" in a.error,
        ),
        noticed(
            "results misread",
            "The numbers are among the right ones, but not in the right places. Go through both inputs in row-major order, and give the result fresh row-major strides.",
            "값은 정답에 있는 것들이지만 자리가 다릅니다. 두 입력을 모두 행 우선 순서로 돌고, 결과에는 행 우선 스트라이드를 새로 주세요.",
            lambda a: np.isin(a.got["values"], a.expected["values"]).all(),
            always=True,
        ),
        OUTSIDE_STORAGE,
    ],
)
def map_pairs(f, a, b):
    return shown(_paired(f, a, b))


def _try_reduce(answer, f, x, dim):
    from autograder.checks.own_library.contracts import tried

    return tried("reduce_dim", answer, eval(f"lambda a, b: {f}"), x, dim, memory="new")


def _to_reduce(draw):
    shape = any_shape(draw, most=16)
    return draw.turn(("a + b", "max(a, b)")), drawn(draw, shape), draw.randrange(len(shape))


def _reduced(f, x, dim, keepdims=True, **options):
    return np.asarray(_FORMULAS[f].reduce(array_of(x), dim, keepdims=keepdims, **options))


@checks.function(
    inputs=_to_reduce,
    examples=[
        ("a + b", laid([1, 2, 3, 4, 5, 6], (2, 3), (3, 1)), 1),
        ("max(a, b)", laid([-4, -2, -7], (3,), (1,)), 0),
        ("a + b", laid([1, 2], (1, 2), (2, 1)), 0),
        *(("a + b", laid(range(12), (2, 2, 3), (6, 3, 1)), dim) for dim in range(3)),
        ("a + b", laid([0.5, 1, 2, 4, 8.25], (5,), (1,)), 0),
        ("a + b", laid([1, 2, 3], (1, 3), (3, 1)), 1),
        ("a + b", laid([1, 2], (2, 3), (1, 0)), 1),
        ("max(a, b)", laid([0, -2, -3], (3,), (1,)), 0),
        ("max(a, b)", laid([-3e12, -2e12], (2,), (1,)), 0),
    ],
    driver=_try_reduce,
    count=14,
    hints=[
        Text(
            "Cut `x` along `dim` into slices of thickness 1. Each already has the result's shape.",
            "`x`를 `dim` 방향으로 두께 1씩 잘라 보세요. 조각 하나하나가 이미 결과와 shape이 같습니다.",
        ),
        Text(
            "Start from a copy of the first slice, and combine it with each of the others. You have a piece that combines two tensors.",
            "첫 조각의 복사본에서 시작해 나머지 조각을 하나씩 합치세요. 두 텐서를 합치는 부품은 이미 만들었습니다.",
        ),
    ],
    slips=[
        Slip(
            "starts from zero",
            Text(
                "Starting from 0 suits a sum, but the largest of negative numbers is not 0. Start from the first element.",
                "0에서 시작하면 합은 맞지만, 음수들의 최댓값은 0이 아닙니다. 첫 원소에서 시작하세요.",
            ),
            gives=lambda f, x, dim: shown(_reduced(f, x, dim, initial=0)),
            always=True,
        ),
        Slip(
            "dimension dropped",
            Text(
                "The numbers are right, but `dim` must stay, with size 1.",
                "값은 맞습니다. 다만 `dim` 차원을 크기 1로 남겨야 합니다.",
            ),
            gives=lambda f, x, dim: shown(_reduced(f, x, dim, False)),
            always=True,
        ),
        Slip(
            "first counted twice",
            Text(
                "The first element went in twice: once as the start, and once in the loop.",
                "첫 원소가 두 번 들어갔습니다. 시작값으로 한 번, 반복문에서 또 한 번입니다.",
            ),
            gives=lambda f, x, dim: shown(
                _FORMULAS[f](_reduced(f, x, dim), array_of(x).take([0], dim))
            ),
            always=True,
        ),
        foretold(
            "always adds",
            "That adds, whatever `f` is. Combine with `f`.",
            "`f`가 무엇이든 더하기만 합니다. `f`로 합치세요.",
            lambda f, x, dim: shown(_reduced("a + b", x, dim)),
        ),
        noticed(
            "f given tensors",
            "`f` takes two numbers, and got two tensors. `map_pairs` applies it element by element.",
            "`f`는 수 두 개를 받는데 텐서를 넘겼습니다. `map_pairs`를 쓰면 원소마다 적용됩니다.",
            lambda a: "between instances of 'Tensor'" in a.error,
        ),
        foretold(
            "last left out",
            "The last element along `dim` is left out, so the loop ends too soon. Look at the end of its `range`, and see that `return` comes after the loop.",
            "`dim` 방향의 마지막 원소가 빠졌습니다. 반복문이 너무 일찍 끝납니다. `range`의 끝 값이 맞는지, `return`이 반복문 밖에 있는지 확인하세요.",
            lambda f, x, dim: shown(
                _FORMULAS[f].reduce(np.delete(array_of(x), -1, dim), dim, keepdims=True)
            ),
        ),
        noticed(
            "f is plain",
            "`f` is a plain function of two numbers, with no methods. Write the loop yourself.",
            "`f`는 수 두 개를 받는 평범한 함수여서 메소드가 없습니다. 반복문을 직접 작성하세요.",
            lambda a: "'function' object has no attribute" in a.error,
        ),
        noticed(
            "results out of order",
            "The numbers are right, but not their places. The other dimensions must keep their order, and the result is filled in row-major order.",
            "값은 맞지만 자리가 다릅니다. 나머지 차원의 순서는 그대로여야 하고, 결과는 행 우선 순서로 채워야 합니다.",
            lambda a: sorted(np.ravel(a.got["values"])) == sorted(np.ravel(a.expected["values"])),
            always=True,
        ),
        confined(
            "last dimension only",
            "It is right only along the last dimension. Along any other, the elements to combine are not next to each other in row-major order.",
            "마지막 차원을 축소할 때만 맞습니다. 다른 차원에서는 합칠 원소들이 행 우선 순서로 이웃해 있지 않습니다.",
            lambda f, x, dim: x["shape"][dim] > 1 and prod(x["shape"][dim + 1 :]) > 1,
        ),
        confined(
            "first dimension only",
            "It is right only along dimension 0. Use `dim` wherever you cut or index `x`.",
            "0번 차원을 축소할 때만 맞습니다. `x`를 자르거나 인덱싱하는 곳마다 `dim`을 쓰세요.",
            lambda f, x, dim: dim > 0,
        ),
    ],
)
def reduce_dim(f, x, dim):
    return shown(_reduced(f, x, dim))


def _try_product(answer, a, b):
    from autograder.checks.own_library.contracts import tried

    return tried("matrix_product", answer, a, b, memory="new")


def _is_misaligned(failed):
    if failed.error:
        return "broadcast" in failed.error
    a, b = map(array_of, failed.args)
    if not a.shape == b.shape == a.shape[::-1]:  # otherwise, dimensions that do not meet raise
        return False
    places = set(np.ndindex(3, 3)) - {(2, 0)}  # for the new dimensions; only (2, 0) is right
    spreads = [(np.expand_dims(a, i), np.expand_dims(b, j)) for i, j in places]
    return any(failed.got == shown((p * q).sum(d)) for p, q in spreads for d in range(3))


def _to_multiply(draw):
    batches = [
        ((), ()),
        ((2,), ()),
        ((2,), (2,)),
        ((2, 1), (2,)),
        ((), (2,)),
        ((1,), ()),
        ((1,), (2,)),
    ]
    (left, right), (n, k, m) = draw.turn(batches), any_shape(draw, 3, 12)
    return drawn(draw, (*left, n, k)), drawn(draw, (*right, k, m))


@checks.function(
    inputs=_to_multiply,
    examples=[
        (laid([1, 2, 3, 4], (2, 2), (2, 1)), laid([1, 10, 0, 100], (2, 2), (2, 1))),
        (laid([1, 2], (1, 2), (2, 1)), MATRIX),
        (laid([0.5, 3], (2, 1), (1, 1)), laid([5], (1, 1), (1, 1))),
        (laid([1, 2], (1, 1, 2), (2, 2, 1)), laid([1, 10, 3, 100], (2, 2, 1), (2, 1, 1))),
    ],
    driver=_try_product,
    count=7,
    hints=[
        Text(
            "Make a tensor of shape `(..., N, K, M)` that holds every product, and then add along `K`.",
            "모든 곱이 들어 있는 `(..., N, K, M)` 텐서를 만든 다음 `K` 방향으로 더하세요.",
        ),
        Text(
            "`a` lacks the `M` dimension, and `b` lacks `N`. Count from the end, so that batch dimensions do not matter.",
            "`a`에는 `M` 차원이, `b`에는 `N` 차원이 없습니다. 차원 번호를 끝에서부터 세면 배치 차원이 있어도 상관없습니다.",
        ),
    ],
    slips=[
        Slip(
            "matrices only",
            Text(
                "It works for matrices, but not with batch dimensions in front. Both `a` and `b` need a new dimension, and every dimension must be counted from the end.",
                "행렬에서는 맞지만 앞에 배치 차원이 붙으면 틀립니다. `a`와 `b` 모두에 새 차원을 넣어야 하고, 차원 번호는 전부 끝에서부터 세어야 합니다.",
            ),
            only=lambda a, b: max(len(a["shape"]), len(b["shape"])) > 2,
        ),
        confined(
            "batch of b",
            "It fails only when `b` has batch dimensions. They must line up with those of `a`, in front of `N`, and the result has the batch dimensions of both.",
            "`b`에 배치 차원이 있을 때만 틀립니다. 그 차원은 `N`의 자리 앞에서 `a`의 배치 차원과 맞춰져야 하고, 결과에는 양쪽의 배치 차원이 모두 남아야 합니다.",
            lambda a, b: len(b["shape"]) > 2,
        ),
        Slip(
            "summed along M",
            Text(
                "The products are added along the last dimension, `M`. Add along `K`, which the two share.",
                "곱을 마지막 차원인 `M` 방향으로 더했습니다. 두 텐서에 공통인 `K` 방향으로 더하세요.",
            ),
            gives=lambda a, b: shown(np.einsum("...nk,...km->...nk", array_of(a), array_of(b))),
            always=True,
        ),
        noticed(
            "K not lined up",
            "The `K` dimensions of `a` and `b` do not meet. Write the two shapes one above the other, as they are when you multiply: `N`, `K` and `M` must each have a place of their own, the same in both.",
            "`a`와 `b`의 `K` 차원이 서로 어긋났습니다. 곱하는 순간의 두 shape을 위아래로 적어 보세요. `N`, `K`, `M`의 자리가 양쪽에서 같아야 합니다.",
            _is_misaligned,
        ),
    ],
)
def matrix_product(a, b):
    return shown(array_of(a) @ array_of(b))


def _try_match(answer, images, means):
    from autograder.checks.own_library.bench import milestone
    from autograder.checks.own_library.contracts import called

    return milestone(
        "match_digits", answer, lambda lib: called(lib, answer, [images, means], "new")
    )


def _names_rows_of(failed, length):
    """Whether the error names a shape with one row of this length for each image."""
    count = failed.args[0]["shape"][0]
    return f"({count},{length})" in failed.error.replace(" ", "")


def _scores(images, means, share=0.5):
    pixels, means = array_of(images).reshape(images["shape"][0], -1), array_of(means)
    return shown(np.array([[np.dot(p - share * m, m) for m in means] for p in pixels]))


@checks.function(
    inputs=lambda draw: tuple(
        drawn(draw, each, [draw.turn(("permuted", "cropped"))]) for each in ((2, 2, 2), (3, 4))
    ),
    examples=[
        (laid([3, 1], (1, 1, 2), (2, 2, 1)), laid([2, 0, 0, 4], (2, 2), (2, 1))),
        (laid([3, 1, 0, 2, 5, 4], (2, 3, 1), (3, 1, 1)), laid([2, 0, 1, 1, 4, 3], (2, 3), (3, 1))),
        (laid([3, 0.5], (1, 2, 1), (2, 1, 1)), laid([0, 0, 1, 2], (2, 2), (2, 1))),
    ],
    driver=_try_match,
    count=2,
    hints=[
        Text(
            "Flatten each image to a row. The first term for all pairs is then one matrix product.",
            "이미지를 하나씩 행으로 펴세요. 그러면 첫째 항은 행렬 곱 한 번으로 모두 구할 수 있습니다.",
        ),
        Text(
            "The second term has one number for each digit, shape `(K,)`, and broadcasts over the images.",
            "둘째 항은 숫자마다 값이 하나이므로 shape이 `(K,)`이고, 모든 이미지에 브로드캐스팅됩니다.",
        ),
    ],
    slips=[
        Slip(
            "second term off",
            Text(
                "The first term is right. From it, take away half of the sum of the squares.",
                "첫째 항은 맞습니다. 여기에서 제곱의 합의 절반을 빼야 합니다.",
            ),
            when=lambda a: a.got in [_scores(*a.args, s) for s in (0, 1, -0.5)],
        ),
        noticed(
            "means not transposed",
            "The inner sizes differ. `means` has one row for each digit, so it must be turned before `@`.",
            "맞닿는 크기가 다릅니다. `means`는 숫자마다 행이 하나이므로 `@` 앞에서 전치해야 합니다.",
            lambda a: (
                "cannot be multiplied" in a.error and _names_rows_of(a, a.args[1]["shape"][1])
            ),
        ),
        noticed(
            "second term a column",
            "The second term is a column, `(K, 1)`, so it lines up with the images. It must be a row: sum without `keepdim`.",
            "둘째 항이 `(K, 1)` shape의 열이어서 이미지 쪽 차원에 맞춰집니다. 행이어야 하므로 `keepdim` 없이 더하세요.",
            lambda a: (
                a.got
                == shown(
                    np.array(_scores(*a.args, 0)["values"])
                    - np.square(array_of(a.args[1])).sum(1, keepdims=True) / 2
                )
            ),
        ),
        noticed(
            "one sum for all",
            "The squares of all the means went into one sum. Sum the squares along each row of `means` separately.",
            "제곱의 합을 평균 전체에 대해 한꺼번에 구했습니다. `means`의 행마다 따로 더하세요.",
            lambda a: np.allclose(
                np.array(_scores(*a.args, 0)["values"]) - a.got["values"],
                np.square(array_of(a.args[1])).sum() / 2,
            ),
        ),
        noticed(
            "square of the sum",
            "Each mean was summed and then squared. Square its elements first, and then sum them.",
            "평균 이미지의 원소를 먼저 더한 뒤에 제곱했습니다. 원소마다 제곱한 다음에 더하세요.",
            lambda a: np.allclose(
                np.array(_scores(*a.args, 0)["values"]) - a.got["values"],
                array_of(a.args[1]).sum(1) ** 2 / 2,
            ),
        ),
        noticed(
            "terms do not fit",
            "The two terms do not broadcast. The second needs one number for each row of `means`.",
            "두 항이 브로드캐스팅되지 않습니다. 둘째 항은 `means`의 행마다 값이 하나여야 합니다.",
            lambda a: "broadcast" in a.error and _names_rows_of(a, a.args[1]["shape"][0]),
        ),
    ],
)
def match_digits(images, means):
    return _scores(images, means)


def _try_array(answer, x, dtype):
    from autograder.checks.own_library.bench import around
    from autograder.checks.own_library.contracts import built, unchanged

    with around("as_array", answer) as library, unchanged(x := built(library, x, dtype)):
        array = answer(x)
    if not isinstance(array, np.ndarray):
        return array
    # Wrong strides may lead anywhere in memory, so no element is read.
    if not np.may_share_memory(array, x.storage) or not array.flags.writeable:
        return {"writes reach the storage": False}
    return {
        "writes reach the storage": True,
        "dtype": array.dtype.name,
        "shape": array.shape,
        "strides in bytes": [s for n, s in zip(array.shape, array.strides, strict=True) if n > 1],
        "first byte": array.ctypes.data - x.storage.ctypes.data,
    }


def _in_bytes(x, dtype, step=None, start=None):
    width = np.dtype(dtype).itemsize
    moving = (s for n, s in zip(x["shape"], x["strides"], strict=True) if n > 1)
    return {
        "writes reach the storage": True,
        "dtype": dtype,
        "shape": x["shape"],
        "strides in bytes": [s * (step or width) for s in moving],
        "first byte": x["offset"] * width if start is None else start,
    }


@checks.function(
    inputs=lambda draw: (
        drawn(draw, any_shape(draw)),
        draw.turn(("float64", "float32", "float64")),
    ),
    examples=[
        (TURNED, "float64"),
        (laid(range(3), (2, 3), (0, 1)), "float32"),
        (NUMBER, "float64"),
        (laid(range(12), (3, 2, 2), (2, 6, 1)), "float64"),
    ],
    driver=_try_array,
    count=18,
    hints=[
        Text(
            "`as_strided` has no offset. But a slice of the storage is a view that starts wherever you like.",
            "`as_strided`에는 오프셋 인자가 없습니다. 하지만 스토리지를 슬라이싱하면 원하는 칸에서 시작하는 뷰가 됩니다.",
        ),
        Text(
            "Multiply each stride by the number of bytes in one slot.",
            "스트라이드마다 한 칸의 바이트 수를 곱하세요.",
        ),
    ],
    slips=[
        Slip(
            "a copy",
            Text(
                "A write to this array would not reach the storage. `np.array` copies, and so does indexing with a list or with one integer. A slice does not.",
                "이 배열에 값을 써도 스토리지에는 반영되지 않습니다. `np.array`도, 리스트나 정수 하나로 하는 인덱싱도 값을 복사합니다. 슬라이싱은 복사하지 않습니다.",
            ),
            when=lambda a: not a.got["writes reach the storage"],
        ),
        _offset_dropped(lambda x, dtype: _in_bytes(x, dtype, start=0)),
        Slip(
            "strides in slots",
            Text(
                "NumPy counts strides in bytes, and yours are in slots.",
                "NumPy는 스트라이드를 바이트로 셉니다. 지금은 칸 수를 그대로 넘겼습니다.",
            ),
            gives=lambda x, dtype: _in_bytes(x, dtype, step=1),
            always=True,
        ),
        Slip(
            "always eight bytes",
            Text(
                "A slot of `float32` has 4 bytes. Ask the storage for its `itemsize`.",
                "`float32`의 한 칸은 4바이트입니다. 스토리지의 `itemsize`를 쓰세요.",
            ),
            gives=lambda x, dtype: _in_bytes(x, dtype, step=8),
            always=True,
        ),
        noticed(
            "tuple repeated",
            "A tuple times a number repeats the tuple. Multiply each stride.",
            "튜플에 수를 곱하면 튜플이 반복됩니다. 스트라이드를 하나씩 곱하세요.",
            lambda a: "mismatch in length" in a.error,
        ),
        noticed(
            "wrong start",
            "The array starts at the wrong element. A slice of the storage counts slots, as `x.offset` does, and not bytes.",
            "배열이 엉뚱한 원소에서 시작합니다. 스토리지를 슬라이싱할 때의 단위는 바이트가 아니라 `x.offset`과 같은 칸입니다.",
            lambda a: a.got["first byte"] != a.expected["first byte"],
        ),
        foretold(
            "strides ignored",
            "This array is row-major, whatever the strides of `x` are. Give NumPy those strides.",
            "`x`의 스트라이드와 상관없이 행 우선 순서로 읽는 배열입니다. NumPy에 `x`의 스트라이드를 넘기세요.",
            lambda x, dtype: _in_bytes(x | {"strides": contiguous_strides(x["shape"])}, dtype),
        ),
    ],
)
def as_array(x, dtype):
    return _in_bytes(x, dtype)
