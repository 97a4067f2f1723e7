"""Answers that are one small change from right. A message says where and of what kind, not what."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from itertools import combinations, pairwise, permutations

from autograder.checks.edits import Edit, Mend, Source, name_of, whole_number
from mytorch.language import Text

_REDUCTIONS = (
    "sum",
    "mean",
    "std",
    "var",
    "prod",
    "max",
    "min",
    "amax",
    "amin",
    "argmax",
    "argmin",
    "logsumexp",
    "norm",
    "any",
    "all",
)
_TAKE_DIMENSIONS = (
    *_REDUCTIONS,
    "softmax",
    "log_softmax",
    "cumsum",
    "sort",
    "argsort",
    "cat",
    "stack",
    "squeeze",
    "unsqueeze",
    "transpose",
    "movedim",
    "flatten",
    "flip",
    "size",
    "stride",
)
_DIMENSION_FIRST = (
    "unfold",
    "gather",
    "select",
    "narrow",
    "index_add",
    "index_add_",
    "index_select",
    "unflatten",
)
_BLOCKS = (ast.For, ast.While, ast.If, ast.With)
_DIMENSIONS = (0, 1, 2, 3, -1, -2)
_SIGNS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.MatMult: "@",
}
_MEANT = {
    "+": ("-", "*"),
    "-": ("+",),
    "*": ("+", "/", "@"),
    "/": ("//", "*"),
    "//": ("/", "%"),
    "%": ("//",),
    "@": ("*",),
}
_COMPARISONS = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
_OPPOSITES = [
    ("min", "max"),
    ("amin", "amax"),
    ("argmin", "argmax"),
    ("any", "all"),
    ("sin", "cos"),
    ("sum", "mean"),
    ("std", "var"),
    ("cat", "stack"),
    ("zeros", "ones"),
    ("rand", "randn"),
]


def _with_argument(source: Source, call: ast.Call, argument: str) -> Edit:
    given = ", ".join([*map(source.of, call.args), *map(source.of, call.keywords), argument])
    return source.replace(call, f"{source.of(call.func)}({given})")


def _keepdim(source: Source) -> Iterator[Edit]:
    for call in source.calls(*_REDUCTIONS):
        yield _with_argument(source, call, "keepdim=True")


def _needless_keepdim(source: Source) -> Iterator[Edit]:
    for keyword in source.every(ast.keyword):
        if keyword.arg in ("keepdim", "keepdims") and source.of(keyword.value) == "True":
            yield source.replace(keyword.value, "False")


def _no_dimension(source: Source) -> Iterator[Edit]:
    for call in source.calls(*_TAKE_DIMENSIONS):
        for dim in (*_DIMENSIONS[:3], -1, "dim"):
            yield _with_argument(source, call, f"dim={dim}")


def _dimension(source: Source) -> Iterator[Edit]:
    places = [k.value for k in source.every(ast.keyword) if k.arg in ("dim", "axis")]
    places += [arg for call in source.calls(*_TAKE_DIMENSIONS) for arg in call.args]
    places += [arg for call in source.calls(*_DIMENSION_FIRST) for arg in call.args[:1]]
    places += [
        node.slice
        for node in source.every(ast.Subscript)
        if name_of(node.value) in ("shape", "strides")
    ]
    for place in places:
        for node in place.elts if isinstance(place, ast.Tuple) else [place]:
            if whole_number(node) is not None:
                yield from (source.replace(node, str(dim)) for dim in _DIMENSIONS)


def _order(source: Source) -> Iterator[Edit]:
    lists = [call.args for call in source.every(ast.Call)]
    lists += [node.elts for node in source.every(ast.Tuple)]
    lists += [node.elts for node in source.every(ast.List)]
    for items in lists:
        texts = [source.of(item) for item in items]
        orders = list(permutations(texts))[1:] if len(texts) <= 4 else []
        for i, j in combinations(range(len(texts) if 4 < len(texts) <= 6 else 0), 2):
            orders.append((*texts[:i], texts[j], *texts[i + 1 : j], texts[i], *texts[j + 1 :]))
        for order in orders:
            # Only the part that moves, so that the same swap in two calls is the same edit.
            if moved := [n for n, text in enumerate(texts) if order[n] != text]:
                i, j = moved[0], moved[-1]
                yield Edit(
                    source.start(items[i]), source.end(items[j]), ", ".join(order[i : j + 1])
                )


def _not_reordered(source: Source) -> Iterator[Edit]:
    for call in source.calls("reshape", "view", "flatten"):
        if isinstance(call.func, ast.Attribute):
            for ndim in (2, 3, 4):
                for order in list(permutations(range(ndim)))[1:]:
                    tensor = source.of(call.func.value)
                    method = call.func.attr.replace("view", "reshape")
                    yield source.replace(call.func, f"({tensor}).permute{order}.{method}")


def _view(source: Source) -> Iterator[Edit]:
    for call in source.calls("view"):
        end = source.end(call.func)
        yield Edit(end - len("view"), end, "reshape")


def _not_transposed(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.BinOp):
        if isinstance(node.op, ast.MatMult):
            for side in (node.right, node.left):
                yield source.replace(side, f"({source.of(side)}).mT")


def _input_not_transposed(source: Source) -> Iterator[Edit]:
    arguments = {node.arg for node in source.every(ast.arg)}
    for node in source.every(ast.Name):
        if node.id in arguments and name_of(source.parent[node]) not in ("shape", "size"):
            yield source.append(node, ".mT")


def _not_lined_up(source: Source) -> Iterator[Edit]:
    sides = [side for node in source.every(ast.BinOp) for side in (node.left, node.right)]
    sides += [side for node in source.every(ast.Compare) for side in (node.left, *node.comparators)]
    for side in sides:
        if isinstance(side, (ast.Name, ast.Call, ast.Attribute)):
            for index in ("..., None", ":, None", "..., None, None"):
                yield source.append(side, f"[{index}]")


def _comparison(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.Compare):
        sides = [node.left, *node.comparators]
        for left, op, right in zip(sides, node.ops, node.comparators, strict=False):
            if old := _COMPARISONS.get(type(op)):
                yield from (source.between(left, right, old, new) for new in _COMPARISONS.values())


def _operator(source: Source) -> Iterator[Edit]:
    found = [(node.left, node.op, node.right) for node in source.every(ast.BinOp)]
    found += [(node.target, node.op, node.value) for node in source.every(ast.AugAssign)]
    for left, op, right in found:
        old = _SIGNS.get(type(op), "")
        yield from (source.between(left, right, old, new) for new in _MEANT.get(old, ()))


def _overwritten(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.Assign):
        if whole_number(node.value) != 0:  # that would only switch the statement off
            yield source.between(node.targets[-1], node.value, "=", "+=")


def _opposite(source: Source) -> Iterator[Edit]:
    others = dict(_OPPOSITES) | {b: a for a, b in _OPPOSITES}
    nodes: list[ast.expr] = [*source.every(ast.Attribute), *source.every(ast.Name)]
    for node in nodes:
        if (name := name_of(node)) in others:
            yield Edit(source.end(node) - len(name), source.end(node), others[name])


def _half(source: Source) -> Iterator[Edit]:
    for call in source.calls("max", "min", "median", "sort", "topk"):
        taken = source.parent[call]
        if isinstance(taken, (ast.Subscript, ast.Attribute)):
            yield from (source.replace(taken, f"{source.of(call)}[{half}]") for half in (0, 1))


def _grouping(source: Source) -> Iterator[Edit]:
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
                start, end = start - (closed > opened), end + (opened > closed)
                yield Edit(start, end, f"({source.text[start:end]})")


def _needless_step(source: Source) -> Iterator[Edit]:
    for call in source.every(ast.Call):
        if isinstance(call.func, ast.Attribute):
            yield source.replace(call, f"({source.of(call.func.value)})")
    for node in source.every(ast.BinOp):
        yield from (source.replace(node, f"({source.of(s)})") for s in (node.left, node.right))


def _sign(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.UnaryOp):
        if isinstance(node.op, ast.USub) and whole_number(node) is None:
            yield source.replace(node, f"({source.of(node.operand)})")
    for statement in source.every(ast.Return):
        if statement.value:
            yield source.replace(statement.value, f"-({source.of(statement.value)})")


def _neighbours(source: Source) -> Iterator[tuple[ast.stmt, ast.stmt]]:
    for block in source.every(ast.stmt):
        yield from pairwise(getattr(block, "body", ()))


def _indentation(source: Source) -> Iterator[Edit]:
    for block in source.every(ast.stmt):
        if isinstance(block, _BLOCKS):
            yield from source.indent(block.body[-1], block.col_offset)
    for first, second in _neighbours(source):
        if isinstance(first, _BLOCKS):
            yield from source.indent(second, first.body[-1].col_offset)


def _line_order(source: Source) -> Iterator[Edit]:
    for first, second in _neighbours(source):
        if isinstance(second, ast.Return):  # that would only switch the first one off
            continue
        gap = source.text[source.end(first) : source.start(second)]
        yield Edit(
            source.start(first), source.end(second), source.of(second) + gap + source.of(first)
        )


def _off_by_one(source: Source) -> Iterator[Edit]:
    places = [arg for call in source.calls("range", "arange", "zeros", "ones") for arg in call.args]
    places += [end for node in source.every(ast.Slice) for end in (node.lower, node.upper) if end]
    places += [node.value for node in source.every(ast.AugAssign)]
    places += [node.value for node in source.every(ast.Assign) if isinstance(node.value, ast.BinOp)]
    places += [node for node in source.every(ast.Constant) if whole_number(node) is not None]
    for place in places:
        is_first = whole_number(place) == 0 and isinstance(source.parent[place], ast.Subscript)
        for sign in "+" if is_first else "+-":  # x[-1] is not next to x[0]
            yield source.replace(place, f"(({source.of(place)}) {sign} 1)")


def _open_slice(source: Source) -> Iterator[Edit]:
    for node in source.every(ast.Slice):
        if node.lower and not node.upper and not node.step:
            yield source.replace(node, source.of(node.lower))


def _variable(source: Source) -> Iterator[Edit]:
    for function in source.every(ast.FunctionDef):
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        own = {arg.arg for arg in function.args.args}
        own |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
        for node in names:
            if node.id in own and isinstance(node.ctx, ast.Load):
                yield from (source.replace(node, other) for other in sorted(own))


# The more telling come first, since the first that works is the one reported.
NEAR_MISSES = (
    Mend(
        "view of any strides",
        Text(
            "`view` cannot give this shape with these strides. `reshape` copies when it must.",
            "이 스트라이드로는 `view`가 그 shape을 만들 수 없습니다. `reshape`은 필요하면 복사합니다.",
        ),
        _view,
        suggests=True,
    ),
    Mend(
        "dimension not kept",
        Text(
            "This reduction drops a dimension that is needed afterwards. See `keepdim`.",
            "뒤에서 필요한 차원이 이 축소 연산에서 없어집니다. `keepdim`을 살펴보세요.",
        ),
        _keepdim,
    ),
    Mend(
        "dimension kept",
        Text(
            "`keepdim` keeps a dimension here that should go.",
            "없어져야 할 차원이 `keepdim` 때문에 남습니다.",
        ),
        _needless_keepdim,
    ),
    Mend(
        "wrong dimension",
        Text(
            "This line names the wrong dimension. Write down the shape, and count.",
            "이 줄의 차원 번호가 틀렸습니다. shape을 적어 놓고 세어 보세요.",
        ),
        _dimension,
    ),
    Mend(
        "dimension not named",
        Text(
            "A call in this line needs to be told its `dim`.",
            "이 줄에 `dim`을 지정해야 하는 호출이 있습니다.",
        ),
        _no_dimension,
    ),
    Mend(
        "not transposed",
        Text(
            "One side of this matrix product has its last two dimensions the wrong way round.",
            "이 행렬 곱의 한쪽은 마지막 두 차원의 순서가 뒤바뀌어 있습니다.",
        ),
        _not_transposed,
    ),
    Mend(
        "wrong comparison",
        Text(
            "A comparison here is wrong. Check its direction, and what happens when both sides are equal.",
            "이 줄의 비교가 틀렸습니다. 부등호의 방향과 양쪽이 같을 때를 따져 보세요.",
        ),
        _comparison,
    ),
    Mend(
        "wrong order",
        Text(
            "The right arguments or items are here, but in the wrong order.",
            "이 줄의 인자나 항목은 모두 맞지만 순서가 틀렸습니다.",
        ),
        _order,
    ),
    Mend(
        "wrong half",
        Text(
            "This call returns `values` and `indices`, and you took the wrong one.",
            "이 호출이 반환하는 `values`와 `indices` 가운데 엉뚱한 쪽을 골랐습니다.",
        ),
        _half,
    ),
    Mend(
        "parentheses missing",
        Text(
            "The operators in this line do not run in the order that you mean. Add parentheses.",
            "이 줄의 연산이 의도한 순서대로 계산되지 않습니다. 괄호로 묶으세요.",
        ),
        _grouping,
    ),
    Mend(
        "wrong sign", Text("The sign is wrong in this line.", "이 줄의 부호가 틀렸습니다."), _sign
    ),
    Mend(
        "wrong indentation",
        Text(
            "This line is in the wrong block. Check how far it is indented.",
            "이 줄이 엉뚱한 블록에 들어 있습니다. 들여쓰기를 확인하세요.",
        ),
        _indentation,
    ),
    Mend(
        "lines out of order",
        Text(
            "This statement and the next one run in the wrong order.",
            "이 문장과 바로 다음 문장의 실행 순서가 뒤바뀌었습니다.",
        ),
        _line_order,
    ),
    Mend(
        "wrong function",
        Text(
            "This line uses a function in place of its close relative, as `min` is to `max`.",
            "이 줄에서 `min`과 `max`처럼 짝을 이루는 함수를 서로 바꿔 썼습니다.",
        ),
        _opposite,
    ),
    Mend(
        "wrong operator",
        Text(
            "One arithmetic operator in this line is the wrong one.",
            "이 줄의 산술 연산자 하나가 틀렸습니다.",
        ),
        _operator,
    ),
    Mend(
        "overwritten",
        Text(
            "This assignment overwrites a value that it should add to.",
            "원래 값에 더해야 하는데 이 대입이 덮어씁니다.",
        ),
        _overwritten,
    ),
    Mend(
        "slice for an index",
        Text(
            "A slice here runs on to the end, where one position is meant.",
            "한 위치만 골라야 하는데 슬라이스가 끝까지 이어집니다.",
        ),
        _open_slice,
    ),
    Mend(
        "not lined up",
        Text(
            "Broadcasting lines shapes up on the right. One operand here lacks a dimension of size 1.",
            "브로드캐스팅은 shape을 오른쪽 끝부터 맞춥니다. 이 줄의 피연산자 하나에 크기가 1인 차원이 빠져 있습니다.",
        ),
        _not_lined_up,
    ),
    Mend(
        "not reordered",
        Text(
            "Changing the shape keeps the order in which the elements are read. Reorder the dimensions first.",
            "shape을 바꿔도 원소를 읽는 순서는 그대로입니다. 먼저 차원 순서를 바꾸세요.",
        ),
        _not_reordered,
    ),
    Mend(
        "not transposed",
        Text(
            "An input is used here with its last two dimensions the wrong way round.",
            "이 줄에서 입력 하나의 마지막 두 차원을 뒤바뀐 순서로 쓰고 있습니다.",
        ),
        _input_not_transposed,
    ),
    Mend(
        "needless step",
        Text(
            "This line has a call or a term that does not belong there.",
            "이 줄에 없어야 할 호출이나 항이 하나 있습니다.",
        ),
        _needless_step,
    ),
    Mend(
        "off by one",
        Text(
            "A number, size or bound in this line is off by one.",
            "이 줄의 수, 크기, 범위 가운데 하나가 1만큼 어긋났습니다.",
        ),
        _off_by_one,
    ),
    Mend(
        "wrong variable",
        Text(
            "This line uses one of your variables where another is meant.",
            "이 줄에서 변수 하나를 다른 변수와 바꿔 썼습니다.",
        ),
        _variable,
    ),
)
