"""Regenerates the figures in results/. Run it on a quiet machine.

python3 scripts/measure                  every section, in one to three hours on two cores
python3 scripts/measure engines kills    only these
"""

import argparse
import os
import subprocess
import tempfile

import boards
import long_runs
import sequences
import speed
import verdicts
from harness import ROOT

SECTIONS = {
    section.__name__: section
    for module in (speed, boards, sequences, verdicts, long_runs)
    for section in module.SECTIONS
}

parser = argparse.ArgumentParser(description="Regenerates the figures in results/.")
parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; all by default")
names = parser.parse_args().sections or list(SECTIONS)
if unknown := set(names) - set(SECTIONS):
    parser.error(f"no such section: {', '.join(unknown)}; --help lists them")
subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
for name in names:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        SECTIONS[name]()
