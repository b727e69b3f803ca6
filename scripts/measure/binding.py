"""The Python module, in turn with the program."""

import statistics
import subprocess
import sys
import time

from harness import ROOT, duration, expect, publish, published, run, table


def one_call() -> None:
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
import concurrent.futures, sys, tempfile, time, dask, distributed, queencount
local = dict(host="127.0.0.1", dashboard_address="127.0.0.1:0", n_workers=2, threads_per_worker=1)
if "profiler" in sys.argv[1]:
    dask.config.set({"distributed.worker.profile.enabled": False})
is_dask = "Dask" in sys.argv[1]
pool = distributed.Client(**local) if is_dask else concurrent.futures.ProcessPoolExecutor(2)
with pool, tempfile.NamedTemporaryFile() as ledger:
    start, executor = time.perf_counter(), pool.get_executor() if is_dask else pool
    total = queencount.count(21, ledger=ledger.name, executor=executor)
    print(total, time.perf_counter() - start)
"""
WORKERS = ["`ProcessPoolExecutor`", "Dask", "Dask, its profiler off"]


def on_workers() -> None:
    times: dict[str, list[float]] = {name: [] for name in ["the program", *WORKERS]}
    for number in range(3):
        times["the program"].append(run(f"21 --threads 2 --ledger {number}").seconds)
        for name in WORKERS:
            command = ["venv/bin/python", "-c", SPREAD, name]
            total, seconds = subprocess.check_output(command).split()
            expect(int(total), published("A000170")[21])
            times[name].append(float(seconds))
    medians = {name: statistics.median(each) for name, each in times.items()}
    base = medians["the program"]
    rows = [[name, duration(median), f"{median / base:.2f}"] for name, median in medians.items()]
    publish("workers", table(["on", "time", "ratio"], rows))


def python() -> None:
    subprocess.run([sys.executable, "-m", "venv", "venv"], check=True)
    subprocess.run(["venv/bin/pip", "install", "--quiet", ROOT, "distributed"], check=True)
    one_call()
    on_workers()


SECTIONS = [python]
