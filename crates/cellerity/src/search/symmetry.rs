//! The soups of apgsearch: 256 cells from the SHA-256 digest of a text, with copies round them.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::base::{Error, Result, bits, by_name, serde_as_text};
use crate::cells::list::{self, Cell};
use crate::cells::{Mirrors, Pattern};

/// The shape of a search's soups, by Catagolue's name for it. The default is `C1`: 16 x 16 cells
/// with no symmetry.
///
/// ```
/// use cellerity::Symmetry;
///
/// assert_eq!(Symmetry::default().soup("abc").population(), 120);
/// assert_eq!("d8_1".parse::<Symmetry>()?.to_string(), "D8_1");
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Symmetry(usize);

/// What is done with the digest's cells, which lie to the right of and below (0, 0).
#[derive(Clone, Copy, PartialEq)]
enum Copies {
    /// None, and they are in rows of this many.
    Rows(usize),
    HalfTurn,
    QuarterTurns,
    TopToBottom,
    Diagonal,
    BothAxes,
    BothDiagonals,
    AllEight,
}

/// The last part is 1 for each axis that runs between cells, and 0 if it runs through them.
const ALL: [(&str, Copies, [i64; 2]); 20] = [
    ("C1", Copies::Rows(16), [0, 0]),
    ("C2_1", Copies::HalfTurn, [0, 0]),
    ("C2_2", Copies::HalfTurn, [1, 0]),
    ("C2_4", Copies::HalfTurn, [1, 1]),
    ("C4_1", Copies::QuarterTurns, [0, 0]),
    ("C4_4", Copies::QuarterTurns, [1, 1]),
    ("D2_+1", Copies::TopToBottom, [0, 0]),
    ("D2_+2", Copies::TopToBottom, [0, 1]),
    ("D2_x", Copies::Diagonal, [0, 0]),
    ("D4_+1", Copies::BothAxes, [0, 0]),
    ("D4_+2", Copies::BothAxes, [1, 0]),
    ("D4_+4", Copies::BothAxes, [1, 1]),
    ("D4_x1", Copies::BothDiagonals, [0, 0]),
    ("D4_x4", Copies::BothDiagonals, [1, 1]),
    ("D8_1", Copies::AllEight, [0, 0]),
    ("D8_4", Copies::AllEight, [1, 1]),
    ("8x32", Copies::Rows(32), [0, 0]),
    ("4x64", Copies::Rows(64), [0, 0]),
    ("2x128", Copies::Rows(128), [0, 0]),
    ("1x256", Copies::Rows(256), [0, 0]),
];

impl Symmetry {
    /// All that there are.
    pub fn all() -> impl Iterator<Item = Symmetry> {
        (0..ALL.len()).map(Symmetry)
    }

    /// The soup that Catagolue shows for this text, centred on (0, 0). In a
    /// [`Search`](crate::Search), the text is the seed and then the soup's number.
    pub fn soup(self, text: &str) -> Pattern {
        let mut cells = Vec::new();
        self.fill(text, &mut cells);
        self.mirrors().unfold(&mut cells);
        list::to_pattern(&cells).expect("a thousand cells fit in memory")
    }

    /// Those that run along the axes.
    pub(super) fn mirrors(self) -> Mirrors {
        match ALL[self.0] {
            (_, Copies::TopToBottom, [_, down]) => Mirrors([None, Some(down)]),
            (_, Copies::BothAxes | Copies::AllEight, offsets) => Mirrors(offsets.map(Some)),
            _ => Mirrors::NONE,
        }
    }

    /// Only the fundamental part of those mirrors. The cells are in no order, and some may come twice.
    pub(super) fn fill(self, text: &str, cells: &mut Vec<Cell>) {
        let (_, copies, [across, down]) = ALL[self.0];
        let width = if let Copies::Rows(width) = copies { width } else { 16 };
        // An early apgsearch turned these soups over, and only seeds that start `l_` are spared.
        let is_transposed =
            (copies, across, down) == (Copies::HalfTurn, 1, 0) && !text.starts_with("l_");
        let centring = match copies {
            Copies::Rows(_) | Copies::Diagonal => [-(width as i64) / 2, -(128 / width as i64)],
            Copies::TopToBottom => [-8, 0],
            _ => [0, 0],
        };
        cells.clear();
        let mut add = |places: &[[i64; 2]]| {
            cells.extend(places.iter().map(|&place| Cell::new(place, 1).moved(centring)));
        };
        let digest = Sha256::digest(text);
        for (index, word) in digest.as_chunks().0.iter().enumerate() {
            for bit in
                bits::ones(u64::from_be_bytes(*word).reverse_bits()).map(|bit| 64 * index + bit)
            {
                let [x, y] = [bit & (width - 1), bit >> width.ilog2()].map(|at| at as i64);
                let [x, y] = if is_transposed { [y, x] } else { [x, y] };
                let (left, up) = (|x: i64| -x - across, |y: i64| -y - down);
                match copies {
                    Copies::Rows(_) | Copies::TopToBottom | Copies::BothAxes => add(&[[x, y]]),
                    Copies::HalfTurn => add(&[[x, y], [left(x), up(y)]]),
                    Copies::QuarterTurns => {
                        add(&[[x, y], [left(y), x], [left(x), up(y)], [y, up(x)]])
                    }
                    Copies::Diagonal | Copies::AllEight if x >= y => add(&[[x, y], [y, x]]),
                    Copies::BothDiagonals => {
                        if x >= y {
                            add(&[[x, y], [y, x], [left(x), up(y)], [left(y), up(x)]]);
                        }
                        if x <= y {
                            add(&[[left(x), y], [left(y), x], [x, up(y)], [y, up(x)]]);
                        }
                    }
                    Copies::Diagonal | Copies::AllEight => {}
                }
            }
        }
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(ALL[self.0].0)
    }
}

impl fmt::Debug for Symmetry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Symmetry({self})")
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let all: Vec<_> = Self::all().collect();
        by_name(&all, |one| ALL[one.0].0, text, "a symmetry")
    }
}

serde_as_text!(Symmetry);
