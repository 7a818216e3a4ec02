//! The apgcodes of the objects in a clump, remembered for the next clump of that shape.

use std::rc::Rc;

use super::cache::ShapeCache;
use super::orbit::{Orbit, RunContext};
use super::separate;
use crate::base::Result;
use crate::cells::list::Cell;
use crate::platform::threads;

/// Catagolue keeps no longer code, and calls the object oversized.
const LONGEST_CODE: usize = 1280;

pub(crate) type Code = Rc<str>;
pub(crate) type Codes = Rc<[Code]>;

#[derive(Default)]
pub(crate) struct Catalog(ShapeCache<Codes>);

impl Catalog {
    pub(crate) fn codes(&mut self, orbit: &Orbit, context: &RunContext) -> Result<Codes> {
        if let Some(codes) = self.get(&orbit.phases[0], context) {
            return Ok(codes);
        }
        // Where an object comes apart in two ways, the way must not depend on how it lies.
        let (code, canonical) = orbit.canonical(context)?;
        let mut codes = Vec::new();
        let parts = separate::split(&canonical, context)?;
        drop(canonical);
        for part in parts.iter() {
            let more = threads::with_stack(|| self.codes(part, context))?;
            codes.extend_from_slice(&more);
        }
        if codes.is_empty() {
            codes.push(shortened(code).into());
        }
        Ok(self.0.insert(&orbit.phases[0], codes.into(), context))
    }

    /// The codes that are remembered for these sorted cells of an even generation.
    pub(crate) fn get(&mut self, cells: &[Cell], context: &RunContext) -> Option<Codes> {
        self.0.get(cells, context)
    }
}

fn shortened(code: String) -> String {
    match code.split_once('_') {
        Some((prefix, cells)) if cells.len() > LONGEST_CODE => format!("ov_{}", &prefix[1..]),
        _ => code,
    }
}
