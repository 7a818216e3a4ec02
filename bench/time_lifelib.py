"""Prints lifelib's seconds to load and advance a pattern, and the population.

Arguments: the file, the generations, the memory in MiB, and n_layers.
"""

import sys
import time

import lifelib  # type: ignore[import-not-found]


def main(path: str, generations: int, memory: int, layers: int) -> None:
    tree = lifelib.load_rules("b3s23").lifetree(memory=memory, n_layers=layers)
    start = time.perf_counter()
    population = tree.load(path).advance(generations).population
    print(time.perf_counter() - start, population)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
