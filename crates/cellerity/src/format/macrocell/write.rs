//! Writing a tree whole where there is room for it, and else as its nodes are made.

use std::io::Write;

use num_bigint::BigInt;

use super::corner_of_root;
use super::lines::Lines;
use crate::base::{Coordinate, Count, Error, Point, Rect, Result};
use crate::cells::rows::RowSink;
use crate::cells::{
    CellSource, EMPTY, Id, LEAF_LEVEL, Metadata, NodeSink, Pattern, RowBuilder, Storage, Tree,
};
use crate::format::embedded::{self, END_MARK, PROMISE};
use crate::format::limits::MAX_LEVEL;
use crate::platform::{memory, threads};
use crate::rule::Rule;

/// What is taken for writing, where the system has no room for a whole tree.
const MODEST_BYTES: u64 = 16 << 20;

pub(crate) struct Writer<'a> {
    lines: Lines<'a>,
    area: Option<Rect>,
    /// The level of the root.
    level: usize,
}

impl<'a> Writer<'a> {
    /// `area` is the box round the cells.
    pub(crate) fn new(
        output: &'a mut dyn Write,
        area: Option<Rect>,
        rule: &Rule,
        generation: &Count,
        metadata: &Metadata,
    ) -> Result<Self> {
        let level = area.as_ref().map_or(Ok(LEAF_LEVEL), level_of_root)?;
        let release = env!("CARGO_PKG_VERSION");
        let mut header = format!("[M2] (cellerity {release}, {PROMISE})\n#R {rule}\n");
        if *generation != 0 {
            header += &format!("#G {generation}\n");
        }
        let (mut notes, block) = embedded::split(metadata, rule);
        notes.comments.extend(block);
        header += &notes.as_lines(["#N", "#O", "#C"]);

        // Each of Golly's algorithms reads only its own kind of leaf, and that of a rule file only
        // those that hold states.
        let has_bits = rule.states() == 2 && !rule.is_from_a_file();
        Ok(Writer { lines: Lines::new(output, header, has_bits), area, level })
    }

    /// Writes a pattern, in about `room` bytes of memory at most.
    pub(crate) fn write_pattern(mut self, pattern: &Pattern, room: Option<u64>) -> Result<()> {
        // The format puts the origin at the centre, so every node may have to be made again.
        let (corner, level) = (corner_of_root(self.level), self.level);
        let centred = match room {
            None => memory::check(2 * pattern.tree().bytes(), None)
                .map(|()| pattern.in_tree(&corner, level)),
            Some(room) => pattern.in_tree_within(&corner, level, room),
        };
        match centred {
            Ok(centred) => {
                room.inspect(|room| self.lines.remember_within(room / 2));
                self.write_tree(centred.tree())?;
            }
            Err(_) => {
                let half = room.unwrap_or(MODEST_BYTES) / 2;
                self.lines.remember_within(half);
                pattern.send_nodes(&corner, level, &mut self.lines, Some(half))?;
            }
        }
        self.finish()
    }

    fn write_tree(&mut self, tree: &Tree) -> Result<()> {
        let lines = &mut self.lines;
        // The line of each node of the level below.
        let mut numbers = vec![EMPTY];
        for id in 1..tree.node_count(LEAF_LEVEL) {
            numbers.push(lines.new_leaf(&tree.leaf(id as Id)));
            lines.check(0)?;
        }
        for level in LEAF_LEVEL + 1..=tree.level() {
            let written = tree.branches(level).iter().map(|ids| {
                let number = lines.new_branch(level, ids.map(|id| numbers[id as usize]));
                lines.check(0).map(|()| number)
            });
            numbers = written.collect::<Result<_>>()?;
        }
        Ok(())
    }

    /// For cells that there is no room to make a pattern of. It takes about `room` bytes at most.
    pub(crate) fn write_rows(mut self, rows: &dyn CellSource, room: Option<u64>) -> Result<()> {
        /// What a column takes in a band of rows, and in the strips of nodes above it.
        const BYTES_A_COLUMN: u64 = 32;
        let half = room.unwrap_or(MODEST_BYTES) / 2;
        self.lines.remember_within(half);
        let widest = match rows.storage() {
            Storage::Board => (half / BYTES_A_COLUMN).max(1 << 10).ilog2(),
            Storage::Rows | Storage::Tree => 60,
        };
        self.square(&corner_of_root(self.level), self.level, rows, widest as usize)?;
        self.finish()
    }

    /// Squares of level `widest` are made from their rows, and larger ones from their quadrants.
    fn square(
        &mut self,
        corner: &Point,
        level: usize,
        rows: &dyn CellSource,
        widest: usize,
    ) -> Result<Id> {
        let side = BigInt::from(1) << level;
        let length = Count(side.magnitude().clone());
        let Point { x, y } = corner.clone();
        let square = Rect { x, y, width: length.clone(), height: length };
        let Some(area) = self.area.as_ref().and_then(|area| area.intersection(&square)) else {
            return Ok(EMPTY);
        };
        if level <= widest {
            let (right, down) = area.corner().offset_from(corner);
            let (mut nodes, by) = (RowBuilder::new(&mut self.lines), [right as u64, down as u64]);
            rows.send_rows(&area, &mut Moved { sink: &mut nodes, by })?;
            return nodes.finish_at(level);
        }
        let mut parts = [EMPTY; 4];
        for (index, part) in parts.iter_mut().enumerate() {
            let [x, y] = [0, 1]
                .map(|axis| Coordinate(corner.axes()[axis] + (&side >> 1) * (index >> axis & 1)));
            let quadrant = || self.square(&Point { x, y }, level - 1, rows, widest);
            *part = threads::with_stack(quadrant)?;
        }
        Ok(self.lines.branch(level, parts))
    }

    fn finish(mut self) -> Result<()> {
        writeln!(self.lines.text, "{END_MARK}")?;
        self.lines.finish()
    }
}

struct Moved<'a> {
    sink: &'a mut dyn RowSink,
    by: [u64; 2],
}

impl RowSink for Moved<'_> {
    fn word(&mut self, x: u64, y: u64, planes: &[u64]) -> Result<()> {
        self.sink.word(x + self.by[0], y + self.by[1], planes)
    }
}

/// Golly 3.3 takes a lone leaf for an empty pattern, so a root is at least a level above.
fn level_of_root(area: &Rect) -> Result<usize> {
    let reach = |start: BigInt, length: &Count| {
        let last = &start + BigInt::from(length.0.clone()) - 1;
        BigInt::max(!start, last).bits() as usize
    };
    let level = 1 + reach(area.x.0.clone(), &area.width).max(reach(&area.y.0 - 1, &area.height));
    if level > MAX_LEVEL {
        return Err(Error::TooLarge(format!(
            "the pattern is too far from (0, 0) for macrocell, whose limit is {MAX_LEVEL} levels"
        )));
    }
    Ok(level.max(LEAF_LEVEL + 1))
}
