"""Lessons 12 to 16: training, layers, loaders, convolutions and attention."""

from random import Random

from autograder.course.questions.asking import NO_ERROR, SHAPE, VALUES, ones, sizes
from autograder.course.questions.multiple_choice import Ask, Draft, Kind
from mytorch.language import Text

_NUMBER = Ask(Text("What is `n`?", "`n`의 값은 무엇일까요?"), "n")
_WEIGHT = Ask(
    Text("What is `w.item()` afterwards?", "실행한 뒤 `w.item()`의 값은 무엇일까요?"), "w.item()"
)
_COUNT = "n = sum(p.numel() for p in model.parameters())"
_BATCH_STAYS = Text("The batch dimension stays as it is.", "배치 차원은 그대로 남습니다.")
_BIAS = Text("The biases are parameters too.", "편향(bias)도 파라미터입니다.")
_ONE_BIAS = Text("There is one bias for each output.", "편향은 출력마다 하나씩 있습니다.")


def predicted_classes(random: Random, form: Random) -> Draft:
    scores = [random.sample(range(10), 3) for _ in range(2)]
    columns = list(zip(*scores, strict=True))
    return Draft(
        [f"scores = torch.tensor({scores})", "y = scores.argmax(1)"],
        VALUES,
        [
            (
                [max(row) for row in scores],
                Text(
                    "`argmax` gives where the largest is, not its value.",
                    "`argmax`는 최댓값이 아니라 그 위치를 돌려줍니다.",
                ),
            ),
            (
                [each.index(max(each)) for each in columns],
                Text(
                    "That is `argmax(0)`, which compares the samples.",
                    "샘플끼리 비교하는 `argmax(0)`의 결과입니다.",
                ),
            ),
            (
                [row.index(max(row)) + 1 for row in scores],
                Text("Classes are counted from 0.", "클래스 번호는 0부터 셉니다."),
            ),
        ],
        Text(
            "Each row is one sample, and its prediction is the column with its highest score.",
            "행 하나가 샘플 하나이고, 점수가 가장 높은 열의 번호가 그 샘플의 예측입니다.",
        ),
        "viz.explain(lambda scores: scores.argmax(1), scores)",
    )


def one_step(random: Random, form: Random) -> Draft:
    start, slope, rate = (
        random.randint(3, 9),
        random.choice([2, 4, 6, 8]),
        random.choice([0.5, 0.25]),
    )
    return Draft(
        [
            f"w = torch.tensor({start}.0, requires_grad=True)",
            f"({slope} * w).backward()",
            "with torch.no_grad():",
            f"    w -= {rate} * w.grad",
        ],
        _WEIGHT,
        [
            (
                start + rate * slope,
                Text("A step goes against the gradient.", "스텝은 기울기의 반대 방향으로 갑니다."),
            ),
            (
                start - rate * slope * start,
                Text(
                    "The gradient is the slope, not the loss itself.",
                    "기울기는 손실의 값이 아니라 손실이 변하는 비율입니다.",
                ),
            ),
            (
                float(start - slope),
                Text("The learning rate scales the step.", "스텝의 크기에는 학습률을 곱합니다."),
            ),
            (
                start - rate,
                Text("The step grows with the gradient.", "기울기가 크면 스텝도 그만큼 커집니다."),
            ),
        ],
        Text(
            "A step takes away the learning rate times the gradient.",
            "한 스텝마다 학습률과 기울기의 곱을 뺍니다.",
        ),
        f"viz.graph({slope} * w, w=w)",
    )


def linear_shape(random: Random, form: Random) -> Draft:
    batch, before, after = sizes(random, 3, most=7)
    rows = Text(
        "`weight` has a row for each output, and a column for each input.",
        "`weight`에는 출력마다 행이 하나, 입력마다 열이 하나 있습니다.",
    )
    swapped = Text(
        "`Linear` takes the inputs first, and then the outputs.",
        "`Linear`의 인자는 입력 수, 출력 수 순서입니다.",
    )
    asked = form.choice(["layer(x)", "layer.weight"])
    return Draft(
        [f"layer = nn.Linear({before}, {after})", ones((batch, before), "x"), f"y = {asked}"],
        SHAPE,
        [
            ((before, after), rows),
            ((batch, before), swapped),
            ((after,), _BATCH_STAYS if asked == "layer(x)" else rows),
            NO_ERROR,
        ],
        Text(
            "A layer computes `x @ weight.T + bias`, with a `weight` of (outputs, inputs). "
            "Only the last size of `x` changes.",
            "계층은 `x @ weight.T + bias`를 계산하고, `weight`의 shape은 (출력 수, 입력 수)입니다. "
            "`x`는 마지막 차원의 크기만 바뀝니다.",
        ),
        "viz.network(nn.Sequential(layer), x)",
    )


def network_size(random: Random, form: Random) -> Draft:
    a, b, c = sizes(random, 3)
    weights = a * b + b * c
    return Draft(
        [
            "model = nn.Sequential(",
            f"    nn.Linear({a}, {b}), nn.ReLU(), nn.Linear({b}, {c}))",
            _COUNT,
        ],
        _NUMBER,
        [
            (weights, _BIAS),
            (weights + a + b, _ONE_BIAS),
            (
                weights + 2 * b + c,
                Text("`ReLU` has no parameters.", "`ReLU`에는 파라미터가 없습니다."),
            ),
            (weights + 2, _ONE_BIAS),
        ],
        Text(
            "Each `Linear` has inputs × outputs weights, and a bias for each output.",
            "`Linear` 하나에는 (입력 수 × 출력 수)개의 가중치와 출력 수만큼의 편향이 있습니다.",
        ),
        f"viz.network(model, torch.ones(1, {a}))",
    )


def batches(random: Random, form: Random) -> Draft:
    size, full = random.randint(3, 6), random.randint(2, 3)
    rest, drops = random.randint(1, size - 1), form.random() < 0.5
    kept = Text(
        "The short last batch is kept, unless `drop_last=True`.",
        "`drop_last=True`일 때만 크기가 모자란 마지막 배치를 버립니다.",
    )
    return Draft(
        [
            f"x = torch.arange({size * full + rest})",
            "loader = torch.utils.data.DataLoader(",
            f"    x, batch_size={size}{', drop_last=True' * drops})",
            "n = [len(batch) for batch in loader]",
        ],
        _NUMBER,
        [
            ([size] * full + [rest] * drops, kept),
            (
                [size] * (full + 1),
                Text("A loader does not fill a batch up.", "로더는 모자란 배치를 채우지 않습니다."),
            ),
            (
                [size] * (full - 1) + [size + rest],
                Text(
                    "No batch is larger than `batch_size`.", "`batch_size`보다 큰 배치는 없습니다."
                ),
            ),
        ],
        Text(
            "A loader cuts the data into batches in turn. What is left over is one short batch.",
            "로더는 데이터를 차례로 잘라 배치를 만듭니다. 남은 샘플은 작은 배치 하나가 됩니다.",
        ),
        f"viz.steps(lambda x: x.split({size}), x)",
    )


def two_steps(random: Random, form: Random) -> Draft:
    start, slope, clears = random.randint(10, 20), random.choice([2, 4, 6]), form.random() < 0.5
    adds_up = Text(
        "`backward` adds to the old gradient, unless `zero_grad` has cleared it.",
        "`zero_grad`로 지우지 않으면 `backward`는 이전 기울기에 새 기울기를 더합니다.",
    )
    return Draft(
        [
            f"w = torch.tensor({start}.0, requires_grad=True)",
            "optimizer = torch.optim.SGD([w], lr=0.5)",
            "for _ in range(2):",
            *["    optimizer.zero_grad()"] * clears,
            f"    ({slope} * w).backward()",
            "    optimizer.step()",
        ],
        _WEIGHT,
        [
            (start - slope * (1.5 if clears else 1.0), adds_up),
            (
                start - slope / 2,
                Text(
                    "`step` runs twice, and moves `w` each time.",
                    "`step`을 두 번 실행하므로 `w`도 두 번 움직입니다.",
                ),
            ),
            (
                start + slope * 1.0,
                Text("A step goes against the gradient.", "스텝은 기울기의 반대 방향으로 갑니다."),
            ),
        ],
        Text(
            "Each `step` takes away `lr` times whatever `w.grad` then holds.",
            "`step`은 그 순간 `w.grad`에 들어 있는 값에 `lr`을 곱해서 뺍니다.",
        ),
        f"viz.graph({slope} * w, w=w)",
    )


def convolved_shape(random: Random, form: Random) -> Draft:
    (batch, before, after), side = sizes(random, 3), random.choice([8, 10, 12])
    kernel, padding = form.choice([(3, 0), (5, 0), (5, 1)])
    out = side + 2 * padding - kernel + 1
    stops = Text(
        "A kernel has size + 2 × padding − kernel + 1 places to stop.",
        "커널이 멈추는 자리는 (크기 + 2 × 패딩 − 커널 크기 + 1)개입니다.",
    )
    return Draft(
        [
            f"layer = nn.Conv2d({before}, {after}, {kernel}, padding={padding})",
            ones((batch, before, side, side), "x"),
            "y = layer(x)",
        ],
        SHAPE,
        [
            ((batch, after, side, side), stops),
            ((batch, after, out - 1, out - 1), stops),
            (
                (batch, before, out, out),
                Text(
                    "Each kernel makes one channel of the result.",
                    "커널 하나가 결과의 채널 하나를 만듭니다.",
                ),
            ),
        ],
        Text(
            "The batch stays, the channels become one for each kernel, and each side becomes the number of stops.",
            "배치는 그대로이고, 채널 수는 커널 수가 되며, 높이와 너비는 커널이 멈추는 자리의 수가 됩니다.",
        ),
        "viz.network(nn.Sequential(layer), x)",
    )


def kernel_count(random: Random, form: Random) -> Draft:
    (before, after), kernel = sizes(random, 2), random.choice([2, 3])
    area = kernel * kernel
    return Draft(
        [f"model = nn.Conv2d({before}, {after}, {kernel})", _COUNT],
        _NUMBER,
        [
            (before * after * area, _BIAS),
            (
                after * area + after,
                Text(
                    "A kernel reaches through all the input's channels.",
                    "커널 하나는 입력의 모든 채널에 걸쳐 있습니다.",
                ),
            ),
            (before * after * area + before, _ONE_BIAS),
        ],
        Text(
            "Each output channel has a kernel of input channels × height × width, and one bias. "
            "The image's size does not matter.",
            "출력 채널마다 (입력 채널 수 × 높이 × 너비) 크기의 커널과 편향 하나가 있습니다. "
            "이미지 크기와는 상관없습니다.",
        ),
        f"viz.network(nn.Sequential(model), torch.ones(1, {before}, 8, 8))",
    )


def attention_shape(random: Random, form: Random) -> Draft:
    queries, keys, width = sizes(random, 3)
    asked = form.choice(["weights", "weights @ v"])
    each = Text(
        "Each query gets a row, with a weight for each key.",
        "쿼리마다 행이 하나씩 있고, 그 행에는 키마다 가중치가 하나씩 있습니다.",
    )
    mixed = Text(
        "Each query gets one mix of the values, which is as wide as a value.",
        "쿼리마다 값 벡터들을 섞은 결과가 하나씩 나오고, 그 길이는 값 벡터와 같습니다.",
    )
    why = each if asked == "weights" else mixed
    return Draft(
        [
            ones((queries, width), "q"),
            ones((keys, width), "k = v"),
            "weights = (q @ k.T).softmax(-1)",
            f"y = {asked}",
        ],
        SHAPE,
        [
            (shape, why)
            for shape in ((queries, keys), (queries, width), (keys, queries), (keys, width))
        ],
        Text(
            "The weights are (queries, keys), and `@` then sums over the keys.",
            "가중치의 shape은 (쿼리 수, 키 수)이고, 이어지는 `@`는 키 방향으로 합합니다.",
        ),
        "viz.explain(lambda q, k: q @ k.T, q, k)"
        if asked == "weights"
        else "viz.explain(lambda weights, v: weights @ v, weights, v)",
    )


def split_heads(random: Random, form: Random) -> Draft:
    (batch, length, heads, each) = sizes(random, 4, most=5)
    swap = Text(
        "`transpose(1, 2)` puts the heads before the positions.",
        "`transpose(1, 2)`는 헤드 차원을 위치 차원 앞으로 옮깁니다.",
    )
    line = f"x.view({batch}, {length}, {heads}, -1).transpose(1, 2)"
    return Draft(
        [ones((batch, length, heads * each), "x"), f"y = {line}"],
        SHAPE,
        [
            ((batch, length, heads, each), swap),
            (
                (batch, heads, length, heads * each),
                Text(
                    "The heads share the width between them.",
                    "헤드들은 벡터의 길이를 나누어 가집니다.",
                ),
            ),
            ((batch, heads, each, length), swap),
        ],
        Text(
            "`view` cuts each position's vector into one piece for each head, "
            "and `transpose` gives each head its own sequence.",
            "`view`는 각 위치의 벡터를 헤드 수만큼 자르고, `transpose`는 헤드마다 자기 시퀀스를 갖게 합니다.",
        ),
        f"viz.steps(lambda x: {line}, x)",
    )


_TRAINING, _LAYERS = Text("Training", "학습"), Text("Layers", "계층")
_CONVOLUTIONS, _ATTENTION = Text("Convolutions", "합성곱"), Text("Attention", "어텐션")
KINDS = (
    Kind("12", _TRAINING, predicted_classes),
    Kind("12", _TRAINING, one_step),
    Kind("13", _LAYERS, linear_shape),
    Kind("13", _LAYERS, network_size),
    Kind("14", _TRAINING, batches),
    Kind("14", _TRAINING, two_steps),
    Kind("15", _CONVOLUTIONS, convolved_shape),
    Kind("15", _CONVOLUTIONS, kernel_count),
    Kind("16", _ATTENTION, attention_shape),
    Kind("16", _ATTENTION, split_heads),
)
