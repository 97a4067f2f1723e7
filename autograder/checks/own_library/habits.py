"""Advice on errors that mean the same in every piece. It is added to the error's own words."""

import re

from mytorch.language import Text

_ADVICE = {
    r"maximum recursion depth": Text(
        "The calls never end. Does the piece use the very method or operator that it is there to provide?",
        "호출이 끝나지 않습니다. 이 부품으로 만들려는 바로 그 메소드나 연산자를 안에서 쓰고 있지 않나요?",
    ),
    r"'Tensor' object has no attribute": Text(
        "Your `Tensor` has only a part of PyTorch's methods. `dir(Tensor)` lists them.",
        "직접 만드는 `Tensor`에는 PyTorch 메소드 중 일부만 있습니다. `dir(Tensor)`로 목록을 볼 수 있습니다.",
    ),
    r"'tuple' object does not support item assignment": Text(
        "A shape and strides are tuples, which cannot be changed. Make lists of them first.",
        "shape과 스트라이드는 튜플이어서 고칠 수 없습니다. 먼저 리스트로 바꾸세요.",
    ),
    r"tuple indices must be integers or slices, not (tuple|list)": Text(
        "A tuple takes one index at a time. Pick several with a comprehension.",
        "튜플에는 인덱스를 하나씩만 쓸 수 있습니다. 여러 개를 고르려면 컴프리헨션을 쓰세요.",
    ),
    r"can only concatenate (tuple|list)": Text(
        "A shape and strides are tuples. `+` joins a tuple only to a tuple, and a list only to a list.",
        "shape과 스트라이드는 튜플입니다. `+`로는 튜플끼리, 또는 리스트끼리만 이을 수 있습니다.",
    ),
    r"can't multiply sequence by non-int of type '(tuple|list)'": Text(
        "Tuples do not multiply place by place. Pair their items with `zip`.",
        "튜플끼리는 항목별로 곱할 수 없습니다. `zip`으로 항목을 짝지으세요.",
    ),
    r"^tensor\(\) takes|__init__\(\) missing .* 'strides'": Text(
        "`Tensor(storage, shape, strides, offset)` lays a layout over a storage. `tensor(data)` copies numbers.",
        "`Tensor(storage, shape, strides, offset)`은 스토리지에 레이아웃을 입히고, "
        "`tensor(data)`는 값을 복사해 담습니다.",
    ),
    r"needs one stride for each size": Text(
        "There must be as many strides as sizes in the new shape, and none for shape `()`.",
        "스트라이드는 새 shape의 차원 수만큼 있어야 합니다. shape이 `()`이면 하나도 없습니다.",
    ),
    r"a storage is flat": Text(
        "A storage has one dimension. `tensor(array)` makes a tensor of an array of any shape.",
        "스토리지는 1차원이어야 합니다. 여러 차원의 배열로 텐서를 만들려면 `tensor(array)`를 쓰세요.",
    ),
    r"'Tensor' does not support ufuncs": Text(
        "NumPy's functions do not take your tensors. Use a method, such as `x.log()`.",
        "NumPy 함수는 직접 만든 텐서를 받지 못합니다. `x.log()`처럼 메소드를 쓰세요.",
    ),
    r"name 'no_grad' is not defined": Text(
        "Among the pieces, it is called `pause_graph`.", "부품의 이름은 `pause_graph`입니다."
    ),
    r"'NoneType' object has no attribute 'zero_'": Text(
        "A `.grad` is None until the first `backward()`. To clear it, set it to None.",
        "첫 `backward()` 전에는 `.grad`가 None입니다. 기울기를 비우려면 None을 대입하세요.",
    ),
    r"'(float|int)' object has no attribute 'shape'": Text(
        "A plain number stands where a tensor is needed. Wrap it in `tensor(...)`.",
        "텐서가 필요한 자리에 파이썬 수가 들어갔습니다. `tensor(...)`로 감싸세요.",
    ),
}


def advice_on(error: Exception) -> Text | None:
    return next((each for words, each in _ADVICE.items() if re.search(words, str(error))), None)
