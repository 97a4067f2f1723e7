"""Points stay exact while they are worked with, and are rounded once, where they are shown."""

from decimal import ROUND_HALF_UP, Decimal


def rounded(points: float) -> float:
    """Rounds to hundredths, with a half going up, as a person would on paper."""
    # Nine places first, as a float may hold 16.425 as 16.424999999999997.
    return float(Decimal(f"{points:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP))
