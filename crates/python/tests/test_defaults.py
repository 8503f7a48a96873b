"""No default loses a file, or gives another answer than the one that was asked for."""

import numpy as np
import pytest

import flipside
from flipside import Game


def test_bare_moves_are_darks_first_and_a_new_game_is_lights(tmp_path):
    (tmp_path / "a.txt").write_text("f5")
    assert Game("f5").to_move == flipside.read_games("a.txt")[0].to_move == "light"
    game = Game()
    game.play("f5")
    assert game.to_move == "dark"
    assert Game(game.text) == game


@pytest.mark.parametrize("name", ["net.flip", "net.safetensors"])
def test_a_net_replaces_another_only_by_force(name, builtin, train):
    builtin.save(name)
    builtin.save(name)
    other = train(generations=1)
    with pytest.raises(FileExistsError, match="force=True"):
        other.save(name)
    assert flipside.Net(name).weights_hash == builtin.weights_hash
    other.save(name, force=True)
    assert flipside.Net(name).weights_hash == other.weights_hash


def test_another_seed_in_the_same_folder_is_refused(train):
    train(generations=1, seed=1)
    with pytest.raises(ValueError, match="seed = 1, and not 2"):
        train(generations=1, seed=2)


@pytest.mark.parametrize("kind", [np.float64, np.float32, np.uint32, np.int32, bool])
def test_bitboards_that_have_lost_bits_are_refused(kind):
    mover, opponent = (np.array([bits], np.uint64) for bits in (Game().mover, Game().opponent))
    expected = flipside.legal_moves(mover, opponent)
    for sound in (mover.tolist(), list(mover), mover.astype(np.int64)):
        assert (flipside.legal_moves(sound, opponent) == expected).all()
    for lossy in (mover.astype(kind), list(mover.astype(kind)), [float(mover[0])]):
        with pytest.raises(TypeError, match="mover must be"):
            flipside.legal_moves(lossy, opponent)


def test_a_match_says_each_nets_effort(builtin):
    assert flipside.play_match(builtin, "greedy", 2, 0).efforts == ("raw policy, no solver", None)


def test_self_play_refuses_a_key_without_effect(builtin):
    with pytest.raises(ValueError, match="replay.reuse has no effect"):
        flipside.self_play(builtin, 1, settings={"replay.reuse": 2})
