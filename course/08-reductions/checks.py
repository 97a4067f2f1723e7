import math
import statistics
from itertools import product

import mytorch as torch
from autograder.checks.define import (
    FLOATS,
    NO_LOOPS,
    Checks,
    Slip,
    Text,
    like,
    plain_python,
    without,
)

checks = Checks()


def _indices(shape):
    return product(*map(range, shape))


def _has_nan(attempt):
    return any(map(math.isnan, attempt.got.flatten().tolist()))


def _returns(wrong):
    """Like a slip's `gives`, but only for wrong values: a changed input has its own advice."""
    return lambda a: a.failure == "value" and torch.allclose(a.got, wrong(*a.args), atol=1e-4)


_PAIR_AS_TENSOR = Slip(
    "pair used as a tensor",
    Text(
        "With a `dim`, `min` and `max` return a pair, not a tensor. Which half do you need?",
        "`min`과 `max`에 `dim`을 주면 텐서가 아니라 쌍이 나옵니다. 둘 중 어느 쪽이 필요한가요?",
    ),
    when=lambda a: any(name in a.error for name in ("'min'", "'max'", "'bool' object")),
)
_MEAN_OF_INTEGERS = Slip(
    "mean without floats",
    Text(
        "`mean` takes neither integers nor booleans. Convert the tensor before you average it.",
        "`mean`은 정수나 불리언 텐서를 받지 않습니다. 평균을 내기 전에 자료형을 바꾸세요.",
    ),
    when=lambda a: a.kind == "reduction_needs_floats",
)


@checks.prediction(
    hints=[
        Text(
            "Along dimension 0 you meet `sales[0]`, `sales[1]` and `sales[2]`. Add those three.",
            "0번 차원을 따라가면 `sales[0]`, `sales[1]`, `sales[2]`가 나옵니다. 이 셋을 더해 보세요.",
        ),
        Text(
            "Along dimension 1 you meet `weeks[:, 0]`, `weeks[:, 1]` and so on. What shape is each?",
            "1번 차원을 따라가면 `weeks[:, 0]`, `weeks[:, 1]`, ...이 나옵니다. 각각의 shape은 무엇인가요?",
        ),
    ],
    slips=[
        Slip(
            "number for a tuple",
            Text(
                "`(5)` is only the number 5. A shape with one dimension needs a comma: `(5,)`.",
                "`(5)`는 그냥 숫자 5입니다. 차원이 하나인 shape은 `(5,)`처럼 쉼표를 붙여야 합니다.",
            ),
            when=lambda a: any(isinstance(shape, int | float) for shape in a.got.values()),
        ),
        Slip(
            "reduction keeps its axis",
            Text(
                "On paper, totals form a row or a column of the table. Does PyTorch still need a dimension that has been added up?",
                "종이에 쓴 표라면 합계가 한 행이나 한 열을 차지합니다. PyTorch에서도 다 더하고 난 차원이 남아 있을까요?",
            ),
            when=lambda a: any(1 in shape for shape in a.got.values()),
        ),
        Slip(
            "dim as the one that stays",
            Text(
                "You read `dim=0` as 'one total for each row'. It names the direction in which the adding moves.",
                "`dim=0`을 행별 합을 구하라는 뜻으로 읽은 것 같습니다. `dim`은 더해 나가는 방향을 가리킵니다.",
            ),
            when=lambda a: a.got["sales.sum(dim=0)"] == (3,),
        ),
    ],
)
def predict_reduced_shapes():
    sales, weeks = torch.zeros(3, 4), torch.zeros(2, 3, 4)
    return {
        "sales.sum(dim=0)": sales.sum(dim=0).shape,
        "sales.sum(dim=1)": sales.sum(dim=1).shape,
        "weeks.sum(dim=1)": weeks.sum(dim=1).shape,
    }


@checks.function(
    inputs=lambda draw: (draw.tensor(draw.shape(4, most=4), torch.uint8, high=255),),
    examples=[
        (torch.tensor([[[[10, 20]], [[200, 250]]], [[[30, 40]], [[100, 252]]]], dtype=torch.uint8),)
    ],
    rules=[NO_LOOPS],
    hints=[
        Text(
            "You want one number for each channel. Which dimensions must go?",
            "채널마다 숫자가 하나씩 필요합니다. 사라져야 하는 차원은 어느 것들인가요?",
        ),
        Text(
            "`dim` takes a tuple, and its dimensions need not be neighbours. Mind the dtype first.",
            "`dim`에는 튜플을 줄 수 있고, 이웃한 차원이 아니어도 됩니다. 그 전에 자료형부터 확인하세요.",
        ),
    ],
    slips=[
        _MEAN_OF_INTEGERS,
        Slip(
            "channels averaged away",
            Text(
                "That averages the channels together. `dim` names what goes, and the channels must stay.",
                "채널끼리 평균을 냈습니다. `dim`에는 사라질 차원을 적는데, 채널은 남아야 합니다.",
            ),
            gives=lambda images: images.float().mean(dim=1),
        ),
        Slip(
            "a mean for each image",
            Text(
                "There is still a mean for each image. The dimension of the images must go too.",
                "평균이 아직 이미지마다 따로 있습니다. 이미지 차원도 없애야 합니다.",
            ),
            gives=lambda images: images.float().mean(dim=(2, 3)),
        ),
        Slip(
            "reshaped, not reduced",
            Text(
                "A reshape keeps the reading order, so each of your rows mixes several channels. You need none: name the dimensions that go.",
                "shape을 바꿔도 읽는 순서는 그대로여서 한 행에 여러 채널이 섞입니다. shape은 그대로 두고 사라질 차원을 지정하세요.",
            ),
            gives=lambda images: images.float().reshape(images.shape[1], -1).mean(dim=1),
        ),
        Slip(
            "dimensions renumbered",
            Text(
                "That dimension is not there. After each reduction, the dimensions that remain are numbered from 0 again.",
                "그런 차원은 없습니다. 축소 연산을 한 번 할 때마다 남은 차원의 번호가 0부터 다시 매겨집니다.",
            ),
            when=lambda a: a.raised("dim_out_of_range", "dim_of_scalar"),
        ),
    ],
)
def channel_means(images):
    channels = [images[:, c].flatten().tolist() for c in range(images.shape[1])]
    return torch.tensor([statistics.fmean(pixels) for pixels in channels], dtype=torch.float32)


@checks.prediction(
    hints=[
        Text(
            "Start with the shape: which dimension goes, and how many answers are left?",
            "shape부터 생각해 보세요. 어느 차원이 사라지고, 답은 몇 개가 남나요?",
        ),
        Text(
            "The first search compares `prices[0, 0]`, `prices[1, 0]` and `prices[2, 0]`. Which index tells them apart?",
            "첫 번째 답은 `prices[0, 0]`, `prices[1, 0]`, `prices[2, 0]` 중에서 찾습니다. 이 셋은 어느 인덱스가 다른가요?",
        ),
    ],
    slips=[
        Slip(
            "a column number for each row",
            Text(
                "Those are column numbers, found by searching along each row. Is that the direction of dimension 0?",
                "각 행을 가로로 훑어서 찾은 열 번호입니다. 그것이 0번 차원의 방향일까요?",
            ),
            when=lambda a: a.got == (3, 1, 0),
        ),
        Slip(
            "each column's own number",
            Text(
                "Those column numbers would be the same for any prices. What else would you need to know to find each minimum?",
                "그 열 번호는 가격이 어떻든 항상 똑같습니다. 각 최솟값을 찾아가려면 무엇을 더 알아야 할까요?",
            ),
            when=lambda a: a.got == (0, 1, 2, 3),
        ),
        Slip(
            "values for indices",
            Text(
                "Those are prices. `indices` holds positions.",
                "가격을 적었습니다. `indices`에는 위치가 들어 있습니다.",
            ),
            when=lambda a: a.got in ((3, 1, 7, 2), (2, 1, 3)),
        ),
    ],
)
def predict_min_indices():
    prices = torch.tensor([[8, 5, 9, 2], [6, 1, 7, 4], [3, 9, 8, 6]])
    return prices.min(dim=0).indices.tolist()


def _guessing(guess):
    return lambda scores, labels: (guess(scores) == labels).float().mean().item()


def _scores_and_labels(draw):
    n, classes = draw.size(2, 8), draw.size(2, 5)
    scores = draw.tensor((n, classes), FLOATS, low=-2, high=2)
    labels = [
        draw.choice((row.index(max(row)), draw.randrange(classes))) for row in scores.tolist()
    ]
    return scores, torch.tensor(labels)


@checks.function(
    inputs=_scores_and_labels,
    examples=[
        (torch.tensor([[1.0, 7, 2], [8, 1, 1], [3, 3, 4], [5, 5, 0]]), torch.tensor([1, 2, 2, 0])),
        (torch.tensor([[5.0, 5, 0], [1, 4, 4]]), torch.tensor([1, 1])),
        (torch.tensor([[1.0, 2, 3, 9, 4]]), torch.tensor([3])),
    ],
    rules=[NO_LOOPS],
    hints=[
        Text(
            "First get one class number for each sample. Which dimension do you search along?",
            "먼저 샘플마다 클래스 번호를 하나씩 구하세요. 어느 차원을 따라 찾아야 할까요?",
        ),
        Text(
            "Compare the guesses with the labels. What is the mean of some ones and zeros?",
            "예측을 정답과 비교하세요. 1과 0으로만 된 값들의 평균은 무엇을 뜻할까요?",
        ),
    ],
    slips=[
        _PAIR_AS_TENSOR,
        _MEAN_OF_INTEGERS,
        Slip(
            "count for fraction",
            Text(
                "That is how many are right. The task asks what fraction of the samples that is.",
                "맞힌 개수를 구했습니다. 전체 샘플에 대한 비율을 반환하세요.",
            ),
            when=lambda a: (
                (type(a.got) is int or a.got > 1)
                and math.isclose(a.got, a.expected * len(a.args[1]))
            ),
        ),
        Slip(
            "every tie counted",
            Text(
                "A label that ties for the highest score is right only if it is the first of them.",
                "최고 점수가 동점일 때는 정답이 그중 맨 앞의 클래스여야 맞힌 것입니다.",
            ),
            gives=lambda scores, labels: statistics.fmean(
                row[label] == max(row)
                for row, label in zip(scores.tolist(), labels.tolist(), strict=True)
            ),
        ),
        Slip(
            "guesses in a column",
            Text(
                "Your guesses have shape `(N, 1)`, so `==` compares every guess with every label. They need the shape of `labels`.",
                "예측의 shape이 `(N, 1)`이어서 `==`가 모든 예측을 모든 정답과 비교합니다. 예측의 shape은 `labels`와 같아야 합니다.",
            ),
            gives=_guessing(lambda scores: scores.argmax(dim=1, keepdim=True)),
        ),
        Slip(
            "not one class for each sample",
            Text(
                "Print your guesses before you compare them. There must be one for each row, and each must be a class number, not a score.",
                "비교하기 전에 예측을 출력해 보세요. 행마다 하나씩 있어야 하고, 점수가 아니라 클래스 번호여야 합니다.",
            ),
            when=lambda a: (
                a.kind == "broadcast"
                or any(
                    a.failure == "value" and _guessing(guess)(*a.args) == a.got
                    for guess in (torch.argmax, lambda s: s.amax(dim=1), lambda s: s.argmax(dim=0))
                )
            ),
        ),
    ],
)
def accuracy(scores, labels):
    pairs = zip(scores.tolist(), labels.tolist(), strict=True)
    return statistics.fmean(row.index(max(row)) == label for row, label in pairs)


def _rows_with_ties(draw):
    x = draw.tensor((draw.size(), draw.size()), low=draw.choice((-20, 1)))
    rows = x.tolist()
    for row in rows[::2]:
        row[draw.randrange(len(row))] = min(row)
    return (draw.laid_out(like(x, rows)),)


def _zeroed(x, where):
    rows = x.tolist()
    return like(x, [[0 if where(row, j) else value for j, value in enumerate(row)] for row in rows])


@checks.function(
    inputs=_rows_with_ties,
    examples=[
        (torch.tensor([[6, 2, 9], [3, 8, 3]]),),
        (torch.tensor([[4.5, 4.5, 4.5], [-1.0, -7.5, -7.5], [2.0, 0.0, -3.0]]),),
    ],
    rules=[NO_LOOPS],
    memory="copy",
    hints=[
        Text(
            "You need to know where each row's minimum is, not what it is.",
            "필요한 것은 각 행의 최솟값이 아니라 그 위치입니다.",
        ),
        Text(
            "That gives one column number for each row. Which row numbers go with them?",
            "위치를 구하면 행마다 열 번호가 하나씩 나옵니다. 여기에 짝지을 행 번호는 무엇일까요?",
        ),
        Text(
            "Copy first. Then write to all the points at once, as `make_one_hot` did in lesson 06.",
            "먼저 복사본을 만드세요. 그다음 06번 수업의 `make_one_hot`처럼 고른 원소에 한꺼번에 대입하면 됩니다.",
        ),
    ],
    slips=[
        Slip(
            "every tie zeroed",
            Text(
                "Comparing with the minimum finds every element that ties with it. Only the first may become 0, so work with its position.",
                "최솟값과 비교하면 값이 같은 원소가 모두 걸립니다. 맨 앞의 하나만 0으로 바꿔야 하니 위치를 이용하세요.",
            ),
            when=_returns(lambda x: _zeroed(x, lambda row, j: row[j] == min(row))),
        ),
        Slip(
            "whole columns zeroed",
            Text(
                "Whole columns became 0. For one point in each row, index with two vectors of shape `(M,)`: no `:`, and no `keepdim`.",
                "열 전체가 0이 되었습니다. 행마다 원소를 하나만 고르려면 `:`나 `keepdim` 없이, shape이 `(M,)`인 벡터 두 개로 인덱싱하세요.",
            ),
            when=_returns(lambda x: _zeroed(x, lambda row, j: j in x.argmin(dim=1).tolist())),
        ),
        Slip(
            "minimum of each column",
            Text(
                "That zeroes the minimum of each column. To search within a row, move along its columns.",
                "열마다 최솟값을 0으로 바꿨습니다. 한 행 안에서 찾으려면 열 번호가 바뀌는 차원을 따라가야 합니다.",
            ),
            when=_returns(lambda x: zero_row_min(x.t()).t()),
        ),
    ],
)
def zero_row_min(x):
    return _zeroed(x, lambda row, j: j == row.index(min(row)))


@checks.prediction(
    hints=[
        Text(
            "Write down `m.mean(dim=1)` first: its values, and its shape.",
            "먼저 `m.mean(dim=1)`의 값과 shape을 적어 보세요.",
        ),
        Text(
            "Line that shape up under (2, 2), from the right. Along which dimension is it repeated?",
            "그 shape을 (2, 2) 아래에 오른쪽 끝을 맞춰 적어 보세요. 어느 차원을 따라 반복되나요?",
        ),
    ],
    slips=[
        Slip(
            "means stay beside their rows",
            Text(
                "That is what the line's author hoped for. It needs the means to stand in a column. What shape do they have?",
                "코드를 쓴 사람이 의도한 결과를 적었습니다. 그렇게 나오려면 평균이 세로로 놓여 있어야 합니다. 평균의 shape은 무엇인가요?",
            ),
            when=lambda a: a.got == ((-1, 1), (-1, 1)),
        ),
        Slip(
            "column means",
            Text(
                "You used the means of the columns. Which elements does `dim=1` average?",
                "열별 평균으로 계산했습니다. `dim=1`은 어느 원소끼리 평균을 내나요?",
            ),
            when=lambda a: a.got == ((-2, -2), (2, 2)),
        ),
    ],
)
def predict_subtracted_means():
    m = torch.tensor([[1.0, 3.0], [5.0, 7.0]])
    return (m - m.mean(dim=1)).tolist()


def _rows_met_columns(attempt):
    """An error for most shapes, and wrong values for a square."""
    on_a_square = _returns(lambda x: (x - x.amin(dim=1)) / (x.amax(dim=1) - x.amin(dim=1)))
    return attempt.kind == "broadcast" or on_a_square(attempt)


@checks.function(
    inputs=lambda draw: (draw.tensor((draw.size(), draw.size(2)), FLOATS, distinct=True),),
    examples=[(torch.tensor([[2.0, 4, 10], [9, 5, 7]]),)],
    starter="""
        def rescale_rows(x):
            low = x.min(dim=1)
            high = x.max(dim=1)
            return (x - low) / (high - low)
    """,
    rules=[NO_LOOPS],
    hints=[
        Text("Print `low`. Is it a tensor?", "`low`를 출력해 보세요. 텐서인가요?"),
        Text(
            "What shape must `low` and `high` have, so that each row meets its own number?",
            "행마다 그 행의 최솟값과 최댓값으로 계산하려면 `low`와 `high`의 shape이 무엇이어야 할까요?",
        ),
    ],
    slips=[
        _PAIR_AS_TENSOR,
        Slip(
            "reduced dimension dropped",
            Text(
                "A vector with one number for each row gets lined up with the columns. Check the shapes of both `low` and `high`.",
                "행마다 하나씩 구한 값이 1차원 텐서라서 열에 맞춰지고 있습니다. `low`와 `high`의 shape을 모두 확인하세요.",
            ),
            when=_rows_met_columns,
        ),
    ],
)
def rescale_rows(x):
    return like(x, [[(v - min(row)) / (max(row) - min(row)) for v in row] for row in x.tolist()])


def _features(draw):
    reach = draw.choice((1, 20))
    x = draw.tensor((draw.size(2), draw.size()), FLOATS, low=-reach, high=reach)
    if draw.number % 3 == 2:
        x[:, draw.randrange(x.shape[1])] = draw.randint(-5, 5)
    return (x,)


def _standardized(x, deviation):
    columns = [
        [(value - statistics.fmean(column)) / (deviation(column) or 1) for value in column]
        for column in x.t().tolist()
    ]
    return like(x, columns).t()


@checks.function(
    inputs=_features,
    examples=[
        (torch.tensor([[1.0, 50, 7], [5, 30, 7]]),),
        (torch.tensor([[3.0, -2, 0, 8, 1, 6, 4]]),),
        (torch.tensor([[0.25, 2], [0.5, 4], [0.25, 9]]),),
    ],
    rules=[NO_LOOPS],
    tolerance=1e-3,  # lets the usual small epsilon in the divisor pass
    hints=[
        Text(
            "You need one mean and one standard deviation for each column. Which dimension goes?",
            "평균과 표준편차가 열마다 하나씩 필요합니다. 어느 차원이 사라져야 할까요?",
        ),
        Text(
            "Once its mean is subtracted, a constant column is already zeros. What could you safely divide it by?",
            "값이 모두 같은 열은 평균을 빼면 이미 0입니다. 이 열은 무엇으로 나누면 안전할까요?",
        ),
        Text(
            "Before you divide, change some of the standard deviations by assigning through a mask.",
            "나누기 전에, 문제가 되는 표준편차만 마스크로 골라 다른 값을 대입하세요.",
        ),
    ],
    slips=[
        Slip(
            "divided by n - 1",
            Text(
                "The results are a little too close to 0. By default, `std` divides by `n - 1`.",
                "결과가 정답보다 0에 조금 더 가깝습니다. `std`는 기본 설정에서 `n - 1`로 나눕니다.",
            ),
            when=_returns(lambda x: _standardized(x, statistics.stdev)),
        ),
        Slip(
            "constant column",
            Text(
                "There is a `nan` in the result. Look for a column whose standard deviation is 0. Multiplying by a mask afterwards is too late: `nan * 0` is still `nan`.",
                "결과에 `nan`이 있습니다. 표준편차가 0인 열이 있는지 살펴보세요. `nan * 0`도 `nan`이므로 나눈 뒤에 마스크를 곱해서는 없앨 수 없습니다.",
            ),
            when=_has_nan,
        ),
        Slip(
            "one if for every column",
            Text(
                "An `if` makes one decision, and you need one for each column. Assign through a mask instead.",
                "`if`는 판단을 한 번만 하는데, 여기서는 열마다 판단해야 합니다. 마스크로 골라서 대입해 보세요.",
            ),
            when=lambda a: a.kind == "ambiguous_truth",
        ),
    ],
)
def standardize_columns(x):
    return _standardized(x, statistics.pstdev)


def _far_scores(draw):
    ndim = draw.turn((2, 1, 3))
    shape, dim = draw.shape(ndim, 2, 4), draw.randrange(-ndim, ndim)
    x = draw.tensor(shape, FLOATS, low=-3, high=3)
    one_for_each_line = list(shape)
    one_for_each_line[dim] = 1
    x += 1000 * draw.tensor(one_for_each_line, torch.int64, low=-2, high=2)
    return x, dim


@checks.function(
    inputs=_far_scores,
    examples=[
        (torch.tensor([[1000.0, 1000], [-1000, -999]]), 1),
        (torch.tensor([[-2000.0, 1999, 2000], [1, 2, 3]], dtype=torch.float64), -1),
        (torch.tensor([[1.0, 2, 3], [2, 2, 0]]), 0),
        (torch.tensor([[7.0], [-3], [0], [2], [1]]), 1),
    ],
    rules=[NO_LOOPS, without("softmax", "log_softmax")],
    tolerance=1e-3,  # float32 keeps few decimals of a score near 2000
    hints=[
        Text(
            "There are two reductions, both along `dim`: one before `exp()` and one after it.",
            "축소 연산이 두 번 필요합니다. `exp()` 앞에 한 번, 뒤에 한 번이고 둘 다 `dim`을 따라 계산합니다.",
        ),
        Text(
            "Each result meets a tensor of the full shape again. What must you pass to both?",
            "두 결과 모두 원래 shape의 텐서와 함께 계산해야 합니다. 두 연산에 어떤 인자를 주어야 할까요?",
        ),
    ],
    slips=[
        _PAIR_AS_TENSOR,
        Slip(
            "not shifted by its own maximum",
            Text(
                "The powers overflowed, or all became 0. Each group of scores along `dim` must be shifted by its own maximum, not by the whole tensor's or a neighbour's.",
                "`exp()`의 결과가 무한대가 되었거나 모두 0이 되었습니다. `dim`을 따라 늘어선 한 줄마다 그 줄의 최댓값을 빼야 합니다. 텐서 전체나 다른 줄의 최댓값으로는 안 됩니다.",
            ),
            when=_has_nan,
        ),
        Slip(
            "divided by the wrong sum",
            Text(
                "Your result does not add up to 1 along `dim`. Both reductions need that `dim`, and both need `keepdim=True`.",
                "결과를 `dim`을 따라 더해도 1이 되지 않습니다. 두 축소 연산 모두에 그 `dim`과 `keepdim=True`가 필요합니다.",
            ),
            when=lambda a: (
                a.kind == "broadcast"
                or (a.failure == "value" and ((a.got.sum(a.args[1]) - 1).abs() > 1e-2).any())
            ),
        ),
    ],
)
def stable_softmax(x, dim):
    lines = x.movedim(dim, -1)
    results = []
    for line in lines.reshape(-1, x.shape[dim]).tolist():
        powers = [math.exp(score - max(line)) for score in line]
        results.append([power / sum(powers) for power in powers])
    return like(x, results, lines.shape).movedim(-1, dim)


def _padded_rows(draw):
    n, longest = draw.size(), draw.size(2)
    return draw.tensor((n, longest), FLOATS), draw.tensor((n,), torch.int64, low=1, high=longest)


def _each_row(x, lengths, f):
    return like(x, [f(row, n) for row, n in zip(x.tolist(), lengths.tolist(), strict=True)])


@checks.function(
    inputs=_padded_rows,
    examples=[(torch.tensor([[4.0, 0, 8, 99], [5, 7, 7, 7]]), torch.tensor([3, 1]))],
    rules=[NO_LOOPS],
    hints=[
        Text(
            "Build a mask of shape (N, T) in which [n, t] says whether position t of row n is real.",
            "`n`번 행의 `t`번 위치가 실제 데이터인지를 [n, t]에 담은 shape (N, T) 마스크부터 만드세요.",
        ),
        Text(
            "Comparisons broadcast too. Compare a row of positions with a column of lengths.",
            "비교 연산도 브로드캐스팅됩니다. 가로로 놓인 위치 번호와 세로로 놓인 길이를 비교해 보세요.",
        ),
        Text(
            "A mean is a sum divided by a count. Here each row has its own count.",
            "평균은 합을 개수로 나눈 값입니다. 여기서는 그 개수가 행마다 다릅니다.",
        ),
    ],
    slips=[
        Slip(
            "divided by the padded length",
            Text(
                "The padding is out of the sum, but still in the count: `mean` divides by the whole row's length.",
                "패딩이 합에서는 빠졌지만 개수에는 들어 있습니다. `mean`은 행 전체의 길이로 나눕니다.",
            ),
            gives=lambda x, lengths: _each_row(x, lengths, lambda row, n: sum(row[:n]) / len(row)),
        ),
        Slip(
            "padding added",
            Text(
                "Some padding is in the sum. It need not be 0, and it starts at position `lengths[n]`.",
                "패딩이 합에 들어갔습니다. 패딩은 0이 아닐 수 있고, `lengths[n]`번 위치부터 시작합니다.",
            ),
            when=lambda a: any(
                torch.allclose(a.got, _each_row(*a.args, wrong))
                for wrong in (lambda row, n: sum(row) / n, lambda row, n: sum(row[: n + 1]) / n)
            ),
            always=True,
        ),
        Slip(
            "lengths as a row",
            Text(
                "`lengths` is lined up with the columns, but it has one number for each row. Make it a column before you compare.",
                "`lengths`는 행마다 값이 하나인데 열에 맞춰지고 있습니다. 비교하기 전에 세로로 세우세요.",
            ),
            when=lambda a: (
                a.kind == "broadcast" and (len(a.args[1]),) in map(tuple, a.fields["shapes"])
            ),
        ),
        Slip(
            "a slice for each row",
            Text(
                "A slice cuts every row at the same place. For a different length in each row, use a mask.",
                "슬라이스는 모든 행을 같은 자리에서 자릅니다. 행마다 길이가 다르면 마스크를 쓰세요.",
            ),
            when=lambda a: a.kind == "index_needs_one_element",
        ),
    ],
)
def padded_mean(x, lengths):
    return _each_row(x, lengths, lambda row, n: statistics.fmean(row[:n]))


def _layout_and_dim(draw):
    ndim = draw.turn((2, 3, 1, 3, 2, 4))
    shape = draw.shape(ndim, most=3)
    strides, offset = tuple(draw.randint(0, 4) for _ in shape), draw.randint(0, 3)
    last = offset + sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))
    storage = [draw.randint(-20, 20) for _ in range(last + draw.randint(1, 3))]
    return storage, shape, strides, offset, draw.randrange(-ndim, ndim)


_SIX = [5, 3, 8, 2, 9, 1]


@checks.function(
    inputs=_layout_and_dim,
    examples=[
        (_SIX, (2, 3), (3, 1), 0, 0),
        (_SIX, (2, 3), (3, 1), 0, -1),
        (_SIX, (3,), (2,), 1, 0),
        (_SIX, (2, 3), (0, 1), 2, 0),
        (_SIX, (2, 3), (3, 0), 0, 1),
        ([*_SIX, 7, 4, 6, 10, 12, 11], (2, 2, 3), (1, 6, 2), 0, 1),
    ],
    rules=[plain_python("Layout", "wrap_dim", "contiguous_strides")],
    hints=[
        Text(
            "Split the layout in two: the size and stride of `dim`, and the sizes and strides that remain.",
            "레이아웃을 둘로 나누세요. 하나는 `dim`의 크기와 스트라이드, 다른 하나는 나머지 차원의 크기와 스트라이드입니다.",
        ),
        Text(
            "Loop over every index of the remaining shape. With the remaining strides and the offset, it gives the slot where one walk starts.",
            "남은 shape의 모든 인덱스를 도세요. 인덱스에 남은 스트라이드와 오프셋을 적용하면 출발할 칸이 나옵니다.",
        ),
        Text(
            "From that slot, read as many slots as the size of `dim`, one stride apart. A slice cannot do it when the stride is 0.",
            "그 칸부터 `dim`의 스트라이드 간격으로 `dim`의 크기만큼 읽어 더하세요. 스트라이드가 0이면 슬라이스로는 읽을 수 없습니다.",
        ),
    ],
    slips=[
        Slip(
            "offset ignored",
            Text(
                "The walks start in the wrong slots. The first element is at `offset`, not at 0.",
                "출발하는 칸이 틀렸습니다. 첫 원소는 0번 칸이 아니라 `offset`번 칸에 있습니다.",
            ),
            gives=lambda storage, shape, strides, offset, dim: sum_along(
                storage, shape, strides, 0, dim
            ),
        ),
        Slip(
            "dimension not removed",
            Text(
                "The result must have one dimension fewer than the input. If `dim` is negative, does your code still find it?",
                "결과는 입력보다 차원이 하나 적어야 합니다. `dim`이 음수일 때도 그 차원을 제대로 찾고 있나요?",
            ),
            when=lambda a: isinstance(a.got[1], tuple) and len(a.got[1]) >= len(a.args[1]),
        ),
    ],
)
def sum_along(storage, shape, strides, offset, dim):
    dim %= len(shape)
    remaining = shape[:dim] + shape[dim + 1 :]
    sums = dict.fromkeys(_indices(remaining), 0)
    for index in _indices(shape):
        slot = offset + sum(i * stride for i, stride in zip(index, strides, strict=True))
        sums[index[:dim] + index[dim + 1 :]] += storage[slot]
    return list(sums.values()), remaining
