"""Bytes as text, and text from users as something that a terminal can show."""

from __future__ import annotations

from collections.abc import Sequence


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
    """Students choose file names and error messages, and a terminal obeys control characters."""
    return "".join(each if each.isprintable() or each == "\n" else " " for each in text)
