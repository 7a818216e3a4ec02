import pickle

import pytest

import cellerity
from cellerity import Finds, find

GARDEN = "bob3obo$2bobobo2bo$ob3o2b2o$bob5obo$o2bo2b4o$4o2bo2bo$ob5obo$b2o2b3obo$o2bobobo$2bob3obo!"


def test_each_kind_is_found():
    assert find("ship", speed="c/4d", box=5).identities[0].name == "glider"
    assert find("ship", speed="c/3", box=(16, 5))[0].population == 25
    assert find("oscillator", period=2, box=5, fewest=True)[0].population == 3
    assert len(find("still", cells=9, all=True)) == 10
    assert find("ship", speed="c", box=5, rule="345/2/4")[0].rule == cellerity.Rule("345/2/4")
    acorn = cellerity.load("acorn")
    assert list(find("parent", acorn, generations=2)[0].advance(2)) == list(acorn)


def test_none_says_what_was_searched():
    finds = find("ship", speed="c/4", width=6)
    assert (finds.outcome, list(finds)) == ("none", [])
    assert "at most 6 wide" in finds.description
    assert finds.partial.population > 0
    assert find("parent", GARDEN).garden_of_eden
    lone = find("parent", "o!", margin=0)
    assert (lone.outcome, lone.garden_of_eden) == ("none", False)


def test_a_template_is_text_or_a_file(tmp_path):
    text = "rule B36/S23\nperiod 1\no??\n???\n"
    (tmp_path / "block.txt").write_text(text, encoding="utf-16")
    for source in [text, tmp_path / "block.txt"]:
        block = find("fill", source, fewest=True)[0]
        assert (block.population, str(block.rule)) == (4, "B36/S23")
    with pytest.raises(cellerity.FormatError, match="line 2"):
        find("fill", "??\n?x")


def test_a_limit_stops_it_and_a_checkpoint_goes_on(tmp_path):
    path = tmp_path / "still.json"
    first = find("still", cells=13, all=True, limit=1, checkpoint=path)
    assert first.outcome == "stopped" and 0 < len(first) < 240
    assert Finds.load(path).patterns == first.patterns
    assert pickle.loads(pickle.dumps(first)).patterns == first.patterns
    with pytest.raises(ValueError, match="cannot go on from"):
        find("still", cells=12, checkpoint=path)
    last = find(checkpoint=path)
    assert (last.outcome, len(last)) == ("found", 240)
    assert find("ship", speed="c/8", width=12, max_time=0.05).outcome == "stopped"


def test_an_interrupt_has_what_was_found():
    def interrupt(steps, branches):
        assert steps >= 0 and branches > 0
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        find("still", cells=30, all=True, progress=interrupt)
    assert caught.value.finds.outcome == "stopped"


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({}, ValueError, "say what to find"),
        ({"kind": "gun"}, ValueError, "kind must be"),
        ({"kind": "ship", "speed": "c/4"}, TypeError, "needs width or box"),
        ({"kind": "ship", "speed": "fast", "width": 4}, ValueError, "not a speed"),
        ({"kind": "still", "cells": 4, "period": 2}, TypeError, "takes no period"),
        ({"kind": "still", "cells": -4}, ValueError, "cells must be"),
        ({"kind": "still", "box": (4, 4, 4)}, ValueError, "width, height"),
        ({"kind": "still", "box": 4, "symmetry": "C3"}, ValueError, "not a symmetry"),
    ],
)
def test_bad_arguments_are_named(arguments, error, cause):
    with pytest.raises(error, match=cause):
        find(**arguments)


def test_identities_are_what_identify_says_of_each_find():
    parents = find("parent", "blinker", margin=1, all=True, max_population=4)
    assert len(parents.patterns) > 3
    assert parents.identities == tuple(parent.identify() for parent in parents)
