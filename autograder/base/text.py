"""Bytes as text, and text from users as something that a terminal or a page can show."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from mytorch.language import Text


def decoded(content: bytes, encodings: Sequence[str]) -> tuple[str, str]:
    """The text, and which of the encodings it is in. Bytes that fit none are marked with U+FFFD."""
    from charset_normalizer import from_bytes

    # Any bytes fit Windows-1252, so only reading the text tells it from CP949. Among the others,
    # the first that fits is right, and a sample could only mislead: code and base64 look like noise.
    sample = 100_000 if "cp1252" in encodings else 1
    best = from_bytes(
        content,
        steps=1,
        chunk_size=sample,
        threshold=float("inf"),
        cp_isolation=list(encodings),
        preemptive_behaviour=False,  # an editor saves a file anew and leaves its "coding:" line
    ).best()
    encoding = best.encoding if best is not None else "utf_8"
    return content.decode(encoding, "replace").lstrip("\ufeff"), encoding


def printable(text: str) -> str:
    """The text without control characters, which a student may choose and a terminal would obey."""
    return "".join(each if each.isprintable() or each == "\n" else " " for each in text)


def prose(text: str) -> str:
    """The text as escaped HTML, in which `backticks` mark code."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text)).replace("\n", "<br>")


def as_code(names: Iterable[str], between: str = ", ") -> str:
    """The names, each marked as code."""
    return between.join(f"`{name}`" for name in names)


def joined(parts: Iterable[Text], between: str) -> Text:
    """The texts as one, in each language."""
    return Text(*(between.join(each) for each in zip(*parts, strict=True)))


def listed(names: Sequence[str], most: int | None = 30) -> str:
    """The names with commas between them. Of more than `most`, the rest are only counted."""
    shown = ", ".join(names[:most])
    if most and len(names) > most:
        return shown + Text(" and {n} more", " 외 {n}명")(n=len(names) - most)
    return shown
