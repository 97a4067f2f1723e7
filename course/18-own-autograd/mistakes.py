"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""

from pathlib import Path

from autograder.checks.own_library.parts import MILESTONES, STEPS
from autograder.course.authoring.source import read_lesson

_MODEL = {
    b.key: b.code for b in read_lesson(Path(__file__).with_name("lesson.md")) if b.key in STEPS
}
_PIECES = "\n".join(code for name, code in _MODEL.items() if name not in MILESTONES)

BEFORE = {name: _PIECES for name in _MODEL if name in MILESTONES}
"""The code that must have run before an answer: a milestone needs the lesson's pieces."""


def _record(
    when="settings.grad_enabled and True in [x.requires_grad for x in node.inputs]",
    flag="True",
    end="return result",
):
    return f"def record_step(result, node):\n if {when}: result.grad_fn, result.requires_grad = node, {flag}\n {end}"


def _order(
    skip="x in out or not x.requires_grad",
    inputs="x.grad_fn.inputs if x.grad_fn else ()",
    before="pass",
    after="out.insert(0, x)",
):
    return (
        f"def graph_order(root, out=None):\n x, out = root, [] if out is None else out\n if {skip}: return out\n"
        f" {before}\n for each in {inputs}: graph_order(each, out)\n {after}\n return out"
    )


def _backward(
    leaf="x.grad = g + (0 if x.grad is None else x.grad)",
    send="sums[id(t)] = sums.get(id(t), 0) + s",
    inner="pass",
):
    return (
        "def run_backward(root):\n sums = {id(root): tensor(1)}\n for x in graph_order(root):\n  g = sums.pop(id(x))\n"
        f"  if x.grad_fn:\n   {inner}\n   for t, s in x.grad_fn.shares(g):\n    {send}\n  else: {leaf}"
    )


def _slope(leaf="tensor(point).requires_grad_()", result="list(x.grad.numpy())", before=_PIECES):
    return f"{before}\ndef slope_at(f, point):\n x = {leaf}\n run_backward(f(x)) if x.requires_grad else f(x).backward()\n return {result}"


def _sum(result):
    return (
        "def sum_to_shape(grad, shape):\n extra = grad.ndim - len(shape)\n"
        f" dims = [d for d in range(grad.ndim) if d < extra or shape[d - extra] == 1]\n return {result}"
    )


def _slice(write, result="out"):
    return f"def slice_rule(grad, shape, dim, start, stop, step):\n out = tensor(np.zeros(shape))\n {write}\n return {result}"


def _pause(*lines):
    head = "import contextlib\n@contextlib.contextmanager\ndef pause_graph():"
    return "\n ".join([head, "old, settings.grad_enabled = settings.grad_enabled, False", *lines])


def _sgd(update, block="with pause_graph():", when="p.grad is not None"):
    return (
        f"def sgd_step(parameters, lr):\n {block}\n  for p in parameters:\n   if {when}: {update}"
    )


def _xor(
    clear="p.grad = None",
    bend=".tanh()",
    total="sum() / len(y)",
    result="loss.item()",
    before=_PIECES,
):
    return (
        f"{before}\ndef xor_step(ps, x, y, lr):\n d = (x @ ps[0].T + ps[1]){bend} @ ps[2].T + ps[3] - y\n loss = (d * d).{total}\n"
        f" for p in ps: {clear}\n loss.backward()\n sgd_step(ps, lr)\n return {result}"
    )


def _loss(result, shift="scores.max(1, keepdim=True).values.detach()"):
    return f"def softmax_loss(scores, t):\n z = scores - {shift}\n each = z.exp().sum(1).log() - (z * t).sum(1)\n return {result}"


def _epoch(
    clear="p.grad = None", count="-(-len(x) // n)", bend="relu", kept="loss.item()", broken=""
):
    return (
        f"{_PIECES}\n{broken}\ndef digits_epoch(ps, x, y, n, lr):\n out = []\n for i in range({count}):\n  for p in ps: {clear}\n"
        f"  h = linear_layer(x[i * n:i * n + n], *ps[:2]).{bend}()\n  loss = softmax_loss(linear_layer(h, *ps[2:]), y[i * n:i * n + n])\n"
        f"  loss.backward()\n  sgd_step(ps, lr)\n  out.append({kept})\n return out"
    )


WRONG = {
    "record_step": [
        ("value", _record(end=""), "result not returned"),
        (
            "value",
            _record("settings.grad_enabled and all(x.requires_grad for x in node.inputs)"),
            "all inputs",
        ),
        ("value", _record("any(x.requires_grad for x in node.inputs)"), "switch ignored"),
        ("value", _record(flag="False"), "flag not passed on"),
    ],
    "product_rule": [
        ("value", "def product_rule(grad, a, b): return grad * a, grad * b", "own factor"),
        ("value", "def product_rule(grad, a, b): return b, a", "grad unused"),
        ("error", "def product_rule(grad, a, b): return grad * b + grad * a"),
    ],
    "predict_two_paths": [
        ("value", "predict_two_paths = {'gradient of b': 3, 'gradient of a': 27}")
    ],
    "graph_order": [
        ("error", _order(inputs="x.grad_fn.inputs"), "a leaf has no node"),
        ("value", _order(skip="not x.requires_grad"), "listed twice"),
        ("value", _order(skip="x in out"), "constant listed"),
        ("value", _order(skip="x in out or not x.grad_fn"), "leaves left out"),
        ("value", _order(after="out.append(x)"), "inputs first"),
        ("value", _order(before="out.append(x)", after="pass"), "listed when first met"),
    ],
    "run_backward": [
        (
            "value",
            _backward(send="if id(t) in sums: sums[id(t)] += s\n    else: sums[id(t)] = s"),
            "added in place",
        ),
        (
            "value",
            "def run_backward(x, g=None):\n g = tensor(1.0) if g is None else g\n"
            " if not x.grad_fn: x.grad = g if x.grad is None else x.grad + g\n"
            " else:\n  for t, s in x.grad_fn.shares(g): run_backward(t, s)",
            "path by path",
        ),
        ("value", _backward(inner="x.grad = g"), "grad on every tensor"),
        ("value", _backward(leaf="x.grad = g"), "grad replaced"),
        ("value", _backward(send="sums[id(t)] = s"), "shares not added"),
        ("error", _backward(leaf="x.grad = x.grad + g"), "added to None"),
    ],
    "slope_at": [
        ("rule", _slope(before="")),
        ("error", _slope(leaf="tensor(point)"), "not tracked"),
        ("type", _slope(result="x.grad"), "a tensor"),
        (
            "error",
            f"{_PIECES}\ndef slope_at(f, p): return [(f(tensor(p + h)) - f(tensor(p - h))).item() / 2e-6 for h in np.eye(len(p)) * 1e-6]",
        ),
    ],
    "sum_to_shape": [
        ("value", _sum("grad.mean(dims).reshape(shape)"), "mean"),
        ("value", _sum("grad.sum(range(extra))"), "size 1 not summed"),
        ("value", _sum("grad.sum(dims)"), "dimensions of size 1"),
    ],
    "permute_rule": [
        ("value", "def permute_rule(grad, dims): return grad.permute(dims)", "permuted again"),
        ("value", "def permute_rule(grad, dims): return grad.permute(dims[::-1])", "dims reversed"),
        (
            "value",
            "def permute_rule(grad, dims): return grad.reshape([grad.shape[d] for d in np.argsort(dims)])",
            "reshaped",
        ),
    ],
    "slice_rule": [
        ("value", _slice("pass", "grad"), "shape of the slice"),
        (
            "value",
            _slice("part = slice_view(out, dim, start, stop, step); part = grad"),
            "nothing written",
        ),
        ("error", _slice("out[start:stop:step] = grad"), "first dimension only"),
    ],
    "matmul_rule": [
        ("value", "def matmul_rule(grad, a, b): return a.mT @ grad, grad @ b.mT", "swapped"),
        ("error", "def matmul_rule(grad, a, b): return grad @ b.T, a.T @ grad", "matrices only"),
        ("error", "def matmul_rule(grad, a, b): return grad @ b, a @ grad", "sizes do not meet"),
    ],
    "pause_graph": [
        (
            "value",
            _pause("try: yield", "finally: settings.grad_enabled = True"),
            "always switched on",
        ),
        (
            "value",
            _pause("try: yield", "except Exception: pass", "settings.grad_enabled = old"),
            "error swallowed",
        ),
        ("value", _pause("yield", "settings.grad_enabled = old"), "stays off after an error"),
    ],
    "linear_layer": [
        (
            "type",
            "def linear_layer(x, w, b): return tensor(x.numpy() @ w.numpy().T + b.numpy())",
            "left the graph",
        ),
        ("error", "def linear_layer(x, w, b): return x @ w + b", "weight not transposed"),
        ("value", "def linear_layer(x, w, b): return x @ w.T", "no bias"),
    ],
    "sgd_step": [
        ("value", _sgd("p = p - lr * p.grad"), "not in place"),
        ("value", _sgd("p += lr * p.grad"), "uphill"),
        ("error", _sgd("p -= lr * p.grad", block="if True:"), "while recording"),
        ("error", _sgd("p -= lr * p.grad", when="True"), "grad is None"),
        ("type", _sgd("p -= lr * p.grad; p.grad = None"), "grad changed"),
    ],
    "xor_step": [
        ("rule", _xor(before=f"{_PIECES}\n{_sgd('p += lr * p.grad')}")),
        ("type", _xor(result="loss"), "loss as a tensor"),
        ("value", _xor(clear="pass"), "stale gradients"),
        ("value", _xor(bend=""), "no tanh"),
        ("value", _xor(total="sum()"), "summed"),
    ],
    "softmax_loss": [
        ("value", _loss("each.mean()", shift="0"), "overflow"),
        ("value", _loss("each.mean()", shift="scores.amax()"), "overflow"),
        ("value", _loss("-each.mean()"), "sign"),
        ("value", _loss("each.sum()"), "summed"),
        ("value", _loss("each.sum() / t.numel()"), "mean of all elements"),
        ("error", _loss("each.mean()", shift="scores.amax(1, keepdims=True)"), "NumPy keyword"),
        ("type", _loss("tensor(each.mean().item())"), "left the graph"),
    ],
    "digits_epoch": [
        ("rule", _epoch(broken=_loss("each.sum()"))),
        ("type", _epoch(kept="loss"), "loss as a tensor"),
        ("value", _epoch(clear="pass"), "stale gradients"),
        ("error", _epoch(count="len(x) // n"), "last batch dropped"),
        ("value", _epoch(bend="tanh"), "tanh"),
        ("value", _epoch(bend="clone"), "no relu"),
        ("value", _epoch().replace("*ps[2:])", "*ps[2:]).relu()"), "relu on the scores"),
        ("value", _epoch(count="1"), "not one loss per batch"),
        ("value", _epoch(bend="relu().detach"), "first layer still"),
        ("value", _epoch(bend="exp"), "wrong first loss"),
        ("value", _epoch(clear="p.grad = p.grad if i else None"), "cleared once"),
    ],
}

for _name, _failure, _code, _slip in [
    (
        "record_step",
        "value",
        "def record_step(r, n):\n    if settings.grad_enabled:\n        r.requires_grad = True\n        r.grad_fn = n\n    return r",
        "inputs ignored",
    ),
    (
        "record_step",
        "value",
        "def record_step(r, n):\n    if settings.grad_enabled and any((x.requires_grad for x in n.inputs)):\n        r.requires_grad = True\n    return r",
        "node not kept",
    ),
    (
        "record_step",
        "value",
        "def record_step(r, n):\n    if settings.grad_enabled and n.inputs[0].requires_grad:\n        r.requires_grad = True\n        r.grad_fn = n\n    return r",
        "all inputs",
    ),
    ("product_rule", "value", "def product_rule(g, a, b):\n    return (g, g)", "rule of a sum"),
    (
        "graph_order",
        "value",
        "def graph_order(r):\n    o = [r]\n    for x in o:\n        if x.grad_fn:\n            o += [t for t in x.grad_fn.inputs if t.requires_grad and t not in o]\n    return o",
        "listed twice",
    ),
    (
        "graph_order",
        "value",
        "def graph_order(r, seen=set(), o=[]):\n    if r.requires_grad and r not in seen:\n        seen.add(r)\n        for t in r.grad_fn.inputs if r.grad_fn else []:\n            graph_order(t)\n        o.insert(0, r)\n    return o",
        "not of this graph",
    ),
    (
        "run_backward",
        "error",
        "def run_backward(r):\n    g = {r: tensor(1.0)}\n    for x in graph_order(r)[::-1]:\n        if x.grad_fn:\n            for t, s in x.grad_fn.shares(g[x]):\n                g[t] = g.get(t, 0) + s\n        else:\n            x.grad = g[x]",
        "no total yet",
    ),
    (
        "run_backward",
        "error",
        "def run_backward(r):\n    g = {r: tensor(1.0)}\n    for x in graph_order(r):\n        for t, s in x.grad_fn.shares(g[x]):\n            g[t] = g.get(t, 0) + s",
        "a leaf has no node",
    ),
    (
        "slope_at",
        "error",
        "def slope_at(f, p):\n    x = tensor(p, requires_grad=True)\n    y = f(x)\n    y.backward()\n    return y.grad.tolist()",
        "no grad there",
    ),
    (
        "sum_to_shape",
        "value",
        "def sum_to_shape(g, shape):\n    for d, n in enumerate(shape):\n        if n == 1:\n            g = g.sum(d, keepdim=True)\n    return g",
        "not lined up",
    ),
    ("permute_rule", "value", "def permute_rule(g, dims):\n    return g", "not permuted"),
    (
        "slice_rule",
        "value",
        "def slice_rule(g, shape, dim, a, b, c):\n    z = tensor(np.zeros(shape))\n    v = slice_view(z, dim, a, b, c)\n    v[...] = g\n    return v",
        "shape of the slice",
    ),
    (
        "slice_rule",
        "value",
        "def slice_rule(g, shape, dim, a, b, c):\n    z = tensor(np.zeros(shape))\n    slice_view(z, dim, a, b, c)[...] = 1\n    return z",
        "grad unused",
    ),
    ("matmul_rule", "error", "def matmul_rule(g, a, b):\n    return (g * b, g * a)", "elementwise"),
    (
        "sgd_step",
        "value",
        "def sgd_step(ps, lr):\n    with pause_graph():\n        for p in ps:\n            if p.grad is not None:\n                p -= p.grad",
        "no learning rate",
    ),
    (
        "sgd_step",
        "value",
        "def sgd_step(ps, lr):\n    for p in ps:\n        if p.grad is not None:\n            p.storage -= lr * p.grad.storage",
        "storages subtracted",
    ),
    (
        "xor_step",
        "value",
        "def xor_step(ps, x, y, lr):\n    for p in ps:\n        p.grad = None\n    l = ((linear_layer(linear_layer(x, *ps[:2]).tanh(), *ps[2:]) - y) ** 2).mean()\n    l.backward()\n    return l.item()",
        "no update",
    ),
    (
        "xor_step",
        "value",
        "def xor_step(ps, x, y, lr):\n    l = ((linear_layer(linear_layer(x, *ps[:2]).tanh(), *ps[2:]) - y) ** 2).mean()\n    l.backward()\n    sgd_step(ps, lr)\n    for p in ps:\n        p.grad = None\n    return l.item()",
        "stale gradients",
    ),
    (
        "softmax_loss",
        "value",
        "def softmax_loss(s, t):\n    return -(t * s.softmax(1).log()).sum(1).mean()",
        "overflow",
    ),
    (
        "softmax_loss",
        "error",
        "def softmax_loss(s, t):\n    z = s - s.amax(1)\n    return -(t * (z - z.exp().sum(1).log())).sum(1).mean()",
        "no keepdim",
    ),
    (
        "softmax_loss",
        "value",
        "def softmax_loss(s, t):\n    z = s - s.amax(1, keepdim=True)\n    return -(t * (z - z.exp().sum(1, keepdim=True).log())).sum(1)",
        "wrong shape",
    ),
    ("run_backward", "value", "def run_backward(r):\n    graph_order(r)", "no leaf got a grad"),
    (
        "slice_rule",
        "value",
        "def slice_rule(g, shape, dim, a, b, c):\n    return tensor(np.zeros(np.prod(shape) + 1))",
        "wrong shape",
    ),
    (
        "record_step",
        "value",
        "def record_step(r, n):\n    if settings.grad_enabled or any((x.requires_grad for x in n.inputs)):\n        r.requires_grad = True\n        r.grad_fn = n\n    return r",
        "either condition",
    ),
    (
        "run_backward",
        "error",
        "def run_backward(r):\n    g = {r: tensor(1.0)}\n    for x in graph_order(r):\n        if x.grad_fn:\n            for t, s in zip(x.grad_fn.inputs, x.grad_fn.shares(g[x])):\n                g[t] = g.get(t, 0) + s\n        else:\n            x.grad = g[x]",
        "pairs not unpacked",
    ),
    (
        "run_backward",
        "value",
        "def run_backward(r):\n    g = {r: r.detach()}\n    for x in graph_order(r):\n        if x.grad_fn:\n            for t, s in x.grad_fn.shares(g[x]):\n                g[t] = g.get(t, 0) + s\n        else:\n            x.grad = g[x] if x.grad is None else x.grad + g[x]",
        "wrong start",
    ),
    (
        "slope_at",
        "type",
        "def slope_at(f, p):\n    x = tensor(p, requires_grad=True)\n    return f(x).backward()",
        "nothing returned",
    ),
    ("sum_to_shape", "error", "def sum_to_shape(g, s):\n    return g.reshape(s)", "too many left"),
    (
        "slice_rule",
        "error",
        "def slice_rule(g, s, d, a, b, c):\n    z = tensor(np.zeros(s))\n    slice_view(z, d, a, b, 1).copy_(g)\n    return z",
        "other slice",
    ),
    (
        "xor_step",
        "value",
        "def xor_step(ps, x, y, lr):\n    for p in ps:\n        p.grad = None\n    l = ((linear_layer(linear_layer(x, *ps[:2]).tanh(), *ps[2:]).tanh() - y) ** 2).mean()\n    l.backward()\n    sgd_step(ps, lr)\n    return l.item()",
        "tanh on the output",
    ),
    (
        "record_step",
        "value",
        "def record_step(result, node):\n    n = len([t for t in node.inputs if t.requires_grad])\n    if settings.grad_enabled and n > 0:\n        result.requires_grad = True\n        result.grad_fn = node.name\n    return result",
        "not the node",
    ),
    (
        "run_backward",
        "value",
        "def run_backward(root):\n    box = {root: [tensor(1.0)]}\n    for t in graph_order(root):\n        g = sum(box[t][1:], box[t][0])\n        if t.grad_fn is None:\n            if t.grad is None: t.grad = g\n            else: t.grad += g\n        else:\n            for i, s in t.grad_fn.shares(g):\n                box.setdefault(i, []).append(s)",
        "added in place",
    ),
    (
        "sum_to_shape",
        "value",
        "def sum_to_shape(grad, shape):\n    while len(grad.shape) > len(shape):\n        grad = grad.sum(0)\n    for d, n in enumerate(shape):\n        if n == 1:\n            grad = grad.sum(d, keepdim=True)\n            break\n    return grad",
        "wrong shape",
    ),
    (
        "sum_to_shape",
        "error",
        "def sum_to_shape(grad, shape):\n    while len(grad.shape) > len(shape):\n        grad = grad.sum(0)\n    for d, n in enumerate(shape):\n        if n == 1:\n            grad = grad.sum(d, keepdims=True)\n    return grad",
        "NumPy keyword",
    ),
    (
        "slice_rule",
        "value",
        "def slice_rule(grad, shape, dim, start, stop, step):\n    out = tensor(np.ones(shape))\n    out[(slice(None),) * dim + (slice(start, stop, step),)] = grad\n    return out",
        "skipped slots not zero",
    ),
    (
        "matmul_rule",
        "value",
        "def matmul_rule(grad, a, b):\n    return grad @ b.transpose(-1, -2), grad.transpose(-1, -2) @ a",
        "share transposed",
    ),
    (
        "pause_graph",
        "value",
        "from contextlib import contextmanager\n@contextmanager\ndef pause_graph():\n    global old\n    old = settings.grad_enabled\n    settings.grad_enabled = False\n    try:\n        yield\n    finally:\n        settings.grad_enabled = old",
        "inner block forgets",
    ),
    (
        "pause_graph",
        "value",
        "from contextlib import contextmanager\n@contextmanager\ndef pause_graph():\n    settings.grad_enabled = False\n    old = settings.grad_enabled\n    try:\n        yield\n    finally:\n        settings.grad_enabled = old",
        "not switched back",
    ),
    (
        "linear_layer",
        "value",
        "def linear_layer(x, weight, bias):\n    return x @ weight.reshape(weight.shape[::-1]) + bias",
        "weight reshaped",
    ),
    (
        "sgd_step",
        "value",
        "def sgd_step(parameters, lr):\n    with pause_graph():\n        for p in parameters:\n            if p.grad is None: return\n            p -= lr * p.grad",
        "stops at None",
    ),
    (
        "xor_step",
        "value",
        "def xor_step(parameters, x, y, lr):\n    w1, b1, w2, b2 = parameters\n    for p in parameters: p.grad = None\n    d = linear_layer(tensor(np.tanh(linear_layer(x, w1, b1).numpy())), w2, b2) - y\n    loss = (d * d).mean()\n    loss.backward()\n    sgd_step(parameters, lr)\n    return loss.item()",
        "first layer still",
    ),
    (
        "softmax_loss",
        "value",
        "def softmax_loss(scores, targets):\n    z = scores - scores.amax(0, keepdim=True)\n    lp = z - z.exp().sum(0, keepdim=True).log()\n    return -(targets * lp).sum(1).mean()",
        "along the columns",
    ),
    (
        "softmax_loss",
        "value",
        "def softmax_loss(scores, targets):\n    z = scores - scores.amax(1, keepdim=True)\n    lp = z - z.exp().sum(1, keepdim=True)\n    return -(targets * lp).sum(1).mean()",
        "no log",
    ),
]:
    WRONG[_name].append((_failure, f"{BEFORE.get(_name, '')}\n{_code}", _slip))

# Answers that are wrong only on an edge: a size of 1, equal sizes, a view or a second call.
WRONG["record_step"] += [
    (
        "error",
        "def record_step(result, node):\n wanted = [t for t in node.inputs if t.requires_grad]\n if settings.grad_enabled and wanted:\n  node.inputs[:] = wanted\n  result.requires_grad, result.grad_fn = True, node\n return result",
    ),
    (
        "value",
        "def record_step(result, node):\n if settings.grad_enabled and any(t.requires_grad and t.grad_fn is None for t in node.inputs):\n  result.requires_grad, result.grad_fn = True, node\n return result",
        "all inputs",
    ),
    (
        "value",
        "def record_step(result, node):\n if settings.grad_enabled and any(t.requires_grad or t.grad is not None for t in node.inputs):\n  result.requires_grad, result.grad_fn = True, node\n return result",
        "inputs ignored",
    ),
    ("value", _record("settings.grad_enabled and sum(x.requires_grad for x in node.inputs) == 1")),
    (
        "value",
        _record(
            "settings.grad_enabled and (node.inputs[0].requires_grad or node.inputs[-1].requires_grad)"
        ),
        "all inputs",
    ),
]
WRONG["product_rule"] += [
    (
        "value",
        "def product_rule(grad, a, b):\n g = grad.numpy()\n return tensor(g * np.resize(b.numpy(), grad.shape)), tensor(g * np.resize(a.numpy(), grad.shape))",
    ),
    (
        "value",
        "def product_rule(grad, a, b):\n y = a * b\n return (grad * y / a, grad * y / b)",
        "division by zero",
    ),
    (
        "error",
        "def product_rule(grad, a, b):\n share_a = grad * b\n share_b = grad * a\n return [(a, share_a), (b, share_b)]",
    ),
    (
        "value",
        "def product_rule(grad, a, b):\n da = b.expand(grad.shape)\n db = a.expand(grad.shape)\n return da, db",
        "grad unused",
    ),
    (
        "value",
        "def product_rule(grad, a, b):\n y = a * b\n share_a = grad * y\n share_b = grad * y\n return share_a, share_b",
        "rule of exp",
    ),
    (
        "value",
        "def product_rule(grad, a, b):\n if a is b:\n  share = grad * a * 2\n  return share, share\n return grad * b, grad * a",
    ),
    (
        "value",
        "def product_rule(grad, a, b):\n first = grad * b\n return first, first if a.storage is b.storage else grad * a",
        "shared storage",
    ),
    (
        "value",
        "def product_rule(grad, a, b):\n if np.all(grad.numpy() == 1):\n  return tensor(b.numpy()), tensor(a.numpy())\n return grad * b, grad * a",
        "grad unused",
    ),
    (
        "value",
        "def product_rule(grad, a, b):\n left, right = grad * b, grad * a\n return (left.sum() if a.shape == () else left), (right.sum() if b.shape == () else right)",
        "no dimensions",
    ),
    ("value", "def product_rule(g, a, b): return g * (a * b) / a, g * (a * b) / b"),
    ("error", "def product_rule(g, a, b): return (g * b).reshape(a.shape), g * a"),
]
WRONG["graph_order"] += [
    (
        "value",
        "def _inputs(t):\n return [] if t.grad_fn is None else [p for p in t.grad_fn.inputs if p.requires_grad]\n\n\ndef graph_order(root):\n waiting, found = {root: 0}, [root]\n for t in found:\n  for p in set(_inputs(t)):\n   if p not in waiting:\n    waiting[p] = 0\n    found.append(p)\n   waiting[p] += 1\n order = [root]\n for t in order:\n  for p in _inputs(t):\n   waiting[p] -= 1\n   if waiting[p] == 0:\n    order.append(p)\n return order",
        "listed when first met",
    ),
    (
        "value",
        "def graph_order(root):\n depth = {}\n def visit(t, d):\n  if t in depth:\n   depth[t] = max(depth[t], d)\n   return\n  depth[t] = d\n  if t.grad_fn is not None:\n   for p in t.grad_fn.inputs:\n    if p.requires_grad:\n     visit(p, d + 1)\n visit(root, 0)\n return sorted(depth, key=lambda t: (t.grad_fn is None, depth[t]))",
        "listed when first met",
    ),
    (
        "value",
        "def graph_order(root):\n seen, order = set(), []\n def visit(t):\n  key = id(t.storage) if t.grad_fn is None else id(t.grad_fn)\n  if key in seen or not t.requires_grad:\n   return\n  seen.add(key)\n  if t.grad_fn is not None:\n   for p in t.grad_fn.inputs:\n    visit(p)\n  order.append(t)\n visit(root)\n return order[::-1]",
        "leaves left out",
    ),
    (
        "value",
        "seen = set()\n" + _order(skip="x in seen or not x.requires_grad", before="seen.add(x)"),
        "remembers the last call",
    ),
    (
        "value",
        _order(skip="hasattr(x, 'seen') or not x.requires_grad", before="x.seen = True"),
        "remembers the last call",
    ),
]
WRONG["run_backward"] += [
    (
        "value",
        "def run_backward(root):\n grads = {root: tensor(1.0)}\n for t in graph_order(root):\n  if t not in grads:\n   continue\n  g = grads[t]\n  if t.grad_fn is None:\n   t.grad = g if t.grad is None else t.grad + g\n  elif np.any(g.numpy()):\n   for p, share in t.grad_fn.shares(g):\n    grads[p] = grads[p] + share if p in grads else share",
        "no leaf got a grad",
    ),
    (
        "value",
        _backward(leaf="x.grad = g if x is root or x.grad is None else x.grad + g"),
        "grad replaced",
    ),
]
WRONG["slope_at"] += [
    (
        "value",
        _PIECES
        + "\n"
        + "def slope_at(f, point):\n slopes = []\n for p in point:\n  x = tensor([p], requires_grad=True)\n  f(x).backward()\n  slopes.append(x.grad.tolist()[0])\n return slopes",
        "one number at a time",
    ),
    (
        "value",
        _PIECES
        + "\n"
        + "def slope_at(f, point):\n x = tensor(point, requires_grad=True)\n f(x).backward()\n slope = np.zeros_like(point)\n slope[:] = x.grad.tolist()\n return slope.tolist()",
    ),
    ("type", _slope(result="x.grad.numpy().squeeze().tolist()")),
    ("value", _slope(result="x.grad.storage.tolist()"), "storage for values"),
]
WRONG["sum_to_shape"] += [
    (
        "value",
        "def sum_to_shape(grad, shape):\n while len(grad.shape) > len(shape):\n  grad = grad[0] * grad.shape[0] if 0 in grad.strides else grad.sum(0)\n for d, n in enumerate(shape):\n  if n != grad.shape[d]:\n   grad = grad.sum(d, keepdim=True)\n return grad",
        "stride 0",
    ),
    (
        "value",
        "def sum_to_shape(g, s):\n if not s: return g.sum()\n for d in range(g.ndim - len(s)): g = g.sum(d)\n for d, n in enumerate(s):\n  if n == 1: g = g.sum(d, keepdim=True)\n return g",
        "dimensions shift",
    ),
    (
        "value",
        "def sum_to_shape(g, s):\n if not s: return g.sum()\n if g.ndim > len(s): g = g.sum(0)\n for d, n in enumerate(s):\n  if n == 1: g = g.sum(d, keepdim=True)\n return g",
        "dimensions shift",
    ),
    (
        "value",
        "def sum_to_shape(g, s):\n while g.ndim > len(s): g = g.sum(-1 if g.shape[:len(s)] == s else 0)\n for d, n in enumerate(s):\n  if n == 1: g = g.sum(d, keepdim=True)\n return g",
    ),
    (
        "value",
        "def sum_to_shape(g, s):\n if np.prod(s) == 1: return g.sum()\n while g.ndim > len(s): g = g.sum(0)\n for d, n in enumerate(s):\n  if n == 1: g = g.sum(d, keepdim=True)\n return g",
        "dimensions of size 1",
    ),
]
WRONG["permute_rule"] += [
    (
        "value",
        "def permute_rule(grad, dims):\n inverse = [dims[d] for d in dims]\n return grad.permute(*inverse)",
        "dims of dims",
    ),
    (
        "value",
        "def permute_rule(g, dims):\n back = np.argsort(dims)\n return Tensor(g.storage, [g.shape[d] for d in back], [g.strides[d] for d in back], 0)",
        "offset mishandled",
    ),
    (
        "error",
        "def permute_rule(g, dims): return tensor(g.storage.reshape(g.shape).transpose(np.argsort(dims)))",
        "assumes contiguous",
    ),
]
WRONG["slice_rule"] += [
    (
        "error",
        "def slice_rule(grad, shape, dim, start, stop, step):\n out = np.zeros(shape)\n if dim == 0:\n  out[start:stop:step] = grad.numpy()\n elif dim == 1:\n  out[:, start:stop:step] = grad.numpy()\n else:\n  out[..., start:stop:step] = grad.numpy()\n return tensor(out)",
        "other slice",
    ),
    (
        "error",
        "def slice_rule(grad, shape, dim, start, stop, step):\n result = tensor(np.zeros(shape))\n copy_into(grad, slice_view(result, dim, start, stop, step))\n return result",
        "written the other way",
    ),
    (
        "value",
        "def slice_rule(grad, shape, dim, start, stop, step):\n if start == 0 and stop == shape[dim]:\n  return grad\n out = tensor(np.zeros(shape))\n copy_into(slice_view(out, dim, start, stop, step), grad)\n return out",
        "shape of the slice",
    ),
    (
        "error",
        _slice("out.storage[slots_of(slice_view(out, dim, start, stop, step))] = grad.storage"),
        "storage for elements",
    ),
    (
        "value",
        _slice(
            "slice_view(out, dim, start, stop, step).copy_(grad)",
            "grad if start == 0 and step == 1 else out",
        ),
        "shape of the slice",
    ),
]
WRONG["matmul_rule"] += [
    (
        "value",
        "def matmul_rule(grad, a, b):\n def flip(x):\n  return Tensor(x.storage, x.shape[:-2] + x.shape[:-3:-1], x.strides[:-2] + x.strides[:-3:-1], 0)\n return grad @ flip(b), flip(a) @ grad",
        "offset mishandled",
    ),
    (
        "value",
        "def matmul_rule(grad, a, b):\n def flip(x):\n  n = len(x.shape)\n  return permute_view(x, (*range(n - 2), n - 1, n - 2))\n left = grad @ flip(b)\n return left, left if a is b else flip(a) @ grad",
        "shared storage",
    ),
    (
        "error",
        "def matmul_rule(g, a, b):\n t = lambda x: x.permute(0, 2, 1) if x.ndim == 3 else x.t()\n return g @ t(b), t(a) @ g",
        "one batch dimension only",
    ),
    (
        "value",
        "def matmul_rule(g, a, b): return g @ b.mT, a.reshape(*a.shape[:-2], a.shape[-1], a.shape[-2]) @ g",
    ),
    (
        "error",
        "def matmul_rule(g, a, b): return g @ b.transpose(b.ndim - 2, b.ndim - 1), a.transpose(g.ndim - 2, g.ndim - 1) @ g",
        "fewer batch dimensions",
    ),
    (
        "value",
        "def matmul_rule(g, a, b): return sum_to_shape(g @ b.mT, a.shape), a.mT @ g",
        "fewer batch dimensions",
    ),
]
WRONG["linear_layer"] += [
    (
        "value",
        "def linear_layer(x, weight, bias):\n return weight @ x.t() + bias.unsqueeze(1)",
        "result transposed",
    ),
    (
        "value",
        "def linear_layer(x, weight, bias):\n terms = x.unsqueeze(1) * weight + bias.unsqueeze(1)\n return terms.sum(-1)",
        "bias inside the sum",
    ),
    (
        "type",
        "def linear_layer(x, weight, bias):\n y = x @ weight.t()\n return y + bias if any(bias.tolist()) else y",
        "left the graph",
    ),
    (
        "error",
        "def linear_layer(x, weight, bias):\n return x @ weight.t() + bias.view(1, -1)",
        "view of any layout",
    ),
    (
        "error",
        "def linear_layer(x, weight, bias):\n return x.view(-1, weight.shape[1]) @ weight.t() + bias",
        "view of any layout",
    ),
    (
        "value",
        "def linear_layer(x, w, b): return x @ (w if len(w) == x.shape[1] else w.T) + b",
        "square weight not transposed",
    ),
    ("value", "def linear_layer(x, w, b): return (w @ x.T + b[:, None]).reshape(len(x), -1)"),
    ("value", "def linear_layer(x, w, b): return (w @ x.T).reshape(len(x), len(w)) + b"),
]
WRONG["sgd_step"] += [
    (
        "value",
        "def sgd_step(parameters, lr):\n settings.grad_enabled = False\n for p in parameters:\n  if p.grad is not None:\n   p -= p.grad * lr\n settings.grad_enabled = True",
        "switch not put back",
    ),
    (
        "value",
        "def sgd_step(parameters, lr):\n for p in parameters:\n  if p.grad is None:\n   continue\n  slots = slots_of(p)\n  g = p.grad.storage if len(p.grad.storage) == len(slots) else p.grad.storage[slots_of(p.grad)]\n  p.storage[slots] -= lr * g",
        "storages subtracted",
    ),
    (
        "value",
        "def sgd_step(parameters, lr):\n done = set()\n with pause_graph():\n  for p in parameters:\n   if p.grad is not None and id(p.storage) not in done:\n    done.add(id(p.storage))\n    p -= p.grad * lr",
    ),
    ("error", _sgd("p[:] = p - lr * p.grad")),
    ("value", _sgd("p.storage[:] = (p - lr * p.grad).t().numpy().ravel()")),
]
WRONG["xor_step"] += [
    (
        "error",
        _PIECES
        + "\n"
        + "def xor_step(parameters, x, y, lr):\n for p in parameters:\n  p.grad = None\n w1, b1, w2, b2 = parameters\n out = linear_layer(linear_layer(x, w1, b1).tanh(), w2, b2)\n loss = ((out.view(-1) - y.view(-1)) ** 2).mean()\n loss.backward()\n sgd_step(parameters, lr)\n return loss.item()",
        "view of any layout",
    ),
    (
        "value",
        _PIECES
        + "\n"
        + "def xor_step(parameters, x, y, lr):\n for p in parameters:\n  p.grad = None\n out = x\n for i in (0, 2):\n  out = linear_layer(out, parameters[i], parameters[i + 1]).tanh()\n loss = ((out - y) ** 2).mean()\n loss.backward()\n sgd_step(parameters, lr)\n return float(loss.item())",
        "tanh on the output",
    ),
    (
        "value",
        _xor().replace("for p in ps: p.grad = None", "ps[0].grad = ps[1].grad = ps[2].grad = None"),
    ),
    ("value", _xor().replace("sgd_step(ps, lr)", "sgd_step(ps, 0.25)")),
    ("value", _xor(total="sum() / len(ps[0])"), "wrong loss"),
]
WRONG["softmax_loss"] += [
    (
        "value",
        "def softmax_loss(scores, targets):\n z = scores\n if scores.numpy().max() > 50:\n  z = scores - scores.amax(1, keepdim=True)\n log_p = z - z.exp().sum(1, keepdim=True).log()\n return -(targets * log_p).sum(1).mean()",
        "overflow",
    ),
    ("value", _loss("each.mean()", shift="scores.mean(1, keepdim=True)"), "overflow"),
    ("value", _loss("each.mean()", shift="scores[:, :1]"), "overflow"),
]
WRONG["digits_epoch"] += [
    (
        "value",
        _PIECES
        + "\n"
        + "def digits_epoch(parameters, images, targets, batch_size, lr):\n w1, b1, w2, b2 = parameters\n n, losses = images.shape[0], []\n for i in range(0, max(1, int(n / batch_size + 0.5)) * batch_size, batch_size):\n  x, t = images[i:i + batch_size], targets[i:i + batch_size]\n  for p in parameters:\n   p.grad = None\n  scores = linear_layer(linear_layer(x, w1, b1).relu(), w2, b2)\n  loss = softmax_loss(scores, t)\n  loss.backward()\n  sgd_step(parameters, lr)\n  losses.append(loss.item())\n return losses",
        "last batch dropped",
    ),
    (
        "value",
        _PIECES
        + "\n"
        + "def digits_epoch(parameters, images, targets, batch_size, lr):\n w1, b1, w2, b2 = parameters\n for p in parameters:\n  p.grad = None\n history = []\n for i in range(0, images.shape[0], batch_size):\n  xb = images[i:i + batch_size]\n  yb = targets[i:i + batch_size]\n  loss = softmax_loss(linear_layer(linear_layer(xb, w1, b1).relu(), w2, b2), yb)\n  loss.backward()\n  sgd_step(parameters, lr)\n  history.append(loss.item())\n return history",
        "cleared once",
    ),
    (
        "value",
        _PIECES
        + "\n"
        + "def digits_epoch(parameters, images, targets, batch_size, lr):\n w1, b1, w2, b2 = parameters\n n = images.shape[0]\n out = []\n for first in range(0, n, batch_size):\n  rows = slice(first, min(first + batch_size, n))\n  scores = (images[rows] @ w1.t() + b1).relu() @ w2.t() + b2\n  loss = softmax_loss(scores, targets[rows])\n  out.append(loss.item())\n  loss.backward()\n  sgd_step(parameters, lr)\n  for p in parameters:\n   p.grad = None\n return out",
        "cleared too late",
    ),
    (
        "error",
        _PIECES
        + "\n"
        + "def digits_epoch(parameters, images, targets, batch_size, lr):\n losses = []\n for i in range(0, images.shape[0], batch_size):\n  xb = slice_view(images, 0, i, i + batch_size, 1)\n  yb = slice_view(targets, 0, i, i + batch_size, 1)\n  hidden = linear_layer(xb, parameters[0], parameters[1]).relu()\n  loss = softmax_loss(linear_layer(hidden, parameters[2], parameters[3]), yb)\n  for p in parameters:\n   p.grad = None\n  run_backward(loss)\n  sgd_step(parameters, lr)\n  losses.append(loss.item())\n return losses",
    ),
    (
        "error",
        _PIECES
        + "\n"
        + "def digits_epoch(parameters, images, targets, batch_size, lr):\n w1, b1, w2, b2 = parameters\n n = images.shape[0]\n spans = [(k * batch_size, (k + 1) * batch_size) for k in range(n // batch_size)]\n if spans and spans[-1][1] < n:\n  spans.append((spans[-1][1], n))\n losses = []\n for i, j in spans:\n  for p in parameters:\n   p.grad = None\n  loss = softmax_loss(linear_layer(linear_layer(images[i:j], w1, b1).relu(), w2, b2), targets[i:j])\n  loss.backward()\n  sgd_step(parameters, lr)\n  losses.append(loss.item())\n return losses",
        "last batch dropped",
    ),
    (
        "error",
        _PIECES
        + "\n"
        + "def digits_epoch(parameters, images, targets, batch_size, lr):\n w1, b1, w2, b2 = parameters\n losses = []\n for i in range(0, images.shape[0], batch_size):\n  for p in parameters:\n   p.grad = None\n  x = images[i:i + batch_size].view(-1, w1.shape[1])\n  loss = softmax_loss(linear_layer(linear_layer(x, w1, b1).relu(), w2, b2), targets[i:i + batch_size])\n  loss.backward()\n  sgd_step(parameters, lr)\n  losses.append(loss.item())\n return losses",
        "view of any layout",
    ),
    (
        "value",
        _epoch().replace("sgd_step(ps, lr)", "sgd_step(ps, 0.5)"),
        "wrong after the first loss",
    ),
    ("value", _epoch(count="len(x) // n + len(x) % n"), "not one loss per batch"),
    ("error", _epoch(count="(len(x) + 1) // n"), "last batch dropped"),
    ("error", _epoch(count="int(len(x) / n + 0.5)"), "last batch dropped"),
]

RIGHT = {
    "record_step": [_record()],
    "product_rule": [
        "def product_rule(grad, a, b): return [tensor(x.numpy() * grad.numpy()) for x in (b, a)]"
    ],
    "graph_order": [
        _order(),
        "def graph_order(root):\n depth, todo = {}, [(root, 0)]\n for x, d in todo:\n  depth[x] = max(d, depth.get(x, 0))\n"
        "  if x.grad_fn: todo += [(t, d + 1) for t in x.grad_fn.inputs if t.requires_grad]\n return sorted(depth, key=depth.get)",
    ],
    "run_backward": [
        _backward(),
        _backward(send="if id(t) in sums: sums[id(t)] += s\n    else: sums[id(t)] = s.clone()"),
    ],
    "slope_at": [_slope()],
    "sum_to_shape": [_sum("grad.sum(dims).reshape(shape)")],
    "permute_rule": ["def permute_rule(grad, dims): return permute_view(grad, np.argsort(dims))"],
    "slice_rule": [_slice("out[(slice(None),) * dim + (slice(start, stop, step),)] = grad")],
    "matmul_rule": [
        "def matmul_rule(g, a, b): return (g[..., None, :] * b[..., None, :, :]).sum(-1), (g.mT @ a).mT"
    ],
    "pause_graph": [
        "class pause_graph:\n def __enter__(self): self.old, settings.grad_enabled = settings.grad_enabled, False\n"
        " def __exit__(self, *error): settings.grad_enabled = self.old"
    ],
    "linear_layer": ["def linear_layer(x, w, b): return b + (x[:, None] * w).sum(2)"],
    "sgd_step": [
        _sgd("p.numpy()[...] -= lr * p.grad.numpy()", block="if True:"),
        _sgd("copy_into(p, p - p.grad * lr)"),
    ],
    "xor_step": [_xor()],
    "softmax_loss": [_loss("each.mean()")],
    "digits_epoch": [_epoch()],
}

# Unusual right answers, which the edge cases must not turn away.
WRONG["pause_graph"] += [
    (
        "value",
        "from contextlib import contextmanager\n\n@contextmanager\ndef pause_graph():\n if not settings.grad_enabled:\n  yield\n  return\n settings.grad_enabled = False\n try:\n  yield\n finally:\n  settings.grad_enabled = True",
        "trusts the block",
    ),
]
WRONG["pause_graph"].append(
    (
        "value",
        "from contextlib import contextmanager\n@contextmanager\ndef pause_graph():\n if not settings.grad_enabled:\n  yield\n  return\n settings.grad_enabled = False\n try: yield\n finally: settings.grad_enabled = True",
        "trusts the block",
    )
)
RIGHT["record_step"] += [
    "def record_step(r, node):\n for x in node.inputs:\n  if x.requires_grad and settings.grad_enabled: r.grad_fn, r.requires_grad = node, True\n return r",
    "def record_step(r, node):\n if not settings.grad_enabled or sum(x.requires_grad for x in node.inputs) == 0: return r\n r.requires_grad = True\n r.grad_fn = node\n return r",
]
RIGHT["product_rule"] += [
    "def product_rule(g, a, b): return b.expand(g.shape) * g, a.expand(g.shape) * g",
    "def product_rule(g, a, b): return tuple(map_pairs(lambda p, q: p * q, g, x) for x in (b, a))",
]
RIGHT["graph_order"] += [
    "def graph_order(root):\n out = [root]\n for x in root.grad_fn.inputs if root.grad_fn else ():\n  if x.requires_grad: out += graph_order(x)\n return list(dict.fromkeys(out[::-1]))[::-1]",
    "import graphlib\ndef graph_order(root):\n graph, todo = {}, [root]\n for x in todo:\n  graph[x] = [t for t in x.grad_fn.inputs if t.requires_grad] if x.grad_fn else []\n  todo += graph[x]\n return list(graphlib.TopologicalSorter(graph).static_order())[::-1]",
]
RIGHT["run_backward"] += [
    "def run_backward(root):\n got = {root: [tensor(1.0)]}\n for x in graph_order(root):\n  g = sum(got[x])\n  if x.grad_fn:\n   for t, s in x.grad_fn.shares(g): got.setdefault(t, []).append(s)\n  else: x.grad = g if x.grad is None else g + x.grad",
    "def run_backward(root):\n order = graph_order(root)\n sums = {x: tensor(np.full(x.shape, float(x is root))) for x in order}\n for x in order:\n  for t, s in x.grad_fn.shares(sums[x]) if x.grad_fn else (): sums[t] = sums[t] + s\n for x in order:\n  if not x.grad_fn: x.grad = sums[x] + (0 if x.grad is None else x.grad)",
]
RIGHT["slope_at"] += [
    _PIECES
    + "\ndef slope_at(f, point):\n x = tensor(point, requires_grad=True)\n f(x).backward()\n return [x.grad[i].item() for i in range(len(point))]",
    _PIECES
    + "\ndef slope_at(f, point):\n x = tensor(point, requires_grad=True)\n f(x * 1).backward()\n return x.grad.clone().storage.tolist()",
]
RIGHT["sum_to_shape"] += [
    "def sum_to_shape(g, shape):\n for d, n in enumerate((1,) * (g.ndim - len(shape)) + tuple(shape)):\n  if n != g.shape[d]: g = reduce_dim(lambda a, b: a + b, g, d)\n return g.reshape(shape)",
    "def sum_to_shape(g, shape):\n at = np.broadcast_to(np.arange(int(np.prod(shape))).reshape(shape), g.shape)\n return tensor(np.bincount(at.ravel(), np.ravel(g.tolist())).reshape(shape))",
]
RIGHT["permute_rule"] += [
    "def permute_rule(g, dims): return tensor(np.moveaxis(g.numpy(), range(len(dims)), dims))",
    "def permute_rule(g, dims):\n _, shape, strides = zip(*sorted(zip(dims, g.shape, g.strides)))\n return Tensor(g.storage, shape, strides, g.offset)",
]
RIGHT["slice_rule"] += [
    "def slice_rule(g, shape, dim, a, b, step):\n out = np.zeros(shape)\n out.swapaxes(0, dim)[a:b:step] = g.numpy().swapaxes(0, dim)\n return tensor(out)",
    "def slice_rule(g, shape, dim, a, b, step):\n out = tensor(np.zeros(shape))\n for n, i in enumerate(range(a, b, step)): copy_into(select_view(out, dim, i), select_view(g, dim, n))\n return out",
]
RIGHT["matmul_rule"] += [
    "def matmul_rule(g, a, b): return [tensor(np.einsum('...nm,...km->...nk', g.numpy(), b.numpy())), tensor(np.einsum('...nm,...nk->...km', g.numpy(), a.numpy()))]",
    "def matmul_rule(g, a, b): return (b @ g.mT).mT, (a.unsqueeze(-1) * g.unsqueeze(-2)).sum(-3)",
]
RIGHT["linear_layer"] += [
    "def linear_layer(x, w, b): return (w @ x.t() + b.unsqueeze(1)).t()",
    "def linear_layer(x, w, b): return sum((x[:, i:i + 1] * w[:, i] for i in range(x.shape[1])), b)",
]
RIGHT["sgd_step"] += [
    "def sgd_step(ps, lr):\n for p in ps:\n  if p.grad is not None: p.storage[slots_of(p)] -= lr * p.grad.storage[slots_of(p.grad)]",
    "def sgd_step(ps, lr):\n for p in ps:\n  if p.grad is not None: p.detach()[...] = p.detach() - lr * p.grad",
]
RIGHT["xor_step"] += [
    _PIECES
    + "\ndef xor_step(ps, x, y, lr):\n for p in ps: p.grad = tensor(np.zeros(p.shape))\n loss = sum(((linear_layer(linear_layer(x[i:i + 1], *ps[:2]).tanh(), *ps[2:]) - y[i]) ** 2).sum() for i in range(len(x))) / len(x)\n loss.backward()\n sgd_step(ps, lr)\n return loss.item()",
    _PIECES
    + "\ndef xor_step(ps, x, y, lr):\n for p in ps: p.grad = None\n loss = ((y - linear_layer(linear_layer(x, *ps[:2]).tanh(), *ps[2:])) ** 2).sum()\n loss.backward()\n sgd_step(ps, lr / len(x))\n for p in ps: p.grad = None\n return loss.item() / len(x)",
]
RIGHT["softmax_loss"] += [
    "def softmax_loss(s, t):\n top = s.amax(1).detach()\n return ((s.t() - top).exp().sum(0).log() + top - (s * t).sum(1)).mean()",
    "def softmax_loss(s, t): return sum((z := s[i] - s[i].amax(0)).exp().sum().log() - (z * t[i]).sum() for i in range(len(s))) / len(s)",
]
RIGHT["digits_epoch"] += [
    _PIECES
    + "\ndef digits_epoch(ps, x, y, n, lr):\n if not len(x): return []\n for p in ps: p.grad = None\n loss = softmax_loss(linear_layer(linear_layer(x[:n], *ps[:2]).relu(), *ps[2:]), y[:n])\n loss.backward()\n sgd_step(ps, lr)\n return [loss.item(), *digits_epoch(ps, x[n:], y[n:], n, lr)]",
    _PIECES
    + "\ndef digits_epoch(ps, x, y, n, lr):\n out = []\n for p in ps: p.grad = None\n for i in range(0, len(x), n):\n  a, b = (tensor(t.tolist()[i:i + n]) for t in (x, y))\n  loss = softmax_loss((a @ ps[0].T + ps[1]).relu() @ ps[2].T + ps[3], b)\n  loss.backward()\n  sgd_step(ps, lr)\n  for p in ps: p.grad = p.grad * 0\n  out.append(loss.item())\n return out",
]
