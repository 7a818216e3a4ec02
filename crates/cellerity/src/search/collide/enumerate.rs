//! Listing each different way in which objects can meet.
//!
//! A collision is known by its objects in the generation in which any first touch. They must be able to come
//! from afar, so none may have touched another before that.

use hashbrown::HashSet;

use super::shapes::{Contacts, Shapes, blocks_of};
use crate::analysis::orbit::RunContext;
use crate::base::{Error, Result};
use crate::cells::Placement;
use crate::cells::list::Cell;
use crate::platform::memory::Claimed;

/// The objects of each collision in turn, shortly before they meet.
pub(super) fn collisions(
    shapes: &Shapes,
    within: u64,
    context: &RunContext,
) -> Result<Claimed<Vec<Placement>>> {
    let contacts = Contacts::new(shapes, context)?;
    let mut lister = Lister { shapes, contacts, context, all: context.claim(0)?.on(Vec::new()) };
    if shapes.objects.len() == 2 {
        return lister
            .pairs(0, 1)?
            .into_iter()
            .try_for_each(|pair| lister.add(pair))
            .map(|()| lister.all);
    }
    let mut ties = HashSet::new();
    for last in (0..3).rev() {
        if !shapes.objects[last + 1..].contains(&shapes.objects[last]) {
            for pair in lister.pairs(usize::from(last == 0), if last == 2 { 1 } else { 2 })? {
                lister.add_thirds(pair, last, within as i64, &mut ties)?;
            }
        }
    }
    Ok(lister.all)
}

struct Lister<'a> {
    shapes: &'a Shapes,
    contacts: Contacts<'a>,
    context: &'a RunContext<'a>,
    all: Claimed<Vec<Placement>>,
}

impl Lister<'_> {
    /// The collisions of the objects with these indices, as they first touch.
    fn pairs(&mut self, one: usize, other: usize) -> Result<Vec<[Placement; 2]>> {
        let (shapes, mut seen, mut pairs) = (self.shapes, HashSet::new(), Vec::new());
        // Turning the other is enough.
        let first = shapes.objects[one].start;
        for fixed in first..first + shapes.period(first) {
            let can_meet = |&shape: &u32| {
                shapes.parity(shape) == shapes.parity(fixed) && !shapes.keep_pace(fixed, shape)
            };
            for shape in shapes.objects[other].clone().filter(can_meet) {
                for place in self.contacts.places_by(fixed, shape) {
                    let pair =
                        [Placement { shape: fixed, place: [0; 2] }, Placement { shape, place }];
                    if !self.contacts.have_met(pair[0], pair[1])?
                        && seen.insert(shapes.canonical(pair, self.context))
                    {
                        pairs.push(pair);
                    }
                }
                self.context.poll()?;
            }
        }
        Ok(pairs)
    }

    /// Adds each way in which the object with index `last` can first touch what a pair has become, up to `within`
    /// generations after the pair's first touch. `ties` has the collisions so far that another pair could give too.
    fn add_thirds(
        &mut self,
        pair: [Placement; 2],
        last: usize,
        within: i64,
        ties: &mut HashSet<[Placement; 3]>,
    ) -> Result<()> {
        let (shapes, context, parity) =
            (self.shapes, self.context, self.shapes.parity(pair[0].shape));
        // Three objects can touch though no two of them do, as soon as the pair are next to one cell.
        let lead = shapes.time_near(pair[0], pair[1]).next_multiple_of(2) as i64;
        let cells: Vec<Cell> =
            pair.iter().flat_map(|&it| shapes.cells(shapes.after(it, -lead))).collect();
        let mut universe = context.universe(&context.pattern_of(&cells)?.value, parity as u64)?;
        // The third objects that have touched it, each as it is when the pair first touch.
        let (mut arrived, mut forms, mut claim) =
            (HashSet::new(), HashSet::new(), context.claim(0)?);
        for time in -lead..=within {
            let too_wide = || Error::Invalid("the objects are too far apart".into());
            let blocks = blocks_of(&context.list(&universe)?.ok_or_else(too_wide)?);
            let is_in_step = |&shape: &u32| {
                shapes.parity(shape) as i64
                    == (parity as i64 + time).rem_euclid(context.period_unit() as i64)
            };
            for shape in shapes.objects[last].clone().filter(is_in_step) {
                for place in self.contacts.places(&blocks, shape) {
                    let third = shapes.after(Placement { shape, place }, -time);
                    if !arrived.insert(third) {
                        continue;
                    }
                    let all = [pair[0], pair[1], third].map(|it| shapes.after(it, time.min(0)));
                    let seen = if time <= 0 { &mut *ties } else { &mut forms };
                    if self.comes_from_afar(all, time < 0)?
                        && seen.insert(shapes.canonical(all, context))
                    {
                        self.add(all)?;
                    }
                }
                claim.resize(
                    ((arrived.capacity() + forms.capacity() + ties.capacity()) * 40) as u128,
                )?;
                context.poll()?;
            }
            context.advance(&mut universe, 1)?;
        }
        Ok(())
    }

    /// If the third `is_early`, it must not touch one of the pair alone, since those two would be the pair.
    fn comes_from_afar(
        &mut self,
        [one, other, third]: [Placement; 3],
        is_early: bool,
    ) -> Result<bool> {
        for first in [one, other] {
            if self.contacts.have_met(first, third)?
                || is_early && self.contacts.touch(first, third)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Goes back from the first touch to an even generation in which the objects are plainly apart.
    fn add<const N: usize>(&mut self, mut objects: [Placement; N]) -> Result<()> {
        const GAP: i32 = 3;
        let shapes = self.shapes;
        let are_near = |one: Placement, other: Placement| {
            !shapes.are_apart(one, other, GAP) && !shapes.keep_pace(one.shape, other.shape)
        };
        while shapes.parity(objects[0].shape) == 1
            || (1..N).any(|one| (0..one).any(|other| are_near(objects[one], objects[other])))
        {
            objects = objects.map(|object| shapes.after(object, -1));
        }
        // The list grows by doubling, and each has a result.
        self.all.claim.grow(2 * size_of_val(&objects) as u128 + 4)?;
        self.all.extend(objects);
        Ok(())
    }
}
