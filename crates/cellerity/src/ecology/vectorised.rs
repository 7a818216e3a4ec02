//! The meetings of [`Process::meet`], with the same draws and in the same order, but no branches.
//!
//! Which sites meet, and what they would do in any states, is worked out for a [`Group`] at once.
//! What is left for each meeting is two loads, a look-up and two stores. The processor overlaps many
//! of those, and the vector work for the next group too, so their accesses to memory bound the speed.

use super::group::{FEW_SITES, Geometry, Group, SiteIndex};
use super::process::Process;
use super::random::{EARLY_BITS, GROUP, Generators, LATE_BITS, Random, Row};
use crate::simd::{Cpu, Job, Shorts, Vector};

/// The states that there is room for. An address can be scaled by 8 for nothing.
const STATES: usize = 16;
const USUAL_STATES: usize = 8;

/// The cuts that a usual model has at most: all species have the same rates.
const USUAL_CUTS: usize = 2;

/// The two new states, by the two old ones and by *class*: a range of fractions that have the same
/// outcomes. It has room for any index that the types allow, so none is checked.
type Outcomes = [u16; (1 << 16) + (STATES + 1) * 256];

#[derive(Clone)]
pub(super) struct Vectorised {
    cpu: Cpu,
    /// Whether it has the loop that is made for few species, like rates, and a torus with four neighbours.
    is_usual: bool,
    /// The fractions at which one class ends and the next begins.
    cuts: Vec<u64>,
    /// The bits of each cut that a choice can be compared with.
    early_cuts: Vec<Row>,
    outcomes: Box<Outcomes>,
}

const fn room_for_states(is_usual: bool) -> usize {
    if is_usual { USUAL_STATES } else { STATES }
}

impl Vectorised {
    /// `None` if there are too many species.
    pub(super) fn new(process: &Process, cpu: Cpu) -> Option<Self> {
        let (model, states) = (&process.model, process.model.species() + 1);
        let cuts = (states <= STATES).then(|| process.cuts()).filter(|cuts| cuts.len() < 256)?;
        let is_usual = states <= USUAL_STATES
            && cuts.len() <= USUAL_CUTS
            && model.is_periodic
            && model.neighbours == 4;
        let (room, mut outcomes) = (room_for_states(is_usual), bytemuck::zeroed_box::<Outcomes>());
        for (class, &fraction) in [0].iter().chain(&cuts).enumerate() {
            for (first, second) in (0..states * states).map(|pair| (pair / states, pair % states)) {
                outcomes[(class * room + first) * room + second] =
                    u16::from_le_bytes(process.outcome(fraction, [first as u8, second as u8]));
            }
        }
        let mut early_cuts: Vec<_> =
            cuts.iter().map(|cut| [(cut >> LATE_BITS) as u16; GROUP]).collect();
        early_cuts.resize(cuts.len().max(USUAL_CUTS), [1 << EARLY_BITS; GROUP]);
        Some(Vectorised { cpu, is_usual, cuts, early_cuts, outcomes })
    }

    /// `states` has at least [`FEW_SITES`] bytes.
    pub(super) fn run(
        &self,
        process: &Process,
        states: &mut [u8],
        random: &mut Random,
        meetings: u64,
    ) {
        let mut left = meetings;
        while left > 0 {
            if left >= GROUP as u64 && random.is_between_groups() {
                let groups = Groups { vectorised: self, process, states, random, left };
                left = match (process.sites() <= FEW_SITES, self.is_usual) {
                    (true, true) => self.cpu.run(Loop::<u16, true>::new(groups)),
                    (true, false) => self.cpu.run(Loop::<u16, false>::new(groups)),
                    (false, true) => self.cpu.run(Loop::<u32, true>::new(groups)),
                    (false, false) => self.cpu.run(Loop::<u32, false>::new(groups)),
                };
            } else {
                process.meet(states, random);
                left -= 1;
            }
        }
    }

    /// Where each class starts in the table, by the early bits of the fractions; and whether those
    /// tell, as they nearly always do.
    #[inline(always)]
    fn classes<S: Shorts>(choices: S, early_cuts: &[Row], room: usize) -> (Row, bool) {
        let early = choices.and(S::splat((1 << EARLY_BITS) - 1));
        let (mut classes, mut is_tied) = (S::splat(0), S::splat(0));
        for &cut in early_cuts {
            classes = classes.sub(early.exceeds(S::new(cut)));
            is_tied = is_tied.or(early.equals(S::new(cut)));
        }
        let starts = classes.low_product(S::splat((room * room) as u16)).numbers();
        (starts, is_tied.is_clear())
    }

    /// Where each class starts in the table, from whole fractions. It is for when the early bits are tied.
    #[cold]
    fn exact_classes(&self, choices: Row, random: &Random, first_draw: u64) -> Row {
        std::array::from_fn(|draw| {
            let fraction = random.fraction(first_draw + draw as u64, choices[draw]);
            let class = self.cuts.partition_point(|&cut| cut <= fraction);
            (class * room_for_states(self.is_usual).pow(2)) as u16
        })
    }
}

struct Groups<'a> {
    vectorised: &'a Vectorised,
    process: &'a Process,
    states: &'a mut [u8],
    random: &'a mut Random,
    left: u64,
}

/// Uses whole groups of draws, and returns the meetings that are then left.
struct Loop<'a, N, const IS_USUAL: bool> {
    groups: Groups<'a>,
    /// One group is worked out while the other is applied. At first both do nothing.
    queue: [Group<N>; 2],
}

impl<'a, N: SiteIndex, const IS_USUAL: bool> Loop<'a, N, IS_USUAL> {
    fn new(groups: Groups<'a>) -> Self {
        Loop { groups, queue: Default::default() }
    }

    #[inline(always)]
    fn apply(group: &Group<N>, outcomes: &Outcomes, states: &mut [u8]) {
        for meeting in 0..GROUP {
            let (first, second) = (group.first[meeting].index(), group.second[meeting].index());
            let pair = usize::from(states[first]) * room_for_states(IS_USUAL)
                + usize::from(states[second]);
            let outcome = outcomes[usize::from(group.classes[meeting]) + pair];
            [states[first], states[second]] = outcome.to_le_bytes();
        }
    }
}

impl<N: SiteIndex, const IS_USUAL: bool> Job for Loop<'_, N, IS_USUAL> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(self) -> u64 {
        let Loop { groups: Groups { vectorised, process, states, random, mut left }, mut queue } =
            self;
        let (states, outcomes) = (N::reach(states), &*vectorised.outcomes);
        let (mut generators, mut drawn) =
            (Generators::<V::Shorts>::from_rows(random.generators), random.drawn);
        let geometry = Geometry::new(process);
        let usual_cuts = [vectorised.early_cuts[0], vectorised.early_cuts[1]];
        let early_cuts = if IS_USUAL { &usual_cuts } else { &vectorised.early_cuts[..] };
        let [mut next, mut ready] = queue.each_mut();
        while left >= GROUP as u64 {
            let rows = [generators.next_row(), generators.next_row(), generators.next_row()];
            left -= u64::from(geometry.find_pairs::<N, IS_USUAL>(rows, next));
            let is_sure;
            (next.classes, is_sure) =
                Vectorised::classes(rows[2], early_cuts, room_for_states(IS_USUAL));
            if !is_sure {
                next.classes = vectorised.exact_classes(rows[2].numbers(), random, drawn);
            }
            drawn += GROUP as u64;
            Self::apply(ready, outcomes, states);
            (next, ready) = (ready, next);
        }
        Self::apply(ready, outcomes, states);
        (random.generators, random.drawn) = (generators.into_rows(), drawn);
        left
    }
}
