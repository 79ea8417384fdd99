"""How large a benchmark is, and how its figures are put."""

import os
from statistics import median

RUNS = range(int(os.environ.get("BENCH_RUNS", "5")))
SCALE = float(os.environ.get("BENCH_SCALE", "1"))


def scaled(size: int, least: int = 1) -> int:
    return max(least, round(size * SCALE))


MILLION = scaled(1_000_000)


def ratio(ours: list[float], theirs: list[float]) -> float:
    """The median over runs that alternated, so that a slow minute of the machine weighs on both sides."""
    return median(one / other for one, other in zip(ours, theirs, strict=True))


def beside(rates: list[float], peer: str, others: list[float]) -> str:
    return f"{median(rates):,.0f}/s, {ratio(rates, others):.2f} x {peer} ({median(others):,.0f}/s)"


def at_least(figure: float, target: float, unit: str) -> str:
    return f"[target: at least {target:.3g} {unit}, {'met' if figure >= target else 'MISSED'}]"


def at_most(figure: float, target: float, unit: str) -> str:
    return f"[target: at most {target:.3g} {unit}, {'met' if figure <= target else 'MISSED'}]"
