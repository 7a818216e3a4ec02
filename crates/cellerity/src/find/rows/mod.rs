//! Spaceships and oscillators, built row by row.
//!
//! The rows of all phases are put in one order, in which each row has three earlier ones that restrict it: the two
//! above it, and what the middle one of those three becomes. That is David Eppstein's order, from "Searching for
//! Spaceships". `strip` has it for any speed, and `table` lists the rows that fit, from a few columns at a time.
//!
//! `look_ahead` keeps, for each row that is still to be chosen, only the candidates that have three generations of
//! predecessors, and that go with a candidate of the generation before. `search` walks the tree of choices, `paths`
//! stores what it leaves for later, and `merge` drops the paths that have come to the same rows as another.

mod look_ahead;
mod merge;
mod paths;
mod search;
mod strip;
mod table;

use self::merge::Merge;
use self::search::Search;
use self::strip::Strip;
use self::table::Tables;
use super::method::{Merger, Method, Runner};
use super::{Query, Symmetry};
use crate::analysis::orbit::Turn;
use crate::base::{Result, ensure};

/// A bit for each column of a strip, from its edge or its mirror outwards.
type Row = u32;

/// Four parts of a [`table`]. An empty row then has some 40,000 rows that can follow it.
const MOST_COLUMNS: usize = 18;
const LONGEST_PERIOD: usize = 100;

/// A wider box has too many first rows to try, and only the solver has a chance.
const MOST_COLUMNS_OF_A_BOX: usize = 12;

pub(super) fn check(query: &Query) -> Result<()> {
    ensure!(
        query.rule.states() == 2 && query.rule.family()?.has_plain_blocks(),
        "ships of any length need a rule with two states and a range of 1, on squares or hexagons; give a box"
    );
    let symmetry = query.symmetry;
    ensure!(
        symmetry == Symmetry::None || query.mirror().is_some(),
        "a ship of any length has the symmetry none, odd, even or gutter; {symmetry} needs a box"
    );
    let motion = query.motion().expect("it comes back");
    ensure!(
        query.size().is_some() || motion.shift.contains(&0),
        "diagonal and oblique ships need a box, in place of a width"
    );
    ensure!(motion.period <= LONGEST_PERIOD, "the period can be at most {LONGEST_PERIOD}");
    ensure!(
        Strip::new(query, &[]).width <= MOST_COLUMNS,
        "the width can be at most {MOST_COLUMNS}"
    );
    Ok(())
}

/// Whether this is the way to search a box.
pub(super) fn suits(query: &Query) -> bool {
    check(query).is_ok() && Strip::new(query, &[]).width <= MOST_COLUMNS_OF_A_BOX
}

pub(super) fn method(query: &Query, turns: &[Turn]) -> Result<Box<dyn Method>> {
    let strip = Strip::new(query, turns);
    Ok(match table::parts(strip.width) {
        1 => Box::new(Rows::<1>::new(query, strip)?),
        2 => Box::new(Rows::<2>::new(query, strip)?),
        3 => Box::new(Rows::<3>::new(query, strip)?),
        _ => Box::new(Rows::<4>::new(query, strip)?),
    })
}

struct Rows<const PARTS: usize> {
    strip: Strip,
    tables: Tables<PARTS>,
}

impl<const PARTS: usize> Rows<PARTS> {
    fn new(query: &Query, strip: Strip) -> Result<Self> {
        Ok(Rows { tables: Tables::new(query.rule.family()?, &strip), strip })
    }
}

impl<const PARTS: usize> Method for Rows<PARTS> {
    fn runner(&self) -> Runner<'_> {
        let mut search = Search::new(&self.strip, &self.tables);
        Box::new(move |task, job| search.run(task, job))
    }

    fn bytes(&self, _: Option<u64>) -> [u128; 2] {
        [self.tables.bytes(), 1 << 20]
    }

    fn longest_run(&self) -> u64 {
        8
    }

    fn merger(&self, room: u128) -> Option<Merger<'_>> {
        let mut merge = Merge::new(&self.strip, room);
        Some(Box::new(move |task| merge.without_repeats(task)))
    }
}
