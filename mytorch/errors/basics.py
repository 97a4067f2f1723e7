"""Arguments of the wrong sort, dtypes, devices, and writes that cannot be made."""

from mytorch.errors import Fault
from mytorch.language import Text

A_TENSOR = Text("a tensor of shape {shape}", "텐서(shape: {shape})")

_OPERATIONS_IN_KOREAN = {
    "a normal draw": "정규분포 난수 생성",
    "a uniform draw": "균등분포 난수 생성",
}


def operation_name(name: str) -> str | Text:
    """A function's name stays as it is; a phrase is translated."""
    return Text(name, _OPERATIONS_IN_KOREAN[name]) if name in _OPERATIONS_IN_KOREAN else name


NOT_AN_INTEGER = Fault(
    TypeError,
    "not_an_integer",
    Text(
        "{given} object cannot be interpreted as an integer",
        "인덱스, 크기, 차원 번호는 정수여야 합니다. 받은 값의 타입: {given}",
    ),
    Text(
        "An index, a size or a dim is an int; if you divided, use // in place of /",
        "나눗셈의 결과라면 / 대신 //를 쓰세요.",
    ),
    torch="must be int",
)
NOT_A_TUPLE_OF_INTS = Fault(
    TypeError,
    "not_a_tuple_of_ints",
    Text(
        "expected a tuple of whole numbers, not {given}", "정수 튜플이 필요합니다. 받은 값: {given}"
    ),
    Text(
        "Write it as (2, 3), or as (6,) for one number",
        "(2, 3)처럼 쓰고, 수가 하나뿐이면 (6,)처럼 쓰세요.",
    ),
    torch="must be tuple of ints",
)
NOT_WHOLE_NUMBERS = Fault(
    TypeError,
    "not_whole_numbers",
    Text("expected whole numbers, but got {given}", "정수가 필요합니다. 받은 값: {given}"),
    torch="must be tuple of ints",
)
FLOAT_FOR_INT = Fault(
    TypeError,
    "float_for_int",
    Text(
        "expected whole numbers, but got {given} (/ gives a float; // gives an int)",
        "정수가 필요한 자리에 실수가 있습니다. 받은 값: {given}",
    ),
    Text(
        "Divide with //, or convert with int()",
        "/ 연산의 결과는 항상 float입니다. // 연산자로 나누거나 int()로 변환하세요.",
    ),
    torch="must be tuple of ints",
)
SIZES_GIVEN_TWICE = Fault(
    TypeError,
    "sizes_given_twice",
    Text(
        "the sizes were given twice: {by_position} and {by_keyword}",
        "크기를 두 번 지정했습니다. 위치 인자: {by_position}, 키워드 인자: {by_keyword}",
    ),
    Text("Give them by position or by keyword, not both", "둘 중 하나만 남기세요."),
)
SIZES_MISSING = Fault(
    TypeError,
    "sizes_missing",
    Text("sizes are missing", "크기를 적지 않았습니다"),
    Text(
        "Write them as (2, 3), or as () for no dimensions",
        "(2, 3)처럼 적으세요. 0차원이라면 빈 튜플 ()을 쓰세요.",
    ),
    torch="missing 1 required positional arguments",
)
READ_ONLY_ARRAY = Fault(
    RuntimeError,
    "read_only_array",
    Text(
        "this tensor reads a NumPy array that is read-only",
        "이 텐서는 읽기 전용 NumPy 배열과 메모리를 공유하므로 값을 쓸 수 없습니다",
    ),
    Text("clone() it first", "먼저 clone()으로 복사하세요."),
)
WRITE_TO_EXPANDED = Fault(
    RuntimeError,
    "write_to_expanded",
    Text(
        "cannot write in place: dimension {dim} has stride 0, so its {size} elements are one slot of memory",
        "제자리(in-place) 연산을 할 수 없습니다. {dim}번 차원의 스트라이드가 0이라서 원소 "
        "{size}개가 메모리의 한 칸을 함께 씁니다",
    ),
    Text("clone() the tensor first", "먼저 clone()으로 복사하세요."),
    torch="more than one element of the written-to tensor refers to a single memory location",
)
WRITE_OVERLAPS_READ = Fault(
    RuntimeError,
    "write_overlaps_read",
    Text(
        "cannot write in place: the tensor being written overlaps one being read ({written} and {source})",
        "제자리(in-place) 연산을 할 수 없습니다. 값을 쓸 텐서와 읽을 텐서의 메모리가 겹칩니다. "
        "쓰는 쪽: {written}, 읽는 쪽: {source}",
    ),
    Text("clone() the one being read", "읽는 쪽을 clone()으로 복사하세요."),
    torch="some elements of the input tensor and the written-to tensor refer to a single memory location",
)
NUMBER_REQUIRES_GRAD = Fault(
    TypeError,
    "number_requires_grad",
    Text(
        "expected a plain number, but this tensor requires grad",
        "파이썬 숫자가 필요한 자리에 requires_grad=True인 텐서를 넘겼습니다",
    ),
    Text("Use item()", "item()으로 값을 꺼내세요."),
    torch="must be Number, not Tensor",
)
INTEGER_TOO_BIG = Fault(
    OverflowError,
    "integer_too_big",
    Text(
        "the integer {value} does not fit in 64 bits",
        "정수가 64비트 범위를 벗어났습니다. 받은 값: {value}",
    ),
    Text("If it need not be exact, use a float", "정확한 값이 아니어도 된다면 float를 쓰세요."),
    torch="int too big to convert",
)
NOT_A_NUMBER = Fault(
    TypeError,
    "not_a_number",
    Text("expected a number, not {given}", "수 하나가 필요합니다. 받은 것: {given}"),
    Text("Pass an int, a float or a 0-d tensor", "int, float 또는 0차원 텐서를 넘기세요."),
    torch="must be Number",
)
NOT_A_TENSOR_LIST = Fault(
    TypeError,
    "not_a_tensor_list",
    Text(
        "expected a list or tuple of tensors, not {given}",
        "텐서의 리스트나 튜플이 필요합니다. 받은 것: {given}",
    ),
    Text(
        "Put the tensors in one list, as in [a, b]",
        "[a, b]처럼 텐서를 리스트 하나에 담아 넘기세요.",
    ),
    torch="must be tuple of Tensors",
)
LIST_ITEM_NOT_TENSOR = Fault(
    TypeError,
    "list_item_not_tensor",
    Text(
        "item {position} must be a tensor, not {given}",
        "{position}번 항목이 텐서가 아닙니다. 받은 것: {given}",
    ),
    Text(
        "torch.tensor() makes one from numbers", "수나 리스트는 torch.tensor()로 텐서로 만드세요."
    ),
    torch="expected Tensor as element",
)
MIXED_DTYPES = Fault(
    RuntimeError,
    "mixed_dtypes",
    Text(
        "{name} needs tensors of one dtype, but got {first} and {other}",
        "{name}: 텐서의 자료형(dtype)이 서로 같아야 합니다. 받은 자료형: {first}, {other}",
    ),
    Text("Convert one with to()", "to()로 한쪽을 변환하세요."),
    torch="must have the same dtype",
)
NOT_FOR_DTYPE = Fault(
    NotImplementedError,
    "not_for_dtype",
    Text(
        "{name} is not defined for tensors of dtype {dtype}",
        "{name}: 이 자료형(dtype)의 텐서에는 쓸 수 없는 연산입니다. 받은 자료형: {dtype}",
    ),
    Text(
        "Use a dtype that suits it: float() and long() convert a tensor",
        "연산에 맞는 자료형을 쓰세요. 텐서는 float()나 long()으로 변환할 수 있습니다.",
    ),
    torch="not implemented for",
)
DEVICE_NUMBER = Fault(
    RuntimeError,
    "device_number",
    Text(
        "device number {index} means an accelerator, and there is none",
        "{index}번 장치(device)는 가속기를 뜻하는데, 가속기가 없습니다",
    ),
    Text("Use 'cpu'", "'cpu'를 쓰세요."),
    torch="Cannot access accelerator device when none is available",
)
DEVICE_NOT_A_STRING = Fault(
    TypeError,
    "device_not_a_string",
    Text(
        "a device is named by a string such as 'cpu', not by {given}",
        "장치(device)는 'cpu' 같은 문자열로 지정합니다. 받은 값: {given}",
    ),
    torch="device() received an invalid combination of arguments",
)
UNKNOWN_DEVICE = Fault(
    RuntimeError,
    "unknown_device",
    Text("{name!r} is not a device", "알 수 없는 장치(device)입니다: {name!r}"),
    Text("Try 'cpu', 'cuda' or 'cuda:0'", "'cpu', 'cuda', 'cuda:0'처럼 쓰세요."),
    torch="Expected one of cpu, cuda",
)
NO_GPU = Fault(
    AssertionError,
    "no_gpu",
    Text("mytorch has no {device} support", "mytorch가 지원하지 않는 장치(device)입니다: {device}"),
    Text(
        "Ask torch.cuda.is_available() before choosing a device",
        "장치를 고르기 전에 torch.cuda.is_available()로 확인하세요.",
    ),
    torch="Torch not compiled with CUDA enabled",
)
CPU_ONLY = Fault(
    RuntimeError,
    "cpu_only",
    Text(
        "mytorch keeps tensors on the CPU only, not on {device!r}",
        "mytorch의 텐서는 CPU에만 둘 수 있습니다. 요청한 장치(device): {device!r}",
    ),
    Text("Use 'cpu'", "'cpu'를 쓰세요."),
    torch="PyTorch is not linked with support for devices",
)
DEFAULT_DTYPE_NOT_FLOAT = Fault(
    TypeError,
    "default_dtype_not_float",
    Text(
        "the default dtype must be a floating-point one, not {dtype}",
        "기본 자료형(dtype)은 부동소수점이어야 합니다. 받은 자료형: {dtype}",
    ),
    Text("Use torch.float32 or torch.float64", "torch.float32나 torch.float64를 쓰세요."),
    torch="only floating-point types are supported as the default type",
)
NOT_A_DTYPE = Fault(
    TypeError,
    "not_a_dtype",
    Text(
        "dtype must be one like torch.float32, not {given}",
        "dtype에는 torch.float32 같은 값이 필요합니다. 받은 값: {given}",
    ),
    Text(
        "Use torch's own dtypes, not strings or NumPy's",
        "문자열이나 NumPy 자료형 대신 torch의 자료형을 쓰세요.",
    ),
    torch="must be torch.dtype",
)
FOREIGN_BYTE_ORDER = Fault(
    ValueError,
    "foreign_byte_order",
    Text(
        "the array's byte order ({dtype}) is not this machine's",
        "배열의 바이트 순서({dtype})가 이 컴퓨터와 다릅니다",
    ),
    Text(
        "Convert it with array.astype(array.dtype.newbyteorder('='))",
        "array.astype(array.dtype.newbyteorder('='))로 변환하세요.",
    ),
    torch="given numpy array has byte order different from the native byte order",
)
UNSUPPORTED_NUMPY_DTYPE = Fault(
    TypeError,
    "unsupported_numpy_dtype",
    Text(
        "cannot make a tensor of NumPy dtype {dtype}; mytorch has {names}",
        "텐서로 만들 수 없는 NumPy 자료형입니다: {dtype}. mytorch의 자료형: {names}",
    ),
    Text(
        "Convert the array to one of these with astype()",
        "astype()으로 배열을 이 중 하나로 변환하세요.",
    ),
    torch="can't convert np.ndarray of type",
)
VALUE_OVERFLOWS_DTYPE = Fault(
    RuntimeError,
    "value_overflows_dtype",
    Text(
        "the value {value} does not fit in {dtype}",
        "이 자료형(dtype)으로는 나타낼 수 없는 값입니다. 값: {value}, 자료형: {dtype}",
    ),
    Text("Use a dtype that can hold it", "이 값을 담을 수 있는 자료형을 쓰세요."),
    torch="value cannot be converted to type without overflow",
)
FINFO_DTYPE = Fault(
    TypeError,
    "finfo_dtype",
    Text(
        "finfo needs a floating-point dtype; for {dtype} use torch.iinfo",
        "finfo에는 부동소수점 자료형이 필요하고, 정수 자료형에는 torch.iinfo를 씁니다. 받은 자료형: {dtype}",
    ),
    torch="torch.finfo() requires a floating point input type",
)
IINFO_DTYPE = Fault(
    TypeError,
    "iinfo_dtype",
    Text(
        "iinfo needs an integer dtype, not {dtype}",
        "iinfo에는 정수 자료형이 필요합니다. 받은 자료형: {dtype}",
    ),
    Text(
        "For a floating-point dtype, use torch.finfo", "부동소수점 자료형에는 torch.finfo를 쓰세요."
    ),
    torch="torch.iinfo() requires an integer input type",
)
NO_SUCH_NAME = Fault(
    AttributeError,
    "no_such_name",
    Text(
        "module {module!r} has no attribute {name!r}", "{module} 모듈에 없는 이름입니다: {name!r}"
    ),
    torch="module has no attribute",
)
ANSWER_NOT_INCLUDED = Fault(
    AttributeError,
    "answer_not_included",
    Text(
        "{name} is an exercise, and this copy of mytorch has no answers",
        "{name} 함수는 연습 문제이고, 이 mytorch에는 정답이 들어 있지 않습니다",
    ),
    Text("Write it yourself, and call your own function", "함수를 직접 작성해서 호출하세요."),
)
ARGUMENT_NOT_TENSOR = Fault(
    TypeError,
    "argument_not_tensor",
    Text(
        "{name}() needs a tensor, not {given}",
        "{name}() 함수에는 텐서가 필요합니다. 받은 것: {given}",
    ),
    Text(
        "torch.tensor() makes one from numbers, lists or arrays",
        "수, 리스트, 배열은 torch.tensor()로 텐서로 만드세요.",
    ),
    torch="must be Tensor",
)
ARGUMENT_NAMED_TWICE = Fault(
    TypeError,
    "argument_named_twice",
    Text(
        "one argument was given under two names: {names}",
        "같은 인자를 두 가지 이름으로 넘겼습니다. 받은 인자: {names}",
    ),
    Text(
        "Keep PyTorch's name, such as dim, and drop NumPy's, such as axis",
        "axis 같은 NumPy식 이름은 빼고 dim 같은 PyTorch식 이름만 쓰세요.",
    ),
    torch="got an unexpected keyword argument",
)
PRINT_PROFILE = Fault(
    ValueError,
    "print_profile",
    Text(
        "profile is one of {choices}, not {profile!r}",
        "알 수 없는 profile입니다: {profile!r}. 가능한 값: {choices}",
    ),
)
STORAGE_INDEX_TYPE = Fault(
    RuntimeError,
    "storage_index_type",
    Text(
        "a storage is indexed by one int, not by {given}",
        "스토리지는 정수 하나로만 인덱싱할 수 있습니다. 받은 값: {given}",
    ),
    Text(
        "For several slots, index its tolist()", "여러 칸을 보려면 tolist()의 결과를 인덱싱하세요."
    ),
    torch="can't index a TypedStorage",
)
SLOT_OUT_OF_RANGE = Fault(
    IndexError,
    "slot_out_of_range",
    Text(
        "slot {slot} is out of range for a storage of size {size}",
        "{slot}번 칸은 스토리지의 범위 밖입니다. 스토리지 크기: {size}",
    ),
    Text("Slots are counted from 0", "칸은 0부터 셉니다."),
    torch="out of range for storage of size",
)
LEN_OF_SCALAR = Fault(
    TypeError,
    "len_of_scalar",
    Text("a 0-d tensor has no len()", "0차원 텐서에는 len()을 쓸 수 없습니다"),
    Text("item() gives its number", "값을 꺼내려면 item()을 쓰세요."),
    torch="len() of a 0-d tensor",
)
