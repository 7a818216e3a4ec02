//! Alan Hensel's letters for the shapes that live neighbours can make, and Paul Callahan's for hexagons.

use once_cell::race::OnceBox;

use super::local::{Block, CENTRE, HEXAGONAL};

/// The shapes that each number of live neighbours can take. 0 and 8 have one, with no letter.
pub(crate) const SHAPES: [&str; 9] =
    ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""];

/// The places in a block of the eight neighbours, clockwise from the north.
pub(crate) const RING: [usize; 8] = [1, 2, 5, 8, 7, 6, 3, 0];

/// One of each shape, as places in [`RING`]. Those of 5, 6 and 7 are the gaps in those of 3, 2 and 1.
const EXAMPLES: [&str; 5] = [
    "",
    "1 0",
    "01 13 02 04 03 15",
    "012 135 024 123 023 025 013 015 014 035",
    "0123 1357 0246 0134 0245 0235 1235 0125 0124 0345 1245 0135 0145",
];

/// Which of the [`SHAPES`] for their number the neighbours in a block make.
pub(crate) fn shape_of(block: Block) -> usize {
    static TABLE: OnceBox<[u8; 512]> = OnceBox::new();
    let table = TABLE.get_or_init(|| {
        let mut table = Box::new([0; 512]);
        for (count, examples) in EXAMPLES.iter().enumerate() {
            for (shape, example) in (0..).zip(examples.split(' ')) {
                for (turn, direction) in (0..4).flat_map(|turn| [(2 * turn, 1), (2 * turn, 7)]) {
                    let place =
                        |digit: u8| RING[(usize::from(digit - b'0') * direction + turn) % 8];
                    let block: usize = example.bytes().map(|digit| 1 << place(digit)).sum();
                    table[block] = shape;
                    if count < 4 {
                        table[block ^ 511 ^ usize::from(CENTRE)] = shape;
                    }
                }
            }
        }
        table
    });
    table[usize::from(block & !CENTRE)].into()
}

/// On the hexagonal grid: the shapes that each number of live neighbours can take.
const HEXAGONAL_SHAPES: [&str; 9] = ["", "", "omp", "omp", "omp", "", "", "", ""];

/// The letters for each number of these neighbours.
pub(crate) fn letters(neighbours: Block) -> &'static [&'static str; 9] {
    if neighbours == HEXAGONAL { &HEXAGONAL_SHAPES } else { &SHAPES }
}

/// Which of the [`letters`] for their number these neighbours in a block make.
pub(crate) fn shape_among(neighbours: Block, block: Block) -> usize {
    if neighbours != HEXAGONAL {
        return shape_of(block);
    }
    let ring = [1, 5, 8, 7, 3, 0].map(|place| block >> place & 1 == 1);
    // The runs of live cells round the ring, and whether it is the same after half a turn.
    let runs = (0..6).filter(|&at| ring[at] && !ring[(at + 1) % 6]).count();
    match (runs, ring[..3] == ring[3..]) {
        (..=1, _) => 0,
        (2, false) => 1,
        _ => 2,
    }
}
