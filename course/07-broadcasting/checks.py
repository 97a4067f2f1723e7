import math
from itertools import product

import mytorch as torch
from autograder.checks.define import (
    FLOATS,
    NO_LOOPS,
    Checks,
    Slip,
    Text,
    like,
    plain_python,
    without,
)

checks = Checks()


def _polar(distance, degrees, unit=math.pi / 180):
    pairs = list(zip(distance.flatten().tolist(), degrees.flatten().tolist(), strict=True))
    return tuple(
        like(distance, [length * wave(angle * unit) for length, angle in pairs], distance.shape)
        for wave in (math.cos, math.sin)
    )


def _wrong_unit(attempt):
    units = (180 / math.pi, math.pi / 360, math.pi / 90, math.pi, 1 / 180, 3.14 / 180)
    got = torch.stack(attempt.got)
    return attempt.failure == "value" and any(
        torch.allclose(got, torch.stack(_polar(*attempt.args, unit)), atol=0.01) for unit in units
    )


def _readings(draw):
    shape = draw.shape(draw.turn((1, 2, 3)), most=3)
    return draw.tensor(shape, FLOATS, low=1, high=9), draw.tensor(shape, FLOATS, low=-180, high=360)


@checks.function(
    inputs=_readings,
    examples=[(torch.tensor([2.0, 3.0, 4.0]), torch.tensor([0.0, 90.0, 180.0]))],
    rules=[NO_LOOPS],
    tolerance=1e-4,
    hints=[
        Text(
            "Convert the angles first. If 180 degrees are `torch.pi` radians, what is one degree?",
            "먼저 각도의 단위를 바꾸세요. 180도가 `torch.pi` 라디안이면 1도는 몇 라디안일까요?",
        ),
        Text(
            "Write the formula as you would for one obstacle, with the tensor's own `cos` and `sin`.",
            "장애물이 하나일 때처럼 식을 그대로 적되, 텐서의 `cos`와 `sin`을 쓰세요.",
        ),
    ],
    slips=[
        Slip(
            "degrees as radians",
            Text(
                "The angles went into `sin` and `cos` as degrees. They take radians.",
                "도 단위의 각도를 그대로 넣었습니다. `sin`과 `cos`는 라디안을 받습니다.",
            ),
            gives=lambda distance, degrees: _polar(distance, degrees, 1),
        ),
        Slip(
            "x and y swapped",
            Text(
                "x and y are swapped. x comes first, and uses the cosine.",
                "x와 y가 바뀌었습니다. 코사인으로 구한 x가 먼저입니다.",
            ),
            gives=lambda distance, degrees: _polar(distance, degrees)[::-1],
        ),
        Slip(
            "wrong conversion",
            Text(
                "The conversion is off. Try it on 180 degrees, which must become exactly `torch.pi`.",
                "단위 변환이 틀렸습니다. 180도를 넣었을 때 정확히 `torch.pi`가 나오는지 확인해 보세요.",
            ),
            when=_wrong_unit,
        ),
    ],
)
def polar_to_xy(distance, degrees):
    return _polar(distance, degrees)


@checks.prediction(
    hints=[
        Text(
            "For each line, decide which of the three rules applies.",
            "식마다 세 규칙 중 어느 것에 해당하는지부터 정하세요.",
        ),
        Text(
            "Cover up the values. None of the rules mentions them.",
            "값은 가리고 생각해 보세요. 값을 따지는 규칙은 하나도 없습니다.",
        ),
    ],
    slips=[
        Slip(
            "prefix written",
            Text(
                'Leave out the `torch.`: write the name alone, in quotes, such as "int32".',
                '`torch.` 부분은 빼고 "int32"처럼 이름만 따옴표 안에 적으세요.',
            ),
            when=lambda a: any("torch." in str(part) for part in a.got.values()),
        ),
        Slip(
            "widens to fit",
            Text(
                "Look again at `pixels + 100`. Does any rule ask whether the sum will fit?",
                "`pixels + 100`을 다시 보세요. 합을 담을 수 있는지 따지는 규칙이 있었나요?",
            ),
            when=lambda a: a.got["pixels + 100"].startswith("int"),
        ),
        Slip(
            "even division stays integer",
            Text(
                "6 and 8 happen to be even. Could the dtype of `counts / 2` depend on that?",
                "6과 8은 우연히 짝수일 뿐입니다. `counts / 2`의 자료형이 값에 따라 달라질까요?",
            ),
            when=lambda a: a.got["counts / 2"] == "int64",
        ),
        Slip(
            "64 bits carried over",
            Text(
                "The 64 bits of an integer say nothing about which float is chosen. Read the rules again.",
                "정수가 64비트라고 해서 결과도 64비트 실수가 되지는 않습니다. 규칙을 다시 읽어 보세요.",
            ),
            when=lambda a: "float64" in a.got.values(),
        ),
    ],
)
def predict_promoted_dtypes():
    pixels = torch.tensor([200, 100], dtype=torch.uint8)
    counts, gains = torch.tensor([6, 8]), torch.tensor([0.5, 2.0])
    results = {
        "pixels + 100": pixels + 100,
        "pixels + counts": pixels + counts,
        "counts / 2": counts / 2,
        "counts * gains": counts * gains,
    }
    return {code: str(result.dtype).removeprefix("torch.") for code, result in results.items()}


@checks.prediction(
    hints=[
        Text(
            "Could some strides read `wide` out of the storage that `row` already has?",
            "스트라이드를 잘 고르면 `row`의 스토리지를 그대로 읽어서 `wide`를 만들 수 있을까요?",
        ),
        Text(
            "If so, a step down to the next row must land on the same numbers. How many slots does it move?",
            "그렇다면 한 행 아래로 가도 같은 값이 나와야 합니다. 이때 스토리지에서는 몇 칸을 움직일까요?",
        ),
    ],
    slips=[
        Slip(
            "expand copies",
            Text(
                "That is what would happen if `expand` had made a copy. Did it need to?",
                "`expand`가 복사본을 만들었다면 그렇게 됩니다. 꼭 복사해야만 했을까요?",
            ),
            when=lambda a: a.got["row"] == (7, 8, 9),
        ),
        Slip(
            "only the first row shared",
            Text(
                "You have the first row of `wide` reading the slots of `row`. Where is its second row stored?",
                "`wide`의 첫 행이 `row`의 칸을 읽는다고 보았군요. 그렇다면 둘째 행은 어디에 저장되어 있을까요?",
            ),
            when=lambda a: a.got == {"wide": ((7, 0, 9), (7, 8, 9)), "row": (7, 0, 9)},
        ),
    ],
)
def predict_expanded_write():
    row = torch.tensor([7, 8, 9])
    wide = row.expand(2, 3)
    wide[0, 1] = 0
    return {"wide": wide.tolist(), "row": row.tolist()}


@checks.prediction(
    hints=[
        Text(
            "In `table + row`, the vector was used as a row. Here too.",
            "`table + row`에서 1차원 텐서는 행으로 쓰였습니다. 여기서도 마찬가지입니다.",
        ),
        Text(
            "Find one shape that `expand` can give to both tensors, and write both out in it.",
            "두 텐서 모두 `expand`로 만들 수 있는 shape을 찾아, 그 shape으로 둘을 펼쳐 적어 보세요.",
        ),
    ],
    slips=[
        Slip(
            "column minus vector is elementwise",
            Text(
                "That pairs each guess with its own true value, as equal shapes would. These shapes are not equal: which way does each tensor run?",
                "shape이 같다면 그렇게 하나씩 짝이 지어집니다. 하지만 두 shape은 다릅니다. 각 텐서는 가로와 세로 중 어느 쪽으로 놓여 있나요?",
            ),
            when=lambda a: a.got in ((5, 8), ((5,), (8,)), ((5, 8),)),
        ),
        Slip(
            "expects an error",
            Text(
                "It runs, without even a warning. What can `expand` do to a size of 1?",
                "경고조차 없이 실행됩니다. 크기가 1인 차원에 `expand`를 쓰면 어떻게 되었나요?",
            ),
            when=lambda a: a.got == "error",
        ),
        Slip(
            "transposed",
            Text(
                "Those are the right numbers in the wrong places. `guess` is a column, so each guess has a row of its own.",
                "값은 맞지만 자리가 다릅니다. `guess`는 열이므로 예측값마다 행을 하나씩 맡습니다.",
            ),
            when=lambda a: a.got == ((5, 18), (-5, 8)),
        ),
    ],
)
def predict_column_minus_vector():
    return (torch.tensor([[15], [28]]) - torch.tensor([10, 20])).tolist()


@checks.prediction(
    hints=[
        Text(
            "On paper, write each pair one under the other, with the last sizes lined up.",
            "마지막 크기끼리 맞도록 두 shape을 종이에 위아래로 적어 보세요.",
        ),
        Text(
            "Fill the gaps on the left with 1. One position that fails makes the whole sum fail.",
            "왼쪽 빈자리는 1로 채웁니다. 한 자리라도 맞지 않으면 오류입니다.",
        ),
    ],
    slips=[
        Slip(
            "lined up on the left",
            Text(
                "In `(4, 3) + (4,)`, which size stands above the lone 4? Line them up on the right.",
                "`(4, 3) + (4,)`에서 오른쪽 shape의 4는 어느 크기와 짝이 되나요? 오른쪽 끝을 맞춰 보세요.",
            ),
            when=lambda a: a.got["(4, 3) + (4,)"] == (4, 3),
        ),
        Slip(
            "a divisor stretches",
            Text(
                "You repeated 2 rows to make 6. Could a stride do that?",
                "행 2개를 반복해서 6개로 만들었군요. 스트라이드로 그렇게 할 수 있을까요?",
            ),
            when=lambda a: a.got["(6, 4) + (2, 4)"] == (6, 4),
        ),
    ],
)
def predict_broadcast_shapes():
    shapes = {}
    for a, b in [((4, 3), (3,)), ((4, 3), (4,)), ((2, 1, 3), (5, 1)), ((6, 4), (2, 4))]:
        try:
            shapes[f"{a} + {b}"] = (torch.zeros(a) + torch.zeros(b)).shape
        except RuntimeError:
            shapes[f"{a} + {b}"] = "error"
    return shapes


@checks.function(
    inputs=lambda draw: (draw.tensor(draw.shape(1)), draw.tensor(draw.shape(1))),
    examples=[
        (torch.tensor([1, 2]), torch.tensor([10, 20, 30])),
        (torch.tensor([1, 2]), torch.tensor([3, 5])),
    ],
    rules=[NO_LOOPS, without("outer", "ger", "einsum", "matmul", "mm", "bmm", "repeat", "tile")],
    hints=[
        Text(
            "Which two shapes, each with a 1 in it, broadcast to `(M, N)`?",
            "어떤 두 shape을 브로드캐스팅하면 `(M, N)`이 될까요? 두 shape에는 1이 하나씩 들어 있습니다.",
        ),
        Text(
            "`u` gives one number for each row of the result, and `v` one for each column.",
            "`u`의 원소는 결과의 행을 하나씩, `v`의 원소는 열을 하나씩 맡습니다.",
        ),
    ],
    slips=[
        Slip(
            "both vectors as rows",
            Text(
                "Both vectors line up with the last dimension. One of them has to become a column.",
                "두 텐서가 모두 마지막 차원에 맞춰지고 있습니다. 하나는 열로 만들어야 합니다.",
            ),
            when=lambda a: a.kind == "broadcast" or a.got.ndim == 1,
        ),
        Slip(
            "transposed",
            Text(
                "This is the transpose. The rows belong to `u`.",
                "행과 열이 바뀌었습니다. 행을 맡는 쪽은 `u`입니다.",
            ),
            gives=lambda u, v: v[:, None] * u,
        ),
    ],
)
def outer_product(u, v):
    return like(u, [[left * right for right in v.tolist()] for left in u.tolist()])


def _camera(draw):
    shape = draw.shape(draw.turn((3, 4)), most=3)
    return (
        draw.tensor(shape, torch.uint8, low=0, high=255),
        draw.tensor((shape[-3],), torch.uint8, low=1, high=90, distinct=True),
        draw.tensor((shape[-3],), torch.float32, low=1, high=3, distinct=True),
    )


def _wrapped(attempt):
    images, black, gain = attempt.args
    wrapped = (images - black[:, None, None]) * gain[:, None, None]
    return attempt.failure == "value" and torch.allclose(attempt.got, wrapped)


def _bytes(values):
    return torch.tensor(values, dtype=torch.uint8)


@checks.function(
    inputs=_camera,
    examples=[
        (_bytes([[[10, 30, 50]], [[1, 2, 3]]]), _bytes([20, 0]), torch.tensor([0.5, 2.0])),
        (_bytes(list(range(16))).view(2, 2, 2, 2), _bytes([3, 9]), torch.tensor([0.5, 2.0])),
    ],
    rules=[NO_LOOPS],
    hints=[
        Text(
            "In both shapes, `C` is third from the right. What shape must `black` and `gain` have to meet it there?",
            "어느 경우든 `C`는 오른쪽에서 세 번째입니다. `black`과 `gain`이 그 자리에 맞춰지려면 shape이 어때야 할까요?",
        ),
        Text(
            "An index may hold more than one `None`.",
            "인덱스에는 `None`을 여러 번 적을 수 있습니다.",
        ),
        Text(
            "What is 10 - 20 in `uint8`? Mind the dtype of the very first operation.",
            "`uint8`에서 10 - 20은 얼마일까요? 맨 처음 하는 연산의 자료형을 살펴보세요.",
        ),
    ],
    slips=[
        Slip(
            "subtracted in uint8",
            Text(
                "The dark pixels wrapped round: the subtraction was done in `uint8`, before any float took part.",
                "어두운 픽셀에서 오버플로가 났습니다. 실수로 바뀌기 전에 `uint8`끼리 뺐기 때문입니다.",
            ),
            when=_wrapped,
        ),
        Slip(
            "channels not lined up",
            Text(
                "`black` or `gain` meets the wrong dimension. Write its shape under that of `images`, lined up on the right.",
                "`black`이나 `gain`이 엉뚱한 차원에 맞춰졌습니다. 그 shape을 `images`의 shape 아래에 오른쪽 끝을 맞춰 적어 보세요.",
            ),
            when=lambda a: (
                a.kind == "broadcast"
                or (a.failure == "shape" and a.got.numel() > a.expected.numel())
            ),
        ),
        Slip(
            "batch dimension added",
            Text(
                "A single image came back as a batch of one. Broadcasting fills in the 1s on the left by itself.",
                "이미지 한 장이 크기 1인 배치가 되었습니다. 왼쪽의 1은 적지 않아도 브로드캐스팅이 채워 줍니다.",
            ),
            when=lambda a: a.failure == "shape" and a.got.shape == (1, *a.expected.shape),
        ),
    ],
)
def calibrate_channels(images, black, gain):
    levels, gains = black.tolist(), gain.tolist()
    indices = product(*map(range, images.shape))
    pixels = zip(indices, images.flatten().tolist(), strict=True)
    return like(gain, [(p - levels[at[-3]]) * gains[at[-3]] for at, p in pixels], images.shape)


def _predictions(draw):
    n = draw.size(2)
    shapes = draw.turn([((n, 1), (n,)), ((n,), (n, 1)), ((n,), (n,)), ((n, 1), (n, 1))])
    dtype = draw.choice(FLOATS)
    return tuple(draw.tensor(shape, dtype, low=-9, high=9, distinct=True) for shape in shapes)


def _every_pair(predicted, target):
    return ((predicted.reshape(-1, 1) - target.reshape(-1)) ** 2).mean().item()


@checks.function(
    inputs=_predictions,
    examples=[
        (torch.tensor([[1.0], [4.0]]), torch.tensor([2.0, 7.0])),
        (torch.tensor([[3.0]]), torch.tensor([1.0])),
    ],
    starter="""
        def mean_squared_error(predicted, target):
            errors = predicted - target
            return (errors**2).mean().item()
    """,
    rules=[NO_LOOPS],
    hints=[
        Text(
            "There are four pairs of shapes. What shape does `errors` have for each?",
            "shape의 조합은 네 가지입니다. 각 경우에 `errors`의 shape은 무엇인가요?",
        ),
        Text(
            "Give both tensors one shape before you subtract. Lesson 05 has ways that work whichever shape comes in.",
            "빼기 전에 두 텐서의 shape을 같게 만드세요. 어느 shape이 들어와도 통하는 방법을 05번 수업에서 배웠습니다.",
        ),
    ],
    slips=[
        Slip(
            "still every pair",
            Text(
                "For these shapes, every prediction is still compared with every target. Either input may be the column, or both.",
                "이 shape 조합에서는 여전히 모든 예측값을 모든 정답과 비교합니다. 어느 쪽이든 열일 수 있고, 둘 다 열일 수도 있습니다.",
            ),
            gives=_every_pair,
        ),
        Slip(
            "dimension 1 assumed",
            Text(
                "An input of shape `(N,)` has no dimension 1 to remove.",
                "shape이 `(N,)`인 입력에는 없앨 1번 차원이 없습니다.",
            ),
            when=lambda a: a.error.startswith("IndexError"),
        ),
    ],
)
def mean_squared_error(predicted, target):
    pairs = zip(predicted.flatten().tolist(), target.flatten().tolist(), strict=True)
    return sum((p - t) ** 2 for p, t in pairs) / len(target)


@checks.prediction(
    hints=[
        Text(
            "Work out the shape and dtype of each result, and compare them with the tensor on the left.",
            "결과의 shape과 자료형을 구해서 왼쪽 텐서와 비교해 보세요.",
        ),
        Text(
            "Count slots as well as elements. How many does each tensor on the left have?",
            "원소뿐 아니라 칸도 세어 보세요. 왼쪽 텐서가 쓰는 칸은 각각 몇 개인가요?",
        ),
    ],
    slips=[
        Slip(
            "left side grows",
            Text(
                "What shape is `line + grid`? In place, where would all of it go?",
                "`line + grid`의 shape은 무엇인가요? 제자리 연산이라면 그 값을 모두 어디에 담을까요?",
            ),
            when=lambda a: a.got["line += grid"] == "ok",
        ),
        Slip(
            "dtype changes in place",
            Text(
                "What dtype is `grid / 2`? What dtype do the slots of `grid` hold?",
                "`grid / 2`의 자료형은 무엇인가요? `grid`의 칸에는 어떤 자료형이 들어가나요?",
            ),
            when=lambda a: a.got["grid /= 2"] == "ok",
        ),
        Slip(
            "expanded tensor has room",
            Text(
                "`wide` and `grid` have the same shape. Do they have the same number of slots?",
                "`wide`와 `grid`는 shape이 같습니다. 칸의 개수도 같을까요?",
            ),
            when=lambda a: a.got["wide += grid"] == "ok",
        ),
    ],
)
def predict_in_place_errors():
    outcomes = {}
    for statement in ("grid += line", "line += grid", "grid /= 2", "wide += grid"):
        grid, line = torch.tensor([[2, 4, 6], [8, 10, 12]]), torch.tensor([1, 2, 3])
        try:
            exec(statement, {"grid": grid, "line": line, "wide": line.expand(2, 3)})
            outcomes[statement] = "ok"
        except RuntimeError:
            outcomes[statement] = "error"
    return outcomes


def _sale(draw):
    days = draw.size(2)
    prices = draw.tensor(draw.shape(1), (torch.float32, torch.int64), low=1, high=99)
    return prices, days, draw.randrange(days)


@checks.function(
    inputs=_sale,
    examples=[
        (torch.tensor([10, 25]), 3, 1),
        (torch.tensor([10.0, 25.0]), 3, 1),
        (torch.tensor([3.0, 8.0]), 1, 0),
    ],
    starter="""
        def sale_table(prices, days, sale_day):
            table = prices.expand(days, -1)
            table[sale_day] /= 2
            return table
    """,
    rules=[NO_LOOPS],
    memory="copy",
    hints=[
        Text(
            "Before the `/=`, `table` needs two things: a dtype that holds halves, and a slot for every element.",
            "`/=`를 하기 전에 `table`이 두 조건을 갖춰야 합니다. 자료형이 실수여야 하고, 원소마다 자기 칸이 있어야 합니다.",
        ),
        Text(
            "Order matters. How many slots do you get if you copy and then expand? And the other way round?",
            "순서가 중요합니다. 복사한 뒤에 늘리면 칸이 몇 개인가요? 늘린 뒤에 복사하면 어떤가요?",
        ),
    ],
    slips=[
        Slip(
            "still integers",
            Text(
                "The table still holds integers when it is divided in place.",
                "`table`이 아직 정수 텐서인데 제자리 연산으로 나누었습니다.",
            ),
            when=lambda a: a.kind == "in_place_dtype",
        ),
        Slip(
            "rows still share",
            Text(
                "Every day is a sale, so the rows still read the same slots. They need a copy that is made after `expand`, whatever the dtype.",
                "모든 날의 가격이 반값이 되었습니다. 행들이 여전히 같은 칸을 읽고 있습니다. 자료형과 상관없이 `expand` 뒤에 복사해야 합니다.",
            ),
            gives=lambda prices, days, sale_day: (prices / 2).expand(days, -1),
        ),
        Slip(
            "no copy was needed",
            Text(
                "`prices` changed. `float()` and `contiguous()` return the same tensor when they have nothing to do. Which method always copies?",
                "`prices`가 바뀌었습니다. `float()`와 `contiguous()`는 바꿀 것이 없으면 원래 텐서를 그대로 반환합니다. 언제나 복사하는 메소드는 무엇인가요?",
            ),
            when=lambda a: a.failure == "mutated",
        ),
    ],
)
def sale_table(prices, days, sale_day):
    rows = [[p / 2 if day == sale_day else p for p in prices.tolist()] for day in range(days)]
    return torch.tensor(rows, dtype=torch.float32)


def _two_shapes(draw):
    full = draw.shape(draw.randint(1, 4), least=2)
    a, b = ([draw.choice((size, size, 1)) for size in full] for _ in range(2))
    b = b[draw.randrange(len(b)) :]
    if draw.turn((False, False, True)):
        dim = -draw.randint(1, len(b))
        a[dim], b[dim] = draw.sample(range(2, 7), 2)
    return tuple(draw.sample([tuple(a), tuple(b)], 2))


@checks.function(
    inputs=_two_shapes,
    examples=[
        ((8, 1, 6), (5, 1)),
        ((2, 3), (2,)),
        ((), (4, 2)),
        ((4, 2), ()),
        ((), ()),
        ((3,), (3, 1)),
        ((1,), (1, 1)),
        ((6, 4), (2, 4)),
        ((2, 4), (6, 4)),
    ],
    rules=[plain_python()],
    hints=[
        Text(
            "First make the two tuples equally long. `(1,) * 2 + (5,)` is `(1, 1, 5)`.",
            "먼저 두 튜플의 길이를 같게 만드세요. `(1,) * 2 + (5,)`의 결과는 `(1, 1, 5)`입니다.",
        ),
        Text(
            "Then walk along both with `zip`. Each pair is equal, has a 1 on one side or the other, or is an error.",
            "그다음 `zip`으로 두 튜플을 함께 읽으세요. 두 크기가 같거나 어느 한쪽이 1이어야 하고, 그렇지 않으면 오류입니다.",
        ),
    ],
    slips=[
        Slip(
            "leading sizes lost",
            Text(
                "Dimensions are missing. `zip` stops at the end of the shorter tuple.",
                "차원이 모자랍니다. `zip`은 짧은 쪽 튜플이 끝나면 멈춥니다.",
            ),
            when=lambda a: isinstance(a.got, tuple) and len(a.got) < len(a.expected),
        ),
        Slip(
            "result reversed",
            Text(
                "The sizes are in reverse order. If you work from the right, turn the result round at the end.",
                "크기의 순서가 거꾸로입니다. 오른쪽부터 계산했다면 마지막에 다시 뒤집으세요.",
            ),
            when=lambda a: a.got == a.expected[::-1],
        ),
        Slip(
            "clash accepted",
            Text(
                "Line these shapes up on the right. At one position the sizes differ, and neither is 1.",
                "두 shape의 오른쪽 끝을 맞춰 보세요. 크기가 서로 다르고 어느 쪽도 1이 아닌 자리가 있습니다.",
            ),
            when=lambda a: (
                isinstance(a.got, tuple)
                and any(1 != m != n != 1 for m, n in zip(*map(reversed, a.args), strict=False))
            ),
        ),
    ],
)
def common_shape(a, b):
    try:
        return tuple(torch.broadcast_shapes(a, b))
    except RuntimeError as error:
        raise RuntimeError(str(error)) from None


def _unstretched_zeroed(attempt):
    sizes = attempt.args[2]
    zeroed = tuple(0 if n == 1 else s for n, s in zip(sizes, attempt.expected, strict=True))
    return attempt.got == zeroed


def _layout_and_shape(draw):
    shape = [draw.choice((1, draw.size(2))) for _ in range(draw.randint(1, 3))]
    new_shape = [draw.choice((1, 2, 5)) if size == 1 else size for size in shape]
    if draw.turn((False, False, False, True)):
        dim = draw.randrange(len(shape))
        shape[dim] = draw.size(2)
        new_shape[dim] = draw.choice((1, shape[dim] + 1, 2 * shape[dim]))
    added = draw.shape(draw.randint(0, 2), least=2)
    return tuple(shape), tuple(draw.sample(range(1, 13), len(shape))), (*added, *new_shape)


@checks.function(
    inputs=_layout_and_shape,
    examples=[
        ((2, 1), (3, 1), (2, 2, 3)),
        ((4, 1), (2, 8), (4, 1)),
        ((2, 3), (3, 1), (2, 1)),
        ((1, 3), (3, 1), (3,)),
        ((3, 3), (3, 1), (3,)),
        ((2,), (1,), (4,)),
        ((), (), (2, 3)),
        ((2, 3), (0, 1), (4, 2, 3)),
    ],
    rules=[plain_python()],
    hints=[
        Text(
            "How many dimensions are new? They are all at the front, and the old ones line up with the rest.",
            "새로 생기는 차원은 몇 개인가요? 새 차원은 모두 맨 앞에 오고, 원래 차원은 그 뒤에 차례로 맞춰집니다.",
        ),
        Text(
            "An old dimension is unchanged, stretched or impossible. Test for unchanged first.",
            "원래 있던 차원마다 크기가 그대로인지, 늘릴 수 있는지, 오류인지 따져 보세요. 그대로인 경우부터 확인하세요.",
        ),
    ],
    slips=[
        Slip(
            "dimension removed",
            Text(
                "`new_shape` has fewer dimensions than `shape`. Test for that before anything else.",
                "`new_shape`의 차원 수가 `shape`보다 적습니다. 이 경우를 가장 먼저 확인하세요.",
            ),
            when=lambda a: len(a.args[2]) < len(a.args[0]),
        ),
        Slip(
            "every size 1 zeroed",
            Text(
                "A size of 1 that stays 1 is not stretched, and keeps its stride.",
                "크기가 1에서 그대로 1인 차원은 늘어난 것이 아니므로 스트라이드도 그대로입니다.",
            ),
            when=_unstretched_zeroed,
        ),
        Slip(
            "new dimensions forgotten",
            Text(
                "Each dimension of `new_shape` needs a stride, the new ones at the front too.",
                "`new_shape`의 모든 차원에 스트라이드가 있어야 합니다. 맨 앞의 새 차원도 마찬가지입니다.",
            ),
            when=lambda a: isinstance(a.got, tuple) and len(a.got) < len(a.expected),
        ),
        Slip(
            "stretched a size over 1",
            Text(
                "Only a size of 1 can change. Here another size would have to.",
                "크기를 바꿀 수 있는 것은 크기가 1인 차원뿐입니다. 이 입력은 크기가 1이 아닌 차원을 바꾸려고 하므로 오류를 내야 합니다.",
            ),
            when=lambda a: (
                isinstance(a.got, tuple)
                and any(
                    1 != n != new for n, new in zip(a.args[0][::-1], a.args[2][::-1], strict=False)
                )
            ),
        ),
    ],
)
def expanded_strides(shape, strides, new_shape):
    x = torch.zeros(300).as_strided(shape, strides)
    try:
        return x.expand(new_shape).stride()
    except RuntimeError as error:
        raise RuntimeError(str(error)) from None
