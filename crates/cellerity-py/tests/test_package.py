"""The command, the examples and the public names."""

import doctest
import inspect
import json
import signal
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

import cellerity

HERE = Path(__file__).parent
COMMAND = Path(sys.executable).with_name("cellerity")
PAGES = ["python", "ecology", "models", "one-dimension", "own-rules", "find"]
PUBLIC = {name: getattr(cellerity, name) for name in cellerity.__all__}


def members():
    """Everything public that the package defines, by its full name."""
    ecology = {
        f"ecology.{name}": vars(cellerity.ecology)[name] for name in cellerity.ecology.__all__
    }
    for name, item in (PUBLIC | ecology).items():
        yield name, item
        for owner in item.__mro__ if inspect.isclass(item) else []:
            if owner.__module__.startswith("cellerity"):
                for key in vars(owner):
                    member = getattr(item, key, None)
                    is_code = inspect.isfunction(member) or isinstance(member, property)
                    if is_code and not key.startswith("_"):
                        yield f"{name}.{key}", member


def outline(name, item):
    is_an_error = inspect.isclass(item) and issubclass(item, Exception)
    if isinstance(item, property) or inspect.ismodule(item) or is_an_error:
        return name
    signature = inspect.signature(item)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return name + str(inspect.Signature(bare))


def test_the_signatures_are_those_that_programs_rely_on():
    """Add to that file. A change to a line needs its upgrade step in CHANGELOG.md."""
    expected = (HERE / "public_api.txt").read_text().splitlines()
    assert sorted(outline(*member) for member in members()) == expected
    assert set(dir(cellerity)) == {*PUBLIC, "__version__"}
    assert cellerity.__version__ == metadata.version("cellerity")


def test_the_docstrings_are_there_and_their_examples_are_true():
    runner = doctest.DocTestRunner()
    for name, item in [("cellerity", cellerity), *members()]:
        assert item.__doc__, name
        runner.run(doctest.DocTestParser().get_doctest(item.__doc__, PUBLIC, name, None, None))
    assert runner.failures == 0 and runner.tries > 20


@pytest.mark.parametrize("page", ["README.md", *(f"docs/{name}.md" for name in PAGES)])
def test_the_examples_of_the_manual_are_true(page):
    text = (HERE.parents[2] / page).read_text().replace("```", "")
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    runner.run(doctest.DocTestParser().get_doctest(text, {}, page, page, 0))
    assert runner.failures == 0 and runner.tries > 2


def run(*arguments):
    return subprocess.run(arguments, capture_output=True, text=True, check=False)


def test_the_command():
    for start in ([COMMAND], [sys.executable, "-m", "cellerity"]):
        assert (
            json.loads(run(*start, "run", "acorn", "-g", "5206", "--json").stdout)["population"]
            == "633"
        )
    assert run(COMMAND, "run", "missing.rle", "-g", "1").returncode == 1
    usage = run(COMMAND, "run", "--nonsense")
    assert usage.returncode == 2 and "Usage: cellerity run" in usage.stderr
    assert "numpy" not in run(sys.executable, "-X", "importtime", COMMAND, "--version").stderr


def test_the_command_and_the_package_make_the_same_soup():
    printed = run(COMMAND, *"run --soup 30x20 --seed 7 --density 0.3 -g 9 -o -".split()).stdout
    ours = cellerity.Pattern.soup(30, 20, seed=7, density=0.3).advance(9)
    assert cellerity.Pattern.parse(printed) == ours


def test_ctrl_c_stops_the_command_and_its_run_is_saved():
    arguments = "run --soup 201 --rule B1358/S0247:T201 -g 1e15 --every 1e4 -o a.rle".split()
    with subprocess.Popen([COMMAND, *arguments], stdout=subprocess.PIPE) as process:
        for _ in range(3):
            process.stdout.readline()
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode == 130 and cellerity.load("a.rle").generation > 0
