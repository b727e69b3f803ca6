"""Today's build in turn with release 1.0.0."""

from harness import duration, figure, in_turn, publish, record, run, table


def kernels() -> list[str]:
    best: str = record("0")["kernel"]
    return ["avx2", best] if best == "avx512" else [best]


def by_kernel() -> list[str]:
    return [heading for kernel in kernels() for heading in (kernel, "gain")]


def gains() -> None:
    rows = []
    for size, rounds in [
        (8, 51),
        (12, 51),
        (14, 31),
        (16, 15),
        (17, 9),
        (18, 7),
        (19, 15),
        (20, 5),
    ]:
        row: list[object] = [size, rounds]
        for kernel in kernels():
            job = f"{size} --kernel {kernel} --threads 2"
            old, new = in_turn([f"old {job}", job], rounds)
            row += [duration(new), f"{old / new:.2f}"]
        rows.append(row)
    publish("gains", table(["n", "rounds", *by_kernel()], rows))


def shares() -> None:
    """Whole counts are too slow, so each side counts three shards of its own scheme."""
    rows = []
    for size, count in [(21, 3), (22, 24), (24, 450), (25, 2400)]:
        row: list[object] = [size, f"1/{count // 3}"]
        for kernel in kernels():
            old = new = 0.0
            for shard in (1, 1 + count // 3, 1 + 2 * count // 3):
                job = f"{size} --kernel {kernel} --threads 2 --shard {shard}/{count}"
                job += f" --ledger {size}-{kernel}-{shard}"
                old += run(f"old {job}.old").seconds
                new += run(job).seconds
            row += [duration(new), figure(old / new)]
        rows.append(row)
    publish("shares", table(["n", "share", *by_kernel()], rows))


SECTIONS = [gains, shares]
