//! Proving that a pattern has settled: it is in parts that repeat and will never meet.

use super::ash::{Ash, least_common_multiple};
use super::orbit::{List, Orbit, RunContext, Trial};
use crate::base::{BYTES_A_TRACK, Result, Track, any_meeting};
use crate::cells::Pattern;
use crate::cells::list::{self, Cell, Envelope, Sets};
use crate::platform::memory::Claimed;

/// The clumps of a pattern that keep apart for `horizon` generations.
pub(super) struct Partition {
    pub(super) periodic: Claimed<Vec<Orbit>>,
    /// The clumps that do not repeat within the horizon.
    pub(super) aperiodic: Claimed<Vec<Vec<Cell>>>,
    horizon: u64,
}

/// How far a pattern is followed to find its clumps.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    /// The even number of generations before the clumps are taken. What happens meanwhile joins clumps too,
    /// so a spark that a ship has left behind is known to belong to it.
    pub(super) lead_in: u64,
    pub(super) horizon: u64,
    /// The horizon is brought nearer if more cells than this would have to be listed.
    pub(super) most_cells: u64,
}

impl Partition {
    /// The clumps of a pattern of an even generation. `None` if it is too large to list at all.
    pub(super) fn of(
        pattern: &Pattern,
        how: Attempt,
        context: &RunContext,
    ) -> Result<Option<Self>> {
        let Attempt { lead_in, horizon, most_cells } = how;
        // It is run twice, since keeping every generation of a puffer would take much memory.
        let mut envelope = context.claim(0)?.on(Envelope::default());
        let (mut universe, generations) = (context.universe(pattern, 0)?, lead_in + horizon + 1);
        let listed = context.list_each(&mut universe, generations, most_cells, |_, phase| {
            envelope.claim.resize(envelope.value.bytes_with(phase.len()))?;
            envelope.add(&phase);
            Ok(())
        })?;
        drop(universe);
        let Some(horizon) = listed.checked_sub(lead_in + 1) else { return Ok(None) };
        let (places, mut claim) = (envelope.value.into_places(), envelope.claim);
        // With the clump of each.
        claim.resize(list::bytes_for(places.len()) * 3 / 2)?;
        let mut universe = context.universe(pattern, 0)?;
        context.advance(&mut universe, lead_in)?;
        Self::within(&places, universe, horizon, context).map(Some)
    }

    /// `envelope` has all places that the universe's cells reach by the horizon.
    fn within(
        envelope: &[Cell],
        mut universe: Trial,
        horizon: u64,
        context: &RunContext,
    ) -> Result<Self> {
        /// The orbit of a clump with a longer period is found again, alone.
        const PHASES_KEPT: u64 = 32;
        let mut sets = Sets::new(envelope.len());
        list::link(envelope, context.gap(), |one, other| sets.join(one, other));
        let (count, clump_of) = sets.into_labels();

        // A clump's phases are collected until the first comes back.
        let (mut for_open, mut kept) = (context.claim(0)?, 2 * count as u128 * list::bytes_for(0));
        for_open.resize(kept)?;
        let mut open: Vec<Vec<Vec<Cell>>> = vec![vec![Vec::new()]; count];
        let mut periodic = context.claim(0)?.on(Vec::new());
        for time in 0..=horizon {
            if let Some(cells) = context.list(&universe)? {
                // The lists grow by doubling.
                for_open.resize(kept + 2 * list::bytes_for(cells.len()))?;
                for (cell, place) in list::located(&cells, envelope) {
                    if let Some(latest) = open[clump_of[place] as usize].last_mut() {
                        latest.push(cell);
                    }
                }
            }
            for phases in &mut open {
                let Some(mut latest) = phases.pop() else { continue };
                let shift = phases.first().and_then(|first| list::shift_between(first, &latest));
                match shift.filter(|&shift| context.repeats(time, shift)) {
                    Some(shift) => {
                        let mut orbit = Orbit { phases: std::mem::take(phases), shift };
                        kept -= orbit.phase_bytes();
                        if time > PHASES_KEPT {
                            let whole =
                                orbit_of(&orbit.phases[0], time, &mut { u64::MAX }, context)?;
                            orbit = whole.expect("a clump does the same alone");
                        }
                        orbit.phases.shrink_to_fit();
                        for_open.resize(kept)?;
                        periodic.claim.grow(orbit.bytes())?;
                        periodic.push(orbit);
                    }
                    None if time < PHASES_KEPT => {
                        latest.shrink_to_fit();
                        kept += list::bytes_for(latest.len());
                        // The next phase is likely to be of about the same size.
                        let next = Vec::with_capacity(latest.len());
                        phases.extend([latest, next]);
                    }
                    None => {
                        latest.clear();
                        phases.push(latest);
                    }
                }
            }
            if open.iter().all(Vec::is_empty) {
                break;
            }
            context.advance(&mut universe, 1)?;
        }
        let firsts = open.into_iter().filter_map(|phases| phases.into_iter().next());
        let aperiodic: Vec<_> = firsts.filter(|cells| !cells.is_empty()).collect();
        for_open.resize(aperiodic.iter().map(|cells| list::bytes_for(cells.len())).sum())?;
        Ok(Partition { periodic, aperiodic: for_open.on(aperiodic), horizon })
    }

    /// Like [`Partition::of`], but each clump is followed alone, so that ships in one lane are not joined by
    /// their trails. `None` unless all repeat, and those that stay in place have boxes that are apart.
    pub(super) fn one_by_one(
        pattern: &Pattern,
        Attempt { lead_in, horizon, mut most_cells }: Attempt,
        context: &RunContext,
    ) -> Result<Option<Self>> {
        let mut lineages = Lineages::new(context)?;
        let add = |_, phase| lineages.add(phase, context);
        let listed =
            context.list_each(&mut context.universe(pattern, 0)?, lead_in + 1, most_cells, add)?;
        if listed <= lead_in {
            return Ok(None);
        }
        let mut periodic = context.claim(0)?.on(Vec::new());
        for clump in lineages.into_clumps()?.iter() {
            let Some(orbit) = orbit_of(clump, horizon, &mut most_cells, context)? else {
                return Ok(None);
            };
            periodic.claim.grow(orbit.bytes())?;
            periodic.push(orbit);
        }
        let _claim = context.claim(bytes_for_tracks(periodic.len()))?;
        let fixed: Vec<_> =
            periodic.iter().map(Orbit::track).filter(|track| !track.moves()).collect();
        if any_meeting(&fixed, context.gap(), |_, _| Ok(true))? {
            return Ok(None);
        }
        Ok(Some(Partition { periodic, aperiodic: context.claim(0)?.on(Vec::new()), horizon: 0 }))
    }

    /// The clumps as ash, if they all repeat and no two can ever meet.
    pub(super) fn into_ash(self, generation: u64, context: &RunContext) -> Result<Option<Ash>> {
        if !self.aperiodic.is_empty() {
            return Ok(None);
        }
        let _claim = context.claim(bytes_for_tracks(self.periodic.len()))?;
        let tracks: Vec<_> = self.periodic.iter().map(Orbit::track).collect();
        let may_meet = any_meeting(&tracks, context.gap(), |one, other| {
            let ([track, others_track], orbits) =
                ([&tracks[one], &tracks[other]], [&self.periodic[one], &self.periodic[other]]);
            if !track.keeps_pace_with(others_track) {
                return Ok(true);
            }
            context.poll()?;
            // Those that fly in formation need only be apart through a whole period of both.
            let are_apart =
                |period| period <= self.horizon || boxes_are_apart(orbits, period, context);
            let together = least_common_multiple(orbits[0].period(), orbits[1].period());
            Ok(track.moves() && !together.is_some_and(are_apart))
        })?;
        Ok((!may_meet).then_some(Ash { generation, parts: self.periodic }))
    }
}

fn bytes_for_tracks(count: usize) -> u128 {
    (count * (size_of::<Track>() + BYTES_A_TRACK)) as u128
}

/// The latest of some generations, in clumps that have kept apart in all of them. Unlike those of an
/// envelope, they may have been in one place at different times.
struct Lineages {
    cells: List,
    count: usize,
    clump_of: Vec<u32>,
}

impl Lineages {
    /// While two generations are joined, each cell is held with its number twice, and has a set.
    const BYTES_A_CELL: u128 = 16 + 16 + 8;

    fn new(context: &RunContext) -> Result<Self> {
        Ok(Lineages { cells: context.claim(0)?.on(Vec::new()), count: 0, clump_of: Vec::new() })
    }

    fn add(&mut self, next: List, context: &RunContext) -> Result<()> {
        let _claim = context.claim(Self::BYTES_A_CELL * (self.cells.len() + next.len()) as u128)?;
        // The clumps so far are numbered first, and then the new cells.
        let earlier =
            self.cells.iter().copied().zip(self.clump_of.iter().map(|&clump| clump as usize));
        let mut both: Vec<_> = earlier.chain(next.iter().copied().zip(self.count..)).collect();
        both.sort();
        let (cells, numbers): (Vec<_>, Vec<usize>) = both.into_iter().unzip();
        let mut sets = Sets::new(self.count + next.len());
        list::link(&cells, context.gap(), |one, other| sets.join(numbers[one], numbers[other]));
        let (count, mut labels) = sets.into_labels();
        *self = Lineages { clump_of: labels.split_off(self.count), cells: next, count };
        Ok(())
    }

    fn into_clumps(self) -> Result<Claimed<Vec<Vec<Cell>>>> {
        let Claimed { value: cells, mut claim } = self.cells;
        claim.grow(2 * list::bytes_for(cells.len()) + self.count as u128 * list::bytes_for(0))?;
        let mut clumps = vec![Vec::new(); self.count];
        for (cell, clump) in cells.into_iter().zip(self.clump_of) {
            clumps[clump as usize].push(cell);
        }
        clumps.retain(|clump| !clump.is_empty());
        Ok(claim.on(clumps))
    }
}

/// Whether two orbits' boxes are apart in each of so many generations. False if those are too many to try.
fn boxes_are_apart(orbits: [&Orbit; 2], generations: u64, context: &RunContext) -> bool {
    const MOST_TRIED: u64 = 1 << 12;
    generations <= MOST_TRIED
        && (0..generations as i64).all(|time| {
            let [one, other] = orbits
                .map(|orbit| Track::fixed(list::corners(&orbit.at(time).collect::<Vec<_>>())));
            !one.may_meet(&other, context.gap())
        })
}

/// The orbit of `cells`, if they come back within `horizon` generations and `cells_left` suffice to list it.
fn orbit_of(
    cells: &[Cell],
    horizon: u64,
    cells_left: &mut u64,
    context: &RunContext,
) -> Result<Option<Orbit>> {
    let mut universe = context.universe(&context.pattern_of(cells)?.value, 0)?;
    let (mut claim, mut phases) =
        (context.claim(list::bytes_for(cells.len()))?, vec![cells.to_vec()]);
    for time in 1..=horizon {
        context.advance(&mut universe, 1)?;
        let phase = context.list(&universe)?.filter(|phase| phase.len() as u64 <= *cells_left);
        let Some(phase) = phase else { break };
        let shift = list::shift_between(cells, &phase);
        if let Some(shift) = shift.filter(|&shift| context.repeats(time, shift)) {
            return Ok(Some(Orbit { phases, shift }));
        }
        *cells_left -= phase.len() as u64;
        claim.grow(list::bytes_for(phase.len()))?;
        phases.push(phase.to_vec());
    }
    Ok(None)
}
