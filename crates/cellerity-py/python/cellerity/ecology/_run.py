"""One run of a lattice."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .. import _arrays, _native, _picture, _progress
from .._arguments import WORD, Path, Progress, Whole, count, number, options
from .._arrays import Array
from .._pattern import Pattern, wrap_pattern
from .._picture import Format, Picture, Size, Theme
from .._rule import native_rule
from ._model import Model, Rates, Time, is_several, native_model, rates, side, time_text

_USUAL_SIDE = 200


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What `run` returns. A site's state is 0 if it is empty, and otherwise its species plus 1.

    Attributes:
        times: Those of the samples. The last is the end of the run.
        densities: The share of the sites that each species has, with the axes (time, species).
        extinction_times: For each species, when it died out, or infinity if it has not.
        states: The last lattice, with the axes (y, x).
        snapshots: If they were asked for, the lattices with the axes (time, y, x).
        pattern: The last lattice again, to save or to start from. Its comments describe the run.
        record: The raw rates, the conventions, the seed and the version, as
            `cellerity ecology run --json` gives them.
    """

    times: Array
    densities: Array
    extinction_times: Array
    states: Array
    snapshots: Array | None
    pattern: Pattern
    record: dict[str, Any]

    def render(
        self,
        path: Path | None = None,
        *,
        format: Format | None = None,
        zoom: float | None = None,
        theme: Theme = "light",
    ) -> Picture:
        """Draws the last lattice. The arguments are those of `Pattern.render`."""
        look = _picture.look(None, zoom, None, theme, None)
        return self._draw(self.pattern._inner.draw, look, None, path, format)

    def animate(
        self,
        path: Path | None = None,
        *,
        zoom: float | None = None,
        theme: Theme = "light",
        fps: float = 15,
    ) -> Picture:
        """Makes a GIF of the snapshots. By default it is at most 600 pixels a side."""
        if self.snapshots is None:
            raise ValueError("the run has no snapshots; make it with snapshots=True")
        fitting = min(600 / max(self.states.shape), 20)
        usual = math.floor(fitting) or 2.0 ** math.floor(math.log2(fitting))
        look = _picture.look(None, usual if zoom is None else zoom, None, theme, None)
        rule = self.pattern._inner.rule()
        grids = _arrays.to_grids(self.snapshots, rule)
        pace = _picture.run(0, None, number("fps", fps), False)
        return self._draw(
            lambda drawing, report: drawing.of_frames(grids, rule, report), look, pace, path, "gif"
        )

    def plot(
        self,
        path: Path | None = None,
        *,
        format: Format | None = None,
        size: Size | None = None,
        theme: Theme = "light",
    ) -> Picture:
        """Plots the densities over time, as PNG or SVG."""
        model = native_model(Model(species=self.densities.shape[1]))
        samples = list(zip(self.times.tolist(), self.densities.tolist(), strict=True))
        look = _picture.look(size, None, None, theme, None)
        return self._draw(
            lambda drawing, _: drawing.of_densities(model, samples), look, None, path, format
        )

    def _draw(
        self,
        paint: Callable[[_native.Drawing, _progress.Report | None], bytes],
        look: _picture.Look,
        pace: _picture.Run | None,
        path: Path | None,
        format: Format | None,
    ) -> Picture:
        comment = "\n".join(self.pattern.comments)
        return _picture.draw_with(
            lambda drawing, report: paint(drawing.with_comment(comment), report),
            *(look, pace, path, format),
        )

    def __repr__(self) -> str:
        height, width = self.states.shape
        left = (
            f"{np.isinf(self.extinction_times).sum()} of {len(self.extinction_times)} species left"
        )
        return f"<Run of {width} x {height} to time {self.times[-1]:g}: {left}>"


def run(
    size: Size | None = None,
    mobility: Rates | None = None,
    time: Time = 1000,
    *,
    exchange: Rates | None = None,
    model: Model | None = None,
    start: Pattern | ArrayLike | None = None,
    seed: Whole = 0,
    every: Time | None = None,
    skip: Time = 0,
    survivors: Whole | None = None,
    snapshots: bool = False,
    engine: Literal["auto", "reference"] = "auto",
    progress: Progress | None = None,
) -> Run:
    """Runs a lattice, and samples it on the way.

    Args:
        size: The side, or (width, height). The default is 200, or that of the start or of the
            model's rule.
        mobility: M, which on N sites means an exchange rate of 2MN: one number, or one for each
            species. The default is 3e-5.
        time: How long to run: units of time, or `"N"` or `"10N"`.
        exchange: The raw rate, in place of `mobility`.
        model: The default is that of the 2007 paper.
        start: A 2-D array of states, or a `Pattern`. Under a cyclic rule such as RPS, each of a
            pattern's colours is a species. The default is a random start.
        seed: It gives the same run on every machine, however often it is sampled.
        every: The time between samples. The default is a round one that gives at most 200; with
            `survivors`, it starts at 1 and grows.
        skip: The time of the first sample.
        survivors: Stop early, once no more than this many species are left.
        snapshots: Whether to keep the lattice of each sample.
        engine: `"reference"` is slow and plain, for checking.
        progress: Is called as `progress(done, total)`, in whole units of time.

    >>> result = ecology.run(50, 1e-4, time=100, every=10, snapshots=True)
    >>> result.densities.shape, result.snapshots.shape
    ((11, 3), (11, 50, 50))
    """
    if mobility is not None and exchange is not None:
        raise ValueError("give a mobility or an exchange rate, not both")
    if engine not in ("auto", "reference"):
        raise ValueError(f'engine must be "auto" or "reference", not {engine!r}')
    moving = None if mobility is None else (True, rates("mobility", mobility))
    moving = moving if exchange is None else (False, rates("exchange", exchange))
    native, sides, cells = _start(model, size, start)
    lattice = _native.Lattice(
        native, moving, sides, cells, count("seed", seed, most=WORD), options(engine)
    )
    most = None if survivors is None else count("survivors", survivors, 1, native.species() - 1)
    first, end = lattice.units(time_text("skip", skip)), lattice.units(time_text("time", time))
    interval = None if every is None else lattice.units(time_text("every", every))
    times = np.array(lattice.sample_times(first, end, interval, most is not None))
    width, height = lattice.size()
    what = f"{len(times)} samples"
    densities = _arrays.empty((len(times), native.species()), float, what)
    frames = _arrays.empty((len(times), height, width), np.uint8, what) if snapshots else None

    def work(report: _progress.Report | None) -> int:
        last_report = monotonic()
        for index, target in enumerate(times):
            lattice.advance_to(target, most, report)
            times[index], densities[index] = lattice.time(), lattice.densities()
            if frames is not None:
                frames[index] = lattice.states().reshape(height, width)
            if most is not None and lattice.survivors() <= most:
                break
            if report and monotonic() - last_report >= _progress.SECONDS_BETWEEN_REPORTS:
                report(int(target))
                last_report = monotonic()
        return index + 1

    taken = _progress.reporting(progress, math.ceil(times[-1]), work)
    record = json.loads(lattice.summary())
    return Run(
        times[:taken],
        densities[:taken],
        np.array([np.inf if time is None else time for time in record["extinction_times"]]),
        lattice.states().reshape(height, width),
        None if frames is None else frames[:taken],
        wrap_pattern(lattice.pattern()),
        record,
    )


def _start(
    model: Model | None, size: Size | None, start: Pattern | ArrayLike | None
) -> tuple[_native.Model, tuple[int, int] | None, _native.Pattern | _native.Grids | None]:
    sides = None
    if size is not None:
        pair: tuple[Any, ...] = tuple(size) if is_several(size) else (size, size)
        if len(pair) != 2:
            raise TypeError("size is (width, height), or one number for a square")
        sides = side(pair[0]), side(pair[1])
    if sides is None and isinstance(model, Model) and model.rule is not None:
        board = native_rule(model.rule).board()
        sides = None if board is None else (board[2], board[3])
    if start is None:
        return native_model(model), sides or (_USUAL_SIDE, _USUAL_SIDE), None
    if isinstance(model, Model) and model.densities is not None:
        raise ValueError("densities are for a random start, and this run is given its start")
    if isinstance(start, Pattern):
        rule = start._inner.rule()
        return native_model(model, rule if rule.is_cyclic() else None), sides, start._inner
    if isinstance(start, str):
        raise TypeError("start must be an array or a Pattern; cellerity.load reads a file")
    native, states = native_model(model), _arrays.as_array(start)
    if states.ndim != 2 or sides not in (None, states.shape[::-1]):
        wanted = "2 axes" if sides is None else f"the shape {sides[::-1]}"
        raise ValueError(f"start has the shape {states.shape}, and needs {wanted}")
    if states.dtype.kind in "iufO" and not np.isin(states, range(native.species() + 1)).all():
        raise ValueError(f"start's states must be 0 for an empty site, or 1 to {native.species()}")
    return native, None, _arrays.to_grids(states, native_rule("R1/T1/C256/NN"))
