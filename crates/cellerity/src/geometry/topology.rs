use std::fmt;

use super::{Point, Rect};
use crate::error::{Error, Result};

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
pub struct Topology(Option<Bounds>);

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
    pub const UNBOUNDED: Topology = Topology(None);

    /// A board with nothing beyond its edges. Each side must be from 1 to 2,000,000,000.
    pub fn bounded_plane(width: u64, height: u64) -> Result<Self> {
        Self::bounded(width, height, Edges::Closed)
    }

    /// A board whose opposite edges meet. Each side must be from 1 to 2,000,000,000.
    pub fn torus(width: u64, height: u64) -> Result<Self> {
        Self::bounded(width, height, Edges::Wrapped)
    }

    pub(crate) fn bounded(width: u64, height: u64, edges: Edges) -> Result<Self> {
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(Error::Invalid(format!(
                "a board cannot be {width} x {height}: each side must be from 1 to {MAX_SIDE}"
            )));
        }
        Ok(Topology(Some(Bounds { width: width as usize, height: height as usize, edges })))
    }

    /// The cells of a bounded board; `None` for the infinite plane.
    pub fn area(&self) -> Option<Rect> {
        self.0.map(|bounds| Rect::at(bounds.corner(), bounds.width, bounds.height))
    }

    pub(crate) fn bounds(&self) -> Option<Bounds> {
        self.0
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
        let Some(Bounds { width, height, edges }) = self.0 else { return Ok(()) };
        let letter = match edges {
            Edges::Closed => 'P',
            Edges::Wrapped => 'T',
        };
        write!(formatter, ":{letter}{width},{height}")
    }
}
