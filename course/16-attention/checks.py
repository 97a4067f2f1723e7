import math
import operator

import mytorch as torch
from autograder.checks.define import (
    FLOATS,
    NO_LOOPS,
    SHAPE_OPERATIONS_ONLY,
    Checks,
    Slip,
    Text,
    like,
    without,
)

checks = Checks()

OWN_ATTENTION = without("scaled_dot_product_attention", "MultiheadAttention")


def _small(draw, *shape):
    return draw.tensor(shape, FLOATS, low=-1, high=1)


def _dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def _added(a, b):
    return [x + y for x, y in zip(a, b, strict=True)]


def _linear(weight, vector):
    return [_dot(row, vector) for row in weight]


def _softmax(scores):
    powers = [math.exp(score - max(scores)) for score in scores]
    return [power / sum(powers) for power in powers]


def _mixed(weights, values):
    return [_dot(weights, column) for column in zip(*values, strict=True)]


@checks.prediction(
    hints=[
        Text(
            "`layer(ids)` is `layer.weight[ids]`. What does indexing with a tensor return?",
            "`layer(ids)`는 `layer.weight[ids]`와 같습니다. 텐서로 인덱싱하면 무엇이 나오나요?",
        ),
        Text(
            "The sum gives each element of `out` a gradient of 1. How often was each row of the table read?",
            "합을 구했으므로 `out`의 원소는 모두 기울기 1을 받습니다. 표의 각 행은 몇 번씩 읽혔나요?",
        ),
    ],
    slips=[
        Slip(
            "repeats counted once",
            Text(
                "Some ids occur more than once. Each reading sends a gradient back to its row.",
                "여러 번 나오는 토큰 번호가 있습니다. 읽을 때마다 그 행으로 기울기가 돌아갑니다.",
            ),
            when=lambda a: set(a.got["layer.weight.grad[:, 0]"]) <= {0, 1},
        ),
        Slip(
            "lookup as a view",
            Text(
                "Could any strides visit the rows 2, 0, 2, 2, 3, 0 in that order?",
                "2, 0, 2, 2, 3, 0번 행을 이 순서대로 읽는 스트라이드가 있을까요?",
            ),
            when=lambda a: a.got["view or copy"] == "view",
        ),
    ],
)
def predict_embedding_lookup():
    layer = torch.nn.Embedding(4, 5)
    out = layer(torch.tensor([[2, 0, 2], [2, 3, 0]]))
    out.sum().backward()
    shares = out.untyped_storage().data_ptr() == layer.weight.untyped_storage().data_ptr()
    return {
        "out.shape": tuple(out.shape),
        "view or copy": "view" if shares else "copy",
        "layer.weight.grad[:, 0]": layer.weight.grad[:, 0].tolist(),
    }


def _ids_and_tables(draw):
    batch, length, width = draw.shape(3, 1, 4)
    tokens, start = draw.size(2), draw.turn((1, 0, 2, 3, 0))
    return (
        draw.tensor((batch, length), torch.int64, low=0, high=tokens - 1),
        draw.tensor((tokens, width), FLOATS, distinct=True),
        draw.tensor((start + length + draw.randint(0, 2), width), FLOATS, distinct=True),
        start,
    )


def _embedded(ids, token_table, position_table, position):
    tokens, places = token_table.tolist(), position_table.tolist()
    return like(
        token_table,
        [
            [_added(tokens[token], places[position(t, token)]) for t, token in enumerate(row)]
            for row in ids.tolist()
        ],
    )


@checks.function(
    inputs=_ids_and_tables,
    examples=[
        (
            torch.tensor([[1, 0]]),
            torch.tensor([[1.0, 2.0], [3.0, 4.0]]),
            torch.tensor([[10.0, 10.0], [20.0, 20.0], [30.0, 30.0]]),
            1,
        )
    ],
    rules=[NO_LOOPS, without("embedding", "Embedding")],
    hints=[
        Text(
            "One indexing gives all the tokens' rows. Which `T` rows of `position_table` do you need?",
            "토큰의 행은 인덱싱 한 번으로 모두 얻습니다. `position_table`에서 필요한 `T`개의 행은 어느 것인가요?",
        ),
        Text(
            "Every row of the batch has the same positions, and `(T, D)` broadcasts against `(B, T, D)`.",
            "위치는 배치의 모든 행에서 같고, `(T, D)`는 `(B, T, D)`에 브로드캐스팅됩니다.",
        ),
    ],
    slips=[
        Slip(
            "start ignored",
            Text(
                "Your positions begin at 0. They should begin at `start`.",
                "위치를 0부터 세었습니다. `start`부터 세어야 합니다.",
            ),
            gives=lambda ids, tokens, places, start: _embedded(ids, tokens, places, lambda t, _: t),
        ),
        Slip(
            "one position for all",
            Text(
                "Every token got the row of position `start`. Each next token needs the next row.",
                "모든 토큰에 `start`번 행을 더했습니다. 다음 토큰에는 그다음 행을 더해야 합니다.",
            ),
            gives=lambda ids, tokens, places, start: _embedded(
                ids, tokens, places, lambda *_: start
            ),
        ),
        Slip(
            "rows for tokens",
            Text(
                "You took as many positions as `ids` has rows. That is `B`; the number of tokens in a row is `ids.shape[1]`.",
                "`ids`의 행 수, 곧 `B`개만큼 위치를 가져왔습니다. 한 행의 토큰 수는 `ids.shape[1]`입니다.",
            ),
            gives=lambda ids, tokens, places, start: tokens[ids] + places[start : start + len(ids)],
        ),
        Slip(
            "wrong number of positions",
            Text(
                "The two shapes do not fit. Take exactly `T` rows of `position_table`, where `T` is `ids.shape[1]`.",
                "두 shape이 맞지 않습니다. `position_table`에서 정확히 `T`개, 곧 `ids.shape[1]`개의 행을 가져오세요.",
            ),
            when=lambda a: (
                a.kind == "broadcast"
                or (a.failure == "shape" and a.got.shape[::2] == a.expected.shape[::2])
            ),
        ),
    ],
)
def embed_with_positions(ids, token_table, position_table, start):
    return _embedded(ids, token_table, position_table, lambda t, _: start + t)


@checks.prediction(
    hints=[
        Text(
            "Go a step at a time. `k` is the slice `packed[:, :, 8:16]`: which of the strides and the offset does a slice change?",
            "한 단계씩 따라가 보세요. `k`는 `packed[:, :, 8:16]`입니다. 이렇게 슬라이싱하면 스트라이드와 오프셋 중 무엇이 바뀌나요?",
        ),
        Text(
            "`view` splits only the last dimension, and the others keep their strides. Then `transpose` swaps two sizes and their strides.",
            "`view`는 마지막 차원만 나누므로 나머지 차원의 스트라이드는 그대로입니다. 이어서 `transpose`가 두 차원의 크기와 스트라이드를 맞바꿉니다.",
        ),
    ],
    slips=[
        Slip(
            "chunk as a copy",
            Text(
                "`k` is a view of `packed`, not a tensor of its own. The next token's key lies a whole row of `packed` further on.",
                "`k`는 새 텐서가 아니라 `packed`의 뷰입니다. 다음 토큰의 키는 `packed`의 한 행만큼 뒤에 있습니다.",
            ),
            when=lambda a: a.got["keys.stride()"][0] == 40,
        ),
        Slip(
            "strides not swapped",
            Text(
                "`transpose` swaps the strides along with the sizes.",
                "`transpose`는 크기와 함께 스트라이드도 맞바꿉니다.",
            ),
            when=lambda a: a.got["keys.stride()"][1:3] == (24, 4),
        ),
        Slip(
            "all queries first",
            Text(
                "Look at the diagram again: what lies in the storage before the first token's key?",
                "그림을 다시 보세요. 스토리지에서 첫 토큰의 키 앞에는 무엇이 놓여 있나요?",
            ),
            when=lambda a: a.got["keys.storage_offset()"] in (0, 80),
        ),
    ],
)
def predict_key_layout():
    keys = torch.zeros(2, 5, 24).chunk(3, dim=2)[1].view(2, 5, 2, 4).transpose(1, 2)
    return {
        "keys.shape": tuple(keys.shape),
        "keys.stride()": keys.stride(),
        "keys.storage_offset()": keys.storage_offset(),
    }


def _side_by_side(heads):
    return [[number for piece in token for number in piece] for token in zip(*heads, strict=True)]


@checks.function(
    inputs=lambda draw: (draw.tensor((draw.size(1, 3), *draw.shape(3, 2, 4)), FLOATS),),
    examples=[
        (torch.tensor([[[[11.0, 12], [21, 22], [31, 32]], [[13, 14], [23, 24], [33, 34]]]]),),
        (torch.arange(8.0).view(2, 2, 1, 2),),
    ],
    rules=[SHAPE_OPERATIONS_ONLY],
    hints=[
        Text(
            "Only neighbouring dimensions can merge. Which two must become one, and what stands between them?",
            "이웃한 차원끼리만 합칠 수 있습니다. 합쳐야 할 두 차원은 무엇이고, 그 사이에는 무엇이 있나요?",
        ),
        Text(
            "Splitting was `view` and then `transpose`. Undo them in the opposite order, and remember that the merge may have to copy.",
            "나눌 때는 `view` 다음에 `transpose`를 했습니다. 반대 순서로 되돌리되, 합칠 때는 복사가 필요할 수 있다는 점을 기억하세요.",
        ),
    ],
    slips=[
        Slip(
            "poured",
            Text(
                "The shape is right, but each row mixes several tokens. Move the tokens in front of the heads before you merge.",
                "shape은 맞지만 한 행에 여러 토큰이 섞였습니다. 합치기 전에 토큰 차원을 헤드 차원 앞으로 옮기세요.",
            ),
            gives=lambda x: x.reshape(len(x), x.shape[2], -1),
        ),
        Slip(
            "heads interleaved",
            Text(
                "The heads take turns within a row. All of head 0 should come first, so `H` must stand before `d`.",
                "한 행 안에서 헤드가 번갈아 나옵니다. 0번 헤드의 값이 모두 먼저 와야 하므로 `H`가 `d` 앞에 있어야 합니다.",
            ),
            gives=lambda x: x.permute(0, 2, 3, 1).flatten(2),
        ),
        Slip(
            "view after transpose",
            Text(
                "No strides can merge these dimensions, so `view` fails. `reshape` copies when it must.",
                "스트라이드만으로는 이 두 차원을 합칠 수 없어 `view`가 실패합니다. `reshape`은 필요하면 복사합니다.",
            ),
            when=lambda a: a.kind.startswith("view"),
        ),
    ],
)
def merge_heads(x):
    return like(x, [_side_by_side(heads) for heads in x.tolist()])


def _padded_batch(draw):
    # With as many heads as rows, a mask on the wrong dimension raises no error.
    batch, heads = draw.turn(((2, 2), (1, 2), (3, 2), (3, 3), (2, 1)))
    length, size = draw.size(2, 4), draw.size(1, 3)
    lengths = [draw.randint(1, length) for _ in range(batch)]
    lengths[0] = draw.randint(1, length - 1)
    q, k, v = (draw.tensor((batch, heads, length, size), FLOATS, low=-2, high=2) for _ in "qkv")
    return q, k, v, torch.tensor(lengths)


def _real_only(scores, length):
    return _softmax(scores[:length]) + [0] * (len(scores) - length)


def _masked_attention(q, k, v, lengths, weigh=_real_only):
    def attend(query, keys, values, length):
        scores = [_dot(query, key) / math.sqrt(len(key)) for key in keys]
        return _mixed(weigh(scores, length), values)

    rows = zip(q.tolist(), k.tolist(), v.tolist(), lengths.tolist(), strict=True)
    return like(
        q,
        [
            [
                [attend(query, keys, values, length) for query in queries]
                for queries, keys, values in zip(*row, strict=True)
            ]
            for *row, length in rows
        ],
    )


def _zeroed(numbers, length):
    return numbers[:length] + [0] * (len(numbers) - length)


def _has_a_mask_for_each_head(a):
    """Whether the mask's rows met the heads: an error, too many heads, or mixed-up lengths."""
    q, k, v, lengths = a.args
    if a.kind == "broadcast":  # a mask that is only too long or too short is another mistake
        shapes = a.fields["shapes"]
        return min(map(len, shapes)) < 4 or len({shape[-1] for shape in shapes} - {1}) < 2
    if a.failure != "value":
        return a.failure == "shape" and a.got.shape[1] == len(q)
    swapped = _masked_attention(*(each.transpose(0, 1) for each in (q, k, v)), lengths)
    return torch.allclose(a.got, swapped.transpose(0, 1), atol=1e-4)


def _padding_only(scores, length):
    return _softmax([-math.inf] * length + scores[length:])


def _hides_the_padded_queries(a):
    padded = torch.arange(a.got.shape[2]) >= a.args[3].view(-1, 1, 1)
    return a.failure == "value" and (a.got.isnan().any(dim=3) == padded).all()


_ZERO_SCORES = torch.zeros(2, 1, 3, 1)
_VALUES = torch.tensor([2.0, 4.0, 9.0, 2.0, 4.0, 9.0]).view(2, 1, 3, 1)


@checks.function(
    inputs=_padded_batch,
    examples=[(_ZERO_SCORES, _ZERO_SCORES.clone(), _VALUES, torch.tensor([2, 3]))],
    rules=[NO_LOOPS, OWN_ATTENTION],
    starter="""
        def attend_to_real_tokens(q, k, v, lengths):
            scores = q @ k.transpose(2, 3) / q.shape[3] ** 0.5
            real = torch.arange(k.shape[2]) < lengths.unsqueeze(1)
            weights = scores.softmax(dim=3) * real.unsqueeze(1)
            return weights @ v
    """,
    hints=[
        Text(
            "Do a query's weights still add up to 1 when its row has padding?",
            "패딩이 있는 행에서도 한 쿼리의 가중치를 모두 더하면 1이 되나요?",
        ),
        Text(
            "Write the mask's shape under that of `scores`, `(B, H, T, T)`, lined up on the right. What stands over its `B`?",
            "`scores`의 shape `(B, H, T, T)` 아래에 마스크의 shape을 오른쪽 끝에 맞춰 적어 보세요. 마스크의 `B`는 어느 차원과 만나나요?",
        ),
    ],
    slips=[
        Slip(
            "mask after the softmax",
            Text(
                "The padding took its share in the softmax, before you removed it. Hide its scores first.",
                "패딩이 소프트맥스에서 이미 자기 몫을 가져간 뒤에 지웠습니다. 점수부터 가리세요.",
            ),
            gives=lambda *args: _masked_attention(*args, lambda s, n: _zeroed(_softmax(s), n)),
        ),
        Slip(
            "hidden with 0",
            Text(
                "A score of 0 still gets a weight. Hide the padding with minus infinity.",
                "점수가 0이어도 가중치는 0이 되지 않습니다. 패딩은 음의 무한대로 가리세요.",
            ),
            gives=lambda *args: _masked_attention(*args, lambda s, n: _softmax(_zeroed(s, n))),
        ),
        Slip(
            "real tokens hidden",
            Text(
                "You hid the real tokens, and kept the padding. `masked_fill` fills where the mask is `True`; `~` turns a mask round.",
                "실제 토큰을 가리고 패딩을 남겼습니다. `masked_fill`은 마스크가 `True`인 곳을 채웁니다. 마스크는 `~`로 뒤집을 수 있습니다.",
            ),
            gives=lambda *args: _masked_attention(*args, _padding_only),
        ),
        Slip(
            "whole row hidden",
            Text(
                "Some query has all its keys hidden, which gives `nan`. Hide the keys that are not real; the keys are the last dimension.",
                "키가 모두 가려진 쿼리가 있어 `nan`이 나옵니다. 실제 토큰이 아닌 키를 가리세요. 키는 점수의 마지막 차원입니다.",
            ),
            when=_hides_the_padded_queries,
        ),
        Slip(
            "rows against heads",
            Text(
                "The mask does not line up with the scores. Its `B` must meet their dimension 0 and its `T` the last, with a 1 for the heads and a 1 for the queries.",
                "마스크와 점수의 차원이 어긋났습니다. 마스크의 `B`는 0번 차원에, `T`는 마지막 차원에 와야 하고, 헤드와 쿼리 자리는 크기가 1이어야 합니다.",
            ),
            when=_has_a_mask_for_each_head,
        ),
    ],
)
def attend_to_real_tokens(q, k, v, lengths):
    return _masked_attention(q, k, v, lengths)


def _attention_weights(draw):
    heads, size = draw.turn(((2, 2), (1, 2), (2, 3), (3, 2), (2, 1)))
    width = heads * size
    x = _small(draw, draw.size(1, 2), draw.size(2, 4), width)
    return x, _small(draw, 3 * width, width), _small(draw, width, width), heads


def _multi_head(x, w_in, w_out, heads, sees=operator.ge, divisor=None, merge=_side_by_side):
    width = x.shape[2]
    size, w_in, w_out = width // heads, w_in.tolist(), w_out.tolist()

    def head(packed, first):
        q, k, v = ([t[first + part * width :][:size] for t in packed] for part in range(3))
        scale = divisor or math.sqrt(size)
        scores = [
            [_dot(query, key) / scale if sees(t, s) else -math.inf for s, key in enumerate(k)]
            for t, query in enumerate(q)
        ]
        return [_mixed(_softmax(row), v) for row in scores]

    results = []
    for row in x.tolist():
        packed = [_linear(w_in, token) for token in row]
        merged = merge([head(packed, h * size) for h in range(heads)])
        results.append([_linear(w_out, token) for token in merged])
    return like(x, results)


def _poured(heads):
    return torch.tensor(heads, dtype=torch.float64).view(len(heads[0]), -1).tolist()


def _heads_first(x, w_in, w_out, heads):
    regrouped = w_in.reshape(heads, 3, -1, x.shape[2]).transpose(0, 1).reshape(w_in.shape)
    return _multi_head(x, regrouped, w_out, heads)


@checks.function(
    inputs=_attention_weights,
    rules=[NO_LOOPS, OWN_ATTENTION],
    hints=[
        Text(
            "Write down the shapes first: `(B, T, 3 * D)`, three of `(B, H, T, d)`, scores `(B, H, T, T)`, `(B, H, T, d)`, `(B, T, D)`.",
            "shape부터 차례로 적어 보세요. `(B, T, 3 * D)`, `(B, H, T, d)` 세 개, 점수 `(B, H, T, T)`, `(B, H, T, d)`, `(B, T, D)`입니다.",
        ),
        Text(
            "A linear layer is `x @ w.T`. The prediction in section 2 shows how one of the three is split into heads.",
            "선형 계층은 `x @ w.T`입니다. 헤드로 나누는 방법은 2절의 예측 문제에 나와 있습니다.",
        ),
        Text(
            "One `(T, T)` mask broadcasts over the batch and the heads. Transpose again before you merge.",
            "`(T, T)` 마스크 하나가 배치와 헤드 전체에 브로드캐스팅됩니다. 합치기 전에는 다시 전치하세요.",
        ),
    ],
    slips=[
        Slip(
            "future not hidden",
            Text(
                "Later tokens still get a weight. Apply the causal mask before the softmax.",
                "뒤의 토큰이 여전히 가중치를 받습니다. 소프트맥스 전에 인과적 마스크를 적용하세요.",
            ),
            gives=lambda *args: _multi_head(*args, sees=lambda t, s: True),
        ),
        Slip(
            "past hidden",
            Text(
                "You hid the earlier tokens, and kept the later ones. Row `t` must keep columns 0 to `t`. `tril` keeps the lower triangle, and `triu` the upper.",
                "앞의 토큰을 가리고 뒤의 토큰을 남겼습니다. `t`번 행에는 0번부터 `t`번까지의 열이 남아야 합니다. `tril`은 아래쪽 삼각형을, `triu`는 위쪽 삼각형을 남깁니다.",
            ),
            gives=lambda *args: _multi_head(*args, sees=operator.le),
        ),
        Slip(
            "mask the wrong way round",
            Text(
                "You hid just the tokens that should be seen. `masked_fill` fills where the mask is `True`. `tril` keeps the lower triangle, and `triu` the upper.",
                "보여야 할 토큰만 가렸습니다. `masked_fill`은 마스크가 `True`인 곳을 채웁니다. `tril`은 아래쪽 삼각형을, `triu`는 위쪽 삼각형을 남깁니다.",
            ),
            gives=lambda *args: _multi_head(*args, sees=operator.lt),
        ),
        Slip(
            "token hidden from itself",
            Text(
                "The diagonal is hidden too, so the first token sees nothing, which gives `nan`. Each token must see itself.",
                "대각선까지 가려서 첫 토큰은 볼 수 있는 것이 없고, 그래서 `nan`이 나옵니다. 토큰은 자기 자신도 볼 수 있어야 합니다.",
            ),
            gives=lambda *args: _multi_head(*args, sees=operator.gt),
        ),
        Slip(
            "scaled by the length",
            Text(
                "You divided by the square root of `T`, the number of tokens. A head's dot product has `d` terms, so use `d`.",
                "토큰 수 `T`의 제곱근으로 나눴습니다. 한 헤드의 내적은 항이 `d`개이므로 `d`의 제곱근으로 나누세요.",
            ),
            gives=lambda x, *rest: _multi_head(x, *rest, divisor=math.sqrt(x.shape[1])),
        ),
        Slip(
            "scaled by the whole width",
            Text(
                "You divided by the square root of `D`. A head's dot product has only `d` terms.",
                "`D`의 제곱근으로 나눴습니다. 한 헤드의 내적은 항이 `d`개뿐입니다.",
            ),
            gives=lambda x, *rest: _multi_head(x, *rest, divisor=math.sqrt(x.shape[2])),
        ),
        Slip(
            "not scaled",
            Text(
                "Divide the scores by the square root of `d` before the softmax.",
                "소프트맥스 전에 점수를 `d`의 제곱근으로 나누세요.",
            ),
            gives=lambda *args: _multi_head(*args, divisor=1),
        ),
        Slip(
            "merged without a transpose",
            Text(
                "The heads are right, but merging them mixed the tokens. Transpose back first.",
                "헤드별 결과는 맞지만 합치면서 토큰이 섞였습니다. 먼저 다시 전치하세요.",
            ),
            gives=lambda *args: _multi_head(*args, merge=_poured),
        ),
        Slip(
            "heads before parts",
            Text(
                "You cut the `3 * D` numbers into heads first. The first `D` are the query for all heads, so cut into three first.",
                "`3 * D`개의 값을 헤드로 먼저 나눴습니다. 앞의 `D`개가 모든 헤드의 쿼리이므로 셋으로 먼저 나누세요.",
            ),
            gives=_heads_first,
        ),
        Slip(
            "output weight not transposed",
            Text(
                "`w_out` is square, so nothing complained, but it too has one row for each output.",
                "`w_out`은 정사각 행렬이어서 오류가 나지 않았을 뿐입니다. 이 가중치도 행 하나가 출력 하나를 맡습니다.",
            ),
            gives=lambda x, w_in, w_out, heads: _multi_head(x, w_in, w_out.T, heads),
        ),
    ],
)
def multi_head_attention(x, w_in, w_out, heads):
    return _multi_head(x, w_in, w_out, heads)


# Linear layers stand in for the two steps, so that a report can show their weights.
def _block_run(answer, x, attention_weight, mlp_weight):
    width, steps = x.shape[2], []
    for weight in (attention_weight, mlp_weight):
        steps.append(torch.nn.Linear(width, width, bias=False))
        steps[-1].weight = torch.nn.Parameter(weight.clone())
    block = answer(width, *steps)
    output = block(x)
    if output is None:
        return None
    output.sum().backward()
    trained = sum(each.numel() for each in block.parameters() if each.grad is not None)
    return {"output": output.detach(), "numbers with a gradient": trained}


def _steps(draw):
    width = draw.size(3, 5)
    x = draw.tensor((draw.size(1, 2), draw.size(1, 3), width), torch.float32, low=-3, high=3)
    return x, *(draw.tensor((width, width), torch.float32, low=-1, high=1) for _ in range(2))


def _normalised(token):
    mean = sum(token) / len(token)
    variance = sum((number - mean) ** 2 for number in token) / len(token)
    return [(number - mean) / math.sqrt(variance + 1e-5) for number in token]


def _post_norm(token, weight):
    return _normalised(_added(token, _linear(weight, token)))


def _block(x, first, second, step=_post_norm):
    first, second, width = first.tolist(), second.tolist(), x.shape[2]
    output = [[step(step(token, first), second) for token in row] for row in x.tolist()]
    return {"output": like(x, output), "numbers with a gradient": 2 * width * width + 4 * width}


def _second_step_mixed_up(x, first, second, adds_x):
    """The block, with `x` in place of the first step's result: in the second sum, or in the MLP."""
    norm = torch.nn.functional.layer_norm
    h = norm(x + x @ first.T, x.shape[2:])
    total = x + h @ second.T if adds_x else h + x @ second.T
    return _block(x, first, second) | {"output": norm(total, x.shape[2:])}


def _adds_the_first_row(a):
    x, first, second = a.args
    norm = torch.nn.functional.layer_norm
    y = norm(x + x[0] @ first.T, x.shape[2:])
    wrong = norm(y + y @ second.T, x.shape[2:])
    return len(x) > 1 and torch.allclose(a.got["output"], wrong, atol=1e-3)


def _missing_numbers(a):
    return a.expected["numbers with a gradient"] - a.got["numbers with a gradient"]


@checks.function(
    inputs=_steps,
    driver=_block_run,
    tolerance=1e-3,
    starter="""
        class PostNormBlock(nn.Module):
            def __init__(self, width, attention, mlp):
                super().__init__()
                raise NotImplementedError()

            def forward(self, x):
                raise NotImplementedError()
    """,
    hints=[
        Text(
            "`__init__` keeps four modules as attributes: the two that it is given, and two that it makes.",
            "`__init__`에서는 모듈 네 개를 속성으로 저장합니다. 두 개는 인자로 받고, 두 개는 직접 만듭니다.",
        ),
        Text(
            "The block in the picture computes `x + step(norm(x))` twice. Move the norm. The second step starts from the result of the first.",
            "그림의 블록은 `x + step(norm(x))`를 두 번 계산합니다. 정규화의 위치만 옮기세요. 둘째 단계는 첫 단계의 결과에서 출발합니다.",
        ),
    ],
    slips=[
        Slip(
            "norm before the step",
            Text(
                "That is the block in the picture again. Here each step reads `x` as it is, and the sum is normalised.",
                "그림의 블록과 같은 방식으로 계산했습니다. 이 문제에서는 `x`를 그대로 각 단계에 넣고, 더한 결과를 정규화해야 합니다.",
            ),
            gives=lambda *args: _block(*args, lambda t, w: _added(t, _linear(w, _normalised(t)))),
        ),
        Slip(
            "no residual",
            Text(
                "Each step's result replaced its input. Add the two before you normalise.",
                "각 단계의 결과가 입력을 대신해 버렸습니다. 둘을 더한 다음 정규화하세요.",
            ),
            gives=lambda *args: _block(*args, lambda t, w: _normalised(_linear(w, t))),
        ),
        Slip(
            "input added again",
            Text(
                "The second sum adds the block's input again. It should add the result of the first step, which the MLP reads.",
                "둘째 덧셈에서 블록의 입력을 다시 더했습니다. MLP에 넣은 값, 곧 첫 단계의 결과를 더해야 합니다.",
            ),
            gives=lambda *args: _second_step_mixed_up(*args, adds_x=True),
        ),
        Slip(
            "MLP reads the input",
            Text(
                "The MLP reads the block's input. It should read the result of the first step.",
                "MLP에 블록의 입력을 넣었습니다. 첫 단계의 결과를 넣어야 합니다.",
            ),
            gives=lambda *args: _second_step_mixed_up(*args, adds_x=False),
        ),
        Slip(
            "one norm twice",
            Text(
                "Only one norm gets a gradient. Make two, and use each once: they must learn different scales.",
                "기울기를 받는 정규화가 하나뿐입니다. 배율을 따로 학습하도록 두 개를 만들어 한 번씩 쓰세요.",
            ),
            when=lambda a: _missing_numbers(a) == 2 * a.args[0].shape[2],
        ),
        Slip(
            "modules not registered",
            Text(
                "Some parameters are not in `parameters()`, so they would never learn. Keep each module as an attribute, made in `__init__`, and not in a plain list.",
                "`parameters()`에서 빠진 파라미터는 학습되지 않습니다. 모듈은 `__init__`에서 속성으로 저장하고, 파이썬 리스트에는 담지 마세요.",
            ),
            when=lambda a: _missing_numbers(a) > 0,
        ),
        Slip(
            "sum in place",
            Text(
                "`x += ...` overwrites a tensor that the backward pass needs. Write `x = x + ...`.",
                "`x += ...`는 역전파에 필요한 텐서를 덮어씁니다. `x = x + ...`로 쓰세요.",
            ),
            when=lambda a: "modified" in a.kind,
        ),
        Slip(
            "called like MultiheadAttention",
            Text(
                "Unlike `nn.MultiheadAttention`, this `attention` takes one tensor and returns one. Call it with `x` alone, and use the whole result.",
                "이 `attention`은 `nn.MultiheadAttention`과 달리 텐서 하나를 받아 텐서 하나를 반환합니다. `x`만 넘기고 결과를 그대로 쓰세요.",
            ),
            when=lambda a: a.kind == "TypeError" and "Linear.forward()" in a.error,
        ),
        Slip(
            "first row for all",
            Text(
                "Every row of the batch got the attention result of row 0. This `attention` returns a tensor, not a pair, so leave out the `[0]`.",
                "배치의 모든 행에 0번 행의 어텐션 결과를 더했습니다. 이 `attention`은 튜플이 아니라 텐서를 반환하므로 `[0]`을 빼세요.",
            ),
            when=_adds_the_first_row,
        ),
    ],
)
def PostNormBlock(x, attention_weight, mlp_weight):
    return _block(x, attention_weight, mlp_weight)


def _scored_rows(draw):
    batch, length, tokens = draw.size(1, 3), draw.size(3, 6), draw.size(3, 5)
    pad = draw.turn((0, 0, tokens - 1))
    real = [token for token in range(tokens) if token != pad]
    rows = [draw.choices(real, k=draw.randint(2, length)) for _ in range(batch)]
    return (
        draw.tensor((batch, length - 1, tokens), FLOATS, low=-4, high=4),
        draw.laid_out(torch.tensor([row + [pad] * (length - len(row)) for row in rows])),
        pad,
    )


def _mean(numbers):
    return sum(numbers) / len(numbers)


def _row_losses(logits, targets, pad, combine=_mean):
    return like(
        logits,
        [
            combine([-math.log(_softmax(s)[t]) for s, t in zip(*row, strict=True) if t != pad])
            for row in zip(logits.tolist(), targets.tolist(), strict=True)
        ],
    )


@checks.function(
    inputs=_scored_rows,
    examples=[
        (torch.tensor([[[0.0, 0.0, 0.0], [0.0, 9.0, 9.0]]]), torch.tensor([[2, 1, 0]]), 0),
        (torch.tensor([[[0.0, 0.0, 0.0], [0.0, 0.0, 40.0]]]), torch.tensor([[2, 1, 2]]), 0),
    ],
    rules=[NO_LOOPS],
    hints=[
        Text(
            "Slice the targets from `rows`, and aim for a `(B, T - 1)` tensor of costs. `answer_loss` shows how to feed `cross_entropy`.",
            "`rows`에서 정답을 잘라 낸 뒤, 위치별 손실이 든 `(B, T - 1)` 텐서부터 만드세요. `cross_entropy`에 넘기는 방법은 `answer_loss`를 참고하세요.",
        ),
        Text(
            "The rest is lesson 08's mean of padded rows: add up the real costs, and divide by each row's own count.",
            "나머지는 08번 수업에서 패딩이 있는 행의 평균을 구한 방법과 같습니다. 실제 정답의 손실만 더해서 그 행의 실제 정답 개수로 나누세요.",
        ),
    ],
    slips=[
        Slip(
            "targets not shifted",
            Text(
                "You scored each position against its own token. Its target is the next one.",
                "각 위치의 토큰 자신을 정답으로 삼았습니다. 정답은 그다음 토큰입니다.",
            ),
            gives=lambda logits, rows, pad: _row_losses(logits, rows[:, :-1], pad),
        ),
        Slip(
            "padding scored",
            Text(
                "The padding targets are in your mean. Leave out those equal to `pad`.",
                "패딩인 정답까지 평균에 들어갔습니다. `pad`와 같은 정답은 빼세요.",
            ),
            gives=lambda logits, rows, pad: _row_losses(logits, rows[:, 1:], None),
        ),
        Slip(
            "padding counted",
            Text(
                "The padding costs 0, but you still divide by all `T - 1` positions. Count the real targets.",
                "패딩의 손실은 0이 되었지만 여전히 전체 위치 수 `T - 1`로 나누고 있습니다. 실제 정답의 개수로 나누세요.",
            ),
            gives=lambda logits, rows, pad: _row_losses(
                logits, rows[:, 1:], pad, lambda costs: sum(costs) / logits.shape[1]
            ),
        ),
        Slip(
            "one loss for the batch",
            Text(
                'That is one loss for the whole batch. Keep the costs apart with `reduction="none"`, and reduce only over the positions.',
                '배치 전체의 손실 하나가 나왔습니다. `reduction="none"`으로 위치별 손실을 얻은 뒤 위치 차원만 축소하세요.',
            ),
            when=lambda a: a.failure == "shape" and a.got.ndim == 0,
        ),
        Slip(
            "classes last",
            Text(
                "`cross_entropy` wants the classes in dimension 1, and one target for each of the `T - 1` positions. See how `answer_loss` feeds it.",
                "`cross_entropy`에는 클래스가 1번 차원에 오도록 넘기고, 정답은 `T - 1`개의 위치마다 하나씩 주어야 합니다. `answer_loss`가 어떻게 넘기는지 보세요.",
            ),
            when=lambda a: a.raised("target_shape"),
        ),
        Slip(
            "first token counted",
            Text(
                "You divide by the number of real tokens. The first token is never a target, so that is one too many.",
                "실제 토큰의 개수로 나누었습니다. 첫 토큰은 정답이 되지 않으므로 하나를 더 센 것입니다.",
            ),
            gives=lambda logits, rows, pad: _row_losses(
                logits, rows[:, 1:], pad, lambda costs: sum(costs) / (len(costs) + 1)
            ),
        ),
        Slip(
            "sure targets not counted",
            Text(
                "A real target costs 0 too, when the model is sure of it. Count the targets that are not `pad`, not the costs that are not 0.",
                "모델이 확신하면 실제 정답의 손실도 0이 됩니다. 손실이 0인지는 따지지 말고 `pad`가 아닌 정답의 개수를 세세요.",
            ),
            gives=lambda logits, rows, pad: _row_losses(
                logits, rows[:, 1:], pad, lambda costs: _mean([cost for cost in costs if cost])
            ),
        ),
    ],
)
def loss_per_row(logits, rows, pad):
    return _row_losses(logits, rows[:, 1:], pad)


def _candidates(draw):
    tokens = draw.size(3)
    logits = draw.tensor((draw.size(1, 3), tokens), FLOATS, low=-3, high=3, distinct=True)
    k = draw.turn((2, 1, draw.randint(2, tokens), tokens, 2, tokens - 1, 3))
    return logits, k, draw.choice((0.5, 1.0, 2.0, 4.0))


def _top_k(logits, k, temperature, hidden=-math.inf):
    rows = [
        [score / temperature if score in sorted(row)[-k:] else hidden for score in row]
        for row in logits.tolist()
    ]
    return like(logits, [_softmax(row) for row in rows])


@checks.function(
    inputs=_candidates,
    examples=[
        (torch.tensor([[2.0, -1.0, 4.0, 0.0]]), 2, 2.0),
        (torch.tensor([[5.0, 3.0, 4.0], [-3.0, -1.0, -2.0]]), 2, 0.5),
    ],
    rules=[NO_LOOPS],
    hints=[
        Text(
            "The last of a row's top `k` values is a threshold. Which scores does it rule out?",
            "한 행의 상위 `k`개 중 마지막 값이 기준선입니다. 어떤 점수가 탈락하나요?",
        ),
        Text(
            "Keep the thresholds as a `(B, 1)` column, so that they broadcast. Mask before the softmax, as in attention.",
            "기준선을 `(B, 1)` 열로 두면 브로드캐스팅됩니다. 어텐션에서처럼 소프트맥스 전에 가리세요.",
        ),
    ],
    slips=[
        Slip(
            "mask after the softmax",
            Text(
                "Your rows add up to less than 1. Mask the scores before the softmax.",
                "행의 합이 1보다 작습니다. 소프트맥스 전에 점수를 가리세요.",
            ),
            gives=lambda logits, k, t: (
                _top_k(logits, logits.shape[1], t) * (_top_k(logits, k, t) > 0)
            ),
        ),
        Slip(
            "hidden with 0",
            Text(
                "A score of 0 still gets a probability. Hide the losers with minus infinity.",
                "점수가 0이어도 확률은 0이 되지 않습니다. 탈락한 토큰은 음의 무한대로 가리세요.",
            ),
            gives=lambda *args: _top_k(*args, hidden=0),
        ),
        Slip(
            "temperature unused",
            Text(
                "The temperature has no effect. Divide the scores by it before the softmax.",
                "온도가 반영되지 않았습니다. 소프트맥스 전에 점수를 온도로 나누세요.",
            ),
            gives=lambda logits, k, temperature: _top_k(logits, k, 1),
        ),
        Slip(
            "temperature multiplied",
            Text(
                "You multiplied by the temperature. A high one should shrink the gaps, so divide.",
                "온도를 곱했습니다. 온도가 높을수록 점수 차가 줄어야 하므로 나누세요.",
            ),
            gives=lambda logits, k, temperature: _top_k(logits, k, 1 / temperature),
        ),
        Slip(
            "only the winners",
            Text(
                "You returned only `k` columns. A column's number is its token's id, so all `V` must stay.",
                "열을 `k`개만 반환했습니다. 열 번호가 곧 토큰 번호이므로 `V`개가 모두 제자리에 있어야 합니다.",
            ),
            when=lambda a: a.failure == "shape" and a.got.shape == (len(a.args[0]), a.args[1]),
        ),
        Slip(
            "thresholds as a row",
            Text(
                "One number for each row must be a `(B, 1)` column to broadcast against `(B, V)`. An int index drops that dimension; a slice, or `keepdim=True`, keeps it.",
                "행마다 하나씩 구한 값을 `(B, V)`에 브로드캐스팅하려면 `(B, 1)` 열이어야 합니다. 정수 인덱스는 그 차원을 없애고, 슬라이스나 `keepdim=True`는 남깁니다.",
            ),
            when=lambda a: (
                a.kind == "broadcast" and (len(a.args[0]),) in map(tuple, a.fields["shapes"])
            ),
        ),
    ],
)
def top_k_probabilities(logits, k, temperature):
    return _top_k(logits, k, temperature)


@checks.prediction(
    hints=[
        Text(
            "For each call, list the keys that the query may see.",
            "호출마다 그 쿼리가 볼 수 있는 키를 적어 보세요.",
        ),
        Text(
            "The function cannot know where `q[:, -1:]` was cut from. What is that query's number in the tensor that it gets?",
            "함수는 `q[:, -1:]`가 어디에서 잘라 온 것인지 모릅니다. 함수가 받은 텐서에서 그 쿼리는 몇 번인가요?",
        ),
    ],
    slips=[
        Slip(
            "the slice remembers its place",
            Text(
                "In `one_causal` the function gets a tensor with one query. Read again which keys `is_causal` shows to it.",
                "`one_causal`에서 함수가 받는 텐서에는 쿼리가 하나뿐입니다. `is_causal`이 그 쿼리에 어느 키를 보여 주는지 다시 읽어 보세요.",
            ),
            when=lambda a: a.got["one_causal"] == 5,
        ),
        Slip(
            "number in brackets",
            Text(
                "Write each as a plain number, without brackets.",
                "대괄호 없이 수만 적으세요.",
            ),
            when=lambda a: any(isinstance(part, (list, tuple)) for part in a.got.values()),
        ),
    ],
)
def predict_cached_step():
    attend = torch.nn.functional.scaled_dot_product_attention
    q = k = torch.zeros(1, 3, 1)
    v = torch.tensor([[[2.0], [4.0], [9.0]]])
    results = {
        "whole_row": attend(q, k, v, is_causal=True)[:, -1:],
        "one_causal": attend(q[:, -1:], k, v, is_causal=True),
        "one_unmasked": attend(q[:, -1:], k, v),
    }
    return {name: round(result.item()) for name, result in results.items()}


def _cache_and_tokens(draw):
    (batch, heads, size), count = draw.shape(3, 1, 3), draw.turn((1, 2, 1, 3, 1))
    used = draw.randint(0, 3)
    spare = draw.turn((1, 2, 0, 1, 2, -1))
    room = max(1, used + count + spare)
    cache = draw.tensor((batch, heads, room, size), FLOATS)
    return cache, used, draw.tensor((batch, heads, count, size), FLOATS)


def _whole_cache(cache, used, new):
    append_to_cache(cache, used, new)
    return cache


def _tokens(*values):
    return torch.tensor(values, dtype=torch.float32).view(1, 1, -1, 1)


@checks.function(
    inputs=_cache_and_tokens,
    examples=[
        (_tokens(5, 6, 0, 0), 2, _tokens(7)),
        (_tokens(0, 0, 0, 0), 0, _tokens(5, 6)),
        (_tokens(5, 6, 7, 0), 3, _tokens(8)),
        (_tokens(5, 6, 7, 8), 4, _tokens(9)),
        (_tokens(5, 6, 7, 0), 3, _tokens(8, 9)),
    ],
    memory="view",
    hints=[
        Text(
            "The tokens lie along dimension 2. You need two slices of it: one to write to, and one to return.",
            "토큰은 2번 차원을 따라 놓여 있습니다. 이 차원의 슬라이스가 두 개 필요합니다. 하나에는 값을 쓰고, 다른 하나는 반환합니다.",
        ),
        Text(
            "A slice that runs past the end is cut short without an error, so compare the sizes yourself, before you write.",
            "슬라이스는 끝을 넘어가도 오류 없이 잘릴 뿐입니다. 값을 쓰기 전에 크기를 직접 비교하세요.",
        ),
    ],
    slips=[
        Slip(
            "cache not written",
            Text(
                "The result is right, but the cache does not hold what it should. `cat` and `clone` make new tensors; assign to a slice of `cache` itself.",
                "반환값은 맞지만 캐시의 내용이 다릅니다. `cat`과 `clone`은 새 텐서를 만듭니다. `cache` 자체의 슬라이스에 대입하세요.",
            ),
            when=lambda a: a.about == "input changed" and torch.equal(a.got, a.args[0]),
        ),
        Slip(
            "whole cache returned",
            Text(
                "You returned the empty places too, and attention would give them weight. Return only the filled part.",
                "빈자리까지 반환하면 어텐션이 거기에도 가중치를 줍니다. 채워진 부분만 반환하세요.",
            ),
            gives=_whole_cache,
        ),
        Slip(
            "no room",
            Text(
                "These tokens do not fit. A slice past the end is just cut short, so test `used + N` against the room yourself.",
                "자리가 모자라는 경우입니다. 슬라이스는 끝을 넘어가도 잘릴 뿐이므로 `used + N`과 `room`을 직접 비교하세요.",
            ),
            when=lambda a: a.args[1] + a.args[2].shape[2] > a.args[0].shape[2],
        ),
        Slip(
            "last place refused",
            Text(
                "These tokens do fit: they fill the cache exactly.",
                "이 경우에는 자리가 모자라지 않습니다. 캐시가 꼭 맞게 채워집니다.",
            ),
            when=lambda a: (
                a.kind == "ValueError" and a.args[1] + a.args[2].shape[2] == a.args[0].shape[2]
            ),
        ),
    ],
)
def append_to_cache(cache, used, new):
    count = new.shape[2]
    if used + count > cache.shape[2]:
        raise ValueError("no room")
    for t in range(count):
        cache.select(2, used + t).copy_(new.select(2, t))
    return cache.narrow(2, 0, used + count)
