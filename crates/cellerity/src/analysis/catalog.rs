//! The apgcodes of the objects in a clump, remembered for the next clump of that shape.

use std::rc::Rc;

use hashbrown::HashMap;

use super::separate;
use crate::cells::{self, Cell};
use crate::error::Result;
use crate::orbit::{Lab, Orbit};

/// The shapes in each of the two shelves.
const SHELF: usize = 1 << 12;

/// Larger clumps do not come twice.
const MOST_CELLS: usize = 256;

/// Catagolue keeps no longer code, and calls the object oversized.
const LONGEST_CODE: usize = 1280;

pub(super) type Codes = Rc<[Rc<str>]>;

/// When the new shelf is full it becomes the old one, so what is not asked for again is forgotten.
#[derive(Default)]
pub(super) struct Catalog {
    new: HashMap<Box<[Cell]>, Codes>,
    old: HashMap<Box<[Cell]>, Codes>,
    shape: Vec<Cell>,
}

impl Catalog {
    pub(super) fn codes(&mut self, orbit: &Orbit, lab: &Lab) -> Result<Codes> {
        if let Some(codes) = self.recall(&orbit.phases[0], lab) {
            return Ok(codes);
        }
        // Where an object comes apart in two ways, the way must not depend on how it lies.
        let (code, canonical) = orbit.canonical(lab);
        let mut codes = Vec::new();
        for part in separate::split(&canonical, lab)? {
            let more = stacker::maybe_grow(1 << 16, 1 << 20, || self.codes(&part, lab))?;
            codes.extend_from_slice(&more);
        }
        if codes.is_empty() {
            codes.push(shortened(code).into());
        }
        self.set_shape(&orbit.phases[0], lab);
        Ok(self.remember(codes.into()))
    }

    /// For the sorted cells of an even generation.
    pub(super) fn recall(&mut self, cells: &[Cell], lab: &Lab) -> Option<Codes> {
        self.set_shape(cells, lab);
        if let Some(codes) = self.new.get(&self.shape[..]) {
            return Some(codes.clone());
        }
        let codes = self.old.remove(&self.shape[..])?;
        Some(self.remember(codes))
    }

    fn set_shape(&mut self, cells: &[Cell], lab: &Lab) {
        self.shape.clear();
        self.shape.extend(cells::moved(cells, lab.homeward(cells[0].place())));
    }

    fn remember(&mut self, codes: Codes) -> Codes {
        if self.new.len() == SHELF {
            std::mem::swap(&mut self.new, &mut self.old);
            self.new.clear();
        }
        if self.shape.len() <= MOST_CELLS {
            self.new.insert(self.shape[..].into(), codes.clone());
        }
        codes
    }
}

fn shortened(code: String) -> String {
    match code.split_once('_') {
        Some((prefix, cells)) if cells.len() > LONGEST_CODE => format!("ov_{}", &prefix[1..]),
        _ => code,
    }
}
