"""The rules in plain NumPy, to compare with."""

import numpy as np


def shifted(cells, offsets, wraps, outside=0):
    height, width = cells.shape[-2:]
    margins = [(0, 0)] * (cells.ndim - 2) + [(1, 1), (1, 1)]
    how = {"mode": "wrap"} if wraps else {"constant_values": outside}
    padded = np.pad(cells.astype(int), margins, **how)
    return [padded[..., 1 + y : 1 + y + height, 1 + x : 1 + x + width] for x, y in offsets]


def generations_step(cells, wraps, birth=(3,), survival=(2, 3), states=2):
    ring = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
    count = sum(neighbour == 1 for neighbour in shifted(cells, ring, wraps))
    lives = (cells == 0) & np.isin(count, birth) | (cells == 1) & np.isin(count, survival)
    return np.where(lives, 1, np.where(cells == 0, 0, (cells + 1) % states))


def rps_step(cells, wraps):
    predator = (cells + 1) % 3
    neighbours = shifted(cells, [(0, 1), (1, 0), (0, -1), (-1, 0)], wraps, outside=-1)
    return np.where(sum(each == predator for each in neighbours), predator, cells)


def soup(shape, states=2, seed=1):
    return np.random.default_rng(seed).integers(0, states, shape)
