//! Zeroed memory that threads share. The loom test of HashLife's table puts a model in this file's place.
#![allow(unsafe_code)]

use std::ops::Deref;
pub(crate) use std::sync::atomic::AtomicU32 as Word;
pub(crate) use std::thread::yield_now;
use std::{io, slice};

use memmap2::MmapRaw;

/// A large one is mapped, so that it has huge pages, costs nothing until it is touched, and grows
/// without being copied.
pub(crate) enum Words {
    Heap(Box<[Word]>),
    Mapped(MmapRaw),
}

impl Words {
    const LEAST_MAPPED: usize = 1 << 14;

    pub(crate) fn zeroed(len: usize) -> io::Result<Self> {
        if len < Self::LEAST_MAPPED || !super::CAN_MAP {
            return Ok(Self::Heap((0..len).map(|_| Word::new(0)).collect()));
        }
        Ok(Self::Mapped(super::map_zeroed(len * size_of::<Word>())?.into()))
    }

    /// Keeps the first `kept` words. The others may be anything afterwards.
    pub(crate) fn resize(&mut self, len: usize, kept: usize) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        if let (Self::Mapped(map), Self::LEAST_MAPPED..) = (&mut *self, len) {
            let anywhere = memmap2::RemapOptions::new().may_move(true);
            // SAFETY: no file lies behind the map, so it can have any length, and `&mut self` shows
            // that nothing refers to its old place.
            return unsafe { map.remap(len * size_of::<Word>(), anywhere) };
        }
        let (resized, order) = (Self::zeroed(len)?, std::sync::atomic::Ordering::Relaxed);
        resized.iter().zip(&self[..kept]).for_each(|(to, from)| to.store(from.load(order), order));
        *self = resized;
        Ok(())
    }
}

impl Default for Words {
    fn default() -> Self {
        Self::Heap(Box::default())
    }
}

impl Deref for Words {
    type Target = [Word];

    #[inline]
    fn deref(&self) -> &[Word] {
        match self {
            Self::Heap(words) => words,
            // SAFETY: the map is writable, aligned to a page and ours alone, it is reached only
            // through these atomics, and any bits are a valid value of one.
            Self::Mapped(map) => unsafe {
                slice::from_raw_parts(map.as_mut_ptr().cast(), map.len() / size_of::<Word>())
            },
        }
    }
}
