"""Boards with constraints, and listing, solving and checking."""

import random
from collections.abc import Callable
from pathlib import Path

from harness import duration, expect, in_turn, publish, record, run, table

Square = tuple[int, int]


def write_board(size: int, queens: list[Square], blocked: set[Square], name: str = "board") -> None:
    marks = dict.fromkeys(blocked, "x") | dict.fromkeys(queens, "Q")
    rows = ("".join(marks.get((x, y), ".") for x in range(size)) for y in reversed(range(size)))
    Path(name).write_text("\n".join(rows))


def row_sets() -> None:
    """One term of the outer sum: each row keeps the squares of one color."""
    rows, choice = [], random.Random(1)
    for size, odd in [(24, 6), (24, 7), (25, 6), (26, 7), (27, 6), (28, 7), (28, 8)]:
        white = choice.sample(range(0, size, 2), odd + size % 2) + choice.sample(
            range(1, size, 2), odd
        )
        write_board(
            size,
            [],
            {(x, y) for x in range(size) for y in range(size) if (x + y) % 2 == (y in white)},
        )
        job = "count --board board --threads 1"
        counted = run(job)
        old, new = in_turn([f"1.0.0 {job}", job], 7)
        times = [duration(new), f"{old / new:.2f}", f"{counted.megabytes} MB"]
        rows.append([size, odd, counted.stdout.strip(), *times])
    publish("row_sets", table(["n", "class", "solutions", "time", "gain", "memory"], rows))


def auto() -> None:
    rows, choice = [], random.Random(2)
    spread = [(16, 0, 5), (17, 1, 0), (18, 0, 25), (20, 3, 0), (20, 0, 55), (22, 4, 10)]
    spread += [(24, 6, 0), (26, 7, 10), (28, 9, 0), (32, 16, 0)]
    for size, placed, percent in spread:
        first = run(f"solve {size} --place a{choice.randint(1, size)}").stdout.split()
        queens = choice.sample(list(enumerate(map(int, first))), placed)
        squares = [(x, y) for x in range(size) for y in range(size)]
        write_board(size, queens, set(choice.sample(squares, size * size * percent // 100)))
        counts = [
            record(f"count --board board --engine {name}")
            for name in ("auto", "split", "backtrack")
        ]
        expect(counts[1]["count"], counts[2]["count"])
        chosen, split, backtrack = (count["seconds"] for count in counts)
        times = [
            duration(split),
            duration(backtrack),
            f"{duration(chosen)} ({counts[0]['engine']})",
        ]
        rows.append([size, placed, f"{percent}%", *times, f"{chosen / min(split, backtrack):.2f}"])
    publish("auto", table(["n", "queens", "blocked", "split", "backtrack", "auto", "ratio"], rows))


def listing() -> None:
    rows = []
    for threads in (1, 2):
        plain = "15 --engine backtrack --kernel portable --no-symmetry"
        listed, counted = in_turn([f"{job} --threads {threads}" for job in ("list 15", plain)], 3)
        rows.append([threads, duration(listed), duration(counted), f"{listed / counted:.2f}"])
    firsts = [[size, duration(run(f"list {size} --limit 1").seconds)] for size in range(32, 36)]
    header = ["threads", "`list 15`", "plain count", "ratio"]
    publish("listing", table(header, rows) + "\n" + table(["n", "`list N --limit 1`"], firsts))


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
            write_board(size, [], {square for square in squares if is_blocked(*square, size)})
            counted = run("count --board board")
            expect(counted.stdout, "0\n")
            times.append((counted.seconds, size))
        rows.append([name, duration(max(times)[0]), max(times)[1]])
    publish("hopeless", table(["blocked", "the slowest count", "its n"], rows))


SECTIONS = [row_sets, auto, listing, solving, exploring, hopeless]
