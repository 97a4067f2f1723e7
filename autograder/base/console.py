"""Makes the terminal fit for both languages, whatever its encoding."""

import argparse
import codecs
import io
import locale
import os
import sys

from autograder.base.text import printable
from mytorch.language import get_language, set_language

_STAND_INS = {"✓": "v", "✗": "x", "○": "o", "✎": "*", "→": "->", "…": "...", "×": "x"}
_ARGPARSE_IN_KOREAN = {
    "usage: ": "사용법: ",
    "positional arguments": "인자",
    "options": "옵션",
    "show this help message and exit": "도움말을 보여 줍니다",
    "show program's version number and exit": "버전을 보여 줍니다",
    "%(prog)s: error: %(message)s\n": "%(prog)s: 오류: %(message)s\n",
    "argument %(argument_name)s: %(message)s": "%(argument_name)s: %(message)s",
    "the following arguments are required: %s": "꼭 필요한 인자가 빠졌습니다: %s",
    "unrecognized arguments: %s": "알 수 없는 인자입니다: %s",
    "expected one argument": "뒤에 값을 하나 적으세요",
    "invalid choice: %(value)r (choose from %(choices)s)": "쓸 수 없는 값입니다: %(value)r (가능한 값: %(choices)s)",
}


def system_language() -> str:
    """The language that the environment or the locale asks for: "ko" or "en"."""
    variables = ("MYTORCH_COURSE_LANG", "LC_ALL", "LC_MESSAGES", "LANG")
    name = next(filter(None, map(os.environ.get, variables)), locale.getlocale()[0] or "")
    return "ko" if name.lower().startswith(("ko_", "korean")) or name == "ko" else "en"


def _stand_in(error: UnicodeError) -> tuple[str | bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    if all("\udc80" <= each <= "\udcff" for each in lacking):  # bytes of a file's name
        return lacking.encode("ascii", "surrogateescape"), error.end
    return "".join(_STAND_INS.get(each) or ascii(each)[1:-1] for each in lacking), error.end


def _translated(words: str) -> str:
    return _ARGPARSE_IN_KOREAN.get(words, words) if get_language() == "ko" else words


def prepare() -> None:
    """Sets the language, and makes printing safe in any encoding."""
    set_language(system_language())
    codecs.register_error("stand_in", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            unset = stream.encoding.lower() in ("ascii", "ansi_x3.4-1968")
            # A terminal shows only its own encoding, but a file or a pipe can take Hangul as UTF-8.
            lossy = not stream.isatty() and "가".encode(stream.encoding, "ignore") == b""
            stream.reconfigure(encoding="utf-8" if unset or lossy else None, errors="stand_in")
    vars(argparse)["_"] = _translated  # its hook for gettext; Python ships no Korean catalogue


def tell(message: str) -> None:
    """Prints a message to standard error, apart from what a command prints as its result."""
    print(printable(message), file=sys.stderr)
