"""Reversi for reinforcement learning: rules, environments, search, self-play and matches.

>>> game = Game("f5d6", start="tournament")
>>> game.moves()
['c3', 'c4', 'c5', 'c6', 'c7']

Squares are numbered from 0 to 63: a1, b1, ..., h8. A position is two bitboards, the discs of the side
to move and those of its opponent.

An *evaluator* is a `Net`, or any function from two uint64 arrays `mover` and `opponent` to the pair
(logits, values), of the shapes N x 64 and N. A value is the mover's, from -1 to 1, and stands for
tanh(final margin / 20). `analyze`, `self_play` and `play_match` all take one. If its logits are
proportional to the margins that it expects after each move, give it the attribute `logits_per_disc`.
"""

from flipside._env import Env, Step
from flipside._native import (
    VERSION,
    Game,
    Net,
    analyze,
    dataset,
    legal_moves,
    planes,
    play_match,
    read_games,
    self_play,
    solve,
    train,
)
from flipside._results import Analysis, MatchResult, MoveAnalysis, Solution

__version__ = VERSION
__all__ = [
    "Analysis",
    "Env",
    "Game",
    "MatchResult",
    "MoveAnalysis",
    "Net",
    "Solution",
    "Step",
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
