"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""

EINOPS = "from einops import rearrange\n"


def star_and_at(star, ab, ba):
    answers = {"a * b": star, "a @ b": ab, "b @ a": ba}
    return f"predict_star_and_at = {answers}"


def shapes(*answers):
    keys = ("(2, 3) @ (2, 3)", "(2, 3) @ (3,)", "(5, 2, 3) @ (3, 4)", "(5, 3) @ (5, 3, 4)")
    return f"predict_product_shapes = {dict(zip(keys, answers, strict=True))}"


def distances(result):
    return (
        f"def squared_distances(x, y):\n xx, yy = (x * x).sum(1), (y * y).sum(1)\n return {result}"
    )


def mix(equation):
    return f"def mix_channels(x, r): return torch.einsum({equation!r}, x, r)"


def patches(pattern, sizes="y=n, x=n"):
    return f"{EINOPS}def image_to_patches(image, n): return rearrange(image, {pattern!r}, {sizes})"


def attention(
    weights="s.masked_fill(future, float('-inf')).softmax(-1)",
    future="n > n[:, None]",
    scores="q @ k.transpose(1, 2) / q.shape[2] ** 0.5",
):
    return (
        f"def causal_attention(q, k, v):\n s = {scores}\n n = torch.arange(q.shape[1])\n"
        f" future = {future}\n return ({weights}) @ v"
    )


WRONG = {
    "predict_star_and_at": [
        (
            "value",
            star_and_at([[4, 1], [8, 3]], [[4, 1], [8, 3]], [[3, 4], [2, 4]]),
            "star as a matrix product",
        ),
        (
            "value",
            star_and_at([[0, 2], [6, 0]], [[4, 1], [8, 3]], [[4, 1], [8, 3]]),
            "order does not matter",
        ),
        (
            "value",
            star_and_at([[0, 2], [6, 0]], [[2, 2], [4, 6]], [[2, 4], [2, 6]]),
            "rows with rows",
        ),
    ],
    "product_by_broadcasting": [
        (
            "shape",
            "def product_by_broadcasting(a, b): return (a * b).sum(1)",
            "shapes not lined up",
        ),
        (
            "shape",
            "def product_by_broadcasting(a, b): return (a[:, :, None] * b).sum(2)",
            "wrong dimension summed",
        ),
        ("shape", "def product_by_broadcasting(a, b): return (a[..., None] * b).sum(1).squeeze()"),
        ("rule", "def product_by_broadcasting(a, b): return a @ b"),
        ("rule", "def product_by_broadcasting(a, b): return torch.einsum('ik,kj->ij', a, b)"),
    ],
    "gram_matrix": [
        (
            "value",
            "def gram_matrix(x): return x.reshape(len(x), -1) @ x.reshape(-1, len(x))",
            "reshaped, not transposed",
        ),
        (
            "error",
            "def gram_matrix(x): return x.view(len(x), -1) @ x.view(len(x), -1).T",
            "view of any strides",
        ),
        (
            "shape",
            "def gram_matrix(x): return x.flatten(1).T @ x.flatten(1)",
            "pixels against pixels",
        ),
    ],
    "squared_distances": [
        ("value", distances("xx - 2 * x @ y.T + yy"), "parts not lined up"),
        ("value", distances("xx[:, None] - x @ y.T + yy"), "middle part once"),
        ("value", distances("(xx[:, None] - 2 * x @ y.T + yy).sqrt()"), "root taken"),
        ("rule", distances("((x[:, None] - y) ** 2).sum(2)")),
        ("value", distances("xx[:, None] - 2 * x @ y.T + yy[:, None]"), "parts not lined up"),
        ("value", distances("x @ x.T - 2 * x @ y.T + y @ y.T"), "every point against every other"),
        ("error", distances("x @ x - 2 * x @ y + y @ y"), "formula for vectors"),
    ],
    "predict_product_shapes": [
        ("value", shapes((2, 3), (2,), (5, 2, 4), (5, 5, 4)), "equal shapes fit"),
        ("value", shapes("error", (2, 1), (5, 2, 4), (5, 5, 4)), "vector stays a column"),
        ("value", shapes("error", (2,), (5, 2, 4), (5, 4)), "matrix as a batch of vectors"),
        ("value", shapes("error", (2,), (5, 2, 4), "error"), "matrix as a batch of vectors"),
    ],
    "weighted_sums": [
        ("rule", "def weighted_sums(w, v): return torch.einsum('bt,btd->bd', w, v)"),
        ("shape", "def weighted_sums(w, v): return w @ v", "three dimensions"),
        ("shape", "def weighted_sums(w, v): return (w[:, None] @ v).squeeze()", "bare squeeze"),
        ("shape", "def weighted_sums(w, v): return w[:, None] @ v", "three dimensions"),
        ("value", "def weighted_sums(w, v): return (w @ v)[0]"),
        ("rule", "def weighted_sums(w, v): return (w[:, :, None] * v).sum(1)"),
    ],
    "predict_einsum_results": [
        (
            "value",
            'predict_einsum_results = {"ij->j": [3, 7], "ij,i->ij": [[1, 2], [30, 40]], "ij,ij->i": [10, 20]}',
            "named letter summed",
        ),
        (
            "value",
            'predict_einsum_results = {"ij->j": [4, 6], "ij,i->ij": [[1, 20], [3, 40]], "ij,ij->i": [5, 25]}',
            "lined up from the right",
        ),
    ],
    "mix_channels": [
        ("error", mix("nchw,ck->nkhw"), "recipe the wrong way round"),
        ("value", mix("nchw,kd->nkhw"), "channels not lined up"),
        ("shape", mix("nchw,kc->nhwk")),
        ("shape", mix("nchw,kc->knhw")),
        ("rule", "def mix_channels(x, r): return (x.movedim(1, 3) @ r.T).movedim(3, 1)"),
        ("shape", mix("nchw,kc->nchw"), "old channels kept"),
    ],
    "head_scores": [
        ("shape", "def head_scores(q, k): return q @ k.transpose(2, 3)", "heads as rows"),
        (
            "shape",
            "def head_scores(q, k): return k.transpose(1, 2) @ q.permute(0, 2, 3, 1)",
            "rows and columns swapped",
        ),
        (
            "value",
            "def head_scores(q, k):\n b, t, h, d = q.shape\n return q.reshape(b, h, t, d) @ k.reshape(b, h, d, -1)",
            "reshaped, not permuted",
        ),
        ("rule", "def head_scores(q, k): return torch.einsum('bthd,bshd->bhts', q, k)"),
        (
            "shape",
            "def head_scores(q, k): return q.transpose(1, 2) @ k.transpose(1, 2).T",
            "all dimensions reversed",
        ),
    ],
    "predict_group_order": [
        (
            "value",
            'predict_group_order = {"rearrange": [1, 2, 3, 4, 5, 6], "repeat": [7, 7, 8, 8]}',
            "plain flatten",
        ),
        (
            "value",
            'predict_group_order = {"rearrange": [1, 4, 2, 5, 3, 6], "repeat": [7, 8, 7, 8]}',
            "whole vector repeated",
        ),
    ],
    "image_to_patches": [
        ("value", patches("c (y h) (x w) -> (h w) (c y x)"), "split the wrong way round"),
        ("value", patches("c (h y) (w x) -> (h w) (y x c)"), "channels last"),
        ("value", patches("c (h y) (w x) -> (w h) (c y x)")),
        ("shape", patches("c (h y) (w x) -> (h w) (c y x)", "h=n, w=n"), "size counts the patches"),
        (
            "rule",
            "def image_to_patches(x, n):\n c, h, w = x.shape\n return x.reshape(c, h // n, n, w // n, n).permute(1, 3, 0, 2, 4).reshape(-1, c * n * n)",
        ),
        ("error", patches("c (h n) (w n) -> (h w) (c n n)", "n=n"), "one name twice"),
    ],
    "causal_attention": [
        ("value", attention("s.softmax(-1)"), "future not hidden"),
        ("value", attention("s.masked_fill(future, 0).softmax(-1)"), "hidden with 0"),
        ("value", attention("s.softmax(-1) * ~future")),
        ("value", attention(future="n < n[:, None]"), "past hidden"),
        ("value", attention(future="n >= n[:, None]"), "whole row hidden"),
        ("value", attention(future="torch.ones(len(n), len(n)).triu() == 0"), "past hidden"),
        (
            "value",
            attention(future="torch.ones(len(n), len(n)).tril() == 1"),
            "mask the wrong way round",
        ),
        ("value", attention("s.masked_fill(future, -torch.inf).softmax(0)"), None),
        ("value", attention(future="torch.arange(len(q)) > torch.arange(len(q))[:, None]"), None),
        ("value", attention(scores="q @ k.mT / q.shape[1] ** 0.5"), "scaled by the length"),
        ("value", attention(scores="q @ k.transpose(1, 2)"), "not scaled"),
        ("value", attention(scores="q @ k.transpose(1, 2) / v.shape[2] ** 0.5")),
        (
            "value",
            attention(scores="k @ q.transpose(1, 2) / q.shape[2] ** 0.5"),
            "queries and keys swapped",
        ),
        (
            "value",
            attention("s.masked_fill(future, float('-inf')).softmax(1)"),
            "softmax down the columns",
        ),
        ("value", attention(scores="q @ k.transpose(1, 2) / q.shape[2]"), "divided by D"),
        ("value", attention(future="n <= n[:, None]"), "mask the wrong way round"),
        ("error", attention(scores="q @ k.T"), "keys not transposed"),
    ],
}

RIGHT = {
    "product_by_broadcasting": [
        "def product_by_broadcasting(a, b): return (a[:, None] * b.T).sum(-1)"
    ],
    "gram_matrix": [
        "def gram_matrix(x): return torch.einsum('ihw,jhw->ij', x, x)",
        "def gram_matrix(x):\n r = x.contiguous().view(len(x), -1)\n return r.mm(r.t())",
    ],
    "squared_distances": [
        distances("(xx[:, None] + yy[None] - 2 * torch.mm(x, y.t())).clamp(min=0)"),
        distances("(x @ x.T).diagonal()[:, None] + yy - 2 * torch.einsum('nd,md->nm', x, y)"),
    ],
    "weighted_sums": [
        "def weighted_sums(w, v): return torch.bmm(v.transpose(1, 2), w[:, :, None])[:, :, 0]",
        "def weighted_sums(w, v): return torch.matmul(w.unsqueeze(1), v).squeeze(1)",
    ],
    "mix_channels": [
        "def mix_channels(x, r): return torch.einsum('KC, NCHW -> NKHW', r, x)",
        mix("nc...,kc->nk..."),
    ],
    "head_scores": [
        "def head_scores(q, k): return q.transpose(1, 2) @ k.transpose(1, 2).transpose(-1, -2)",
        "def head_scores(q, k): return (q[:, :, None] * k[:, None]).sum(-1).movedim(3, 1)",
        f"{EINOPS}def head_scores(q, k): return rearrange(q, 'b t h d -> b h t d') @ rearrange(k, 'b s h d -> b h d s')",
    ],
    "image_to_patches": [
        patches("c (h y) (w x) -> (h w) (c y x)", "h=image.shape[1] // n, x=n"),
        "import einops\ndef image_to_patches(x, n): return einops.rearrange(x, 'c (h y) (w x) -> h w c y x', y=n, x=n).flatten(2).flatten(0, 1)",
        "import einops\ndef image_to_patches(x, n): return einops.rearrange(x.unfold(1, n, n).unfold(2, n, n), 'c h w y x -> (h w) (c y x)')",
    ],
    "causal_attention": [
        attention(future="torch.ones(len(n), len(n)).tril() == 0"),
        attention("torch.softmax(torch.where(future, -1e9, s), 2)"),
        attention("(s.exp() * ~future) / (s.exp() * ~future).sum(2, keepdim=True)"),
        attention(scores="torch.einsum('btd,bsd->bts', q, k) / torch.tensor(q.shape[2]).sqrt()"),
    ],
}
