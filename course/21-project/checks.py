import re

import mytorch as torch
from autograder.checks.define import FLOATS, NO_LOOPS, Checks, Slip, Text, like
from mytorch.datasets import hangul, load_hangul

checks = Checks()

_MOST_PARAMETERS = 30_000
_FAR = 300


def _test_set(part, seed):
    images, labels = load_hangul(part, 1000, seed)
    return images[:, None] / 255, labels


def _how_often(is_right):
    return "always" if is_right.all() else "sometimes" if is_right.any() else "never"


@checks.prediction(
    hints=[
        Text(
            "Look at the table again. Which syllables can the nearest training image show?",
            "위의 표를 다시 보세요. 가장 가까운 훈련 이미지에는 어떤 음절이 그려져 있을 수 있나요?",
        ),
        Text(
            "Two different syllables may share a letter. Can they share all three?",
            "서로 다른 두 음절도 자모 하나는 같을 수 있습니다. 세 개가 모두 같을 수도 있을까요?",
        ),
    ],
    slips=[
        Slip(
            "same syllables",
            Text(
                "The digits had the same ten classes in training and in testing. Which syllables do these two parts share?",
                "숫자 데이터는 훈련 세트와 테스트 세트의 클래스가 같았습니다. 여기에서는 두 데이터에 함께 나오는 음절이 있나요?",
            ),
            when=lambda a: (
                isinstance(a.got, dict) and a.got.get("all three") in ("sometimes", "always")
            ),
        )
    ],
)
def predict_copying():
    (known, labels), (new, right) = load_hangul("train", 2000), load_hangul("unseen", 100, 1)
    distances = torch.cdist(*(torch.tensor(each).flatten(1) / 255 for each in (new, known)))
    is_right = labels[distances.argmin(dim=1).tolist()] == right
    return {"all three": _how_often(is_right.all(axis=1)), "initial": _how_often(is_right[:, 0])}


def _count(layer):
    return sum(each.numel() for each in layer.parameters())


def _multiplications(layer):
    return layer.weight.numel() * layer(torch.zeros(1, 16, 14, 14))[0, 0].numel()


@checks.prediction(
    hints=[
        Text(
            "A `Linear` has a weight for each pair of an input and an output. A rough product is enough.",
            "`Linear`에는 입력과 출력의 쌍마다 가중치가 하나씩 있습니다. 어림으로 곱해 보면 충분합니다.",
        ),
        Text(
            "Which letters of the formula above does the stride change? It works along the rows and along the columns.",
            "위의 식에서 `stride`에 따라 달라지는 값은 무엇인가요? `stride`는 가로와 세로에 모두 적용됩니다.",
        ),
    ],
    slips=[
        Slip(
            "one direction",
            Text(
                "The window takes longer steps down the map, as well as across it.",
                "윈도우는 가로뿐 아니라 세로로도 건너뛰며 움직입니다.",
            ),
            when=lambda a: isinstance(a.got, dict) and a.got.get("multiplications divided by") == 2,
        )
    ],
)
def predict_budget():
    plain, strided = (torch.nn.Conv2d(16, 32, 3, stride, padding=1) for stride in (1, 2))
    return {
        "flat fits": _count(torch.nn.Linear(32 * 7 * 7, 68)) <= _MOST_PARAMETERS,
        "pooled fits": _count(torch.nn.Linear(32, 68)) <= _MOST_PARAMETERS,
        "parameters divided by": _count(plain) // _count(strided),
        "multiplications divided by": _multiplications(plain) // _multiplications(strided),
    }


def _images_and_tables(draw):
    count, height, width = draw.shape(3)
    shape, beyond = (count, *draw.shape(2)), draw.turn([1, 0, 1, 7])
    tables = (
        draw.tensor(shape, [torch.int64], low=-beyond, high=size - 1 + beyond)
        for size in (height, width)
    )
    return draw.tensor((count, height, width), FLOATS, low=1, high=99), *tables


def _looked_up(images, rows, cols, pixel):
    values = [
        [
            [pixel(image, *place) for place in zip(*line, strict=True)]
            for line in zip(*tables, strict=True)
        ]
        for image, *tables in zip(images.tolist(), rows.tolist(), cols.tolist(), strict=True)
    ]
    return like(images, values)


def _or_zero(image, row, col):
    return image[row][col] if 0 <= row < len(image) and 0 <= col < len(image[0]) else 0


def _wrapped(image, row, col):
    return image[row % len(image)][col % len(image[0])]


def _without_first_line(image, row, col):
    return _or_zero(image, row, col) if row and col else 0


def _read_outside(attempt):
    """Whether the error is from an index that stands in a table, and lies outside the image."""
    found = re.search(r"index (-?\d+) is out of range for dimension ([12])", attempt.error)
    if not found:
        return False
    index, dim = map(int, found.groups())
    # Padding shifts an index, so one of the far places counts even if no table holds it.
    return index in attempt.args[dim].flatten().tolist() or abs(index) > _FAR // 2


def _image_not_chosen(attempt):
    """Whether the tables indexed the first two dimensions, which picks whole rows of pixels."""
    images, rows, _ = attempt.args
    lines = (*rows.shape, images.shape[2])
    if attempt.kind == "broadcast":
        return lines in map(tuple, attempt.fields["shapes"])
    pattern = r"index (-?\d+) is out of range for dimension ([01]) of size (\d+)"
    if found := re.search(pattern, attempt.error):
        index, dim, size = map(int, found.groups())
        return size == images.shape[dim] and index in attempt.args[dim + 1].flatten().tolist()
    return attempt.failure == "shape" and (
        attempt.got.shape == lines or attempt.got.shape == torch.broadcast_shapes(lines, rows.shape)
    )


def _leaks(attempt, is_at):
    """Whether the only wrong pixels are not 0, at outside places that `is_at(index, size)` picks."""
    images, rows, cols = attempt.args
    height, width = images.shape[1:]
    is_wrong = attempt.got != attempt.expected
    is_picked = (is_at(rows, height) | is_at(cols, width)) & (attempt.expected == 0)
    return attempt.failure == "value" and bool(is_picked[is_wrong].all())


def _nearest_edge(image, row, col):
    return image[min(max(row, 0), len(image) - 1)][min(max(col, 0), len(image[0]) - 1)]


@checks.function(
    inputs=_images_and_tables,
    examples=[
        (
            torch.tensor([[[1.0, 2, 3], [4, 5, 6], [7, 8, 9]]]),
            torch.tensor([[[0, 0, 0], [1, 1, 1], [2, 2, 2]]]),
            torch.tensor([[[-1, 0, 1], [0, 1, 2], [1, 2, 3]]]),
        ),
        # Negative pixels, and places far outside on each side.
        (
            torch.tensor([[[-1.5, 2], [3, -4]]]),
            torch.tensor([[[0, -_FAR, _FAR], [1, 1, 0]]]),
            torch.tensor([[[0, 1, 0], [1, -_FAR, _FAR]]]),
        ),
    ],
    rules=[NO_LOOPS],
    hints=[
        Text(
            "Three index tensors pick points, as in lesson 06. You have two. The third says which image, and must broadcast against them.",
            "06번 수업에서처럼 인덱스 텐서 세 개로 점을 고릅니다. 두 개는 이미 있습니다. 나머지 하나는 몇 번 이미지인지를 나타내며, 두 표와 브로드캐스팅이 되어야 합니다.",
        ),
        Text(
            "First note which places are inside. Then `clamp` the tables so that every place can be read, and put 0 where it was outside.",
            "먼저 어느 위치가 이미지 안인지 마스크로 기록하세요. 그런 다음 `clamp`로 모든 위치를 읽을 수 있게 만들고, 밖이었던 곳에 0을 넣으세요.",
        ),
    ],
    slips=[
        Slip(
            "edge repeated",
            Text(
                "A place outside the image got the nearest pixel of the edge. It should get 0. Note which places are outside before you clamp.",
                "이미지 밖의 위치에 가장자리 픽셀이 들어갔습니다. 0이 들어가야 합니다. `clamp`를 하기 전에 어느 위치가 밖인지 기록해 두세요.",
            ),
            gives=lambda images, rows, cols: _looked_up(images, rows, cols, _nearest_edge),
        ),
        Slip(
            "first image",
            Text(
                "Every result was read from image 0. Each pair of tables belongs to its own image.",
                "모든 결과를 0번 이미지에서 읽었습니다. 표마다 자기 번호의 이미지를 읽어야 합니다.",
            ),
            gives=lambda images, rows, cols: _looked_up(
                images[:1].expand(images.shape), rows, cols, _or_zero
            ),
        ),
        Slip(
            "wrapped round",
            Text(
                "A place outside the image got a pixel from the opposite side. It should get 0.",
                "이미지 밖의 위치에 반대편 픽셀이 들어갔습니다. 0이 들어가야 합니다.",
            ),
            gives=lambda *args: _looked_up(*args, _wrapped),
        ),
        Slip(
            "first line lost",
            Text(
                "Row 0 and column 0 came out as 0, but they are inside the image. Check your comparisons with 0.",
                "0번 행과 0번 열이 0으로 나왔지만 그곳도 이미지 안입니다. 0과 비교하는 부분을 확인하세요.",
            ),
            gives=lambda *args: _looked_up(*args, _without_first_line),
        ),
        Slip(
            "negative places kept",
            Text(
                "A place with a negative row or column got a pixel. It is outside the image too, and should get 0.",
                "행이나 열이 음수인 위치에 픽셀이 들어갔습니다. 그곳도 이미지 밖이므로 0이 들어가야 합니다.",
            ),
            when=lambda a: _leaks(a, lambda index, size: index < 0),
            always=True,
        ),
        Slip(
            "one past the edge kept",
            Text(
                "Row `H` or column `W` got a pixel. The last ones inside the image are `H - 1` and `W - 1`.",
                "`H`번 행이나 `W`번 열에 픽셀이 들어갔습니다. 이미지 안의 마지막 행과 열은 `H - 1`번과 `W - 1`번입니다.",
            ),
            when=lambda a: _leaks(a, lambda index, size: index == size),
            always=True,
        ),
        Slip(
            "outside places kept",
            Text(
                "The places inside the image are right, but some outside it are not 0. A place is inside only if all four of its tests hold: two for the row, and two for the column.",
                "이미지 안의 위치는 맞지만, 밖의 위치 가운데 0이 아닌 곳이 있습니다. 행의 조건 둘과 열의 조건 둘이 모두 참이어야 이미지 안입니다.",
            ),
            when=lambda a: _leaks(a, lambda index, size: (index < 0) | (index >= size)),
            always=True,
        ),
        Slip(
            "images not paired",
            Text(
                "Each image must be read with its own tables only. Index the first dimension with the images' numbers, shaped `(N, 1, 1)` so that they broadcast against the tables.",
                "이미지마다 자기 표만 읽어야 합니다. 첫 차원은 이미지 번호로 인덱싱하되, 표와 브로드캐스팅되도록 shape을 `(N, 1, 1)`로 만드세요.",
            ),
            when=lambda a: (
                a.failure == "shape" and a.got.shape == (len(a.args[0]), *a.args[1].shape)
            ),
            always=True,
        ),
        Slip(
            "read outside",
            Text(
                "Indexing reads every place, even those that you set to 0 afterwards. Bring the tables into range before you index; they may be outside by any distance.",
                "인덱싱은 나중에 0으로 바꿀 위치까지 모두 읽습니다. 인덱싱하기 전에 표의 값을 범위 안으로 옮기세요. 위치는 얼마든지 멀리 벗어날 수 있습니다.",
            ),
            when=_read_outside,
        ),
        Slip(
            "image not chosen",
            Text(
                "`images` has three dimensions, and you gave two indices, so `rows` picks images and `cols` picks whole rows. Put the images' numbers in front, shaped `(N, 1, 1)`.",
                "`images`는 3차원인데 인덱스를 두 개만 써서, `rows`가 이미지를 고르고 `cols`가 행을 통째로 고릅니다. 맨 앞에 shape이 `(N, 1, 1)`인 이미지 번호를 넣으세요.",
            ),
            when=_image_not_chosen,
            always=True,
        ),
        Slip(
            "image numbers as a row",
            Text(
                "The result's last dimension has one place for each image. A vector of image numbers lines up with the tables' last dimension; give it the shape `(N, 1, 1)`.",
                "결과의 마지막 차원 크기가 이미지 개수와 같아졌습니다. 이미지 번호 벡터는 표의 마지막 차원에 맞춰지므로 shape을 `(N, 1, 1)`로 만드세요.",
            ),
            when=lambda a: (
                a.failure == "shape"
                and len(a.args[0]) > 1
                and a.args[1].shape[2] == 1
                and a.got.shape == (*a.args[1].shape[:2], len(a.args[0]))
            ),
        ),
    ],
)
def resample(images, rows, cols):
    return _looked_up(images, rows, cols, _or_zero)


@checks.network(
    data=_test_set,
    classes=[len(each) for each in hangul.LETTERS],
    parameters=_MOST_PARAMETERS,
    multiplications=5_000_000,
    hints=[
        Text(
            "The small CNN spends most of its parameters on the `Linear`. Spend them on three or four convolutions instead, each followed by a batch norm and a ReLU.",
            "작은 CNN은 파라미터 대부분을 `Linear`에 씁니다. 그 대신 합성곱 서너 개에 쓰고, 합성곱마다 배치 정규화와 ReLU를 붙여 보세요.",
        ),
        Text(
            "Shrink the maps early, with a stride of 2, so that a step is quick. End with a pool over each whole map, so that it does not matter where the syllable is. The last convolution should see most of a syllable.",
            "앞쪽에서 `stride=2`로 특징 맵을 줄이면 스텝이 빨라집니다. 마지막에 특징 맵 전체를 풀링하면 음절의 위치에 영향을 덜 받습니다. 마지막 합성곱은 음절의 대부분을 한눈에 볼 수 있어야 합니다.",
        ),
        Text(
            "For `distorted`, write a `change` that calls `warp`, then fades each image, blanks one of its columns and adds noise. Leave some of each batch clean, and train for a few thousand steps.",
            "`distorted`의 정확도를 높이려면 `warp`를 적용한 뒤 이미지를 옅게 하고, 열 하나를 지우고, 잡음을 더하는 함수를 만들어 `change`에 넘기세요. 배치의 일부는 깨끗하게 남겨 두고 수천 스텝 학습시키세요.",
        ),
    ],
)
def hangul_reader():
    return {"unseen": [30, 55, 70, 80, 85, 90], "distorted": [30, 40, 50, 60, 70, 75]}
