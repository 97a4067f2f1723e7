import numpy as np

import mytorch as torch
from autograder.checks.define import (
    FLOATS,
    Checks,
    Slip,
    Text,
    like,
    plain_python,
    without,
)

checks = Checks()

# Strides come in lesson 02, so every input here is contiguous.
_PLAIN = "contiguous"

_INPUT_WRITTEN = Slip(
    "wrote to the input",
    Text(
        "`y = x` only gives the same tensor a second name. `x[0] = 1` and `x += 1` write into the caller's tensor, so put your result in a new one.",
        "`y = x`는 같은 텐서에 이름을 하나 더 붙일 뿐입니다. `x[0] = 1`이나 `x += 1`은 넘겨받은 텐서를 직접 바꾸므로, 결과는 새 텐서에 담으세요.",
    ),
    when=lambda a: a.failure == "mutated",
)


@checks.prediction(
    hints=[
        Text(
            "Count the opening brackets before the first number. That is the number of dimensions.",
            "첫 번째 숫자 앞에 여는 대괄호가 몇 개인지 세어 보세요. 그것이 차원 수입니다.",
        ),
        Text(
            "The first size is `len` of the whole list. The next is `len` of its first item, if that is a list too.",
            "첫 번째 크기는 리스트 전체의 `len`입니다. 첫 항목도 리스트라면 그 `len`이 다음 크기입니다.",
        ),
    ],
    slips=[
        Slip(
            "vector as a matrix",
            Text(
                "`[4, 5, 6]` and `[[4, 5, 6]]` do not have the same shape. Count their levels of brackets.",
                "`[4, 5, 6]`과 `[[4, 5, 6]]`은 shape이 다릅니다. 대괄호가 몇 겹인지 세어 보세요.",
            ),
            when=lambda a: a.got["[4, 5, 6]"] == a.got["[[4, 5, 6]]"],
        ),
        Slip(
            "number as a vector",
            Text(
                "A shape with one size belongs to a list, such as `[4]`. How many levels of brackets does `4` have?",
                "shape에 크기가 하나 있으려면 `[4]`처럼 리스트여야 합니다. `4`에는 대괄호가 몇 겹 있나요?",
            ),
            when=lambda a: a.got["4"] in (0, 1, 4, (0,), (1,), (4,)),
        ),
        Slip(
            "inner size first",
            Text(
                "The sizes go from the outside in. How many items does the outermost list have?",
                "크기는 바깥쪽 대괄호부터 차례로 적습니다. 가장 바깥 리스트에는 항목이 몇 개 있나요?",
            ),
            when=lambda a: a.got["[[4, 5, 6]]"] == (3, 1) or a.got["[[4], [5], [6]]"] == (1, 3),
        ),
    ],
)
def predict_nested_shapes():
    lists = ([4, 5, 6], [[4, 5, 6]], [[4], [5], [6]], 4)
    return {str(data): torch.tensor(data).shape for data in lists}


@checks.prediction(
    hints=[
        Text(
            "The result is `uint8` too. Which of the three sums does not fit?",
            "결과도 `uint8`입니다. 100을 더한 세 값 중 범위를 벗어나는 것은 무엇인가요?",
        ),
        Text(
            "A counter with three wheels goes 998, 999, 000, 001. This one has 256 positions.",
            "세 자리 번호표는 998, 999 다음에 000, 001로 넘어갑니다. `uint8`에는 번호가 256개 있습니다.",
        ),
    ],
    slips=[
        Slip(
            "dtype grows",
            Text(
                "Python's ints would give that. This result is still `uint8`: look up its range in the table.",
                "파이썬의 정수라면 그렇게 됩니다. 하지만 이 결과는 여전히 `uint8`입니다. 표에서 범위를 확인해 보세요.",
            ),
            when=lambda a: a.got == (150, 250, 300),
        ),
        Slip(
            "stops at 255",
            Text(
                "A photo editor would stop at white. PyTorch does not stop, and keeps counting. What could come after 255?",
                "사진 편집기라면 흰색에서 멈추겠지만, PyTorch는 멈추지 않고 계속 셉니다. 255 다음에는 무엇이 올 수 있을까요?",
            ),
            when=lambda a: a.got == (150, 250, 255),
        ),
        Slip(
            "255 values",
            Text(
                "The right idea. But how many different values are there from 0 to 255?",
                "방향은 맞습니다. 그런데 0부터 255까지 값은 모두 몇 개인가요?",
            ),
            when=lambda a: a.got == (150, 250, 45),
        ),
    ],
)
def predict_bright_pixels():
    return (torch.tensor([50, 150, 200], dtype=torch.uint8) + 100).tolist()


def _two_images(draw):
    shape = draw.shape(draw.turn((1, 2, 3)), least=2, most=3)
    return tuple(draw.tensor(shape, torch.uint8, high=255, layouts=_PLAIN) for _ in range(2))


def _pixels(*values):
    return torch.tensor(values, dtype=torch.uint8)


@checks.function(
    inputs=_two_images,
    examples=[
        (_pixels(10, 200, 255), _pixels(21, 100, 255)),
        (_pixels(1, 0, 255), _pixels(2, 255, 1)),
    ],
    starter="""
        def blend_images(a, b):
            total = a + b
            return total // 2
    """,
    hints=[
        Text(
            "Follow 200 and 100 through the function. The average fits in `uint8`, but does everything on the way?",
            "200과 100을 넣고 한 줄씩 따라가 보세요. 평균은 `uint8`에 들어가지만, 중간 결과도 그럴까요?",
        ),
        Text(
            "Calculate in a dtype with more room, and come back to `uint8` at the very end.",
            "더 넉넉한 자료형으로 계산하고, 맨 마지막에 `uint8`로 되돌리세요.",
        ),
    ],
    slips=[
        Slip(
            "still overflows",
            Text(
                "The sum still overflows. Converting it afterwards is too late, and `to` has no effect unless you use what it returns.",
                "합에서 여전히 오버플로가 납니다. 더한 뒤에 변환하면 이미 늦습니다. 또 `to`는 반환값을 받아 써야 효과가 있습니다.",
            ),
            gives=lambda a, b: (a + b) // 2,
        ),
        Slip(
            "halved first",
            Text(
                "Halving each image first rounds down twice: 255 and 255 give 254.",
                "각각을 먼저 반으로 나누면 내림이 두 번 일어납니다. 255와 255의 평균이 254가 됩니다.",
            ),
            gives=lambda a, b: a // 2 + b // 2,
        ),
        Slip(
            "not converted back",
            Text(
                "The result should be an image again. Convert it back to `uint8` at the end.",
                "결과도 이미지여야 합니다. 마지막에 `uint8`로 되돌리세요.",
            ),
            when=lambda a: a.failure == "dtype",
        ),
    ],
)
def blend_images(a, b):
    pairs = zip(a.flatten().tolist(), b.flatten().tolist(), strict=True)
    return like(a, [(p + q) // 2 for p, q in pairs], a.shape)


def _image_and_position(draw):
    rows, columns = draw.shape(2, most=4)
    dtypes = (torch.int64, torch.uint8, torch.float32, torch.float64, torch.int32)
    image = draw.tensor((rows, columns), dtypes, low=1, distinct=True, layouts=_PLAIN)
    return image, draw.randrange(rows), draw.randrange(columns)


@checks.function(
    inputs=_image_and_position,
    examples=[(torch.tensor([[11, 12, 13], [21, 22, 23]]), 1, 2)],
    hints=[
        Text(
            "Do not erase the other pixels. Start from a tensor that is all zeros.",
            "나머지 픽셀을 지우려 하지 말고, 전부 0인 텐서에서 시작하세요.",
        ),
        Text(
            "One function above takes both the shape and the dtype from a tensor. Then write one element, as section 1 did.",
            "shape과 자료형을 한꺼번에 가져오는 함수가 위에 있습니다. 그다음 1절에서처럼 원소 하나에 값을 쓰세요.",
        ),
    ],
    slips=[
        _INPUT_WRITTEN,
        Slip(
            "only the pixel",
            Text(
                "That is the one element alone. Return a whole matrix, with zeros round it.",
                "원소 하나만 반환했습니다. 나머지 위치를 0으로 채운 행렬 전체를 반환하세요.",
            ),
            when=lambda a: isinstance(a.got, int | float) or a.got.ndim == 0,
        ),
        Slip(
            "dtype not taken",
            Text(
                "The new tensor needs the dtype of `image`, whichever that is. Left alone, `torch.zeros` makes `float32`.",
                "새 텐서의 자료형은 언제나 `image`를 따라야 합니다. `torch.zeros`는 따로 정하지 않으면 `float32`를 만듭니다.",
            ),
            when=lambda a: a.failure == "dtype",
        ),
    ],
)
def keep_one_pixel(image, row, column):
    rows = [
        [value if (i, j) == (row, column) else 0 for j, value in enumerate(values)]
        for i, values in enumerate(image.tolist())
    ]
    return like(image, rows)


def _range_ends(draw):
    first, step = draw.randint(-9, 9), draw.turn((1, -1, 2, -2, 3, -4))
    distance = draw.randint(2, 11)
    return first, first + (distance if step > 0 else -distance), step


@checks.function(
    inputs=_range_ends,
    examples=[(2, 8, 3), (2, 9, 3), (5, 1, -2), (4, 4, 1), (4, 4, -1), (2, 7, 3), (5, 2, -2)],
    hints=[
        Text(
            "`arange` leaves out its end. What is the nearest end that lets `last` in, and nothing beyond it?",
            "`arange`는 끝값을 빼고 셉니다. `last`까지만 들어오게 하려면 끝값을 얼마로 잡아야 할까요?",
        ),
        Text(
            "Work out the end by hand for `2, 8, 3` and for `5, 1, -2`. It depends on the sign of `step`.",
            "`2, 8, 3`과 `5, 1, -2`의 끝값을 손으로 구해 보세요. `step`의 부호에 따라 달라집니다.",
        ),
    ],
    slips=[
        Slip(
            "last left out",
            Text(
                "`last` is missing. `arange` stops before its end.",
                "`last`가 빠졌습니다. `arange`는 끝값 직전에서 멈춥니다.",
            ),
            when=lambda a: a.args[2] > 0 and len(a.got) < len(a.expected),
        ),
        Slip(
            "went past last",
            Text(
                "It goes past `last`. When no step lands on `last`, moving the end that far lets in one number too many.",
                "`last`를 지나쳤습니다. 끝값을 너무 멀리 잡으면, `last`에 정확히 닿지 않는 경우에 숫자가 하나 더 들어옵니다.",
            ),
            when=lambda a: len(a.got) > len(a.expected),
        ),
        Slip(
            "counting down",
            Text(
                "Here `step` is negative. When you count down, on which side of `last` must the end be?",
                "이 입력은 `step`이 음수입니다. 거꾸로 셀 때는 끝값이 `last`의 어느 쪽에 있어야 할까요?",
            ),
            when=lambda a: (
                a.args[2] < 0 and (a.failure == "shape" or a.kind == "arange_unreachable")
            ),
        ),
    ],
)
def inclusive_range(first, last, step):
    return torch.tensor([first + k * step for k in range((last - first) // step + 1)])


def _data_std_and_seed(draw):
    # From 16 elements on, float32 and float64 draw different numbers, and either is a right answer.
    shape = draw.turn(((draw.size(2),), draw.shape(2, most=3), (2, draw.size(1, 3), 2)))
    x = draw.tensor(shape, FLOATS, layouts=_PLAIN)
    return x, draw.choice((0.25, 0.5, 2.0)), draw.randint(1, 99)


def _disturbed(x, seed, noise):
    torch.manual_seed(seed)
    return x + noise()


@checks.function(
    inputs=_data_std_and_seed,
    examples=[(torch.tensor([1.0, 2.0, 3.0]), 0.5, 0)],
    tolerance=1e-4,
    hints=[
        Text(
            "Three steps, in this order: set the seed, draw the noise, add it.",
            "시드 정하기, 잡음 뽑기, 더하기의 순서로 하세요.",
        ),
        Text(
            "The noise needs the shape of `x`. Of the functions above, which one takes a standard deviation?",
            "잡음의 shape은 `x`와 같아야 합니다. 위에서 본 함수 중 표준 편차를 인자로 받는 것은 무엇인가요?",
        ),
    ],
    slips=[
        _INPUT_WRITTEN,
        Slip(
            "seed not used",
            Text(
                "The noise does not depend on `seed`. Pass it to `torch.manual_seed` before you draw.",
                "잡음이 `seed`와 상관없이 뽑히고 있습니다. 뽑기 전에 `torch.manual_seed`에 `seed`를 넘기세요.",
            ),
            gives=lambda x, std, seed: _disturbed(x, 0, lambda: std * torch.randn_like(x)),
        ),
        Slip(
            "even noise",
            Text(
                "`rand` is spread evenly from 0 to 1, so it is never negative. This needs a normal distribution.",
                "`rand`는 0과 1 사이에서 고르게 뽑으므로 음수가 나오지 않습니다. 여기서는 정규 분포가 필요합니다.",
            ),
            gives=lambda x, std, seed: _disturbed(x, seed, lambda: std * torch.rand_like(x)),
        ),
        Slip(
            "std not used",
            Text(
                "This noise has a standard deviation of 1, whatever `std` is.",
                "`std`가 얼마이든 잡음의 표준 편차가 1입니다.",
            ),
            gives=lambda x, std, seed: _disturbed(x, seed, lambda: torch.randn_like(x)),
        ),
        Slip(
            "one random number",
            Text(
                "Every element got the same noise. Draw as many numbers as `x` has, in its shape.",
                "모든 원소에 같은 잡음을 더했습니다. 난수를 `x`와 같은 shape으로 뽑으세요.",
            ),
            gives=lambda x, std, seed: _disturbed(x, seed, lambda: std * torch.randn(1)),
        ),
    ],
)
def add_noise(x, std, seed):
    return _disturbed(x, seed, lambda: torch.normal(0.0, std, x.shape))


@checks.prediction(
    hints=[
        Text(
            "For each tensor, ask: did it get a strip of its own, or does it read the strip of `a`?",
            "텐서마다 따져 보세요. 띠를 새로 받았을까요, `a`의 띠를 그대로 읽을까요?",
        ),
        Text(
            "`torch.tensor` treats an array as it treats a list. Why might there be a second function, just for arrays?",
            "`torch.tensor`는 배열도 리스트와 똑같이 다룹니다. 그렇다면 배열 전용 함수는 왜 따로 있을까요?",
        ),
    ],
    slips=[
        Slip(
            "tensor and from_numpy alike",
            Text(
                "That would be so if the two functions did the same thing. They print alike, but printing does not show where the numbers are kept.",
                "두 함수가 같은 일을 한다면 그렇게 됩니다. 출력은 같았지만, 숫자가 어디에 들어 있는지는 출력에 나오지 않습니다.",
            ),
            when=lambda a: a.got["first"] == a.got["second"],
        ),
        Slip(
            "the other way round",
            Text(
                "They do differ. `torch.tensor` also takes lists, which have no strip that it could read. What must it do with its data?",
                "둘이 다른 것은 맞습니다. `torch.tensor`는 리스트도 받는데, 리스트에는 함께 읽을 띠가 없습니다. 그렇다면 받은 데이터를 어떻게 처리할까요?",
            ),
            when=lambda a: a.got == {"first": (99, 20, 30), "second": (10, 20, 30)},
        ),
    ],
)
def predict_numpy_write():
    a = np.array([10, 20, 30])
    first, second = torch.tensor(a), torch.from_numpy(a)
    a[0] = 99
    return {"first": first.tolist(), "second": second.tolist()}


def _scenes(draw):
    shape = (draw.size(1, 4), *draw.shape(draw.turn((1, 2)), least=2, most=3))
    dtypes = (torch.uint8, torch.float32, torch.int64)
    return (list(draw.tensor(shape, dtypes, distinct=True, layouts=_PLAIN).numpy()),)


def _with_camera(answer, scenes):
    waiting, only_array = list(scenes), np.zeros_like(scenes[0])

    def read_camera():
        if not waiting:
            raise RuntimeError("read_camera() was called more than count times")
        only_array[...] = waiting.pop(0)
        return only_array

    return answer(read_camera, len(scenes))


@checks.function(
    inputs=_scenes,
    examples=[([np.array([1, 2]), np.array([3, 4]), np.array([5, 6])],)],
    driver=_with_camera,
    starter="""
        def record_frames(read_camera, count):
            frames = []
            for _ in range(count):
                frames.append(torch.from_numpy(read_camera()))
            return frames
    """,
    hints=[
        Text(
            "Sketch the diagram after three frames. How many grids are there, and how many strips?",
            "프레임 세 장을 저장한 뒤의 그림을 그려 보세요. 격자는 몇 개이고 띠는 몇 개인가요?",
        ),
        Text(
            "Each frame needs memory of its own, before the camera is read again.",
            "카메라를 다시 읽기 전에 프레임마다 메모리를 따로 마련해야 합니다.",
        ),
    ],
    slips=[
        Slip(
            "frames still shared",
            Text(
                "Every frame still shows the last scene. Copy each one before the camera overwrites it.",
                "여전히 모든 프레임이 마지막 장면입니다. 카메라가 덮어쓰기 전에 한 장씩 복사하세요.",
            ),
            gives=lambda scenes: [torch.tensor(scenes[-1]) for _ in scenes],
        ),
        Slip(
            "arrays returned",
            Text(
                "`ndarray` is the type of a NumPy array. Turn each frame into a tensor.",
                "`ndarray`는 NumPy 배열의 타입입니다. 프레임을 하나씩 텐서로 바꿔 담으세요.",
            ),
            when=lambda a: isinstance(a.got[0], np.ndarray),
        ),
        Slip(
            "dtype changed",
            Text(
                "Keep the array's dtype. Going through a list loses it, and `torch.Tensor` with a capital T always makes `float32`.",
                "배열의 자료형을 유지하세요. 리스트를 거치면 자료형이 사라지고, 대문자로 시작하는 `torch.Tensor`는 언제나 `float32`를 만듭니다.",
            ),
            when=lambda a: a.failure == "dtype",
        ),
    ],
)
def record_frames(scenes):
    return [torch.from_numpy(scene.copy()) for scene in scenes]


@checks.prediction(
    hints=[
        Text("What dtype does `x` have to begin with?", "`x`의 자료형은 처음에 무엇인가요?"),
        Text(
            "PyTorch avoids work where it can. Which of the two calls has any work to do?",
            "PyTorch는 안 해도 되는 일은 하지 않습니다. 두 호출 중 실제로 할 일이 있는 쪽은 어디일까요?",
        ),
    ],
    slips=[
        Slip(
            "to always copies",
            Text(
                "That would be so if `to` always made a copy. Does it need one both times?",
                "`to`가 언제나 복사한다면 그렇게 됩니다. 두 번 다 복사할 필요가 있을까요?",
            ),
            when=lambda a: a.got == (1, 2, 3),
        ),
        Slip(
            "to never copies",
            Text(
                "That would be so if all three read one strip. How many bytes does a slot of each need?",
                "셋이 모두 같은 띠를 읽는다면 그렇게 됩니다. 각각 한 칸에 몇 바이트가 필요한가요?",
            ),
            when=lambda a: a.got == (8, 9, 3),
        ),
    ],
)
def predict_write_after_to():
    x = torch.tensor([1.0, 2.0, 3.0])
    x.to(torch.float32)[0] = 8
    x.to(torch.float64)[1] = 9
    return x.tolist()


def _array_or_tensor(draw):
    dtypes = (torch.float32, torch.float64, torch.uint8, torch.int64, torch.int32)
    x = draw.tensor(draw.shape(draw.turn((1, 2, 3)), most=3), dtypes, layouts=_PLAIN)
    return (draw.turn((x.numpy(), x)),)


@checks.function(
    inputs=_array_or_tensor,
    examples=[(np.array([0.5, 2.0], dtype=np.float32),), (torch.tensor([3, 4]),)],
    rules=[without("as_tensor")],
    memory="as specified",
    hints=[
        Text(
            "Two steps: first make sure that you have a tensor, then that it is `float32`.",
            "두 단계로 나누어 보세요. 먼저 텐서로 만들고, 그다음 자료형을 `float32`로 맞춥니다.",
        ),
        Text(
            "Section 1 has a function that tells a tensor from anything else. You need not test the dtype: what does `to` do when it is right already?",
            "텐서인지 알려 주는 함수는 1절에 있습니다. 자료형은 직접 확인하지 않아도 됩니다. 자료형이 이미 맞을 때 `to`는 어떻게 하나요?",
        ),
    ],
    slips=[
        Slip(
            "needless copy",
            Text(
                "This input is `float32` already, yet it was copied. `torch.tensor`, `clone` and `copy=True` always copy. If you test the dtype, an array's is `np.float32`, which does not equal `torch.float32`.",
                "이미 `float32`인 입력을 복사했습니다. `torch.tensor`, `clone`, `copy=True`는 언제나 복사합니다. 자료형을 직접 비교했다면, 배열의 `np.float32`는 `torch.float32`와 다른 값이라는 점도 확인하세요.",
            ),
            when=lambda a: a.failure == "aliasing",
        ),
        Slip(
            "one kind of input",
            Text(
                "`data` may be either kind. `from_numpy` takes only arrays, and only tensors have `to` and `float`.",
                "`data`는 배열일 수도 텐서일 수도 있습니다. `from_numpy`는 배열만 받고, `to`와 `float`는 텐서에만 있습니다.",
            ),
            when=lambda a: a.kind == "from_numpy_not_array" or "ndarray' object has no" in a.error,
        ),
        Slip(
            "not converted",
            Text(
                "The dtype is not `float32` yet, for this kind of input. Remember that `to` returns its result, and leaves the tensor as it was.",
                "이 입력에서는 자료형이 아직 `float32`가 아닙니다. `to`는 텐서 자신을 바꾸지 않고 결과를 반환한다는 점도 기억하세요.",
            ),
            when=lambda a: a.failure == "dtype",
        ),
    ],
)
def as_float32(data):
    return torch.as_tensor(data, dtype=torch.float32)


def _on_computer(answer, want_gpu, has_gpu):
    honest = torch.cuda.is_available, torch.cuda.device_count
    torch.cuda.is_available, torch.cuda.device_count = lambda: has_gpu, lambda: int(has_gpu)
    try:
        return answer(want_gpu)
    finally:
        torch.cuda.is_available, torch.cuda.device_count = honest


@checks.function(
    inputs=lambda draw: draw.turn(((True, True), (True, False), (False, True), (False, False))),
    count=4,
    driver=_on_computer,
    hints=[
        Text(
            "There are four cases: wanted or not, available or not. How many of them end on the GPU?",
            "원하는지 아닌지, 쓸 수 있는지 없는지에 따라 네 가지 경우가 있습니다. 그중 GPU를 고르는 경우는 몇 가지인가요?",
        ),
        Text(
            "The cell above shows how to ask whether there is a GPU. Ask inside your function.",
            "GPU가 있는지 확인하는 방법은 문제 바로 위의 셀에 있습니다. 함수 안에서 확인하세요.",
        ),
    ],
    slips=[
        Slip(
            "name for a device",
            Text(
                "That is the device's name, a string. Make a `torch.device` from it.",
                "장치의 이름인 문자열을 반환했습니다. 그 이름으로 `torch.device`를 만들어 반환하세요.",
            ),
            when=lambda a: isinstance(a.got, str),
        ),
        Slip(
            "has_gpu used",
            Text(
                "`has_gpu` exists only in this report. Your function has to ask `torch.cuda` itself.",
                "`has_gpu`는 검사 결과에만 나오는 표시입니다. GPU가 있는지는 함수 안에서 `torch.cuda`의 함수로 확인하세요.",
            ),
            when=lambda a: a.error.startswith("NameError") and "has_gpu" in a.error,
        ),
        Slip(
            "never asked",
            Text(
                "It chose a GPU that is not there. Did you call `is_available`, with its `()`? Without them it always counts as true.",
                "없는 GPU를 골랐습니다. `is_available` 뒤에 `()`를 붙여 호출했나요? 괄호가 없으면 언제나 참으로 취급됩니다.",
            ),
            when=lambda a: a.args == (True, False) and a.got.type == "cuda",
        ),
        Slip(
            "wish ignored",
            Text(
                "It chose the GPU although `want_gpu` is `False`.",
                "`want_gpu`가 `False`인데도 GPU를 골랐습니다.",
            ),
            when=lambda a: not a.args[0] and a.got.type == "cuda",
        ),
    ],
)
def pick_device(want_gpu, has_gpu):
    return torch.device("cuda" if want_gpu and has_gpu else "cpu")


def _nested_list(draw):
    """Every third list is ragged in one place."""
    shape = draw.shape(draw.turn((1, 2, 3, 4)), most=3)
    if draw.number % 3 < 2:
        return (draw.tensor(shape, low=0, high=9).tolist(),)
    inner = data = draw.tensor((3, 2, *shape[2:]), torch.int64, low=0, high=9).tolist()
    for _ in range(draw.randint(1, 1 + len(shape[2:]))):
        inner = draw.choice(inner)
    inner.append(inner[0])
    return (data,)


@checks.function(
    inputs=_nested_list,
    examples=[
        ([[1, 2, 3], [4, 5, 6]],),
        (7,),
        (0,),
        (2.5,),
        ([],),
        ([[], []],),
        ([[1, 2], [3]],),
        ([1, [2]],),
        ([[1], 2],),
        ([[], [1]],),
        ([[1, 2], [3], [4, 5]],),
        ([[1, 2], [3], [4, 5, 6]],),
        ([[[1], [2]], [[3], []]],),
        ([[[1], [2]], [[3, 4], [5, 6]]],),
    ],
    rules=[plain_python()],
    hints=[
        Text(
            "Suppose that you knew the shape of each item of a list. How would you get the shape of the list?",
            "리스트에 든 항목들의 shape을 이미 안다고 해 보세요. 리스트 전체의 shape은 어떻게 구할까요?",
        ),
        Text(
            "Let the function call itself on each item. Two cases need no such call: a number, and an empty list.",
            "항목마다 함수가 자기 자신을 호출하게 하세요. 숫자와 빈 리스트, 이 두 경우에는 더 호출할 필요가 없습니다.",
        ),
        Text(
            "Compare the items' whole shapes, not just their lengths. Tuples join with `+`: `(2,) + (3, 4)`.",
            "항목의 길이만이 아니라 shape 전체를 비교하세요. 튜플은 `(2,) + (3, 4)`처럼 `+`로 이어 붙입니다.",
        ),
    ],
    slips=[
        Slip(
            "ragged accepted",
            Text(
                "This list is ragged. Compare the shapes of all the items, not only the first, and at every depth.",
                "이 리스트는 들쭉날쭉합니다. 첫 항목만 보지 말고, 모든 깊이에서 모든 항목의 shape을 비교하세요.",
            ),
            when=lambda a: a.expected is None and a.failure == "value",
        ),
        Slip(
            "empty list",
            Text(
                "An empty list has no first item. Give it a case of its own.",
                "빈 리스트에는 첫 항목이 없습니다. 이 경우는 따로 처리하세요.",
            ),
            when=lambda a: a.error.startswith("IndexError") and "[]" in str(a.args),
        ),
    ],
)
def nested_shape(data):
    shape, level = [], [data]
    while any(isinstance(item, list) for item in level):
        sizes = {len(item) if isinstance(item, list) else None for item in level}
        if len(sizes) > 1:
            raise ValueError("ragged")
        shape += sizes
        level = [inner for item in level for inner in item]
    return tuple(shape)
