//! A universe to and from a folder of parts.

use std::path::Path;

use crate::base::Result;
use crate::engine::Selector;
use crate::jobs::Options;
use crate::jobs::parts::{Folder, Index, Save};
use crate::universe::Universe;

/// A folder that has been found fit to hold a bounded board, at a bit a cell and with checksums.
///
/// On a [`Cluster`](crate::Cluster) each rank writes and reads its own part, so all must see the
/// folder. It opens on any number of ranks, and [`open_pattern`](crate::open_pattern) opens it too.
///
/// ```no_run
/// use cellerity::{Options, Parts, Soup, Universe};
///
/// let rule = "B3/S23:T1000,1000".parse()?;
/// let universe = Universe::from_soup(&Soup::new(1000, 1000)?, &rule, &Options::default())?;
/// Parts::new("now.parts")?.save(&universe)?;
/// let again = Universe::from_parts("now.parts", &Options::default())?;
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Debug)]
pub struct Parts {
    folder: Folder,
}

impl Parts {
    /// Makes `folder`, or checks that it holds only an earlier save. Nothing else can save there
    /// until this is dropped, and then a new folder with no save in it is removed.
    pub fn new(folder: impl AsRef<Path>) -> Result<Self> {
        Folder::new(folder.as_ref()).map(|folder| Parts { folder })
    }

    /// Whether a board has been saved here, by this or an earlier run.
    pub fn has_save(&self) -> Result<bool> {
        Ok(self.folder.has_save()?)
    }

    /// Makes the new folder `copy` hold the last save too. Where the file system has hard links,
    /// that takes no time and no room.
    pub fn copy_to(&self, copy: impl AsRef<Path>) -> Result<()> {
        self.folder.copy_to(copy.as_ref())
    }

    /// Saves the cells, rule, generation and metadata. Until that has succeeded, the last save is
    /// whole, so the disk needs room for both.
    pub fn save(&self, universe: &Universe) -> Result<()> {
        let header =
            (universe.rule().clone(), universe.generation().clone(), universe.metadata().clone());
        universe.selector.save_parts(Save { folder: &self.folder, header })
    }
}

impl Universe {
    /// The universe that was saved in a folder of [`Parts`].
    pub fn from_parts(folder: impl AsRef<Path>, options: &Options) -> Result<Universe> {
        Index::open(folder.as_ref(), |Index { rule, generation, metadata, contents }| {
            let selector = Selector::from_parts(&contents, &rule, options)?;
            Ok(Universe::new(selector).with_history(generation, metadata))
        })
    }
}
