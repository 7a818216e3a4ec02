//! Finding a rule by name: among the user's rule files, the built-in names, and Golly's files.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::family::{Definition, Family};
use super::names::{self, simplified};
use super::{Rule, RuleFile};
use crate::base::{Error, Result, excerpt};
use crate::platform::environment;
use crate::platform::files::{File, fs, is_file};

pub(crate) const LARGEST_FILE: u64 = 256 << 20;

/// Whether `name` is likelier to be a rule file's than a notation with a typo in it.
pub(super) fn is_a_file_name(name: &str) -> bool {
    name.contains(|c: char| c.is_alphabetic() && !"bsBS".contains(c)) && has_safe_letters(name)
}

/// Whether `name` has only such letters that, coming from a pattern file, it cannot lead to another folder.
pub(super) fn has_safe_letters(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || "-_+.".contains(c))
}

/// The rule file of this name, in the first of `folders` that has one.
pub(crate) fn file_in(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let mut paths = folders.iter().map(|folder| folder.join(format!("{name}.rule")));
    paths.find(|path| has_safe_letters(name) && is_file(path))
}

/// `None` if nothing has that name.
pub(super) fn find(name: &str, folders: &[PathBuf]) -> Result<Option<Definition>> {
    let (name, must_be_a_file) =
        name.strip_suffix(".rule").map_or((name, false), |stem| (stem, true));
    let load_from = |folders: &[PathBuf]| file_in(name, folders).map(|path| load(&path, name));
    load_from(folders)
        .or_else(|| names::find(name).filter(|_| !must_be_a_file).map(Ok))
        .or_else(|| load_from(&golly_folders()))
        .transpose()
}

/// The known name that is nearest to `name`, if one is near.
pub(super) fn suggestion(name: &str, folders: &[PathBuf]) -> Option<String> {
    let folders = [folders, &golly_folders()].concat();
    let entries =
        folders.iter().flat_map(|folder| fs::read_dir(folder.join("."))).flatten().flatten();
    let files = entries
        .filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".rule")?.to_owned()));
    let known = names::all().map(|known| known.0).chain(["LifeHistory"]).map(String::from);
    let wanted = simplified(name);
    let scored = known.chain(files.filter(|file| is_a_file_name(file))).map(|known| {
        let simple = simplified(&known);
        let is_its_start = wanted.len() >= 5 && simple.starts_with(&wanted);
        let distance = strsim::osa_distance(&wanted, &simple);
        (if is_its_start { distance.min(2) } else { distance }, known)
    });
    let (distance, nearest) = scored.min_by_key(|scored| scored.0)?;
    (distance <= (wanted.len() + 1) / 3).then_some(nearest)
}

/// Where Golly keeps the user's rule files and its own.
fn golly_folders() -> Vec<PathBuf> {
    let under =
        |variable: &str, path: &str| Some(Path::new(&environment::variable(variable)?).join(path));
    let own = [
        under("GOLLY_DIR", "Rules"),
        under("HOME", ".golly/Rules"),
        under("HOME", "Library/Application Support/Golly/Rules"),
        under("APPDATA", "Golly/Rules"),
        under("ProgramFiles", "Golly/Rules"),
    ];
    let installed = ["/usr/local/share/golly", "/usr/share/golly", "/Applications/Golly"];
    own.into_iter().flatten().chain(installed.map(|path| Path::new(path).join("Rules"))).collect()
}

fn load(path: &Path, name: &str) -> Result<Definition> {
    let fault = |line, cause| Error::RuleFile { path: Some(path.into()), line, cause };
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| fault(1, format!("it cannot be read: {error}")))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(fault(1, "it is too long: the limit is 256 MiB".into()));
    }
    let file =
        RuleFile::parse(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|error| match error {
            Error::RuleFile { line, cause, .. } => fault(line, cause),
            other => other,
        })?;
    if file.name != name {
        let inner = excerpt(&file.name);
        return Err(fault(file.name_line, format!("@RULE {inner:?} must match the file's name")));
    }
    Ok(define(file))
}

pub(super) fn define(file: RuleFile) -> Definition {
    let suffix = if Rule::name_in(&file.name).is_some() { "" } else { ".rule" };
    Definition::new(format!("{}{suffix}", file.name), Family::File(file))
}
