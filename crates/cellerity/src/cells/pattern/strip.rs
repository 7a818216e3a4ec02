//! A row of equal squares, with repeats run together, and the stacking of such rows into a tree.
//!
//! Work follows the spans of a strip and not its width, so neither a gap nor a line of 10^12 cells
//! costs more than a short one.

use super::builder::{NodeSink, TreeBuilder};
use super::leaf::LEAF_LEVEL;
use super::tree::{EMPTY, Id, Tree};
use crate::base::Result;

/// `value` at each position from `start` up to `end`.
#[derive(Clone, Copy)]
pub(super) struct Span<T> {
    pub(super) start: u64,
    pub(super) end: u64,
    pub(super) value: T,
}

/// Spans from left to right. The gaps between them hold the default value.
pub(super) type Strip<T = Id> = Vec<Span<T>>;

/// Adds to the right end of a strip.
#[inline]
pub(super) fn extend<T: Default + PartialEq>(strip: &mut Strip<T>, start: u64, end: u64, value: T) {
    match strip.last_mut() {
        _ if value == T::default() => {}
        Some(last) if last.value == value && last.end == start => last.end = end,
        _ => strip.push(Span { start, end, value }),
    }
}

/// The value at `position`, and where it may next change. Spans before it are dropped from `rest`.
#[inline]
pub(super) fn read<T: Copy + Default>(rest: &mut &[Span<T>], position: u64) -> (T, u64) {
    loop {
        match rest.split_first() {
            None => return (T::default(), u64::MAX),
            Some((span, _)) if position < span.start => return (T::default(), span.start),
            Some((span, _)) if position < span.end => return (span.value, span.end),
            Some((_, later)) => *rest = later,
        }
    }
}

/// Makes a tree from strips of leaves, given from the top down. Like a binary counter, it holds at
/// most one strip for each level.
#[derive(Default)]
pub(super) struct Stacker<Sink = TreeBuilder> {
    pub(super) builder: Sink,
    /// For each level from the leaves up, a strip with its row, which waits for the one below it.
    waiting: Vec<Option<(u64, Strip)>>,
}

impl Stacker {
    /// The tree, whose corner is that of leaf 0 of row 0.
    pub(super) fn finish(mut self) -> Tree {
        self.join_all();
        self.builder.finish()
    }
}

impl<Sink: NodeSink> Stacker<Sink> {
    pub(super) fn new(builder: Sink) -> Self {
        Stacker { builder, waiting: Vec::new() }
    }

    /// `row` and the strip's positions count leaves.
    pub(super) fn push(&mut self, row: u64, leaves: Strip) -> Result<()> {
        self.push_at(0, row, leaves);
        self.builder.check(0)
    }

    fn push_at(&mut self, height: usize, row: u64, strip: Strip) {
        if self.waiting.len() == height {
            self.waiting.push(None);
        }
        match self.waiting[height].take() {
            Some((above, top)) if above / 2 == row / 2 => {
                return self.join(height, row, &top, &strip);
            }
            Some((earlier, alone)) => self.promote(height, earlier, &alone),
            None => {}
        }
        self.waiting[height] = Some((row, strip));
    }

    fn promote(&mut self, height: usize, row: u64, alone: &[Span<Id>]) {
        let (top, bottom) = if row.is_multiple_of(2) { (alone, &[][..]) } else { (&[][..], alone) };
        self.join(height, row, top, bottom);
    }

    fn join(&mut self, height: usize, row: u64, mut top: &[Span<Id>], mut bottom: &[Span<Id>]) {
        let (mut parents, mut start) = (Strip::new(), 0);
        loop {
            let (nw, top_change) = read(&mut top, 2 * start);
            let (sw, bottom_change) = read(&mut bottom, 2 * start);
            if top.is_empty() && bottom.is_empty() {
                return self.push_at(height + 1, row / 2, parents);
            }
            let (ne, se) = (read(&mut top, 2 * start + 1).0, read(&mut bottom, 2 * start + 1).0);
            let end = (top_change.min(bottom_change) / 2).max(start + 1);
            let parent = self.builder.branch(LEAF_LEVEL + height + 1, [nw, ne, sw, se]);
            extend(&mut parents, start, end, parent);
            start = end;
        }
    }

    /// Returns the root, with its level.
    pub(super) fn join_all(&mut self) -> (usize, Id) {
        let mut height = 0;
        while height < self.waiting.len() {
            let is_highest = height + 1 == self.waiting.len();
            match self.waiting[height].take() {
                Some((0, root)) if is_highest && root.iter().all(|span| span.end == 1) => {
                    return (LEAF_LEVEL + height, root.first().map_or(EMPTY, |span| span.value));
                }
                Some((row, alone)) => self.promote(height, row, &alone),
                None => {}
            }
            height += 1;
        }
        (LEAF_LEVEL, EMPTY)
    }
}
