"""Boards with constraints, and exploring, solving and checking."""

from collections.abc import Callable
from pathlib import Path

from harness import duration, expect, in_turn, publish, run, table

Square = tuple[int, int]


def write_board(size: int, blocked: set[Square], name: str = "board") -> None:
    marks = dict.fromkeys(blocked, "x")
    rows = ("".join(marks.get((x, y), ".") for x in range(size)) for y in reversed(range(size)))
    Path(name).write_text("\n".join(rows))


def solving() -> None:
    rows = []
    for size in (10**5, 10**7):
        # A child starts with this process's peak memory, so the solution never comes through it.
        solved = run(f"solve {size}", output="solution")
        checked = run("check solution")
        seeded = run(f"solve {size} --seed 1", output="solution")
        rows.append(
            [f"{size:,}"]
            + [
                f"{duration(step.seconds)}, {step.megabytes} MB"
                for step in (solved, seeded, checked)
            ]
        )
    publish("solving", table(["n", "`solve`", "`solve --seed`", "`check`"], rows))


def exploring() -> None:
    jobs = ["squares 18", "list 18 --skip 400000000 --limit 1", "list 18 --sample 1000 --seed 1"]
    count, *times = in_turn(["18", *jobs], 3)
    rows = [
        [f"`{job}`", duration(time), f"{time / count:.1f}"]
        for job, time in zip(jobs, times, strict=True)
    ]
    publish("exploring", table(["command", "time", "counts"], rows))


def hopeless() -> None:
    shapes: dict[str, Callable[[int, int, int], bool]] = {
        "white": lambda x, y, size: (x + y) % 2 == 0,
        "black": lambda x, y, size: (x + y) % 2 == 1,
        "a quadrant": lambda x, y, size: 2 * max(x, y) + 1 < size,
    }
    rows = []
    for name, is_blocked in shapes.items():
        times = []
        for size in range(4, 65, 2 if name == "a quadrant" else 1):
            squares = ((x, y) for x in range(size) for y in range(size))
            write_board(size, {square for square in squares if is_blocked(*square, size)})
            counted = run("count --board board")
            expect(counted.stdout, "0\n")
            times.append((counted.seconds, size))
        rows.append([name, duration(max(times)[0]), max(times)[1]])
    publish("hopeless", table(["blocked", "the slowest count", "its n"], rows))


SECTIONS = [solving, exploring, hopeless]
