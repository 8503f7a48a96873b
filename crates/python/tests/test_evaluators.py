"""A Python function in a net's place."""

import sys
import threading

import numpy as np
import pytest

import flipside
from flipside import Game

USES = {
    "analyze": lambda evaluator: flipside.analyze(evaluator, Game("f5"), 50),
    "self_play": lambda evaluator: flipside.self_play(evaluator, 4, 2),
    "play_match": lambda evaluator: flipside.play_match(evaluator, "greedy", 4, 2),
}


class Wrapped:
    """A net that is run from Python."""

    def __init__(self, net):
        self.net, self.batches, self.threads = net, [], set()
        self.logits_per_disc = net.logits_per_disc

    def __call__(self, mover, opponent):
        self.batches.append(len(mover))
        self.threads.add(threading.current_thread())
        logits, values = self.net(mover, opponent)
        return np.where(flipside.legal_moves(mover, opponent), logits, -np.inf), values[:, None]


def test_it_searches_as_the_net_itself_does(builtin):
    own, native = flipside.analyze(Wrapped(builtin), Game("f5d6")), builtin.analyze(Game("f5d6"))
    assert own.simulations == 1000
    assert [(one.move, one.margin, one.visits) for one in own.moves] == [
        (one.move, one.margin, one.visits) for one in native.moves
    ]


def test_a_bare_function_searches_as_a_pattern_net_does(train):
    net = train(generations=2)
    assert net.logits_per_disc is None
    own, native = (
        [(one.move, one.margin, one.visits) for one in flipside.analyze(judge, Game("f5d6")).moves]
        for judge in (lambda mover, opponent: net(mover, opponent), net)
    )
    assert own == native


@pytest.mark.parametrize("use", USES.values(), ids=USES)
@pytest.mark.parametrize("given", [0, -1, 1e-45, float("nan"), float("inf"), "two"])
def test_logits_per_disc_must_be_a_positive_number(use, given, even):
    even.logits_per_disc = given
    with pytest.raises(ValueError, match="logits_per_disc is .* positive number"):
        use(even)


def test_self_play_is_the_nets_own_in_large_batches(builtin):
    wrapped = Wrapped(builtin)
    own, native = (flipside.self_play(judge, 64, 8, seed=3) for judge in (wrapped, builtin))
    assert all(np.array_equal(own[name], native[name]) for name in native)
    assert np.mean(wrapped.batches) > 40 and min(wrapped.batches) > 0
    assert wrapped.threads == {threading.current_thread()}
    assert not own["policy"][~flipside.legal_moves(own["mover"], own["opponent"])].any()
    assert np.allclose(own["policy"].sum(axis=1), 1, atol=1e-3)
    first, second = (flipside.self_play(builtin, 4, 2)["mover"] for _ in range(2))
    assert not np.array_equal(first, second)


@pytest.mark.parametrize("opponent", ["random", "minimax:2", "builtin@5", "level:2"])
def test_a_match_is_the_nets_own_game_for_game(builtin, opponent):
    wrapped = Wrapped(builtin)
    own, native = (
        flipside.play_match(player, opponent, 8, 20, solve=8) for player in (wrapped, builtin)
    )
    assert own.games == native.games and len(own.games) == 8
    assert (own.score, own.elo_interval) == (native.score, native.elo_interval)
    assert np.mean(wrapped.batches) > 4


def test_two_functions_play_each_other(builtin, even):
    result = flipside.play_match(even, Wrapped(builtin), 10, 10, solve=0)
    assert result.losses >= 9 and result.mean_margin < -20


ENGINE = """
import sys, flipside
for line in sys.stdin:
    command, *words = line.split()
    answer = ""
    if command == "clear_board":
        game = flipside.Game(start="tournament")
    elif command == "play" and words[1].lower() != "pass":
        game.play(words[1])
    elif command == "genmove":
        game.play(answer := game.moves()[0])
    print(f"= {answer}\\n", flush=True)
"""


def test_it_plays_an_outside_engine_and_a_forfeit_is_an_error(builtin, tmp_path):
    (tmp_path / "engine.py").write_text(ENGINE)
    engine = f"gtp:'{sys.executable}' engine.py"
    assert flipside.play_match(Wrapped(builtin), engine, 2, 20, engine_dir=tmp_path).wins == 2
    for player in Wrapped(builtin), builtin:
        with pytest.raises(RuntimeError, match="forfeit"):
            flipside.play_match(player, "gtp:./absent", 2, 20)
    with pytest.raises(RuntimeError, match="time-out of 100ms"):
        flipside.play_match(builtin, "gtp:sleep 60", 2, 20, engine_timeout=0.1)


def raises(count):
    raise KeyError("my own fault")


@pytest.mark.parametrize("use", USES.values(), ids=USES)
@pytest.mark.parametrize(
    ("answer", "error", "cause"),
    [
        (raises, KeyError, "my own fault"),
        (lambda n: None, TypeError, "pair"),
        (lambda n: ("logits", np.zeros(n)), TypeError, "logits are no array"),
        (lambda n: (np.zeros((n, 65)), np.zeros(n)), ValueError, r"logits have the shape .*65"),
        (lambda n: (np.zeros((n, 64)), np.zeros(n + 1)), ValueError, "values have the shape"),
        (lambda n: (np.full((n, 64), np.nan), np.zeros(n)), ValueError, "logit .* is NaN"),
        (lambda n: (np.full((n, 64), -np.inf), np.zeros(n)), ValueError, "logit .* is -inf"),
        (lambda n: (np.zeros((n, 64)), np.full(n, np.nan)), ValueError, "value .* is NaN"),
        (lambda n: (np.zeros((n, 64)), np.full(n, 12)), ValueError, "from -1 to 1"),
    ],
)
def test_a_bad_answer_is_an_exception_and_the_last_call(use, answer, error, cause, even):
    calls = []

    def evaluator(mover, opponent):
        calls.append(len(mover))
        return even(mover, opponent) if len(calls) < 5 else answer(len(mover))

    with pytest.raises(error, match=cause):
        use(evaluator)
    assert len(calls) == 5


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_extreme_answers_and_odd_layouts_are_taken(use):
    rng = np.random.default_rng(1)
    assert use(lambda mover, _: (rng.choice([-3e38, 3e38], (64, len(mover))).T, [1] * len(mover)))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda even: flipside.analyze("builtin", Game()), TypeError, "Net or a function"),
        (lambda even: flipside.analyze(even, Game(), -1), ValueError, "sims is -1"),
        (lambda even: flipside.self_play(even, 0), ValueError, "games is 0"),
        (
            lambda even: flipside.self_play(even, settings={"selfplay.lamda": 1}),
            ValueError,
            "lambda",
        ),
        (
            lambda even: flipside.self_play(even, settings={"selfplay.lambda": 2}),
            ValueError,
            "0 to 1",
        ),
        (lambda even: flipside.play_match(even, "gready"), ValueError, "no player"),
        (lambda even: flipside.play_match(even, 7), TypeError, "a player is"),
        (lambda even: flipside.play_match(even, "greedy", openings="no.txt"), OSError, "no.txt"),
        (lambda even: flipside.Net()([0], [1]), ValueError, "no move"),
    ],
)
def test_a_bad_argument_is_named(call, error, cause, even):
    with pytest.raises(error, match=cause):
        call(even)
