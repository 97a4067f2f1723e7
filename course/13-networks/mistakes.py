"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""


def _shapes(first=(5, 4), total=43):
    parts = {
        "model[0].weight.shape": first,
        "model[0].bias.shape": (5,),
        "model[2].weight.shape": (3, 5),
        "scores.shape": (7, 3),
        "total": total,
    }
    return f"predict_parameter_shapes = {parts}"


def _tied(c=True, count=3):
    parts = {"b is zeroed": True, "c is zeroed": c, "d is zeroed": False, "count": count}
    return f"predict_tied_weights = {parts}"


def _picked(across="[[13], [21]]", down="[[21, 12, 23]]"):
    return f"predict_gather_and_scatter = {{'across': {across}, 'down': {down}, 'written': [[11, 12, 0], [0, 22, 23]]}}"


def _xor(W="[[1., 1.], [1., 1.]]", b="[0., -1.]", v="[1., -2.]"):
    return f"def xor_by_hand(): return torch.tensor({W}), torch.tensor({b}), torch.tensor({v})"


def _reader(
    start="super().__init__()",
    layers="self.hidden = nn.Linear(p, w); self.output = nn.Linear(w, c)",
    result="self.output(self.hidden(x.flatten(1)).relu())",
):
    return (
        f"class DigitReader(nn.Module):\n def __init__(self, p, w, c):\n  {start}\n  {layers}\n"
        f" def forward(self, x):\n  return {result}"
    )


def _deep(
    keep="self.layers = nn.ModuleList(layers)",
    gain="nn.Parameter(torch.ones(sizes[-1]))",
    last="self.layers[-1](x) * self.gain",
):
    return (
        "class DeepNet(nn.Module):\n def __init__(self, sizes):\n  super().__init__()\n"
        f"  layers = [nn.Linear(a, b) for a, b in zip(sizes, sizes[1:])]\n  {keep}\n  self.gain = {gain}\n"
        " def forward(self, x):\n  for layer in self.layers[:-1]: x = layer(x).relu()\n"
        f"  return {last}"
    )


def _init(weight="layer.weight.normal_(0, (2 / n) ** 0.5)", bias="layer.bias.zero_()"):
    return f"def init_for_relu(layer):\n m, n = layer.weight.shape\n with torch.no_grad():\n  {weight}\n  {bias}"


def _costs(
    logs="s.log_softmax(1)",
    picked="logs.gather(1, y.clamp(min=0)[:, None])[:, 0]",
    result="torch.where(y >= 0, -picked, 0)",
):
    return f"def costs_by_gather(s, y):\n logs = {logs}\n picked = {picked}\n return {result}"


def _soft(other="d / (c - 1)", result="t.scatter(1, y[:, None], 1 - d)"):
    return f"def soft_targets(y, c, d):\n t = torch.full((len(y), c), {other})\n return {result}"


def _step(move="if p.grad is not None: p -= lr * p.grad", before="pass", after="model.zero_grad()"):
    return (
        f"def tuning_step(model, x, y, lr):\n {before}\n loss = F.cross_entropy(model(x), y)\n"
        f" loss.backward()\n with torch.no_grad():\n  for p in model.parameters():\n   {move}\n"
        f" {after}\n return loss.item()"
    )


def _linear(
    start="super().__init__()",
    weight="nn.Parameter((2 * torch.rand(m, n) - 1) * k)",
    bias="nn.Parameter((2 * torch.rand(m) - 1) * k) if bias else None",
    result="x @ self.weight.T + (0 if self.bias is None else self.bias)",
):
    return (
        f"class MyLinear(nn.Module):\n def __init__(self, n, m, bias=True):\n  {start}\n  k = n ** -0.5\n"
        f"  self.weight = {weight}\n  self.bias = {bias}\n def forward(self, x):\n  return {result}"
    )


def _walk(
    kind="nn.Parameter",
    new="not any(v is p for p in seen)",
    order="sorted(m.items(), key=lambda kv: isinstance(kv[1], dict))",
    path="path + k + '.'",
):
    return (
        "def parameter_names(m, path='', seen=None):\n seen = [] if seen is None else seen\n names = []\n"
        f" for k, v in {order}:\n  if isinstance(v, dict): names += parameter_names(v, {path}, seen)\n"
        f"  elif isinstance(v, {kind}) and {new}: seen.append(v); names.append(path + k)\n return names"
    )


WRONG = {
    "predict_the_bend": [
        (
            "value",
            "predict_the_bend = {'straight': [[0], [0], [0]], 'bent': [[2], [0], [3]]}",
            "extra brackets",
        ),
        (
            "value",
            "predict_the_bend = {'straight': [0, 0, 0], 'bent': [0, 0, 0]}",
            "relu after the sum",
        ),
        (
            "value",
            "predict_the_bend = {'straight': [0, 0, 0], 'bent': [0., 0., 3.]}",
            "second unit forgotten",
        ),
    ],
    "xor_by_hand": [
        ("value", _xor(b="[0., 0.]"), "still straight"),
        ("value", _xor(b="[0., 1.]"), "still straight"),
        ("value", _xor(v="[1., -1.]"), "both on"),
        ("value", _xor(v="[-2., 1.]")),
        ("shape", _xor(v="[[1.], [-2.]]"), "v as a column"),
        ("error", _xor(W="[[1, -1], [-1, 1]]", b="[0, 0]", v="[1, 1]"), "not float32"),
        ("error", _xor(v="[1, -2]"), "not float32"),
        ("error", _xor(W="[[1., 1.], [1., 1.]], dtype=torch.float64")),
        (
            "error",
            "def xor_by_hand(): return [[1., 1.], [1., 1.]], [-1., 0.], [-2., 1.]",
            "lists for tensors",
        ),
    ],
    "predict_parameter_shapes": [
        ("value", _shapes(first=(4, 5)), "inputs first"),
        ("value", _shapes(total=35), "biases not counted"),
        ("value", _shapes(total=4), "tensors counted"),
    ],
    "DigitReader": [
        (
            "error",
            _reader(result="self.output(nn.ReLU(self.hidden(x.flatten(1))))"),
            "module for a function",
        ),
        (
            "error",
            _reader(result="(x.flatten(1) @ self.hidden).relu() @ self.output"),
            "layer as a matrix",
        ),
        (
            "value",
            _reader(
                layers="self.hidden = nn.Sequential(nn.Linear(p, w), nn.ReLU()); self.output = nn.Linear(w, c)"
            ),
            "layer wrapped",
        ),
        (
            "shape",
            _reader(result="self.output(self.hidden(x.flatten()).relu())"),
            "batch flattened too",
        ),
        ("error", _reader(start="pass"), "module not set up"),
        (
            "value",
            _reader(layers="hidden = nn.Linear(p, w); output = nn.Linear(w, c)"),
            "layers not kept",
        ),
        (
            "value",
            _reader(layers="self.fc1 = nn.Linear(p, w); self.fc2 = nn.Linear(w, c)"),
            "other names",
        ),
        (
            "value",
            _reader(layers="self.hidden = nn.Linear(w, p); self.output = nn.Linear(c, w)"),
            "sizes swapped",
        ),
        ("value", _reader(result="self.output(self.hidden(x.flatten(1)))"), "no bend"),
        (
            "value",
            _reader(result="self.output(self.hidden(x.flatten(1)).relu()).relu()"),
            "scores cut off",
        ),
        (
            "value",
            _reader(result="self.output(self.hidden(x.flatten(1)).relu()).softmax(1)"),
            "probabilities returned",
        ),
        ("error", _reader(result="self.output(self.hidden(x.view(len(x), -1)).relu())")),
        ("error", _reader(result="self.output(self.hidden(x.reshape(-1, 64)).relu())")),
    ],
    "DeepNet": [
        ("value", _deep(keep="self.layers = layers"), "layers lost"),
        ("value", _deep(keep="self.layers = tuple(layers)"), "layers lost"),
        ("value", _deep(gain="torch.ones(sizes[-1], requires_grad=True)"), "gain lost"),
        ("error", _deep(keep="self.layers = nn.Sequential(layers)"), "list not unpacked"),
        ("value", _deep(last="self.layers[-1](x) * self.gain.sum()")),
        ("value", _deep(last="self.layers[-1](x)")),
        ("value", _deep(gain="nn.Parameter(torch.zeros(sizes[-1]))"), "gain starts elsewhere"),
        ("error", _deep(keep="self.layers = nn.Parameter(layers)"), "list as a parameter"),
    ],
    "predict_tied_weights": [
        ("value", _tied(c=False), "parameter copies"),
        ("value", _tied(count=4), "one for each layer"),
        ("value", _tied(count=2), "one for each storage"),
    ],
    "init_for_relu": [
        ("value", _init("layer.weight[:] = torch.randn(n) * (2 / n) ** 0.5"), "one row for all"),
        (
            "value",
            _init("layer.weight = nn.Parameter(torch.randn(m, n) * (2 / n) ** 0.5)"),
            "parameter replaced",
        ),
        ("value", _init("weight = torch.randn(m, n) * (2 / n) ** 0.5"), "weights untouched"),
        ("value", _init("layer.weight.normal_(0, (2 / m) ** 0.5)"), "units for inputs"),
        ("value", _init("layer.weight.normal_(0, 2 / n)"), "no square root"),
        ("value", _init("layer.weight.copy_(torch.rand(m, n) * (2 / n) ** 0.5)"), "all positive"),
        ("value", _init(bias="pass"), "bias untouched"),
        ("value", _init("layer.weight.normal_(0, n ** -0.5)")),
        ("value", _init(bias="layer.bias.zero_(); layer.requires_grad_(False)")),
        ("error", _init("layer.weight = torch.randn(m, n) * (2 / n) ** 0.5")),
        ("error", _init().replace("torch.no_grad()", "torch.enable_grad()")),
        ("rule", _init("nn.init.kaiming_normal_(layer.weight)")),
    ],
    "predict_gather_and_scatter": [
        ("value", _picked(down="[[12, 11, 12]]"), "gather stays in a row"),
        ("value", _picked(across="[13, 21]"), "brackets dropped"),
    ],
    "costs_by_gather": [
        ("value", _costs(picked="logs.gather(1, y.clamp(min=0)[None])[0]"), "index as a row"),
        ("error", _costs(picked="logs.gather(1, y[:, None])[:, 0]"), "negative index"),
        ("value", _costs(result="-picked"), "unlabelled rows charged"),
        ("value", _costs(result="torch.where(y > 0, -picked, 0)"), "class 0 skipped"),
        ("value", _costs(result="torch.where(y >= 0, picked, 0)"), "sign lost"),
        ("value", _costs(logs="s.softmax(1).log()"), "not finite"),
        ("shape", _costs(picked="logs.gather(1, y.clamp(min=0)[:, None])"), "column against row"),
        ("value", _costs(logs="s.log_softmax(0)")),
        ("error", _costs(picked="logs.gather(1, y.clamp(min=0))")),
        ("rule", _costs(picked="logs[torch.arange(len(y)), y]")),
    ],
    "soft_targets": [
        ("value", _soft(result="(t.scatter(1, y[:, None], 1 - d), t)[1]"), "result thrown away"),
        ("value", _soft(other="d / c"), "shared among all"),
        ("value", _soft(other="d"), "not shared"),
        ("error", _soft(result="t.scatter(1, y, 1 - d)")),
        ("rule", _soft(result="torch.where(y[:, None] == torch.arange(c), 1 - d, t)")),
    ],
    "tuning_step": [
        ("error", _step("if p.grad: p -= lr * p.grad"), "tensor as a condition"),
        ("value", _step("if p.grad is not None: p = p - lr * p.grad"), "name rebound"),
        ("error", _step("p -= lr * p.grad"), "frozen has no gradient"),
        ("value", _step("if p.grad is None: break\n   p -= lr * p.grad"), "stops at the frozen"),
        ("value", _step(after="pass"), "gradients leak"),
        ("value", _step("p -= lr * p.grad", before="model.requires_grad_(True)")),
    ],
    "MyLinear": [
        ("value", _linear(weight="nn.Parameter(torch.randn(m, n).clamp(-k, k))"), "wrong range"),
        ("error", _linear(start="pass"), "module not set up"),
        ("value", _linear(weight="nn.Parameter(2 * torch.rand(m, n) - 1) * k"), "not a parameter"),
        ("value", _linear(bias="nn.Parameter((2 * torch.rand(m) - 1) * k)"), "unwanted bias"),
        (
            "value",
            _linear(weight="nn.Parameter((2 * torch.rand(n, m) - 1) * k)"),
            "weight transposed",
        ),
        ("value", _linear(weight="nn.Parameter(torch.rand(m, n) * k)"), "wrong range"),
        ("value", _linear(weight="nn.Parameter(torch.randn(m, n) * k)"), "wrong range"),
        ("value", _linear(bias="nn.Parameter(torch.zeros(m)) if bias else None"), "wrong range"),
        (
            "error",
            _linear(result="x @ self.weight.T + (self.bias if self.bias else 0)"),
            "bias as a condition",
        ),
        ("error", _linear(result="x @ self.weight.T + self.bias")),
        ("error", _linear(result="x.mm(self.weight.T) + (0 if self.bias is None else self.bias)")),
        ("rule", _linear(result="F.linear(x, self.weight, self.bias)")),
    ],
    "parameter_names": [
        ("error", _walk(new="v not in seen"), "compared by value"),
        ("value", _walk(new="True"), "tied twice"),
        ("value", _walk(kind="torch.Tensor"), "plain tensors listed"),
        ("value", _walk(order="m.items()"), "children too early"),
        ("value", _walk(path="k + '.'"), "path cut short"),
        (
            "value",
            _walk(new="not any(torch.equal(v, p) for p in seen)"),
            "different parameters merged",
        ),
        (
            "value",
            _walk(new="all(v.data_ptr() != p.data_ptr() for p in seen)"),
            "different parameters merged",
        ),
        ("value", _walk().replace("seen=None", "seen=[]"), "remembers the last call"),
    ],
}

RIGHT = {
    "xor_by_hand": [
        _xor(W="[[1., -1], [-1, 1]]", b="[0, 0]", v="[1., 1]"),
        _xor(W="[[1., 0., 1.], [0., 1., 1.]]", b="[0., 0., -1.]", v="[1., 1., -2.]"),
        _xor(W="[[0.1, 1.], [0.1, 1.]]", b="[0., -1.5]", v="[10., -4.]"),
        "def xor_by_hand(): return [torch.ones(2, 2), nn.Parameter(-torch.arange(2.)), torch.tensor([1., -2.])]",
    ],
    "DigitReader": [
        _reader(result="self.output(F.relu(self.hidden(x.reshape(len(x), -1))))"),
        _reader(
            start="super(DigitReader, self).__init__()",
            layers="self.output = nn.Linear(w, c); self.hidden = nn.Linear(p, w); self.act = nn.ReLU(); self.flat = nn.Flatten()",
            result="self.output(self.act(self.hidden(self.flat(x))))",
        ),
        _reader(result="self.output(self.hidden(x.contiguous().view(x.size(0), -1)).clamp(min=0))"),
    ],
    "DeepNet": [
        _deep(keep="self.layers = nn.Sequential(*layers)"),
        _deep(gain="nn.Parameter(torch.ones(sizes[-1], requires_grad=True))"),
        _deep(
            keep="self.layers = layers\n  for i, layer in enumerate(layers): setattr(self, f'layer{i}', layer)"
        ),
    ],
    "init_for_relu": [
        _init("layer.weight.copy_(torch.randn(m, n) * (2 / n) ** 0.5)", "layer.bias[:] = 0"),
        _init("layer.weight.data = torch.randn(n, m).T / (n / 2) ** 0.5", "layer.bias *= 0"),
        "import math\ndef init_for_relu(layer):\n nn.init.zeros_(layer.bias)\n"
        " nn.init.normal_(layer.weight, std=math.sqrt(2 / layer.in_features))\n return layer",
    ],
    "costs_by_gather": [
        _costs(result="-picked * (y != -1)"),
        _costs(logs="s - s.logsumexp(1, keepdim=True)", result="(-picked).masked_fill(y < 0, 0)"),
        _costs(
            logs="F.log_softmax(s, dim=-1)",
            picked="torch.gather(logs, 1, y.abs().view(-1, 1)).flatten()",
        ),
        "def costs_by_gather(s, y):\n keep = y >= 0\n out = s.new_zeros(len(y))\n"
        " out[keep] = -s[keep].log_softmax(1).gather(1, y[keep].unsqueeze(1)).squeeze(1)\n return out",
    ],
    "soft_targets": [
        _soft(result="t.scatter_(1, y.reshape(-1, 1), 1 - d)"),
        _soft(result="torch.scatter(t, 1, y[:, None], torch.full((len(y), 1), 1 - d))"),
        "def soft_targets(y, c, d):\n hot = torch.zeros(len(y), c).scatter(1, y[:, None], 1)\n"
        " return hot * (1 - d) + (1 - hot) * d / (c - 1)",
    ],
    "tuning_step": [
        _step("if p.requires_grad: p.sub_(p.grad, alpha=lr)"),
        _step("if p.grad is None: continue\n   p.data = p.data - lr * p.grad"),
        _step("if p.requires_grad: p.copy_(p - lr * p.grad)", "model.zero_grad()", "pass"),
    ],
    "MyLinear": [
        _linear(),
        _linear(
            weight="nn.Parameter(torch.empty(m, n)); nn.init.uniform_(self.weight, -k, k)",
            result="torch.einsum('...i,oi->...o', x, self.weight) + (self.bias if self.bias is not None else 0)",
        ),
        _linear(
            result="(x.unsqueeze(-2) * self.weight).sum(-1) + (0 if self.bias is None else self.bias)"
        ),
    ],
    "parameter_names": [
        _walk(),
        "def parameter_names(module):\n found, stack = {}, [('', module)]\n while stack:\n  path, m = stack.pop()\n"
        "  for k, v in m.items():\n   if type(v) is nn.Parameter: found.setdefault(v, path + k)\n"
        "  stack += [(f'{path}{k}.', v) for k, v in m.items() if type(v) is dict][::-1]\n return list(found.values())",
    ],
}
