//! The canonical apgcode of a pattern, which takes running it through one period.

use crate::analysis::orbit::{Baseline, Measures, RunContext, Trial};
use crate::base::{Count, Error, Rect, Result, Topology};
use crate::cells::{Pattern, list};
use crate::format::apgcode;
use crate::jobs::Options;
use crate::rule::{Period, Rule};

/// With these limits, a pattern that never repeats is given up within seconds.
const MAX_PERIOD: u64 = 10_000;
const MAX_SIDE: u64 = 2048;

pub(super) struct Object {
    pub(super) apgcode: String,
    /// Whether the code shows the phase and orientation that the pattern was in.
    pub(super) is_as_given: bool,
}

/// `room` is the memory that it may take.
pub(super) fn identify(
    pattern: &Pattern,
    rule: &Rule,
    generation: &Count,
    room: Option<u64>,
) -> Result<Object> {
    let Some(area) = pattern.bounding_box() else {
        return Ok(Object { apgcode: "xs0_0".into(), is_as_given: true });
    };
    check_size(&area)?;
    // The parities of a board's cells count from its corner.
    let corner = rule.topology().corner();
    let pattern = &match rule.period_in_files() {
        Period::Cell => pattern.clone(),
        _ => pattern.translated(-corner.x, -corner.y),
    };
    let rule = rule.clone().with_topology(Topology::UNBOUNDED);
    let cannot_run = |error| refusal(&format!("this one cannot be run: {error}"));
    let options = room.into_iter().fold(Options::default().with_threads(1), Options::with_memory);
    let context = RunContext::new(&rule, &options, None).map_err(cannot_run)?;
    let start = context.near_origin(pattern);
    let mut universe = context.universe(&start, generation.0.bit(0).into()).map_err(cannot_run)?;
    let (period, shift) = find_period(&mut universe, &context)?;
    let apgcode = Measures::of(&mut universe, period, shift, true, &context)?
        .and_then(|measures| measures.apgcode)
        .ok_or_else(|| refusal("this one has over 10^7 cells in its phases, which is the limit"))?;

    let mut given = list::of(&start).unwrap_or_default();
    apgcode::move_to_origin(&mut given, &rule);
    let is_as_given = apgcode.ends_with(&format!("_{}", apgcode::encode(&given, &rule)));
    Ok(Object { apgcode, is_as_given })
}

/// Returns the period, and how far the pattern has moved by then.
fn find_period(universe: &mut Trial, context: &RunContext) -> Result<(u64, [i64; 2])> {
    let start = Baseline::new(universe, context)?;
    for period in 1..=MAX_PERIOD {
        context.advance(universe, 1)?;
        check_size(&universe.bounding_box().ok_or_else(|| refusal("this one dies"))?)?;
        if let Some(shift) = start.shift_to(universe, &universe.population(), context)? {
            return Ok((period, shift));
        }
    }
    Err(refusal("this one does not return to its shape in 10,000 generations, which is the limit"))
}

fn check_size(area: &Rect) -> Result<()> {
    if area.width > MAX_SIDE || area.height > MAX_SIDE {
        return Err(refusal("this one is or grows over 2048 cells a side, which is the limit"));
    }
    Ok(())
}

fn refusal(why: &str) -> Error {
    Error::Invalid(format!("only a still life, oscillator or spaceship has an apgcode, and {why}"))
}
