//! A pattern as leaves at positions, for those that keep cells in blocks of their own.

use super::Pattern;
use super::builder::{NodeSink, TreeBuilder};
use super::leaf::{LEAF_LEVEL, Leaf};
use super::strip::{self, Stacker, Strip};
use super::tree::{EMPTY, Id, Tree};
use crate::base::{Point, Result};

/// Makes a pattern from leaves in reading order.
#[derive(Default)]
pub(crate) struct LeafBuilder {
    stacker: Stacker,
    row: u64,
    strip: Strip,
}

impl LeafBuilder {
    pub(crate) fn within(cap: Option<u64>) -> Self {
        LeafBuilder { stacker: Stacker::new(TreeBuilder::within(cap)), ..Self::default() }
    }

    /// `column` and `row` count leaves.
    #[inline]
    pub(crate) fn push(&mut self, column: u64, row: u64, planes: &[u64]) -> Result<()> {
        if row != self.row {
            self.end_row()?;
            self.row = row;
        }
        strip::extend(&mut self.strip, column, column + 1, self.stacker.builder.leaf(planes));
        Ok(())
    }

    /// The pattern, with leaf 0 of row 0 at `corner`.
    pub(crate) fn finish(mut self, corner: Point) -> Result<Pattern> {
        self.end_row()?;
        Ok(Pattern::new(corner, self.stacker.finish()))
    }

    fn end_row(&mut self) -> Result<()> {
        if self.strip.is_empty() {
            return Ok(());
        }
        self.stacker.push(self.row, std::mem::take(&mut self.strip))
    }
}

impl Tree {
    /// Gives `visit` each leaf that is not empty, as often as it occurs, with its column and row
    /// counted in leaves. The tree's level must be below 64.
    pub(crate) fn try_for_each_leaf(
        &self,
        mut visit: impl FnMut(u64, u64, Leaf) -> Result<()>,
    ) -> Result<()> {
        let mut unvisited = vec![(self.level(), self.root(), 0, 0)];
        while let Some((level, id, column, row)) = unvisited.pop() {
            if level == LEAF_LEVEL {
                visit(column, row, self.leaf(id))?;
                continue;
            }
            let children = (0..4).zip(self.children(level, id)).filter(|part| part.1 != EMPTY);
            let below = |(at, id): (u64, _)| (level - 1, id, 2 * column + at % 2, 2 * row + at / 2);
            unvisited.extend(children.map(below));
        }
        Ok(())
    }

    /// The cells of a square of 16 x 16, as a word for each column with the top cell in bit 0.
    #[inline]
    pub(crate) fn columns(&self, id: Id, plane: usize) -> [u16; 16] {
        let Some(words) = self.planes.get(plane) else { return [0; 16] };
        let [nw, ne, sw, se] = (self.children(LEAF_LEVEL + 1, id))
            .map(|leaf| super::leaf::transpose(words[leaf as usize]).to_le_bytes());
        std::array::from_fn(|x| {
            u16::from_le_bytes(if x < 8 { [nw[x], sw[x]] } else { [ne[x - 8], se[x - 8]] })
        })
    }
}
