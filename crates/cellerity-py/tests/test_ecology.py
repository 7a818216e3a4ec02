"""The stochastic lattice."""

import io
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageSequence

import cellerity
from cellerity import ecology


def command(arguments):
    program = [sys.executable, "-m", "cellerity", "ecology", *arguments.split()]
    return subprocess.run(program, capture_output=True, text=True, check=True).stdout


def test_a_run_is_that_of_the_command_line():
    model = ecology.Model(
        selection=[1, 0.5, 2], beats=[[1, 2], [2], [0]], neighbours=8, boundary="closed"
    )
    run = ecology.run((30, 20), 1e-3, 10, model=model, seed=4, every=2.5, snapshots=True)
    flags = "--selection 1:0.5:2 --beats B+C,C,A --neighbours 8 --boundary closed"
    printed = command(f"run -L 30x20 -M 1e-3 -t 10 -s 4 --every 2.5 {flags} --json -o a.csv")
    assert run.record == json.loads(printed)
    table = pd.read_csv("a.csv")
    assert (table["time"] == run.times).all() and (table[list("ABC")] == run.densities).all().all()
    assert run.snapshots.shape == (5, 20, 30) and (run.snapshots[-1] == run.states).all()
    counted = [[(frame == state).mean() for state in (1, 2, 3)] for frame in run.snapshots]
    assert (run.densities == counted).all()
    plain = ecology.run((30, 20), 1e-3, 10, model=model, seed=4, engine="reference")
    assert (plain.states == run.states).all() and len(plain.times) == 201


def test_a_run_starts_from_an_array_or_a_pattern():
    run = ecology.run(12, time=3, seed=0, model=ecology.Model(rule="RPSLS"))
    run.pattern.save("a.rle")
    of_file = ecology.run(start=cellerity.load("a.rle"), time=2, seed=0)
    of_array = ecology.run(
        start=run.states.tolist(), zero="empty", time=2, seed=0, model=ecology.Model(rule="RPSLS")
    )
    assert (of_file.states == of_array.states).all() and (of_file.states != run.states).any()
    rates = ecology.Model(selection=[1, 2, 3, 4, 5])
    assert ecology.run(start=run.pattern, time=0, model=rates).record["species"] == list("ABCDE")
    assert ecology.run(time=0, model=ecology.Model(rule="RPS:P7,5")).states.shape == (5, 7)


def test_a_sweep_is_that_of_the_command_line_and_its_runs_can_be_replayed():
    sweep = ecology.sweep([8, 10], np.array([0, 1e-3, 1e-2]), 12, seed=3, threads=2)
    assert sweep.record == json.loads(command("sweep -L 8,10 -M 0,1e-3,1e-2 -n 12 -s 3 --json"))
    assert sweep.size.tolist() == [[8] * 3, [10] * 3] and sweep.exchange[1, 2] == 2
    assert sweep.mobility[0].tolist() == [0, 1e-3, 1e-2] and (sweep.runs == 12).all()
    times, share = sweep.extinction_times, sweep.extinction_probability
    assert (np.isfinite(times).mean(axis=2) == share).all() and sweep.survivals.shape == (2, 3, 3)
    assert ((sweep.interval[..., 0] <= share) & (share <= sweep.interval[..., 1])).all()
    assert pd.DataFrame(sweep)["extinction_probability"].tolist() == share.ravel().tolist()

    number = times[1, 2].argmin()
    run = ecology.run(10, 1e-2, "N", seed=sweep.first_seed[1, 2] + number, survivors=1)
    assert (
        run.times[-1]
        == times[1, 2, number]
        == np.sort(run.extinction_times)[1]
        < max(run.extinction_times)
    )
    assert pickle.loads(pickle.dumps(sweep)) == sweep
    assert (pickle.loads(pickle.dumps(run)).densities == run.densities).all()


def test_what_the_first_release_pickled_still_opens():
    stored = Path(__file__).with_name("ecology-version-1.pickle")
    model, run, sweep = pickle.loads(stored.read_bytes())
    for boundary in ("dead", "closed"):
        assert model == ecology.Model(selection=[1, 2, 3], boundary=boundary)
    again = ecology.run(4, 1e-2, 1, model=model, every=0.5, seed=0)
    assert (run.densities == again.densities).all() and run.pattern == again.pattern
    assert sweep == ecology.sweep(4, 1e-2, 3, model=model)


def test_an_interrupted_sweep_goes_on_from_its_checkpoint():
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ecology.sweep(40, 1e-5, 10**6, checkpoint="a.json", progress=interrupt)
    runs = int(ecology.Sweep.load("a.json").extinction_times.shape[2]) + 3
    resumed = ecology.sweep(40, [1e-5, 1e-3], runs, checkpoint=Path("a.json"))
    assert resumed == ecology.sweep(40, [1e-5, 1e-3], runs) == ecology.Sweep.load("a.json")
    with pytest.raises(ValueError, match="cannot go on from 'a.json': its seed is 0, not 1"):
        ecology.sweep(40, [1e-5, 1e-3], runs, seed=1, checkpoint="a.json")
    with pytest.raises(KeyboardInterrupt):
        ecology.run(100, 1e-6, 1e9, progress=interrupt)


def test_a_checkpoint_that_another_program_takes_is_left_to_it():
    def take(done, total):
        Path("a.json").write_text("another's")

    with pytest.raises(RuntimeError, match="another program has changed"):
        ecology.sweep(8, 1e-3, 5, checkpoint="a.json", progress=take)
    assert Path("a.json").read_text() == "another's"


def test_pictures_show_the_run_and_record_it():
    run = ecology.run(16, time=4, every=1, seed=8, snapshots=True)
    gif = Image.open(io.BytesIO(bytes(run.animate(zoom=1))))
    assert b"seed: 8," in gif.info["comment"]
    colours = np.reshape(gif.getpalette(), (-1, 3))
    frames = [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    assert (frames == colours[run.snapshots]).all()
    run.render("a.png", zoom=1)
    assert (np.array(Image.open("a.png")) == run.states).all()
    assert b"seed: 8," in bytes(run.plot(format="svg"))
    blank = ecology.Sweep(8, exchange=[1, 2])
    assert np.isnan(blank.extinction_probability).all()
    assert b"exchange rate" in bytes(blank.plot(format="svg"))


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: ecology.Model(selection=-1), ValueError, "must be 0 or more, not -1"),
        (lambda: ecology.Model(beats=[[0], [0]]), ValueError, "cannot beat itself"),
        (lambda: ecology.Model(beats=[1, 2, 0]), TypeError, "a list of prey"),
        (lambda: ecology.Model(beats="B,A", species=3), ValueError, "the table has 2"),
        (lambda: ecology.Model(selection={1: 1, 2: 1, 3: 1}), TypeError, "not dict"),
        (lambda: ecology.Model("votre"), ValueError, "is not a model"),
        (lambda: ecology.Model(boundary="open"), ValueError, '"dead" or "wrap"'),
        (lambda: ecology.run(0), ValueError, "size must be"),
        (lambda: ecology.run(9, "fast"), TypeError, "must be a number"),
        (lambda: ecology.run(9, 1e-4, exchange=1), ValueError, "not both"),
        (lambda: ecology.run(9, time=-1), ValueError, "0 or more"),
        (lambda: ecology.run(9, every=0), ValueError, "over 0"),
        (lambda: ecology.run(9, model=ecology.Model(selection=[1, 2])), ValueError, "3 species"),
        (lambda: ecology.run(start=[[1, 4]]), ValueError, "1 to 3"),
        (lambda: ecology.run(start=[1, 2]), ValueError, "2 axes"),
        (lambda: ecology.run(9, time=1).animate(), ValueError, "snapshots=True"),
        (
            lambda: ecology.run(9, 1e-4, model=ecology.Model(parameters={"mobility": 1})),
            ValueError,
            "twice",
        ),
        (
            lambda: ecology.run(9, model=ecology.Model("voter")).continue_to(
                2000, parameters={"share": 1}
            ),
            ValueError,
            "only sets",
        ),
        (lambda: ecology.sweep(9), ValueError, "either"),
        (lambda: ecology.sweep([], 1e-4), ValueError, "needs a size"),
        (lambda: ecology.sweep(9, 1e-4, checkpoint="no/a.json"), FileNotFoundError, "no/a.json"),
    ],
)
def test_bad_arguments(call, kind, message):
    with pytest.raises(kind, match=message):
        call()


def test_a_model_is_the_same_by_name_file_text_or_parts(tmp_path):
    (tmp_path / "own.model").write_text(str(ecology.Model("contact")))
    parts = ecology.Model(
        states=[0, "A"],
        reactions=["A 0 -> A A : 2", "A -> 0 : k"],
        parameters={"k": 1},
        densities=1,
    )
    models = [ecology.Model("contact"), ecology.Model(tmp_path / "own.model"), parts]
    assert models[0] == models[1] == pickle.loads(pickle.dumps(models[0])) != parts
    first, *others = (ecology.run(20, time=30, model=model, seed=1) for model in models)
    assert all((first.states == other.states).all() for other in others)
    assert 0.2 < first.densities[-1, 0] < 0.5
    with pytest.raises(ValueError, match='at character 3: "X" is not a state'):
        ecology.Model(states=["0", "A"], reactions=["A X -> A A : 1"])
    with pytest.raises(ValueError, match='"brith" is not a parameter'):
        ecology.Model("contact", parameters={"brith": 1})


@pytest.mark.parametrize(
    ("name", "parameter"), [("may-leonard", "selection"), ("sirs", "infection")]
)
def test_a_run_goes_on_as_if_unbroken_or_with_other_rates(name, parameter):
    settings = {
        "model": ecology.Model(name, densities=0.2),
        "every": 2,
        "seed": 1,
        "snapshots": True,
    }
    whole, half = (ecology.run(30, time=time, **settings) for time in (12, 6))
    for start in (half, pickle.loads(pickle.dumps(half))):
        continued = start.continue_to(12)
        assert (continued.snapshots == whole.snapshots).all()
        assert pd.DataFrame(continued).equals(pd.DataFrame(whole))
    changed = half.continue_to(8, parameters={parameter: 0})
    later = pickle.loads(pickle.dumps(changed)).continue_to(12)
    assert (later.snapshots == half.continue_to(12, parameters={parameter: 0}).snapshots).all()
    assert (later.states != whole.states).any()
    assert [part["time"] for part in later.record["earlier"]] == [6, 8]
    assert later.record["model_changed_at"] == 6
    assert list(pd.DataFrame(later)) in (["time", "A", "B", "C", "empty"], ["time", "I", "R", "S"])
    with pytest.raises(ValueError, match="cannot go back"):
        half.continue_to(3)


def test_walls_and_maps_come_from_arrays_or_files(tmp_path):
    walls, soil = np.zeros((8, 12), bool), np.ones((12, 8)).T
    walls[:, 0], soil[:, 6:] = True, 0
    np.save(tmp_path / "soil.npy", soil)
    np.savetxt(tmp_path / "walls.csv", walls, delimiter=",")
    growth = {"text": "states 0 A\ng = 1\ndensities 0\n0 -> A : g"}
    model = ecology.Model(**growth, walls=walls, maps={"g": soil})
    assert {model} == {
        ecology.Model(**growth, walls=tmp_path / "walls.csv", maps={"g": tmp_path / "soil.npy"})
    }
    run = ecology.run(model=model, time=100)
    assert (run.states == [2] + [1] * 5 + [0] * 6).all()
    assert run.measure("clusters")["cluster_sizes"]["A"].tolist() == [[40, 1]]
    assert (ecology.run(start=run.states, model=model, time=1).states == run.states).all()
    assert ecology.sweep(model=model, runs=1).estimate("final_A").tolist() == [5 / 11]
    with pytest.raises(ValueError, match="map of g"):
        ecology.run(start=run.pattern)


def test_a_sweep_varies_any_parameters():
    model = ecology.Model("contact", neighbours=2)
    sweep = ecology.sweep(
        50, model=model, vary={"birth": [1, 8], "death": [1, 1.1, 1.2]}, time=50, runs=6
    )
    assert list(sweep.axes) == ["size", "birth", "death"]
    assert sweep.estimate("survival").tolist() == [[[0] * 3, [1] * 3]]
    assert np.allclose(sweep.values("mean_A").mean(axis=-1), sweep.estimate("mean_A"))
    assert np.isnan(sweep.interval_of("end_time")[0, 1]).all()
    table = pd.DataFrame(pickle.loads(pickle.dumps(sweep)))
    assert table["death"].tolist() == [1, 1.1, 1.2] * 2
    assert table["final_A"].tolist() == sweep.estimate("final_A").ravel().tolist()
    assert b"Mean density of A" in bytes(sweep.plot(show="mean", format="svg"))
    cyclic = pd.DataFrame(ecology.sweep(5, vary={"selection": [1, 2]}, runs=2))
    assert cyclic["selection"].tolist() == [1, 2]
