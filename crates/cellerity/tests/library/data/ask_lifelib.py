"""Answers each line of standard input with lifelib, for lifelib.rs.

`apgcode RLE` gives a periodic pattern's apgcode; `soup SYMMETRY TEXT` gives a soup's cells.
"""

import sys

import lifelib

# lifelib compiles itself when it is first used. Optimising would take minutes, for little work.
session = lifelib.load_rules("b3s23", optimisations=["-march=native", "-O0"], options=[])
tree = session.lifetree(n_layers=1)
for line in sys.stdin:
    match line.split():
        case ["apgcode", rle]:
            answer = tree.pattern(rle).apgcode
        case ["soup", symmetry, text]:
            answer = " ".join(map(str, tree.hashsoup("b3s23", symmetry, text).coords().flatten()))
    print("answer", answer)
