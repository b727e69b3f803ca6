"""How often `bench --against` cries wolf, and how often it misses a slowdown."""

import json
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from harness import PROGRAM, ROOT, publish, table

VERDICTS = ["slower", "equivalent", "inconclusive", "faster"]
CHUNK = "let subtotal = self.subtotal(chunk, &self.backend, work);"
EXTRA_WORK = "let end = start.elapsed().mul_f64(1.10); while start.elapsed() < end {}"


def slower_build() -> Path:
    """A build that stays busy for 10% longer on each chunk."""
    shutil.copytree(ROOT, "slower", ignore=shutil.ignore_patterns("target", ".git"))
    shutil.copytree(PROGRAM.parent, "slower/target/release")
    job = Path("slower/src/count/job.rs")
    before, after = job.read_text().split(CHUNK)
    job.write_text(before + CHUNK + EXTRA_WORK + after)
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd="slower", check=True)
    return Path("slower/target/release/queencount")


def trials(name: str, program: Path, count: int) -> list[object]:
    arguments = "bench 16 --threads 1 --budget 10s --fail-if-slower 5 --format json".split()
    command = [str(program), *arguments, "--against", f"'{PROGRAM}' {{n}} --threads 1"]
    runs = [subprocess.run(command, capture_output=True) for _ in range(count)]
    seen = Counter(json.loads(run.stdout)["verdict"] for run in runs)
    stopped = sum(run.returncode == 1 for run in runs)
    return [name, count, stopped, *(seen[verdict] for verdict in VERDICTS)]


def verdicts() -> None:
    rows = [trials("against itself", PROGRAM, 20)]
    rows.append(trials("with 10% more work", slower_build(), 20))
    publish("verdicts", table(["build", "trials", "stopped", *VERDICTS], rows))


SECTIONS = [verdicts]
