//! Blocks of a pattern. From 8 x 8 up they are its nodes, so each different one is counted once.

use num_bigint::BigInt;

use super::{Block, BlockCount, Tiling, share};
use crate::base::bits;
use crate::cells::{EMPTY, Id, LEAF_LEVEL, Pattern, Tree, rows};

pub(super) struct TreeBlocks {
    pub(super) pattern: Pattern,
    /// The block for each node of the blocks' level. It is empty if blocks are smaller than leaves.
    blocks: Vec<Block>,
    is_cyclic: bool,
}

impl TreeBlocks {
    pub(super) fn new(pattern: Pattern, level: usize, is_cyclic: bool) -> Self {
        let blocks = match level {
            ..LEAF_LEVEL => Vec::new(),
            _ if is_cyclic => sample_nodes(pattern.tree(), level),
            _ => count_nodes(&pattern, level),
        };
        TreeBlocks { pattern, blocks, is_cyclic }
    }

    pub(super) fn for_each(&self, tiling: &Tiling, mut visit: impl FnMut(usize, Block)) {
        let (tree, level) = (self.pattern.tree(), tiling.level);
        let blocks_a_node = 1 << LEAF_LEVEL.saturating_sub(level);
        let offset = self.pattern.offset_of(&tiling.corner).map(|cells| cells >> level);
        // The blocks of the first leaf that come before the tiling.
        let skipped = offset.each_ref().map(|offset| {
            (0..LEAF_LEVEL.saturating_sub(level))
                .map(|bit| usize::from(offset.bit(bit as u64)) << bit)
                .sum::<usize>()
        });
        for (id, [column, row]) in nodes_in(tree, tiling, &offset) {
            let mut place = |[right, down]: [usize; 2], block| {
                let x = (column * blocks_a_node + right).wrapping_sub(skipped[0]);
                let y = (row * blocks_a_node + down).wrapping_sub(skipped[1]);
                if x < tiling.columns && y < tiling.rows {
                    visit(y * tiling.columns + x, block);
                }
            };
            match self.blocks.get(id as usize) {
                Some(&block) => place([0, 0], block),
                None if self.is_cyclic => sample_leaf(&tree.leaf(id), level, place),
                None => count_leaf(&tree.leaf(id)[..tree.plane_count()], level, place),
            }
        }
    }
}

fn count_nodes(pattern: &Pattern, level: usize) -> Vec<Block> {
    let tree = pattern.tree();
    let mut counts = vec![BlockCount::default(); tree.node_count(level.min(tree.level()))];
    for (state, _) in pattern.population_by_state() {
        let shares = shares_of(state, tree, level);
        counts.iter_mut().zip(shares).for_each(|(count, share)| count.add(state, share));
    }
    counts.into_iter().map(|count| count.block).collect()
}

fn sample_nodes(tree: &Tree, level: usize) -> Vec<Block> {
    let level = level.min(tree.level());
    let first_leaf =
        |id| (LEAF_LEVEL + 1..=level).rfold(id, |id, level| tree.children(level, id)[0]);
    let ids = 0..tree.node_count(level) as Id;
    ids.map(|id| Block::sampled(rows::state_at(&tree.leaf(first_leaf(id)), 0))).collect()
}

fn sample_leaf(planes: &[u64], level: usize, mut visit: impl FnMut([usize; 2], Block)) {
    let side = 8 >> level;
    for [x, y] in (0..side * side).map(|index| [index % side, index / side]) {
        visit([x, y], Block::sampled(rows::state_at(planes, (8 * y + x) << level)));
    }
}

/// For each node of `level`, the share of its cells that are in `state`.
fn shares_of(state: u8, tree: &Tree, level: usize) -> Vec<f32> {
    let of_leaf = |id| {
        let cells = rows::in_state(&tree.leaf(id as Id)[..tree.plane_count()], state);
        share(cells.count_ones() as f32, LEAF_LEVEL)
    };
    let shrunk =
        |sum: f32, levels| if sum > 0.0 { share(sum, levels).max(f32::MIN_POSITIVE) } else { 0.0 };
    let mut shares: Vec<f32> = (0..tree.node_count(LEAF_LEVEL)).map(of_leaf).collect();
    for level in LEAF_LEVEL + 1..=level.min(tree.level()) {
        let sums =
            tree.branches(level).iter().map(|ids| ids.iter().map(|&id| shares[id as usize]).sum());
        shares = sums.map(|sum| shrunk(sum, 1)).collect();
    }
    if level > tree.level() {
        shares.iter_mut().for_each(|sum| *sum = shrunk(*sum, level - tree.level()));
    }
    shares
}

/// The nodes that hold the tiling's blocks and are not empty, and perhaps a few beyond. Their columns
/// and rows count from the node of the first block, which is `offset` blocks into the tree.
fn nodes_in(tree: &Tree, tiling: &Tiling, offset: &[BigInt; 2]) -> Vec<(Id, [usize; 2])> {
    let (bottom, top) = (tiling.level.max(LEAF_LEVEL), tiling.level.max(tree.level()));
    let is_near = |level: usize, [column, row]: [usize; 2]| {
        let last =
            |blocks: usize| (blocks >> (level - tiling.level).min(usize::BITS as usize - 1)) + 1;
        column <= last(tiling.columns) && row <= last(tiling.rows)
    };
    let root = offset
        .each_ref()
        .map(|offset| usize::try_from(-(offset >> (top - tiling.level))).unwrap_or(usize::MAX));
    let mut nodes = vec![(tree.root(), root)];
    nodes.retain(|&(id, place)| id != EMPTY && is_near(top, place));
    for level in (bottom..top).rev() {
        let before = offset.each_ref().map(|at| usize::from(at.bit((level - tiling.level) as u64)));
        let mut below = Vec::with_capacity(2 * nodes.len());
        for (id, [column, row]) in nodes {
            for (part, child) in tree.children(level + 1, id).into_iter().enumerate() {
                let place = [
                    (2 * column + part % 2).wrapping_sub(before[0]),
                    (2 * row + part / 2).wrapping_sub(before[1]),
                ];
                if child != EMPTY && is_near(level, place) {
                    below.push((child, place));
                }
            }
        }
        nodes = below;
    }
    nodes
}

#[inline]
fn count_leaf(planes: &[u64], level: usize, mut visit: impl FnMut([usize; 2], Block)) {
    const FIRST_BLOCK: [u64; LEAF_LEVEL] = [1, 0x0303, 0x0f0f_0f0f];
    let mut uncounted = rows::occupied(planes);
    while let Some(bit) = bits::ones(uncounted).next() {
        let [x, y] = [bit % 8, bit / 8].map(|at| at >> level);
        let mut cells = uncounted & FIRST_BLOCK[level] << ((8 * y + x) << level);
        uncounted ^= cells;
        let mut count = BlockCount::default();
        while cells != 0 {
            let lowest = lowest_state(planes, cells);
            let state = rows::state_at(planes, lowest.trailing_zeros() as usize);
            count.add(state, share(lowest.count_ones() as f32, level));
            cells ^= lowest;
        }
        visit([x, y], count.block);
    }
}

/// Those of `cells` whose state is the lowest among them.
#[inline]
fn lowest_state(planes: &[u64], cells: u64) -> u64 {
    planes
        .iter()
        .rfold(cells, |cells, plane| if cells & !plane == 0 { cells } else { cells & !plane })
}
