import math
from itertools import pairwise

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
from mytorch.viz.cost.cache import traffic
from mytorch.viz.cost.tally import tally

checks = Checks()


@checks.prediction(
    hints=[
        Text(
            "For each line, first ask whether new strides over the old storage could give its result.",
            "식마다 먼저, 원래 스토리지에 스트라이드만 바꿔서 그 결과를 나타낼 수 있는지 따져 보세요.",
        ),
        Text(
            "A copy needs 4 bytes for each element of the result. Lesson 05 says when `reshape` copies, and lesson 06 what a list does.",
            "복사본에는 결과의 원소마다 4바이트가 필요합니다. `reshape`이 언제 복사하는지는 05번 수업에, 리스트 인덱싱은 06번 수업에 나옵니다.",
        ),
    ],
    slips=[
        Slip(
            "elements for bytes",
            Text(
                "That counts elements. Each `float32` takes 4 bytes.",
                "원소 개수를 적었습니다. `float32` 원소 하나는 4바이트입니다.",
            ),
            when=lambda a: a.got["x[[0, 1]]"] == 100 or a.got["x.t().reshape(-1)"] == 5000,
        ),
        Slip(
            "contiguous always copies",
            Text(
                "What is left for `contiguous()` to do, if the tensor is contiguous already?",
                "이미 연속인 텐서라면 `contiguous()`가 할 일이 남아 있을까요?",
            ),
            when=lambda a: a.got["x.contiguous()"] == 20000,
        ),
    ],
)
def predict_new_bytes():
    x = torch.zeros(100, 50)
    return {
        "x[:2]": tally(lambda: x[:2]).new_bytes,
        "x[[0, 1]]": tally(lambda: x[[0, 1]]).new_bytes,
        "x.contiguous()": tally(lambda: x.contiguous()).new_bytes,
        "x.reshape(-1)": tally(lambda: x.reshape(-1)).new_bytes,
        "x.t().reshape(-1)": tally(lambda: x.t().reshape(-1)).new_bytes,
    }


@checks.prediction(
    hints=[
        Text(
            "Count one turn of the loop first. Everything that gives a tensor is an operation.",
            "먼저 반복 한 번에 몇 개인지 세어 보세요. 텐서를 돌려주는 것은 모두 연산입니다.",
        ),
        Text(
            "What type does `a[i]` have? And does the count for `whole` depend on the length?",
            "`a[i]`의 타입은 무엇인가요? 그리고 `whole`의 연산 횟수는 벡터의 길이에 따라 달라질까요?",
        ),
    ],
    slips=[
        Slip(
            "indexing is free",
            Text(
                "You counted the arithmetic. Indexing is an operation too: it makes a view.",
                "산술 연산만 셌습니다. 인덱싱도 뷰를 만드는 연산입니다.",
            ),
            when=lambda a: a.got["by_loop"] == 2000,
        ),
    ],
)
def predict_operations():
    a, b, total = torch.ones(1000), torch.ones(1000), torch.tensor(0.0)
    return {
        "by_loop": tally(lambda: [total + a[i] * b[i] for i in range(1000)]).operations,
        "whole": tally(lambda: (a * b).sum()).operations,
    }


def _steps(points):
    rows = points.tolist()
    return [math.dist(rows[i], rows[i + 1]) for i in range(len(rows) - 1)]


def _moves_by_coordinate(points):
    return [[q - p for p, q in pairwise(column)] for column in points.t().tolist()]


@checks.function(
    inputs=lambda draw: (draw.tensor((draw.size(2, 8), draw.size(1, 4)), FLOATS, low=-9, high=9),),
    examples=[
        (torch.tensor([[0.0, 0.0], [3.0, 4.0], [3.0, 6.0]]),),
        (torch.tensor([[0.0, 1.0, 2.0, 3.0, 4.0], [1.0, 3.0, 0.0, 7.0, 9.0]]),),
        (torch.ones(6, 2),),  # she stands still
    ],
    starter="""
        def path_length(points):
            total = 0
            for i in range(len(points) - 1):
                step = points[i + 1] - points[i]
                total = total + (step**2).sum().sqrt()
            return total
    """,
    rules=[NO_LOOPS],
    hints=[
        Text(
            "Make all the steps at once, as an `(N - 1, D)` matrix. Which rows does `points[i + 1]` go through, and which `points[i]`?",
            "모든 `step`을 `(N - 1, D)` 행렬 하나로 한꺼번에 구하세요. `points[i + 1]`과 `points[i]`는 각각 어느 행들을 거쳐 가나요?",
        ),
        Text(
            "There are two sums. One is inside each step, before the root; the other is over the steps, after it.",
            "합을 두 번 구합니다. 제곱근 전에는 구간 하나 안에서 더하고, 제곱근 뒤에는 구간끼리 더합니다.",
        ),
    ],
    slips=[
        Slip(
            "one root for all",
            Text(
                "That is one root of all the squares. Each step needs a root of its own, so the first sum needs a `dim`.",
                "제곱을 모두 더한 뒤 제곱근을 한 번만 구했습니다. 제곱근은 구간마다 구해야 하므로 첫 번째 합에 `dim`이 필요합니다.",
            ),
            gives=lambda points: like(points, math.hypot(*_steps(points))),
        ),
        Slip(
            "steps not added",
            Text(
                "Those are the lengths of the steps. Add them up.",
                "구간별 길이까지 구했습니다. 이제 모두 더하세요.",
            ),
            gives=lambda points: like(points, _steps(points)),
        ),
        Slip(
            "summed over the steps first",
            Text(
                "The sum before the root runs over the steps. It should run over the coordinates of one step: check its `dim`.",
                "제곱근을 구하기 전에 구간끼리 더했습니다. 한 구간의 좌표끼리 더해야 하니 `dim`을 확인하세요.",
            ),
            gives=lambda points: like(
                points, sum(math.hypot(*each) for each in _moves_by_coordinate(points))
            ),
            always=True,
        ),
        Slip(
            "no root",
            Text(
                "That adds up the squares of the steps' lengths. Take the root of each first.",
                "구간 길이의 제곱을 더했습니다. 구간마다 제곱근을 구한 뒤에 더하세요.",
            ),
            gives=lambda points: like(points, sum(step**2 for step in _steps(points))),
            always=True,
        ),
        Slip(
            "coordinates apart",
            Text(
                "That adds up the gap in each coordinate by itself. For a straight step, add the squares first, and then take the root.",
                "좌표별 차이의 절댓값을 그대로 더했습니다. 직선 거리는 제곱을 먼저 더한 뒤 제곱근을 구합니다.",
            ),
            gives=lambda points: like(
                points, sum(abs(gap) for each in _moves_by_coordinate(points) for gap in each)
            ),
            always=True,
        ),
        Slip(
            "back to the start",
            Text(
                "That includes a step from the last position back to the first. `N` positions have only `N - 1` steps.",
                "마지막 위치에서 처음 위치로 돌아오는 구간까지 더했습니다. 위치가 `N`개이면 구간은 `N - 1`개입니다.",
            ),
            gives=lambda points: like(points, sum(_steps(torch.cat([points, points[:1]])))),
            always=True,
        ),
        Slip(
            "a Python number",
            Text(
                "The number is right. Leave it as a 0-dimensional tensor, without `item()` or `float()`.",
                "값은 맞습니다. `item()`이나 `float()`를 쓰지 말고 0차원 텐서 그대로 반환하세요.",
            ),
            when=lambda a: (
                type(a.got) is float and math.isclose(a.got, a.expected.item(), rel_tol=1e-4)
            ),
        ),
    ],
)
def path_length(points):
    return like(points, sum(_steps(points)))


@checks.prediction(
    hints=[
        Text(
            "Can a storage grow? How many rows does the result of the third `cat` have, and where do they come from?",
            "스토리지는 늘어날 수 있나요? 세 번째 `cat`의 결과는 몇 행이고, 그 행들은 어디에서 오나요?",
        ),
        Text(
            "Write down the number for each of the four turns, and add them. For 100 turns, pair the first with the last.",
            "네 번의 반복에서 각각 몇 행인지 적고 더해 보세요. 100번일 때는 처음과 끝을 짝지어 더하면 쉽습니다.",
        ),
    ],
    slips=[
        Slip(
            "cat as append",
            Text(
                "That is what a list's `append` would do. `cat` returns a tensor on a new storage.",
                "리스트의 `append`라면 그렇습니다. `cat`은 새 스토리지에 담긴 텐서를 반환합니다.",
            ),
            when=lambda a: a.got["n = 4"] == 4,
        ),
        Slip(
            "new row left out",
            Text(
                "The new row has to be copied into the result as well.",
                "새로 붙이는 행도 결과 안으로 복사해야 합니다.",
            ),
            when=lambda a: a.got["n = 4"] == 6,
        ),
    ],
)
def predict_rows_copied():
    row = torch.ones(1, 8)

    def grow(n):
        table = torch.zeros(0, 8)
        for _ in range(n):
            table = torch.cat([table, row])

    return {f"n = {n}": tally(grow, n).new_bytes // (8 * 4) for n in (4, 100)}


def _forecast_and_its_cost(answer, start, moves, days):
    from autograder.checks.define import Objected, Text
    from mytorch.viz.cost.tally import tally

    result = answer(start, moves, days)
    counted = tally(answer, torch.ones(4), torch.full((4, 4), 0.25), 99)
    too_much = Text(
        "For 99 days, it makes {n:,} bytes of new storage, and the budget is 16,000. Look for a line in the loop that copies the whole history.",
        "99일치를 계산할 때 새로 만드는 스토리지가 {n:,}바이트인데, 예산은 16,000바이트입니다. 반복문 안에서 기록 전체를 복사하는 줄이 있는지 찾아보세요.",
    )
    if counted.new_bytes > 16_000:
        return Objected(result, too_much.fill(n=counted.new_bytes))
    return result


def _stations(draw):
    n, dtype = draw.size(2, 4), draw.turn(FLOATS)
    start = draw.tensor((n,), dtype, low=1, high=20)
    return start, draw.tensor((n, n), dtype, low=0, high=1), draw.size(1, 5)


def _forecast(start, moves, days, source=-1):
    rows, columns = [start.tolist()], moves.t().tolist()
    for _ in range(days):
        rows.append(
            [sum(p * q for p, q in zip(rows[source], each, strict=True)) for each in columns]
        )
    return like(start, rows)


def _has_blank_row(attempt, row):
    """Whether this row of the forecast is all zeros, and should not be."""
    got, expected = attempt.got[row], attempt.expected[row]
    return attempt.failure == "value" and not got.any() and bool(expected.any())


_OTHER_DTYPE = Text(
    "This input is `float64`, but a tensor of yours is not. `torch.zeros` and its like make `float32` unless you pass them the input's `dtype`.",
    "입력은 `float64`인데 직접 만든 텐서는 자료형이 다릅니다. `torch.zeros` 같은 함수는 입력의 `dtype`을 넘기지 않으면 `float32`를 만듭니다.",
)


def _made_float32(attempt):
    if attempt.args[0].dtype != torch.float64:
        return False
    if attempt.failure == "dtype":
        return attempt.got.dtype == torch.float32
    return "torch.float32" in attempt.error and "torch.float64" in attempt.error


_BIKES = (torch.tensor([8.0, 0.0]), torch.tensor([[0.5, 0.5], [0.0, 1.0]]))


@checks.function(
    inputs=_stations,
    examples=[
        (*_BIKES, 2),
        (*_BIKES, 0),
        (torch.tensor([8.0]), torch.tensor([[0.5]]), 2),
        (
            torch.tensor([8.0, 1.0]),
            torch.tensor([[0.0, 1.0], [1.0, 0.0]]),
            101,
        ),  # more than the budget's
    ],
    driver=_forecast_and_its_cost,
    count=6,
    seconds=6,
    starter="""
        def forecast(start, moves, days):
            history = start[None]
            for _ in range(days):
                tomorrow = history[-1] @ moves
                history = torch.cat([history, tomorrow[None]])
            return history
    """,
    rules=[without("numpy", "__array__")],
    hints=[
        Text(
            "The loop has to stay. Which line in it costs more with every turn?",
            "반복문은 있어야 합니다. 그 안에서 반복할수록 비용이 커지는 줄은 어디인가요?",
        ),
        Text(
            "A Python list grows without copying any tensor, and can be joined after the loop. Or make the whole result first, with the dtype of `start`, and write into its rows.",
            "파이썬 리스트는 텐서를 복사하지 않고도 늘어나므로, 모아 두었다가 반복문이 끝난 뒤에 합칠 수 있습니다. `start`와 자료형이 같은 결과 텐서를 먼저 만들어 두고 행마다 써넣어도 됩니다.",
        ),
    ],
    slips=[
        Slip(
            "a day short",
            Text(
                "One row is missing. The result has a row for the start, and then one for each day.",
                "행이 하나 모자랍니다. 처음 상태가 한 행이고, 그 뒤로 하루에 한 행씩입니다.",
            ),
            when=lambda a: a.failure == "shape" and a.got.shape == (a.args[2], len(a.args[0])),
        ),
        Slip("float32 by default", _OTHER_DTYPE, when=_made_float32),
        Slip(
            "moves on the left",
            Text(
                "You multiplied the other way round. The day's vector goes on the left of `moves`.",
                "곱하는 순서가 반대입니다. 그날의 벡터가 `moves`의 왼쪽에 와야 합니다.",
            ),
            gives=lambda start, moves, days: _forecast(start, moves.t(), days),
            always=True,
        ),
        Slip(
            "always from the start",
            Text(
                "Every day was worked out from `start`. Each needs the day before it.",
                "모든 날을 `start`에서 계산했습니다. 바로 전날의 값에서 계산해야 합니다.",
            ),
            gives=lambda *args: _forecast(*args, source=0),
            always=True,
        ),
        Slip(
            "start not written",
            Text(
                "Row 0 is all zeros. It should hold `start`.",
                "0번 행이 모두 0입니다. 여기에는 `start`가 들어가야 합니다.",
            ),
            when=lambda a: _has_blank_row(a, 0),
            always=True,
        ),
        Slip(
            "last day blank",
            Text(
                "The last row is all zeros. Does the loop reach it? And does each turn read a row that is already filled? In a result that is made first, row `-1` is not.",
                "마지막 행이 모두 0입니다. 반복문이 그 행까지 가나요? 또 매번 이미 채운 행을 읽고 있나요? 결과를 미리 만들어 두었다면 `-1`번 행은 아직 비어 있습니다.",
            ),
            when=lambda a: _has_blank_row(a, -1),
            always=True,
        ),
        Slip(
            "joined end to end",
            Text(
                "The days lie end to end in one vector. `cat` joins along a dimension that is already there; `stack` makes a new one.",
                "모든 날의 값이 벡터 하나로 이어졌습니다. `cat`은 이미 있는 차원을 따라 잇고, `stack`은 새 차원을 만듭니다.",
            ),
            when=lambda a: a.got.shape == (a.expected.numel(),),
        ),
    ],
)
def forecast(start, moves, days):
    return _forecast(start, moves, days)


@checks.prediction(
    hints=[
        Text(
            "How many slots does one cache line hold? So how many lines does one row take?",
            "캐시 라인 하나에 몇 칸이 들어가나요? 그러면 한 행은 라인 몇 개인가요?",
        ),
        Text(
            "A line counts if even one of its slots is read. Work out one row, then multiply by the rows that are read.",
            "한 칸이라도 읽는 라인은 모두 셉니다. 한 행에서 몇 개인지 구한 다음, 읽는 행의 수를 곱하세요.",
        ),
    ],
    slips=[
        Slip(
            "gaps are free",
            Text(
                "`x[:, ::2]` reads half of the elements. Is there any cache line that it can leave out?",
                "`x[:, ::2]`는 원소의 절반만 읽습니다. 그런데 통째로 건너뛸 수 있는 캐시 라인이 있을까요?",
            ),
            when=lambda a: a.got["x[:, ::2].sum()"] == 128,
        ),
    ],
)
def predict_lines():
    x = torch.zeros(64, 64)
    return {
        "x[0].sum()": traffic(x[0].sum).touched,
        "x[:, 0].sum()": traffic(x[:, 0].sum).touched,
        "x[:, :32].sum()": traffic(x[:, :32].sum).touched,
        "x[:, ::2].sum()": traffic(x[:, ::2].sum).touched,
    }


def _lines(size, stride, offset, per_line):
    numbers = [slot // per_line for slot in (offset + i * stride for i in range(size))]
    return 1 + sum(numbers[i] != numbers[i - 1] for i in range(1, size))


@checks.function(
    inputs=lambda draw: (
        draw.size(1, 12),
        draw.turn((1, 3, 20, 2, 0, 7)),
        draw.randint(0, 20),
        draw.choice((4, 8, 16)),
    ),
    examples=[
        (4, 2, 3, 4),
        (4, 1, 0, 4),
        (4, 1, 1, 4),
        (3, 9, 0, 4),
        (5, 0, 6, 4),
        (5, 3, 0, 4),
        (4, 2, 1, 4),
    ],
    rules=[plain_python()],
    hints=[
        Text(
            "Lesson 02 gives the slot of element `i`. Which division turns a slot into the number of its line?",
            "`i`번 원소가 있는 칸은 02번 수업의 공식으로 구합니다. 칸 번호를 라인 번호로 바꾸려면 어떤 나눗셈을 해야 할까요?",
        ),
        Text(
            "Several elements may lie in one line. A Python `set` keeps each number once.",
            "여러 원소가 같은 라인에 있을 수 있습니다. 파이썬의 `set`은 같은 수를 하나만 남깁니다.",
        ),
    ],
    slips=[
        Slip(
            "offset ignored",
            Text(
                "That would be right for an offset of 0. A vector that starts in the middle of a line may reach one line more.",
                "오프셋이 0일 때만 맞는 값입니다. 라인 중간에서 시작하는 벡터는 라인을 하나 더 거칠 수 있습니다.",
            ),
            gives=lambda size, stride, offset, per_line: _lines(size, stride, 0, per_line),
            always=True,
        ),
        Slip(
            "skipped lines counted",
            Text(
                "That counts every line from the first to the last. A long stride jumps over some, and those are not loaded.",
                "첫 라인부터 마지막 라인까지 전부 셌습니다. 스트라이드가 크면 건너뛰는 라인이 생기고, 그런 라인은 가져오지 않습니다.",
            ),
            gives=lambda size, stride, offset, per_line: (
                (offset + (size - 1) * stride) // per_line - offset // per_line + 1
            ),
            always=True,
        ),
        Slip(
            "place within the line",
            Text(
                "`%` gives a slot's place within its line. You need the number of the line.",
                "`%`로 구한 것은 라인 안에서의 위치입니다. 필요한 것은 라인의 번호입니다.",
            ),
            gives=lambda size, stride, offset, per_line: len(
                {(offset + i * stride) % per_line for i in range(size)}
            ),
            always=True,
        ),
        Slip(
            "elements counted",
            Text(
                "That counts elements, even where they share a line. Give each its line's number, a whole number, and count each number once.",
                "같은 라인에 있는 원소까지 따로 세었습니다. 원소마다 라인 번호를 정수로 구하고, 같은 번호는 한 번만 세세요.",
            ),
            when=lambda a: a.failure == "value" and a.got == a.args[0],
            always=True,
        ),
        Slip(
            "a range with step 0",
            Text(
                "A stride may be 0, but the step of a `range` may not. Go through the indices, and work out the slot of each.",
                "스트라이드는 0일 수 있지만 `range`의 간격은 0일 수 없습니다. 인덱스를 차례로 돌면서 칸 번호를 계산하세요.",
            ),
            when=lambda a: "range() arg 3 must not be zero" in a.error,
        ),
    ],
)
def count_lines(size, stride, offset, per_line):
    return _lines(size, stride, offset, per_line)


@checks.prediction(
    hints=[
        Text(
            "Does the result depend on the order in which the elements are visited? If not, the library may choose.",
            "원소를 어떤 순서로 방문하느냐에 따라 결과가 달라지나요? 달라지지 않는다면 순서는 라이브러리가 고를 수 있습니다.",
        ),
        Text(
            "For each operation, ask whether one order could suit all its inputs. Print `(x.t() * 2).stride()` if you are unsure of it.",
            "연산마다, 모든 입력에 알맞은 순서가 하나 있는지 따져 보세요. 헷갈리면 `(x.t() * 2).stride()`를 출력해 보세요.",
        ),
    ],
    slips=[
        Slip(
            "a transpose is always slow",
            Text(
                "Nobody makes the library go through a tensor row by row. If both inputs have the same strides, which order would you choose?",
                "라이브러리가 꼭 행 순서대로 읽어야 하는 것은 아닙니다. 두 입력의 스트라이드가 같다면 어떤 순서로 읽는 것이 좋을까요?",
            ),
            when=lambda a: a.got["x.t() + x.t()"] == "across",
        ),
    ],
)
def predict_walks():
    x = torch.zeros(64, 64)

    def walk(line):
        heard = traffic(line, cache_lines=8)
        return "across" if heard.loads > 2 * heard.touched else "along"

    return {
        "x.t() + x.t()": walk(lambda: x.t() + x.t()),
        "x.t().abs()": walk(lambda: x.t().abs()),
        "x.sum(dim=0)": walk(lambda: x.sum(dim=0)),
        "x.t() * 2 + x": walk(lambda: x.t() * 2 + x),
    }


@checks.function(
    inputs=lambda draw: (draw.tensor(draw.shape(2, least=2), distinct=True),),
    examples=[
        (torch.tensor([[1, 2, 3], [4, 5, 6]]),),
        (torch.tensor([[1, 4], [2, 5], [3, 6]]).t(),),
        # Its first stride is 1 too, but there is a gap after each column.
        (torch.tensor([[1, 4, 0], [2, 5, 0], [3, 6, 0]]).t()[:2],),
        # It needs no copy, but does not begin at slot 0.
        (torch.tensor([[0, 0], [1, 4], [2, 5], [3, 6]])[1:].t(),),
        # Its columns follow one another, but in every second slot.
        (torch.arange(12)[::2].view(3, 2).t(),),
    ],
    memory="as specified",
    strides=True,
    starter="""
        def by_column(table):
            return table.contiguous()
    """,
    rules=[NO_LOOPS],
    hints=[
        Text(
            "`contiguous()` puts each row in neighbouring slots. Which view of `table` has its columns for rows?",
            "`contiguous()`는 각 행을 이웃한 칸에 놓습니다. `table`의 열이 행으로 보이는 뷰는 무엇인가요?",
        ),
        Text(
            "Only the middle one of three steps may copy. The last gives the old shape back without moving anything.",
            "세 단계 가운데 복사하는 것은 둘째 단계뿐입니다. 마지막 단계는 데이터를 옮기지 않고 shape만 원래대로 돌려놓습니다.",
        ),
    ],
    slips=[
        Slip(
            "left transposed",
            Text(
                "That is the transpose of the table. The result must have the shape and the elements of `table` itself.",
                "표가 전치된 채로 남아 있습니다. 결과의 shape과 원소는 `table`과 같아야 합니다.",
            ),
            when=lambda a: (
                a.failure in ("shape", "value") and a.got.tolist() == a.args[0].t().tolist()
            ),
            always=True,
        ),
        Slip(
            "elements moved",
            Text(
                "The shape is right, but the elements have changed places. `view`, `reshape` and `as_strided` can give the right shape without keeping each element at its row and column.",
                "shape은 맞지만 원소의 자리가 바뀌었습니다. `view`, `reshape`, `as_strided`로 shape을 맞춘다고 해서 원소가 원래의 행과 열에 놓이지는 않습니다.",
            ),
            when=lambda a: (
                a.failure == "value"
                and sorted(a.got.flatten().tolist()) == sorted(a.expected.flatten().tolist())
            ),
            always=True,
        ),
        Slip(
            "needless copy",
            Text(
                "This `table` has the strides `(1, M)` already, so it needs no copy.",
                "이 `table`은 스트라이드가 이미 `(1, M)`이므로 복사할 필요가 없습니다.",
            ),
            when=lambda a: a.failure == "aliasing" and a.args[0].stride() == (1, len(a.args[0])),
        ),
        Slip(
            "not laid out by column",
            Text(
                "The result's strides are not `(1, M)`. This `table` needs a copy, made so that each column follows straight on from the one before. A view alone moves nothing.",
                "결과의 스트라이드가 `(1, M)`이 아닙니다. 이 `table`은 열이 빈틈없이 차례로 놓이도록 복사해야 합니다. 뷰만으로는 데이터가 옮겨지지 않습니다.",
            ),
            when=lambda a: a.failure == "aliasing",
        ),
    ],
)
def by_column(table):
    if table.stride() == (1, len(table)):
        return table
    return like(table, list(zip(*table.tolist(), strict=True))).t()


@checks.prediction(
    hints=[
        Text(
            "Find each result's shape first. Then ask whether it is a view.",
            "먼저 각 결과의 shape을 구하고, 그것이 뷰인지 따져 보세요.",
        ),
        Text(
            "A stride of 0 works for repeats of one number. Are the differences repeats?",
            "스트라이드 0은 같은 수가 되풀이될 때만 쓸 수 있습니다. 뺄셈의 결과도 같은 수의 되풀이인가요?",
        ),
    ],
    slips=[
        Slip(
            "expand copies",
            Text(
                "Which stride does `expand` give to the dimension that it stretches?",
                "`expand`로 늘린 차원의 스트라이드는 얼마였나요?",
            ),
            when=lambda a: a.got["stretched"] == 4_000_000,
        ),
    ],
)
def predict_broadcast_bytes():
    a, b = torch.zeros(100, 50), torch.zeros(200, 50)
    gaps = a[:, None] - b
    return {
        "stretched": tally(lambda: a[:, None].expand(100, 200, 50)).new_bytes,
        "gaps": tally(lambda: a[:, None] - b).new_bytes,
        "totals": tally(lambda: gaps.sum(dim=2)).new_bytes,
    }


def _distances_and_their_cost(answer, a, b):
    from autograder.checks.define import Objected, Text
    from mytorch.viz.cost.tally import tally

    result = answer(a, b)
    counted = tally(answer, torch.ones(120, 4), torch.zeros(100, 4))
    too_large = Text(
        "On the budget's inputs, it makes a storage of {n:,} bytes. None may be larger than the result's 48,000. Work on a part at a time.",
        "예산을 검사하는 입력에서 {n:,}바이트짜리 스토리지를 만듭니다. 결과의 크기인 48,000바이트를 넘으면 안 됩니다. 한 번에 일부씩만 계산하세요.",
    )
    too_many = Text(
        "On the budget's inputs, it runs {n:,} operations, and may run 100. Take fewer turns, and do more in each.",
        "예산을 검사하는 입력에서 연산을 {n:,}번 실행하는데, 100번까지만 허용됩니다. 반복 횟수를 줄이고 한 번에 더 많이 계산하세요.",
    )
    if counted.largest > 48_000:
        return Objected(result, too_large.fill(n=counted.largest))
    if counted.operations > 100:
        return Objected(result, too_many.fill(n=counted.operations))
    return result


def _distances(a, b, total=lambda gaps: sum(map(abs, gaps))):
    rows = [
        [total([p - q for p, q in zip(here, there, strict=True)]) for there in b.tolist()]
        for here in a.tolist()
    ]
    return like(a, rows)


def _two_sets(draw):
    width, dtype = draw.size(1, 5), draw.turn(FLOATS)
    return tuple(draw.tensor((draw.size(1, 7), width), dtype, low=-9, high=9) for _ in range(2))


@checks.function(
    inputs=_two_sets,
    examples=[
        (
            torch.tensor([[0.0, 0.0], [1.0, 5.0]]),
            torch.tensor([[1.0, 2.0], [3.0, 0.0], [1.0, 5.0]]),
        ),
        (torch.tensor([[1.0, 2.0, 3.0]]), torch.tensor([[2.0, 0.0, 7.0], [1.0, 1.0, 1.0]])),
        (torch.arange(6.0).view(1, 6), torch.arange(12.0).view(2, 6).flip(1)),
        # An answer that works on a part at a time needs several parts here, the last one short.
        (torch.arange(131.0).view(-1, 1), torch.tensor([[2.0], [50.0]])),
        (torch.tensor([[2.0], [50.0]]), torch.arange(131.0).view(-1, 1)),
    ],
    driver=_distances_and_their_cost,
    count=8,
    seconds=6,
    starter="""
        def city_distances(a, b):
            gaps = a[:, None] - b
            return gaps.abs().sum(dim=2)
    """,
    rules=[without("cdist", "tolist", "numpy", "__array__")],
    hints=[
        Text(
            "A loop over one dimension takes that dimension out of the temporary. Which of `N`, `M` and `D` gives the fewest turns?",
            "어느 한 차원을 반복문으로 돌면 임시 텐서에서 그 차원이 빠집니다. `N`, `M`, `D` 가운데 반복 횟수가 가장 적은 것은 무엇인가요?",
        ),
        Text(
            "One column of `a` against the same column of `b` broadcasts to an `(N, M)` table. Keep a running total of such tables, in the inputs' dtype.",
            "`a`의 한 열과 `b`의 같은 열을 브로드캐스팅하면 `(N, M)` 표가 나옵니다. 입력과 자료형이 같은 텐서에 이런 표를 차례로 더해 나가세요.",
        ),
    ],
    slips=[
        Slip("float32 by default", _OTHER_DTYPE, when=_made_float32),
        Slip(
            "no abs",
            Text(
                "Some gaps are negative, and cancel others. Take `abs()` of each before you add it.",
                "음수인 차이가 다른 차이와 상쇄됩니다. 더하기 전에 각각 `abs()`를 적용하세요.",
            ),
            gives=lambda a, b: _distances(a, b, sum),
            always=True,
        ),
        Slip(
            "abs after the sum",
            Text(
                "You took `abs()` of the sum, in which gaps have already cancelled. Take it of each gap.",
                "차이가 이미 상쇄된 합에 `abs()`를 적용했습니다. 차이 하나하나에 적용하세요.",
            ),
            gives=lambda a, b: _distances(a, b, lambda gaps: abs(sum(gaps))),
            always=True,
        ),
        Slip(
            "last coordinate only",
            Text(
                "That is the gap in the last coordinate alone. Each turn must add to the total, and not replace it.",
                "마지막 좌표의 차이만 남았습니다. 반복할 때마다 합계를 덮어쓰지 말고 더해 나가세요.",
            ),
            gives=lambda a, b: _distances(a, b, lambda gaps: abs(gaps[-1])),
            always=True,
        ),
        Slip(
            "parts misplaced",
            Text(
                "It works for a few points, but not for this many. If you take a part at a time, see that every part lands in its own place, the short last one too.",
                "점이 몇 개뿐일 때는 맞지만 이렇게 많으면 틀립니다. 일부씩 나누어 계산한다면, 크기가 작은 마지막 조각까지 모든 조각이 올바른 자리에 들어가는지 확인하세요.",
            ),
            when=lambda a: max(map(len, a.args)) > 100,
            always=True,
        ),
    ],
)
def city_distances(a, b):
    return _distances(a, b)
