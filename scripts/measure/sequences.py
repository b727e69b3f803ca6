"""The OEIS sequences."""

import subprocess
import time

from harness import PROGRAM, duration, expect, in_turn, publish, published, run, table


def distinct() -> None:
    rows = []
    for size, rounds in [(18, 31), (19, 15), (20, 9)]:
        total, classes = in_turn([f"{size}", f"{size} --distinct"], rounds)
        rows.append([size, rounds, duration(total), duration(classes), f"{classes / total:.3f}"])
    publish("distinct", table(["n", "rounds", "total", "`--distinct`", "ratio"], rows))


def first_queen() -> None:
    commands = ["18", "oeis A059963 --max-n 17", "oeis A059963 --max-n 18"]
    total, before, through = in_turn(commands, 1)
    row = [duration(through - before), duration(total), f"{(through - before) / total:.1f}"]
    publish("first_queen", table(["row 18", "total", "ratio"], [row]))


def symmetric() -> None:
    rows = []
    for sequence in ("A032522", "A033148"):
        command = ["timeout", "60", str(PROGRAM), "oeis", sequence, "--max-n", "64"]
        start, terms = time.perf_counter(), []
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            for line in process.stdout or []:
                size, term = map(int, line.split())
                expect(term, published(sequence).get(size, term))
                terms.append([sequence, size, term, duration(time.perf_counter() - start)])
        rows.append([row for row in terms if row[2]][-1])
    publish("symmetric", table(["sequence", "largest n", "its term", "time to reach it"], rows))


def verified() -> None:
    checked = run("verify")
    publish("verified", f"```text\n{checked.stdout}```\n\nThat took {duration(checked.seconds)}.\n")


SECTIONS = [distinct, first_queen, symmetric, verified]
