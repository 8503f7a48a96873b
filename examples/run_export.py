"""Runs a net from `flipside export` with NumPy, and checks it against the file's own examples.

Usage: python run_export.py NET.safetensors
"""

import json
import sys
from itertools import product, takewhile

import numpy as np
from safetensors import safe_open

Squares = set[int]

QUADRANTS = {
    corner: {s for s in range(64) if (s // 32, s % 8 // 4) == (corner // 32, corner % 8 // 4)}
    for corner in (0, 7, 56, 63)
}


def flips(mover: Squares, opponent: Squares, square: int) -> Squares:
    flipped: Squares = set()
    for down, right in product((-1, 0, 1), repeat=2):
        steps = ((square // 8 + n * down, square % 8 + n * right) for n in range(1, 9))
        ray = [8 * row + column for row, column in steps if 0 <= row < 8 and 0 <= column < 8]
        run = list(takewhile(opponent.__contains__, ray))
        if len(run) < len(ray) and ray[len(run)] in mover:
            flipped.update(run)
    return flipped


def legal_moves(mover: Squares, opponent: Squares) -> Squares:
    return {
        square for square in set(range(64)) - mover - opponent if flips(mover, opponent, square)
    }


def plane(squares: Squares) -> np.ndarray:
    return np.isin(np.arange(64), list(squares)).astype(np.float32)


def relu(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0)


class Net:
    def __init__(self, path: str) -> None:
        with safe_open(path, framework="numpy") as file:
            names, metadata = file.keys(), file.metadata()
            self.tensors = {name: file.get_tensor(name) for name in names}
        self.sizes, self.encoding, self.examples = (
            json.loads(metadata[key]) for key in ("architecture", "encoding", "examples")
        )

    def evaluate(self, mover: Squares, opponent: Squares) -> tuple[np.ndarray, float]:
        """The 64 logits and the value."""
        logits, value = getattr(self, self.sizes["architecture"])(mover, opponent)
        return logits, float(np.tanh(value[0]))

    def rows(self, mover: Squares, opponent: Squares) -> list[int]:
        code, moves = self.encoding, (legal_moves(mover, opponent), legal_moves(opponent, mover))
        digits = {
            3: plane(mover) + 2 * plane(opponent),
            6: plane(moves[0]) + 2 * plane(moves[1]) + 4 * plane(mover) + 5 * plane(opponent),
        }
        rows = []
        for place in code["placements"]:
            found = digits[place["base"]][place["squares"]].astype(int)
            rows.append(place["first_row"] + found @ place["base"] ** np.arange(len(found)))
        if "empties_row" in code:
            rows.append(code["empties_row"] + 64 - len(mover) - len(opponent))
        if "mobility_row" in code:
            own, other = (min(len(side), code["most_moves"]) for side in moves)
            rows.append(code["mobility_row"] + (code["most_moves"] + 1) * own + other)
        for corner, quadrant in QUADRANTS.items() if "quadrants_row" in code else ():
            own, other = (
                2 * min(len(side & quadrant), code["most_quadrant_moves"]) + (corner in side)
                for side in moves
            )
            empties = len(quadrant - mover - opponent)
            rows.append(code["quadrants_row"] + 100 * empties + 10 * own + other)
        return rows

    def doubts(self, mover: Squares, opponent: Squares, moves: list[int]) -> np.ndarray:
        """How far each move's logit is below the best, by a lookahead net's learnt policy."""
        code, sums = self.encoding, np.zeros(64)
        if "move_logits" not in self.tensors or len(opponent) <= code["few_discs"]:
            return sums[moves]
        starts, size = {}, 0
        for place, row in zip(code["placements"], self.rows(mover, opponent), strict=False):
            first_row, squares = place["first_row"], place["squares"]
            if first_row not in starts:
                starts[first_row] = size
                size += place["base"] ** len(squares) * len(squares)
            indices = self.tensors["shared_logits"][
                starts[first_row] + (row - first_row) * len(squares) :
            ]
            for square, index in zip(squares, indices, strict=False):
                if square in moves:
                    sums[square] += np.round(63 * self.tensors["move_logits"][index])
        return code["logit_scale"] * (sums[moves].max() - sums[moves]) / 63

    def lead(self, mover: Squares, opponent: Squares) -> np.ndarray:
        """A lookahead net's opinion of one position, before tanh."""
        if not legal_moves(mover, opponent):
            if legal_moves(opponent, mover):
                return -self.lead(opponent, mover)
            ahead = len(mover) - len(opponent)
            return np.array([ahead + np.sign(ahead) * (64 - len(mover | opponent))]) / 20
        rows = self.tensors["shared_rows"][self.rows(mover, opponent)]
        total = self.tensors["embeddings"][rows].sum(axis=0)
        x = relu(self.encoding["offset"] + self.encoding["scale"] * total) ** 2
        for layer in range(len(self.sizes["hidden"])):
            x = relu(self.dense(f"hidden.{layer}", x))
        return self.dense("value", x)

    def lookahead(self, mover: Squares, opponent: Squares) -> tuple[np.ndarray, np.ndarray]:
        leads, moves = np.zeros(64), list(legal_moves(mover, opponent))
        for square in moves:
            flipped = flips(mover, opponent, square)
            leads[square] = -self.lead(opponent - flipped, mover | flipped | {square})[0]
        doubts = self.doubts(mover, opponent, moves)
        judged = doubts <= self.encoding["max_doubt"]
        guessed = leads[moves][judged].max() - self.encoding["lead_per_doubt"] * doubts
        leads[moves] = np.where(judged, leads[moves], guessed)
        share = self.encoding["own_share"]
        value = share * self.lead(mover, opponent) + (1 - share) * leads[moves].max()
        return self.encoding["logits_per_lead"] * leads, value

    def patterns(self, mover: Squares, opponent: Squares) -> tuple[np.ndarray, np.ndarray]:
        found = self.tensors["embeddings"][self.rows(mover, opponent)]
        moves = legal_moves(mover, opponent), legal_moves(opponent, mover)
        x = np.concatenate([found.ravel(), *map(plane, moves)])
        x = relu(self.dense("hidden.0", x)) ** 2
        for layer in range(1, len(self.sizes["hidden"])):
            x = relu(self.dense(f"hidden.{layer}", x))
        return self.dense("policy", x), self.dense("value", x)

    def resnet(self, mover: Squares, opponent: Squares) -> tuple[np.ndarray, np.ndarray]:
        sets = mover, opponent, legal_moves(mover, opponent), set(range(64))
        x = relu(self.convolve("stem", np.reshape([plane(s) for s in sets], (4, 8, 8))))
        for block in range(self.sizes["blocks"]):
            inner = relu(self.convolve(f"block.{block}.first", x))
            x = relu(x + self.convolve(f"block.{block}.second", inner))
        hidden = relu(self.dense("value.hidden", relu(self.convolve("value.planes", x)).ravel()))
        return self.convolve("policy", x).ravel(), self.dense("value.output", hidden)

    def dense(self, name: str, x: np.ndarray) -> np.ndarray:
        return x @ self.tensors[f"{name}.weight"] + self.tensors[f"{name}.bias"]

    def convolve(self, name: str, x: np.ndarray) -> np.ndarray:
        weight, bias = self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]
        edge = weight.shape[-1] // 2
        padded = np.pad(x, ((0, 0), (edge, edge), (edge, edge)))
        windows = np.lib.stride_tricks.sliding_window_view(padded, (8, 8), axis=(1, 2))
        return np.tensordot(weight, windows, axes=3) + bias[:, None, None]


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    net = Net(sys.argv[1])
    for example in net.examples:
        logits, value = net.evaluate(set(example["mover"]), set(example["opponent"]))
        np.testing.assert_allclose(logits, example["logits"], atol=1e-4)
        np.testing.assert_allclose(value, example["value"], atol=1e-5)
        print(f"value {value:+.5f}, where Flipside has {example['value']:+.5f}")
