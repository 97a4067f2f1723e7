"""Calls a student's answer and reports what happened, as plain data.

This is the only part of a check that runs beside the student's code. It is not told the right
results, and it decides nothing: judge.py does that, in another process when it counts.
"""

import contextlib
import inspect
import io
import linecache
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, NotRequired, TypedDict

import numpy as np

import mytorch
from autograder.checks import code_scan, wire
from autograder.checks.libraries import Library, MyTorch, library_in, translations
from autograder.checks.lineage import Lineage, Trace
from autograder.checks.literals import is_written_out
from autograder.checks.networks.packing import Seen, look_at
from autograder.checks.ties import TieReverser
from mytorch import interop, tracing
from mytorch._left_out import is_left_out
from mytorch.errors import details_of, kind_by_keywords
from mytorch.language import LANGUAGES, Text

_MOST_PRINTED = 800


class Request(TypedDict):
    """What to ask of one answer. A prediction has no cases."""

    name: str
    cases: list[wire.Wire] | None
    traced: bool
    driver: str | None
    """The source of a function that is called as ``driver(answer, *inputs)``."""
    starter: bool
    """Whether there is starter code to tell an untouched answer by."""
    arguments: NotRequired[int]
    """How many the answer must take, where there is no case to show it."""
    is_network: bool


class Raised(TypedDict):
    """An exception as plain data. `types` names its class, and then those that it inherits from."""

    types: list[str]
    message: str
    line: str
    own: bool
    """Whether the student's own code raised it, and not a library."""
    left_out: NotRequired[bool]
    """Whether it comes of something that PyTorch has and mytorch lacks."""
    kind: NotRequired[str]
    fields: NotRequired[wire.Wire]
    words: NotRequired[list[str]]
    """The message in English and in Korean, if the error is one of mytorch's."""
    words_without_fix: NotRequired[list[str]]
    objection: NotRequired[list[str]]
    """The words of an `Objection`, in English and in Korean."""


class Call(TypedDict):
    """What one call did. Whatever is as usual is left out, to keep the report small."""

    result: NotRequired[wire.Wire]
    raised: NotRequired[Raised]
    changed: NotRequired[wire.Wire]
    memory: NotRequired[list[str]]
    """For each tensor or array in the result: "same" as an input, a "view" of one, or a "copy"."""
    strides: NotRequired[list[Sequence[int]]]
    trace: NotRequired[Trace]
    printed: NotRequired[str]
    objection: NotRequired[list[str]]
    """Why the result does not count even if it is right, in English and in Korean."""


class Report(TypedDict, total=False):
    """What was seen of one answer: that it is `missing`, its `value`, or a function's `calls`."""

    missing: bool
    value: wire.Wire
    written_out: bool
    network: Seen
    fingerprint: str
    takes_arguments: bool
    scan: code_scan.Scan
    calls: list[Call]


class Objection(Exception):
    """Raised by a driver where an answer does not keep to its task. The student reads its words."""

    def __init__(self, words: Text) -> None:
        super().__init__(words.en)
        self.words = words


class Objected(NamedTuple):
    """Returned by a driver for a result that was not reached in the way that the task asks."""

    result: Any
    words: Text


class _Printed(io.TextIOBase):
    """Keeps the start of what is printed, and marks where it was cut."""

    text = ""

    def write(self, text: str) -> int:
        if len(self.text) <= _MOST_PRINTED:
            whole = self.text + text
            self.text = whole if len(whole) <= _MOST_PRINTED else whole[:_MOST_PRINTED] + " …"
        return len(text)


@contextlib.contextmanager
def _undisturbed(namespace: dict[str, Any], library: Library) -> Iterator[None]:
    """Runs a block with the library's usual settings and no warnings, and then restores the notebook's.

    A name such as ``F`` that was made before ``torch`` changed its meaning follows it meanwhile.
    """
    ours = translations(library)
    swapped = {n: value for n, value in namespace.items() if id(value) in ours and n != "mytorch"}
    with (
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stderr(_Printed()),
        library().usual_settings(),
    ):
        namespace.update({name: ours[id(value)] for name, value in swapped.items()})
        try:
            yield
        finally:
            namespace.update(swapped)


def describe_error(error: BaseException, namespace: dict[str, Any]) -> Raised:
    """The exception as plain data, with the last line that ran in the student's `namespace`."""
    frames = list(traceback.walk_tb(error.__traceback__))
    own = [(frame, number) for frame, number in frames if frame.f_globals is namespace]
    line = linecache.getline(own[-1][0].f_code.co_filename, own[-1][1]) if own else ""
    try:
        message = str(error)
    except Exception:
        message = ""
    raised: Raised = {
        "types": [kind.__name__ for kind in type(error).__mro__[:-1]],
        "message": message[:500],
        "line": line.strip()[:200],
        "own": bool(own) and own[-1] == frames[-1],
    }
    if message and is_left_out(error):
        raised["left_out"] = True
    if isinstance(error, Objection):
        raised["objection"] = list(error.words)
    elif details := details_of(error):
        raised["kind"] = details.kind
        raised["words"] = [details.message(each)[:500] for each in LANGUAGES]
        raised["words_without_fix"] = [details.message(each, False)[:500] for each in LANGUAGES]
        raised["message"] = raised["words"][0]
        raised["fields"] = wire.encode(
            {k: v.en if isinstance(v, Text) else v for k, v in details.fields.items()}
        )
    elif interop.loaded() and not raised["own"] and (kind := kind_by_keywords(error)):
        raised["kind"] = kind
    return raised


def _arrays_in(value: object, depth: int = 0) -> list[Any]:
    if isinstance(value, (mytorch.Tensor, np.ndarray)) or interop.is_tensor(value):
        return [value]
    found = []
    if isinstance(value, (tuple, list, dict)) and depth < 3:
        for item in value.values() if isinstance(value, dict) else value:
            if type(item) not in wire.ATOMS:
                found += _arrays_in(item, depth + 1)
    return found


def _memory(output: Any, inputs: list[Any], buffer: Callable[[Any], Any]) -> str:
    if any(output is given for given in inputs):
        return "same"
    mine = buffer(output)
    shared = any(
        mine is theirs or np.may_share_memory(mine, theirs) for theirs in map(buffer, inputs)
    )
    return "view" if shared else "copy"


class Arguments:
    """One case, decoded and ready to be used once. A server readies them before it forks."""

    def __init__(self, case: wire.Wire) -> None:
        self.values: tuple[Any, ...] = wire.decode(case)
        self.arrays = _arrays_in(self.values)
        self.before = self.state(self.values)

    def state(self, values: tuple[Any, ...]) -> wire.Wire:
        """A snapshot that changes if the arguments do. For plain data, repr is far quicker than encoding."""
        return wire.encode(values, whole_storage=True) if self.arrays else repr(values)


def ready(request: Request) -> list[Arguments]:
    return [Arguments(case) for case in request["cases"] or ()]


def call_once(
    function: Callable[..., Any],
    arguments: Arguments,
    namespace: dict[str, Any],
    traced: bool = False,
    on: Library = MyTorch,
) -> Call:
    """Calls the function on a library, and reports its result and what became of its inputs."""
    library = on()
    args = library.theirs(arguments.values)
    inputs = _arrays_in(args)
    lineage = Lineage(tracing.tensors_in(arguments.values)) if traced else None
    try:
        with library.calling(TieReverser(lineage) if lineage else None):
            returned = function(*args)
    except (Exception, SystemExit) as error:
        return {"raised": describe_error(error, namespace)}
    call: Call = {}
    if isinstance(returned, Objected):
        returned, call["objection"] = returned.result, list(returned.words)
    result, after = library.ours(returned), library.ours(args)
    call["result"] = wire.encode(result)
    if arguments.state(after) != arguments.before:
        call["changed"] = wire.encode(after, whole_storage=True)
    if outputs := _arrays_in(returned)[:16]:
        call["memory"] = [_memory(output, inputs, library.memory_of) for output in outputs]
        call["strides"] = [
            each.stride() for each in library.ours(outputs) if isinstance(each, mytorch.Tensor)
        ]
    if lineage:
        call["trace"] = lineage.trace(result)
    return call


def _driven(source: str | None, answer: Callable[..., Any], library: Library) -> Callable[..., Any]:
    """The function to call on each case: the answer itself, or the driver in `source` around it."""
    if source is None:
        return answer
    scope = library().given()
    exec(source, scope)
    driver = list(scope.values())[-1]  # a dict keeps its order, and this was defined last
    return lambda *args: driver(answer, *args)


def _takes(answer: Callable[..., Any], arguments: int) -> bool:
    try:
        inspect.signature(answer).bind(*range(arguments))
    except TypeError:
        return False
    except ValueError:  # a built-in function that does not say
        pass
    return True


def _in_our_words(call: Call, request: Request, number: int, namespace: dict[str, Any]) -> Call:
    """Replaces PyTorch's error, which has no kind, with mytorch's if that fails in the same line."""
    theirs, answer = call["raised"], namespace[request["name"]]
    with _undisturbed(namespace, MyTorch), contextlib.redirect_stdout(_Printed()):
        case = Arguments((request["cases"] or [])[number])
        ours = call_once(_driven(request["driver"], answer, MyTorch), case, namespace).get("raised")
    if not ours or ours.get("kind", "").startswith("left_out"):
        return call
    is_same = (ours["types"][0], ours["line"]) == (theirs["types"][0], theirs["line"])
    return {"raised": ours} if is_same and ("words" in ours or "kind" not in theirs) else call


def observe(
    request: Request,
    namespace: dict[str, Any],
    sources: Sequence[str],
    readied: list[Arguments] | None = None,
    library: Library | None = None,
) -> Report:
    """Tries the answer in `namespace` as requested. `sources` are the cells that have run, in order."""
    name, library = request["name"], library or library_in(namespace)
    if name not in namespace:
        return {"missing": True}
    answer = namespace[name]
    if request["is_network"] and answer is not ...:
        return {"network": look_at(name, namespace, sources)}
    if request["cases"] is None or not callable(answer):
        value = wire.encode(library().ours(answer))
        return {"value": value, "written_out": is_written_out(name, value, sources)}
    report: Report = {"scan": code_scan.scan(answer, namespace)}
    if request["starter"]:
        report["fingerprint"] = code_scan.fingerprint(name, sources)
    if "arguments" in request:
        report["takes_arguments"] = _takes(answer, request["arguments"])
    function = _driven(request["driver"], answer, library)
    calls: list[Call] = []
    with _undisturbed(namespace, library):
        for number, case in enumerate(readied or ready(request)):
            with contextlib.redirect_stdout(printed := _Printed()):
                # What the system has refused once it would refuse again, and that can be slow.
                if calls and "raised" in calls[-1] and "OSError" in calls[-1]["raised"]["types"]:
                    call = calls[-1]
                else:
                    call = call_once(function, case, namespace, request["traced"], library)
            if library is not MyTorch and "raised" in call and "words" not in call["raised"]:
                call = _in_our_words(call, request, number, namespace)
            if printed.text:
                call["printed"] = printed.text
            calls.append(call)
    report["calls"] = calls
    return report
