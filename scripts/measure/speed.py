"""The empty board: engines, kernels and threads."""

import subprocess

from harness import RESULTS, ROOT, duration, in_turn, publish, record, run, table


def bench(arguments: str) -> str:
    """The table that `bench` prints, without the heading that names the machine."""
    *_, shared, rows = run(f"bench {arguments} --format markdown").stdout.split("\n\n")
    return f"{shared.capitalize() if shared.startswith('with') else shared}:\n\n{rows}"


def engines() -> None:
    publish("engines", bench("12..18 --engine split,backtrack --budget 2s --plot plot.svg"))
    with open("plot.svg") as plot:
        (RESULTS / "engines.svg").write_text(plot.read())


def ladder() -> None:
    publish("ladder", bench("--ladder"))


def kernels() -> None:
    best = record("0")["kernel"]
    names = ",".join(
        {"avx512": ["portable", "avx2"], "portable": []}.get(best, ["portable"]) + [best]
    )
    split = bench(f"18 --engine split --kernel {names} --threads 1 --budget 5s")
    backtrack = bench(f"16 --engine backtrack --kernel {names} --threads 1 --budget 3s")
    publish("kernels", f"{split}\n{backtrack}")


def threads() -> None:
    rows = []
    jobs = ["19", "20", "21 --shard 1/12", "22 --shard 1/40", "17 --engine backtrack"]
    for number, job in enumerate(jobs):
        both = [f"{job} --threads {count}" for count in (1, 2)]
        if "shard" in job:
            both = [f"{each} --ledger {number}-{side}-{{round}}" for side, each in enumerate(both)]
        one, two = in_turn(both, 3)
        rows.append([f"`{job}`", duration(one), duration(two), f"{one / two:.2f}"])
    publish("threads", table(["count", "1 thread", "2 threads", "ratio"], rows))


def scaling() -> None:
    text = table(["n", "chunks timed", "1 core", "64 cores", "256 cores"], [])
    for arguments in [["20"], ["22", "16"]]:
        command = ["cargo", "bench", "--quiet", "--bench", "scaling", "--", *arguments]
        text += subprocess.check_output(command, cwd=ROOT, text=True)
    publish("scaling", text)


SECTIONS = [engines, ladder, kernels, threads, scaling]
