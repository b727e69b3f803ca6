import multiprocessing
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack

import dask
import pytest
from distributed import LocalCluster
from queencount import _count, count, devices, solutions


def records(path):
    """Each whole line's chunk and run."""
    text = path.read_text() if path.exists() else ""
    return re.findall(r"^chunk=(\d+) .* host=.* run=(\w+) .* crc=\w{8}$", text, re.M)


def test_a_ledger_resumes_under_its_own_scheme(tmp_path):
    path, shares = tmp_path / "ledger", []
    assert count(12, scheme="openings-1", ledger=path) == 14200
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:7]))
    assert count(12, ledger=path, progress=shares.append) == 14200
    assert len(records(path)) == 12 and shares[0] >= 0.5 and shares[-1] == 1
    with pytest.raises(ValueError, match="another job's ledger"):
        count(11, ledger=path)


def test_few_chunks_fly_and_a_failure_keeps_what_returned(tmp_path):
    class Failing(ThreadPoolExecutor):
        submitted = 0

        def submit(self, *task):
            assert self.submitted - len(records(tmp_path / "ledger")) < 2
            self.submitted += 1
            return super().submit(*task) if self.submitted != 6 else super().submit(divmod, 1, 0)

    with Failing(2) as pool:
        with pytest.raises(ZeroDivisionError):
            count(12, ledger=tmp_path / "ledger", executor=pool, in_flight=2)
    assert len(records(tmp_path / "ledger")) >= 4
    with ThreadPoolExecutor(2) as pool:
        assert count(12, ledger=tmp_path / "ledger", executor=pool) == 14200
        assert count(8, distinct=True, executor=pool, worker_threads=None) == 12


@pytest.mark.skipif(
    not devices() and "QUEENCOUNT_NEEDS_DEVICE" not in os.environ,
    reason="there is no OpenCL device",
)
def test_a_device_counts_here_and_on_workers():
    with ThreadPoolExecutor(2) as pool:
        assert (
            count(10, device="0")
            == count(10, device=0)
            == count(10, device=[0], executor=pool)
            == 724
        )


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_refuses_its_parents_driver():
    devices()
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        with pytest.raises(RuntimeError, match="spawn"):
            count(10, device="0", executor=pool)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_goes_on_with_a_job_that_its_parent_built():
    with ThreadPoolExecutor(1) as pool:
        assert count(9, executor=pool) == 352
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        assert count(9, executor=pool) == 352


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_list_goes_on_in_a_forked_child():
    expected, listed = list(solutions(10)), solutions(10)
    next(listed)
    if (child := os.fork()) == 0:
        signal.alarm(60)
        os._exit(list(listed) != expected[1:])
    assert os.waitpid(child, 0)[1] == 0 and list(listed) == expected[1:]


DRIVER = """
import sys, distributed, queencount
executor = distributed.Client(sys.argv[1]).get_executor()
options = dict(scheme="openings-1", ledger=sys.argv[2], executor=executor, in_flight=4)
print(queencount.count(14, block=["a1"], **options))
"""
# Each chunk lasts long enough for a kill to find the count unfinished.
SLOWED = """
import time, queencount._count as module
module._count_chunk = lambda *task, fast=module._count_chunk: time.sleep(0.2) or fast(*task)
"""


def test_a_dask_cluster_loses_a_worker_gains_one_and_outlives_its_driver(tmp_path):
    path = tmp_path / "ledger"

    def wait_until(test):
        deadline = time.monotonic() + 120
        while not test():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    with ExitStack() as stack:
        local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
        address = stack.enter_context(LocalCluster(n_workers=0, **local)).scheduler_address

        def start(*arguments):
            process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        def start_worker():
            flags = "--no-nanny --no-dashboard --nthreads 1 --host 127.0.0.1".split()
            flags += ["--dashboard-address", "127.0.0.1:0", "--local-directory", str(tmp_path)]
            return start("-m", "distributed.cli.dask_worker", address, *flags, "--preload", SLOWED)

        worker, driver = start_worker(), start("-c", DRIVER, address, path)
        wait_until(lambda: len(records(path)) >= 2)
        worker.kill()
        start_worker()
        wait_until(lambda: len({run for _, run in records(path)}) == 2)
        driver.kill()
        driver.wait()
        kept = records(path)
        assert len(kept) < 13

        total = start("-c", DRIVER, address, path).communicate(timeout=120)[0]
        assert int(total) == count(14, block=["a1"])
        assert records(path)[: len(kept)] == kept
        assert sorted(int(chunk) for chunk, _ in records(path)) == list(range(13))


def test_a_chunk_whose_workers_die_is_submitted_again_up_to_a_limit(tmp_path, monkeypatch):
    def or_die(deaths, task, chunk, attempt):
        if chunk == 1 and attempt < deaths:
            (tmp_path / f"died {deaths} {attempt}").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return task(chunk, attempt)

    class Deadly:
        def __init__(self, deaths):
            self.submit = lambda *task: executor.submit(or_die, deaths, *task)

    monkeypatch.setattr(_count, "RESUBMISSIONS", 1)
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster,
        cluster.get_client() as client,
    ):
        executor = client.get_executor()
        assert count(8, executor=Deadly(1), in_flight=1) == 92
        with pytest.raises(RuntimeError, match="under chunk 1, which was submitted 2 times"):
            count(8, executor=Deadly(9), in_flight=1)
    assert len(list(tmp_path.glob("died *"))) == 3


def test_a_ledger_that_cannot_be_opened_raises_an_os_error(tmp_path):
    path = tmp_path / "missing" / "ledger"
    with pytest.raises(FileNotFoundError) as raised:
        count(8, ledger=path)
    assert (raised.value.filename, raised.value.errno) == (str(path), 2)
