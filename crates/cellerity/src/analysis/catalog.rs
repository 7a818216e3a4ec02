//! The apgcodes of the objects in a clump, remembered for the next clump of that shape.

use std::rc::Rc;

use hashbrown::HashMap;

use super::cache::ShapeCache;
use super::orbit::{Canonical, Orbit, RunContext};
use super::separate;
use crate::base::{Result, cold_sort};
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
        let Canonical { apgcode, orbit: canonical, .. } = orbit.canonical(context)?;
        let mut codes = Vec::new();
        let parts = separate::split(&canonical, context)?;
        drop(canonical);
        for part in parts.iter() {
            let more = threads::with_stack(|| self.codes(part, context))?;
            codes.extend_from_slice(&more);
        }
        if codes.is_empty() {
            codes.push(shortened(apgcode).into());
        }
        Ok(self.0.insert(&orbit.phases[0], codes.into(), context))
    }

    pub(crate) fn objects_in(
        &mut self,
        parts: &[Orbit],
        context: &RunContext,
    ) -> Result<Vec<Code>> {
        let mut codes = Vec::new();
        for part in parts {
            codes.extend_from_slice(&self.codes(part, context)?);
            context.poll()?;
        }
        Ok(codes)
    }

    /// The codes that are remembered for these sorted cells of an even generation.
    pub(crate) fn get(&mut self, cells: &[Cell], context: &RunContext) -> Option<Codes> {
        self.0.get(cells, context)
    }
}

/// The objects that [`Catalog::codes`] counts, each with its own part of the orbit.
pub(crate) fn named_objects(orbit: Orbit, context: &RunContext) -> Result<Vec<(String, Orbit)>> {
    let canonical = orbit.canonical(context)?;
    let (parts, mut objects) = (separate::split(&canonical.orbit, context)?, Vec::new());
    for part in parts.iter() {
        objects.extend(threads::with_stack(|| named_objects(canonical.restored(part), context))?);
    }
    if objects.is_empty() {
        objects.push((shortened(canonical.apgcode), orbit));
    }
    Ok(objects)
}

/// How often each code occurs, the commonest first.
pub(crate) fn tally(codes: Vec<Code>) -> Vec<(String, u64)> {
    let mut counts = HashMap::<Code, u64>::new();
    codes.into_iter().for_each(|code| *counts.entry(code).or_default() += 1);
    commonest_first(counts.into_iter().map(|(code, count)| (code.to_string(), count)))
}

/// Each apgcode with its count. Those that are as common are in ASCII order.
pub(crate) fn commonest_first<Number: Ord>(
    counts: impl IntoIterator<Item = (String, Number)>,
) -> Vec<(String, Number)> {
    let mut objects: Vec<_> = counts.into_iter().collect();
    cold_sort::by(&mut objects, |one, other| other.1.cmp(&one.1).then_with(|| one.0.cmp(&other.0)));
    objects
}

fn shortened(code: String) -> String {
    match code.split_once('_') {
        Some((prefix, cells)) if cells.len() > LONGEST_CODE => format!("ov_{}", &prefix[1..]),
        _ => code,
    }
}
