"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""


def _lookup(shape=(2, 3, 5), memory="copy", gradient=(2, 0, 3, 1)):
    parts = {"out.shape": shape, "view or copy": memory, "layer.weight.grad[:, 0]": list(gradient)}
    return f"predict_embedding_lookup = {parts}"


def _layout(strides=(120, 4, 24, 1), offset=8):
    parts = {"keys.shape": (2, 2, 5, 4), "keys.stride()": strides, "keys.storage_offset()": offset}
    return f"predict_key_layout = {parts}"


def _step(whole=5, causal=2, unmasked=5):
    parts = {"whole_row": whole, "one_causal": causal, "one_unmasked": unmasked}
    return f"predict_cached_step = {parts}"


def _padding(weights, real="real[:, None, None]"):
    return (
        "def attend_to_real_tokens(q, k, v, lengths):\n"
        " s = q @ k.transpose(2, 3) / q.shape[3] ** 0.5\n"
        f" real = torch.arange(k.shape[2]) < lengths.unsqueeze(1)\n real = {real}\n"
        f" w = {weights}\n return w @ v"
    )


def _heads(
    split="(x @ w_in.T).view(B, T, 3, H, d).permute(2, 0, 3, 1, 4)",
    scale="d ** 0.5",
    mask=".masked_fill(torch.ones(T, T).triu(1).bool(), -torch.inf)",
    merge="y.transpose(1, 2).reshape(B, T, D)",
    last="w_out.T",
):
    return (
        "def multi_head_attention(x, w_in, w_out, H):\n B, T, D = x.shape\n d = D // H\n"
        f" q, k, v = {split}\n y = (q @ k.mT / {scale}){mask}.softmax(-1) @ v\n"
        f" return {merge} @ {last}"
    )


def _block(
    forward="x = self.a(x + self.attention(x)); return self.b(x + self.mlp(x))",
    norms="self.a, self.b = nn.LayerNorm(width), nn.LayerNorm(width)",
):
    return (
        "class PostNormBlock(nn.Module):\n def __init__(self, width, attention, mlp):\n"
        f"  super().__init__()\n  self.attention, self.mlp = attention, mlp\n  {norms}\n"
        f" def forward(self, x):\n  {forward}"
    )


def _loss(result="(costs * real).sum(1) / real.sum(1)", targets="rows[:, 1:]", real="y != pad"):
    return (
        f"def loss_per_row(logits, rows, pad):\n y = {targets}\n real = {real}\n"
        " costs = F.cross_entropy(logits.flatten(0, 1), y.flatten(), reduction='none').view(y.shape)\n"
        f" return {result}"
    )


def _cache(
    full="end > cache.shape[2]", write="cache[:, :, used:end] = new", result="cache[:, :, :end]"
):
    return (
        "def append_to_cache(cache, used, new):\n end = used + new.shape[2]\n"
        f" if {full}:\n  raise ValueError('full')\n {write}\n return {result}"
    )


_EMBED = "def embed_with_positions(ids, tokens, places, start):\n B, T = ids.shape\n "
_MERGE = "def merge_heads(x):\n B, H, T, d = x.shape\n return "
_HIDE = "s.masked_fill(~real, float('-inf')).softmax(3)"
_MASK = ".masked_fill(torch.ones(T, T).{}, -torch.inf)"
_TOP = "def top_k_probabilities(x, k, t):\n values, places = x.topk(k, dim=1)\n keep = x >= values[:, -1:]\n "

WRONG = {
    "predict_embedding_lookup": [
        ("value", _lookup(gradient=(1, 0, 1, 1)), "repeats counted once"),
        ("value", _lookup(memory="view"), "lookup as a view"),
        ("value", _lookup(shape=(2, 3, 4))),
    ],
    "embed_with_positions": [
        ("value", _EMBED + "return tokens[ids] + places[:T]", "start ignored"),
        ("value", _EMBED + "return tokens[ids] + places[start]", "one position for all"),
        ("shape", _EMBED + "return tokens[ids] + places[start:]", "wrong number of positions"),
        (
            "value",
            _EMBED + "return tokens[ids] + places[start:start + len(ids)]",
            "rows for tokens",
        ),
        ("value", _EMBED + "return tokens[ids]"),
        ("rule", _EMBED + "return F.embedding(ids, tokens) + places[start:start + T]"),
        ("rule", _EMBED + "return torch.stack([tokens[r] + places[start:][:T] for r in ids])"),
    ],
    "predict_key_layout": [
        ("value", _layout((40, 4, 8, 1), 0), "chunk as a copy"),
        ("value", _layout((40, 20, 4, 1)), "chunk as a copy"),
        ("value", _layout((120, 24, 4, 1)), "strides not swapped"),
        ("value", _layout(offset=80), "all queries first"),
    ],
    "merge_heads": [
        ("value", _MERGE + "x.reshape(B, T, H * d)", "poured"),
        ("value", _MERGE + "x.permute(0, 2, 3, 1).reshape(B, T, -1)", "heads interleaved"),
        ("error", _MERGE + "x.transpose(1, 2).view(B, T, H * d)", "view after transpose"),
        ("shape", _MERGE + "x.transpose(1, 2).reshape(B * T, H * d)"),
        ("rule", _MERGE + "torch.cat(x.unbind(1), dim=2)"),
    ],
    "attend_to_real_tokens": [
        ("value", _padding("s.softmax(3) * real"), "mask after the softmax"),
        ("value", _padding("(s * real).softmax(3)"), "hidden with 0"),
        ("value", _padding(_HIDE, "~real[:, None, None]"), "real tokens hidden"),
        ("value", _padding(_HIDE, "real[:, None, :, None]"), "whole row hidden"),
        ("shape", _padding(_HIDE, "real.unsqueeze(1)"), "rows against heads"),
        ("error", _padding(_HIDE, "real"), "rows against heads"),
        ("value", _padding("s.softmax(3)")),
        ("error", _padding(_HIDE).replace("k.shape[2]", "k.shape[2] + 1"), None),
        ("value", _padding(_HIDE.replace("(3)", "(0)")), None),
    ],
    "multi_head_attention": [
        ("value", _heads(mask=""), "future not hidden"),
        ("value", _heads(mask=_MASK.format("triu() == 0")), "past hidden"),
        ("value", _heads(mask=_MASK.format("tril() == 1")), "mask the wrong way round"),
        ("value", _heads(mask=_MASK.format("triu() == 1")), "token hidden from itself"),
        ("value", _heads(scale="T ** 0.5"), "scaled by the length"),
        ("value", _heads(scale="D ** 0.5"), "scaled by the whole width"),
        ("value", _heads(scale="1"), "not scaled"),
        ("value", _heads(merge="y.reshape(B, T, D)"), "merged without a transpose"),
        (
            "value",
            _heads(split="(x @ w_in.T).view(B, T, H, 3 * d).transpose(1, 2).chunk(3, -1)"),
            "heads before parts",
        ),
        ("value", _heads(last="w_out"), "output weight not transposed"),
        ("value", _heads(split="(x @ w_in.T).view(3, B, H, T, d)")),
        (
            "rule",
            _heads(
                merge="F.scaled_dot_product_attention(q, k, v, is_causal=True).transpose(1, 2).flatten(2)"
            ),
        ),
    ],
    "PostNormBlock": [
        (
            "value",
            _block("x = x + self.attention(self.a(x)); return x + self.mlp(self.b(x))"),
            "norm before the step",
        ),
        ("value", _block("return self.b(self.mlp(self.a(self.attention(x))))"), "no residual"),
        ("value", _block(norms="self.a = self.b = nn.LayerNorm(width)"), "one norm twice"),
        (
            "value",
            _block("x = self.a(x + self.attention(x)); return self.a(x + self.mlp(x))"),
            "one norm twice",
        ),
        (
            "value",
            _block(
                "x = self.n[0](x + self.attention(x)); return self.n[1](x + self.mlp(x))",
                "self.n = [nn.LayerNorm(width), nn.LayerNorm(width)]",
            ),
            "modules not registered",
        ),
        (
            "error",
            _block("x += self.attention(x); x = self.a(x); x += self.mlp(x); return self.b(x)"),
            "sum in place",
        ),
        (
            "value",
            _block("y = self.a(x + self.attention(x)); return self.b(x + self.mlp(y))"),
            "input added again",
        ),
        (
            "value",
            _block("y = self.a(x + self.attention(x)); return self.b(y + self.mlp(x))"),
            "MLP reads the input",
        ),
        ("type", _block("self.b(x + self.mlp(self.a(x + self.attention(x))))")),
        (
            "error",
            _block("x = self.a(x + self.attention(x, x, x)[0]); return self.b(x + self.mlp(x))"),
            "called like MultiheadAttention",
        ),
        (
            "value",
            _block("x = self.a(x + self.attention(x)[0]); return self.b(x + self.mlp(x))"),
            "first row for all",
        ),
    ],
    "loss_per_row": [
        ("value", _loss(targets="rows[:, :-1]"), "targets not shifted"),
        ("value", _loss("costs.mean(1)"), "padding scored"),
        ("value", _loss("(costs * real).mean(1)"), "padding counted"),
        ("shape", _loss("costs[real].mean()"), "one loss for the batch"),
        ("value", _loss(real="y != 0")),
        ("value", _loss(real="rows[:, :-1] != pad")),
        ("value", _loss("(costs * real).sum(1) / real.sum()")),
        (
            "error",
            _loss("F.cross_entropy(logits, y, reduction='none').sum(1) / real.sum(1)"),
            "classes last",
        ),
        ("value", _loss("(costs * real).sum(1) / (rows != pad).sum(1)"), "first token counted"),
        (
            "value",
            _loss("(costs * real).sum(1) / (costs * real != 0).sum(1)"),
            "sure targets not counted",
        ),
    ],
    "top_k_probabilities": [
        ("value", _TOP + "return (x / t).softmax(1) * keep", "mask after the softmax"),
        ("value", _TOP + "return (x * keep / t).softmax(1)", "hidden with 0"),
        ("value", _TOP + "return x.masked_fill(~keep, -1e9).softmax(1)", "temperature unused"),
        (
            "value",
            _TOP + "return (x * t).masked_fill(~keep, -1e9).softmax(1)",
            "temperature multiplied",
        ),
        ("shape", _TOP + "return (values / t).softmax(1)", "only the winners"),
        ("value", _TOP + "return (x / t).masked_fill(x < values.min(), -1e9).softmax(1)"),
        ("mutated", _TOP + "x[~keep] = -torch.inf\n return (x / t).softmax(1)"),
        (
            "error",
            _TOP + "return (x / t).masked_fill(x < values[:, -1], -torch.inf).softmax(1)",
            "thresholds as a row",
        ),
    ],
    "predict_cached_step": [
        ("value", _step(causal=5), "the slice remembers its place"),
        ("value", _step(9, 9, 9)),
        ("value", _step([[[5.0]]], [[[2.0]]], [[[5.0]]]), "number in brackets"),
    ],
    "append_to_cache": [
        (
            "value",
            _cache(write="pass", result="torch.cat([cache[:, :, :used], new], dim=2)"),
            "cache not written",
        ),
        ("shape", _cache(result="cache"), "whole cache returned"),
        ("value", _cache(full="False"), "no room"),
        ("error", _cache(full="used >= cache.shape[2]"), "no room"),
        ("error", _cache(full="end >= cache.shape[2]"), "last place refused"),
        ("value", _cache().replace("raise", "return"), "error returned"),
        ("error", _cache().replace("ValueError", "IndexError"), "another exception"),
        ("shape", _cache(result="cache[:, :, :end + 1]"), None),
        ("value", _cache(write="cache[:, :, used:end + 1] = new"), None),
        ("aliasing", _cache(result="cache[:, :, :end].clone()")),
        ("value", _cache(write="cache[:, :, used:end] += new")),
    ],
}

RIGHT = {
    "embed_with_positions": [
        _EMBED + "return tokens[ids] + places[torch.arange(start, start + T)].unsqueeze(0)",
        _EMBED + "x = tokens[ids]\n x += places.narrow(0, start, T)\n return x",
        _EMBED + "return tokens.index_select(0, ids.flatten()).view(B, T, -1) + places[start:][:T]",
        _EMBED
        + "return F.one_hot(ids, len(tokens)).to(tokens.dtype) @ tokens + places[start:][:T]",
    ],
    "merge_heads": [
        _MERGE + "x.permute(0, 2, 1, 3).contiguous().view(B, T, -1)",
        _MERGE + "x.movedim(1, 2).flatten(2)",
        "from einops import rearrange\n" + _MERGE + "rearrange(x, 'b h t d -> b t (h d)')",
    ],
    "attend_to_real_tokens": [
        _padding(_HIDE, "real.unsqueeze(1).unsqueeze(2)"),
        _padding("torch.where(real, s, -1e9).softmax(-1)"),
        _padding("(s + (~real) * -1e9).softmax(-1)"),
        _padding("s.softmax(3) * real; w = w / w.sum(3, keepdim=True)"),
    ],
    "multi_head_attention": [
        _heads(),
        _heads(split="F.linear(x, w_in).view(B, T, 3 * H, d).transpose(1, 2).chunk(3, dim=1)"),
        _heads(
            split="torch.einsum('btc,phdc->pbhtd', x, w_in.reshape(3, H, d, D))",
            mask=".add(torch.full((T, T), -torch.inf).triu(1))",
        ),
        "def split(x, H):\n return x.unflatten(2, (H, -1)).transpose(1, 2)\n"
        + _heads(
            split="split(x @ w_in[:D].T, H), split(x @ w_in[D:-D].T, H), split(x @ w_in[-D:].T, H)"
        ),
    ],
    "PostNormBlock": [
        _block(),
        _block(
            "for step, norm in zip((self.attention, self.mlp), self.n): x = norm(step(x) + x)\n  return x",
            "self.n = nn.ModuleList(nn.LayerNorm(width) for _ in range(2))",
        ),
    ],
    "loss_per_row": [
        _loss(),
        _loss("costs.masked_fill(~real, torch.nan).nansum(1) / real.float().sum(1)"),
        "def loss_per_row(logits, rows, pad):\n y = rows[:, 1:]\n"
        " costs = -logits.log_softmax(2).gather(2, y.unsqueeze(2)).squeeze(2)\n"
        " return torch.where(y == pad, 0, costs).sum(1) / (y != pad).sum(1)",
    ],
    "top_k_probabilities": [
        _TOP + "return torch.zeros_like(x).scatter(1, places, (values / t).softmax(1))",
        _TOP + "p = (x / t).softmax(1) * keep\n return p / p.sum(1, keepdim=True)",
        _TOP + "y = x / t\n y[~keep] = float('-inf')\n return F.softmax(y, dim=-1)",
        "def top_k_probabilities(x, k, t):\n rank = x.argsort(1, descending=True).argsort(1)\n"
        " return torch.where(rank < k, x / t, -1e9).softmax(1)",
    ],
    "append_to_cache": [
        _cache(write="cache[..., used:end, :].copy_(new)", result="cache.narrow(2, 0, end)"),
        _cache(write="for t in range(used, end): cache[:, :, t] = new[:, :, t - used]"),
        _cache(write="cache = cache[:, :, :end]; cache[:, :, used:] = new", result="cache"),
    ],
}
