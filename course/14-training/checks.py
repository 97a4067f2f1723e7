import math
from functools import partial

import numpy as np

import mytorch as torch
from autograder.checks.define import FLOATS, NO_LOOPS, Checks, Slip, Text, like, without

checks = Checks()


def _small(draw, *shape):
    return draw.tensor(shape, torch.float32, low=-1, high=1, distinct=True)


def _labels(draw, count, classes):
    return draw.tensor((count,), torch.int64, low=0, high=classes - 1)


def _softmax(row):
    powers = [math.exp(score - max(row)) for score in row]
    return [power / sum(powers) for power in powers]


def _cross_entropy(scores, labels):
    rows = zip(scores.tolist(), labels.tolist(), strict=True)
    return sum(-math.log(_softmax(row)[label]) for row, label in rows) / len(labels)


def _close(a, b):
    return math.isclose(a, b, rel_tol=1e-4, abs_tol=1e-4)


@checks.prediction(
    hints=[
        Text(
            "Keep two columns on paper, `w` and `w.grad`, and fill them in after every line.",
            "종이에 `w`와 `w.grad`를 나란히 적고, 한 줄 실행할 때마다 값을 고쳐 보세요.",
        ),
        Text(
            "Each `backward` finds the gradient 2. Has anything cleared the first one when the second arrives?",
            "`backward`가 구하는 기울기는 매번 2입니다. 두 번째 기울기를 구하기 전에 첫 번째 기울기를 지운 줄이 있나요?",
        ),
    ],
    slips=[
        Slip(
            "backward moves",
            Text(
                "`backward` only works out gradients. Which call changes the parameter?",
                "`backward`는 기울기를 구할 뿐입니다. 파라미터를 바꾸는 것은 어느 호출인가요?",
            ),
            when=lambda a: a.got["a"] != 10,
        ),
        Slip(
            "step clears",
            Text(
                "Look at the table again: does `step` clear the gradient? And does `backward` replace one, or add to it?",
                "표를 다시 보세요. `step`이 기울기를 지우나요? `backward`는 기울기를 덮어쓰나요, 더하나요?",
            ),
            when=lambda a: (a.got["b"], a.got["c"]) == (9, 8),
        ),
        Slip(
            "step without a gradient",
            Text(
                "`zero_grad` touches only `w.grad`. What does `step` do when there is no gradient?",
                "`zero_grad`는 `w.grad`만 건드립니다. 기울기가 없을 때 `step`은 무엇을 하나요?",
            ),
            when=lambda a: a.got["d"] != a.got["c"],
        ),
    ],
)
def predict_optimizer_steps():
    w = torch.tensor(10.0, requires_grad=True)
    optimizer, seen = torch.optim.SGD([w], lr=0.5), {}
    (2 * w).backward()
    seen["A"] = w.item()
    optimizer.step()
    seen["B"] = w.item()
    (2 * w).backward()
    optimizer.step()
    seen["C"] = w.item()
    optimizer.zero_grad()
    optimizer.step()
    return {**seen, "D": w.item()}


@checks.prediction(
    hints=[
        Text(
            "Deal 1,000 examples out in heaps of 300. How many heaps are there, and how large is the last?",
            "예제 1,000개를 300개씩 묶어 보세요. 몇 묶음이 나오고, 마지막 묶음에는 예제가 몇 개 들어가나요?",
        ),
        Text(
            "`image` is `x_train[0]`, and `x` comes from `torch.stack`. Which of those two operations needs a new storage?",
            "`image`는 `x_train[0]`이고 `x`는 `torch.stack`의 결과입니다. 둘 중 새 스토리지가 필요한 연산은 무엇인가요?",
        ),
    ],
    slips=[
        Slip(
            "leftovers dropped",
            Text(
                "300 does not divide 1,000. The examples that are left over still make a batch.",
                "1,000은 300으로 나누어떨어지지 않습니다. 남는 예제도 배치 하나가 됩니다.",
            ),
            when=lambda a: a.got["len(loader)"] == 3 or a.got["x.shape"] == (300, 64),
        ),
        Slip(
            "examples counted",
            Text(
                "`len(dataset)` counts the examples, but `len(loader)` counts the batches.",
                "`len(dataset)`은 예제의 개수이고, `len(loader)`는 배치의 개수입니다.",
            ),
            when=lambda a: a.got["len(loader)"] in (300, 1000),
        ),
        Slip(
            "batch as a slice",
            Text(
                "The batch has the values of a slice, but the loader does not slice. How does it put the items together?",
                "배치의 값은 슬라이스와 같지만 로더는 슬라이싱을 하지 않습니다. 꺼낸 항목들을 어떻게 합치나요?",
            ),
            when=lambda a: a.got["x"] == "view",
        ),
    ],
)
def predict_last_batch():
    x_train, y_train = torch.zeros(1000, 64), torch.zeros(1000, dtype=torch.int64)
    dataset = torch.utils.data.TensorDataset(x_train, y_train)
    loader = torch.utils.data.DataLoader(dataset, batch_size=300)
    *_, (x, y) = loader
    home = x_train.untyped_storage().data_ptr()
    memory = {
        name: "view" if tensor.untyped_storage().data_ptr() == home else "copy"
        for name, tensor in {"image": dataset[0][0], "x": x}.items()
    }
    return {"len(loader)": len(loader), "x.shape": x.shape, "y.shape": y.shape, **memory}


def _series_and_size(draw):
    size = draw.size(1, 4)
    return draw.tensor((size + draw.size(1, 4),), distinct=True), size


def _every_item(answer, series, size):
    dataset = answer(series, size)
    items = [dataset[i] for i in range(len(dataset))]
    return [tuple(item) if isinstance(item, list) else item for item in items]


@checks.function(
    inputs=_series_and_size,
    examples=[(torch.arange(10, 60, 10), 3), (torch.arange(10, 80, 10), 2)],
    driver=_every_item,
    memory="view",
    starter="""
        class NextValues(torch.utils.data.Dataset):
            def __init__(self, series, size):
                self.series, self.size = series, size

            def __len__(self):
                raise NotImplementedError()

            def __getitem__(self, i):
                raise NotImplementedError()
    """,
    hints=[
        Text(
            "Every reading is the answer of one item, except those that have fewer than `size` readings before them.",
            "앞에 값이 `size`개 이상 있는 원소는 모두 한 번씩 정답이 됩니다. 그렇지 못한 원소는 몇 개인가요?",
        ),
        Text(
            "A slice gives the window, and an integer index gives the next reading. A slice stops just before its end.",
            "윈도우는 슬라이스로, 다음 값은 정수 인덱스로 꺼냅니다. 슬라이스는 끝 위치 바로 앞에서 멈춥니다.",
        ),
    ],
    slips=[
        Slip(
            "past the end",
            Text(
                "An item reads past the end of `series`. Does `__len__` count a window that has no next reading? Is the next reading straight after the window?",
                "`series`의 끝을 넘어서 읽었습니다. `__len__`이 다음 값이 없는 윈도우까지 세고 있지 않나요? 다음 값은 윈도우 바로 뒤에서 꺼냈나요?",
            ),
            when=lambda a: a.error.startswith("IndexError"),
        ),
        Slip(
            "the notebook's series",
            Text(
                "These items come from the notebook's own `series`, in the cell above. Inside a method, the dataset's is `self.series`.",
                "위 셀에서 만든 전역 변수 `series`에서 항목을 꺼냈습니다. 메소드 안에서 데이터셋에 저장된 텐서를 쓰려면 `self.series`라고 적으세요.",
            ),
            gives=lambda series, size: NextValues(torch.arange(10, 80, 10), size),
        ),
        Slip(
            "last item missing",
            Text(
                "The dataset is one item short. The last reading is an answer too.",
                "항목이 하나 모자랍니다. 맨 마지막 값도 정답이 될 수 있습니다.",
            ),
            gives=lambda series, size: NextValues(series, size)[:-1],
        ),
        Slip(
            "answer inside the window",
            Text(
                "The second part is the window's own last reading, so a model could just copy it. Take the one after.",
                "항목의 두 번째 값으로 윈도우의 마지막 값을 반환했습니다. 이러면 모델이 정답을 베낄 수 있습니다. 그다음 값을 꺼내세요.",
            ),
            gives=lambda series, size: [(w, w[-1]) for w, _ in NextValues(series, size)],
        ),
        Slip(
            "number for a tensor",
            Text(
                "Leave the next reading as a 0-dimensional tensor, without `item()`.",
                "다음 값은 `item()`으로 꺼내지 말고 0차원 텐서 그대로 반환하세요.",
            ),
            when=lambda a: type(a.got[0][1]) in (int, float),
        ),
        Slip(
            "slice of one",
            Text(
                "A slice keeps its dimension. Take the next reading with an integer index.",
                "슬라이스는 차원을 남깁니다. 다음 값은 정수 인덱스로 꺼내세요.",
            ),
            when=lambda a: a.got[0][1].shape == (1,),
        ),
    ],
)
def NextValues(series, size):
    return [(window[:-1], window[-1]) for window in series.unfold(0, size + 1, 1)]


def _model_and_data(draw):
    batch_size, width, classes = draw.size(2, 4), draw.size(1, 3), draw.size(2, 4)
    count = batch_size * draw.size(1, 2) + draw.turn((1, 1, 0))
    W, x = _small(draw, classes, width), _small(draw, count, width)
    return W, x, _labels(draw, count, classes), batch_size, draw.choice((0.25, 0.5))


def _train_twice(answer, W, x, y, batch_size, lr):
    model = torch.nn.Linear(W.shape[1], W.shape[0], bias=False)
    model.load_state_dict({"weight": W})
    loader = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(x, y), batch_size)
    optimizer = torch.optim.SGD(model.parameters(), lr=lr)
    losses = [answer(model, loader, optimizer), answer(model, loader, optimizer)]
    losses = [float(loss) if isinstance(loss, np.floating) else loss for loss in losses]
    return {"losses": losses, "W": model.weight.detach()}


def _per_example(losses, sizes):
    return sum(loss * size for loss, size in zip(losses, sizes, strict=True)) / sum(sizes)


def _two_epochs(
    W, x, y, batch_size, lr, report=_per_example, cleared="batch", most_batches=None, summed=False
):
    reports, gradient = [], 0
    for _ in range(2):
        losses, sizes = [], []
        for start in range(0, len(x), batch_size)[:most_batches]:
            rows, labels = x[start : start + batch_size], y[start : start + batch_size]
            scores = rows @ W.T
            losses.append(_cross_entropy(scores, labels))
            sizes.append(len(labels))
            if cleared == "batch" or (cleared == "epoch" and start == 0):
                gradient = 0
            slope = scores.softmax(dim=1) - torch.eye(len(W))[labels]
            gradient = gradient + slope.T @ rows / (1 if summed else len(labels))
            W = W - lr * gradient
        reports.append(report(losses, sizes))
    return {"losses": reports, "W": W}


def _same_weights(attempt, **bug):
    return torch.allclose(attempt.got["W"], _two_epochs(*attempt.args, **bug)["W"], atol=1e-5)


@checks.function(
    inputs=_model_and_data,
    examples=[
        (
            torch.tensor([[1.0], [0.0]]),
            torch.tensor([[1.0], [2.0], [-1.0], [3.0]]),
            torch.tensor([0, 0, 1, 1]),
            3,
            0.5,
        )
    ],
    driver=_train_twice,
    hints=[
        Text(
            "Start with `for x, y in loader:`. All four jobs of a step go inside that loop, and the `return` after it.",
            "`for x, y in loader:`로 시작하세요. 한 스텝에 할 일 네 가지는 모두 반복문 안에, `return`은 반복문이 끝난 뒤에 씁니다.",
        ),
        Text(
            "A batch's loss is a mean. What turns it back into the total for that batch? Add up those totals, and count the examples.",
            "배치의 손실은 평균입니다. 무엇을 곱하면 그 배치의 합계가 되나요? 합계를 모두 더하면서 예제의 개수도 세어 두세요.",
        ),
    ],
    slips=[
        Slip(
            "loss not returned",
            Text(
                "The function returned None. It must return the mean loss.",
                "함수가 None을 반환했습니다. 평균 손실을 반환해야 합니다.",
            ),
            when=lambda a: a.got["losses"][0] is None,
        ),
        Slip(
            "loss as a tensor",
            Text(
                "Take each loss out with `item()`. A sum of loss tensors keeps every batch's graph in memory.",
                "손실은 `item()`으로 꺼내서 더하세요. 텐서째로 더하면 모든 배치의 연산 그래프가 메모리에 남습니다.",
            ),
            when=lambda a: torch.is_tensor(a.got["losses"][0]),
        ),
        Slip(
            "weights never move",
            Text(
                "The weights did not move. Call `backward()` and then `step()`, with no `zero_grad()` between them.",
                "가중치가 그대로입니다. `backward()` 다음에 `step()`을 호출하고, 그 사이에는 `zero_grad()`를 넣지 마세요.",
            ),
            when=lambda a: (
                torch.equal(a.got["W"], a.args[0]) and not torch.equal(a.expected["W"], a.args[0])
            ),
        ),
        Slip(
            "gradients pile up",
            Text(
                "Later steps still carry the earlier gradients. Call `zero_grad()` once for every batch.",
                "앞 배치의 기울기가 뒤의 스텝에 섞였습니다. `zero_grad()`는 배치마다 호출하세요.",
            ),
            when=lambda a: (
                not _same_weights(a)
                and (_same_weights(a, cleared="never") or _same_weights(a, cleared="epoch"))
            ),
        ),
        Slip(
            "first batch only",
            Text(
                "Only the first batch was used. Is the `return` inside the loop?",
                "첫 번째 배치만 학습했습니다. `return`이 반복문 안에 들어가 있지 않나요?",
            ),
            when=lambda a: not _same_weights(a) and _same_weights(a, most_batches=1),
        ),
        Slip(
            "step on the sum",
            Text(
                "You stepped on each batch's total loss, so the steps are too long. Call `backward()` on the mean, and use the total only for the report.",
                "배치 손실의 합계로 학습해서 스텝이 너무 커졌습니다. `backward()`는 평균에 대해 호출하고, 합계는 반환할 값을 구할 때만 쓰세요.",
            ),
            when=lambda a: not _same_weights(a) and _same_weights(a, summed=True),
        ),
        Slip(
            "mean of means",
            Text(
                "The training is right, but you averaged the batches, so an example in the short batch counts for more. Weight each loss by its batch's size.",
                "학습은 맞게 했지만 배치 단위로 평균을 내서, 작은 배치의 예제가 더 크게 반영되었습니다. 손실마다 그 배치의 크기를 곱해서 더하세요.",
            ),
            gives=partial(_two_epochs, report=lambda losses, _: sum(losses) / len(losses)),
        ),
        Slip(
            "wrong average",
            Text(
                "The training is right, but the reported loss is not. Each batch's loss is already a mean: multiply it by that batch's own size, and divide the total by the number of examples.",
                "학습은 맞게 했지만 반환한 손실이 다릅니다. 배치의 손실은 이미 평균입니다. 그 배치의 실제 크기를 곱해서 더한 뒤 전체 예제 수로 나누세요.",
            ),
            when=lambda a: a.failure == "value" and _same_weights(a),
            always=True,
        ),
    ],
)
def train_epoch(W, x, y, batch_size, lr):
    return _two_epochs(W, x, y, batch_size, lr)


def _loss_curve(draw):
    """A bumpy fall, in steps coarse enough for ties."""
    count = draw.size(2, 8) + draw.number // 2
    return [(draw.randint(1, 5) + (count - epoch) // 2) / 10 for epoch in range(count)]


def _stopped(losses, patience, ties=False, resets=True, rival=min):
    records = [
        epoch == 0 or loss < rival(losses[:epoch]) or (ties and loss == rival(losses[:epoch]))
        for epoch, loss in enumerate(losses)
    ]
    for last in range(len(losses)):
        watched = records[max(0, last + 1 - patience) if resets else 0 : last + 1]
        if watched.count(False) == patience:
            break
    return max(epoch for epoch in range(last + 1) if records[epoch]), last


_CURVE = [0.9, 0.5, 0.6, 0.4, 0.7, 0.4, 0.1]


@checks.function(
    inputs=lambda draw: (_loss_curve(draw), draw.turn((2, 1, 3))),
    examples=[
        *((_CURVE, patience) for patience in (1, 2, 3)),
        ([0.5], 1),
        ([2.5, 2.25, 2.5], 4),
        ([0.2, 0.9, 0.8, 0.7, 0.1], 3),
        # On this one, each of the slips below gives a different answer.
        ([1.1, 0.8, 1.0, 0.6, 1.0, 0.6, 0.8, 0.7, 0.8, 0.4, 0.5, 0.3, 0.3, 0.4], 3),
    ],
    hints=[
        Text(
            "Walk through the epochs with `enumerate`, and remember the epoch of the latest record.",
            "`enumerate`로 에포크를 차례로 돌면서 마지막 신기록이 몇 번 에포크였는지 기억해 두세요.",
        ),
        Text(
            "How long you have waited is the distance from that epoch to this one. Remember that the list may end before your patience does.",
            "기다린 횟수는 그 에포크와 지금 에포크의 차이입니다. `patience`만큼 기다리기 전에 리스트가 끝나는 경우도 잊지 마세요.",
        ),
    ],
    slips=[
        Slip(
            "no answer at the end",
            Text(
                "The function returned None. If the list ends before the patience runs out, it must still return `(best, last)`.",
                "함수가 None을 반환했습니다. `patience`만큼 기다리기 전에 리스트가 끝나도 `(best, last)`를 반환해야 합니다.",
            ),
            when=lambda a: a.failure == "type" and a.got is None,
        ),
        Slip(
            "loss for an epoch",
            Text(
                "`best` is the number of the epoch that set the record, not its loss.",
                "`best`는 손실 값이 아니라 신기록이 나온 에포크의 번호입니다.",
            ),
            when=lambda a: type(a.got[0]) is float and a.got[0] in a.args[0],
        ),
        Slip(
            "not a Python int",
            Text(
                "Both epochs must be Python ints. `np.argmin` and `argmin()` give types of their own: convert with `int(...)`.",
                "두 에포크 모두 파이썬 int여야 합니다. `np.argmin`이나 `argmin()`의 결과는 타입이 다르므로 `int(...)`로 바꾸세요.",
            ),
            when=lambda a: a.failure == "type" and type(a.got) is tuple,
        ),
        Slip(
            "tie as a record",
            Text(
                "A loss that only equals the record is no new record.",
                "지금까지의 최저 손실과 같기만 한 값은 신기록이 아닙니다.",
            ),
            gives=partial(_stopped, ties=True),
        ),
        Slip(
            "waits one more",
            Text(
                "You stop one epoch late. Stop as soon as the wait equals `patience`.",
                "한 에포크 늦게 멈췄습니다. 기다린 횟수가 `patience`와 같아지면 바로 멈추세요.",
            ),
            gives=lambda losses, patience: _stopped(losses, patience + 1),
        ),
        Slip(
            "wait never reset",
            Text(
                "Only epochs in a row count. A new record starts the wait again from 0.",
                "신기록 없이 연달아 지나간 에포크만 셉니다. 신기록이 나오면 기다린 횟수를 0으로 되돌리세요.",
            ),
            gives=partial(_stopped, resets=False),
        ),
        Slip(
            "compared with the previous",
            Text(
                "Compare each loss with the lowest so far, and not just with the one before it.",
                "바로 앞의 손실이 아니라 지금까지의 최저 손실과 비교하세요.",
            ),
            gives=partial(_stopped, rival=lambda earlier: earlier[-1]),
        ),
        Slip(
            "looks ahead",
            Text(
                "Your best epoch comes after the stop. In a live run you would never have seen it.",
                "멈춘 뒤의 에포크를 가장 좋은 에포크로 골랐습니다. 실제 학습에서는 볼 수 없는 값입니다.",
            ),
            when=lambda a: a.got[0] > a.got[1] == a.expected[1],
        ),
    ],
)
def early_stopping(losses, patience):
    return _stopped(losses, patience)


@checks.prediction(
    hints=[
        Text(
            "`-=` writes into the weight's storage. For each dict, ask whether anything made a new storage.",
            "`-=`는 가중치의 스토리지에 값을 씁니다. 딕셔너리마다 새 스토리지를 만드는 연산이 있었는지 따져 보세요.",
        ),
        Text(
            "`state_dict()` is instant, even for a model of many gigabytes. What does that tell you?",
            "`state_dict()`는 모델이 몇 기가바이트나 되어도 순식간에 끝납니다. 어떻게 그럴 수 있을까요?",
        ),
    ],
    slips=[
        Slip(
            "brackets kept",
            Text(
                "Each weight has just one element. Write that number alone, with no brackets.",
                "가중치의 원소는 하나뿐입니다. 대괄호 없이 그 수만 적으세요.",
            ),
            when=lambda a: any(isinstance(each, tuple) for each in a.got.values()),
        ),
        Slip(
            "state as a snapshot",
            Text(
                "`state_dict()` gathers the model's tensors under their names. Does gathering them copy their storage?",
                "`state_dict()`는 모델의 텐서를 이름별로 모아 줍니다. 모으기만 하는데 스토리지가 복사될까요?",
            ),
            when=lambda a: a.got["plain"] == 5,
        ),
        Slip(
            "dict copy as deep",
            Text(
                "That `copy()` is a method of the dict. Does a copy of a dict, or of a list, copy the things in it?",
                "이 `copy()`는 딕셔너리의 메소드입니다. 딕셔너리나 리스트를 복사하면 안에 든 객체까지 복사되나요?",
            ),
            when=lambda a: a.got["copied"] == 5,
        ),
        Slip(
            "detach as a copy",
            Text(
                "Recall lesson 11: sharing history and sharing memory are two things. Which does `detach()` end?",
                "11번 수업에서 보았듯이 기록을 공유하는 것과 메모리를 공유하는 것은 별개입니다. `detach()`가 끊는 것은 어느 쪽인가요?",
            ),
            when=lambda a: a.got["detached"] == 5,
        ),
    ],
)
def predict_kept_weights():
    layer = torch.nn.Linear(1, 1, bias=False)
    torch.nn.init.constant_(layer.weight, 5.0)
    kept = {
        "plain": layer.state_dict(),
        "copied": layer.state_dict().copy(),
        "detached": {name: t.detach() for name, t in layer.state_dict().items()},
        "cloned": {name: t.clone() for name, t in layer.state_dict().items()},
    }
    with torch.no_grad():
        layer.weight -= 2
    return {name: state["weight"].item() for name, state in kept.items()}


def _scripted_epochs(answer, losses):
    model, run = torch.nn.Linear(1, 1, bias=False), []
    torch.nn.init.zeros_(model.weight)

    def run_epoch(model):
        with torch.no_grad():
            model.weight += 1
        run.append(losses[min(len(run), len(losses) - 1)])
        return run[-1]

    answer(model, run_epoch, len(losses))
    return {"weight": model.weight.item(), "epochs run": len(run)}


def _ends_after(epoch, losses):
    return {"weight": epoch + 1.0, "epochs run": len(losses)}


@checks.function(
    inputs=lambda draw: (_loss_curve(draw),),
    examples=[([0.9, 0.5, 0.7],), ([2.5],), ([1.5, 2.5, 2.0],), ([0.9, 0.4, 0.6, 0.4, 0.8],)],
    driver=_scripted_epochs,
    starter="""
        def keep_best(model, run_epoch, epochs):
            best_loss, best_state = float("inf"), None
            for _ in range(epochs):
                loss = run_epoch(model)
                if loss < best_loss:
                    best_state = model.state_dict().copy()
            model.load_state_dict(best_state)
    """,
    hints=[
        Text(
            "Print `best_loss` and `best_state` at the end of every epoch. When should each change, and when does it?",
            "에포크가 끝날 때마다 `best_loss`와 `best_state`를 출력해 보세요. 각각 언제 바뀌어야 하고, 실제로는 언제 바뀌나요?",
        ),
        Text(
            "One bug is plain Python: the `if` is true too often. For the other, look at the diagram above.",
            "버그 하나는 텐서와 상관없습니다. `if`의 조건이 너무 자주 참이 됩니다. 다른 하나는 위의 그림을 보며 찾아보세요.",
        ),
    ],
    slips=[
        Slip(
            "tie to the later",
            Text(
                "When two epochs have the same loss, keep the earlier one.",
                "두 에포크의 손실이 같으면 앞선 에포크를 남기세요.",
            ),
            gives=lambda losses: _ends_after(
                len(losses) - 1 - losses[::-1].index(min(losses)), losses
            ),
        ),
        Slip(
            "still the last",
            Text(
                "The model still ends with the last epoch's weights. Does `best_loss` follow the record? Does `best_state` have storage of its own, and is it loaded into the caller's model?",
                "여전히 마지막 에포크의 가중치가 남습니다. 신기록이 나올 때 `best_loss`도 바뀌나요? `best_state`는 스토리지가 따로 있나요? 그 값을 인자로 받은 `model`에 다시 넣었나요?",
            ),
            gives=lambda losses: _ends_after(len(losses) - 1, losses),
        ),
        Slip(
            "dict cloned",
            Text(
                "A dict has no `clone`. Clone each tensor in it, or `import copy` and use `copy.deepcopy`.",
                "딕셔너리에는 `clone`이 없습니다. 안에 든 텐서를 하나씩 복사하거나, `import copy`를 한 뒤 `copy.deepcopy`를 쓰세요.",
            ),
            when=lambda a: a.raised("AttributeError") and "clone" in a.error,
        ),
    ],
)
def keep_best(losses):
    return _ends_after(losses.index(min(losses)), losses)


@checks.prediction(
    hints=[
        Text(
            "Of 1,000 ones, some are sure to survive. What does a survivor become, before it is multiplied by 3?",
            "1이 1,000개나 있으니 살아남는 값은 반드시 있습니다. 3을 곱하기 전에 그 값은 얼마인가요?",
        ),
        Text(
            "For each of `a`, `b` and `c`, ask two separate questions. Is `drop.training` true? Is autograd recording?",
            "`a`, `b`, `c`마다 두 가지를 따로 따져 보세요. `drop.training`이 참인가요? Autograd가 기록하고 있나요?",
        ),
    ],
    slips=[
        Slip(
            "survivors not scaled",
            Text(
                "Dropout does more than set values to 0. Look at what became of the 3 in the diagram.",
                "드롭아웃은 값을 0으로 만들기만 하는 것이 아닙니다. 그림에서 3이 어떻게 되었는지 보세요.",
            ),
            when=lambda a: a.got["a.max()"] == 3,
        ),
        Slip(
            "no_grad as eval",
            Text(
                "Dropout looks only at its `training` flag. Does `no_grad` change that flag?",
                "드롭아웃은 자신의 `training` 속성만 봅니다. `no_grad`가 이 속성을 바꾸나요?",
            ),
            when=lambda a: a.got["b.max()"] == 3,
        ),
        Slip(
            "eval as no_grad",
            Text(
                "`eval()` changes one flag of the module. Does autograd look at that flag?",
                "`eval()`은 모듈의 속성 하나를 바꿀 뿐입니다. Autograd가 그 속성을 볼까요?",
            ),
            when=lambda a: a.got["c.requires_grad"] is False,
        ),
    ],
)
def predict_two_switches():
    drop, x = torch.nn.Dropout(0.5), torch.ones(1000, requires_grad=True)
    a = 3 * drop(x)
    with torch.no_grad():
        b = 3 * drop(x)
    drop.eval()
    c = 3 * drop(x)
    return {
        "a.max()": a.max().item(),
        "b.max()": b.max().item(),
        "c.max()": c.max().item(),
        "b.requires_grad": b.requires_grad,
        "c.requires_grad": c.requires_grad,
    }


def _model_in_a_mode(draw):
    count, width, classes = draw.size(1, 4), draw.size(2, 3), draw.size(2, 4)
    W, x = _small(draw, classes, width), _small(draw, count, width)
    return W, x, _labels(draw, count, classes), draw.turn((True, False))


def _with_dropout(answer, W, x, y, training):
    model = torch.nn.Sequential(torch.nn.Dropout(0.5), torch.nn.Linear(*W.shape[::-1], bias=False))
    model[1].load_state_dict({"weight": W})
    model.train(training)
    modes = []
    model[0].register_forward_hook(lambda layer, inputs, output: modes.append(layer.training))
    loss = answer(model, x, y)
    return {
        "loss": loss,
        "dropout was on": any(modes),
        "model.training": model.training,
        "layers in that mode": all(layer.training == model.training for layer in model),
    }


_ONE_PIXEL = torch.tensor([[1.0], [0.0]]), torch.tensor([[3.0]]), torch.tensor([0])


@checks.function(
    inputs=_model_in_a_mode,
    examples=[(*_ONE_PIXEL, True), (*_ONE_PIXEL, False)],
    driver=_with_dropout,
    starter="""
        def validation_loss(model, x, y):
            with torch.no_grad():
                probabilities = model(x).softmax(dim=1)
                loss = F.cross_entropy(probabilities, y)
            model.train()
            return loss.item()
    """,
    hints=[
        Text(
            "One bug is in the loss, and you saw its curve in section 3. The other two are about the mode, before and after.",
            "버그 하나는 손실 계산에 있고, 3절에서 그 곡선을 보았습니다. 나머지 둘은 계산하기 전과 후의 모드에 있습니다.",
        ),
        Text(
            "`model.training` tells you the mode. Read it before you change it.",
            "지금의 모드는 `model.training`으로 알 수 있습니다. 모드를 바꾸기 전에 읽어 두세요.",
        ),
    ],
    slips=[
        Slip(
            "dropout on",
            Text(
                "Dropout was still on while the model ran. `no_grad` does not switch it off, and nor does setting the outer model's flag by hand.",
                "드롭아웃이 켜진 채로 모델을 실행했습니다. `no_grad`로는 꺼지지 않고, 바깥 모델의 속성만 직접 바꿔도 꺼지지 않습니다.",
            ),
            when=lambda a: a.got["dropout was on"],
        ),
        Slip(
            "loss as a tensor",
            Text(
                "Return the loss as a Python number, with `item()`.",
                "손실은 `item()`으로 꺼내서 파이썬 숫자로 반환하세요.",
            ),
            when=lambda a: torch.is_tensor(a.got["loss"]),
        ),
        Slip(
            "softmax twice",
            Text(
                "The loss is not right yet. What does `cross_entropy` expect to be given?",
                "손실이 아직 다릅니다. `cross_entropy`에는 무엇을 넘겨야 하나요?",
            ),
            when=lambda a: (
                not _close(a.got["loss"], a.expected["loss"])
                and _close(
                    a.got["loss"], _cross_entropy((a.args[1] @ a.args[0].T).softmax(1), a.args[2])
                )
            ),
        ),
        Slip(
            "left training",
            Text(
                "The model came in evaluation mode, and left in training mode. Note its mode before you change it.",
                "평가 모드로 받은 모델을 학습 모드로 돌려주었습니다. 모드를 바꾸기 전에 원래 모드를 기억해 두세요.",
            ),
            when=lambda a: a.got["model.training"] and not a.expected["model.training"],
        ),
        Slip(
            "left evaluating",
            Text(
                "The model came in training mode, and left in evaluation mode. The rest of its training would have no dropout.",
                "학습 모드로 받은 모델을 평가 모드로 돌려주었습니다. 이러면 남은 학습은 드롭아웃 없이 진행됩니다.",
            ),
            when=lambda a: a.expected["model.training"] and not a.got["model.training"],
        ),
        Slip(
            "flag set by hand",
            Text(
                "Assigning to `model.training` does not reach the layers inside. `train()` and `eval()` do.",
                "`model.training`에 직접 대입하면 안쪽 계층에는 전해지지 않습니다. `train()`이나 `eval()`을 쓰세요.",
            ),
            when=lambda a: not a.got["layers in that mode"],
        ),
    ],
)
def validation_loss(W, x, y, training):
    return {
        "loss": _cross_entropy(x @ W.T, y),
        "dropout was on": False,
        "model.training": training,
        "layers in that mode": True,
    }


@checks.prediction(
    hints=[
        Text(
            "Which mode is a new layer in? Find the mean and the standard deviation (`correction=0`) of each batch.",
            "새로 만든 계층은 어느 모드인가요? 배치마다 평균과 표준편차(`correction=0`)를 구해 보세요.",
        ),
        Text(
            "`running_mean` starts at 0. Move it a tenth of the way to the first batch's mean, and then a tenth of the way to the second's.",
            "`running_mean`은 0에서 시작합니다. 첫 배치의 평균 쪽으로 10분의 1, 이어서 두 번째 배치의 평균 쪽으로 10분의 1만큼 옮겨 보세요.",
        ),
    ],
    slips=[
        Slip(
            "same input, same output",
            Text(
                "Nobody called `eval()`, so each batch is standardized by itself. Is 10 above or below the mean of each?",
                "`eval()`을 호출하지 않았으므로 배치마다 따로 표준화합니다. 10은 각 배치의 평균보다 큰가요, 작은가요?",
            ),
            when=lambda a: a.got["a[0, 0]"] == a.got["b[0, 0]"],
        ),
        Slip(
            "no_grad freezes",
            Text(
                "`no_grad` stops only the recording of operations. Does moving `running_mean` need a gradient?",
                "`no_grad`는 연산의 기록만 멈춥니다. `running_mean`을 옮기는 데 기울기가 필요한가요?",
            ),
            when=lambda a: a.got["norm.running_mean[0]"] == 0,
        ),
        Slip(
            "moved too far",
            Text(
                "At each call, `running_mean` moves only a tenth of the way to the batch's mean.",
                "`running_mean`은 호출할 때마다 배치의 평균 쪽으로 10분의 1만큼만 움직입니다.",
            ),
            when=lambda a: a.got["norm.running_mean[0]"] in (10, 18, 20),
        ),
    ],
)
def predict_batch_mates():
    norm = torch.nn.BatchNorm1d(1)
    with torch.no_grad():
        a = norm(torch.tensor([[10.0], [-10.0]]))
        b = norm(torch.tensor([[10.0], [30.0]]))
    return {
        "a[0, 0]": round(a[0, 0].item()),
        "b[0, 0]": round(b[0, 0].item()),
        "norm.running_mean[0]": round(norm.running_mean[0].item()),
    }


def _parameters_and_gradients(draw):
    shapes = [draw.shape(draw.turn((1, 2, 1)), most=3) for _ in range(draw.size(1, 3))]
    gaps = draw.turn((0, 0, 0.3))

    def values(shape):
        return draw.tensor(shape, FLOATS, low=1, high=9)

    gradients = [
        [None if draw.random() < gaps else values(shape) for shape in shapes]
        for _ in range(draw.size(2, 4))
    ]
    start = [values(shape) for shape in shapes]
    return start, gradients, draw.choice((0.25, 0.5)), draw.choice((0.5, 0.9))


def _stepped_through(answer, start, gradients, lr, momentum):
    params = [each.clone().requires_grad_() for each in start]
    optimizer = answer(iter(params), lr, momentum)
    for step in gradients:
        optimizer.zero_grad()
        for p, gradient in zip(params, step, strict=True):
            if gradient is not None:
                (p * gradient).sum().backward()
        optimizer.step()
    return [p.detach() for p in params]


def _rolled(start, gradients, lr, momentum, coasts=False, share=1):
    """Each gradient moves its parameter in its own step, and ever less in each later one."""
    result = []
    for number, p in enumerate(start):
        own = [step[number] for step in gradients if coasts or step[number] is not None]
        for age, gradient in enumerate(reversed(own)):
            if gradient is not None:
                p = p - lr * share * gradient * sum(momentum**k for k in range(age + 1))
        result.append(p)
    return result


_TEN, _TWO = torch.tensor([10.0]), torch.tensor([2.0])


@checks.function(
    inputs=_parameters_and_gradients,
    examples=[
        ([_TEN], [[_TWO], [_TWO], [_TWO]], 0.5, 0.5),
        ([_TEN, _TEN], [[None, _TWO], [_TWO, None], [_TWO, _TWO]], 0.5, 0.5),
    ],
    driver=_stepped_through,
    rules=[without("SGD")],
    starter="""
        class Momentum:
            def __init__(self, params, lr, momentum):
                self.params, self.lr, self.momentum = list(params), lr, momentum

            def zero_grad(self):
                for p in self.params:
                    p.grad = None

            def step(self):
                raise NotImplementedError()
    """,
    hints=[
        Text(
            "The velocities must outlive `step`, so make them in `__init__`: a list with one tensor of zeros for each parameter.",
            "속도는 `step`이 끝난 뒤에도 남아 있어야 하므로 `__init__`에서 만드세요. 파라미터마다 0으로 채운 텐서를 하나씩 리스트에 담으면 됩니다.",
        ),
        Text(
            "In a loop, `v = ...` changes only the name `v`, and not the list. Write into the tensor, or into the list. The same goes for the parameter, under `no_grad`.",
            "반복문 안의 `v = ...`는 이름 `v`만 바꾸고 리스트는 바꾸지 않습니다. 텐서를 제자리에서 바꾸거나 새 텐서를 리스트에 다시 넣으세요. 파라미터도 `no_grad` 안에서 제자리 연산으로 바꿉니다.",
        ),
    ],
    slips=[
        Slip(
            "parameter rebound",
            Text(
                "The parameters did not move. `p = p - ...` makes a new tensor, which the model never sees. Or did you loop over `params` again in `__init__`? `list(params)` has used it up, so read `self.params`.",
                "파라미터가 그대로입니다. `p = p - ...`는 새 텐서를 만들 뿐, 모델의 텐서는 바꾸지 않습니다. 아니면 `__init__`에서 `params`를 다시 돌았나요? `list(params)`가 이미 다 꺼내 갔으므로 `self.params`를 쓰세요.",
            ),
            gives=lambda start, gradients, lr, momentum: start,
        ),
        Slip(
            "velocity forgotten",
            Text(
                "This is plain SGD: the velocity is 0 again at every step. Is the new velocity stored where the next step will find it?",
                "속도가 스텝마다 0으로 돌아가서 기본 SGD와 같아졌습니다. 새 속도를 다음 스텝에서 찾을 수 있는 곳에 저장했나요?",
            ),
            gives=lambda start, gradients, lr, momentum: _rolled(start, gradients, lr, 0),
        ),
        Slip(
            "gradient scaled down",
            Text(
                "The whole gradient is added to the velocity, with no factor `1 - momentum`.",
                "속도에는 기울기를 그대로 더합니다. `1 - momentum`은 곱하지 않습니다.",
            ),
            gives=lambda *args: _rolled(*args, share=1 - args[3]),
        ),
        Slip(
            "coasts without a gradient",
            Text(
                "A parameter with no gradient went on rolling. Skip it altogether: `None` is not a gradient of 0.",
                "기울기가 없는 파라미터가 계속 움직였습니다. `None`은 기울기 0과 다르므로 아예 건너뛰세요.",
            ),
            gives=partial(_rolled, coasts=True),
        ),
        Slip(
            "None not skipped",
            Text(
                "A parameter that the loss did not use has the `grad` None. Skip it.",
                "손실 계산에 쓰이지 않은 파라미터는 `grad`가 None입니다. 그런 파라미터는 건너뛰세요.",
            ),
            when=lambda a: (
                "NoneType" in a.error and any(g is None for step in a.args[1] for g in step)
            ),
        ),
    ],
)
def Momentum(start, gradients, lr, momentum):
    return _rolled(start, gradients, lr, momentum)


def _adam_state(draw):
    shape = draw.shape(draw.turn((1, 2, 1)), most=3)
    w, grad, mean = (draw.tensor(shape, FLOATS, low=-9, high=9) for _ in range(3))
    square = draw.tensor(shape, FLOATS, low=1, high=4) / 16
    return w, grad, mean, square, draw.size(2, 9), draw.choice((0.25, 0.5))


def _adam(w, grad, mean, square, t, lr, corrected=True, power=0.5, returns_corrected=False):
    rows = []
    for value, g, m, s in zip(
        *(x.flatten().tolist() for x in (w, grad, mean, square)), strict=True
    ):
        averages = m + 0.1 * (g - m), s + 0.001 * (g * g - s)
        m, s = (averages[0] / (1 - 0.9**t), averages[1] / (1 - 0.999**t)) if corrected else averages
        rows.append(
            (value - lr * m / (s**power + 1e-8), *((m, s) if returns_corrected else averages))
        )
    return tuple(like(w, column, w.shape) for column in zip(*rows, strict=True))


@checks.function(
    inputs=_adam_state,
    examples=[
        (torch.ones(1), _TEN, torch.zeros(1), torch.zeros(1), 1, 0.5),
        (torch.ones(3), torch.tensor([-4.0, 0.0, 1e-5]), torch.zeros(3), torch.zeros(3), 1, 0.5),
    ],
    rules=[NO_LOOPS, without("Adam", "AdamW")],
    hints=[
        Text(
            "Every line is elementwise. Update the two averages first, and use the new ones from there on.",
            "모든 줄이 원소별 연산입니다. 두 평균부터 갱신하고, 그 뒤로는 새 값을 쓰세요.",
        ),
        Text(
            "`m` and `s` serve this step only. Give them names of their own, so that you can still return `mean` and `square`.",
            "`m`과 `s`는 이번 스텝에만 씁니다. `mean`과 `square`를 반환해야 하므로 덮어쓰지 말고 다른 이름에 담으세요.",
        ),
    ],
    slips=[
        Slip(
            "not corrected",
            Text(
                "The step used `mean` and `square` as they are. Divide them first, to get `m` and `s`.",
                "`mean`과 `square`를 보정하지 않고 그대로 썼습니다. 먼저 나누어서 `m`과 `s`를 구하세요.",
            ),
            gives=partial(_adam, corrected=False),
        ),
        Slip(
            "corrected averages returned",
            Text(
                "`w` is right, but you returned `m` and `s`. The next step needs the averages from before the division.",
                "`w`는 맞지만 `m`과 `s`를 반환했습니다. 다음 스텝에는 나누기 전의 평균이 필요합니다.",
            ),
            gives=partial(_adam, returns_corrected=True),
        ),
        Slip(
            "no square root",
            Text(
                "`s` is an average of squares. Take its square root before you divide by it.",
                "`s`는 제곱의 평균입니다. `s`가 아니라 그 제곱근으로 나누세요.",
            ),
            gives=partial(_adam, power=1),
        ),
        Slip(
            "square root of one number",
            Text(
                "`math.sqrt` takes one number. For each element of a tensor, use `torch.sqrt`.",
                "`math.sqrt`는 수 하나만 받습니다. 텐서의 원소마다 제곱근을 구하려면 `torch.sqrt`를 쓰세요.",
            ),
            when=lambda a: a.raised("number_needs_one_element", asker="float()"),
        ),
        Slip(
            "small number misplaced",
            Text(
                "It goes wrong only where the gradient is 0 or tiny. Add the `1e-8`, after taking the square root.",
                "기울기가 0이거나 아주 작을 때만 틀립니다. `1e-8`은 제곱근을 구한 다음에 더하세요.",
            ),
            when=lambda a: (
                a.failure == "value"
                and a.args[1].abs().min() < 1e-3
                and a.args[3].max() == 0
                and _close(a.got[0][0].item(), a.expected[0][0].item())
            ),
        ),
    ],
)
def adam_step(w, grad, mean, square, t, lr):
    return _adam(w, grad, mean, square, t, lr)


def _batch_and_layer(draw):
    training, width = draw.turn((True, True, False)), draw.size(1, 4)
    x = draw.tensor((draw.size(1 + training, 5), width), FLOATS, low=-9, high=9, distinct=True)
    layer = [draw.tensor((width,), FLOATS, low=2, high=6) for _ in range(4)]
    return x, *layer, training


def _with_buffers(answer, x, weight, bias, running_mean, running_var, training):
    running_mean, running_var = running_mean.clone(), running_var.clone()
    result = answer(x, weight, bias, running_mean, running_var, training)
    return {"result": result, "running_mean": running_mean, "running_var": running_var}


def _normalized(
    x,
    weight,
    bias,
    running_mean,
    running_var,
    training,
    corrections=(0, 1),
    rate=0.1,
    spread=lambda var: math.sqrt(var + 1e-5),
):
    columns, means, variances = [], running_mean.tolist(), running_var.tolist()
    for d, column in enumerate(x.T.tolist()):
        mean, var = means[d], variances[d]
        if training:
            mean = sum(column) / len(column)
            squares = sum((value - mean) ** 2 for value in column)
            var, for_update = (squares / (len(column) - each) for each in corrections)
            means[d] = (1 - rate) * means[d] + rate * mean
            variances[d] = (1 - rate) * variances[d] + rate * for_update
        scale = weight[d].item() / spread(var)
        columns.append([(value - mean) * scale + bias[d].item() for value in column])
    return {
        "result": like(x, columns).T,
        "running_mean": like(x, means),
        "running_var": like(x, variances),
    }


_NEW_LAYER = _TWO, torch.tensor([5.0]), torch.zeros(1), torch.ones(1)


@checks.function(
    inputs=_batch_and_layer,
    examples=[
        (torch.tensor([[10.0], [30.0]]), *_NEW_LAYER, True),
        (torch.tensor([[10.0], [30.0]]), *_NEW_LAYER, False),
        (torch.tensor([[4.0], [4.0]]), *_NEW_LAYER, True),
        (torch.tensor([[-0.002], [0.002]]), *_NEW_LAYER, True),
    ],
    driver=_with_buffers,
    rules=[NO_LOOPS, without("batch_norm", "BatchNorm1d")],
    tolerance=1e-4,
    hints=[
        Text(
            "Let the `if` only choose `mean` and `var`, and update the buffers. The formula after it is the same in both modes, and broadcasts by itself.",
            "`if`에서는 `mean`과 `var`를 고르고 버퍼를 갱신하는 일만 하세요. 그 뒤의 식은 두 모드에서 같고, 저절로 브로드캐스팅됩니다.",
        ),
        Text(
            "A tenth of the way from `a` to `b` is `a + 0.1 * (b - a)`. The caller must see the change, so use `+=` or `copy_`.",
            "`a`에서 `b` 쪽으로 10분의 1만큼 간 값은 `a + 0.1 * (b - a)`입니다. 호출한 쪽에서도 바뀌어야 하므로 `+=`나 `copy_`를 쓰세요.",
        ),
    ],
    slips=[
        Slip(
            "result not returned",
            Text(
                "The function returned None. Does each mode reach a `return`?",
                "함수가 None을 반환했습니다. 두 모드 모두 `return`까지 실행되나요?",
            ),
            when=lambda a: a.got["result"] is None,
        ),
        Slip(
            "buffers rebound",
            Text(
                "The result is right, but the caller's buffers did not change. `running_mean = ...` only renames; write in place.",
                "결과는 맞지만 호출한 쪽의 버퍼가 그대로입니다. `running_mean = ...`은 이름만 옮겨 붙입니다. 제자리에서 바꾸세요.",
            ),
            gives=partial(_normalized, rate=0),
        ),
        Slip(
            "default variance",
            Text(
                "`var` divides by `N - 1` unless you pass `correction=0`. The result needs the one that divides by `N`.",
                "`var`는 `correction=0`을 주지 않으면 `N - 1`로 나눕니다. 결과를 구할 때는 `N`으로 나눈 분산을 써야 합니다.",
            ),
            gives=partial(_normalized, corrections=(1, 1)),
        ),
        Slip(
            "one variance for both",
            Text(
                "Only `running_var` is wrong. Its update takes the variance with `correction=1`.",
                "`running_var`만 다릅니다. 이 값을 갱신할 때는 `correction=1`로 구한 분산을 씁니다.",
            ),
            gives=partial(_normalized, corrections=(0, 0)),
        ),
        Slip(
            "shares swapped",
            Text(
                "The buffers moved nine tenths of the way. They keep 0.9 of the old value, and take 0.1 of the new.",
                "버퍼가 10분의 9만큼 움직였습니다. 예전 값에 0.9를, 배치의 값에 0.1을 곱해야 합니다.",
            ),
            gives=partial(_normalized, rate=0.9),
        ),
        Slip(
            "small number outside",
            Text(
                "It goes wrong only where a column hardly varies. Here the `1e-5` goes under the square root, unlike Adam's `1e-8`.",
                "열의 값이 거의 같을 때만 틀립니다. Adam의 `1e-8`과 달리 여기서는 `1e-5`를 제곱근 안에 더합니다.",
            ),
            gives=partial(_normalized, spread=lambda var: math.sqrt(var) + 1e-5),
        ),
        Slip(
            "mode ignored",
            Text(
                "When `training` is false, use the running statistics, and leave them as they are.",
                "`training`이 거짓이면 `running_mean`과 `running_var`로 계산하고, 두 값은 그대로 두세요.",
            ),
            when=lambda a: a.failure == "value" and not a.args[5],
            always=True,
        ),
        Slip(
            "buffers moved wrongly",
            Text(
                "The result is right, but a buffer is not. Each keeps 0.9 of its old value, and takes 0.1 of the batch's.",
                "결과는 맞지만 버퍼가 다릅니다. 예전 값에 0.9를, 배치의 값에 0.1을 곱해서 더해야 합니다.",
            ),
            when=lambda a: (
                a.failure == "value"
                and a.args[5]
                and torch.allclose(a.got["result"], a.expected["result"], atol=1e-4)
            ),
            always=True,
        ),
        Slip(
            "constant column",
            Text(
                "A column whose values are all equal has the variance 0. Add the `1e-5` under the square root.",
                "값이 모두 같은 열은 분산이 0입니다. 제곱근 안에 `1e-5`를 더하세요.",
            ),
            when=lambda a: a.got["result"].isnan().any() and a.args[0].unique().numel() == 1,
        ),
    ],
)
def normalize_batch(x, weight, bias, running_mean, running_var, training):
    return _normalized(x, weight, bias, running_mean, running_var, training)
