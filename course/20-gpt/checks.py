import math
import re
import struct
from functools import partial
from itertools import accumulate

import mytorch as torch
from autograder.checks.define import FLOATS, NO_LOOPS, Checks, Slip, Text, like, without

checks = Checks()


def _dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def _added(a, b):
    return [x + y for x, y in zip(a, b, strict=True)]


def _softmax(scores):
    powers = [math.exp(score - max(scores)) for score in scores]
    return [power / sum(powers) for power in powers]


@checks.prediction(
    hints=[
        Text(
            "Strides and offsets count elements of the tensor's own dtype. How many bytes is one element of `w`?",
            "스트라이드와 오프셋은 그 텐서의 자료형을 기준으로 원소 개수를 셉니다. `w`의 원소 하나는 몇 바이트인가요?",
        ),
        Text(
            "What offset would `shifted` need? Can a tensor have that offset?",
            "`shifted`의 오프셋은 얼마여야 할까요? 텐서가 그런 오프셋을 가질 수 있나요?",
        ),
    ],
    slips=[
        Slip(
            "counted in bytes",
            Text(
                "You counted bytes. The strides and the offset of `w` count floats.",
                "바이트를 세었습니다. `w`의 스트라이드와 오프셋은 실수의 개수로 셉니다.",
            ),
            when=lambda a: a.got["w.storage_offset()"] == 16 or a.got["w.stride()"] == (12, 4),
        ),
        Slip(
            "view as a copy",
            Text(
                "`w` reads the storage of `data`, and does not begin where that begins.",
                "`w`는 `data`의 스토리지를 읽으며, 그 맨 앞에서 시작하지 않습니다.",
            ),
            when=lambda a: a.got["w.storage_offset()"] == 0,
        ),
    ],
)
def predict_float_view():
    data = torch.zeros(64, dtype=torch.uint8)
    w = data[16:40].view(torch.float32).view(2, 3)
    try:
        data[17:41].view(torch.float32)
        shifted = "works"
    except RuntimeError:
        shifted = "error"
    return {"w.stride()": w.stride(), "w.storage_offset()": w.storage_offset(), "shifted": shifted}


_FORMATS = {"F32": ("f", torch.float32), "F16": ("e", torch.float16)}


def _packed(numbers, kind, shape, before, after):
    letter = _FORMATS[kind][0]
    size, count = struct.calcsize(letter), len(numbers)
    data = torch.tensor(list(struct.pack(f"<{count}{letter}", *numbers)), dtype=torch.uint8)
    offsets = [before * size, (count - after) * size]
    return data, {"dtype": kind, "shape": list(shape), "data_offsets": offsets}


def _after_a_header(data, entry):
    """The same data as a slice of a whole file, so that it has an offset of its own."""
    return torch.cat([data.new_zeros(8), data])[8:], entry


def _data_and_entry(draw):
    shape = draw.shape(draw.turn((1, 2, 2, 3, 2)), 1, 3)
    before, after = draw.turn((1, 3, 0, 2)), draw.randint(0, 2)
    numbers = draw.sample(range(-40, 40), before + math.prod(shape) + after)
    return _packed([n / 4 for n in numbers], draw.turn(("F32", "F32", "F16")), shape, before, after)


def _elements_made(attempt):
    """How many elements the answer had, when it returned them or failed to give them a shape."""
    if attempt.failure != "error":
        return attempt.got.numel()
    found = re.search(r"cannot hold exactly (\d+) elements", attempt.error)
    return found and int(found[1])


def _read_as_float32(attempt):
    if attempt.args[1]["dtype"] != "F16":
        return False
    return 2 * _elements_made(attempt) == attempt.expected.numel()


def _end_as_length(attempt):
    data, entry = attempt.args
    begin, end = entry["data_offsets"]
    return (
        _elements_made(attempt) == len(data[begin : begin + end]) / attempt.expected.element_size()
    )


def _sliced_as_floats(attempt):
    data, entry = attempt.args
    floats = data.view(attempt.expected.dtype)[slice(*entry["data_offsets"])]
    if attempt.failure == "error":
        return _elements_made(attempt) == len(floats)
    return attempt.got.flatten().tolist() == floats.tolist()


@checks.function(
    inputs=_data_and_entry,
    examples=[
        _packed([9, 1, 2, 3, 4, 9], "F32", (2, 2), 1, 1),
        _after_a_header(*_packed([9, 1, 2, 3, 4, 5, 6, 9], "F32", (2, 3), 1, 1)),
    ],
    memory="view",
    rules=[NO_LOOPS],
    hints=[
        Text(
            "The offsets count bytes. Which must come first: the slice, or the change of dtype?",
            "오프셋은 바이트 단위입니다. 슬라이싱과 자료형 바꾸기 중 무엇을 먼저 해야 할까요?",
        ),
        Text(
            "`view` takes either a dtype or a shape, so you need it twice. A small dict can turn the entry's word into a dtype.",
            "`view`는 자료형과 shape 중 하나만 받으므로 두 번 써야 합니다. 항목에 적힌 문자열은 작은 딕셔너리로 자료형에 대응시킬 수 있습니다.",
        ),
    ],
    slips=[
        Slip(
            "left flat",
            Text(
                "These are the right numbers, in one row. Give them the entry's shape.",
                "값은 맞지만 한 줄로 늘어서 있습니다. 항목에 적힌 shape으로 바꾸세요.",
            ),
            when=lambda a: a.failure == "shape" and a.got.tolist() == a.expected.flatten().tolist(),
        ),
        Slip(
            "an element for each byte",
            Text(
                "You have one element for each byte. `to` converts each byte by itself; `view` with a dtype reads several bytes as one float.",
                "바이트 하나가 원소 하나가 되었습니다. `to`는 바이트를 하나씩 변환하고, 자료형을 넘긴 `view`는 여러 바이트를 실수 하나로 읽습니다.",
            ),
            when=lambda a: _elements_made(a) == a.expected.numel() * a.expected.element_size(),
            always=True,
        ),
        Slip(
            "always float32",
            Text(
                'This entry\'s dtype is `"F16"`, and you read it as `float32`. Choose the dtype from the entry.',
                '이 항목의 자료형은 `"F16"`인데 `float32`로 읽었습니다. 항목을 보고 자료형을 고르세요.',
            ),
            when=_read_as_float32,
        ),
        Slip(
            "sliced as floats",
            Text(
                "The offsets count bytes, and you used them to count floats. Slice while the data is still bytes.",
                "오프셋은 바이트 단위인데 실수의 개수로 썼습니다. 자료형을 바꾸기 전에 슬라이싱하세요.",
            ),
            when=_sliced_as_floats,
            always=True,
        ),
        Slip(
            "end as a length",
            Text(
                "You took too many bytes. The second offset is where the tensor ends, and not its length.",
                "바이트를 너무 많이 가져왔습니다. 두 번째 오프셋은 길이가 아니라 텐서가 끝나는 위치입니다.",
            ),
            when=lambda a: a.failure in ("error", "shape") and _end_as_length(a),
            always=True,
        ),
        Slip(
            "the word for a dtype",
            Text(
                '`entry["dtype"]` is only a string. Turn it into `torch.float32` or `torch.float16` first.',
                '`entry["dtype"]`은 문자열일 뿐입니다. 먼저 `torch.float32`나 `torch.float16`으로 바꾸세요.',
            ),
            when=lambda a: a.error.startswith("TypeError") and repr(a.args[1]["dtype"]) in a.error,
        ),
    ],
)
def read_tensor(data, entry):
    floats, shape = data.view(_FORMATS[entry["dtype"]][1]), entry["shape"]
    strides = [math.prod(shape[dim + 1 :]) for dim in range(len(shape))]
    skipped = entry["data_offsets"][0] // floats.element_size()
    return floats.as_strided(shape, strides, floats.storage_offset() + skipped)


@checks.prediction(
    hints=[
        Text(
            "Write the bytes in a row, three for each syllable, and mark where the pieces are cut.",
            "음절마다 세 칸씩 바이트를 한 줄로 그린 다음, 조각이 잘리는 자리를 표시해 보세요.",
        ),
        Text(
            "A syllable survives only if one call of `decode` sees all its bytes.",
            "`decode` 한 번이 그 음절의 바이트를 모두 받아야 음절이 살아남습니다.",
        ),
    ],
    slips=[
        Slip(
            "a byte for each character",
            Text(
                "A Hangul syllable is one character, but several bytes.",
                "한글 음절은 한 글자이지만 바이트로는 여러 개입니다.",
            ),
            when=lambda a: a.got["len(data)"] == 5,
        ),
    ],
)
def predict_split_syllables():
    data = "한글 ok".encode()
    pieces = [data[:2], data[2:3], data[3:6], data[6:]]
    apart = "".join(piece.decode(errors="replace") for piece in pieces)
    together = b"".join(pieces).decode(errors="replace")
    return {
        "len(data)": len(data),
        "syllables in apart": sum(each in apart for each in "한글"),
        "syllables in together": sum(each in together for each in "한글"),
    }


def _rows_and_scales(draw):
    length, width = draw.size(1, 4), draw.size(2, 5)
    return tuple(
        draw.tensor(shape, FLOATS, low=-4, high=4, distinct=True)
        for shape in ((length, width), (width,), (width,))
    )


def _normalised(
    x, weight, bias, fewer=0, spread=lambda variance: math.sqrt(variance + 1e-5), centred=True
):
    rows = []
    for row in x.tolist():
        mean = sum(row) / len(row)
        centre = mean if centred else 0
        by = spread(sum((each - centre) ** 2 for each in row) / (len(row) - fewer))
        scaled = zip(row, weight.tolist(), bias.tolist(), strict=True)
        rows.append([(each - mean) / by * w + b if by else math.nan for each, w, b in scaled])
    return like(x, rows)


def _lost_keepdim(attempt):
    x, weight, bias = attempt.args
    if attempt.kind == "broadcast":
        return {tuple(shape) for shape in attempt.fields["shapes"]} == {tuple(x.shape), (len(x),)}
    # A square `x` raises nothing: column `j` gets the statistics of row `j`.
    gaps = x - x.mean(dim=1)
    return len(x) > 1 and torch.allclose(
        attempt.got, gaps / (gaps.square().mean(dim=1) + 1e-5).sqrt() * weight + bias, atol=1e-4
    )


@checks.function(
    inputs=_rows_and_scales,
    examples=[
        (torch.tensor(rows), torch.tensor([1.0, 10.0]), torch.tensor([0.0, 5.0]))
        for rows in ([[1.0, 3.0], [50.0, 10.0]], [[0.0, 0.0078125], [2.0, 2.0]])
    ],
    rules=[NO_LOOPS, without("layer_norm", "LayerNorm", "var", "std")],
    tolerance=1e-4,
    hints=[
        Text(
            "Each row has its own mean. What shape must the means have, to broadcast against `(T, D)`?",
            "평균은 행마다 따로 구합니다. `(T, D)`에 브로드캐스팅하려면 평균의 shape이 무엇이어야 하나요?",
        ),
        Text(
            "Keep the differences from the mean in a variable. The variance is a second mean, of their squares.",
            "평균을 뺀 값을 변수에 담아 두세요. 그 값을 제곱해서 한 번 더 평균하면 분산입니다.",
        ),
    ],
    slips=[
        Slip(
            "epsilon left out",
            Text(
                "Add `1e-5` to the variance. It matters in a row whose numbers are all nearly equal.",
                "분산에 `1e-5`를 더하세요. 값이 모두 거의 같은 행에서는 이 수가 결과를 좌우합니다.",
            ),
            gives=lambda *args: _normalised(*args, spread=math.sqrt),
        ),
        Slip(
            "epsilon outside the root",
            Text(
                "`1e-5` belongs under the square root, with the variance.",
                "`1e-5`는 제곱근 안에서 분산에 더해야 합니다.",
            ),
            gives=lambda *args: _normalised(*args, spread=lambda v: math.sqrt(v) + 1e-5),
        ),
        Slip(
            "no root",
            Text(
                "You divided by the variance. Divide by its square root.",
                "분산으로 나누었습니다. 분산의 제곱근으로 나누세요.",
            ),
            gives=lambda *args: _normalised(*args, spread=lambda v: v + 1e-5),
        ),
        Slip(
            "one fewer",
            Text(
                "This variance is a plain mean: divide by `D`, not by `D - 1`.",
                "여기의 분산은 단순한 평균입니다. `D - 1`이 아니라 `D`로 나누세요.",
            ),
            gives=lambda *args: _normalised(*args, fewer=1),
        ),
        Slip(
            "epsilon ten times too large",
            Text(
                "You added `1e-4`, which is also what `10e-5` means. Write `1e-5`.",
                "`1e-4`를 더했습니다. `10e-5`도 같은 수입니다. `1e-5`라고 쓰세요.",
            ),
            gives=lambda *args: _normalised(*args, spread=lambda v: math.sqrt(v + 1e-4)),
        ),
        Slip(
            "squares not centred",
            Text(
                "The variance is the mean of the squares after the row's mean is taken away. You squared `x` itself.",
                "`x`를 그대로 제곱했습니다. 분산은 행의 평균을 뺀 값을 제곱해서 평균한 것입니다.",
            ),
            gives=lambda *args: _normalised(*args, centred=False),
            always=True,
        ),
        Slip(
            "sum for the variance",
            Text(
                "You summed the squares. The variance is their mean.",
                "제곱의 합을 구했습니다. 분산은 제곱의 평균입니다.",
            ),
            gives=lambda x, *rest: _normalised(x, *rest, fewer=x.shape[1] - 1),
            always=True,
        ),
        Slip(
            "means as a row",
            Text(
                "A vector of shape `(T,)` lines up with the columns of `x`, not with its rows. Keep one number for each row as `(T, 1)`, with `keepdim=True`.",
                "shape이 `(T,)`인 벡터는 `x`의 행이 아니라 열에 맞춰집니다. 행마다 구한 값은 `keepdim=True`로 `(T, 1)`이 되게 하세요.",
            ),
            when=_lost_keepdim,
        ),
    ],
)
def plain_layer_norm(x, weight, bias):
    return _normalised(x, weight, bias)


def _bent(x, scale=(2 / math.pi) ** 0.5, cubed=0.044715, power=3):
    def bend(n):
        return n * (1 + math.tanh(scale * (n + cubed * n**power))) / 2

    return like(x, [[bend(each) for each in row] for row in x.tolist()])


@checks.function(
    inputs=lambda draw: (draw.tensor(draw.shape(2, 1, 4), FLOATS, low=-4, high=4),),
    examples=[(torch.tensor([[-1.0, 0.0, 2.0]]),), (torch.tensor([[-30.0, -1.0], [2.0, 30.0]]),)],
    rules=[NO_LOOPS, without("gelu", "GELU")],
    tolerance=1e-4,
    hints=[
        Text(
            "Work from the inside out. Put what stands inside the tanh in a variable first.",
            "안쪽부터 계산하세요. 먼저 tanh 안에 들어갈 값을 변수에 담습니다.",
        ),
        Text(
            "The square root multiplies both terms in the inner brackets. It is a plain Python number, about 0.8.",
            "제곱근은 안쪽 괄호의 두 항에 모두 곱합니다. 텐서가 아닌 파이썬 숫자이고, 약 0.8입니다.",
        ),
    ],
    slips=[
        Slip(
            "no root",
            Text("Take the square root of `2 / π`.", "`2 / π`의 제곱근을 구해야 합니다."),
            gives=lambda x: _bent(x, scale=2 / math.pi),
        ),
        Slip(
            "cube outside the brackets",
            Text(
                "The square root multiplies the term with the cube too. Check your brackets.",
                "제곱근은 세제곱이 든 항에도 곱해야 합니다. 괄호를 확인하세요.",
            ),
            gives=lambda x: _bent(x, cubed=0.044715 / (2 / math.pi) ** 0.5),
        ),
        Slip(
            "a zero missing",
            Text(
                "Check the constant: it is `0.044715`, with a zero after the point.",
                "상수를 확인하세요. 소수점 뒤에 0이 하나 있는 `0.044715`입니다.",
            ),
            gives=lambda x: _bent(x, cubed=0.44715),
        ),
        Slip(
            "square for cube",
            Text(
                "The formula has the cube of `x`, and you took its square.",
                "식에 있는 것은 `x`의 세제곱인데 제곱을 구했습니다.",
            ),
            gives=lambda x: _bent(x, power=2),
        ),
    ],
)
def plain_gelu(x):
    return _bent(x)


def _small(draw, *shape):
    return draw.tensor(shape, torch.float64, low=-1, high=1)


def _block_weights(draw):
    heads, size = draw.turn(((2, 1), (2, 2), (1, 3), (3, 2)))
    width, w = heads * size, {}
    layers = {
        "ln_1": (width,),
        "attn.c_attn": (width, 3 * width),
        "attn.c_proj": (width, width),
        "ln_2": (width,),
        "mlp.c_fc": (width, 4 * width),
        "mlp.c_proj": (4 * width, width),
    }
    for name, shape in layers.items():
        w[f"{name}.weight"], w[f"{name}.bias"] = _small(draw, *shape), _small(draw, shape[-1])
    length = 1 if draw.number == 7 else draw.size(2, 4)  # with a cache, a token comes alone
    return _small(draw, length, width), w, heads


def _with_simple_parts(gpt_block, x, w, heads):
    # Unlike the real parts, so that a block which does not call the ones it is given fails.
    def norm(x, weight, bias):
        return (x - x.mean(dim=-1, keepdim=True)) * weight + bias

    def attend(q, k, v):
        return (q @ k.transpose(-2, -1)).softmax(dim=-1) @ v

    def gelu(x):
        return x.tanh()

    return gpt_block(x, w, heads, norm, attend, gelu)


def _centred(row, weight, bias):
    mean = sum(row) / len(row)
    return [(each - mean) * w + b for each, w, b in zip(row, weight, bias, strict=True)]


def _layer_norm(row, weight, bias):
    centred = _centred(row, [1] * len(row), [0] * len(row))
    spread = math.sqrt(_dot(centred, centred) / len(row) + 1e-5)
    return _centred(row, [each / spread for each in weight], bias)


def _through_block(x, w, heads, slip=""):
    w, rows, size = (
        {name: each.tolist() for name, each in w.items()},
        x.tolist(),
        x.shape[1] // heads,
    )

    def normed(name, row):
        name = "ln_1" if slip == "one norm twice" else name
        norm = _layer_norm if slip == "own norm" else _centred
        return norm(row, w[f"{name}.weight"], w[f"{name}.bias"])

    def linear(name, row):
        columns = list(zip(*w[f"{name}.weight"], strict=True))
        if (slip, name) == ("transposed", "attn.c_proj"):
            columns = w[f"{name}.weight"]
        products = [_dot(row, column) for column in columns]
        return products if slip == "no biases" else _added(products, w[f"{name}.bias"])

    packed, results = [linear("attn.c_attn", normed("ln_1", row)) for row in rows], []
    for head in range(heads):
        firsts = [3 * head + n if slip == "heads first" else n * heads + head for n in range(3)]
        q, k, v = ([row[first * size :][:size] for row in packed] for first in firsts)
        shares = [_softmax([_dot(query, key) for key in k]) for query in q]
        results.append([[_dot(s, column) for column in zip(*v, strict=True)] for s in shares])
    order = results if slip == "poured" else zip(*results, strict=True)
    flat, out = [n for group in order for piece in group for n in piece], []
    for t, row in enumerate(rows):
        kept = normed("ln_1", row) if slip == "normed residual" else row
        row = _added(kept, linear("attn.c_proj", flat[t * len(row) :][: len(row)]))
        inner = [math.tanh(each) for each in linear("mlp.c_fc", normed("ln_2", row))]
        kept = normed("ln_2", row) if slip == "normed residual" else row
        out.append(_added(kept, linear("mlp.c_proj", inner)))
    return like(x, out)


def _slips(specification, messages):
    """A slip for each of the ways in which the specification can be asked to go wrong."""
    return [
        Slip(name, message, gives=partial(specification, slip=name), always=True)
        for name, message in messages.items()
    ]


_OWN_NORM = Text(
    "You used a layer norm of your own. Call the `norm` that is passed in: the check passes a simpler one.",
    "계층 정규화를 따로 가져다 썼습니다. 인자로 받은 `norm`을 호출하세요. 검사에서는 더 단순한 함수를 넘깁니다.",
)


@checks.function(
    inputs=_block_weights,
    driver=_with_simple_parts,
    count=8,
    rules=[NO_LOOPS],
    hints=[
        Text(
            "Write one line for each box of the picture, and print its shape. A helper `linear(x, name)` saves writing the same thing four times.",
            "그림의 상자마다 한 줄씩 쓰고 shape을 출력해 보세요. 보조 함수 `linear(x, name)`을 만들면 같은 코드를 네 번 쓰지 않아도 됩니다.",
        ),
        Text(
            "Each of the three parts is `(T, D)`. Split its last dimension into `(H, d)`, and then move `H` to the front. To merge, undo those steps in the opposite order.",
            "세 부분의 shape은 각각 `(T, D)`입니다. 마지막 차원을 `(H, d)`로 나눈 뒤 `H`를 맨 앞으로 옮기세요. 합칠 때는 반대 순서로 되돌립니다.",
        ),
    ],
    slips=_slips(
        _through_block,
        {
            "own norm": _OWN_NORM,
            "one norm twice": Text(
                "The MLP has a norm of its own: `ln_2`.",
                "MLP 앞에서는 `ln_2`의 가중치를 써야 합니다.",
            ),
            "transposed": Text(
                "You transposed `attn.c_proj.weight`. It is square, so nothing crashed, but it too is stored as `(in, out)`.",
                "`attn.c_proj.weight`를 전치했습니다. 정사각 행렬이라 오류는 없지만, 이 가중치도 `(in, out)`으로 저장되어 있습니다.",
            ),
            "no biases": Text(
                "Each of the four linear layers has a bias too.",
                "선형 계층 네 개에는 모두 편향도 있습니다.",
            ),
            "heads first": Text(
                "Cut the row into `q`, `k` and `v` first, and only then each of them into heads.",
                "먼저 행을 `q`, `k`, `v`로 나누고, 그다음에 각각을 헤드로 나누세요.",
            ),
            "poured": Text(
                "The merge mixes tokens. Move the tokens in front of the heads before you reshape.",
                "헤드를 합칠 때 토큰이 섞였습니다. shape을 바꾸기 전에 토큰 차원을 헤드 차원 앞으로 옮기세요.",
            ),
            "normed residual": Text(
                "Add each branch's result to `x` as it was before the norm. Only the branch sees the normalised numbers.",
                "각 갈래의 결과는 정규화하기 전의 `x`에 더해야 합니다. 정규화한 값은 갈래 안에서만 씁니다.",
            ),
        },
    ),
)
def gpt_block(x, w, heads):
    return _through_block(x, w, heads)


def _ids_and_weights(draw):
    width, length, start = draw.size(3, 4), draw.size(2, 4), draw.turn((1, 0, 3))
    length = 1 if draw.number == 11 else length  # with a cache, a token comes alone
    tokens = width + draw.size(1, 3)
    shapes = {
        "wte.weight": (tokens, width),
        "wpe.weight": (start + length + draw.randint(0, 2), width),
        "ln_f.weight": (width,),
        "ln_f.bias": (width,),
    }
    ids = draw.tensor((length,), torch.int64, low=0, high=tokens - 1)
    weights = {name: _small(draw, *shape) for name, shape in shapes.items()}
    return ids, weights, start, draw.turn((2, 1, 3, 2))


def _with_simple_blocks(gpt_forward, ids, weights, start, depth):
    def norm(x, weight, bias):
        return (x - x.mean(dim=-1, keepdim=True)) * weight + bias

    def block(number):
        return lambda x: (x.cumsum(dim=0) / (number + 2)).sin()

    return gpt_forward(ids, weights, start, [block(number) for number in range(depth)], norm)


def _through_model(ids, weights, start, depth, slip=""):
    w = {name: each.tolist() for name, each in weights.items()}
    places = w["wpe.weight"][0 if slip == "start ignored" else start :]
    if slip == "one position":
        places = places[:1] * len(ids)
    rows = [_added(w["wte.weight"][token], places[t]) for t, token in enumerate(ids.tolist())]
    for number in range(0 if slip == "blocks unused" else depth):
        new = [[math.sin(n / (number + 2)) for n in row] for row in accumulate(rows, _added)]
        rows = list(map(_added, rows, new)) if slip == "residual twice" else new
    row = rows[0 if slip == "first row" else -1]
    if slip != "no last norm":
        norm = _layer_norm if slip == "own norm" else _centred
        row = norm(row, w["ln_f.weight"], w["ln_f.bias"])
    logits = [_dot(row, token) for token in w["wte.weight"]]
    return like(weights["wte.weight"], _softmax(logits) if slip == "softmax" else logits)


@checks.function(
    inputs=_ids_and_weights,
    driver=_with_simple_blocks,
    rules=[without("numpy")],
    hints=[
        Text(
            "The first step is lesson 16's `embed_with_positions`, without the batch. Every block needs all `T` rows.",
            "첫 단계는 16번 수업의 `embed_with_positions`에서 배치만 뺀 것입니다. 블록에는 언제나 `T`개의 행을 모두 넘겨야 합니다.",
        ),
        Text(
            "`norm` wants a matrix, and a slice keeps the last row as one. `wte.weight` is `(V, D)`: which way round must it stand in the product?",
            "`norm`은 행렬을 받으므로 마지막 행은 슬라이스로 꺼내세요. `wte.weight`의 shape은 `(V, D)`입니다. 곱할 때 어느 방향으로 놓아야 할까요?",
        ),
    ],
    slips=[
        *_slips(
            _through_model,
            {
                "start ignored": Text(
                    "Your positions begin at 0. They should begin at `start`.",
                    "위치를 0부터 세었습니다. `start`부터 세어야 합니다.",
                ),
                "residual twice": Text(
                    "A block adds to `x` by itself. Its result is the new `x`.",
                    "`x`에 더하는 일은 블록 안에서 이미 합니다. 블록의 결과가 곧 새 `x`입니다.",
                ),
                "first row": Text(
                    "These are the first token's logits. The last one's are wanted.",
                    "첫 토큰의 로짓을 반환했습니다. 마지막 토큰의 로짓이 필요합니다.",
                ),
                "one position": Text(
                    "Every token got the position `start`. Only the first is there; each of the others is one further on.",
                    "모든 토큰에 `start`번 위치의 임베딩을 더했습니다. 첫 토큰만 그 위치이고, 그 뒤로는 하나씩 늘어납니다.",
                ),
                "blocks unused": Text(
                    "The blocks had no effect. A block returns a new tensor: keep it, and pass it to the next.",
                    "블록이 결과에 반영되지 않았습니다. 블록은 새 텐서를 반환하므로, 그것을 받아서 다음 블록에 넘기세요.",
                ),
                "softmax": Text(
                    "These are chances. Return the logits, without a softmax.",
                    "확률을 반환했습니다. 소프트맥스를 적용하지 말고 로짓을 반환하세요.",
                ),
                "no last norm": Text(
                    "After the blocks comes one more norm, with the weights of `ln_f`.",
                    "블록을 모두 지난 뒤 `ln_f`의 가중치로 한 번 더 정규화해야 합니다.",
                ),
                "own norm": _OWN_NORM,
            },
        ),
        Slip(
            "every row",
            Text(
                "You returned logits for every token. Return only the last token's, as a vector.",
                "모든 토큰의 로짓을 반환했습니다. 마지막 토큰의 로짓만 벡터로 반환하세요.",
            ),
            when=lambda a: (
                a.failure == "shape" and a.got.shape == (len(a.args[0]), len(a.expected))
            ),
        ),
    ],
)
def gpt_forward(ids, weights, start, depth):
    return _through_model(ids, weights, start, depth)


def _ranked_ends(scores, temperature):
    chances = _softmax([score / temperature for score in scores])
    ranked = sorted(range(len(scores)), key=lambda token: -scores[token])
    return ranked, list(accumulate(chances[token] for token in ranked))


def _logits_and_settings(draw):
    # Neither `p` nor any `u` lies near a border, where rounding could decide.
    while True:
        logits = draw.tensor((draw.size(4, 8),), FLOATS, low=-1, high=1, distinct=True)
        temperature, p = draw.turn((1.0, 0.5, 2.0)), draw.randint(20, 95) / 100
        ends = _ranked_ends(logits.tolist(), temperature)[1]
        if all(abs(end - p) > 0.002 for end in ends):
            kept = next(end for end in ends if end >= p)
            points = [u for u in _POINTS if all(abs(end / kept - u) > 0.002 for end in ends)]
            return logits, temperature, p, points


def _for_each_u(sample_top_p, logits, temperature, p, each_u):
    # One token says too little: different mistakes often draw the same one.
    return [sample_top_p(logits, temperature, p, u) for u in each_u]


def _sampled(logits, temperature, p, each_u, slip=""):
    by = {"no temperature": 1, "temperature last": 1, "times the temperature": 1 / temperature}
    ranked, ends = _ranked_ends(logits.tolist(), by.get(slip, temperature))
    if slip == "temperature last":
        ends = [end / temperature for end in ends]
    if slip == "smallest first":
        ranked, ends = ranked[::-1], [1 - end for end in [*ends[-2::-1], 0]]
    count = min(1 + sum(end < p for end in ends), len(ends))
    if slip == "one too few":
        count = max(count - 1, 1)
    total = {"p unused": 1, "not scaled": 1, "scaled by p": p}.get(slip, ends[count - 1])
    places = [sum(end < u * total for end in ends) for u in each_u]
    if slip == "not scaled":
        places = [min(place, count) for place in places]
    return places if slip == "place for id" else [ranked[place] for place in places]


_POINTS = [n / 100 for n in (3, 13, 23, 33, 43, 53, 63, 73, 83, 93, 99)]
_CHANCES = torch.tensor([0.1, 0.5, 0.15, 0.25]).log()


@checks.function(
    inputs=_logits_and_settings,
    examples=[
        *((_CHANCES, 1.0, p, _POINTS) for p in (0.7, 0.3)),
        (torch.tensor([0.1, 0.41, 0.16, 0.25, 0.08]).log(), 1.0, 0.95, _POINTS),  # all are kept
        (torch.tensor([88.25, 89.0]), 1.0, 0.9, _POINTS),  # too large for a bare `exp`
    ],
    driver=_for_each_u,
    count=9,
    rules=[NO_LOOPS],
    hints=[
        Text(
            "After sorting, `cumsum` gives the place where each token's stretch ends. How many of those ends lie before `p`?",
            "정렬한 뒤 `cumsum`을 구하면 각 토큰의 구간이 끝나는 위치가 나옵니다. 그중 `p`보다 앞에 있는 것은 몇 개인가요?",
        ),
        Text(
            "Summing a comparison counts. Count once to find the last token that is kept, and once more to find where `u` falls. The indices from `sort` lead back to the ids.",
            "비교 결과를 더하면 개수가 됩니다. 한 번 세어서 마지막으로 남길 토큰을 찾고, 한 번 더 세어서 `u`가 떨어지는 곳을 찾으세요. `sort`가 준 인덱스로 토큰 번호를 되찾을 수 있습니다.",
        ),
    ],
    slips=[
        Slip(
            "exp overflows",
            Text(
                "It fails only on large logits, where a bare `exp` overflows. `softmax` subtracts the largest logit first.",
                "로짓이 클 때만 틀립니다. `exp`를 그대로 쓰면 오버플로가 납니다. `softmax`는 가장 큰 로짓을 먼저 빼고 계산합니다.",
            ),
            when=lambda a: a.args[0].max() > 80 and a.got == [a.got[0]] * len(a.got),
            always=True,
        ),
        *_slips(
            _sampled,
            {
                "place for id": Text(
                    "That is the token's place in the sorted order. Return its id: its place in `logits`.",
                    "정렬한 순서에서의 위치를 반환했습니다. 토큰 번호, 곧 `logits`에서의 위치를 반환하세요.",
                ),
                "one too few": Text(
                    "The token that takes the total up to `p`, or past it, is kept too.",
                    "합이 처음으로 `p` 이상이 되게 하는 토큰까지 남겨야 합니다.",
                ),
                "p unused": Text(
                    "`u` fell among all the tokens. Keep only those that `p` allows, and stretch them to a total of 1.",
                    "모든 토큰을 놓고 `u`의 위치를 찾았습니다. `p`에 따라 남긴 토큰만, 합이 1이 되게 늘여서 쓰세요.",
                ),
                "not scaled": Text(
                    "The chances that you keep add up to less than 1, so a large `u` falls beyond them. Scale them to a total of 1.",
                    "남긴 확률의 합이 1보다 작아서 `u`가 크면 그 밖에 떨어집니다. 합이 1이 되게 늘이세요.",
                ),
                "smallest first": Text(
                    "You sorted the least likely token to the front. Pass `descending=True`.",
                    "확률이 가장 낮은 토큰이 맨 앞에 오게 정렬했습니다. `descending=True`를 넘기세요.",
                ),
                "times the temperature": Text(
                    "You multiplied the logits by the temperature. Divide them by it.",
                    "로짓에 온도를 곱했습니다. 온도로 나누어야 합니다.",
                ),
                "temperature last": Text(
                    "You divided the chances by the temperature. Divide the logits, before the softmax.",
                    "확률을 온도로 나누었습니다. 소프트맥스 전에 로짓을 나누세요.",
                ),
                "scaled by p": Text(
                    "The chances that are kept add up to more than `p`. Scale by their own total.",
                    "남긴 확률의 합은 `p`보다 큽니다. `p`가 아니라 실제 합을 기준으로 늘이세요.",
                ),
                "no temperature": Text(
                    "Divide the logits by the temperature before the softmax.",
                    "소프트맥스 전에 로짓을 온도로 나누세요.",
                ),
            },
        ),
        Slip(
            "id as a tensor",
            Text(
                "The id is still a tensor. `item()` gives a Python `int`.",
                "토큰 번호가 아직 텐서입니다. `item()`으로 파이썬 `int`를 꺼내세요.",
            ),
            when=lambda a: a.failure == "type" and isinstance(a.got[0], torch.Tensor),
        ),
    ],
)
def sample_top_p(logits, temperature, p, each_u):
    return _sampled(logits, temperature, p, each_u)


@checks.prediction(
    hints=[
        Text(
            "It takes one forward pass to get each new token. Write down how many tokens go into each pass.",
            "새 토큰 하나마다 순전파를 한 번 합니다. 순전파마다 토큰이 몇 개 들어가는지 적어 보세요.",
        ),
        Text(
            "The first pass runs the prompt either way. Does the last new token go into any pass?",
            "첫 순전파는 어느 쪽이든 프롬프트를 처리합니다. 마지막 새 토큰도 순전파에 들어가나요?",
        ),
    ],
    slips=[
        Slip(
            "last token run",
            Text(
                "The last new token comes out of a pass, and never goes into one.",
                "마지막 새 토큰은 순전파에서 나오기만 하고 다시 들어가지는 않습니다.",
            ),
            when=lambda a: a.got["with a cache"] == 9 or a.got["without a cache"] == 39,
        ),
    ],
)
def predict_tokens_run():
    lengths = [4 + written for written in range(5)]
    return {"without a cache": sum(lengths), "with a cache": lengths[0] + len(lengths[1:])}


def _cache_and_news(draw):
    heads, size = draw.size(1, 3), draw.size(1, 2)
    start, count = draw.turn(((1, 2), (2, 1), (0, 3), (3, 2), (0, 1), (2, 3), (4, 1)))
    cache = draw.tensor((2, heads, start + count + draw.turn((1, 0, 2)), size), FLOATS)
    return cache, start, *(draw.tensor((heads, count, size), FLOATS, low=21, high=40) for _ in "kv")


def _with_first_tokens_apart(extend_cache, cache, start, k, v):
    # At the start, `k` and `v` equal the results. As inputs, they would pass for views of the cache.
    return extend_cache(cache, start, *((k, v) if start else (k.clone(), v.clone())))


def _extended(cache, start, k, v, hides=None):
    count = k.shape[1]
    for part, new in enumerate((k, v)):
        for t in range(count):
            cache.select(0, part).select(1, start + t).copy_(new.select(1, t))
    hides = hides or (lambda t, place: place > start + t)
    hidden = [[hides(t, place) for place in range(start + count)] for t in range(count)]
    return *cache.narrow(2, 0, start + count).unbind(0), torch.tensor(hidden)


@checks.function(
    inputs=_cache_and_news,
    examples=[
        (
            torch.tensor([[1.0, 0, 0, 0], [5, 0, 0, 0]]).view(2, 1, 4, 1),
            1,
            torch.tensor([[[2.0], [3.0]]]),
            torch.tensor([[[6.0], [7.0]]]),
        ),
        (torch.arange(8.0).view(2, 1, 4, 1), 2, torch.tensor([[[8.0]]]), torch.tensor([[[9.0]]])),
    ],
    driver=_with_first_tokens_apart,
    memory="as specified",
    count=14,
    rules=[NO_LOOPS],
    hints=[
        Text(
            "Assign to a slice of `cache` itself. The tokens are dimension 2 of the cache, but dimension 1 of `k`.",
            "`cache` 자체의 슬라이스에 대입하세요. 토큰 차원은 캐시에서는 2번이고 `k`에서는 1번입니다.",
        ),
        Text(
            "Row `t` of the mask belongs to the token at position `start + t`. Compare a column of those positions with a row of all the positions.",
            "마스크의 `t`번 행은 위치가 `start + t`인 토큰의 것입니다. 그 위치들을 담은 열과 모든 위치를 담은 행을 비교하세요.",
        ),
    ],
    slips=[
        Slip(
            "mask from 0",
            Text(
                "Your mask takes the first new token to be at position 0. It is at `start`, and may see everything before it.",
                "첫 새 토큰의 위치를 0으로 보고 마스크를 만들었습니다. 그 토큰의 위치는 `start`이고, 앞의 토큰을 모두 볼 수 있습니다.",
            ),
            gives=lambda *args: _extended(*args, lambda t, place: place > t),
        ),
        Slip(
            "hidden from itself",
            Text("A token may see itself.", "토큰은 자기 자신도 볼 수 있습니다."),
            gives=lambda *args: _extended(*args, lambda t, place: place >= args[1] + t),
        ),
        Slip(
            "mask turned round",
            Text(
                "Your mask is `True` for what may be seen. It should be `True` for what is hidden.",
                "볼 수 있는 곳을 `True`로 표시했습니다. 가릴 곳이 `True`여야 합니다.",
            ),
            gives=lambda *args: _extended(*args, lambda t, place: place <= args[1] + t),
        ),
        Slip(
            "cache not written",
            Text(
                "The results are right, but the cache does not hold what it should. `cat` makes a new tensor; assign to a slice of `cache`.",
                "반환값은 맞지만 캐시의 내용이 다릅니다. `cat`은 새 텐서를 만듭니다. `cache`의 슬라이스에 대입하세요.",
            ),
            when=lambda a: a.about == "input changed",
        ),
        Slip(
            "empty room returned",
            Text(
                "You returned the cache's empty room too. Keep only its first `start + T` tokens.",
                "캐시의 빈자리까지 반환했습니다. 앞의 `start + T`개 토큰만 잘라 내세요.",
            ),
            when=lambda a: (
                a.failure == "shape"
                and a.got[0].shape == a.args[0].shape[1:] != a.expected[0].shape
            ),
        ),
        Slip(
            "mask of numbers",
            Text(
                "The mask must be `bool`. A comparison gives that dtype, and so does `bool()`.",
                "마스크의 자료형은 `bool`이어야 합니다. 비교 연산을 쓰거나 `bool()`로 바꾸세요.",
            ),
            when=lambda a: a.failure == "dtype" and a.got[2].dtype != torch.bool,
        ),
        Slip(
            "copies returned",
            Text(
                "Slice the keys and the values out of `cache`, after you write to it. `cat` or `clone` would copy them all again for every token.",
                "`cache`에 쓴 다음, 거기에서 키와 값을 슬라이스로 꺼내세요. `cat`이나 `clone`을 쓰면 토큰마다 전체를 다시 복사하게 됩니다.",
            ),
            when=lambda a: a.failure == "aliasing",
        ),
    ],
)
def extend_cache(cache, start, k, v):
    return _extended(cache, start, k, v)


def _with_a_simple_model(generate_ids, prompt, count):
    calls, picked = [], []

    def step(ids, start):
        calls.append((list(ids), start))
        return torch.eye(10)[(ids[-1] + len(calls)) % 10]

    def pick(logits):
        picked.append(logits.argmax().item())
        return picked[-1]

    ids = generate_ids(step, prompt, count, pick)
    return {
        "new ids": ids,
        "calls of step": calls[:count],
        "uses pick": len(picked) >= len(calls[:count]),
    }


def _generated(prompt, count, slip=""):
    ids = list(accumulate(range(1, count + 1), lambda a, b: (a + b) % 10, initial=prompt[-1]))[1:]
    first = {"one place on": 1, "one place too far": len(prompt) + 1}.get(slip, len(prompt))
    later = [([token], first + t) for t, token in enumerate(ids[:-1])]
    if slip == "prompt returned":
        ids = [*prompt, *ids]
    return {
        "new ids": ids,
        "calls of step": [(list(prompt), 0), *later],
        "uses pick": slip != "pick unused",
    }


@checks.function(
    inputs=lambda draw: (draw.choices(range(10), k=draw.turn((2, 4, 1, 3))), draw.size(1, 5)),
    examples=[([7, 8, 4], 3)],
    driver=_with_a_simple_model,
    starter="""
        def generate_ids(step, prompt, count, pick):
            text = prompt
            new, start = list(prompt), 0
            for _ in range(count):
                token = pick(step(new, start))
                text.append(token)
                start += 1
                new = [token]
            return text[-count:]
    """,
    hints=[
        Text(
            "After a prompt of three tokens, which places of the cache are filled? Where does this code write the next one?",
            "토큰 세 개짜리 프롬프트를 처리하면 캐시의 어느 자리가 채워지나요? 이 코드는 다음 토큰을 어디에 쓰나요?",
        ),
        Text(
            "Look at `prompt` after a call. As with tensors, a second name is not a copy.",
            "호출이 끝난 뒤 `prompt`를 확인해 보세요. 텐서와 마찬가지로, 이름을 하나 더 붙인다고 복사되지는 않습니다.",
        ),
    ],
    slips=[
        *_slips(
            _generated,
            {
                "one place on": Text(
                    "`start` moves on by 1 even after the whole prompt, so the next token overwrites the prompt's keys.",
                    "프롬프트 전체를 처리한 뒤에도 `start`가 1만 늘어납니다. 그래서 다음 토큰이 프롬프트의 키를 덮어씁니다.",
                ),
                "one place too far": Text(
                    "`start` is one too large, which leaves a gap in the cache. Positions count from 0, so the first new token is at `len(prompt)`.",
                    "`start`가 1만큼 커서 캐시에 빈자리가 생깁니다. 위치는 0부터 세므로 첫 새 토큰의 위치는 `len(prompt)`입니다.",
                ),
                "pick unused": Text(
                    "Let the `pick` that is passed in choose every token. It need not take the largest logit.",
                    "토큰은 모두 인자로 받은 `pick`으로 고르세요. `pick`이 언제나 가장 큰 로짓을 고르는 것은 아닙니다.",
                ),
                "prompt returned": Text(
                    "You returned the prompt too. Return only the `count` new tokens.",
                    "프롬프트까지 반환했습니다. 새 토큰 `count`개만 반환하세요.",
                ),
            },
        ),
        Slip(
            "prompt changed",
            Text(
                "You appended to the caller's own list. `list(prompt)` makes a copy of it.",
                "호출한 쪽의 리스트에 직접 덧붙였습니다. 복사본은 `list(prompt)`로 만듭니다.",
            ),
            when=lambda a: a.failure == "mutated",
        ),
        Slip(
            "whole text again",
            Text(
                "You pass the whole text to `step` again. The old tokens are in the cache already, so pass only the new one.",
                "`step`에 전체 텍스트를 다시 넘기고 있습니다. 앞의 토큰은 이미 캐시에 있으니 새 토큰만 넘기세요.",
            ),
            when=lambda a: a.got["calls of step"][1][0] == [*a.args[0], a.expected["new ids"][0]],
        ),
    ],
)
def generate_ids(prompt, count):
    return _generated(prompt, count)
