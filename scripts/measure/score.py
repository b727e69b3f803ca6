"""This machine's score, and how well it repeats."""

from harness import publish, record, run, table


def score() -> None:
    publish("score", run("bench --score --format markdown").stdout)
    scores = [record("bench --score") for _ in range(2)]
    rows = [[f"{it['one_thread']:.0f}", f"{it['all_threads']:.0f}"] for it in scores]
    publish("more_scores", table(["one thread", "all threads"], rows))


SECTIONS = [score]
