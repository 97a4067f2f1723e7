"""Joining, cutting, repeating and padding tensors."""

from mytorch.errors import Fault
from mytorch.language import Text

CAT_SCALAR = Fault(
    RuntimeError,
    "cat_scalar",
    Text(
        "tensor {position} is 0-d, so cat cannot join it",
        "{position}번 텐서가 0차원이라서 cat으로 연결할 수 없습니다",
    ),
    Text("Use stack", "stack을 쓰세요."),
    torch="zero-dimensional tensor cannot be concatenated",
)
CAT_SHAPES = Fault(
    RuntimeError,
    "cat_shapes",
    Text(
        "cannot join shapes {first} and {other} along dimension {dim}: they must agree in every other dimension",
        "{dim}번 차원을 따라 연결하려면 나머지 차원의 크기가 모두 같아야 합니다. 받은 shape: {first}, {other}",
    ),
    Text(
        "Check dim, and add any missing dimension with unsqueeze()",
        "dim이 맞는지 확인하고, 빠진 차원이 있다면 unsqueeze()로 추가하세요.",
    ),
    torch="Sizes of tensors must match except in dimension",
)
CAT_NOTHING = Fault(
    ValueError,
    "cat_nothing",
    Text("cat needs at least one tensor", "cat에는 텐서가 하나 이상 필요합니다"),
    Text("Check why the list is empty", "리스트가 왜 비어 있는지 확인하세요."),
    torch="expected a non-empty list of Tensors",
)
STACK_NOTHING = Fault(
    RuntimeError,
    "stack_nothing",
    Text("{name} needs at least one tensor", "{name} 함수에는 텐서가 하나 이상 필요합니다"),
    Text("Check why the list is empty", "리스트가 왜 비어 있는지 확인하세요."),
    torch="expects a non-empty TensorList",
)
STACK_SHAPES = Fault(
    RuntimeError,
    "stack_shapes",
    Text(
        "stack needs equal shapes, not {first} and {other}",
        "stack으로 쌓으려면 shape이 모두 같아야 합니다. 받은 shape: {first}, {other}",
    ),
    Text(
        "If they differ in just one size, cat can join them along that dimension",
        "한 차원의 크기만 다르다면 cat으로 그 차원을 따라 연결하세요.",
    ),
    torch="stack expects each tensor to be equal size",
)
SPLIT_SCALAR = Fault(
    RuntimeError,
    "split_scalar",
    Text("a 0-d tensor has no dimension to cut", "0차원 텐서에는 자를 차원이 없습니다"),
    Text("Give it one with unsqueeze(0)", "먼저 unsqueeze(0)으로 차원을 추가하세요."),
    torch="expects at least a 1-dimensional tensor",
)
NARROW_LENGTH = Fault(
    RuntimeError,
    "narrow_length",
    Text(
        "the length must be 0 or more, not {length}",
        "length는 0 이상이어야 합니다. 받은 값: {length}",
    ),
    Text(
        "narrow takes a start and a length, not a start and an end",
        "narrow에는 끝 위치가 아니라 길이를 넘기세요.",
    ),
    torch="length must be non-negative",
)
NARROW_START = Fault(
    IndexError,
    "narrow_start",
    Text(
        "start {start} is out of range for dimension {dim} of size {size}",
        "start가 {dim}번 차원의 범위를 벗어났습니다. start: {start}, 차원의 크기: {size}",
    ),
    Text("Choose a start from -{size} to {size}", "start는 -{size} 이상 {size} 이하로 정하세요."),
    torch="start out of range",
)
NARROW_PAST_END = Fault(
    RuntimeError,
    "narrow_past_end",
    Text(
        "{length} elements from {start} pass the end of a dimension of {size}",
        "{start}번 위치부터 원소 {length}개를 고르면 차원의 끝을 넘습니다. 차원의 크기: {size}",
    ),
    Text("From there, the length can be at most {most}", "length를 {most} 이하로 줄이세요."),
    torch="start + length exceeds dimension size",
)
LOOP_OVER_SCALAR = Fault(
    TypeError,
    "loop_over_scalar",
    Text("cannot loop over a 0-d tensor", "0차원 텐서는 반복문으로 순회할 수 없습니다"),
    Text("item() gives its number", "값을 꺼내려면 item()을 쓰세요."),
    torch="iteration over a 0-d tensor",
)
SPLIT_SIZES = Fault(
    RuntimeError,
    "split_sizes",
    Text(
        "the sizes {sizes} must be 0 or more, and add up to {size}",
        "조각의 크기는 모두 0 이상이고, 합이 차원의 크기와 같아야 합니다. 받은 크기: {sizes}, 차원의 크기: {size}",
    ),
    Text(
        "To cut at positions instead, use tensor_split()",
        "자를 위치를 지정하려면 tensor_split()을 쓰세요.",
    ),
    torch="expects split_sizes to sum exactly to",
)
SPLIT_NEGATIVE_SIZE = Fault(
    RuntimeError,
    "split_negative_size",
    Text(
        "the size of a piece must be 0 or more, not {piece}",
        "조각의 크기는 0 이상이어야 합니다. 받은 값: {piece}",
    ),
    Text(
        "To give the number of pieces instead, use chunk()",
        "조각의 개수를 지정하려면 chunk()를 쓰세요.",
    ),
    torch="split expects split_size be non-negative",
)
SPLIT_ZERO_SIZE = Fault(
    RuntimeError,
    "split_zero_size",
    Text(
        "pieces of size 0 cannot cover a dimension of size {size}",
        "크기가 0인 조각으로는 차원을 나눌 수 없습니다. 차원의 크기: {size}",
    ),
    Text("Use a size of 1 or more", "조각의 크기를 1 이상으로 정하세요."),
    torch="split_size can only be 0 if dimension size is 0",
)
SPLIT_PIECE_COUNT = Fault(
    RuntimeError,
    "split_piece_count",
    Text(
        "the number of pieces must be positive, not {pieces}",
        "조각의 개수는 양수여야 합니다. 받은 값: {pieces}",
    ),
    torch="expects chunks to be greater than 0",
)
SPLIT_POSITIONS = Fault(
    RuntimeError,
    "split_positions",
    Text(
        "expected an int64 vector, not {given} of {dtype}",
        "자를 위치는 int64 벡터여야 합니다. 받은 것: {given}, 자료형: {dtype}",
    ),
    Text(
        "Give the positions as a list of ints, or as a 1-d tensor converted with long()",
        "정수 리스트나 long()으로 변환한 1차원 텐서를 넘기세요.",
    ),
    torch="tensor_split expected tensor_indices_or_sections",
)
SPLIT_TOO_FEW_DIMS = Fault(
    RuntimeError,
    "split_too_few_dims",
    Text(
        "this split needs {least} dimensions, but the shape is {shape}",
        "이 방향으로 나누려면 차원이 {least}개 이상 필요합니다. 받은 shape: {shape}",
    ),
    Text(
        "tensor_split() cuts along any dimension that exists",
        "나눌 차원을 직접 고르려면 tensor_split()을 쓰세요.",
    ),
    torch="requires a tensor with at least dimension",
)
SPLIT_UNEVEN = Fault(
    RuntimeError,
    "split_uneven",
    Text(
        "a dimension of size {size} has no {pieces} equal pieces",
        "차원을 같은 크기의 조각 {pieces}개로 나눌 수 없습니다. 차원의 크기: {size}",
    ),
    Text(
        "tensor_split() allows unequal ones", "조각의 크기가 달라도 된다면 tensor_split()을 쓰세요."
    ),
    torch="the size of the dimension is not divisible by the split_size",
)
PATCH_SETTING = Fault(
    RuntimeError,
    "patch_setting",
    Text(
        "{name} must be one or two numbers, {least} or more, not {given}",
        "{name} 인자는 {least} 이상의 정수 한 개 또는 두 개여야 합니다. 받은 값: {given}",
    ),
    Text(
        "Give one number for both directions, or (height, width)",
        "정수 하나를 주거나 (높이, 너비) 순서로 적으세요.",
    ),
    torch="should be greater than zero",
)
PATCH_INPUT_SHAPE = Fault(
    RuntimeError,
    "patch_input_shape",
    Text(
        "{name} needs {ndim} non-empty dimensions, after an optional batch, not {shape}",
        "{name} 함수의 입력에는 배치 차원 외에 비어 있지 않은 차원이 {ndim}개 있어야 합니다. 받은 shape: {shape}",
    ),
    Text(
        "unfold takes (N, C, H, W), and fold takes (N, C * kh * kw, patches)",
        "unfold에는 (N, C, H, W), fold에는 (N, C * kh * kw, 패치 개수) 형태로 넘기세요.",
    ),
    torch="possibly 0 batch size and other non-zero dimensions",
)
UNFOLD_TOO_FEW_DIMS = Fault(
    IndexError,
    "unfold_too_few_dims",
    Text(
        "unfold needs 3 non-empty dimensions, after an optional batch, not {shape}",
        "unfold의 입력에는 배치 차원 외에 비어 있지 않은 차원이 3개 있어야 합니다. 받은 shape: {shape}",
    ),
    Text(
        "For one image without channels, add the channel dimension with unsqueeze(0)",
        "채널 차원이 없는 이미지 한 장이라면 unsqueeze(0)으로 추가하세요.",
    ),
    torch="Dimension out of range",
)
FOLD_PATCHES = Fault(
    RuntimeError,
    "fold_patches",
    Text(
        "shape {shape} is not {rows} by {columns} patches of size {kernel}",
        "입력이 패치 {rows}×{columns}개와 맞지 않습니다. 받은 shape: {shape}, 패치 크기: {kernel}",
    ),
    Text(
        "Give fold the image size, kernel_size, dilation, padding and stride that unfold had",
        "이미지 크기와 kernel_size, dilation, padding, stride를 unfold 때와 같게 맞추세요.",
    ),
    torch="expected size of input's dimension",
)
REPEAT_COUNTS = Fault(
    RuntimeError,
    "repeat_counts",
    Text(
        "shape {shape} needs a count, 0 or more, per dimension, not {counts}",
        "차원마다 0 이상의 반복 횟수가 하나씩 필요합니다. shape: {shape}, 받은 횟수: {counts}",
    ),
    Text("A count of 1 leaves a dimension as it is", "그대로 둘 차원에는 1을 적으세요."),
    torch="Number of dimensions of repeat dims can not be smaller",
)
INTERLEAVE_COUNTS = Fault(
    RuntimeError,
    "interleave_counts",
    Text(
        "{given} is not one count for each of {size}",
        "반복 횟수의 개수가 반복할 항목 {size}개와 맞지 않습니다. 받은 것: {given}",
    ),
    Text(
        "Give a single count, or a vector of length {size}",
        "정수 하나를 넘기거나, 횟수 {size}개를 담은 벡터를 넘기세요.",
    ),
    torch="repeats must have the same size as input along dim",
)
INTERLEAVE_NEGATIVE = Fault(
    RuntimeError,
    "interleave_negative",
    Text(
        "the counts must be 0 or more, not {counts}",
        "반복 횟수는 0 이상이어야 합니다. 받은 값: {counts}",
    ),
    Text("A count of 0 leaves an element out", "빼고 싶은 원소에는 0을 적으세요."),
    torch="Repeats must be non-negative",
)
REARRANGE_TOO_FEW_DIMS = Fault(
    RuntimeError,
    "rearrange_too_few_dims",
    Text(
        "{name} needs {least} or more dimensions, but got {given}",
        "{name} 함수에는 {least}차원 이상의 텐서가 필요합니다. 받은 것: {given}",
    ),
    Text("Add a dimension with unsqueeze()", "unsqueeze()로 차원을 추가하세요."),
    torch="input tensor must have at least dimensions",
)
ROLL_SHIFTS = Fault(
    RuntimeError,
    "roll_shifts",
    Text(
        "roll needs one shift per dimension, not {shifts} for {dims}",
        "roll에는 차원마다 이동량이 하나씩 필요합니다. shifts: {shifts}, dims: {dims}",
    ),
    Text("Give shifts and dims the same length", "shifts와 dims의 길이를 같게 맞추세요."),
    torch="shifts and dimensions must align",
)
ROT90_DIMS = Fault(
    RuntimeError,
    "rot90_dims",
    Text(
        "rot90 needs two dimensions of {given}: {dims}",
        "rot90에는 차원을 두 개 지정해야 합니다. 입력: {given}, dims: {dims}",
    ),
    Text("Name the plane to turn in, as in dims=(0, 1)", "dims=(0, 1)처럼 회전할 평면을 적으세요."),
    torch="expected total rotation dims == 2",
)
DIAG_EMBED_SAME_DIMS = Fault(
    RuntimeError,
    "diag_embed_same_dims",
    Text(
        "dim1 and dim2 must differ, but both are {dim}",
        "dim1과 dim2는 서로 달라야 하는데, 둘 다 {dim}번 차원입니다",
    ),
    Text(
        "Leave them out to use the last two dimensions",
        "마지막 두 차원을 쓰려면 두 인자를 생략하세요.",
    ),
    torch="diagonal dimensions cannot be identical",
)
DIAG_NDIM = Fault(
    RuntimeError,
    "diag_ndim",
    Text(
        "diag needs a vector or a matrix, not {given}",
        "diag에는 벡터나 행렬이 필요합니다. 받은 것: {given}",
    ),
    Text(
        "For a batch, use diag_embed() or diagonal()",
        "배치에는 diag_embed()나 diagonal()을 쓰세요.",
    ),
    torch="diag(): Supports 1D or 2D tensors",
)
PAD_WIDTHS = Fault(
    RuntimeError,
    "pad_widths",
    Text(
        "pad needs two numbers per padded dimension of {shape}, not {widths}",
        "패딩할 차원마다 수가 두 개씩 필요합니다. shape: {shape}, 받은 값: {widths}",
    ),
    Text(
        "Start from the last dimension: (left, right), then (top, bottom)",
        "마지막 차원부터 (왼쪽, 오른쪽, 위, 아래) 순서로 적으세요.",
    ),
    torch="Padding length",
)
PAD_VALUE_UNUSED = Fault(
    RuntimeError,
    "pad_value_unused",
    Text(
        "mode {mode!r} takes no value, but got {value}",
        "{mode!r} 모드에서는 value를 쓸 수 없습니다. 받은 값: {value}",
    ),
    Text("Leave value out, or use mode='constant'", "value를 빼거나 mode='constant'를 쓰세요."),
    torch="Padding mode doesn't take in value argument",
)
PAD_MODE = Fault(
    NotImplementedError,
    "pad_mode",
    Text(
        "mode is constant, reflect, replicate or circular, not {mode!r}",
        "mode는 constant, reflect, replicate, circular 중 하나여야 합니다. 받은 값: {mode!r}",
    ),
    torch="Unrecognised padding mode",
)
PAD_MODE_DIMS = Fault(
    NotImplementedError,
    "pad_mode_dims",
    Text(
        "mode {mode!r} pads 1 to 3 dimensions, after one or two that stay, so {widths} does not suit shape {shape}",
        "{mode!r} 모드는 앞쪽 차원 1~2개를 그대로 두고 뒤쪽 차원 1~3개를 패딩합니다. 받은 패딩: "
        "{widths}, shape: {shape}",
    ),
    Text(
        "If no dimension stays, add one with unsqueeze(0)",
        "그대로 둘 차원이 없다면 unsqueeze(0)으로 추가하세요.",
    ),
    torch="Supported combinations for non-constant padding",
)
PAD_CROPS_TOO_MUCH = Fault(
    RuntimeError,
    "pad_crops_too_much",
    Text(
        "cannot crop {before} and {after} from size {size}",
        "차원의 크기보다 많이 잘라낼 수는 없습니다. 앞: {before}, 뒤: {after}, 차원의 크기: {size}",
    ),
    Text(
        "Negative widths crop, and together can take at most the size",
        "음수 패딩은 잘라내기이므로 잘라낼 양을 줄이세요.",
    ),
    torch="length must be non-negative",
)
PAD_TOO_WIDE = Fault(
    RuntimeError,
    "pad_too_wide",
    Text(
        "mode {mode!r} cannot pad size {size} by {before} and {after}",
        "{mode!r} 모드로는 이만큼 패딩할 수 없습니다. 앞: {before}, 뒤: {after}, 차원의 크기: {size}",
    ),
    Text(
        "A width must be less than the size for 'reflect', and at most the size for 'circular'; "
        "cropping cannot take more than there is",
        "패딩 폭은 'reflect'에서는 크기보다 작게, 'circular'에서는 크기 이하로 정하세요. 있는 "
        "것보다 많이 잘라낼 수도 없습니다.",
    ),
    torch="Padding size should be less than the corresponding input dimension",
)
PAD_WRAPS_TWICE = Fault(
    RuntimeError,
    "pad_wraps_twice",
    Text(
        "cannot wrap by {before} and {after} round {kept} elements",
        "잘라내고 남은 원소 {kept}개로는 이만큼 순환 패딩을 할 수 없습니다. 앞: {before}, 뒤: {after}",
    ),
    Text("Crop less, or pad less", "덜 잘라내거나 패딩 폭을 줄이세요."),
    torch="Padding value causes wrapping around more than once",
)
PAD_EMPTY_DIM = Fault(
    RuntimeError,
    "pad_empty_dim",
    Text(
        "only the batch dimension may be empty, but the shape is {shape}",
        "크기가 0이어도 되는 것은 배치 차원뿐입니다. 받은 shape: {shape}",
    ),
    Text(
        "mode='constant' can pad an empty dimension",
        "빈 차원을 패딩하려면 mode='constant'를 쓰세요.",
    ),
    torch="possibly 0 batch size and other non-zero dimensions",
)
PAD_LEAVES_NOTHING = Fault(
    RuntimeError,
    "pad_leaves_nothing",
    Text(
        "the padding crops shape {shape} to nothing",
        "음수 패딩으로 잘라내고 나면 남는 원소가 없습니다. 받은 shape: {shape}",
    ),
    Text("Negative widths crop, so bring them closer to 0", "잘라낼 양을 줄이세요."),
    torch="input is too small. Calculated output",
)
