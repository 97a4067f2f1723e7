"""The Tensor class: its state, and an index of the operations in ops/."""

from __future__ import annotations

import builtins
from typing import Any

import numpy as np

from mytorch import _device, _dtypes, _printing, random
from mytorch._core import Writes, read, writes_of
from mytorch._operation import operator, reflected
from mytorch._size import Size
from mytorch._storage import Array, UntypedStorage
from mytorch._tensor_base import completing
from mytorch.autograd import attributes, history, hooks, passes
from mytorch.autograd.engine import Node
from mytorch.errors import fault
from mytorch.layout import Layout
from mytorch.ops import (
    advanced_indexing,
    arithmetic,
    axes,
    clamping,
    conversion,
    creation,
    distances,
    elementwise,
    extremes,
    from_data,
    gathering,
    indexing,
    inspection,
    linalg,
    logic,
    masking,
    operators,
    rearranging,
    reductions,
    reshaping,
    sampling,
    scans,
    softmaxes,
    sorting,
    splitting,
    variance,
    writing,
)
from mytorch.ops.sorting import unique  # by name, so that mypy reads all of ops/ before this file
from mytorch.ops.writing import in_place


@completing
class Tensor:
    """A flat storage, read through a shape, strides and an offset.

    >>> x = torch.arange(12).view(3, 4)[1:, ::2]
    >>> x.shape, x.stride(), x.storage_offset()
    (torch.Size([2, 2]), (4, 2), 4)
    """

    _storage: UntypedStorage
    _layout: Layout
    _dtype: _dtypes.dtype
    _base: Tensor | None  # the tensor that this is a view of
    _array: Array | None  # NumPy's window on the same elements, made when first needed
    _history: history.History | None  # None until autograd has something to remember
    _writes: Writes | None

    def __new__(cls, *args: Any) -> Tensor:
        tensor = from_data.construct(None, args)
        tensor.__class__ = cls
        return tensor

    @property
    def shape(self) -> Size:
        """The size of each dimension."""
        return tuple.__new__(Size, self._layout.shape)

    @property
    def dtype(self) -> _dtypes.dtype:
        """The type of the elements."""
        return self._dtype

    @property
    def ndim(self) -> builtins.int:
        """The number of dimensions."""
        return len(self._layout.shape)

    @property
    def itemsize(self) -> builtins.int:
        """The bytes in one element."""
        return self._dtype.itemsize

    @property
    def nbytes(self) -> builtins.int:
        """The bytes that a copy of the elements would take."""
        return self._layout.numel() * self._dtype.itemsize

    @property
    def _version(self) -> builtins.int:
        return writes_of(self).count

    @property
    def device(self) -> _device.device:
        """Always the CPU."""
        return _device.CPU

    @property
    def is_cuda(self) -> builtins.bool:
        """Always False."""
        return False

    @property
    def requires_grad(self) -> builtins.bool:
        """Whether operations on this tensor are recorded, so that it can have a gradient."""
        return history.requires_grad(self)

    @requires_grad.setter
    def requires_grad(self, wanted: builtins.bool) -> None:
        attributes.set_requires_grad(self, wanted)

    @property
    def grad(self) -> Tensor | None:
        """The sum of the gradients that ``backward()`` has brought to this leaf."""
        return attributes.get_grad(self)

    @grad.setter
    def grad(self, grad: Tensor | None) -> None:
        attributes.set_grad(self, grad)

    @grad.deleter
    def grad(self) -> None:
        attributes.set_grad(self, None)

    @property
    def grad_fn(self) -> Node | None:
        """The recorded operation that made this tensor."""
        return attributes.grad_fn(self)

    @property
    def is_leaf(self) -> builtins.bool:
        """Whether no recorded operation made this tensor."""
        return history.origin(self) is None

    @property
    def retains_grad(self) -> builtins.bool:
        """Whether ``retain_grad()`` has taken effect."""
        return self._history is not None and self._history.retains_grad

    @property
    def T(self) -> Tensor:
        """A view with the dimensions in reverse order."""
        return axes.reverse_dims(self)

    @property
    def H(self) -> Tensor:
        """The transpose of a matrix, as a view."""
        return axes.matrix_adjoint(self)

    @property
    def mT(self) -> Tensor:
        """A view with the last two dimensions swapped."""
        return axes.adjoint(self)

    @property
    def real(self) -> Tensor:
        """The tensor itself: mytorch has no complex numbers."""
        return axes.real(self)

    @property
    def data(self) -> Tensor:
        """Like ``detach()``, but autograd does not notice writes to it. Prefer `no_grad`."""
        return attributes.data(self)

    @data.setter
    def data(self, source: Tensor) -> None:
        attributes.set_data(self, source)

    mH = mT

    dim = ndimension = inspection.dim
    numel = nelement = inspection.numel
    size = inspection.size
    stride = inspection.stride
    storage_offset = inspection.storage_offset
    is_contiguous = inspection.is_contiguous
    is_floating_point = inspection.is_floating_point
    element_size = inspection.element_size
    data_ptr = inspection.data_ptr
    storage = inspection.storage
    untyped_storage = inspection.untyped_storage
    is_set_to = inspection.is_set_to
    _is_view = inspection.is_view

    requires_grad_ = attributes.requires_grad_
    retain_grad = attributes.retain_grad
    register_hook = hooks.register_hook
    as_subclass = attributes.as_subclass
    detach = attributes.detach
    detach_ = attributes.detach_
    backward = passes.backward_from

    new_empty = creation.new_empty
    new_zeros = creation.new_zeros
    new_ones = creation.new_ones
    new_full = creation.new_full

    new_tensor = from_data.new_tensor

    clone = conversion.clone
    contiguous = conversion.contiguous
    to = conversion.to
    type_as = conversion.type_as
    cpu = conversion.cpu
    cuda = conversion.cuda
    item = conversion.item
    tolist = conversion.tolist
    numpy = conversion.numpy

    transpose = swapdims = axes.transpose
    transpose_ = swapdims_ = axes.in_place(transpose)
    swapaxes = axes.swapaxes
    swapaxes_ = axes.in_place(swapaxes)
    t = axes.t
    t_ = axes.in_place(t)
    adjoint = axes.adjoint
    permute = axes.permute_method
    movedim = moveaxis = axes.movedim
    squeeze = axes.squeeze_method
    squeeze_ = axes.in_place(squeeze)
    unsqueeze = axes.unsqueeze
    unsqueeze_ = axes.in_place(unsqueeze)
    expand = axes.expand
    expand_as = axes.expand_as
    broadcast_to = axes.broadcast_to_method
    diagonal = axes.diagonal
    unfold = axes.unfold
    as_strided = axes.as_strided
    as_strided_ = axes.in_place(as_strided)

    view = reshaping.view
    view_as = reshaping.view_as
    reshape = reshaping.reshape_method
    reshape_as = reshaping.reshape_as
    flatten = reshaping.flatten
    ravel = reshaping.ravel
    unflatten = reshaping.unflatten

    select = splitting.select
    narrow = splitting.narrow
    unbind = splitting.unbind
    split_with_sizes = splitting.split_with_sizes
    split = splitting.split_method
    chunk = splitting.chunk
    tensor_split = splitting.tensor_split
    vsplit = splitting.vsplit
    hsplit = splitting.hsplit
    dsplit = splitting.dsplit

    index_put_ = advanced_indexing.index_put_
    index_put = advanced_indexing.index_put

    gather = gathering.gather
    scatter = gathering.scatter
    scatter_ = in_place(scatter, reads_own_elements=False)
    scatter_add = gathering.scatter_add
    scatter_add_ = in_place(scatter_add, reads_own_elements=False)
    scatter_reduce = gathering.scatter_reduce
    scatter_reduce_ = in_place(scatter_reduce, reads_own_elements=False)
    take = gathering.take
    take_along_dim = gathering.take_along_dim
    index_select = gathering.index_select
    index_add = gathering.index_add
    index_add_ = in_place(index_add, reads_own_elements=False)
    index_copy = gathering.index_copy
    index_copy_ = in_place(index_copy, reads_own_elements=False)
    index_fill = gathering.index_fill
    index_fill_ = in_place(index_fill, reads_own_elements=False)

    masked_select = masking.masked_select
    masked_fill_ = masking.masked_fill_
    masked_fill = masking.masked_fill
    masked_scatter_ = masking.masked_scatter_
    masked_scatter = masking.masked_scatter
    nonzero = masking.nonzero
    argwhere = masking.argwhere

    repeat = rearranging.repeat
    tile = rearranging.tile_method
    repeat_interleave = rearranging.repeat_interleave
    flip = rearranging.flip_method
    flipud = rearranging.flipud
    fliplr = rearranging.fliplr
    roll = rearranging.roll
    rot90 = rearranging.rot90
    tril = rearranging.tril
    tril_ = in_place(tril)
    triu = rearranging.triu
    triu_ = in_place(triu)
    diag_embed = rearranging.diag_embed
    diag = rearranging.diag
    diagflat = rearranging.diagflat

    fill_ = writing.fill_
    zero_ = writing.zero_
    copy_ = writing.copy_
    fill_diagonal_ = writing.fill_diagonal_
    set_ = writing.set_

    add = arithmetic.add
    add_ = in_place(add, direct=np.add)
    sub = subtract = arithmetic.sub
    sub_ = subtract_ = in_place(sub, direct=np.subtract)
    mul = multiply = arithmetic.mul
    mul_ = multiply_ = in_place(mul, direct=np.multiply)
    div = divide = arithmetic.div
    div_ = divide_ = in_place(div, direct=np.divide)
    true_divide = arithmetic.true_divide
    true_divide_ = in_place(true_divide)
    floor_divide = arithmetic.floor_divide
    floor_divide_ = in_place(floor_divide)
    remainder = arithmetic.remainder
    remainder_ = in_place(remainder)
    fmod = arithmetic.fmod
    fmod_ = in_place(fmod)
    pow = arithmetic.pow
    pow_ = in_place(pow)
    maximum = clamping.maximum
    minimum = clamping.minimum
    clamp = clip = clamping.clamp
    clamp_ = clip_ = in_place(clamp)
    clamp_min = clamping.clamp_min
    clamp_min_ = in_place(clamp_min)
    clamp_max = clamping.clamp_max
    clamp_max_ = in_place(clamp_max)
    atan2 = arctan2 = arithmetic.atan2
    atan2_ = arctan2_ = in_place(atan2)
    hypot = arithmetic.hypot
    hypot_ = in_place(hypot)
    logaddexp = arithmetic.logaddexp
    lerp = arithmetic.lerp
    lerp_ = in_place(lerp)
    addcmul = arithmetic.addcmul
    addcmul_ = in_place(addcmul)
    addcdiv = arithmetic.addcdiv
    addcdiv_ = in_place(addcdiv)

    neg = negative = elementwise.neg
    neg_ = negative_ = in_place(neg)
    positive = elementwise.positive
    abs = absolute = elementwise.abs
    abs_ = absolute_ = in_place(abs)
    sign = elementwise.sign
    sign_ = in_place(sign)
    square = elementwise.square
    square_ = in_place(square)
    relu = elementwise.relu
    relu_ = in_place(relu)
    round = elementwise.round
    round_ = in_place(round)
    floor = elementwise.floor
    floor_ = in_place(floor)
    ceil = elementwise.ceil
    ceil_ = in_place(ceil)
    trunc = fix = elementwise.trunc
    trunc_ = fix_ = in_place(trunc)
    frac = elementwise.frac
    frac_ = in_place(frac)
    nan_to_num = elementwise.nan_to_num
    nan_to_num_ = in_place(nan_to_num)
    deg2rad = elementwise.deg2rad
    deg2rad_ = in_place(deg2rad)
    rad2deg = elementwise.rad2deg
    rad2deg_ = in_place(rad2deg)
    sqrt = elementwise.sqrt
    sqrt_ = in_place(sqrt)
    rsqrt = elementwise.rsqrt
    rsqrt_ = in_place(rsqrt)
    reciprocal = elementwise.reciprocal
    reciprocal_ = in_place(reciprocal)
    exp = elementwise.exp
    exp_ = in_place(exp)
    exp2 = elementwise.exp2
    exp2_ = in_place(exp2)
    expm1 = elementwise.expm1
    expm1_ = in_place(expm1)
    log = elementwise.log
    log_ = in_place(log)
    log2 = elementwise.log2
    log2_ = in_place(log2)
    log10 = elementwise.log10
    log10_ = in_place(log10)
    log1p = elementwise.log1p
    log1p_ = in_place(log1p)
    sin = elementwise.sin
    sin_ = in_place(sin)
    cos = elementwise.cos
    cos_ = in_place(cos)
    tan = elementwise.tan
    tan_ = in_place(tan)
    asin = arcsin = elementwise.asin
    asin_ = arcsin_ = in_place(asin)
    acos = arccos = elementwise.acos
    acos_ = arccos_ = in_place(acos)
    atan = arctan = elementwise.atan
    atan_ = arctan_ = in_place(atan)
    sinh = elementwise.sinh
    sinh_ = in_place(sinh)
    cosh = elementwise.cosh
    cosh_ = in_place(cosh)
    tanh = elementwise.tanh
    tanh_ = in_place(tanh)
    asinh = arcsinh = elementwise.asinh
    asinh_ = arcsinh_ = in_place(asinh)
    acosh = arccosh = elementwise.acosh
    acosh_ = arccosh_ = in_place(acosh)
    atanh = arctanh = elementwise.atanh
    atanh_ = arctanh_ = in_place(atanh)
    sigmoid = elementwise.sigmoid
    sigmoid_ = in_place(sigmoid)
    erf = elementwise.erf
    erf_ = in_place(erf)

    eq = logic.eq
    eq_ = in_place(eq)
    ne = not_equal = logic.ne
    ne_ = not_equal_ = in_place(ne)
    lt = less = logic.lt
    lt_ = less_ = in_place(lt)
    le = less_equal = logic.le
    le_ = less_equal_ = in_place(le)
    gt = greater = logic.gt
    gt_ = greater_ = in_place(gt)
    ge = greater_equal = logic.ge
    ge_ = greater_equal_ = in_place(ge)
    equal = logic.equal
    isclose = logic.isclose
    allclose = logic.allclose
    isnan = logic.isnan
    isinf = logic.isinf
    isfinite = logic.isfinite
    logical_not = logic.logical_not
    logical_not_ = in_place(logical_not)
    logical_and = logic.logical_and
    logical_and_ = in_place(logical_and)
    logical_or = logic.logical_or
    logical_or_ = in_place(logical_or)
    logical_xor = logic.logical_xor
    logical_xor_ = in_place(logical_xor)
    bitwise_not = logic.bitwise_not
    bitwise_not_ = in_place(bitwise_not)
    bitwise_and = logic.bitwise_and
    bitwise_and_ = in_place(bitwise_and)
    bitwise_or = logic.bitwise_or
    bitwise_or_ = in_place(bitwise_or)
    bitwise_xor = logic.bitwise_xor
    bitwise_xor_ = in_place(bitwise_xor)
    bitwise_left_shift = logic.bitwise_left_shift
    bitwise_left_shift_ = in_place(bitwise_left_shift)
    bitwise_right_shift = logic.bitwise_right_shift
    bitwise_right_shift_ = in_place(bitwise_right_shift)
    where = logic.where_method

    sum = reductions.sum
    sum_to_size = reductions.sum_to_size
    nansum = reductions.nansum
    mean = reductions.mean
    nanmean = reductions.nanmean
    prod = reductions.prod
    var = variance.var
    std = variance.std
    all = reductions.all
    any = reductions.any
    count_nonzero = reductions.count_nonzero
    logsumexp = reductions.logsumexp
    norm = distances.norm
    trace = reductions.trace

    amin = extremes.amin
    amax = extremes.amax
    argmin = extremes.argmin
    argmax = extremes.argmax
    min = extremes.min
    max = extremes.max

    cumsum = scans.cumsum
    cumsum_ = in_place(cumsum)
    cumprod = scans.cumprod
    cumprod_ = in_place(cumprod)
    cummax = scans.cummax
    cummin = scans.cummin
    diff = scans.diff
    softmax = softmaxes.softmax
    log_softmax = softmaxes.log_softmax

    sort = sorting.sort
    argsort = sorting.argsort
    topk = sorting.topk
    kthvalue = sorting.kthvalue
    median = sorting.median
    mode = sorting.mode
    unique = unique
    bincount = sorting.bincount

    matmul = linalg.matmul
    dot = linalg.dot
    mv = linalg.mv
    mm = linalg.mm
    bmm = linalg.bmm
    matrix_power = linalg.matrix_power
    addmm = linalg.addmm
    addmm_ = in_place(addmm)
    outer = ger = linalg.outer
    inner = linalg.inner
    cross = linalg.cross

    uniform_ = random.uniform_
    normal_ = random.normal_
    random_ = random.random_
    bernoulli = random.bernoulli
    bernoulli_ = sampling.bernoulli_
    exponential_ = sampling.exponential_
    multinomial = sampling.multinomial

    __add__ = __radd__ = operator(add)
    __iadd__ = operator(add_)
    __sub__ = operator(sub)
    __rsub__ = operator(operators.subtract_from)
    __isub__ = operator(sub_)
    __mul__ = __rmul__ = operator(mul)
    __imul__ = operator(mul_)
    __truediv__ = operator(div)
    __rtruediv__ = operator(operators.divide_into)
    __itruediv__ = operator(div_)
    __floordiv__ = operator(floor_divide)
    __rfloordiv__ = reflected(floor_divide)
    __ifloordiv__ = operator(floor_divide_)
    __mod__ = operator(remainder)
    __rmod__ = reflected(remainder)
    __imod__ = operator(remainder_)
    __pow__ = operator(pow)
    __rpow__ = reflected(pow)
    __ipow__ = operator(pow_)
    __and__ = __rand__ = operator(bitwise_and)
    __iand__ = operator(bitwise_and_)
    __or__ = __ror__ = operator(bitwise_or)
    __ior__ = operator(bitwise_or_)
    __xor__ = __rxor__ = operator(bitwise_xor)
    __ixor__ = operator(bitwise_xor_)
    __lshift__ = operator(bitwise_left_shift)
    __rlshift__ = reflected(bitwise_left_shift)
    __ilshift__ = operator(bitwise_left_shift_)
    __rshift__ = operator(bitwise_right_shift)
    __rrshift__ = reflected(bitwise_right_shift)
    __irshift__ = operator(bitwise_right_shift_)
    __matmul__ = operator(matmul)
    __eq__ = operators.equality(eq)  # type: ignore[assignment]
    __ne__ = operators.equality(ne)  # type: ignore[assignment]
    __lt__ = operator(lt)
    __le__ = operator(le)
    __gt__ = operator(gt)
    __ge__ = operator(ge)
    __neg__ = neg
    __pos__ = positive
    __abs__ = abs
    __invert__ = logic.invert
    __contains__ = operators.contains
    __hash__ = object.__hash__
    __reduce__ = attributes.reduce
    __deepcopy__ = attributes.deepcopy

    __getitem__ = indexing.__getitem__
    __setitem__ = indexing.__setitem__
    __iter__ = splitting.iterate
    __bool__ = conversion.as_bool
    __int__ = conversion.as_int
    __float__ = conversion.as_float
    __index__ = conversion.as_index
    __array__ = conversion.as_array
    __dlpack__ = conversion.as_dlpack
    __array_priority__ = 1000  # so that np.float32(2) * tensor comes to us

    def __array_wrap__(self, array: Array, *_: object) -> Tensor:
        return from_data.share_array(array)

    def __dlpack_device__(self) -> tuple[builtins.int, builtins.int]:
        return read(self).__dlpack_device__()

    def __len__(self) -> builtins.int:
        if not self._layout.shape:
            raise fault("len_of_scalar")
        return self._layout.shape[0]

    def __reversed__(self) -> Tensor:
        return self.flip(0) if self._layout.shape else self

    def __repr__(self) -> str:
        return _printing.to_text(self)

    def __format__(self, spec: str) -> str:
        return object.__format__(self, spec) if self._layout.shape else format(self.item(), spec)

    # These come last because they hide Python's own names in the class body.
    type = conversion.type
    bool = conversion.converter("bool", _dtypes.bool)
    byte = conversion.converter("byte", _dtypes.uint8)
    char = conversion.converter("char", _dtypes.int8)
    short = conversion.converter("short", _dtypes.int16)
    int = conversion.converter("int", _dtypes.int32)
    long = conversion.converter("long", _dtypes.int64)
    half = conversion.converter("half", _dtypes.float16)
    float = conversion.converter("float", _dtypes.float32)
    double = conversion.converter("double", _dtypes.float64)
