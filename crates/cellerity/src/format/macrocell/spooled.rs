//! Keeping the nodes of a file outside the memory, and giving its cells as rows from there.

use std::array;

use super::corner_of_root;
use super::store::{Store, TreeStore};
use crate::base::{Rect, Result, bits, ensure};
use crate::cells::rows::{self, RowSink};
use crate::cells::{self, EMPTY, Grid, Id, LEAF_LEVEL, Leaf, Pattern, Quadrants};
use crate::format::{Body, Spool};
use crate::platform::memory::{self, Paged};
use crate::rule::Rule;

/// A node's four parts and its level. A leaf of two states has its cells first, and [`BITS`] last.
type Record = [u32; 5];
const BITS: u32 = 0;

/// A node's id is its line.
pub(super) struct PagedStore {
    records: Paged<Record>,
    /// A bit for each line.
    used: Vec<u64>,
    highest_state: u8,
    cap: u64,
}

impl Store for PagedStore {
    fn child(&mut self, line: usize) -> Option<(usize, Id)> {
        let [parts @ .., level] =
            (line <= self.records.len()).then(|| self.records.get(line - 1))?;
        self.used[(line - 1) / 64] |= 1 << ((line - 1) % 64);
        let level = if level == BITS { LEAF_LEVEL } else { level as usize };
        Some((level, if parts == [0; 4] { EMPTY } else { line as Id }))
    }

    fn add_leaf(&mut self, cells: u64) {
        self.highest_state = self.highest_state.max((cells != 0).into());
        self.push([cells as u32, (cells >> 32) as u32, 0, 0, BITS]);
    }

    fn add_branch(&mut self, level: usize, [nw, ne, sw, se]: Quadrants) {
        if level == 1 {
            self.highest_state = self.highest_state.max(nw.max(ne).max(sw).max(se) as u8);
        }
        self.push([nw, ne, sw, se, level as u32]);
    }

    fn check(&mut self) -> Result<()> {
        ensure!(self.records.len() < Id::MAX as usize, "the file has over 4 x 10^9 nodes");
        memory::check_cap(size_of_val(&self.used[..]) as u128, Some(self.cap))?;
        self.records.check()
    }

    fn unused(&self) -> usize {
        self.records.len() - self.used.iter().map(|word| word.count_ones() as usize).sum::<usize>()
    }
}

impl PagedStore {
    pub(super) fn new(cap: u64) -> Self {
        PagedStore { records: Paged::new(cap), used: Vec::new(), highest_state: 0, cap }
    }

    fn push(&mut self, record: Record) {
        self.used.extend(self.records.len().is_multiple_of(64).then_some(0));
        self.records.push(record);
    }

    /// A pattern if there is room to run one, or if its cells would not fit on a board either.
    pub(super) fn finish<'a>(mut self, has_unused: bool, rule: &Rule) -> Result<Body<'a>> {
        /// What a line's cells take as tiles, or as a pattern that is surveyed.
        const BYTES_A_LINE: u128 = 160;
        /// Up to here a position is a machine word.
        const HIGHEST_LEVEL: usize = 60;
        let bytes_of = |area: &Rect| {
            let (width, height) = area.size();
            Grid::bytes_needed(width.max(height), width.min(height), rule.planes())
        };
        let (cap, board) = (u128::from(self.cap), rule.topology().area().as_ref().map(bytes_of));
        let as_pattern = self.records.len() as u128 * BYTES_A_LINE + board.unwrap_or(0);
        if as_pattern > cap
            && !has_unused
            && let Some((level @ LEAF_LEVEL..=HIGHEST_LEVEL, root)) = self.child(self.records.len())
            && let Some(extent) =
                cells::extent(level, root, |_, id| self.parts(id), |id| self.leaf(id))
            && board.unwrap_or(0).max(bytes_of(&extent)) <= cap
        {
            self.records.check()?;
            let (left, top) = extent.corner().offset_from(&Default::default());
            let (width, height) = extent.size();
            let area = Rect::at(corner_of_root(level).moved(left, top), width, height);
            let (highest_state, root_corner) = (self.highest_state, [-left, -top]);
            self.used = Vec::new();
            let tree = SpooledTree { store: self, level, root_corner, area, highest_state };
            return Ok(Body::Spooled(Box::new(Spool::Tree(tree))));
        }
        self.into_pattern(has_unused).map(Body::Whole)
    }

    fn into_pattern(self, has_unused: bool) -> Result<Pattern> {
        let mut tree = TreeStore::within(Some(self.cap));
        for index in 0..self.records.len() {
            let [parts @ .., level] = self.records.get(index);
            self.records.check()?;
            match level {
                BITS => tree.add_leaf(cells_of(parts)),
                1 => tree.add_branch(1, parts),
                _ => {
                    let id_of = |line| (line != EMPTY).then(|| tree.child(line as usize))?;
                    let ids = parts.map(id_of).map(|child| child.map_or(EMPTY, |child| child.1));
                    tree.add_branch(level as usize, ids);
                }
            }
            tree.check()?;
        }
        Ok(tree.finish(has_unused))
    }

    fn record(&self, id: Id) -> Record {
        if id == EMPTY { [0; 5] } else { self.records.get(id as usize - 1) }
    }

    fn parts(&self, id: Id) -> Quadrants {
        let [parts @ .., _] = self.record(id);
        parts
    }

    fn leaf(&self, id: Id) -> Leaf {
        let [quarters @ .., level] = self.record(id);
        if level == BITS {
            return array::from_fn(|plane| if plane == 0 { cells_of(quarters) } else { 0 });
        }
        let (mut states, offset) = ([0; 64], |part: usize| part % 2 + part / 2 * 8);
        for (outer, quarter) in quarters.into_iter().enumerate() {
            for (middle, pairs) in self.parts(quarter).into_iter().enumerate() {
                for (inner, state) in self.parts(pairs).into_iter().enumerate() {
                    states[4 * offset(outer) + 2 * offset(middle) + offset(inner)] = state as u8;
                }
            }
        }
        array::from_fn(|plane| bits::pack(&states, plane))
    }
}

fn cells_of([low, high, ..]: Quadrants) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

pub(crate) struct SpooledTree {
    store: PagedStore,
    level: usize,
    /// Where the root's top left cell is, counted from the corner of `area`.
    root_corner: [i64; 2],
    /// The box round the cells.
    pub(in crate::format) area: Rect,
    pub(in crate::format) highest_state: u8,
}

impl SpooledTree {
    /// Sends the cells, counted from the corner of their box.
    pub(in crate::format) fn send_rows(&self, sink: &mut dyn RowSink) -> Result<()> {
        let ((width, height), [x, y]) = (self.area.size(), self.root_corner);
        let planes = bits::bit_length(self.highest_state);
        let row_bytes = Grid::bytes_needed(width, 1, planes) as u64;
        let rows = (self.store.cap / 32 / row_bytes).clamp(1, 1024) as usize;
        let mut strip = Grid::with_planes(width, rows, planes)?;
        for top in (0..height).step_by(rows) {
            strip.reset(rows.min(height - top));
            let root = self.store.records.len() as Id;
            self.paint(self.level, root, [x, y - top as i64], &mut strip)?;
            strip.send_rows(top as u64, sink)?;
        }
        Ok(())
    }

    /// Adds to `strip` the cells of a node whose corner is at (`x`, `y`) there.
    fn paint(&self, level: usize, id: Id, [x, y]: [i64; 2], strip: &mut Grid) -> Result<()> {
        if id == EMPTY || y >= strip.height() as i64 || y + (1 << level) <= 0 {
            return Ok(());
        } else if level > LEAF_LEVEL {
            let (half, parts) = (1 << (level - 1), self.store.parts(id));
            for (part, id) in (0..).zip(parts) {
                self.paint(level - 1, id, [x + part % 2 * half, y + part / 2 * half], strip)?;
            }
            return self.store.records.check();
        }
        let leaf = self.store.leaf(id);
        for row in (-y).max(0)..(strip.height() as i64 - y).min(8) {
            let word = leaf.map(|plane| (plane >> (8 * row) & 0xff) >> (-x).clamp(0, 8));
            if rows::occupied(&word) != 0 {
                strip.word(x.max(0) as u64, (y + row) as u64, &word)?;
            }
        }
        self.store.records.check()
    }
}
