"""How often the gate cries wolf, and how often it misses a slowdown."""

import json
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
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

# So many trials run at once, and are each other's noise.
AT_ONCE = 4


def trials(name: str, percent: int, count: int) -> list[object]:
    arguments = "bench 8 --budget 2s --fail-if-slower 5 --format json".split()
    subject = f"./solver {STEPS * (100 + percent) // 100}"
    command = [str(PROGRAM), *arguments, "--subject", subject, "--against", f"./solver {STEPS}"]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        runs = list(pool.map(lambda _: subprocess.run(command, capture_output=True), range(count)))
    seen = Counter(json.loads(run.stdout)["verdict"] for run in runs)
    failed = sum(run.returncode == 1 for run in runs)
    return [name, f"{percent}%", count, failed, *(seen[verdict] for verdict in VERDICTS)]


def verdicts() -> None:
    Path("solver.c").write_text(SOLVER)
    subprocess.run(["cc", "-O2", "solver.c", "-o", "solver"], check=True)
    rows = [trials("noisy", 0, 30), trials("noisy", 15, 20)]
    publish("verdicts", table(["machine", "more work", "trials", "failed", *VERDICTS], rows))


SECTIONS = [verdicts]
