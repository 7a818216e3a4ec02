//! Memory for vectors.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

use super::{CAN_MAP, map_zeroed};
use crate::base::Result;

/// Zeroed words that start on a cache line.
pub(crate) enum AlignedWords {
    Heap { words: Vec<u64>, start: usize, len: usize },
    Mapped(MmapMut),
}

impl AlignedWords {
    const CACHE_LINE_WORDS: usize = 8;
    const HUGE_PAGE_BYTES: usize = 2 << 20;

    pub(crate) fn zeroed(len: usize) -> Result<Self> {
        let bytes = len * size_of::<u64>();
        if bytes < Self::HUGE_PAGE_BYTES / 4 || !CAN_MAP {
            return Ok(Self::on_heap(len));
        }
        let map = map_zeroed(bytes).map_err(|error| {
            std::io::Error::new(error.kind(), format!("cannot allocate the board: {error}"))
        })?;
        Ok(Self::Mapped(map))
    }

    /// Takes the words from the heap if they cannot be mapped, and so fails only as a `Vec` would.
    pub(crate) fn infallibly(len: usize) -> Self {
        Self::zeroed(len).unwrap_or_else(|_| Self::on_heap(len))
    }

    fn on_heap(len: usize) -> Self {
        let words = vec![0; len + Self::CACHE_LINE_WORDS];
        let start = words.as_ptr().align_offset(Self::CACHE_LINE_WORDS * size_of::<u64>());
        Self::Heap { words, start, len }
    }
}

impl Deref for AlignedWords {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        match self {
            Self::Heap { words, start, len } => &words[*start..][..*len],
            Self::Mapped(map) => bytemuck::cast_slice(map),
        }
    }
}

impl DerefMut for AlignedWords {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        match self {
            Self::Heap { words, start, len } => &mut words[*start..][..*len],
            Self::Mapped(map) => bytemuck::cast_slice_mut(map),
        }
    }
}
