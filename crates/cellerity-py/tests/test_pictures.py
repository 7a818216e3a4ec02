"""Pictures, read back by Pillow and shown by IPython."""

import base64
import io
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from PIL import Image, ImageSequence

import cellerity
from cellerity import Pattern, Universe, load


def opened(picture):
    return Image.open(io.BytesIO(bytes(picture)))


def is_dark(image):
    return np.asarray(image.convert("L")) < 128


def test_a_still_has_the_cells():
    soup = Pattern.soup(40, 30, seed=1)
    for cells in (soup, Universe(soup)):
        picture = cells.render(zoom=1, window=soup.bounding_box)
        assert (is_dark(opened(picture)) == soup.to_array()).all()
    assert opened(soup.render(size=(64, 48))).size == (64, 48)
    assert is_dark(opened(soup.render(size=99, theme="dark")))[0, 0]


def test_a_vast_pattern_and_one_that_cannot_run_are_drawn():
    far = load("gosper-gun").advance(2**50)
    assert opened(far.render(size=64)).convert("L").getpixel((32, 32)) < 255
    assert opened(Pattern.parse("x = 2, y = 1, rule = JvN29\nAX!").render(zoom=1)).size == (6, 5)


def test_an_animation_has_each_generation_and_leaves_a_universe_alone():
    acorn, window, reports = Universe("acorn"), (-15, -10, 35, 25), []
    picture = acorn.animate(
        20, "a.gif", step=2, fps=10, zoom=1, window=window, progress=lambda *r: reports.append(r)
    )
    with Image.open("a.gif") as gif:
        frames = [is_dark(frame) for frame in ImageSequence.Iterator(gif)]
        assert gif.info["duration"] == 100
    phases = load("acorn").generations(20, step=2)
    assert all((f == p.to_array(window)).all() for f, p in zip(frames, phases, strict=True))
    assert acorn.generation == 0 and reports[-1] == (1000, 1000)
    assert bytes(picture) == bytes(acorn.animate(20, step=2, fps=10, zoom=1, window=window))


def test_a_plot_is_a_png_or_an_svg():
    pentomino = load("r-pentomino").replace(name="<R & S>")
    assert opened(pentomino.plot(200)).size == (800, 450)
    pentomino.plot(200, "plot.svg")
    assert "<R & S>" in ElementTree.parse("plot.svg").getroot()[0].text


def test_a_notebook_shows_patterns_and_pictures():
    def shown(value):
        return DisplayFormatter().format(value)[0]

    glider = load("glider")
    png = shown(glider)["image/png"]
    assert (png if isinstance(png, bytes) else base64.b64decode(png)) == bytes(glider.render())
    assert "5 cells" in shown(glider)["text/plain"]
    assert base64.b64decode(shown(glider.plot(8))["image/png"]) == bytes(glider.plot(8))
    assert shown(glider.render(format="svg"))["image/svg+xml"].startswith("<svg")
    assert 'src="data:image/gif;base64,R0lGOD' in shown(glider.animate(8))["text/html"]


def test_a_failed_picture_leaves_the_old_file(tmp_path):
    def give_up(done, total):
        raise KeyboardInterrupt

    old = load("glider").render(format="gif")
    old.save("a.gif")
    with pytest.raises(KeyboardInterrupt):
        Pattern.soup(300).animate(10**6, "a.gif", step=1, window=(0, 0, 9, 9), progress=give_up)
    assert (tmp_path / "a.gif").read_bytes() == bytes(old)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda p: p.render("a.jpg"), ValueError, "must end in .png"),
        (lambda p: p.render("nowhere/a.png"), FileNotFoundError, "nowhere"),
        (lambda p: p.render(format="bmp"), ValueError, "not a picture format"),
        (lambda p: p.render(zoom="2"), TypeError, "zoom must be a number"),
        (lambda p: p.render(zoom=0), ValueError, "a zoom must be"),
        (lambda p: p.render(size=(0, 5)), ValueError, "width must be"),
        (lambda p: p.render(size=(1, 2, 3)), TypeError, "size is"),
        (lambda p: p.render(theme="pink"), ValueError, "not a theme"),
        (lambda p: p.render().save("a.gif"), ValueError, "format is png"),
        (lambda p: p.animate(4, "a.png"), ValueError, "format is gif"),
        (lambda p: p.animate(-1), ValueError, "generations must be"),
        (lambda p: p.animate(fps=100), ValueError, "frames a second"),
        (lambda p: p.plot(4, "a.gif"), ValueError, "not a GIF"),
        (lambda p: cellerity.Picture(), TypeError, "comes from"),
        (lambda p: pickle.dumps(p.render()), TypeError, "cannot be pickled"),
    ],
)
def test_bad_arguments_are_named(call, error, cause, tmp_path):
    with pytest.raises(error, match=cause):
        call(load("glider"))
    assert not list(tmp_path.iterdir())


def test_an_animation_is_one_period_unless_it_is_given_a_length():
    def frames(picture):
        return Image.open(io.BytesIO(bytes(picture))).n_frames

    assert [frames(load(name).animate(zoom=2)) for name in ("pulsar", "lwss")] == [3, 4]
    assert frames(load("pulsar").animate(100, zoom=2)) == 101
    assert bytes(load("acorn").animate(zoom=1)) == bytes(load("acorn").animate(100, zoom=1))
