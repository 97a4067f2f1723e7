from itertools import pairwise, product
from math import prod

import mytorch as torch
from autograder.checks.define import ALL_DTYPES, Checks, Slip, Text, plain_python
from mytorch.layout import Layout, contiguous_strides

checks = Checks()

_X = torch.tensor([[10, 11, 12, 13], [20, 21, 22, 23], [30, 31, 32, 33]])
_CUBE = torch.stack([_X, _X + 40])
_PART = _X[1:, 1::2]

_OFFSET_FORGOTTEN = Text(
    "You started from slot 0, but the first element of this tensor is somewhere else.",
    "0번 칸에서 출발했습니다. 이 텐서의 첫 원소는 다른 칸에 있습니다.",
)
_METHOD_NOT_CALLED = Text(
    "`stride` and `storage_offset` are methods, so they need round brackets: `x.stride(0)`, `x.storage_offset()`.",
    "`stride`와 `storage_offset`은 메소드이므로 `x.stride(0)`, `x.storage_offset()`처럼 소괄호를 붙여 호출해야 합니다.",
)
_STRIDES_FROM_SHAPE = Text(
    "You worked out the steps from the shape, which holds for a new tensor but not for every view. Ask the tensor for its strides.",
    "걸음의 폭을 shape에서 계산했습니다. 새로 만든 텐서라면 맞지만 뷰에서는 다를 수 있으니, 텐서의 스트라이드를 직접 확인하세요.",
)


@checks.prediction(
    hints=[
        Text(
            "Picture the rows laid end to end. How many slots is it from the start of one row to the start of the next?",
            "행을 한 줄로 이어 붙였다고 생각해 보세요. 한 행의 시작에서 다음 행의 시작까지는 몇 칸인가요?",
        ),
        Text(
            "In the diagram of `cube`, how can you get the 12 and the 4 from the shape (2, 3, 4)?",
            "`cube` 그림의 스트라이드 12와 4는 shape (2, 3, 4)에서 어떻게 나온 수일까요?",
        ),
    ],
    slips=[
        Slip(
            "dtype changes strides",
            Text(
                "Two of these differ only in dtype. That changes how wide a slot is. What does a stride count?",
                "두 텐서는 자료형만 다릅니다. 자료형이 바뀌면 한 칸의 크기가 달라집니다. 스트라이드의 단위는 무엇이었나요?",
            ),
            when=lambda a: (
                a.got["torch.zeros(5, 2)"] != a.got["torch.zeros(5, 2, dtype=torch.float64)"]
            ),
        ),
        Slip(
            "own size as the stride",
            Text(
                "A step down skips one row. Is that the number of rows, or the length of a row?",
                "아래로 한 걸음 가면 행 하나를 건너뜁니다. 그 거리는 행의 개수일까요, 한 행의 길이일까요?",
            ),
            when=lambda a: a.got["torch.zeros(5, 2)"] == (5, 1),
        ),
        Slip(
            "only the next size",
            Text(
                "With three dimensions, a step along the first skips a whole matrix. How many elements is that?",
                "3차원 텐서에서 0번 차원으로 한 걸음 가면 행렬 하나를 통째로 건너뜁니다. 그 행렬의 원소는 몇 개인가요?",
            ),
            when=lambda a: a.got["torch.zeros(4, 2, 5)"] == (2, 5, 1),
        ),
    ],
)
def predict_fresh_strides():
    return {
        "torch.zeros(7)": torch.zeros(7).stride(),
        "torch.zeros(5, 2)": torch.zeros(5, 2).stride(),
        "torch.zeros(4, 2, 5)": torch.zeros(4, 2, 5).stride(),
        "torch.zeros(5, 2, dtype=torch.float64)": torch.zeros(5, 2, dtype=torch.float64).stride(),
    }


@checks.prediction(
    hints=[
        Text(
            "Write out the storage of `m` first. What is the least that PyTorch could do to get `y` from it?",
            "먼저 `m`의 스토리지를 적어 보세요. 여기서 `y`를 얻으려면 PyTorch가 최소한 무엇을 해야 할까요?",
        ),
        Text(
            "In `y`, a step down goes from 10 to 11, and a step right from 10 to 20. How far apart are their slots?",
            "`y`에서 아래로 가면 10이 11이 되고, 오른쪽으로 가면 10이 20이 됩니다. 각각 몇 칸 떨어져 있나요?",
        ),
    ],
    slips=[
        Slip(
            "transpose moves data",
            Text(
                "That is the storage of a new tensor typed in with the values of `y`. It would mean moving the numbers, which is slow for a large matrix. Does `t()` need to?",
                "`y`의 값을 직접 입력해서 새 텐서를 만들면 스토리지가 그렇게 됩니다. 그러려면 숫자를 옮겨야 하고, 큰 행렬에서는 오래 걸립니다. `t()`가 꼭 그래야 할까요?",
            ),
            when=lambda a: a.got["storage of y"] == (10, 20, 11, 21, 12, 22),
        ),
        Slip(
            "strides do not fit the storage",
            Text(
                "Try your strides on your storage. From the 10, does one step down reach the 11, and one step right the 20?",
                "적은 스트라이드로 스토리지를 직접 읽어 보세요. 10에서 아래로 한 걸음 가면 11이, 오른쪽으로 한 걸음 가면 20이 나오나요?",
            ),
            when=lambda a: a.got["storage of y"] == a.expected["storage of y"],
        ),
    ],
)
def predict_under_transpose():
    y = torch.tensor([[10, 11, 12], [20, 21, 22]]).t()
    return {"storage of y": y.as_strided((6,), (1,), 0).tolist(), "y.stride()": y.stride()}


def _tensor_and_index(draw, ndim):
    x = draw.tensor(draw.shape(ndim, 2, 3 if ndim > 2 else 5), ALL_DTYPES)
    return x, tuple(draw.randrange(size) for size in x.shape)


def _slot(x, index):
    return Layout(tuple(x.shape), x.stride(), x.storage_offset()).address(index)


def _slot_by_shape(x, index):
    return Layout(tuple(x.shape), contiguous_strides(x.shape)).address(index)


@checks.function(
    inputs=lambda draw: _tensor_and_index(draw, draw.turn((2, 3, 1, 4))),
    examples=[(_CUBE, (1, 0, 3)), (_PART, (1, 0)), (_X.t(), (3, 1))],
    hints=[
        Text(
            "The formula needs two things from the tensor. Which methods gave them above?",
            "공식에 넣으려면 텐서에서 두 가지를 알아내야 합니다. 앞에서 어떤 메소드를 썼나요?",
        ),
        Text(
            "There is one term for each dimension, however many there are. `zip` pairs each index with its stride.",
            "차원이 몇 개이든 차원마다 항이 하나씩 생깁니다. `zip`을 쓰면 인덱스와 스트라이드를 짝지을 수 있습니다.",
        ),
    ],
    slips=[
        Slip("method not called", _METHOD_NOT_CALLED, when=lambda a: "'method'" in a.error),
        Slip(
            "offset forgotten",
            _OFFSET_FORGOTTEN,
            gives=lambda x, index: _slot(x, index) - x.storage_offset(),
        ),
        Slip(
            "strides from the shape",
            _STRIDES_FROM_SHAPE,
            when=lambda a: a.got - _slot_by_shape(*a.args) in (0, a.args[0].storage_offset()),
        ),
        Slip(
            "value for the slot",
            Text(
                "That is the element's value. Return the number of its slot.",
                "원소의 값을 반환했습니다. 그 값이 들어 있는 칸의 번호를 반환하세요.",
            ),
            gives=lambda x, index: x[index].item(),
        ),
        Slip(
            "two dimensions assumed",
            Text(
                "This tensor is not a matrix. The formula has one term for each dimension, however many there are.",
                "이 텐서는 행렬이 아닙니다. 공식의 항은 차원이 몇 개이든 차원마다 하나씩입니다.",
            ),
            when=lambda a: (
                a.args[0].ndim != 2 and (a.error.startswith("IndexError") or "to unpack" in a.error)
            ),
        ),
    ],
)
def slot_of(x, index):
    return _slot(x, index)


@checks.prediction(
    hints=[
        Text(
            "Copy out `w`, with each value replaced by the number of its slot.",
            "`w`의 값을 하나하나 그 값이 든 칸의 번호로 바꾸어 적어 보세요.",
        ),
        Text(
            "In that grid, where do you start? What does a step down add, and a step to the right?",
            "그렇게 적은 격자의 첫 번호는 무엇인가요? 아래로 한 걸음, 오른쪽으로 한 걸음 가면 각각 얼마나 커지나요?",
        ),
    ],
    slips=[
        Slip(
            "strides swapped",
            Text(
                "The first stride belongs to the first index. Which way do you move in the grid when that index grows?",
                "첫 번째 스트라이드는 첫 번째 인덱스와 짝을 이룹니다. 그 인덱스가 커지면 격자에서 어느 쪽으로 움직이나요?",
            ),
            when=lambda a: a.got["strides"] == (5, 2),
        ),
        Slip(
            "strides of a new tensor",
            Text(
                "A new tensor of that shape would have those strides. Are 14 and 89 neighbours in this storage?",
                "같은 shape의 텐서를 새로 만들면 그런 스트라이드가 나옵니다. 이 스토리지에서 14와 89가 이웃해 있나요?",
            ),
            when=lambda a: a.got["strides"] == (2, 1),
        ),
        Slip(
            "slots for steps",
            Text(
                "Those are the slots where the steps land. A stride is the length of the step.",
                "한 걸음 가서 도착한 칸의 번호를 적었습니다. 스트라이드는 걸음의 폭입니다.",
            ),
            when=lambda a: a.got["strides"] == (3, 6),
        ),
        Slip(
            "values for slots",
            Text(
                "You used the values. Strides and the offset count slots, so look up the slot of each value first.",
                "값을 가지고 계산했습니다. 스트라이드와 오프셋의 단위는 칸이므로, 먼저 각 값이 몇 번 칸에 있는지 찾으세요.",
            ),
            when=lambda a: a.got["offset"] == 14 or a.got["strides"] == (78, 75),
        ),
    ],
)
def predict_pictured_layout():
    storage = [31, 14, 15, 92, 65, 35, 89, 79, 32, 38, 46, 26]
    pictured = [[14, 89], [92, 32], [35, 46]]
    strides, offset = recover_layout([[storage.index(v) for v in row] for row in pictured])
    w = torch.tensor(storage).as_strided((3, 2), strides, offset)
    assert w.tolist() == pictured
    return {"shape": w.shape, "strides": w.stride(), "offset": w.storage_offset()}


def _grid_of_slots(draw):
    rows, columns = draw.shape(2, 2, 4)
    layout = Layout((rows, columns), tuple(draw.sample(range(7), 2)), draw.randint(0, 5))
    slots = [[layout.address((i, j)) for j in range(columns)] for i in range(rows)]
    if draw.number % 3 == 2:
        slots[draw.randrange(rows)][draw.randrange(columns)] += draw.randint(1, 3)
    return (slots,)


@checks.function(
    inputs=_grid_of_slots,
    examples=[
        ([[5, 7], [9, 11]],),
        ([[0, 1, 2], [3, 4, 6]],),
        ([[2, 3, 4], [2, 3, 4]],),
        ([[0, 1, 2], [3, 5, 5], [6, 7, 8]],),
        ([[0, 1], [4, 5], [6, 7]],),
        ([[0, 2, 3], [4, 6, 7]],),
        ([[0, 1, 3, 3], [4, 5, 6, 7]],),
        ([[0, 1], [2, 3], [5, 5], [6, 7]],),
    ],
    hints=[
        Text(
            "Three cells in the top left corner are enough to fix the only possible answer.",
            "왼쪽 위의 세 원소만 보아도 답이 될 수 있는 후보가 하나로 정해집니다.",
        ),
        Text(
            "Then test that answer: does the formula give `slots[i][j]` for every `i` and `j`?",
            "그 후보를 검산하세요. 모든 `i`, `j`에서 공식의 결과가 `slots[i][j]`와 같은가요?",
        ),
    ],
    slips=[
        Slip(
            "strides swapped",
            Text(
                "The strides are in the wrong order. The first is the step from one row to the next.",
                "스트라이드의 순서가 바뀌었습니다. 다음 행으로 가는 걸음이 먼저입니다.",
            ),
            when=lambda a: a.got == (a.expected[0][::-1], a.expected[1]),
        ),
        Slip(
            "not every cell tested",
            Text(
                "The layout that you returned puts at least one element in the wrong slot. Test every element, and raise `ValueError` if no layout fits.",
                "반환한 레이아웃으로는 칸 번호가 맞지 않는 원소가 있습니다. 모든 원소를 확인하고, 들어맞는 레이아웃이 없으면 `ValueError`를 내세요.",
            ),
            when=lambda a: a.failure == "value" and a.got[1] == a.args[0][0][0],
        ),
    ],
)
def recover_layout(slots):
    downs = {b - a for above, row in pairwise(slots) for a, b in zip(above, row, strict=True)}
    acrosses = {b - a for row in slots for a, b in pairwise(row)}
    if len(downs) > 1 or len(acrosses) > 1:
        raise ValueError("the steps are not even")
    return (downs.pop(), acrosses.pop()), slots[0][0]


@checks.prediction(
    hints=[
        Text(
            "For each tensor, find the slot of its first element.",
            "텐서마다 첫 원소가 몇 번 칸에 있는지부터 구하세요.",
        ),
        Text(
            "Addresses count bytes. How many bytes wide is a `float32` slot?",
            "주소의 단위는 바이트입니다. `float32` 한 칸은 몇 바이트인가요?",
        ),
    ],
    slips=[
        Slip(
            "slots for bytes",
            Text(
                "Those are distances in slots. What does an address count?",
                "칸 수를 적었습니다. 주소의 단위는 무엇이었나요?",
            ),
            when=lambda a: (a.got["z[0, 1]"], a.got["z[2, 0]"]) == (1, 8),
        ),
        Slip(
            "wrong width",
            Text(
                "The slots are right, but not their width. `z` is `float32`, and addresses count bytes.",
                "칸은 맞게 찾았지만 한 칸의 크기가 다릅니다. `z`는 `float32`이고, 주소의 단위는 바이트입니다.",
            ),
            when=lambda a: (a.got["z[0, 1]"], a.got["z[2, 0]"]) in ((8, 64), (32, 256)),
        ),
        Slip(
            "wrong row stride",
            Text(
                "The width of a slot is right. Which slot holds `z[2, 0]`? Use the strides of `z`.",
                "한 칸의 크기는 맞습니다. `z[2, 0]`은 몇 번 칸에 있나요? `z`의 스트라이드로 계산해 보세요.",
            ),
            when=lambda a: a.got["z[0, 1]"] == 4 and a.got["z[2, 0]"] != 32,
        ),
    ],
)
def predict_pointer_gaps():
    z = torch.zeros(3, 4, dtype=torch.float32)
    views = {"z[0, 1]": z[0, 1], "z[2, 0]": z[2, 0], "z.t()": z.t()}
    return {code: view.data_ptr() - z.data_ptr() for code, view in views.items()}


def _matrix_and_position(draw):
    x, index = _tensor_and_index(draw, 2)
    return x, *index


@checks.function(
    inputs=_matrix_and_position,
    examples=[(torch.zeros(3, 4), 1, 2), (_PART, 1, 0), (_X.t(), 3, 1)],
    starter="""
        def byte_position(x, i, j):
            slot = i * x.shape[1] + j
            return slot * 4
    """,
    hints=[
        Text(
            "Work out the example with `part` by hand, and compare each step with the code.",
            "`part` 예제를 손으로 계산하면서 단계마다 코드와 비교해 보세요.",
        ),
        Text(
            "Where does the tensor start? How long is each step? How wide is a slot? The code guesses all three, and could ask `x`.",
            "텐서는 어디에서 시작하나요? 한 걸음은 몇 칸인가요? 한 칸은 몇 바이트인가요? 지금은 셋 다 짐작하고 있지만, 모두 `x`에서 알아낼 수 있습니다.",
        ),
    ],
    slips=[
        Slip(
            "four bytes assumed",
            Text(
                "The slot is right, but not every dtype is 4 bytes wide.",
                "칸은 맞게 찾았습니다. 하지만 한 칸이 4바이트가 아닌 자료형도 있습니다.",
            ),
            gives=lambda x, i, j: _slot(x, (i, j)) * 4,
        ),
        Slip("method not called", _METHOD_NOT_CALLED, when=lambda a: "'method'" in a.error),
        Slip(
            "offset forgotten",
            _OFFSET_FORGOTTEN,
            gives=lambda x, i, j: (_slot(x, (i, j)) - x.storage_offset()) * x.element_size(),
        ),
        Slip(
            "offset in slots",
            Text(
                "The offset counts slots, as the strides do. It has to be turned into bytes too.",
                "오프셋도 스트라이드처럼 단위가 칸입니다. 함께 바이트로 바꿔야 합니다.",
            ),
            gives=lambda x, i, j: (
                x.storage_offset() + (_slot(x, (i, j)) - x.storage_offset()) * x.element_size()
            ),
        ),
        Slip(
            "strides from the shape",
            _STRIDES_FROM_SHAPE,
            gives=lambda x, i, j: (x.storage_offset() + i * x.shape[1] + j) * x.element_size(),
        ),
        Slip(
            "eight bytes assumed",
            Text(
                "The slot is right, but only some dtypes are 8 bytes wide. Ask the tensor for the width.",
                "칸은 맞게 찾았습니다. 하지만 한 칸이 늘 8바이트인 것은 아닙니다. 한 칸의 크기를 텐서에서 알아내세요.",
            ),
            gives=lambda x, i, j: _slot(x, (i, j)) * 8,
        ),
    ],
)
def byte_position(x, i, j):
    return x[i, j].data_ptr() - x.untyped_storage().data_ptr()


@checks.prediction(
    hints=[
        Text(
            "Use the formula to list the slots of each view, row by row.",
            "공식을 써서 각 뷰가 읽는 칸 번호를 한 행씩 차례로 적어 보세요.",
        ),
        Text(
            "Ask only one thing of each list: is every number one more than the one before?",
            "적은 번호가 매번 1씩 커지는지, 그것 하나만 확인하면 됩니다.",
        ),
    ],
    slips=[
        Slip(
            "no gaps is enough",
            Text(
                "Using every slot is one thing, and the order is another. List the slots of `c` row by row.",
                "모든 칸을 쓰는지와 어떤 순서로 읽는지는 다른 문제입니다. `c`의 칸 번호를 한 행씩 적어 보세요.",
            ),
            when=lambda a: a.got["c"] is True,
        ),
        Slip(
            "must start at slot 0",
            Text(
                "Read the definition again. Does it say where the first slot has to be?",
                "정의를 다시 읽어 보세요. 첫 칸이 몇 번이어야 한다는 조건이 있나요?",
            ),
            when=lambda a: a.got["a"] is False,
        ),
        Slip(
            "strides alone decide",
            Text(
                "Three of these have the same strides, but their shapes differ. List the slots that `b` and `d` really read.",
                "스트라이드가 같은 뷰가 셋 있지만 shape은 서로 다릅니다. `b`와 `d`가 실제로 읽는 칸을 적어 보세요.",
            ),
            when=lambda a: a.got["b"] is a.got["d"],
        ),
    ],
)
def predict_which_contiguous():
    x = torch.zeros(3, 4)
    views = {"a": x[1:], "b": x[:, :2], "c": x.t(), "d": x[1:2, :2]}
    return {name: view.is_contiguous() for name, view in views.items()}


@checks.function(
    inputs=lambda draw: (draw.shape(draw.turn((2, 3, 1, 4, 5))),),
    examples=[((2, 3, 4),), ((3, 1, 2),), ((),)],
    rules=[plain_python()],
    hints=[
        Text(
            "One stride is the same for every shape. Start from that end.",
            "shape이 무엇이든 값이 늘 같은 스트라이드가 하나 있습니다. 그쪽에서부터 시작하세요.",
        ),
        Text(
            "In (12, 4, 1) for the shape (2, 3, 4), how does each stride follow from the stride and the size to its right?",
            "shape (2, 3, 4)의 스트라이드 (12, 4, 1)을 보세요. 각 스트라이드는 바로 오른쪽 차원의 크기 및 스트라이드와 어떤 관계인가요?",
        ),
    ],
    slips=[
        Slip(
            "backwards",
            Text(
                "The numbers are right, but they are in reverse order.",
                "값은 맞지만 순서가 거꾸로입니다.",
            ),
            gives=lambda shape: contiguous_strides(shape)[::-1],
        ),
        Slip(
            "own size included",
            Text(
                "A step skips the dimensions after its own. Its own size is no part of its stride.",
                "한 걸음에 건너뛰는 것은 뒤쪽 차원들뿐입니다. 자기 차원의 크기는 곱하지 않습니다.",
            ),
            gives=lambda shape: tuple(prod(shape[dim:]) for dim in range(len(shape))),
        ),
        Slip(
            "a stride for no dimension",
            Text(
                "There is one stride for each dimension, and the shape `()` has none.",
                "스트라이드는 차원마다 하나씩인데, shape이 `()`이면 차원이 없습니다.",
            ),
            when=lambda a: a.args[0] == () and a.got == (1,),
        ),
    ],
)
def default_strides(shape):
    return torch.zeros(shape).stride()


def _storage_layout_and_index(draw):
    x, index = _tensor_and_index(draw, draw.turn((2, 3, 1, 3)))
    shape, offset = tuple(x.shape), draw.randint(0, 3)
    length = Layout(shape, x.stride(), offset).slots_needed() + draw.randint(0, 3)
    index = [i - draw.choice((0, 0, size)) for i, size in zip(index, shape, strict=True)]
    if draw.number % 3 == 2:
        dim = draw.randrange(len(shape))
        index[dim] = draw.choice((shape[dim], -shape[dim] - 1))
    return draw.sample(range(100, 300), length), shape, x.stride(), offset, tuple(index)


_SMALL = (list(range(10, 17)), (2, 2), (3, 1), 1)


@checks.function(
    inputs=_storage_layout_and_index,
    examples=[
        (*_SMALL, (1, 0)),
        (*_SMALL, (0, -1)),
        (*_SMALL, (0, 2)),
        (*_SMALL, (-2, 1)),
        (*_SMALL, (1, -3)),
        (*_SMALL, (-3, 0)),
        (list(range(10, 20)), (2, 3), (1, 2), 0, (2, 0)),
        ([10, 11, 12], (), (), 2, ()),
    ],
    rules=[plain_python()],
    hints=[
        Text(
            "Take one dimension at a time: test its index, make it non-negative, and then take the steps.",
            "차원을 하나씩 처리하세요. 인덱스의 범위를 확인하고, 음수이면 0 이상으로 바꾼 다음, 그만큼 걸어갑니다.",
        ),
        Text(
            "With a size of 3, index -1 means 2 and index -3 means 0. What was added?",
            "크기가 3이면 인덱스 -1은 2를, -3은 0을 뜻합니다. 얼마를 더한 것일까요?",
        ),
    ],
    slips=[
        Slip(
            "range not tested",
            Text(
                "This index is outside its dimension, even if the formula lands inside the storage. Compare each index with its own size, at both ends.",
                "공식의 결과가 스토리지 안에 있더라도 이 인덱스는 차원의 범위 밖입니다. 인덱스마다 그 차원의 크기와 비교해 양쪽 끝을 모두 확인하세요.",
            ),
            when=lambda a: (
                a.got in a.args[0]
                and any(not -n <= i < n for i, n in zip(a.args[4], a.args[1], strict=True))
            ),
        ),
        Slip(
            "negative index steps back",
            Text(
                "A negative index counts from the end of its dimension. It does not step backwards from the offset.",
                "음수 인덱스는 그 차원의 끝에서부터 셉니다. 오프셋에서 뒤로 걸어가는 것이 아닙니다.",
            ),
            when=lambda a: a.got == a.args[0][Layout(*a.args[1:4]).address(a.args[4])],
        ),
        Slip(
            "slot for the value",
            Text(
                "That is the number of the slot. Return what the slot holds.",
                "칸 번호를 반환했습니다. 그 칸에 든 값을 반환하세요.",
            ),
            when=lambda a: a.got == a.args[0].index(a.expected),
        ),
        Slip(
            "valid index refused",
            Text(
                "This index is in range. A dimension of size 3 allows -3, although it does not allow 3.",
                "이 인덱스는 범위 안에 있습니다. 크기가 3인 차원에서 3은 쓸 수 없지만 -3은 쓸 수 있습니다.",
            ),
            when=lambda a: (
                a.error.startswith("IndexError")
                and any(i == -n for i, n in zip(a.args[4], a.args[1], strict=True))
            ),
        ),
    ],
)
def read_element(storage, shape, strides, offset, index):
    if any(i not in range(-size, size) for i, size in zip(index, shape, strict=True)):
        raise IndexError("out of range")
    return torch.tensor(storage).as_strided(shape, strides, offset)[index].item()


def _number_and_shape(draw):
    shape = draw.shape(draw.turn((2, 3, 1, 4)), draw.turn((2, 2, 1)), 5)
    return draw.randrange(prod(shape)), shape


@checks.function(
    inputs=_number_and_shape,
    examples=[(6, (3, 4)), (15, (2, 3, 4)), (23, (2, 3, 4)), (0, (2, 2)), (5, (3, 1, 2)), (0, ())],
    rules=[plain_python()],
    hints=[
        Text(
            "With 4 elements in a row, how many whole rows come before element 6, and how many elements are left over?",
            "한 행에 원소가 4개라면, 6번 원소 앞에는 꽉 찬 행이 몇 개 있고 남는 원소는 몇 개인가요?",
        ),
        Text(
            "It is like turning seconds into hours, minutes and seconds. Use `%` and `//`, starting with the last dimension.",
            "초를 시, 분, 초로 바꾸는 계산과 같습니다. 마지막 차원부터 `%`와 `//`를 써 보세요.",
        ),
    ],
    slips=[
        Slip(
            "wrong way round",
            Text(
                "The dimensions are the wrong way round. The index that changes fastest belongs to the last dimension, and comes last in the tuple.",
                "차원의 순서가 거꾸로입니다. 가장 빨리 바뀌는 것은 마지막 차원의 인덱스이고, 튜플에서도 맨 뒤에 와야 합니다.",
            ),
            when=lambda a: (
                a.got[::-1] in (a.expected, unravel(a.args[0], a.args[1][::-1]))
                and a.failure == "value"
            ),
        ),
    ],
)
def unravel(n, shape):
    return list(product(*map(range, shape)))[n]


def _shape_and_strides(draw):
    shape = list(draw.shape(draw.randint(1, 4), 2, 4))
    if draw.number % 3 == 1:
        shape.insert(draw.randint(0, len(shape)), 1)
    layout = Layout(tuple(shape), contiguous_strides(shape))
    kind = draw.turn(("as new", "one stride changed", "as new", "reordered"))
    if kind == "reordered":
        layout = layout.permute(draw.sample(range(len(shape)), len(shape)))
    steps = zip(layout.shape, layout.strides, strict=True)
    strides = [draw.randint(0, 9) if size == 1 else stride for size, stride in steps]
    if kind == "one stride changed":
        strides[draw.randrange(len(shape))] += 1
    return layout.shape, tuple(strides)


def _has_no_gaps(shape, strides):
    slots = map(Layout(shape, strides).address, product(*map(range, shape)))
    return sorted(slots) == list(range(prod(shape)))


@checks.function(
    inputs=_shape_and_strides,
    examples=[
        ((2, 4), (4, 1)),
        ((3, 2), (4, 1)),
        ((4, 3), (1, 4)),
        ((1, 2), (4, 1)),
        ((3, 1), (1, 5)),
        ((2, 1, 3), (3, 0, 1)),
        ((2, 1, 3), (4, 3, 1)),
        ((1, 3), (3, 2)),
        ((2, 3), (6, 2)),
        ((2, 3), (0, 1)),
        ((2, 2, 3), (3, 6, 1)),
        ((1, 1), (7, 3)),
        ((), ()),
    ],
    rules=[plain_python("contiguous_strides")],
    hints=[
        Text(
            "A new tensor is contiguous. Compare the given strides with the ones that it would have.",
            "새로 만든 텐서는 연속입니다. 그 텐서의 스트라이드와 주어진 스트라이드를 비교해 보세요.",
        ),
        Text(
            "Look at `d` in section 7 again. In which dimensions may the strides differ?",
            "7절의 `d`를 다시 보세요. 스트라이드가 달라도 괜찮은 차원은 어떤 차원인가요?",
        ),
    ],
    slips=[
        Slip(
            "size 1 counted",
            Text(
                "This layout has a dimension of size 1. No step is ever taken along it, so its stride does not count.",
                "이 레이아웃에는 크기가 1인 차원이 있습니다. 그 차원으로는 움직일 일이 없으므로 스트라이드를 따지지 않습니다.",
            ),
            when=lambda a: a.expected is True and a.got is False and 1 in a.args[0],
        ),
        Slip(
            "no gaps is enough",
            Text(
                "This layout leaves no gaps, but it does not read its slots in order.",
                "이 레이아웃은 빈틈은 없지만 칸을 차례대로 읽지 않습니다.",
            ),
            when=lambda a: a.got is True and _has_no_gaps(*a.args),
        ),
        Slip(
            "last stride only",
            Text(
                "A last stride of 1 keeps each row together. Each row must also begin just where the one before it ends.",
                "마지막 스트라이드가 1이면 한 행 안의 원소는 붙어 있습니다. 하지만 앞 행이 끝난 바로 다음 칸에서 다음 행이 시작하는지도 확인해야 합니다.",
            ),
            when=lambda a: a.got is True and a.args[1][-1] == 1,
        ),
        Slip(
            "size 1 excuses all",
            Text(
                "A dimension of size 1 excuses only its own stride. The other dimensions must still step through consecutive slots.",
                "무시해도 되는 것은 크기가 1인 차원의 스트라이드뿐입니다. 나머지 차원은 여전히 칸을 빈틈없이 차례로 읽어야 합니다.",
            ),
            when=lambda a: a.got is True and 1 in a.args[0],
        ),
    ],
)
def layout_is_contiguous(shape, strides):
    return Layout(shape, strides).is_contiguous()
