"""What only the program does, by running the one that was installed with this module."""

import importlib.metadata
import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ._native import Job

if TYPE_CHECKING:
    from ._native import Board, Device, Squares


def program() -> str:
    files = importlib.metadata.files("queencount") or []
    paths = [str(file.locate()) for file in files if file.name in ("queencount", "queencount.exe")]
    if not paths or not os.path.exists(paths[0]):
        raise FileNotFoundError("the program is missing: install the wheel with pip")
    return paths[0]


def _lines(arguments: Sequence[str], given: str = "") -> Iterator[str]:
    """What it prints, as that comes. It is ended when its reader stops."""
    pipe = subprocess.PIPE
    command = [program(), *arguments]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8") as run:
        assert run.stdin and run.stdout and run.stderr
        try:
            run.stdin.write(given)
            run.stdin.close()
            yield from run.stdout
            message = run.stderr.read().split("error: ", 1)[-1].strip()
            if run.wait():
                raise (ValueError if run.returncode == 2 else RuntimeError)(message)
        finally:
            run.kill()


def estimate(
    board: "Board",
    *,
    budget: float = 30.0,
    seed: int | None = None,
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
) -> dict[str, Any]:
    """What `count` would cost, from `budget` seconds of samples.

    It is the dict that `queencount estimate --format json` prints, with `seconds` on this machine,
    `core_hours`, an interval for each, and the `estimated_count` as a string.
    """
    job = Job(board, place=place, block=block, rules=rules, symmetry=symmetry, fixed_by=fixed_by)
    (marked,), _ = job.__getnewargs_ex__()
    is_grid = isinstance(marked, str)
    numbers = ",".join(map(str, device)) if isinstance(device, (list, tuple, range)) else device
    flags: dict[str, object] = {"budget": f"{budget}s", "seed": seed, "threads": threads}
    flags |= {"rules": rules, "fixed-by": fixed_by, "engine": engine, "scheme": scheme}
    flags |= {"kernel": kernel, "device": numbers, "format": "json"}
    arguments = ["estimate", "--board=-" if is_grid else str(marked)]
    arguments += [f"--{name}={value}" for name, value in flags.items() if value is not None]
    arguments += ["--distinct"] * bool(distinct) + ["--no-symmetry"] * (not symmetry)
    return dict(json.loads("".join(_lines(arguments, str(marked) if is_grid else ""))))


def oeis(sequence: str, max_n: int) -> dict[int, int]:
    """Computes an OEIS sequence, such as "A002562", up to `max_n`: each term by its index."""
    lines = _lines(["oeis", f"--max-n={max_n}", "--", sequence])
    return {int(index): int(term) for index, term in map(str.split, lines)}


def trace(n: int, *, first: bool = False) -> Iterator[dict[str, Any]]:
    """The steps of the textbook search, lazily, each as `queencount trace --format json` prints it.

    With `first` it stops at the first solution.
    """
    for line in _lines(["trace", "--format=json", *["--first"] * bool(first), "--", str(n)]):
        yield json.loads(line)
