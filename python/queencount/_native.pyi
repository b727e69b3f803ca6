from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from typing import Any, Protocol, SupportsIndex, TypeAlias, final

class Bar(Protocol):
    def update(self, n: int, /) -> object: ...

Board: TypeAlias = SupportsIndex | str | Iterable[str] | Iterable[Iterable[str | float]]
Squares: TypeAlias = str | Iterable[str]
Device: TypeAlias = str | int | Sequence[int]
Progress: TypeAlias = Callable[[float], object] | Bar

VERSION: str

def devices() -> list[dict[str, int | str | bool]]: ...
def squares(
    board: Board,
    *,
    place: Squares = ...,
    block: Squares = ...,
    rules: str = "queens",
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[list[int]]: ...
def solutions(
    board: Board,
    *,
    place: Squares = ...,
    block: Squares = ...,
    rules: str = "queens",
    distinct: bool = False,
    skip: int = ...,
    threads: int | None = None,
) -> Iterator[list[int]]: ...
def sample(
    board: Board,
    k: int,
    *,
    seed: int | None = None,
    place: Squares = ...,
    block: Squares = ...,
    rules: str = "queens",
    threads: int | None = None,
    progress: Progress | None = None,
) -> list[list[int]]: ...
def approx(
    board: Board,
    *,
    budget: float = 10.0,
    probes: int | None = None,
    seed: int | None = None,
    place: Squares = ...,
    block: Squares = ...,
    rules: str = "queens",
    threads: int | None = None,
    progress: Progress | None = None,
) -> dict[str, float | None]: ...
def solve(
    board: Board,
    *,
    place: Squares = ...,
    block: Squares = ...,
    rules: str = "queens",
    seed: int | None = None,
    threads: int | None = None,
) -> list[int] | None: ...
def check(rows: Sequence[int], *, rules: str = "queens") -> None: ...
def is_solution(rows: Sequence[int], *, rules: str = "queens") -> bool: ...
def grid(rows: Sequence[int], *, rules: str = "queens") -> str: ...
def report(progress: Progress | None, share: float) -> None: ...

@final
class Job:
    def __new__(
        cls,
        board: Board,
        *,
        place: Squares = ...,
        block: Squares = ...,
        rules: str = "queens",
        distinct: bool = False,
        fixed_by: str | None = None,
        engine: str = "auto",
        scheme: str | None = None,
        kernel: str = "auto",
        symmetry: bool = True,
        device: Device = "cpu",
    ) -> Job: ...
    def __getnewargs_ex__(self) -> tuple[tuple[int | str], dict[str, Any]]: ...
    @property
    def scheme(self) -> str: ...
    @property
    def chunks(self) -> range: ...
    def count_chunk(self, chunk: int, *, threads: int | None = ...) -> tuple[int, str]: ...
    def sum(self, subtotals: Iterable[Sequence[int | str]]) -> int: ...
    def _count(self, threads: int | None, progress: Progress | None) -> int: ...
    def _line(self, chunk: int, threads: int | None) -> str: ...

@final
class Run:
    def __new__(cls, path: str | PathLike[str], job: Job) -> Run: ...
    def scheme(self) -> str: ...
    def chunks(self) -> int: ...
    def missing(self) -> list[int]: ...
    def record(self, line: str) -> None: ...
    def complete(self, threads: int | None, progress: Progress | None) -> None: ...
    def count(self) -> int: ...
    def close(self) -> None: ...
