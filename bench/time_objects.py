"""Prints lifelib's seconds for a question about objects, and then its answer, a line for each part.

Arguments: the question, and a file. For `collide`, each line of that is a pattern's RLE.
"""

import sys
import time
from pathlib import Path
from typing import Any

import lifelib  # type: ignore[import-not-found]

TREE = lifelib.load_rules("b3s23").lifetree(memory=4000, n_layers=1)
TOUCHING = "ooo$ooo$ooo!"
SHARING_A_NEIGHBOUR = "5o$5o$5o$5o$5o!"
TURNS = ["identity", "rot90", "rot180", "rot270"]


def match(path: str, rle: str) -> tuple[float, list[str]]:
    """The top left corner of each match, in any phase and orientation."""
    field, start = TREE.load(path), TREE.pattern(rle)
    views = [start[phase](turn) for phase in range(start.period) for turn in TURNS]
    at_origin = [view(-view.bounding_box[0], -view.bounding_box[1]) for view in views]
    different = {view.rle_string(): view for view in at_origin}.values()
    began = time.perf_counter()
    found = [field.match(view, halo=TOUCHING) for view in different]
    count = sum(each.population for each in found)
    seconds = time.perf_counter() - began
    corners = [f"{x} {y}" for each in found for x, y in each.coords().tolist()]
    assert len(corners) == count
    return seconds, corners


def components(path: str) -> tuple[float, list[str]]:
    """The box of each island."""
    field = TREE.load(path)
    began = time.perf_counter()
    islands = field.components()
    seconds = time.perf_counter() - began
    return seconds, [" ".join(map(str, [*each.bounding_box, each.population])) for each in islands]


def census(pattern: Any) -> list[str]:
    """Runs until the population has repeated for a while, and names the clumps."""
    populations = [pattern.population]
    while len(populations) < 4 or len(set(populations[-4:])) > 1:
        pattern = pattern[120]
        populations.append(pattern.population)
    envelope = pattern + pattern[1] + pattern[2] + pattern[3]
    return [(pattern & clump).apgcode for clump in envelope.components(SHARING_A_NEIGHBOUR)]


def collide(path: str) -> tuple[float, list[str]]:
    """The apgcodes of the clumps that each pattern leaves."""
    lines = Path(path).read_text().splitlines()
    began = time.perf_counter()
    answers = [" ".join(census(TREE.pattern(rle))) for rle in lines]
    return time.perf_counter() - began, answers


def main(question: str, path: str, *more: str) -> None:
    if question == "match":
        seconds, answer = match(path, *more)
    else:
        seconds, answer = {"components": components, "collide": collide}[question](path)
    print("seconds", seconds)
    print(*answer, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
