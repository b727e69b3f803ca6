"""The work of the GPU back end, from counters on any OpenCL device and machine code for an H100.

nvcc and nvdisasm must be on the path. PyPI has them as nvidia-cuda-nvcc and nvidia-cuda-nvdisasm.
"""

import json
import os
import re
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, publish, record, table

KERNELS = ["list_keys", "fill", "weigh"]
DEFINES = ["-DROUND=16", "-DMAX_TURNS=4194304u", "-DMAX_KEYS=4194304u", "-DSPARE_CELLS=70"]
Work = dict[str, float]


@dataclass
class Code:
    """One kernel's machine code. Each loop is counted whole, whichever branches it takes."""

    instructions: int
    loops: list[int]
    registers: int
    spilled_bytes: int


def output(*command: str, **options: str) -> str:
    done = subprocess.run(command, env=os.environ | options, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    return done.stdout + done.stderr


def compiled() -> dict[str, Code]:
    source = (ROOT / "src/split/gpu/join.cl").read_text()
    # CUDA declares a work-group's memory in other ways.
    source = re.sub(r",\s+__local uint4 \*room\) \{", ") {", source)
    source = re.sub(r"__local (uint total|uint next_task)", r"__shared__ \1", source)
    Path("join.cu").write_text((ROOT / "scripts/measure/cuda.h").read_text() + source)
    report = output("nvcc", "-arch=sm_90", "-cubin", *DEFINES, "-Xptxas", "-v", "join.cu")
    listing = output("nvdisasm", "-c", "join.cubin")
    codes = {}
    for name in KERNELS:
        text = listing.split(f"\n.text.{name}:")[1].split(".section")[0]
        count, labels, loops = 0, {}, []
        for line in text.splitlines():
            if label := re.match(r"(\.L_\w+):", line):
                labels[label[1]] = count
            count += bool(re.match(r"\s+/\*\w+\*/(?!\s+NOP)", line))
            if (branch := re.search(r"BRA.*\((\.L_\w+)\)", line)) and branch[1] in labels:
                loops.append(count - labels[branch[1]])
        facts = rf"properties for {name}\b.*?(\d+) bytes spill stores.*?Used (\d+) registers"
        [(spilled, registers)] = re.findall(facts, report, re.S)
        codes[name] = Code(count, sorted(loops), int(registers), int(spilled))
    return codes


def sampled(size: int, chunks: int, rows: int) -> list[Work]:
    test = "test --lib print_work -- --ignored --nocapture".split()
    command = ["cargo", test[0], "--manifest-path", str(ROOT / "Cargo.toml"), *test[1:]]
    printed = output(*command, GPU_WORK=f"{size} {chunks} {rows}")
    return [json.loads(line) for line in re.findall(r"^WORK (.*)", printed, re.M)]


def instructions(work: Work, codes: dict[str, Code]) -> list[float]:
    """A whole count's, if all chunks were like this one: to search, to list keys, and the rest."""
    fill, weigh = codes["fill"], codes["weigh"]
    amount = {name: work.get(name, 0) * work["chunks"] for name in COUNTERS}
    # A kernel has two copies of its search, and the one with direct places is the shorter.
    search = sum(
        amount[f"{way}{name}_rounds"] * codes[name].loops[place]
        for name in ("fill", "weigh")
        for way, place in (("direct_", -2), ("", -1))
    )
    listing = amount["listing_turns"] * codes["list_keys"].loops[-1]
    # Each of these is charged the longest of the other loops.
    steps = amount["cells"] + amount["links"] + amount["light_reads"]
    other_loop = max(loop for code in (fill, weigh) for loop in code.loops if loop < 200)
    return [search, listing, steps * other_loop + amount["groups"] * weigh.instructions]


ROUNDS = "fill_rounds weigh_rounds direct_fill_rounds direct_weigh_rounds".split()
COUNTERS = ROUNDS + "listing_turns cells links light_reads groups".split()


def total(works: list[Work], name: str) -> float:
    return sum(work.get(name, 0) for work in works)


def gpu_model() -> None:
    codes = compiled()
    header = ["kernel", "instructions", "longest loop", "registers", "bytes spilled"]
    kernels = [
        [name, code.instructions, code.loops[-1], code.registers, code.spilled_bytes]
        for name, code in codes.items()
    ]
    publish("gpu-kernels", table(header, kernels))

    rows = []
    for size, chunks in [(24, 20), (26, 20), (28, 40)]:
        works = sampled(size, chunks, 1)
        parts = [instructions(work, codes) for work in works]
        sums = [sum(part) for part in parts]
        mean, error = statistics.mean(sums), 2 * statistics.stdev(sums) / len(sums) ** 0.5
        searching = sum(part[0] for part in parts) / sum(sums)
        turns = 16 * sum(total(works, name) for name in ROUNDS)
        large = total(works, "guessed_nodes_in_large_launches") / total(works, "guessed_nodes")
        on_cpu = 3600 * record(f"estimate {size} --budget 10s --seed 1")["core_hours"]
        host = f"{total(works, 'host_seconds') / chunks * works[0]['chunks'] / on_cpu:.2%}"
        shares = [searching, total(works, "busy_turns") / turns, large]
        figures = [f"{mean:.1e} ± {error / mean:.0%}", *(f"{share:.1%}" for share in shares)]
        rows.append([size, chunks, *figures, host])
    header = ["n", "chunks", "instructions", "searching", "lanes at work", "large launches", "host"]
    publish("gpu-work", table(header, rows))


SECTIONS = [gpu_model]
