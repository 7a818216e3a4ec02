use std::fmt;

use super::{Point, Rect};
use crate::base::error::Result;
use crate::base::{ensure, excerpt};

/// The longest side of a bounded board: Golly's limit, so that Golly can open what we save.
pub(crate) const MAX_SIDE: u64 = 2_000_000_000;

/// The shape of a universe. It is part of a [`Rule`](crate::Rule), as in Golly:
/// `B3/S23:T1024,768`.
///
/// A bounded board is centred: its top left cell is (-⌊width/2⌋, -⌊height/2⌋).
///
/// ```
/// use cellerity::{Rect, Rule, Topology};
///
/// let torus = Topology::torus(30, 20)?;
/// assert_eq!(torus.area(), Some(Rect::new(-15, -10, 30, 20)));
/// assert_eq!(Rule::life().with_topology(torus).to_string(), "B3/S23:T30,20");
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Topology {
    /// Width and height; 0 is infinite.
    pub(crate) sides: [u64; 2],
    pub(crate) surface: Surface,
}

/// The infinite plane.
impl Default for Topology {
    fn default() -> Self {
        Self::UNBOUNDED
    }
}

/// How the edges are joined. An `axis` is an index into [`Topology::sides`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Surface {
    Plane,
    Torus,
    ShiftedTorus { axis: usize, shift: i64 },
    KleinBottle { axis: usize, is_shifted: bool },
    Cross,
    Sphere,
}

/// A finite board whose edges are closed or plainly joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bounds {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) edges: Edges,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Edges {
    /// Nothing beyond the edge counts as a neighbour.
    Closed,
    /// Opposite edges meet.
    Wrapped,
}

impl Topology {
    /// The infinite plane.
    pub const UNBOUNDED: Topology = Topology { sides: [0; 2], surface: Surface::Plane };

    /// A board with nothing beyond its edges. Each side must be from 1 to 2,000,000,000.
    pub fn bounded_plane(width: u64, height: u64) -> Result<Self> {
        Self::bounded(width, height, Edges::Closed)
    }

    /// A board whose opposite edges meet. Each side must be from 1 to 2,000,000,000.
    pub fn torus(width: u64, height: u64) -> Result<Self> {
        Self::bounded(width, height, Edges::Wrapped)
    }

    /// For a rule of one dimension, a row whose ends meet. Its diagram is a tube, as in `W30:T80,0`.
    pub fn ring(width: u64) -> Result<Self> {
        Self::row(width, Surface::Torus)
    }

    /// For a rule of one dimension, a row with state 0 beyond its ends. Its diagram is a strip, as in `W30:P80,0`.
    pub fn segment(width: u64) -> Result<Self> {
        Self::row(width, Surface::Plane)
    }

    fn row(width: u64, surface: Surface) -> Result<Self> {
        ensure!(
            (1..=MAX_SIDE).contains(&width),
            "a row has from 1 to {MAX_SIDE} cells, not {width}"
        );
        Ok(Topology { sides: [width, 0], surface })
    }

    pub(crate) fn bounded(width: u64, height: u64, edges: Edges) -> Result<Self> {
        ensure!(
            [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)),
            "a board cannot be {width} x {height}: each side must be from 1 to {MAX_SIDE}"
        );
        let surface = if edges == Edges::Closed { Surface::Plane } else { Surface::Torus };
        Ok(Topology { sides: [width, height], surface })
    }

    /// Whether the boundary of this name joins opposite edges. `wrap` does, and `dead` does not.
    /// `periodic` and `closed` mean the same as those, and letter case does not count.
    ///
    /// ```
    /// assert!(cellerity::Topology::boundary_wraps("periodic")?);
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn boundary_wraps(name: &str) -> Result<bool> {
        let is_among = |names: [&str; 2]| names.iter().any(|one| one.eq_ignore_ascii_case(name));
        let wraps = is_among(["wrap", "periodic"]);
        ensure!(
            wraps || is_among(["dead", "closed"]),
            "a boundary must be \"dead\" or \"wrap\", not {:?}",
            excerpt(name)
        );
        Ok(wraps)
    }

    /// The cells of a bounded board; `None` if either side is infinite.
    pub fn area(&self) -> Option<Rect> {
        let [width, height] = self.sides.map(|side| side as usize);
        (width > 0 && height > 0).then(|| Rect::at(self.corner(), width, height))
    }

    /// The width and the height; `None` for one that is infinite.
    pub fn sides(&self) -> [Option<u64>; 2] {
        self.sides.map(|side| (side > 0).then_some(side))
    }

    /// Whether any of its edges meet.
    pub fn wraps(&self) -> bool {
        self.surface != Surface::Plane
    }

    /// The top left cell. On an infinite axis it is at 0.
    pub(crate) fn corner(&self) -> Point {
        Point::centring(self.sides[0], self.sides[1])
    }

    /// The top left cell of the board, with the coordinate of `other` on an infinite axis.
    pub(crate) fn corner_or(&self, other: Point) -> Point {
        let (Point { x, y }, [width, height]) = (self.corner(), self.sides);
        Point { x: if width == 0 { other.x } else { x }, y: if height == 0 { other.y } else { y } }
    }

    /// Whether a cell's column is odd, and whether its row is, counted from [`Topology::corner`].
    pub(crate) fn parities(&self, cell: &Point) -> [bool; 2] {
        [0, 1].map(|axis| cell.axes()[axis].bit(0) != (self.sides[axis] / 2 % 2 == 1))
    }

    /// Whether all of `area` is on the board.
    pub(crate) fn holds(&self, area: &Rect) -> bool {
        let (left, top) = area.corner().offset_from(&self.corner());
        let fits = |start: i64, length: u64, side: u64| {
            side == 0 || u64::try_from(start).is_ok_and(|start| start + length <= side)
        };
        fits(left, area.width.at_most(MAX_SIDE + 1), self.sides[0])
            && fits(top, area.height.at_most(MAX_SIDE + 1), self.sides[1])
    }

    /// Whether it is the infinite plane, or has [`Topology::bounds`].
    pub(crate) fn is_plain(&self) -> bool {
        *self == Self::UNBOUNDED || self.bounds().is_some()
    }

    /// The size and the edges, if this is a bounded plane or a torus without a shift.
    pub(crate) fn bounds(&self) -> Option<Bounds> {
        let [width, height] = self.sides.map(|side| side as usize);
        let edges = match self.surface {
            Surface::Plane => Edges::Closed,
            Surface::Torus => Edges::Wrapped,
            _ => return None,
        };
        (width > 0 && height > 0).then_some(Bounds { width, height, edges })
    }

    /// The cell on the board that a neighbour stands for; `None` beyond a closed edge. Both count
    /// from the top left cell. On a sphere or a cross-surface it must be next to the board.
    #[inline]
    pub(crate) fn resolve(&self, cell: [i64; 2]) -> Option<[i64; 2]> {
        if self.has(cell) { Some(cell) } else { self.resolve_beyond(cell) }
    }

    /// Whether a cell, counted from the top left one, is on the board.
    #[inline]
    pub(crate) fn has(&self, [x, y]: [i64; 2]) -> bool {
        let [width, height] = self.sides;
        (width == 0 || (x as u64) < width) && (height == 0 || (y as u64) < height)
    }

    fn resolve_beyond(&self, mut cell: [i64; 2]) -> Option<[i64; 2]> {
        let sides = self.sides.map(|side| side as i64);
        let laps = [0, 1].map(|axis| cell[axis].checked_div_euclid(sides[axis]).unwrap_or(0));
        let mirrored = |cell: [i64; 2], axis: usize| sides[axis] - 1 - cell[axis];
        match self.surface {
            Surface::Plane => return None,
            Surface::Torus => {}
            Surface::ShiftedTorus { axis, shift } => cell[axis] += laps[1 - axis] * shift,
            Surface::KleinBottle { axis, is_shifted } if laps[1 - axis] % 2 != 0 => {
                cell[axis] = mirrored(cell, axis) - i64::from(is_shifted);
            }
            Surface::KleinBottle { .. } => {}
            Surface::Cross | Surface::Sphere if !laps.contains(&0) => {
                return Some([0, 1].map(|axis| cell[axis].clamp(0, sides[axis] - 1)));
            }
            Surface::Cross => {
                let along = usize::from(laps[0] != 0);
                cell[along] = mirrored(cell, along);
            }
            Surface::Sphere => return Some([cell[1], cell[0]].map(|at| at.clamp(0, sides[0] - 1))),
        }
        Some([0, 1].map(|axis| cell[axis].checked_rem_euclid(sides[axis]).unwrap_or(cell[axis])))
    }
}

impl Bounds {
    pub(crate) fn corner(&self) -> Point {
        Point::centring(self.width as u64, self.height as u64)
    }
}

/// The suffix of a rule string, colon included; nothing for the infinite plane.
impl fmt::Display for Topology {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut sides = self.sides.map(|side| side.to_string());
        let letter = match self.surface {
            _ if *self == Self::UNBOUNDED => return Ok(()),
            Surface::Sphere => return write!(formatter, ":S{}", sides[0]),
            Surface::Plane => 'P',
            Surface::Torus => 'T',
            Surface::Cross => 'C',
            Surface::ShiftedTorus { axis, shift } => {
                sides[axis] += &format!("{shift:+}");
                'T'
            }
            Surface::KleinBottle { axis, is_shifted } => {
                sides[axis] += if is_shifted { "*+1" } else { "*" };
                'K'
            }
        };
        write!(formatter, ":{letter}{}", sides.join(","))
    }
}
