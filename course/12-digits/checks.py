import math
from functools import partial
from itertools import product

import mytorch as torch
from autograder.checks.define import (
    ALL_DTYPES,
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


def _labels(draw, count, classes):
    return draw.tensor((count,), torch.int64, low=0, high=classes - 1)


@checks.prediction(
    hints=[
        Text(
            "For each result, ask whether a shape, strides and an offset over the old storage could describe it.",
            "각 결과를 원래 스토리지 위의 shape, 스트라이드, 오프셋만으로 나타낼 수 있을지 생각해 보세요.",
        ),
        Text(
            "In the crop, how far apart are two pixels of one row? And the end of a row and the start of the next?",
            "잘라 낸 이미지에서 같은 행의 이웃한 픽셀은 몇 칸 떨어져 있나요? 한 행의 끝과 다음 행의 처음은요?",
        ),
    ],
    slips=[
        Slip(
            "ordered index as a slice",
            Text(
                "`batch` has the same values as a slice would. Does indexing look at the numbers in an index tensor before it decides to share?",
                "`batch`의 값은 슬라이스로 고른 것과 같습니다. 그런데 인덱스 텐서에 든 값에 따라 뷰가 되기도 하고 복사본이 되기도 할까요?",
            ),
            when=lambda a: a.got["batch"] == "view",
        ),
        Slip(
            "reshape always shares",
            Text(
                "`centres` is made in two steps. Check the second against lesson 05's rule for merging dimensions.",
                "`centres`는 두 단계로 만들어집니다. 두 번째 단계를 05번 수업의 차원 합치기 규칙으로 따져 보세요.",
            ),
            when=lambda a: a.got["centres"] == "view",
        ),
    ],
)
def predict_digit_memory():
    images = torch.zeros(1797, 8, 8, dtype=torch.uint8)
    results = {
        "first": images[:1297],
        "rows": images.view(-1, 64),
        "scaled": images / 16,
        "batch": images[torch.tensor([0, 1, 2])],
        "centres": images[:, 1:7, 1:7].reshape(-1, 36),
    }
    home = images.untyped_storage().data_ptr()
    return {
        name: "view" if result.untyped_storage().data_ptr() == home else "copy"
        for name, result in results.items()
    }


def _tiles(draw):
    rows, columns, height, width = draw.shape(4, most=3)
    return draw.tensor((rows * columns, height, width), ALL_DTYPES, distinct=True), columns


def _tiled(images, columns, by_column=False):
    tiles, rows = images.tolist(), len(images) // columns
    lines = [
        [
            pixel
            for column in range(columns)
            for pixel in tiles[column * rows + row if by_column else row * columns + column][line]
        ]
        for row in range(rows)
        for line in range(images.shape[1])
    ]
    return like(images, lines)


@checks.function(
    inputs=_tiles,
    examples=[(torch.arange(1, 17).view(4, 2, 2), 2), (torch.arange(36).view(6, 2, 3), 3)],
    rules=[NO_LOOPS, SHAPE_OPERATIONS_ONLY],
    hints=[
        Text(
            "Split, reorder, merge. First split `N` into a row of tiles and a column of tiles.",
            "나누고, 순서를 바꾸고, 합치세요. 먼저 `N`을 타일의 행과 타일의 열로 나눕니다.",
        ),
        Text(
            "Read the montage like a page. Of your four dimensions, which changes fastest? Which changes next, when you reach the edge of a tile?",
            "몽타주를 책 읽듯이 따라가 보세요. 네 차원 중 가장 빨리 바뀌는 것은 무엇인가요? 타일의 오른쪽 끝에 닿으면 그다음에 무엇이 바뀌나요?",
        ),
    ],
    slips=[
        Slip(
            "poured in",
            Text(
                "The pixels are still in their old order, tile after tile. Reorder the dimensions before you merge them.",
                "픽셀이 여전히 타일 순서대로 놓여 있습니다. 차원을 합치기 전에 순서를 바꾸세요.",
            ),
            gives=lambda images, columns: images.reshape(-1, columns * images.shape[2]),
        ),
        Slip(
            "tiles interleaved",
            Text(
                "Neighbouring tiles are shuffled together, pixel by pixel. A row of one tile must end before the next tile begins.",
                "이웃한 타일의 픽셀이 하나씩 번갈아 섞였습니다. 한 타일의 행이 끝난 뒤에 다음 타일이 시작되어야 합니다.",
            ),
            gives=lambda images, columns: (
                images.unflatten(0, (-1, columns))
                .permute(0, 2, 3, 1)
                .reshape(-1, columns * images.shape[2])
            ),
        ),
        Slip(
            "tiles go down",
            Text(
                "The tiles are whole, but they go down first. When you split `N`, the part that changes fastest comes last.",
                "타일은 온전하지만 위에서 아래로 먼저 놓였습니다. `N`을 나눌 때는 빨리 바뀌는 쪽을 뒤에 적습니다.",
            ),
            gives=partial(_tiled, by_column=True),
        ),
    ],
)
def make_montage(images, columns):
    return _tiled(images, columns)


@checks.prediction(
    hints=[
        Text(
            "Write the five labels in order, nearest first. The diagram above has the same distances.",
            "레이블 다섯 개를 가까운 순서대로 적어 보세요. 거리는 앞의 그림에 나온 것과 같습니다.",
        ),
        Text(
            "For each `k`, count the first `k` labels. If the count is level, which rule applies?",
            "`k`마다 앞에서 `k`개의 레이블을 세어 보세요. 표 수가 같으면 어느 규칙을 따르나요?",
        ),
    ],
    slips=[
        Slip(
            "nearest breaks the tie",
            Text(
                "When the vote is level, distances no longer count. Read the second rule again.",
                "표 수가 같을 때는 거리를 따지지 않습니다. 두 번째 규칙을 다시 읽어 보세요.",
            ),
            when=lambda a: 7 in (a.got["k = 2"], a.got["k = 4"]),
        ),
        Slip(
            "label breaks the distance tie",
            Text(
                "With one neighbour there is one vote. The tie is between two distances: which rule is that?",
                "이웃이 하나이면 표도 하나입니다. 여기서는 표 수가 아니라 두 점의 거리가 같습니다. 어느 규칙을 따라야 하나요?",
            ),
            when=lambda a: a.got["k = 1"] == 3,
        ),
    ],
)
def predict_neighbour_votes():
    ranking = torch.tensor([40, 10, 90, 10, 25]).argsort(dim=0, stable=True)
    voters = torch.tensor([7, 7, 2, 3, 3])[ranking].tolist()
    return {f"k = {k}": max(range(10), key=voters[:k].count) for k in (1, 2, 3, 4)}


def _neighbourhood(draw):
    count, width, classes = draw.size(3, 9), draw.size(1, 3), draw.size(2, 4)
    # Whole coordinates in a small box make both kinds of tie common.
    known, queries = (
        draw.laid_out(draw.tensor((rows, width), torch.int64, low=-3, high=3).to(draw.turn(FLOATS)))
        for rows in (count, draw.size(1, 8))
    )
    return known, _labels(draw, count, classes), queries, draw.randint(1, count), classes


def _voted(
    known, labels, queries, k, classes, farthest=False, later=False, larger=False, once=False
):
    points, names, answers = known.tolist(), labels.tolist(), []
    for query in queries.tolist():
        gaps = [sum((p - q) ** 2 for p, q in zip(point, query, strict=True)) for point in points]
        indices = range(len(points))[:: -1 if later else 1]
        voters = [names[i] for i in sorted(indices, key=gaps.__getitem__, reverse=farthest)[:k]]
        if once:
            voters = list(set(voters))
        answers.append(max(range(classes)[:: -1 if larger else 1], key=voters.count))
    return torch.tensor(answers)


_LINE = torch.tensor([[0.0], [2.0], [3.0], [7.0]]), torch.tensor([2, 1, 1, 0])
# Which of these is nearer to the origin depends on squaring the differences.
_CORNERS = torch.tensor([[3.0, 0.0], [2.0, 2.0]]), torch.tensor([0, 1])


@checks.function(
    inputs=_neighbourhood,
    examples=[
        *((*_LINE, torch.tensor([[1.0], [6.0]]), k, 3) for k in (1, 3, 2)),
        (*_CORNERS, torch.zeros(1, 2), 1, 2),
        (torch.ones(1, 2), torch.tensor([11]), torch.zeros(2, 2), 1, 12),
    ],
    rules=[NO_LOOPS, without("topk", "mode")],
    hints=[
        Text(
            "Follow the shapes: distances `(Q, N)`, the neighbours' labels `(Q, k)`, votes `(Q, classes)`, answers `(Q,)`.",
            "shape을 따라가 보세요. 거리는 `(Q, N)`, 이웃의 레이블은 `(Q, k)`, 표 수는 `(Q, classes)`, 답은 `(Q,)`입니다.",
        ),
        Text(
            "To count votes, compare every neighbour's label with every class by broadcasting, and sum over the neighbours.",
            "표를 세려면 브로드캐스팅으로 모든 이웃의 레이블을 모든 클래스와 비교한 뒤, 이웃 차원을 따라 더하세요.",
        ),
        Text(
            "Which index does `argmax` give in a tie? Compare that with the second rule.",
            "동점일 때 `argmax`는 어느 인덱스를 반환하나요? 두 번째 규칙과 비교해 보세요.",
        ),
    ],
    slips=[
        Slip(
            "farthest points",
            Text(
                "The farthest points voted. The nearest have the smallest distances.",
                "가장 먼 점들이 투표했습니다. 가까운 이웃은 거리가 작은 점입니다.",
            ),
            gives=partial(_voted, farthest=True),
        ),
        Slip(
            "larger label wins",
            Text(
                "In a level vote, the smaller label must win.",
                "표 수가 같으면 값이 작은 레이블이 이겨야 합니다.",
            ),
            gives=partial(_voted, larger=True),
        ),
        Slip(
            "later point wins",
            Text(
                "Of points at the same distance, the earlier one counts as nearer. Sort upwards, with `stable=True`.",
                "거리가 같으면 앞쪽 점을 더 가까운 것으로 봅니다. `stable=True`로 오름차순 정렬하세요.",
            ),
            gives=partial(_voted, later=True),
        ),
        Slip(
            "repeated votes lost",
            Text(
                "Each label got at most one vote: with index tensors, `+= 1` counts a repeat once. Compare the labels with the classes, and sum.",
                "레이블마다 많아야 한 표만 받았습니다. 인덱스 텐서에 `+= 1`을 하면 겹치는 것을 한 번만 셉니다. 레이블을 클래스와 비교한 뒤 더하세요.",
            ),
            gives=partial(_voted, once=True),
        ),
        Slip(
            "one answer for each known point",
            Text(
                "There is an answer for each known point, not for each query. The table of distances needs a row for each query.",
                "쿼리가 아니라 `known`의 점마다 답이 나왔습니다. 거리 표는 쿼리마다 한 행이어야 합니다.",
            ),
            when=lambda a: a.failure == "shape" and a.got.shape == (len(a.args[0]),),
        ),
        Slip(
            "only the nearest",
            Text(
                "Only the nearest point had a say. All `k` neighbours must vote.",
                "가장 가까운 점 하나만 반영했습니다. 이웃 `k`개가 모두 투표해야 합니다.",
            ),
            gives=lambda known, labels, queries, k, classes: _voted(
                known, labels, queries, 1, classes
            ),
        ),
    ],
)
def knn_classify(known, labels, queries, k, classes):
    return _voted(known, labels, queries, k, classes)


def _rows_and_fold(draw):
    count = draw.size(2, 12) + draw.number // 3
    folds = draw.randint(2, min(count, 5))
    shape = (count, *draw.shape(draw.turn((0, 1, 0, 2, 1)), most=2))
    return draw.tensor(shape, ALL_DTYPES, distinct=True), folds, draw.randrange(folds)


def _without_rows(x, start, stop):
    rows = x.tolist()
    return like(x, rows[:start] + rows[stop:]), like(x, rows[start:stop])


def _early_fold(x, folds, i):
    size, extra = divmod(len(x), folds)
    return _without_rows(x, i * size, (i + 1) * size + (i < extra))


@checks.function(
    inputs=_rows_and_fold,
    examples=[
        *((torch.arange(10, 80, 10), 3, i) for i in (1, 0, 2)),
        *((torch.arange(10), 4, i) for i in (1, 3)),
    ],
    rules=[NO_LOOPS],
    hints=[
        Text(
            "Find where fold `i` starts and stops, as plain ints. The rest is what lies before and after.",
            "`i`번 폴드의 시작과 끝을 파이썬 정수로 먼저 구하세요. 그 앞과 뒤가 나머지입니다.",
        ),
        Text(
            "There are `i` folds before it. How many of those have an extra row? Try 10 rows in 4 folds.",
            "앞에는 폴드가 `i`개 있습니다. 그중 한 행이 더 많은 폴드는 몇 개인가요? 10행을 폴드 4개로 나누어 보세요.",
        ),
    ],
    slips=[
        Slip(
            "starts too early",
            Text(
                "The fold has the right length, but starts too early. The extra rows of the folds before it push it along.",
                "폴드의 길이는 맞지만 너무 일찍 시작합니다. 앞쪽 폴드에 더 들어간 행만큼 시작 위치가 밀려야 합니다.",
            ),
            gives=_early_fold,
        ),
        Slip(
            "remainder ignored",
            Text(
                "Every fold got `N // folds` rows, so the last rows are never held out. The first `N % folds` folds need one more.",
                "모든 폴드가 `N // folds`행이어서 마지막 몇 행은 어느 폴드에도 들어가지 못합니다. 앞쪽 `N % folds`개 폴드에는 한 행이 더 필요합니다.",
            ),
            gives=lambda x, folds, i: _without_rows(
                x, i * (len(x) // folds), (i + 1) * (len(x) // folds)
            ),
        ),
        Slip(
            "pair swapped",
            Text(
                "Return the rest first, and the held-out fold second.",
                "나머지를 먼저, 떼어 낸 폴드를 나중에 반환하세요.",
            ),
            gives=lambda x, folds, i: hold_out_fold(x, folds, i)[::-1],
        ),
    ],
)
def hold_out_fold(x, folds, i):
    sizes = [len(range(fold, len(x), folds)) for fold in range(folds)]
    return _without_rows(x, sum(sizes[:i]), sum(sizes[: i + 1]))


def _truth_and_guesses(draw):
    count, classes = draw.size(1, 12) + draw.number, draw.size(1, 5)
    return _labels(draw, count, classes), _labels(draw, count, classes), classes


@checks.function(
    inputs=_truth_and_guesses,
    examples=[
        (torch.tensor([0, 0, 0, 1, 2]), torch.tensor([0, 1, 1, 1, 0]), 3),
        (torch.tensor([0, 1, 1]), torch.tensor([1, 1, 1]), 4),
    ],
    rules=[NO_LOOPS],
    hints=[
        Text(
            "This is lesson 06's histogram, with one bin for each cell of the matrix.",
            "06번 수업의 히스토그램과 같은 문제입니다. 행렬의 원소마다 개수를 세면 됩니다.",
        ),
        Text(
            "In a contiguous `(classes, classes)` matrix, which slot holds `[t, g]`? Count in a flat tensor, and view it afterwards.",
            "연속인 `(classes, classes)` 행렬에서 `[t, g]`는 스토리지의 몇 번 칸인가요? 1차원 텐서에서 센 다음 shape을 바꾸세요.",
        ),
    ],
    slips=[
        Slip(
            "repeats counted once",
            Text(
                "A repeated pair was counted once, as `+= 1` does with index tensors. Lesson 06 has a method that counts every repeat.",
                "여러 번 나온 쌍을 한 번만 셌습니다. 인덱스 텐서에 `+= 1`을 하면 그렇게 됩니다. 겹치는 만큼 더해 주는 메소드를 06번 수업에서 찾아보세요.",
            ),
            gives=lambda truth, guesses, n: confusion_matrix(truth, guesses, n).clamp(max=1),
        ),
        Slip(
            "transposed",
            Text(
                "Rows are for the true labels, and columns for the guesses.",
                "행이 정답이고 열이 기계의 답입니다.",
            ),
            gives=lambda truth, guesses, n: confusion_matrix(guesses, truth, n),
        ),
    ],
)
def confusion_matrix(truth, guesses, classes):
    pairs = list(zip(truth.tolist(), guesses.tolist(), strict=True))
    return torch.tensor([[pairs.count((t, g)) for g in range(classes)] for t in range(classes)])


def _images_and_shift(draw):
    count, height, width = draw.size(1, 3), draw.size(2, 5), draw.size(2, 5)
    images = draw.tensor((count, height, width), ALL_DTYPES, low=1, distinct=True)
    return images, draw.randint(1 - height, height - 1), draw.randint(1 - width, width - 1)


_NINE = torch.arange(1, 10).view(1, 3, 3)


@checks.function(
    inputs=_images_and_shift,
    examples=[
        (_NINE, *shift) for shift in [(1, -1), (0, 0), (0, 1), (-2, 0), (3, -3), (-3, 1), (1, 3)]
    ],
    rules=[NO_LOOPS],
    memory="copy",
    hints=[
        Text(
            "One way: lay the images in a frame of zeros that is wide enough for any shift, and slice a window out of it.",
            "한 가지 방법은 얼마를 옮겨도 될 만큼 넉넉하게 0으로 두른 테두리 안에 이미지를 놓고, 거기에서 슬라이싱으로 잘라 내는 것입니다.",
        ),
        Text(
            "For the picture to move down, the window must start higher. With a frame, no slice needs a negative bound.",
            "그림이 아래로 움직이려면 잘라 내는 위치는 위로 올라가야 합니다. 테두리가 있으면 슬라이스에 음수를 쓸 일이 없습니다.",
        ),
    ],
    slips=[
        Slip(
            "slices do not fit",
            Text(
                "A slice came out the wrong size. `:-0` is empty, and a negative bound counts from the end. Try your slices with a shift of 0, a negative one, and the largest.",
                "슬라이스의 크기가 맞지 않습니다. `:-0`은 빈 슬라이스이고 음수는 끝에서부터 셉니다. 옮기는 양이 0일 때, 음수일 때, 가장 클 때를 각각 따져 보세요.",
            ),
            when=lambda a: (
                a.raised("expand_size", "expand_too_few_sizes")
                or (a.failure == "shape" and a.got.ndim == 3 and a.got.numel() < a.expected.numel())
            ),
        ),
        Slip(
            "wrapped round",
            Text(
                "Pixels that left on one side came back on the other. Those places must be 0.",
                "한쪽으로 나간 픽셀이 반대쪽으로 들어왔습니다. 그 자리는 0이어야 합니다.",
            ),
            gives=lambda images, down, right: images.roll((down, right), (1, 2)),
        ),
        Slip(
            "opposite way",
            Text(
                "The picture moved the opposite way. A window and what it shows move against each other.",
                "그림이 반대로 움직였습니다. 잘라 내는 위치와 그 안의 그림은 서로 반대 방향으로 움직입니다.",
            ),
            gives=lambda images, down, right: shift_images(images, -down, -right),
        ),
    ],
)
def shift_images(images, down, right):
    rows, columns = range(images.shape[1]), range(images.shape[2])

    def pixel(image, row, column):
        return image[row][column] if row in rows and column in columns else 0

    return like(
        images,
        [
            [[pixel(image, row - down, column - right) for column in columns] for row in rows]
            for image in images.tolist()
        ],
    )


@checks.prediction(
    hints=[
        Text(
            "What are the scores when `W` and `b` are 0? What does a softmax make of ten such scores?",
            "`W`와 `b`가 0이면 점수는 얼마인가요? 그런 점수 열 개에 소프트맥스를 적용하면 어떻게 되나요?",
        ),
        Text(
            "A mean over the batch leaves no dimension. A gradient has one number for each element of its tensor.",
            "배치 전체를 평균하면 차원이 남지 않습니다. 기울기에는 그 텐서의 원소마다 값이 하나씩 있습니다.",
        ),
    ],
    slips=[
        Slip(
            "zero weights, zero loss",
            Text(
                "A loss of 0 means certain and right. What probability does this machine give to the true class?",
                "손실이 0이라는 것은 확신을 가지고 맞혔다는 뜻입니다. 이 기계는 정답 클래스에 확률을 얼마나 주나요?",
            ),
            when=lambda a: a.got["loss"] == 0,
        ),
        Slip(
            "probability as the loss",
            Text(
                "The loss is not a probability. Put the true class's probability `p` into `-log(p)`.",
                "손실은 확률이 아닙니다. 정답 클래스의 확률 `p`를 `-log(p)`에 넣으세요.",
            ),
            when=lambda a: a.got["loss"] in (0.1, 0.9),
        ),
        Slip(
            "negative loss",
            Text(
                "`log(p)` is negative, and the cost has a minus sign in front of it.",
                "`log(p)`는 음수이고, 손실은 그 앞에 마이너스를 붙인 값입니다.",
            ),
            when=lambda a: a.got["loss"] == -2.3,
        ),
        Slip(
            "not the natural log",
            Text(
                "The cost is `-log(p)`, with the natural logarithm, `np.log`.",
                "손실은 `-log(p)`이고, 여기에서 `log`는 자연로그인 `np.log`입니다.",
            ),
            when=lambda a: a.got["loss"] in (1, 3.3),
        ),
        Slip(
            "loss keeps a dimension",
            Text(
                "The loss is the mean over the whole batch. How many dimensions does `mean()` leave?",
                "손실은 배치 전체의 평균입니다. `mean()`을 하면 차원이 몇 개 남나요?",
            ),
            when=lambda a: a.got["loss.shape"] in ((1,), (32,)),
        ),
        Slip(
            "gradient for each image",
            Text(
                "`b` was broadcast over the batch. What does the backward pass do with a broadcast dimension?",
                "`b`는 배치 차원으로 브로드캐스팅되었습니다. 역전파는 브로드캐스팅된 차원을 어떻게 처리하나요?",
            ),
            when=lambda a: a.got["b.grad.shape"] == (32, 10),
        ),
    ],
)
def predict_first_loss():
    W = torch.zeros(64, 10, requires_grad=True)
    b = torch.zeros(10, requires_grad=True)
    scores = torch.ones(32, 64) @ W + b
    loss = torch.nn.functional.cross_entropy(scores, torch.arange(32) % 10)
    loss.backward()
    return {
        "scores.shape": scores.shape,
        "loss.shape": loss.shape,
        "loss": round(loss.item(), 1),
        "W.grad.shape": W.grad.shape,
        "b.grad.shape": b.grad.shape,
    }


def _scores_and_labels(draw):
    count, classes, reach = draw.size(), draw.size(2), draw.turn((3, 3, 1000))
    scores = draw.tensor((count, classes), FLOATS, low=-reach, high=reach)
    return scores, _labels(draw, count, classes)


@checks.function(
    inputs=_scores_and_labels,
    examples=[
        (torch.tensor([[3.0, 1.0, 0.0], [3.0, 1.0, 0.0]]), torch.tensor([0, 2])),
        (torch.tensor([[1000.0, 0.0], [-1000.0, -999.0]]), torch.tensor([1, 0])),
    ],
    rules=[NO_LOOPS, without("cross_entropy", "nll_loss", "log_softmax", "logsumexp")],
    tolerance=1e-3,  # float32 scores near 1000 keep only four decimal places
    hints=[
        Text(
            "Subtracting one number from a whole row does not change its cost. Which number makes `exp` safe?",
            "한 행 전체에서 같은 수를 빼도 그 행의 손실은 그대로입니다. 어떤 수를 빼야 `exp`가 안전해지나요?",
        ),
        Text(
            "Use the right side of the formula, on the shifted scores. Two index tensors pick one score from each row.",
            "그 수를 뺀 점수에 공식의 우변을 적용하세요. 인덱스 텐서 두 개를 쓰면 행마다 점수를 하나씩 고를 수 있습니다.",
        ),
    ],
    slips=[
        Slip(
            "not finite",
            Text(
                "An `exp` overflowed, or a `log` met 0. Subtract each row's own maximum, and never take the log of a probability.",
                "`exp`에서 오버플로가 났거나 0에 `log`를 취했습니다. 행마다 그 행의 최댓값을 빼고, 확률에 직접 로그를 취하지 마세요.",
            ),
            when=lambda a: a.failure == "value" and not math.isfinite(a.got.item()),
        ),
        Slip(
            "half shifted",
            Text(
                "The maximum was subtracted in only one of the formula's two terms. Use the shifted scores in both.",
                "공식의 두 항 중 한쪽에서만 최댓값을 뺐습니다. 두 항 모두에 최댓값을 뺀 점수를 쓰세요.",
            ),
            gives=lambda scores, labels: mean_cross_entropy(scores, labels) - scores.amax(1).mean(),
        ),
        Slip(
            "whole columns picked",
            Text(
                "`[:, labels]` takes every label's column from every row. Pair each row number with its own label.",
                "`[:, labels]`는 모든 행에서 모든 레이블의 열을 가져옵니다. 행 번호와 그 행의 레이블을 짝지어 인덱싱하세요.",
            ),
            gives=lambda scores, labels: (scores.logsumexp(1, True) - scores[:, labels]).mean(),
        ),
        Slip(
            "summed",
            Text(
                "That is the sum of the costs. The loss is their mean.",
                "손실의 합을 구했습니다. 평균을 구해야 합니다.",
            ),
            gives=lambda scores, labels: mean_cross_entropy(scores, labels) * len(labels),
        ),
        Slip(
            "sign lost",
            Text(
                "The sign is wrong. A cost is never negative.",
                "부호가 반대입니다. 교차 엔트로피는 음수가 될 수 없습니다.",
            ),
            gives=lambda scores, labels: -mean_cross_entropy(scores, labels),
        ),
    ],
)
def mean_cross_entropy(scores, labels):
    costs = [
        math.log(sum(math.exp(score - max(row)) for score in row)) + max(row) - row[label]
        for row, label in zip(scores.tolist(), labels.tolist(), strict=True)
    ]
    return like(scores, sum(costs) / len(costs))


def _score_gradient(scores, labels):
    """Of the mean cross-entropy: the probabilities, less 1 at the true class, over the count."""
    one_hot = torch.eye(scores.shape[1], dtype=scores.dtype)[labels]
    return (scores.softmax(dim=1) - one_hot) / len(labels)


def _small(draw, *shape):
    return draw.tensor(shape, FLOATS, low=-1, high=1, distinct=True)


def _model_and_batch(draw):
    count, width, classes = draw.size(1, 4), draw.size(1, 3), draw.size(2, 4)
    W, b, x = _small(draw, width, classes), _small(draw, classes), _small(draw, count, width)
    y = _labels(draw, count, classes)
    return W, b, x, y, draw.choice((0.1, 0.25, 0.5)), draw.turn((0.2, 0.5, 0.0))


def _step_twice(answer, W, b, x, y, lr, decay):
    W, b = W.clone().requires_grad_(), b.clone().requires_grad_()
    losses = [answer(W, b, x, y, lr, decay), answer(W, b, x, y, lr, decay)]
    return {"losses": losses, "W": W.detach(), "b": b.detach()}


def _two_steps(W, b, x, y, lr, decay, bias_decays=False, leaks="", decay_without_lr=False):
    losses, W_grad, b_grad = [], 0, 0
    for _ in range(2):
        scores = x @ W + b
        losses.append(mean_cross_entropy(scores, y).item())
        gradient = _score_gradient(scores, y)
        W_grad = x.T @ gradient + ("W" in leaks) * W_grad
        b_grad = gradient.sum(dim=0) + ("b" in leaks) * b_grad
        W = W - lr * W_grad - (1 if decay_without_lr else lr) * decay * W
        b = b - lr * (b_grad + bias_decays * decay * b)
    return {"losses": losses, "W": W, "b": b}


@checks.function(
    inputs=_model_and_batch,
    examples=[
        (torch.ones(1, 2), torch.zeros(2), torch.tensor([[2.0]]), torch.tensor([0]), 0.5, 0.2)
    ],
    driver=_step_twice,
    hints=[
        Text(
            "The order is: loss, `backward`, move, clear. Only the move of `W` differs from plain SGD.",
            "순서는 손실, `backward`, 갱신, 기울기 지우기입니다. 보통의 SGD와 다른 것은 `W`의 갱신뿐입니다.",
        ),
        Text(
            "The caller keeps its own names for `W` and `b`. Which kind of assignment changes the tensor, and not just your name for it?",
            "호출한 쪽은 원래의 `W`와 `b`를 그대로 들고 있습니다. 이름을 새 텐서에 옮겨 붙이지 않고 원래 텐서의 값을 바꾸려면 어떻게 대입해야 하나요?",
        ),
    ],
    slips=[
        Slip(
            "loss as a tensor",
            Text(
                "Return the loss as a Python number, with `item()`.",
                "손실은 `item()`으로 꺼내서 파이썬 숫자로 반환하세요.",
            ),
            when=lambda a: torch.is_tensor(a.got["losses"][0]),
        ),
        Slip(
            "loss not returned",
            Text(
                "The step returned None. It must return the loss.",
                "함수가 None을 반환했습니다. 손실을 반환해야 합니다.",
            ),
            when=lambda a: a.got["losses"][0] is None,
        ),
        Slip(
            "name rebound",
            Text(
                "The caller's `W` did not change. `W = W - ...` makes a new tensor; change the old one in place.",
                "호출한 쪽의 `W`가 그대로입니다. `W = W - ...`는 새 텐서를 만듭니다. 원래 텐서를 제자리에서 바꾸세요.",
            ),
            when=lambda a: (
                torch.equal(a.got["W"], a.args[0]) and not torch.equal(a.expected["W"], a.args[0])
            ),
        ),
        Slip(
            "gradients leak",
            Text(
                "The second step used the sum of both steps' gradients. Clear them in each step.",
                "두 번째 스텝에서 두 스텝의 기울기를 합한 값을 썼습니다. 스텝마다 기울기를 지우세요.",
            ),
            gives=partial(_two_steps, leaks="Wb"),
        ),
        Slip(
            "bias gradient leaks",
            Text(
                "`W` is right, but `b` is not. It has a gradient of its own to clear.",
                "`W`는 맞지만 `b`가 다릅니다. `b`의 기울기도 지워야 합니다.",
            ),
            gives=partial(_two_steps, leaks="b"),
        ),
        Slip(
            "decay without lr",
            Text(
                "`lr` multiplies the decay as well as the gradient. Look at the parentheses.",
                "`lr`은 기울기뿐 아니라 감쇠 항에도 곱해야 합니다. 괄호를 확인하세요.",
            ),
            gives=partial(_two_steps, decay_without_lr=True),
        ),
        Slip(
            "no gradient to clear",
            Text(
                "A `.grad` is None. That is so before the first `backward`, and after `W = W - ...`, which makes a new tensor. Move in place, then clear.",
                "`.grad`가 None입니다. 첫 `backward` 전이거나, `W = W - ...`로 새 텐서를 만든 뒤에 그렇게 됩니다. 제자리에서 갱신한 다음에 기울기를 지우세요.",
            ),
            when=lambda a: "'NoneType' object has no attribute 'zero_'" in a.error,
        ),
        Slip(
            "bias decayed",
            Text("Only `W` decays, not `b`.", "감쇠는 `W`에만 적용하고 `b`에는 적용하지 않습니다."),
            gives=partial(_two_steps, bias_decays=True),
        ),
    ],
)
def step_with_decay(W, b, x, y, lr, decay):
    return _two_steps(W, b, x, y, lr, decay)


def _training_run(draw):
    count, width, classes = draw.size(3, 5), draw.size(1, 3), draw.size(2, 4)
    start, x = _small(draw, width, classes), _small(draw, count, width)
    batches = [
        torch.tensor(draw.sample(range(count), draw.randint(2, 3))) for _ in range(draw.size(3, 4))
    ]
    y = _labels(draw, count, classes)
    return start, x, y, batches, draw.choice((0.25, 0.5)), draw.choice((0.25, 0.9))


_BUGS = ("softmax twice", "velocity forgotten", "gradients pile up")


def _rolled(W, x, y, batches, lr, momentum, bugs=()):
    velocity = gradient = 0
    for batch in batches:
        scores = x[batch] @ W
        if "softmax twice" in bugs:
            p = scores.softmax(dim=1)
            outer = _score_gradient(p, y[batch])
            slope = p * (outer - (p * outer).sum(dim=1, keepdim=True))
        else:
            slope = _score_gradient(scores, y[batch])
        gradient = x[batch].T @ slope + ("gradients pile up" in bugs) * gradient
        velocity = ("velocity forgotten" not in bugs) * momentum * velocity + gradient
        W = W - lr * velocity
    return W


def _remains(bug, message):
    """A slip for one of the starter's bugs, whichever of the others are still there."""
    mixes = product(*([name] if name == bug else [name, None] for name in _BUGS))
    wrong = [partial(_rolled, bugs=bugs) for bugs in mixes]
    return Slip(
        bug,
        message,
        when=lambda a: any(torch.allclose(a.got, f(*a.args), atol=1e-5) for f in wrong),
    )


@checks.function(
    inputs=_training_run,
    examples=[
        (
            torch.zeros(1, 2),
            torch.tensor([[2.0]]),
            torch.tensor([0]),
            [torch.tensor([0]), torch.tensor([0])],
            0.5,
            0.5,
        )
    ],
    starter="""
        def train_with_momentum(start, x, y, batches, lr, momentum):
            W = start.clone().requires_grad_()
            for batch in batches:
                velocity = torch.zeros_like(start)
                scores = (x[batch] @ W).softmax(dim=1)
                loss = torch.nn.functional.cross_entropy(scores, y[batch])
                loss.backward()
                with torch.no_grad():
                    velocity = momentum * velocity + W.grad
                    W -= lr * velocity
            return W.detach()
    """,
    hints=[
        Text(
            "Run the example with one batch only, and print `W`. One of the bugs shows already; the others need a second step.",
            "예제를 배치 하나로만 실행하고 `W`를 출력해 보세요. 버그 하나는 여기에서 바로 드러나고, 나머지는 두 번째 스텝부터 나타납니다.",
        ),
        Text(
            "What should carry over from one step to the next, and what should not? Print `velocity` and `W.grad` in each step.",
            "다음 스텝으로 넘겨야 하는 것과 넘기면 안 되는 것은 각각 무엇인가요? 스텝마다 `velocity`와 `W.grad`를 출력해 보세요.",
        ),
    ],
    slips=[
        _remains(
            "softmax twice",
            Text(
                "Even the first step is wrong. What does `cross_entropy` expect to be given?",
                "첫 스텝부터 값이 다릅니다. `cross_entropy`에는 무엇을 넘겨야 하나요?",
            ),
        ),
        _remains(
            "velocity forgotten",
            Text(
                "The first step is right, but `momentum` has no effect. What is `velocity` when it is multiplied?",
                "첫 스텝은 맞지만 `momentum`이 아무 효과가 없습니다. 곱하는 시점에 `velocity`의 값은 얼마인가요?",
            ),
        ),
        _remains(
            "gradients pile up",
            Text(
                "The first step is right. In the second, does `W.grad` hold only that batch's gradient?",
                "첫 스텝은 맞습니다. 두 번째 스텝의 `W.grad`에는 그 배치의 기울기만 들어 있나요?",
            ),
        ),
    ],
)
def train_with_momentum(start, x, y, batches, lr, momentum):
    return _rolled(start, x, y, batches, lr, momentum)
