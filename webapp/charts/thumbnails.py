"""Charts too small for Plotly, as SVG paths in a box of 100 by 100."""

import numpy as np

from webapp.formula.transforms import Vector


def bars(counts: np.ndarray) -> str:
    """A bin that has any rows at all can be seen."""
    width, tallest = 100 / max(len(counts), 1), counts.max(initial=1)
    return "".join(
        f"M{place * width:.1f} 100v-{max(6, 100 * count / tallest):.0f}h{0.86 * width:.1f}V100z"
        for place, count in enumerate(counts.tolist())
        if count
    )


def specks(x: Vector, y: Vector) -> str:
    """Strokes of no length, which round caps draw as dots."""
    both = ~np.isnan(x) & ~np.isnan(y)
    places = {*zip(_placed(x[both]), _placed(y[both]), strict=True)}
    return "".join(f"M{across} {100 - up}h0" for across, up in sorted(places))


def _placed(values: Vector) -> list[int]:
    if not len(values) or (low := values.min() / 2) == (high := values.max() / 2):
        return [50] * len(values)
    places: list[int] = (6 + 88 * ((values / 2 - low) / (high - low))).round().astype(int).tolist()
    return places
