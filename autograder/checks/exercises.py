"""What a lesson's checks.py declares: for each exercise, its inputs and a plain specification."""

import inspect
import json
import re
import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import import_module
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeVar

import mytorch
from autograder.assignment import Verdict
from autograder.checks import wire
from autograder.checks.draws import Draw
from autograder.checks.libraries import BY_NAME, Name
from autograder.checks.networks.scoring import Task
from autograder.checks.observe import Arguments, Call, Raised, Request, call_once
from autograder.checks.rules import Rule
from mytorch.interop import library_of
from mytorch.language import Text

Spec = TypeVar("Spec", bound=Callable[..., Any])
Hints = Sequence[Text | str] | Text | str
Memory = Literal["view", "copy", "as specified"]
Partial = bool | Callable[..., Any]
"""True for credit by the result's parts, or a function of a case's inputs that names its group."""

VISIBLE_SEED = "visible"
MOST_SECONDS = 60

_NO_TUPLE = Text(
    "The inputs and each example of {name} must be a tuple of arguments. Write a single one as `(x,)`.",
    "inputs의 결과와 각 예제는 인자를 담은 튜플이어야 합니다({name}). 인자가 하나면 `(x,)`처럼 쓰세요.",
)
_SPECIFICATION_FAILED = Text(
    "The specification of {name} failed on {args} with {error}\nCorrect it, or draw only inputs that it takes.",
    "명세에서 오류가 났습니다({name}). 입력: {args}, 오류: {error}\n명세를 고치거나, "
    "명세가 받을 수 있는 입력만 뽑으세요.",
)
_NO_CLASS = Text(
    "A specification is a function, not a class. Write `def {name}(*inputs)`, which returns plain data, and a "
    "`driver` that gets the same from the student's class.",
    "명세는 클래스가 아니라 함수여야 합니다. 기본 자료형을 반환하는 `def {name}(*inputs)`를 쓰고, 학생의 클래스에서 "
    "같은 값을 얻는 `driver`를 지정하세요.",
)
_NO_SUCH_LIBRARY = Text(
    '`library` is "mytorch" or "torch".', '`library`에는 "mytorch"나 "torch"를 적으세요.'
)
FILE_ADVICE = Text(
    'In checks.py, name a file beside it as `Path(__file__).parent / "data.csv"`.',
    'checks.py에서는 옆에 있는 파일을 `Path(__file__).parent / "data.csv"`처럼 가리키세요.',
)
_NO_FILE = Text(*(f"{{error}}\n{each}" for each in FILE_ADVICE))


class BadCheck(ValueError):
    """A fault in a lesson's checks.py. `line` is the text of the line, where no traceback leads to it."""

    def __init__(self, problem: Text, line: str = "") -> None:
        super().__init__(problem())
        self.line = line


def as_text(words: Text | str) -> Text:
    """The words as a `Text`. A plain string stands for both languages."""
    return words if isinstance(words, Text) else Text(words, words)


def like(model: mytorch.Tensor, values: Any, shape: Sequence[int] | None = None) -> mytorch.Tensor:
    """A tensor of `values` with the dtype of `model`. Empty results need their `shape`."""
    result: mytorch.Tensor = library_of(model).tensor(values, dtype=model.dtype)
    return result if shape is None else result.view(tuple(shape))


class FailedCall(NamedTuple):
    """A failed call, or a wrong prediction, as a `Slip` sees it. Lessons know it as `define.Attempt`."""

    args: tuple[Any, ...]
    expected: Any
    got: Any
    failure: str
    error: str = ""
    """The exception as "Type: message", if there was one. It is in English, whatever the language."""
    kind: str = ""
    """Its kind, if it is one of mytorch's; otherwise the name of its type."""
    fields: Mapping[str, Any] = MappingProxyType({})
    """The values that caused it, if it is one of mytorch's."""
    about: str = "result"
    """What `expected` and `got` are of: the "result", or an "input kept" or "input changed"."""

    def raised(self, *kinds: str, **fields: Any) -> bool:
        """Whether the error is of one of these kinds, and has these values among its fields."""
        return self.kind in kinds and all(self.fields.get(k) == v for k, v in fields.items())


@dataclass(frozen=True)
class Slip:
    """A common mistake: how to recognise it, and what to tell the student."""

    name: str
    message: Text | str
    gives: Callable[..., Any] | None = None
    """What an answer with this mistake returns for the same inputs."""
    when: Callable[[FailedCall], bool] | None = None
    always: bool = False
    """Whether it would show on most failing inputs, so that a match on a tiny one is not enough."""
    only: Callable[..., Any] | None = None
    """Whether an input is of the kind that this mistake gets wrong, while it gets the rest right."""

    @property
    def advice(self) -> Text:
        return as_text(self.message)


def _is_meant(raised: Raised) -> bool:
    """Whether a specification's error comes from its own `raise`, and is no accident."""
    after_a_condition = rf":\s*raise\s+([\w.]+\.)?{re.escape(raised['types'][0])}\b"
    return raised["line"].startswith("raise ") or bool(re.search(after_a_condition, raised["line"]))


class Case(NamedTuple):
    """One call's encoded arguments, and what the specification did with them."""

    args: wire.Wire
    expected: Call
    hidden: bool


@dataclass(frozen=True)
class Exercise:
    """One exercise's specification and options. docs/writing-lessons.md explains each."""

    name: str
    spec: Callable[..., Any]
    hints: Sequence[Text]
    slips: Sequence[Slip] = ()
    starter: str | None = None
    inputs: Callable[[Draw], tuple[Any, ...]] | None = None
    """Draws the arguments of one call. A prediction has none."""
    examples: Sequence[tuple[Any, ...]] = ()
    rules: Sequence[Rule] = ()
    memory: Memory | None = None
    strides: bool = False
    tolerance: float | None = None
    driver: Callable[..., Any] | None = None
    count: int = 12
    library: Name = "mytorch"
    """What the specification runs on. If that is PyTorch, the answer must too."""
    seconds: float | None = None
    partial: Partial = False
    weights: Mapping[Any, float] = field(default_factory=dict)
    checked: Literal["all", "part", "examples"] = "all"
    """In a kit, what is left to check: an exam's examples, or all but a prediction's value or the
    lesson's own rule."""
    is_computed: bool = False
    """For a variable: whether code may work it out, which for a prediction it may not."""
    line: int = 0
    """Where checks.py declares it, if its specification is the model answer."""
    is_network: bool = False
    """Whether the answer is a trained network, stored as text. The specification gives its ladder."""
    task: Task | None = None
    """What that network is scored on. A kit with recorded checks has none."""
    shared_slips: Sequence[Slip] = ()
    """The lesson's slips that belong to no one of its exercises."""
    shown_as: Callable[[Any], Any] | None = None
    """Turns a case's arguments, or a result, into what the student is shown."""

    @property
    def is_sealed(self) -> bool:
        """Whether it is an exam's, which gives no advice."""
        return self.checked == "examples"

    @property
    def is_prediction(self) -> bool:
        """Whether the answer is a variable."""
        return self.inputs is None

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.spec).parameters)

    def run(self, function: Callable[..., Any], args: tuple[Any, ...] = ()) -> Any:
        """Call one of the lesson's own functions, on its library."""
        library = BY_NAME[self.library]()
        return library.ours(function(*library.theirs(args)))

    def cases(self, hidden_seed: str | None = None) -> list[Case]:
        """The visible cases and, given a seed, as many fresh draws of the same kinds."""
        if self.task:  # its one case is the seed, which only the judge gets
            return [Case(hidden_seed or VISIBLE_SEED, {}, hidden=hidden_seed is not None)]
        if self.inputs is None:
            return []
        for seed in (None, hidden_seed):
            if seed not in self._cases_by_seed:
                drawn = map(self.inputs, self._draws(VISIBLE_SEED if seed is None else seed))
                every = [*(self.examples if seed is None else ()), *drawn]
                self._cases_by_seed[seed] = [self._case(args, seed is not None) for args in every]
        hidden = [] if hidden_seed is None else self._cases_by_seed[hidden_seed]
        return self._cases_by_seed[None] + hidden

    @cached_property
    def _cases_by_seed(self) -> dict[str | None, list[Case]]:
        """The cases made so far. The visible ones are under None."""
        return {}

    def _draws(self, seed: str) -> list[Draw]:
        return [Draw(f"{seed}/{self.name}", number) for number in range(self.count)]

    def _case(self, args: tuple[Any, ...], hidden: bool) -> Case:
        if not isinstance(args, tuple):
            raise BadCheck(_NO_TUPLE.fill(name=self.name))
        library = BY_NAME[self.library]
        encoded = wire.encode(library().ours(args), whole_storage=True)
        expected = call_once(self.spec, Arguments(encoded), self.spec.__globals__, on=library)
        raised = expected.get("raised")
        if raised and not _is_meant(raised):
            kind = raised["types"][0]
            error = f"{kind}: {raised['message']}"
            problem = _NO_FILE if kind == "FileNotFoundError" else _SPECIFICATION_FAILED
            raise BadCheck(problem.fill(name=self.name, args=args, error=error), raised["line"])
        # Through JSON, so that it compares equal to a report that came from another process.
        return Case(json.loads(json.dumps(encoded)), json.loads(json.dumps(expected)), hidden)

    def request(self, cases: Sequence[Case]) -> Request:
        """What the student's process needs to try these cases. It holds no expected result."""
        return {
            "name": self.name,
            "cases": None if self.is_prediction else [case.args for case in cases],
            "traced": bool(self.rules),
            "driver": self.driver_source,
            "starter": self.starter is not None,
            "is_network": self.is_network,
        }

    @property
    def driver_source(self) -> str | None:
        return textwrap.dedent(inspect.getsource(self.driver)) if self.driver else None


@dataclass
class Checks:
    """The exercises of one lesson. Each checks.py makes one, named ``checks``."""

    exercises: dict[str, Exercise] = field(default_factory=dict)
    library: Name = field(default="mytorch", kw_only=True)
    """With "torch", the lesson needs real PyTorch, and may use all of it."""

    slips: Sequence[Slip] = field(default=(), kw_only=True)
    """Tried in every function of the lesson, after its own."""
    shown_as: Callable[[Any], Any] | None = field(default=None, kw_only=True)

    unspecified: dict[str, Callable[[Any], None]] = field(default_factory=dict, kw_only=True)
    """For each exercise that is checked against its model answer, what takes that answer."""

    def __post_init__(self) -> None:
        if self.library not in BY_NAME:
            raise BadCheck(_NO_SUCH_LIBRARY)
        import_module(self.library)

    def _add(self, hints: Hints, **fields: Any) -> Callable[[Spec], Spec]:
        texts = [as_text(each) for each in ([hints] if isinstance(hints, (str, Text)) else hints)]

        def register(spec: Spec) -> Spec:
            if inspect.isclass(spec):
                raise BadCheck(_NO_CLASS.fill(name=spec.__name__))
            self.exercises[spec.__name__] = Exercise(
                spec.__name__,
                spec,
                texts,
                library=self.library,
                shared_slips=self.slips,
                shown_as=self.shown_as,
                **fields,
            )
            return spec

        return register

    def function(
        self,
        *,
        inputs: Callable[[Draw], tuple[Any, ...]],
        hints: Hints = (),
        examples: Sequence[tuple[Any, ...]] = (),
        rules: Sequence[Rule] = (),
        slips: Sequence[Slip] = (),
        memory: Memory | None = None,
        strides: bool = False,
        tolerance: float | None = None,
        starter: str | None = None,
        driver: Callable[..., Any] | None = None,
        count: int = 12,
        seconds: float | None = None,
        partial: Partial = False,
        weights: Mapping[Any, float] = MappingProxyType({}),
    ) -> Callable[[Spec], Spec]:
        """Declare a function, a repair or a class. The decorated function is its specification."""
        if seconds is not None and not 0 < seconds <= MOST_SECONDS:
            problem = Text(
                "`seconds` must be above 0, and at most {most}.",
                "`seconds`는 0보다 크고 {most} 이하여야 합니다.",
            )
            raise BadCheck(problem.fill(most=MOST_SECONDS))
        starter = textwrap.dedent(starter).strip() if starter else None
        return self._add(
            inputs=inputs,
            hints=hints,
            examples=examples,
            rules=rules,
            slips=slips,
            memory=memory,
            strides=strides,
            tolerance=tolerance,
            starter=starter,
            driver=driver,
            count=count,
            seconds=seconds,
            partial=partial,
            weights=weights,
        )

    def prediction(
        self,
        *,
        hints: Hints = (),
        slips: Sequence[Slip] = (),
        partial: bool = False,
        weights: Mapping[Any, float] = MappingProxyType({}),
    ) -> Callable[[Spec], Spec]:
        """Declare a prediction. The decorated function runs the code, and returns what it did."""
        return self._add(hints=hints, slips=slips, partial=partial, weights=weights)

    def value(
        self,
        *,
        hints: Hints = (),
        slips: Sequence[Slip] = (),
        tolerance: float | None = None,
        starter: str | None = None,
    ) -> Callable[[Spec], Spec]:
        """Declare a variable that the student computes. The decorated function returns its right value."""
        starter = textwrap.dedent(starter).strip() if starter else None
        return self._add(
            hints=hints, slips=slips, tolerance=tolerance, starter=starter, is_computed=True
        )

    def network(
        self,
        *,
        data: Callable[[str, str], tuple[Any, Any]],
        classes: Sequence[int],
        parameters: int,
        multiplications: int = 5_000_000,
        hints: Hints = (),
    ) -> Callable[[Spec], Spec]:
        """Declare a network that the student trains. The decorated function returns its ladder."""
        task = Task(data, classes, parameters, multiplications)
        return self._add(hints=hints, is_computed=True, is_network=True, task=task)

    def model_answer(self, name: str, **options: Any) -> None:
        """Declare an exercise that must do what its model answer does.

        With `inputs` the options are those of `function`, and without, those of `value`.
        """
        register = self.function(**options) if "inputs" in options else self.value(**options)
        line, driver = sys._getframe(1).f_lineno, options.get("driver")

        def take(answer: Any) -> None:
            def specification(*inputs: Any) -> Any:
                if "inputs" not in options:
                    return answer
                return driver(answer, *inputs) if driver else answer(*inputs)

            parameters = []
            if "inputs" in options:
                parameters = list(inspect.signature(driver or answer).parameters.values())[
                    bool(driver) :
                ]
            vars(specification)["__signature__"] = inspect.Signature(parameters)
            specification.__name__ = name
            register(
                answer
                if "inputs" in options and not driver and answer.__name__ == name
                else specification
            )
            self.exercises[name] = replace(self.exercises[name], line=line)

        self.unspecified[name] = take


NOT_RUN = Text("Its cell has not run yet.", "답안 셀을 아직 실행하지 않았습니다.")


def not_attempted(name: str, advice: Text | None = None) -> Verdict:
    return Verdict(name, "blank", Text("Not attempted yet.", "아직 풀지 않았습니다."), advice)
