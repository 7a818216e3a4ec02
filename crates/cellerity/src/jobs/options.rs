//! How a job is run. None of it changes a result.

use std::fmt;
use std::sync::Arc;

#[cfg(feature = "jobs")]
use super::transport::Connection;
use crate::base::{EngineKind, Warning};
use crate::platform::threads;
use crate::simd::InstructionSet;

/// How a job is run. No option changes a result.
///
/// ```
/// use cellerity::{EngineKind, Options};
///
/// let options = Options::default().with_engine(EngineKind::Dense).with_threads(2).with_memory(4 << 30);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) engine: EngineKind,
    /// The cap that is in force: the one that was given, or else a rank's allowance.
    pub(crate) memory: Option<u64>,
    pub(crate) instruction_set: Option<InstructionSet>,
    pub(crate) ignores_cycles: bool,
    #[cfg_attr(not(feature = "gpu"), expect(dead_code))]
    pub(crate) gpu_tuning: Option<String>,
    /// The connection to the other ranks, if they are to share the work.
    #[cfg(feature = "jobs")]
    pub(crate) connection: Option<Arc<Connection>>,
    given_memory: Option<u64>,
    threads: usize,
    log: Option<Arc<Listener<str>>>,
    warnings: Option<Arc<Listener<Warning>>>,
}

/// A function of the caller's.
struct Listener<T: ?Sized>(Box<dyn Fn(&T) + Send + Sync>);

impl<T: ?Sized> fmt::Debug for Listener<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad("Listener")
    }
}

impl Options {
    /// Chooses the engine. The default is [`EngineKind::Auto`].
    pub fn with_engine(self, engine: EngineKind) -> Self {
        Options { engine, ..self }
    }

    /// The most threads to use; a small job uses fewer. The default, 0, is one for each core.
    pub fn with_threads(self, threads: usize) -> Self {
        Options { threads, ..self }
    }

    /// The most bytes that the cells may take, from reading to saving. The memory available is always
    /// a limit too. At the limit, HashLife collects garbage and goes on more slowly.
    pub fn with_memory(self, bytes: u64) -> Self {
        Options { memory: Some(bytes), given_memory: Some(bytes), ..self }
    }

    /// Chooses the vector instructions. The default is the fastest that the processor has.
    pub fn with_instruction_set(self, set: InstructionSet) -> Self {
        Options { instruction_set: Some(set), ..self }
    }

    /// Whether to skip ahead once the cells repeat, as is the default. Turn it off to time the
    /// stepping itself; [`EngineKind::Auto`] then leaves HashLife out.
    pub fn with_cycle_detection(self, detect_cycles: bool) -> Self {
        Options { ignores_cycles: !detect_cycles, ..self }
    }

    /// Settings for the GPU engine, such as `depth=12,rows=512`, which `cellerity devices --tune`
    /// finds. The default is the environment variable `CELLERITY_GPU_TUNING`. They change only
    /// the speed, and a later release may pay no heed to one.
    pub fn with_gpu_tuning(self, settings: &str) -> Self {
        Options { gpu_tuning: Some(settings.into()), ..self }
    }

    /// Has `log` told, a line at a time, which engine is chosen and why, and when memory runs
    /// short. The lines are for people, and their wording may change.
    pub fn with_log(self, log: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Options { log: Some(Arc::new(Listener(Box::new(log)))), ..self }
    }

    /// Has `warn` told of what the user should see although the run goes on, such as the loss of a
    /// GPU, or something doubtful in a file that is opened. Without this, warnings go to the [log](Self::with_log).
    pub fn with_warnings(self, warn: impl Fn(&Warning) + Send + Sync + 'static) -> Self {
        Options { warnings: Some(Arc::new(Listener(Box::new(warn)))), ..self }
    }

    pub(crate) fn silenced(self) -> Self {
        Options { log: None, warnings: None, ..self }
    }

    pub(crate) fn log(&self, line: fmt::Arguments) {
        self.log.iter().for_each(|log| log.0(&line.to_string()));
    }

    pub(crate) fn warn(&self, message: fmt::Arguments) {
        self.report(&Warning::new(None, message));
    }

    pub(crate) fn report(&self, warning: &Warning) {
        match &self.warnings {
            Some(warn) => warn.0(warning),
            None => self.log(format_args!("warning: {warning}")),
        }
    }

    pub(crate) fn is_on_cluster(&self) -> bool {
        self.cores_of_rank().is_some()
    }

    pub(crate) fn thread_limit(&self) -> usize {
        match self.threads {
            0 => self.cores_of_rank().unwrap_or_else(threads::cores),
            threads => threads,
        }
    }

    /// These options for work that stays on this rank.
    pub(crate) fn on_this_rank(&self) -> Self {
        Options {
            threads: if self.is_on_cluster() { self.thread_limit() } else { self.threads },
            #[cfg(feature = "jobs")]
            connection: None,
            ..self.clone()
        }
    }

    fn cores_of_rank(&self) -> Option<usize> {
        #[cfg(feature = "jobs")]
        return self.connection.as_ref().map(|connection| connection.allowance.cores);
        #[cfg(not(feature = "jobs"))]
        None
    }

    #[cfg(feature = "jobs")]
    pub(crate) fn with_connection(self, connection: Option<Arc<Connection>>) -> Self {
        let allowance = connection.as_ref().and_then(|connection| connection.allowance.memory);
        Options { memory: self.given_memory.or(allowance), connection, ..self }
    }
}

/// [`Options`], on their way to another rank.
#[cfg(feature = "jobs")]
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Settings(EngineKind, Option<u64>, Option<InstructionSet>, bool, usize);

#[cfg(feature = "jobs")]
impl Settings {
    pub(crate) fn of(options: &Options) -> Self {
        let Options { engine, given_memory, instruction_set, ignores_cycles, threads, .. } =
            *options;
        Settings(engine, given_memory, instruction_set, ignores_cycles, threads)
    }

    /// The options for this rank's own work.
    pub(crate) fn options(&self, connection: &Connection) -> Options {
        let Settings(engine, memory, instruction_set, ignores_cycles, threads) = *self;
        let memory = memory.or(connection.allowance.memory);
        let threads = if threads == 0 { connection.allowance.cores } else { threads };
        Options { engine, memory, instruction_set, ignores_cycles, threads, ..Options::default() }
    }
}
