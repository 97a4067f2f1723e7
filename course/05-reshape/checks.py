from math import prod

import mytorch as torch
from autograder.checks.define import (
    ALL_DTYPES,
    NO_LOOPS,
    SHAPE_OPERATIONS_ONLY,
    Checks,
    Slip,
    Text,
    like,
    plain_python,
    without,
)
from mytorch.layout import Layout, contiguous_strides

checks = Checks()


def _read(x):
    """The elements in row-major order."""
    values = x.tolist()
    for _ in range(x.ndim - 1):
        values = [value for part in values for value in part]
    return values


def _view_refused(attempt):
    return attempt.kind == "view_impossible"


@checks.prediction(
    hints=[
        Text(
            "In the diagram above, in what order did the elements of `v` fill the two rows?",
            "위 그림에서 `v`의 원소는 어떤 순서로 두 행을 채웠나요?",
        ),
        Text(
            "Write the six elements of `x` on one line first. Then treat that line as `v` was treated.",
            "먼저 `x`의 원소 여섯 개를 한 줄로 적어 보세요. 그런 다음 위에서 `v`를 나눈 것처럼 그 줄을 여러 행으로 나누세요.",
        ),
    ],
    slips=[
        Slip(
            "view transposes",
            Text(
                "That is `x.t()`. It has the shape that was asked for, but `view` is given only sizes. Nothing tells it to swap rows and columns.",
                "`x.t()`의 결과를 적었습니다. shape은 같지만, `view`는 크기만 받을 뿐 행과 열을 맞바꾸지는 않습니다.",
            ),
            when=lambda a: a.got == ((11, 21), (12, 22), (13, 23)),
        ),
    ],
)
def predict_view_order():
    return torch.tensor([[11, 12, 13], [21, 22, 23]]).view(3, 2).tolist()


@checks.function(
    inputs=lambda draw: (
        draw.tensor(
            draw.shape(draw.turn((2, 3, 4)), most=4),
            ALL_DTYPES,
            distinct=True,
            layouts="contiguous",
        ),
    ),
    examples=[(torch.arange(24).view(2, 3, 4),)],
    memory="view",
    hints=[
        Text(
            "Each of the three shapes has one size that you can leave for PyTorch to work out.",
            "세 shape 모두 크기 하나는 PyTorch가 계산하도록 맡길 수 있습니다.",
        ),
        Text(
            "Only the matrix needs a size from `x`: the number of samples. Where in `x.shape` is it?",
            "`x`의 크기를 알아야 하는 것은 세 번째 뷰인 행렬뿐입니다. 샘플 개수는 `x.shape`의 어디에 있나요?",
        ),
    ],
    slips=[
        Slip(
            "column for row",
            Text(
                "The second view is a column. A row vector has 1 row and `n` columns.",
                "두 번째 뷰가 열 벡터입니다. 행 벡터는 1행 `n`열입니다.",
            ),
            gives=lambda x: (x.view(-1), x.view(-1, 1), x.view(len(x), -1)),
        ),
        Slip(
            "last dimension kept",
            Text(
                "The matrix kept the last dimension. Keep the first, and merge all the others.",
                "행렬을 만들 때 마지막 차원을 남겼습니다. 첫 차원을 남기고 나머지를 모두 합치세요.",
            ),
            gives=lambda x: (x.view(-1), x.view(1, -1), x.view(-1, x.shape[-1])),
        ),
    ],
)
def flat_views(x):
    values, samples = _read(x), len(x)
    return like(x, values), like(x, [values]), like(x, values, (samples, len(values) // samples))


@checks.prediction(
    hints=[
        Text(
            "Take `a` and `b` separately. For each, list the slots of `m`'s storage that hold its elements, in order.",
            "`a`와 `b`를 따로 생각하세요. 각각의 원소가 `m`의 스토리지에서 몇 번 칸에 있는지 차례로 적어 보세요.",
        ),
        Text(
            "PyTorch avoids a copy when it can. Could a vector, which has one stride, visit those slots?",
            "PyTorch는 되도록 복사를 피합니다. 스트라이드가 하나뿐인 벡터로 그 칸들을 차례로 읽을 수 있을까요?",
        ),
    ],
    slips=[
        Slip(
            "reshape always copies",
            Text(
                "That is what would happen if `reshape` always copied. Does it always have to?",
                "`reshape`이 언제나 복사한다면 그렇게 됩니다. 정말 매번 복사해야 할까요?",
            ),
            when=lambda a: a.got == ((1, 2, 3), (4, 5, 6)),
        ),
        Slip(
            "reshape never copies",
            Text(
                "That is what would happen if `reshape` never copied. What stride would each of the two vectors have then?",
                "`reshape`이 절대 복사하지 않는다면 그렇게 됩니다. 그렇다면 두 벡터의 스트라이드는 각각 얼마여야 할까요?",
            ),
            when=lambda a: a.got == ((70, 2, 3), (4, 5, 90)),
        ),
    ],
)
def predict_reshape_write():
    m = torch.tensor([[1, 2, 3], [4, 5, 6]])
    a, b = m.reshape(6), m.t().reshape(6)
    a[0] = 70
    b[5] = 90
    return m.tolist()


@checks.prediction(
    hints=[
        Text(
            "Write down the slot of each of the six elements, in 2 rows of 3.",
            "여섯 원소가 스토리지의 몇 번 칸에 있는지 2행 3열로 적어 보세요.",
        ),
        Text(
            "A view is only a shape and strides. Are there two strides that visit those slots?",
            "뷰는 shape과 스트라이드만 정하면 만들 수 있습니다. 그 칸들을 차례로 읽도록 스트라이드 두 개를 정할 수 있을까요?",
        ),
    ],
    slips=[
        Slip(
            "view needs contiguous",
            Text(
                "That would follow if `view` tested for contiguity. What it really looks for is strides. Which slots would the result have to read?",
                "`view`를 연속 텐서에만 쓸 수 있다면 그렇게 됩니다. 하지만 `view`는 알맞은 스트라이드만 있으면 됩니다. 결과는 어느 칸들을 읽어야 할까요?",
            ),
            when=lambda a: a.got == "error",
        ),
        Slip(
            "view reads the storage",
            Text(
                "Those are the first six slots of the storage. But 11 is not an element of `evens`.",
                "스토리지의 처음 여섯 칸을 적었습니다. 11은 `evens`의 원소가 아닙니다.",
            ),
            when=lambda a: a.got == ((10, 11, 12), (13, 14, 15)),
        ),
    ],
)
def predict_stepped_view():
    return torch.arange(10, 22)[::2].view(2, 3).tolist()


@checks.prediction(
    hints=[
        Text(
            "For each line, does the last call only split, or does it merge? Only a merge needs the test.",
            "각 식의 마지막 호출은 나누기만 하나요, 합치기도 하나요? 조건은 합칠 때만 따지면 됩니다.",
        ),
        Text(
            "`g[::2]` has shape (2, 6) and strides (12, 1). Is the outer stride the inner size times the inner stride? Do the others alike.",
            "`g[::2]`는 shape이 (2, 6), 스트라이드가 (12, 1)입니다. 바깥쪽 스트라이드가 안쪽 크기와 안쪽 스트라이드의 곱인가요? 나머지도 이렇게 따져 보세요.",
        ),
    ],
    slips=[
        Slip(
            "judged by contiguity",
            Text(
                "At least one answer goes by whether the tensor is contiguous. Go by the view rule instead.",
                "연속인지 아닌지만 보고 판단한 답이 있습니다. 뷰 규칙으로 따져 보세요.",
            ),
            when=lambda a: (
                a.got["g.t().view(2, 3, 4)"] == "error" or a.got["g[:, ::3].reshape(8)"] == "copy"
            ),
        ),
        Slip(
            "only the last call",
            Text(
                "The question is whether the result shares with `g`. Follow every call of a chain, not only the last.",
                "결과가 `g`와 스토리지를 공유하는지를 묻고 있습니다. 마지막 호출만 보지 말고 처음부터 따라가 보세요.",
            ),
            when=lambda a: a.got["g.t().contiguous().view(24)"] == "view",
        ),
    ],
)
def predict_view_copy_error():
    g = torch.zeros(4, 6)

    def outcome(make):
        try:
            storage = make().untyped_storage()
        except RuntimeError:
            return "error"
        return "view" if storage.data_ptr() == g.untyped_storage().data_ptr() else "copy"

    return {
        "g.t().view(2, 3, 4)": outcome(lambda: g.t().view(2, 3, 4)),
        "g[:, :3].view(12)": outcome(lambda: g[:, :3].view(12)),
        "g[::2].flatten()": outcome(lambda: g[::2].flatten()),
        "g[:, ::3].reshape(8)": outcome(lambda: g[:, ::3].reshape(8)),
        "g.t().contiguous().view(24)": outcome(lambda: g.t().contiguous().view(24)),
    }


@checks.function(
    inputs=lambda draw: (
        draw.tensor(draw.shape(draw.turn((2, 3, 1)), least=2, most=4), low=1),
        draw.randint(1, 5),
    ),
    examples=[
        (torch.tensor([[1, 2, 3], [4, 5, 6]]), 2),
        (torch.tensor([[1, 2, 3], [4, 5, 6]]).t(), 2),
        (torch.tensor([1, 2]), 1),
    ],
    starter="""
        def zero_every(x, k):
            result = x.clone()
            result.reshape(-1)[::k] = 0
            return result
    """,
    rules=[NO_LOOPS],
    memory="copy",
    hints=[
        Text(
            "If `x` is transposed, what strides does its clone have? What does `reshape(-1)` return then?",
            "`x`가 전치된 텐서라면 `clone()`한 결과의 스트라이드는 어떨까요? 그때 `reshape(-1)`은 무엇을 반환할까요?",
        ),
        Text(
            "Either make sure that `result` is both a copy and contiguous, or keep the flat tensor that you write to and build the result from it.",
            "`result`가 복사본이면서 연속이 되게 하세요. 아니면 값을 쓴 1차원 텐서를 버리지 말고 그것으로 결과를 만드세요.",
        ),
    ],
    slips=[
        Slip(
            "write still lost",
            Text(
                "Nothing changed. For this input the flat tensor is a copy, and the zeros are thrown away with it.",
                "바뀐 것이 없습니다. 이 입력에서는 1차원으로 편 텐서가 복사본이어서, 거기에 쓴 0도 함께 버려집니다.",
            ),
            gives=lambda x, k: x,
        ),
        Slip(
            "not always a copy",
            Text(
                "`contiguous()`, `reshape` and `flatten` copy only when they must. Here you wrote to the storage of `x`.",
                "`contiguous()`, `reshape`, `flatten`은 꼭 필요할 때만 복사합니다. 이 입력에서는 `x`의 스토리지에 값을 썼습니다.",
            ),
            when=lambda a: a.failure == "mutated",
        ),
        Slip(
            "clone is not contiguous",
            Text(
                "`view` has exposed the bug: the tensor that you flatten is not contiguous. A clone keeps the strides of a transpose.",
                "`view` 덕분에 버그가 드러났습니다. 펴려는 텐서가 비연속입니다. `clone()`은 전치된 텐서의 스트라이드를 그대로 유지합니다.",
            ),
            when=_view_refused,
        ),
        Slip(
            "left flat",
            Text(
                "The zeros are in the right places. Now give the result the shape of `x` again.",
                "0은 맞는 위치에 들어갔습니다. 이제 결과를 `x`의 shape으로 되돌리세요.",
            ),
            gives=lambda x, k: like(x, [value if n % k else 0 for n, value in enumerate(_read(x))]),
        ),
    ],
)
def zero_every(x, k):
    return like(x, [value if n % k else 0 for n, value in enumerate(_read(x))], x.shape)


@checks.function(
    inputs=lambda draw: (
        draw.tensor((draw.turn((3, 2, 4, 3, 1)), *draw.shape(2, 2, 4)), ALL_DTYPES, distinct=True),
    ),
    examples=[
        (torch.tensor([10, 20, 30, 11, 21, 31, 12, 22, 32, 13, 23, 33]).view(3, 2, 2),),
        (torch.arange(12).view(2, 2, 3),),
    ],
    rules=[SHAPE_OPERATIONS_ONLY],
    hints=[
        Text(
            "The accident kept the reading order. So which call gets the original picture back?",
            "shape을 잘못 바꿨어도 읽는 순서는 그대로입니다. 그렇다면 어떤 메소드로 원래 그림을 되찾을 수 있을까요?",
        ),
        Text(
            "Once you have the `(H, W, C)` picture again, move its channels to the front as you did in lesson 04.",
            "`(H, W, C)` 그림을 되찾았다면, 04번 수업에서 배운 대로 채널을 맨 앞으로 옮기세요.",
        ),
    ],
    slips=[
        Slip(
            "stopped at the original",
            Text(
                "That is the original picture, with its channels last. One step remains.",
                "채널이 맨 뒤에 있는 원래 그림까지 되찾았습니다. 한 단계가 더 남았습니다.",
            ),
            gives=lambda bad: bad.reshape(*bad.shape[1:], len(bad)),
        ),
        Slip(
            "permuted first",
            Text(
                "You reordered the dimensions of the scrambled tensor, which mean nothing yet. Undo the `reshape` first.",
                "차원의 순서부터 바꿨습니다. 뒤섞인 상태에서는 각 차원이 채널, 높이, 너비를 뜻하지 않습니다. `reshape`을 먼저 되돌리세요.",
            ),
            gives=lambda bad: bad.permute(1, 2, 0).reshape(bad.shape),
        ),
        Slip(
            "view of any strides",
            Text(
                "`bad` may have any strides, so a view may be impossible. A copy is allowed here.",
                "`bad`의 스트라이드에 따라서는 뷰를 만들 수 없습니다. 이 문제에서는 복사해도 됩니다.",
            ),
            when=_view_refused,
        ),
        Slip(
            "height and width swapped",
            Text(
                "The channels are first, but height and width have changed places too. One swap cannot turn `(H, W, C)` into `(C, H, W)`.",
                "채널은 맨 앞으로 왔지만 높이와 너비도 서로 바뀌었습니다. 한 번 맞바꿔서는 `(H, W, C)`를 `(C, H, W)`로 만들 수 없습니다.",
            ),
            gives=lambda bad: bad.reshape(*bad.shape[1:], len(bad)).transpose(0, 2),
        ),
        Slip(
            "permuted the other way",
            Text(
                "You got the picture back, but `permute` went the wrong way. Its numbers say where each dimension comes from.",
                "원래 그림은 되찾았지만 `permute`의 방향이 반대입니다. `permute`에는 각 차원을 어디에서 가져올지를 적습니다.",
            ),
            gives=lambda bad: bad.reshape(*bad.shape[1:], len(bad)).permute(1, 2, 0),
        ),
    ],
)
def unscramble(bad):
    values, channels = _read(bad), len(bad)
    return like(bad, [values[c::channels] for c in range(channels)], bad.shape)


def _words_and_heads(draw):
    heads, d = draw.turn(((2, 3), (3, 2), (4, 2), (1, 3), (3, 1), (2, 2)))
    # With as many words as heads, a missing transpose would not show in the shape.
    words = draw.choice([n for n in (2, 3, 4) if n != heads])
    return draw.tensor((draw.size(1, 3), words, heads * d), distinct=True), heads


@checks.function(
    inputs=_words_and_heads,
    examples=[(torch.arange(1, 13).view(1, 3, 4), 2)],
    rules=[SHAPE_OPERATIONS_ONLY],
    memory="view",
    hints=[
        Text(
            "Split `D` in two, and leave `B` and `T` alone. Along a word's numbers, which changes faster: the head, or the position inside a head?",
            "`B`와 `T`는 그대로 두고 `D`만 둘로 나누세요. 한 단어의 값을 차례로 읽을 때 헤드 번호와 헤드 안의 위치 중 어느 쪽이 더 빨리 바뀌나요?",
        ),
        Text(
            "Write the names of your four dimensions above those of the result. Which two must change places?",
            "나눈 뒤의 네 차원과 결과의 네 차원에 이름을 붙여 나란히 적어 보세요. 어느 둘이 자리를 바꿔야 하나요?",
        ),
    ],
    slips=[
        Slip(
            "straight to the final shape",
            Text(
                "The shape is right, but the reading order is still that of `x`, as in the scrambled photo. The dimensions must be reordered too.",
                "shape은 맞지만 읽는 순서가 `x` 그대로입니다. 그림이 뒤섞였을 때와 같은 실수입니다. 차원의 순서도 바꿔야 합니다.",
            ),
            gives=lambda x, heads: x.reshape(len(x), heads, x.shape[1], -1),
        ),
        Slip(
            "heads dealt like cards",
            Text(
                "The numbers were dealt to the heads in turn, like cards. Each head should get `d` neighbours. Check the order of the two sizes in your split.",
                "카드를 돌리듯 값을 헤드마다 하나씩 번갈아 주었습니다. 헤드 하나는 이웃한 값 `d`개를 받아야 합니다. 나눌 때 적은 두 크기의 순서를 확인하세요.",
            ),
            gives=lambda x, heads: x.reshape(*x.shape[:2], -1, heads).permute(0, 3, 1, 2),
        ),
        Slip(
            "split only",
            Text(
                "The split is right, and gives `(B, T, heads, d)`. Now reorder the dimensions.",
                "`(B, T, heads, d)`로 나누는 데까지는 맞았습니다. 이제 차원의 순서를 바꾸세요.",
            ),
            gives=lambda x, heads: x.reshape(*x.shape[:2], heads, -1),
        ),
        Slip(
            "needless copy",
            Text(
                "Splitting and reordering work on any strides, so nothing here needs `contiguous()` or `clone()`.",
                "나누기와 순서 바꾸기는 스트라이드가 어떻든 뷰로 됩니다. `contiguous()`나 `clone()`은 필요 없습니다.",
            ),
            when=lambda a: a.failure == "aliasing",
        ),
    ],
)
def split_heads(x, heads):
    d = x.shape[2] // heads
    return like(
        x,
        [
            [[word[h * d : (h + 1) * d] for word in sentence] for h in range(heads)]
            for sentence in x.tolist()
        ],
    )


def _side_by_side(values):
    return [values[4 * r : 4 * r + 4] + values[12 + 4 * r : 16 + 4 * r] for r in range(3)]


@checks.function(
    inputs=lambda draw: (draw.tensor((24,), ALL_DTYPES, distinct=True),),
    examples=[(torch.arange(24),)],
    rules=[SHAPE_OPERATIONS_ONLY],
    hints=[
        Text(
            "Draw a line down the middle of the example. What do you see on each side?",
            "예제의 한가운데에 세로줄을 그어 보세요. 양쪽에 각각 무엇이 보이나요?",
        ),
        Text(
            "Three things have names: the half, the row, and the column inside a half. Along `x`, which changes slowest, and which fastest? Split in that order.",
            "원소의 위치는 어느 쪽 절반인지, 몇 번 행인지, 절반 안에서 몇 번 열인지로 정해집니다. `x`를 읽을 때 이 셋 중 느리게 바뀌는 것이 앞 차원이 되도록 나누세요.",
        ),
        Text(
            "The result reads both halves of a row before the next row. Put the dimensions in that order, then merge.",
            "결과에서는 한 행의 양쪽 절반을 다 읽고 나서 다음 행으로 넘어갑니다. 차원을 그 순서로 놓은 다음 합치세요.",
        ),
    ],
    slips=[
        Slip(
            "plain view",
            Text(
                "That is `x` in its own order, cut into rows of 8. A change of shape alone never reorders elements.",
                "`x`를 원래 순서대로 8개씩 끊기만 했습니다. shape만 바꿔서는 원소의 순서가 달라지지 않습니다.",
            ),
            gives=lambda x: x.reshape(3, 8),
        ),
        Slip(
            "values from the example",
            Text(
                "Those are the example's numbers, 0 to 23. Rearrange the elements of `x`, whatever they are.",
                "예제에 나온 0부터 23까지의 수를 반환했습니다. `x`에 어떤 값이 들어 있든 그 원소를 재배열해야 합니다.",
            ),
            when=lambda a: (
                a.got.tolist() == _side_by_side(list(range(24)))
                and a.got.tolist() != a.expected.tolist()
            ),
        ),
        Slip(
            "merged with view",
            Text(
                "After reordering, these dimensions no longer pass the view rule. Merging them takes a copy.",
                "순서를 바꾼 차원들은 더 이상 뷰 규칙을 만족하지 않습니다. 합치려면 복사가 필요합니다.",
            ),
            when=_view_refused,
        ),
        Slip(
            "split in the order of the result",
            Text(
                "You split `x` as (row, half, column), the order of the result. Split it in the order in which `x` is read: what changes slowest goes first.",
                "`x`를 결과의 순서인 (행, 절반, 열)로 나누었습니다. 나눌 때는 `x`를 읽는 순서를 따르세요. 가장 느리게 바뀌는 것이 첫 차원입니다.",
            ),
            gives=lambda x: x.reshape(3, 2, 4).transpose(0, 1).reshape(3, 8),
        ),
    ],
)
def reshape_practice(x):
    return like(x, _side_by_side(x.tolist()))


def _shape_and_count(draw):
    sizes = list(draw.shape(draw.size(1, 4), most=6))
    numel = prod(sizes)
    kind = draw.turn(("fits", "fits", "remainder", "complete", "fits", "wrong count"))
    if kind in ("fits", "remainder"):
        sizes[draw.randrange(len(sizes))] = -1
    if kind == "remainder":
        numel += 1
    if kind == "wrong count":
        numel *= draw.randint(2, 3)
    return tuple(sizes), numel


@checks.function(
    inputs=_shape_and_count,
    examples=[
        ((2, -1, 3), 24),
        ((4, 6), 24),
        ((5, -1), 24),
        ((4, 3), 24),
        ((4, 6), 12),
        ((-1,), 7),
        ((1, 6, -1), 6),
        ((8, -1), 4),
        ((-1, -1), 4),
        ((-1, 3, -1), 3),
    ],
    rules=[plain_python()],
    hints=[
        Text(
            "Multiply the sizes that you know. What must the missing one be?",
            "알고 있는 크기를 모두 곱해 보세요. 빠진 크기는 얼마여야 할까요?",
        ),
        Text(
            "Count the `-1`s first. After filling in, one test of the product covers every other error.",
            "`-1`의 개수부터 세어 보세요. 나머지 오류는 크기를 채운 뒤 전체 곱을 한 번 확인하면 모두 걸러집니다.",
        ),
    ],
    slips=[
        Slip(
            "two unknowns accepted",
            Text(
                "More than one `-1` is always an error, even where some sizes would fit.",
                "`-1`이 둘 이상이면 맞는 크기가 있더라도 언제나 오류입니다.",
            ),
            when=lambda a: a.args[0].count(-1) > 1 and a.failure == "value",
        ),
        Slip(
            "count not checked",
            Text(
                "Multiply out the shape that you returned. It does not hold `numel` elements.",
                "반환한 shape의 크기를 모두 곱해 보세요. `numel`과 다릅니다.",
            ),
            when=lambda a: min(a.got) >= 0 and prod(a.got) != a.args[1],
        ),
        Slip(
            "float size",
            Text(
                "`/` always gives a float. Sizes are ints, so divide with `//`.",
                "`/`의 결과는 언제나 실수입니다. 크기는 정수여야 하므로 `//`로 나누세요.",
            ),
            when=lambda a: float in map(type, a.got),
        ),
    ],
)
def fill_shape(shape, numel):
    if shape.count(-1) <= 1:
        for guess in range(1, numel + 1):
            filled = tuple(guess if size == -1 else size for size in shape)
            if prod(filled) == numel:
                return filled
    raise RuntimeError("no such shape")


def _layout(draw):
    """A shape and strides, with a step, gaps between some dimensions, and at times a swap."""
    shape = [draw.choice((2, 3, 4, 6)) for _ in range(draw.turn((2, 3, 4, 3, 1, 4)))]
    strides, stride = [], draw.choice((1, 1, 2, 3))
    for size in reversed(shape):
        strides.insert(0, stride)
        stride *= size + draw.choice((0, 0, 1))
    layout = Layout(tuple(shape), tuple(strides))
    if draw.number % 4 == 1:
        layout = layout.transpose(0, draw.randrange(len(shape)))
    return layout.shape, layout.strides


def _runs(shape, strides):
    return [(run.length, run.step) for run in Layout(shape, strides).runs()]


@checks.function(
    inputs=_layout,
    examples=[
        ((2, 2, 3), (9, 3, 1)),
        ((2, 3, 4), (24, 8, 2)),
        ((3, 2), (1, 3)),
        ((2, 3, 4), (15, 5, 1)),
        ((2, 3, 4), (4, 8, 1)),
    ],
    rules=[plain_python()],
    hints=[
        Text(
            "Walk from the last dimension to the first, keeping the length and step of the run that you are building.",
            "지금 만들고 있는 구간의 길이와 간격을 기억하면서, 마지막 차원부터 첫 차원까지 차례로 살펴보세요.",
        ),
        Text(
            "Treat the run so far as the inner dimension of the merge test. If the next dimension fails the test, it starts a new run.",
            "지금까지 만든 구간을 안쪽 차원으로 보고 합치기 조건을 확인하세요. 조건에 맞지 않는 차원에서는 새 구간이 시작됩니다.",
        ),
    ],
    slips=[
        Slip(
            "first to last",
            Text(
                "The runs are right, but the list starts from the wrong end.",
                "구간은 맞지만 리스트의 순서가 거꾸로입니다.",
            ),
            gives=lambda shape, strides: _runs(shape, strides)[::-1],
        ),
        Slip(
            "unfinished run dropped",
            Text(
                "The run that you were still building when the loop ended is missing.",
                "반복문이 끝날 때 만들고 있던 구간이 빠졌습니다.",
            ),
            gives=lambda shape, strides: _runs(shape, strides)[:-1],
        ),
        Slip(
            "step of the outer dimension",
            Text(
                "The lengths are right, but a step is not. When a dimension joins a run, the run keeps the step that it had.",
                "길이는 맞지만 간격이 틀렸습니다. 구간에 차원을 하나 더 합쳐도 간격은 그대로입니다.",
            ),
            when=lambda a: (
                a.failure == "value" and [run[0] for run in a.got] == [run[0] for run in a.expected]
            ),
        ),
    ],
)
def find_runs(shape, strides):
    return _runs(shape, strides)


def _layout_and_new_shape(draw):
    """The new shape regroups the old one's prime factors, so that about half have a view."""
    shape, strides = _layout(draw)
    primes = {2: (2,), 3: (3,), 4: (2, 2), 6: (3, 2)}
    factors = [factor for size in shape for factor in primes[size]]
    if draw.number % 2:
        draw.shuffle(factors)
    new_shape = factors[:1]
    for factor in factors[1:]:
        if draw.random() < 0.5:
            new_shape[-1] *= factor
        else:
            new_shape.append(factor)
    return shape, strides, tuple(new_shape)


@checks.function(
    inputs=_layout_and_new_shape,
    examples=[
        ((2, 2, 3), (9, 3, 1), (2, 3, 2)),
        ((2, 2, 3), (9, 3, 1), (3, 4)),
        ((6,), (2,), (2, 3)),
        ((3, 2), (1, 3), (2, 3)),
        ((3, 4), (5, 1), (6, 2)),
        ((2, 3, 4), (15, 5, 1), (3, 2, 2, 2)),
        ((2, 3, 2), (20, 4, 1), (6, 2)),
    ],
    rules=[plain_python("Layout"), without("view", "reshape")],
    hints=[
        Text(
            "For each run, take sizes from the right end of `new_shape`, and keep their product so far.",
            "구간마다 `new_shape`의 오른쪽 끝에서 크기를 하나씩 꺼내면서, 지금까지의 곱을 기억해 두세요.",
        ),
        Text(
            "The first size that you take for a run gets the run's step as its stride. How many such steps does the next one skip?",
            "한 구간에서 처음 꺼낸 차원의 스트라이드는 그 구간의 간격입니다. 그다음 차원의 스트라이드는 그 간격의 몇 배일까요?",
        ),
        Text(
            "Stop taking sizes when the product reaches the run's length. What does it mean if it has gone past?",
            "곱이 구간의 길이에 이르면 그만 꺼냅니다. 길이를 넘어 버렸다면 무슨 뜻일까요?",
        ),
    ],
    slips=[
        Slip(
            "contiguous strides",
            Text(
                "Those are the strides of a fresh tensor. A view must reach the old elements, so start from each run's step.",
                "새로 만든 텐서의 스트라이드를 반환했습니다. 뷰는 원래 원소를 찾아가야 하므로 각 구간의 간격에서 출발하세요.",
            ),
            when=lambda a: a.expected is not None and a.got == contiguous_strides(a.args[2]),
        ),
        Slip(
            "view refused",
            Text(
                "You returned None, but this view exists: no new dimension reaches across two runs.",
                "None을 반환했지만 이 뷰는 만들 수 있습니다. 두 구간에 걸치는 새 차원이 없습니다.",
            ),
            when=lambda a: a.failure == "type" and a.got is None,
        ),
        Slip(
            "across two runs",
            Text(
                "There is no such view: a new dimension would reach across two runs. The sizes must multiply to each run's length exactly.",
                "이 뷰는 만들 수 없습니다. 새 차원 하나가 두 구간에 걸칩니다. 크기의 곱이 각 구간의 길이와 정확히 같아야 합니다.",
            ),
            when=lambda a: a.failure == "type" and a.expected is None,
        ),
        Slip(
            "strides reversed",
            Text(
                "The strides are in reverse order. You worked from the right, so turn the result round at the end.",
                "스트라이드의 순서가 거꾸로입니다. 오른쪽부터 계산했으니 마지막에 다시 뒤집으세요.",
            ),
            when=lambda a: a.failure == "value" and a.got == a.expected[::-1],
        ),
        Slip(
            "runs unpacked",
            Text(
                "These runs are not pairs. Write `for run in ...`, and read `run.length` and `run.step`.",
                "`runs()`가 돌려주는 구간은 튜플이 아닙니다. `for run in ...`으로 하나씩 받아 `run.length`와 `run.step`을 읽으세요.",
            ),
            when=lambda a: "too many values to unpack" in a.error,
        ),
    ],
)
def view_strides(shape, strides, new_shape):
    layout = Layout(shape, strides).view(new_shape)
    return None if layout is None else layout.strides
