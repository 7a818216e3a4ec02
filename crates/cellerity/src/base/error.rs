//! Everything that can go wrong.

use std::path::{Path, PathBuf};

use super::{EngineKind, Requirement, named_variants};

/// The result of a call into this library.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. The message is written for the end user, and quotes their text with
/// control characters escaped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A rule string is malformed.
    #[error("rule {text:?}, character {position}: {cause}")]
    #[non_exhaustive]
    Rule {
        /// The rule string, shortened if it is very long.
        text: String,
        /// The offending character, counted from 1.
        position: usize,
        /// What is wrong there.
        cause: String,
    },

    /// A `.rule` file is malformed.
    #[error("{}line {line}: {cause}", in_file(.path.as_deref()))]
    #[non_exhaustive]
    RuleFile {
        /// The file, unless only its text was given.
        path: Option<PathBuf>,
        /// The offending line, counted from 1.
        line: u64,
        /// What is wrong there.
        cause: String,
    },

    /// A pattern file is malformed.
    #[error("line {line}, column {column}: {cause}{}", near(.text))]
    #[non_exhaustive]
    Format {
        /// The offending line, counted from 1.
        line: u64,
        /// The offending column, counted from 1.
        column: u64,
        /// The text round that place, if there is any.
        text: String,
        /// What is wrong there.
        cause: String,
    },

    /// An apgcode was given no rule, and cannot be taken for Life.
    #[error("{0}; give its rule")]
    RuleNeeded(String),

    /// An argument is out of range, or does not go with the others.
    #[error("{0}")]
    Invalid(String),

    /// The engine cannot run this rule, board or pattern. The message names one that can, if any.
    #[error("{cause}")]
    #[non_exhaustive]
    Unsupported {
        /// The engine that refuses. It is [`EngineKind::Auto`] if several do.
        engine: EngineKind,
        /// What the job would have to be like.
        requirement: Requirement,
        /// The refusal in words.
        cause: String,
    },

    /// The pattern is past a limit of the format in which it was to be written.
    #[error("{0}")]
    TooLarge(String),

    /// The job needs more memory than it may have. That is found before the memory is taken.
    #[error("{}", shortage(*.needed, *.limit))]
    #[non_exhaustive]
    OutOfMemory {
        /// The bytes that the job needs.
        needed: u128,
        /// The cap in the options or the memory available, whichever is less, in bytes.
        limit: u128,
    },

    /// There is no GPU, or it has too little memory, or it was lost.
    #[error("{0}")]
    Device(String),

    /// One rank of a cluster could not do its share.
    #[error("rank {rank}: {cause}")]
    #[non_exhaustive]
    Rank {
        /// Counted from 0.
        rank: usize,
        /// That rank's error, in words.
        cause: String,
    },

    /// A census has given its pattern up.
    #[error("{cause}")]
    #[non_exhaustive]
    CutOff {
        /// The limit that it passed.
        limit: CutOff,
        /// The reason in words.
        cause: String,
    },

    /// A search has stopped, because most of its first soups were cut off.
    #[error("{0}")]
    Explodes(String),

    /// The caller's progress function stopped the run.
    #[error("the run was cancelled")]
    Cancelled,

    /// Reading, writing or a request to the operating system failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Why a pattern was given up. See [`Limits`](crate::Limits). It prints as `too_large` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CutOff {
    /// It had too many live cells.
    TooLarge,
    /// It had not settled by the last generation.
    TooLong,
    /// It had spread over more than 2^25 cells by then, which is too far to tell if it had settled.
    TooWide,
}

named_variants!(
    CutOff,
    "a limit",
    TooLarge = "too_large",
    TooLong = "too_long",
    TooWide = "too_wide"
);

fn in_file(path: Option<&Path>) -> String {
    path.map_or(String::new(), |path| format!("rule file {path:?}, "))
}

fn near(text: &str) -> String {
    if text.is_empty() || is_binary(text) { String::new() } else { format!("; near {text:?}") }
}

/// To quote such bytes would tell the reader nothing, though one or two stray ones may be the fault.
fn is_binary(text: &str) -> bool {
    let is_junk = |&one: &char| one == '\u{fffd}' || one.is_control() && !one.is_whitespace();
    text.chars().filter(is_junk).nth(2).is_some()
}

/// Something that grows stops just past the limit, and an absurd size is not worked out. In both
/// cases what it would really need is not known.
fn shortage(needed: u128, limit: u128) -> String {
    if needed - needed / 8 < limit || needed > u64::MAX.into() {
        return format!("the cells need more memory than the limit of {}", size(limit));
    }
    format!("the cells need {} of memory, and the limit is {}", size(needed), size(limit))
}

pub(crate) fn size(bytes: u128) -> String {
    const UNITS: [&str; 6] = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    match (bytes.max(1).ilog2() as usize / 10).min(UNITS.len()) {
        0 if bytes == 1 => "1 byte".into(),
        0 => format!("{bytes} bytes"),
        unit => format!("{:.1} {}", bytes as f64 / 1024f64.powi(unit as i32), UNITS[unit - 1]),
    }
}

/// The start of a user's text, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST).map_or(text, |(end, _)| &text[..end]) {
        start if is_binary(start) => "(binary data)".into(),
        start if start.len() < text.len() => format!("{start}..."),
        whole => whole.into(),
    }
}

/// The one of `all` whose name is `text`, in any letter case. The error lists the names.
pub(crate) fn by_name<T: Copy>(
    all: &[T],
    name: impl Fn(T) -> &'static str,
    text: &str,
    what: &str,
) -> Result<T> {
    all.iter().copied().find(|&one| name(one).eq_ignore_ascii_case(text)).ok_or_else(|| {
        let names: Vec<_> = all.iter().copied().map(name).collect();
        Error::Invalid(format!("{:?} is not {what} ({})", excerpt(text), names.join(", ")))
    })
}

/// Fails at the first setting, each given with its name, in which another job differs from ours.
pub(crate) fn check_same<Terms: IntoIterator<Item = (&'static str, String)>>(
    ours: Terms,
    theirs: Terms,
) -> Result<()> {
    let Some(((what, ours), (_, theirs))) =
        ours.into_iter().zip(theirs).find(|pair| pair.0 != pair.1)
    else {
        return Ok(());
    };
    Err(Error::Invalid(format!("its {what} is {}, not {}", excerpt(&theirs), excerpt(&ours))))
}
