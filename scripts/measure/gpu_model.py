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

from harness import ROOT, publish, table

KERNELS = ["list_keys", "fill", "weigh"]
DEFINES = ["-DROUND=16", "-DMAX_TURNS=4194304u", "-DMAX_KEYS=4194304u", "-DSPARE_CELLS=70"]
# An H100's integer instructions in an hour.
HOURLY = 3600 * 1.7e13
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


def sampled(scheme: str, size: int, chunks: int) -> list[Work]:
    test = "test --lib print_work -- --ignored --nocapture".split()
    command = ["cargo", test[0], "--manifest-path", str(ROOT / "Cargo.toml"), *test[1:]]
    printed = output(*command, GPU_WORK=f"{scheme} {size} {chunks}")
    return [json.loads(line) for line in re.findall(r"^WORK (.*)", printed, re.M)]


def instructions(work: Work, codes: dict[str, Code]) -> list[float]:
    """Those of the chunks that one stands for: to search, to list keys, and the rest."""
    fill, weigh = codes["fill"], codes["weigh"]
    amount = {name: work.get(name, 0) for name in COUNTERS}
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
    jobs = [
        ("stars-1", 24, 40),
        ("stars-1", 28, 100),
        ("necklaces-1", 28, 100),
        ("stars-1", 29, 20),
    ]
    for scheme, size, chunks in jobs:
        works = sampled(scheme, size, chunks)
        sums = [sum(instructions(work, codes)) for work in works]
        whole, error = sum(sums), 2 * statistics.stdev(sums) * len(sums) ** 0.5
        turns = 16 * sum(total(works, name) for name in ROUNDS)
        nodes = total(works, "guessed_nodes")
        busy = total(works, "busy_turns") / turns
        large = total(works, "guessed_nodes_in_large_launches") / nodes
        warps = total(works, "guessed_nodes_by_warps") / nodes
        cost = [f"{whole:.1e} ± {error / whole:.0%}", f"{whole / HOURLY:.3g}"]
        host = f"{total(works, 'host_seconds') / 3600:.2g}"
        rows.append([scheme, size, *cost, f"{busy:.0%}", f"{warps:.0f}", f"{large:.0%}", host])
    header = ["scheme", "n", "instructions", "hours", "items at work", "warps", "large launches"]
    publish("gpu-work", table([*header, "host, core-hours"], rows))


SECTIONS = [gpu_model]
