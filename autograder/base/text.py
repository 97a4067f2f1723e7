"""Bytes as text, and text from users as something that a terminal or a page can show."""

from __future__ import annotations

import re
from collections.abc import Sequence
from html import escape

from mytorch.language import Text


def decoded(content: bytes, encodings: Sequence[str]) -> tuple[str, str]:
    """The text, and which of the encodings it is in. Bytes that fit none are marked with U+FFFD."""
    from charset_normalizer import from_bytes

    # Any content is allowed: code and pictures in base64 look like noise to it.
    readings = from_bytes(content, cp_isolation=list(encodings), threshold=float("inf"))
    # Bytes are not valid UTF-8 by chance, though accents in it can look like likelier Hangul.
    best = min(readings, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    encoding = best.encoding if best is not None else "utf_8"
    return content.decode(encoding, "replace").lstrip("\ufeff"), encoding


def printable(text: str) -> str:
    """The text without control characters, which a student may choose and a terminal would obey."""
    return "".join(each if each.isprintable() or each == "\n" else " " for each in text)


def prose(text: str) -> str:
    """The text as escaped HTML, in which `backticks` mark code."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text)).replace("\n", "<br>")


def listed(names: Sequence[str], most: int | None = 30) -> str:
    """The names with commas between them. Of more than `most`, the rest are only counted."""
    shown = ", ".join(names[:most])
    if most and len(names) > most:
        return shown + Text(" and {n} more", " 외 {n}명")(n=len(names) - most)
    return shown
