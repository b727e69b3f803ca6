"""Today's build in turn with release 1.1.0."""

import re
from pathlib import Path

from harness import duration, expect, in_turn, publish, record, table


def kernels() -> list[str]:
    best: str = record("0")["kernel"]
    return ["avx2", best] if best == "avx512" else [best]


def by_kernel() -> list[str]:
    return [heading for kernel in kernels() for heading in (kernel, "gain")]


def against_the_release(job: str, rounds: int) -> list[str]:
    """Today's time and its gain, on each kernel. A shard's chunks must keep their values."""
    cells = []
    for kernel in kernels():
        sides = [f"{first}{job} --kernel {kernel} --threads 2" for first in ("1.1.0 ", "")]
        if "shard" in job:
            sides = [
                f"{side} --ledger {place}-{{round}}.ledger" for place, side in enumerate(sides)
            ]
        old, new = in_turn(sides, rounds)
        cells += [duration(new), f"{old / new:.2f}"]
        values = set()
        for ledger in Path().glob("*.ledger"):
            values.add(frozenset(re.findall(r"chunk=\d+ thirds=\d+", ledger.read_text())))
            ledger.unlink()
        expect(len(values), int("shard" in job))
    return cells


def gains() -> None:
    jobs = [("12", 101), ("13", 101), ("14", 101), ("15", 101), ("16", 101), ("17", 31), ("18", 15)]
    jobs += [("19", 5), ("20", 3), ("21 --shard 1/8", 3), ("22 --shard 1/24", 3)]
    rows = [[f"`{job}`", rounds, *against_the_release(job, rounds)] for job, rounds in jobs]
    publish("gains", table(["count", "rounds", *by_kernel()], rows))


def chunks() -> None:
    """With as many shards as chunks, shard I is chunk I - 1."""
    rows = []
    for size, every, chunk, surplus in [
        (25, 13909, 1738, 7),
        (25, 13909, 4520, 3),
        (25, 13909, 7997, 1),
        (25, 13909, 11474, 5),
        (25, 13909, 12865, 9),
        (26, 7494, 1311, 2),
        (26, 7494, 5433, 6),
        (27, 52180, 30003, 3),
        (27, 52180, 43048, 7),
        (28, 49431, 38309, 8),
    ]:
        job = f"{size} --shard {chunk + 1}/{every}"
        rows.append([size, chunk, surplus, *against_the_release(job, 1)])
    publish("chunks", table(["n", "chunk", "surplus", *by_kernel()], rows))


SECTIONS = [gains, chunks]
