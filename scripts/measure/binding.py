"""The Python module, in turn with the program."""

import statistics
import subprocess
import sys
import time

from harness import ROOT, duration, expect, publish, published, run, table


def python() -> None:
    subprocess.run([sys.executable, "-m", "venv", "venv"], check=True)
    subprocess.run(["venv/bin/pip", "install", "--quiet", ROOT], check=True)
    command = ["venv/bin/python", "-c", "import queencount; print(queencount.count(20))"]
    program, module = [], []
    for _ in range(7):
        program.append(run("20").seconds)
        start = time.perf_counter()
        printed = subprocess.check_output(command)
        module.append(time.perf_counter() - start)
        expect(int(printed), published("A000170")[20])
    medians = [statistics.median(times) for times in (program, module)]
    row = [*map(duration, medians), f"{medians[0] / medians[1]:.2f}"]
    publish("python", table(["`queencount 20`", "`count(20)`", "ratio"], [row]))


SECTIONS = [python]
