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


SPREAD = """
import sys, tempfile, time, distributed, queencount
local = dict(host="127.0.0.1", dashboard_address="127.0.0.1:0", n_workers=2, threads_per_worker=1)
with distributed.Client(**local) as client, tempfile.NamedTemporaryFile() as ledger:
    start = time.perf_counter()
    total = queencount.count(21, ledger=ledger.name, executor=client.get_executor())
    print(total, time.perf_counter() - start)
"""


def dask() -> None:
    subprocess.run([sys.executable, "-m", "venv", "venv"], check=True)
    subprocess.run(["venv/bin/pip", "install", "--quiet", ROOT, "distributed"], check=True)
    program, workers = [], []
    for number in range(3):
        program.append(run(f"21 --threads 2 --ledger {number}").seconds)
        total, seconds = subprocess.check_output(["venv/bin/python", "-c", SPREAD]).split()
        expect(int(total), published("A000170")[21])
        workers.append(float(seconds))
    medians = [statistics.median(times) for times in (program, workers)]
    row = [*map(duration, medians), f"{medians[1] / medians[0]:.2f}"]
    publish("dask", table(["the program", "two Dask workers", "ratio"], [row]))


SECTIONS = [python, dask]
