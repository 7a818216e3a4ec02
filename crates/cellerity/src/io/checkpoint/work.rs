//! What a checkpoint holds, and keeping it somewhere else when its place has failed.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{self, Path, PathBuf};

use crate::base::{Count, Result};
use crate::ecology::{Run, Sweep};
use crate::find::Finder;
use crate::format::Format;
use crate::io::Destination;
use crate::platform::environment;
use crate::platform::files::{Temporary, is_file, unused_name};
use crate::rulespace::RuleSpace;
use crate::search::Search;
use crate::universe::Universe;

/// A long job as far as it has got.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Work<'a> {
    /// It is saved as RLE or macrocell, as the file's extension says, or as parts.
    Universe(&'a Universe),
    /// A soup search. Like those below, it is saved as JSON.
    Search(&'a Search),
    /// Many runs of the stochastic lattice.
    Sweep(&'a Sweep),
    /// One run of the stochastic lattice.
    Run(&'a Run),
    /// Some patterns under many rules.
    RuleSpace(&'a RuleSpace),
    /// The search for a pattern.
    Finder(&'a Finder),
}

impl Work<'_> {
    /// It grows whenever there is something new to save.
    pub(super) fn progress(self) -> Count {
        match self {
            Self::Universe(universe) => universe.generation().clone(),
            Self::Search(search) => Count(search.progress().into()),
            Self::RuleSpace(space) => space.runs().into(),
            Self::Finder(finder) => finder.tasks_done().into(),
            Self::Sweep(sweep) => sweep.runs().into(),
            Self::Run(run) => Count((run.lattice().ticks() + run.samples().len() as u128).into()),
        }
    }

    /// Writes the work in the format that suits the file at `path`.
    pub(super) fn write(self, path: &Path, output: &mut dyn Write) -> Result<()> {
        match self {
            // The warnings are about other programs.
            Self::Universe(universe) => universe.write(output, Format::from_path(path)?).map(drop),
            Self::Search(search) => search.write(output),
            Self::RuleSpace(space) => space.write(output),
            Self::Finder(finder) => finder.write(output),
            Self::Sweep(sweep) => sweep.write(output),
            Self::Run(run) => run.write(output),
        }
    }

    /// Keeps work that could not be saved at `path`. It goes to a new file, in any format that holds all of
    /// it, in the first folder that takes it: that of `path`, the working folder, the home folder or
    /// one for temporary files. Returns where. `watch` is as for [`Destination::save_with`].
    pub fn rescue(
        self,
        path: &Path,
        mut watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Option<PathBuf> {
        let suffixes: &[_] = match self {
            Self::Universe(_) => &["mc", "rle"],
            _ => &["rescued.json"],
        };
        let name = path.file_name()?;
        let mut save_near = |place: PathBuf| {
            suffixes.iter().map(|suffix| unused_name(&place, suffix)).find(|place| {
                let save = |file: Destination| {
                    file.save_with(|output| self.write(place, output), &mut watch)
                };
                Destination::new(place).and_then(save).is_ok()
            })
        };
        let is_a_device = path.starts_with("/dev") && !is_file(path);
        let mut places = vec![path.components().collect(), PathBuf::from(name)];
        places.extend(environment::home_dir().map(|home| home.join(name)));
        places.drain(..usize::from(is_a_device));
        places.dedup_by_key(|place| path::absolute(place).ok());
        places.into_iter().find_map(&mut save_near).or_else(|| {
            let folder = Temporary::new().prefix("cellerity-").tempdir().ok()?;
            save_near(folder.path().join(name)).inspect(|_| drop(folder.keep()))
        })
    }
}
