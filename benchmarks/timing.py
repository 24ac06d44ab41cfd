"""Timing for the benchmarks. Machines differ, so results are ratios taken within one run."""

from collections.abc import Callable
from timeit import repeat


def best_of(run: Callable[[], object], repeats: int = 5, calls: int = 1) -> float:
    """Seconds per call in the quickest of several tries, which is the least disturbed one."""
    return min(repeat(run, repeat=repeats, number=calls)) / calls


def report_ratio(label: str, ours: float, theirs: float, target: float | None = None) -> bool:
    """Print how many times as fast `ours` is, and return whether that meets the target."""
    ratio = theirs / ours
    met = target is None or ratio >= target
    verdict = "" if target is None else f"  target {target:g}×: {'met' if met else 'MISSED'}"
    print(f"{label:<48}{ours * 1e3:10.2f} ms against{theirs * 1e3:10.2f} ms{ratio:8.1f}×{verdict}")
    return met


def under(label: str, size: float, bound: float, unit: str) -> bool:
    print(
        f"{label:<48}{size:10.0f} {unit}  target under {bound:.0f}: "
        f"{'met' if size < bound else 'MISSED'}"
    )
    return size < bound
