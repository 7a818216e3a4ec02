//! A cache of bounded size, whose keys are shapes, wherever they lie.

use hashbrown::HashMap;

use super::orbit::RunContext;
use crate::cells::list::{self, Cell};

/// Larger shapes do not come twice.
const MOST_CELLS: usize = 256;

/// `CAPACITY` is the shapes in each of two tables. More than the default would make a search of Life no faster.
/// When the new table is full it becomes the old one, so what is not asked for again is forgotten.
#[derive(Default)]
pub(crate) struct ShapeCache<T, const CAPACITY: usize = 512> {
    new: HashMap<Box<[Cell]>, T>,
    old: HashMap<Box<[Cell]>, T>,
    shape: Vec<Cell>,
}

impl<T: Clone, const CAPACITY: usize> ShapeCache<T, CAPACITY> {
    /// The cells are sorted, and there is at least one.
    pub(crate) fn get(&mut self, cells: &[Cell], context: &RunContext) -> Option<T> {
        self.set_shape(cells, context);
        if let Some(known) = self.new.get(&self.shape[..]) {
            return Some(known.clone());
        }
        let known = self.old.remove(&self.shape[..])?;
        Some(self.insert(cells, known, context))
    }

    pub(crate) fn insert(&mut self, cells: &[Cell], known: T, context: &RunContext) -> T {
        if self.new.len() == CAPACITY {
            std::mem::swap(&mut self.new, &mut self.old);
            self.new.clear();
        }
        if cells.len() <= MOST_CELLS {
            self.set_shape(cells, context);
            self.new.insert(self.shape[..].into(), known.clone());
        }
        known
    }

    fn set_shape(&mut self, cells: &[Cell], context: &RunContext) {
        self.shape.clear();
        self.shape.extend(list::moved(cells, context.shift_to_origin(cells[0].place())));
    }
}
