//! The census of cells that are all in one cycle: a bounded board, or a pattern that is too vast to list.

use std::collections::BTreeMap;

use super::board::{self, Cycle};
use super::catalog::commonest_first;
use super::census::Census;
use super::objects::{Piece, Split};
use super::orbit::RunContext;
use super::start::Start;
use crate::base::{Count, CutOff, Error, Result};
use crate::format::PatternFile;
use crate::jobs::Options;

/// Catagolue's name for what it cannot make out.
const UNNAMED: &str = "PATHOLOGICAL";

/// On the plane, spaceships can keep a pattern out of any cycle, so one is not waited for long.
const LONGEST_WAIT_ON_PLANE: u64 = 4096;

/// So many phases of the cycle are tried, for one in which every piece is an object of its own.
const MOST_PHASES: u64 = 256;

pub(super) fn take(
    start: &Start,
    is_on_board: bool,
    options: &Options,
    context: &RunContext,
) -> Result<std::result::Result<Census, CutOff>> {
    let most = if is_on_board { u64::MAX } else { LONGEST_WAIT_ON_PLANE };
    let limits = start.limits.with_generations(start.limits.generations.min(most));
    let mut brief = Start::new(start.pattern.clone(), limits);
    brief.generation = start.generation;
    let cycle = match board::find_cycle(&brief, context, |_| {})? {
        Ok(cycle) => cycle,
        Err(limit) => return Ok(Err(limit)),
    };
    let mut universe = start.universe(context)?;
    context.advance(&mut universe, cycle.lead_in)?;
    let too_many =
        || Error::Invalid("a census counts up to 2^64 cells; split has no such limit".into());
    let population = universe.population().to_u64().ok_or_else(too_many)?;

    // A glider that is shuttled to and fro looks free in most phases, but not in those in which it is turned.
    let mut best: Option<BTreeMap<String, Count>> = None;
    for _ in 0..cycle.lap.min(MOST_PHASES) {
        let cells = context.pattern(&universe)?;
        let mut file = PatternFile::new(cells.value.clone(), context.rule.clone());
        file.generation = universe.generation().clone();
        let split = context.with_room(|memory| {
            let options = memory.into_iter().fold(options.clone(), Options::with_memory);
            file.split_with(&options, || context.call_watch())
        })?;
        let counts = count(&split, &cycle, context);
        if best.as_ref().is_none_or(|best| counts.get(UNNAMED) < best.get(UNNAMED)) {
            best = Some(counts);
        }
        if best.as_ref().is_some_and(|best| !best.contains_key(UNNAMED)) {
            break;
        }
        context.advance(&mut universe, 1)?;
    }
    let counts = best.into_iter().flatten().map(|(code, count)| (code, count.at_most(u64::MAX)));
    let (lifespan, final_population) = (Some(cycle.lead_in), Some(population));
    Ok(Ok(Census { objects: commonest_first(counts), lifespan, final_population }))
}

fn count(split: &Split, cycle: &Cycle, context: &RunContext) -> BTreeMap<String, Count> {
    let mut counts = BTreeMap::<String, Count>::new();
    for (piece, count) in split.kinds() {
        let code = piece.apgcode.as_deref().filter(|_| is_free(piece, split, cycle, context));
        *counts.entry(code.unwrap_or(UNNAMED).into()).or_default() += count;
    }
    if !split.rest().is_empty() {
        *counts.entry(UNNAMED.into()).or_default() += 1;
    }
    counts
}

/// Whether a piece, left to itself, is after one cycle where the board has it or another like it.
fn is_free(piece: &Piece, split: &Split, cycle: &Cycle, context: &RunContext) -> bool {
    let Some((period, shift)) = piece.period.zip(piece.displacement) else { return false };
    let topology = context.rule.topology();
    let is_in_place = |laps: u64| {
        (0..2).all(|axis| {
            let cycles = i128::from(laps * period / cycle.period);
            let off =
                i128::from(laps) * i128::from(shift[axis]) - cycles * i128::from(cycle.shift[axis]);
            match topology.sides[axis] {
                side if side > 0 && topology.wraps() => off % i128::from(side) == 0,
                _ => off == 0,
            }
        })
    };
    // Ships that are evenly spaced on a torus take each other's places, and so go round in as many cycles.
    let like_it =
        split.objects().iter().find(|(code, _)| Some(&**code) == piece.apgcode.as_deref());
    let most_cycles =
        if shift == [0; 2] { 1 } else { like_it.map_or(1, |(_, count)| count.at_most(1 << 16)) };
    let times = (1..=most_cycles).map_while(|cycles| cycle.period.checked_mul(cycles));
    times.filter(|time| time.is_multiple_of(period)).any(|time| is_in_place(time / period))
}
