"""Make mytorch/datasets/hangul.gz from Nanum Gothic: python scripts/draw_hangul.py FOLDER

FOLDER holds NanumGothic.ttf and NanumGothicBold.ttf, as Debian's fonts-nanum does.
"""

import gzip
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from mytorch._storage import Array
from mytorch.datasets import hangul

FONTS = ("NanumGothic.ttf", "NanumGothicBold.ttf")
FINER = 8  # a glyph is drawn this many times as large, and averaged down


def glyph(syllable: str, font: ImageFont.FreeTypeFont) -> Array:
    """The syllable in the middle of a square, in four levels of ink."""
    side = hangul.GLYPH_SIDE * FINER
    left, top, right, bottom = font.getbbox(syllable)
    picture = Image.new("L", (side, side))
    corner = (side - left - right) // 2, (side - top - bottom) // 2
    ImageDraw.Draw(picture).text(corner, syllable, fill=255, font=font)
    return np.rint(np.asarray(picture.reduce(FINER)) / 85).astype(np.uint8)


if __name__ == "__main__":
    fonts = [ImageFont.truetype(Path(sys.argv[1], f), hangul.GLYPH_SIDE * FINER) for f in FONTS]
    glyphs = np.array([[glyph(each, font) for each in hangul.common_syllables()] for font in fonts])
    four_to_a_byte = glyphs.reshape(-1, 4) @ np.array([64, 16, 4, 1], np.uint8)
    hangul.GLYPHS.write_bytes(gzip.compress(four_to_a_byte.tobytes(), mtime=0))
