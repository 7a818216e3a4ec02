//! The formats, their names and what each can hold.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::base::{Error, Rect, Result, excerpt, serde_as_text};
use crate::rule::Rule;

/// A format of pattern files. In reading, it is found from the content, and gzip is undone.
///
/// | Format | Name | Extension | States | Position | Rule, generation | Name, author, comments |
/// |---|---|---|---|---|---|---|
/// | RLE | `rle` | `.rle` | 256 | yes | yes | yes |
/// | macrocell | `macrocell` | `.mc` | 256 | yes | yes | yes |
/// | plaintext | `plaintext` | `.cells` | 2 | | | yes |
/// | text picture | `picture` | `.txt` | 2 | | | |
/// | Life 1.06 | `life106` | `.lif` | 2 | yes | | |
/// | apgcode | `apgcode` | `.apg` | 2 | | | |
///
/// Life 1.05 (`life105`) and MCell (`mcell`) are only read. A format parses from its name or its
/// extension, and prints as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding, with Golly's extensions.
    Rle,
    /// Golly's quadtree, for vast patterns.
    Macrocell,
    /// Rows of `.` and `O`, after comments that start with `!`.
    Plaintext,
    /// Rows of `.` and `*`, and nothing else.
    Picture,
    /// Blocks of rows, each at its own position.
    Life105,
    /// A line with x and y for each cell.
    Life106,
    /// The files of Mirek's Cellebration.
    MCell,
    /// Catagolue's name for a still life, an oscillator or a spaceship.
    Apgcode,
}

/// Each format in the order of its declaration: what a sentence calls it, and its names, the usual one first.
const NAMES: [(Format, &str, &[&str]); 8] = [
    (Format::Rle, "RLE", &["rle", "xrle"]),
    (Format::Macrocell, "macrocell", &["macrocell", "mc"]),
    (Format::Plaintext, "plaintext", &["plaintext", "cells"]),
    (Format::Picture, "a text picture", &["picture", "txt", "text"]),
    (Format::Life105, "Life 1.05", &["life105"]),
    (Format::Life106, "Life 1.06", &["life106", "lif", "life"]),
    (Format::MCell, "MCell", &["mcell", "mcl"]),
    (Format::Apgcode, "an apgcode", &["apgcode", "apg"]),
];

impl Format {
    /// The format that a file's extension stands for, looking past a final `.gz`. With no
    /// extension, it is RLE.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let unpacked =
            if is_gzip(path) { Path::new(path.file_stem().unwrap_or_default()) } else { path };
        let Some(extension) = unpacked.extension() else { return Ok(Self::Rle) };
        let extension = extension.to_string_lossy();
        if extension.eq_ignore_ascii_case("parts") {
            let cause =
                "parts are a folder, which is not gzipped and which only `cellerity run` writes";
            return Err(Error::Invalid(cause.into()));
        }
        extension.parse().map_err(|_| {
            Error::Invalid(format!(
                "no format has the extension {:?}; use .rle, .mc, .cells, .txt, .lif or .apg, \
                 with or without .gz",
                excerpt(&extension)
            ))
        })
    }

    /// Fails unless this format can be written, and has room for every state of `rule`. This is for
    /// before a run, when the cells to be saved are not yet known.
    pub fn check_writable(self, rule: &Rule) -> Result<()> {
        self.check_states(rule.states(), || format!("the rule has {}", rule.states()))
    }

    pub(crate) fn check_states(self, states: usize, found: impl Fn() -> String) -> Result<()> {
        let title = self.title();
        Err(Error::Invalid(match self {
            Self::Life105 | Self::MCell => format!("{title} can only be read"),
            Self::Rle | Self::Macrocell => return Ok(()),
            _ if states <= 2 => return Ok(()),
            _ => format!("{title} holds only two states, and {}; use RLE or macrocell", found()),
        }))
    }

    pub(crate) fn too_large(self, limit: &str, area: &Rect) -> Error {
        let [width, height] = [&area.width, &area.height].map(|side| excerpt(&side.to_string()));
        Error::TooLarge(format!(
            "the pattern, of {width} x {height}, is too large for {}, whose limit is {limit}; \
             use macrocell (.mc)",
            self.title()
        ))
    }

    /// Its name in a sentence.
    pub(crate) fn title(self) -> &'static str {
        NAMES[self as usize].1
    }
}

pub(crate) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(NAMES[*self as usize].2[0])
    }
}

serde_as_text!(Format);

/// Letter case, dots, dashes and spaces are ignored: `Life 1.06`, `.mc`.
impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.replace(['.', '-', '_', ' '], "").to_ascii_lowercase();
        let found = NAMES.iter().find(|(.., names)| names.contains(&name.as_str()));
        found.map(|&(format, ..)| format).ok_or_else(|| {
            let writable = NAMES.iter().filter(|row| row.0.check_writable(&Rule::life()).is_ok());
            let names = writable.map(|(.., names)| names[0]).collect::<Vec<_>>().join(", ");
            Error::Invalid(format!(
                "{:?} is not a format; those that can be written are {names}",
                excerpt(text)
            ))
        })
    }
}
