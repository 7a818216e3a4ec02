//! Proving that a pattern has settled: it is in parts that repeat and will never meet.

use super::ash::{Ash, least_common_multiple};
use crate::cells::{self, Cell, Envelope, Sets};
use crate::error::Result;
use crate::geometry::Track;
use crate::orbit::{Lab, Orbit};
use crate::pattern::Pattern;
use crate::universe::Universe;

/// The clumps of a pattern that keep apart for `horizon` generations.
pub(super) struct Parts {
    pub(super) periodic: Vec<Orbit>,
    /// Those that do not repeat in that time.
    pub(super) restless: Vec<Vec<Cell>>,
    horizon: u64,
}

impl Parts {
    /// The pattern is taken to be of an even generation. The horizon is brought nearer if more than
    /// `most_cells` would have to be listed. `None` if the pattern is too large to list at all.
    pub(super) fn of(
        pattern: &Pattern,
        horizon: u64,
        most_cells: u64,
        lab: &Lab,
    ) -> Result<Option<Self>> {
        Self::after(pattern, 0, horizon, most_cells, lab)
    }

    /// The same for the pattern an even number of generations later. What happens meanwhile joins
    /// clumps too, so a spark that a ship has left behind is known to belong to it.
    pub(super) fn after(
        pattern: &Pattern,
        lead_in: u64,
        horizon: u64,
        most_cells: u64,
        lab: &Lab,
    ) -> Result<Option<Self>> {
        // It is run twice, since keeping every generation of a puffer would take much memory.
        let mut envelope = Envelope::default();
        let listed =
            run(pattern, lead_in + horizon, most_cells, lab, |phase| envelope.add(&phase))?;
        let Some(horizon) = listed.checked_sub(lead_in + 1) else { return Ok(None) };
        let mut universe = lab.universe(pattern, 0)?;
        lab.advance(&mut universe, lead_in)?;
        Self::within(&envelope.into_places(), universe, horizon, lab).map(Some)
    }

    /// `envelope` has all places that the universe's cells reach by the horizon.
    fn within(envelope: &[Cell], mut universe: Universe, horizon: u64, lab: &Lab) -> Result<Self> {
        /// The orbit of a clump with a longer period is found again, alone.
        const PHASES_KEPT: u64 = 32;
        let mut sets = Sets::new(envelope.len());
        cells::link(envelope, lab.gap(), |one, other| sets.join(one, other));
        let (count, clump_of) = sets.into_labels();

        // A clump's phases are collected until the first comes back.
        let mut open: Vec<Vec<Vec<Cell>>> = vec![vec![Vec::new()]; count];
        let mut periodic = Vec::new();
        for time in 0..=horizon {
            for (cell, place) in cells::located(&universe.list()?.unwrap_or_default(), envelope) {
                if let Some(latest) = open[clump_of[place] as usize].last_mut() {
                    latest.push(cell);
                }
            }
            for phases in &mut open {
                let Some(latest) = phases.pop() else { continue };
                let shift = phases.first().and_then(|first| cells::shift_between(first, &latest));
                match shift.filter(|&shift| time % lab.beat() == 0 && lab.allows(shift)) {
                    Some(shift) if time <= PHASES_KEPT => {
                        periodic.push(Orbit { phases: std::mem::take(phases), shift });
                    }
                    Some(_) => {
                        let orbit =
                            orbit_of(&std::mem::take(phases)[0], time, &mut { u64::MAX }, lab)?;
                        periodic.push(orbit.expect("a clump does the same alone"));
                    }
                    None if time < PHASES_KEPT => phases.extend([latest, Vec::new()]),
                    None => phases.push(Vec::new()),
                }
            }
            if open.iter().all(Vec::is_empty) {
                break;
            }
            lab.advance(&mut universe, 1)?;
        }
        let firsts = open.into_iter().filter_map(|phases| phases.into_iter().next());
        let restless = firsts.filter(|cells| !cells.is_empty()).collect();
        Ok(Parts { periodic, restless, horizon })
    }

    /// The same with each clump followed alone, so that ships in one lane are not joined by their
    /// trails. `None` unless all repeat, and those that stay in place have boxes that are apart.
    pub(super) fn one_by_one(
        pattern: &Pattern,
        lead_in: u64,
        horizon: u64,
        mut most_cells: u64,
        lab: &Lab,
    ) -> Result<Option<Self>> {
        let mut phases = Vec::new();
        if run(pattern, lead_in, most_cells, lab, |phase| phases.push(phase))? <= lead_in {
            return Ok(None);
        }
        let (mut periodic, mut fixed) = (Vec::new(), Vec::new());
        for clump in lineages(&phases, lab) {
            let Some(orbit) = orbit_of(&clump, horizon, &mut most_cells, lab)? else {
                return Ok(None);
            };
            let track = orbit.track();
            if !track.moves() {
                if fixed.iter().any(|other| track.may_meet(other, lab.gap())) {
                    return Ok(None);
                }
                fixed.push(track);
            }
            periodic.push(orbit);
        }
        Ok(Some(Parts { periodic, restless: Vec::new(), horizon: 0 }))
    }

    /// If they all repeat, and no two can ever meet.
    pub(super) fn into_ash(self, generation: u64, lab: &Lab) -> Option<Ash> {
        if !self.restless.is_empty() {
            return None;
        }
        let (ships, fixed): (Vec<_>, Vec<_>) = self
            .periodic
            .iter()
            .map(|orbit| (orbit, orbit.track()))
            .partition(|part| part.1.moves());
        let stay_apart = |(one, track): &(&Orbit, Track),
                          (other, others_track): &(&Orbit, Track)| {
            let together = least_common_multiple(one.period(), other.period());
            // Those that fly in formation need only be apart through a whole period of both.
            let in_formation = together.filter(|_| track.keeps_pace_with(others_track));
            !track.may_meet(others_track, lab.gap())
                || in_formation.is_some_and(|period| {
                    period <= self.horizon || boxes_are_apart([one, other], period, lab)
                })
        };
        let is_settled = ships.iter().enumerate().all(|(index, ship)| {
            ships[..index].iter().chain(&fixed).all(|other| stay_apart(ship, other))
        });
        is_settled.then_some(Ash { generation, parts: self.periodic })
    }
}

/// Gives `visit` the pattern and so many more generations, or as many of them as `most_cells` can
/// list. Returns how many it has given.
fn run(
    pattern: &Pattern,
    generations: u64,
    most_cells: u64,
    lab: &Lab,
    mut visit: impl FnMut(Vec<Cell>),
) -> Result<u64> {
    let (mut universe, mut listed) = (lab.universe(pattern, 0)?, 0);
    for time in 0..=generations {
        listed += universe.population().at_most(most_cells + 1).max(1);
        let cells = if listed <= most_cells { universe.list()? } else { None };
        let Some(cells) = cells else { return Ok(time) };
        visit(cells);
        lab.advance(&mut universe, 1)?;
    }
    Ok(generations + 1)
}

/// The last of these generations, in clumps that have kept apart in all of them. Unlike those of an
/// envelope, they may have been in one place at different times.
fn lineages(phases: &[Vec<Cell>], lab: &Lab) -> Vec<Vec<Cell>> {
    let (mut sets, mut first) = (Sets::new(phases.iter().map(Vec::len).sum()), 0);
    for pair in phases.windows(2) {
        let mut both: Vec<_> = pair.iter().flatten().copied().zip(first..).collect();
        both.sort();
        let (cells, numbers): (Vec<_>, Vec<usize>) = both.into_iter().unzip();
        cells::link(&cells, lab.gap(), |one, other| sets.join(numbers[one], numbers[other]));
        first += pair[0].len();
    }
    let (count, labels) = sets.into_labels();
    let mut clumps = vec![Vec::new(); count];
    for (&cell, &label) in phases.last().into_iter().flatten().zip(&labels[first..]) {
        clumps[label as usize].push(cell);
    }
    clumps.retain(|clump| !clump.is_empty());
    clumps
}

/// In each of so many generations, unless they are too many to try.
fn boxes_are_apart(orbits: [&Orbit; 2], generations: u64, lab: &Lab) -> bool {
    const MOST_TRIED: u64 = 1 << 12;
    generations <= MOST_TRIED
        && (0..generations as i64).all(|time| {
            let [one, other] = orbits
                .map(|orbit| Track::fixed(cells::corners(&orbit.at(time).collect::<Vec<_>>())));
            !one.may_meet(&other, lab.gap())
        })
}

/// If the cells come back within `horizon` generations, and `cells_left` suffice to list them.
fn orbit_of(
    cells: &[Cell],
    horizon: u64,
    cells_left: &mut u64,
    lab: &Lab,
) -> Result<Option<Orbit>> {
    let (mut universe, mut phases) =
        (lab.universe(&cells::to_pattern(cells)?, 0)?, vec![cells.to_vec()]);
    for time in 1..=horizon {
        lab.advance(&mut universe, 1)?;
        let Some(phase) = universe.list()?.filter(|phase| phase.len() as u64 <= *cells_left) else {
            break;
        };
        match cells::shift_between(cells, &phase) {
            Some(shift) if time % lab.beat() == 0 && lab.allows(shift) => {
                return Ok(Some(Orbit { phases, shift }));
            }
            _ => *cells_left -= phase.len() as u64,
        }
        phases.push(phase);
    }
    Ok(None)
}
