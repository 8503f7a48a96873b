"""Many games that move in step."""

import copy
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from flipside._native import Boards


class Step(NamedTuple):
    """Arrays with a row for each game. Where one has just ended, they show the next one's start."""

    observation: NDArray[np.bool_]
    """N x 2 x 8 x 8: the discs of the side to move, then its opponent's, by row and column."""
    legal: NDArray[np.bool_]
    """N x 64: the actions that the side to move may take. It always has one."""
    reward: NDArray[np.float32]
    """1, 0 or -1 for the side that has just moved, if that ended its game, and 0 otherwise."""
    done: NDArray[np.bool_]
    """Whether the last move ended the game."""
    margin: NDArray[np.int8]
    """As `reward`, in discs."""
    player: NDArray[np.int8]
    """0 where the side that began is to move, and 1 elsewhere. After a pass it stays the same."""
    mover: NDArray[np.uint64]
    """The discs of the side to move as a bitboard, for an evaluator."""
    opponent: NDArray[np.uint64]
    """The discs of the other side."""


class Env:
    """`games` games of Reversi. Forced passes are made at once, and a finished game starts anew.

    >>> env = Env(1000)
    >>> step = env.step(env.reset().legal.argmax(axis=1))
    >>> step.observation.shape
    (1000, 2, 8, 8)
    """

    def __init__(self, games: int, start: str = "standard") -> None:
        self._boards = Boards(games, start)

    def __copy__(self) -> "Env":
        return copy.deepcopy(self)

    def reset(self) -> Step:
        """Starts every game anew."""
        return Step(*self._boards.reset())

    def step(self, actions: ArrayLike) -> Step:
        """Plays a square, from 0 to 63, in each game. If any is illegal, no game changes."""
        squares = np.asarray(actions)
        if squares.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, and not {squares.dtype}")
        if squares.ndim != 1:
            raise ValueError(f"actions must have one dimension, and not the shape {squares.shape}")
        return Step(*self._boards.step(squares.astype(np.int64, copy=False)))
