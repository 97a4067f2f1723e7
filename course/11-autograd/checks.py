import math
import warnings
from itertools import product

import mytorch as torch
from autograder.checks.define import FLOATS, Checks, Slip, Text, like, plain_python, without

checks = Checks()

NO_AUTOGRAD = without("backward", "autograd")


def _doubles(values):
    return torch.tensor(values, dtype=torch.float64)


# A function cannot cross to the student's process. Its formula can, and reads well in a report.
_FORMULAS = {
    "x[0] * x[-1]": lambda x: x[0] * x[-1],
    "(x ** 3).sum()": lambda x: sum(each**3 for each in x),
    "x.sum() ** 2": lambda x: sum(x) ** 2,
    "x.sin().sum() * x[0]": lambda x: sum(map(math.sin, x)) * x[0],
}


def _with_formula(answer, f, x, h):
    return answer(eval(f"lambda x: {f}"), x, h)


def _nudged(f, x, i, amount):
    values = x.tolist()
    values[i] += amount
    return _FORMULAS[f](values)


def _differences(f, x, up, down, distance):
    return like(
        x, [(_nudged(f, x, i, up) - _nudged(f, x, i, down)) / distance for i in range(len(x))]
    )


def _nudged_together(f, x, h, moved):
    """The differences if the elements `moved(i)` are nudged, and not element `i` alone."""

    def at(i, amount):
        return _FORMULAS[f]([v + amount * (k in moved(i)) for k, v in enumerate(x.tolist())])

    return like(x, [(at(i, h) - at(i, -h)) / (2 * h) for i in range(len(x))])


@checks.function(
    # Powers of two, so that an answer that nudges `x` itself can put it back exactly.
    inputs=lambda draw: (
        draw.turn(list(_FORMULAS)),
        draw.tensor((draw.size(2),), torch.float64, low=1, high=5, distinct=True),
        draw.turn((0.25, 0.125, 0.5)),
    ),
    examples=[("x[0] * x[-1]", _doubles([3, 5, 7]), 0.5), ("(x ** 3).sum()", _doubles([2]), 0.25)],
    driver=_with_formula,
    rules=[NO_AUTOGRAD],
    hints=[
        Text(
            "Start with `torch.zeros_like(x)`, and fill one element in each round of the loop.",
            "`torch.zeros_like(x)`로 결과를 만들어 두고, 반복할 때마다 원소를 하나씩 채우세요.",
        ),
        Text(
            "Each round needs two tensors that differ from `x` in element `i` only. Make them afresh each time, so that no earlier nudge is left in them.",
            "반복할 때마다 `x`에서 `i`번 원소만 바꾼 텐서가 두 개 필요합니다. 앞에서 움직인 값이 남지 않도록 매번 새로 만드세요.",
        ),
    ],
    slips=[
        Slip(
            "divided by h",
            Text(
                "Every element is twice too large. How far apart are the two inputs that you compare?",
                "모든 원소가 정답의 두 배입니다. 비교하는 두 입력 사이의 거리는 얼마인가요?",
            ),
            gives=lambda f, x, h: _differences(f, x, h, -h, h),
        ),
        Slip(
            "one way only",
            Text(
                "That nudges upwards only. Compare a nudge up with a nudge down.",
                "키우는 쪽으로만 움직였습니다. 키운 경우와 줄인 경우를 비교하세요.",
            ),
            gives=lambda f, x, h: _differences(f, x, h, 0, h),
        ),
        Slip(
            "nudges cancel",
            Text(
                "Every element is 0, so `f` saw the same input twice. `up = x` makes no copy, and neither does a slice.",
                "원소가 모두 0입니다. `f`에 같은 입력을 두 번 넣었다는 뜻입니다. `up = x`나 슬라이스는 복사본을 만들지 않습니다.",
            ),
            gives=lambda f, x, h: torch.zeros_like(x),
        ),
        Slip(
            "multiplied by h",
            Text(
                "`/ 2 * h` divides by 2 and then multiplies by `h`. Put the whole distance in parentheses.",
                "`/ 2 * h`는 2로 나눈 뒤 `h`를 곱합니다. 전체 거리를 괄호로 묶으세요.",
            ),
            gives=lambda f, x, h: _differences(f, x, h, -h, 2 / h),
        ),
        Slip(
            "all nudged at once",
            Text(
                "That nudges every element at once. Move element `i`, and hold the others still.",
                "모든 원소를 한꺼번에 움직였습니다. 나머지는 그대로 두고 `i`번 원소만 움직이세요.",
            ),
            gives=lambda f, x, h: _nudged_together(f, x, h, lambda i: range(len(x))),
        ),
        Slip(
            "earlier nudges left",
            Text(
                "The first element is right, but its nudge is still there in the later rounds. Start each round from the original values.",
                "첫 원소는 맞지만, 앞에서 움직인 값이 다음 반복에도 남아 있습니다. 반복할 때마다 원래 값에서 시작하세요.",
            ),
            gives=lambda f, x, h: _nudged_together(f, x, h, lambda i: range(i + 1)),
        ),
    ],
)
def numeric_gradient(f, x, h):
    return _differences(f, x, h, -h, 2 * h)


@checks.prediction(
    hints=[
        Text(
            "In each line, find the tensor on which recording was switched on. Is it the one that gets the name?",
            "줄마다 기록을 켠 텐서가 어느 것인지 찾아보세요. 이름이 붙는 텐서가 바로 그 텐서인가요?",
        ),
        Text(
            "An operation is recorded only if one of its inputs already requires a gradient.",
            "연산은 입력 중에 이미 기울기가 필요한 텐서가 있을 때만 기록됩니다.",
        ),
    ],
    slips=[
        Slip(
            "result taken for a leaf",
            Text(
                "Writing `requires_grad=True` somewhere in a line is not enough. Which tensor does the name get: the one from `ones`, or one made from it?",
                "그 줄 어딘가에 `requires_grad=True`가 있다고 되는 것은 아닙니다. 이름이 가리키는 것은 `ones`가 만든 텐서인가요, 그것으로 계산한 텐서인가요?",
            ),
            when=lambda a: a.got["b"] is True,
        ),
        Slip(
            "view taken for its base",
            Text(
                "A view shares its base's storage. But is it the same tensor, or the result of an operation?",
                "뷰는 원본 텐서와 스토리지를 공유합니다. 그렇다고 같은 텐서일까요, 아니면 연산의 결과일까요?",
            ),
            when=lambda a: a.got["c"] is True,
        ),
        Slip(
            "unrecorded result taken for a node",
            Text(
                "Not every operation is recorded. In the line of `d`, had recording begun when the multiplication ran?",
                "모든 연산이 기록되는 것은 아닙니다. `d`를 만드는 줄에서 곱셈을 할 때 기록이 이미 켜져 있었나요?",
            ),
            when=lambda a: a.got["d"] is False,
        ),
    ],
)
def predict_who_keeps_grad():
    a = torch.ones(4, requires_grad=True)
    b = torch.ones(4, requires_grad=True) * 0.1
    c = torch.ones(4, requires_grad=True).view(2, 2)
    d = (torch.ones(4) * 0.1).requires_grad_()
    (a.sum() + b.sum() + c.sum() + d.sum()).backward()
    with warnings.catch_warnings(action="ignore"):  # reading .grad of a non-leaf warns
        return {name: t.grad is not None for name, t in zip("abcd", (a, b, c, d), strict=True)}


@checks.prediction(
    hints=[
        Text(
            "Work out the gradient of one round first. Does `w` change between rounds?",
            "먼저 한 번 반복했을 때의 기울기를 구해 보세요. 반복하는 사이에 `w`가 바뀌나요?",
        ),
        Text(
            "In round two, `w.grad` already holds something. What did autograd do when two gradients met at one tensor?",
            "두 번째 반복에서는 `w.grad`에 이미 값이 있습니다. 기울기 두 개가 한 텐서에서 만났을 때 Autograd는 어떻게 했나요?",
        ),
    ],
    slips=[
        Slip(
            "grad is replaced",
            Text(
                "That is the gradient of one round. Does anything in the loop throw the earlier ones away?",
                "한 번 계산한 기울기를 적었습니다. 반복문 안에 앞의 기울기를 버리는 코드가 있나요?",
            ),
            when=lambda a: a.got == (2, 4),
        ),
    ],
)
def predict_three_backwards():
    w = torch.tensor([1.0, 2.0], requires_grad=True)
    for _ in range(3):
        (w**2).sum().backward()
    return w.grad.tolist()


# Each loss, with its value and its gradient on a list.
_LOSSES = {
    "(w ** 2).sum()": lambda w: (sum(v**2 for v in w), [2 * v for v in w]),
    "((w - 3) ** 2).mean()": lambda w: (
        sum((v - 3) ** 2 for v in w) / len(w),
        [2 * (v - 3) / len(w) for v in w],
    ),
    "(w.sum() - 1) ** 2": lambda w: ((sum(w) - 1) ** 2, [2 * (sum(w) - 1)] * len(w)),
}


def _from_a_leaf(answer, loss_of, w, rate, steps):
    w = w.clone().requires_grad_()
    losses = answer(eval(f"lambda w: {loss_of}"), w, rate, steps)
    return {"returned": losses, "w": w.detach(), "w.requires_grad": w.requires_grad}


def _descent(loss_of, w, rate, steps, cleared=True):
    values, losses, grad = w.tolist(), [], [0.0] * len(w)
    for _ in range(steps):
        loss, fresh = _LOSSES[loss_of](values)
        grad = fresh if cleared else [old + new for old, new in zip(grad, fresh, strict=True)]
        values = [v - rate * g for v, g in zip(values, grad, strict=True)]
        losses.append(loss)
    return {"returned": losses, "w": like(w, values), "w.requires_grad": True}


def _noted_late(loss_of, w, rate, steps):
    losses = _descent(loss_of, w, rate, steps + 1)["returned"][1:]
    return _descent(loss_of, w, rate, steps) | {"returned": losses}


@checks.function(
    inputs=lambda draw: (
        draw.turn(list(_LOSSES)),
        draw.tensor((draw.size(1, 3),), FLOATS, low=4, high=9),
        draw.choice((0.125, 0.0625)),
        draw.size(2),
    ),
    examples=[("(w ** 2).sum()", torch.tensor([4.0]), 0.25, 3)],
    driver=_from_a_leaf,
    hints=[
        Text(
            "Each round has four jobs: compute the loss and note it, get the gradient, move `w`, and get ready for the next round.",
            "반복마다 할 일은 네 가지입니다. 손실을 계산해 적어 두고, 기울기를 구하고, `w`를 움직이고, 다음 반복을 준비합니다.",
        ),
        Text(
            "Only the update goes inside `no_grad`. Remember the prediction above: what is in `w.grad` when round two begins?",
            "`no_grad` 안에는 갱신하는 줄만 넣습니다. 위의 예측 문제를 떠올려 보세요. 두 번째 반복을 시작할 때 `w.grad`에는 무엇이 들어 있나요?",
        ),
    ],
    slips=[
        Slip(
            "gradient not cleared",
            Text(
                "The first step is right, but later ones still carry the earlier gradients. Clear `w.grad` in every round.",
                "첫 스텝은 맞지만 그다음부터는 앞의 기울기가 섞여 있습니다. 반복할 때마다 `w.grad`를 지우세요.",
            ),
            gives=lambda *args: _descent(*args, cleared=False),
        ),
        Slip(
            "uphill",
            Text(
                "The loss grows. The gradient points uphill, so go against it.",
                "손실이 커지고 있습니다. 기울기는 오르막 방향이므로 반대로 가야 합니다.",
            ),
            gives=lambda loss_of, w, rate, steps: _descent(loss_of, w, -rate, steps),
        ),
        Slip(
            "update recorded",
            Text(
                "The update must not be recorded. Put it inside `with torch.no_grad():`.",
                "갱신하는 계산은 기록되면 안 됩니다. `with torch.no_grad():` 안에 넣으세요.",
            ),
            when=lambda a: a.kind == "write_to_leaf",
        ),
        Slip(
            "leaf replaced",
            Text(
                "The loss has no graph. `w = w - ...` makes a new tensor and leaves the leaf behind; `-=` keeps it. And the loss must be computed outside `no_grad`.",
                "손실에 그래프가 없습니다. `w = w - ...`는 원래 리프는 그대로 둔 채 새 텐서를 만드니 `-=`를 쓰세요. 손실은 `no_grad` 밖에서 계산해야 합니다.",
            ),
            when=lambda a: a.raised("result_without_grad", "input_without_grad"),
        ),
        Slip(
            "grad is None",
            Text(
                "Something is None, most likely `w.grad`. It is None before the first `backward()`, after you set it so, and if `w` is no longer a leaf.",
                "None인 값을 사용했습니다. 아마 `w.grad`일 것입니다. 첫 `backward()` 전이거나, None으로 지운 뒤이거나, `w`가 더는 리프가 아니면 None입니다.",
            ),
            when=lambda a: a.fields.get("given") in ("None", "NoneType") or "'NoneType'" in a.error,
        ),
        Slip(
            "w never moved",
            Text(
                "The caller's `w` has not moved. `w = ...` only gives the name to a new tensor; change the old one in place.",
                "호출한 쪽의 `w`가 그대로입니다. `w = ...`는 새 텐서에 이름을 옮겨 붙일 뿐이니, 원래 텐서를 제자리에서 바꾸세요.",
            ),
            when=lambda a: a.got["w"].tolist() == a.args[1].tolist(),
        ),
        Slip(
            "losses kept as tensors",
            Text(
                "The list holds tensors, and each keeps its graph alive. Store `loss.item()`.",
                "리스트에 텐서를 담으면 그래프까지 메모리에 남습니다. `loss.item()`을 담으세요.",
            ),
            when=lambda a: (
                torch.is_tensor(a.got["returned"][0]) and type(a.got["returned"]) is list
            ),
        ),
        Slip(
            "loss noted after the step",
            Text(
                "`w` is right, but each loss was measured after its step. The list starts with the loss of the original `w`.",
                "`w`는 맞지만, `w`를 갱신한 뒤의 손실을 담았습니다. 리스트는 처음 `w`의 손실로 시작해야 합니다.",
            ),
            gives=_noted_late,
        ),
        Slip(
            "one loss for all steps",
            Text(
                "Call `loss_of(w)` in every round. `retain_graph=True` is no cure here: the old loss belongs to the old `w`.",
                "반복할 때마다 `loss_of(w)`를 호출하세요. 지난 손실은 갱신하기 전의 `w`로 계산한 것이므로 `retain_graph=True`로는 해결되지 않습니다.",
            ),
            when=lambda a: a.kind == "backward_twice",
        ),
    ],
)
def descend(loss_of, w, rate, steps):
    return _descent(loss_of, w, rate, steps)


@checks.prediction(
    hints=[
        Text(
            "`x.grad` has one number for each element of `x`. Write out each `y` in full.",
            "`x.grad`에는 `x`의 원소마다 수가 하나씩 있습니다. 각 `y`의 원소를 모두 적어 보세요.",
        ),
        Text(
            "Change the 30 to 31, and write `y` out again. How many of its elements changed? Do the same for the other four.",
            "30을 31로 바꾸고 `y`를 다시 적어 보세요. 원소가 몇 개 바뀌었나요? 나머지 네 원소도 똑같이 해 보세요.",
        ),
    ],
    slips=[
        Slip(
            "shape of the view",
            Text(
                "`x.grad` has the shape of `x`, whatever the shape of `y` is: five numbers in each list.",
                "`y`의 shape이 어떻든 `x.grad`의 shape은 `x`와 같습니다. 리스트마다 수가 다섯 개여야 합니다.",
            ),
            when=lambda a: any(isinstance(p, tuple) and len(p) != 5 for p in a.got.values()),
        ),
        Slip(
            "values for gradients",
            Text(
                "Those look like values of `x`. The question is how far the sum moves when an element rises by 1.",
                "`x`의 값을 적은 것 같습니다. 원소를 1만큼 키울 때 합이 얼마나 달라지는지를 묻고 있습니다.",
            ),
            when=lambda a: any(max(part) >= 10 for part in a.got.values()),
        ),
        Slip(
            "each slot once",
            Text(
                "Some `y` holds the same element of `x` more than once. If that element rises by 1, does the sum rise by only 1?",
                "`x`의 같은 원소가 여러 번 나오는 `y`가 있습니다. 그 원소를 1만큼 키우면 합도 1만 커질까요?",
            ),
            when=lambda a: any(max(a.got[key]) == 1 < max(a.expected[key]) for key in a.expected),
        ),
    ],
)
def predict_view_gradients():
    x = torch.tensor([10.0, 20.0, 30.0, 40.0, 50.0], requires_grad=True)
    reads = {
        "x[1::2]": x[1::2],
        "x.expand(3, 5)": x.expand(3, 5),
        "x.unfold(0, 3, 1)": x.unfold(0, 3, 1),
        "x[[4, 0, 4]]": x[[4, 0, 4]],
    }
    return {code: torch.autograd.grad(y.sum(), x)[0].tolist() for code, y in reads.items()}


def _loss_and_gradient(answer, w, x, y):
    w = w.detach().requires_grad_()
    loss = answer(w, x, y)
    if torch.is_tensor(loss) and loss.requires_grad:
        loss.sum().backward()
        loss = loss.detach()
    return {"loss": loss, "w.grad": w.grad}


def _line(w, x, y, to_intercept=1, to_penalty=1):
    slope, intercept = w.tolist()
    xs, n = x.tolist(), len(x)
    errors = [slope * a + intercept - b for a, b in zip(xs, y.tolist(), strict=True)]
    loss = sum(e**2 for e in errors) / n + slope**2 + intercept**2
    grad = [
        2 * sum(e * a for e, a in zip(errors, xs, strict=True)) / n + to_penalty * 2 * slope,
        to_intercept * 2 * sum(errors) / n + to_penalty * 2 * intercept,
    ]
    return {"loss": like(w, loss), "w.grad": like(w, grad)}


def _points(draw):
    n = draw.size()
    return (
        draw.tensor((2,), FLOATS, low=1, high=3),
        draw.tensor((n,), FLOATS, low=1, high=4),
        draw.tensor((n,), FLOATS, low=-4, high=1),
    )


@checks.function(
    inputs=_points,
    examples=[(torch.tensor([1.0, 2.0]), torch.tensor([3.0]), torch.tensor([4.0]))],
    driver=_loss_and_gradient,
    starter="""
        def line_loss(w, x, y):
            guess = w[0] * x + w[1].item()
            error = ((guess - y) ** 2).mean()
            penalty = (w.detach() ** 2).sum()
            return torch.tensor([error, penalty]).sum()
    """,
    hints=[
        Text(
            "Work upwards from the `return`. Print each tensor: one with a history shows its `grad_fn`.",
            "`return`에서부터 위로 올라가며 텐서를 하나씩 출력해 보세요. 기록이 있는 텐서에는 `grad_fn`이 표시됩니다.",
        ),
        Text(
            "`w` is used three times, so three paths must lead back to it. Compare each line with the table above.",
            "`w`를 세 번 쓰므로 `w`로 돌아가는 경로도 세 개여야 합니다. 한 줄씩 위의 표와 비교해 보세요.",
        ),
    ],
    slips=[
        Slip(
            "no path at all",
            Text(
                "No gradient reaches `w`. A tensor made by `torch.tensor` has no history, and `requires_grad=True` only starts a new one.",
                "`w`에 기울기가 전혀 전해지지 않습니다. `torch.tensor`로 만든 텐서에는 기록이 없고, `requires_grad=True`를 붙여도 새 기록이 시작될 뿐입니다.",
            ),
            when=lambda a: a.got["w.grad"] is None and torch.is_tensor(a.got["loss"]),
        ),
        Slip(
            "two paths cut",
            Text(
                "A gradient arrives now, but `w[1]` gets 0. Two of the three uses of `w` are still cut off.",
                "이제 기울기가 전해지지만 `w[1]`은 0을 받습니다. `w`를 쓰는 세 곳 중 두 곳이 아직 끊어져 있습니다.",
            ),
            gives=lambda w, x, y: _line(w, x, y, to_intercept=0, to_penalty=0),
        ),
        Slip(
            "intercept cut",
            Text(
                "The slope's gradient is right. The intercept's lacks the part that comes through `guess`.",
                "`w[0]`의 기울기는 맞습니다. `w[1]`의 기울기에는 `guess`를 거쳐 오는 몫이 빠져 있습니다.",
            ),
            gives=lambda w, x, y: _line(w, x, y, to_intercept=0),
        ),
        Slip(
            "penalty cut",
            Text(
                "The gradient is short by `2 * w`. The penalty is in the value, but not in the graph.",
                "기울기가 `2 * w`만큼 모자랍니다. 벌점이 값에는 들어 있지만 그래프에는 없습니다.",
            ),
            gives=lambda w, x, y: _line(w, x, y, to_penalty=0),
        ),
    ],
)
def line_loss(w, x, y):
    return _line(w, x, y)


def _result_and_gradient(answer, scores, column, grad):
    scores = scores.detach().requires_grad_()
    result = answer(scores, column)
    if torch.is_tensor(result) and result.requires_grad:
        if result.shape == grad.shape:
            result.backward(grad)
        result = result.detach()
    return {"result": result, "scores.grad": scores.grad}


def _scores(draw):
    shape = (draw.size(1, 3), draw.size(3, 5))
    scores, grad = (draw.tensor(shape, FLOATS, low=-2, high=2, distinct=True) for _ in range(2))
    return scores, draw.randrange(shape[1]), grad


@checks.function(
    inputs=_scores,
    examples=[
        (torch.tensor([[0.0, 5.0, 0.0]]), 1, torch.tensor([[4.0, 0.0, 0.0]])),
        (torch.tensor([[1.0, 2.0], [0.0, 3.0]]), 0, torch.tensor([[1.0, 2.0], [3.0, 4.0]])),
    ],
    driver=_result_and_gradient,
    starter="""
        def softmax_without(scores, column):
            powers = scores.exp()
            powers[:, column] = 0
            return powers / powers.sum(dim=1, keepdim=True)
    """,
    hints=[
        Text(
            "Call the function on a small leaf, and draw `viz.graph` of the result. Which node is red, and which tensor did it save?",
            "작은 리프를 넣어 함수를 호출하고 결과를 `viz.graph`로 그려 보세요. 어느 노드가 빨간색이고, 그 노드는 어느 텐서를 저장했나요?",
        ),
        Text(
            "The saved tensor must stay as it is. Write into another storage that keeps the history, or get the zeros with no write at all.",
            "저장된 텐서는 그대로 두어야 합니다. 기록은 이어지되 스토리지는 따로 있는 텐서에 값을 쓰거나, 덮어쓰지 않고 0을 만드는 방법을 찾아보세요.",
        ),
    ],
    slips=[
        Slip(
            "saved tensor still written",
            Text(
                "A saved tensor is still written to. `exp` saves its result, so copying its input does not help. Nor does writing through a view, or under `no_grad`.",
                "여전히 저장된 텐서에 값을 쓰고 있습니다. `exp`는 자신의 결과를 저장하므로 입력을 복사해도 소용이 없습니다. 뷰에 쓰거나 `no_grad` 안에서 써도 마찬가지입니다.",
            ),
            when=lambda a: a.kind == "saved_tensor_modified",
        ),
        Slip(
            "written to the leaf",
            Text(
                "That writes into `scores`, which is the caller's leaf.",
                "호출한 쪽의 리프인 `scores`에 값을 쓰고 있습니다.",
            ),
            when=lambda a: a.kind == "write_to_leaf",
        ),
        Slip(
            "cured by cutting",
            Text(
                "The error is gone because the graph is gone: no gradient reaches `scores`. You need a copy that keeps its history.",
                "오류와 함께 그래프도 사라져서 `scores`에 기울기가 전해지지 않습니다. 기록이 이어지는 복사본이 필요합니다.",
            ),
            when=lambda a: (
                a.got["scores.grad"] is None and a.got["result"].shape == a.args[0].shape
            ),
        ),
        Slip(
            "column not ruled out",
            Text(
                "That column's probability is not 0. If you set its score to 0, remember that `exp(0)` is 1.",
                "그 열의 확률이 0이 아닙니다. 점수를 0으로 바꿨다면, `exp(0)`은 1이라는 점을 떠올려 보세요.",
            ),
            when=lambda a: a.failure == "value" and a.got["result"][0, a.args[1]].item() > 1e-3,
        ),
        Slip(
            "step not recorded",
            Text(
                "The probabilities are right, but the gradient is not, so a step is missing from the graph. Nothing here may use `no_grad` or `detach()`.",
                "확률은 맞지만 기울기가 틀립니다. 그래프에 기록되지 않은 계산이 있다는 뜻입니다. 여기서는 `no_grad`나 `detach()`를 쓰면 안 됩니다.",
            ),
            when=lambda a: (
                a.failure == "value" and torch.allclose(a.got["result"], a.expected["result"])
            ),
        ),
    ],
)
def softmax_without(scores, column, grad):
    result, gradient = [], []
    for row, arriving in zip(scores.tolist(), grad.tolist(), strict=True):
        powers = [0 if k == column else math.exp(score) for k, score in enumerate(row)]
        shares = [power / sum(powers) for power in powers]
        mean = sum(p * g for p, g in zip(shares, arriving, strict=True))
        result.append(shares)
        gradient.append([p * (g - mean) + 0.0 for p, g in zip(shares, arriving, strict=True)])
    return {"result": like(scores, result), "scores.grad": like(scores, gradient)}


def _applied(answer, x, grad):
    x = x.clone().requires_grad_()
    y = answer.apply(x)
    y.backward(grad)
    report = {"y": y.detach(), "x.grad": None if x.grad is None else x.grad.clone()}
    report["gradcheck"] = torch.autograd.gradcheck(answer.apply, (x,), raise_exception=False)
    return report


def _neighbour_shares(x, grad):
    """For each element, its gradient as a left factor and as a right factor."""
    x, grad = x.tolist(), grad.tolist()
    as_left = [g * x[i + 1] for i, g in enumerate(grad)] + [0.0]
    as_right = [0.0] + [g * x[i] for i, g in enumerate(grad)]
    return list(zip(as_left, as_right, strict=True))


def _one_share_each(a):
    pairs = zip(a.got["x.grad"].tolist(), _neighbour_shares(*a.args), strict=True)
    return a.failure == "value" and all(got in shares for got, shares in pairs)


def _times_own_value(a):
    x, grad = a.args[0].tolist(), [0.0, *a.args[1].tolist(), 0.0]
    return a.got["x.grad"].tolist() == [v * (grad[i] + grad[i + 1]) for i, v in enumerate(x)]


def _vector_and_gradient(draw):
    n = draw.size(3, 5)
    return (
        draw.tensor((n,), torch.float64, low=1, high=6, distinct=True),
        draw.tensor((n - 1,), torch.float64, low=2, high=6, distinct=True),
    )


@checks.function(
    inputs=_vector_and_gradient,
    examples=[(_doubles([2, 3, 5]), _doubles([1, 10])), (_doubles([5, 2]), _doubles([-3]))],
    driver=_applied,
    starter="""
        class NeighbourProducts(torch.autograd.Function):
            @staticmethod
            def forward(ctx, x):
                ctx.save_for_backward(x)
                return x[:-1] * x[1:]

            @staticmethod
            def backward(ctx, grad):
                raise NotImplementedError()
    """,
    hints=[
        Text(
            "Nudge `x[1]` in the example. Which elements of `y` move, and how far each? Now explain the 52.",
            "예제에서 `x[1]`을 살짝 움직여 보세요. `y`의 어느 원소가 몇 배만큼 움직이나요? 이것으로 52를 설명해 보세요.",
        ),
        Text(
            "In a product, each factor gets the arriving gradient times the other factor.",
            "곱셈에서 한쪽이 받는 기울기는 도착한 기울기에 상대편 값을 곱한 것입니다.",
        ),
        Text(
            "`forward` reads two slices of `x`. Start from zeros like `x`, and send each slice's gradient back to the slots that it read.",
            "`forward`는 `x`의 슬라이스 두 개를 읽습니다. `x`와 shape이 같고 0으로 채운 텐서를 만든 뒤, 각 슬라이스의 기울기를 그 슬라이스가 읽은 칸으로 돌려보내세요.",
        ),
    ],
    slips=[
        Slip(
            "nothing returned",
            Text(
                "`x` got no gradient. Does `backward` end with a `return`?",
                "`x`가 기울기를 받지 못했습니다. `backward`에 `return`을 빠뜨리지 않았나요?",
            ),
            when=lambda a: a.got["x.grad"] is None,
        ),
        Slip(
            "one read of two",
            Text(
                "Every element but the first and the last is read twice, once on each side of `*`. It needs the sum of both gradients.",
                "양 끝이 아닌 원소는 `*`의 왼쪽과 오른쪽에서 한 번씩, 두 번 읽습니다. 두 기울기를 모두 더해야 합니다.",
            ),
            when=_one_share_each,
        ),
        Slip(
            "grad left out",
            Text(
                "That would be right if `grad` were all ones. By the chain rule, each derivative is multiplied by the gradient that arrives.",
                "`grad`가 모두 1일 때만 맞는 답입니다. 연쇄 법칙에 따라 도착한 기울기와 미분계수를 곱해야 합니다.",
            ),
            when=lambda a: (
                a.got["x.grad"].tolist()
                == [sum(s) for s in _neighbour_shares(a.args[0], torch.ones_like(a.args[1]))]
            ),
        ),
        Slip(
            "saved tensors not unpacked",
            Text(
                "`ctx.saved_tensors` is a tuple, even with one tensor in it. See how `Cube` unpacks it.",
                "`ctx.saved_tensors`는 텐서가 하나뿐이어도 튜플입니다. `Cube`에서 어떻게 꺼냈는지 보세요.",
            ),
            when=lambda a: (
                a.fields.get("given") == "tuple"
                or (a.raised("TypeError", "AttributeError", "IndexError") and "tuple" in a.error)
            ),
        ),
        Slip(
            "own factor",
            Text(
                "Each element's gradient was multiplied by its own value. Nudge `a` in `a * b`: how far does the product move?",
                "기울기에 그 원소 자신의 값을 곱했습니다. `a * b`에서 `a`를 살짝 움직이면 곱은 몇 배만큼 움직이나요?",
            ),
            when=_times_own_value,
        ),
        Slip(
            "shape of the result",
            Text(
                "The gradient of `x` has one element more than `grad`. `x[:-1]` and `x[1:]` read different slots, so their gradients go back to different places.",
                "`x`의 기울기는 `grad`보다 원소가 하나 많습니다. `x[:-1]`과 `x[1:]`은 읽는 칸이 다르므로 기울기가 돌아갈 자리도 다릅니다.",
            ),
            when=lambda a: a.kind == "function_gradient_shape",
        ),
    ],
)
def NeighbourProducts(x, grad):
    values = x.tolist()
    return {
        "y": like(x, [values[i] * values[i + 1] for i in range(len(grad))]),
        "x.grad": like(x, [left + right for left, right in _neighbour_shares(x, grad)]),
        "gradcheck": True,
    }


def _broadcast_gradient(draw):
    added, kept = draw.turn(((1, 1), (0, 2), (1, 2), (2, 1), (0, 3), (2, 2), (1, 3)))
    wide = draw.shape(added + kept, 2, 3)
    shape = tuple(draw.choice((1, size)) for size in wide[added:])
    return draw.tensor(wide, FLOATS, low=1, high=9), shape


def _summed_to(grad, shape):
    totals = dict.fromkeys(product(*map(range, shape)), 0.0)
    for index, value in zip(product(*map(range, grad.shape)), grad.flatten().tolist(), strict=True):
        own = index[grad.ndim - len(shape) :]
        totals[tuple(0 if size == 1 else i for i, size in zip(own, shape, strict=True))] += value
    return like(grad, list(totals.values()), shape)


_TWO_ROWS = torch.tensor([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])


@checks.function(
    inputs=_broadcast_gradient,
    examples=[
        *((_TWO_ROWS, shape) for shape in ((3,), (2, 1), (), (2, 3), (1, 3), (1,))),
        (_TWO_ROWS.view(1, 2, 3), (2, 3)),
        (_TWO_ROWS.view(2, 1, 3), (2, 1, 1)),
        (torch.arange(12.0).view(2, 3, 2), (1, 3, 1)),
        (torch.tensor(2.0), ()),
    ],
    rules=[NO_AUTOGRAD, without("sum_to_size")],
    hints=[
        Text(
            "Line the two shapes up on the right, as in lesson 07. Which dimensions had a stride of 0?",
            "07번 수업에서처럼 두 shape을 오른쪽 끝에 맞춰 적어 보세요. 스트라이드가 0이던 차원은 어느 것인가요?",
        ),
        Text(
            "There are two kinds. Dimensions that were added on the left must go. Dimensions that were stretched from size 1 must stay, with size 1.",
            "두 종류가 있습니다. 왼쪽에 새로 생긴 차원은 없애야 하고, 크기 1에서 늘어난 차원은 크기 1로 남겨야 합니다.",
        ),
    ],
    slips=[
        Slip(
            "mean for sum",
            Text(
                "That is the mean. A slot that was read k times gets the sum of k gradients.",
                "평균을 구했습니다. k번 읽은 칸은 기울기 k개의 합을 받습니다.",
            ),
            gives=lambda grad, shape: _summed_to(grad, shape) * math.prod(shape) / grad.numel(),
        ),
        Slip(
            "empty list of dimensions",
            Text(
                "Everything was added up. Given an empty list of dimensions, `sum` adds over all of them, not over none.",
                "모든 원소를 더해 버렸습니다. `sum`에 빈 차원 목록을 주면 아무것도 더하지 않는 것이 아니라 전부 더합니다.",
            ),
            when=lambda a: (
                a.raised("numel_mismatch", numel=1)
                or (
                    a.got.numel() == 1 < a.expected.numel()
                    and a.got.item() == a.args[0].sum().item()
                )
            ),
        ),
        Slip(
            "stretched dimension left",
            Text(
                "A dimension whose size in `shape` is 1 was stretched too, and needs its own sum.",
                "`shape`에서 크기가 1인 차원도 브로드캐스팅으로 늘어난 것이므로 그 차원을 따라 합산해야 합니다.",
            ),
            when=lambda a: (
                a.failure == "shape"
                and a.got.shape == a.args[0].shape[-len(a.args[1]) :]
                and a.args[1]
            ),
        ),
    ],
)
def unbroadcast(grad, shape):
    return _summed_to(grad, shape)


def _permuted_gradient(draw):
    ndim = draw.turn((2, 3, 3, 4))
    shape, dims = draw.shape(ndim, 2, 3), tuple(draw.sample(range(ndim), ndim))
    return [float(n) for n in draw.sample(range(1, 100), math.prod(shape))], shape, dims


def _permuted(values, shape, dims):
    return _doubles(values).view(shape).permute(dims).flatten().tolist()


def _counting(n):
    return [float(k) for k in range(1, n + 1)]


@checks.function(
    inputs=_permuted_gradient,
    examples=[
        (_counting(6), (2, 3), (1, 0)),
        (_counting(3), (3,), (0,)),
        (_counting(6), (2, 1, 3), (2, 0, 1)),
        (_counting(12), (2, 3, 2), (1, 2, 0)),
    ],
    rules=[plain_python("contiguous_strides")],
    hints=[
        Text(
            "First work out the layout of `y`. Its dimension `k` has the size and the stride of dimension `dims[k]` of `x`.",
            "먼저 `y`의 레이아웃을 구하세요. `y`의 `k`번 차원은 크기와 스트라이드가 `x`의 `dims[k]`번 차원과 같습니다.",
        ),
        Text(
            "Walk through the indices of `y` and through `grad` together. The formula of lesson 02 gives each index's slot. `product(*ranges)` takes a list of ranges of any length.",
            "`y`의 인덱스와 `grad`를 나란히 훑으세요. 각 인덱스의 칸은 02번 수업의 공식으로 구합니다. `range`가 몇 개이든 리스트에 담아 `product(*ranges)`로 넘길 수 있습니다.",
        ),
    ],
    slips=[
        Slip(
            "permuted forwards",
            Text(
                "That is the forward pass again: it reads from each slot. The backward pass writes to each slot.",
                "칸에서 값을 읽어 오면 `permute`를 한 번 더 하는 셈입니다. 역전파에서는 그 칸에 값을 써야 합니다.",
            ),
            gives=_permuted,
        ),
        Slip(
            "order unchanged",
            Text(
                "Nothing moved. The strides of `y` are those of `x`, reordered, and not fresh contiguous ones.",
                "순서가 그대로입니다. `y`의 스트라이드는 새로 계산하는 것이 아니라 `x`의 스트라이드를 순서만 바꾼 것입니다.",
            ),
            gives=lambda grad, shape, dims: grad,
        ),
        Slip(
            "slot outside the storage",
            Text(
                "An index is out of range. If it is a slot, see that each size of `y` is paired with its own stride: `dims` reorders both alike.",
                "인덱스가 범위를 벗어났습니다. 칸 번호가 벗어난 것이라면 `y`의 크기와 스트라이드가 짝이 맞는지 확인하세요. 둘 다 `dims`의 순서를 따라야 합니다.",
            ),
            when=lambda a: a.error.startswith("IndexError"),
        ),
    ],
)
def permute_backward(grad, shape, dims):
    slots = _permuted(range(len(grad)), shape, dims)
    return [grad[slots.index(slot)] for slot in range(len(grad))]


def _looked_up(draw):
    rows, columns = draw.size(2), draw.size(1, 3)
    index = [draw.randrange(draw.turn((0, 0, -rows)), rows) for _ in range(draw.size(2))]
    return [[draw.randint(1, 18) / 2 for _ in range(columns)] for _ in index], index, rows


def _gathered(grad, index, rows, combine):
    columns = list(zip(*grad, strict=True))
    return [
        [
            float(combine([g for g, i in zip(column, index, strict=True) if i % rows == row]))
            for column in columns
        ]
        for row in range(rows)
    ]


@checks.function(
    inputs=_looked_up,
    examples=[
        ([[1.0, 2.0], [3.0, 4.0], [5.0, 9.0]], [2, 0, 2], 3),
        ([[1.0, 2.0], [3.0, 4.0]], [-1, 2], 3),
        ([[1.0, 2.0, 3.0]], [1], 4),
    ],
    rules=[plain_python()],
    hints=[
        Text(
            "Start with what a row gets if nobody reads it. How long is a row?",
            "한 번도 읽지 않은 행이 받을 값으로 결과를 채워 놓고 시작하세요. 행의 길이는 얼마인가요?",
        ),
        Text(
            "Row `k` of `grad` belongs to row `index[k]` of `x`. What must happen when that row already has something?",
            "`grad`의 `k`번 행은 `x`의 `index[k]`번 행으로 돌아갑니다. 그 행에 이미 값이 있다면 어떻게 해야 할까요?",
        ),
    ],
    slips=[
        Slip(
            "last repeat wins",
            Text(
                "A row that is listed twice kept only its last gradient. It needs the sum.",
                "두 번 나온 행에 마지막 기울기만 남았습니다. 모두 더해야 합니다.",
            ),
            gives=lambda *args: _gathered(*args, lambda shares: shares[-1] if shares else 0),
        ),
        Slip(
            "one list for all rows",
            Text(
                "All the rows are equal. `[row] * n` repeats one list, much like a stride of 0. Make a new list for each row.",
                "모든 행이 같습니다. `[row] * n`은 스트라이드가 0일 때처럼 리스트 하나를 여러 번 가리킵니다. 행마다 리스트를 새로 만드세요.",
            ),
            gives=lambda grad, index, rows: [list(map(sum, zip(*grad, strict=True)))] * rows,
        ),
        Slip(
            "lists joined",
            Text(
                "The rows grew longer. On lists, `+` joins; add element by element.",
                "행이 길어졌습니다. 리스트의 `+`는 이어 붙이는 연산이므로 원소별로 더하세요.",
            ),
            when=lambda a: max(map(len, a.got)) > len(a.expected[0]) and len(a.got) == a.args[2],
        ),
    ],
)
def index_backward(grad, index, rows):
    return _gathered(grad, index, rows, sum)


# Many orders are right, so the driver says what is wrong with this one. It also builds the long
# chain, which would not fit in a report.
def _order_reviewed(answer, graph, root):
    if isinstance(graph, str):
        graph = {f"n{k}": [f"n{k - 1}"] if k else [] for k in range(4000)}
    inputs = {node: list(names) for node, names in graph.items()}
    order = answer(graph, root)
    if not isinstance(order, list):
        return f"not a list: {order!r:.100}"
    needed, stack = {root}, [root]
    while stack:
        fresh = set(inputs[stack.pop()]) - needed
        needed |= fresh
        stack += fresh
    shown, place = f"{order!r:.200}", {}
    for node in order:
        if node not in needed:
            return f"{shown}: {root!r} does not depend on {node!r}"
        if node in place:
            return f"{shown}: {node!r} is listed twice"
        place[node] = len(place)
    if missing := needed - place.keys():
        return f"{shown}: {min(missing)!r} is missing"
    for node in order:
        for name in inputs[node]:
            if place[name] < place[node]:
                return f"{shown}: {name!r} comes before {node!r}, which uses it"
    return "a valid order"


def _tangle(draw):
    names = draw.sample("abcdefghijkl", draw.size(4, 12))
    graph = [
        (name, draw.choices(names[:k], k=draw.randint(1, 3)) if k > draw.number % 2 else [])
        for k, name in enumerate(names)
    ]
    draw.shuffle(graph)
    return dict(graph), names[draw.turn((-1, -1, -2))]


@checks.function(
    inputs=_tangle,
    examples=[
        ({"a": ["x"], "loss": ["a", "b"], "x": [], "b": ["a"], "other": ["a"]}, "loss"),
        ({"x": []}, "x"),
        ({"x": [], "y": ["x", "x"]}, "y"),
        ({"loss": ["b", "a"], "b": ["a"], "a": []}, "loss"),
        ({"loss": ["a", "b"], "b": ["a"], "a": []}, "loss"),
        ({"loss": ["a", "c"], "c": ["b"], "b": ["a"], "a": ["x"], "x": []}, "loss"),
        ("a chain of 4000 nodes, from n0 to n3999", "n3999"),
    ],
    driver=_order_reviewed,
    rules=[plain_python(), without("TopologicalSorter", "setrecursionlimit")],
    hints=[
        Text(
            "Use two passes. The first finds the nodes that `root` depends on: take a node from a to-do list, and add those of its inputs that you have not met yet.",
            "두 단계로 나누세요. 먼저 `root`의 계산에 쓰인 노드를 찾습니다. 방문할 노드의 리스트에서 하나를 꺼내고, 그 입력 중 처음 보는 것을 리스트에 넣으면 됩니다.",
        ),
        Text(
            "In that first pass, also count how many arrows arrive at each node. That is how many gradients it must wait for.",
            "첫 단계에서 노드마다 들어오는 화살표의 개수도 세어 두세요. 그 노드가 기다려야 할 기울기의 개수입니다.",
        ),
        Text(
            "In the second pass only `root` is ready at first. When a node runs, each of its inputs has one gradient fewer to wait for. When does an input become ready?",
            "둘째 단계에서 처음부터 실행할 수 있는 노드는 `root`뿐입니다. 노드를 하나 실행하면 그 입력들이 기다릴 기울기가 하나씩 줄어듭니다. 입력은 언제 실행할 수 있게 될까요?",
        ),
    ],
    slips=[
        Slip(
            "recursion",
            Text(
                "The long chain is too deep for recursion. Use a `while` loop, and a list of the nodes that are still to be visited.",
                "그래프가 너무 길어 재귀 한도를 넘었습니다. 방문할 노드를 리스트에 담고 `while` 문으로 처리하세요.",
            ),
            when=lambda a: a.error.startswith("RecursionError"),
        ),
        Slip(
            "ran too early",
            Text(
                "A node comes before one that uses it, so its gradient would be incomplete. Start at `root`, and let each node wait for all its users.",
                "자신을 쓰는 노드보다 앞에 나온 노드가 있습니다. 그러면 기울기가 다 모이기 전에 실행됩니다. `root`에서 시작하고, 각 노드는 자신을 쓰는 노드를 모두 기다리게 하세요.",
            ),
            when=lambda a: a.got.endswith("which uses it"),
        ),
        Slip(
            "once for each path",
            Text(
                "A node is listed more than once. It should run once, with the sum of its gradients.",
                "여러 번 나오는 노드가 있습니다. 노드는 기울기를 모두 더한 뒤 한 번만 실행해야 합니다.",
            ),
            when=lambda a: a.got.endswith("listed twice"),
        ),
        Slip(
            "node missing",
            Text(
                "A node is missing. If you count users, count only those that `root` depends on, and treat an input that is listed twice alike in both passes.",
                "빠진 노드가 있습니다. 화살표를 센다면 `root`의 계산에 쓰인 노드에서 오는 것만 세고, 두 번 나오는 입력은 두 단계에서 같은 방식으로 다루세요.",
            ),
            when=lambda a: a.got.endswith("is missing"),
        ),
        Slip(
            "unrelated node",
            Text(
                "The list has a node that `root` does not depend on. No gradient reaches it, so leave it out.",
                "`root`의 계산에 쓰이지 않은 노드가 들어 있습니다. 기울기가 전해지지 않는 노드이므로 빼세요.",
            ),
            when=lambda a: "does not depend on" in a.got,
        ),
    ],
)
def backward_order(graph, root):
    return "a valid order"
