"""Counting, here or on the workers of an executor, with a ledger or without."""

import functools
import json
import os
import queue
import random
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from contextlib import ExitStack, closing
from typing import Any

from ._native import Job, Run

Progress = Callable[[float], object]


def count(
    board: int | str,
    *,
    place: Sequence[str] = (),
    block: Sequence[str] = (),
    rules: str = "queens",
    distinct: bool = False,
    fixed_by: str | None = None,
    scheme: str | None = None,
    device: str = "cpu",
    threads: int | None = None,
    progress: Progress | None = None,
    ledger: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    worker_threads: int | None = 1,
    in_flight: int = 1024,
) -> int:
    """The number of solutions.

    The board is n by n, or a grid of . Q and x with the top row first. `place` and `block` name
    squares, such as "b4". With `distinct`, turned and mirrored solutions count as one. `fixed_by`
    is "half-turn" or "quarter-turn". `device` is "cpu", "gpu", or numbers such as "0,1".
    `progress` is called now and then with the share that is done.

    A `ledger` records each finished chunk, and the same call resumes from it. An `executor` is
    given the chunks, at most `in_flight` at a time. Its workers count each on `device`, with
    `worker_threads` threads, or all of theirs for None.
    """
    if in_flight < 1:
        raise ValueError("give in_flight from 1 up")
    options: dict[str, Any] = {"place": place, "block": block, "rules": rules}
    options |= {"distinct": distinct, "fixed_by": fixed_by, "scheme": scheme}
    # The driver of an executor needs no device of its own.
    job = Job(board, **options, device=device if executor is None else "cpu")
    if ledger is None and executor is None:
        return job._count(threads, progress)
    with ExitStack() as stack:
        if ledger is None:
            ledger = os.path.join(stack.enter_context(tempfile.TemporaryDirectory()), "ledger")
        run = stack.enter_context(closing(Run(ledger, job)))
        chunks, missing = run.chunks(), run.missing()

        def report(share: float) -> None:
            if progress:
                progress(1 - (1 - share) * len(missing) / max(chunks, 1))

        if executor is None:
            run.complete(threads, report)
        else:
            options |= {"place": list(place), "block": list(block), "scheme": run.scheme()}
            plain_board = board if isinstance(board, str) else int(board)
            order = json.dumps(options | {"board": plain_board, "device": device})
            task = functools.partial(_count_chunk, order, worker_threads)
            _spread(run, missing, lambda chunk: executor.submit(task, chunk), in_flight, report)
            report(1)
        return run.count()


def _spread(
    run: Run,
    chunks: list[int],
    submit: Callable[[int], Future[str]],
    in_flight: int,
    report: Progress,
) -> None:
    """Records each chunk as it returns. An error cancels those that have not started."""
    # In a random order, the share done says how much time is left.
    waiting = random.Random(0).sample(chunks, len(chunks))
    returned: queue.SimpleQueue[Future[str]] = queue.SimpleQueue()
    flying: set[Future[str]] = set()
    try:
        while waiting or flying:
            if waiting and len(flying) < in_flight and returned.empty():
                flying.add(future := submit(waiting.pop()))
                future.add_done_callback(returned.put)
                continue
            flying.remove(future := returned.get())
            run.record(future.result())
            report(1 - (len(waiting) + len(flying)) / len(chunks))
    finally:
        for future in flying:
            if not future.cancel() and future.done() and future.exception() is None:
                run.record(future.result())


_building = threading.Lock()


@functools.lru_cache(maxsize=1)
def _job(order: str) -> Job:
    return Job(**json.loads(order))


def _count_chunk(order: str, threads: int | None, chunk: int) -> str:
    """Runs on a worker, which builds the job once."""
    with _building:
        job = _job(order)
    try:
        return job._line(chunk, threads)
    except RuntimeError:
        # Its device keeps the failure.
        _job.cache_clear()
        raise
