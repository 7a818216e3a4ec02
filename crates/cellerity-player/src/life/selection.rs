//! Pasting, moving and turning.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cellerity::{Coordinate, Count, Pattern, PatternFile, Rect, Rule, Snapshot, Transform};
use serde::{Deserialize, Serialize};

use super::board::first_cell;
use super::turning;
use super::{Document, Moment, board_along};

/// The cells that a user has selected.
pub struct Selection {
    /// Where they are.
    pub area: Rect,
    /// Whether it is of the cells that were last laid down there, and not of all in the area.
    pub floats: bool,
}

/// How cells that are laid down meet those beneath them, as in Golly.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PasteMode {
    /// Those beneath show through state 0.
    #[default]
    Or,
    /// They take the place of their whole box.
    Copy,
    /// A cell that is in both dies.
    Xor,
    /// Within their box, only a cell that is in both lives.
    And,
}

/// Cells that have just been pasted or moved. Until anything else is changed, they can be moved on
/// without disturbing those that they lie over.
#[derive(Clone)]
pub(super) struct Floating {
    pub(super) area: Rect,
    pub(super) mode: PasteMode,
    pub(super) cells: Arc<Pattern>,
    pub(super) beneath: Arc<Pattern>,
}

/// Where cells come from that are laid down.
enum Source<'a> {
    Clipboard(PasteMode),
    /// They are lifted from there, and keep their mode unless they are given one.
    Board(&'a Selection, Option<PasteMode>),
}

impl Selection {
    fn of<'a>(&self, floating: &'a Option<Floating>) -> Option<&'a Floating> {
        floating.as_ref().filter(|floating| self.floats && floating.area == self.area)
    }

    fn cells(&self, now: &Snapshot, floating: &Option<Floating>) -> Result<PatternFile> {
        let own = self.of(floating).map(|floating| Pattern::clone(&floating.cells));
        let cells = own.map_or_else(|| now.pattern_in(&self.area), Ok)?;
        let mut file = PatternFile::new(cells, now.rule().clone());
        file.generation = now.generation().clone();
        Ok(file)
    }
}

impl Moment {
    /// The cells of a selection, with their rule and generation.
    pub fn selected(&self, selection: &Selection) -> Result<PatternFile> {
        selection.cells(&self.snapshot, &self.floating)
    }
}

impl Document {
    /// The cells of a selection, with their rule and generation.
    pub fn selected(&self, selection: &Selection) -> Result<PatternFile> {
        selection.cells(self.now(), &self.timeline.floating)
    }

    /// Removes the selected cells. Floating ones uncover what lay beneath them.
    pub fn clear(&mut self, selection: &Selection) -> Result<()> {
        if self.selected(selection)?.pattern.is_empty() {
            return Ok(());
        }
        self.replace(&[(&selection.area, &self.beneath(selection))], false)
    }

    /// Lays `cells` over the others, round `centre` but within the board. Returns where they are.
    pub fn paste(
        &mut self,
        cells: &Pattern,
        centre: &[Coordinate; 2],
        mode: PasteMode,
    ) -> Result<Rect> {
        // A cell's parities are counted from (0, 0) in `cells`, and here from the board's corner.
        let origin = first_cell(self.now().rule());
        let cells = &cells.translated(origin.x, origin.y);
        let area = cells.bounding_box().context("there are no cells to paste")?;
        let corner = [(&centre[0], &area.width), (&centre[1], &area.height)]
            .map(|(middle, side)| middle - side / 2);
        self.float(cells, &area, corner, Source::Clipboard(mode), false)
    }

    /// Moves the selection's top left to `corner`, within the board, and returns where it is. A move
    /// that `continues` is undone with the last edit.
    pub fn shift(
        &mut self,
        from: &Selection,
        corner: &[Coordinate; 2],
        continues: bool,
    ) -> Result<Rect> {
        self.float(
            &self.selected(from)?.pattern,
            &from.area,
            corner.clone(),
            Source::Board(from, None),
            continues,
        )
    }

    /// Turns or mirrors the selection about its middle, and returns where it is. Hexagons and triangles
    /// turn by a sixth in the place of a quarter.
    pub fn turn(&mut self, from: &Selection, transform: Transform) -> Result<Rect> {
        let (cells, Rect { x, y, width, height }) = (self.selected(from)?.pattern, &from.area);
        let (cells, outline) =
            if let Some(turned) = turning::turned(&cells, transform, self.now().rule())? {
                (turned.clone(), turned)
            } else {
                let last = [(x, width), (y, height)].map(|(start, side)| start + side - 1);
                let corners = Pattern::from_live_cells([(x.clone(), y.clone()), last.into()])?;
                (cells.transformed(transform), corners.transformed(transform))
            };
        let area = outline.bounding_box().context("there are no cells in the selection")?;
        // Rounded towards zero, so that four quarter turns come back to the start.
        let corner = [(x, width, &area.width), (y, height, &area.height)]
            .map(|(start, old, new)| start + (Coordinate::from(old) - new) / 2);
        self.float(&cells, &area, corner, Source::Board(from, None), false)
    }

    /// Lays the floating cells down again in another mode.
    pub fn set_paste_mode(&mut self, from: &Selection, mode: PasteMode) -> Result<Rect> {
        ensure!(self.is_floating(from), "those cells no longer float; paste them again");
        let (cells, Rect { x, y, .. }) = (self.selected(from)?.pattern, from.area.clone());
        self.float(&cells, &from.area, [x, y], Source::Board(from, Some(mode)), false)
    }

    /// Lifts `from`, and lays down `cells` where they are, if `frame` is on the board there.
    pub(super) fn lay_again(
        &mut self,
        from: &Selection,
        cells: &Pattern,
        frame: &Rect,
    ) -> Result<Rect> {
        let corner = [frame.x.clone(), frame.y.clone()];
        self.float(cells, frame, corner, Source::Board(from, None), false)
    }

    /// Has all the cells float, over nothing. Returns where they are.
    pub(super) fn float_all(&mut self) -> Result<Option<Rect>> {
        let (area, cells) = (self.now().bounding_box(), Arc::new(self.now().pattern()?));
        let (mode, beneath) = Default::default();
        self.timeline.floating = area.clone().map(|area| Floating { area, mode, cells, beneath });
        Ok(area)
    }

    pub(super) fn is_floating(&self, selection: &Selection) -> bool {
        selection.of(&self.timeline.floating).is_some()
    }

    /// Lays down `cells` with the top left of their `frame` at `corner`.
    fn float(
        &mut self,
        cells: &Pattern,
        frame: &Rect,
        corner: [Coordinate; 2],
        source: Source,
        continues: bool,
    ) -> Result<Rect> {
        let (from, mode) = match source {
            Source::Clipboard(mode) => (None, mode),
            Source::Board(from, mode) => {
                let own = from.of(&self.timeline.floating).map(|floating| floating.mode);
                (Some(from), mode.or(own).unwrap_or_default())
            }
        };
        self.check_room(cells, self.now().rule())?;
        let (rule, [x, y]) = (self.now().rule(), corner);
        let area = with_the_same_parities(
            within_board(Rect { x, y, ..frame.clone() }, rule)?,
            frame,
            rule,
        )?;
        let cells = cells.translated(-&frame.x, -&frame.y).translated(&area.x, &area.y);
        let mut beneath = self.now().pattern_in(&area)?;
        let lifted = from.map(|from| (&from.area, self.beneath(from)));
        if let Some((from, uncovered)) = &lifted {
            beneath = beneath.difference(&beneath.cropped(from)).union(&uncovered.cropped(&area));
        }
        let new = match mode {
            // Where state 0 is a colour, nothing shows through it.
            PasteMode::Or if !rule.is_cyclic() => cells.union(&beneath),
            PasteMode::Or | PasteMode::Copy => cells.clone(),
            PasteMode::Xor => cells.symmetric_difference(&beneath),
            PasteMode::And => cells.intersection(&beneath),
        };
        let parts: Vec<_> = lifted
            .iter()
            .map(|(from, uncovered)| (*from, uncovered))
            .chain([(&area, &new)])
            .collect();
        self.replace(&parts, continues)?;
        let [cells, beneath] = [cells, beneath].map(Arc::new);
        self.timeline.floating = Some(Floating { area: area.clone(), mode, cells, beneath });
        Ok(area)
    }

    fn beneath(&self, selection: &Selection) -> Pattern {
        let floating = selection.of(&self.timeline.floating);
        floating.map(|floating| Pattern::clone(&floating.beneath)).unwrap_or_default()
    }
}

/// Where a move of `frame` to `area` ends if the cells must do the same there: if need be, a cell
/// further on, or failing that, to some other side.
fn with_the_same_parities(area: Rect, frame: &Rect, rule: &Rule) -> Result<Rect> {
    let (right, down) = (&area.x - &frame.x, &area.y - &frame.y);
    let [across, along] = [&right, &down].map(|way| if *way < 0 { -1 } else { 1 });
    let mut steps = [[across, 0], [-across, 0], [0, along], [0, -along]];
    steps.rotate_left(if right == 0 { 2 } else { 0 });
    let diagonals = [[across, along], [-across, along], [across, -along], [-across, -along]];
    let steps = [[0, 0]].into_iter().chain(steps).chain(diagonals);
    let mut areas = steps
        .filter(|&[x, y]: &[i64; 2]| rule.allows_shift(&(&right + x), &(&down + y)))
        .map(|[x, y]| Rect { x: &area.x + x, y: &area.y + y, ..area.clone() });
    let is_on_board = |area: &Rect| within_board(area.clone(), rule).is_ok_and(|it| it == *area);
    areas.find(is_on_board).context("the cells do not fit on the board")
}

/// `area`, moved as little as it can be.
fn within_board(area: Rect, rule: &Rule) -> Result<Rect> {
    let board = board_along(&area, rule);
    ensure!(
        area.width <= board.width && area.height <= board.height,
        "the cells do not fit on the board"
    );
    let clamp = |start: &Coordinate, side: &Count, first: &Coordinate, room: &Count| {
        start.clone().clamp(first.clone(), first + room - side)
    };
    let (x, y) = (
        clamp(&area.x, &area.width, &board.x, &board.width),
        clamp(&area.y, &area.height, &board.y, &board.height),
    );
    Ok(Rect { x, y, ..area })
}
