"""Large counts, ledgers, shards and estimates."""

import json
import random
import re
import statistics
import subprocess
import time
import zlib
from pathlib import Path

from harness import (
    PROGRAM,
    duration,
    expect,
    figure,
    in_turn,
    publish,
    published,
    record,
    run,
    table,
)


def shard_loads(ledger: str, count: int) -> list[float]:
    """Deals a ledger's chunk times by the rule in docs/long-runs.md."""
    loads = [0.0] * count
    for chunk, seconds in re.findall(r"chunk=(\d+) .* seconds=(\S+)", Path(ledger).read_text()):
        turn = count * (int(chunk) // count * 0x9E3779B97F4A7C15 % 2**64) >> 64
        loads[(int(chunk) + turn) % count] += float(seconds)
    return loads


def large() -> None:
    """The large counts are slow, so one run of each serves two tables."""
    counts, balance = [], []
    for size in range(19, 24):
        counted = run(f"{size} --classes --ledger {size}.ledger --format json")
        terms = [int(json.loads(counted.stdout)[key]) for key in ("total", "distinct")]
        expect(terms, [published(sequence)[size] for sequence in ("A000170", "A002562")])
        counts.append([size, *terms, duration(counted.seconds), f"{counted.megabytes} MB"])
        if size >= 21:
            chunks = record(f"estimate {size} --budget 1ms")["chunks"]
            loads = [shard_loads(f"{size}.ledger", count) for count in (16, 64)]
            ratios = [f"{max(load) / statistics.mean(load):.2f}" for load in loads]
            balance.append([size, f"{chunks:,}", *ratios])
    publish("large", table(["n", "solutions", "distinct", "time", "memory"], counts))
    publish("balance", table(["n", "chunks", "16 shards", "64 shards"], balance))


def shards() -> None:
    names = [f"part-{shard}-{{round}}" for shard in range(1, 65)]
    commands = [f"21 --shard {shard}/64 --ledger {name}" for shard, name in enumerate(names, 1)]
    whole, *times = in_turn(["21", *commands], 5)
    expect(int(run(f"merge {' '.join(names)}".format(round=0)).stdout), published("A000170")[21])
    ratios = [max(times) / statistics.mean(times), sum(times) / whole]
    row = [duration(statistics.mean(times)), *(f"{ratio:.2f}" for ratio in ratios)]
    publish("shards", table(["mean shard", "slowest / mean", "sum / unsharded"], [row]))


def estimates() -> None:
    rows = []
    for size, budget, rounds in [(20, "1s", 9), (21, "5s", 3), (22, "10s", 1)]:
        pairs = [
            (record(f"estimate {size} --budget {budget}")["seconds"], run(f"{size}").seconds)
            for _ in range(rounds)
        ]
        estimated, real = map(statistics.median, zip(*pairs, strict=True))
        times = [duration(estimated), duration(real)]
        rows.append([size, budget, rounds, *times, f"{estimated / real:.2f}"])
    publish("estimates", table(["n", "budget", "rounds", "estimated", "real", "ratio"], rows))


def ledger_cost() -> None:
    medians = in_turn(["20", "20 --ledger {round}"], 15)
    row = [*map(duration, medians), f"{medians[1] / medians[0]:.3f}"]
    publish("ledger_cost", table(["without", "with", "ratio"], [row]))


def kills() -> None:
    moment, killed, totals = random.Random(1), 0, 0
    while killed < 200:
        command = [str(PROGRAM), "18", "--ledger", str(totals)]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as process:
            time.sleep(moment.uniform(0, 0.12))
            process.kill()
            printed = process.communicate()[0]
        killed += process.returncode < 0
        if printed or killed == 200:
            expect(int(printed or run(f"18 --ledger {totals}").stdout), published("A000170")[18])
            totals += 1
    publish("kills", f"{killed} kills, over {totals} counts of n = 18: every total was right.\n")


def ledger_size() -> None:
    """No real ledger is that large, so this one has made-up values of a realistic length."""
    rows = []
    for size in (28, 29, 30):
        chunks = record(f"estimate {size} --budget 1ms")["chunks"]
        job = f"n={size} board=empty distinct=false engine=split symmetry=true"
        job += f" scheme=row-sets-1 chunks={chunks}"
        header = f"queencount-ledger version=1 {job} shard=1/1"
        with open("ledger", "w") as ledger:
            print(f"{header} crc={zlib.crc32(header.encode()):08x}", file=ledger)
            for chunk in range(chunks):
                line = f"chunk={chunk} thirds={3 * 10**15} half=0 quarter=0 seconds=1000.000000"
                line += " kernel=avx512 program=1.0.0"
                print(f"{line} crc={zlib.crc32((job + line).encode()):08x}", file=ledger)
        merged, megabytes = run("merge ledger"), Path("ledger").stat().st_size / 1e6
        expect(int(merged.stdout), chunks * 10**15)
        each = f"{merged.seconds / chunks * 1e6:.1f} µs"
        rows.append([size, f"{chunks:,}", f"{megabytes:.0f} MB", duration(merged.seconds), each])
    publish("ledger_size", table(["n", "chunks", "ledger", "`merge`", "a chunk"], rows))


def coverage() -> None:
    rows = []
    for size in range(19, 25):
        held, seeds = 0, range(100 * size, 100 * size + 30)
        for seed in seeds:
            interval = record(f"estimate {size} --budget 400ms --seed {seed}")[
                "estimated_count_interval"
            ]
            held += bool(interval) and int(interval[0]) <= published("A000170")[size] <= int(
                interval[1]
            )
        rows.append([size, held, len(seeds)])
    held, trials = (sum(row[column] for row in rows) for column in (1, 2))
    summary = ["all", f"{held} ({held / trials:.0%})", trials]
    publish("coverage", table(["n", "held", "trials"], [*rows, summary]))


def core_hours() -> None:
    rows = []
    for size in range(24, 31):
        estimate = record(f"estimate {size} --budget {10 if size < 27 else 25}s --seed 1")
        interval = " to ".join(map(figure, estimate["core_hours_interval"] or []))
        memory = f"{estimate['peak_memory_bytes'] / 1e6:.0f} MB"
        rows.append([size, figure(estimate["core_hours"]), interval, estimate["samples"], memory])
    publish(
        "core_hours",
        table(["n", "estimated core-hours", "95% interval", "samples", "memory"], rows),
    )


SECTIONS = [large, shards, estimates, ledger_cost, kills, ledger_size, coverage, core_hours]
