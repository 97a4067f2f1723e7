"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""


def _view(strides=(3, 1), offset=4, shifted="error"):
    parts = {"w.stride()": strides, "w.storage_offset()": offset, "shifted": shifted}
    return f"predict_float_view = {parts}"


def _syllables(size=9, apart=1):
    parts = {"len(data)": size, "syllables in apart": apart, "syllables in together": 2}
    return f"predict_split_syllables = {parts}"


def _run(without=30, cached=8):
    return f"predict_tokens_run = { ({'without a cache': without, 'with a cache': cached}) }"


def _norm(spread="(var + 1e-5).sqrt()", variance="(c * c).mean(1, keepdim=True)", dim="1"):
    return (
        f"def plain_layer_norm(x, weight, bias):\n c = x - x.mean({dim}, keepdim=True)\n"
        f" var = {variance}\n return c / ({spread}) * weight + bias"
    )


def _block(
    linear="x @ w[n + '.weight'] + w[n + '.bias']",
    norm="norm(x, w[n + '.weight'], w[n + '.bias'])",
    split="p.view(T, 3, H, -1).permute(1, 2, 0, 3)",
    merge="a.transpose(0, 1).reshape(T, D)",
    kept="x",
    second="ln_2",
):
    return (
        "def gpt_block(x, w, H, norm, attend, gelu):\n T, D = x.shape\n"
        f" def lin(x, n): return {linear}\n def ln(x, n): return {norm}\n"
        f" y = ln(x, 'ln_1')\n p = lin(y, 'attn.c_attn')\n q, k, v = {split}\n a = attend(q, k, v)\n"
        f" x = {kept} + lin({merge}, 'attn.c_proj')\n y = ln(x, '{second}')\n"
        f" return {kept} + lin(gelu(lin(y, 'mlp.c_fc')), 'mlp.c_proj')"
    )


def _forward(
    result="(norm(x, g, b) @ wte.T)[-1]", places="[start:start + len(ids)]", step="block(x)"
):
    return (
        "def gpt_forward(ids, w, start, blocks, norm):\n"
        " wte, g, b = w['wte.weight'], w['ln_f.weight'], w['ln_f.bias']\n"
        f" x = wte[ids] + w['wpe.weight']{places}\n for block in blocks: x = {step}\n return {result}"
    )


def _sample(
    scores="logits / t",
    count="(ends < p).sum() + 1",
    point="u * ends[n - 1]",
    result="ids[at].item()",
):
    return (
        f"def sample_top_p(logits, t, p, u):\n chances, ids = ({scores}).softmax(0).sort(descending=True)\n"
        f" ends = chances.cumsum(0)\n n = {count}\n at = (ends < {point}).sum()\n return {result}"
    )


def _extend(
    mask="torch.ones(T, end).triu(start + 1).bool()",
    write="cache[:, :, start:end] = torch.stack([k, v])",
    filled="cache[:, :, :end]",
):
    return (
        "def extend_cache(cache, start, k, v):\n T = k.shape[1]\n end = start + T\n"
        f" {write}\n both = {filled}\n return both[0], both[1], {mask}"
    )


def _generate(text="list(prompt)", move="start += len(new); new = [token]", result="text[-count:]"):
    return (
        f"def generate_ids(step, prompt, count, pick):\n text = {text}\n new, start = list(prompt), 0\n"
        " for _ in range(count):\n  token = pick(step(new, start))\n  text.append(token)\n"
        f"  {move}\n return {result}"
    )


_READ = (
    "def read_tensor(data, entry):\n a, b = entry['data_offsets']\n shape = entry['shape']\n"
    " kind = torch.float32 if entry['dtype'] == 'F32' else torch.float16\n return "
)
_GELU = "import math\ndef plain_gelu(x):\n c = math.sqrt(2 / math.pi)\n return "

WRONG = {
    "predict_float_view": [
        ("value", _view((12, 4), 16), "counted in bytes"),
        ("value", _view(offset=0), "view as a copy"),
        ("value", _view(shifted="works")),
    ],
    "read_tensor": [
        ("shape", _READ + "data[a:b].view(kind)", "left flat"),
        ("aliasing", _READ + "data[a:b].clone().view(kind).view(shape)"),
        ("error", _READ + "data[a:b].to(kind).view(shape)", "an element for each byte"),
        ("value", _READ + "data.view(kind)[a:b].view(shape)", "sliced as floats"),
        ("error", _READ + "data[a:b].view(torch.float32).view(shape)", "always float32"),
        ("error", _READ + "data[a:a + b].view(kind).view(shape)", "end as a length"),
        ("error", _READ + "data[a:b].view(entry['dtype']).view(shape)", "the word for a dtype"),
    ],
    "predict_split_syllables": [
        ("value", _syllables(size=5), "a byte for each character"),
        ("value", _syllables(apart=2)),
    ],
    "plain_layer_norm": [
        ("value", _norm("var.sqrt()"), "epsilon left out"),
        ("value", _norm("var.sqrt() + 1e-5"), "epsilon outside the root"),
        ("value", _norm("var + 1e-5"), "no root"),
        ("value", _norm(variance="(c * c).sum(1, keepdim=True) / (x.shape[1] - 1)"), "one fewer"),
        ("value", _norm(dim="0")),
        ("rule", _norm(variance="x.var(1, keepdim=True, correction=0)")),
        ("value", _norm("(var + 10e-5).sqrt()"), "epsilon ten times too large"),
        ("value", _norm(variance="(x * x).mean(1, keepdim=True)"), "squares not centred"),
        ("value", _norm(variance="(c * c).sum(1, keepdim=True)"), "sum for the variance"),
        ("value", _norm().replace(", keepdim=True", ""), "means as a row"),
    ],
    "plain_gelu": [
        ("value", _GELU + "x / 2 * (1 + (c * c * (x + 0.044715 * x**3)).tanh())", "no root"),
        (
            "value",
            _GELU + "x / 2 * (1 + (c * x + 0.044715 * x**3).tanh())",
            "cube outside the brackets",
        ),
        ("value", _GELU + "x.relu()"),
        ("rule", _GELU + "F.gelu(x, approximate='tanh')"),
        ("value", _GELU + "x / 2 * (1 + (c * (x + 0.44715 * x**3)).tanh())", "a zero missing"),
        ("value", _GELU + "x / 2 * (1 + (c * (x + 0.044715 * x**2)).tanh())", "square for cube"),
    ],
    "gpt_block": [
        (
            "value",
            _block(norm="F.layer_norm(x, (D,), w[n + '.weight'], w[n + '.bias'])"),
            "own norm",
        ),
        ("value", _block(second="ln_1"), "one norm twice"),
        (
            "value",
            _block(
                "x @ (w[n + '.weight'].T if n == 'attn.c_proj' else w[n + '.weight']) + w[n + '.bias']"
            ),
            "transposed",
        ),
        ("value", _block("x @ w[n + '.weight']"), "no biases"),
        ("value", _block(split="p.view(T, H, 3, -1).permute(2, 1, 0, 3)"), "heads first"),
        ("value", _block(merge="a.reshape(T, D)"), "poured"),
        ("value", _block(kept="y"), "normed residual"),
        ("error", _block("F.linear(x, w[n + '.weight'], w[n + '.bias'])")),
    ],
    "gpt_forward": [
        ("value", _forward(places="[:len(ids)]"), "start ignored"),
        ("value", _forward("(norm(x, g, b) @ wte.T)[0]"), "first row"),
        ("value", _forward("wte @ x[-1]"), "no last norm"),
        ("value", _forward("wte @ F.layer_norm(x[-1], g.shape, g, b)"), "own norm"),
        ("shape", _forward("norm(x, g, b) @ wte.T"), "every row"),
        ("value", _forward(step="x + block(x)"), "residual twice"),
        ("value", _forward(step="block(x[-1:])")),
        ("value", _forward(places="[start]"), "one position"),
        ("value", _forward(step="x"), "blocks unused"),
        ("value", _forward("(norm(x, g, b) @ wte.T)[-1].softmax(0)"), "softmax"),
    ],
    "sample_top_p": [
        ("value", _sample(result="at.item()"), "place for id"),
        ("value", _sample(count="(ends < p).sum().clamp(min=1)"), "one too few"),
        ("value", _sample(point="u"), "p unused"),
        ("value", _sample(scores="logits"), "no temperature"),
        ("value", _sample(point="u * p"), "scaled by p"),
        ("type", _sample(result="ids[at]"), "id as a tensor"),
        ("value", _sample(point="u").replace("(ends < u)", "(ends[:n] < u)"), "not scaled"),
        ("value", _sample().replace("descending=True", ""), "smallest first"),
        ("value", _sample(scores="logits * t"), "times the temperature"),
        (
            "value",
            _sample(scores="logits", count="((ends < p).sum() + 1).clamp(max=len(ends))").replace(
                "cumsum(0)", "cumsum(0) / t"
            ),
            "temperature last",
        ),
    ],
    "predict_tokens_run": [
        ("value", _run(39, 9), "last token run"),
        ("value", _run(cached=5)),
    ],
    "extend_cache": [
        ("value", _extend("torch.ones(T, end).triu(1).bool()"), "mask from 0"),
        ("value", _extend("torch.ones(T, end).triu(start).bool()"), "hidden from itself"),
        ("value", _extend("torch.ones(T, end).tril(start).bool()"), "mask turned round"),
        (
            "value",
            _extend(
                write="pass", filled="torch.cat([cache[:, :, :start], torch.stack([k, v])], 2)"
            ),
            "cache not written",
        ),
        ("shape", _extend(filled="cache"), "empty room returned"),
        ("aliasing", _extend(filled="cache[:, :, :end].clone()"), "copies returned"),
        ("dtype", _extend("torch.ones(T, end).triu(start + 1)"), "mask of numbers"),
    ],
    "generate_ids": [
        ("value", _generate(move="start += 1; new = [token]"), "one place on"),
        ("value", _generate(move="new = [token]; start += len(new)"), "one place on"),
        ("mutated", _generate(text="prompt"), "prompt changed"),
        ("value", _generate(move="new = list(text)"), "whole text again"),
        ("value", _generate(result="text"), "prompt returned"),
        ("value", _generate(move="start = len(text); new = [token]"), "one place too far"),
    ],
}

# Answers that are wrong only on an edge: a size of 1, equal sizes, a view or a second call.
WRONG["read_tensor"] += [
    (
        "value",
        _READ
        + "data.view(kind).as_strided(shape, torch.empty(shape).stride(), a // kind.itemsize)",
    )
]
WRONG["plain_gelu"] += [
    ("value", _GELU + "x * (e := (2 * c * (x + 0.044715 * x**3)).exp()) / (e + 1)")
]
WRONG["gpt_block"] += [
    (
        "error",
        _block(merge="a.transpose(0, 1).flatten(1)").replace(
            "q, k, v = ", "p = p.squeeze(); T = len(p)\n q, k, v = "
        ),
    )
]
WRONG["gpt_forward"] += [("shape", _forward("(norm(x, g, b) @ wte.T).squeeze()[-1]"))]
WRONG["sample_top_p"] += [
    (
        "value",
        _sample().replace(
            "(logits / t).softmax(0)", "((logits / t).exp() / (logits / t).exp().sum())"
        ),
        "exp overflows",
    ),
    ("value", _sample(count="((ends < p).sum() + 1).clamp(max=len(ends) - 1)"), "one too few"),
]
WRONG["extend_cache"] += [
    ("aliasing", _extend(filled="cache[:, :, :end] if start else (k, v)"), "copies returned")
]
WRONG["generate_ids"] += [
    (
        "value",
        _generate().replace("pick(step(new, start))", "step(new, start).argmax().item()"),
        "pick unused",
    )
]

RIGHT = {
    "read_tensor": [
        _READ + "data.narrow(0, a, b - a).view(kind).reshape(*shape)",
        _READ + "data.view(kind)[a // kind.itemsize:b // kind.itemsize].view(shape)",
    ],
    "plain_layer_norm": [
        _norm(),
        _norm("1 / torch.rsqrt(var + 1e-5)", "c.pow(2).sum(-1).unsqueeze(1) / x.shape[1]", "-1"),
    ],
    "plain_gelu": [
        _GELU + "x * torch.sigmoid(2 * c * (x + 0.044715 * x**3))",
        _GELU + "0.5 * x * (1 + torch.tanh(0.7979 * (x + 0.044715 * x.pow(3))))",
    ],
    "gpt_block": [
        _block(),
        _block().replace("q, k, v =", "parts =").replace("attend(q, k, v)", "attend(*parts)"),
        _block(
            "F.linear(x, w[n + '.weight'].T, w[n + '.bias'])",
            split="p.view(T, 3 * H, -1).transpose(0, 1).chunk(3)",
            merge="a.permute(1, 0, 2).flatten(1)",
        ),
    ],
    "gpt_forward": [
        _forward(),
        _forward("wte @ norm(x[-1], g, b)", "[torch.arange(len(ids)) + start]"),
    ],
    "sample_top_p": [
        _sample(),
        "def sample_top_p(logits, t, p, u):\n ids = logits.argsort(descending=True)\n"
        " c = F.softmax(logits[ids] / t, dim=0)\n c = c[c.cumsum(0) - c < p]\n"
        " return int(ids[((c / c.sum()).cumsum(0) > u).nonzero()[0, 0]])",
    ],
    "extend_cache": [
        _extend(),
        _extend(
            "~torch.ones(T, end, dtype=torch.bool).tril(start)",
            "cache[0][:, start:end].copy_(k); cache[1][:, start:end].copy_(v)",
        ),
    ],
    "generate_ids": [
        _generate(text="[]", result="text"),
        _generate(move="start = len(text) - 1; new = text[-1:]"),
        "def generate_ids(step, prompt, count, pick):\n out, logits = [], step(prompt, 0)\n"
        " for t in range(count):\n  out.append(pick(logits))\n"
        "  logits = step(out[-1:], len(prompt) + t)\n return out",
    ],
}

# Unusual right answers, which the edge cases must not turn away.
RIGHT["read_tensor"] += [
    "def read_tensor(d, e): return d[slice(*e['data_offsets'])].view(getattr(torch, 'float' + e['dtype'][1:])).reshape(e['shape'])",
    "def read_tensor(d, e): return d[e['data_offsets'][0]:].view(torch.float16 if e['dtype'] == 'F16' else torch.float32)[:torch.Size(e['shape']).numel()].view(e['shape'])",
]
RIGHT["plain_gelu"] += [
    "def plain_gelu(x): return x / (1 + (-(8 / torch.pi) ** 0.5 * x * (1 + 0.044715 * x * x)).exp())",
    "def plain_gelu(x): return x - x / (1 + ((8 / torch.pi) ** 0.5 * (x + 0.044715 * x**3)).exp())",
]
RIGHT["gpt_block"] += [
    "def gpt_block(x, w, H, norm, attend, gelu):\n of = lambda n: (w[n + '.weight'], w[n + '.bias'])\n lin = lambda x, n: x @ of(n)[0] + of(n)[1]\n q, k, v = torch.stack(lin(norm(x, *of('ln_1')), 'attn.c_attn').chunk(3 * H, 1)).split(H)\n x = x + lin(torch.cat(attend(q, k, v).unbind(0), 1), 'attn.c_proj')\n return x + lin(gelu(lin(norm(x, *of('ln_2')), 'mlp.c_fc')), 'mlp.c_proj')",
    "def gpt_block(x, w, H, norm, attend, gelu):\n of = lambda n: (w[n + '.weight'], w[n + '.bias'])\n lin = lambda x, n: torch.einsum('ti,io->to', x, of(n)[0]) + of(n)[1]\n x = x.clone()\n p = lin(norm(x, *of('ln_1')), 'attn.c_attn').t().reshape(3, H, -1, len(x)).mT\n x += lin(attend(*p.unbind(0)).mT.reshape(-1, len(x)).t(), 'attn.c_proj')\n x += lin(gelu(lin(norm(x, *of('ln_2')), 'mlp.c_fc')), 'mlp.c_proj')\n return x",
]
RIGHT["gpt_forward"] += [
    "def gpt_forward(ids, w, start, blocks, norm):\n x = w['wte.weight'].index_select(0, ids) + w['wpe.weight'].narrow(0, start, len(ids))\n for b in blocks: x = b(x)\n return (w['wte.weight'] * norm(x, w['ln_f.weight'], w['ln_f.bias'])[-1]).sum(1)",
    "import functools\ndef gpt_forward(ids, w, start, blocks, norm):\n x = functools.reduce(lambda x, b: b(x), blocks, F.embedding(ids, w['wte.weight']) + w['wpe.weight'][start:][:len(ids)])\n return F.linear(norm(x[-1][None], w['ln_f.weight'], w['ln_f.bias']), w['wte.weight']).flatten()",
]
RIGHT["sample_top_p"] += [
    "def sample_top_p(z, t, p, u):\n z, ids = z.topk(len(z))\n c = ((z - z[0]) / t).exp().cumsum(0)\n return int(ids[(c > u * c[c >= p * c[-1]][0]).int().argmax()])",
    "def sample_top_p(z, t, p, u):\n c = (z / t).log_softmax(0).exp()\n before = (c * (z > z[:, None])).sum(1)\n return int(before.masked_fill(before > u * c[before < p].sum(), -1).argmax())",
]
RIGHT["extend_cache"] += [
    "def extend_cache(c, start, k, v):\n T = k.shape[1]\n c.narrow(2, start, T).copy_(torch.stack([k, v]))\n return *c[:, :, :start + T].unbind(0), torch.ones(T, start + T).triu(start + 1).bool()",
    "def extend_cache(c, start, k, v):\n n = start + k.shape[1]\n c[:, :, :n] = torch.cat([c[:, :, :start], torch.stack([k, v])], 2)\n at = torch.arange(n)\n return c[0].narrow(1, 0, n), c[1].narrow(1, 0, n), (at[:, None] < at)[start:]",
]
RIGHT["generate_ids"] += [
    "def generate_ids(step, prompt, count, pick, start=0):\n if not count: return []\n token = pick(step(prompt, start))\n return [token, *generate_ids(step, [token], count - 1, pick, start + len(prompt))]",
    "def generate_ids(step, prompt, count, pick):\n out = [pick(step(ids=prompt[:], start=0))]\n while len(out) < count: out += [pick(step(out[-1:], start=len(prompt) + len(out) - 1))]\n return out",
]
