//! Neighbourhoods of any range.

/// The shapes that a letter names.
pub(crate) const SHAPES: [(char, &str); 15] = [
    ('M', "square (Moore)"),
    ('N', "diamond (von Neumann)"),
    ('C', "circular"),
    ('2', "Euclidean"),
    ('B', "checkerboard"),
    ('D', "aligned checkerboard"),
    ('+', "cross"),
    ('X', "saltire"),
    ('*', "star"),
    ('#', "hash"),
    ('H', "hexagonal"),
    ('A', "asterisk"),
    ('3', "tripod"),
    ('L', "triangular"),
    ('G', "Gaussian"),
];

/// Some of the twelve triangles that touch one: the letter after the `L`, a name, and for the row above a cell that
/// points down, its own row and the row below, a bit for each of five cells.
pub(crate) type Triangle = (&'static str, &'static str, [u8; 3]);

pub(crate) const TRIANGLES: [Triangle; 7] = [
    ("E", "triangular edges", [0b00100, 0b01010, 0b00000]),
    ("V", "triangular vertices", [0b11011, 0b10001, 0b01110]),
    ("I", "triangular inner", [0b10101, 0b01010, 0b00100]),
    ("O", "triangular outer", [0b01010, 0b10001, 0b01010]),
    ("R", "triangular radiation", [0b10001, 0b00000, 0b00100]),
    ("B", "triangular biohazard", [0b01110, 0b11011, 0b01010]),
    ("", "triangular", [0b11111, 0b11011, 0b01110]),
];

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Neighbourhood {
    pub(crate) range: usize,
    /// One of [`SHAPES`], or `@` or `W`.
    pub(crate) letter: char,
    /// After `@` or `W`: the weight of each cell of the square in reading order, and how they and
    /// the grid are spelled.
    pub(crate) weights: Vec<i8>,
    pub(crate) spelling: String,
    /// The weight of each state. If this is empty, state 1 alone counts.
    pub(crate) state_weights: Vec<u8>,
    /// Only in the notation of `B456/S34L`, where the letter is `L` and the range 1.
    pub(crate) triangle: Option<&'static Triangle>,
}

/// A cell that counts, from the one whose neighbour it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Neighbour {
    pub(crate) right: i32,
    pub(crate) down: i32,
    pub(crate) weight: i32,
}

impl Neighbourhood {
    pub(crate) fn named(letter: char, range: usize) -> Self {
        let (weights, spelling, state_weights) = Default::default();
        Neighbourhood { range, letter, weights, spelling, state_weights, triangle: None }
    }

    /// The same cells, each of weight 1.
    pub(super) fn unweighted(&self) -> Self {
        let letter = if self.letter == 'G' { 'M' } else { self.letter };
        let weights = self.weights.iter().map(|&weight| (weight != 0).into()).collect();
        Neighbourhood { letter, weights, state_weights: Vec::new(), ..self.clone() }
    }

    pub(crate) fn name(&self) -> &'static str {
        match SHAPES.iter().find(|shape| shape.0 == self.letter) {
            Some((_, name)) => self.triangle.map_or(name, |triangle| triangle.1),
            None if self.letter == '@' => "custom",
            None => "weighted",
        }
    }

    pub(crate) fn is_a_diamond(&self) -> bool {
        self.letter == 'N'
    }

    pub(crate) fn is_weighted(&self) -> bool {
        matches!(self.letter, 'G' | 'W')
    }

    /// Whether it is upside down for the cells whose column and row add up to an odd number.
    pub(crate) fn is_triangular(&self) -> bool {
        self.letter == 'L' || self.spelling.ends_with('L')
    }

    /// Whether it has all the symmetries of a hexagon.
    pub(crate) fn is_hexagonal(&self) -> bool {
        matches!(self.letter, 'H' | 'A')
    }

    pub(crate) fn is_on_hexagons(&self) -> bool {
        self.is_hexagonal() || self.letter == '3' || self.spelling.ends_with('H')
    }

    pub(crate) fn is_isotropic(&self) -> bool {
        let is_symmetric = |Neighbour { right, down, weight }| {
            self.weight(down, right) == weight && self.weight(-right, down) == weight
        };
        !self.is_triangular() && self.cells().all(is_symmetric)
    }

    pub(crate) fn reach(&self) -> [usize; 2] {
        let is_narrow = self.triangle.is_some_and(|(.., rows)| rows.iter().all(|row| row & 1 == 0));
        [if self.letter == 'L' && !is_narrow { 2 * self.range } else { self.range }, self.range]
    }

    /// The cells that count, in reading order, with the cell itself if it has a weight.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Neighbour> + Clone {
        let [across, up] = self.reach().map(|reach| reach as i32);
        let places = (-up..=up).flat_map(move |y| (-across..=across).map(move |x| (x, y)));
        let cells = places.map(|(x, y)| Neighbour { right: x, down: y, weight: self.weight(x, y) });
        cells.filter(|cell| cell.weight != 0)
    }

    /// The middle row, centre included, if the weight of every cell is the product of those of its
    /// column and its row in that.
    pub(crate) fn profile(&self) -> Option<Vec<Neighbour>> {
        let range = self.range as i32;
        let weight = |x: i32| if self.letter == 'G' { range + 1 - x.abs() } else { 1 };
        let cells = (-range..=range).map(|x| Neighbour { right: x, down: 0, weight: weight(x) });
        matches!(self.letter, 'M' | 'G').then(|| cells.collect())
    }

    /// The weight of a cell within reach.
    pub(crate) fn weight(&self, x: i32, y: i32) -> i32 {
        let range = self.range as i32;
        if let Some((.., rows)) = self.triangle {
            return (rows[(y + 1) as usize] >> (x + 2) & 1).into();
        }
        let is_in = match self.letter {
            '@' | 'W' => {
                return self.weights[((y + range) * (2 * range + 1) + x + range) as usize].into();
            }
            'G' => return (range + 1 - x.abs()) * (range + 1 - y.abs()),
            _ if (x, y) == (0, 0) => false,
            'N' => x.abs() + y.abs() <= range,
            'C' => x * x + y * y <= range * range + range,
            '2' => x * x + y * y <= range * range,
            'B' => (x + y) % 2 != 0,
            'D' => (x + y) % 2 == 0,
            '+' => x == 0 || y == 0,
            'X' => x.abs() == y.abs(),
            '*' => x == 0 || y == 0 || x.abs() == y.abs(),
            '#' => x.abs() == 1 || y.abs() == 1,
            'H' => (x - y).abs() <= range,
            'A' => x == 0 || y == 0 || x == y,
            '3' => (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x > 0),
            'L' => x.abs() <= 2 * range - if y < 0 { -1 - y } else { y },
            _ => true,
        };
        is_in.into()
    }
}
