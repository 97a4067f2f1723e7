"""Making tensors, and converting them to other things."""

from mytorch.errors import Fault
from mytorch.language import Text

CONTIGUOUS_PRESERVE_FORMAT = Fault(
    RuntimeError,
    "contiguous_preserve_format",
    Text(
        "contiguous() needs a definite format, not preserve_format",
        "contiguous()에는 preserve_format이 아닌 구체적인 메모리 형식을 지정해야 합니다",
    ),
    Text(
        "Leave memory_format out for row-major order",
        "행 우선 순서로 만들려면 memory_format을 생략하세요.",
    ),
    torch="preserve memory format is unsupported by the contiguous operator",
)

TO_EXTRA_ARGUMENT = Fault(
    TypeError,
    "to_extra_argument",
    Text(
        "to() takes one device and one dtype, but also got {given}",
        "to()에는 장치(device)와 자료형(dtype)을 하나씩만 넘길 수 있습니다. 남는 인자: {given}",
    ),
    torch="to() received an invalid combination of arguments",
)

UNKNOWN_TENSOR_TYPE = Fault(
    ValueError,
    "unknown_tensor_type",
    Text(
        "{given} is not one of {names}",
        "알 수 없는 텐서 타입입니다: {given}. 쓸 수 있는 이름: {names}",
    ),
    Text("Or pass a dtype, such as torch.float32", "torch.float32 같은 자료형을 넘겨도 됩니다."),
    torch="invalid type",
)

ITEM_NEEDS_ONE_ELEMENT = Fault(
    RuntimeError,
    "item_needs_one_element",
    Text(
        "{asker} needs exactly one element, but got a tensor of shape {shape}",
        "{asker}: 원소가 정확히 하나인 텐서가 필요합니다. 받은 shape: {shape}",
    ),
    Text(
        "Pick one element by indexing, or get them all with tolist()",
        "인덱싱으로 원소 하나를 고르거나 tolist()로 전부 꺼내세요.",
    ),
    torch="elements cannot be converted to Scalar",
)

NUMBER_NEEDS_ONE_ELEMENT = Fault(
    ValueError,
    "number_needs_one_element",
    ITEM_NEEDS_ONE_ELEMENT.problem,
    ITEM_NEEDS_ONE_ELEMENT.fix,
    torch="only one element tensors can be converted to Python scalars",
)

INDEX_NEEDS_ONE_ELEMENT = Fault(
    TypeError,
    "index_needs_one_element",
    ITEM_NEEDS_ONE_ELEMENT.problem,
    ITEM_NEEDS_ONE_ELEMENT.fix,
    torch="only integer tensors of a single element can be converted to an index",
)

NUMPY_REQUIRES_GRAD = Fault(
    RuntimeError,
    "numpy_requires_grad",
    Text(
        "this tensor requires grad, and autograd cannot follow it into another library",
        "이 텐서는 requires_grad=True인데, 다른 라이브러리로 넘어가면 Autograd가 추적할 수 "
        "없습니다",
    ),
    Text(
        "Call detach() first, as in x.detach().numpy()",
        "x.detach().numpy()처럼 먼저 detach()를 호출하세요.",
    ),
    torch="Can't call numpy() on Tensor that requires grad",
)

DLPACK_REQUIRES_GRAD = Fault(
    BufferError,
    "dlpack_requires_grad",
    NUMPY_REQUIRES_GRAD.problem,
    NUMPY_REQUIRES_GRAD.fix,
    torch="Can't export tensors that require gradient",
)

AMBIGUOUS_TRUTH = Fault(
    RuntimeError,
    "ambiguous_truth",
    Text(
        "a tensor of shape {shape} is neither true nor false",
        "원소가 하나가 아닌 텐서는 참인지 거짓인지 정할 수 없습니다. 받은 shape: {shape}",
    ),
    Text(
        "Use any() or all(); and between masks write & and | in place of 'and' and 'or'",
        "any()나 all()을 쓰세요. 마스크끼리는 'and', 'or' 대신 &, | 연산자를 쓰세요.",
    ),
    torch="Boolean value of Tensor is ambiguous",
)

FLOAT_TENSOR_AS_INDEX = Fault(
    TypeError,
    "float_tensor_as_index",
    Text(
        "an index or a size must be an integer, not a tensor of {dtype}",
        "인덱스나 크기는 정수여야 합니다. 받은 텐서의 자료형: {dtype}",
    ),
    Text("Convert it with long()", "long()으로 변환하세요."),
    torch="only integer tensors of a single element can be converted to an index",
)

UNKNOWN_CREATION_OPTION = Fault(
    TypeError,
    "unknown_creation_option",
    Text(
        "mytorch does not support the argument {name}= here",
        "mytorch가 여기서 지원하지 않는 인자입니다: {name}=",
    ),
    Text("Check its spelling, or leave it out", "철자를 확인하거나 이 인자를 빼세요."),
    torch="got an unexpected keyword argument",
)

REQUIRES_GRAD_OPTION_NOT_BOOL = Fault(
    TypeError,
    "requires_grad_option_not_bool",
    Text(
        "requires_grad is True or False, not {given}",
        "requires_grad는 True 또는 False여야 합니다. 받은 값: {given}",
    ),
    torch="argument 'requires_grad' must be bool",
)

EMPTY_STRIDED_STRIDES = Fault(
    RuntimeError,
    "empty_strided_strides",
    Text(
        "strides {strides} must be one number, 0 or more, per size of {shape}",
        "스트라이드(stride)는 차원마다 하나씩, 0 이상의 수로 지정해야 합니다. 받은 스트라이드: "
        "{strides}, shape: {shape}",
    ),
    torch="dimensionality of sizes must match dimensionality of strides",
)

ARANGE_UNREACHABLE = Fault(
    RuntimeError,
    "arange_unreachable",
    Text(
        "arange cannot get from {start} to {end} in steps of {step}",
        "arange: 이 간격(step)으로는 시작에서 끝까지 갈 수 없습니다. 시작: {start}, 끝: {end}, "
        "간격: {step}",
    ),
    Text(
        "Use finite ends, and a positive step to count up or a negative one to count down",
        "시작과 끝은 유한한 수로 하고, 간격은 커지는 수열이면 양수로, 작아지는 수열이면 음수로 "
        "지정하세요.",
    ),
    torch="upper bound and lower bound inconsistent with step sign",
)

ARANGE_STEP_BECOMES_ZERO = Fault(
    ValueError,
    "arange_step_becomes_zero",
    Text(
        "a step of {step} becomes 0 in {dtype}",
        "간격(step)을 정수로 바꾸면 0이 됩니다. 간격: {step}, 자료형: {dtype}",
    ),
    Text(
        "Use a whole step, or a floating-point dtype", "정수 간격이나 부동소수점 자료형을 쓰세요."
    ),
    torch="step must be nonzero",
)

NEGATIVE_STEP_COUNT = Fault(
    RuntimeError,
    "negative_step_count",
    Text(
        "{name} needs 0 or more steps, not {steps}",
        "{name}: steps는 0 이상이어야 합니다. 받은 값: {steps}",
    ),
    Text(
        "steps is how many numbers to make, not the gap between them",
        "steps에는 간격이 아니라 만들 숫자의 개수를 지정하세요.",
    ),
    torch="number of steps must be non-negative",
)

DATA_NOT_A_SEQUENCE = Fault(
    TypeError,
    "data_not_a_sequence",
    Text(
        "dimension {dim} mixes sequences with {item}",
        "{dim}번 차원에 시퀀스와 시퀀스가 아닌 값이 섞여 있습니다: {item}",
    ),
    Text("Nest every number equally deep", "모든 숫자를 같은 깊이로 중첩하세요."),
    torch="not a sequence",
)

DATA_RAGGED = Fault(
    ValueError,
    "data_ragged",
    Text(
        "the sequences in dimension {dim} differ in length: {expected} and {given}. A tensor is "
        "rectangular",
        "{dim}번 차원의 시퀀스 길이가 서로 다릅니다: {expected}, {given}. 텐서는 직사각형 "
        "모양이어야 합니다",
    ),
    Text("Pad or cut them to one length", "값을 채우거나 잘라서 길이를 맞추세요."),
    torch="expected sequence of length",
)

DATA_TOO_DEEP = Fault(
    ValueError,
    "data_too_deep",
    Text(
        "the data is nested more than {most} deep", "데이터가 {most}단계보다 깊게 중첩되어 있습니다"
    ),
    Text("Check whether a list holds itself", "리스트가 자기 자신을 담고 있지 않은지 확인하세요."),
    torch="too many dimensions",
)

DATA_HOLDS_ITSELF = Fault(
    TypeError,
    "data_holds_itself",
    Text(
        "the data has a list that holds itself, so it has no shape",
        "자기 자신을 담고 있는 리스트가 있어서 shape을 정할 수 없습니다",
    ),
    Text("Look for a line such as a.append(a)", "a.append(a) 같은 코드가 있는지 찾아보세요."),
    torch="self-referential lists are incompatible",
)

DATA_UNEXPECTED_SEQUENCE = Fault(
    TypeError,
    "data_unexpected_sequence",
    Text(
        "the data mixes numbers with the sequence {item}",
        "숫자 사이에 시퀀스가 섞여 있습니다: {item}",
    ),
    Text("Nest every number equally deep", "모든 숫자를 같은 깊이로 중첩하세요."),
    torch="'list' object cannot be interpreted as an integer",
)

DATA_HOLDS_STRINGS = Fault(
    ValueError,
    "data_holds_strings",
    Text(
        "a tensor holds numbers, not strings such as {item}",
        "텐서에는 문자열이 아닌 숫자만 담을 수 있습니다. 받은 값: {item}",
    ),
    Text(
        "Convert text with float(), or give each label a number",
        "문자열은 float()로 변환하거나 레이블마다 번호를 붙이세요.",
    ),
    torch="too many dimensions 'str'",
)

DATA_NOT_NUMBERS = Fault(
    RuntimeError,
    "data_not_numbers",
    Text(
        "a tensor holds numbers, not {given}", "텐서에는 숫자만 담을 수 있습니다. 받은 값: {given}"
    ),
    Text(
        "Pass a number, a list of numbers or a NumPy array",
        "숫자, 숫자 리스트, NumPy 배열 중 하나를 넘기세요.",
    ),
    torch="Could not infer dtype of",
)

DATA_HOLDS_TENSORS = Fault(
    ValueError,
    "data_holds_tensors",
    Text(
        "tensor() wants numbers, but the list holds a tensor of shape {shape}",
        "tensor()에는 숫자를 넘겨야 하는데 리스트에 텐서가 들어 있습니다. 그 텐서의 shape: {shape}",
    ),
    Text("To join tensors, use torch.stack", "텐서 여러 개를 쌓으려면 torch.stack을 쓰세요."),
    torch="only one element tensors can be converted to Python scalars",
)

DATA_HOLDS_INTEGER_TENSORS = Fault(
    TypeError,
    "data_holds_integer_tensors",
    DATA_HOLDS_TENSORS.problem,
    DATA_HOLDS_TENSORS.fix,
    torch="only integer tensors of a single element can be converted to an index",
)

DATA_INTEGER_TOO_LARGE = Fault(
    ValueError,
    "data_integer_too_large",
    Text(
        "the integer {value} does not fit in 64 bits", "64비트에 담을 수 없는 정수입니다: {value}"
    ),
    Text(
        "If an approximation will do, use dtype=torch.float64",
        "근삿값이어도 된다면 dtype=torch.float64를 지정하세요.",
    ),
    torch="Overflow when unpacking long",
)

DATA_IS_TEXT = Fault(
    TypeError,
    "data_is_text",
    Text(
        "a tensor holds numbers, not the text {given}",
        "텐서에는 문자열이 아닌 숫자만 담을 수 있습니다. 받은 값: {given}",
    ),
    Text(
        "Convert text with float(), or give each label a number",
        "문자열은 float()로 변환하거나 레이블마다 번호를 붙이세요.",
    ),
    torch="invalid data type 'str'",
)

ARRAY_STRIDES = Fault(
    ValueError,
    "array_strides",
    Text(
        "the array's strides {strides} are not all multiples of its element size that are 0 or "
        "more, as a tensor's must be",
        "배열을 텐서로 만들려면 스트라이드(stride)가 모두 0 이상이고 원소 크기의 배수여야 "
        "합니다. 배열의 스트라이드: {strides}",
    ),
    Text("Pass array.copy()", "array.copy()를 넘기세요."),
    torch="At least one stride in the given numpy array is negative",
)

FROM_NUMPY_NOT_ARRAY = Fault(
    TypeError,
    "from_numpy_not_array",
    Text(
        "from_numpy needs a NumPy array, not {given}",
        "from_numpy에는 NumPy 배열을 넘겨야 합니다. 받은 값: {given}",
    ),
    Text(
        "For a list or a number, use torch.tensor()", "리스트나 숫자에는 torch.tensor()를 쓰세요."
    ),
    torch="expected np.ndarray",
)

OLD_CONSTRUCTOR_DTYPE = Fault(
    TypeError,
    "old_constructor_dtype",
    Text(
        "expected a tensor of dtype {expected}, not {given}",
        "텐서의 자료형이 다릅니다. 기대한 자료형: {expected}, 받은 자료형: {given}",
    ),
    Text("Use to()", "to()로 변환하세요."),
    torch="expected TensorOptions",
)

OLD_CONSTRUCTOR_DATA = Fault(
    TypeError,
    "old_constructor_data",
    Text(
        "expected sizes or a sequence, not {given}",
        "크기나 시퀀스를 넘겨야 합니다. 받은 값: {given}",
    ),
    Text("Use torch.tensor({given})", "이렇게 쓰세요: torch.tensor({given})"),
    torch="data must be a sequence",
)
