"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""


def _dtypes(*names):
    keys = ("pixels + 100", "pixels + counts", "counts / 2", "counts * gains")
    return f"predict_promoted_dtypes = {dict(zip(keys, names, strict=True))}"


def _shapes(*shapes):
    keys = ("(4, 3) + (3,)", "(4, 3) + (4,)", "(2, 1, 3) + (5, 1)", "(6, 4) + (2, 4)")
    return f"predict_broadcast_shapes = {dict(zip(keys, shapes, strict=True))}"


def _outcomes(*outcomes):
    keys = ("grid += line", "line += grid", "grid /= 2", "wide += grid")
    return f"predict_in_place_errors = {dict(zip(keys, outcomes, strict=True))}"


def _sale(table):
    return f"def sale_table(p, days, day):\n t = {table}\n t[day] /= 2\n return t"


def _common(pairs="zip_longest(a[::-1], b[::-1], fillvalue=1)", bad="1 != m != n != 1", step=-1):
    return f"""
from itertools import zip_longest
def common_shape(a, b):
    sizes = []
    for m, n in {pairs}:
        if {bad}:
            raise RuntimeError
        sizes.append(max(m, n))
    return tuple(sizes[::{step}])
"""


def _expanded(fewer="added < 0", bad="n not in (1, new)", zero="n != new", front="(0,) * added"):
    return f"""
def expanded_strides(shape, strides, new_shape):
    added = len(new_shape) - len(shape)
    dims = list(zip(shape[::-1], strides[::-1], new_shape[::-1]))[::-1]
    if {fewer} or any({bad} for n, _, new in dims):
        raise RuntimeError
    return {front} + tuple(0 if {zero} else s for n, s, new in dims)
"""


_POLAR = "def polar_to_xy(r, d):\n "
_OUTER = "def outer_product(u, v): return "
_CALIBRATE = "def calibrate_channels(x, b, g):\n "
_LOSS = "def mean_squared_error(p, t):\n "

WRONG = {
    "polar_to_xy": [
        ("value", _POLAR + "return r * d.cos(), r * d.sin()", "degrees as radians"),
        (
            "value",
            _POLAR + "d = d * torch.pi / 180\n return r * d.sin(), r * d.cos()",
            "x and y swapped",
        ),
        (
            "mutated",
            _POLAR + "d *= torch.pi / 180\n return r * d.cos(), r * d.sin()",
            "input changed",
        ),
        ("value", _POLAR + "d = d * torch.pi / 180\n return d.cos(), d.sin()"),
        (
            "value",
            _POLAR + "d = d * 180 / torch.pi\n return r * d.cos(), r * d.sin()",
            "wrong conversion",
        ),
        (
            "value",
            _POLAR + "d = d / 360 * torch.pi\n return r * d.cos(), r * d.sin()",
            "wrong conversion",
        ),
        (
            "value",
            _POLAR + "d = d / 180 * 3.14\n return r * d.cos(), r * d.sin()",
            "wrong conversion",
        ),
    ],
    "predict_promoted_dtypes": [
        ("value", _dtypes("torch.uint8", "int64", "float32", "float32"), "prefix written"),
        ("value", _dtypes("int64", "int64", "float32", "float32"), "widens to fit"),
        ("value", _dtypes("uint8", "int64", "int64", "float32"), "even division stays integer"),
        ("value", _dtypes("uint8", "int64", "float32", "float64"), "64 bits carried over"),
        (
            "value",
            _dtypes("uint8", "int64", "float32", "float32").replace("'uint8'", "torch.uint8"),
            "prefix written",
        ),
    ],
    "predict_expanded_write": [
        (
            "value",
            'predict_expanded_write = {"wide": [[7, 0, 9], [7, 8, 9]], "row": [7, 8, 9]}',
            "expand copies",
        ),
        (
            "value",
            'predict_expanded_write = {"wide": [[7, 0, 9], [7, 8, 9]], "row": [7, 0, 9]}',
            "only the first row shared",
        ),
    ],
    "predict_column_minus_vector": [
        ("value", "predict_column_minus_vector = [5, 8]", "column minus vector is elementwise"),
        ("value", "predict_column_minus_vector = [[5], [8]]", "column minus vector is elementwise"),
        ("value", 'predict_column_minus_vector = "error"', "expects an error"),
        ("value", "predict_column_minus_vector = [[5, 18], [-5, 8]]", "transposed"),
    ],
    "predict_broadcast_shapes": [
        ("value", _shapes((4, 3), (4, 3), (2, 5, 3), "error"), "lined up on the left"),
        ("value", _shapes((4, 3), "error", (2, 5, 3), (6, 4)), "a divisor stretches"),
    ],
    "outer_product": [
        ("shape", _OUTER + "u * v", "both vectors as rows"),
        ("shape", _OUTER + "u * v[:, None]", "transposed"),
        ("rule", _OUTER + "torch.outer(u, v)"),
        ("rule", _OUTER + "u[:, None] @ v[None]"),
        ("rule", _OUTER + "u[:, None] * v.repeat(len(u), 1)"),
        ("rule", _OUTER + "torch.stack([a * v for a in u])"),
    ],
    "calibrate_channels": [
        (
            "value",
            _CALIBRATE + "return (x - b.view(-1, 1, 1)) * g.view(-1, 1, 1)",
            "subtracted in uint8",
        ),
        ("shape", _CALIBRATE + "return (x.float() - b) * g", "channels not lined up"),
        (
            "shape",
            _CALIBRATE + "return (x.float() - b[:, None]) * g[:, None]",
            "channels not lined up",
        ),
        (
            "shape",
            _CALIBRATE + "return (x.float() - b.view(1, -1, 1, 1)) * g.view(1, -1, 1, 1)",
            "batch dimension added",
        ),
        ("value", _CALIBRATE + "return x * g.view(-1, 1, 1) - b.view(-1, 1, 1)"),
        ("value", _CALIBRATE + "return (x - b) * g", "subtracted in uint8"),
    ],
    "mean_squared_error": [
        ("value", _LOSS + "return ((p.flatten() - t) ** 2).mean().item()", "still every pair"),
        (
            "error",
            _LOSS + "return ((p.squeeze(1) - t.squeeze(1)) ** 2).mean().item()",
            "dimension 1 assumed",
        ),
        ("value", _LOSS + "return ((p.flatten() - t.flatten()) ** 2).sum().item()"),
        ("type", _LOSS + "return ((p.flatten() - t.flatten()) ** 2).mean()", "tensor for a number"),
    ],
    "predict_in_place_errors": [
        ("value", _outcomes("ok", "ok", "error", "error"), "left side grows"),
        ("value", _outcomes("ok", "error", "ok", "error"), "dtype changes in place"),
        ("value", _outcomes("ok", "error", "error", "ok"), "expanded tensor has room"),
    ],
    "sale_table": [
        ("error", _sale("p.expand(days, -1).clone()"), "still integers"),
        ("value", _sale("p.float().clone().expand(days, -1)"), "rows still share"),
        ("mutated", _sale("p.float().expand(days, -1).contiguous()"), "no copy was needed"),
        ("value", _sale("p.expand(days, -1).float()"), "rows still share"),
    ],
    "common_shape": [
        ("value", _common(pairs="zip(a[::-1], b[::-1])"), "leading sizes lost"),
        ("value", _common(step=1), "result reversed"),
        ("value", _common(pairs="zip_longest(a, b, fillvalue=1)", step=1)),
        ("value", _common(bad="False"), "clash accepted"),
        ("value", _common(bad="max(m, n) % min(m, n)")),
        ("rule", "def common_shape(a, b): return tuple(torch.broadcast_shapes(a, b))"),
    ],
    "expanded_strides": [
        ("value", _expanded(zero="n == 1"), "every size 1 zeroed"),
        ("value", _expanded(front="()"), "new dimensions forgotten"),
        ("value", _expanded(fewer="False"), "dimension removed"),
        ("value", _expanded(bad="1 != n != new != 1")),
        ("value", _expanded(bad="new % n")),
        ("value", _expanded(bad="False", zero="n == 1"), "stretched a size over 1"),
    ],
}

RIGHT = {
    "polar_to_xy": [
        "import math\n"
        + _POLAR
        + "a = d.div(180).mul(math.pi)\n return torch.cos(a) * r, torch.sin(a) * r",
        _POLAR + "a = d / 360 * 2 * 3.14159265\n return r * a.cos(), r * a.sin()",
    ],
    "outer_product": [
        _OUTER + "u.view(-1, 1) * v.view(1, -1)",
        _OUTER + "torch.mul(u.unsqueeze(1).expand(-1, len(v)), v.expand(len(u), -1))",
    ],
    "calibrate_channels": [
        _CALIBRATE + "b, g = b.view(-1, 1, 1), g.view(-1, 1, 1)\n return x * g - b * g",
        _CALIBRATE + "return ((x.transpose(-3, -1).long() - b) * g).transpose(-3, -1)",
    ],
    "mean_squared_error": [
        _LOSS + "return (p.squeeze() - t.squeeze()).pow(2).mean().item()",
        _LOSS + "e = p - t.view(p.shape)\n return (e * e).sum().item() / len(e)",
    ],
    "sale_table": [
        _sale("torch.zeros(days, len(p)) + p"),
        _sale("p.repeat(days, 1).float()"),
        _sale("p.expand(days, -1) * 1.0"),
        "def sale_table(p, days, day):\n f = torch.ones(days, 1)\n f[day] = 0.5\n return f * p",
    ],
    "common_shape": [_common()],
    "expanded_strides": [_expanded()],
}
