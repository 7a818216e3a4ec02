//! The one policy by which a run, a search, a rule space or a sweep is saved as it goes.

mod work;

use std::io::{self, ErrorKind};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use work::Work;

use super::{Destination, Parts, destination};
use crate::base::{Count, Error, Result, Warning};
use crate::format::{Format, is_gzip, json};
use crate::platform::Instant;
use crate::platform::files::{File, LockedFile, fs, is_file, unused_name};

/// The file in which one job keeps its [`Work`] as it goes. Until this is dropped, no other checkpoint
/// and no [`Destination`] can have that file. Each save replaces it whole or not at all.
///
/// ```no_run
/// use std::ops::ControlFlow;
/// use cellerity::{Checkpoint, Limits, Options, Rule, Search, Symmetry, Work};
///
/// let mut checkpoint = Checkpoint::open("found.json")?;
/// let mut search = match checkpoint.has_save()? {
///     true => Search::read(std::fs::File::open("found.json")?)?,
///     false => Search::new(&Rule::life(), Symmetry::default(), &Limits::default())?,
/// };
/// let go_on = |_| ControlFlow::Continue(());
/// search.run_with("mine", 0..1_000_000, &Options::default(), |so_far| {
///     match checkpoint.save_if_due(Work::Search(so_far), go_on) {
///         Ok(_) => ControlFlow::Continue(()),
///         Err(_) => ControlFlow::Break(()),
///     }
/// })?;
/// checkpoint.save(Work::Search(&search), go_on)?;
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Debug)]
pub struct Checkpoint {
    path: PathBuf,
    store: Store,
    interval: Option<Duration>,
    due: Instant,
    /// The progress of what was last saved.
    saved: Option<Count>,
}

#[derive(Debug)]
enum Store {
    File(LockedFile),
    Parts(Parts),
}

impl Checkpoint {
    /// Checks that `path` is an ordinary file that can be written, or can be made, and takes it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(path.as_ref(), Store::File(LockedFile::open(path.as_ref())?)))
    }

    /// Takes a folder of [`Parts`], which holds a bounded board, as [`open`](Self::open) takes a file.
    pub fn open_parts(folder: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(folder.as_ref().components().as_path(), Store::Parts(Parts::new(&folder)?)))
    }

    fn new(path: &Path, store: Store) -> Self {
        Checkpoint { path: path.into(), store, interval: None, due: Instant::now(), saved: None }
    }

    /// The time between saves. By default that is a hundred times as long as the last one took, but from
    /// five seconds to a minute; and never less than ten times as long.
    #[must_use]
    pub fn with_interval(self, interval: Duration) -> Self {
        Checkpoint { interval: Some(interval), ..self }
    }

    /// Checks that an output may replace the file at `path`. It is an error if that has the JSON of a
    /// search, a rule space, a sweep, a lattice or parts, unless `is_included` finds all of it in what will be saved.
    pub fn check_replaceable(
        path: impl AsRef<Path>,
        is_included: impl FnOnce(File) -> bool,
    ) -> Result<()> {
        let open = || is_file(&path).then(|| File::open(&path))?.ok();
        let job = open().and_then(json::job_in).filter(|_| !open().is_some_and(is_included));
        let Some(job) = job else { return Ok(()) };
        let cause = format!(
            "it has the work of another {job}, which would be lost; remove it, or choose another name"
        );
        Err(io::Error::new(ErrorKind::AlreadyExists, cause).into())
    }

    /// Where the saves go. That changes if a pattern outgrows RLE.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether this job or an earlier one has saved here.
    pub fn has_save(&self) -> Result<bool> {
        match &self.store {
            Store::File(file) => Ok(file.has_version()),
            Store::Parts(parts) => parts.has_save(),
        }
    }

    /// Keeps the present save from a job that does not go on from it. The copy has `.bak` added to its name, or
    /// `.2.bak` and so on. Returns the name.
    pub fn back_up(&self) -> Result<PathBuf> {
        let Store::Parts(parts) = &self.store else {
            let backup = unused_name(&self.path, "bak");
            let copy =
                |output: &mut dyn io::Write| Ok(io::copy(&mut File::open(&self.path)?, output)?);
            return Destination::new(&backup)?.save(copy).map(|_| backup);
        };
        // The backup is made of hard links, so it has to be on the same disk.
        let place = if fs::read_link(&self.path).is_ok() {
            fs::canonicalize(&self.path)?
        } else {
            self.path.clone()
        };
        let backup = unused_name(&place, "bak");
        parts.copy_to(&backup).map(|()| backup)
    }

    /// Notes that a job has been read from here, so that it is not written again before it has changed.
    pub fn mark_saved(&mut self, work: Work) {
        self.saved = Some(work.progress());
        self.schedule(Duration::ZERO);
    }

    /// Whether the time has come for a save. The first is due at once.
    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// Saves the work if the time has come and it has got further. A disk that is full for a while is no
    /// reason to end a long job, so a failure is only a warning, unless another program has taken the file.
    pub fn save_if_due(
        &mut self,
        work: Work,
        watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Option<Warning>> {
        if let Store::File(file) = &self.store {
            file.check()?;
        }
        if !self.is_due() || self.saved == Some(work.progress()) {
            return Ok(None);
        }
        match self.save(work, watch) {
            Err(Error::Io(error)) if error.kind() == ErrorKind::ResourceBusy => Err(error.into()),
            Err(error) => {
                let message = format!("nothing was saved to {}: {error}", self.path.display());
                Ok(Some(Warning::new(None, message)))
            }
            saved => saved,
        }
    }

    /// Saves the work now. `watch` is as for [`Destination::save_with`]; parts are saved without it. A
    /// pattern that has outgrown RLE goes on in a macrocell file beside it, with a warning.
    ///
    /// If the last save of a job fails, [`Work::rescue`] it.
    pub fn save(
        &mut self,
        work: Work,
        mut watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Option<Warning>> {
        // A pattern can take minutes to write, and only its generation can have changed.
        if matches!(work, Work::Universe(_)) && self.saved == Some(work.progress()) {
            return Ok(None);
        }
        let start = Instant::now();
        let outcome = match self.write(work, &mut watch) {
            Err(Error::TooLarge(_)) if matches!(Format::from_path(&self.path), Ok(Format::Rle)) => {
                self.move_to_macrocell(work, watch).map(Some)
            }
            outcome => outcome.map(|()| None),
        };
        self.schedule(start.elapsed());
        outcome.inspect(|_| self.saved = Some(work.progress()))
    }

    fn write(&mut self, work: Work, watch: impl FnMut(u64) -> ControlFlow<()>) -> Result<()> {
        match (&mut self.store, work) {
            (Store::File(file), _) => file.save(|file| {
                let write = |output: &mut dyn io::Write| work.write(&self.path, output);
                destination::fill(file, is_gzip(&self.path), write, watch)
            }),
            (Store::Parts(parts), Work::Universe(universe)) => parts.save(universe),
            (Store::Parts(_), _) => Err(Error::Invalid("parts hold only a bounded board".into())),
        }
    }

    fn move_to_macrocell(
        &mut self,
        work: Work,
        watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Warning> {
        let mut moved =
            Checkpoint { interval: self.interval, ..Self::open(unused_name(&self.path, "mc"))? };
        moved.write(work, watch)?;
        let [old, new] = [&self.path, &moved.path].map(|path| path.display());
        let message = format!("the pattern has outgrown {old}; the checkpoint is now {new}");
        *self = moved;
        Ok(Warning::new(None, message))
    }

    /// `took` is the time of the last save.
    fn schedule(&mut self, took: Duration) {
        let usual =
            (100 * took).clamp(Duration::from_secs(5), Duration::from_secs(60)).max(10 * took);
        self.due = Instant::now() + self.interval.unwrap_or(usual);
    }
}
