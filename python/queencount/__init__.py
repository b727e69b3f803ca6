"""Counts the solutions of the n-queens problem, exactly and fast.

>>> count(8), count(8, distinct=True), count(8, place=["b4", "d5"])
(92, 12, 2)
"""

from ._count import count
from ._native import (
    VERSION,
    Job,
    approx,
    check,
    devices,
    grid,
    is_solution,
    sample,
    solutions,
    solve,
    squares,
)
from ._program import estimate, oeis, trace

__version__: str = VERSION
__all__ = [
    "Job",
    "approx",
    "check",
    "count",
    "devices",
    "estimate",
    "grid",
    "is_solution",
    "oeis",
    "sample",
    "solutions",
    "solve",
    "squares",
    "trace",
]
