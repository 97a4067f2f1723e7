import math
from functools import partial
from itertools import pairwise

import mytorch as torch
from autograder.checks.define import FLOATS, NO_LOOPS, Checks, Slip, Text, like, uses, without

checks = Checks()


def _small(draw, *shape):
    return draw.tensor(shape, torch.float32, low=-2, high=2)


def _labels(draw, count, classes, least=0):
    return draw.tensor((count,), torch.int64, low=least, high=classes - 1)


def _layer(rows, weight, bias):
    """A linear layer on lists: every row against every row of `weight`."""
    return [
        [
            sum(x * w for x, w in zip(row, unit, strict=True)) + b
            for unit, b in zip(weight, bias, strict=True)
        ]
        for row in rows
    ]


def _relu(rows):
    return [[max(number, 0.0) for number in row] for row in rows]


_NO_SUPER = Slip(
    "module not set up",
    Text(
        "Call `super().__init__()` before you assign a layer or a parameter. It makes the tables that they are kept in.",
        "계층이나 파라미터를 대입하기 전에 `super().__init__()`을 호출하세요. 이 호출이 계층과 파라미터를 등록할 목록을 만듭니다.",
    ),
    when=lambda a: a.raised("before_init"),
)


@checks.prediction(
    hints=[
        Text(
            "Write out `hidden` first. It has a row for each input, and two columns.",
            "`hidden`부터 적어 보세요. 행은 입력마다 하나씩이고, 열은 두 개입니다.",
        ),
        Text(
            "A product with `[1., 1.]` adds up each row. Do that before and after the negative numbers become 0.",
            "`[1., 1.]`과 행렬 곱을 하면 행마다 합이 나옵니다. 음수를 0으로 바꾸기 전과 후에 각각 더해 보세요.",
        ),
    ],
    slips=[
        Slip(
            "extra brackets",
            Text(
                "`v` is a vector, so each row of `hidden` gives one number. Write a flat list of three.",
                "`v`가 벡터이므로 `hidden`의 행마다 수 하나가 나옵니다. 대괄호를 겹치지 말고 수 세 개를 적으세요.",
            ),
            when=lambda a: any(isinstance(result[0], tuple) for result in a.got.values()),
        ),
        Slip(
            "relu after the sum",
            Text(
                "`relu` acts on each element of `hidden`, before the two in a row are added.",
                "`relu`는 한 행의 두 값을 더하기 전에 `hidden`의 원소마다 적용됩니다.",
            ),
            when=lambda a: a.got["bent"] == (0, 0, 0),
        ),
        Slip(
            "second unit forgotten",
            Text(
                "There are two units. What does the second one, with the weight -1, make of the input -2?",
                "유닛은 두 개입니다. 가중치가 -1인 두 번째 유닛에 -2를 넣으면 얼마가 나오나요?",
            ),
            when=lambda a: a.got["bent"] == (0, 0, 3),
        ),
    ],
)
def predict_the_bend():
    hidden = torch.tensor([[-2.0], [0.0], [3.0]]) @ torch.tensor([[1.0, -1.0]])
    v = torch.tensor([1.0, 1.0])
    return {"straight": (hidden @ v).tolist(), "bent": (hidden.relu() @ v).tolist()}


def _run_network(answer, x):
    W, b, v = answer()
    return ((x @ W + b).relu() @ v).detach().float()


def _corners(_):
    return (torch.tensor([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]),)


@checks.function(
    inputs=_corners,
    count=1,
    driver=_run_network,
    hints=[
        Text(
            "Let one unit count the switches that are on: 0, 1, 1, 2. At which input is that not yet XOR?",
            "유닛 하나는 켜진 스위치의 개수 0, 1, 1, 2를 세게 하세요. 이 값이 XOR와 다른 입력은 어느 것인가요?",
        ),
        Text(
            "The unit in the last picture is 0 everywhere but at that input. A weight in `v` may be negative.",
            "바로 앞 그림의 유닛은 그 입력에서만 0이 아닙니다. `v`의 가중치는 음수여도 됩니다.",
        ),
    ],
    slips=[
        Slip(
            "not float32",
            Text(
                "`switches` is `float32`, and `@` needs the same dtype on both sides. Write your numbers with a point: `1.`, not `1`.",
                "`switches`는 `float32`이고, `@`는 양쪽의 자료형이 같아야 합니다. 수는 `1`이 아니라 `1.`처럼 소수점을 붙여 쓰세요.",
            ),
            when=lambda a: (
                "dtype" in a.kind and any(name in a.error for name in ("int64", "Long", "long"))
            ),
        ),
        Slip(
            "lists for tensors",
            Text(
                "The formula needs tensors, not lists. Make each of the three with `torch.tensor`.",
                "이 식에는 리스트가 아니라 텐서가 필요합니다. 셋 모두 `torch.tensor`로 만드세요.",
            ),
            when=lambda a: (
                (a.kind == "TypeError" and "'list'" in a.error) or a.fields.get("given") == "list"
            ),
        ),
        Slip(
            "v as a column",
            Text(
                "The result is a column. Make `v` a vector, with one pair of brackets.",
                "결과가 한 열짜리 행렬입니다. `v`는 대괄호가 한 겹인 벡터로 만드세요.",
            ),
            when=lambda a: a.failure == "shape" and a.got.shape == (4, 1),
        ),
        Slip(
            "still straight",
            Text(
                "The first and last outputs add up to the same as the middle two, as with no hidden layer. `relu` must cut some unit off at some inputs, and not at others.",
                "첫 출력과 마지막 출력의 합이 가운데 두 출력의 합과 같습니다. 은닉층이 없을 때와 마찬가지입니다. 입력에 따라 `relu`에 잘리기도 하고 잘리지 않기도 하는 유닛이 있어야 합니다.",
            ),
            when=lambda a: (
                a.failure == "value" and abs(a.got[0] + a.got[3] - a.got[1] - a.got[2]) < 1e-5
            ),
        ),
        Slip(
            "both on",
            Text(
                "Three outputs are right. With both switches on, work out each hidden unit, and how much of it must be taken away.",
                "출력 세 개는 맞습니다. 스위치가 둘 다 켜졌을 때 은닉 유닛의 값을 각각 구하고, 얼마를 빼야 0이 되는지 따져 보세요.",
            ),
            when=lambda a: a.failure == "value" and a.got[:3].tolist() == [0, 1, 1],
        ),
    ],
)
def xor_by_hand(x):
    return like(x, [float(first != second) for first, second in x.tolist()])


@checks.prediction(
    hints=[
        Text(
            "`nn.Linear(inputs, units)` has one row of weights and one bias for each unit. Count the modules from 0, the `ReLU` too.",
            "`nn.Linear(입력 수, 유닛 수)`에는 유닛마다 가중치 한 행과 편향 하나가 있습니다. 모듈의 번호는 `ReLU`까지 포함해 0부터 셉니다.",
        ),
        Text(
            "For the total, add up the elements of two weight matrices and two biases. A `ReLU` has nothing to learn.",
            "전체 개수는 가중치 행렬 두 개와 편향 두 개의 원소 개수를 더한 것입니다. `ReLU`에는 학습할 것이 없습니다.",
        ),
    ],
    slips=[
        Slip(
            "inputs first",
            Text(
                "The arguments name the inputs first, but `weight` is stored the other way round. Look at the last two pictures.",
                "인자는 입력 수를 먼저 적지만 `weight`는 그 반대 순서로 저장됩니다. 앞의 두 그림을 다시 보세요.",
            ),
            when=lambda a: a.got["model[0].weight.shape"] == (4, 5),
        ),
        Slip(
            "biases not counted",
            Text("The biases are learned too.", "편향도 학습하는 수입니다."),
            when=lambda a: a.got["total"] == 35,
        ),
        Slip(
            "tensors counted",
            Text(
                "That is how many tensors there are. `numel()` counts the elements of each.",
                "텐서의 개수를 적었습니다. `numel()`은 텐서마다 원소 개수를 셉니다.",
            ),
            when=lambda a: a.got["total"] == 4,
        ),
    ],
)
def predict_parameter_shapes():
    nn = torch.nn
    model = nn.Sequential(nn.Linear(4, 5), nn.ReLU(), nn.Linear(5, 3))
    return {
        "model[0].weight.shape": tuple(model[0].weight.shape),
        "model[0].bias.shape": tuple(model[0].bias.shape),
        "model[2].weight.shape": tuple(model[2].weight.shape),
        "scores.shape": tuple(model(torch.zeros(7, 4)).shape),
        "total": sum(p.numel() for p in model.parameters()),
    }


def _images_and_weights(draw):
    count, (height, across) = draw.size(1, 3), draw.shape(2, most=3)
    width, classes = draw.size(2, 4), draw.size(2, 4)
    weights = {
        "hidden.weight": _small(draw, width, height * across),
        "hidden.bias": _small(draw, width),
        "output.weight": _small(draw, classes, width),
        "output.bias": _small(draw, classes),
    }
    return _small(draw, count, height, across), weights


def _read_images(answer, images, weights):
    width, pixels = weights["hidden.weight"].shape
    model = answer(pixels, width, len(weights["output.bias"]))
    shapes = {name: tuple(p.shape) for name, p in model.named_parameters()}
    if shapes != {name: tuple(given.shape) for name, given in weights.items()}:
        return {"parameters": shapes, "scores": None}
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            parameter.copy_(weights[name])
        return {"parameters": shapes, "scores": model(images)}


def _read(images, weights, between=_relu, after=lambda scores: scores):
    W1, b1, W2, b2 = (each.tolist() for each in weights.values())
    rows = [[pixel for line in image for pixel in line] for image in images.tolist()]
    return {
        "parameters": {name: tuple(each.shape) for name, each in weights.items()},
        "scores": after(like(images, _layer(between(_layer(rows, W1, b1)), W2, b2))),
    }


@checks.function(
    inputs=_images_and_weights,
    examples=[
        (
            torch.tensor([[[1.0, 3.0]]]),
            {
                "hidden.weight": torch.tensor([[1.0, 1.0], [1.0, -1.0], [0.0, 0.0]]),
                "hidden.bias": torch.tensor([0.0, 0.0, 1.0]),
                "output.weight": torch.tensor([[1.0, 1.0, 1.0], [-1.0, 1.0, 0.0]]),
                "output.bias": torch.tensor([0.0, 0.5]),
            },
        )
    ],
    driver=_read_images,
    starter="""
        class DigitReader(nn.Module):
            def __init__(self, pixels, width, classes):
                raise NotImplementedError("__init__")

            def forward(self, images):
                raise NotImplementedError("forward")
    """,
    hints=[
        Text(
            "Follow `Scale` above. `__init__` runs once, and makes the layers; `forward` runs for every batch, and only calls them.",
            "앞의 `Scale`을 본보기로 삼으세요. `__init__`은 한 번만 실행되며 계층을 만듭니다. `forward`는 배치마다 실행되며 그 계층을 호출하기만 합니다.",
        ),
        Text(
            "Follow the shapes: `(N, H, W)`, `(N, pixels)`, `(N, width)`, `(N, classes)`. Lesson 05's `flatten` can start at any dimension.",
            "shape을 따라가 보세요. `(N, H, W)`, `(N, pixels)`, `(N, width)`, `(N, classes)` 순서입니다. 05번 수업의 `flatten`에는 어느 차원부터 합칠지 지정할 수 있습니다.",
        ),
    ],
    slips=[
        _NO_SUPER,
        Slip(
            "module for a function",
            Text(
                "`nn.ReLU(...)` makes a module, and computes nothing. To apply ReLU to a tensor `x`, write `x.relu()`.",
                "`nn.ReLU(...)`는 모듈을 만들 뿐 계산은 하지 않습니다. 텐서 `x`에 ReLU를 적용하려면 `x.relu()`라고 쓰세요.",
            ),
            when=lambda a: a.error.startswith("TypeError") and "ReLU" in a.error,
        ),
        Slip(
            "layer as a matrix",
            Text(
                "A layer is a module, not a matrix. Call it, as in `self.hidden(x)`: it does the product and adds the bias.",
                "계층은 행렬이 아니라 모듈입니다. `self.hidden(x)`처럼 호출하면 행렬 곱을 하고 편향까지 더해 줍니다.",
            ),
            when=lambda a: a.raised("TypeError") and "@" in a.error and "Linear" in a.error,
        ),
        Slip(
            "layers not kept",
            Text(
                "The model has no parameters. Make the layers in `__init__`, and assign them to attributes of `self`.",
                "모델에 파라미터가 하나도 없습니다. 계층은 `__init__`에서 만들어 `self`의 속성에 대입하세요.",
            ),
            when=lambda a: not a.got["parameters"],
        ),
        Slip(
            "layer wrapped",
            Text(
                "`self.hidden` and `self.output` must each be an `nn.Linear` itself, not a module with one inside. Apply the ReLU in `forward`.",
                "`self.hidden`과 `self.output`에는 `nn.Linear`를 다른 모듈로 감싸지 말고 그대로 대입하세요. ReLU는 `forward`에서 적용합니다.",
            ),
            when=lambda a: any(
                name.startswith(("hidden.0.", "output.0.")) for name in a.got["parameters"]
            ),
        ),
        Slip(
            "other names",
            Text(
                "The check finds the layers by name. Call them `self.hidden` and `self.output`, and give each its bias.",
                "검사에서는 계층을 이름으로 찾습니다. `self.hidden`, `self.output`이라고 이름 붙이고, 둘 다 편향을 두세요.",
            ),
            when=lambda a: a.got["parameters"].keys() != a.expected["parameters"].keys(),
        ),
        Slip(
            "sizes swapped",
            Text(
                "A layer has the wrong sizes. `nn.Linear` takes the number of inputs first, and then the number of units.",
                "계층의 크기가 다릅니다. `nn.Linear`에는 입력 수를 먼저, 유닛 수를 나중에 적습니다.",
            ),
            when=lambda a: a.got["parameters"] != a.expected["parameters"],
        ),
        Slip(
            "batch flattened too",
            Text(
                "The batch dimension is gone. Flatten each image by itself, so that `N` rows are left.",
                "배치 차원이 사라졌습니다. 행이 `N`개 남도록 이미지마다 따로 평탄화하세요.",
            ),
            when=lambda a: a.failure == "shape" and a.got["scores"].ndim == 1,
        ),
        Slip(
            "no bend",
            Text(
                "Without `relu` between them, the two layers are no better than one.",
                "사이에 `relu`가 없으면 계층이 둘이어도 하나일 때와 다를 것이 없습니다.",
            ),
            gives=partial(_read, between=list),
        ),
        Slip(
            "scores cut off",
            Text(
                "The scores went through `relu` too. It belongs only between the layers: a score may be negative.",
                "점수에도 `relu`를 적용했습니다. `relu`는 계층 사이에만 넣습니다. 점수는 음수여도 됩니다.",
            ),
            gives=partial(_read, after=torch.relu),
        ),
        Slip(
            "probabilities returned",
            Text(
                "Return the raw scores. The softmax is inside `cross_entropy`.",
                "점수를 그대로 반환하세요. 소프트맥스는 `cross_entropy` 안에 들어 있습니다.",
            ),
            gives=partial(_read, after=lambda scores: scores.softmax(dim=1)),
        ),
    ],
)
def DigitReader(images, weights):
    return _read(images, weights)


def _sizes_and_rows(draw):
    sizes = [draw.size(2, 4) for _ in range(draw.turn((3, 2, 4, 5)))]
    return sizes, _small(draw, draw.size(1, 3), sizes[0])


def _fill_and_run(answer, sizes, x):
    """Each parameter's values depend only on its shape, so that names and order do not matter."""
    model = answer(sizes)
    learned = [p for p in model.parameters() if p.requires_grad]
    ones = any((p == 1).all().item() for p in learned)
    with torch.no_grad():
        for p in learned:
            p.copy_(torch.linspace(-1, 1.5, p.numel()).view(p.shape))
        return {
            "parameter shapes": sorted(tuple(p.shape) for p in learned),
            "a learned gain starts at 1": ones,
            "result": model(x),
        }


def _ramp(*shape):
    return torch.linspace(-1, 1.5, math.prod(shape)).view(shape).tolist()


def _shapes_found(attempt):
    return attempt.got["parameter shapes"]


@checks.function(
    inputs=_sizes_and_rows,
    examples=[([4, 3, 2], torch.tensor([[1.0, -2.0, 0.0, 0.5]]))],
    driver=_fill_and_run,
    starter="""
        class DeepNet(nn.Module):
            def __init__(self, sizes):
                super().__init__()
                self.layers = [nn.Linear(a, b) for a, b in zip(sizes, sizes[1:])]
                self.gain = torch.ones(sizes[-1], requires_grad=True)

            def forward(self, x):
                for layer in self.layers[:-1]:
                    x = layer(x).relu()
                return self.layers[-1](x) * self.gain
    """,
    hints=[
        Text(
            "Print `DeepNet([4, 3, 2])` and the list of its `named_parameters()`. What is missing from each?",
            "`DeepNet([4, 3, 2])`를 출력하고, 그 `named_parameters()`도 리스트로 바꿔 출력해 보세요. 무엇이 빠져 있나요?",
        ),
        Text(
            "A module notices two types of attribute. What are the types of `self.layers` and `self.gain`?",
            "모듈이 등록하는 속성의 타입은 두 가지뿐입니다. `self.layers`와 `self.gain`의 타입은 무엇인가요?",
        ),
    ],
    slips=[
        Slip(
            "layers lost",
            Text(
                "No weight matrix was found. The layers are modules, but the thing that holds them is not.",
                "가중치 행렬이 하나도 보이지 않습니다. 계층은 모듈이지만 계층을 담고 있는 것은 모듈이 아닙니다.",
            ),
            when=lambda a: all(len(shape) < 2 for shape in _shapes_found(a)),
        ),
        Slip(
            "gain lost",
            Text(
                "The layers are found, but `gain` is not. Requiring a gradient does not make a tensor a parameter.",
                "계층은 찾았지만 `gain`이 빠졌습니다. 기울기가 필요한 텐서라고 해서 파라미터가 되는 것은 아닙니다.",
            ),
            when=lambda a: len(_shapes_found(a)) == 2 * (len(a.args[0]) - 1),
        ),
        Slip(
            "gain starts elsewhere",
            Text(
                "All the parameters are found, but `gain` must still start as ones.",
                "파라미터는 모두 찾았지만 `gain`의 초깃값이 달라졌습니다. 원래대로 모두 1에서 시작해야 합니다.",
            ),
            when=lambda a: (
                _shapes_found(a) == a.expected["parameter shapes"]
                and not a.got["a learned gain starts at 1"]
            ),
        ),
        Slip(
            "list as a parameter",
            Text(
                "`nn.Parameter` is for one tensor. A list of layers needs a module to hold it.",
                "`nn.Parameter`는 텐서 하나를 감쌀 때 씁니다. 계층의 리스트는 모듈에 담아야 합니다.",
            ),
            when=lambda a: a.raised("parameter_not_tensor"),
        ),
        Slip(
            "list not unpacked",
            Text(
                "`nn.Sequential` takes its modules one by one, as in `nn.Sequential(*layers)`. `nn.ModuleList` takes a list.",
                "`nn.Sequential`에는 `nn.Sequential(*layers)`처럼 모듈을 하나씩 넘깁니다. 리스트를 그대로 받는 것은 `nn.ModuleList`입니다.",
            ),
            when=lambda a: (
                a.error.startswith("TypeError") and "list" in a.error and "Module" in a.error
            ),
        ),
    ],
)
def DeepNet(sizes, x):
    rows, shapes = x.tolist(), [(sizes[-1],)]
    for number, (inputs, units) in enumerate(pairwise(sizes)):
        rows = _layer(_relu(rows) if number else rows, _ramp(units, inputs), _ramp(units))
        shapes += [(units, inputs), (units,)]
    scaled = [[a * b for a, b in zip(row, _ramp(len(row)), strict=True)] for row in rows]
    return {
        "parameter shapes": sorted(shapes),
        "a learned gain starts at 1": True,
        "result": like(x, scaled),
    }


@checks.prediction(
    hints=[
        Text(
            "Ask two separate questions of each weight. Does it read the storage of `a.weight`? Is it the very same object?",
            "가중치마다 두 가지를 따로 따져 보세요. `a.weight`의 스토리지를 읽나요? `a.weight`와 같은 객체인가요?",
        ),
        Text(
            "`nn.Parameter(t)` makes a new object, and copies nothing. A write goes by storage; `parameters()` goes by object.",
            "`nn.Parameter(t)`는 새 객체를 만들 뿐 값을 복사하지 않습니다. 스토리지가 같으면 값이 함께 바뀌고, `parameters()`는 객체가 같을 때만 하나로 셉니다.",
        ),
    ],
    slips=[
        Slip(
            "parameter copies",
            Text(
                "Look again at `c`. Is `.T` a view or a copy? And does `nn.Parameter` copy what it is given?",
                "`c`를 다시 보세요. `.T`는 뷰인가요, 복사본인가요? `nn.Parameter`는 받은 텐서를 복사하나요?",
            ),
            when=lambda a: a.got["c is zeroed"] is False,
        ),
        Slip(
            "one for each layer",
            Text(
                "There are four layers, but `parameters()` never gives the same object twice.",
                "계층은 네 개이지만 `parameters()`는 같은 객체를 두 번 내놓지 않습니다.",
            ),
            when=lambda a: a.got["count"] == 4,
        ),
        Slip(
            "one for each storage",
            Text(
                "That is the number of storages. `parameters()` does not look at memory: how many `Parameter` objects are there?",
                "스토리지의 개수를 적었습니다. `parameters()`는 메모리를 보지 않습니다. `Parameter` 객체는 몇 개인가요?",
            ),
            when=lambda a: a.got["count"] == 2,
        ),
    ],
)
def predict_tied_weights():
    nn = torch.nn
    a, b, c, d = (nn.Linear(2, 2, bias=False) for _ in range(4))
    nn.init.ones_(a.weight)
    b.weight = a.weight
    c.weight = nn.Parameter(a.weight.T)
    d.weight = nn.Parameter(a.weight.clone())
    with torch.no_grad():
        a.weight.zero_()
    layers = {"b": b, "c": c, "d": d}
    zeroed = {f"{name} is zeroed": not layer.weight.any().item() for name, layer in layers.items()}
    return {**zeroed, "count": len(list(nn.Sequential(a, b, c, d).parameters()))}


def _layer_sizes(draw):
    """Never near square, and with enough weights for their spread to be measured within 2%."""
    few, many = draw.randint(30, 50), draw.randint(120, 160)
    return draw.turn(((few, many), (many, few)))


def _measure_layer(answer, inputs, units):
    layer = torch.nn.Linear(inputs, units)
    before = layer.weight, layer.bias
    answer(layer)
    weight = layer.weight.detach()
    return {
        "weight.std() ** 2 * inputs": round(weight.var().item() * inputs, 2),
        "mean is near 0": abs(weight.mean().item()) < 0.2 * weight.std().item(),
        "units differ": not torch.equal(weight[0], weight[1]),
        "bias is 0": not layer.bias.any().item(),
        "same parameters": layer.weight is before[0] and layer.bias is before[1],
        "still learn": layer.weight.requires_grad and layer.bias.requires_grad,
    }


def _spread_is(wrong):
    return lambda a: math.isclose(
        a.got["weight.std() ** 2 * inputs"], wrong(*a.args), rel_tol=0.15, abs_tol=0.01
    )


@checks.function(
    inputs=_layer_sizes,
    examples=[(50, 200)],
    count=4,
    tolerance=0.15,
    driver=_measure_layer,
    rules=[without("kaiming_normal_", "kaiming_uniform_")],
    hints=[
        Text(
            "The number of inputs is one of the two sizes of `layer.weight`. Each unit has a row.",
            "입력 수는 `layer.weight`의 두 크기 중 하나입니다. 유닛마다 한 행이라는 점을 떠올려 보세요.",
        ),
        Text(
            "Methods whose names end in `_` write in place: `normal_(mean, std)`, `copy_(values)`, `zero_()`. A parameter allows that only under `no_grad`.",
            "`normal_(mean, std)`, `copy_(values)`, `zero_()`처럼 이름이 `_`로 끝나는 메소드는 제자리에서 값을 씁니다. 파라미터에는 `no_grad` 안에서만 쓸 수 있습니다.",
        ),
    ],
    slips=[
        Slip(
            "parameter replaced",
            Text(
                "The layer has a new parameter, so a layer tied to the old one would be left behind. Write into the old one.",
                "파라미터를 새것으로 바꿔 끼웠습니다. 그러면 원래 파라미터를 공유하던 계층과의 연결이 끊어집니다. 원래 파라미터에 값을 쓰세요.",
            ),
            when=lambda a: not a.got["same parameters"],
        ),
        Slip(
            "one row for all",
            Text(
                "Every unit has the same weights. Draw a number for each element of `weight`, so that nothing is broadcast.",
                "모든 유닛의 가중치가 똑같습니다. 브로드캐스팅되지 않도록 `weight`의 원소마다 난수를 하나씩 뽑으세요.",
            ),
            when=lambda a: not a.got["units differ"],
        ),
        Slip(
            "weights untouched",
            Text(
                "The weights still have the spread that `nn.Linear` gave them. Did you only give a name to a new tensor?",
                "가중치의 표준편차가 `nn.Linear`의 기본값 그대로입니다. 새 텐서를 만들어 이름만 붙이지 않았나요?",
            ),
            when=_spread_is(lambda inputs, units: 1 / 3),
            always=True,
        ),
        Slip(
            "units for inputs",
            Text(
                "You divided by the number of units. `weight` has shape `(units, inputs)`.",
                "입력 수가 아니라 유닛 수로 나누었습니다. `weight`의 shape은 `(유닛 수, 입력 수)`입니다.",
            ),
            when=_spread_is(lambda inputs, units: 2 * inputs / units),
            always=True,
        ),
        Slip(
            "no square root",
            Text(
                "The weights are far too small. The standard deviation is the square root of `2 / inputs`.",
                "가중치가 너무 작습니다. 표준편차는 `2 / inputs`의 제곱근입니다.",
            ),
            when=_spread_is(lambda inputs, units: 4 / inputs),
        ),
        Slip(
            "all positive",
            Text(
                "The weights are not centred on 0. `rand` draws from 0 to 1; `randn` and `normal_` draw round 0.",
                "가중치의 평균이 0이 아닙니다. `rand`는 0과 1 사이에서 뽑고, `randn`과 `normal_`은 0을 중심으로 뽑습니다.",
            ),
            when=lambda a: not a.got["mean is near 0"],
        ),
        Slip(
            "bias untouched",
            Text("The bias must be 0.", "편향은 0이어야 합니다."),
            when=lambda a: not a.got["bias is 0"],
        ),
    ],
)
def init_for_relu(inputs, units):
    return {
        "weight.std() ** 2 * inputs": 2.0,
        "mean is near 0": True,
        "units differ": True,
        "bias is 0": True,
        "same parameters": True,
        "still learn": True,
    }


@checks.prediction(
    hints=[
        Text(
            "The result of `gather` has the shape of the index. That of `scatter` has the shape of the tensor before the dot.",
            "`gather`의 결과는 인덱스와 shape이 같고, `scatter`의 결과는 점 앞의 텐서와 shape이 같습니다.",
        ),
        Text(
            "Stand on one element of the index. Its value replaces your position along `dim`; your other position stays.",
            "인덱스의 원소 하나를 짚어 보세요. 그 원소의 좌표에서 `dim`번 차원의 좌표만 원소의 값으로 바꾸고, 나머지 좌표는 그대로 둡니다.",
        ),
    ],
    slips=[
        Slip(
            "gather stays in a row",
            Text(
                "With `dim=0` the index holds row numbers, and each element stays in its own column.",
                "`dim=0`이면 인덱스의 값은 행 번호이고, 원소마다 자기 열 안에서 고릅니다.",
            ),
            when=lambda a: a.got["down"] == ((12, 11, 12),),
        ),
        Slip(
            "brackets dropped",
            Text(
                "`gather` drops no dimension. Its result has as many pairs of brackets as its index.",
                "`gather`는 차원을 없애지 않습니다. 인덱스의 대괄호가 두 겹이면 결과도 두 겹입니다.",
            ),
            when=lambda a: type(a.got["across"][0]) is int or type(a.got["down"][0]) is int,
        ),
    ],
)
def predict_gather_and_scatter():
    x = torch.tensor([[11, 12, 13], [21, 22, 23]])
    columns, rows = torch.tensor([[2], [0]]), torch.tensor([[1, 0, 1]])
    return {
        "across": x.gather(1, columns).tolist(),
        "down": x.gather(0, rows).tolist(),
        "written": x.scatter(1, columns, 0).tolist(),
    }


def _scores_and_labels(draw):
    count, classes = draw.size(1, 6), draw.size(2, 5)
    scores = draw.tensor((count, classes), FLOATS, low=-5, high=5, distinct=True)
    return scores, _labels(draw, count, classes, least=-1)


def _costs(scores, labels, unlabelled=None):
    """`unlabelled` is the class that a wrong answer charges in place of -1."""
    costs = []
    for row, label in zip(scores.tolist(), labels.tolist(), strict=True):
        true = unlabelled if label == -1 else label
        total = sum(math.exp(score - max(row)) for score in row)
        costs.append(0.0 if true is None else math.log(total) + max(row) - row[true])
    return like(scores, costs)


@checks.function(
    inputs=_scores_and_labels,
    examples=[
        (torch.tensor([[3.0, 1.0, 0.0]]).repeat(3, 1), torch.tensor([0, -1, 2])),
        (torch.tensor([[200.0, 0.0], [1.0, 2.0]]), torch.tensor([1, 0])),
    ],
    rules=[NO_LOOPS, uses("gather"), without("cross_entropy", "nll_loss")],
    hints=[
        Text(
            "Leave the -1 aside at first. The index needs as many dimensions as `scores`, so make the labels a column, and drop that dimension afterwards.",
            "우선 -1은 없다고 생각하세요. 인덱스는 `scores`와 차원 수가 같아야 하므로 레이블을 한 열로 세우고, 고른 뒤에 그 차원을 없앱니다.",
        ),
        Text(
            "`where` can help twice: before `gather`, to put any real class in place of -1, and after it, to put 0 in place of that cost.",
            "`where`를 두 번 쓸 수 있습니다. `gather` 전에는 -1을 아무 클래스로나 바꾸고, 뒤에는 그 자리의 손실을 0으로 바꿉니다.",
        ),
    ],
    slips=[
        Slip(
            "negative index",
            Text(
                "`gather` does not count from the end, and it runs on every row before `where` chooses. Replace each -1 first.",
                "`gather`는 음수 인덱스를 받지 않고, `where`가 고르기 전에 모든 행에서 실행됩니다. -1을 먼저 다른 값으로 바꾸세요.",
            ),
            when=lambda a: a.failure == "error" and a.fields.get("index") == -1,
        ),
        Slip(
            "unlabelled rows charged",
            Text(
                "A row with the label -1 was charged as if it had a class. Its cost must be 0.",
                "레이블이 -1인 행에도 클래스가 있는 것처럼 손실을 매겼습니다. 이 행의 손실은 0이어야 합니다.",
            ),
            gives=partial(_costs, unlabelled=0),
        ),
        Slip(
            "class 0 skipped",
            Text(
                "The rows of class 0 cost nothing. Only -1 means that there is no label.",
                "0번 클래스인 행의 손실까지 0이 되었습니다. 레이블이 없다는 표시는 -1뿐입니다.",
            ),
            gives=lambda scores, labels: _costs(scores, labels) * (labels > 0),
        ),
        Slip(
            "index as a row",
            Text(
                "Every cost was read from row 0 of `scores`. The index needs a row for each image: shape `(N, 1)`, not `(1, N)`.",
                "모든 손실을 `scores`의 0번 행에서 읽었습니다. 인덱스는 이미지마다 한 행이어야 하므로 shape이 `(1, N)`이 아니라 `(N, 1)`입니다.",
            ),
            gives=lambda scores, labels: _costs(scores[:1].expand_as(scores), labels),
        ),
        Slip(
            "sign lost",
            Text(
                "The sign is wrong. A cost is minus the log of a probability.",
                "부호가 반대입니다. 손실은 확률의 로그에 마이너스를 붙인 값입니다.",
            ),
            gives=lambda scores, labels: -_costs(scores, labels),
        ),
        Slip(
            "not finite",
            Text(
                "A probability rounded to 0 before its log was taken. `log_softmax` does both at once, safely.",
                "로그를 취하기 전에 확률이 0으로 반올림되었습니다. `log_softmax`는 두 계산을 한 번에 안전하게 합니다.",
            ),
            when=lambda a: a.failure == "value" and not a.got.isfinite().all(),
        ),
        Slip(
            "column against row",
            Text(
                "An `(N, 1)` column met an `(N,)` vector, and they broadcast to `(N, N)`. Drop the column's extra dimension first.",
                "`(N, 1)`과 `(N,)`이 만나 `(N, N)`으로 브로드캐스팅되었습니다. 크기가 1인 차원을 먼저 없애세요.",
            ),
            when=lambda a: a.failure == "shape" and a.got.shape == (len(a.args[1]),) * 2,
            always=True,
        ),
    ],
)
def costs_by_gather(scores, labels):
    return _costs(scores, labels)


def _labels_and_doubt(draw):
    classes = draw.size(2, 6)
    return _labels(draw, draw.size(1, 5), classes), classes, draw.turn((0.1, 0.25, 0.0, 0.4))


def _targets(labels, classes, true, other):
    rows = [[true if c == label else other for c in range(classes)] for label in labels.tolist()]
    return torch.tensor(rows)


@checks.function(
    inputs=_labels_and_doubt,
    examples=[(torch.tensor([2, 0]), 3, 0.2), (torch.tensor([1, 1, 0]), 5, 0.4)],
    rules=[NO_LOOPS, uses("scatter", "scatter_", "scatter_add", "scatter_add_")],
    hints=[
        Text(
            "Start from a table that holds the wrong classes' share everywhere. `torch.full(shape, number)` makes one.",
            "모든 원소를 오답 클래스의 몫으로 채운 표에서 시작하세요. `torch.full(shape, number)`로 만들 수 있습니다.",
        ),
        Text(
            "Then write one number into each row. The index is the same column of labels that `gather` would read with.",
            "그런 다음 행마다 한 곳에 값을 씁니다. 인덱스는 `gather`로 읽을 때와 마찬가지로 레이블을 한 열로 세운 것입니다.",
        ),
    ],
    slips=[
        Slip(
            "result thrown away",
            Text(
                "No label left a mark. `scatter` returns a new tensor; it is `scatter_` that writes in place.",
                "레이블이 표에 반영되지 않았습니다. `scatter`는 새 텐서를 반환하고, 제자리에서 쓰는 것은 `scatter_`입니다.",
            ),
            gives=lambda labels, n, doubt: _targets(labels, n, doubt / (n - 1), doubt / (n - 1)),
        ),
        Slip(
            "shared among all",
            Text(
                "The rows add up to less than 1. How many classes share the doubt?",
                "행의 합이 1보다 작습니다. `doubt`를 나누어 갖는 클래스는 몇 개인가요?",
            ),
            gives=lambda labels, n, doubt: _targets(labels, n, 1 - doubt, doubt / n),
        ),
        Slip(
            "not shared",
            Text(
                "Each wrong class got the whole `doubt`. They must share it, so that a row adds up to 1.",
                "오답 클래스마다 `doubt`를 통째로 주었습니다. 행의 합이 1이 되도록 나누어 주세요.",
            ),
            gives=lambda labels, n, doubt: _targets(labels, n, 1 - doubt, doubt),
        ),
    ],
)
def soft_targets(labels, classes, doubt):
    return _targets(labels, classes, 1 - doubt, doubt / (classes - 1))


def _network_and_batch(draw):
    count, (inputs, width, classes) = draw.size(2, 4), draw.shape(3, least=2, most=3)
    weights = {
        "0.weight": _small(draw, width, inputs) / 2,
        # No sum of multiples of 1/32 cancels this, so no unit starts on the corner of relu.
        "0.bias": _small(draw, width) / 2 + 0.51,
        "2.weight": _small(draw, classes, width) / 2,
        "2.bias": _small(draw, classes) / 2,
    }
    frozen = draw.turn(([], ["0.weight", "0.bias"], [], ["0.bias"], ["2.weight"]))
    x, y = _small(draw, count, inputs), _labels(draw, count, classes)
    return weights, frozen, x, y, draw.choice((0.125, 0.25))


def _step_twice(answer, weights, frozen, x, y, lr):
    nn = torch.nn
    (width, inputs), classes = weights["0.weight"].shape, len(weights["2.bias"])
    model = nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, classes))
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            parameter.copy_(weights[name]).requires_grad_(name not in frozen)
    losses = [answer(model, x, y, lr), answer(model, x, y, lr)]
    return {"losses": losses, **{name: p.detach() for name, p in model.named_parameters()}}


def _two_steps(weights, frozen, x, y, lr, leaks=False, stops=False):
    """Backpropagation, written out. With `stops`, nothing after a frozen parameter moves."""
    weights, losses, old = dict(weights), [], dict.fromkeys(weights, 0)
    for _ in range(2):
        W1, b1, W2, b2 = weights.values()
        hidden = (x @ W1.T + b1).clamp(min=0)
        scores = hidden @ W2.T + b2
        losses.append(_costs(scores, y).mean().item())
        at_scores = (scores.softmax(dim=1) - torch.eye(len(b2))[y]) / len(y)
        at_hidden = at_scores @ W2 * (hidden > 0)
        gradients = at_hidden.T @ x, at_hidden.sum(0), at_scores.T @ hidden, at_scores.sum(0)
        for name, gradient in zip(list(weights), gradients, strict=True):
            if name not in frozen:
                old[name] = gradient + leaks * old[name]
                weights[name] = weights[name] - lr * old[name]
            elif stops:
                break
    return {"losses": losses, **weights}


@checks.function(
    inputs=_network_and_batch,
    driver=_step_twice,
    starter="""
        def tuning_step(model, x, y, lr):
            loss = F.cross_entropy(model(x), y)
            loss.backward()
            with torch.no_grad():
                for p in model.parameters():
                    p = p - lr * p.grad
            model.zero_grad()
            return loss.item()
    """,
    hints=[
        Text(
            "Make a small model, and print one of its biases before and after a step. Then freeze a layer, and print each `p.grad`.",
            "작은 모델을 만들어 스텝 전후의 편향을 출력해 보세요. 그런 다음 계층 하나를 동결하고 `p.grad`를 하나씩 출력해 보세요.",
        ),
        Text(
            "`p` is only the loop's name for a parameter. Which assignment moves the name, and which writes to the storage?",
            "`p`는 반복문이 파라미터에 잠시 붙인 이름일 뿐입니다. 이름만 옮겨 붙이는 대입과 스토리지에 값을 쓰는 대입은 어떻게 다른가요?",
        ),
    ],
    slips=[
        Slip(
            "name rebound",
            Text(
                "No parameter moved. `p = p - ...` makes a new tensor, which the model never sees.",
                "파라미터가 하나도 바뀌지 않았습니다. `p = p - ...`는 새 텐서를 만들 뿐이고, 모델은 그 텐서를 알지 못합니다.",
            ),
            when=lambda a: (
                not a.args[1]
                and all(torch.equal(a.got[name], old) for name, old in a.args[0].items())
            ),
        ),
        Slip(
            "frozen has no gradient",
            Text(
                "The `.grad` of a frozen parameter is None. Pass over such parameters.",
                "동결된 파라미터는 `.grad`가 None입니다. 이런 파라미터는 건너뛰세요.",
            ),
            when=lambda a: "NoneType" in a.error and a.args[1],
        ),
        Slip(
            "tensor as a condition",
            Text(
                "An `if` on a tensor asks about its values. Ask whether `p.grad is None`, or read `p.requires_grad`, which has no brackets.",
                "`if`에 텐서를 쓰면 그 값이 참인지를 묻게 됩니다. `p.grad is None`인지 확인하거나, 괄호 없이 `p.requires_grad`를 읽으세요.",
            ),
            when=lambda a: a.raised("ambiguous_truth"),
        ),
        Slip(
            "stops at the frozen",
            Text(
                "The parameters after a frozen one did not move. Skip that one, and go on with the loop.",
                "동결된 파라미터 뒤에 오는 파라미터가 바뀌지 않았습니다. 동결된 것만 건너뛰고 반복문은 계속 돌아야 합니다.",
            ),
            gives=partial(_two_steps, stops=True),
        ),
        Slip(
            "gradients leak",
            Text(
                "The second step used the sum of both steps' gradients. Keep `model.zero_grad()`.",
                "두 번째 스텝에서 두 스텝의 기울기를 합한 값을 썼습니다. `model.zero_grad()`는 그대로 두세요.",
            ),
            gives=partial(_two_steps, leaks=True),
        ),
    ],
)
def tuning_step(weights, frozen, x, y, lr):
    return _two_steps(weights, frozen, x, y, lr)


def _rows_and_layer(draw):
    inputs, units = draw.size(2, 4), draw.size(1, 5)
    x = _small(draw, *draw.shape(draw.turn((1, 2, 0, 1)), most=3), inputs)
    return x, _small(draw, units, inputs), None if draw.number % 3 == 2 else _small(draw, units)


def _try_layer(answer, x, weight, bias):
    units, inputs = weight.shape
    layer = answer(inputs, units, bias=bias is not None)
    given = {"weight": weight} if bias is None else {"weight": weight, "bias": bias}
    shapes = {name: tuple(p.shape) for name, p in layer.named_parameters()}
    if shapes != {name: tuple(values.shape) for name, values in given.items()}:
        return {"parameters": shapes}
    with torch.no_grad():
        for name, parameter in layer.named_parameters():
            parameter.copy_(given[name])
    result = layer(x)
    result.sum().backward()
    # 300 draws all but surely come near both ends of their range, and are half-way out on average.
    starts = [p.detach() * inputs**0.5 for p in answer(inputs, 300, bias=True).parameters()]
    ends = [end.item() for start in starts for end in (-start.min(), start.max())]
    even = all(0.4 < start.abs().mean().item() < 0.6 for start in starts)
    return {
        "parameters": shapes,
        "result": result.detach(),
        "gradients arrive": all(p.grad is not None for p in layer.parameters()),
        "starts in the right range": even and all(0.85 < end < 1.001 for end in ends),
    }


@checks.function(
    inputs=_rows_and_layer,
    examples=[
        (
            torch.tensor([[1.0, 0.0, 2.0]]),
            torch.tensor([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]),
            torch.tensor([10.0, 20.0]),
        )
    ],
    driver=_try_layer,
    rules=[without("Linear", "linear")],
    starter="""
        class MyLinear(nn.Module):
            def __init__(self, inputs, units, bias=True):
                raise NotImplementedError("__init__")

            def forward(self, x):
                raise NotImplementedError("forward")
    """,
    hints=[
        Text(
            "`torch.rand` draws from 0 to 1. Stretch and shift that, or use `uniform_(low, high)`, and wrap it in `nn.Parameter` last.",
            "`torch.rand`는 0과 1 사이에서 뽑습니다. 이 범위를 늘이고 옮기거나 `uniform_(low, high)`를 쓴 뒤, 맨 마지막에 `nn.Parameter`로 감싸세요.",
        ),
        Text(
            "With a matrix on its right, `@` already copes with any number of dimensions on its left. Test for a missing bias with `is None`.",
            "`@`는 오른쪽이 행렬이면 왼쪽의 차원 수가 몇이든 그대로 동작합니다. 편향이 없는지는 `is None`으로 확인하세요.",
        ),
    ],
    slips=[
        _NO_SUPER,
        Slip(
            "not a parameter",
            Text(
                "`weight` or `bias` is not among the parameters. Arithmetic on a `Parameter` gives a plain tensor, so wrap it last.",
                "`weight`나 `bias`가 파라미터 목록에 없습니다. `Parameter`에 연산을 하면 보통 텐서가 되므로 맨 마지막에 감싸세요.",
            ),
            when=lambda a: a.got["parameters"].keys() < a.expected["parameters"].keys(),
        ),
        Slip(
            "unwanted bias",
            Text(
                "With `bias=False`, `weight` must be the only parameter.",
                "`bias=False`이면 파라미터는 `weight` 하나뿐이어야 합니다.",
            ),
            when=lambda a: a.args[2] is None and "bias" in a.got["parameters"],
        ),
        Slip(
            "weight transposed",
            Text(
                "Store `weight` as PyTorch does, with a row for each unit, and transpose it in `forward`.",
                "`weight`는 PyTorch처럼 유닛마다 한 행이 되게 저장하고, `forward`에서 전치하세요.",
            ),
            when=lambda a: a.got["parameters"]["weight"] != a.expected["parameters"]["weight"],
        ),
        Slip(
            "wrong range",
            Text(
                "A new layer's numbers do not fill the range from `-bound` to `bound` evenly, or go outside it. Check the bias as well as the weight.",
                "새 계층의 값이 `-bound`부터 `bound`까지 고루 퍼져 있지 않거나 그 범위를 벗어납니다. 가중치와 편향을 모두 확인하세요.",
            ),
            when=lambda a: not a.got["starts in the right range"],
        ),
        Slip(
            "bias as a condition",
            Text(
                "`if self.bias:` asks about the tensor's values. Ask whether it `is None`.",
                "`if self.bias:`는 텐서의 값이 참인지를 묻습니다. `is None`인지 확인하세요.",
            ),
            when=lambda a: a.raised("ambiguous_truth"),
        ),
    ],
)
def MyLinear(x, weight, bias):
    units, inputs = weight.shape
    added = [0.0] * units if bias is None else bias.tolist()
    rows = _layer(x.reshape(-1, inputs).tolist(), weight.tolist(), added)
    return {
        "parameters": {"weight": (units, inputs)} | ({} if bias is None else {"bias": (units,)}),
        "result": like(x, rows, (*x.shape[:-1], units)),
        "gradients arrive": True,
        "starts in the right range": True,
    }


def _tree(draw, depth):
    tree = {}
    for name in draw.sample(("weight", "bias", "gain", "left", "right", "head"), draw.size(2, 4)):
        if depth and name in ("left", "right", "head"):
            tree[name] = _tree(draw, depth - 1)
        else:
            tree[name] = draw.choice([*(f"P{n}" for n in range(1, 7)), "T", ["P7"], 3, None])
    return tree


def _name_real_tensors(answer, module):
    """All the parameters share a storage, so only identity tells them apart."""
    made, zeros = {}, torch.zeros(2)

    def build(item):
        if isinstance(item, dict):
            return {name: build(each) for name, each in item.items()}
        if isinstance(item, list):
            return [build(each) for each in item]
        if item == "T":
            return torch.zeros(2, requires_grad=True)
        if isinstance(item, str):
            return made.setdefault(item, torch.nn.Parameter(zeros))
        return item

    tree = build(module)
    answer(tree)
    return answer(tree)


def _names(module, repeats=False, tensors=False, own_first=True, whole_path=True):
    def walk(tree, prefix):
        items = list(tree.items())
        if own_first:
            items.sort(key=lambda pair: isinstance(pair[1], dict))
        for name, item in items:
            if isinstance(item, dict):
                yield from walk(item, f"{prefix * whole_path}{name}.")
            elif isinstance(item, str) and (tensors or item != "T"):
                yield prefix + name, item

    names, seen = [], set()
    for name, label in walk(module, ""):
        if repeats or label == "T" or label not in seen:
            names.append(name)
        seen.add(label)
    return names


@checks.function(
    inputs=lambda draw: (_tree(draw, draw.turn((1, 2, 3))),),
    examples=[
        (
            {
                "first": {"weight": "P1", "bias": "P2"},
                "gain": "P3",
                "mask": "T",
                "last": {"weight": "P1", "inner": {"bias": "P4"}},
            },
        ),
        ({"extra": ["P1"], "width": 3, "empty": {}},),
    ],
    driver=_name_real_tensors,
    hints=[
        Text(
            'Write a helper that takes a dict and the path so far, such as `"last."`. It loops over the dict twice, and calls itself in the second loop.',
            '딕셔너리와 지금까지의 경로(예: `"last."`)를 받는 보조 함수를 만드세요. 딕셔너리를 두 번 돌되, 두 번째 반복문에서 자기 자신을 호출합니다.',
        ),
        Text(
            "`isinstance(item, nn.Parameter)` tells a parameter. Keep the `id(item)` of those that you have met in one set, shared by all the calls.",
            "파라미터인지는 `isinstance(item, nn.Parameter)`로 알 수 있습니다. 이미 만난 파라미터의 `id(item)`을 집합 하나에 모으고, 모든 호출이 그 집합을 함께 쓰게 하세요.",
        ),
    ],
    slips=[
        Slip(
            "compared by value",
            Text(
                "`in` on a list compares tensors with `==`, element by element. You want to know whether it is the same object: use `is` or `id`.",
                "리스트에 `in`을 쓰면 텐서를 `==`로 원소마다 비교합니다. 같은 객체인지 알아야 하므로 `is`나 `id`를 쓰세요.",
            ),
            when=lambda a: a.raised("ambiguous_truth"),
        ),
        Slip(
            "remembers the last call",
            Text(
                "The list is empty. The check asks twice about each module: does something, such as a default `seen=set()`, last from one call to the next?",
                "리스트가 비어 있습니다. 검사에서는 같은 모듈로 두 번 호출합니다. 기본값 `seen=set()`처럼 앞선 호출의 내용이 남아 있는 곳은 없나요?",
            ),
            when=lambda a: a.got == [],
        ),
        Slip(
            "different parameters merged",
            Text(
                "Only the first parameter is listed. Two parameters are tied only if they are the same object; equal values or a shared storage are not enough. Or does a `return` come too early?",
                "첫 번째 파라미터만 나왔습니다. 값이나 스토리지가 같아도 같은 객체가 아니면 공유된 파라미터가 아닙니다. `return`이 너무 일찍 실행되지 않는지도 확인하세요.",
            ),
            gives=lambda module: _names(module)[:1],
        ),
        Slip(
            "tied twice",
            Text(
                "A tied parameter is listed twice, so a training loop would move it twice. Keep only its first name.",
                "공유된 파라미터가 두 번 나왔습니다. 이대로라면 학습 루프가 두 번 갱신합니다. 처음 만난 이름만 남기세요.",
            ),
            gives=partial(_names, repeats=True),
        ),
        Slip(
            "plain tensors listed",
            Text(
                "A plain tensor is listed. Only its type makes something a parameter, not `requires_grad`.",
                "보통 텐서가 목록에 들어갔습니다. 파라미터인지는 `requires_grad`가 아니라 타입으로 정해집니다.",
            ),
            gives=partial(_names, tensors=True),
        ),
        Slip(
            "children too early",
            Text(
                "A module's own parameters come before those of its children, wherever they stand in the dict.",
                "딕셔너리에서의 순서와 상관없이, 모듈 자신의 파라미터가 자식 모듈의 파라미터보다 먼저 나와야 합니다.",
            ),
            gives=partial(_names, own_first=False),
        ),
        Slip(
            "path cut short",
            Text(
                "Deep names have lost their start. Pass the whole path down, not only the child's name.",
                "깊은 곳에 있는 이름의 앞부분이 잘렸습니다. 자식의 이름만 넘기지 말고 지금까지의 경로 전체를 넘기세요.",
            ),
            gives=partial(_names, whole_path=False),
        ),
    ],
)
def parameter_names(module):
    return _names(module)
