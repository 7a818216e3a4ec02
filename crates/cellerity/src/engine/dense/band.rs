//! The lines that a thread steps in one go, and how neighbouring bands pass halos to each other.

use std::cell::Cell;
use std::ops::Range;
use std::sync::mpsc::{Receiver, Sender, channel};

use bytemuck::Pod;

use crate::error::Result;
use crate::memory::AlignedWords;

/// Consecutive lines, with room for a halo on each side.
///
/// A generation writes each new line over the line above it, which is no longer needed. So the
/// lines creep upwards through their storage, and that storage is a ring.
pub(super) struct Band {
    pub(super) lines: Range<usize>,
    words: AlignedWords,
    line_words: usize,
    capacity: usize,
    /// Where in the ring the first line is.
    first: usize,
}

impl Band {
    pub(super) fn new(lines: Range<usize>, line_words: usize, depth: usize) -> Result<Self> {
        let capacity = lines.len() + 2 * depth;
        let words = AlignedWords::zeroed(capacity * line_words)?;
        Ok(Band { lines, words, line_words, capacity, first: 0 })
    }

    /// `line` counts from the top of the board, not of the band.
    pub(super) fn line(&self, line: usize) -> &[u64] {
        &self.words[self.word_range(line)]
    }

    pub(super) fn line_mut(&mut self, line: usize) -> &mut [u64] {
        let range = self.word_range(line);
        &mut self.words[range]
    }

    fn word_range(&self, line: usize) -> Range<usize> {
        let place = self.first + line - self.lines.start;
        let place = if place < self.capacity { place } else { place - self.capacity };
        place * self.line_words..(place + 1) * self.line_words
    }

    /// Opens a pass of `depth` generations. In the ring returned, the upper halo starts at line 0
    /// and the band's own lines at `depth`. The pass must leave them starting at line 0.
    #[inline(always)]
    pub(super) fn begin_pass<C: Pod>(&mut self, depth: usize) -> Ring<'_, C> {
        self.first =
            if self.first >= depth { self.first } else { self.first + self.capacity } - depth;
        Ring::new(&mut self.words, self.line_words, self.first)
    }
}

/// Lines of columns `C`. They are `Cell`s because a step reads and writes the same line.
#[derive(Clone, Copy)]
pub(super) struct Ring<'a, C> {
    columns: &'a [Cell<C>],
    line_columns: usize,
    first_column: usize,
}

impl<'a, C: Pod> Ring<'a, C> {
    #[inline(always)]
    pub(super) fn new(words: &'a mut [u64], line_words: usize, first_line: usize) -> Self {
        let columns = Cell::from_mut(bytemuck::cast_slice_mut(words)).as_slice_of_cells();
        let line_columns = line_words * size_of::<u64>() / size_of::<C>();
        Ring { columns, line_columns, first_column: first_line * line_columns }
    }

    #[inline(always)]
    pub(super) fn line(&self, line: usize) -> &'a [Cell<C>] {
        let start = self.first_column + line * self.line_columns;
        let start = if start < self.columns.len() { start } else { start - self.columns.len() };
        &self.columns[start..][..self.line_columns]
    }
}

/// One end of the connection between two neighbouring bands. Each end holds one buffer of lines,
/// and after each pass they trade.
pub(super) struct Link {
    buffer: Option<AlignedWords>,
    outbox: Sender<AlignedWords>,
    inbox: Receiver<AlignedWords>,
}

/// A band's two connections.
pub(super) struct Links {
    pub(super) above: Link,
    pub(super) below: Link,
}

impl Links {
    /// Joins `bands` bands in a circle, with buffers of `words` words.
    pub(super) fn circle(bands: usize, words: usize) -> Result<Vec<Links>> {
        let (mut lower_ends, mut upper_ends) = (Vec::new(), Vec::new());
        for _ in 0..bands {
            let ((send_down, from_above), (send_up, from_below)) = (channel(), channel());
            let buffer = || AlignedWords::zeroed(words).map(Some);
            lower_ends.push(Link { buffer: buffer()?, outbox: send_down, inbox: from_below });
            upper_ends.push(Link { buffer: buffer()?, outbox: send_up, inbox: from_above });
        }
        upper_ends.rotate_right(1);
        Ok(upper_ends
            .into_iter()
            .zip(lower_ends)
            .map(|(above, below)| Links { above, below })
            .collect())
    }
}

impl Link {
    /// Hands the buffer to the neighbour.
    pub(super) fn send(&mut self) {
        if let Some(buffer) = self.buffer.take() {
            self.outbox.send(buffer).expect("the neighbour outlives the last pass");
        }
    }

    /// The buffer; after [`Link::send`], the one that the neighbour sends.
    pub(super) fn buffer(&mut self) -> &mut [u64] {
        self.buffer
            .get_or_insert_with(|| self.inbox.try_recv().expect("the neighbour has had its turn"))
    }
}
