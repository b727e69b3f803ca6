"""Timing the program, and putting tables into results/."""

import json
import os
import re
import statistics
import subprocess
import time
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
RESULTS = ROOT / "results"
PROGRAM = ROOT / "target/release/queencount"
RELEASES = {"1.2.0": "cee5125"}


@dataclass
class Run:
    stdout: str
    seconds: float
    megabytes: int


def run(arguments: str, output: str | None = None) -> Run:
    """Runs queencount, which must succeed. `output` names a file for what it prints.

    A first word such as `1.2.0` runs that release, from the folder that the variable OLD names.
    """
    words = arguments.split()
    program = Path(os.environ["OLD"], RELEASES[words.pop(0)]) if words[0] in RELEASES else PROGRAM
    command = [str(program), *words]
    with open(output, "w") if output else nullcontext(subprocess.PIPE) as stdout:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=stdout, text=True)
    printed = process.stdout.read() if process.stdout else ""
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise SystemExit(f"queencount {arguments} failed")
    return Run(printed, time.perf_counter() - start, round(usage.ru_maxrss * 1024 / 1e6))


def record(arguments: str) -> Any:
    return json.loads(run(f"{arguments} --format json").stdout)


def in_turn(commands: Sequence[str], rounds: int) -> list[float]:
    """Each command's median seconds. Odd rounds run backward; `{round}` is the round's number."""
    times: dict[str, list[float]] = {command: [] for command in commands}
    for number in range(rounds):
        for command in commands[:: -1 if number % 2 else 1]:
            times[command].append(run(command.format(round=number), os.devnull).seconds)
    return [statistics.median(times[command]) for command in commands]


def published(sequence: str) -> dict[int, int]:
    text = (ROOT / f"src/bin/queencount/oeis/published/b{sequence[1:]}.txt").read_text()
    return {int(index): int(term) for index, term in re.findall(r"^(\d+) (\d+)", text, re.M)}


def expect(found: object, expected: object) -> None:
    if found != expected:
        raise SystemExit(f"a wrong result: {found}, not {expected}")


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def duration(seconds: float) -> str:
    return f"{figure(seconds)} s" if seconds >= 1 else f"{figure(seconds * 1000)} ms"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] + ["---:"] * (len(header) - 1), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def publish(name: str, text: str) -> None:
    """Replaces what stands between `<!-- name -->` and `<!-- end -->` in results/."""
    block = f"<!-- {name} -->\n{text}<!-- end -->"
    pattern = re.compile(f"<!-- {name} -->.*?<!-- end -->", re.S)
    [page] = [page for page in RESULTS.glob("*.md") if pattern.search(page.read_text())]
    page.write_text(pattern.sub(lambda _: block, page.read_text()))
    print(block, flush=True)
