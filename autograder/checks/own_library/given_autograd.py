# mypy: ignore-errors
# ruff: noqa: F821
# Autograd: a rule for each operation, and PyTorch's names for the pieces.


class Node:
    """One recorded operation: its name, the tensors that went in, and its rule."""

    def __init__(self, name, inputs, rule):
        self.name, self.inputs, self.rule = name, inputs, rule

    def shares(self, grad):
        """From the result's gradient, a pair (input, its share) for each input that requires grad."""
        return [
            (x, share if share.shape == x.shape else sum_to_shape(share, x.shape))
            for x, share in zip(self.inputs, self.rule(grad), strict=True)
            if x.requires_grad
        ]


def _select_rule(grad, out, x, dim, index):
    return [slice_rule(grad.unsqueeze(dim), x.shape, dim, index, index + 1, 1)]


def _amax_rule(grad, out, x, dim):
    winners = _pairs(lambda a, b: (a == b) * 1.0)(x, out)
    return [grad * winners / winners.sum(dim, keepdim=True)]


# Each takes the result's gradient, the result and the operation's arguments.
RULES = {
    "permute": lambda grad, out, x, dims: [permute_rule(grad, dims)],
    "slice": lambda grad, out, x, *where: [slice_rule(grad, x.shape, *where)],
    "select": _select_rule,
    "view": lambda grad, out, x, shape: [grad.reshape(x.shape)],
    "expand": lambda grad, out, x, shape: [grad],
    "clone": lambda grad, out, x: [grad],
    "add": lambda grad, out, a, b: [grad, grad],
    "sub": lambda grad, out, a, b: [grad, -grad],
    "mul": lambda grad, out, a, b: product_rule(grad, a, b),
    "div": lambda grad, out, a, b: [grad / b, -grad * out / b],
    "pow": lambda grad, out, x, power: [grad * power * x ** (power - 1 if power else 0)],
    "exp": lambda grad, out, x: [grad * out],
    "log": lambda grad, out, x: [grad / x],
    "tanh": lambda grad, out, x: [grad * (1 - out * out)],
    "relu": lambda grad, out, x: [grad * _each(np.sign, out)],
    "sum": lambda grad, out, x, dim: [grad.expand(x.shape)],
    "amax": _amax_rule,
    "matmul": lambda grad, out, a, b: matmul_rule(grad, a, b),
}


def run(name, *args):
    """Every operation now goes through here: it is computed, and then recorded."""
    inputs = [each for each in args if hasattr(each, "storage")]
    # Pieces and rules get detached tensors, so what they do inside is never recorded.
    plain = [each.detach() if hasattr(each, "storage") else each for each in args]
    out = OPERATIONS[name](*plain)
    node = Node(name, inputs, lambda grad: RULES[name](grad, out, *plain))
    return record_step(out.detach(), node)


def _backward(x):
    if x.numel() != 1 or not x.requires_grad:
        raise RuntimeError("backward() needs a tensor of one element that requires grad")
    run_backward(x.reshape(()) if x.ndim else x)


def _requires_grad(x, wanted=True):
    x.requires_grad = wanted
    return x


Tensor.backward, Tensor.requires_grad_ = _backward, _requires_grad


class SGD:
    def __init__(self, parameters, lr):
        self.parameters, self.lr = list(parameters), lr

    def step(self):
        sgd_step(self.parameters, self.lr)

    def zero_grad(self):
        for parameter in self.parameters:
            parameter.grad = None


def no_grad():
    return pause_graph()


optim = SimpleNamespace(SGD=SGD)
nn = SimpleNamespace(
    functional=SimpleNamespace(
        linear=lambda x, weight, bias: linear_layer(x, weight, bias),
        cross_entropy=lambda scores, targets: softmax_loss(scores, targets),
    )
)
