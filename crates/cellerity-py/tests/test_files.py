import gzip
import io
import zipfile
from pathlib import Path

import pytest

from cellerity import FormatError, FormatWarning, Pattern, Rule, RuleError, Universe, evolve, load


@pytest.mark.parametrize("name", ["a.rle", "a.mc.gz"])
def test_a_saved_pattern_comes_back_whole(name):
    pattern = load("acorn", "HighLife:T99,98").advance(30).replace(comments=["¡hola!"])
    for saved in (pattern, Universe(pattern)):
        saved.save(Path(name))
        for back in (load(name), Universe(name).pattern):
            assert back == pattern
            assert (back.generation, back.name, back.comments) == (30, "Acorn", ("¡hola!",))


def test_text_bytes_open_files_and_names():
    glider, text = load("glider"), "x = 3, y = 3\r\nbo$2bo$3o!"
    assert Pattern.parse(text) == Pattern.parse(gzip.compress(text.encode())) == glider
    assert load(io.StringIO(text)) == load(io.BytesIO(text.encode())) == glider
    assert Pattern.parse(glider.to_text("macrocell")) == Pattern.parse(str(glider)) == glider
    assert load("xq4_153").population == 5 and load("soup:C1:abc").population == 120
    assert all(load(name) for name in Pattern.names())
    Path("glider").write_text("o!")
    assert load("glider").population == 1


def test_a_pattern_in_a_zip_archive_is_named_by_its_path() -> None:
    Path("sub").mkdir()
    table = "n_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n010002"
    Path("sub/Ring.table").write_text(table)
    with zipfile.ZipFile("sub/all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("dot.rle", "x = 1, y = 1, rule = Ring\nA!")
        archive.writestr("row.rle", "3o!")
    with pytest.raises(ValueError, match='"dot.rle", "row.rle"'):
        load("sub/all.zip")
    assert load("sub/all.zip/dot.rle").advance().population == 5
    assert Universe(Path("sub/all.zip/row.rle")).population == 3
    assert Rule("sub/Ring.table").states == 3


def test_an_error_names_the_file_and_the_line():
    Path("bad.rle").write_text("#C fine\nx = 3, y = 1\no?o!")
    for read in (load, Universe):
        with pytest.raises(FormatError, match='"bad.rle": line 3, column 2') as caught:
            read("bad.rle")
        assert (caught.value.filename, caught.value.line, caught.value.column) == ("bad.rle", 3, 2)
    with open("bad.rle") as file, pytest.raises(FormatError, match='"bad.rle": line 3'):
        load(file)
    with pytest.raises(FormatError, match="gzip") as caught:
        Pattern.parse(gzip.compress(b"3o!")[:-9])
    assert caught.value.line is None


@pytest.mark.parametrize(
    ("source", "error", "cause"),
    [
        ("missing.rle", FileNotFoundError, "No such file or directory: 'missing.rle'"),
        ("glyder", FileNotFoundError, 'did you mean "glider"'),
        (".", IsADirectoryError, "folder"),
        ("bo$2bo$3o!", ValueError, "Pattern.parse"),
        (7, TypeError, "not int"),
    ],
)
def test_what_cannot_be_opened(source, error, cause):
    with pytest.raises(error, match=cause):
        load(source)


def test_warnings_point_at_the_caller():
    with pytest.warns(FormatWarning) as caught:
        Pattern.parse("Code: Select all\nx = 3, y = 1\n3o!")
        load("glider", "HighLife").save("a.cells")
    assert [each.filename for each in caught] == [__file__] * 2
    assert "left out" in str(caught[0].message) and "the rule" in str(caught[1].message)


def test_a_failed_save_leaves_the_old_file():
    Path("a.rle").write_text("old")
    with pytest.raises(ValueError, match="macrocell"):
        load("gosper-gun").advance(10**30).save("a.rle")
    with pytest.raises(FileNotFoundError):
        load("glider").save("nowhere/a.rle")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("a.rle", "old")]


def test_evolve_sees_that_a_rule_file_has_changed(spread):
    cell = [[0, 0, 0], [0, 1, 0], [0, 0, 0]]
    for text, population in [(spread, 5), (spread.replace("010001", "010000"), 1)] * 2:
        Path("Spread.rule").write_text(text)
        assert evolve(cell, rule="Spread.rule").sum() == population


def test_rule_files_are_found(spread):
    Path("rules").mkdir()
    Path("rules/Spread.rule").write_text(spread)
    text = "x = 1, y = 1, rule = Spread\no!"
    Path("rules/a.rle").write_text(text)
    assert Rule(spread) == Rule(Path("rules/Spread.rule")) == load("rules/a.rle").rule
    assert Pattern.parse(text, rules_dir="rules").advance().population == 5
    with pytest.warns(FormatWarning, match="Spread"), pytest.raises(ValueError, match="Spread"):
        Pattern.parse(text).advance()
    with pytest.raises(RuleError, match="line 6"):
        Rule(spread.replace("010001", "01"))
