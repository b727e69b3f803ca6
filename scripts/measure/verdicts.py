"""How often the gate cries wolf, and how often it misses a slowdown."""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import PROGRAM, publish, table

VERDICTS = ["slower", "equivalent", "inconclusive", "faster"]

# It does so many steps of work, and then prints Q(8).
SOLVER = """
#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    volatile unsigned long state = 1;
    for (long step = atol(words[count - 1]); step > 0; step--) state = state * 3 + 1;
    puts("92");
}
"""
STEPS = 20_000_000

NEIGHBOR = """
import random, time
while True:
    end = time.time() + random.expovariate(20)
    while time.time() < end: pass
    time.sleep(random.expovariate(20))
"""


@contextmanager
def neighbors(count: int) -> Iterator[None]:
    """Processes that are busy half of the time, in bursts of about 50 ms."""
    running = [subprocess.Popen([sys.executable, "-c", NEIGHBOR]) for _ in range(count)]
    try:
        yield
    finally:
        for process in running:
            process.kill()


def trials(name: str, percent: int, count: int) -> list[object]:
    arguments = "bench 8 --budget 2s --fail-if-slower 5 --format json".split()
    subject = f"./solver {STEPS * (100 + percent) // 100}"
    command = [str(PROGRAM), *arguments, "--subject", subject, "--against", f"./solver {STEPS}"]
    runs = [subprocess.run(command, capture_output=True) for _ in range(count)]
    seen = Counter(json.loads(run.stdout)["verdict"] for run in runs)
    failed = sum(run.returncode == 1 for run in runs)
    return [name, f"{percent}%", count, failed, *(seen[verdict] for verdict in VERDICTS)]


def verdicts() -> None:
    Path("solver.c").write_text(SOLVER)
    subprocess.run(["cc", "-O2", "solver.c", "-o", "solver"], check=True)
    with neighbors(3):
        rows = [trials("noisy", 0, 30), trials("noisy", 15, 20)]
    publish("verdicts", table(["machine", "more work", "trials", "failed", *VERDICTS], rows))


SECTIONS = [verdicts]
