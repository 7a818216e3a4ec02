//! Parting a periodic clump into objects, as Catagolue does.
//!
//! An *island* is cells that touch, in one phase or from one phase to the next. A set of islands is
//! an object of its own if it does the same without the rest. That can fail only at a *contact*: a
//! place that has cells of more than one island round it.

use super::orbit::{Orbit, RunContext};
use crate::base::Result;
use crate::cells::list::{self, Cell, Sets};
use crate::platform::memory::Claimed;
use crate::rule::Meaning;

/// After this many tests of a contact, what is left stays in one piece.
const MOST_TESTS: u64 = 1 << 22;

/// A contact of more islands than this is taken to matter, without trying each set of them.
const MOST_TRIED: usize = 6;

/// Splits an orbit into two or more parts that do the same by themselves, or returns none. The parts may come
/// apart further.
pub(super) fn split(orbit: &Orbit, context: &RunContext) -> Result<Claimed<Vec<Orbit>>> {
    let mut clump = Clump::new(orbit, context)?;
    while clump.join_dependent_pairs() {
        context.poll()?;
    }
    let groups = match clump.islands {
        ..=1 => None,
        _ => clump.each_alone().or_else(|| clump.unconnected()).or_else(|| clump.fewest_colours()),
    };
    let Some((count, group_of)) = groups else { return Ok(context.claim(0)?.on(Vec::new())) };
    let lists = count as u128 * (u128::from(orbit.period()) + 1);
    let claim = context.claim(2 * orbit.bytes() + lists * list::bytes_for(0))?;
    let mut parts = vec![vec![Vec::new(); orbit.phases.len()]; count];
    let mut island_of = clump.island_of.iter();
    for (time, phase) in orbit.phases.iter().enumerate() {
        for (&cell, &island) in phase.iter().zip(&mut island_of) {
            parts[group_of[island as usize] as usize][time].push(cell);
        }
    }
    let orbit_of = |phases| Orbit { phases, shift: orbit.shift }.shortened(context);
    Ok(claim.on(parts.into_iter().map(orbit_of).collect()))
}

/// How many groups there are, and which each island is in.
type Groups = (usize, Vec<u32>);

struct Clump<'a> {
    /// What the rule does in even generations, and in odd ones.
    meanings: [Meaning<'a>; 2],
    islands: usize,
    /// The island of each cell, for each phase in turn.
    island_of: Vec<u32>,
    contacts: Vec<Contact>,
}

struct Contact {
    place: [i64; 2],
    parity: usize,
    /// The cells round it that are not in state 0, in order, with their islands.
    cells: Vec<(Cell, u32)>,
    /// The same for the place itself, a generation later.
    successor: Option<(Cell, u32)>,
}

impl Contact {
    fn islands(&self) -> Vec<u32> {
        let mut islands: Vec<_> = self.cells.iter().map(|cell| cell.1).collect();
        islands.sort_unstable();
        islands.dedup();
        islands
    }
}

impl<'a> Clump<'a> {
    fn new(orbit: &Orbit, context: &RunContext<'a>) -> Result<Claimed<Self>> {
        /// While two phases are joined, each cell is held twice with its number.
        const BYTES_A_CELL: u128 = 2 * (16 + 16);
        let period = orbit.phases.len();
        let most_cells = orbit.phases.iter().map(Vec::len).max().unwrap_or(0) as u128;
        let mut claim = context.claim(orbit.bytes() / 2 + most_cells * BYTES_A_CELL)?;
        let mut firsts = vec![0];
        orbit.phases.iter().for_each(|phase| firsts.push(firsts[firsts.len() - 1] + phase.len()));
        // The cells of a phase and of the next, with their numbers.
        let numbered = |time: usize| orbit.at(time as i64).zip(firsts[time % period]..);

        let mut sets = Sets::new(firsts[period]);
        for time in 0..period {
            let mut both: Vec<_> = numbered(time).chain(numbered(time + 1)).collect();
            both.sort();
            let (cells, numbers): (Vec<_>, Vec<_>) = both.into_iter().unzip();
            list::link(&cells, context.reach(), |one, other| {
                if context.touch(cells[one].place(), cells[other].place()) {
                    sets.join(numbers[one], numbers[other]);
                }
            });
            context.poll()?;
        }
        let (islands, island_of) = sets.into_labels();

        let meanings = [0, 1].map(|parity| Meaning::new(context.family, parity));
        let mut clump = Clump { meanings, islands, island_of, contacts: Vec::new() };
        for time in (0..period).filter(|_| islands > 1) {
            let [now, next] = [time, time + 1].map(|time| {
                let with_island = |(cell, number): (_, usize)| (cell, clump.island_of[number]);
                numbered(time).map(with_island).collect::<Vec<_>>()
            });
            let places =
                context.reach().map(|reach| 2 * reach as u128 + 1).iter().product::<u128>();
            let _claim =
                context.claim(now.len() as u128 * places * size_of::<Influence>() as u128)?;
            for contact in contacts(&influences(&now, context.reach()), &next, time % 2) {
                if clump.matters(&contact) {
                    let bytes = 2 * size_of::<Contact>() + size_of_val(&contact.cells[..]);
                    claim.grow(bytes as u128)?;
                    clump.contacts.push(contact);
                }
                context.poll()?;
            }
            context.poll()?;
        }
        Ok(claim.on(clump))
    }

    /// Whether the islands that are `present` do at this contact what they do in the whole.
    fn is_faithful(&self, contact: &Contact, present: impl Fn(u32) -> bool) -> bool {
        let [x, y] = contact.place;
        let state = |found: Option<(Cell, u32)>| {
            found.filter(|&(_, island)| present(island)).map_or(0, |(cell, _)| cell.state())
        };
        let at = |right: i32, down: i32| {
            Some(state(cell_at(&contact.cells, [x + i64::from(right), y + i64::from(down)])))
        };
        let next = self.meanings[contact.parity].next_state(at, [x % 2 != 0, y % 2 != 0]);
        next == state(contact.successor)
    }

    fn matters(&self, contact: &Contact) -> bool {
        let islands = contact.islands();
        let has =
            |set: u32, island| islands.binary_search(&island).is_ok_and(|at| set >> at & 1 == 1);
        islands.len() > MOST_TRIED
            || !(1..1 << islands.len())
                .all(|set| self.is_faithful(contact, |island| has(set, island)))
    }

    fn stand_alone(&self, contact: &Contact) -> bool {
        contact.islands().into_iter().all(|one| self.is_faithful(contact, |island| island == one))
    }

    /// Makes one island of two where only the other keeps one right. Returns whether there were any.
    fn join_dependent_pairs(&mut self) -> bool {
        let mut sets = Sets::new(self.islands);
        for contact in &self.contacts {
            if let [one, other] = contact.islands()[..]
                && !self.stand_alone(contact)
            {
                sets.join(one as usize, other as usize);
            }
        }
        let (count, joined) = sets.into_labels();
        let in_contacts = self.contacts.iter_mut().flat_map(|contact| {
            contact.cells.iter_mut().chain(&mut contact.successor).map(|cell| &mut cell.1)
        });
        for island in in_contacts.chain(&mut self.island_of) {
            *island = joined[*island as usize];
        }
        self.contacts.retain(|contact| contact.islands().len() > 1);
        std::mem::replace(&mut self.islands, count) > count
    }

    fn each_alone(&self) -> Option<Groups> {
        let all_can = self.contacts.iter().all(|contact| self.stand_alone(contact));
        all_can.then(|| Sets::new(self.islands).into_labels())
    }

    fn unconnected(&self) -> Option<Groups> {
        let mut sets = Sets::new(self.islands);
        for pair in self.contacts.iter().flat_map(|contact| contact.cells.windows(2)) {
            sets.join(pair[0].1 as usize, pair[1].1 as usize);
        }
        Some(sets.into_labels()).filter(|groups| groups.0 > 1)
    }

    /// The fewest groups that stand alone. Some objects come apart into three or four, but not into two.
    fn fewest_colours(&self) -> Option<Groups> {
        let mut decided_by = vec![Vec::new(); self.islands];
        for contact in &self.contacts {
            decided_by[*contact.islands().last()? as usize].push(contact);
        }
        let mut tests = MOST_TESTS;
        (2..self.islands).find_map(|count| self.colouring(count as u32, &decided_by, &mut tests))
    }

    /// Backtracks through the islands. A colour is used only after those below it have been.
    fn colouring(
        &self,
        count: u32,
        decided_by: &[Vec<&Contact>],
        tests: &mut u64,
    ) -> Option<Groups> {
        let (mut colours, mut highest) = (vec![0], vec![0]);
        loop {
            let island = colours.len() - 1;
            *tests = tests.checked_sub(1 + decided_by[island].len() as u64)?;
            let fits = decided_by[island].iter().all(|contact| {
                contact.islands().into_iter().all(|one| {
                    let colour = colours[one as usize];
                    self.is_faithful(contact, |other| colours[other as usize] == colour)
                })
            });
            let used = highest[island].max(colours[island]);
            if fits && colours.len() < self.islands {
                colours.push(0);
                highest.push(used);
                continue;
            } else if fits && used + 1 == count {
                return Some((count as usize, colours));
            }
            while *colours.last()? == (highest.last()? + 1).min(count - 1) {
                colours.pop();
                highest.pop();
            }
            *colours.last_mut()? += 1;
            if colours.len() == 1 {
                return None;
            }
        }
    }
}

/// A place, and a cell within its reach, with that cell's island.
type Influence = (Cell, Cell, u32);

/// For each of `cells`, which come with their islands, every place within its reach. They are sorted by
/// place.
fn influences(cells: &[(Cell, u32)], [across, down]: [i64; 2]) -> Vec<Influence> {
    let mut seen_from =
        Vec::with_capacity(cells.len() * ((2 * across + 1) * (2 * down + 1)) as usize);
    for &(cell, island) in cells {
        for offset in (-across..=across).flat_map(|x| (-down..=down).map(move |y| [x, y])) {
            seen_from.push((cell.moved(offset).with_state(0), cell, island));
        }
    }
    seen_from.sort_unstable();
    seen_from
}

/// `next` is the sorted cells of the next generation, with their islands.
fn contacts(
    influences: &[Influence],
    next: &[(Cell, u32)],
    parity: usize,
) -> impl Iterator<Item = Contact> {
    let places = influences.chunk_by(|one, other| one.0 == other.0);
    let shared = places.filter(|seen| seen.iter().any(|cell| cell.2 != seen[0].2));
    shared.map(move |seen| Contact {
        place: seen[0].0.place(),
        parity,
        cells: seen.iter().map(|&(_, cell, island)| (cell, island)).collect(),
        successor: cell_at(next, seen[0].0.place()),
    })
}

fn cell_at(sorted: &[(Cell, u32)], place: [i64; 2]) -> Option<(Cell, u32)> {
    let found = sorted.binary_search_by_key(&Cell::new(place, 0), |cell| cell.0.with_state(0));
    found.ok().map(|at| sorted[at])
}
