"""What searches, solves and matches give. Margins are final leads in discs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flipside._native import Game


def _worth(margin: float | None, value: float) -> str:
    return f"{(1 + value) / 2:.0%}" if margin is None else f"{margin:+.1f}"


@dataclass(frozen=True, repr=False)
class MoveAnalysis:
    """What a search found of one move, for the side that plays it."""

    move: str
    """The square."""
    margin: float | None
    """The final lead. A net that has learnt outcomes gives none, unless it is proven."""
    value: float
    """The same on the net's scale: tanh(margin / 20), or the mean outcome."""
    exact: bool
    """Whether the margin is proven."""
    visits: int
    """The simulations that went through it."""
    prior: float
    """The evaluator's probability for it."""
    line: list[str]
    """The move and the play that is expected to follow, without passes."""

    def __repr__(self) -> str:
        return f"<MoveAnalysis {self.move} {_worth(self.margin, self.value)}>"


@dataclass(frozen=True, repr=False)
class Analysis:
    """What a search found, for the side to move."""

    best: str | None
    """The best move, or None once the game is over."""
    margin: float | None
    """The lead that it promises, as in `MoveAnalysis`."""
    value: float
    """The same on the net's scale."""
    exact: bool
    """Whether the margin is proven."""
    simulations: int
    """How many simulations the search ran."""
    moves: list[MoveAnalysis]
    """Every legal move, the best first."""

    def __repr__(self) -> str:
        return f"<Analysis {self.best or 'over'} {_worth(self.margin, self.value)}>"


@dataclass(frozen=True, repr=False)
class Solution:
    """The outcome of perfect play."""

    best: str | None
    """A best move, or None once the game is over."""
    margin: int
    """The final lead of the side to move."""
    nodes: int
    """How many positions the solver visited."""

    def __repr__(self) -> str:
        return f"<Solution {self.best or 'over'} {self.margin:+}>"


@dataclass(frozen=True, repr=False)
class MatchResult:
    """A match's result for its first player, with 95% intervals."""

    wins: int
    draws: int
    losses: int
    score: float
    """The share of the points, where a draw is half a win."""
    score_interval: tuple[float, float]
    elo: float
    """The lead in Elo."""
    elo_interval: tuple[float, float]
    """One end is infinite after a clean sweep."""
    mean_margin: float
    games: list[Game]
    """Every game, with its players and result in `details`."""
    efforts: tuple[str | None, str | None]
    """For each player that is a net or an evaluator, its search and its solver in words."""

    def __repr__(self) -> str:
        low, high = self.score_interval
        games = f"{self.wins}-{self.draws}-{self.losses}"
        return f"<MatchResult {games}, score {self.score:.3f} ({low:.3f} to {high:.3f})>"
