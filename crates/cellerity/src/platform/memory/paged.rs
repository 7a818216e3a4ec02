//! A list that goes on in a temporary file once it outgrows its memory.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use bytemuck::Pod;

use crate::base::Result;

/// Small, since the next item that is wanted is often elsewhere.
const PAGE_ITEMS: usize = 64;

/// It takes a sixteenth of a cap: half for the latest items, and half for pages that are read back.
/// After a failure of the file its items are wrong, until [`Paged::check`] has reported that.
pub(crate) struct Paged<T> {
    latest: Vec<T>,
    most_latest: usize,
    /// How many are in the file.
    written: usize,
    disk: RefCell<Disk<T>>,
}

struct Disk<T> {
    file: Option<File>,
    /// Page `n` can be only in place `n` modulo their number.
    pages: Vec<Option<(usize, [T; PAGE_ITEMS])>>,
    failure: Option<io::Error>,
}

impl<T: Pod> Paged<T> {
    pub(crate) fn new(cap: u64) -> Self {
        let pages = (cap as usize / 32 / size_of::<[T; PAGE_ITEMS]>()).max(16) | 1;
        let disk = Disk { file: None, pages: Vec::new(), failure: None };
        Paged { latest: Vec::new(), most_latest: pages * PAGE_ITEMS, written: 0, disk: disk.into() }
    }

    pub(crate) fn len(&self) -> usize {
        self.written + self.latest.len()
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        if self.latest.len() == self.most_latest {
            let disk = self.disk.get_mut();
            disk.pages.resize(self.most_latest / PAGE_ITEMS, None);
            if let Err(error) = disk.append(&self.latest) {
                disk.failure.get_or_insert(error);
            }
            self.written += self.latest.len();
            self.latest.clear();
        }
        self.latest.push(item);
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> T {
        match index.checked_sub(self.written) {
            Some(index) => self.latest[index],
            None => self.disk.borrow_mut().get(index),
        }
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        self.disk.borrow().failure.as_ref().map_or(Ok(()), |error| {
            let cause =
                format!("cannot keep what the memory cannot hold in a temporary file: {error}");
            Err(io::Error::new(error.kind(), cause).into())
        })
    }
}

impl<T: Pod> Disk<T> {
    fn file(&mut self) -> io::Result<&mut File> {
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        Ok(self.file.insert(file))
    }

    fn append(&mut self, items: &[T]) -> io::Result<()> {
        let file = self.file()?;
        file.seek(SeekFrom::End(0))?;
        file.write_all(bytemuck::cast_slice(items))
    }

    fn get(&mut self, index: usize) -> T {
        let (page, offset) = (index / PAGE_ITEMS, index % PAGE_ITEMS);
        let place = page % self.pages.len();
        if let Some((_, items)) = self.pages[place].as_ref().filter(|kept| kept.0 == page) {
            return items[offset];
        }
        let mut items = [T::zeroed(); PAGE_ITEMS];
        let outcome = self.file().and_then(|file| {
            file.seek(SeekFrom::Start((page * size_of_val(&items)) as u64))?;
            file.read_exact(bytemuck::cast_slice_mut(&mut items))
        });
        self.failure = self.failure.take().or(outcome.err());
        self.pages[place].insert((page, items)).1[offset]
    }
}
