"""Today's build in turn with release 1.2.0."""

import statistics

from harness import duration, figure, in_turn, publish, record, table


def gains() -> None:
    rows = []
    for size, rounds in [(12, 101), (14, 101), (16, 101), (17, 31), (18, 15), (19, 5), (20, 3)]:
        old, new = in_turn([f"1.2.0 {size}", f"{size}"], rounds)
        rows.append([size, rounds, duration(old), duration(new), f"{old / new:.2f}"])
    publish("gains", table(["n", "rounds", "1.2.0", "today", "ratio"], rows))


def star_gains() -> None:
    """The core-hours of whole counts, by estimates on one thread that take turns."""
    rows = []
    for size, budget in [(24, 2), (25, 2), (26, 3), (27, 4), (28, 6), (29, 6), (30, 8)]:
        hours: dict[str, list[float]] = {"1.2.0": [], "": []}
        for seed in range(3):
            for build, found in hours.items():
                job = f"{build} estimate {size} --threads 1 --budget {budget}s --seed {seed}"
                found.append(record(job)["core_hours"])
        old, new = map(statistics.median, hours.values())
        ranges = [f"{figure(min(it))} to {figure(max(it))}" for it in hours.values()]
        rows.append([size, figure(old), ranges[0], figure(new), ranges[1], f"{old / new:.1f}"])
    publish("star_gains", table(["n", "1.2.0", "range", "stars", "range", "ratio"], rows))


SECTIONS = [gains, star_gains]
