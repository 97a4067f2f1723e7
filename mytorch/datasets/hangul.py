"""Images of Hangul syllables, labelled with their three letters.

They are made from a seed in integer arithmetic, so that every platform makes the very same pixels.
"""

import gzip
import hashlib
from functools import cache
from math import prod
from pathlib import Path

import numpy as np

from mytorch._storage import Array
from mytorch.errors import fault

INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
FINALS = "-ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"
"""The first stands for no final consonant."""
LETTERS = (INITIALS, VOWELS, FINALS)
PARTS = ("train", "unseen", "distorted")
GLYPHS = Path(__file__).with_name("hangul.gz")
GLYPH_SIDE, SIDE = 20, 28

_FIRST = ord("가")
_ONE = 256  # 1.0, in fixed point
_LEAST_SYLLABLES = 10  # a letter that is in fewer is never held out, or training might lack it
_AT_ONCE = 250


class _Dice:
    """Random integers from a generator's raw bits, which alone NumPy promises never to change."""

    def __init__(self, seed: str) -> None:
        self._bits = np.random.PCG64(int.from_bytes(hashlib.sha256(seed.encode()).digest()))

    def __call__(self, least: int, most: int, *shape: int) -> Array:
        raw = np.asarray(self._bits.random_raw(prod(shape))) >> np.uint64(33)
        return (least + raw.astype(np.int32) % (most - least + 1)).reshape(shape)


def common_syllables() -> str:
    """The 2,350 syllables of the Korean standard KS X 1001, in order."""
    codes = ((row, cell) for row in range(0xB0, 0xC9) for cell in range(0xA1, 0xFF))
    return b"".join(map(bytes, codes)).decode("euc-kr")


def letters_of(syllable: str) -> tuple[int, int, int]:
    """The places of a syllable's letters in INITIALS, VOWELS and FINALS.

    >>> from mytorch.datasets import hangul
    >>> hangul.letters_of("한")
    (18, 0, 4)
    """
    rest, final = divmod(ord(syllable) - _FIRST, len(FINALS))
    return *divmod(rest, len(VOWELS)), final


@cache
def _glyphs() -> Array:
    """(weights, syllables, rows, columns) of ink from 0 to 3, with a frame of one blank pixel."""
    packed = np.frombuffer(gzip.decompress(GLYPHS.read_bytes()), np.uint8)
    ink = (packed[:, None] >> np.array([6, 4, 2, 0], np.uint8)) & 3
    return np.pad(ink.reshape(2, -1, GLYPH_SIDE, GLYPH_SIDE), [(0, 0), (0, 0), (1, 1), (1, 1)])


@cache
def _labels() -> tuple[Array, Array]:
    """Each syllable's letters, and whether it is held out of training, as about a fifth are."""
    labels = np.array(list(map(letters_of, common_syllables())), np.int64)
    uses = np.min([np.bincount(each)[each] for each in labels.T.astype(np.intp)], axis=0)
    return labels, (_Dice("held out")(0, 4, len(labels)) == 0) & (uses >= _LEAST_SYLLABLES)


def _placed(glyphs: Array, dice: _Dice, is_warped: bool) -> Array:
    """The glyphs somewhere in their images, from 0 to 255. Each pixel blends the four nearest."""
    each = len(glyphs), 1, 1
    steps, most = np.arange(SIDE, dtype=np.int32) * _ONE - (SIDE - 1) * _ONE // 2, 3 * _ONE
    y: Array = steps[:, None] + dice(-most, most, *each)
    x: Array = steps + dice(-most, most, *each)
    if is_warped:
        turn, slant = dice(-64, 64, *each), dice(-51, 51, *each)
        tall, wide = dice(230, 294, *each), dice(230, 294, *each)
        y, x = (tall * y + turn * x) // _ONE, (wide * x + (slant - turn) * y) // _ONE
    last = (GLYPH_SIDE + 1) * _ONE
    (row, down), (column, right) = (
        np.divmod(np.clip(at + last // 2, 0, last - 1), _ONE) for at in (y, x)
    )
    image, ink = np.arange(len(glyphs)).reshape(each), glyphs.astype(np.int32)
    upper, lower = (
        ink[image, at, column] * (_ONE - right) + ink[image, at, column + 1] * right
        for at in (row, row + 1)
    )
    blended: Array = (upper * (_ONE - down) + lower * down) * 85 // _ONE**2
    return blended


def _drawn(glyphs: Array, dice: _Dice, is_distorted: bool) -> Array:
    images, each, noise = _placed(glyphs, dice, is_distorted), (len(glyphs), 1, 1), 25
    if is_distorted:
        is_lost = np.arange(SIDE) == dice(4, SIDE - 5, *each)  # a column that the scanner missed
        images, noise = np.where(is_lost, 0, images) * dice(154, _ONE, *each) // _ONE, 50
    noisy: Array = np.clip(images + dice(-noise, noise, *images.shape), 0, 255)
    return noisy.astype(np.uint8)


def load_hangul(part: str, count: int, seed: int | str = 0) -> tuple[Array, Array]:
    """Hangul syllables: uint8 images (count, 28, 28), and int64 labels (count, 3) of their letters.

    The part "train" has four in five of the common syllables. "unseen" has the others, and
    "distorted" has those turned, slanted, stretched, faded, scratched and noisier.
    They are drawn from Nanum Gothic; CREDITS.md beside this file has its licence.

    >>> from mytorch.datasets import load_hangul
    >>> images, labels = load_hangul("train", 5)
    >>> images.shape, labels.shape
    ((5, 28, 28), (5, 3))
    """
    if part not in PARTS:
        raise fault("unknown_part", part=repr(part), parts=", ".join(map(repr, PARTS)))
    if not isinstance(count, (int, np.integer)) or count < 1:
        raise fault("image_count", count=repr(count))
    dice, (labels, is_held_out) = _Dice(f"{part}/{seed}"), _labels()
    choices = np.flatnonzero(is_held_out != (part == "train"))
    chosen = choices[dice(0, len(choices) - 1, count)]
    glyphs = _glyphs()[dice(0, 1, count), chosen]
    batches = (glyphs[start : start + _AT_ONCE] for start in range(0, count, _AT_ONCE))
    return np.concatenate([_drawn(b, dice, part == "distorted") for b in batches]), labels[chosen]
