"""The census of many random soups."""

from __future__ import annotations

import json
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from threading import Lock
from typing import Any, TypeAlias

from . import _native, _progress
from ._analysis import ObjectCount
from ._arguments import Path, Progress, Whole, count, integer, limits, options, text
from ._checkpoint import Checkpoint
from ._rule import Rule, RuleLike, native_rule, wrap_rule
from ._value import check_version

Watch: TypeAlias = str | Iterable[str]
OnFind: TypeAlias = Callable[[str, str], object]


@dataclass(frozen=True)
class Find(ObjectCount):
    """A row of a `Search`. `sample` is the first soup that makes the object, for `load`."""

    sample: str


class Search:
    """What some of apgsearch's soups have made, and which soups those were.

    It starts with none, and `run` adds more. `+` merges searches that have no soup in common.
    Iterating gives a `Find` for each object, so `pandas.DataFrame(search)` is its table. `in`
    takes an apgcode too.

    Args:
        rule: One with two states, on the infinite plane.
        symmetry: The shape of the soups, by Catagolue's name: `C1`, `D8_1`, `8x32` and so on.
        max_generations: A soup that has not settled by then is cut off, and its objects are not
            counted.
        max_population: So is one with more cells than this.

    >>> found = Search()
    >>> found.run(100, seed="k_test")
    >>> next(iter(found))
    Find(apgcode='xs4_33', name='block', count=711, sample='soup:C1:k_test0')
    """

    __slots__ = ("__weakref__", "_inner", "_running")

    def __init__(
        self,
        rule: RuleLike = "B3/S23",
        symmetry: str = "C1",
        *,
        max_generations: Whole = 100_000,
        max_population: Whole = 100_000,
    ) -> None:
        most = limits(max_generations, max_population)
        self._start(_native.Search(native_rule(rule), text("symmetry", symmetry), most))

    def _start(self, native: _native.Search) -> Search:
        self._inner, self._running = native, Lock()
        return self

    @staticmethod
    def load(path: Path, rule: RuleLike | None = None) -> Search:
        """Reads what `save` or the command line wrote.

        Args:
            path: The file.
            rule: The search's own rule. It is needed only for a file that has a rule file's name
                and not its text. Any other rule is an error.
        """
        native = _native.Search.load(os.fsdecode(path))
        native = native if rule is None else native.with_rule(native_rule(rule))
        return Search.__new__(Search)._start(native)

    def save(self, path: Path) -> None:
        """Writes JSON, as `cellerity search --checkpoint` does. It is replaced whole or not at all.

        Raises:
            FileExistsError: The file has results that these do not include.
        """
        self._inner.save(os.fsdecode(path))

    def report(self, path: Path) -> None:
        """Writes one HTML file with a picture of each object, which plays their soups."""
        name = os.fsdecode(path)
        if not name.lower().endswith((".html", ".htm")):
            raise ValueError(f"a report's name must end in .html, unlike {name!r}")
        self._inner.report(name)

    def run(
        self,
        soups: Whole,
        seed: str | int,
        *,
        first: Whole = 0,
        threads: Whole | None = None,
        progress: Progress | None = None,
        watch: Watch = (),
        on_find: OnFind | None = None,
    ) -> None:
        """Adds those of these soups that have not been counted yet.

        After Ctrl-C it holds the soups that were finished, and the same call goes on from there.
        If soups are cut off, there is a `RuntimeWarning`.

        Args:
            soups: How many.
            seed: Any text; an int stands for its digits. A soup is made from this and its number,
                the same on every machine.
            first: The number of the first.
            threads: The most threads to use. The default is one for each core.
            progress: Is called as `progress(done, total)`, in soups. It can look at this search,
                or save it.
            watch: What to be told of as it turns up: a name, an apgcode, a kind such as
                `"spaceship"`, a prefix such as `"xp3"`, or a list of those. An object is told of
                in its first ten soups, and each object of a kind or a prefix in its first.
            on_find: Is called as `on_find(apgcode, soup)` for each of those, with a soup's name
                for `load`. By default a line is printed on standard error.

        Raises:
            LimitError: Most of the first 32 soups were cut off, so the rule seems to explode. The
                same call again goes on regardless.
        """
        self._run(soups, seed, first, threads, progress, self._watching(watch, on_find))

    def _watching(self, watch: Watch, on_find: OnFind | None) -> Callable[[], None] | None:
        """A function that tells of the finds since it was last called, if any are watched."""
        listed = watch if isinstance(watch, Iterable) and not isinstance(watch, str) else [watch]
        wanted = [text("watch", each) for each in listed]
        if on_find is not None and not callable(on_find):
            raise TypeError("on_find must be a function, which is called as on_find(apgcode, soup)")
        if on_find is not None and not wanted:
            raise ValueError("on_find needs something to watch")
        watcher = _native.SearchWatcher(self._inner, wanted)

        def tell() -> None:
            for apgcode, soup, words in watcher.news(self._inner):
                if on_find is None:
                    print(f"found: {words}", file=sys.stderr)
                else:
                    on_find(apgcode, soup)

        return tell if wanted else None

    def _run(
        self,
        soups: Whole,
        seed: str | int,
        first: Whole,
        threads: Whole | None,
        progress: Progress | None,
        tell: Callable[[], None] | None,
    ) -> None:
        seed, numbers = _soups(soups, seed, first)
        total, how = numbers[1] - numbers[0], options(threads=threads)
        cut_off_before = sum(self.cut_off.values())

        def work(report: _progress.Report | None) -> None:
            def show(so_far: _native.Search) -> None:
                self._inner = so_far
                if tell:
                    tell()
                if report:
                    report(total - so_far.missing(seed, numbers))

            self._inner, failure = self._inner.run(seed, numbers, how, (report or tell) and show)
            if failure:
                raise failure
            if tell:
                tell()

        with _progress.alone(self._running, "search"):
            _progress.reporting(progress, total, work)
        if cut_off := sum(self.cut_off.values()) - cut_off_before:
            message = (
                f"soups that were cut off at a limit, and whose objects are not counted: {cut_off}"
            )
            warnings.warn(message, RuntimeWarning, stacklevel=3)

    @property
    def rule(self) -> Rule:
        """The rule that the soups are run in."""
        return wrap_rule(self._inner.rule())

    @property
    def symmetry(self) -> str:
        """The shape of the soups."""
        return self._inner.symmetry()

    @property
    def soups(self) -> int:
        """How many have been counted, with those that were cut off."""
        return self._inner.soups()

    @property
    def objects(self) -> dict[str, int]:
        """Each apgcode with its count, the commonest first."""
        return {code: number for code, _, number in self._inner.objects()}

    @property
    def longest_lived(self) -> dict[str, int]:
        """The ten soups that take longest to settle, with their lifespans."""
        return dict(self._inner.longest_lived())

    @property
    def cut_off(self) -> dict[str, int]:
        """How many soups were `too_long`, `too_large` or `too_wide`, where any were."""
        return {limit: soups for limit, soups, _ in self._inner.cut_off()}

    def samples(self, key: str) -> list[str]:
        """The first ten soups for a key of `objects` or `cut_off`.

        `load(name)` gives the cells of one, under this search's rule.
        """
        cut_off = {limit: names for limit, _, names in self._inner.cut_off()}
        return cut_off.get(key) or self._inner.samples(text("key", key))

    def __iter__(self) -> Iterator[Find]:
        native = self._inner
        return (Find(*row, native.samples(row[0])[0]) for row in native.objects())

    def __contains__(self, item: object) -> bool:
        return item in self.objects or any(item == row for row in self)

    def __add__(self, other: Search) -> Search:
        if not isinstance(other, Search):
            return NotImplemented
        return Search.__new__(Search)._start(self._inner.merged(other._inner))

    def __radd__(self, other: int) -> Search:
        """For `sum`, which starts from 0."""
        if type(other) is not int or other != 0:
            return NotImplemented
        return Search.__new__(Search)._start(self._inner)

    def __eq__(self, other: object) -> bool:
        return self._inner == other._inner if isinstance(other, Search) else NotImplemented

    def __repr__(self) -> str:
        found = f"{self.soups} soups, {len(self.objects)} kinds of object"
        return f"<Search of {self.rule} in {self.symmetry}: {found}>"

    def __getstate__(self) -> tuple[Any, ...]:
        return 1, self.rule, self._inner.json()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_version(self, state[0])
        _, rule, stored = state
        self._start(_native.Search.parse(stored).with_rule(rule._inner))


def search(
    soups: Whole,
    seed: str | int,
    rule: RuleLike | None = None,
    symmetry: str | None = None,
    *,
    first: Whole | None = None,
    max_generations: Whole | None = None,
    max_population: Whole | None = None,
    threads: Whole | None = None,
    checkpoint: Path | None = None,
    progress: Progress | None = None,
    watch: Watch = (),
    on_find: OnFind | None = None,
) -> Search:
    """Makes a `Search` and runs it. The defaults are those of `Search` and its `run`.

    With a `checkpoint`, that file gets the results every few seconds, and the same call goes on from
    it after any interruption, with its settings for those that are not given. It is the file of the
    command line's `--checkpoint`.

    >>> list(search(1000, "k_test").objects)[:3]
    ['xs4_33', 'xp2_7', 'xs6_696']
    """
    with Checkpoint(checkpoint) as file:
        saved = file.read(Search.load)
        usual = saved or Search()
        stored = json.loads(usual._inner.json())
        found = Search(
            usual.rule if rule is None else rule,
            usual.symmetry if symmetry is None else symmetry,
            max_generations=stored["max_generations"]
            if max_generations is None
            else max_generations,
            max_population=stored["max_population"] if max_population is None else max_population,
        )
        first = usual._inner.first_asked() if first is None else first
        seed, numbers = _soups(soups, seed, first)
        if saved:
            with file.resuming():
                found._inner = found._inner.resumed(saved._inner, seed, numbers)
        tell = found._watching(watch, on_find)
        report = file.saving(lambda: found._inner, progress)
        with file.keeping(lambda: found._inner):
            found._run(soups, seed, first, threads, report, tell)
    return found


def _soups(soups: Whole, seed: str | int, first: Whole) -> tuple[str, tuple[int, int]]:
    """The seed as text, and the range of numbers."""
    total, start = count("soups", soups, most=2**53), count("first", first, most=2**53)
    return seed if isinstance(seed, str) else str(integer("seed", seed)), (start, start + total)
