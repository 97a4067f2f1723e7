"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""


def _shapes(vector, number, row="(1, 3)", column="(3, 1)"):
    return (
        f'predict_nested_shapes = {{"[4, 5, 6]": {vector}, "[[4, 5, 6]]": {row}, '
        f'"[[4], [5], [6]]": {column}, "4": {number}}}'
    )


def _tensors(first, second):
    return f'predict_numpy_write = {{"first": [{first}, 20, 30], "second": [{second}, 20, 30]}}'


_BLEND = "def blend_images(a, b):\n "
_KEEP = "def keep_one_pixel(x, r, c):\n "
_RANGE = "def inclusive_range(first, last, step):\n "
_NOISE = "def add_noise(x, std, seed):\n "
_SEEDED = _NOISE + "torch.manual_seed(seed)\n "
_RECORD = "def record_frames(read, count):\n "
_FLOAT = "def as_float32(d):\n "
_PICK = "def pick_device(want):\n "
_SHAPE = "def nested_shape(d):\n "
_LIST = _SHAPE + "if not isinstance(d, list): return ()\n "

WRONG = {
    "predict_nested_shapes": [
        ("value", _shapes("(1, 3)", "()"), "vector as a matrix"),
        ("value", _shapes("(3,)", "(1,)"), "number as a vector"),
        ("value", _shapes("(3,)", "(1)"), "number as a vector"),
        ("value", _shapes("(3,)", "()", "(3, 1)", "(1, 3)"), "inner size first"),
        ("value", _shapes("(3)", "()"), "missing comma"),
    ],
    "predict_bright_pixels": [
        ("value", "predict_bright_pixels = [150, 250, 300]", "dtype grows"),
        ("value", "predict_bright_pixels = [150, 250, 255]", "stops at 255"),
        ("value", "predict_bright_pixels = [150, 250, 45]", "255 values"),
    ],
    "blend_images": [
        ("value", _BLEND + "return ((a + b).long() // 2).to(torch.uint8)", "still overflows"),
        ("value", _BLEND + "a.long()\n b.long()\n return (a + b) // 2", "still overflows"),
        ("value", _BLEND + "return a // 2 + b // 2", "halved first"),
        ("dtype", _BLEND + "return (a.float() + b.float()) // 2", "not converted back"),
        ("value", _BLEND + "return ((a.long() + b.long()) / 2).round().to(torch.uint8)"),
        ("value", _BLEND + "return (a.long() + b.long()).to(torch.uint8) // 2"),
    ],
    "keep_one_pixel": [
        (
            "dtype",
            _KEEP + "y = torch.zeros(x.shape)\n y[r, c] = x[r, c]\n return y",
            "dtype not taken",
        ),
        (
            "dtype",
            _KEEP + "y = torch.full(x.shape, 0)\n y[r, c] = x[r, c]\n return y",
            "dtype not taken",
        ),
        (
            "mutated",
            _KEEP + "v = x[r, c].item()\n x[:] = 0\n x[r, c] = v\n return x",
            "wrote to the input",
        ),
        ("value", _KEEP + "y = torch.zeros_like(x)\n y[r, c] = 1\n return y"),
        ("shape", _KEEP + "return x[r, c]", "only the pixel"),
        ("type", _KEEP + "return x[r, c].item()", "only the pixel"),
    ],
    "inclusive_range": [
        ("shape", _RANGE + "return torch.arange(first, last, step)"),
        (
            "shape",
            _RANGE + "return torch.arange(first, last if step > 0 else last - 1, step)",
            "last left out",
        ),
        ("shape", _RANGE + "return torch.arange(first, last + step, step)", "went past last"),
        ("shape", _RANGE + "return torch.arange(first, last + 1, step)", "counting down"),
        ("dtype", _RANGE + "return torch.arange(first, last + step / abs(step), step)"),
    ],
    "add_noise": [
        ("value", _NOISE + "return x + std * torch.randn_like(x)", "seed not used"),
        ("value", _SEEDED + "return x + std * torch.rand_like(x)", "even noise"),
        ("value", _SEEDED + "return x + torch.randn_like(x)", "std not used"),
        ("value", _SEEDED + "return x + std * torch.randn(1)", "one random number"),
        ("mutated", _SEEDED + "x += std * torch.randn_like(x)\n return x", "wrote to the input"),
    ],
    "predict_numpy_write": [
        ("value", _tensors(10, 10), "tensor and from_numpy alike"),
        ("value", _tensors(99, 99), "tensor and from_numpy alike"),
        ("value", _tensors(99, 10), "the other way round"),
    ],
    "record_frames": [
        (
            "value",
            _RECORD + "return [torch.tensor(a) for a in [read() for _ in range(count)]]",
            "frames still shared",
        ),
        (
            "dtype",
            _RECORD + "return [torch.tensor(read().tolist()) for _ in range(count)]",
            "dtype changed",
        ),
        ("dtype", _RECORD + "return [torch.Tensor(read()) for _ in range(count)]", "dtype changed"),
        ("type", _RECORD + "return [read().copy() for _ in range(count)]", "arrays returned"),
        ("value", _RECORD + "return [torch.tensor(read())] * count"),
    ],
    "predict_write_after_to": [
        ("value", "predict_write_after_to = [1, 2, 3]", "to always copies"),
        ("value", "predict_write_after_to = [8, 9, 3]", "to never copies"),
    ],
    "as_float32": [
        ("aliasing", _FLOAT + "return torch.tensor(d, dtype=torch.float32)", "needless copy"),
        (
            "aliasing",
            _FLOAT + "return (d.clone() if torch.is_tensor(d) else torch.from_numpy(d)).float()",
            "needless copy",
        ),
        (
            "aliasing",
            _FLOAT + "return d if d.dtype == torch.float32 else torch.tensor(d).float()",
            "needless copy",
        ),
        ("error", _FLOAT + "return torch.from_numpy(d).float()", "one kind of input"),
        ("error", _FLOAT + "return d.float()", "one kind of input"),
        (
            "dtype",
            _FLOAT + "return d if torch.is_tensor(d) else torch.from_numpy(d).float()",
            "not converted",
        ),
        ("rule", _FLOAT + "return torch.as_tensor(d, dtype=torch.float32)"),
    ],
    "pick_device": [
        (
            "type",
            _PICK + "return 'cuda' if want and torch.cuda.is_available() else 'cpu'",
            "name for a device",
        ),
        (
            "value",
            _PICK + "return torch.device('cuda' if want and torch.cuda.is_available else 'cpu')",
            "never asked",
        ),
        (
            "value",
            _PICK + "return torch.device('cuda' if torch.cuda.is_available() else 'cpu')",
            "wish ignored",
        ),
        ("value", _PICK + "return torch.device('cpu')"),
        (
            "error",
            _PICK + "return torch.device('cuda' if want and has_gpu else 'cpu')",
            "has_gpu used",
        ),
    ],
    "nested_shape": [
        (
            "value",
            _LIST + "return (len(d),) + (nested_shape(d[0]) if d else ())",
            "ragged accepted",
        ),
        (
            "value",
            _LIST + "if not d: return (0,)\n"
            " if nested_shape(d[0]) != nested_shape(d[-1]): raise ValueError\n"
            " return (len(d),) + nested_shape(d[0])",
            "ragged accepted",
        ),
        (
            "value",
            _LIST + "s = [nested_shape(i) for i in d]\n"
            " if len({t[:1] for t in s}) > 1: raise ValueError\n"
            " return (len(d),) + (s[0] if s else ())",
            "ragged accepted",
        ),
        (
            "error",
            _LIST + "s = [nested_shape(i) for i in d]\n"
            " if len(set(s)) > 1: raise ValueError\n"
            " return (len(d),) + s[0]",
            "empty list",
        ),
        ("rule", _SHAPE + "return np.array(d).shape"),
    ],
}

RIGHT = {
    "blend_images": [
        _BLEND + "return ((a.float() + b.float()) / 2).to(torch.uint8)",
        _BLEND + "return (a / 2 + b / 2).to(torch.uint8)",
        _BLEND + "return a // 2 + b // 2 + (a % 2) * (b % 2)",
    ],
    "keep_one_pixel": [
        _KEEP + "y = torch.zeros(x.shape, dtype=x.dtype)\n y[r][c] = x[r][c].item()\n return y",
        _KEEP + "y = x * 0\n y[r, c] = x[r, c]\n return y",
        _KEEP + "y = torch.full_like(x, 0)\n y[r, c] = x[r, c]\n return y",
    ],
    "inclusive_range": [
        _RANGE + "return first + step * torch.arange((last - first) // step + 1)",
        _RANGE + "return torch.tensor(list(range(first, last + step // abs(step), step)))",
    ],
    "add_noise": [
        _SEEDED + "return x + torch.normal(0, std, x.shape)",
        _SEEDED + "return x + torch.normal(0.0, std, size=x.shape, dtype=x.dtype)",
        _SEEDED + "return x + torch.randn(x.shape) * std",
        _SEEDED + "return torch.normal(x, std)",
    ],
    "predict_write_after_to": ["predict_write_after_to = [8, 2, 3]"],
    "record_frames": [
        _RECORD + "return [torch.from_numpy(read()).clone() for _ in range(count)]",
        _RECORD + "return [torch.from_numpy(read().copy()) for _ in range(count)]",
    ],
    "as_float32": [
        _FLOAT + "return (torch.from_numpy(d) if isinstance(d, np.ndarray) else d).float()",
        _FLOAT + "if torch.is_tensor(d): d = d.numpy()\n"
        " if d.dtype == np.float32: return torch.from_numpy(d)\n"
        " return torch.tensor(d, dtype=torch.float32)",
    ],
    "pick_device": [
        _PICK + "return torch.device('cuda' if torch.cuda.is_available() and want else 'cpu')",
        _PICK + "return torch.device('cuda' if want and torch.cuda.device_count() else 'cpu')",
    ],
    "nested_shape": [
        _LIST + "s = {nested_shape(i) for i in d}\n"
        " if len(s) > 1: raise ValueError\n"
        " return (len(d),) + (s.pop() if s else ())",
    ],
}
