"""Parsing code in a process that has several threads."""

import ast
import threading

# Python 3.11.7 and older raise SystemError if two threads build a syntax tree at the same time.
_ONE_AT_A_TIME = threading.RLock()


def parse(code: str) -> ast.Module:
    with _ONE_AT_A_TIME:
        return ast.parse(code)
