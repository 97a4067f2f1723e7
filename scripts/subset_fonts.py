"""Make the fonts of mytorch/viz/fonts from Nanum Gothic: python scripts/subset_fonts.py FOLDER

FOLDER holds NanumGothic.ttf and NanumGothicBold.ttf, as Debian's fonts-nanum does.
"""

import sys
from pathlib import Path

from fontTools import subset

TARGET = Path(__file__).parents[1] / "mytorch" / "viz" / "fonts"
KEPT = "20-17F,2000-22FF,3131-318E,AC00-D7A3"
FAMILY, FULL_NAME, POSTSCRIPT_NAME = 1, 4, 6

if __name__ == "__main__":
    for source, style in (("NanumGothic.ttf", "regular"), ("NanumGothicBold.ttf", "bold")):
        options = subset.Options(hinting=False, layout_features=[], name_IDs=[0, 1, 2, 4, 6])
        font = subset.load_font(Path(sys.argv[1], source), options)
        subsetter = subset.Subsetter(options)
        subsetter.populate(unicodes=subset.parse_unicodes(KEPT))
        subsetter.subset(font)
        for record in font["name"].names:
            if record.nameID in (FAMILY, FULL_NAME, POSTSCRIPT_NAME):
                record.string = f"mytorch-{style}"
        subset.save_font(font, TARGET / f"{style}.ttf", options)
