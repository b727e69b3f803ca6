"""Approximate counts, and how often their intervals hold."""

import random

from boards import write_board
from harness import figure, publish, published, record, table

REPORTED = {28: 2564269152506723832, 29: 28898919943828158328}


def approximations() -> None:
    rows = []
    for size in [28, 29, 30, 31, 32, 36, 40, 48, 64]:
        budget = 30 if size == 29 else 10
        found = record(f"approx {size} --budget {budget}s --seed 1")
        estimate, high = float(found["estimate"]), float(found["high"])
        row = [size, f"{estimate:.4e}", f"± {100 * (high / estimate - 1):.2g}%", f"{budget} s"]
        reported = REPORTED.get(size)
        rows.append(row + ([reported, f"{estimate / reported - 1:+.3%}"] if reported else ["", ""]))
    header = ["n", "estimate", "95% interval", "budget", "reported", "difference"]
    publish("approximations", table(header, rows))


def coverage() -> None:
    choice = random.Random(1)
    cases = [
        ("empty, n = 27", "27", published("A000170")[27]),
        ("superqueens, n = 26", "26 --rules superqueens", published("A051223")[26]),
        ("torus, n = 23", "23 --rules torus", published("A051906")[23]),
    ]
    for size, percent in [(22, 60), (26, 66), (32, 73)]:
        squares = [(x, y) for x in range(size) for y in range(size)]
        write_board(size, set(choice.sample(squares, size * size * percent // 100)), f"{size}")
        cases.append((f"{percent}% blocked, n = {size}", f"--board {size}", 0))
    white = choice.sample(range(0, 22, 2), 7) + choice.sample(range(1, 22, 2), 7)
    blocked = {(x, y) for x in range(22) for y in range(22) if (x + y) % 2 == (y in white)}
    write_board(22, blocked, "rows")
    cases.append(("a row set of class 7, n = 22", "--board rows", 0))
    rows = []
    for name, job, known in cases:
        probes = 200 if known > 10**12 else 1500
        count = known or int(record(f"count {job}")["count"])
        runs = [record(f"approx {job} --probes {probes} --seed {seed}") for seed in range(100)]
        given = [run for run in runs if run["low"]]
        held = sum(float(run["low"]) <= count <= float(run["high"]) for run in given)
        successes = sum(run["successes"] for run in runs) / probes
        rows.append([name, count, probes, f"{figure(successes)}%", len(given), held])
    publish(
        "coverage", table(["board", "count", "probes", "successful", "intervals", "held"], rows)
    )


SECTIONS = [approximations, coverage]
