"""The differences from PyTorch that docs/differences.md lists. Anything else fails a chain."""

import re

_COMPLAINTS = {"RuntimeError", "IndexError", "NotImplementedError"}


def is_known(code, mismatch, inputs):
    if mismatch.kind == "storage":  # PyTorch keeps a larger storage than the result needs
        return bool(re.search(r"F\.(un)?fold|unique", code))
    if mismatch.kind in ("values", "memory"):
        rounding_order = re.search(r"prod|scatter_add|index_add|alpha", code) and "float16" in str(
            inputs[0].dtype
        )
        return bool(rounding_order) or ("median" in code and 0 in inputs[0].stride())
    if mismatch.kind != "outcome":
        return False
    ours, theirs = re.match(r"ours (\w+), PyTorch's (\w+)", mismatch.detail).groups()
    empty = any(not tensor.numel() for tensor in inputs)
    if {ours, theirs} <= _COMPLAINTS:  # two faults in one call, or a fault and an odd tensor
        return empty or any(not t.ndim or str(t.dtype) == "torch.bool" for t in inputs)
    if theirs == "success":
        undefined_write = (
            re.search(r"(tril|triu|index_fill|nan_to_num)_", code) and "stride 0" in mismatch.detail
        )
        garbage = "cannot wrap" in mismatch.detail
        booleans = "tensordot is not defined" in mismatch.detail
        return ours in _COMPLAINTS and (empty or garbage or booleans or bool(undefined_write))
    no_booleans = empty and theirs == "NotImplementedError"
    return ours == "success" and (
        no_booleans or ("isin" in code and "view size" in mismatch.detail)
    )


# PyTorch's own backward fails, or it refuses something that has a clear gradient.
_PYTORCH_FAILS = re.compile(
    "returned an invalid gradient|grad_input must be contiguous|Index to scalar|Subtraction, the"
    "|INTERNAL ASSERT|detached in-place|aten::(floor_divide|remainder)|inplace version of"
    "|doesn't match the broadcast|Autograd not support dtype"
)
# Operations that the two libraries build from different parts, which save different values.
_BUILT_OTHERWISE = re.compile(
    r"einsum|tensordot|inner|@|repeat_interleave|_mean\(|cross_entropy|F\.pad"
)
_NAMED_OTHERWISE = re.compile(r"atleast|movedim|\) % |logical_not_|slice\((-?\d|None, \d)")
# Ties that PyTorch breaks in no fixed way, and cases in which its gradient is wrong.
_UNDEFINED = re.compile(r"topk|kthvalue|mode\(|median\(-?\d|\.data\.|(var|std)\(\(\)|logical_not_")
_LAYOUT_IN_PLACE = re.compile(r"(\bt|transpose|squeeze|as_strided)_\(")
_WRITES = {"FillBackward", "CopyBackwards", "CopySlices", "AsStridedBackward"}


def is_known_of_gradients(lines, mismatch, tensors):
    code, last, kind, detail = "\n".join(lines), lines[-1], mismatch.kind, mismatch.detail
    if kind == "node":
        ours, theirs = (name.rstrip("0123456789") for name in detail.split()[:2])
        in_place = {ours, theirs} <= _WRITES or (ours == theirs and "_(" in code)
        others = (_BUILT_OTHERWISE, _NAMED_OTHERWISE, _LAYOUT_IN_PLACE)
        return (
            in_place or any(each.search(code) for each in others) or "requires_grad_(True" in code
        )
    if kind in ("storage", "base", "strides", "values"):
        empty = any(not tensor.numel() for tensor in tensors)
        loss = re.search("_loss|cross_entropy", last) and (kind != "values" or empty)
        return bool(loss) or (kind in ("strides", "base") and "@" in last)
    if any(tensor.requires_grad and not tensor.is_floating_point() for tensor in tensors):
        return True
    if _LAYOUT_IN_PLACE.search(code) and re.search(
        "retain_grad\\(|inputs=|CopySlices", code + detail
    ):
        return True  # PyTorch takes a change of layout for a write to the elements
    early_view = "unrecorded" in code or "requires_grad_(True" in code
    if kind == "history":
        return "logical_not_" in code or (early_view and "PyTorch's 'los" in detail)
    if kind != "outcome":
        return bool(_UNDEFINED.search(code))
    two_faults = "success" not in detail.partition(":")[0] and (
        "no_grad mode" in detail or "_loss" in last
    )
    if two_faults or re.search(r"set_\(|logical_not_", last) or "when it was used" in detail:
        return True
    if re.search("in ?place|second time", detail) and re.search(r"backward\(|autograd", last):
        return any(each.search(code) for each in (_BUILT_OTHERWISE, _LAYOUT_IN_PLACE)) or bool(
            _PYTORCH_FAILS.search(detail) or "logical_not_" in code
        )
    return detail.startswith("ours success") and bool(
        _PYTORCH_FAILS.search(detail)
        or (early_view and "no_grad mode" in detail)
        or ("A view was created" in detail and re.search(r"\.(eq|ne|[lg][te])_\(", last))
        or ("'a leaf Variable" in detail and "_(" in code)
    )
