//! Giving a pattern out as a stream of rows.

use std::ops::Range;

use super::Pattern;
use super::leaf::{self, LEAF_LEVEL, Leaf};
use super::strip::{self, Span, Strip};
use super::tree::{EMPTY, Id, Tree};
use crate::base::{Point, Result, ensure};
use crate::cells::rows::{self, MAX_EXTENT, RowSink};
use crate::platform::memory;

impl Pattern {
    /// Sends the cells, counted from `corner`. None may be left of or above it.
    pub(crate) fn send_rows(&self, corner: &Point, sink: &mut dyn RowSink) -> Result<()> {
        let Some(area) = self.bounding_box() else { return Ok(()) };
        ensure!(
            area.width <= MAX_EXTENT && area.height <= MAX_EXTENT,
            "the pattern is over 10^18 cells wide or high"
        );
        // Positions within the tree have to fit in a word.
        let near = if self.tree().level() > 60 { &self.in_smallest_tree() } else { self };
        let mut scan = Scan {
            tree: near.tree(),
            offset: near.corner.offset_from(corner),
            sink,
            blocks: Vec::new(),
            words: Vec::new(),
        };
        scan.strip(near.tree().level(), 0, &[Span { start: 0, end: 1, value: near.tree().root() }])
    }
}

struct Scan<'a> {
    tree: &'a Tree,
    /// Where the tree's corner is in the stream.
    offset: (i64, i64),
    sink: &'a mut dyn RowSink,
    /// The current band as blocks of 64 x 8 cells: the columns of words that each one fills.
    blocks: Vec<Range<u64>>,
    /// For each block and plane, its eight leaves, which then become its eight rows.
    words: Vec<[u64; 8]>,
}

impl Scan<'_> {
    fn strip(&mut self, level: usize, y: u64, nodes: &[Span<Id>]) -> Result<()> {
        if level == LEAF_LEVEL {
            self.gather(nodes);
            return (0..8).try_for_each(|row| self.send_row(y, row));
        }
        for half in 0..2 {
            let children = self.children(level, nodes, half)?;
            if !children.is_empty() {
                self.strip(level - 1, y + ((half as u64) << (level - 1)), &children)?;
            }
        }
        Ok(())
    }

    /// The upper or lower half of a strip.
    fn children(&self, level: usize, nodes: &[Span<Id>], half: usize) -> Result<Strip> {
        let mut children = Strip::with_capacity(2 * nodes.len());
        for &Span { start, end, value } in nodes {
            let [west, east] = self.tree.children(level, value).as_chunks().0[half];
            if west == east {
                strip::extend(&mut children, 2 * start, 2 * end, west);
                continue;
            }
            let spans = children.len() as u128 + 2 * u128::from(end - start);
            if spans > children.capacity() as u128 {
                // The strips of the levels above, and the band's words, take a few times as much.
                memory::check(8 * spans * size_of::<Span<Id>>() as u128, None)?;
                children.reserve(2 * (end - start) as usize);
            }
            for position in start..end {
                strip::extend(&mut children, 2 * position, 2 * position + 1, west);
                strip::extend(&mut children, 2 * position + 1, 2 * position + 2, east);
            }
        }
        Ok(children)
    }

    fn gather(&mut self, leaves: &[Span<Id>]) {
        let planes = &self.tree.planes;
        self.blocks.clear();
        self.words.clear();
        for &Span { mut start, end, value } in leaves {
            debug_assert_ne!(value, EMPTY);
            while start < end {
                let block = start / 8;
                let whole_blocks = if start.is_multiple_of(8) { (end - start) / 8 } else { 0 };
                if self.blocks.last().is_none_or(|last| last.start != block) {
                    self.blocks.push(block..block + whole_blocks.max(1));
                    self.words.resize(self.words.len() + planes.len(), [0; 8]);
                }
                let filled = (start % 8) as usize..(end - 8 * block).min(8) as usize;
                for (squares, plane) in self.words.iter_mut().rev().zip(planes.iter().rev()) {
                    squares[filled.clone()].fill(plane[value as usize]);
                }
                start = 8 * (block + whole_blocks.max(1));
            }
        }
        self.words.iter_mut().for_each(|words| *words = leaf::exchange_rows_and_squares(*words));
    }

    fn send_row(&mut self, band_y: u64, row: usize) -> Result<()> {
        let y = (band_y + row as u64).wrapping_add_signed(self.offset.1);
        let mut word = Leaf::default();
        let planes = &mut word[..self.tree.planes.len()];
        for (columns, block) in self.blocks.iter().zip(self.words.chunks(planes.len())) {
            planes.iter_mut().zip(block).for_each(|(plane, rows)| *plane = rows[row]);
            let cells = rows::occupied(planes);
            if cells == 0 {
                continue;
            }
            // The word may start left of the stream's corner; its first cell does not.
            let first = cells.trailing_zeros();
            let x = (64 * columns.start + u64::from(first)).wrapping_add_signed(self.offset.0);
            let repeats = columns.end - columns.start;
            if repeats > 1 && planes.iter().all(|plane| [0, !0].contains(plane)) {
                self.sink.run(x, y, 64 * repeats, rows::state_at(planes, 0))?;
            } else {
                planes.iter_mut().for_each(|plane| *plane >>= first);
                (0..repeats).try_for_each(|index| self.sink.word(x + 64 * index, y, planes))?;
            }
        }
        Ok(())
    }
}
