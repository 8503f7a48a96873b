"""What an experiment needs: pickles, other processes, whole games, time and a way to stop."""

import copy
import multiprocessing
import pickle

import numpy as np
import pytest

import flipside

COPIERS = [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]


@pytest.mark.parametrize("copier", COPIERS)
def test_nets_and_results_are_copied_whole(copier, train, random_game):
    net = train(generations=1)
    twin = copier(net)
    assert (twin.weights_hash, twin.games) == (net.weights_hash, 30)
    for result in [
        net.analyze(flipside.Game("f5"), sims=20),
        flipside.solve(random_game(1, empties=8)),
        flipside.play_match("minimax:3", "R=random", games=2),
    ]:
        assert copier(result) == result
    assert copier(result).games[0].details["dark"] == "R"


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copied_env_goes_on_alone(copier):
    env = flipside.Env(3, start="parallel")
    step = env.step(env.reset().legal.argmax(axis=1))
    twin, actions = copier(env), step.legal.argmax(axis=1)
    for ours, theirs in [(env.step(actions), twin.step(actions)), (env.reset(), twin.reset())]:
        assert all(map(np.array_equal, ours, copier(theirs)))


def test_other_processes_take_nets_and_give_results(builtin):
    calls = [(builtin, "greedy", 2, 5), ("random", builtin, 2, 5)]
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        assert pool.starmap(flipside.play_match, calls) == [flipside.play_match(*c) for c in calls]


def test_self_play_tells_each_positions_game_ply_and_outcome(even):
    plain = {"lambda": 1, "detour_share": 0, "greedy_share": 0, "solve_from": 0, "open_share": 0}
    arrays = flipside.self_play(even, games=40, sims=2, settings={"selfplay": plain}, seed=1)
    discs = [int(bits).bit_count() for bits in arrays["mover"] | arrays["opponent"]]
    assert np.array_equal(arrays["ply"] + 4, discs)
    assert np.allclose(np.tanh(arrays["outcome"] / 20), arrays["value"], atol=1e-6)
    assert np.array_equal(np.diff(arrays["game"]), np.diff(arrays["ply"]) < 0)


def test_a_match_takes_a_time_a_move(even):
    result = flipside.play_match(even, "builtin", games=2, move_time="2ms")
    assert all(effort.startswith("2ms a move") for effort in result.efforts)
    with pytest.raises(ValueError, match="games_at_once"):
        flipside.play_match(even, "random", move_time=0.01, games_at_once=4)


def test_a_callback_stops_training_which_can_go_on(train):
    stopped = train(generations=100_000, on_generation=lambda line: line["generation"] >= 2)
    assert 2 <= stopped.generation < 100
    saved = flipside.Net("run")
    assert (saved.weights_hash, saved.generation) == (stopped.weights_hash, stopped.generation)
    total = stopped.generation + 3
    assert train(generations=total, on_generation=lambda _: 1).generation == total


def test_an_observation_is_the_first_two_planes():
    env = flipside.Env(2)
    step = env.step(env.reset().legal.argmax(axis=1))
    planes = flipside.planes(step.mover, step.opponent)
    assert np.array_equal(planes[:, :2], step.observation)
    assert np.array_equal(planes[:, 2].reshape(-1, 64), step.legal)


def test_a_net_of_outcomes_estimates_no_margin():
    settings = {"selfplay.value_target": "outcome"}
    net = flipside.train("smoke", "run", generations=1, settings=settings)
    found = net.analyze(flipside.Game(), sims=10)
    assert (net.value_target, found.margin, found.moves[0].margin) == ("outcome", None, None)
    assert repr(found).endswith("%>")
