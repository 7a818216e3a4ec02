//! Blocks of a dense board, which is read a strip at a time.

use num_bigint::BigInt;

use super::{Block, BlockCount, Tiling, share};
use crate::base::{Coordinate, Point, Rect, Result, bits};
use crate::cells::{CellSource, Grid, rows};

const WORD_LEVEL: usize = 6;

/// No board is this wide, so all larger blocks cut one as blocks of this size would.
const LARGEST_LEVEL: usize = 40;

/// A strip stays in the second-level cache.
const CELLS_A_STRIP: usize = 1 << 21;

/// Where the cells that are read lie in the tiling, along one axis.
struct AxisRange {
    /// The first cell: at the start of a block, or a whole number of words into one.
    start: Coordinate,
    cells: usize,
    first_block: usize,
    /// How far into that block it is.
    depth: u64,
}

impl AxisRange {
    fn new(corner: &BigInt, level: usize, start: &BigInt, cells: usize) -> Self {
        let step = level.min(WORD_LEVEL);
        let offset: BigInt = (start - corner) >> step << step;
        let first_block = &offset >> level;
        let to_next_block =
            u64::try_from(((&first_block + 1) << level) - &offset).unwrap_or(u64::MAX);
        let first = corner + offset;
        AxisRange {
            cells: cells + usize::try_from(start - &first).expect("it is less than a word"),
            start: Coordinate(first),
            first_block: first_block.try_into().expect("it is within the lattice"),
            depth: (1u64 << level.min(LARGEST_LEVEL)).saturating_sub(to_next_block),
        }
    }

    /// The block that a cell is in, counted from the first block.
    #[inline]
    fn block_of(&self, cell: usize, level: usize) -> usize {
        ((self.depth + cell as u64) >> level.min(LARGEST_LEVEL)) as usize
    }
}

/// `area` is within the tiling, and has all of its cells that are not in state 0.
pub(super) fn count(
    engine: &dyn CellSource,
    states: usize,
    area: &Rect,
    tiling: &Tiling,
    mut visit: impl FnMut(usize, Block),
) -> Result<()> {
    let (level, (width, height)) = (tiling.level, area.size());
    let across = AxisRange::new(&tiling.corner.x.0, level, &area.x.0, width);
    let down = AxisRange::new(&tiling.corner.y.0, level, &area.y.0, height);
    let corner = Point { x: across.start.clone(), y: down.start.clone() };

    let mut counter = Counter::new(&across, level, states);
    let (mut strip, strip_rows) =
        (Grid::blank(across.cells, 0), (CELLS_A_STRIP / across.cells).max(1));
    for top in (0..down.cells).step_by(strip_rows) {
        strip.reset(strip_rows.min(down.cells - top));
        engine.read(&corner.moved(0, top as i64), &mut strip)?;
        for y in 0..strip.height() {
            let (row, next) = (down.block_of(top + y, level), top + y + 1);
            counter.add_row(&strip, y);
            if next == down.cells || down.block_of(next, level) != row {
                let first = (down.first_block + row) * tiling.columns + across.first_block;
                counter.finish_row(|column, block| visit(first + column, block));
            }
        }
    }
    Ok(())
}

/// Like [`count`], for a cyclic rule, which needs only the first row of each block.
pub(super) fn sample(
    engine: &dyn CellSource,
    area: &Rect,
    tiling: &Tiling,
    mut visit: impl FnMut(usize, Block),
) -> Result<()> {
    let (level, (width, height)) = (tiling.level, area.size());
    // Each block that starts within the area, and how far into it.
    let [columns, rows] =
        [(0, &area.x.0, width), (1, &area.y.0, height)].map(|(axis, start, cells)| {
            let offset = start - tiling.corner.axes()[axis];
            let first = -(-&offset >> level);
            let skipped = usize::try_from((&first << level) - offset).unwrap_or(usize::MAX);
            let blocks = usize::try_from(first).expect("it is within the lattice")..;
            blocks.zip((skipped..cells).step_by(1 << level.min(LARGEST_LEVEL)))
        });
    let (mut line, mut states) = (Grid::blank(width, 1), vec![0; width]);
    for (row, y) in rows {
        line.reset(1);
        engine.read(&area.corner().moved(0, y as i64), &mut line)?;
        line.read_row(0, &mut states);
        for (column, x) in columns.clone() {
            visit(row * tiling.columns + column, Block::sampled(states[x]));
        }
    }
    Ok(())
}

/// The cells of each state in one row of blocks.
///
/// Blocks up to 32 cells wide are counted within their words, all at once. The even blocks of a word
/// have one sum and the odd ones another, so that each has twice its own width to grow into.
struct Counter<'a> {
    across: &'a AxisRange,
    level: usize,
    /// For each state from 1 up and each word: the two sums, or for wider blocks its count and 0.
    sums: Vec<[u64; 2]>,
    /// The cells of a row that are in one state.
    cells: Vec<u64>,
    counts: Vec<BlockCount>,
}

/// Every other field of 1, 2, 4... bits.
const EVEN_FIELDS: [u64; WORD_LEVEL] = {
    let (mut masks, mut level) = ([0; WORD_LEVEL], 0);
    while level < WORD_LEVEL {
        masks[level] = u64::MAX / ((1 << (1 << level)) + 1);
        level += 1;
    }
    masks
};

impl<'a> Counter<'a> {
    fn new(across: &'a AxisRange, level: usize, states: usize) -> Self {
        let words = across.cells.div_ceil(64);
        Counter {
            across,
            level,
            sums: vec![[0; 2]; (states - 1) * words],
            cells: vec![0; words],
            counts: vec![BlockCount::default(); across.block_of(across.cells - 1, level) + 1],
        }
    }

    fn add_row(&mut self, strip: &Grid, y: usize) {
        let Counter { level, sums, cells, .. } = self;
        for (state, sums) in (1..=u8::MAX).zip(sums.chunks_mut(cells.len())) {
            let planes = strip.plane_count();
            // The padding is in state 0, which is never counted.
            cells.fill(if bits::bit_length(state) > planes { 0 } else { !0 });
            for (plane, wanted) in rows::planes_of(!0, state).into_iter().enumerate().take(planes) {
                cells
                    .iter_mut()
                    .zip(strip.row(plane, y))
                    .for_each(|(same, word)| *same &= !(word ^ wanted));
            }
            // Each pass makes the counts in fields of twice the width.
            for (level, even) in EVEN_FIELDS.into_iter().enumerate().take(*level) {
                cells
                    .iter_mut()
                    .for_each(|word| *word = (*word & even) + (*word >> (1 << level) & even));
            }
            let (even, width) =
                EVEN_FIELDS.get(*level).map_or((!0, 63), |&even| (even, 1 << *level));
            for (sums, word) in sums.iter_mut().zip(&*cells) {
                *sums = [sums[0] + (word & even), sums[1] + (word >> width & even)];
            }
        }
    }

    fn finish_row(&mut self, mut visit: impl FnMut(usize, Block)) {
        let Counter { across, level, sums, cells, counts } = self;
        for (state, sums) in (1..=u8::MAX).zip(sums.chunks(cells.len())) {
            let mut add =
                |column: usize, cells: u64| counts[column].add(state, share(cells as f32, *level));
            if *level >= WORD_LEVEL {
                let mut sum = 0;
                for (word, [cells, _]) in sums.iter().enumerate() {
                    let column = across.block_of(64 * word, *level);
                    sum += cells;
                    if word + 1 == sums.len() || across.block_of(64 * word + 64, *level) != column {
                        add(column, std::mem::take(&mut sum));
                    }
                }
                continue;
            }
            let field = bits::low_mask(2 << *level);
            for (index, &(mut sum)) in sums.as_flattened().iter().enumerate() {
                while sum != 0 {
                    let pair = sum.trailing_zeros() as usize >> (*level + 1);
                    let start = pair << (*level + 1);
                    add(((index / 2 * 64) >> *level) + 2 * pair + index % 2, sum >> start & field);
                    sum &= !(field << start);
                }
            }
        }
        sums.fill([0; 2]);
        let occupied = counts.iter_mut().enumerate().filter(|(_, count)| count.block.state != 0);
        for (column, count) in occupied {
            visit(column, std::mem::take(count).block);
        }
    }
}
