//! A document as bytes, for a page that has no server to hold it through a reload.
//!
//! An archive is some numbered *blobs*. Blob 0 is the manifest, which is JSON and names the others. They hold
//! cells, which never change, so each is written once however many saves name it.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::io::Write;

use anyhow::{Context, Result, ensure};
use cellerity::Options;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::bounded::BoundedBuffer;

const VERSION: u32 = 1;

const MOST_BYTES_A_BLOB: usize = 64 << 20;

/// Something that an [`Archive`] can hold.
pub trait Archivable: Sized {
    /// Returns what the manifest says of it.
    fn store(&self, archive: &mut Archive) -> Result<Value>;

    /// Undoes [`store`](Self::store).
    fn load(stored: Value, archive: &mut Archive) -> Result<Self>;

    /// Whether it has work of the user's that no file or link is known to have.
    fn is_drawn(&self) -> bool;
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    content: Value,
}

/// What one save adds to the last.
pub struct Save {
    /// All the blobs that are in use. Any other can be deleted.
    pub blobs: Vec<u64>,
    /// The manifest, and the blobs that are new.
    pub added: BTreeMap<u64, Vec<u8>>,
    /// Whether there was room for all that undo and redo can reach.
    pub has_all_undo: bool,
}

struct Entry {
    /// It is held so that no other value can get its address.
    value: Box<dyn Any>,
    /// The blob's number and size, or `None` if it was too large.
    blob: Option<(u64, usize)>,
    is_used: bool,
}

/// Remembers which values have been written.
pub struct Archive {
    pub(crate) options: Options,
    /// By the address of the value.
    entries: HashMap<usize, Entry>,
    last_number: u64,
    /// In a save, the new blobs. In a load, those that have yet to be read.
    pending: BTreeMap<u64, Vec<u8>>,
    /// In a load, the address of the value from each blob that has been read.
    addresses: HashMap<u64, usize>,
    /// Of the save that is being made.
    pub(crate) has_all_undo: bool,
}

impl Archive {
    /// An empty one. `options` are for what is loaded.
    pub fn new(options: Options) -> Self {
        let (entries, pending, addresses) = Default::default();
        Archive { options, entries, last_number: 0, pending, addresses, has_all_undo: true }
    }

    /// If this fails, the last save still stands.
    pub fn save(&mut self, content: &impl Archivable) -> Result<Save> {
        self.entries.values_mut().for_each(|entry| entry.is_used = false);
        let manifest = Manifest { version: VERSION, content: content.store(self)? };
        self.entries.retain(|_, entry| entry.is_used);
        let numbers = self.entries.values().filter_map(|entry| Some(entry.blob?.0));
        let blobs: Vec<_> = numbers.chain([0]).collect();
        let mut added = std::mem::take(&mut self.pending);
        added.retain(|number, _| blobs.contains(number));
        added.insert(0, serde_json::to_vec(&manifest)?);
        Ok(Save { blobs, added, has_all_undo: self.has_all_undo })
    }

    /// Reads all the blobs of a save. Later saves add to that one.
    pub fn load<T: Archivable>(&mut self, blobs: BTreeMap<u64, Vec<u8>>) -> Result<T> {
        let Manifest { version, content } =
            serde_json::from_slice(blobs.get(&0).context("it has no manifest")?)?;
        ensure!(version <= VERSION, "it was kept by a later release");
        self.last_number = blobs.keys().copied().max().unwrap_or(0);
        self.pending = blobs;
        let content = T::load(content, self);
        (self.pending, self.addresses) = Default::default();
        content
    }

    /// The size of the blobs that this save has named so far.
    pub(crate) fn bytes(&self) -> usize {
        let used = self.entries.values().filter(|entry| entry.is_used);
        used.filter_map(|entry| Some(entry.blob?.1)).sum()
    }

    /// The number of the blob for a value whose clones share what it points to.
    pub(crate) fn blob_of<T: Shared>(
        &mut self,
        value: &T,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<u64> {
        let entry = self.entries.entry(address(value)).or_insert_with(|| {
            let mut output = BoundedBuffer::to(MOST_BYTES_A_BLOB);
            let blob = write(&mut output).ok().map(|()| {
                self.last_number += 1;
                (
                    self.last_number,
                    self.pending.entry(self.last_number).or_insert(output.bytes).len(),
                )
            });
            Entry { value: Box::new(value.clone()), blob, is_used: true }
        });
        entry.is_used = true;
        Ok(entry.blob.context("the cells are too many to be kept")?.0)
    }

    /// Undoes [`blob_of`](Self::blob_of).
    pub(crate) fn value_of<T: Shared>(
        &mut self,
        number: u64,
        read: impl FnOnce(&[u8], &Options) -> Result<T>,
    ) -> Result<T> {
        if let Some(bytes) = self.pending.remove(&number) {
            let (value, blob) = (read(&bytes, &self.options)?, Some((number, bytes.len())));
            self.addresses.insert(number, address(&value));
            self.entries
                .insert(address(&value), Entry { value: Box::new(value), blob, is_used: true });
        }
        let entry = self.addresses.get(&number).map(|address| &self.entries[address]);
        entry.and_then(|entry| entry.value.downcast_ref().cloned()).context("a part is missing")
    }
}

/// An `Arc` or the like.
pub(crate) trait Shared: std::ops::Deref + Clone + 'static {}

impl<T: std::ops::Deref + Clone + 'static> Shared for T {}

fn address(value: &impl Shared) -> usize {
    std::ptr::from_ref(&**value).cast::<u8>().addr()
}
