import math
from itertools import product

import mytorch as torch
from autograder.checks.define import (
    FLOATS,
    NO_LOOPS,
    SHAPE_OPERATIONS_ONLY,
    Checks,
    Slip,
    Text,
    like,
    stated,
    uses,
    without,
)

checks = Checks()

# No int32: sum() widens it and @ does not, so two right answers would differ.
DTYPES = (torch.int64, torch.float32, torch.float64)
PRODUCTS = ("matmul", "mm", "bmm", "einsum", "addmm", "inner", "tensordot", "linear")


def _tensors(draw, *shapes, dtypes=DTYPES, most=5):
    """One tensor for each string of letters, in which equal letters are equal sizes."""
    letters = sorted(set("".join(shapes)))
    sizes = {letter: draw.size(2, 4) for letter in letters}
    if draw.number % 2:  # one at a time: with every size 1, most mistakes look alike
        sizes[letters[draw.number // 2 % len(letters)]] = 1
    return tuple(
        draw.tensor([sizes[letter] for letter in shape], dtypes, low=-most, high=most)
        for shape in shapes
    )


def _dot(u, v):
    return sum(p * q for p, q in zip(u, v, strict=True))


def _row_dots(rows, others):
    return [[_dot(row, other) for other in others] for row in rows]


def _columns(rows):
    return list(zip(*rows, strict=True))


@stated(Text("use a matrix product", "행렬 곱 사용"))
def _uses_a_product(scan, trace):
    if uses(*PRODUCTS)(scan, trace) is None:
        return None
    return Text(
        "This exercise is practice in using a matrix product, such as `@`.",
        "이 문제는 `@` 같은 행렬 곱을 써서 풀어야 합니다.",
    )


@stated(Text("use `@` or `torch.bmm`", "`@` 또는 `torch.bmm` 사용"))
def _uses_the_operator(scan, trace):
    if uses("matmul", "bmm", "mm")(scan, trace) is None:
        return None
    return Text(
        "This exercise is practice in using a matrix product: `@` or `torch.bmm`.",
        "이 문제는 행렬 곱인 `@`나 `torch.bmm`을 써서 풀어야 합니다.",
    )


@stated(Text("use `rearrange`", "`rearrange` 사용"))
def _uses_rearrange(scan, trace):
    if "rearrange" in scan["names"]:
        return None
    return Text(
        "This exercise is practice in using `rearrange` from einops.",
        "이 문제는 einops의 `rearrange`를 써서 풀어야 합니다.",
    )


@checks.prediction(
    hints=[
        Text(
            "`*` pairs each element with the one in the same place. Only `@` adds anything up.",
            "`*`는 같은 자리의 원소끼리 곱하기만 합니다. 더하는 것은 `@`뿐입니다.",
        ),
        Text(
            "For element `[0, 1]` of a product, take row 0 of the left matrix and column 1 of the right one.",
            "행렬 곱의 `[0, 1]` 원소는 왼쪽 행렬의 0번 행과 오른쪽 행렬의 1번 열로 계산합니다.",
        ),
    ],
    slips=[
        Slip(
            "star as a matrix product",
            Text(
                "`*` and `@` are different operations. Which of them works element by element?",
                "`*`와 `@`는 서로 다른 연산입니다. 원소별로 계산하는 것은 어느 쪽일까요?",
            ),
            when=lambda a: isinstance(a.got["a * b"], tuple) and a.got["a * b"] == a.got["a @ b"],
        ),
        Slip(
            "order does not matter",
            Text(
                "Numbers can be multiplied in either order. Work out `b @ a` afresh: whose rows does it use?",
                "수의 곱셈은 순서를 바꿔도 같지만, `b @ a`는 따로 계산해 보세요. 어느 행렬의 행을 쓰나요?",
            ),
            when=lambda a: isinstance(a.got["a @ b"], tuple) and a.got["a @ b"] == a.got["b @ a"],
        ),
        Slip(
            "rows with rows",
            Text(
                "You paired rows with rows. The right side of `@` is read down its columns.",
                "행과 행을 내적했습니다. `@`의 오른쪽 행렬은 열을 따라 읽습니다.",
            ),
            when=lambda a: a.got["a @ b"] == ((2, 2), (4, 6)),
        ),
    ],
)
def predict_star_and_at():
    a, b = torch.tensor([[1, 2], [3, 4]]), torch.tensor([[0, 1], [2, 0]])
    return {"a * b": (a * b).tolist(), "a @ b": (a @ b).tolist(), "b @ a": (b @ a).tolist()}


def _multiplied_as_given(attempt):
    a, b = attempt.args
    fits = all(p == q or 1 in (p, q) for p, q in zip(a.shape, b.shape, strict=True))
    return fits and attempt.got.ndim == 1 and attempt.got.sum() == (a * b).sum()


@checks.function(
    inputs=lambda draw: _tensors(draw, "mk", "kn"),
    examples=[(torch.tensor([[1, 2, 3], [4, 5, 6]]), torch.tensor([[1, 0], [0, 2], [1, 1]]))],
    rules=[NO_LOOPS, without(*PRODUCTS, "dot", "mv")],
    hints=[
        Text(
            "First build `terms`, of shape `(M, K, N)`, with one `*`. Which of its three dimensions does `a` lack?",
            "먼저 `*` 한 번으로 shape이 `(M, K, N)`인 `terms`를 만드세요. 세 차원 중 `a`에 없는 것은 무엇인가요?",
        ),
        Text(
            "Give `a` a dimension of size 1 in that place. Then sum over the dimension that the result does not have.",
            "`a`의 그 자리에 크기가 1인 차원을 넣으세요. 곱한 뒤에는 결과에 없는 차원을 따라 더합니다.",
        ),
    ],
    slips=[
        Slip(
            "shapes not lined up",
            Text(
                "The two `K` dimensions must meet. Write both shapes down, lined up from the right, and add dimensions of size 1 until they do.",
                "두 `K` 차원이 서로 만나야 합니다. 두 shape을 오른쪽 끝에 맞춰 적어 보고, `K`끼리 만나도록 크기가 1인 차원을 넣으세요.",
            ),
            when=lambda a: a.kind == "broadcast" or _multiplied_as_given(a),
        ),
        Slip(
            "wrong dimension summed",
            Text(
                "`K` is still in your result. It is the dimension to sum over.",
                "결과에 `K` 차원이 남아 있습니다. 바로 그 차원을 따라 더해야 합니다.",
            ),
            when=lambda a: a.failure == "shape" and a.got.shape in [x.shape for x in a.args],
            always=True,
        ),
    ],
)
def product_by_broadcasting(a, b):
    return like(a, _row_dots(a.tolist(), _columns(b.tolist())))


@checks.function(
    inputs=lambda draw: _tensors(draw, "chw"),
    examples=[
        (torch.tensor([[[1, 2], [3, 4]], [[0, 1], [1, 0]]]),),
        (torch.arange(12).view(2, 3, 2).transpose(1, 2),),
    ],
    starter="""
        def gram_matrix(image):
            channels = image.shape[0]
            rows = image.view(channels, -1)
            return rows @ rows.view(-1, channels)
    """,
    rules=[NO_LOOPS],
    hints=[
        Text(
            "Print the right side of `@` for the example. Is its column 0 the same as channel 0?",
            "예제를 넣고 `@`의 오른쪽 행렬을 출력해 보세요. 0번 열이 0번 채널과 같은가요?",
        ),
        Text(
            "The image may have any strides. Which method changes the shape even when no view can?",
            "이미지의 스트라이드에는 제한이 없습니다. 뷰로는 안 될 때에도 shape을 바꿔 주는 메소드는 무엇이었나요?",
        ),
    ],
    slips=[
        Slip(
            "reshaped, not transposed",
            Text(
                "The right side has the right shape, but its columns are not the channels. A new shape keeps row-major order.",
                "오른쪽 행렬의 shape은 맞지만 각 열이 채널이 아닙니다. shape만 바꾸면 행 우선 순서가 그대로 유지됩니다.",
            ),
            gives=lambda image: image.flatten(1) @ image.reshape(-1, len(image)),
        ),
        Slip(
            "view of any strides",
            Text(
                "This image's strides do not let its rows and columns merge into one dimension without a copy.",
                "이 이미지의 스트라이드로는 복사 없이 행과 열을 한 차원으로 합칠 수 없습니다.",
            ),
            when=lambda a: a.kind == "view_impossible",
        ),
        Slip(
            "pixels against pixels",
            Text(
                "You compared pixels with pixels. The channels must be the two outer dimensions of the product.",
                "픽셀끼리 비교했습니다. 행렬 곱의 바깥쪽 두 차원이 채널이어야 합니다.",
            ),
            gives=lambda image: image.flatten(1).T @ image.flatten(1),
        ),
    ],
)
def gram_matrix(image):
    channels = [[pixel for row in channel for pixel in row] for channel in image.tolist()]
    return like(image, _row_dots(channels, channels))


def _three_parts(x, y, middle):
    rows = [[_dot(p, p) + middle * _dot(p, q) + _dot(q, q) for q in y.tolist()] for p in x.tolist()]
    return like(x, rows)


def _all_products(x, y):
    return x @ x.T - 2 * x @ y.T + y @ y.T


def _parts_turned(attempt):
    x, y = attempt.args
    xx, yy = (x * x).sum(1), (y * y).sum(1)
    wrong = (xx + yy, (xx + yy)[:, None], xx + yy[:, None])
    return any(torch.equal(attempt.got, parts - 2 * x @ y.T) for parts in wrong)


# Quarters of small numbers, so that expanding the square rounds nothing.
@checks.function(
    inputs=lambda draw: _tensors(draw, "nd", "md"),
    examples=[
        (
            torch.tensor([[1.0, 2.0], [0.0, 1.0]]),
            torch.tensor([[4.0, 6.0], [1.0, 2.0], [2.0, 0.0]]),
        )
    ],
    rules=[NO_LOOPS, without("cdist"), _uses_a_product],
    hints=[
        Text(
            "The middle part is every row of `x` against every row of `y`, like `tastes` and `films`.",
            "가운데 항은 `x`의 모든 행과 `y`의 모든 행의 내적입니다. `tastes`와 `films`를 떠올려 보세요.",
        ),
        Text(
            "A point's dot product with itself is the sum of its squares. You need `N` of those for `x`, and `M` for `y`.",
            "한 점을 자기 자신과 내적하면 좌표의 제곱을 모두 더한 값이 됩니다. `x`에서 `N`개, `y`에서 `M`개가 필요합니다.",
        ),
        Text(
            "To broadcast against `(N, M)`, one of those two must be a column. Which?",
            "`(N, M)`과 브로드캐스팅하려면 둘 중 하나는 열 모양이어야 합니다. 어느 쪽일까요?",
        ),
    ],
    slips=[
        Slip(
            "parts not lined up",
            Text(
                "The parts do not line up. The one from `x` has a number for each row of the result, and the one from `y` a number for each column.",
                "세 항의 shape이 맞지 않습니다. `x`의 항은 결과의 행마다, `y`의 항은 결과의 열마다 값이 하나씩이어야 합니다.",
            ),
            when=lambda a: a.kind == "broadcast" or _parts_turned(a),
        ),
        Slip(
            "middle part once",
            Text("The middle part counts twice: −2pq.", "가운데 항에는 2를 곱해야 합니다: −2pq"),
            gives=lambda x, y: _three_parts(x, y, -1),
        ),
        Slip(
            "root taken",
            Text(
                "Those are the distances. The task asks for their squares.",
                "거리를 구했습니다. 이 문제에서는 제곱 거리를 반환해야 합니다.",
            ),
            gives=lambda x, y: _three_parts(x, y, -2).sqrt(),
        ),
        Slip(
            "every point against every other",
            Text(
                "`x @ x.T` pairs every point of `x` with every other. The first part needs each point only with itself, and so does the last.",
                "`x @ x.T`는 `x`의 모든 점을 서로 내적합니다. 첫 항과 마지막 항에는 각 점을 자기 자신과 내적한 값만 필요합니다.",
            ),
            when=lambda a: torch.equal(a.got, _all_products(*a.args)),
        ),
        Slip(
            "formula for vectors",
            Text(
                "`x` and `y` are tables of points, so the line for two vectors does not carry over. The middle part needs a transpose, and the other two are sums of squares.",
                "`x`와 `y`는 점 여러 개를 담은 표이므로 벡터 두 개의 식을 그대로 쓸 수 없습니다. 가운데 항에는 전치가 필요하고, 나머지 두 항은 제곱의 합입니다.",
            ),
            when=lambda a: a.kind == "matmul_sizes",
        ),
    ],
)
def squared_distances(x, y):
    def between(p, q):
        return sum((a - b) ** 2 for a, b in zip(p, q, strict=True))

    return like(x, [[between(p, q) for q in y.tolist()] for p in x.tolist()])


@checks.prediction(
    hints=[
        Text(
            "Cover all but the last two sizes on each side. Are the inner two equal?",
            "두 shape에서 마지막 두 크기만 남기고 나머지는 가려 보세요. 안쪽의 두 크기가 같은가요?",
        ),
        Text(
            "Work out the shape of one matrix product. Then broadcast the sizes that you covered, and put them in front.",
            "행렬 곱 하나의 shape을 먼저 구하세요. 그다음 가려 둔 크기끼리 브로드캐스팅해서 앞에 붙입니다.",
        ),
    ],
    slips=[
        Slip(
            "equal shapes fit",
            Text(
                "Equal shapes are what `*` likes. Which two sizes does `@` compare?",
                "shape이 같기만 하면 계산되는 연산은 `*`입니다. `@`는 어느 두 크기를 비교하나요?",
            ),
            when=lambda a: isinstance(a.got["(2, 3) @ (2, 3)"], tuple),
        ),
        Slip(
            "vector stays a column",
            Text(
                "A vector only counts as a column during the product. What happens to that dimension afterwards?",
                "벡터는 곱하는 동안에만 열로 취급됩니다. 곱한 뒤에 그 차원은 어떻게 되나요?",
            ),
            when=lambda a: a.got["(2, 3) @ (3,)"] == (2, 1),
        ),
        Slip(
            "matrix as a batch of vectors",
            Text(
                "In the last one, `(5, 3)` is not a batch of five vectors. What does `@` take any 2-dimensional tensor for, and what does it do with a batch on the other side?",
                "마지막 식의 `(5, 3)`은 벡터 다섯 개의 배치가 아닙니다. `@`는 2차원 텐서를 무엇으로 보고, 반대쪽이 배치이면 어떻게 하나요?",
            ),
            when=lambda a: a.got["(5, 3) @ (5, 3, 4)"] in ((5, 4), (5, 1, 4), "error"),
        ),
    ],
)
def predict_product_shapes():
    shapes = {}
    for a, b in [((2, 3), (2, 3)), ((2, 3), (3,)), ((5, 2, 3), (3, 4)), ((5, 3), (5, 3, 4))]:
        try:
            shapes[f"{a} @ {b}"] = (torch.zeros(a) @ torch.zeros(b)).shape
        except RuntimeError:
            shapes[f"{a} @ {b}"] = "error"
    return shapes


@checks.function(
    inputs=lambda draw: _tensors(draw, "bt", "btd"),
    examples=[
        (
            torch.tensor([[1, 0, 2], [0, 1, 1]]),
            torch.tensor([[[1, 2], [3, 4], [5, 6]], [[7, 0], [8, 1], [9, 2]]]),
        ),
        (torch.tensor([[2, 3]]), torch.tensor([[[1, 2, 3], [4, 5, 6]]])),
    ],
    rules=[NO_LOOPS, _uses_the_operator],
    hints=[
        Text(
            "For one sentence it is `(T,) @ (T, D)`. In a batch, each sentence's weights must be a matrix of their own.",
            "문장이 하나라면 `(T,) @ (T, D)`입니다. 배치에서는 문장마다 가중치가 따로 행렬 하나를 이루어야 합니다.",
        ),
        Text(
            "A matrix may have a single row. Add that dimension before the product, and remove just that one afterwards.",
            "행이 하나뿐인 행렬도 행렬입니다. 곱하기 전에 그 차원을 넣고, 곱한 뒤에 그 차원만 빼세요.",
        ),
    ],
    slips=[
        Slip(
            "three dimensions",
            Text(
                "The result has three dimensions. Left as it is, `weights` is one matrix, which meets every sentence. If you did add a dimension to it, remove that from the result.",
                "결과가 3차원입니다. `weights`를 그대로 곱하면 행렬 하나로 취급되어 모든 문장과 곱해집니다. 이미 차원을 넣었다면 결과에서 그 차원을 다시 빼세요.",
            ),
            when=lambda a: a.failure == "shape" and a.got.ndim == 3,
        ),
        Slip(
            "bare squeeze",
            Text(
                "A dimension is missing. `squeeze()` with no argument also drops `B` or `D` when it is 1.",
                "차원이 모자랍니다. 인자 없는 `squeeze()`는 `B`나 `D`가 1이면 그 차원까지 없앱니다.",
            ),
            gives=lambda weights, values: (weights.unsqueeze(1) @ values).squeeze(),
        ),
    ],
)
def weighted_sums(weights, values):
    sentences = zip(weights.tolist(), values.tolist(), strict=True)
    return like(values, [[_dot(w, column) for column in _columns(v)] for w, v in sentences])


@checks.prediction(
    hints=[
        Text(
            "Write the `+=` line of the loops. For the first it is `result[j] += m[i, j]`.",
            "반복문 맨 안쪽의 `+=` 줄을 적어 보세요. 첫 번째 식은 `result[j] += m[i, j]`입니다.",
        ),
        Text(
            "The result has one dimension for each letter after `->`. If no letter is missing, nothing is summed.",
            "`->` 뒤의 글자 수가 결과의 차원 수입니다. 빠진 글자가 없으면 아무것도 더하지 않습니다.",
        ),
    ],
    slips=[
        Slip(
            "named letter summed",
            Text(
                "In the first you summed over `j`. Is the letter after `->` the one that goes, or the one that stays?",
                "첫 번째 식에서 `j`를 따라 더했습니다. `->` 뒤의 글자는 사라지는 차원일까요, 남는 차원일까요?",
            ),
            when=lambda a: a.got["ij->j"] == (3, 7),
        ),
        Slip(
            "lined up from the right",
            Text(
                "Your second answer is `m * v`, lined up from the right. Which letter does `v` have?",
                "두 번째에 적은 답은 오른쪽 끝부터 맞춘 `m * v`의 결과입니다. `v`에 붙은 글자는 무엇인가요?",
            ),
            when=lambda a: a.got["ij,i->ij"] == ((1, 20), (3, 40)),
        ),
    ],
)
def predict_einsum_results():
    m, v = torch.tensor([[1, 2], [3, 4]]), torch.tensor([1, 10])
    calls = {"ij->j": (m,), "ij,i->ij": (m, v), "ij,ij->i": (m, m)}
    return {equation: torch.einsum(equation, *args).tolist() for equation, args in calls.items()}


@checks.function(
    inputs=lambda draw: _tensors(draw, "nchw", "kc"),
    examples=[(torch.tensor([[[[1, 2]], [[10, 20]]]]), torch.tensor([[1, 1], [0, 2], [3, 0]]))],
    rules=[NO_LOOPS, uses("einsum")],
    hints=[
        Text(
            "The task's three shapes already have a letter for each dimension.",
            "문제에 나온 세 shape에는 이미 차원마다 글자가 붙어 있습니다.",
        ),
        Text(
            "One letter is in both inputs and not in the result. The old and the new channels need different letters.",
            "두 입력에는 있고 결과에는 없는 글자가 하나 있습니다. 원래 채널과 새 채널에는 서로 다른 글자를 써야 합니다.",
        ),
    ],
    slips=[
        Slip(
            "recipe the wrong way round",
            Text(
                "One letter stands for two different sizes. In `recipe`, the new channel comes first.",
                "한 글자가 크기가 다른 두 차원에 붙었습니다. `recipe`에서는 새 채널이 앞쪽 차원입니다.",
            ),
            when=lambda a: a.kind == "einsum_sizes",
        ),
        Slip(
            "channels not lined up",
            Text(
                "Each input was summed by itself. The old channels need the same letter in both.",
                "두 입력을 따로따로 더했습니다. 원래 채널에는 두 입력에서 같은 글자를 붙여야 합니다.",
            ),
            gives=lambda images, recipe: torch.einsum("nchw,kd->nkhw", images, recipe),
        ),
        Slip(
            "old channels kept",
            Text(
                "The result still has the old channels. Which letter stands for the new ones?",
                "결과에 원래 채널이 남아 있습니다. 새 채널을 나타내는 글자는 무엇인가요?",
            ),
            gives=lambda images, recipe: torch.einsum("nchw,kc->nchw", images, recipe),
        ),
    ],
)
def mix_channels(images, recipe):
    n, _, height, width = images.shape
    old, mixes = images.tolist(), recipe.tolist()
    pixels = [
        _dot(mix, [channel[y][x] for channel in image])
        for image, mix, y, x in product(old, mixes, range(height), range(width))
    ]
    return like(images, pixels, (n, len(mixes), height, width))


@checks.function(
    inputs=lambda draw: _tensors(draw, "bthd", "bshd"),
    examples=[
        (torch.arange(1, 9).view(1, 2, 2, 2), torch.tensor([[[[1, 0], [1, 1]]]])),
        (torch.arange(24).view(1, 3, 2, 4), torch.arange(16).view(1, 2, 2, 4) - 5),
    ],
    rules=[NO_LOOPS, without("einsum")],
    hints=[
        Text(
            "Two letters are in both inputs and stay, so there are two batch dimensions. `@` wants them in front.",
            "두 입력에 다 있으면서 결과에도 남는 글자가 둘이므로 배치 차원이 두 개입니다. `@`를 쓰려면 둘 다 앞에 와야 합니다.",
        ),
        Text(
            "Each matrix product is `(T, D) @ (D, S)`. So the two inputs need different orders.",
            "행렬 곱 하나하나는 `(T, D) @ (D, S)`입니다. 따라서 두 입력의 차원 순서는 서로 달라야 합니다.",
        ),
    ],
    slips=[
        Slip(
            "heads as rows",
            Text(
                "You multiplied heads against heads. `h` is a batch dimension, so it cannot be one of the last two.",
                "헤드끼리 곱했습니다. `h`는 배치 차원이므로 마지막 두 차원에 있으면 안 됩니다.",
            ),
            gives=lambda q, k: q @ k.transpose(2, 3),
        ),
        Slip(
            "rows and columns swapped",
            Text(
                "That is `bhst`. The left side of `@` gives the rows of the result.",
                "`bhst` 순서로 계산했습니다. 결과의 행은 `@`의 왼쪽에서 옵니다.",
            ),
            gives=lambda q, k: torch.einsum("bthd,bshd->bhst", q, k),
        ),
        Slip(
            "reshaped, not permuted",
            Text(
                "The shape is right, but the numbers are mixed up. `reshape` and `view` do not move dimensions.",
                "shape은 맞지만 값이 뒤섞였습니다. `reshape`과 `view`는 차원을 옮기지 않습니다.",
            ),
            gives=lambda q, k: (
                q.reshape(q.transpose(1, 2).shape) @ k.reshape(k.permute(0, 2, 3, 1).shape)
            ),
        ),
        Slip(
            "all dimensions reversed",
            Text(
                "`.T` reverses all four dimensions. Swap only the last two.",
                "`.T`는 네 차원의 순서를 모두 뒤집습니다. 마지막 두 차원만 바꾸세요.",
            ),
            when=lambda a: torch.equal(
                a.got, a.args[0].transpose(1, 2) @ a.args[1].permute(3, 1, 2, 0)
            ),
        ),
    ],
)
def head_scores(q, k):
    return like(
        q,
        [
            [_row_dots(*head) for head in zip(_columns(queries), _columns(keys), strict=True)]
            for queries, keys in zip(q.tolist(), k.tolist(), strict=True)
        ],
    )


@checks.prediction(
    hints=[
        Text(
            "Read `(a b)` as `for a in ...:` with `for b in ...:` inside it.",
            "`(a b)`를 `for a in ...:` 안에 `for b in ...:`가 들어 있는 반복문으로 읽어 보세요.",
        ),
        Text(
            "From the result's first element to its second, only the last name in the parentheses moves on.",
            "결과의 첫 원소에서 둘째 원소로 갈 때는 괄호 안의 마지막 이름만 바뀝니다.",
        ),
    ],
    slips=[
        Slip(
            "plain flatten",
            Text(
                "Your first answer is `(row col)`. The pattern has the names the other way round.",
                "첫 번째에 적은 답은 `(row col)`의 결과입니다. 문제의 패턴은 이름의 순서가 반대입니다.",
            ),
            when=lambda a: a.got["rearrange"] == (1, 2, 3, 4, 5, 6),
        ),
        Slip(
            "whole vector repeated",
            Text(
                "In your second answer `item` changes fastest. Which name is last in the parentheses?",
                "두 번째에 적은 답에서는 `item`이 가장 빨리 바뀝니다. 괄호 안의 마지막 이름은 무엇인가요?",
            ),
            when=lambda a: a.got["repeat"] == (7, 8, 7, 8),
        ),
    ],
)
def predict_group_order():
    m, v = torch.tensor([[1, 2, 3], [4, 5, 6]]), torch.tensor([7, 8])
    return {
        "rearrange": m.t().reshape(-1).tolist(),
        "repeat": v.unsqueeze(1).expand(2, 2).reshape(-1).tolist(),
    }


def _image_and_size(draw):
    size = draw.turn((2, 3, 1, 2))
    shape = (draw.size(1, 3), size * draw.size(1, 3), size * draw.size(1, 3))
    return draw.tensor(shape, DTYPES, distinct=True), size


def _scattered_patches(image, size):
    channels, height, width = image.shape
    split = image.reshape(channels, size, height // size, size, width // size)
    return split.permute(2, 4, 0, 1, 3).reshape(-1, channels * size * size)


def _channels_last_patches(image, size):
    patches = image_to_patches(image, size)
    return patches.view(len(patches), len(image), -1).transpose(1, 2).flatten(1)


@checks.function(
    inputs=_image_and_size,
    examples=[(torch.arange(1, 17).view(1, 4, 4), 2), (torch.arange(48).view(2, 4, 6), 2)],
    rules=[NO_LOOPS, _uses_rearrange, SHAPE_OPERATIONS_ONLY],
    hints=[
        Text(
            "Split the height in two: which patch, and which row inside that patch. Do the same for the width. That makes five names.",
            "높이를 '몇 번째 패치인지'와 '패치 안의 몇 번째 행인지'로 나누세요. 너비도 똑같이 나누면 이름이 모두 다섯 개가 됩니다.",
        ),
        Text(
            "Walking down the image, the row inside a patch changes fastest. The two inside names both have the size `size`.",
            "이미지를 따라 내려갈 때 더 빨리 바뀌는 쪽은 패치 안의 행입니다. 패치 안의 위치를 나타내는 두 이름은 크기가 모두 `size`입니다.",
        ),
        Text(
            "On the right there are two groups: the names that choose a patch, and those that choose a number in it.",
            "화살표 오른쪽에는 괄호가 두 개입니다. 하나에는 패치를 고르는 이름을, 다른 하나에는 패치 안의 값을 고르는 이름을 넣습니다.",
        ),
    ],
    slips=[
        Slip(
            "split the wrong way round",
            Text(
                "Each of your patches is scattered over the image. When you split, the position inside a patch must change fastest.",
                "한 패치의 픽셀이 이미지 곳곳에 흩어져 있습니다. 차원을 나눌 때 패치 안의 위치가 가장 빨리 바뀌어야 합니다.",
            ),
            gives=_scattered_patches,
        ),
        Slip(
            "channels last",
            Text(
                "The patches are right, but their channels are interleaved. Within a row, the channel changes slowest.",
                "패치는 맞게 잘랐지만 채널이 번갈아 나옵니다. 한 행 안에서는 채널이 가장 느리게 바뀌어야 합니다.",
            ),
            gives=_channels_last_patches,
        ),
        Slip(
            "size counts the patches",
            Text(
                "You cut the image into `size` × `size` patches in all. `size` is the side of one patch, in pixels.",
                "이미지를 가로세로 `size`등분했습니다. `size`는 패치 한 변의 픽셀 수입니다.",
            ),
            when=lambda a: a.failure == "shape" and a.got.shape[:-1] == (a.args[1] ** 2,),
        ),
        Slip(
            "one name twice",
            Text(
                "Each dimension needs a name of its own, even when two have the same size. Use two names, and give each its size as a keyword.",
                "크기가 같아도 차원마다 이름이 달라야 합니다. 이름을 두 개 쓰고, 각각의 크기를 키워드 인자로 주세요.",
            ),
            when=lambda a: "duplicate dimension" in a.error,
        ),
    ],
)
def image_to_patches(image, size):
    _, height, width = image.shape
    inside = list(product(image.tolist(), range(size), range(size)))
    corners = product(range(0, height, size), range(0, width, size))
    return like(image, [[c[top + y][left + x] for c, y, x in inside] for top, left in corners])


def _attention(q, k, v, *, sees=lambda t, s: s <= t, power=0.5, hidden=-math.inf):
    """The keywords are there for the slips to get wrong."""
    result = []
    for queries, keys, values in zip(q.tolist(), k.tolist(), v.tolist(), strict=True):
        for t, query in enumerate(queries):
            scores = [
                _dot(query, key) / len(query) ** power if sees(t, s) else hidden
                for s, key in enumerate(keys)
            ]
            powers = [math.exp(score) for score in scores]
            total = sum(powers) or math.nan
            result.append([_dot(powers, column) / total for column in _columns(values)])
    return like(v, result, v.shape)


def _softmax_down_the_columns(q, k, v):
    positions = torch.arange(q.shape[1])
    scores = q @ k.transpose(1, 2) / q.shape[2] ** 0.5
    return scores.masked_fill(positions > positions[:, None], -math.inf).softmax(1) @ v


def _has_a_hidden_row(a):
    """A wrong mask gives `nan` for one word or for all. A softmax over the batch does for all but one."""
    is_nan = a.got.isnan().any(dim=2).any(dim=0)
    return a.failure == "value" and (is_nan.sum() == 1 or is_nan.all())


def _wrong_attention(name, message, **mistake):
    return Slip(name, message, gives=lambda q, k, v: _attention(q, k, v, **mistake))


@checks.function(
    inputs=lambda draw: _tensors(draw, "btd", "btd", "bte", dtypes=FLOATS, most=2),
    examples=[
        (torch.zeros(1, 3, 1), torch.ones(1, 3, 1), torch.tensor([[[2.0], [4.0], [9.0]]])),
        (
            torch.tensor([[[1.0, 0.0], [1.0, 2.0], [-1.0, 1.0]]]),
            torch.tensor([[[0.0, 1.0], [1.0, -1.0], [2.0, 0.5]]]),
            torch.tensor([[[2.0], [4.0], [9.0]]]),
        ),
    ],
    rules=[NO_LOOPS, without("scaled_dot_product_attention")],
    hints=[
        Text(
            "The scores have shape `(B, T, T)`: row `t` is query `t` against every key. Transpose only the last two dimensions of `k`.",
            "점수의 shape은 `(B, T, T)`이고, `t`번 행은 `t`번 쿼리와 모든 키의 내적입니다. `k`는 마지막 두 차원만 전치하세요.",
        ),
        Text(
            "One `(T, T)` mask serves every sentence. It is `True` where the column number is above the row number: compare a row of positions with a column of them.",
            "`(T, T)` 마스크 하나를 모든 문장에 쓸 수 있습니다. 열 번호가 행 번호보다 큰 자리가 `True`이므로, 위치 번호를 행 모양과 열 모양으로 놓고 비교해 보세요.",
        ),
        Text(
            "Each row of weights must add up to 1. The last step is a second matrix product.",
            "가중치는 행마다 합이 1이어야 합니다. 마지막 단계에서는 행렬 곱을 한 번 더 합니다.",
        ),
    ],
    slips=[
        _wrong_attention(
            "future not hidden",
            Text(
                "Later words still get a weight. Hide them before the softmax, and keep what `masked_fill` returns: it is a copy.",
                "뒤의 단어가 여전히 가중치를 받습니다. 소프트맥스 전에 가리고, `masked_fill`이 반환한 복사본을 써야 합니다.",
            ),
            sees=lambda t, s: True,
        ),
        _wrong_attention(
            "past hidden",
            Text(
                "You hid the past. Row `t` must keep columns 0 to `t`.",
                "과거를 가렸습니다. `t`번 행에는 0번부터 `t`번까지의 열이 남아야 합니다.",
            ),
            sees=lambda t, s: s >= t,
        ),
        _wrong_attention(
            "mask the wrong way round",
            Text(
                "You hid just the words that should be seen. `masked_fill` fills where the mask is `True`. `tril` keeps the lower triangle, and `triu` the upper.",
                "보여야 할 단어만 가렸습니다. `masked_fill`은 마스크가 `True`인 곳을 채웁니다. `tril`은 아래쪽 삼각형을, `triu`는 위쪽 삼각형을 남깁니다.",
            ),
            sees=lambda t, s: s > t,
        ),
        Slip(
            "whole row hidden",
            Text(
                "A row that is all minus infinity gives `nan`. Print your mask: it must be `True` only for later words, and `False` for the word itself.",
                "한 행이 모두 음의 무한대이면 `nan`이 나옵니다. 마스크를 출력해 보세요. 뒤의 단어만 `True`이고 자기 자신은 `False`여야 합니다.",
            ),
            when=_has_a_hidden_row,
            always=True,
        ),
        _wrong_attention(
            "not scaled",
            Text(
                "Divide the scores by the square root of `D` before the softmax.",
                "소프트맥스 전에 점수를 `D`의 제곱근으로 나누세요.",
            ),
            power=0,
        ),
        Slip(
            "queries and keys swapped",
            Text(
                "Your scores are transposed. Row `t` belongs to query `t`, and the columns to the keys.",
                "점수 행렬이 전치되어 있습니다. `t`번 행이 `t`번 쿼리이고, 열이 키여야 합니다.",
            ),
            gives=lambda q, k, v: _attention(k, q, v),
        ),
        Slip(
            "softmax down the columns",
            Text(
                "Your weights add up to 1 down each column. One word's weights are a row.",
                "가중치의 합이 열마다 1이 되었습니다. 한 단어의 가중치는 한 행에 들어 있습니다.",
            ),
            gives=_softmax_down_the_columns,
        ),
        _wrong_attention(
            "hidden with 0",
            Text(
                "A score of 0 still gets a weight. Hide the future with minus infinity.",
                "점수가 0이어도 가중치는 받습니다. 미래는 음의 무한대로 가리세요.",
            ),
            hidden=0,
        ),
        _wrong_attention(
            "divided by D",
            Text(
                "You divided the scores by `D`. Divide by its square root.",
                "점수를 `D`로 나눴습니다. `D`의 제곱근으로 나누세요.",
            ),
            power=1,
        ),
        Slip(
            "scaled by the length",
            Text(
                "You divided by the square root of the number of words. A score is a sum of `D` products, so use `D`.",
                "단어 수의 제곱근으로 나눴습니다. 점수는 곱 `D`개를 더한 값이므로 `D`의 제곱근으로 나누세요.",
            ),
            gives=lambda q, k, v: _attention(q * (q.shape[2] / q.shape[1]) ** 0.5, k, v),
        ),
        Slip(
            "keys not transposed",
            Text(
                "The shapes of a product do not fit. Swap only the last two dimensions of `k`; `.T` reverses all three.",
                "행렬 곱의 shape이 맞지 않습니다. `k`의 마지막 두 차원만 바꾸세요. `.T`는 세 차원의 순서를 모두 뒤집습니다.",
            ),
            when=lambda a: a.kind == "matmul_sizes",
        ),
    ],
)
def causal_attention(q, k, v):
    return _attention(q, k, v)
