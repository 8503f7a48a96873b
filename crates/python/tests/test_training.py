from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import flipside


def test_a_run_gives_its_net_its_metrics_and_its_buffer(train):
    lines = []
    net = train(generations=3, on_generation=lines.append)
    assert (net.generation, net.games, net.recorded_games) == (3, 90, 0)
    assert [line["games"] for line in lines] == [30, 60, 90]
    assert net.weights_hash == flipside.Net("run").weights_hash == train(generations=3).weights_hash
    assert train("other", generations=3, seed=2).weights_hash != net.weights_hash

    arrays, count = flipside.dataset("run"), lines[-1]["positions"]
    assert {name: (array.dtype, array.shape) for name, array in arrays.items()} == {
        "mover": (np.uint64, (count,)),
        "opponent": (np.uint64, (count,)),
        "policy": (np.float32, (count, 64)),
        "value": (np.float32, (count,)),
    }


def test_a_run_that_an_exception_stops_goes_on_exactly(train):
    def fail(metrics):
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        train(generations=4, on_generation=fail)
    assert flipside.Net("run").generation == 1
    assert train(generations=4).weights_hash == train("whole", generations=4).weights_hash


def test_a_run_begins_with_a_net_and_with_records(train, random_game):
    Path("games.txt").write_text("".join(f"{random_game(seed).transcript}\n" for seed in range(9)))
    first = train(generations=2, records=["games.txt"])
    assert (first.recorded_games, first.games) == (9, 30)
    assert train("next", generations=1, init=first).recorded_games == 9
    with pytest.raises(ValueError, match="seed = 1, and not 5"):
        train(generations=2, seed=5)


def test_weights_that_numpy_has_changed_come_back(builtin):
    builtin.save("net.safetensors")
    tensors = load_file("net.safetensors")
    save_file(tensors, "same.safetensors")
    assert flipside.Net("same.safetensors").weights_hash == builtin.weights_hash
    tensors["value.bias"] += 1
    save_file(tensors, "hopeful.safetensors")
    game = flipside.Game("f5d6")
    before, after = (
        net([game.mover], [game.opponent])[1][0]
        for net in (builtin, flipside.Net("hopeful.safetensors"))
    )
    assert abs(after - before) > 0.3


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"config": "quik"}, ValueError, "no preset"),
        ({"config": "absent.toml"}, FileNotFoundError, "absent.toml"),
        ({"time": -1}, ValueError, "time"),
        ({"time": float("nan")}, ValueError, "time"),
        ({"seed": 2**63}, ValueError, "seed"),
        ({"threads": 0}, ValueError, "threads"),
        ({"settings": {"selfplay.games": "many"}}, ValueError, "selfplay.games"),
        ({"init": "absent.flip"}, FileNotFoundError, "absent.flip"),
        ({"records": ["absent.wtb"]}, FileNotFoundError, "absent.wtb"),
    ],
)
def test_a_bad_argument_is_named_and_makes_no_folder(arguments, error, cause):
    with pytest.raises(error, match=cause):
        flipside.train(run="run", **arguments)
    assert not Path("run").exists()
