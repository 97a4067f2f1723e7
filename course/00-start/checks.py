import mytorch as torch
from autograder.checks.define import Checks, Slip, Text, like

checks = Checks()

_PLAIN_DTYPES = (torch.int64, torch.float32)


@checks.prediction(
    hints=[
        Text(
            "Write out the lines that Python runs, one for each press of Shift+Enter.",
            "Shift+Enter를 누를 때마다 실행되는 줄을 차례로 적어 보세요.",
        ),
        Text(
            "When the second cell starts its second run, what does `score` hold?",
            "두 번째 셀을 다시 실행하기 직전에 `score`에는 얼마가 들어 있나요?",
        ),
    ],
    slips=[
        Slip(
            "each cell counted once",
            Text(
                "That is the value after each cell has run once. Does anything set `score` back before the next run?",
                "두 셀을 한 번씩 실행했을 때의 값입니다. 한 번 더 실행하기 전에 `score`를 되돌리는 코드가 있나요?",
            ),
            when=lambda a: a.got == 15,
        ),
    ],
)
def predict_run_order():
    score = 5
    score = score + 10
    score = score + 10
    return score


@checks.function(
    inputs=lambda draw: (
        draw.tensor(draw.shape(draw.turn([1, 2]), 3), _PLAIN_DTYPES, layouts=["contiguous"]),
    ),
    examples=[(torch.tensor([1, 2, 5]),)],
    memory="copy",
    hints=[
        Text(
            "`x + 1` added 1 to every number of the tensor, with no loop.",
            "앞에서 `x + 1`은 반복문 없이 텐서의 모든 원소에 1을 더했습니다.",
        ),
        Text(
            "Python's other arithmetic operators work on a tensor in the same way.",
            "파이썬의 다른 산술 연산자도 텐서에 똑같이 쓸 수 있습니다.",
        ),
    ],
    slips=[
        Slip(
            "added three",
            Text(
                "This adds 3 to each number. The task asks for three times each number.",
                "원소마다 3을 더했습니다. 문제에서 요구한 것은 세 배입니다.",
            ),
            gives=lambda x: x + 3,
        ),
        Slip(
            "changed in place",
            Text(
                "An operator such as `*=` changes the tensor that you were given. Return a new one instead.",
                "`*=` 같은 연산자는 입력으로 받은 텐서 자체를 바꿉니다. 새 텐서를 만들어 반환하세요.",
            ),
            when=lambda a: a.failure == "mutated",
        ),
    ],
)
def triple(x):
    return like(x, [value * 3 for value in x.flatten().tolist()], x.shape)


@checks.function(
    inputs=lambda draw: (
        draw.tensor(
            (draw.turn([3, 4, 1, 5, 2]), draw.size(2)),
            _PLAIN_DTYPES,
            distinct=True,
            layouts=["contiguous"],
        ),
    ),
    examples=[(torch.tensor([[1, 2, 3], [4, 5, 6]]),)],
    starter="""
        def last_row(x):
            return x[1]
    """,
    hints=[
        Text(
            "Row 1 is the last row only when there are exactly two rows.",
            "1번 행이 마지막 행인 것은 행이 딱 두 개일 때뿐입니다.",
        ),
        Text(
            "How do you get the last item of a Python list of any length? That works on a tensor too.",
            "길이를 모르는 파이썬 리스트에서 마지막 항목을 어떻게 꺼내나요? 텐서에서도 같은 방법이 통합니다.",
        ),
    ],
    slips=[
        Slip(
            "past the end",
            Text(
                "This input has no row with that number. Rows count from 0, and their number differs from input to input.",
                "이 입력에는 그 번호의 행이 없습니다. 행 번호는 0부터 세고, 행의 개수는 입력마다 다릅니다.",
            ),
            when=lambda a: a.error.startswith("IndexError"),
        ),
    ],
)
def last_row(x):
    return like(x, x.tolist()[-1])
