"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""


def _memory(batch="copy", centres="copy"):
    parts = {"first": "view", "rows": "view", "scaled": "copy", "batch": batch, "centres": centres}
    return f"predict_digit_memory = {parts}"


def _votes(*answers):
    parts = {f"k = {k}": answer for k, answer in enumerate(answers, start=1)}
    return f"predict_neighbour_votes = {parts}"


def _first_loss(loss=2.3, bias=(10,), shape=()):
    shapes = {"scores.shape": (32, 10), "loss.shape": shape, "W.grad.shape": (64, 10)}
    return f"predict_first_loss = {shapes | {'loss': loss, 'b.grad.shape': bias}}"


def _knn(
    distances="torch.cdist(q, x)",
    nearest="d.argsort(dim=1, stable=True)[:, :k]",
    votes="torch.eye(c)[y[near]].sum(1)",
    answer="votes.argmax(1)",
):
    return f"def knn_classify(x, y, q, k, c):\n d = {distances}\n near = {nearest}\n votes = {votes}\n return {answer}"


def _step(
    before="pass",
    move="W -= lr * (W.grad + decay * W); b -= lr * b.grad",
    after="W.grad = b.grad = None",
    result="loss.item()",
):
    return (
        f"def step_with_decay(W, b, x, y, lr, decay):\n {before}\n"
        " loss = torch.nn.functional.cross_entropy(x @ W + b, y)\n loss.backward()\n"
        f" with torch.no_grad():\n  {move}\n {after}\n return {result}"
    )


def _loop(softmax="", reset="pass", clear="W.grad = None", first="start.clone()"):
    return (
        "def train_with_momentum(start, x, y, batches, lr, momentum):\n"
        f" W, v = {first}.requires_grad_(), 0\n for batch in batches:\n  {reset}\n"
        f"  torch.nn.functional.cross_entropy((x[batch] @ W){softmax}, y[batch]).backward()\n"
        "  with torch.no_grad():\n   v = momentum * v + W.grad\n   W -= lr * v\n"
        f"  {clear}\n return W.detach()"
    )


_MONTAGE = "def make_montage(x, c):\n n, h, w = x.shape\n return "
_FOLD = "def hold_out_fold(x, folds, i):\n "
_CONFUSION = "def confusion_matrix(t, g, c):\n "
_SHIFT = "def shift_images(x, d, r):\n "
_ENTROPY = "def mean_cross_entropy(s, y):\n rows = torch.arange(len(y))\n "
_COSTS = _ENTROPY + "s = s - s.amax(1, True)\n costs = s.exp().sum(1).log() - s[rows, y]\n return "

WRONG = {
    "predict_digit_memory": [
        ("value", _memory(batch="view"), "ordered index as a slice"),
        ("value", _memory(centres="view"), "reshape always shares"),
    ],
    "make_montage": [
        ("value", _MONTAGE + "x.reshape(-1, c * w)", "poured in"),
        (
            "value",
            _MONTAGE + "x.view(c, -1, h, w).permute(1, 2, 0, 3).reshape(-1, c * w)",
            "tiles go down",
        ),
        (
            "value",
            _MONTAGE + "x.view(-1, c, h, w).permute(0, 2, 3, 1).reshape(-1, c * w)",
            "tiles interleaved",
        ),
        ("error", _MONTAGE + "x.view(-1, c, h, w).permute(0, 2, 1, 3).view(-1, c * w)"),
        ("rule", _MONTAGE + "torch.cat(x.view(-1, c, h, w).unbind(1), 2).reshape(-1, c * w)"),
    ],
    "predict_neighbour_votes": [
        ("value", _votes(7, 7, 3, 7), "nearest breaks the tie"),
        ("value", _votes(3, 3, 3, 3), "label breaks the distance tie"),
    ],
    "knn_classify": [
        ("value", _knn(distances="-torch.cdist(q, x)"), "farthest points"),
        ("value", _knn(answer="c - 1 - votes.flip(1).argmax(1)"), "larger label wins"),
        (
            "value",
            _knn(nearest="(-d).argsort(dim=1, stable=True).flip(1)[:, :k]"),
            "later point wins",
        ),
        ("value", _knn(nearest="d.argsort(dim=1)[:, :k]"), "unstable sort"),
        ("value", _knn(answer="y[d.argmin(1)]"), "only the nearest"),
        ("value", _knn(distances="(q[:, None] - x).abs().sum(2)")),
        (
            "value",
            _knn(
                votes="torch.zeros(len(q), c); votes[torch.arange(len(q))[:, None], y[near]] += 1"
            ),
            "repeated votes lost",
        ),
        (
            "shape",
            _knn(distances="torch.cdist(x, q)", votes="torch.eye(c)[y[near % len(y)]].sum(1)"),
            "one answer for each known point",
        ),
        ("error", _knn(votes="torch.eye(10)[y[near]].sum(1)")),
        ("rule", _knn(nearest="d.topk(k, largest=False).indices")),
    ],
    "hold_out_fold": [
        (
            "shape",
            _FOLD
            + "n = len(x) // folds\n return torch.cat([x[:i * n], x[i * n + n:]]), x[i * n:i * n + n]",
            "remainder ignored",
        ),
        (
            "value",
            _FOLD + "p = x.tensor_split(folds)\n return p[i], torch.cat(p[:i] + p[i + 1:])",
            "pair swapped",
        ),
        (
            "value",
            _FOLD + "n = len(x) // folds\n stop = i * n + n + (i < len(x) % folds)\n"
            " return torch.cat([x[:i * n], x[stop:]]), x[i * n:stop]",
            "starts too early",
        ),
        ("shape", _FOLD + "p = x.chunk(folds)\n return torch.cat(p[:i] + p[i + 1:]), p[i]"),
        ("value", _FOLD + "p = x.tensor_split(folds)\n return torch.cat(p[i + 1:] + p[:i]), p[i]"),
    ],
    "confusion_matrix": [
        (
            "value",
            _CONFUSION + "m = torch.zeros(c, c).long()\n m[t, g] += 1\n return m",
            "repeats counted once",
        ),
        (
            "value",
            _CONFUSION + "return (g * c + t).bincount(minlength=c * c).view(c, c)",
            "transposed",
        ),
        ("dtype", _CONFUSION + "return torch.eye(c)[t].T @ torch.eye(c)[g]", "default dtype"),
        ("error", _CONFUSION + "return (t * c + g).bincount().view(c, c)"),
        (
            "rule",
            _CONFUSION
            + "m = torch.zeros(c, c).long()\n for i, j in zip(t, g): m[i, j] += 1\n return m",
        ),
    ],
    "shift_images": [
        ("value", _SHIFT + "return x.roll((d, r), (1, 2))", "wrapped round"),
        ("value", _SHIFT + "return torch.nn.functional.pad(x, (-r, r, -d, d))", "opposite way"),
        (
            "error",
            _SHIFT + "y = torch.zeros_like(x)\n y[:, d:, r:] = x[:, :-d, :-r]\n return y",
            "slices do not fit",
        ),
        (
            "shape",
            _SHIFT + "n, h, w = x.shape\n y = torch.nn.functional.pad(x, (1, 1, 1, 1))\n"
            " return y[:, 1 - d:1 - d + h, 1 - r:1 - r + w]",
            "slices do not fit",
        ),
        ("dtype", _SHIFT + "return torch.nn.functional.pad(x.float(), (r, -r, d, -d))"),
        (
            "aliasing",
            _SHIFT + "return torch.nn.functional.pad(x, (r, -r, d, -d)) if d or r else x",
        ),
    ],
    "predict_first_loss": [
        ("value", _first_loss(loss=0.0), "zero weights, zero loss"),
        ("value", _first_loss(loss=1.0), "not the natural log"),
        ("value", _first_loss(loss=0.1), "probability as the loss"),
        ("value", _first_loss(loss=-2.3), "negative loss"),
        ("value", _first_loss(shape=(1,)), "loss keeps a dimension"),
        ("value", _first_loss(bias=(32, 10)), "gradient for each image"),
    ],
    "mean_cross_entropy": [
        ("value", _ENTROPY + "return -s.softmax(1)[rows, y].log().mean()", "not finite"),
        ("value", _ENTROPY + "return (s.exp().sum(1).log() - s[rows, y]).mean()", "not finite"),
        (
            "value",
            _ENTROPY + "s = s - s.max()\n return (s.exp().sum(1).log() - s[rows, y]).mean()",
            "not finite",
        ),
        ("value", _ENTROPY + "return -(s.softmax(1)[rows, y] + 1e-9).log().mean()"),
        (
            "value",
            _ENTROPY + "return ((s - s.amax(1, True)).exp().sum(1).log() - s[rows, y]).mean()",
            "half shifted",
        ),
        ("value", _COSTS.replace("s[rows, y]", "s[:, y]") + "costs.mean()", "whole columns picked"),
        ("value", _COSTS + "costs.sum()", "summed"),
        ("value", _COSTS + "-costs.mean()", "sign lost"),
        ("type", _COSTS + "costs.mean().item()"),
        ("rule", _ENTROPY + "return -s.log_softmax(1)[rows, y].mean()"),
    ],
    "step_with_decay": [
        ("type", _step(result="loss"), "loss as a tensor"),
        ("type", _step(result="None"), "loss not returned"),
        (
            "value",
            _step(move="W = W - lr * (W.grad + decay * W); b -= lr * b.grad"),
            "name rebound",
        ),
        ("value", _step(after="pass"), "gradients leak"),
        ("value", _step(after="W.grad.zero_()"), "bias gradient leaks"),
        ("value", _step(move="W -= lr * W.grad + decay * W; b -= lr * b.grad"), "decay without lr"),
        ("error", _step(before="W.grad.zero_()"), "no gradient to clear"),
        (
            "error",
            _step(move="W = W - lr * (W.grad + decay * W)", after="W.grad.zero_()"),
            "no gradient to clear",
        ),
        (
            "value",
            _step(move="W -= lr * (W.grad + decay * W); b -= lr * (b.grad + decay * b)"),
            "bias decayed",
        ),
        ("value", _step(move="W -= lr * W.grad; W *= 1 - lr * decay; b -= lr * b.grad")),
    ],
    "train_with_momentum": [
        ("value", _loop(softmax=".softmax(1)"), "softmax twice"),
        ("value", _loop(softmax=".softmax(1)", reset="v = 0"), "softmax twice"),
        ("value", _loop(reset="v = 0"), "velocity forgotten"),
        ("value", _loop(reset="v = 0", clear="pass"), "velocity forgotten"),
        ("value", _loop(clear="pass"), "gradients pile up"),
        ("mutated", _loop(first="start.detach()")),
    ],
}

RIGHT = {
    "make_montage": [
        _MONTAGE + "x.unflatten(0, (-1, c)).transpose(1, 2).flatten(2).flatten(0, 1)",
        "from einops import rearrange\n"
        + _MONTAGE
        + "rearrange(x, '(r c) h w -> (r h) (c w)', c=c)",
    ],
    "knn_classify": [
        _knn(),
        _knn(distances="(q * q).sum(1, keepdim=True) - 2 * q @ x.T + (x * x).sum(1)"),
        _knn(
            nearest="d.sort(dim=1, stable=True).indices[:, :k]",
            votes="torch.nn.functional.one_hot(y[near], c).sum(1)",
            answer="votes.max(1).indices",
        ),
    ],
    "hold_out_fold": [
        _FOLD + "p = x.tensor_split(folds)\n return torch.cat(p[:i] + p[i + 1:]), p[i]",
        _FOLD
        + "held = (torch.arange(len(x)) % folds).sort().values == i\n return x[~held], x[held]",
    ],
    "confusion_matrix": [
        _CONFUSION + "return (t * c + g).bincount(minlength=c * c).view(c, c)",
        _CONFUSION + "return (torch.eye(c)[t].T @ torch.eye(c)[g]).long()",
    ],
    "shift_images": [
        _SHIFT + "return torch.nn.functional.pad(x, (r, -r, d, -d))",
        _SHIFT + "n, h, w = x.shape\n y = torch.zeros_like(x)\n"
        " y[:, max(d, 0):h + min(d, 0), max(r, 0):w + min(r, 0)] = x[:, max(-d, 0):h - max(d, 0), max(-r, 0):w - max(r, 0)]\n return y",
    ],
    "mean_cross_entropy": [
        _ENTROPY + "m = s.max(1).values\n"
        " return ((s - m[:, None]).exp().sum(1).log() + m).mean() - s.gather(1, y[:, None]).mean()",
    ],
    "step_with_decay": [
        _step(),
        _step(move="W -= lr * decay * W\n  for p in (W, b): p -= lr * p.grad"),
        _step(before="W.grad = b.grad = None", after="pass", result="float(loss)"),
        _step(move="W.mul_(1 - lr * decay).sub_(W.grad, alpha=lr); b.data -= lr * b.grad"),
    ],
    "train_with_momentum": [_loop(), _loop(reset="W.grad = None", clear="pass")],
}
