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
