from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from typing import final

VERSION: str

def devices() -> list[dict[str, int | str | bool]]: ...
def squares(
    board: int | str,
    *,
    place: Sequence[str] = ...,
    block: Sequence[str] = ...,
    rules: str = "queens",
    threads: int | None = None,
    progress: Callable[[float], object] | None = None,
) -> list[list[int]]: ...
def solutions(
    board: int | str,
    *,
    place: Sequence[str] = ...,
    block: Sequence[str] = ...,
    rules: str = "queens",
    skip: int = ...,
    threads: int | None = None,
) -> Iterator[list[int]]: ...
def sample(
    board: int | str,
    k: int,
    *,
    seed: int,
    place: Sequence[str] = ...,
    block: Sequence[str] = ...,
    rules: str = "queens",
    threads: int | None = None,
    progress: Callable[[float], object] | None = None,
) -> list[list[int]]: ...
def approx(
    board: int | str,
    *,
    budget: float = 10.0,
    probes: int | None = None,
    seed: int | None = None,
    place: Sequence[str] = ...,
    block: Sequence[str] = ...,
    rules: str = "queens",
    threads: int | None = None,
    progress: Callable[[float], object] | None = None,
) -> dict[str, float | None]: ...
def solve(
    board: int | str,
    *,
    place: Sequence[str] = ...,
    block: Sequence[str] = ...,
    rules: str = "queens",
    seed: int | None = None,
    threads: int | None = None,
) -> list[int] | None: ...
def check(rows: Sequence[int], *, rules: str = "queens") -> None: ...
def is_solution(rows: Sequence[int], *, rules: str = "queens") -> bool: ...

@final
class Job:
    def __new__(
        cls,
        board: int | str,
        *,
        place: Sequence[str] = ...,
        block: Sequence[str] = ...,
        rules: str = "queens",
        distinct: bool = False,
        fixed_by: str | None = None,
        scheme: str | None = None,
        device: str = "cpu",
    ) -> Job: ...
    @property
    def scheme(self) -> str: ...
    @property
    def chunks(self) -> range: ...
    def count_chunk(self, chunk: int, *, threads: int | None = ...) -> tuple[int, str]: ...
    def sum(self, subtotals: Iterable[Sequence[int | str]]) -> int: ...
    def _count(self, threads: int | None, progress: Callable[[float], object] | None) -> int: ...
    def _line(self, chunk: int, threads: int | None) -> str: ...

@final
class Run:
    def __new__(cls, path: str | PathLike[str], job: Job) -> Run: ...
    def scheme(self) -> str: ...
    def chunks(self) -> int: ...
    def missing(self) -> list[int]: ...
    def record(self, line: str) -> None: ...
    def complete(self, threads: int | None, progress: Callable[[float], object] | None) -> None: ...
    def count(self) -> int: ...
    def close(self) -> None: ...
