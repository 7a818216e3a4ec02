//! Making a pattern from a stream of rows.

use std::array;

use super::builder::{NodeSink, TreeBuilder};
use super::strip::{self, Span, Stacker, Strip};
use super::tree::{EMPTY, Id};
use super::{Pattern, leaf};
use crate::base::{Point, Result, bits};
use crate::cells::rows::{self, MAX_PLANES, RowSink};

/// What a span of leaves leads to: the strips above it, and their nodes.
const BYTES_A_SPAN: usize = 100;

/// Gathers eight rows at a time, and cuts them into leaves.
pub(crate) struct RowBuilder<Sink = TreeBuilder> {
    /// For each plane and each row of the band, its words. Only a word of ones is ever repeated.
    band: Vec<[Strip<u64>; 8]>,
    band_index: u64,
    /// One band can be too large, so memory is checked within it too.
    calls_until_check: usize,
    stacker: Stacker<Sink>,
}

impl Default for RowBuilder {
    fn default() -> Self {
        Self::within(None)
    }
}

impl RowBuilder {
    pub(crate) fn within(cap: Option<u64>) -> Self {
        Self::new(TreeBuilder::within(cap))
    }

    /// The pattern, with the stream's corner at `corner`.
    pub(crate) fn finish(mut self, corner: Point) -> Result<Pattern> {
        self.cut_band()?;
        Ok(Pattern::new(corner, self.stacker.finish()))
    }

    /// The memory taken by the tree so far, not counting the band under way.
    pub(crate) fn bytes(&self) -> u128 {
        self.stacker.builder.bytes()
    }
}

impl<Sink: NodeSink> RowBuilder<Sink> {
    pub(crate) fn new(sink: Sink) -> Self {
        let stacker = Stacker::new(sink);
        RowBuilder { band: Vec::new(), band_index: 0, calls_until_check: 0, stacker }
    }

    /// The node of this level that has the stream's corner. It must hold all the cells.
    pub(crate) fn finish_at(mut self, level: usize) -> Result<Id> {
        self.cut_band()?;
        let ((reached, root), sink) = (self.stacker.join_all(), &mut self.stacker.builder);
        Ok((reached + 1..=level)
            .fold(root, |id, level| sink.branch(level, [id, EMPTY, EMPTY, EMPTY])))
    }

    /// About what it would take to cut the band under way into leaves.
    pub(crate) fn band_bytes(&self) -> u128 {
        let longest = self.band.iter().flatten().map(Vec::len).max().unwrap_or(0);
        self.bytes_of_words() + (8 * longest * BYTES_A_SPAN) as u128
    }

    fn bytes_of_words(&self) -> u128 {
        self.band.iter().flatten().map(|row| size_of_val(&row[..]) as u128).sum()
    }

    #[inline]
    fn prepare(&mut self, y: u64, planes: usize) -> Result<()> {
        if y / 8 != self.band_index {
            self.cut_band()?;
            self.band_index = y / 8;
        }
        if self.calls_until_check == 0 {
            self.stacker.builder.check(self.bytes_of_words())?;
            self.calls_until_check = 1 << 10;
        }
        self.calls_until_check -= 1;
        if self.band.len() < planes {
            self.band.resize_with(planes, Default::default);
        }
        Ok(())
    }

    fn cut_band(&mut self) -> Result<()> {
        let leaves = match self.band.len() {
            0 | 1 => self.leaves::<1>(),
            2 => self.leaves::<2>(),
            _ => self.leaves::<MAX_PLANES>(),
        }?;
        self.band.iter_mut().flatten().for_each(Vec::clear);
        if leaves.is_empty() { Ok(()) } else { self.stacker.push(self.band_index, leaves) }
    }

    /// The band has at most `PLANES` planes.
    fn leaves<const PLANES: usize>(&mut self) -> Result<Strip> {
        let words = self.bytes_of_words();
        let mut unread: Vec<[&[Span<u64>]; 8]> =
            self.band.iter().map(|rows| rows.each_ref().map(Vec::as_slice)).collect();
        let (mut strip, mut start, builder) = (Strip::new(), 0, &mut self.stacker.builder);
        loop {
            let (mut squares, mut end) = ([[0; 8]; PLANES], u64::MAX);
            for (squares, rows) in squares.iter_mut().zip(&mut unread) {
                *squares = leaf::exchange_rows_and_squares(array::from_fn(|row| {
                    let (word, change) = strip::read(&mut rows[row], start);
                    end = end.min(change);
                    word
                }));
            }
            let leaves: [[u64; PLANES]; 8] = array::from_fn(|part| squares.map(|all| all[part]));
            if end == u64::MAX {
                return Ok(strip);
            } else if end > start + 1 {
                strip::extend(&mut strip, 8 * start, 8 * end, builder.leaf(&leaves[0]));
            } else {
                leaves.iter().for_each(|leaf| builder.expect_leaf(leaf));
                for (column, leaf) in (8 * start..).zip(&leaves) {
                    strip::extend(&mut strip, column, column + 1, builder.leaf(leaf));
                }
            }
            builder.check(words + (strip.len() * BYTES_A_SPAN) as u128)?;
            start = end;
        }
    }
}

#[inline]
fn add_word(row: &mut Strip<u64>, index: u64, cells: u64) {
    match row.last_mut() {
        _ if cells == 0 => {}
        Some(last) if last.start == index => last.value |= cells,
        _ => row.push(Span { start: index, end: index + 1, value: cells }),
    }
}

impl<Sink: NodeSink> RowSink for RowBuilder<Sink> {
    #[inline]
    fn word(&mut self, x: u64, y: u64, planes: &[u64]) -> Result<()> {
        self.prepare(y, planes.len())?;
        for (rows, &cells) in self.band.iter_mut().zip(planes) {
            let (row, spread) = (&mut rows[y as usize % 8], u128::from(cells) << (x % 64));
            add_word(row, x / 64, spread as u64);
            add_word(row, x / 64 + 1, (spread >> 64) as u64);
        }
        Ok(())
    }

    fn run(&mut self, x: u64, y: u64, length: u64, state: u8) -> Result<()> {
        let planes = bits::bit_length(state);
        if length <= 64 {
            let word = rows::planes_of(bits::low_mask(length as usize), state);
            return self.word(x, y, &word[..planes]);
        }
        self.prepare(y, planes)?;
        let (start, end) = (x.div_ceil(64), (x + length) / 64);
        for plane in bits::ones(state.into()) {
            let row = &mut self.band[plane][y as usize % 8];
            if start != x / 64 {
                add_word(row, x / 64, !0 << (x % 64));
            }
            row.extend((start < end).then_some(Span { start, end, value: !0 }));
            add_word(row, end, bits::low_mask(((x + length) % 64) as usize));
        }
        Ok(())
    }
}
