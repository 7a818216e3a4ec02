//! The kinds of rule file. Before `.rule`, Golly had a file for a bare `@TABLE` or `@TREE` section.

use std::io::Read;
use std::path::Path;

use super::{Contents, LARGEST_FILE};
use crate::base::{Error, Result, excerpt};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FileKind {
    Rule,
    Table,
    Tree,
}

impl FileKind {
    /// In the order in which they are looked for.
    pub(in crate::rule) const ALL: [Self; 3] = [Self::Rule, Self::Table, Self::Tree];

    pub(in crate::rule) fn extension(self) -> &'static str {
        ["rule", "table", "tree"][self as usize]
    }

    /// `name` without the extension of a rule file, if it has one.
    pub(in crate::rule) fn stem(name: &str) -> &str {
        Self::of(name).map_or(name, |(stem, _)| stem)
    }

    /// A file's name without its extension, which may be in any letter case, and its kind.
    pub(crate) fn of(file_name: &str) -> Option<(&str, Self)> {
        let (stem, extension) = file_name.rsplit_once('.')?;
        let is_it = |kind: &Self| kind.extension().eq_ignore_ascii_case(extension);
        Some((stem, Self::ALL.into_iter().find(is_it)?))
    }
}

impl Contents {
    /// Reads the file at `path`, whose name gives its kind, and for the old kinds, the rule's name.
    pub(in crate::rule) fn read(path: &Path, input: impl Read) -> Result<Self> {
        let fault = |line, cause| Error::RuleFile { path: Some(path.into()), line, cause };
        let mut bytes = Vec::new();
        (input.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
            .map_err(|error| fault(1, format!("it cannot be read: {error}")))?;
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(fault(1, "it is too long: the limit is 256 MiB".into()));
        }
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let (name, kind) = FileKind::of(&file_name).unwrap_or((&file_name, FileKind::Rule));
        // With its heading, an old file can be saved in a pattern as any other is.
        let heading = match kind {
            FileKind::Rule => String::new(),
            _ if name.contains(char::is_whitespace) => {
                return Err(fault(
                    1,
                    format!("a rule's name has no blanks, as {:?} has", excerpt(name)),
                ));
            }
            old => format!("@RULE {name}\n@{}\n", old.extension().to_uppercase()),
        };
        let added = heading.lines().count() as u64;
        Self::parse(&(heading + &encoding_rs::UTF_8.decode(&bytes).0)).map_err(
            |error| match error {
                Error::RuleFile { line, cause, .. } => {
                    fault(line.saturating_sub(added).max(1), cause)
                }
                other => other,
            },
        )
    }
}
