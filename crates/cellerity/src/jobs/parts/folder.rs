//! Putting a new save in the place of the last.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

use super::index::{self, INDEX, cells_number};
use super::{Contents, Index};
use crate::base::{Count, Result, excerpt};
use crate::cells::{CellSource, Metadata, Storage};
use crate::platform::files::{self, AtomicFile, DirEntry, File, fs, link_or_copy, sync};
use crate::rule::Rule;

const LOCK: &str = "lock";

#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    /// Whether it was made for this run, and is to go again if nothing is saved.
    is_new: bool,
    /// So that two runs cannot take turns at replacing each other.
    _lock: File,
}

impl Folder {
    /// Fails unless `path` can be made, or holds nothing but a save.
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let is_new = !fs::exists(path)?;
        if is_new {
            let refusal = io::Error::new(ErrorKind::NotFound, "it is a link to nothing");
            let name = path.components().as_path();
            fs::symlink_metadata(name).map_or(Ok(()), |_| Err(refusal))?;
            AtomicFile::new(name)?;
            fs::create_dir(path)?;
        } else {
            check_holds_only_a_save(path)?;
            AtomicFile::new(&path.join(INDEX))?;
        }
        Ok(Folder { path: path::absolute(path)?, is_new, _lock: files::lock(&path.join(LOCK))? })
    }

    /// A disk that does not answer is not taken for an empty one.
    pub(crate) fn has_save(&self) -> io::Result<bool> {
        fs::exists(self.path.join(INDEX))
    }

    /// The index goes last, so the copy counts only once it is whole.
    pub(crate) fn copy_to(&self, copy: &Path) -> Result<()> {
        fs::create_dir(copy)?;
        for (_, cells) in self.saves()? {
            let place = copy.join(cells.file_name());
            fs::create_dir(&place)?;
            for part in fs::read_dir(cells.path())? {
                let part = part?;
                link_or_copy(&part.path(), &place.join(part.file_name()))?;
            }
            sync(&place)?;
        }
        link_or_copy(&self.path.join(INDEX), &copy.join(INDEX))?;
        Ok(sync(copy)?)
    }

    fn save(
        &self,
        (rule, generation, metadata): (Rule, Count, Metadata),
        heights: Vec<usize>,
        write_parts: impl FnOnce(&Contents) -> Result<()>,
    ) -> Result<()> {
        let contents =
            index::contents(&self.path, RandomState::new().hash_one(()), &rule, heights)?;
        let index = Index { rule, generation, metadata, contents };
        // What a killed job has left half written could take the room that this save needs.
        self.remove_unnamed_cells();
        let cells = Path::new(&index.contents.folder);
        fs::create_dir(cells)?;
        let outcome = write_parts(&index.contents).and_then(|()| {
            index.contents.check_lengths()?;
            sync(cells)?;
            index.write(&self.path)
        });
        outcome.inspect_err(|_| self.remove_unnamed_cells())?;
        // Until then, a power cut could bring the old index back.
        sync(&self.path)?;
        self.remove_cells_except(Some(index.contents.number));
        Ok(())
    }

    /// An index that cannot be read may name any.
    fn remove_unnamed_cells(&self) {
        match self.has_save() {
            Ok(false) => self.remove_cells_except(None),
            Ok(true) if self.saves().is_ok_and(|saves| saves.len() > 1) => {
                if let Ok(index) = Index::parse(&self.path) {
                    self.remove_cells_except(Some(index.contents.number));
                }
            }
            _ => {}
        }
    }

    fn remove_cells_except(&self, kept: Option<u64>) {
        for (number, cells) in self.saves().into_iter().flatten() {
            if Some(number) != kept {
                _ = fs::remove_dir_all(cells.path());
            }
        }
    }

    /// The folders of cells, with their numbers.
    fn saves(&self) -> io::Result<Vec<(u64, DirEntry)>> {
        let entries = fs::read_dir(&self.path)?.collect::<io::Result<Vec<_>>>()?;
        let numbered = |entry: DirEntry| Some((cells_number(entry.file_name().to_str()?)?, entry));
        Ok(entries.into_iter().filter_map(numbered).collect())
    }
}

/// A save that lacks only its cells. If writing those fails, the last save is whole.
pub(crate) struct Save<'a> {
    pub(crate) folder: &'a Folder,
    pub(crate) header: (Rule, Count, Metadata),
}

impl Save<'_> {
    /// `write_parts` writes one part for each of `heights`.
    pub(crate) fn in_parts(
        self,
        heights: Vec<usize>,
        write_parts: impl FnOnce(&Contents) -> Result<()>,
    ) -> Result<()> {
        self.folder.save(self.header, heights, write_parts)
    }

    pub(crate) fn in_one_part(self, cells: &(impl CellSource + ?Sized)) -> Result<()> {
        let area = self.header.0.topology().area().unwrap_or_default();
        self.in_parts(vec![area.size().1], |contents| {
            let tree =
                (cells.storage() == Storage::Tree).then(|| cells.pattern(None)).transpose()?;
            contents.write_part(0, |top, strip| {
                let corner = area.corner().moved(0, top as i64);
                match &tree {
                    Some(tree) => tree.read(&corner, strip),
                    None => cells.read(&corner, strip),
                }
            })
        })
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.is_new && matches!(self.has_save(), Ok(false)) {
            _ = fs::remove_file(self.path.join(LOCK)).and_then(|()| fs::remove_dir(&self.path));
        }
    }
}

fn check_holds_only_a_save(path: &Path) -> io::Result<()> {
    if !files::is_folder(path) {
        let cause = "it is a file, and parts need a folder";
        return Err(io::Error::new(ErrorKind::NotADirectory, cause));
    }
    for entry in fs::read_dir(path)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if ![INDEX, LOCK].contains(&&*name)
            && !name.starts_with('.')
            && cells_number(&name).is_none()
        {
            let cause = format!("the folder holds other things, such as {:?}", excerpt(&name));
            return Err(io::Error::new(ErrorKind::DirectoryNotEmpty, cause));
        }
    }
    Ok(())
}
