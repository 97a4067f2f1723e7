from itertools import permutations

import numpy as np

import mytorch as torch
from autograder.checks.define import Checks, Slip, Text
from autograder.checks.own_library.cases import (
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
    shown,
)
from autograder.checks.own_library.slips import SHARED_SLIPS, confined, foretold, noticed
from mytorch.layout import contiguous_strides
from mytorch.nn import functional as F

checks = Checks(slips=SHARED_SLIPS, shown_as=as_tensors)

ROWS = [[1.0, 2.0, 3.0], [10.0, 20.0, 30.0]]


def _numbers(draw, *shape):
    return draw.tensor(shape, torch.float64, low=-2, high=2, layouts="contiguous").tolist()


def _leaf(values):
    return torch.tensor(array_of(values).tolist(), dtype=torch.float64, requires_grad=True)


def _shape(x):
    return array_of(x).shape


def _flat(values):
    """Nested lists as a contiguous tensor, so that an example is drawn like any other input."""
    array = np.array(values, float)
    return laid(array.ravel(), array.shape, contiguous_strides(array.shape))


def _sent_back(f, grad, shape):
    """The gradient that `f` sends to an input of this shape."""
    x = _leaf(np.zeros(shape).tolist())
    f(x).backward(_leaf(grad).detach())
    return shown(x.grad)


def _are_close(a, b):
    return np.shape(a) == np.shape(b) and np.allclose(a, b)


def _try_record(answer, inputs_require_grad, grad_enabled):
    from autograder.checks.define import Objection, Text
    from autograder.checks.own_library.bench import around

    with around("record_step", answer) as library:
        inputs = [library.tensor(1.0, requires_grad=each) for each in inputs_require_grad]
        inputs[0].grad = library.tensor(3.0)  # left from earlier, which decides nothing
        if len(inputs) > 1 and inputs[1].requires_grad:  # this one is no leaf
            inputs[1].grad_fn = library.Node("exp", [library.tensor(0.0, True)], None)
        node, result = library.Node("add", list(inputs), None), library.tensor(2.0)
        library.settings.grad_enabled = grad_enabled
        returned = answer(result, node)
    if list(node.inputs) != inputs:
        words = "It changed `node.inputs`. The rule gives a share for each input, so all must stay."
        raise Objection(
            Text(
                words,
                "`node.inputs`를 바꿨습니다. 규칙은 입력마다 몫을 하나씩 내므로 입력을 모두 그대로 두어야 합니다.",
            )
        )
    return {
        "returns result": returned is result,
        "requires_grad": bool(result.requires_grad),
        "grad_fn": "node" if result.grad_fn is node else str(result.grad_fn),
    }


def _recorded(requires_grad, has_node=None):
    node = "node" if (requires_grad if has_node is None else has_node) else "None"
    return {"returns result": True, "requires_grad": requires_grad, "grad_fn": node}


def _is_tracked(flags, enabled):
    inputs = [torch.zeros((), requires_grad=each) for each in flags]
    with torch.set_grad_enabled(enabled):
        return torch.stack(inputs).requires_grad


@checks.function(
    inputs=lambda draw: (
        [draw.random() < 0.5 for _ in range(draw.size(1, 2))],
        draw.turn((True, False)),
    ),
    examples=[
        ([True, False], True),
        ([False, True], True),
        ([False], True),
        ([True], False),
        ([True], True),
        ([True, True], True),
        ([False, True, False], True),
    ],
    driver=_try_record,
    count=4,
    hints=[
        Text(
            "Two conditions must both hold: one is about `settings`, and one about `node.inputs`.",
            "조건 두 개가 모두 맞아야 합니다. 하나는 `settings`, 하나는 `node.inputs`에 대한 것입니다.",
        ),
        Text(
            "Python's `any` asks whether at least one holds. Return `result` whether or not you record.",
            "하나라도 참인지는 파이썬의 `any`로 알 수 있습니다. 기록하든 하지 않든 `result`는 반환하세요.",
        ),
    ],
    slips=[
        Slip(
            "result not returned",
            Text(
                "Return `result` itself, both when you record and when you do not.",
                "기록할 때도, 기록하지 않을 때도 `result` 자체를 반환하세요.",
            ),
            when=lambda a: not a.got["returns result"],
        ),
        Slip(
            "all inputs",
            Text(
                "One input that requires grad is enough, whichever it is: both `w * 2` and `2 * w` must be recorded, although 2 needs no gradient.",
                "기울기를 추적하는 입력은 어느 자리에든 하나만 있으면 됩니다. 2에는 기울기가 필요 없지만 `w * 2`도 `2 * w`도 기록해야 합니다.",
            ),
            gives=lambda flags, enabled: _recorded(enabled and all(flags)),
            always=True,
        ),
        Slip(
            "switch ignored",
            Text(
                "It records even while `settings.grad_enabled` is False.",
                "`settings.grad_enabled`가 False일 때도 기록하고 있습니다.",
            ),
            gives=lambda flags, enabled: _recorded(_is_tracked(flags, True)),
            always=True,
        ),
        Slip(
            "flag not passed on",
            Text(
                "The node is stored, but the result does not require grad, so the next operation would not be recorded.",
                "노드는 저장했지만 결과의 `requires_grad`가 False여서, 그다음 연산부터는 기록되지 않습니다.",
            ),
            gives=lambda flags, enabled: _recorded(False, _is_tracked(flags, enabled)),
            always=True,
        ),
        foretold(
            "inputs ignored",
            "It records even when no input requires grad.",
            "기울기를 추적하는 입력이 없을 때도 기록하고 있습니다.",
            lambda flags, enabled: _recorded(enabled),
        ),
        foretold(
            "node not kept",
            "The result requires grad, but its `grad_fn` is not the node, so nothing leads back from it.",
            "결과가 기울기를 추적하지만 `grad_fn`에 노드가 없어서 거슬러 올라갈 길이 없습니다.",
            lambda flags, enabled: _recorded(_is_tracked(flags, enabled), False),
        ),
        foretold(
            "either condition",
            "It records when either condition holds. Both must.",
            "두 조건 중 하나만 맞아도 기록하고 있습니다. 둘 다 맞아야 합니다.",
            lambda flags, enabled: _recorded(enabled or _is_tracked(flags, True)),
        ),
        noticed(
            "not the node",
            "`grad_fn` must be `node` itself. The walk back needs its inputs and its shares.",
            "`grad_fn`에는 `node` 자체를 넣어야 합니다. 거슬러 올라갈 때 노드의 입력과 몫이 필요합니다.",
            lambda a: a.got["grad_fn"] not in ("node", "None"),
        ),
    ],
)
def record_step(inputs_require_grad, grad_enabled):
    return _recorded(_is_tracked(inputs_require_grad, grad_enabled))


def _try_product(answer, grad, a, b):
    from autograder.checks.own_library.contracts import tried

    return tried("product_rule", answer, grad, a, b, memory="pair")


def _factors(draw):
    shape, kind = (
        any_shape(draw, most=12),
        draw.turn(("equal", "a grows", "b grows", "one storage")),
    )
    if kind == "one storage":
        return drawn(draw, shape), *on_one_storage(draw, shape)
    shapes = (narrowed(draw, shape) if kind == each else shape for each in ("a grows", "b grows"))
    return drawn(draw, shape), *(drawn(draw, each) for each in shapes)


def _product_shares(grad, a, b):
    a, b = (_leaf(np.broadcast_to(array_of(x), _shape(grad)).tolist()) for x in apart(a, b))
    (a * b).backward(_leaf(grad).detach())
    return shown(a.grad), shown(b.grad)


def _are_the_factors(failed):
    factors = apart(*failed.args)[:0:-1]
    return all(
        np.allclose(x["values"], array_of(y)) for x, y in zip(failed.got, factors, strict=True)
    )


_SWAPPED = Text(
    "The two shares have changed places. That of `a` comes first.",
    "두 몫의 순서가 바뀌었습니다. `a`의 몫이 먼저입니다.",
)


@checks.function(
    inputs=_factors,
    examples=[
        tuple(map(_flat, ([1, 10], [2, 3], [5, 7]))),
        tuple(map(_flat, ([[1, 10], [2, 3]], [0, 3], [[5, 0], [4, 7]]))),
        tuple(map(_flat, ([[1, 1], [1, 1]], 3, [5, 7]))),
        tuple(map(_flat, (ROWS, [[2], [3]], [[5], [7]]))),
        (_flat([1, 10]), _flat([2, 3]), _flat([2, 3]) | {"storage": SAME}),  # x * x
    ],
    driver=_try_product,
    count=8,
    hints=[
        Text(
            "If `a` grows by a little, by how much does `a * b` grow?",
            "`a`가 조금 커지면 `a * b`는 그 몇 배만큼 커지나요?",
        ),
        Text(
            "The chain rule multiplies that slope by the gradient that has arrived.",
            "연쇄 법칙에 따라 그 값에 도착한 기울기를 곱합니다.",
        ),
    ],
    slips=[
        Slip(
            "own factor",
            Text(
                "Each input got its own value as the slope. How fast `a * b` grows with `a` depends on the other factor.",
                "각 입력에 자기 값을 곱했습니다. `a`가 변할 때 `a * b`가 변하는 정도는 상대편 인수가 정합니다.",
            ),
            gives=lambda grad, a, b: _product_shares(grad, a, b)[::-1],
            always=True,
        ),
        Slip(
            "grad unused",
            Text(
                "These are the slopes of this one step. Multiply them by the gradient that has arrived.",
                "이 연산 하나의 미분값만 구했습니다. 여기에 도착한 기울기를 곱하세요.",
            ),
            when=_are_the_factors,
            always=True,
        ),
        foretold(
            "rule of a sum",
            "That is the rule of `a + b`. In a product, the slope depends on the other factor.",
            "`a + b`의 규칙입니다. 곱에서는 상대편 인수에 따라 기울기가 달라집니다.",
            lambda grad, a, b: (shown(array_of(grad)),) * 2,
        ),
        foretold(
            "rule of exp",
            "Both shares are `grad` times the result, as in the rule of `exp`. The slope of `a * b` in one factor is the other factor.",
            "`exp`의 규칙처럼 두 몫 모두 `grad`에 결과를 곱했습니다. `a * b`를 한 인수로 미분하면 상대편 인수만 남습니다.",
            lambda grad, a, b: (
                (shown(array_of(grad) * np.multiply(*map(array_of, apart(a, b)))),) * 2
            ),
        ),
        noticed(
            "division by zero",
            "A share is `nan` where an input is 0. Do not divide the result by one factor: you have the other.",
            "입력이 0인 자리에서 몫이 `nan`이 됩니다. 결과를 한 인수로 나누지 말고 상대편 인수를 그대로 쓰세요.",
            lambda a: any(np.isnan(each["values"]).any() for each in a.got),
            always=True,
        ),
        confined(
            "broadcast input",
            "It fails only when an input was broadcast. Both shares keep the shape of `grad`: the node sums them afterwards.",
            "입력이 브로드캐스팅되었을 때만 틀립니다. 두 몫의 shape은 `grad`와 같아야 합니다. 더해서 줄이는 일은 노드가 나중에 합니다.",
            lambda grad, a, b: not grad["shape"] == a["shape"] == b["shape"],
        ),
    ],
)
def product_rule(grad, a, b):
    return _product_shares(grad, a, b)


@checks.prediction(
    hints=[
        Text(
            "Three arrows end at `a`. Work out the share along each, and add them.",
            "`a`로 들어오는 화살표는 세 개입니다. 화살표마다 몫을 구해 더하세요.",
        ),
        Text(
            "`b` gets 1 from the sum, and a share from the product. Only their total goes on to `a`.",
            "`b`는 덧셈에서 1을 받고 곱셈에서도 몫을 받습니다. 이 둘을 합친 값이 `a`로 넘어갑니다.",
        ),
    ],
)
def predict_two_paths():
    a = torch.tensor(3.0, requires_grad=True)
    b = a * a
    b.retain_grad()
    (b * a + b).backward()
    return {"gradient of b": b.grad.item(), "gradient of a": a.grad.item()}


def _program(draw):
    """Lines that each make one tensor. The leaves `a` and `b` require grad, and `k` does not."""
    names, lines = ["a"], []
    for name in "cdefghij"[: draw.size(3, 8)]:
        pair = draw.sample([names[-1], draw.choice([*names, *names, "b", "k"])], 2)
        lines.append(f"{name} = {pair[0]} {draw.choice('+*+')} {pair[1]}")
        names.append(name)
    return tuple(lines)


SQUARE = ("c = a * a",)
DIAMOND = ("c = a * b", "d = c * k", "e = c + d")
MIRRORED = ("c = a * b", "d = c * k", "e = d + c")
SUM = ("c = a + b",)
VECTOR = ("c = v * v", "d = c + v", "e = d.sum()")
SHARED_SHARE = ("c = a * k", "d = c + b", "e = d + a", "f = e + c")


def _try_order(answer, lines):
    from autograder.checks.own_library import contracts
    from autograder.checks.own_library.bench import around

    with around("graph_order", answer) as library:
        made = {name: library.tensor(1.0, requires_grad=name != "k") for name in "abk"}
        made["b"].storage = made["a"].storage  # as if one were a detached view of the other
        exec("\n".join(lines), {}, made)
        root = made[lines[-1][0] if lines else "a"]
        order, again = (contracts.listed(answer(root)) for _ in range(2))
    names = {id(tensor): name for name, tensor in made.items()}
    listed = [names.get(id(each), type(each).__name__) for each in order]
    uses = [(line[0], name) for line in lines for name in line.split()[2::2]]
    wanted = {"a", *(name for pair in uses for name in pair)} - {"k"}
    inner = [(x, name) for x, name in uses if x in listed and name in listed]
    return {
        "missing": sorted(wanted - set(listed)),
        "should not be there": sorted(set(listed) - wanted),
        "twice": sorted({name for name in listed if listed.count(name) > 1}),
        "too early": sorted({name for x, name in inner if listed.index(name) < listed.index(x)}),
        "a second call differs": sorted(map(id, again)) != sorted(map(id, order)),
    }


def _is_backwards(attempt):
    inputs = {name for line in attempt.args[0] for name in line.split()[2::2]}
    return set(attempt.got["too early"]) == inputs - {"k"}


@checks.function(
    inputs=lambda draw: (_program(draw),),
    examples=[
        (DIAMOND,),
        (MIRRORED,),
        (SQUARE,),
        ((),),
        (("c = a * b", "d = c * k", "e = d * k", "f = c + e"),),
        (("c = a * k", "d = c * k", "e = d * k", "f = e * k", "g = f * k", "h = d + g"),),
        (("c = a * b", "d = c * c", "e = c * k", "f = e * k", "g = d + f"),),
        (("c = a * b", "d = c * c", "e = c * k", "f = e * k", "g = f + d"),),
    ],
    driver=_try_order,
    count=10,
    hints=[
        Text(
            "The opposite order is easier: list a tensor only after all its inputs are listed. Then reverse the list.",
            "거꾸로 된 순서가 더 쉽습니다. 입력을 모두 넣은 뒤에 그 텐서를 넣고, 마지막에 리스트를 뒤집으세요.",
        ),
        Text(
            "Write an inner function that visits one tensor, and calls itself on the inputs. A set of those seen keeps each to one visit.",
            "텐서 하나를 방문하고 그 입력마다 자신을 다시 호출하는 내부 함수를 만드세요. 방문한 텐서를 집합에 담아 두면 한 번씩만 방문합니다.",
        ),
    ],
    slips=[
        Slip(
            "a leaf has no node",
            Text(
                "A leaf's `grad_fn` is None, so it has no inputs to visit.",
                "리프의 `grad_fn`은 None이므로 방문할 입력이 없습니다.",
            ),
            when=lambda a: "'NoneType' object has no attribute 'inputs'" in a.error,
        ),
        noticed(
            "not of this graph",
            "The list holds tensors that are not in this graph. Are they left from an earlier call? A global list or a default argument lives on between calls.",
            "이 그래프에 없는 텐서가 리스트에 들어 있습니다. 이전 호출에서 남은 것이 아닌가요? 전역 리스트나 인자의 기본값은 호출이 끝나도 그대로 남습니다.",
            lambda a: "Tensor" in a.got["should not be there"],
        ),
        Slip(
            "listed twice",
            Text(
                "A tensor that is used twice is listed twice. Remember which you have seen.",
                "두 번 쓰인 텐서가 두 번 들어갔습니다. 이미 방문한 텐서를 기억해 두세요.",
            ),
            when=lambda a: bool(a.got["twice"]),
        ),
        Slip(
            "constant listed",
            Text(
                "`k` does not require grad, so it does not belong in the list.",
                "`k`는 기울기를 추적하지 않으므로 리스트에 넣지 않습니다.",
            ),
            when=lambda a: a.got["should not be there"] == ["k"],
        ),
        Slip(
            "leaves left out",
            Text(
                "The leaves are missing. They belong in the list too: it is they that get a `.grad`.",
                "리프가 빠졌습니다. `.grad`를 받는 것이 바로 리프이므로 리스트에 넣어야 합니다.",
            ),
            when=lambda a: set() < set(a.got["missing"]) <= {"a", "b"},
            always=True,
        ),
        Slip(
            "inputs first",
            Text(
                "This is the order of the forward pass. The root must come first.",
                "순전파의 순서입니다. `root`가 맨 앞에 와야 합니다.",
            ),
            when=_is_backwards,
            always=True,
        ),
        Slip(
            "listed when first met",
            Text(
                "A tensor is listed before another one that uses it. Meeting it once is not enough: it must wait for all its users.",
                "어떤 텐서가 그 텐서를 쓰는 텐서보다 먼저 나옵니다. 처음 만났을 때 넣으면 안 되고, 그 텐서를 쓰는 텐서가 모두 나올 때까지 기다려야 합니다.",
            ),
            when=lambda a: bool(a.got["too early"]),
        ),
        noticed(
            "remembers the last call",
            "The first call is right, but a second one on the same graph lists other tensors. Start each call with nothing seen, and leave the tensors and their nodes as they are.",
            "첫 호출은 맞지만, 같은 그래프로 다시 호출하면 리스트에 든 텐서가 달라집니다. 방문 기록은 호출할 때마다 새로 만들고, 텐서와 노드는 바꾸지 마세요.",
            lambda a: a.got == a.expected | {"a second call differs": True},
            always=True,
        ),
    ],
)
def graph_order(lines):
    return {
        "missing": [],
        "should not be there": [],
        "twice": [],
        "too early": [],
        "a second call differs": False,
    }


def _try_backward(answer, lines, calls):
    from autograder.checks.own_library.bench import around
    from autograder.checks.own_library.contracts import values_of

    asked, shares = [], []
    with around("run_backward", answer) as library:
        numbers = {"a": 1.5, "b": -2.0, "k": 0.5, "v": [1.0, 2.0]}
        made = {name: library.tensor(n, requires_grad=name != "k") for name, n in numbers.items()}
        exec("\n".join(lines), {}, made)
        plain = library.Node.shares

        def watched(node, grad):
            asked.append(node)
            pairs = plain(node, grad)
            shares.extend((share, values_of(share)) for _, share in pairs)
            return pairs

        library.Node.shares = watched
        for _ in range(calls):
            answer(made[lines[-1][0] if lines else "a"])
    return {
        "grad": {name: values_of(x.grad) for name, x in made.items() if x.grad is not None},
        "a node is asked twice": any(asked.count(node) > calls for node in asked),
        "a share is overwritten": any(values_of(share) != before for share, before in shares),
    }


def _leaf_gradients(lines, calls):
    made = {"a": _leaf(1.5), "b": _leaf(-2.0), "k": 0.5, "v": _leaf([1.0, 2.0])}
    exec("\n".join(lines), {}, made)
    for _ in range(calls):
        made[lines[-1][0] if lines else "a"].backward(retain_graph=True)
    return {
        "grad": {name: made[name].grad.tolist() for name in "abv" if made[name].grad is not None},
        "a node is asked twice": False,
        "a share is overwritten": False,
    }


@checks.function(
    inputs=lambda draw: (_program(draw), draw.turn((1, 2))),
    examples=[
        (DIAMOND, 1),
        (SQUARE, 1),
        (SQUARE, 2),
        ((), 1),
        (SHARED_SHARE, 1),
        (VECTOR, 2),
        (SUM, 2),
        (("c = a * b", "d = c * 0"), 1),
        (("c = a * b", "a"), 2),  # the root is a leaf
    ],
    driver=_try_backward,
    count=5,
    hints=[
        Text(
            "Keep a dict from each tensor to the sum of the shares that have reached it. At first it holds only the root.",
            "텐서마다 지금까지 도착한 몫의 합을 딕셔너리에 담아 두세요. 처음에는 `root`만 들어 있습니다.",
        ),
        Text(
            "Go through `graph_order(root)`. A leaf adds its sum to its `.grad`; any other tensor hands its sum to its node.",
            "`graph_order(root)`를 차례로 도세요. 리프이면 합을 `.grad`에 더하고, 아니면 합을 자기 노드에 넘깁니다.",
        ),
    ],
    slips=[
        Slip(
            "added in place",
            Text(
                "`+=` writes into a share, and the same tensor may be another input's share too. Write `total = total + share`, for a leaf's `.grad` too.",
                "`+=`는 몫에 직접 값을 쓰는데, 같은 텐서가 다른 입력의 몫일 수도 있습니다. `total = total + share` 꼴로 쓰세요. 리프의 `.grad`도 마찬가지입니다.",
            ),
            when=lambda a: a.got["a share is overwritten"],
        ),
        Slip(
            "path by path",
            Text(
                "A node is asked once for each path to it, and paths can double with every layer. Add a tensor's shares up first, in the order of `graph_order`.",
                "노드에 이르는 경로마다 몫을 따로 계산하고 있습니다. 경로의 수는 계층마다 두 배가 될 수 있습니다. `graph_order`의 순서대로 돌면서 몫을 먼저 합치세요.",
            ),
            when=lambda a: a.got["a node is asked twice"],
        ),
        Slip(
            "grad on every tensor",
            Text(
                "Only leaves keep a `.grad`. Hold the other sums in a dict, or a second call would find them still there.",
                "`.grad`는 리프에만 남깁니다. 나머지 합은 딕셔너리에 두세요. 그러지 않으면 두 번째 호출 때까지 남아 있게 됩니다.",
            ),
            when=lambda a: bool(a.got["grad"].keys() - {"a", "b", "k", "v"}),
        ),
        Slip(
            "grad replaced",
            Text(
                "The second call replaced `.grad`. It must add to what is there.",
                "두 번째 호출이 `.grad`를 덮어썼습니다. 이미 있는 값에 더해야 합니다.",
            ),
            gives=lambda lines, calls: _leaf_gradients(lines, 1),
            always=True,
        ),
        Slip(
            "shares not added",
            Text(
                "`a` is used twice, and got only one of its two shares. Add them.",
                "`a`는 두 번 쓰였는데 두 몫 중 하나만 받았습니다. 몫을 더하세요.",
            ),
            when=lambda a: a.args == (SQUARE, 1) and a.got["grad"] == {"a": 1.5},
        ),
        Slip(
            "added to None",
            Text(
                "Before the first share arrives there is only None, and nothing can be added to that.",
                "첫 몫이 도착하기 전에는 None뿐이고, None에는 값을 더할 수 없습니다.",
            ),
            when=lambda a: "NoneType" in a.error and "number" in a.error,
        ),
        noticed(
            "no total yet",
            "A tensor was looked up before any share had reached it. Start the dict with the root, keep to the order of `graph_order`, and allow for a first share.",
            "몫이 아직 하나도 도착하지 않은 텐서를 딕셔너리에서 찾았습니다. `root`를 넣고 시작하고, `graph_order`의 순서를 지키고, 첫 몫이 올 때를 따로 처리하세요.",
            lambda a: a.kind == "KeyError",
        ),
        noticed(
            "a leaf has no node",
            "A leaf's `grad_fn` is None. It has no shares to send: it keeps its gradient.",
            "리프의 `grad_fn`은 None입니다. 리프는 몫을 보내지 않고 기울기를 보관합니다.",
            lambda a: "no attribute 'shares'" in a.error,
        ),
        noticed(
            "no leaf got a grad",
            "No leaf has a `.grad` afterwards. Store each leaf's total there.",
            "끝난 뒤에도 `.grad`를 가진 리프가 없습니다. 리프의 합을 `.grad`에 저장하세요.",
            lambda a: not a.got["grad"],
        ),
        noticed(
            "pairs not unpacked",
            "`shares` returns pairs. Unpack each as `source, share`.",
            "`shares`는 쌍의 리스트를 반환합니다. `source, share`로 풀어서 받으세요.",
            lambda a: (
                "'tuple' object has no attribute" in a.error
                or "returned: tuple" in a.error
                or ("unsupported operand" in a.error and "'tuple'" in a.error)
            ),
        ),
        noticed(
            "wrong start",
            "Even a lone leaf gets the wrong gradient. The gradient of the root is 1, whatever its value.",
            "리프 하나뿐인 그래프에서도 기울기가 틀립니다. `root`의 기울기는 그 값과 상관없이 1입니다.",
            lambda a: not a.args[0] and a.got["grad"]["a"] != 1,
        ),
    ],
)
def run_backward(lines, calls):
    return _leaf_gradients(lines, calls)


def _try_slope(answer, f, point):
    from autograder.checks.own_library.bench import milestone

    return milestone(
        "slope_at", answer, lambda library: answer(eval(f"lambda x: {f}"), list(point))
    )


_FORMULAS = ("(x * x.tanh()).sum()", "((y := x * x) * x + y).sum() * x.sum()")


@checks.function(
    inputs=lambda draw: (draw.turn(_FORMULAS), _numbers(draw, 3)),
    examples=[
        ("(x * x).sum()", [1.0, 3.0]),
        ("(x * x).sum()", [3.0]),
        ("x.sum()", [1.0, 3.0]),
        ("x.sum() ** 2 / 16", [1, 2]),
    ],
    driver=_try_slope,
    count=2,
    hints=[
        Text(
            "`tensor` takes `requires_grad=True`, as in PyTorch.",
            "PyTorch에서처럼 `tensor`에 `requires_grad=True`를 줄 수 있습니다.",
        ),
        Text(
            "`backward()` returns nothing. Look for the gradient on the leaf.",
            "`backward()`는 아무것도 반환하지 않습니다. 기울기는 리프에서 찾으세요.",
        ),
    ],
    slips=[
        noticed(
            "storage for values",
            "A gradient may be a view, whose storage holds other numbers than its elements. Get its elements with `tolist()`, and not from its storage.",
            "기울기는 뷰일 수 있어서 스토리지의 내용이 원소와 다를 수 있습니다. 스토리지를 직접 읽지 말고 텐서의 `tolist()`로 원소를 꺼내세요.",
            lambda a: (
                len(a.got) > len(a.args[1]) and _are_close(a.got[-len(a.expected) :], a.expected)
            ),
            always=True,
        ),
        Slip(
            "not tracked",
            Text(
                "Nothing was recorded. Make the leaf with `requires_grad=True`, before you call `f`.",
                "아무것도 기록되지 않았습니다. `f`를 호출하기 전에 리프를 `requires_grad=True`로 만드세요.",
            ),
            when=lambda a: "backward() needs" in a.error,
        ),
        Slip(
            "a tensor",
            Text(
                "That is a tensor. `tolist()` makes a list of it.",
                "텐서를 반환했습니다. `tolist()`로 리스트로 바꾸세요.",
            ),
            when=lambda a: "Tensor" in repr(a.got),
        ),
        noticed(
            "one number at a time",
            "It is right only while `f` treats each element alone. Call `f` once, on one tensor that holds the whole point.",
            "`f`가 원소를 하나씩 따로 다룰 때만 맞습니다. `point` 전체를 텐서 하나에 담아 `f`를 한 번만 호출하세요.",
            lambda a: _are_close(a.got, [slope_at(a.args[0], [float(n)])[0] for n in a.args[1]]),
            always=True,
        ),
        noticed(
            "no grad there",
            "That `.grad` is None. Call `backward()` on the result, and then read the `.grad` of the leaf.",
            "그 `.grad`는 None입니다. 결과에서 `backward()`를 호출한 뒤 리프의 `.grad`를 읽으세요.",
            lambda a: "'NoneType' object" in a.error and "attribute 'grad'" not in a.error,
        ),
        noticed(
            "nothing returned",
            "It returned None. `backward()` returns nothing: the gradient is in the leaf's `.grad`.",
            "None을 반환했습니다. `backward()`는 반환값이 없고, 기울기는 리프의 `.grad`에 들어 있습니다.",
            lambda a: a.got is None and not a.error,
        ),
    ],
)
def slope_at(f, point):
    return torch.autograd.grad(eval(f, {"x": (x := _leaf(point))}), [x])[0].tolist()


def _try_sum(answer, grad, shape):
    from autograder.checks.own_library.contracts import tried

    return tried("sum_to_shape", answer, grad, shape)


def _to_sum(draw):
    wide = any_shape(draw, most=16)
    return drawn(draw, wide), narrowed(draw, wide)


def _summed(grad, shape):
    return _sent_back(lambda x: x.expand(_shape(grad)), grad, shape)


@checks.function(
    inputs=_to_sum,
    examples=[
        *((_flat(ROWS), shape) for shape in [(3,), (2, 1), (), (2, 3), (1,)]),
        *((_flat([ROWS, ROWS]), shape) for shape in [(1, 3), (1, 2, 1), (3,)]),
        (_flat([ROWS]), (2, 3)),
        (_flat([[1, 2], [10, 20]]), (2,)),
        (laid([1, 2], (2, 3), (1, 0)), (3,)),  # the share of a sum is itself broadcast
    ],
    driver=_try_sum,
    count=11,
    hints=[
        Text(
            "`broadcast_view` gave stride 0 to two kinds of dimension. Sum along just those.",
            "`broadcast_view`가 스트라이드를 0으로 만든 차원은 두 종류였습니다. 바로 그 차원들을 따라 더하세요.",
        ),
        Text(
            "First sum the extra dimensions in front away. Then sum, with `keepdim=True`, wherever `shape` has a 1.",
            "먼저 앞에 붙은 차원을 더해서 없애세요. 그런 다음 `shape`이 1인 차원마다 `keepdim=True`로 더합니다.",
        ),
    ],
    slips=[
        Slip(
            "mean",
            Text(
                "That is the mean. A slot that is read many times gets all those gradients in full.",
                "평균을 냈습니다. 여러 번 읽힌 칸은 그 기울기를 모두 온전히 받습니다.",
            ),
            gives=lambda grad, shape: _summed(
                (array_of(grad) * np.prod(shape) / array_of(grad).size).tolist(), shape
            ),
            always=True,
        ),
        Slip(
            "size 1 not summed",
            Text(
                "The dimensions in front are gone. But a dimension of size 1 was repeated too.",
                "앞에 붙은 차원은 없앴습니다. 크기가 1이던 차원도 반복되었다는 점을 놓쳤습니다.",
            ),
            gives=lambda grad, shape: _summed(grad, _shape(grad)[len(_shape(grad)) - len(shape) :]),
            always=True,
        ),
        Slip(
            "dimensions of size 1",
            Text(
                "The sums are right, but not the dimensions of size 1. Keep those that `shape` has, and no others.",
                "합은 맞지만 크기가 1인 차원이 다릅니다. `shape`에 있는 것만 남기세요.",
            ),
            when=lambda a: _are_close(*(np.squeeze(x["values"]) for x in (a.got, a.expected))),
        ),
        noticed(
            "too many left",
            "Too many elements are left for `shape`. Sum along the new dimensions, and along those of size 1.",
            "`shape`에 비해 원소가 너무 많이 남았습니다. 새로 붙은 차원과 크기가 1이던 차원을 따라 더하세요.",
            lambda a: "cannot hold" in a.error,
        ),
        confined(
            "dimensions shift",
            "It fails only when `grad` has two or more extra dimensions. All of them must go, and each time one has gone, the next is dimension 0.",
            "`grad`에 더 붙은 차원이 둘 이상일 때만 틀립니다. 그 차원을 모두 없애야 하고, 하나를 없앨 때마다 다음 차원이 0번이 됩니다.",
            lambda grad, shape: len(grad["shape"]) - len(shape) > 1,
        ),
        confined(
            "not lined up",
            "It fails only when `grad` has more dimensions than `shape`. The extra ones are in front, and the shapes line up from the right.",
            "`grad`의 차원이 `shape`보다 많을 때만 틀립니다. 더 있는 차원은 앞쪽에 붙은 것이고, 두 shape은 오른쪽 끝을 기준으로 짝을 이룹니다.",
            lambda grad, shape: len(grad["shape"]) > len(shape),
        ),
    ],
)
def sum_to_shape(grad, shape):
    return _summed(grad, shape)


def _try_permute(answer, grad, dims):
    from autograder.checks.own_library.contracts import tried

    return tried("permute_rule", answer, grad, dims)


def _to_permute(draw):
    dims = draw.turn([*permutations(range(3)), *draw.sample(list(permutations(range(4))), 6)])
    return drawn(draw, any_shape(draw, 3) if len(dims) == 3 else [2] * 4), dims


@checks.function(
    inputs=_to_permute,
    examples=[
        (_flat([ROWS]), (1, 2, 0)),
        (_flat(ROWS), (1, 0)),
        (_flat(ROWS), (0, 1)),
        (laid(range(7), (2, 3), (1, 2), 1), (1, 0)),
    ],
    driver=_try_permute,
    count=12,
    hints=[
        Text(
            "Each element's gradient goes back to where the element came from. Which permutation undoes `dims`?",
            "기울기는 그 원소가 원래 있던 자리로 돌아갑니다. `dims`를 되돌리는 순서는 무엇일까요?",
        ),
        Text(
            "Dimension `d` of `x` went to the place where `d` stands in `dims`.",
            "`x`의 `d`번 차원은 `dims`에서 `d`가 적힌 자리로 갔습니다.",
        ),
    ],
    slips=[
        Slip(
            "permuted again",
            Text(
                "Permuting by `dims` again undoes a swap, but not a rotation such as `(1, 2, 0)`. Use the inverse.",
                "`dims`를 한 번 더 적용하면 맞바꾼 것은 돌아오지만 `(1, 2, 0)`처럼 돌린 것은 돌아오지 않습니다. 역순열을 쓰세요.",
            ),
            gives=lambda grad, dims: shown(np.transpose(array_of(grad), dims)),
            always=True,
        ),
        Slip(
            "dims reversed",
            Text(
                "Reading `dims` backwards does not undo it. Ask where each dimension went.",
                "`dims`를 거꾸로 읽는다고 되돌려지지는 않습니다. 각 차원이 어느 자리로 갔는지 따져 보세요.",
            ),
            gives=lambda grad, dims: shown(np.transpose(array_of(grad), dims[::-1])),
            always=True,
        ),
        Slip(
            "reshaped",
            Text(
                "The shape is right, but `reshape` keeps the order of the elements, and `permute` changed it.",
                "shape은 맞습니다. 하지만 `permute`는 원소의 순서를 바꿨는데 `reshape`은 그 순서를 되돌리지 않습니다.",
            ),
            gives=lambda grad, dims: shown(
                np.reshape(array_of(grad), permute_rule(grad, dims)["shape"])
            ),
            always=True,
        ),
        foretold(
            "dims of dims",
            "Looking `dims` up in itself applies it twice, and does not undo it. You need the place at which each number stands in `dims`.",
            "`dims`를 `dims`로 인덱싱하면 되돌리는 것이 아니라 두 번 적용하게 됩니다. 각 번호가 `dims`의 몇 번째 자리에 있는지를 구하세요.",
            lambda grad, dims: shown(array_of(grad).transpose([dims[d] for d in dims])),
        ),
        foretold(
            "not permuted",
            "`grad` comes back as it was, so your order is 0, 1, 2, ... Sorting `dims` gives that. You need the place at which each number stands in `dims`.",
            "`grad`가 그대로 돌아왔으니 순서가 0, 1, 2, ...입니다. `dims`를 정렬하면 이렇게 됩니다. 각 번호가 `dims`의 몇 번째 자리에 있는지를 구하세요.",
            lambda grad, dims: shown(array_of(grad)),
        ),
    ],
)
def permute_rule(grad, dims):
    grad = array_of(grad)
    shape = [size for _, size in sorted(zip(dims, _shape(grad), strict=True))]
    return _sent_back(lambda x: x.permute(dims), grad, shape)


def _try_slice(answer, grad, shape, dim, start, stop, step):
    from autograder.checks.own_library.contracts import tried

    return tried("slice_rule", answer, grad, shape, dim, start, stop, step)


def _is_right_where_read(share, grad, shape, dim, start, stop, step):
    return _are_close(np.take(share, range(start, stop, step), dim), array_of(grad))


def _to_slice(draw):
    others, size = any_shape(draw, draw.turn((0, 1, 2, 1, 3)), 4), draw.randint(3, 6)
    dim, start = draw.randint(0, len(others)), draw.choice((0, 1, 2))
    where = start, draw.choice((size, draw.randint(start + 1, size))), draw.turn((2, 1, 3))
    kept, shape = ((*others[:dim], n, *others[dim:]) for n in (len(range(*where)), size))
    return drawn(draw, kept), shape, dim, *where


@checks.function(
    inputs=_to_slice,
    examples=[
        (_flat([7, 8]), (5,), 0, 1, 4, 2),
        (_flat([[7], [8]]), (2, 3), 1, 1, 2, 1),
        (_flat([[[7], [8]]]), (1, 2, 2), 2, 1, 2, 1),
        (_flat([7, 8]), (3,), 0, 0, 2, 1),
        (_flat([7, 8, 9]), (5,), 0, 0, 5, 2),
        (_flat([[[[7, 8]]]]), (1, 1, 2, 2), 2, 1, 2, 1),
        (laid([5, 7, 6, 8], (2,), (2,), 1), (5,), 0, 1, 4, 2),
    ],
    driver=_try_slice,
    count=10,
    hints=[
        Text(
            "An element that the slice skipped has no effect on the loss. Start from `tensor(np.zeros(shape))`.",
            "슬라이스가 건너뛴 원소는 손실에 영향을 주지 않습니다. `tensor(np.zeros(shape))`에서 시작하세요.",
        ),
        Text(
            "Take the same slice of the zeros. It is a view, so a write into it lands in the right places.",
            "0으로 채운 텐서에서 똑같은 슬라이스를 취하세요. 뷰이므로 여기에 값을 쓰면 제자리에 들어갑니다.",
        ),
    ],
    slips=[
        Slip(
            "shape of the slice",
            Text(
                "This has the slice's shape. Return the whole tensor, with the shape of `x`.",
                "슬라이스의 shape을 가진 텐서를 반환했습니다. `x`와 shape이 같은 전체 텐서를 반환하세요.",
            ),
            gives=lambda grad, *where: shown(array_of(grad)),
            always=True,
        ),
        Slip(
            "nothing written",
            Text(
                "It is all zeros. `part = grad` only moves a name: write into the view, with `part[...] = grad`.",
                "모두 0입니다. `part = grad`는 이름만 옮깁니다. `part[...] = grad`처럼 뷰에 값을 쓰세요.",
            ),
            gives=lambda grad, shape, *where: shown(np.zeros(shape)),
            always=True,
        ),
        Slip(
            "first dimension only",
            Text(
                "It works along dimension 0, but not along this `dim`. `slice_view` takes any dimension.",
                "0번 차원에서는 맞지만 이 `dim`에서는 틀립니다. `slice_view`는 어느 차원이든 받습니다.",
            ),
            only=lambda grad, shape, dim, *where: dim > 0,
        ),
        noticed(
            "written the other way",
            "It wrote into `grad`. The target comes first, in `copy_into(target, source)` as in `target.copy_(source)`.",
            "`grad`에 값을 썼습니다. `copy_into(target, source)`에서도 `target.copy_(source)`에서도 값을 받는 쪽이 먼저입니다.",
            lambda a: "changed a tensor" in a.error,
        ),
        foretold(
            "grad unused",
            "The places are right, but they hold ones. They must get `grad`.",
            "자리는 맞지만 1을 넣었습니다. `grad`를 넣어야 합니다.",
            lambda grad, *where: slice_rule(np.ones_like(array_of(grad)).tolist(), *where),
        ),
        noticed(
            "other slice",
            "`grad` does not fit where you write it. Take the very slice that made `y`: the same `dim`, `start`, `stop` and `step`.",
            "쓰려는 자리와 `grad`의 shape이 맞지 않습니다. `y`를 만들 때와 똑같은 `dim`, `start`, `stop`, `step`으로 슬라이싱하세요.",
            lambda a: (
                any(each in a.error for each in ("cannot be expanded", "`copy_into` needs"))
                or ("broadcast" in a.error and a.args[0]["offset"] == 0)
            ),
        ),
        noticed(
            "skipped slots not zero",
            "`grad` is in the right places. But a slot that the slice skipped has no effect on the loss, so it gets 0.",
            "`grad`는 올바른 자리에 들어갔습니다. 하지만 슬라이스가 건너뛴 칸은 손실에 영향을 주지 않으므로 0이어야 합니다.",
            lambda a: _is_right_where_read(a.got["values"], *a.args),
            always=True,
        ),
    ],
)
def slice_rule(grad, shape, dim, start, stop, step):
    return _sent_back(
        lambda x: x.movedim(dim, 0)[start:stop:step].movedim(0, dim), array_of(grad), shape
    )


def _try_matmul(answer, grad, a, b):
    from autograder.checks.own_library.contracts import tried

    return tried("matmul_rule", answer, grad, a, b, memory="pair")


def _to_multiply(draw):
    batches = [
        ((), ()),
        ((2,), (2,)),
        ((2,), ()),
        ((), ()),
        ((), (2,)),
        ((1,), (2,)),
        ((2, 1), (2,)),
    ]
    (left, right), (n, k, m) = draw.turn(batches), any_shape(draw, 3, 12)
    shapes = (*np.broadcast_shapes(left, right), n, m), (*left, n, k), (*right, k, m)
    return tuple(drawn(draw, each) for each in shapes)


_SQUARE = _flat([[5, 7], [2, 3]])


def _is_transposed(got, expected):
    turned = np.swapaxes(got["values"], -2, -1)
    return got["shape"] != expected["shape"] and _are_close(turned, expected["values"])


def _matmul_shares(grad, a, b):
    batch = _shape(grad)[:-2]
    a, b = (
        _leaf(np.broadcast_to(array_of(x), batch + _shape(x)[-2:]).tolist()) for x in apart(a, b)
    )
    (a @ b).backward(_leaf(grad).detach())
    return shown(a.grad), shown(b.grad)


@checks.function(
    inputs=_to_multiply,
    examples=[
        *(
            tuple(map(_flat, each))
            for each in [
                ([[1, 0, 2]], [[5, 7]], ROWS),
                (ROWS, [[5, 7], [2, 3]], ROWS[::-1]),
                ([ROWS, ROWS[::-1]], [[5, 7], [2, 3]], [ROWS, ROWS[::-1]]),
                ([[ROWS, ROWS[::-1]]], [[[[5], [7]], [[2], [3]]]], [[ROWS[:1], ROWS[1:]]]),
            ]
        ),
        (_flat([[1, 0], [2, 4]]), _SQUARE, _SQUARE | {"storage": SAME}),  # x @ x
    ],
    driver=_try_matmul,
    count=7,
    hints=[
        Text(
            "Each share is a matrix product of `grad` and the other input. Let the shapes tell you the order.",
            "두 몫은 모두 `grad`와 상대편 입력의 행렬 곱입니다. 곱하는 순서는 shape을 보고 정하세요.",
        ),
        Text(
            "The share of `a` is `(N, K)`, made from `(N, M)` and `(K, M)`. `.transpose(-2, -1)` leaves batch dimensions alone.",
            "`a`의 몫은 `(N, K)`이고, 재료는 `(N, M)`과 `(K, M)`입니다. `.transpose(-2, -1)`은 배치 차원을 건드리지 않습니다.",
        ),
    ],
    slips=[
        Slip("swapped", _SWAPPED, gives=lambda *args: _matmul_shares(*args)[::-1], always=True),
        *(
            confined(
                "fewer batch dimensions",
                "It fails only when `a` or `b` was broadcast over the batch. Count each one's dimensions from its own end, and leave both shares the batch dimensions of `grad`: the node sums them afterwards.",
                "`a`나 `b`가 배치 방향으로 브로드캐스팅되었을 때만 틀립니다. 차원 번호는 텐서마다 끝에서부터 세고, 두 몫 모두에 `grad`의 배치 차원을 남기세요. 더해서 줄이는 일은 노드가 나중에 합니다.",
                kind,
            )
            for kind in (
                lambda grad, a, b: len(a["shape"]) < len(grad["shape"]),
                lambda grad, a, b: len(b["shape"]) < len(grad["shape"]),
                lambda grad, a, b: a["shape"][:-2] != b["shape"][:-2],
            )
        ),
        confined(
            "one batch dimension only",
            "There may be more than one batch dimension. Swap the last two dimensions, however many come before them.",
            "배치 차원은 둘 이상일 수도 있습니다. 앞에 차원이 몇 개 있든 마지막 두 차원만 맞바꾸세요.",
            lambda grad, a, b: len(grad["shape"]) > 3,
        ),
        Slip(
            "matrices only",
            Text(
                "It works for matrices, but not with a batch. `.t()` and `.T` reverse all the dimensions here; swap only the last two.",
                "행렬에서는 맞지만 배치가 있으면 틀립니다. 이 라이브러리의 `.t()`와 `.T`는 모든 차원을 뒤집습니다. 마지막 두 차원만 맞바꾸세요.",
            ),
            only=lambda grad, a, b: len(grad["shape"]) > 2,
        ),
        Slip(
            "sizes do not meet",
            Text(
                "The inner sizes of a product differ. Write the shapes down: the shares must be `(N, K)` and `(K, M)`.",
                "행렬 곱에서 맞닿는 크기가 다릅니다. shape을 적어 보세요. 두 몫은 `(N, K)`와 `(K, M)`이어야 합니다.",
            ),
            when=lambda a: "cannot be multiplied" in a.error,
        ),
        noticed(
            "elementwise",
            "These shapes do not fit element by element. Each share is a sum of products, which is `@`.",
            "이 shape끼리는 원소별로 계산할 수 없습니다. 몫은 곱들의 합이므로 `@`로 구합니다.",
            lambda a: "broadcast" in a.error,
        ),
        noticed(
            "share transposed",
            "One share is the transpose of what it should be. The shares must be `(N, K)` and `(K, M)`, like `a` and `b`.",
            "몫 하나가 전치되어 있습니다. 두 몫은 `a`, `b`처럼 `(N, K)`와 `(K, M)`이어야 합니다.",
            lambda a: any(map(_is_transposed, a.got, a.expected)),
            always=True,
        ),
    ],
)
def matmul_rule(grad, a, b):
    return _matmul_shares(grad, a, b)


def _try_pause(answer, enabled_before, depth, block_raises, block_switches_on):
    import contextlib

    from autograder.checks.own_library.bench import around

    class BlockFailed(Exception):
        pass

    inside, came_out = [], False
    with around("pause_graph", answer) as library:
        library.settings.grad_enabled = enabled_before
        try:
            with contextlib.ExitStack() as blocks:
                for _ in range(depth):
                    blocks.enter_context(answer())
                    inside.append(library.settings.grad_enabled)
                    library.settings.grad_enabled = block_switches_on
                if block_raises:
                    raise BlockFailed
        except BlockFailed:
            came_out = True
    return {"inside": inside, "after": library.settings.grad_enabled, "error comes out": came_out}


@checks.function(
    inputs=lambda draw: (
        draw.turn((True, False)),
        draw.size(2, 3),
        draw.turn((False, False, True, True)),
        draw.number >= 4,
    ),
    examples=[(False, 1, False, False), (True, 1, True, False), (True, 1, False, False)],
    driver=_try_pause,
    count=6,
    starter="""
        from contextlib import contextmanager


        @contextmanager
        def pause_graph():
            settings.grad_enabled = False
            yield
            settings.grad_enabled = True
    """,
    hints=[
        Text(
            "What should the switch be after an inner block, while the outer one is still open?",
            "바깥 블록이 아직 열려 있을 때, 안쪽 블록이 끝난 뒤의 스위치는 어떤 값이어야 할까요?",
        ),
        Text(
            "An error in the block comes out of the `yield`. Code under `finally:` runs all the same.",
            "블록에서 난 오류는 `yield` 자리에서 튀어나옵니다. `finally:` 아래의 코드는 그래도 실행됩니다.",
        ),
    ],
    slips=[
        confined(
            "trusts the block",
            "It fails only when the block itself switches recording on. Save the switch and put it back every time, whatever it is.",
            "블록 안에서 기록을 다시 켤 때만 틀립니다. 스위치가 어떤 값이든 매번 저장했다가 되돌리세요.",
            lambda *args: args[3],
        ),
        Slip(
            "always switched on",
            Text(
                "Recording was off before the block, and is on after it. Put back what you found.",
                "블록에 들어가기 전에는 기록이 꺼져 있었는데 나온 뒤에는 켜졌습니다. 원래 값으로 되돌리세요.",
            ),
            when=lambda a: not a.args[0] and a.got["after"],
        ),
        Slip(
            "error swallowed",
            Text(
                "The block's error has vanished. Let it go on: use `finally`, not `except`.",
                "블록에서 난 오류가 사라졌습니다. 오류는 밖으로 나가야 하므로 `except` 대신 `finally`를 쓰세요.",
            ),
            when=lambda a: a.args[2] and not a.got["error comes out"],
        ),
        Slip(
            "stays off after an error",
            Text(
                "After an error in the block, recording stays off for good. An error skips the lines after `yield`, unless they are under `finally:`.",
                "블록에서 오류가 나면 기록이 꺼진 채로 남습니다. `yield` 다음 줄은 `finally:` 아래에 두어야 오류가 나도 실행됩니다.",
            ),
            when=lambda a: a.args[0] and a.args[2] and not a.got["after"],
            always=True,
        ),
        noticed(
            "inner block forgets",
            "After a block inside another, recording stays off. Each block must keep the old value in a local variable of its own.",
            "블록 안에 블록이 있으면 끝난 뒤에도 기록이 꺼져 있습니다. 원래 값은 블록마다 지역 변수에 따로 보관해야 합니다.",
            lambda a: a.args[0] and a.args[1] > 1 and not a.got["after"],
            always=True,
        ),
        noticed(
            "not switched back",
            "Recording was on before the block, and is off after it. Save the old value before you switch it off, and put it back however the block ends.",
            "블록에 들어가기 전에는 기록이 켜져 있었는데 나온 뒤에는 꺼져 있습니다. 끄기 전에 원래 값을 저장하고, 블록이 어떻게 끝나든 되돌리세요.",
            lambda a: a.args[0] and not a.got["after"],
        ),
    ],
)
def pause_graph(enabled_before, depth, block_raises, block_switches_on):
    return {"inside": [False] * depth, "after": enabled_before, "error comes out": block_raises}


def _try_linear(answer, x, weight, bias):
    from autograder.checks.own_library.contracts import differentiated

    return differentiated("linear_layer", answer, x, weight, bias)


def _differentiated(f, *inputs):
    leaves = [_leaf(each) for each in inputs]
    result = f(*leaves)
    result.sum().backward()
    return shown(result) | {
        "gradients": [x.grad if x.grad is None else x.grad.tolist() for x in leaves]
    }


LEFT_THE_GRAPH = Slip(
    "left the graph",
    Text(
        "The values are right, but the gradients are not. Only your tensors' methods and operators are recorded. A piece called by name, such as `permute_view`, cuts the graph, and so do `numpy()`, `item()` and `tensor(...)`.",
        "값은 맞지만 기울기가 틀립니다. 기록되는 것은 텐서의 메소드와 연산자뿐입니다. `permute_view` 같은 부품을 직접 호출하거나 `numpy()`, `item()`, `tensor(...)`를 거치면 그래프가 끊깁니다.",
    ),
    when=lambda a: _are_close(a.got["values"], a.expected["values"]),
    always=True,
)


def _to_layer(draw):
    n, inputs, outputs = draw.sample((1, 2, 3), 3) if draw.number % 2 else (2, 3, 2)
    layouts = [draw.turn(("permuted", "plain", "stepped", "shifted"))]
    return tuple(
        drawn(draw, each, layouts) for each in ((n, inputs), (outputs, inputs), (outputs,))
    )


@checks.function(
    inputs=_to_layer,
    examples=[
        tuple(map(_flat, ([[1, 0, 2]], ROWS, [0.5, -0.5]))),
        tuple(map(_flat, (ROWS, [[1, 0, 2], [3, 1, 0], [0, 5, 4]], [0.5, -0.5, 1]))),
        tuple(map(_flat, (ROWS, ROWS, [0, 0]))),  # as a bias usually starts
    ],
    driver=_try_linear,
    count=4,
    hints=[
        Text(
            "`x` is `(N, I)` and the result `(N, O)`, so the matrix on the right of `@` must be `(I, O)`.",
            "`x`가 `(N, I)`이고 결과가 `(N, O)`이므로, `@`의 오른쪽 행렬은 `(I, O)`여야 합니다.",
        )
    ],
    slips=[
        LEFT_THE_GRAPH,
        Slip(
            "weight not transposed",
            Text(
                "The sizes do not meet. `weight` has one row for each output, so its shape is `(O, I)`.",
                "맞닿는 크기가 다릅니다. `weight`는 출력마다 행이 하나이므로 shape이 `(O, I)`입니다.",
            ),
            when=lambda a: "cannot be multiplied" in a.error,
        ),
        Slip(
            "no bias",
            Text("The bias has not been added.", "편향을 더하지 않았습니다."),
            gives=lambda *args: _differentiated(lambda x, w, b: F.linear(x, w), *args),
            always=True,
        ),
        foretold(
            "bias inside the sum",
            "The bias is added once for each input. Add it after the sum.",
            "편향을 입력의 개수만큼 더했습니다. 합을 구한 뒤에 한 번만 더하세요.",
            lambda *args: _differentiated(lambda x, w, b: F.linear(x, w, b * x.shape[1]), *args),
        ),
        foretold(
            "square weight not transposed",
            "This `weight` is square, so nothing crashed. It still has one row for each output: transpose it.",
            "이 `weight`는 정사각 행렬이라 오류는 없지만, 여전히 출력마다 행이 하나입니다. 전치하세요.",
            lambda *args: _differentiated(lambda x, w, b: x @ w + b, *args),
        ),
        foretold(
            "weight reshaped",
            "`reshape` keeps the order of the elements, so it does not turn rows into columns. Transpose `weight`.",
            "`reshape`은 원소의 순서를 그대로 두므로 행을 열로 바꾸지 못합니다. `weight`를 전치하세요.",
            lambda *args: _differentiated(lambda x, w, b: x @ w.reshape(w.shape[::-1]) + b, *args),
        ),
    ],
)
def linear_layer(x, weight, bias):
    return _differentiated(F.linear, x, weight, bias)


def _try_sgd(answer, parameters, grads, lr):
    from autograder.checks.own_library.bench import around
    from autograder.checks.own_library.contracts import values_of

    with around("sgd_step", answer) as library:
        # The first is a transposed view, so its storage is not in row-major order.
        held = [
            library.tensor(np.transpose(parameters[0])).t(),
            *map(library.tensor, parameters[1:]),
        ]
        if len(held) == 3 and held[1].shape == held[2].shape:  # two halves of one storage
            held[1:] = (each.detach() for each in library.tensor(parameters[1:]))
        views = [each.detach() for each in held]
        for each, grad in zip(held, grads, strict=True):
            each.requires_grad, each.grad = True, grad and library.tensor(grad)
        if len(held) == 3 and held[2].ndim == 2:  # and here the gradient is the transposed one
            held[2].grad = library.tensor(np.transpose(grads[2])).t()
        answer(list(held), lr)
        is_still_on, library.settings.grad_enabled = library.settings.grad_enabled, False
        answer([], lr)
    return {
        "parameters": [values_of(each) for each in views],
        "grads": [None if each.grad is None else values_of(each.grad) for each in held],
        "still tracked": is_still_on and all(x.requires_grad for x in held),
        "switches recording on": library.settings.grad_enabled,
    }


def _stepped(parameters, grads, lr):
    leaves = [_leaf(each) for each in parameters]
    for leaf, grad in zip(leaves, grads, strict=True):
        leaf.grad = grad and _leaf(grad).detach()
    torch.optim.SGD(leaves, lr=abs(lr), maximize=lr < 0).step()
    return {
        "parameters": [x.tolist() for x in leaves],
        "grads": grads,
        "still tracked": True,
        "switches recording on": False,
    }


def _subtracts_storages(failed):
    """Whether some matrix moved as if it, or its gradient, had the other's layout."""
    (parameters, grads, lr), after = failed.args, failed.got["parameters"]
    return any(
        np.allclose(np.ravel(new, own), np.ravel(old, own) - lr * np.ravel(grad, other))
        for old, grad, new in zip(parameters, grads, after, strict=True)
        for own, other in ("FC", "CF")
        if np.ndim(old) == 2
    )


def _stepped_until_none(parameters, grads, lr):
    used = [None if None in grads[:at] else grad for at, grad in enumerate(grads)]
    return _stepped(parameters, used, lr) | {"grads": grads}


@checks.function(
    inputs=lambda draw: (
        [_numbers(draw, 2, 3), _numbers(draw, 2), _numbers(draw, 2)],
        [_numbers(draw, 2, 3), draw.turn([None, _numbers(draw, 2)]), _numbers(draw, 2)],
        draw.turn((0.5, 0.25)),
    ),
    examples=[
        ([[1.0, 2.0]], [[10.0, -10.0]], 0.1),
        ([[1.0, 2.0], 3.0, ROWS], [[4.0, 2.0], 2.0, ROWS], 0.5),
    ],
    driver=_try_sgd,
    count=3,
    hints=[
        Text(
            "`-=` writes into a tensor's storage. `p = p - ...` makes a new tensor, which the caller never sees.",
            "`-=`는 텐서의 스토리지에 값을 씁니다. `p = p - ...`는 새 텐서를 만들 뿐이어서 호출한 쪽에서는 보이지 않습니다.",
        ),
        Text(
            "The update is no part of the model, so it must not be recorded. You have just repaired the piece for that.",
            "갱신은 모델의 계산이 아니므로 기록하면 안 됩니다. 그럴 때 쓰는 부품을 방금 고쳤습니다.",
        ),
    ],
    slips=[
        Slip(
            "not in place",
            Text(
                "The parameters' storages are as they were. `p = p - ...` makes a new tensor; write into the old one.",
                "파라미터의 스토리지가 그대로입니다. `p = p - ...`는 새 텐서를 만듭니다. 원래 텐서에 값을 쓰세요.",
            ),
            gives=lambda parameters, grads, lr: _stepped(parameters, grads, 0),
            always=True,
        ),
        Slip(
            "uphill",
            Text(
                "That steps along the gradient, which raises the loss. Step against it.",
                "기울기 방향으로 움직이면 손실이 커집니다. 반대 방향으로 움직이세요.",
            ),
            gives=lambda parameters, grads, lr: _stepped(parameters, grads, -lr),
            always=True,
        ),
        Slip(
            "while recording",
            Text(
                "A tensor that requires grad may be written to only inside `with pause_graph():`.",
                "기울기를 추적하는 텐서에는 `with pause_graph():` 안에서만 값을 쓸 수 있습니다.",
            ),
            when=lambda a: "a write is not recorded" in a.error,
        ),
        Slip(
            "grad is None",
            Text(
                "A parameter that the loss did not use has no gradient. Skip it.",
                "손실 계산에 쓰이지 않은 파라미터에는 기울기가 없습니다. 건너뛰세요.",
            ),
            when=lambda a: "NoneType" in a.error and None in a.args[1],
        ),
        Slip(
            "grad changed",
            Text(
                "The step is right, but leave `.grad` as it is. Clearing it is a separate job.",
                "갱신은 맞습니다. 다만 `.grad`는 그대로 두세요. 기울기를 비우는 일은 따로 합니다.",
            ),
            when=lambda a: (
                all(map(_are_close, a.got["parameters"], a.expected["parameters"]))
                and a.got["grads"] != a.expected["grads"]
            ),
        ),
        foretold(
            "no learning rate",
            "The step is the whole gradient. Multiply it by `lr`.",
            "기울기만큼 통째로 움직였습니다. `lr`을 곱하세요.",
            lambda parameters, grads, lr: _stepped(parameters, grads, 1),
        ),
        noticed(
            "storages subtracted",
            "It works for vectors, but not for this matrix, which is a transposed view or has one for its gradient. Subtract the tensors, not their storages.",
            "벡터에서는 맞지만 이 행렬에서는 틀립니다. 행렬이나 그 기울기가 전치된 뷰이기 때문입니다. 스토리지끼리가 아니라 텐서끼리 빼세요.",
            _subtracts_storages,
        ),
        noticed(
            "switch not put back",
            "The step is right, but `settings.grad_enabled` is not as it was before the call. `pause_graph` puts it back for you.",
            "갱신은 맞지만 `settings.grad_enabled`가 호출하기 전과 달라졌습니다. `pause_graph`를 쓰면 원래대로 돌아옵니다.",
            lambda a: a.got["switches recording on"],
        ),
        foretold(
            "stops at None",
            "The parameters after one with no gradient have not moved. Skip only that one, with `continue`.",
            "기울기가 없는 파라미터에서 멈춰서 그 뒤의 파라미터가 갱신되지 않았습니다. `continue`로 그 하나만 건너뛰세요.",
            _stepped_until_none,
        ),
    ],
)
def sgd_step(parameters, grads, lr):
    return _stepped(parameters, grads, lr)


def _try_xor(answer, parameters, x, y, lr, with_old_grad):
    from autograder.checks.own_library.bench import milestone
    from autograder.checks.own_library.contracts import values_of

    def trial(library):
        leaves = [library.tensor(each, requires_grad=True) for each in parameters]
        for at in with_old_grad:
            leaves[at].grad = library.ones(leaves[at].shape)
        table, rows = np.hstack([x, y]).ravel(), len(x)  # x and y are its columns
        views = [library.Tensor(table, (rows, n), (3, 1), at) for n, at in ((2, 0), (1, 2))]
        returned = answer(list(leaves), *views, lr)
        return {"returned": returned, "parameters": list(map(values_of, leaves))}

    return milestone("xor_step", answer, trial)


def _network(draw, inputs, outputs):
    shapes = (3, inputs), (3,), (outputs, 3), (outputs,)
    # Never a multiple of a quarter, so that no hidden unit sits on the kink of ReLU.
    return [
        (np.array(_numbers(draw, *each)) / 2 + draw.uniform(0.01, 0.1)).round(3).tolist()
        for each in shapes
    ]


def _fitted(parameters, batches, lr, bend, loss_of, clears=True, with_old_grad=(0, 1, 2)):
    """The losses and the parameters. Some start with a stale gradient of ones, as in the check."""
    leaves, losses = [_leaf(each) for each in parameters], []
    for at in with_old_grad:
        leaves[at].grad = torch.ones_like(leaves[at])
    optimizer = torch.optim.SGD(leaves, lr=lr)
    for number, batch in enumerate(batches):
        if {"once": number == 0, "after": number > 0}.get(clears, clears):
            optimizer.zero_grad()
        x, y = (_leaf(each).detach() for each in batch)
        losses.append(loss_of(F.linear(bend(F.linear(x, *leaves[:2])), *leaves[2:]), y))
        losses[-1].backward()
        optimizer.step()
    return [loss.item() for loss in losses], [leaf.tolist() for leaf in leaves]


def _xor(parameters, x, y, lr, with_old_grad, bend=torch.tanh, loss_of=F.mse_loss, clears=True):
    (loss,), after = _fitted(parameters, [(x, y)], lr, bend, loss_of, clears, with_old_grad)
    return {"returned": loss, "parameters": after}


_STALE = Text(
    "The old gradients were added to the new ones. Set each `.grad` to None before every `backward()`.",
    "예전 기울기가 새 기울기에 더해졌습니다. `backward()`를 호출하기 전에 매번 `.grad`를 모두 None으로 만드세요.",
)


def _only_last_layer_moved(attempt):
    before, after = attempt.args[0], attempt.got["parameters"]
    return list(map(_are_close, before, after)) == [True, True, False, False]


FIRST_LAYER_STILL = noticed(
    "first layer still",
    "Only the second layer has moved. Update all four parameters, and do not cut the graph between the layers with `numpy()` or `tensor(...)`.",
    "둘째 계층만 갱신되었습니다. 파라미터 넷을 모두 갱신하고, 계층 사이에서 `numpy()`나 `tensor(...)`로 그래프를 끊지 마세요.",
    _only_last_layer_moved,
    always=True,
)
LOSS_AS_TENSOR = Slip(
    "loss as a tensor",
    Text(
        "A loss is returned as a tensor, which keeps its whole graph alive. `item()` gives the number.",
        "손실을 텐서로 반환하면 그래프 전체가 메모리에 남습니다. `item()`으로 수만 꺼내세요.",
    ),
    when=lambda a: "Tensor" in repr(a.got["returned"]),
)


@checks.function(
    inputs=lambda draw: (
        _network(draw, 2, 1),
        _numbers(draw, rows := draw.turn((3, 2)), 2),
        _numbers(draw, rows, 1),
        draw.turn((0.25, 0.5)),
        draw.turn(((0, 1, 2), (1, 2, 3))),
    ),
    driver=_try_xor,
    count=2,
    hints=[
        Text(
            "Five things happen: clear the gradients, compute the loss, `backward()`, update, and return the number.",
            "할 일은 다섯입니다. 기울기를 비우고, 손실을 계산하고, `backward()`를 호출하고, 갱신하고, 손실값을 반환합니다.",
        ),
        Text(
            "`w1, b1, w2, b2 = parameters` unpacks the list. Your tensors have `.tanh()`, `**` and `.mean()`.",
            "`w1, b1, w2, b2 = parameters`로 리스트를 풀 수 있습니다. 직접 만든 텐서에도 `.tanh()`, `**`, `.mean()`이 있습니다.",
        ),
    ],
    slips=[
        LOSS_AS_TENSOR,
        Slip("stale gradients", _STALE, gives=lambda *args: _xor(*args, clears=False), always=True),
        Slip(
            "no tanh",
            Text(
                "Two linear layers in a row are one linear layer. The `tanh` between them is missing.",
                "선형 계층 둘을 바로 이으면 선형 계층 하나와 같습니다. 그 사이의 `tanh`가 빠졌습니다.",
            ),
            gives=lambda *args: _xor(*args, bend=torch.clone),
            always=True,
        ),
        Slip(
            "summed",
            Text(
                "The squared errors are summed. Take their mean.",
                "오차의 제곱을 더하기만 했습니다. 평균을 내세요.",
            ),
            gives=lambda *args: _xor(*args, loss_of=lambda a, b: F.mse_loss(a, b) * len(b)),
            always=True,
        ),
        foretold(
            "no update",
            "The loss is right, but the parameters have not moved. The update must come after `backward()`, and before the gradients are cleared.",
            "손실은 맞지만 파라미터가 그대로입니다. 갱신은 `backward()`를 호출한 뒤, 기울기를 비우기 전에 해야 합니다.",
            lambda parameters, x, y, lr, old: _xor(parameters, x, y, 0, old),
        ),
        foretold(
            "tanh on the output",
            "The output goes into the loss as it is. Use `tanh` only between the layers.",
            "출력은 그대로 손실에 넣습니다. `tanh`는 계층 사이에만 쓰세요.",
            lambda *args: _xor(*args, loss_of=lambda a, b: F.mse_loss(a.tanh(), b)),
        ),
        FIRST_LAYER_STILL,
        noticed(
            "wrong loss",
            "The loss that you return is not that of the network as it came. Compare your forward pass with the task: two layers, one `tanh` between them, and then the plain mean of the squared differences.",
            "반환한 손실이 갱신 전 신경망의 손실과 다릅니다. 순전파를 문제와 비교해 보세요. 계층은 둘이고, `tanh`는 그 사이에 한 번만 들어가며, 손실은 차이의 제곱을 그대로 평균한 값입니다.",
            lambda a: not _are_close(a.got["returned"], a.expected["returned"]),
        ),
    ],
)
def xor_step(parameters, x, y, lr, with_old_grad):
    return _xor(parameters, x, y, lr, with_old_grad)


def _try_loss(answer, scores, targets):
    from autograder.checks.own_library.contracts import differentiated

    return differentiated("softmax_loss", answer, scores, constants=[targets])


def _one_hot(draw, rows, classes):
    return np.eye(classes)[draw.choices(range(classes), k=rows)].tolist()


def _to_score(draw):
    shape = draw.turn([(2, 3), (4, 3), (1, 2), (3, 5)])
    return drawn(draw, shape, WRITABLE), _one_hot(draw, *shape)


def _lines_up_by_column(attempt):
    """Whether the loss is that of a square batch whose sums, and perhaps maxima, lost their dimension."""
    scores, targets = map(array_of, attempt.args)
    shifted = (scores - scores.max(1, keepdims=kept) for kept in (True, False))
    with np.errstate(all="ignore"):
        losses = [-(targets * (z - np.log(np.exp(z).sum(1)))).sum(1).mean() for z in shifted]
    return np.isclose(losses, attempt.got["values"]).any()


def _loss_without_log(scores, targets):
    def loss(x):
        z = x - x.amax(1, keepdim=True)
        return (z.exp().sum(1) - (z * _leaf(targets).detach()).sum(1)).mean()

    return _differentiated(loss, scores)


def _loss(scores, targets, times=1):
    return _differentiated(lambda x: F.cross_entropy(x, _leaf(targets).detach()) * times, scores)


@checks.function(
    inputs=_to_score,
    examples=[
        ([[0.0, 0.0], [1.0, 3.0]], [[1.0, 0.0], [0.0, 1.0]]),
        (
            [[1000.0, 0.0, 1.0], [-1000.0, -1001.0, -999.0], [0.0, 1.0, 2.0]],
            np.eye(3)[[1, 0, 2]].tolist(),
        ),
        (
            [[-1000.0, 1000.0, -1000.0], [-1000.0, -1000.0, 1000.0], [0.0, 1.0, 2.0]],
            np.eye(3)[[1, 0, 2]].tolist(),
        ),
        ([[-1000.0, -999.0]], [[1.0, 0.0]]),
    ],
    driver=_try_loss,
    count=4,
    hints=[
        Text(
            "Keep the dimension in `amax` and in the first `sum`, so that each row's number broadcasts along its own row.",
            "`amax`와 첫 번째 `sum`에서는 차원을 남기세요. 그래야 행마다 구한 값이 자기 행에 브로드캐스팅됩니다.",
        ),
        Text(
            "Multiplying by `targets` keeps one term in each row. Then average over the rows, not over all the elements.",
            "`targets`를 곱하면 행마다 항이 하나만 남습니다. 평균은 원소 전체가 아니라 행에 대해 내세요.",
        ),
    ],
    slips=[
        Slip(
            "overflow",
            Text(
                "An `exp` became infinite, or a `log` met 0. Subtract each row's own largest score, and take the log of the sum only.",
                "`exp`가 무한대가 되었거나 `log`에 0이 들어갔습니다. 행마다 그 행의 최댓값을 빼고, 로그는 합에만 취하세요.",
            ),
            when=lambda a: not np.isfinite(a.got["values"]).all(),
        ),
        Slip(
            "sign",
            Text(
                "The sign is wrong. A log of a probability is negative, and the loss is minus that.",
                "부호가 반대입니다. 확률의 로그는 음수이고, 손실은 여기에 마이너스를 붙인 값입니다.",
            ),
            gives=lambda scores, targets: _loss(scores, targets, -1),
            always=True,
        ),
        Slip(
            "summed",
            Text(
                "The rows' losses are summed. Take their mean.",
                "행별 손실을 더하기만 했습니다. 평균을 내세요.",
            ),
            gives=lambda scores, targets: _loss(scores, targets, len(targets)),
            always=True,
        ),
        Slip(
            "mean of all elements",
            Text(
                "That divides by `N * C`. Sum along each row first, and average the rows.",
                "`N * C`로 나누었습니다. 먼저 행마다 더한 뒤 행에 대해 평균을 내세요.",
            ),
            gives=lambda scores, targets: _loss(scores, targets, 1 / len(targets[0])),
            always=True,
        ),
        LEFT_THE_GRAPH,
        noticed(
            "no keepdim",
            "A number for each row does not line up with the rows. Reduce with `keepdim=True`.",
            "행마다 구한 값이 자기 행과 맞춰지지 않습니다. `keepdim=True`로 축소하세요.",
            lambda a: "could not be broadcast" in a.error or _lines_up_by_column(a),
            always=True,
        ),
        foretold(
            "along the columns",
            "The softmax runs down the columns. Each row is one sample, so take the largest score and the sum along dimension 1.",
            "소프트맥스를 열마다 계산했습니다. 행 하나가 샘플 하나이므로 최댓값과 합은 1번 차원을 따라 구하세요.",
            lambda scores, targets: _differentiated(
                lambda x: -(_leaf(targets).detach() * x.log_softmax(0)).sum(1).mean(), scores
            ),
        ),
        foretold(
            "no log",
            "The sum of the exponentials is subtracted as it is. Take its `log` first.",
            "`exp`의 합을 그대로 뺐습니다. 합에 먼저 `log`를 취하세요.",
            _loss_without_log,
        ),
    ],
)
def softmax_loss(scores, targets):
    return _loss(scores, targets)


def _try_epoch(answer, parameters, images, targets, batch_size, lr):
    from autograder.checks.own_library.contracts import trained

    return trained("digits_epoch", answer, parameters, images, targets, batch_size, lr)


def _epoch(parameters, images, targets, size, lr, bend=torch.relu, clears=True, last=torch.clone):
    images, starts = array_of(images), range(0, len(targets), size)
    batches = [(images[at : at + size], targets[at : at + size]) for at in starts]
    losses, after = _fitted(
        parameters, batches, lr, bend, lambda x, y: F.cross_entropy(last(x), y), clears
    )
    return {"returned": losses, "parameters": after}


def _losses(attempt):
    return attempt.got["returned"], attempt.expected["returned"]


def _drops_the_last_batch(attempt):
    rows, size = len(attempt.args[2]), attempt.args[3]
    if rows % size == 0:
        return False
    if rows < size:
        return "never calls `backward()`" in attempt.error
    return _are_close(attempt.got["returned"], attempt.expected["returned"][:-1])


def _to_train(draw):
    size, rows, lr = draw.turn([(3, 7, 0.5), (3, 3, 0.5), (5, 2, 0.25)])
    images = _flat(np.transpose(_numbers(draw, rows, 2))) | {
        "shape": (rows, 2),
        "strides": (1, rows),
    }
    return _network(draw, 2, 2), images, _one_hot(draw, rows, 2), size, lr


@checks.function(
    inputs=_to_train,
    driver=_try_epoch,
    count=3,
    hints=[
        Text(
            "`range(0, len(images), batch_size)` gives the first row of each batch. A slice may run past the end.",
            "`range(0, len(images), batch_size)`로 각 배치의 첫 행을 구할 수 있습니다. 슬라이스는 끝을 넘어가도 됩니다.",
        ),
        Text(
            "The body of the loop is your XOR step, with another activation and another loss.",
            "반복문의 몸통은 XOR에서 만든 스텝과 같습니다. 활성화 함수와 손실만 다릅니다.",
        ),
    ],
    slips=[
        LOSS_AS_TENSOR,
        Slip(
            "stale gradients", _STALE, gives=lambda *args: _epoch(*args, clears=False), always=True
        ),
        foretold(
            "cleared once",
            "The gradients are cleared only before the first batch, so each batch adds to those before it. Clear them inside the loop.",
            "첫 배치 전에만 기울기를 비워서, 각 배치의 기울기가 앞 배치들의 기울기에 누적됩니다. 반복문 안에서 비우세요.",
            lambda *args: _epoch(*args, clears="once"),
        ),
        foretold(
            "cleared too late",
            "The gradients are cleared after each step, so the old ones that the parameters came with count in the first batch. Clear them before `backward()`.",
            "갱신한 뒤에 기울기를 비우고 있어서, 파라미터에 남아 있던 예전 기울기가 첫 배치에 더해집니다. `backward()` 전에 비우세요.",
            lambda *args: _epoch(*args, clears="after"),
        ),
        Slip(
            "last batch dropped",
            Text("The last, smaller batch is missing.", "크기가 작은 마지막 배치가 빠졌습니다."),
            when=_drops_the_last_batch,
            always=True,
        ),
        Slip(
            "tanh",
            Text(
                "This network uses `relu` between its layers, not `tanh`.",
                "이 신경망은 계층 사이에 `tanh`가 아니라 `relu`를 씁니다.",
            ),
            gives=lambda *args: _epoch(*args, bend=torch.tanh),
            always=True,
        ),
        foretold(
            "no relu",
            "Two linear layers in a row are one linear layer. The `relu` between them is missing.",
            "선형 계층 둘을 바로 이으면 선형 계층 하나와 같습니다. 그 사이의 `relu`가 빠졌습니다.",
            lambda *args: _epoch(*args, bend=torch.clone),
        ),
        foretold(
            "relu on the scores",
            "The scores go into the loss as they are. Use `relu` only between the layers.",
            "점수는 그대로 손실에 넣습니다. `relu`는 계층 사이에만 쓰세요.",
            lambda *args: _epoch(*args, last=torch.relu),
        ),
        noticed(
            "not one loss per batch",
            "Return a list with one loss for each batch, after the loop has gone through all the rows.",
            "모든 행을 다 돈 뒤에, 배치마다 손실이 하나씩 든 리스트를 반환하세요.",
            lambda a: np.shape(_losses(a)[0]) != np.shape(_losses(a)[1]),
        ),
        FIRST_LAYER_STILL,
        noticed(
            "wrong first loss",
            "Even the first loss is wrong, and it comes before any update. Check which rows go into the batch, and then the forward pass.",
            "갱신하기 전에 구하는 첫 손실부터 틀립니다. 배치에 어느 행이 들어가는지 확인하고, 순전파도 살펴보세요.",
            lambda a: not _are_close(*(each[0] for each in _losses(a))),
        ),
        noticed(
            "wrong after the first loss",
            "The first loss is right, but not what follows. Inside the loop, each batch must take the next rows, clear the gradients, call `backward()` and update.",
            "첫 손실은 맞지만 그다음부터 틀립니다. 다음 행 가져오기, 기울기 비우기, `backward()`, 갱신을 모두 반복문 안에서 배치마다 해야 합니다.",
            lambda a: _are_close(*(each[0] for each in _losses(a))),
            always=True,
        ),
    ],
)
def digits_epoch(parameters, images, targets, batch_size, lr):
    return _epoch(parameters, images, targets, batch_size, lr)
