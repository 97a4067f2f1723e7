"""Shapes, dimensions and layouts that do not fit."""

from mytorch.errors import Fault
from mytorch.language import Text

NEGATIVE_STEP = Fault(
    ValueError,
    "negative_step",
    Text(
        "a slice's step must be positive, not {step}: strides are never negative",
        "슬라이스의 간격(step)은 양수여야 합니다. 스트라이드는 음수가 될 수 없기 때문입니다. 받은 값: {step}",
    ),
    Text("To reverse a dimension, use flip()", "차원을 뒤집으려면 flip()을 쓰세요."),
    torch="step must be greater than zero",
)
DIM_OUT_OF_RANGE = Fault(
    IndexError,
    "dim_out_of_range",
    Text(
        "dimension {dim} is out of range: choose from {first} to {last}",
        "차원 번호가 범위를 벗어났습니다. 받은 값: {dim}, 가능한 범위: {first} ~ {last}",
    ),
    Text(
        "Dimensions are counted from 0, and -1 is the last",
        "차원은 0부터 세고, 마지막 차원은 -1로 쓰세요.",
    ),
    torch="Dimension out of range",
)
INVALID_SHAPE_SIZE = Fault(
    RuntimeError,
    "invalid_shape_size",
    Text(
        "shape {shape} has a negative size; only -1 has a meaning",
        "shape에 쓸 수 있는 음수는 -1뿐입니다. 받은 shape: {shape}",
    ),
    Text(
        "Write -1 for the size that should be worked out", "자동으로 계산할 크기에는 -1을 쓰세요."
    ),
    torch="invalid shape dimension",
)
SEVERAL_INFERRED_SIZES = Fault(
    RuntimeError,
    "several_inferred_sizes",
    Text(
        "shape {shape} has more than one -1; only one size can be inferred",
        "-1은 shape에 한 번만 쓸 수 있습니다. 받은 shape: {shape}",
    ),
    Text("Write out all the sizes but one", "하나만 남기고 나머지 크기는 직접 적으세요."),
    torch="only one dimension can be inferred",
)
AMBIGUOUS_INFERRED_SIZE = Fault(
    RuntimeError,
    "ambiguous_inferred_size",
    Text(
        "the -1 in shape {shape} could be anything: there are no elements",
        "원소가 하나도 없어서 -1 자리의 크기를 정할 수 없습니다. 받은 shape: {shape}",
    ),
    Text("Write the size in place of -1", "-1 대신 크기를 직접 적으세요."),
    torch="cannot reshape tensor of 0 elements",
)
NUMEL_MISMATCH = Fault(
    RuntimeError,
    "numel_mismatch",
    Text(
        "shape {shape} cannot hold exactly {numel} elements",
        "shape이 원소 개수와 맞지 않습니다. 요청한 shape: {shape}, 원소 개수: {numel}",
    ),
    Text(
        "Choose sizes whose product is {numel}",
        "크기를 모두 곱한 값이 원소 개수와 같아지게 하세요.",
    ),
    torch="shape is invalid for input of size",
)
BROADCAST = Fault(
    RuntimeError,
    "broadcast",
    Text(
        "shapes {listed} do not broadcast: in dimension {dim} the sizes {a} and {b} differ, and neither is 1",
        "브로드캐스팅할 수 없는 shape입니다: {listed}. {dim}번 차원의 크기({a}, {b})가 서로 "
        "다르고, 어느 쪽도 1이 아닙니다",
    ),
    Text(
        "Shapes line up from the right; if the wrong sizes meet, add a dimension of size 1 with unsqueeze()",
        "shape은 오른쪽부터 맞춥니다. 엉뚱한 차원끼리 만났다면 unsqueeze()로 크기가 1인 차원을 추가하세요.",
    ),
    torch="The size of tensor a must match the size of tensor b at non-singleton dimension",
)
SELECT_OUT_OF_RANGE = Fault(
    IndexError,
    "select_out_of_range",
    Text(
        "index {index} is out of range for dimension {dim} of size {size}",
        "인덱스가 {dim}번 차원의 범위를 벗어났습니다. 인덱스: {index}, 차원의 크기: {size}",
    ),
    Text(
        "Positions are counted from 0, so an index must be less than the size",
        "위치는 0부터 세므로 크기보다 작은 인덱스를 쓰세요.",
    ),
    torch="index is out of bounds for dimension with size",
)
DIAGONAL_SAME_DIMS = Fault(
    RuntimeError,
    "diagonal_same_dims",
    Text(
        "a diagonal needs two different dimensions, but both are {dim}",
        "대각선에는 서로 다른 두 차원이 필요한데, 둘 다 {dim}번 차원입니다",
    ),
    Text("Give dim1 and dim2 different values", "dim1과 dim2를 서로 다르게 지정하세요."),
    torch="diagonal dimensions cannot be identical",
)
PERMUTE_DIMS = Fault(
    RuntimeError,
    "permute_dims",
    Text(
        "permute needs each of the {ndim} dimensions of shape {shape} exactly once, but got {dims}",
        "permute에는 차원 {ndim}개를 빠짐없이 한 번씩 적어야 합니다. shape: {shape}, 받은 순서: {dims}",
    ),
    Text("To swap just two, use transpose()", "두 차원만 맞바꾸려면 transpose()를 쓰세요."),
    torch="number of dimensions in the tensor input does not match the length of the desired ordering",
)
EXPAND_TOO_FEW_SIZES = Fault(
    RuntimeError,
    "expand_too_few_sizes",
    Text(
        "cannot expand shape {shape} to {sizes}: too few sizes",
        "expand에 준 크기의 개수가 차원 수보다 적습니다. 현재 shape: {shape}, 받은 크기: {sizes}",
    ),
    Text(
        "Give a size for every dimension; -1 keeps one as it is",
        "차원마다 크기를 하나씩 적고, 그대로 둘 차원에는 -1을 쓰세요.",
    ),
    torch="the number of sizes provided must be greater or equal to the number of dimensions",
)
EXPAND_SIZE = Fault(
    RuntimeError,
    "expand_size",
    Text(
        "cannot expand shape {shape} to {sizes}: dimension {dim} would go from size {old} to "
        "{new}, and only a size of 1 can be stretched",
        "expand는 크기가 1인 차원만 늘릴 수 있어서 {dim}번 차원의 크기를 바꿀 수 없습니다({old} "
        "→ {new}). 현재 shape: {shape}, 받은 크기: {sizes}",
    ),
    Text(
        "Sizes line up from the right, and -1 keeps an existing one; to copy a longer dimension, use repeat()",
        "크기는 오른쪽부터 맞추고, -1은 이미 있는 차원을 그대로 둡니다. 더 긴 차원을 반복하려면 repeat()을 쓰세요.",
    ),
    torch="The expanded size of the tensor must match the existing size",
)
WINDOW_SIZE = Fault(
    RuntimeError,
    "window_size",
    Text(
        "a window of size {size} does not fit a dimension of {length}",
        "윈도우가 차원에 들어가지 않습니다. 윈도우 크기: {size}, 차원의 크기: {length}",
    ),
    Text("Choose a size from 0 to {length}", "윈도우 크기는 0 이상 {length} 이하로 정하세요."),
    torch="maximum size for tensor at dimension",
)
WINDOW_STEP = Fault(
    RuntimeError,
    "window_step",
    Text(
        "the step between windows must be positive, not {step}",
        "윈도우 사이의 간격(step)은 양수여야 합니다. 받은 값: {step}",
    ),
    Text("A step of 1 gives every window", "모든 윈도우를 얻으려면 간격을 1로 하세요."),
    torch="step must be > 0",
)
T_NEEDS_MATRIX = Fault(
    RuntimeError,
    "t_needs_matrix",
    Text(
        "t() is for matrices, not shape {shape}",
        "t()는 2차원 이하의 텐서에만 쓸 수 있습니다. 받은 shape: {shape}",
    ),
    Text("Use transpose()", "transpose()로 맞바꿀 두 차원을 지정하세요."),
    torch="t() expects a tensor with <= 2 dimensions",
)
H_NEEDS_MATRIX = Fault(
    RuntimeError,
    "h_needs_matrix",
    Text(
        "H is for matrices, not shape {shape}", "H는 행렬에만 쓸 수 있습니다. 받은 shape: {shape}"
    ),
    Text("Use mH", "mH를 쓰세요."),
    torch="tensor.H is only supported on matrices",
)
TRANSPOSE_OF_VECTOR = Fault(
    RuntimeError,
    "transpose_of_vector",
    Text(
        "a matrix transpose needs two dimensions, but the shape is {shape}",
        "행렬을 전치하려면 차원이 두 개 필요합니다. 받은 shape: {shape}",
    ),
    Text(
        "To make a vector a column, use unsqueeze(1)",
        "벡터를 열 벡터로 만들려면 unsqueeze(1)을 쓰세요.",
    ),
    torch="only supported on matrices or batches of matrices",
)
MOVEDIM_LENGTHS = Fault(
    RuntimeError,
    "movedim_lengths",
    Text(
        "source {source} and destination {destination} differ in length",
        "source와 destination의 길이가 다릅니다. source: {source}, destination: {destination}",
    ),
    Text(
        "Give one destination for each dimension that moves",
        "옮길 차원마다 옮겨 갈 위치를 하나씩 적으세요.",
    ),
    torch="movedim",
)
MESHGRID_NEEDS_VECTORS = Fault(
    RuntimeError,
    "meshgrid_needs_vectors",
    Text(
        "meshgrid needs vectors, not {shapes}",
        "meshgrid에는 벡터가 필요합니다. 받은 shape: {shapes}",
    ),
    Text(
        "Pass one 1-d tensor for each dimension of the grid",
        "격자의 차원마다 1차원 텐서를 하나씩 넘기세요.",
    ),
    torch="Expected 0D or 1D tensor in the tensor list",
)
MESHGRID_INDEXING = Fault(
    RuntimeError,
    "meshgrid_indexing",
    Text(
        "indexing must be 'ij' or 'xy', not {indexing}",
        "indexing은 'ij' 또는 'xy'여야 합니다. 받은 값: {indexing}",
    ),
    Text(
        "With 'ij', the grid's dimensions follow the order of the vectors",
        "벡터를 넘긴 순서대로 차원을 놓으려면 'ij'를 쓰세요.",
    ),
    torch="indexing must be one of xy or ij",
)
VIEW_SHAPE_AND_DTYPE = Fault(
    TypeError,
    "view_shape_and_dtype",
    Text(
        "view() takes a shape or a dtype, not both",
        "view()에 shape과 자료형(dtype)을 한꺼번에 줄 수는 없습니다",
    ),
    Text("Call view() twice, once with each", "view()를 두 번으로 나누어 호출하세요."),
    torch="view() received an invalid combination of arguments",
)
VIEW_IMPOSSIBLE = Fault(
    RuntimeError,
    "view_impossible",
    Text(
        "no strides can view shape {source} with strides {strides} as shape {shape}",
        "어떤 스트라이드로도 요청한 shape의 뷰를 만들 수 없습니다. 현재 shape: {source}, "
        "스트라이드: {strides}, 요청한 shape: {shape}",
    ),
    Text("reshape() would copy instead", "복사본이어도 괜찮다면 reshape()을 쓰세요."),
    torch="view size is not compatible with input tensor's size and stride",
)
VIEW_AS_DTYPE = Fault(
    RuntimeError,
    "view_as_dtype",
    Text(
        "cannot read {dtype} as {to}: the last stride must be 1, and the bytes must divide into "
        "whole elements, but the tensor has {layout}",
        "같은 바이트를 다른 자료형으로 읽을 수 없습니다({dtype} → {to}). 마지막 스트라이드가 "
        "1이고, 바이트 수가 새 원소의 크기로 나누어떨어져야 합니다. 현재 레이아웃: {layout}",
    ),
    Text(
        "To convert the values instead, use to({to})",
        "값을 변환하려는 것이라면 to() 메소드를 쓰세요.",
    ),
    torch="to view as (different element sizes)",
)
FLATTEN_DIM_ORDER = Fault(
    RuntimeError,
    "flatten_dim_order",
    Text(
        "start_dim {start_dim} comes after end_dim {end_dim}",
        "start_dim이 end_dim보다 뒤에 있습니다. start_dim: {start_dim}, end_dim: {end_dim}",
    ),
    Text("Name the earlier dimension first", "앞쪽 차원을 먼저 적으세요."),
    torch="start_dim cannot come after end_dim",
)
UNFLATTEN_NO_SIZES = Fault(
    RuntimeError,
    "unflatten_no_sizes",
    Text(
        "cannot split a dimension of shape {shape} into no sizes",
        "차원을 어떤 크기로 나눌지 적지 않았습니다. 텐서의 shape: {shape}",
    ),
    Text(
        "Give sizes whose product is the size of that dimension",
        "곱이 그 차원의 크기와 같아지도록 sizes를 적으세요.",
    ),
    torch="unflatten: sizes must be non-empty",
)
UNFLATTEN_SCALAR = Fault(
    RuntimeError,
    "unflatten_scalar",
    Text("a 0-d tensor has no dimension to split", "0차원 텐서에는 나눌 차원이 없습니다"),
    Text("Give it one with unsqueeze(0)", "먼저 unsqueeze(0)으로 차원을 추가하세요."),
    torch="tensor has no dimensions",
)
NEGATIVE_SIZE = Fault(
    RuntimeError,
    "negative_size",
    Text("shape {shape} has a negative size", "크기는 음수일 수 없습니다. 받은 shape: {shape}"),
    Text(
        "Write out each size: -1 is not worked out here, as it is in view()",
        "여기서는 view()와 달리 -1을 자동으로 계산하지 않으니 크기를 직접 적으세요.",
    ),
    torch="Trying to create tensor with negative dimension",
)
REPEATED_DIM = Fault(
    RuntimeError,
    "repeated_dim",
    Text(
        "dimension {dim} appears more than once in {dims}",
        "{dim}번 차원이 두 번 이상 나옵니다. 받은 값: {dims}",
    ),
    Text(
        "Name each dimension once; a negative number may mean the same one as a positive",
        "각 차원을 한 번씩만 적으세요. 음수와 양수가 같은 차원을 가리킬 수도 있습니다.",
    ),
    torch="dim appears multiple times in the list of dims",
)
DIM_OF_SCALAR = Fault(
    IndexError,
    "dim_of_scalar",
    Text(
        "dimension {dim} was asked for, but a 0-d tensor has no dimensions",
        "{dim}번 차원을 요청했지만 0차원 텐서에는 차원이 없습니다",
    ),
    Text(
        "item() gives its number, and unsqueeze(0) gives it a dimension",
        "값을 꺼내려면 item()을, 차원을 추가하려면 unsqueeze(0)을 쓰세요.",
    ),
    torch="Dimension specified but tensor has no dimensions",
)
STRIDES_LENGTH = Fault(
    RuntimeError,
    "strides_length",
    Text(
        "shape {shape} and strides {strides} differ in length",
        "shape과 스트라이드의 길이가 다릅니다. shape: {shape}, 스트라이드: {strides}",
    ),
    Text("Give one stride for each dimension", "차원마다 스트라이드를 하나씩 적으세요."),
    torch="mismatch in length of strides and shape",
)
NEGATIVE_LAYOUT = Fault(
    RuntimeError,
    "negative_layout",
    Text(
        "shape {shape}, strides {strides} and offset {offset} must not be negative",
        "shape, 스트라이드, 오프셋에는 음수를 쓸 수 없습니다. shape: {shape}, 스트라이드: "
        "{strides}, 오프셋: {offset}",
    ),
    Text("To reverse a dimension, use flip()", "차원을 뒤집으려면 flip()을 쓰세요."),
    torch="Negative strides are not supported",
)
LAYOUT_PAST_STORAGE = Fault(
    RuntimeError,
    "layout_past_storage",
    Text(
        "shape {shape}, strides {strides} and offset {offset} reach slot {last}, but the storage "
        "has only {slots} slots",
        "스토리지는 {slots}칸뿐인데 이 레이아웃은 {last}번 칸까지 읽습니다. shape: {shape}, "
        "스트라이드: {strides}, 오프셋: {offset}",
    ),
    Text("Make a size, a stride or the offset smaller", "크기, 스트라이드 또는 오프셋을 줄이세요."),
    torch="out of bounds for storage",
)
NOTHING_TO_PRESERVE = Fault(
    RuntimeError,
    "nothing_to_preserve",
    Text(
        "preserve_format needs an existing tensor to follow",
        "preserve_format은 기준으로 삼을 텐서가 있을 때만 쓸 수 있습니다",
    ),
    Text("Use torch.contiguous_format here", "여기서는 torch.contiguous_format을 쓰세요."),
    torch="unsupported memory format Preserve",
)
MEMORY_FORMAT_NDIM = Fault(
    RuntimeError,
    "memory_format_ndim",
    Text(
        "{format} needs {ndim} dimensions, but the shape is {shape}",
        "{format} 형식에는 {ndim}차원 텐서가 필요합니다. 받은 shape: {shape}",
    ),
    Text(
        "If the batch dimension is missing, add it with unsqueeze(0)",
        "배치 차원이 빠졌다면 unsqueeze(0)으로 추가하세요.",
    ),
    torch="required rank tensor to use channels_last format",
)
NOT_A_MEMORY_FORMAT = Fault(
    TypeError,
    "not_a_memory_format",
    Text(
        "expected a memory format such as torch.channels_last, not {given}",
        "torch.channels_last 같은 메모리 형식이 필요합니다. 받은 값: {given}",
    ),
    torch="must be torch.memory_format",
)


def listed(shapes: tuple[tuple[int, ...], ...]) -> Text:
    return Text(" and ".join(map(str, shapes)), ", ".join(map(str, shapes)))
