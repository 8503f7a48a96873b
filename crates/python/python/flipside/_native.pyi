from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any, Self, SupportsIndex, TypeAlias, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flipside._results import Analysis, MatchResult, Solution

__all__ = [
    "VERSION",
    "Boards",
    "Game",
    "Net",
    "analyze",
    "dataset",
    "legal_moves",
    "planes",
    "play_match",
    "read_games",
    "self_play",
    "solve",
    "train",
]

_Path: TypeAlias = str | PathLike[str]
_Bitboards: TypeAlias = NDArray[np.uint64] | Sequence[int]
_Evaluator: TypeAlias = Callable[[NDArray[np.uint64], NDArray[np.uint64]], Sequence[ArrayLike]]

@type_check_only
class _Dataset(TypedDict):
    mover: NDArray[np.uint64]
    opponent: NDArray[np.uint64]
    policy: NDArray[np.float32]
    value: NDArray[np.float32]

@type_check_only
class _SelfPlay(_Dataset):
    game: NDArray[np.int32]
    ply: NDArray[np.int32]
    outcome: NDArray[np.int8]

VERSION: str

@final
class Game:
    def __new__(cls, moves: str = "", start: str | None = None) -> Self: ...
    def moves(self) -> list[str]: ...
    def play(self, square: str | SupportsIndex) -> None: ...
    def undo(self) -> str: ...
    def copy(self) -> Game: ...
    @property
    def is_over(self) -> bool: ...
    @property
    def transcript(self) -> str: ...
    @property
    def start(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def to_move(self) -> str: ...
    @property
    def margin(self) -> int: ...
    @property
    def board(self) -> str: ...
    @property
    def mover(self) -> int: ...
    @property
    def opponent(self) -> int: ...
    @property
    def details(self) -> dict[str, Any]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def _repr_svg_(self) -> str: ...

@final
class Net:
    def __new__(cls, source: _Path = "builtin") -> Self: ...
    def __call__(
        self, mover: _Bitboards, opponent: _Bitboards
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...
    def analyze(
        self,
        game: Game,
        sims: int = 1000,
        *,
        solve: int | None = None,
        threads: int = 1,
        progress: bool = True,
    ) -> Analysis: ...
    def save(self, path: _Path, *, force: bool = False) -> None: ...
    @property
    def generation(self) -> int: ...
    @property
    def games(self) -> int: ...
    @property
    def recorded_games(self) -> int: ...
    @property
    def logits_per_disc(self) -> float | None: ...
    @property
    def value_target(self) -> str: ...
    @property
    def weights_hash(self) -> str: ...

@final
class Boards:
    def __new__(cls, games: int, start: str) -> Self: ...
    def reset(self) -> tuple[NDArray[Any], ...]: ...
    def step(self, actions: NDArray[np.int64]) -> tuple[NDArray[Any], ...]: ...

def read_games(path: _Path, start: str = "tournament", *, strict: bool = False) -> list[Game]: ...
def legal_moves(mover: _Bitboards, opponent: _Bitboards) -> NDArray[np.bool_]: ...
def planes(mover: _Bitboards, opponent: _Bitboards) -> NDArray[np.float32]: ...
def solve(game: Game, *, threads: int | None = None, progress: bool = True) -> Solution: ...
def analyze(
    evaluator: _Evaluator,
    game: Game,
    sims: int = 1000,
    *,
    solve: int | None = None,
    threads: int = 1,
    progress: bool = True,
) -> Analysis: ...
def dataset(run: _Path) -> _Dataset: ...
def self_play(
    evaluator: _Evaluator,
    games: int = 256,
    sims: int = 24,
    *,
    settings: dict[str, Any] | None = None,
    seed: int | None = None,
    progress: bool = True,
) -> _SelfPlay: ...
def play_match(
    player: _Evaluator | _Path,
    opponent: _Evaluator | _Path,
    games: int = 200,
    sims: int = 1000,
    *,
    move_time: float | str | None = None,
    solve: int | None = None,
    openings: _Path | None = None,
    start: str | None = None,
    adjudicate: int = 0,
    seed: int = 1,
    engine_dir: _Path | None = None,
    engine_timeout: float | str | None = None,
    games_at_once: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> MatchResult: ...
def train(
    config: _Path | None = None,
    run: _Path | None = None,
    *,
    seed: int | None = None,
    time: float | str | None = None,
    generations: int | None = None,
    settings: dict[str, Any] | None = None,
    init: Net | _Path | None = None,
    records: Sequence[_Path] | None = None,
    threads: int | None = None,
    on_generation: Callable[[dict[str, Any]], object] | None = None,
    progress: bool = True,
) -> Net: ...
