import runpy

import pytest

import mytorch
from autograder.base.installation import ROOT


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_pictures_in_the_docs_are_current(language):
    mytorch.set_language(language)
    gallery = runpy.run_path(str(ROOT / "scripts" / "draw_gallery.py"))["gallery"]()
    for name, diagram in gallery.items():
        saved = ROOT / "docs" / "pictures" / f"{name}.{language}.svg"
        assert saved.read_text(encoding="utf-8") == diagram.svg(), "run scripts/draw_gallery.py"
