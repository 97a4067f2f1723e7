"""The differences from PyTorch that docs/differences.md lists. Anything else fails a chain."""


def is_known(code, mismatch, inputs):
    return mismatch.kind == "storage" and "F." in code
