"""Regenerates the figures in results/. Run it on a quiet machine.

python3 scripts/measure                  every section, in about an hour on two cores
python3 scripts/measure engines kills    only these

The sections `gains` and `core_hours` need a folder in the variable OLD, with a build of release
1.2.0 under the name of its commit, cee5125.
"""

import argparse
import os
import subprocess
import tempfile

import approximations
import binding
import boards
import gpu_model
import long_runs
import release
import score
import sequences
import speed
import verdicts
from harness import ROOT, publish, run

MODULES = [
    speed,
    score,
    binding,
    release,
    boards,
    sequences,
    approximations,
    verdicts,
    long_runs,
    gpu_model,
]
SECTIONS = {section.__name__: section for module in MODULES for section in module.SECTIONS}

parser = argparse.ArgumentParser(description="Regenerates the figures in results/.")
parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; all by default")
names = parser.parse_args().sections or list(SECTIONS)
if unknown := set(names) - set(SECTIONS):
    parser.error(f"no such section: {', '.join(unknown)}; --help lists them")
subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
publish("machine", run("bench 0 --budget 1ms").stdout.splitlines()[0] + "\n")
for name in names:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        SECTIONS[name]()
