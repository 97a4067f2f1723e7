"""Parsing code in a process that has several threads."""

import ast
import gc
import threading

_ONE_AT_A_TIME = threading.RLock()


def parse(code: str) -> ast.Module:
    """Builds a syntax tree, and lets no other code run meanwhile.

    Python 3.11.7 and older raise SystemError if one tree is begun while another is being built.
    Only the garbage collector, by running a finalizer, can let that happen.
    """
    with _ONE_AT_A_TIME:
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return ast.parse(code)
        finally:
            if was_collecting:
                gc.enable()


def parse_expression(code: str) -> ast.expr:
    """The tree of one expression, built as `parse` builds one."""
    match parse(code).body:
        case [ast.Expr(value)]:
            return value
    raise SyntaxError("not one expression")
