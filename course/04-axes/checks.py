import mytorch as torch
from autograder.checks.define import (
    ALL_DTYPES,
    NO_LOOPS,
    Checks,
    Slip,
    Text,
    like,
    plain_python,
)
from mytorch.layout import Layout

checks = Checks()


def _shape_or_error(call):
    try:
        return call().shape
    except (RuntimeError, IndexError):
        return "error"


@checks.prediction(
    hints=[
        Text(
            "Which value does `y[0, 1]` hold before the write? Which storage is that value in?",
            "값을 쓰기 전에 `y[0, 1]`은 얼마인가요? 그 값은 어느 스토리지에 들어 있나요?",
        ),
        Text(
            "Write out `x[:, ::2]` and then its transpose. From the 11, how many slots away are the value below it and the value to its right?",
            "`x[:, ::2]`를 적고, 그것을 전치한 것도 적어 보세요. 11의 아래 값과 오른쪽 값은 스토리지에서 11과 각각 몇 칸 떨어져 있나요?",
        ),
    ],
    slips=[
        Slip(
            "transpose moves data",
            Text(
                "That is what would happen if `t()` moved the numbers into a new storage. Does it need to?",
                "`t()`가 숫자들을 새 스토리지로 옮긴다면 그렇게 됩니다. 꼭 옮겨야만 전치할 수 있을까요?",
            ),
            when=lambda a: a.got["x afterwards"] == ((11, 12, 13), (21, 22, 23)),
        ),
        Slip(
            "same index in both",
            Text(
                "You changed `x[0, 1]`. Look at the printout above: is that the same element as `y[0, 1]`?",
                "`x[0, 1]`을 바꿨습니다. 위의 출력을 보세요. 그것이 `y[0, 1]`과 같은 원소인가요?",
            ),
            when=lambda a: a.got["x afterwards"] == ((11, 99, 13), (21, 22, 23)),
        ),
        Slip(
            "strides of a packed matrix",
            Text(
                "Those strides fit four numbers that lie side by side. Where do the slice's four numbers lie?",
                "숫자 네 개가 빈틈없이 붙어 있을 때의 스트라이드입니다. 슬라이스의 네 숫자는 몇 번 칸에 있나요?",
            ),
            when=lambda a: a.got["x[:, ::2].t().stride()"] in ((2, 1), (1, 2)),
        ),
        Slip(
            "slice strides not swapped",
            Text(
                "Find the strides of the slice `x[:, ::2]` first, with its step of 2. Then apply the transpose to them.",
                "먼저 간격이 2인 슬라이스 `x[:, ::2]`의 스트라이드를 구하세요. 전치는 그다음에 적용합니다.",
            ),
            when=lambda a: a.got["x[:, ::2].t().stride()"] in ((1, 3), (3, 1), (3, 2)),
        ),
    ],
)
def predict_transposed_write():
    x = torch.tensor([[11, 12, 13], [21, 22, 23]])
    x.t()[0, 1] = 99
    return {"x afterwards": x.tolist(), "x[:, ::2].t().stride()": x[:, ::2].t().stride()}


@checks.prediction(
    hints=[
        Text(
            "Write down the shape and the strides of each tensor, and swap both for every `t()`.",
            "텐서마다 shape과 스트라이드를 적고, `t()`가 나올 때마다 둘 다 맞바꿔 보세요.",
        ),
        Text(
            "Now list the slots of the first four elements, reading row by row. Are they 0, 1, 2, 3?",
            "한 행씩 읽을 때 처음 네 원소가 몇 번 칸에 있는지 적어 보세요. 0, 1, 2, 3인가요?",
        ),
    ],
    slips=[
        Slip(
            "transpose is a fresh tensor",
            Text(
                "They would all be contiguous if a transpose wrote its elements out afresh. Look at the diagram of `y` again.",
                "전치할 때 원소를 새로 늘어놓는다면 모두 연속일 것입니다. `y`의 그림을 다시 보세요.",
            ),
            when=lambda a: all(part is True for part in a.got.values()),
        ),
        Slip(
            "transpose is never contiguous",
            Text(
                "Did you judge by seeing a `t()`? Only the slots decide. List them for each tensor, in the order in which it is read.",
                "`t()`가 있다는 것만 보고 판단하지 않았나요? 기준은 읽는 칸의 순서뿐입니다. 텐서마다 칸 번호를 차례로 적어 보세요.",
            ),
            when=lambda a: a.got["torch.zeros(1, 4).t()"] is False,
        ),
        Slip(
            "square stays contiguous",
            Text(
                "A square transpose has the same shape as before. Does it have the same strides?",
                "정사각 행렬은 전치해도 shape이 같습니다. 스트라이드도 같을까요?",
            ),
            when=lambda a: a.got["torch.zeros(4, 4).t()"] is True,
        ),
    ],
)
def predict_transposed_contiguity():
    return {
        "torch.zeros(2, 4).t()": torch.zeros(2, 4).t().is_contiguous(),
        "torch.zeros(4, 4).t()": torch.zeros(4, 4).t().is_contiguous(),
        "torch.zeros(1, 4).t()": torch.zeros(1, 4).t().is_contiguous(),
        "torch.zeros(2, 4).t().t()": torch.zeros(2, 4).t().t().is_contiguous(),
    }


@checks.prediction(
    hints=[
        Text(
            "Write the dimension numbers 0, 1, ... under the sizes of each tensor.",
            "각 텐서의 크기 밑에 차원 번호 0, 1, ...을 적어 보세요.",
        ),
        Text(
            "Go through the arguments from left to right, and look up the size that each one names.",
            "인자를 왼쪽부터 하나씩 보면서, 그 번호에 해당하는 차원의 크기를 찾아보세요.",
        ),
    ],
    slips=[
        Slip(
            "three numbers for a matrix",
            Text(
                "Each argument names a dimension of the input. Which dimension of `matrix` does the 2 name?",
                "인자는 저마다 입력의 차원 하나를 가리킵니다. 2는 `matrix`의 어느 차원을 가리키나요?",
            ),
            when=lambda a: isinstance(a.got["matrix.permute(1, 0, 2)"], tuple),
        ),
        Slip(
            "numbers as destinations",
            Text(
                "You read the numbers as the places that the dimensions go to. The first number says which old dimension comes first.",
                "숫자를 각 차원이 옮겨 갈 자리로 읽었습니다. 첫 번째 숫자는 원래 차원 중 어느 것이 맨 앞에 올지를 뜻합니다.",
            ),
            when=lambda a: a.got["cube.permute(1, 2, 0)"] == (7, 5, 6),
        ),
    ],
)
def predict_permuted_shapes():
    cube, matrix = torch.zeros(5, 6, 7), torch.zeros(5, 6)
    return {
        "cube.permute(0, 2, 1)": cube.permute(0, 2, 1).shape,
        "cube.permute(1, 2, 0)": cube.permute(1, 2, 0).shape,
        "matrix.permute(1, 0)": matrix.permute(1, 0).shape,
        "matrix.permute(1, 0, 2)": _shape_or_error(lambda: matrix.permute(1, 0, 2)),
    }


def _unequal_sizes(draw, count):
    """Sizes that all differ, so that a failing input shows which dimension went where."""
    return tuple(draw.sample(range(1, 5), count))


def _planes_of(rows):
    return [[[pixel[c] for pixel in row] for row in rows] for c in range(len(rows[0][0]))]


@checks.function(
    inputs=lambda draw: (
        draw.tensor(
            (*draw.shape(draw.turn((0, 1)), most=3), *_unequal_sizes(draw, 3)),
            ALL_DTYPES,
            distinct=True,
        ),
    ),
    examples=[
        (torch.tensor([[[10, 20, 30], [11, 21, 31]], [[12, 22, 32], [13, 23, 33]]]),),
        (torch.arange(24).view(2, 4, 3),),
        (torch.arange(24).view(1, 2, 4, 3),),
    ],
    memory="view",
    hints=[
        Text(
            "Take one image first. Number H, W and C, then write those numbers in the order that you want.",
            "이미지 한 장부터 해 보세요. H, W, C에 번호를 매긴 뒤, 그 번호를 원하는 순서로 적습니다.",
        ),
        Text(
            "In a batch, N is dimension 0 and stays there, so the other three have new numbers. An `if` can choose between the two cases.",
            "배치에서는 N이 0번 차원을 차지하고 그 자리에 남으므로, 나머지 셋의 번호가 달라집니다. 두 경우는 `if`로 나누면 됩니다.",
        ),
    ],
    slips=[
        Slip(
            "height and width swapped",
            Text(
                "The channels are in place, but height and width have changed places too. One swap is not enough.",
                "채널은 제자리에 왔지만 높이와 너비까지 뒤바뀌었습니다. 한 번 맞바꾸는 것으로는 부족합니다.",
            ),
            gives=lambda x: x.transpose(-3, -1),
        ),
        Slip(
            "numbers as destinations",
            Text(
                "You listed where each dimension should go. `permute` wants where each one comes from.",
                "각 차원이 옮겨 갈 자리를 적었습니다. `permute`에는 각 차원을 어디에서 가져올지를 적습니다.",
            ),
            gives=lambda x: x.movedim(-3, -1),
        ),
        Slip(
            "one case only",
            Text(
                "`permute` needs each dimension exactly once: three numbers for an image, and four for a batch.",
                "`permute`에는 모든 차원을 한 번씩 적어야 합니다. 이미지 한 장이면 숫자가 세 개, 배치이면 네 개입니다.",
            ),
            when=lambda a: a.kind == "permute_dims",
        ),
    ],
)
def channels_first(x):
    values = x.tolist()
    return like(x, _planes_of(values) if x.ndim == 3 else [_planes_of(each) for each in values])


def _permuted(draw):
    ndim = draw.turn((1, 3, 4, 2, 3, 4, 5))
    shape = (2,) * ndim if ndim == 5 or draw.number % 3 == 1 else draw.shape(ndim, most=3)
    return draw.tensor(shape, distinct=True), tuple(draw.sample(range(ndim), ndim))


@checks.function(
    inputs=_permuted,
    examples=[
        (torch.arange(24).view(2, 3, 4).permute(1, 2, 0), (1, 2, 0)),
        (torch.arange(8).view(2, 2, 2), (2, 0, 1)),
        (torch.arange(16).view(2, 2, 2, 2), (1, 3, 0, 2)),
    ],
    starter="""
        def undo_permute(y, dims):
            return y.permute(dims)
    """,
    memory="view",
    hints=[
        Text(
            "With `dims = (1, 2, 0)`, where in `y` is the old dimension 0 now? And the old 1, and the old 2?",
            "`dims = (1, 2, 0)`일 때 원래의 0번 차원은 지금 `y`의 몇 번 차원인가요? 1번과 2번은요?",
        ),
        Text(
            "For each old dimension in turn, you need its position in `dims`. Python's tuples have a method that finds the position of a value.",
            "원래 차원마다 그 번호가 `dims`의 몇 번째에 있는지 알아야 합니다. 파이썬 튜플에는 값의 위치를 찾아 주는 메소드가 있습니다.",
        ),
    ],
    slips=[
        Slip(
            "same order again",
            Text(
                "This still applies the same order a second time, which undoes only swaps.",
                "여전히 같은 순서를 한 번 더 적용하고 있습니다. 이 방법으로는 둘씩 맞바꾼 차원만 돌아옵니다.",
            ),
            gives=lambda y, dims: y.permute(dims),
        ),
        Slip(
            "order read backwards",
            Text(
                "This is what reading `dims` backwards would give, and that is not the way back. Ask where each old dimension is now.",
                "`dims`를 거꾸로 읽었을 때와 같은 결과인데, 그렇게 해서는 되돌아가지 않습니다. 원래 차원이 지금 각각 어디에 있는지 따져 보세요.",
            ),
            gives=lambda y, dims: y.permute(dims[::-1]),
        ),
        Slip(
            "same order twice more",
            Text(
                "Going round again gets back only for some orders. Work out one order that goes straight back.",
                "같은 순서를 거듭 적용해서 돌아오는 것은 일부 경우뿐입니다. 한 번에 되돌아가는 순서를 구하세요.",
            ),
            gives=lambda y, dims: y.permute(dims).permute(dims),
        ),
        Slip(
            "nothing moved",
            Text(
                "This returns `y` as it is. The order 0, 1, 2, ... moves nothing, because `permute` numbers the dimensions as they are now.",
                "`y`가 그대로 반환되었습니다. `permute`의 번호는 지금의 차원을 가리키므로 0, 1, 2, ... 순서로는 아무것도 바뀌지 않습니다.",
            ),
            gives=lambda y, dims: y,
        ),
    ],
)
def undo_permute(y, dims):
    return y.movedim(tuple(range(y.ndim)), dims)


@checks.prediction(
    hints=[
        Text(
            "`squeeze` sees only the sizes. It does not know what a dimension stands for.",
            "`squeeze`는 크기만 봅니다. 각 차원이 무엇을 뜻하는지는 모릅니다.",
        ),
        Text(
            "The argument is a dimension's number, not a size. With no argument, what could make it prefer one 1 to another?",
            "인자는 크기가 아니라 차원 번호입니다. 인자가 없다면 크기가 1인 여러 차원 중 하나만 고를 근거가 있을까요?",
        ),
    ],
    slips=[
        Slip(
            "bare squeeze is safe",
            Text(
                "That is what the author hoped for. But how would a bare `squeeze()` know which dimension is the batch?",
                "코드를 쓴 사람도 그렇게 되기를 바랐습니다. 하지만 인자 없는 `squeeze()`가 어느 것이 배치 차원인지 알 수 있을까요?",
            ),
            when=lambda a: a.got["last.squeeze()"] == (1, 5),
        ),
        Slip(
            "argument as a size",
            Text(
                "The 1 in `squeeze(1)` is the number of a dimension. What size does that dimension have?",
                "`squeeze(1)`의 1은 차원 번호입니다. 그 차원의 크기는 얼마인가요?",
            ),
            when=lambda a: a.got["last.squeeze(1)"] in ((5,), (1, 5), (5, 1), (1, 1)),
        ),
    ],
)
def predict_squeezed_shapes():
    first, last = torch.zeros(32, 5, 1), torch.zeros(1, 5, 1)
    return {
        "first.squeeze()": first.squeeze().shape,
        "last.squeeze()": last.squeeze().shape,
        "last.squeeze(-1)": last.squeeze(-1).shape,
        "last.squeeze(1)": last.squeeze(1).shape,
    }


@checks.function(
    inputs=lambda draw: (draw.tensor((*draw.shape(2), 1, 1), distinct=True),),
    examples=[(torch.arange(n * c).view(n, c, 1, 1),) for n, c in [(8, 3), (1, 3), (3, 1), (1, 1)]],
    starter="""
        def pooled_features(pooled):
            return pooled.squeeze()
    """,
    memory="view",
    hints=[
        Text(
            "Which two dimensions should always go, and which two must always stay?",
            "언제나 없애야 할 두 차원과 언제나 남겨야 할 두 차원은 각각 몇 번인가요?",
        ),
        Text(
            "Remove them one at a time, by number. When a dimension goes, those after it get new numbers.",
            "번호를 지정해 하나씩 없애세요. 차원 하나가 없어지면 그 뒤의 차원은 번호가 당겨집니다.",
        ),
    ],
    slips=[
        Slip(
            "nothing squeezed",
            Text(
                "No dimension was removed. `squeeze` returns a new view and leaves `pooled` as it was, so use what it returns.",
                "차원이 하나도 없어지지 않았습니다. `squeeze`는 `pooled`를 그대로 두고 새 뷰를 반환하므로, 그 반환값을 써야 합니다.",
            ),
            gives=lambda pooled: pooled,
        ),
        Slip(
            "too much squeezed",
            Text(
                "`N` or `C` is 1 here, and that dimension was removed too. Remove only the last two.",
                "이 입력은 `N`이나 `C`가 1인데 그 차원까지 없어졌습니다. 마지막 두 차원만 없애세요.",
            ),
            when=lambda a: a.failure == "shape" and a.got.ndim < 2,
        ),
        Slip(
            "too little squeezed",
            Text(
                "A dimension of size 1 is left over. Write down the shape after each step: which number does it have by then?",
                "크기가 1인 차원이 남았습니다. 단계마다 shape을 적어 보세요. 그 차원은 그때 몇 번인가요?",
            ),
            when=lambda a: a.failure == "shape" and a.got.ndim > 2,
        ),
        Slip(
            "old number used",
            Text(
                "After one dimension is removed there are only three, numbered 0 to 2.",
                "차원 하나를 없애고 나면 0번부터 2번까지 세 개만 남습니다.",
            ),
            when=lambda a: a.raised("dim_out_of_range", dim=3),
        ),
    ],
)
def pooled_features(pooled):
    return like(pooled, [[channel[0][0] for channel in sample] for sample in pooled.tolist()])


@checks.prediction(
    hints=[
        Text(
            "What is `a.shape`? How many dimensions is that, and what are their numbers?",
            "`a.shape`은 무엇인가요? 차원은 몇 개이고, 번호는 어떻게 되나요?",
        ),
        Text(
            "Write out each result with its brackets. Does laying two vectors end to end need another pair? Does piling them up?",
            "각 결과를 대괄호까지 직접 적어 보세요. 두 벡터의 끝과 끝을 이으면 대괄호가 한 겹 더 필요한가요? 포개어 쌓으면요?",
        ),
    ],
    slips=[
        Slip(
            "vector as a column",
            Text(
                "That treats a vector as a matrix with one column or one row. How many dimensions does `a` have, and does putting things end to end add one?",
                "벡터를 열이나 행이 하나인 행렬로 생각했습니다. `a`는 몇 차원인가요? 끝과 끝을 잇는다고 차원이 늘어날까요?",
            ),
            when=lambda a: a.got["torch.cat([a, b])"] in ((6, 1), (1, 6), (2, 3)),
        ),
        Slip(
            "cat makes a dimension",
            Text(
                "`dim=1` asks `cat` to join along dimension 1 of `a` and `b`. What is the size of that dimension?",
                "`dim=1`은 `a`와 `b`를 1번 차원으로 연결하라는 뜻입니다. 그 차원의 크기는 얼마인가요?",
            ),
            when=lambda a: isinstance(a.got["torch.cat([a, b], dim=1)"], tuple),
        ),
    ],
)
def predict_joined_shapes():
    a, b = torch.tensor([11, 12, 13]), torch.tensor([21, 22, 23])
    return {
        "torch.cat([a, b])": torch.cat([a, b]).shape,
        "torch.stack([a, b])": torch.stack([a, b]).shape,
        "torch.cat([a, b], dim=1)": _shape_or_error(lambda: torch.cat([a, b], dim=1)),
    }


def _planes(draw):
    shape = _unequal_sizes(draw, 2)
    return ([draw.tensor(shape, distinct=True) for _ in range(draw.size(1, 5))],)


@checks.function(
    inputs=_planes,
    examples=[([torch.tensor([[10, 11, 12]]), torch.tensor([[20, 21, 22]])],)],
    rules=[NO_LOOPS],
    memory="copy",
    hints=[
        Text(
            "Count the dimensions of one plane and of the result. Is a dimension lengthened, or is one made?",
            "행렬 하나와 결과의 차원 수를 비교해 보세요. 있는 차원이 길어지나요, 새 차원이 생기나요?",
        ),
        Text(
            "In `[h, w, c]`, which index says which plane a value came from? Its position is your `dim`.",
            "`[h, w, c]`에서 값이 몇 번째 행렬에서 왔는지 나타내는 인덱스는 무엇인가요? 그 위치가 `dim`입니다.",
        ),
    ],
    slips=[
        Slip(
            "no new dimension",
            Text(
                "The result is still a matrix. The channels need a dimension of their own, and `cat` never makes one.",
                "결과가 여전히 행렬입니다. 채널을 담을 차원이 따로 필요한데, `cat`은 차원을 새로 만들지 않습니다.",
            ),
            when=lambda a: (
                a.raised("dim_out_of_range", dim=2) or (a.failure == "shape" and a.got.ndim == 2)
            ),
        ),
        Slip(
            "channels first",
            Text(
                "The new dimension came first, which gives `(C, H, W)`. Say where it should go.",
                "새 차원이 맨 앞에 생겨 `(C, H, W)`가 되었습니다. 새 차원의 위치를 지정하세요.",
            ),
            gives=lambda planes: torch.stack(planes),
        ),
        Slip(
            "list in a list",
            Text(
                "`planes` is a list already, so it needs no brackets around it.",
                "`planes`는 이미 리스트이므로 대괄호로 다시 감쌀 필요가 없습니다.",
            ),
            when=lambda a: a.raised("list_item_not_tensor", given="list"),
        ),
    ],
)
def image_from_planes(planes):
    rows = zip(*(plane.tolist() for plane in planes), strict=True)
    return like(planes[0], [list(zip(*row, strict=True)) for row in rows])


def _batch_and_photo(draw):
    n, (c, h, w) = draw.size(most=3), _unequal_sizes(draw, 3)
    return draw.tensor((n, c, h, w), low=1), draw.tensor((h, w, c), high=-1, distinct=True)


@checks.function(
    inputs=_batch_and_photo,
    examples=[
        (torch.arange(120).view(5, 3, 2, 4), torch.arange(200, 224).view(2, 4, 3)),
        (torch.arange(8).view(1, 2, 2, 2), torch.arange(20, 28).view(2, 2, 2)),
    ],
    rules=[NO_LOOPS],
    memory="copy",
    hints=[
        Text(
            "The result has as many dimensions as `batch`, and one of them is longer. Which function does that?",
            "결과는 `batch`와 차원 수가 같고, 한 차원만 길어집니다. 이런 일을 하는 함수는 무엇인가요?",
        ),
        Text(
            "What shape must the photo have to fit on the end of `(N, C, H, W)`? It takes two steps to get there.",
            "`(N, C, H, W)` 뒤에 이어 붙이려면 사진의 shape이 어때야 할까요? 그렇게 만드는 데 두 단계가 필요합니다.",
        ),
    ],
    slips=[
        Slip(
            "stack for cat",
            Text(
                "`stack` needs identical shapes and adds a dimension. The batch already has the dimension that should grow.",
                "`stack`은 shape이 똑같은 텐서를 받아 차원을 하나 늘립니다. 여기서 길어져야 할 차원은 배치에 이미 있습니다.",
            ),
            when=lambda a: a.kind == "stack_shapes",
        ),
        Slip(
            "photo does not fit",
            Text(
                "Compare the two shapes in the error. The photo must first become a batch of one, with the same order of dimensions, and be joined along the batch dimension.",
                "오류에 나온 두 shape을 비교해 보세요. 사진을 차원 순서가 같은 한 장짜리 배치로 만든 다음, 배치 차원으로 연결해야 합니다.",
            ),
            when=lambda a: a.kind == "cat_shapes",
        ),
        Slip(
            "photo first",
            Text(
                "The photo is at the front of the batch. It should come last.",
                "사진이 배치의 맨 앞에 들어갔습니다. 맨 뒤에 와야 합니다.",
            ),
            gives=lambda batch, photo: like(batch, [_planes_of(photo.tolist()), *batch.tolist()]),
        ),
        Slip(
            "tensors not in a list",
            Text(
                "The tensors to join go in one list, as in `torch.cat([a, b])`.",
                "합칠 텐서는 `torch.cat([a, b])`처럼 리스트 하나에 담아 넘깁니다.",
            ),
            when=lambda a: a.kind == "not_a_tensor_list",
        ),
        Slip(
            "wrong count for permute",
            Text(
                "`permute` needs one number for each dimension: three before `unsqueeze`, and four after it.",
                "`permute`에는 차원 수만큼 숫자가 필요합니다. `unsqueeze` 전에는 세 개, 후에는 네 개입니다.",
            ),
            when=lambda a: a.kind == "permute_dims",
        ),
    ],
)
def add_photo(batch, photo):
    return like(batch, [*batch.tolist(), _planes_of(photo.tolist())])


def _strided(shape, strides, offset):
    slots = Layout(shape, strides, offset).slots_needed()
    return torch.zeros(slots).as_strided(shape, strides, offset)


def _layout(draw, ndim):
    return draw.shape(ndim), tuple(draw.sample(range(1, 30), ndim)), draw.randint(0, 9)


def _layout_and_order(draw):
    ndim = draw.turn((1, 2, 3, 4, 5))
    dims = draw.sample(range(ndim), ndim)
    if draw.number % 4 == 3:
        dims = draw.choice([dims[1:], [*dims, ndim], [dims[-1], *dims[1:]]])
    return (*_layout(draw, ndim), tuple(dim - draw.choice((0, 0, ndim)) for dim in dims))


@checks.function(
    inputs=_layout_and_order,
    examples=[
        ((2, 3, 4), (12, 4, 1), 5, (1, -1, 0)),
        ((2, 3), (3, 1), 0, (1, 0, 2)),
        ((2, 3), (3, 1), 0, (1, -1)),
        ((2, 3), (3, 1), 0, (0, 0)),
        ((2, 3), (3, 1), 0, (1, 0, 1)),
        ((2, 3, 4), (12, 4, 1), 0, (1, 0)),
        ((2, 2, 2), (9, 1, 3), 4, (2, 0, 1)),
    ],
    rules=[plain_python()],
    hints=[
        Text(
            "New dimension `k` takes both its size and its stride from old dimension `dims[k]`. Does the first element move?",
            "새 `k`번 차원은 크기와 스트라이드를 모두 원래의 `dims[k]`번 차원에서 가져옵니다. 첫 원소의 위치는 달라질까요?",
        ),
        Text(
            "Turn negative numbers into ordinary ones before you check: for a matrix, 1 and -1 are the same dimension.",
            "`dims`가 올바른지 확인하기 전에 음수를 0 이상의 차원 번호로 바꾸세요. 행렬에서 1과 -1은 같은 차원입니다.",
        ),
        Text(
            "If `dims` names each dimension exactly once, what does it look like when sorted?",
            "`dims`에 모든 차원이 정확히 한 번씩 들어 있다면, 정렬했을 때 어떤 모습일까요?",
        ),
    ],
    slips=[
        Slip(
            "negative twin missed",
            Text(
                "These numbers all differ, yet two of them name the same dimension. Convert the negative ones before you compare.",
                "숫자는 모두 다르지만 그중 둘이 같은 차원을 가리킵니다. 음수를 먼저 바꾼 다음에 비교하세요.",
            ),
            when=lambda a: (
                len(a.args[0])
                == len(a.args[3])
                == len(set(a.args[3]))
                > len({dim % len(a.args[0]) for dim in a.args[3]})
            ),
        ),
        Slip(
            "numbers as destinations",
            Text(
                "You sent dimension `k` to position `dims[k]`. It is the other way round: position `k` takes dimension `dims[k]`.",
                "`k`번 차원을 `dims[k]`번 자리로 보냈습니다. 반대로, `k`번 자리에 `dims[k]`번 차원을 가져와야 합니다.",
            ),
            gives=lambda shape, strides, offset, dims: tuple(
                Layout(shape, strides, offset).permute(
                    sorted(range(len(dims)), key=lambda k: dims[k] % len(dims))
                )
            ),
        ),
        Slip(
            "strides left behind",
            Text(
                "The shape is right, but the strides are not. Each size must take its own old stride along.",
                "shape은 맞지만 스트라이드가 틀렸습니다. 크기마다 원래 짝이던 스트라이드를 함께 옮겨야 합니다.",
            ),
            when=lambda a: (
                a.failure == "value" and a.got[0] == a.expected[0] and a.got[1] != a.expected[1]
            ),
        ),
    ],
)
def permute_layout(shape, strides, offset, dims):
    x = _strided(shape, strides, offset)
    try:
        y = x.permute(dims)
    except RuntimeError:
        raise RuntimeError("not an order of the dimensions") from None
    return tuple(y.shape), y.stride(), y.storage_offset()


def _layout_and_place(draw):
    ndim = draw.turn((1, 2, 3, 4))
    return (*_layout(draw, ndim), draw.randint(-ndim - 1, ndim))


@checks.function(
    inputs=_layout_and_place,
    examples=[
        *(((2, 2), (5, 2), 1, dim) for dim in (1, -1, 3, 0, 2, -2, -3, -4)),
        *(((), (), 3, dim) for dim in (0, -1, 1)),
    ],
    rules=[plain_python()],
    hints=[
        Text(
            "Four steps: check `dim`, make it non-negative, work out the new stride, and insert into both tuples.",
            "`dim`의 범위 검사, 음수 바꾸기, 새 스트라이드 계산, 두 튜플에 끼워 넣기의 네 단계입니다.",
        ),
        Text(
            "A negative `dim` counts from the end of the result. For a matrix, which position does -1 stand for?",
            "음수 `dim`은 결과의 뒤에서부터 셉니다. 입력이 행렬이면 -1은 몇 번 위치일까요?",
        ),
        Text(
            "The dimension that will follow the new one is the one that stands at that position now, if there is one.",
            "새 차원의 바로 뒤에 올 차원은 지금 그 위치에 있는 차원입니다. 그런 차원이 없을 수도 있습니다.",
        ),
    ],
    slips=[
        Slip(
            "counted from the input's end",
            Text(
                "The new dimension is in the wrong place. A negative `dim` counts from the end of the result, which is longer than the input. A list's `insert(-1, ...)` does not count that way.",
                "새 차원의 위치가 틀렸습니다. 음수 `dim`은 입력보다 차원이 하나 많은 결과의 뒤에서부터 셉니다. 리스트의 `insert(-1, ...)`과는 세는 방법이 다릅니다.",
            ),
            when=lambda a: (
                a.failure == "value"
                and a.args[3] < 0
                and a.got[0] != a.expected[0]
                and len(a.got[0]) == len(a.expected[0])
            ),
        ),
        Slip(
            "another stride",
            Text(
                "The shape is right. Keep the old strides; the new one is the next dimension's size times its stride, or 1 at the end.",
                "shape은 맞습니다. 원래의 스트라이드는 그대로 두세요. 새 스트라이드는 바로 뒤 차원의 크기와 스트라이드의 곱이고, 맨 뒤에서는 1입니다.",
            ),
            when=lambda a: (
                a.failure == "value" and a.got[0] == a.expected[0] and a.got[1] != a.expected[1]
            ),
        ),
        Slip(
            "no next dimension",
            Text(
                "A dimension was looked up that is not there. Make `dim` a position in the result first; if it is the last, no dimension follows it.",
                "없는 차원에 접근했습니다. 먼저 `dim`을 결과에서의 위치로 바꾸세요. 그 위치가 맨 뒤이면 뒤에 오는 차원이 없습니다.",
            ),
            when=lambda a: "tuple index out of range" in a.error or "list index out" in a.error,
        ),
    ],
)
def unsqueeze_layout(shape, strides, offset, dim):
    x = _strided(shape, strides, offset)
    try:
        y = x.unsqueeze(dim)
    except IndexError:
        raise IndexError("no such place") from None
    return tuple(y.shape), y.stride(), y.storage_offset()
