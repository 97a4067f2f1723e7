import mytorch as torch
from autograder.checks.define import (
    ALL_DTYPES,
    INTEGERS,
    NO_LOOPS,
    ONE_INDEXING,
    Checks,
    Slip,
    Text,
    like,
)

checks = Checks()

_OUT_OF_RANGE = ("picked_index_range", "select_out_of_range")


@checks.prediction(
    hints=[
        Text(
            "Start from (3, 4), and ask what the index does to its own dimension.",
            "(3, 4)에서 출발해, 각 인덱스가 해당 차원을 어떻게 바꾸는지 생각해 보세요.",
        ),
        Text(
            "In the cell above, compare each list's length with the shape that came out.",
            "바로 위 셀에서 리스트의 길이와 결과의 shape을 비교해 보세요.",
        ),
    ],
    slips=[
        Slip(
            "list of one as an integer",
            Text(
                "A list of one item is still a list. Does it act like a longer list, or like an integer?",
                "항목이 하나여도 리스트는 리스트입니다. 더 긴 리스트처럼 동작할까요, 정수처럼 동작할까요?",
            ),
            when=lambda a: a.got["x[1]"] == a.got["x[[1]]"],
        ),
    ],
)
def predict_list_shapes():
    x = torch.zeros(3, 4)
    return {
        "x[1]": x[1].shape,
        "x[[1]]": x[[1]].shape,
        "x[:, [0, 0, 0, 3, 3]]": x[:, [0, 0, 0, 3, 3]].shape,
    }


@checks.function(
    inputs=lambda draw: (draw.tensor((draw.size(), draw.size(3)), ALL_DTYPES, distinct=True),),
    examples=[(torch.tensor([[1, 2, 3], [4, 5, 6]]),)],
    rules=[ONE_INDEXING],
    hints=[
        Text(
            "You want every row, and only some columns. Which index means 'all of this dimension'?",
            "행은 전부, 열은 일부만 필요합니다. '이 차원 전체'를 뜻하는 인덱스는 무엇이었나요?",
        ),
        Text(
            "The list goes in the second place inside the brackets, and may repeat a number.",
            "리스트는 대괄호 안의 두 번째 자리에 적습니다. 같은 번호를 여러 번 적어도 됩니다.",
        ),
    ],
    slips=[
        Slip(
            "rows for columns",
            Text(
                "A list in the first place picks rows. The columns are the second dimension.",
                "첫 번째 자리에 적은 리스트는 행을 고릅니다. 열은 두 번째 자리입니다.",
            ),
            when=lambda a: a.raised(*_OUT_OF_RANGE, dim=0),
        ),
        Slip(
            "list without brackets",
            Text(
                "Each comma starts the index of another dimension. The column numbers need square brackets of their own.",
                "쉼표를 찍을 때마다 다음 차원의 인덱스가 됩니다. 열 번호들은 대괄호로 한 번 더 묶으세요.",
            ),
            when=lambda a: a.raised("too_many_indices", count=5),
        ),
    ],
)
def shuffle_cols(x):
    return like(x, [[row[0], row[0], row[2], row[1]] for row in x.tolist()])


@checks.function(
    inputs=lambda draw: (draw.tensor(draw.shape(2), ALL_DTYPES, distinct=True),),
    examples=[(torch.tensor([[1, 2], [3, 4], [5, 6]]),)],
    rules=[ONE_INDEXING],
    hints=[
        Text(
            "Write out the index for 3 rows, then for 5. Where does the first number come from?",
            "행이 3개일 때와 5개일 때의 인덱스를 직접 적어 보세요. 첫 번째 수는 어디에서 오나요?",
        ),
        Text(
            "Count down with `torch.arange`. It stops before its end, and you need row 0 too.",
            "`torch.arange`로 거꾸로 세어 보세요. 끝값 직전에서 멈추는데, 0번 행도 포함해야 합니다.",
        ),
    ],
    slips=[
        Slip(
            "negative step",
            Text(
                "`::-1` reverses a list or a NumPy array, but a tensor's slice cannot step backwards. Index with the row numbers instead, from the last to the first.",
                "리스트나 NumPy 배열은 `::-1`로 뒤집을 수 있지만, 텐서의 슬라이스는 거꾸로 갈 수 없습니다. 마지막 행부터 첫 행까지 행 번호를 나열해서 인덱싱하세요.",
            ),
            when=lambda a: a.kind == "negative_step",
        ),
        Slip(
            "row 0 missed",
            Text(
                "Row 0 is missing. A range stops just before its end.",
                "0번 행이 빠졌습니다. 범위는 끝값 직전에서 멈춥니다.",
            ),
            when=lambda a: a.failure == "shape" and len(a.got) == len(a.expected) - 1,
        ),
        Slip(
            "started past the end",
            Text(
                "With `M` rows, the last one is row `M - 1`.",
                "행이 `M`개이면 마지막 행은 `M - 1`번입니다.",
            ),
            when=lambda a: a.raised(*_OUT_OF_RANGE, dim=0, index=len(a.args[0])),
            always=True,
        ),
    ],
)
def reverse_rows(x):
    return like(x, x.tolist()[::-1])


@checks.prediction(
    hints=[
        Text(
            "Try a smaller case in your head: what is `x[[0], [1]]`?",
            "더 간단한 경우부터 생각해 보세요. `x[[0], [1]]`은 무엇일까요?",
        ),
        Text(
            "Now add one number to each list. Does that add one point, or a whole row and a whole column? Only one of these could pick scattered points.",
            "이제 두 리스트에 수를 하나씩 더 넣어 보세요. 점이 하나 늘까요, 행과 열이 통째로 늘까요? 흩어진 점을 고를 수 있는 것은 둘 중 하나뿐입니다.",
        ),
    ],
    slips=[
        Slip(
            "two lists as a block",
            Text(
                "That would be the block where those rows and columns cross. Two slices do that, but two lists do not.",
                "두 행과 두 열이 만나는 블록을 적었습니다. 슬라이스 두 개는 블록을 고르지만 리스트 두 개는 그렇지 않습니다.",
            ),
            when=lambda a: a.got == ((11, 13), (31, 33)),
        ),
        Slip(
            "each list as a point",
            Text(
                "Each list belongs to one dimension: the first holds row numbers only.",
                "리스트 하나는 차원 하나를 맡습니다. 첫 번째 리스트에는 행 번호만 들어 있습니다.",
            ),
            when=lambda a: a.got == (12, 23),
        ),
    ],
)
def predict_two_lists():
    x = torch.tensor([[10, 11, 12, 13], [20, 21, 22, 23], [30, 31, 32, 33]])
    return x[[0, 2], [1, 3]].tolist()


@checks.function(
    inputs=lambda draw: (draw.tensor((draw.size(4), draw.size(3)), distinct=True),),
    examples=[(torch.arange(1, 13).view(4, 3),)],
    rules=[ONE_INDEXING],
    hints=[
        Text(
            "You need three points, so two lists of three numbers.",
            "점이 세 개이므로, 숫자 세 개짜리 리스트가 두 개 필요합니다.",
        ),
        Text(
            "Collect the three row numbers in one list, and the three column numbers in the other.",
            "행 번호 세 개를 한 리스트에, 열 번호 세 개를 다른 리스트에 모으세요.",
        ),
    ],
    slips=[
        Slip(
            "one list for each point",
            Text(
                "Write one list for each dimension, not one for each point: all the row numbers, then all the column numbers.",
                "리스트는 점마다 하나가 아니라 차원마다 하나씩 적습니다. 행 번호를 모은 리스트, 열 번호를 모은 리스트 순입니다.",
            ),
            when=lambda a: a.raised("too_many_indices", count=3),
        ),
        Slip(
            "lists swapped",
            Text(
                "The row numbers go in the first list, and the column numbers in the second.",
                "행 번호는 첫 번째 리스트에, 열 번호는 두 번째 리스트에 적습니다.",
            ),
            when=lambda a: a.raised(*_OUT_OF_RANGE, dim=1, index=3),
        ),
        Slip(
            "slice for a list",
            Text(
                "That is a block. Rows and columns are read in pairs only when both are lists in the same brackets.",
                "블록을 골랐습니다. 행과 열이 짝을 이루려면 대괄호 한 쌍 안에 둘 다 리스트로 적어야 합니다.",
            ),
            when=lambda a: (
                a.failure == "shape" and a.got.ndim == 2 and len(a.got) == 3 and a.got.shape[1] >= 3
            ),
        ),
    ],
)
def take_one_elem_per_col(x):
    rows = x.tolist()
    return like(x, [rows[1][0], rows[0][1], rows[3][2]])


def _square_and_vector(draw):
    n = draw.size()
    return draw.tensor((n, n), low=1), draw.tensor((n,), high=-1, distinct=True)


@checks.function(
    inputs=_square_and_vector,
    examples=[(torch.tensor([[1, 2], [3, 4]]), torch.tensor([8, 9]))],
    rules=[NO_LOOPS],
    memory="copy",
    hints=[
        Text("Make the copy first, then write into it.", "먼저 복사본을 만든 다음 거기에 쓰세요."),
        Text(
            "The points are (0, 0), (1, 1), (2, 2) and so on. What are the row list and the column list?",
            "바꿀 점은 (0, 0), (1, 1), (2, 2), ...입니다. 행 리스트와 열 리스트는 각각 무엇일까요?",
        ),
    ],
    slips=[
        Slip(
            "written to a copy",
            Text(
                "Nothing changed. `y[rows][columns] = ...` first reads a copy, and writes into that. Put both lists in one pair of brackets.",
                "바뀐 것이 없습니다. `y[rows][columns] = ...`는 먼저 복사본을 만들고 거기에 값을 씁니다. 두 리스트를 대괄호 한 쌍 안에 적으세요.",
            ),
            gives=lambda x, values: x,
        ),
    ],
)
def set_diagonal(x, values):
    rows = x.tolist()
    for i, value in enumerate(values.tolist()):
        rows[i][i] = value
    return like(x, rows)


@checks.function(
    inputs=lambda draw: ([draw.randint(0, draw.size(1, 9)) for _ in range(draw.size())],),
    examples=[([1, 3, 0],), ([0],), ([2, 2],)],
    rules=[NO_LOOPS],
    hints=[
        Text(
            "Start with zeros of the final shape.",
            "먼저 결과와 shape이 같고 0으로 채워진 텐서를 만드세요.",
        ),
        Text(
            "Each row gets one 1. Look again at how `scores` was read, one element from each row.",
            "행마다 1이 하나씩 들어갑니다. 앞에서 `scores`의 원소를 행마다 하나씩 읽은 방법을 다시 보세요.",
        ),
    ],
    slips=[
        Slip(
            "class 0 missed",
            Text(
                "Class 0 is a class too, and needs its 1 in column 0.",
                "0번도 클래스입니다. 0번 열에 1이 들어가야 합니다.",
            ),
            gives=lambda x: torch.tensor(
                [[float(0 != c == k) for k in range(max(x) + 1)] for c in x]
            ),
        ),
        Slip(
            "whole columns set",
            Text(
                "A slice with a list sets whole columns. To set one point in each row, use two lists.",
                "슬라이스와 리스트를 함께 쓰면 열 전체가 바뀝니다. 행마다 한 점만 바꾸려면 리스트 두 개를 쓰세요.",
            ),
            gives=lambda x: torch.tensor([[float(k in x) for k in range(max(x) + 1)] for _ in x]),
        ),
        Slip(
            "one column short",
            Text(
                "There is no column for the largest class. Classes count from 0.",
                "가장 큰 클래스가 들어갈 열이 없습니다. 클래스 번호는 0부터 셉니다.",
            ),
            when=lambda a: a.raised("index_empty_dimension", shape=(len(a.args[0]), 0)),
        ),
        Slip(
            "classes as rows",
            Text(
                "The class numbers were used as row numbers. They are the column list, and you need a row list before it.",
                "클래스 번호를 행 번호로 썼습니다. 클래스 번호는 열 리스트로 써야 하고, 그 앞에 행 리스트가 있어야 합니다.",
            ),
            when=lambda a: a.raised(*_OUT_OF_RANGE, dim=0, index=max(a.args[0])),
        ),
    ],
)
def make_one_hot(x):
    rows = [[float(column == label) for column in range(max(x) + 1)] for label in x]
    return torch.tensor(rows, dtype=torch.float32)


@checks.function(
    inputs=lambda draw: (
        draw.tensor(draw.shape(draw.turn((1, 2, 3, 4)), most=4), INTEGERS, low=-6, high=9),
    ),
    examples=[
        (torch.tensor([[-1, 2, 0], [0, 5, -3]]),),
        (torch.tensor([-4, 0]),),
        (torch.tensor([1, 1]),),
        (torch.tensor(3),),
    ],
    rules=[NO_LOOPS],
    hints=[
        Text(
            "Three steps: make a mask, pick with it, add up.",
            "마스크를 만들고, 그 마스크로 원소를 고른 다음, 고른 원소를 더하세요.",
        ),
        Text(
            "The result must be a Python number, not a 0-dimensional tensor.",
            "결과는 0차원 텐서가 아니라 파이썬 숫자여야 합니다.",
        ),
    ],
    slips=[
        Slip(
            "counted the mask",
            Text(
                "That is how many elements are positive. Add up the elements, not the mask.",
                "양수인 원소의 개수를 구했습니다. 마스크가 아니라 원소를 더하세요.",
            ),
            gives=lambda x: sum(value > 0 for value in x.flatten().tolist()),
        ),
        Slip(
            "built-in sum",
            Text(
                "Python's own `sum(t)` is a loop, and gives a plain 0 when nothing was picked. Use the method, `t.sum()`.",
                "파이썬 내장 함수 `sum(t)`는 반복문이고, 고른 원소가 없으면 텐서가 아닌 0을 반환합니다. 메소드 `t.sum()`을 쓰세요.",
            ),
            when=lambda a: "'int' object has no attribute 'item'" in a.error,
        ),
    ],
)
def sum_positive_entries(x):
    return sum(value for value in x.flatten().tolist() if value > 0)


@checks.prediction(
    hints=[
        Text(
            "Split the line in two: `temp = m[chosen]`, then `temp[:, 1] = 0`.",
            "`temp = m[chosen]`과 `temp[:, 1] = 0`, 두 줄로 나누어 생각해 보세요.",
        ),
        Text(
            "Could strides describe whatever rows a mask picks?",
            "마스크로 고른 행들을 언제나 스트라이드로 나타낼 수 있을까요?",
        ),
    ],
    slips=[
        Slip(
            "mask gives a view",
            Text(
                "That is what would happen if `m[chosen]` shared the storage of `m`. Does it?",
                "`m[chosen]`이 `m`과 스토리지를 공유한다면 그렇게 됩니다. 정말 공유할까요?",
            ),
            when=lambda a: a.got == ((1, 0), (3, 4), (5, 0)),
        ),
    ],
)
def predict_chained_write():
    m = torch.tensor([[1, 2], [3, 4], [5, 6]])
    m[torch.tensor([True, False, True])][:, 1] = 0
    return m.tolist()


@checks.function(
    inputs=lambda draw: (
        draw.tensor((draw.size(2), draw.size(2, 4)), low=1, high=6),
        draw.randint(1, 4),
    ),
    examples=[(torch.tensor([[0, 90], [3, 80], [2, 70]]), 2)],
    starter="""
        def zero_late_scores(records, limit):
            result = records.clone()
            late = result[:, 0] > limit
            result[late][:, 1] = 0
            return result
    """,
    rules=[NO_LOOPS],
    memory="copy",
    hints=[
        Text(
            "Which line reads a copy, and then writes into it?",
            "인덱싱으로 복사본을 만든 뒤 거기에 값을 쓰는 줄은 어디인가요?",
        ),
        Text(
            "Name the rows and the column in the same pair of brackets.",
            "행과 열을 대괄호 한 쌍 안에 함께 적으세요.",
        ),
    ],
    slips=[
        Slip(
            "write still lost",
            Text(
                "Nothing changed, so the zeros still go into a copy.",
                "바뀐 것이 없습니다. 0이 여전히 복사본에 쓰이고 있습니다.",
            ),
            gives=lambda records, limit: records,
        ),
        Slip(
            "whole rows zeroed",
            Text(
                "The whole row of each late student became 0. Only column 1 should.",
                "늦게 낸 학생의 행 전체가 0이 되었습니다. 1번 열만 바꿔야 합니다.",
            ),
            gives=lambda records, limit: records * (records[:, :1] <= limit),
        ),
    ],
)
def zero_late_scores(records, limit):
    rows = records.tolist()
    for row in rows:
        if row[0] > limit:
            row[1] = 0
    return like(records, rows)


@checks.prediction(
    hints=[
        Text(
            "`a[i] += 1` means `a[i] = a[i] + 1`. Work out the whole right side first.",
            "`a[i] += 1`은 `a[i] = a[i] + 1`과 같습니다. 오른쪽 식 전체를 먼저 계산해 보세요.",
        ),
        Text(
            "The right side has three elements. Where is each of them then stored?",
            "오른쪽 식의 원소는 세 개입니다. 각각 어디에 쓰일까요?",
        ),
    ],
    slips=[
        Slip(
            "repeats add twice",
            Text(
                "That is what a loop over the list would give. PyTorch reads all the positions first, and writes afterwards.",
                "리스트를 반복문으로 돌면 그렇게 됩니다. PyTorch는 모든 위치를 먼저 읽고, 그다음에 씁니다.",
            ),
            when=lambda a: a.got == (1, 0, 2, 0),
        ),
    ],
)
def predict_repeated_index():
    counts = torch.tensor([0, 0, 0, 0])
    counts[[2, 2, 0]] += 1
    return counts.tolist()


def _labels(draw):
    n = draw.size(2)
    return draw.tensor((draw.size(2, 12),), torch.int64, low=0, high=n - 1), n


@checks.function(
    inputs=_labels,
    examples=[(torch.tensor([2, 0, 2, 2]), 4)],
    starter="""
        def histogram(labels, n):
            counts = torch.zeros(n, dtype=torch.int64)
            counts[labels] += 1
            return counts
    """,
    rules=[NO_LOOPS],
    hints=[
        Text(
            "Which method, shown just above, adds once for every repeat?",
            "바로 위에서 본 메소드 중 겹치는 만큼 더해 주는 것은 무엇인가요?",
        ),
        Text(
            "It needs one amount for each label. Every amount is 1, and its dtype is that of `counts`.",
            "레이블마다 더할 값이 하나씩 필요합니다. 값은 모두 1이고, 자료형은 `counts`와 같아야 합니다.",
        ),
    ],
    slips=[
        Slip(
            "repeats counted once",
            Text(
                "A repeated label is still counted once.",
                "여러 번 나오는 레이블을 여전히 한 번만 세고 있습니다.",
            ),
            gives=lambda labels, n: torch.tensor([int(k in labels.tolist()) for k in range(n)]),
        ),
        Slip(
            "amounts do not fit",
            Text(
                "The amounts must be an `int64` tensor with a 1 for each label.",
                "더할 값은 레이블마다 1이 하나씩 든 `int64` 텐서여야 합니다.",
            ),
            when=lambda a: (
                a.raised(
                    "argument_not_tensor",
                    "mixed_dtypes",
                    "index_source_shape",
                    "index_source_scalar",
                )
                and a.fields["name"].startswith("index_add")
            ),
        ),
        Slip(
            "labels added up",
            Text(
                "You added up the labels themselves. To count, each label must add 1.",
                "레이블의 값을 더했습니다. 개수를 세려면 레이블마다 1을 더해야 합니다.",
            ),
            gives=lambda labels, n: torch.tensor([k * labels.tolist().count(k) for k in range(n)]),
        ),
        Slip(
            "underscore left out",
            Text(
                "Every count is still 0. Without its underscore, `index_add` returns a new tensor and leaves `counts` alone.",
                "개수가 모두 0 그대로입니다. 밑줄이 없는 `index_add`는 새 텐서를 반환할 뿐 `counts`를 바꾸지 않습니다.",
            ),
            gives=lambda labels, n: torch.zeros(n, dtype=torch.int64),
        ),
    ],
)
def histogram(labels, n):
    return torch.tensor([labels.tolist().count(label) for label in range(n)])
