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
    is_solution,
    sample,
    solutions,
    solve,
    squares,
)

__version__: str = VERSION
__all__ = [
    "Job",
    "approx",
    "check",
    "count",
    "devices",
    "is_solution",
    "sample",
    "solutions",
    "solve",
    "squares",
]
