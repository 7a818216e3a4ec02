//! A universe as it was at one moment.

use std::ops::Deref;
use std::sync::Arc;

use super::Universe;
use crate::base::Result;

/// A copy of a [`Universe`] that never changes, for drawing on one thread while another runs on, or
/// for going back to. It has all of a universe's methods that only look, and is cheap to clone.
///
/// ```
/// use cellerity::{Options, Universe, open_pattern};
///
/// let mut universe = Universe::read(open_pattern("acorn")?, None, &Options::default())?;
/// let start = universe.snapshot()?;
/// universe.advance(5206)?;
/// assert_eq!(start.population(), 7);
/// assert_eq!(start.resume()?.population(), 7);
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Snapshot {
    universe: Arc<Universe>,
    bytes: u64,
}

impl Snapshot {
    pub(crate) fn new(mut universe: Universe, bytes: u128) -> Self {
        universe.kept_box = Some(Default::default());
        Snapshot { universe: Arc::new(universe), bytes: bytes.try_into().unwrap_or(u64::MAX) }
    }

    /// A universe that goes on from this moment.
    pub fn resume(&self) -> Result<Universe> {
        self.universe.try_clone()
    }

    /// About how much memory it holds.
    pub fn memory_bytes(&self) -> u64 {
        self.bytes
    }
}

impl Deref for Snapshot {
    type Target = Universe;

    fn deref(&self) -> &Universe {
        &self.universe
    }
}

impl Universe {
    /// A copy of this moment. A dense board is copied as it is, in the time of a few generations.
    /// It fails only for lack of memory.
    pub fn snapshot(&self) -> Result<Snapshot> {
        self.copy().map(|(copy, bytes)| Snapshot::new(copy, bytes))
    }

    /// A copy that goes on by itself from this moment. Unlike [`clone`](Clone::clone), it starts its
    /// engine at once, and returns an error if there is no memory for that.
    pub fn try_clone(&self) -> Result<Universe> {
        let (mut copy, _) = self.copy()?;
        copy.selector.wake().map(|()| copy)
    }

    fn copy(&self) -> Result<(Universe, u128)> {
        let (copy, bytes) = self.selector.copy()?;
        Ok((
            Universe::new(copy).with_history(self.generation.clone(), self.metadata.clone()),
            bytes,
        ))
    }
}

/// It panics if there is no memory for the copy. [`Universe::try_clone`] returns an error instead.
impl Clone for Universe {
    fn clone(&self) -> Self {
        self.copy().expect("there is memory for a copy of the cells").0
    }
}
