//! The lines that a thread steps in one go, and how neighbouring bands pass halos to each other.
//!
//! A new line is written over the line above it, which is no longer needed. A compiled program reads each
//! column three times, so it writes one line higher still. The lines creep upwards through a ring.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use bytemuck::Pod;

use super::plan::Plan;
use crate::base::Result;
use crate::platform::memory::AlignedWords;

/// Consecutive lines, with room for a halo on each side.
///
/// A generation writes each new line over a line above it that is no longer needed. So the
/// lines creep upwards through their storage, and that storage is a ring.
pub(super) struct Band {
    pub(super) lines: Range<usize>,
    /// `None` if the band is the whole board.
    links: Option<HaloChannels>,
    words: AlignedWords,
    line_words: usize,
    capacity: usize,
    /// Where in the ring the first line is.
    first: usize,
}

impl Band {
    pub(super) fn all_of(plan: &Plan) -> Result<Vec<Self>> {
        let line_words = plan.layout.line_words();
        let linked = if plan.bands > 1 { plan.bands } else { 0 };
        let mut links = HaloChannels::circle(linked, (plan.depth + 1) * line_words)?.into_iter();
        let band = |lines: Range<usize>| {
            let capacity = lines.len() + plan.spare_lines();
            let words = AlignedWords::zeroed(capacity * line_words)?;
            Ok(Band { lines, links: links.next(), words, line_words, capacity, first: 0 })
        };
        (0..plan.bands).map(|index| plan.lines_of(index)).map(band).collect()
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
    /// and the band's own lines at `depth`. The pass must leave them starting at line 0, or
    /// as far above that as it tells [`Band::rise`].
    #[inline(always)]
    pub(super) fn begin_pass<C: Pod>(
        &mut self,
        depth: usize,
    ) -> (Ring<'_, C>, Option<&mut HaloChannels>) {
        self.rise(depth);
        (Ring::new(&mut self.words, self.line_words, self.first), self.links.as_mut())
    }

    /// Takes the first line to be so much higher in the ring.
    #[inline(always)]
    pub(super) fn rise(&mut self, lines: usize) {
        self.first = wrapped_back(self.first, lines, self.capacity);
    }
}

/// The place `by` before `place` in a ring of `length`, which `by` must not exceed.
#[inline(always)]
fn wrapped_back(place: usize, by: usize, length: usize) -> usize {
    (if place >= by { place } else { place + length }) - by
}

/// Lines of vectors `C`. They are `Cell`s because a step reads and writes the same line.
#[derive(Clone, Copy)]
pub(super) struct Ring<'a, C> {
    vectors: &'a [Cell<C>],
    line_length: usize,
    first_vector: usize,
}

impl<'a, C: Pod> Ring<'a, C> {
    #[inline(always)]
    pub(super) fn new(words: &'a mut [u64], line_words: usize, first_line: usize) -> Self {
        let vectors = Cell::from_mut(bytemuck::cast_slice_mut(words)).as_slice_of_cells();
        let line_length = line_words * size_of::<u64>() / size_of::<C>();
        Ring { vectors, line_length, first_vector: first_line * line_length }
    }

    /// This ring, with its line 0 so much higher.
    #[inline(always)]
    pub(super) fn risen(self, lines: usize) -> Self {
        let by = lines * self.line_length;
        Ring { first_vector: wrapped_back(self.first_vector, by, self.vectors.len()), ..self }
    }

    #[inline(always)]
    pub(super) fn line(&self, line: usize) -> &'a [Cell<C>] {
        let start = self.first_vector + line * self.line_length;
        let start = if start < self.vectors.len() { start } else { start - self.vectors.len() };
        &self.vectors[start..][..self.line_length]
    }
}

/// One end of the connection between two neighbouring bands. Each end holds one buffer of lines,
/// and after each pass they trade.
pub(super) struct HaloChannel {
    buffer: Option<AlignedWords>,
    outbox: Mailbox,
    inbox: Mailbox,
}

type Mailbox = Arc<Mutex<VecDeque<AlignedWords>>>;

/// A band's two connections.
pub(super) struct HaloChannels {
    pub(super) above: HaloChannel,
    pub(super) below: HaloChannel,
}

impl HaloChannels {
    /// Joins `bands` bands in a circle, with buffers of `words` words.
    fn circle(bands: usize, words: usize) -> Result<Vec<HaloChannels>> {
        let mailboxes = || (0..bands).map(|_| Mailbox::default()).collect::<Vec<_>>();
        let (from_above, from_below) = (mailboxes(), mailboxes());
        let link = |inbox: &Mailbox, outbox: &Mailbox| -> Result<HaloChannel> {
            let buffer = Some(AlignedWords::zeroed(words)?);
            Ok(HaloChannel { buffer, inbox: inbox.clone(), outbox: outbox.clone() })
        };
        let links = |band: usize| {
            let above = link(&from_above[band], &from_below[(band + bands - 1) % bands])?;
            Ok(HaloChannels {
                above,
                below: link(&from_below[band], &from_above[(band + 1) % bands])?,
            })
        };
        (0..bands).map(links).collect()
    }
}

impl HaloChannel {
    /// Hands the buffer to the neighbour.
    pub(super) fn send(&mut self) {
        self.outbox.lock().expect("nothing panics under the lock").extend(self.buffer.take());
    }

    /// The buffer; after [`HaloChannel::send`], the one that the neighbour has sent.
    pub(super) fn buffer(&mut self) -> &mut [u64] {
        self.buffer.get_or_insert_with(|| {
            let received = self.inbox.lock().expect("nothing panics under the lock").pop_front();
            received.expect("the neighbour has had its turn")
        })
    }
}
