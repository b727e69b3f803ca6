"""Today's build in turn with release 1.0.0."""

from harness import duration, figure, in_turn, publish, record, run, table


def kernels() -> list[str]:
    best: str = record("0")["kernel"]
    return ["avx2", best] if best == "avx512" else [best]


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
        (20, 3),
    ]:
        row: list[object] = [size, rounds]
        for kernel in kernels():
            job = f"{size} --kernel {kernel} --threads 2"
            old, new = in_turn([f"old {job}", job], rounds)
            row += [duration(new), f"{old / new:.2f}"]
        rows.append(row)
    header = [name for kernel in kernels() for name in (kernel, "gain")]
    publish("gains", table(["n", "rounds", *header], rows))


def shares() -> None:
    """Whole counts are too slow, so each side counts three shards of its own scheme."""
    rows = []
    for size, count in [(21, 3), (22, 24), (24, 450), (25, 2400)]:
        old = new = 0.0
        for shard in (1, 1 + count // 3, 1 + 2 * count // 3):
            job = f"{size} --threads 2 --shard {shard}/{count} --ledger {size}-{shard}"
            old += run(f"old {job}.old").seconds
            new += run(job).seconds
        row = [duration(old), duration(new), figure(old / new)]
        rows.append([size, f"1/{count // 3}", *row])
    publish("shares", table(["n", "share", "release 1.0.0", "today", "gain"], rows))


SECTIONS = [gains, shares]
