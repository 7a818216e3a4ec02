"""The notebook's viewer, with this side playing the page. web/tests has the other side."""

import gzip
import subprocess
import sys

import pytest

import cellerity


def report(viewer, **news):
    viewer.set_state({"_shown": {"version": viewer.get_state()["_given"]["version"], **news}})


def packed(pattern):
    return memoryview(gzip.compress(pattern.to_text("macrocell").encode()))


def test_the_page_is_given_the_cells_and_its_engine():
    universe = cellerity.Universe("gosper-gun")
    universe.advance(10**18)
    state = universe.view(play=True, height=300).get_state()
    given = cellerity.Pattern.parse(state["_given"]["cells"])
    assert (given, given.generation, state["height"]) == (universe.pattern, 10**18, 300)
    assert '"engine":"H4sI' in state["_esm"] and "export default" in state["_esm"]


def test_the_cells_on_show_are_read_back_and_replaced():
    glider, block, seen = cellerity.load("glider"), cellerity.load("block"), []
    viewer = glider.view()
    viewer.on_change(seen.append)
    assert viewer.pattern == glider
    report(viewer, cells=packed(glider.advance(9)))
    assert (viewer.pattern, viewer.pattern.generation) == (glider.advance(9), 9)
    assert seen == [glider.advance(9)]
    assert repr(glider.advance(9)) in repr(viewer)

    viewer.pattern = block
    # This was on its way already.
    viewer.set_state({"_shown": {"version": 0, "cells": packed(glider)}})
    assert viewer.pattern == block


def test_cells_that_did_not_arrive_are_an_error_and_not_older_ones():
    viewer = cellerity.load("glider").view()
    viewer.on_change(pytest.fail)
    report(viewer, error="that would be over 256 MiB")
    assert repr(viewer) == "<Viewer>"
    with pytest.raises(cellerity.LimitError, match="over 256 MiB"):
        _ = viewer.pattern


def test_bad_arguments_are_named():
    glider = cellerity.load("glider")
    with pytest.raises(ValueError, match="height"):
        glider.view(height=0)
    with pytest.raises(ValueError, match="'light' or 'dark'"):
        glider.view(theme="blue")
    with pytest.raises(TypeError, match="expected a Pattern"):
        glider.view().pattern = "glider"


def test_without_anywidget_it_says_what_to_install():
    code = "import sys, cellerity; sys.modules['anywidget'] = None; cellerity.load('block').view()"
    outcome = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "pip install anywidget" in outcome.stderr
