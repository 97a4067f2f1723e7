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
_PYTORCH_FAILS = """returned an invalid gradient|grad_input must be contiguous|Index to scalar\
|Subtraction, the|INTERNAL ASSERT|detached in-place|aten::(floor_divide|remainder)|inplace version of|doesn't match the broadcast|Autograd not support dtype"""
_BUILT_OTHERWISE = (
    r"atleast|_mean\(|cross_entropy|movedim|\) % |logical_not_|@|slice\((-?\d|None, \d)"
)
_SAVES_OTHERWISE = r"einsum|tensordot|inner|@|repeat_interleave|_mean\(|cross_entropy|F\.pad"
_UNDEFINED = r"topk|kthvalue|mode\(|median\(-?\d|\.data\b|(var|std)\(\(\)|logical_not_"


def is_known_of_gradients(lines, mismatch, tensors):
    code, kind, detail = "\n".join(lines), mismatch.kind, mismatch.detail
    if re.search(r"(\bt|transpose|squeeze|as_strided)_\(", code) and kind in (
        "node",
        "gradient",
        "outcome",
    ):
        if "retain_grad" in code or "inputs=" in code or kind == "node" or "CopySlices" in detail:
            return True  # PyTorch takes a change of layout for a write to the elements
    if kind == "node":
        ours, theirs = (name.rstrip("0123456789") for name in detail.split()[:2])
        writes = {ours, theirs} <= {
            "FillBackward",
            "CopyBackwards",
            "CopySlices",
            "AsStridedBackward",
        }
        return bool(
            writes or (ours == theirs and "_(" in code) or re.search(_BUILT_OTHERWISE, code)
        )
    if kind in ("storage", "base", "values", "strides"):
        losses = re.search(r"_loss|cross_entropy", lines[-1])
        empty = any(not tensor.numel() for tensor in tensors)
        return bool(losses and (kind != "values" or empty)) or (
            kind == "strides" and "@" in lines[-1]
        )
    if any(t.requires_grad and not t.is_floating_point() for t in tensors):
        return True
    early_view = "unrecorded" in code or "requires_grad_(True" in code
    if kind == "history":
        return "logical_not_" in code or (early_view and "PyTorch's 'los" in detail)
    if kind != "outcome":
        return bool(re.search(_UNDEFINED, code))
    if re.search(r"set_\(|logical_not_", lines[-1]):
        return True
    if re.search(r"in ?place|second time", detail) and re.search(r"backward\(|autograd", lines[-1]):
        return bool(re.search(_SAVES_OTHERWISE, code) or re.search(_PYTORCH_FAILS, detail))
    return detail.startswith("ours success") and bool(
        re.search(_PYTORCH_FAILS, detail)
        or (early_view and "no_grad mode" in detail)
        or ("'a leaf Variable" in detail and "__setitem__" in code)
    )
