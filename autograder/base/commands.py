"""How a command is declared, and how the command line finds and runs it."""

import argparse
import copy
import gc
import io
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import mytorch
from autograder.base.errors import CourseError
from autograder.base.installation import needs, pip, program
from autograder.base.text import printable
from mytorch.language import Text

Action = Callable[[argparse.Namespace], int | None]


class Option:
    """The arguments of argparse's ``add_argument``, with the help in both languages."""

    def __init__(self, *names: str, help: Text | None = None, **settings: Any) -> None:
        self._names, self._help, self._settings = names, help, settings

    def add_to(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(*self._names, help=self._help and self._help(), **self._settings)


@dataclass(frozen=True)
class Command:
    action: Action
    purpose: Text
    example: str
    options: Sequence[Option]

    @property
    def name(self) -> str:
        return self.action.__name__.removesuffix("_")  # which a keyword needs

    def __call__(self, options: argparse.Namespace) -> int:
        return self.action(options) or 0


Groups = Mapping[Text, Sequence[Command]]


def command(purpose: Text, *options: Option, example: str) -> Callable[[Action], Command]:
    """Makes a function a command of that name.

    Every command's file is imported for ``--help``, so the function imports what is slow or optional.
    """
    return lambda action: Command(action, purpose, example, options)


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        message = Text("give a whole number above 0", "1 이상의 정수를 적으세요")
        raise argparse.ArgumentTypeError(f"{text!r}: {message()}")
    return int(text)


class _Once(argparse.Action):
    """Stores a value, as argparse does, but lets no second one replace it."""

    def __call__(
        self, parser: Any, options: argparse.Namespace, value: Any, name: str | None = None
    ) -> None:
        parser.note_given(self, value)
        setattr(options, self.dest, value)


class _OnceEitherWay(argparse.BooleanOptionalAction):
    """``--x`` or ``--no-x``, but not both."""

    def __call__(
        self, parser: Any, options: argparse.Namespace, value: Any, name: str | None = None
    ) -> None:
        super().__call__(parser, options, value, name)
        parser.note_given(self, getattr(options, self.dest))


class _CommandParser(argparse.ArgumentParser):
    """Parses one command's arguments, in any order, and drops none of them."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _Once)
        self.register("action", "store", _Once)
        self.register("action", argparse.BooleanOptionalAction, _OnceEitherWay)
        self._given: dict[str, object] = {}
        self._is_intermixing = False

    def note_given(self, action: argparse.Action, value: object) -> None:
        """Ends with an error if an option has had another value."""
        if action.option_strings and self._given.setdefault(action.dest, value) != value:
            message = Text(
                "{option} is given twice, with different values, and takes only one",
                "값을 하나만 받는 옵션에 서로 다른 값을 두 번 지정했습니다: {option}",
            )
            self.error(message(option="/".join(action.option_strings)))

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        self._given = {}
        options, left_over = super().parse_known_args(args, copy.copy(namespace))
        # The intermixed way mishandles "--" in some Pythons, so it is only the second resort.
        if not left_over or self._is_intermixing:  # it calls this method
            return options, left_over
        self._given, self._is_intermixing = {}, True
        try:
            return self.parse_known_intermixed_args(args, namespace)
        finally:
            self._is_intermixing = False


def parser_for(groups: Groups) -> argparse.ArgumentParser:
    about = Text(
        "Learn how tensors work, or teach it.", "텐서의 동작 원리를 배우고 가르치는 도구입니다."
    )
    other_language = Text(
        "한국어로 보려면: MYTORCH_COURSE_LANG=ko", "For English: MYTORCH_COURSE_LANG=en"
    )
    listing = [about()]
    for title, commands in groups.items():
        listing += ["", f"{title()}:", *(f"  {each.name:<12}{each.purpose()}" for each in commands)]
    parser = argparse.ArgumentParser(
        prog=program(),
        usage="%(prog)s COMMAND [--help] ...",
        description="\n".join(listing),
        epilog=other_language(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=mytorch.__version__)
    chooser = parser.add_subparsers(
        prog=program(),
        required=True,
        metavar="COMMAND",
        dest="command",
        help=argparse.SUPPRESS,
        parser_class=_CommandParser,
    )
    for each in (each for commands in groups.values() for each in commands):
        examples = (f"{program()} {each.name} {line}".rstrip() for line in each.example.split("\n"))
        subparser = chooser.add_parser(
            each.name,
            description=each.purpose(),
            epilog="\n  ".join([f"{Text('example', '예')()}:", *examples]),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        subparser.set_defaults(run=each)
        for option in each.options:
            option.add_to(subparser)
    return parser


_MODULES_OF_EXTRAS = {
    "notebook": "jupyterlab IPython charset_normalizer",
    "instructor": "nbgrader nbformat jupytext filelock rich sqlalchemy markdown_it jinja2 openpyxl "
    "dateparser tzlocal keyring requests latex2mathml mdit_py_plugins",
    "cluster": "distributed",
    "site": "jupyterlite_core jupyterlite_pyodide_kernel",
}
_EXTRAS = {name: extra for extra, names in _MODULES_OF_EXTRAS.items() for name in names.split()}


def _how_to_install(module: str) -> str:
    lacking = [str(need) for need in needs(_EXTRAS[module]) if not need.is_met()]
    message = Text(
        "{package} is missing. Run: {command}", "{package} 패키지가 없습니다. 실행하세요: {command}"
    )
    return message(package=module, command=pip("install", *(lacking or [module])))


def _what_the_system_refused(error: OSError) -> str:
    advice = Text("Fix that, and run this again.", "문제를 해결한 뒤 다시 실행하세요.")
    if isinstance(error, PermissionError):
        advice = Text(
            "If Excel or another program has it open, close it there, and run this again.",
            "엑셀 등 다른 프로그램에서 열어 두었다면 닫은 뒤 다시 실행하세요.",
        )
    where = f": {error.filename}" if error.filename else ""
    return f"{error.strerror or error}{where}. {advice()}"


def run(groups: Groups, arguments: Sequence[str] | None) -> int:
    """Runs a command and returns its exit code. What the user can fix gets a message, not a traceback."""
    # jsonschema would spend two seconds on this optional grammar of URLs, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(50_000)  # at the default, collections take a sixth of the time of the imports
    options = parser_for(groups).parse_args(arguments)
    try:
        return int(options.run(options))
    except CourseError as error:
        problem = str(error)
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        problem = _how_to_install(error.name)
    except BrokenPipeError:  # as in: mytorch-course check | head
        sys.stdout = io.StringIO()
        return 1
    except OSError as error:
        problem = _what_the_system_refused(error)
    except UnicodeEncodeError as error:
        if sys.getfilesystemencoding() == "utf-8":
            raise
        problem = Text(
            "File names here are {encoding}, which cannot spell {name}. Set PYTHONUTF8=1, and run this again.",
            "{encoding} 인코딩으로 쓸 수 없는 파일 이름입니다: {name}. PYTHONUTF8=1로 다시 실행하세요.",
        )(encoding=error.encoding, name=error.object)
    except KeyboardInterrupt:
        stopped = Text(
            "Stopped. Nothing is lost: run this again to finish.",
            "중단했습니다. 잃은 것은 없습니다. 다시 실행하면 이어서 합니다.",
        )
        print(f"\n{stopped()}", file=sys.stderr)
        return 130
    print(f"mytorch-course: {printable(problem)}", file=sys.stderr)
    return 2
