"""Lessons 07 to 09 and 11: broadcasts, reductions, products, and their gradients."""

from random import Random

from autograder.course.questions.asking import (
    BOTH,
    NO_ERROR,
    SHAPE,
    STRIDES,
    VALUES,
    Sizes,
    counted,
    ones,
    sizes,
)
from autograder.course.questions.multiple_choice import Ask, Draft, Kind
from mytorch.language import Text

_FROM_THE_RIGHT = Text("Shapes are aligned from the right.", "shape은 오른쪽부터 맞춥니다.")
_BROADCAST = Text(
    "Align the shapes from the right. Each pair of sizes must be equal, or one must be 1 or missing, and is stretched.",
    "shape을 오른쪽부터 맞춥니다. 짝이 되는 두 크기는 같거나, 한쪽이 1이거나 없어야 합니다. "
    "1이거나 없는 쪽이 늘어납니다.",
)
_SAME_SHAPE = Text(
    "A gradient always has its tensor's shape.",
    "기울기의 shape은 언제나 그 텐서의 shape과 같습니다.",
)
_GRADIENT = ", requires_grad=True"


def column_and_vector(random: Random, form: Random) -> Draft:
    size, sign = random.randint(3, 8), random.choice("-+*")
    elementwise = Text(
        "(N, 1) and (N,) do not pair up element by element.",
        "(N, 1)과 (N,)은 원소끼리 짝지어지지 않습니다.",
    )
    return Draft(
        [counted((size, 1), "a"), counted([size], "b"), f"y = a {sign} b"],
        SHAPE,
        [((size, 1), elementwise), ((size,), elementwise), NO_ERROR],
        _BROADCAST,
        f"viz.explain(lambda a, b: a {sign} b, a, b, at=(1, 2))",
    )


def broadcast(random: Random, form: Random) -> Draft:
    p, q, r = sizes(random, 3, most=5)
    first, second = form.choice(
        [((p, 1, r), (q, 1)), ((p, q, 1), (r,)), ((p, q, r), (p, q)), ((p, q, r), (p, 1))]
    )
    larger = Text(
        "Both sides may be stretched, and a size of 1 gives way.",
        "양쪽 모두 늘어날 수 있고, 크기 1은 상대의 크기에 맞춰집니다.",
    )
    return Draft(
        [ones(first, "a"), ones(second, "b"), "y = a + b"],
        SHAPE,
        [
            ((p, q, r), _FROM_THE_RIGHT),
            NO_ERROR,
            (first, larger),
            (
                (*first, *second),
                Text(
                    "Shapes are laid over each other, not joined.",
                    "두 shape은 이어 붙이는 것이 아니라 겹쳐 놓고 맞춥니다.",
                ),
            ),
            (second, _FROM_THE_RIGHT),
        ],
        _BROADCAST,
        "viz.explain(lambda a, b: a + b, a, b)",
    )


def expanded(random: Random, form: Random) -> Draft:
    rows, columns = sizes(random, 2, most=7)
    which = Text(
        "It is the stretched dimension that stays in place.",
        "같은 칸에 머무는 것은 늘어난 차원 쪽입니다.",
    )
    return Draft(
        [counted(form.choice([(rows, 1), (1, columns)])), f"y = x.expand({rows}, {columns})"],
        STRIDES,
        [
            (
                (columns, 1),
                Text("`expand` copies nothing.", "`expand`는 아무것도 복사하지 않습니다."),
            ),
            ((0, 1), which),
            ((1, 0), which),
            (
                (columns, 0),
                Text(
                    "The storage is still that of `x`, whose elements are 1 apart.",
                    "스토리지는 여전히 `x`의 것이고, 그 원소의 간격은 1입니다.",
                ),
            ),
        ],
        Text(
            "The stretched dimension gets a stride of 0, so it reads the same slot again.",
            "늘어난 차원은 스트라이드가 0이 되어 같은 칸을 되풀이해 읽습니다.",
        ),
        BOTH,
    )


def reduced(random: Random, form: Random) -> Draft:
    shape, dim = sizes(random, 3, most=5), random.randrange(3)
    keepdim = ", keepdim=True" if form.random() < 0.4 else ""
    call = f"{random.choice(['sum', 'amax', 'amin'])}(dim={dim}{keepdim})"
    before, after = shape[:dim], shape[dim + 1 :]
    goes = Text(
        "`dim` names the dimension that goes, not the one that stays.",
        "`dim`은 남는 차원이 아니라 없어지는 차원입니다.",
    )
    return Draft(
        [counted(shape), f"y = x.{call}"],
        SHAPE,
        [
            (
                (*before, 1, *after),
                Text(
                    "The dimension goes, unless `keepdim=True`.",
                    "`keepdim=True`가 없으면 그 차원은 없어집니다.",
                ),
            ),
            (
                (*before, *after),
                Text(
                    "`keepdim=True` leaves it there with size 1.",
                    "`keepdim=True`는 그 차원을 크기 1로 남깁니다.",
                ),
            ),
            ((shape[dim],), goes),
            (
                shape,
                Text("Each group becomes a single number.", "묶음마다 숫자 하나로 줄어듭니다."),
            ),
        ],
        Text(
            "Elements that differ only along `dim` become one number.",
            "`dim`의 인덱스만 다른 원소들이 숫자 하나로 줄어듭니다.",
        ),
        f"viz.explain(lambda x: x.{call}, x)",
    )


def least_places(random: Random, form: Random) -> Draft:
    numbers, dim = random.sample(range(3, 10), 6), form.randrange(2)
    rows = [numbers[:3], numbers[3:]]
    columns = [list(each) for each in zip(*rows, strict=True)]
    groups, others = (rows, columns) if dim else (columns, rows)
    return Draft(
        [f"x = torch.tensor({rows})", f"y = x.min(dim={dim}).indices"],
        VALUES,
        [
            (
                [each.index(min(each)) for each in others],
                Text(
                    "That searches along the other dimension.", "다른 차원을 따라 찾은 결과입니다."
                ),
            ),
            (
                list(map(min, groups)),
                Text("Those are the `values`.", "인덱스가 아니라 `values`입니다."),
            ),
            (
                [each.index(min(each)) + 1 for each in groups],
                Text("Indices count from 0.", "인덱스는 0부터 셉니다."),
            ),
        ],
        Text(
            "The indices are places along `dim`. So `dim=0` gives a row number for each column, "
            "and `dim=1` a column number for each row.",
            "인덱스는 `dim`을 따라 센 위치입니다. 그래서 `dim=0`은 열마다 행 번호를, "
            "`dim=1`은 행마다 열 번호를 돌려줍니다.",
        ),
        f"viz.explain(lambda x: x.amin(dim={dim}), x)",
    )


def product(random: Random, form: Random) -> Draft:
    batch, rows, inner, columns = sizes(random, 4, most=5)
    fits = form.random() < 0.7
    summed = Text(
        "The inner sizes must agree, and are summed away.",
        "안쪽 크기는 서로 같아야 하고, 곱해서 더하고 나면 없어집니다.",
    )
    wrong: list[tuple[object, Text]]
    shapes: tuple[Sizes, Sizes]
    if form.random() < 0.5:
        shapes = (batch, rows, inner), (inner, columns) if fits else (columns, inner)
        wrong = [
            ((batch, rows, columns), summed),
            ((rows, columns), Text("The batch dimension stays.", "배치 차원은 그대로 남습니다.")),
            ((batch, rows, inner), Text("`@` is not elementwise.", "`@`는 원소별 곱이 아닙니다.")),
        ]
    else:
        shapes = (rows, inner), (inner if fits else rows,)
        wrong = [
            ((rows,), summed),
            (
                (rows, 1),
                Text(
                    "A vector is not a column, and neither is the result.",
                    "벡터는 N×1 행렬이 아니고, 결과도 마찬가지입니다.",
                ),
            ),
            ((inner,), summed),
        ]
    return Draft(
        [ones(shapes[0], "a"), ones(shapes[1], "b"), "y = a @ b"],
        SHAPE,
        [*wrong, NO_ERROR],
        Text(
            "`@` pairs the last dimension of `a` with the rows of `b`, or with all of a vector, and sums over it.",
            "`@`는 `a`의 마지막 차원을 `b`의 행(벡터라면 그 원소)과 짝지어 곱한 뒤 더합니다.",
        ),
        "viz.explain(lambda a, b: a @ b, a, b)",
    )


def einsum(random: Random, form: Random) -> Draft:
    size = dict(zip("ijk", sizes(random, 3), strict=True))
    second, result = form.choice(["jk", "kj"]), form.choice(["ik", "ki"])
    call = f'torch.einsum("ij,{second}->{result}", a, b)'
    shapes = [[size[each] for each in letters] for letters in ("ij", second)]
    kept = tuple(size[each] for each in result)
    gone = Text(
        "A letter that is missing on the right is summed away.",
        "화살표 뒤에 없는 글자의 차원은 합을 구하면서 없어집니다.",
    )
    return Draft(
        [ones(shapes[0], "a"), ones(shapes[1], "b"), f"y = {call}"],
        SHAPE,
        [
            (
                kept[::-1],
                Text(
                    "The letters after the arrow give the order.",
                    "차원의 순서는 화살표 뒤의 글자가 정합니다.",
                ),
            ),
            (tuple(size.values()), gone),
            NO_ERROR,
        ],
        Text(
            "Each letter stands for one size. The result has those after the arrow.",
            "글자마다 크기가 하나씩 정해지고, 화살표 뒤의 글자가 결과의 shape이 됩니다.",
        ),
        f"viz.explain(lambda a, b: {call}, a, b)",
    )


def gradient_shape(random: Random, form: Random) -> Draft:
    rows, columns = sizes(random, 2)
    shape = form.choice([(rows, 1), (1, columns), (columns,)])
    own = Text(
        "Summing over the stretched copies leaves the shape of `w`, with any size of 1.",
        "늘어난 차원을 따라 더하면 `w`와 똑같은 shape이 됩니다. `w`에 크기가 1인 차원이 있으면 그것도 남습니다.",
    )
    return Draft(
        [ones(shape, "w", _GRADIENT), ones((rows, columns), "x"), "(w * x).sum().backward()"],
        Ask(
            Text("What is the shape of `w.grad`?", "`w.grad`의 shape은 무엇일까요?"),
            "tuple(w.grad.shape)",
        ),
        [
            (
                (rows, columns),
                Text(
                    "That is the product's shape. The backward pass undoes the broadcast.",
                    "곱한 결과의 shape입니다. 역전파는 브로드캐스팅을 되돌립니다.",
                ),
            ),
            (
                (),
                Text(
                    "The loss is one number, but each element has its own gradient.",
                    "손실은 숫자 하나지만, 기울기는 원소마다 하나씩 있습니다.",
                ),
            ),
            ((1, columns) if len(shape) == 1 else (max(shape),), own),
        ],
        _SAME_SHAPE,
        "viz.graph((w * x).sum(), w=w)",
    )


_GRADIENT_VALUES = Ask(
    Text("What does `w.grad` hold?", "`w.grad`에는 어떤 값이 들어 있을까요?"), "w.grad.tolist()"
)
_ADDS_UP = Text(
    "An element that is used several times gets a gradient from each use.",
    "여러 번 쓰인 원소는 쓰인 곳마다 돌아오는 기울기의 합을 받습니다.",
)


def broadcast_gradient(random: Random, form: Random) -> Draft:
    rows, factor, columns = sizes(random, 3)
    loss = f"({factor} * w + x).sum()"
    return Draft(
        [ones([columns], "w", _GRADIENT), ones((rows, columns), "x"), f"{loss}.backward()"],
        _GRADIENT_VALUES,
        [
            ([float(factor)] * columns, _ADDS_UP),
            (
                [float(rows)] * columns,
                Text(
                    "The chain rule multiplies by the factor too.",
                    "연쇄 법칙에 따라 앞의 계수도 곱해집니다.",
                ),
            ),
            (
                [float(factor * rows * columns)] * columns,
                Text(
                    "Each element of `w` reaches only its own column.",
                    "`w`의 각 원소는 자기 열에만 쓰입니다.",
                ),
            ),
        ],
        Text(
            "The gradient of a broadcast is a sum over the stretched copies: {rows}×{factor}.",
            "브로드캐스팅된 텐서의 기울기는 늘어난 차원을 따라 모두 더한 값입니다: {rows}×{factor}",
        ).fill(rows=rows, factor=factor),
        f"viz.graph({loss}, w=w)",
    )


def indexing_gradient(random: Random, form: Random) -> Draft:
    twice, once = random.sample(range(4), 2)
    index = random.sample([twice, twice, once], 3)
    return Draft(
        [ones([4], "w", _GRADIENT), f"w[{index}].sum().backward()"],
        _GRADIENT_VALUES,
        [
            ([float(at in index) for at in range(4)], _ADDS_UP),
            ([1.0] * 3, _SAME_SHAPE),
            (
                [0.0] * 4,
                Text(
                    "Indexing copies, but the gradient still flows back through it.",
                    "인덱싱 결과가 복사본이어도 기울기는 원본 텐서까지 전달됩니다.",
                ),
            ),
        ],
        Text(
            "Each element gets 1 for every time that it is picked.",
            "각 원소는 한 번 뽑힐 때마다 기울기를 1씩 받습니다.",
        ),
        f"viz.graph(w[{index}].sum(), w=w)",
    )


_STRETCHING, _REDUCING = Text("Broadcasting", "브로드캐스팅"), Text("Reductions", "축소 연산")
_PRODUCTS, _GRADIENTS = Text("Matrix products", "행렬 곱"), Text("Gradients", "기울기")
KINDS = (
    Kind("07", _STRETCHING, column_and_vector),
    Kind("07", _STRETCHING, broadcast),
    Kind("07", _STRETCHING, expanded),
    Kind("08", _REDUCING, reduced),
    Kind("08", _REDUCING, least_places),
    Kind("09", _PRODUCTS, product),
    Kind("09", _PRODUCTS, einsum),
    Kind("11", _GRADIENTS, gradient_shape),
    Kind("11", _GRADIENTS, broadcast_gradient),
    Kind("11", _GRADIENTS, indexing_gradient),
)
