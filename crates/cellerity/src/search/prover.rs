//! Proving that a soup has settled although its tiles never sleep, as with a pulsar or a ship of period 5.
//!
//! A census follows all the cells through a period of the whole. Here each clump is looked up by its shape, so
//! only a new shape is ever run. If each repeats on its own, and no two can meet, they are what the soup leaves.

use std::rc::Rc;

use crate::analysis::alone::{Behaviour, behaviour};
use crate::analysis::cache::ShapeCache;
use crate::analysis::orbit::{Orbit, RunContext};
use crate::base::{Result, Track};
use crate::cells::list::{self, Cell, Clumps, Envelope};

/// Enough for every phase and turn of a few objects of long periods.
const SHAPES: usize = 1 << 12;

struct Known {
    orbit: Orbit,
    track: Track,
    envelope: Vec<Cell>,
}

/// A known orbit in one of its phases, moved by `offset`.
#[derive(Clone)]
pub(super) struct Part {
    known: Rc<Known>,
    phase: usize,
    offset: [i64; 2],
}

impl Part {
    /// The same object, in some phase and place.
    pub(super) fn object(&self) -> &Orbit {
        &self.known.orbit
    }

    /// From this phase on, and where it is.
    pub(super) fn orbit(&self) -> Orbit {
        let Orbit { phases, shift } = self.object();
        let phases = (0..phases.len()).map(|time| self.cells(time).collect()).collect();
        Orbit { phases, shift: *shift }
    }

    fn cells(&self, later: usize) -> impl Iterator<Item = Cell> {
        self.object().at((self.phase + later) as i64).map(|cell| cell.moved(self.offset))
    }

    /// A period from this phase runs on into the orbit's next.
    fn track(&self) -> Track {
        let mut track = self.known.track.moved(self.offset);
        for (axis, shift) in track.shift.into_iter().enumerate() {
            track.corners[usize::from(shift > 0)][axis] += shift;
        }
        track
    }

    /// Neither moves.
    fn is_within(&self, gap: [i64; 2], other: &Part) -> bool {
        let places = |part: &Part| {
            list::moved(&part.known.envelope, part.offset).map(Cell::place).collect::<Vec<_>>()
        };
        let others = places(other);
        let are_near = |[x, y]: [i64; 2], &[u, v]: &[i64; 2]| {
            (x - u).abs() <= gap[0] && (y - v).abs() <= gap[1]
        };
        places(self).into_iter().any(|place| others.iter().any(|other| are_near(place, other)))
    }
}

#[derive(Default)]
pub(super) struct Prover {
    /// The orbit of each shape and its phase in that, or `None` for a shape that does not repeat.
    shapes: ShapeCache<Option<(Rc<Known>, usize)>, SHAPES>,
}

impl Prover {
    /// The cells are sorted, and of an even generation. `None` if there is no proof.
    pub(super) fn parts(
        &mut self,
        cells: &[Cell],
        context: &RunContext,
    ) -> Result<Option<Vec<Part>>> {
        let (mut clumps, gap) = (Clumps::default(), context.gap());
        clumps.part(cells, gap);
        let mut parts: Vec<(Part, Track)> = Vec::new();
        for clump in clumps.iter() {
            let mut clump = clump.to_vec();
            // Those that come near each other in some phase are one clump.
            loop {
                let Some(part) = self.part(&clump, context)? else { return Ok(None) };
                let track = part.track();
                let is_near = |(other, others_track): &(Part, Track)| {
                    track.may_meet(others_track, gap)
                        && (track.moves() || others_track.moves() || part.is_within(gap, other))
                };
                let Some(index) = parts.iter().position(is_near) else {
                    parts.push((part, track));
                    break;
                };
                let (other, others_track) = parts.swap_remove(index);
                if !track.keeps_pace_with(&others_track) {
                    return Ok(None);
                }
                clump.extend(other.cells(0));
                clump.sort_unstable();
            }
        }
        Ok(Some(parts.into_iter().map(|(part, _)| part).collect()))
    }

    fn part(&mut self, clump: &[Cell], context: &RunContext) -> Result<Option<Part>> {
        let found = match self.shapes.get(clump, context) {
            Some(found) => found,
            None => self.learn(clump, context)?,
        };
        Ok(found.map(|(known, phase)| {
            let [from, to] = [known.orbit.phases[phase][0].place(), clump[0].place()];
            Part { known, phase, offset: [to[0] - from[0], to[1] - from[1]] }
        }))
    }

    fn learn(
        &mut self,
        clump: &[Cell],
        context: &RunContext,
    ) -> Result<Option<(Rc<Known>, usize)>> {
        let Behaviour::Repeats { period, shift } = behaviour(clump, context)? else {
            return Ok(self.shapes.insert(clump, None, context));
        };
        let mut universe = context.universe(&list::to_pattern(clump)?, 0)?;
        let orbit = Orbit::record(&mut universe, period, shift, context)?;
        let (orbit, mut envelope) = (orbit.expect("it has few cells").value, Envelope::default());
        orbit.phases.iter().for_each(|phase| envelope.add(phase));
        let known =
            Rc::new(Known { track: orbit.track(), envelope: envelope.into_places(), orbit });
        for phase in (0..known.orbit.phases.len()).step_by(context.period_unit() as usize) {
            self.shapes.insert(&known.orbit.phases[phase], Some((known.clone(), phase)), context);
        }
        Ok(Some((known, 0)))
    }
}
