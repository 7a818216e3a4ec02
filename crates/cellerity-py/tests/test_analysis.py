from collections import Counter

import pandas as pd
import pytest

from cellerity import FormatError, LimitError, Search, Universe, load, search


def test_identities_make_a_table():
    names = ["block", "pulsar", "lwss", "gosper-gun", "acorn", "diehard"]
    table = pd.DataFrame([load(name).identify() for name in names], index=names)
    kinds = ["still_life", "oscillator", "spaceship", "gun", "methuselah", "dies"]
    assert table["kind"].tolist() == kinds
    assert table["period"].tolist()[:4] == [1, 3, 4, 30]
    assert table.loc["acorn", ["lifespan", "final_population"]].tolist() == [5206, 633]
    assert Universe("glider").identify().displacement == (1, 1)


def test_a_census_makes_a_table():
    census = load("r-pentomino").census()
    assert (census.lifespan, census.final_population) == (1103, 116)
    table = pd.DataFrame(census)
    assert list(table) == ["apgcode", "name", "count"] and table["count"].sum() == 25
    assert table.iloc[0].tolist() == ["xs4_33", "block", 8]
    assert "xq4_153" in census and next(iter(census)) in census and "xs4_252" not in census


def test_limits():
    far_apart = load("block") | load("glider").translate(10**30, 0)
    assert far_apart.identify(max_generations=100).cut_off == "too_wide"
    with pytest.raises(LimitError, match="too far"):
        far_apart.census(max_generations=100)
    assert load("acorn").identify(max_generations=100).cut_off == "too_long"
    with pytest.raises(LimitError, match="past 50 cells"):
        load("acorn").census(max_population=50)
    with pytest.raises(LimitError, match="explode"):
        search(100, "a", "B2/S", max_population=1000)
    with pytest.warns(RuntimeWarning, match="cut off") as caught:
        found = search(20, "a", max_generations=300)
    assert caught[0].filename == __file__
    assert load(found.samples("too_long")[0]).census().lifespan > 200
    assert 0 < found.cut_off["too_long"] < 20


def test_a_search_is_the_census_of_its_soups():
    found = search(20, "k_test", symmetry="D2_x", first=5)
    censuses = {
        name: load(name).census() for name in (f"soup:D2_x:k_test{n}" for n in range(5, 25))
    }
    assert found.objects == sum((Counter(each.objects) for each in censuses.values()), Counter())
    assert all(row.apgcode in censuses[row.sample].objects for row in found)
    assert all(censuses[name].lifespan == age for name, age in found.longest_lived.items())
    assert list(pd.DataFrame(found)) == ["apgcode", "name", "count", "sample"]
    assert "xs4_33" in found and "xs4" not in found
    assert search(3, 12) == search(3, "12")


def test_searches_resume_and_merge():
    whole, parts = search(300, "s"), [search(100, "s", first=first) for first in (0, 100, 200)]
    assert sum(parts) == whole != parts[0]
    parts[1].save("part.json")
    resumed = Search.load("part.json")
    resumed.run(300, "s", threads=1)
    assert resumed == whole
    with pytest.raises(ValueError):
        whole + parts[0]


def test_a_broken_search_file_is_named():
    load("glider").save("a.rle")
    with pytest.raises(FormatError, match='"a.rle": line 1'):
        Search.load("a.rle")


def test_a_search_tells_of_what_is_watched(capsys):
    found = search(2, "demo", first=90, watch="lwss")
    assert capsys.readouterr().err == "found: LWSS (xq4_6frc) in soup:C1:demo91\n"
    told = []
    found.run(1, "demo", watch=["lwss", "block"], on_find=lambda *find: told.append(find))
    assert told == [("xs4_33", "soup:C1:demo0")]
    with pytest.raises(ValueError, match='did you mean "pulsar"'):
        found.run(1e9, "demo", watch="pulsr")
    with pytest.raises(TypeError, match="watch must be a str"):
        found.run(1e9, "demo", watch=3)


def test_a_report_is_one_page(tmp_path):
    found = search(2, "</script>")
    found.report(tmp_path / "found.html")
    page = (tmp_path / "found.html").read_text()
    assert '"apgcode":"xs4_33"' in page and page.count("</script>") == 3
    with pytest.raises(ValueError, match="must end in .html"):
        found.report(tmp_path / "found.json")
