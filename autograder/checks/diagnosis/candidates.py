"""For each correction, the edits that might undo its slip. Most are wrong: confirmation.py tries them.

In an edit, `_torch` is the library in use, whatever the notebook calls it.
"""

import ast
import re
from collections.abc import Iterator
from itertools import combinations, pairwise, permutations

import mytorch
from autograder.checks.diagnosis.edits import Edit, Source, name_of, variables_in, whole_number
from autograder.checks.diagnosis.slips import MATHS
from mytorch.registry import names_of

_RETURN_PAIRS = ("max", "min", "median", "sort", "topk")
_REDUCTIONS = names_of("reduction")
_TAKE_DIMENSIONS = names_of("reduction", "softmax", "scan") | {
    "sort", "argsort", "cat", "stack", "squeeze", "unsqueeze", "transpose", "movedim", "flatten",
    "flip", "size", "stride",
}  # fmt: skip
_DIMENSION_FIRST = (
    "unfold", "gather", "select", "narrow", "index_add", "index_add_", "index_select", "unflatten",
)  # fmt: skip
_BLOCKS = (ast.For, ast.While, ast.If, ast.With)
_DIMENSIONS = (0, 1, 2, 3, -1, -2)
_SIGNS = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.MatMult: "@",
}  # fmt: skip
_MEANT = {
    "+": ("-", "*"), "-": ("+",), "*": ("+", "/", "@"), "/": ("//", "*"), "//": ("/", "%"),
    "%": ("//",), "@": ("*",),
}  # fmt: skip
_COMPARISONS = {
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
}  # fmt: skip
_HAVE_METHODS = (
    mytorch.Tensor, mytorch, mytorch.cuda, mytorch.UntypedStorage, mytorch.nn.Module,
    mytorch.optim.SGD, list, dict,
)  # fmt: skip
_TAKE_A_MASK = ("masked_fill", "masked_fill_", "masked_select", "where")


def _items(node: ast.expr) -> list[ast.expr]:
    """A tuple's items, or else the expression alone."""
    return node.elts if isinstance(node, ast.Tuple) else [node]


def caret_to_power(source: Source) -> Iterator[Edit]:
    # Only small exponents: any other power could take for ever.
    for found in re.finditer(r"\^(?=\s*\(?-?\.?\d(?!\d))", source.text):
        yield Edit(*found.span(), "**")


def bracket_exponent(source: Source) -> Iterator[Edit]:
    for found in re.finditer(r"\*\*\s*(-?1\s*/\s*\d\b(?:\.\d*)?)", source.text):
        yield Edit(*found.span(1), f"({found[1]})")


def _is_called(source: Source, node: ast.expr) -> bool:
    return getattr(source.parent[node], "func", None) is node


def call_method(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.Attribute):
        is_method = any(callable(getattr(owner, node.attr, None)) for owner in _HAVE_METHODS)
        if is_method and not _is_called(source, node):
            yield source.append(node, "()")
    for statement in source.every(ast.Expr):  # a name alone on a line does nothing
        if isinstance(statement.value, (ast.Attribute, ast.Name)):
            yield source.append(statement.value, "()")


def _is_exception(node: ast.expr | None) -> bool:
    named = node.func if isinstance(node, ast.Call) else node
    return named is not None and name_of(named).endswith(("Error", "Exception"))


def return_to_raise(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.Return):
        if node.value and _is_exception(node.value):
            yield source.replace(node, f"raise {source.of(node.value)}")


def add_raise(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.Expr):
        if _is_exception(node.value):
            yield source.replace(node, f"raise {source.of(node)}")


def size_to_numel(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.Attribute):
        if node.attr == "size":
            call = "" if _is_called(source, node) else "()"
            yield source.replace(node, f"({source.of(node.value)}).numel{call}")


def assign_result(source: Source) -> Iterator[Edit]:
    for statement in source.every(ast.Expr):
        value = statement.value
        name = name_of(value.func) if isinstance(value, ast.Call) else ""
        is_pure = hasattr(mytorch.Tensor, name) or hasattr(mytorch, name) or name == "sorted"
        has_effect = not is_pure or name.endswith(("_", "backward", "seed"))
        operands = [n for n in variables_in(value) if n.id not in ("torch", name)]
        if operands and (isinstance(value, ast.BinOp) or not has_effect):
            first = min(operands, key=source.start)
            yield source.replace(statement, f"{first.id} = {source.of(statement)}")


def move_return_out(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.Return):
        inner: ast.AST = node
        while (
            isinstance(loop := source.parent[inner], (ast.For, ast.While))
            and loop.body[-1] is inner
        ):
            yield from source.indent(node, loop.col_offset)
            inner = loop


def plus_to_cat(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.BinOp):
        if isinstance(node.op, ast.Add):
            for dim in (0, 1, -1):
                parts = f"({source.of(node.left)}), ({source.of(node.right)})"
                yield source.replace(node, f"_torch.cat([{parts}], {dim})")


def math_to_torch(source: Source) -> Iterator[Edit]:
    ours = {name: name for name in MATHS} | {"radians": "deg2rad"}
    for call in source.calls(*ours):
        if isinstance(call.func, ast.Name) or source.of(call.func).startswith("math."):
            yield source.replace(call.func, f"_torch.{ours[name_of(call.func)]}")


def take_half(source: Source) -> Iterator[Edit]:
    for call in source.calls(*_RETURN_PAIRS):
        if isinstance(call.func, ast.Attribute):
            yield source.append(call, ".values")
            yield source.append(call, ".indices")


def index_to_mask(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.Subscript):
        for index in _items(node.slice):
            if isinstance(index, (ast.Name, ast.Call, ast.BinOp)):
                # Positions other than 0 and 1 would all turn True, which can work by chance.
                as_mask = "(lambda m: m.bool() if (m == m.bool()).all() else m)"
                yield source.replace(index, f"{as_mask}({source.of(index)})")


def assign_in_place(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.Assign):
        target = node.targets[0]
        if (
            isinstance(target, ast.Name)
            and isinstance(node.value, ast.BinOp)
            and target.id in map(name_of, ast.walk(node.value))
        ):
            # Unlike copy_, this cannot correct a wrong dtype by the way.
            yield source.replace(node, f"{target.id} += ({source.of(node.value)}) - {target.id}")


def add_clone(source: Source) -> Iterator[Edit]:
    kept = [node.value for node in source.every(ast.Assign)]
    kept += [value for call in source.calls("append") for value in call.args]
    for each in kept:
        for value in _items(each):
            if isinstance(value, (ast.Subscript, ast.Name)):
                yield source.append(value, ".clone()")


def is_to_equals(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.Compare):
        right = node.comparators[0]
        if isinstance(node.ops[0], ast.Is):
            yield source.between(node.left, right, "is", "==")
        elif isinstance(node.ops[0], ast.IsNot):
            yield source.between(node.left, right, "is not", "!=")


def logic_to_bitwise(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.BoolOp):
        operator = " & " if isinstance(node.op, ast.And) else " | "
        yield source.replace(node, operator.join(f"({source.of(v)})" for v in node.values))


def accumulate_repeats(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.AugAssign):
        if isinstance(node.target, ast.Subscript) and isinstance(node.op, ast.Add):
            into, parts = source.of(node.target.value), _items(node.target.slice)
            indices = "".join(f"_torch.as_tensor({source.of(part)}), " for part in parts)
            amount = f"_torch.as_tensor({source.of(node.value)}, dtype={into}.dtype)"
            yield source.replace(node, f"{into}.index_put_(({indices}), {amount}, accumulate=True)")


def _with_argument(source: Source, call: ast.Call, argument: str) -> Edit:
    given = ", ".join([*map(source.of, call.args), *map(source.of, call.keywords), argument])
    return source.replace(call, f"{source.of(call.func)}({given})")


def add_keepdim(source: Source) -> Iterator[Edit]:
    for call in source.calls(*_REDUCTIONS):
        yield _with_argument(source, call, "keepdim=True")


def drop_keepdim(source: Source) -> Iterator[Edit]:
    for keyword in source.every(ast.keyword):
        if keyword.arg in ("keepdim", "keepdims") and source.of(keyword.value) == "True":
            yield source.replace(keyword.value, "False")


def add_dimension(source: Source) -> Iterator[Edit]:
    for call in source.calls(*_TAKE_DIMENSIONS):
        for dim in (0, 1, 2, -1, "dim"):
            yield _with_argument(source, call, f"dim={dim}")


def _swaps_with_itself(source: Source, node: ast.expr, dim: int) -> bool:
    """Whether this dimension in place of the node would only switch a transpose off."""
    call = source.parent[node]
    is_swap = isinstance(call, ast.Call) and name_of(call.func) in ("transpose", "movedim")
    if not is_swap:
        return False
    others = [whole_number(arg) for arg in ast.iter_child_nodes(call) if arg is not node]
    # Counted from the other end, it may be the same dimension.
    return any(other == dim or (other is not None and (other < 0) != (dim < 0)) for other in others)


def change_dimension(source: Source) -> Iterator[Edit]:
    places = [k.value for k in source.every(ast.keyword) if k.arg in ("dim", "axis")]
    places += [arg for call in source.calls(*_TAKE_DIMENSIONS) for arg in call.args]
    places += [arg for call in source.calls(*_DIMENSION_FIRST) for arg in call.args[:1]]
    places += [
        node.slice
        for node in source.every(ast.Subscript)
        if name_of(node.value) in ("shape", "strides")
    ]
    for place in places:
        for node in _items(place):
            if whole_number(node) is not None:
                dims = (dim for dim in _DIMENSIONS if not _swaps_with_itself(source, node, dim))
                yield from (source.replace(node, str(dim)) for dim in dims)


def _other_orders(texts: list[str]) -> Iterator[tuple[str, ...]]:
    """Every other order of up to four items, and every swap of two among five or six."""
    if len(texts) <= 4:
        yield from list(permutations(texts))[1:]
    elif len(texts) <= 6:
        for i, j in combinations(range(len(texts)), 2):
            yield (*texts[:i], texts[j], *texts[i + 1 : j], texts[i], *texts[j + 1 :])


def reorder_items(source: Source) -> Iterator[Edit]:
    lists = [call.args for call in source.every(ast.Call)]
    lists += [node.elts for node in source.every(ast.Tuple)]
    lists += [node.elts for node in source.every(ast.List)]
    for items in lists:
        texts = [source.of(item) for item in items]
        for order in _other_orders(texts):
            # Only the part that moves, so that the same swap in two calls is the same edit.
            if moved := [n for n, text in enumerate(texts) if order[n] != text]:
                i, j = moved[0], moved[-1]
                yield source.replace_span(items[i], items[j], ", ".join(order[i : j + 1]))


def permute_first(source: Source) -> Iterator[Edit]:
    for call in source.calls("reshape", "view", "flatten"):
        if isinstance(call.func, ast.Attribute):
            for ndim in (2, 3, 4):
                for order in list(permutations(range(ndim)))[1:]:
                    tensor = source.of(call.func.value)
                    method = call.func.attr.replace("view", "reshape")
                    yield source.replace(call.func, f"({tensor}).permute{order}.{method}")


def view_to_reshape(source: Source) -> Iterator[Edit]:
    for call in source.calls("view"):
        end = source.end(call.func)
        yield Edit(end - len("view"), end, "reshape")


def transpose_operand(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.BinOp):
        if isinstance(node.op, ast.MatMult):
            for side in (node.right, node.left):
                yield source.replace(side, f"({source.of(side)}).mT")


def transpose_input(source: Source) -> Iterator[Edit]:
    arguments = {node.arg for node in source.every(ast.arg)}
    for node in source.every(ast.Name):
        if node.id in arguments and name_of(source.parent[node]) not in ("shape", "size"):
            yield source.append(node, ".mT")


def unsqueeze_operand(source: Source) -> Iterator[Edit]:
    sides = [side for node in source.every(ast.BinOp) for side in (node.left, node.right)]
    sides += [side for node in source.every(ast.Compare) for side in (node.left, *node.comparators)]
    for side in sides:
        if isinstance(side, (ast.Name, ast.Call, ast.Attribute)):
            for index in ("..., None", ":, None", "..., None, None"):
                yield source.append(side, f"[{index}]")


def invert_mask(source: Source) -> Iterator[Edit]:
    masks = [arg for call in source.calls(*_TAKE_A_MASK) for arg in call.args[:2]]
    masks += [index for node in source.every(ast.Subscript) for index in _items(node.slice)]
    for node in source.every(ast.BinOp):
        masks += [node.left, node.right] if isinstance(node.op, ast.Mult) else []
    for mask in masks:
        # A comparison in this very place is better named as one.
        if isinstance(mask, (ast.Name, ast.Subscript, ast.Call, ast.UnaryOp)):
            yield source.replace(mask, f"_torch.where({source.of(mask)}, False, True)")


def change_comparison(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.Compare):
        sides = [node.left, *node.comparators]
        for left, op, right in zip(sides, node.ops, node.comparators, strict=False):
            if old := _COMPARISONS.get(type(op)):
                yield from (source.between(left, right, old, new) for new in _COMPARISONS.values())


def change_operator(source: Source) -> Iterator[Edit]:
    found = [(node.left, node.op, node.right) for node in source.every(ast.BinOp)]
    found += [(node.target, node.op, node.value) for node in source.every(ast.AugAssign)]
    for left, op, right in found:
        old = _SIGNS.get(type(op), "")
        for new in _MEANT.get(old, ()):
            if whole_number(right) != 1 or new not in ("*", "/", "//"):  # that would drop the term
                yield source.between(left, right, old, new)


def assign_to_add(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.Assign):
        if whole_number(node.value) != 0:  # that would only switch the statement off
            yield source.between(node.targets[-1], node.value, "=", "+=")


def exchange_names(first: str, second: str, source: Source) -> Iterator[Edit]:
    others = {first: second, second: first}
    nodes: list[ast.expr] = [*source.every(ast.Attribute), *source.every(ast.Name)]
    for node in nodes:
        if (name := name_of(node)) in others:
            yield Edit(source.end(node) - len(name), source.end(node), others[name])
    for keyword in source.every(ast.keyword):
        if keyword.arg in others:
            start = source.start(keyword)
            yield Edit(start, start + len(keyword.arg), others[keyword.arg])


def change_half(source: Source) -> Iterator[Edit]:
    for call in source.calls(*_RETURN_PAIRS):
        taken = source.parent[call]
        if isinstance(taken, (ast.Subscript, ast.Attribute)):
            yield from (source.replace(taken, f"{source.of(call)}[{half}]") for half in (0, 1))


def add_parentheses(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.BinOp):
        left, right = node.left, node.right
        spans = [(left.right, right)] if isinstance(left, ast.BinOp) else []
        spans += [(left, right.left)] if isinstance(right, ast.BinOp) else []
        for first, last in spans:
            start, end = source.start(first), source.end(last)
            inside = source.text[start:end]
            # An operand's own parentheses lie outside its span, and are taken in here.
            opened, closed = inside.count("("), inside.count(")")
            if opened == closed and inside.find("(") <= inside.find(")"):
                yield Edit(start, end, f"({inside})")
            elif abs(opened - closed) == 1:
                start, end = (start - 1, end) if closed > opened else (start, end + 1)
                yield Edit(start, end, f"({source.text[start:end]})")


def drop_one(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.BinOp):
        if isinstance(node.op, (ast.Add, ast.Sub)) and whole_number(node.right) == 1:
            yield source.replace(node, f"({source.of(node.left)})")
        elif isinstance(node.op, ast.Add) and whole_number(node.left) == 1:
            yield source.replace(node, f"({source.of(node.right)})")


def drop_step(source: Source) -> Iterator[Edit]:
    for call in source.every(ast.Call):
        if isinstance(call.func, ast.Attribute):
            yield source.replace(call, f"({source.of(call.func.value)})")
    for node in source.every(ast.BinOp):
        yield from (source.replace(node, f"({source.of(s)})") for s in (node.left, node.right))


def flip_sign(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.UnaryOp):
        if isinstance(node.op, ast.USub) and whole_number(node) is None:
            yield source.replace(node, f"({source.of(node.operand)})")
    for statement in source.every(ast.Return):
        if statement.value:
            yield source.replace(statement.value, f"-({source.of(statement.value)})")


def _neighbours(source: Source) -> Iterator[tuple[ast.stmt, ast.stmt]]:
    for block in source.every(ast.stmt):
        yield from pairwise(getattr(block, "body", ()))


def change_indentation(source: Source) -> Iterator[Edit]:
    for block in source.every(ast.stmt):
        if isinstance(block, _BLOCKS):
            yield from source.indent(block.body[-1], block.col_offset)
    for first, second in _neighbours(source):
        if isinstance(first, _BLOCKS):
            yield from source.indent(second, first.body[-1].col_offset)


def swap_lines(source: Source) -> Iterator[Edit]:
    for first, second in _neighbours(source):
        if isinstance(second, ast.Return):  # that would only switch the first one off
            continue
        gap = source.text[source.end(first) : source.start(second)]
        yield source.replace_span(first, second, source.of(second) + gap + source.of(first))


def shift_by_one(source: Source) -> Iterator[Edit]:
    places = [arg for call in source.calls("range", "arange", "zeros", "ones") for arg in call.args]
    places += [end for node in source.every(ast.Slice) for end in (node.lower, node.upper) if end]
    places += [node.value for node in source.every(ast.AugAssign)]
    places += [node.value for node in source.every(ast.Assign) if isinstance(node.value, ast.BinOp)]
    places += [node for node in source.every(ast.Constant) if whole_number(node) is not None]
    for place in places:
        is_first = whole_number(place) == 0 and isinstance(source.parent[place], ast.Subscript)
        signs = ("+",) if is_first else ("+", "-")  # x[-1] is not next to x[0]
        for sign in signs:
            yield source.replace(place, f"(({source.of(place)}) {sign} 1)")


def slice_to_index(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.Slice):
        if node.lower and not node.upper and not node.step:
            yield source.replace(node, source.of(node.lower))


def change_variable(source: Source) -> Iterator[Edit]:
    for function in source.every(ast.FunctionDef):
        names = variables_in(function)
        own = {arg.arg for arg in function.args.args}
        own |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
        for node in names:
            if node.id in own and isinstance(node.ctx, ast.Load):
                yield from (source.replace(node, other) for other in sorted(own))
