//! Finding a rule by name: among the user's rule files, the built-in names, and Golly's files.

use std::collections::BTreeSet;
use std::io::Read;
use std::iter;
use std::path::{Path, PathBuf};

use once_cell::race::OnceBox;

use super::family::Definition;
use super::file::{Body, Colours, Contents, FileKind};
use super::names::{self, simplified};
use super::{Cursor, FileText, Rule, notation};
use crate::base::{Error, Result, excerpt};
use crate::platform::environment;
use crate::platform::files::{File, fs, is_file};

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
    files_in(name, folders).next()
}

/// The rule files that `name` can mean. With an extension, it is the name of the file itself.
fn files_in<'a>(name: &'a str, folders: &'a [PathBuf]) -> impl Iterator<Item = PathBuf> + 'a {
    let extensions = FileKind::ALL.map(FileKind::extension).into_iter();
    let names: Vec<_> = match FileKind::of(name) {
        _ if !has_safe_letters(name) => Vec::new(),
        Some(_) => vec![name.into()],
        None => (extensions.flat_map(|lower| [lower.into(), lower.to_uppercase()]))
            .map(|extension| format!("{name}.{extension}"))
            .collect(),
    };
    let in_folder =
        move |folder: &PathBuf| names.iter().map(|name| folder.join(name)).collect::<Vec<_>>();
    folders.iter().flat_map(in_folder).filter(|path| is_file(path))
}

/// `None` if nothing has that name.
pub(super) fn find(name: &str, folders: &[PathBuf]) -> Result<Option<Definition>> {
    let Some(path) = file_in(name, folders) else { return find_known(name) };
    let stem = FileKind::stem(name);
    define(load(&path, stem)?, load_all(stem, folders)).map(Some).map_err(|error| match error {
        Error::RuleFile { path: None, line, cause } => {
            Error::RuleFile { path: Some(path), line, cause }
        }
        other => other,
    })
}

/// Each rule file of this name, read only when it is asked for.
pub(super) fn load_all<'a>(
    name: &'a str,
    folders: &'a [PathBuf],
) -> impl Iterator<Item = Result<Contents>> {
    files_in(name, folders).map(|path| load(&path, FileKind::stem(name)))
}

/// The rule of the first file that has more than colours.
fn first_rule(mut files: impl Iterator<Item = Result<Contents>>) -> Option<Result<Definition>> {
    files.find_map(|file| match file {
        Ok(Contents { name, rule, colours, .. }) => {
            Some(Ok(painted(of_file(&name, rule?), &colours)))
        }
        Err(error) => Some(Err(error)),
    })
}

/// A rule that is built in, or is an installed Golly's.
fn find_known(name: &str) -> Result<Option<Definition>> {
    let must_be_a_file = FileKind::of(name).is_some();
    (names::find(name).filter(|_| !must_be_a_file).map(Ok))
        .or_else(|| first_rule(load_all(name, &golly_folders())))
        .or_else(|| names::find_any(name).filter(|_| !must_be_a_file).map(Ok))
        .transpose()
}

/// The built-in names and their rules, but for those that an installed Golly's files have taken.
pub(super) fn built_in_names() -> impl Iterator<Item = (&'static str, &'static str)> {
    // Finding them reads Golly's folders, so it is done once, and only if the usual names do not suffice.
    static FREE: OnceBox<Vec<(&str, &str)>> = OnceBox::new();
    let free = || {
        let folders = golly_folders();
        let stems = stems_in(&folders);
        let is_taken =
            |name| stems.contains(name) && first_rule(load_all(name, &folders)).is_some();
        Box::new(names::others().filter(|known| !is_taken(known.0)).collect())
    };
    names::USUAL.iter().chain(iter::once_with(move || FREE.get_or_init(free)).flatten()).copied()
}

/// The names of the rule files in `folders`.
fn stems_in(folders: &[PathBuf]) -> BTreeSet<String> {
    let entries =
        folders.iter().flat_map(|folder| fs::read_dir(folder.join("."))).flatten().flatten();
    entries.filter_map(|entry| Some(FileKind::of(entry.file_name().to_str()?)?.0.into())).collect()
}

/// The known name that is nearest to `name`, if one is near.
pub(super) fn suggestion(name: &str, folders: &[PathBuf]) -> Option<String> {
    let files = stems_in(&[folders, &golly_folders()].concat());
    let known = names::all().map(|known| known.0).chain(["LifeHistory"]).map(String::from);
    let wanted = simplified(name);
    if let Ok(number) = wanted.trim_start_matches("rule").parse::<u8>() {
        return Some(format!("W{number}"));
    }
    let scored = known.chain(files.into_iter().filter(|file| is_a_file_name(file))).map(|known| {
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

fn load(path: &Path, name: &str) -> Result<Contents> {
    let fault = |error| Error::RuleFile {
        path: Some(path.into()),
        line: 1,
        cause: format!("it cannot be read: {error}"),
    };
    read_named(path, File::open(path).map_err(fault)?, name)
}

/// Reads a file that has been found by the name of its rule.
pub(super) fn read_named(path: &Path, input: impl Read, name: &str) -> Result<Contents> {
    let contents = Contents::read(path, input)?;
    if contents.name != name {
        let cause = format!("@RULE {:?} must match the file's name", excerpt(&contents.name));
        return Err(Error::RuleFile { path: Some(path.into()), line: contents.name_line, cause });
    }
    Ok(contents)
}

/// The rule of a file. If it has only colours, they go on the rule of its name: a notation, one of
/// the `others`, or a known rule.
pub(super) fn define(
    file: Contents,
    others: impl IntoIterator<Item = Result<Contents>>,
) -> Result<Definition> {
    let Contents { name, name_line, rule, colours } = file;
    let found = (rule.map(|rule| Ok(of_file(&name, rule))))
        .or_else(|| notation::parse(&mut Cursor::new(&name)).ok().flatten().map(Ok))
        .or_else(|| first_rule(others.into_iter()))
        .or_else(|| find_known(&name).transpose());
    let definition = found.unwrap_or_else(|| {
        let name = excerpt(&name);
        let cause =
            format!("the file has no @TABLE and no @TREE, and no other rule is named {name}");
        Err(Error::RuleFile { path: None, line: name_line, cause })
    })?;
    Ok(painted(definition, &colours))
}

fn of_file(name: &str, (body, file): (Body, FileText)) -> Definition {
    let spelling = format!("{name}{}", if Rule::name_in(name).is_some() { "" } else { ".rule" });
    let definition = match body {
        Body::Plane(family) => Definition::new(spelling, family),
        Body::Line(line) => Definition::of_line(spelling, line),
    };
    Definition { file: Some(file), ..definition }
}

fn painted(mut definition: Definition, colours: &Colours) -> Definition {
    definition.colours.resize(definition.states, None);
    colours.paint(&mut definition.colours);
    definition
}
