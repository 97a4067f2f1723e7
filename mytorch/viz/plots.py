"""Labels for the lessons' matplotlib plots, in the language of the lesson."""

from __future__ import annotations

from mytorch.language import Text


def allow_hangul() -> None:
    """Let the plots that are made from now on show Hangul. Other letters keep their font."""
    import matplotlib

    from mytorch.viz.figure import hangul_font

    if hangul_font() not in (families := matplotlib.rcParams["font.family"]):
        matplotlib.rcParams["font.family"] = [*families, hangul_font()]


def say(english: str, korean: str) -> str:
    """Whichever of the two is in the current language.

    >>> say("loss", "손실")
    'loss'
    """
    return Text(english, korean)()
