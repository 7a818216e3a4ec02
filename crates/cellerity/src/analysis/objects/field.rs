//! The cells in which objects are looked for, and what their board means for that.

use std::cell::RefCell;
use std::ops::ControlFlow;

use crate::analysis::orbit::RunContext;
use crate::analysis::start::{check_empty_space, rule_without_marks};
use crate::base::{Coordinate, Rect, Result, Surface, Topology, ensure, excerpt};
use crate::cells::list::{self, Cell};
use crate::cells::{Pattern, Window};
use crate::format::PatternFile;
use crate::jobs::Options;
use crate::rule::{Period, Rule};

pub(super) struct Field {
    /// Without the marks that `rule` lacks.
    pub(super) cells: Pattern,
    /// The rule in which an object is run alone. It has no board.
    pub(super) rule: Rule,
    /// 1 if the rule has two phases and the generation is odd, and otherwise 0.
    pub(super) parity: u64,
    topology: Topology,
    period: Period,
}

impl Field {
    pub(super) fn of(file: &PatternFile) -> Result<Self> {
        file.check()?;
        check_empty_space(&file.rule)?;
        let (rule, topology) = (
            rule_without_marks(&file.rule, || file.pattern.state_counts().to_vec()),
            file.rule.topology(),
        );
        check_board(&rule)?;
        Ok(Field {
            cells: file.clone().with_rule(rule.clone()).pattern,
            period: rule.stencil()?.period,
            rule: rule.with_topology(Topology::UNBOUNDED),
            parity: file.is_in_odd_phase().into(),
            topology,
        })
    }

    /// Calls `work` with the context in which this field's objects are run.
    pub(super) fn study<T>(
        &self,
        options: &Options,
        watch: impl FnMut() -> ControlFlow<()>,
        work: impl FnOnce(&RunContext) -> Result<T>,
    ) -> Result<T> {
        let watch = RefCell::new(watch);
        let watch = |_| watch.borrow_mut()();
        let context = RunContext::new(&self.rule, options, Some(&watch))?;
        let _claim = context.claim(self.cells.tree().stored_bytes())?;
        work(&context)
    }

    /// Fails if a replacement would go round the torus and meet itself.
    pub(super) fn check_size(&self, cells: &[Cell]) -> Result<()> {
        let [first, last] = list::corners(cells);
        let fits = self.wrapping_axes().all(|(axis, side)| last[axis] - first[axis] < side);
        ensure!(fits, "the replacement is larger than the torus, in some phase or orientation");
        Ok(())
    }

    /// The longer of the sides that wrap, if any does.
    pub(super) fn wrapping_side(&self) -> Option<u64> {
        self.topology.sides.into_iter().max().filter(|_| self.topology.wraps())
    }

    /// The bit that is set in the state of a cell that stands beyond an edge for one on the board. 0 if there are
    /// no such cells.
    pub(super) fn copy_bit(&self) -> u8 {
        if self.topology.wraps() { 1 << self.rule.planes() } else { 0 }
    }

    pub(super) fn is_a_copy(&self, window: &Window, place: [i64; 2]) -> bool {
        self.copy_bit() != 0 && window.square(place)(self.rule.planes()) & 1 == 1
    }

    /// `cells` in a tree that is aligned to the rule's period. On a torus they have [copies](Self::copy_bit) for
    /// `margin` cells beyond each edge.
    pub(super) fn with_margin(&self, cells: &Pattern, margin: i64) -> Pattern {
        let mut all = cells.clone();
        if self.topology.wraps() {
            let bit = self.copy_bit();
            let states: Vec<_> =
                (0..bit).map(|state| if state > 0 { state | bit } else { 0 }).collect();
            let mut copies = cells.with_states(&states);
            for (axis, side) in self.wrapping_axes() {
                // Each round makes three times as many.
                let mut covered = side;
                while covered < side + 2 * margin {
                    let [before, after] =
                        [-covered, covered].map(|by| along(&copies, axis, by.into()));
                    let area = self.strip(&copies, axis, -margin, side + 2 * margin);
                    copies = before.cropped(&area).union(&after.cropped(&area)).union(&copies);
                    covered *= 3;
                }
            }
            all = all.union(&copies);
        }
        self.period.aligned_tree(&all, self.topology)
    }

    /// Brings what is beyond the edges of a torus on to it.
    pub(super) fn wrapped(&self, mut cells: Pattern) -> Pattern {
        for (axis, side) in self.wrapping_axes() {
            let mut on_board = Pattern::default();
            while let Some(area) = cells.bounding_box() {
                let from_edge = area.corner().axes()[axis] - self.topology.corner().axes()[axis];
                let laps = num_integer::Integer::div_floor(&from_edge, &side.into());
                cells = along(&cells, axis, Coordinate(-laps * side));
                let part = cells.cropped(&self.strip(&cells, axis, 0, side));
                (on_board, cells) = (on_board.union(&part), cells.difference(&part));
            }
            cells = on_board;
        }
        cells
    }

    fn wrapping_axes(&self) -> impl Iterator<Item = (usize, i64)> {
        let sides = self.topology.sides.map(|side| side as i64).into_iter().enumerate();
        sides.filter(|&(_, side)| side > 0 && self.topology.wraps())
    }

    /// The box round `cells`, but along this axis from `start` cells after the board's edge.
    fn strip(&self, cells: &Pattern, axis: usize, start: i64, length: i64) -> Rect {
        let (area, corner) = (cells.bounding_box().unwrap_or_default(), self.topology.corner());
        match axis {
            0 => Rect { x: corner.x + start, width: (length as u64).into(), ..area },
            _ => Rect { y: corner.y + start, height: (length as u64).into(), ..area },
        }
    }

    /// `file`, with `removed` taken from its cells and `added` put on top. It is another thing, so its name and
    /// author go.
    pub(super) fn edited(
        &self,
        file: &PatternFile,
        removed: Pattern,
        added: Pattern,
    ) -> Result<PatternFile> {
        let pattern = self.wrapped(added).union(&file.pattern.difference(&self.wrapped(removed)));
        let mut file = PatternFile { pattern, ..file.clone() };
        (file.metadata.name, file.metadata.author) = (None, None);
        file.check().map(|()| file)
    }
}

/// The cells of another file under the context's rule, moved to (0, 0), and the parity of their generation.
/// `what` names them in an error.
pub(crate) fn object_cells(
    file: &PatternFile,
    what: &str,
    context: &RunContext,
) -> Result<(Vec<Cell>, u64)> {
    /// Each of its phases is listed in each orientation.
    const MOST_CELLS: u64 = 100_000;
    const LONGEST_SIDE: u64 = 1 << 16;
    let file = file.clone().with_rule(context.rule.clone());
    file.check()?;
    let Rect { width, height, .. } = file.pattern.bounding_box().unwrap_or_default();
    ensure!(
        file.pattern.population() <= MOST_CELLS && width.max(height) <= LONGEST_SIDE,
        "{what} can have at most 100,000 cells, within 65,536 a side"
    );
    let cells = list::of(&context.near_origin(&file.pattern)).expect("it is small");
    Ok((cells, file.is_in_odd_phase().into()))
}

/// Fails unless objects can be found on the rule's board.
pub(in crate::analysis) fn check_board(rule: &Rule) -> Result<()> {
    ensure!(
        matches!(rule.topology().surface, Surface::Plane | Surface::Torus),
        "objects are found only on a plane or a plain torus, unlike the board of {}",
        excerpt(&rule.to_string())
    );
    ensure!(
        !rule.topology().wraps() || rule.states() <= 128,
        "on a torus, objects are found only under a rule of up to 128 states"
    );
    Ok(())
}

fn along(cells: &Pattern, axis: usize, by: Coordinate) -> Pattern {
    if axis == 0 { cells.translated(by, 0) } else { cells.translated(0, by) }
}
