//! The cells of one generation, as literals.

use super::formula::{FALSE, Formula, Literal, TRUE};
use crate::analysis::orbit::Turn;
use crate::cells::list::Cell;

/// A box of cells, by its top left and its size.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub(super) corner: [i64; 2],
    pub(super) size: [i64; 2],
}

impl Area {
    /// Column by column.
    pub(super) fn places(self) -> impl Iterator<Item = [i64; 2]> {
        let [columns, rows] = [0, 1].map(|at| self.corner[at]..self.corner[at] + self.size[at]);
        columns.flat_map(move |x| rows.clone().map(move |y| [x, y]))
    }

    pub(super) fn grown(self, by: [i64; 2]) -> Area {
        let corner = [0, 1].map(|axis| self.corner[axis] - by[axis]);
        Area { corner, size: [0, 1].map(|axis| self.size[axis] + 2 * by[axis]) }
    }

    pub(super) fn union(self, other: Area) -> Area {
        let corner = [0, 1].map(|axis| self.corner[axis].min(other.corner[axis]));
        let end = |area: Area, axis: usize| area.corner[axis] + area.size[axis];
        Area {
            corner,
            size: [0, 1].map(|axis| end(self, axis).max(end(other, axis)) - corner[axis]),
        }
    }

    pub(super) fn contains(self, place: [i64; 2]) -> bool {
        self.index(place).is_some()
    }

    /// Twice the way from the centre.
    pub(super) fn offset(self, place: [i64; 2]) -> [i64; 2] {
        [0, 1].map(|axis| 2 * (place[axis] - self.corner[axis]) + 1 - self.size[axis])
    }

    fn turned(self, place: [i64; 2], turn: Turn) -> [i64; 2] {
        let offset = turn.of(self.offset(place));
        [0, 1].map(|axis| (offset[axis] + self.size[axis] - 1) / 2 + self.corner[axis])
    }

    fn index(self, place: [i64; 2]) -> Option<usize> {
        let [x, y] = [0, 1].map(|axis| place[axis] - self.corner[axis]);
        let [width, height] = self.size;
        ((0..width).contains(&x) && (0..height).contains(&y)).then_some((x * height + y) as usize)
    }
}

/// All cells outside its area are dead.
#[derive(Clone)]
pub(super) struct Layer {
    pub(super) area: Area,
    planes: usize,
    /// Each cell's bits, the lowest first.
    pub(super) bits: Vec<Literal>,
}

impl Layer {
    /// Cells that `turns` take to each other share their variables.
    pub(super) fn unknown(
        formula: &mut Formula,
        area: Area,
        states: usize,
        turns: &[Turn],
    ) -> Self {
        let planes = states.next_power_of_two().ilog2() as usize;
        let mut layer = Layer { area, planes, bits: Vec::new() };
        for place in area.places() {
            let twin =
                turns.iter().map(|&turn| area.turned(place, turn)).find(|&twin| twin < place);
            let cell = match twin {
                Some(twin) => layer.cell(twin).to_vec(),
                None => unknown_cell(formula, planes, states),
            };
            layer.bits.extend(cell);
        }
        layer
    }

    pub(super) fn known(cells: &[Cell], area: Area, planes: usize) -> Self {
        let mut bits = vec![FALSE; planes * area.places().count()];
        for (cell, index) in cells.iter().filter_map(|cell| Some((cell, area.index(cell.place())?)))
        {
            bits[planes * index..][..planes].copy_from_slice(&constant(cell.state())[..planes]);
        }
        Layer { area, planes, bits }
    }

    pub(super) fn moved(&self, shift: [i64; 2]) -> Self {
        let corner = [0, 1].map(|axis| self.area.corner[axis] + shift[axis]);
        Layer { area: Area { corner, ..self.area }, ..self.clone() }
    }

    pub(super) fn cell(&self, place: [i64; 2]) -> &[Literal] {
        let bits = self.area.index(place).map(|index| &self.bits[self.planes * index..]);
        &bits.unwrap_or(&[FALSE; 8])[..self.planes]
    }

    /// Each bit of this layer with the same bit of the other, wherever either has cells.
    pub(super) fn beside(&self, other: &Layer) -> impl Iterator<Item = (Literal, Literal)> {
        let pairs = |place| self.cell(place).iter().copied().zip(other.cell(place).iter().copied());
        self.area.union(other.area).places().flat_map(pairs)
    }

    /// The cells in the solution that has just been found.
    pub(super) fn solution(&self, formula: &Formula) -> Vec<Cell> {
        let state = |place| {
            self.cell(place)
                .iter()
                .rfold(0, |state, &bit| state << 1 | u8::from(formula.holds(bit)))
        };
        let cells = self.area.places().map(|place| Cell::new(place, state(place)));
        cells.filter(|cell| cell.state() != 0).collect()
    }
}

pub(super) fn constant(state: u8) -> [Literal; 8] {
    std::array::from_fn(|plane| if state >> plane & 1 == 1 { TRUE } else { FALSE })
}

fn unknown_cell(formula: &mut Formula, planes: usize, states: usize) -> Vec<Literal> {
    let (bits, highest): (Vec<_>, _) =
        ((0..planes).map(|_| formula.variable()).collect(), states - 1);
    // A state is too high if it has a bit that the highest lacks, and all the higher bits that it has.
    for plane in (0..planes).filter(|plane| highest >> plane & 1 == 0) {
        let higher = (plane + 1..planes).filter(|plane| highest >> plane & 1 == 1);
        formula.add(higher.chain([plane]).map(|plane| -bits[plane]));
    }
    bits
}
