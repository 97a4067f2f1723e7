"""A strided tensor that does what PyTorch does on a CPU, and is short enough to read.

>>> import mytorch as torch
>>> torch.arange(6).view(2, 3).t().stride()
(1, 3)

Start reading at layout.py. This file is only an index.
"""

import contextlib as _contextlib
import sys as _sys
import typing as _typing
from importlib import import_module as _import_module
from math import e as e, inf as inf, nan as nan, pi as pi

from mytorch import (
    autograd as autograd,
    cuda as cuda,
    language as language,
    layout as layout,
    linalg as linalg,
    random as random,
    return_types as return_types,
)
from mytorch._device import device as device
from mytorch._dtypes import (
    bool as bool,
    can_cast as can_cast,
    dtype as dtype,
    finfo as finfo,
    float16 as float16,
    float32 as float32,
    float64 as float64,
    get_default_dtype as get_default_dtype,
    iinfo as iinfo,
    int8 as int8,
    int16 as int16,
    int32 as int32,
    int64 as int64,
    promote_types as promote_types,
    set_default_dtype as set_default_dtype,
    uint8 as uint8,
)
from mytorch._left_out import module_getattr as _module_getattr, torch_names as _torch_names
from mytorch._machine import (
    accelerator as accelerator,
    backends as backends,
    get_default_device as get_default_device,
    get_num_threads as get_num_threads,
    mps as mps,
    set_default_device as set_default_device,
    set_num_threads as set_num_threads,
    use_deterministic_algorithms as use_deterministic_algorithms,
    version as version,
    xpu as xpu,
)
from mytorch._memory_order import (
    channels_last as channels_last,
    channels_last_3d as channels_last_3d,
    contiguous_format as contiguous_format,
    memory_format as memory_format,
    preserve_format as preserve_format,
)
from mytorch._printing import set_printoptions as set_printoptions
from mytorch._size import Size as Size
from mytorch._storage import TypedStorage as TypedStorage, UntypedStorage as UntypedStorage
from mytorch._tensor import Tensor as Tensor
from mytorch.autograd.attributes import detach as detach
from mytorch.autograd.mode import (
    enable_grad as enable_grad,
    inference_mode as inference_mode,
    is_grad_enabled as is_grad_enabled,
    no_grad as no_grad,
    set_grad_enabled as set_grad_enabled,
)
from mytorch.errors import fault as _fault
from mytorch.language import get_language as get_language, set_language as set_language
from mytorch.ops.advanced_indexing import index_put as index_put, index_put_ as index_put_
from mytorch.ops.apply import result_type as result_type
from mytorch.ops.arithmetic import (
    add as add,
    addcdiv as addcdiv,
    addcmul as addcmul,
    atan2 as atan2,
    div as div,
    floor_divide as floor_divide,
    fmod as fmod,
    hypot as hypot,
    lerp as lerp,
    logaddexp as logaddexp,
    mul as mul,
    pow as pow,
    remainder as remainder,
    sub as sub,
    true_divide as true_divide,
)
from mytorch.ops.axes import (
    adjoint as adjoint,
    as_strided as as_strided,
    atleast_1d as atleast_1d,
    atleast_2d as atleast_2d,
    atleast_3d as atleast_3d,
    broadcast_shapes as broadcast_shapes,
    broadcast_tensors as broadcast_tensors,
    broadcast_to as broadcast_to,
    diagonal as diagonal,
    meshgrid as meshgrid,
    movedim as movedim,
    permute as permute,
    real as real,
    squeeze as squeeze,
    swapaxes as swapaxes,
    t as t,
    transpose as transpose,
    unsqueeze as unsqueeze,
)
from mytorch.ops.clamping import (
    clamp as clamp,
    clamp_max as clamp_max,
    clamp_min as clamp_min,
    maximum as maximum,
    minimum as minimum,
)
from mytorch.ops.contraction import einsum as einsum
from mytorch.ops.conversion import clone as clone
from mytorch.ops.convolution import conv1d as conv1d, conv2d as conv2d
from mytorch.ops.creation import (
    arange as arange,
    empty as empty,
    empty_like as empty_like,
    empty_strided as empty_strided,
    eye as eye,
    full as full,
    full_like as full_like,
    linspace as linspace,
    logspace as logspace,
    ones as ones,
    ones_like as ones_like,
    zeros as zeros,
    zeros_like as zeros_like,
)
from mytorch.ops.distances import cdist as cdist, norm as norm
from mytorch.ops.elementwise import (
    abs as abs,
    acos as acos,
    acosh as acosh,
    asin as asin,
    asinh as asinh,
    atan as atan,
    atanh as atanh,
    ceil as ceil,
    cos as cos,
    cosh as cosh,
    deg2rad as deg2rad,
    erf as erf,
    exp as exp,
    exp2 as exp2,
    expm1 as expm1,
    floor as floor,
    frac as frac,
    log as log,
    log1p as log1p,
    log2 as log2,
    log10 as log10,
    nan_to_num as nan_to_num,
    neg as neg,
    positive as positive,
    rad2deg as rad2deg,
    reciprocal as reciprocal,
    relu as relu,
    round as round,
    rsqrt as rsqrt,
    sigmoid as sigmoid,
    sign as sign,
    sin as sin,
    sinh as sinh,
    sqrt as sqrt,
    square as square,
    tan as tan,
    tanh as tanh,
    trunc as trunc,
)
from mytorch.ops.extremes import (
    amax as amax,
    amin as amin,
    argmax as argmax,
    argmin as argmin,
    max as max,
    min as min,
)
from mytorch.ops.from_data import (
    BoolTensor as BoolTensor,
    ByteTensor as ByteTensor,
    CharTensor as CharTensor,
    DoubleTensor as DoubleTensor,
    FloatTensor as FloatTensor,
    HalfTensor as HalfTensor,
    IntTensor as IntTensor,
    LongTensor as LongTensor,
    ShortTensor as ShortTensor,
    as_tensor as as_tensor,
    from_dlpack as from_dlpack,
    from_numpy as from_numpy,
    tensor as tensor,
)
from mytorch.ops.gathering import (
    gather as gather,
    index_add as index_add,
    index_copy as index_copy,
    index_fill as index_fill,
    index_select as index_select,
    scatter as scatter,
    scatter_add as scatter_add,
    scatter_reduce as scatter_reduce,
    take as take,
    take_along_dim as take_along_dim,
)
from mytorch.ops.inspection import (
    is_floating_point as is_floating_point,
    is_tensor as is_tensor,
    numel as numel,
)
from mytorch.ops.joining import (
    cat as cat,
    column_stack as column_stack,
    dstack as dstack,
    hstack as hstack,
    stack as stack,
    vstack as vstack,
)
from mytorch.ops.linalg import (
    addmm as addmm,
    bmm as bmm,
    cross as cross,
    dot as dot,
    inner as inner,
    matmul as matmul,
    matrix_power as matrix_power,
    mm as mm,
    mv as mv,
    outer as outer,
    tensordot as tensordot,
)
from mytorch.ops.logic import (
    allclose as allclose,
    bitwise_and as bitwise_and,
    bitwise_left_shift as bitwise_left_shift,
    bitwise_not as bitwise_not,
    bitwise_or as bitwise_or,
    bitwise_right_shift as bitwise_right_shift,
    bitwise_xor as bitwise_xor,
    eq as eq,
    equal as equal,
    ge as ge,
    gt as gt,
    isclose as isclose,
    isfinite as isfinite,
    isin as isin,
    isinf as isinf,
    isnan as isnan,
    le as le,
    logical_and as logical_and,
    logical_not as logical_not,
    logical_or as logical_or,
    logical_xor as logical_xor,
    lt as lt,
    ne as ne,
    where as where,
)
from mytorch.ops.masking import (
    argwhere as argwhere,
    masked_fill as masked_fill,
    masked_scatter as masked_scatter,
    masked_select as masked_select,
    nonzero as nonzero,
)
from mytorch.ops.rearranging import (
    diag as diag,
    diag_embed as diag_embed,
    diagflat as diagflat,
    flip as flip,
    fliplr as fliplr,
    flipud as flipud,
    repeat_interleave as repeat_interleave,
    roll as roll,
    rot90 as rot90,
    tile as tile,
    tril as tril,
    triu as triu,
)
from mytorch.ops.reductions import (
    all as all,
    any as any,
    count_nonzero as count_nonzero,
    logsumexp as logsumexp,
    mean as mean,
    nanmean as nanmean,
    nansum as nansum,
    prod as prod,
    sum as sum,
    trace as trace,
)
from mytorch.ops.reshaping import (
    flatten as flatten,
    ravel as ravel,
    reshape as reshape,
    unflatten as unflatten,
)
from mytorch.ops.sampling import multinomial as multinomial
from mytorch.ops.scans import (
    cummax as cummax,
    cummin as cummin,
    cumprod as cumprod,
    cumsum as cumsum,
    diff as diff,
)
from mytorch.ops.softmaxes import log_softmax as log_softmax, softmax as softmax
from mytorch.ops.sorting import (
    argsort as argsort,
    bincount as bincount,
    kthvalue as kthvalue,
    median as median,
    mode as mode,
    sort as sort,
    topk as topk,
    unique as unique,
)
from mytorch.ops.splitting import (
    chunk as chunk,
    dsplit as dsplit,
    hsplit as hsplit,
    narrow as narrow,
    select as select,
    split as split,
    split_with_sizes as split_with_sizes,
    tensor_split as tensor_split,
    unbind as unbind,
    vsplit as vsplit,
)
from mytorch.ops.variance import std as std, std_mean as std_mean, var as var, var_mean as var_mean
from mytorch.ops.writing import fill_ as fill_
from mytorch.random import (
    Generator as Generator,
    bernoulli as bernoulli,
    default_generator as default_generator,
    initial_seed as initial_seed,
    manual_seed as manual_seed,
    normal as normal,
    rand as rand,
    rand_like as rand_like,
    randint as randint,
    randint_like as randint_like,
    randn as randn,
    randn_like as randn_like,
    randperm as randperm,
    seed as seed,
)

__version__ = "0.2.0"

torch = _sys.modules[__name__]  # PyTorch has torch.torch by accident, and people's code uses it
newaxis = None

short, int, long = int16, int32, int64
half, float, double = float16, float32, float64

swapdims = transpose
moveaxis = movedim
concat = concatenate = cat
row_stack = vstack
subtract = sub
multiply = mul
divide = div
clip = clamp
arctan2 = atan2
negative = neg
absolute = abs
fix = trunc
arcsin = asin
arccos = acos
arctan = atan
arcsinh = asinh
arccosh = acosh
arctanh = atanh
not_equal = ne
less = lt
less_equal = le
greater = gt
greater_equal = ge
ger = outer

CLASSIC_EXERCISES = (
    "shuffle_cols",
    "reverse_rows",
    "take_one_elem_per_col",
    "make_one_hot",
    "sum_positive_entries",
    "reshape_practice",
    "zero_row_min",
)

_import_module("mytorch._layout")

with _contextlib.suppress(ImportError):
    _import_module("mytorch.einops_backend")


def load_ipython_extension(shell: _typing.Any) -> None:
    """``%load_ext mytorch`` adds the ``%%strides`` cell magic."""
    _import_module("mytorch.viz.magic").register(shell)


def _load_on_demand(name: str) -> _typing.Any:
    if name in ("nn", "optim", "utils", "viz"):
        return _import_module(f"mytorch.{name}")
    if name in ("load", "save"):
        return getattr(_import_module("mytorch.serialization"), name)
    if name.endswith("_") and name in _torch_names("torch") and name in vars(Tensor):
        return getattr(Tensor, name)  # torch.relu_(x) is x.relu_()
    if name not in CLASSIC_EXERCISES:
        return _module_getattr("torch")(name)
    try:
        return _import_module("mytorch.reference").load(name)
    except ImportError:
        raise _fault("answer_not_included", name=name) from None


def __dir__() -> list[str]:
    return sorted({*globals(), "load", "nn", "optim", "save", "utils"})


if _typing.TYPE_CHECKING:
    from mytorch import nn as nn, optim as optim, utils as utils
    from mytorch.reference.answers import (
        make_one_hot as make_one_hot,
        reshape_practice as reshape_practice,
        reverse_rows as reverse_rows,
        shuffle_cols as shuffle_cols,
        sum_positive_entries as sum_positive_entries,
        take_one_elem_per_col as take_one_elem_per_col,
        zero_row_min as zero_row_min,
    )
    from mytorch.serialization import load as load, save as save
else:
    __getattr__ = _load_on_demand
