"""Counting, here or on the workers of an executor, with a ledger or without."""

import functools
import json
import os
import queue
import random
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any

from ._native import Job, Run, report

if TYPE_CHECKING:
    from ._native import Board, Device, Progress, Squares

# How often a chunk is submitted again after Dask has given it up, because its workers kept dying.
RESUBMISSIONS = 5


def count(
    board: "Board",
    *,
    place: "Squares" = (),
    block: "Squares" = (),
    rules: str = "queens",
    distinct: bool = False,
    fixed_by: str | None = None,
    engine: str = "auto",
    scheme: str | None = None,
    kernel: str = "auto",
    symmetry: bool = True,
    device: "Device" = "cpu",
    threads: int | None = None,
    progress: "Progress | None" = None,
    ledger: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    worker_threads: int | None = 1,
    in_flight: int = 1024,
) -> int:
    """The number of solutions.

    The board is n by n, or a grid of . Q and x with the top row first: one string, a list of rows
    or an array. `place` and `block` name squares, such as "b4" or ["b4", "d5"]. With `distinct`,
    turned and mirrored solutions count as one. `fixed_by` is "half-turn" or "quarter-turn".
    `progress` is a tqdm bar, or a function that is called now and then with the share that is done.

    These change only the speed: `engine` ("split" or "backtrack"), `scheme`, `kernel` (such as
    "portable" or "avx2"), `symmetry`, `threads`, and `device` ("cpu", "gpu", or numbers such as 0).

    A `ledger` records each finished chunk, and the same call resumes from it. An `executor` is
    given the chunks, at most `in_flight` at a time. Its workers count each on `device`, with
    `worker_threads` threads, or all of theirs for None.
    """
    if in_flight < 1:
        raise ValueError("give in_flight from 1 up")
    options: dict[str, Any] = {"place": place, "block": block, "rules": rules}
    options |= {"distinct": distinct, "fixed_by": fixed_by, "symmetry": symmetry}
    options |= {"engine": engine, "scheme": scheme}
    # The driver of an executor needs no such kernel or device of its own.
    machine: dict[str, Any] = {"kernel": kernel, "device": device}
    job = Job(board, **options, **(machine if executor is None else {}))
    if ledger is None and executor is None:
        return job._count(threads, progress)
    with ExitStack() as stack:
        if ledger is None:
            ledger = os.path.join(stack.enter_context(tempfile.TemporaryDirectory()), "ledger")
        run = stack.enter_context(closing(Run(ledger, job)))
        chunks, missing = run.chunks(), run.missing()

        def tell(share: float) -> None:
            report(progress, 1 - (1 - share) * len(missing) / max(chunks, 1))

        if executor is None:
            run.complete(threads, tell)
        else:
            (marked,), keywords = job.__getnewargs_ex__()
            keywords |= machine | {"board": marked, "scheme": run.scheme()}
            task = functools.partial(
                _count_chunk, json.dumps(keywords, default=int), worker_threads
            )
            _spread(run, missing, functools.partial(executor.submit, task), in_flight, tell)
            tell(1)
        return run.count()


def _spread(
    run: Run,
    chunks: list[int],
    submit: Callable[[int, int], Future[str]],
    in_flight: int,
    tell: Callable[[float], None],
) -> None:
    """Records each chunk as it returns. An error cancels those that have not started."""
    # In a random order, the share done says how much time is left.
    waiting = [(chunk, 0) for chunk in random.Random(0).sample(chunks, len(chunks))]
    returned: queue.SimpleQueue[Future[str]] = queue.SimpleQueue()
    flying: dict[Future[str], tuple[int, int]] = {}
    try:
        while waiting or flying:
            if waiting and len(flying) < in_flight and returned.empty():
                chunk, attempt = waiting.pop()
                flying[future := submit(chunk, attempt)] = chunk, attempt
                future.add_done_callback(returned.put)
                continue
            chunk, attempt = flying.pop(future := returned.get())
            # By its name, so that Dask need not be installed.
            if type(error := future.exception()).__name__ != "KilledWorker":
                run.record(future.result())
            elif attempt < RESUBMISSIONS:
                waiting.append((chunk, attempt + 1))
            else:
                raise RuntimeError(
                    f"workers kept dying under chunk {chunk}, which was submitted {attempt + 1} "
                    "times: check their memory, and resume from a ledger"
                ) from error
            tell(1 - (len(waiting) + len(flying)) / len(chunks))
    finally:
        for future in flying:
            if not future.cancel() and future.done() and future.exception() is None:
                run.record(future.result())


_building = threading.Lock()


@functools.lru_cache(maxsize=1)
def _job(order: str) -> Job:
    return Job(**json.loads(order))


def _count_chunk(order: str, threads: int | None, chunk: int, _attempt: int) -> str:
    """Runs on a worker, which builds the job once. To Dask, each attempt must be a new call."""
    with _building:
        job = _job(order)
    try:
        return job._line(chunk, threads)
    except RuntimeError:
        # Its device keeps the failure.
        _job.cache_clear()
        raise
