"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""


def _numeric(*lines, start="torch.zeros_like(x)"):
    body = "\n  ".join(lines)
    return f"def numeric_gradient(f, x, h):\n g = {start}\n for i in range(len(x)):\n  {body}\n return g"


def _descend(*lines):
    body = "\n  ".join(lines)
    return f"def descend(loss_of, w, rate, steps):\n out = []\n for _ in range(steps):\n  {body}\n return out"


def _line_loss(intercept="w[1]", weights="w", result="error + penalty"):
    return (
        f"def line_loss(w, x, y):\n error = ((w[0] * x + {intercept} - y) ** 2).mean()\n"
        f" penalty = ({weights} ** 2).sum()\n return {result}"
    )


def _softmax(*lines, result="p / p.sum(1, keepdim=True)"):
    return "\n ".join(["def softmax_without(s, c):", *lines, f"return {result}"])


def _neighbours(*lines, saved="(x,)"):
    head = (
        "class NeighbourProducts(torch.autograd.Function):\n @staticmethod\n def forward(ctx, x):\n"
        "  ctx.save_for_backward(x)\n  return x[:-1] * x[1:]\n @staticmethod\n def backward(ctx, g):"
    )
    return "\n  ".join([head, f"{saved} = ctx.saved_tensors", "t = torch.zeros_like(x)", *lines])


def _unbroadcast(reduce="sum", keepdim=True):
    return (
        f"def unbroadcast(g, shape):\n for _ in range(g.ndim - len(shape)): g = g.{reduce}(0)\n"
        " for d in reversed(range(len(shape))):\n"
        f"  if shape[d] != g.shape[d]: g = g.{reduce}(d, keepdim={keepdim})\n return g"
    )


def _permute(strides, store):
    return (
        "from itertools import product\nfrom mytorch.layout import contiguous_strides\n"
        "def permute_backward(grad, shape, dims):\n sizes = tuple(shape[d] for d in dims)\n"
        f" strides = {strides}\n out = [0] * len(grad)\n"
        " for k, index in enumerate(product(*map(range, sizes))):\n"
        f"  slot = sum(i * s for i, s in zip(index, strides))\n  {store}\n return out"
    )


def _index(store, start="[[0] * len(grad[0]) for _ in range(rows)]"):
    return f"def index_backward(grad, index, rows):\n out = {start}\n for i, g in zip(index, grad):\n  {store}\n return out"


def _views(stepped, expanded, windows, listed):
    return (
        f'predict_view_gradients = {{"x[1::2]": {stepped}, "x.expand(3, 5)": {expanded}, '
        f'"x.unfold(0, 3, 1)": {windows}, "x[[4, 0, 4]]": {listed}}}'
    )


_NUDGE = "e = torch.zeros_like(x); e[i] = h"
_LOSS = "loss = loss_of(w); loss.backward(); out.append(loss.item())"
_UPDATE = "with torch.no_grad(): w -= rate * w.grad"
_REORDERED = "[contiguous_strides(shape)[d] for d in dims]"
_RECURSIVE = """
def backward_order(graph, root):
 seen, order = set(), []
 def visit(node):
  if node not in seen:
   seen.add(node)
   for name in graph[node]: visit(name)
   order.append(node)
 visit(root)
 return order[::-1]
"""
_COUNTING_ALL = """
def backward_order(graph, root):
 waiting = dict.fromkeys(graph, 0)
 for names in graph.values():
  for name in names: waiting[name] += 1
 order = {start}
 for node in order:
  for name in graph[node]:
   waiting[name] -= 1
   if not waiting[name]: order.append(name)
 return order
"""

WRONG = {
    "numeric_gradient": [
        ("value", _numeric(_NUDGE, "g[i] = (f(x + e) - f(x - e)) / h"), "divided by h"),
        ("value", _numeric(_NUDGE, "g[i] = (f(x + e) - f(x)) / h"), "one way only"),
        ("value", _numeric(_NUDGE, "g[i] = (f(x + e) - f(x - e)) / 2 * h"), "multiplied by h"),
        ("value", _numeric("g[i] = (f(x + h) - f(x - h)) / (2 * h)"), "all nudged at once"),
        (
            "value",
            _numeric(
                "e[i] = h",
                "g[i] = (f(x + e) - f(x - e)) / (2 * h)",
                start="torch.zeros_like(x); e = g.clone()",
            ),
            "earlier nudges left",
        ),
        (
            "value",
            _numeric("a = b = x; a[i] += h; b[i] -= h", "g[i] = (f(a) - f(b)) / (2 * h)"),
            "nudges cancel",
        ),
        (
            "dtype",
            _numeric(_NUDGE, "g[i] = (f(x + e) - f(x - e)) / (2 * h)", start="torch.zeros(len(x))"),
            "default dtype",
        ),
        (
            "value",
            "def numeric_gradient(f, x, h):\n x = x.clone().requires_grad_()\n f(x).backward()\n return x.grad",
        ),
    ],
    "predict_who_keeps_grad": [
        (
            "value",
            'predict_who_keeps_grad = {"a": True, "b": True, "c": True, "d": True}',
            "result taken for a leaf",
        ),
        (
            "value",
            'predict_who_keeps_grad = {"a": True, "b": False, "c": True, "d": True}',
            "view taken for its base",
        ),
        (
            "value",
            'predict_who_keeps_grad = {"a": True, "b": False, "c": False, "d": False}',
            "unrecorded result taken for a node",
        ),
    ],
    "predict_three_backwards": [
        ("value", "predict_three_backwards = [2.0, 4.0]", "grad is replaced"),
    ],
    "descend": [
        ("value", _descend(_LOSS, _UPDATE), "gradient not cleared"),
        ("value", _descend(_LOSS, _UPDATE.replace("-=", "+="), "w.grad = None"), "uphill"),
        ("error", _descend(_LOSS, "w -= rate * w.grad", "w.grad = None"), "update recorded"),
        ("error", _descend(_LOSS, "with torch.no_grad(): w = w - rate * w.grad"), "leaf replaced"),
        ("error", _descend(_LOSS, "w = w - rate * w.grad"), "grad is None"),
        ("error", _descend("w.grad.zero_()", _LOSS, _UPDATE), "grad is None"),
        (
            "type",
            _descend(_LOSS.replace(".item()", ""), _UPDATE, "w.grad = None"),
            "losses kept as tensors",
        ),
        (
            "value",
            _descend(
                "loss_of(w).backward()", _UPDATE, "w.grad = None", "out.append(loss_of(w).item())"
            ),
            "loss noted after the step",
        ),
        (
            "error",
            _descend(
                "if not out: loss = loss_of(w)",
                "loss.backward(); out.append(loss.item())",
                _UPDATE,
                "w.grad = None",
            ),
            "one loss for all steps",
        ),
        (
            "value",
            _descend(_LOSS, "w = (w - rate * w.grad).detach().requires_grad_()"),
            "w never moved",
        ),
    ],
    "predict_view_gradients": [
        ("value", _views([1, 1], [3] * 5, [1, 2, 3, 2, 1], [1, 1, 1]), "shape of the view"),
        (
            "value",
            _views([0, 20, 0, 40, 0], [3] * 5, [1, 2, 3, 2, 1], [1, 0, 0, 0, 2]),
            "values for gradients",
        ),
        ("value", _views([0, 1, 0, 1, 0], [1] * 5, [1] * 5, [1, 0, 0, 0, 1]), "each slot once"),
    ],
    "line_loss": [
        ("type", _line_loss(result="torch.tensor([error, penalty]).sum()"), "no path at all"),
        (
            "type",
            _line_loss(result="torch.tensor([error, penalty], requires_grad=True).sum()"),
            "no path at all",
        ),
        ("value", _line_loss("w[1].item()", "w.detach()"), "two paths cut"),
        ("value", _line_loss(intercept="w[1].item()"), "intercept cut"),
        ("value", _line_loss(weights="w.detach()"), "penalty cut"),
        ("value", _line_loss(result="error")),
    ],
    "softmax_without": [
        ("error", _softmax("p = s.clone().exp()", "p[:, c] = 0"), "saved tensor still written"),
        (
            "error",
            _softmax("p = s.exp().contiguous()", "p[:, c] = 0"),
            "saved tensor still written",
        ),
        (
            "error",
            _softmax("p = s.exp()", "with torch.no_grad(): p[:, c] = 0"),
            "saved tensor still written",
        ),
        ("error", _softmax("s[:, c] = -1e9", "p = s.exp()"), "written to the leaf"),
        ("type", _softmax("p = s.exp().detach()", "p[:, c] = 0"), "cured by cutting"),
        ("value", _softmax("p = s.clone()", "p[:, c] = 0", "p = p.exp()"), "column not ruled out"),
        (
            "value",
            _softmax("p = s.exp().clone()", "with torch.no_grad(): p[:, c] = 0"),
            "step not recorded",
        ),
        ("value", _softmax("p = s.softmax(1).clone()", "p[:, c] = 0", result="p")),
        (
            "value",
            _softmax("p = s.exp().clone()", "p[:, c] = 0", result="p / p.sum(1, True).detach()"),
            "step not recorded",
        ),
    ],
    "NeighbourProducts": [
        ("type", _neighbours("t[:-1] += g * x[1:]", "t[1:] += g * x[:-1]"), "nothing returned"),
        (
            "value",
            _neighbours("t[:-1] = g * x[1:]", "t[1:] = g * x[:-1]", "return t"),
            "one read of two",
        ),
        ("value", _neighbours("t[:-1] += x[1:]", "t[1:] += x[:-1]", "return t"), "grad left out"),
        (
            "value",
            _neighbours("t[:-1] += g * x[:-1]", "t[1:] += g * x[1:]", "return t"),
            "own factor",
        ),
        ("error", _neighbours("return t", saved="x"), "saved tensors not unpacked"),
        ("error", _neighbours("return g * x[1:] + g * x[:-1]"), "shape of the result"),
    ],
    "unbroadcast": [
        ("value", _unbroadcast(reduce="mean"), "mean for sum"),
        ("shape", _unbroadcast(keepdim=False), "dimension of size 1"),
        (
            "shape",
            "def unbroadcast(g, shape):\n while g.ndim > len(shape): g = g.sum(0)\n return g",
            "stretched dimension left",
        ),
        (
            "shape",
            "def unbroadcast(g, shape):\n while g.ndim > len(shape): g = g.sum(0)\n"
            " return g.sum([d for d, n in enumerate(shape) if n == 1], keepdim=True)",
            "empty list of dimensions",
        ),
        (
            "error",
            "def unbroadcast(g, shape):\n full = (1,) * (g.ndim - len(shape)) + shape\n"
            " return g.sum([d for d, n in enumerate(full) if n != g.shape[d]]).reshape(shape)",
            "empty list of dimensions",
        ),
        ("rule", "def unbroadcast(g, shape): return g.sum_to_size(shape)"),
        (
            "rule",
            "def unbroadcast(g, shape):\n x = g.new_zeros(shape).requires_grad_()\n x.expand(g.shape).backward(g)\n return x.grad",
        ),
    ],
    "permute_backward": [
        ("value", _permute(_REORDERED, "out[k] = grad[slot]"), "permuted forwards"),
        ("value", _permute("contiguous_strides(sizes)", "out[slot] = grad[k]"), "order unchanged"),
        (
            "error",
            _permute(
                _REORDERED.replace(
                    "[d] for d in dims", "[dims.index(d)] for d in range(len(dims))"
                ),
                "out[slot] = grad[k]",
            ),
            "slot outside the storage",
        ),
        (
            "error",
            _permute("contiguous_strides(shape)", "out[slot] = grad[k]"),
            "slot outside the storage",
        ),
        (
            "rule",
            "def permute_backward(grad, shape, dims):\n g = torch.tensor(grad).view([shape[d] for d in dims])\n"
            " return g.permute([dims.index(d) for d in range(len(dims))]).flatten().tolist()",
        ),
    ],
    "index_backward": [
        ("value", _index("out[i] = list(g)"), "last repeat wins"),
        (
            "value",
            _index("for c, v in enumerate(g): out[i][c] += v", "[[0] * len(grad[0])] * rows"),
            "one list for all rows",
        ),
        ("value", _index("out[i] += g"), "lists joined"),
        (
            "value",
            "def index_backward(grad, index, rows):\n return [[sum(g[c] for g, i in zip(grad, index) if i == r) for c in range(len(grad[0]))] for r in range(rows)]",
        ),
        ("rule", _index("out[i] = (np.array(out[i]) + g).tolist()")),
    ],
    "backward_order": [
        ("error", _RECURSIVE, "recursion"),
        ("value", _RECURSIVE.replace("[::-1]", ""), "ran too early"),
        (
            "value",
            "def backward_order(graph, root):\n order, seen = [root], {root}\n for node in order:\n  for name in graph[node]:\n"
            "   if name not in seen: seen.add(name); order.append(name)\n return order",
            "ran too early",
        ),
        (
            "value",
            "def backward_order(graph, root):\n order = [root]\n for node in order: order += graph[node]\n return order",
            "once for each path",
        ),
        ("value", _COUNTING_ALL.format(start="[root]"), "node missing"),
        (
            "value",
            _COUNTING_ALL.format(start="[n for n in graph if not waiting[n]]"),
            "unrelated node",
        ),
    ],
}

RIGHT = {
    "numeric_gradient": [
        _numeric(
            "x[i] += h; a = f(x); x[i] -= 2 * h; b = f(x); x[i] += h", "g[i] = (a - b) / (2 * h)"
        ),
        "def numeric_gradient(f, x, h):\n return torch.stack([f(x + e) - f(x - e) for e in h * torch.eye(len(x), dtype=x.dtype)]) / (2 * h)",
    ],
    "predict_three_backwards": ["predict_three_backwards = (6, 12)"],
    "descend": [
        _descend("w.grad = None", _LOSS, _UPDATE),
        _descend(_LOSS, "w.data.sub_(rate * w.grad)", "w.grad.zero_()"),
        _descend(
            "loss = loss_of(w); out.append(loss.item())",
            "(g,) = torch.autograd.grad(loss, w)",
            "with torch.no_grad(): w.copy_(w - rate * g)",
        ),
    ],
    "line_loss": [
        _line_loss(result="torch.stack([error, penalty]).sum()"),
        "def line_loss(w, x, y): return torch.nn.functional.mse_loss(w[0] * x + w[1], y) + w @ w",
    ],
    "softmax_without": [
        _softmax("p = s.exp() * (torch.arange(s.shape[1]) != c)"),
        _softmax("p = s.clone()", "p[:, c] = -float('inf')", result="p.softmax(1)"),
        _softmax("p = s.exp() + 0", "p[:, c] *= 0"),
    ],
    "NeighbourProducts": [
        _neighbours(
            "for i in range(len(g)):",
            " t[i] += g[i] * x[i + 1]",
            " t[i + 1] += g[i] * x[i]",
            "return t",
        ),
        _neighbours("return torch.cat([g * x[1:], t[:1]]) + torch.cat([t[:1], g * x[:-1]])"),
    ],
    "unbroadcast": [
        _unbroadcast(),
        "def unbroadcast(g, shape):\n full = (1,) * (g.ndim - len(shape)) + shape\n dims = [d for d, n in enumerate(full) if n == 1]\n"
        " return (g.sum(dims) if dims else g.clone()).reshape(shape)",
    ],
    "permute_backward": [
        _permute(_REORDERED, "out[slot] = grad[k]"),
        "from itertools import product\ndef permute_backward(grad, shape, dims):\n"
        " at = dict(zip(product(*[range(shape[d]) for d in dims]), grad))\n"
        " return [at[tuple(i[d] for d in dims)] for i in product(*map(range, shape))]",
    ],
    "index_backward": [_index("out[i] = [a + b for a, b in zip(out[i], g)]")],
    "backward_order": [
        "def backward_order(graph, root):\n seen, order, stack = set(), [], [(root, False)]\n while stack:\n"
        "  node, done = stack.pop()\n  if done: order.append(node)\n  elif node not in seen:\n   seen.add(node)\n"
        "   stack += [(node, True)] + [(name, False) for name in graph[node]]\n return order[::-1]",
        "def backward_order(graph, root):\n depth, todo = {root: 0}, [root]\n for node in todo:\n  for name in graph[node]:\n"
        "   if depth.get(name, 0) <= depth[node]: depth[name] = depth[node] + 1; todo.append(name)\n"
        " return sorted(depth, key=depth.get)",
    ],
}
