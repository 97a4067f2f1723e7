"""GPT-2's byte-level tokenizer: whole, through the tokenizers library, or its start, in plain Python."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

# GPT-2's files spell each byte as one visible character. Its first 256 ids are in this order.
_VISIBLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTE_OF = {chr(byte): byte for byte in _VISIBLE} | {
    chr(256 + place): byte for place, byte in enumerate(sorted({*range(256)} - {*_VISIBLE}))
}
# No merge crosses from one of these to the next. `re` has no \p{L}, so a letter is [^\W\d_].
_WORD = re.compile(r"'(?:[stmd]|re|ve|ll)| ?[^\W\d_]+| ?\d+| ?(?:[^\s\w]|_)+|\s+(?!\S)|\s+")


def _bytes_of(spelling: str) -> bytes:
    return bytes(_BYTE_OF[each] for each in spelling)


class Tokenizer(ABC):
    """Turns text into ids, and back."""

    @abstractmethod
    def encode(self, text: str) -> list[int]:
        """The ids of the text's tokens."""

    @abstractmethod
    def piece(self, token: int) -> bytes:
        """The bytes that an id stands for. They may be only a part of a character."""

    def decode(self, ids: Iterable[int]) -> str:
        """The text of these ids, with U+FFFD for bytes that make no whole character."""
        return b"".join(map(self.piece, ids)).decode(errors="replace")


class FullTokenizer(Tokenizer):
    """The tokenizer that a tokenizer.json describes."""

    def __init__(self, file: Path) -> None:
        import tokenizers

        self._tokenizer = tokenizers.Tokenizer.from_file(str(file))

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text).ids)

    def piece(self, token: int) -> bytes:
        return _bytes_of(self._tokenizer.id_to_token(token) or "")


class TinyTokenizer(Tokenizer):
    """Byte-pair encoding by a list of merges. It runs in the browser, where tokenizers does not."""

    def __init__(self, merges: Path) -> None:
        lines = merges.read_text(encoding="utf-8").splitlines()
        pairs = [tuple(map(_bytes_of, line.split(" "))) for line in lines]
        self._ranks = {pair: rank for rank, pair in enumerate(pairs)}
        self._pieces = [*map(_bytes_of, _BYTE_OF), *map(b"".join, pairs)]
        self._ids = {piece: token for token, piece in enumerate(self._pieces)}

    def _merged(self, word: bytes) -> list[bytes]:
        pieces = [bytes([byte]) for byte in word]
        while found := [
            (self._ranks[pair], at)
            for at, pair in enumerate(pairwise(pieces))
            if pair in self._ranks
        ]:
            _, at = min(found)
            pieces[at : at + 2] = [pieces[at] + pieces[at + 1]]
        return pieces

    def encode(self, text: str) -> list[int]:
        words = _WORD.findall(text)
        return [self._ids[piece] for word in words for piece in self._merged(word.encode())]

    def piece(self, token: int) -> bytes:
        return self._pieces[token]
