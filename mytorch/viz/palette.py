"""Colours. Each ramp also runs from light to dark, so it reads without colour vision."""

from __future__ import annotations

PAPER = "#ffffff"
INK = "#1c2430"
MUTED = "#5b6675"
FAINT = "#aab2bd"
NEUTRAL = "#eef0f3"
ALARM = "#b8320a"
ALARM_FILL = "#fde3d6"
GOOD = "#0a6b4d"

# Darkened from the Okabe-Ito set, so that they also work as text.
_DIMENSIONS = ("#0062a3", "#b84f00", "#00775a", "#9c3f7c", "#6b5a00")

_RAMPS = (
    ((255, 247, 190), (196, 232, 176), (132, 208, 196), (128, 176, 230)),
    ((255, 236, 214), (252, 196, 176), (232, 166, 200), (184, 160, 226)),
    ((243, 240, 232), (222, 212, 190), (196, 188, 176), (168, 174, 186)),
)


def of_dimension(dim: int) -> str:
    return _DIMENSIONS[dim % len(_DIMENSIONS)]


def on_ramp(ramp: int, position: int, count: int) -> str:
    """The colour of the `position`-th of `count` things."""
    stops = _RAMPS[ramp % len(_RAMPS)]
    along = position / max(count - 1, 1) * (len(stops) - 1)
    low = min(int(along), len(stops) - 2)
    mixed = (round(a + (b - a) * (along - low)) for a, b in zip(*stops[low : low + 2], strict=True))
    return "#{:02x}{:02x}{:02x}".format(*mixed)
