import copy
import pickle
from pathlib import Path

import pytest

from cellerity import FormatError, FormatWarning, Pattern, Rule, Search, Universe, load, search

STORED = Path(__file__).with_name("version-1.pickle")

LIFE_AS_A_TABLE = (
    """@RULE Tabled
@TABLE
n_states:2
neighborhood:Moore
symmetries:permute
0111000001
1110000001
1111000001
var a={0,1}
"""
    + "".join(f"var {name}={{a}}\n" for name in "bcdefgh")
    + "1,a,b,c,d,e,f,g,h,0\n"
)


def samples():
    return [
        Rule("345/2/4:K30*,20"),
        Rule(LIFE_AS_A_TABLE).on_board(9, 8, "wrap"),
        Pattern(),
        load("glider").advance(10**30).replace(comments=["", " two\nlines "]),
        load("blinker", "B03/S23").advance(),
        Pattern.soup(9, rule="RPS"),
        Universe(load("glider", LIFE_AS_A_TABLE).advance(5), engine="tiles"),
        search(3, "a", LIFE_AS_A_TABLE),
        load("glider").identify(),
        load("beehive").census(),
        load("glider").bounding_box,
    ]


def assert_same(copies):
    for one, other in zip(copies, samples(), strict=True):
        assert one == other and type(one) is type(other)
        for field in ("generation", "name", "author", "comments", "engine"):
            assert getattr(one, field, None) == getattr(other, field, None)
    # The rule's file has come along.
    copies[6].advance(3)
    assert copies[6].pattern.cells() == load("glider").advance(8).cells()
    copies[7].run(5, "a")
    assert copies[7].soups == 5


@pytest.mark.parametrize("protocol", [0, 2, 5])
def test_everything_can_be_pickled(protocol):
    pickled = pickle.dumps(samples(), protocol)
    assert b"cellerity._" not in pickled
    assert_same(pickle.loads(pickled))


def test_everything_can_be_copied():
    assert_same(copy.deepcopy(samples()))


def test_what_the_first_release_pickled_still_opens():
    assert_same(pickle.loads(STORED.read_bytes()))


def test_a_vast_pattern_and_an_unknown_rule():
    with pytest.warns(FormatWarning):
        unknown = Pattern.parse("x = 1, y = 1, rule = Nowhere\nC!")
    for pattern in (load("gosper-gun").advance(10**30), unknown):
        assert pickle.loads(pickle.dumps(pattern)) == pattern


def test_an_error_keeps_its_place():
    error = pickle.loads(pickle.dumps(FormatError("cause", "a.rle", 3, 4)))
    assert (str(error), error.filename, error.line, error.column) == ("cause", "a.rle", 3, 4)


@pytest.mark.parametrize("kind", [Rule, Pattern, Universe, Search])
def test_a_later_layout_is_refused(kind):
    with pytest.raises(ValueError, match="later Cellerity"):
        kind.__new__(kind).__setstate__((2,))
