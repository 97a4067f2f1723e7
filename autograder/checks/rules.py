"""Rules on *how* an answer works. Each reads the report, and says what is wrong or nothing."""

from collections.abc import Callable, Sequence

from autograder.base.text import as_code
from autograder.checks.code_scan import Scan
from autograder.checks.lineage import ARRAY_INDEXING, MASK_INDEXING, SLICING, Trace
from mytorch import CLASSIC_EXERCISES
from mytorch.language import Text
from mytorch.registry import names_of

Rule = Callable[[Scan, Trace], Text | None]


def _ours(words: Text, *recipe: str) -> Callable[[Rule], Rule]:
    """States one of this file's rules, and notes how `rule_from` can make it again."""

    def note(rule: Rule) -> Rule:
        vars(rule)["recipe"] = recipe
        return stated(words)(rule)

    return note


def recipe_of(rule: Rule) -> Sequence[str] | None:
    """A rule of this file's as plain data. None for one that a lesson has written itself."""
    return getattr(rule, "recipe", None) if getattr(rule, "__module__", "") == __name__ else None


def rule_from(recipe: Sequence[str]) -> Rule:
    name, *names = recipe
    makers = {"without": without, "uses": uses, "plain_python": plain_python}
    fixed = {
        "no_loops": NO_LOOPS,
        "one_indexing": ONE_INDEXING,
        "shape_operations_only": SHAPE_OPERATIONS_ONLY,
    }
    return fixed[name] if name in fixed else makers[name](*names)


def stated(words: Text) -> Callable[[Rule], Rule]:
    """Gives a rule the words in which each task that has it will state it."""

    def state(rule: Rule) -> Rule:
        vars(rule)["words"] = words
        return rule

    return state


def words_of(rule: Rule) -> Text | None:
    """What a task says of this rule, if it is `stated`."""
    return getattr(rule, "words", None)


_WAYS_OUT = {"tolist": "tolist()", "numpy": "numpy()", "__array__": "NumPy"}
_HARMLESS = {"input", "clone", "contiguous", "detach"}
_SHAPE_OPERATIONS = _HARMLESS | names_of("reshape") | {"detach_"}
_SPELLINGS = {
    "__array__": "np.asarray",
    ARRAY_INDEXING: "x[[…]]",
    MASK_INDEXING: "x[mask]",
    SLICING: "x[…]",
    "__setitem__": "x[…] = …",
    "__iter__": "for",
}


def _listed(labels: list[str]) -> str:
    shown = [_SPELLINGS.get(label, label) for label in labels]
    return ", ".join(shown[:6]) + (", …" if len(shown) > 6 else "")


_NOT_FROM_INPUT = Text(
    "The result was rebuilt from plain numbers. Make it from the input, with tensor operations.",
    "결과를 파이썬 숫자로 새로 만들었습니다. 입력 텐서에 텐서 연산을 적용해서 만드세요.",
)


@_ours(
    Text(
        "no loops, comprehensions, `tolist()` or NumPy",
        "반복문, 컴프리헨션, `tolist()`, NumPy 없이",
    ),
    "no_loops",
)
def _no_loops(scan: Scan, trace: Trace) -> Text | None:
    if scan["loop"] or "__iter__" in trace["on_inputs"]:
        return Text(
            "This exercise allows no loops. Comprehensions, map, recursion, a loop in a helper, "
            "and Python's own sum() or max() over a tensor all count.",
            "이 문제에서는 반복문을 쓸 수 없습니다. 컴프리헨션, map, 재귀, 보조 함수 안의 반복문, "
            "텐서에 적용한 파이썬 내장 sum()이나 max()도 반복문으로 봅니다.",
        )
    for label in _WAYS_OUT.keys() & trace["on_inputs"]:
        return Text(
            "Do the work with tensor operations. Going round them counts as a loop: {way}",
            "텐서 연산으로 푸세요. 텐서 밖으로 꺼내서 계산하면 반복문으로 봅니다: {way}",
        ).fill(way=_WAYS_OUT[label])
    return None


@_ours(
    Text(
        "one integer-array indexing of the input, and nothing else",
        "입력에는 정수 배열 인덱싱 한 번만",
    ),
    "one_indexing",
)
def _one_indexing(scan: Scan, trace: Trace) -> Text | None:
    steps = [label for label in trace["path"] if label not in _HARMLESS]
    if steps == [ARRAY_INDEXING]:
        return None
    if not steps:
        return _NOT_FROM_INPUT
    return Text(
        "Use one integer-array indexing of the input, and nothing else. Yours did: {steps}",
        "입력에 정수 배열 인덱싱을 딱 한 번만 적용하세요. 지금 적용한 연산: {steps}",
    ).fill(steps=_listed(steps))


@_ours(
    Text(
        "only operations on the shape and the order of dimensions",
        "shape과 차원 순서를 바꾸는 연산만",
    ),
    "shape_operations_only",
)
def _shape_operations_only(scan: Scan, trace: Trace) -> Text | None:
    if not trace["path"]:
        return _NOT_FROM_INPUT
    others = [label for label in trace["path"] if label not in _SHAPE_OPERATIONS]
    if not others:
        return None
    return Text(
        "Use only operations that change the shape or the order of dimensions, such as view, "
        "reshape, transpose and permute. Yours also used: {steps}",
        "view, reshape, transpose, permute처럼 shape이나 차원 순서를 바꾸는 연산만 쓰세요. "
        "그 밖에 사용한 연산: {steps}",
    ).fill(steps=_listed(list(dict.fromkeys(others))))


NO_LOOPS: Rule = _no_loops
ONE_INDEXING: Rule = _one_indexing
SHAPE_OPERATIONS_ONLY: Rule = _shape_operations_only

_FORBIDDEN = Text(
    "This exercise is to be solved without: {names}", "이 문제에서 쓸 수 없는 기능입니다: {names}"
)


def without(*names: str) -> Rule:
    """The rule that the answer and its helpers neither call nor mention these functions and methods."""
    spelt = [_SPELLINGS["__array__"] if name == "__array__" else name for name in names]

    @_ours(Text("no {names}", "{names} 없이").fill(names=as_code(spelt)), "without", *names)
    def rule(scan: Scan, trace: Trace) -> Text | None:
        found = sorted(set(names) & {*scan["names"], *trace["anywhere"]})
        return _FORBIDDEN.fill(names=_listed(found)) if found else None

    return rule


def uses(*names: str) -> Rule:
    """The rule that one of these operations is applied to the input, or to what came from it."""

    @_ours(Text("use {names}", "{names} 사용").fill(names=as_code(names, " / ")), "uses", *names)
    def rule(scan: Scan, trace: Trace) -> Text | None:
        if set(names) & set(trace["on_inputs"]):
            return None
        return Text(
            "This exercise is practice in using: {names}", "이 문제에서 꼭 써야 하는 연산: {names}"
        ).fill(names=" / ".join(names))

    return rule


def plain_python(*allowed: str) -> Rule:
    """The rule for rebuilding a piece of the tensor: no NumPy, and of mytorch only the `allowed` names."""
    words = Text("plain Python, with no `torch` or NumPy", "`torch`와 NumPy 없이 순수 파이썬으로")
    if allowed:
        but = Text("{words} ({names} allowed)", "{words}({names} 허용)")
        words = but.fill(words=words, names=as_code(allowed))

    @_ours(words, "plain_python", *allowed)
    def rule(scan: Scan, trace: Trace) -> Text | None:
        found = [
            name
            for name in scan["libraries"]
            if name.partition(".")[0] in ("mytorch", "torch", "numpy", "einops")
            and name.rpartition(".")[2] not in allowed
            and not name.startswith("mytorch.viz")  # looking is never against a rule
        ]
        found += [name for name in trace["anywhere"] if name not in allowed]
        if not found:
            return None
        return Text(
            "Write this one in plain Python: the point is to rebuild what the library does. "
            "Yours uses: {names}",
            "라이브러리가 하는 일을 직접 만들어 보는 문제이므로 순수 파이썬으로 작성하세요. "
            "지금 사용한 것: {names}",
        ).fill(names=_listed(found))

    return rule


def borrows_model_answer(scan: Scan) -> Text | None:
    """What to tell an answer that calls the model answer, which no exercise allows."""
    modules = ("mytorch.reference", "autograder.")
    borrowed = any(name.startswith(modules) for name in scan["libraries"])
    if borrowed or ("mytorch" in scan["libraries"] and set(CLASSIC_EXERCISES) & set(scan["names"])):
        return Text(
            "This calls the model answer. Write your own.",
            "모범 답안을 호출하고 있습니다. 직접 작성하세요.",
        )
    return None
