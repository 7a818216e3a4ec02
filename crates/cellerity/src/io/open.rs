//! From what a user calls a pattern to its bytes.

use std::io::{self, BufReader, Cursor, ErrorKind, Read};
use std::path::{self, Path};

use super::built_in::{named_pattern, suggestion};
use crate::base::{Result, excerpt};
use crate::format::bundle;
use crate::platform::files::{File, fs, is_file, is_folder};
#[cfg(feature = "jobs")]
use crate::{jobs::parts, search::Search};

/// The bytes, for a [`PatternReader`](crate::PatternReader), of a file, a folder of [`Parts`](crate::Parts), a
/// [built-in pattern](crate::Pattern::names), an apgcode or a [search's soup](crate::Search::soup_name). A file
/// of that name wins. One of the patterns in a zip archive is named as if the archive were a folder:
/// `bundle.zip/guns/p30.rle`.
///
/// ```
/// use cellerity::{PatternFile, open_pattern};
///
/// assert_eq!(PatternFile::read(open_pattern("acorn")?, None)?.pattern.population(), 7);
/// assert_eq!(PatternFile::read(open_pattern("soup:C1:abc")?, None)?.pattern.population(), 120);
/// # Ok::<(), cellerity::Error>(())
/// ```
pub fn open_pattern(name: impl AsRef<Path>) -> Result<Box<dyn Read + Send>> {
    let (path, name) = (name.as_ref(), name.as_ref().to_string_lossy());
    let refusal = |kind, cause: String| Err(io::Error::new(kind, cause).into());
    if fs::metadata(path).is_err() || is_folder(path) {
        if let Some(text) = named_pattern(&name) {
            return Ok(Box::new(Cursor::new(text.to_owned())));
        }
        #[cfg(feature = "jobs")]
        if let Some(soup) = name.strip_prefix("soup:") {
            return Ok(Box::new(Cursor::new(Search::soup_as_rle(soup)?)));
        } else if parts::has_index(path) {
            return Ok(Box::new(parts::as_rle(path)?));
        }
        if is_folder(path) {
            return refusal(ErrorKind::IsADirectory, "it is a folder".into());
        } else if let Some((archive, member)) = in_archive(path) {
            let archive = BufReader::new(File::open(archive)?);
            return Ok(Box::new(Cursor::new(bundle::narrowed(archive, &member)?)));
        } else if !name.contains(|c| c == '.' || path::is_separator(c)) {
            let (name, near) = (excerpt(&name), suggestion(&name, &[]));
            let cause = format!("there is no file or built-in pattern named {name:?}{near}");
            return refusal(ErrorKind::NotFound, cause);
        }
    }
    #[cfg(feature = "jobs")]
    if parts::is_index(path) {
        let cause = "it is only the index of a saved board; name the folder that it is in";
        return refusal(ErrorKind::InvalidInput, cause.into());
    }
    Ok(Box::new(File::open(path)?))
}

/// The folder of the file that [`open_pattern`] reads for `name`, if it reads one. The pattern's rule
/// file may lie there.
pub fn pattern_folder(name: &Path) -> Option<&Path> {
    if is_file(name) { name } else { in_archive(name)?.0 }.parent()
}

/// The zip archive that `path` leads into, and the rest of the path.
fn in_archive(path: &Path) -> Option<(&Path, String)> {
    let archive = path.ancestors().skip(1).find(|ancestor| is_file(ancestor))?;
    let parts = path.strip_prefix(archive).ok()?.iter().map(|part| part.to_string_lossy());
    let is_zip = archive.extension()?.eq_ignore_ascii_case("zip");
    is_zip.then(|| (archive, parts.collect::<Vec<_>>().join("/")))
}
