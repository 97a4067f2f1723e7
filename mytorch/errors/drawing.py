"""Things that cannot be drawn."""

from mytorch.errors import Fault
from mytorch.language import Text

FIGURE_NEEDS_MATPLOTLIB = Fault(
    ImportError,
    "figure_needs_matplotlib",
    Text("figures need matplotlib", "그림을 만들려면 matplotlib이 필요합니다"),
    Text("Install the 'notebook' extra", "'notebook' 추가 의존성(extra)을 설치하세요."),
)

DIAGRAM_FILE_TYPE = Fault(
    ValueError,
    "diagram_file_type",
    Text(
        "cannot save {name!r}: use .svg, .png, .pdf or .txt",
        "이 형식으로는 저장할 수 없습니다: {name!r}. 확장자는 .svg, .png, .pdf, .txt 중에서 "
        "고르세요.",
    ),
)

GRAPH_NOT_TENSOR = Fault(
    TypeError,
    "graph_not_tensor",
    Text(
        "graph draws tensors, but {name} is {given}",
        "graph는 텐서만 그릴 수 있습니다. {name}: {given}",
    ),
)

GRAPH_MISSING = Fault(
    ValueError,
    "graph_missing",
    Text(
        "this tensor has no graph: nothing that it was made from requires grad",
        "이 텐서에는 연산 그래프가 없습니다. 계산에 쓰인 텐서 중에 기울기를 추적하는 것이 없기 "
        "때문입니다",
    ),
    Text(
        "Make a leaf with requires_grad=True, and compute the result outside no_grad",
        "리프(leaf) 텐서를 requires_grad=True로 만들고, no_grad 밖에서 결과를 계산하세요.",
    ),
)

STRIDES_MAGIC_OPTIONS = Fault(
    ValueError,
    "strides_magic_options",
    Text("%%strides takes no options", "%%strides에는 옵션이 없습니다"),
    Text("Put {line!r} on the next line", "이 내용은 다음 줄에 쓰세요: {line!r}"),
)

SHOW_TENSOR_COUNT = Fault(
    ValueError,
    "show_tensor_count",
    Text(
        "show takes 1 to {most} tensors, not {given}",
        "show에는 텐서를 1개부터 {most}개까지 넘길 수 있는데 {given}개를 받았습니다",
    ),
)

STEPS_NOT_FUNCTION = Fault(
    TypeError,
    "steps_not_function",
    Text(
        "steps takes a function first, as in steps(lambda x: x.t(), x), not {given}",
        "steps의 첫 번째 인자는 steps(lambda x: x.t(), x)처럼 함수여야 합니다. 받은 값: {given}",
    ),
)

STEPS_FOREIGN_TENSOR = Fault(
    TypeError,
    "steps_foreign_tensor",
    Text(
        "steps can follow only tensors, not {given}",
        "steps는 텐서만 따라갈 수 있습니다. 받은 값: {given}",
    ),
    Text("Convert it with torch.as_tensor(x)", "torch.as_tensor(x)로 변환하세요."),
)

DRAW_ARRAY_DTYPE = Fault(
    TypeError,
    "draw_array_dtype",
    Text(
        "cannot draw {name}: it must hold numbers, in whole steps of its dtype. It has dtype "
        "{dtype} and strides {strides}",
        "{name}: 숫자를 담고 있고 스트라이드(stride)가 원소 크기의 배수인 배열만 그릴 수 "
        "있습니다. 자료형: {dtype}, 스트라이드: {strides}",
    ),
    Text(
        "If it holds numbers, draw its copy()", "숫자 배열이라면 copy()로 만든 복사본을 그리세요."
    ),
)

DRAW_WITHOUT_STORAGE = Fault(
    TypeError,
    "draw_without_storage",
    Text(
        "cannot draw {name}: only a strided tensor with data has a storage to draw. It has "
        "layout {layout} and device {device}",
        "{name}: 데이터가 있는 strided 텐서만 스토리지(storage)를 그릴 수 있습니다. 레이아웃: "
        "{layout}, 장치: {device}",
    ),
    Text(
        "For a sparse tensor, call to_dense() first",
        "희소(sparse) 텐서라면 먼저 to_dense()를 호출하세요.",
    ),
)

DRAW_NOT_TENSOR = Fault(
    TypeError,
    "draw_not_tensor",
    Text(
        "cannot draw {name}: it is {given}, not a tensor or an array",
        "{name}: 텐서나 배열이 아니어서 그릴 수 없습니다. 받은 값: {given}",
    ),
)

DRAW_PLAIN_DATA = Fault(
    TypeError,
    "draw_plain_data",
    DRAW_NOT_TENSOR.problem,
    Text("Wrap it in torch.tensor()", "torch.tensor()로 감싸세요."),
)

DRAW_TOO_MANY_DIMENSIONS = Fault(
    ValueError,
    "draw_too_many_dimensions",
    Text(
        "cannot draw {name}: shape {shape} has more than {most} dimensions",
        "{name}: {most}차원까지만 그릴 수 있습니다. 받은 shape: {shape}",
    ),
    Text("Draw a part of it, such as x[0]", "x[0]처럼 일부만 그려 보세요."),
)

EXPLAIN_NOT_FUNCTION = Fault(
    TypeError,
    "explain_not_function",
    Text(
        "explain takes a function first, as in explain(lambda x: x.sum(0), x), not {given}",
        "explain의 첫 번째 인자는 explain(lambda x: x.sum(0), x)처럼 함수여야 합니다. 받은 값: {given}",
    ),
)

EXPLAIN_INPUT = Fault(
    TypeError,
    "explain_input",
    Text(
        "explain cannot follow the elements of {given}",
        "explain이 원소를 따라갈 수 없는 입력입니다. 받은 값: {given}",
    ),
    Text(
        "Pass each tensor as an argument of its own; convert a rare dtype with float()",
        "텐서를 하나씩 따로 인자로 넘기세요. 드문 자료형은 float()로 변환하세요.",
    ),
)

EXPLAIN_RESULT = Fault(
    TypeError,
    "explain_result",
    Text(
        "the function must return one tensor to explain, not {given}",
        "함수는 설명할 텐서 하나를 반환해야 합니다. 반환한 값: {given}",
    ),
)

EXPLAIN_AT = Fault(
    IndexError,
    "explain_at",
    Text(
        "at={at} is no element of the result, whose shape is {shape}",
        "결과에 없는 원소입니다. at: {at}, 결과의 shape: {shape}",
    ),
    Text("Give one index for each dimension", "차원마다 인덱스를 하나씩 적으세요."),
)
EXPLAIN_NO_INPUT = Fault(
    TypeError,
    "explain_no_input",
    Text(
        "explain got no tensor after the function, so it has no input whose cells it could light",
        "함수 뒤에 텐서를 넘기지 않아 표시할 입력 원소가 없습니다.",
    ),
    Text(
        "Make each tensor a parameter, and pass it: viz.explain(lambda x: x @ x.T, x)",
        "함수가 텐서를 인자로 받게 고치고, 그 텐서도 함께 넘기세요: viz.explain(lambda x: x @ x.T, x)",
    ),
)
NETWORK_ARGUMENTS = Fault(
    TypeError,
    "network_arguments",
    Text(
        "network takes a model and an example input, but got {given} and {count} input(s)",
        "network에는 모델과 예시 입력이 필요합니다. 받은 것: {given}, 입력 {count}개",
    ),
    Text(
        "Write viz.network(model, torch.zeros(1, 64)), with an input that the model can take",
        "viz.network(model, torch.zeros(1, 64))처럼 모델이 받을 수 있는 입력을 함께 넘기세요.",
    ),
)
