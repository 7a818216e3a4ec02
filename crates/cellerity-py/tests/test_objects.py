"""Matching, splitting, rewinding and colliding."""

import pickle

import pytest

from cellerity import Pattern, collide, load

ASH = load("r-pentomino").advance(1200)


def test_each_match_is_the_object_in_its_phase_and_orientation():
    for name, expected in [("glider", 6), ("blinker", 4), ("block", 8), ("pulsar", 0)]:
        matches = ASH.match(name)
        assert (matches.count, len(list(matches)), bool(matches)) == (
            expected,
            expected,
            expected > 0,
        )
        for match in matches:
            view = load(name).advance(match.phase)
            view = view.mirror(match.mirror) if match.mirror else view.rotate(match.rotation)
            assert view.move_to(match.x, match.y) == match.pattern <= ASH


def test_a_name_is_read_under_the_patterns_rule_and_a_match_can_cross_an_edge():
    corners = Pattern.from_cells([(-5, -5), (4, -5), (-5, 4), (4, 4)], "HighLife:T10,10")
    [match] = corners.match("block")
    assert (match.x, match.y, match.pattern.population) == (4, 4, 4)
    assert corners.census().objects == {"xs4_33": 1}


def test_the_pieces_are_the_pattern():
    split = ASH.split()
    assert (len(split), split.active, split.objects) == (25, 0, ASH.census().objects)
    whole = split.rest
    for piece in split:
        assert piece.pattern.identify().name == piece.name
        whole |= piece.pattern
    assert whole == ASH


def test_substitute_rewind_and_canonical():
    assert ASH.substitute("glider", Pattern()).population == 86
    assert load("block").substitute("block", "blinker", offset=(2, -1)) == load(
        "blinker"
    ).translate(2, -1)
    assert ASH.rewind(50) == load("r-pentomino").advance(1150)
    assert len({ASH.canonical(), ASH.mirror().translate(5, 5).canonical()}) == 1
    with pytest.raises(ValueError, match="would not lead"):
        ASH.rewind(5000)
    with pytest.raises(ValueError, match="clearance"):
        ASH.match("block", clearance=-1)


def test_collisions_are_a_sequence_that_can_be_narrowed():
    reports = []
    collisions = collide("glider", load("glider"), progress=lambda *both: reports.append(both))
    assert (len(collisions), reports[-1]) == (71, (71, 71))
    assert all(each.pattern.census().objects == each.objects for each in collisions[::9])
    assert pickle.loads(pickle.dumps(collisions[-1])) == collisions[70]
    blocks = collide("glider", "glider", makes=["block", "block"], clean=True)
    assert (
        blocks.tried == 71
        and [each.objects for each in blocks] == [{"xs4_33": 2}] * len(blocks) != []
    )
    assert collide("glider", "block", "glider", within=0, rule="HighLife").tried > 100
    with pytest.raises(ValueError, match="no object moves"):
        collide("block", "blinker")


def test_an_identity_says_what_a_pattern_becomes_and_emits():
    light = Pattern.parse("3o$bo!").identify()
    assert (light.final_name, light.final_period, light.leaves) == (
        "traffic light",
        2,
        {"xp2_7": 4},
    )
    gun = load("gosper-gun").identify()
    assert (gun.emits, gun.proved, light.proved) == ({"xq4_153": 1}, False, True)
    assert (load("lwss").identify().velocity, len({gun, light})) == ("c/2 orthogonal", 2)
