//! Following one pattern under one rule, on a board.
//!
//! A cycle of the whole pattern is found by Brent's method, and one that closes too late for that by running
//! the pattern again. Spaceships that leave something behind are found by `clumps`.

use std::rc::Rc;

use super::board::{self, Board, Shape};
use super::explosion::ExplosionDetector;
use super::kernel::Table;
use super::outcome::{Outcome, Verdict};
use super::plan::Plan;
use crate::analysis::ash::Ash;
use crate::analysis::settle::WIDE_STRIDE;
use crate::base::{Error, Result};
use crate::cells::list;
use crate::platform::memory::Ledger;
use crate::rule::Isotropic;
use crate::simd::Cpu;

/// Before the last generation, a pattern is split into clumps at this one and at each double of it.
const FIRST_SPLIT: u64 = 8 * WIDE_STRIDE;

/// One thread's boards, which serve for run after run.
pub(super) struct Runner<'a> {
    plan: &'a Plan,
    pub(super) ledger: Rc<Ledger>,
    pub(super) stepper: Stepper<'a>,
    board: Board,
    pub(super) spare: Board,
    earlier: Shape,
}

/// The rule of the present run, and the wish to drop it.
pub(super) struct Stepper<'a> {
    table: Table,
    is_stopped: &'a dyn Fn() -> bool,
}

impl Stepper<'_> {
    pub(super) fn advance(&self, board: &mut Board, generations: u64) -> Result<()> {
        (0..generations).try_for_each(|_| match (self.is_stopped)() {
            true => Err(Error::Cancelled),
            false => board.step(&self.table),
        })
    }
}

impl<'a> Runner<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        cpu: Cpu,
        memory: Option<u64>,
        is_stopped: &'a dyn Fn() -> bool,
    ) -> Result<Self> {
        let ledger = Ledger::new(memory);
        Ok(Runner {
            plan,
            stepper: Stepper { table: Table::of(Isotropic(0)), is_stopped },
            board: Board::new(cpu, &ledger)?,
            spare: Board::new(cpu, &ledger)?,
            earlier: Shape::default(),
            ledger,
        })
    }

    /// `None` if the pattern becomes too sparse for a board.
    pub(super) fn run(&mut self, start: &Shape, rule: Isotropic) -> Result<Option<Verdict>> {
        let (last, mut explosion) =
            (self.plan.generations, ExplosionDetector::new(rule, self.plan));
        let may_repeat = !explosion.is_certain;
        self.stepper.table = Table::of(rule);
        self.board.load(start)?;
        let (mut generation, mut saved_at, mut widest) = (0u64, 0, 0);
        let (mut next_look, mut cells_at_look) = (FIRST_SPLIT / 2, 0);
        loop {
            if generation == last {
                return self.finish(start, explosion, widest).map(Some);
            } else if generation.is_multiple_of(WIDE_STRIDE) {
                let population = self.board.population();
                if let Some(verdict) = explosion.count(generation, population) {
                    return Ok(Some(verdict));
                } else if may_repeat && generation == next_look {
                    // A split costs far more than a step, so it waits for growth to slow, and for a run
                    // that is not about to end.
                    let is_due = population < 2 * cells_at_look && 2 * generation <= last;
                    if is_due && let Some(verdict) = self.split(start, generation)? {
                        return Ok(Some(verdict));
                    }
                    (next_look, cells_at_look) = (2 * generation, population);
                }
                if board::is_sparse(self.board.size(), population) {
                    return Ok(None);
                }
            }
            if may_repeat && (generation == 0 || generation.is_power_of_two()) {
                self.board.save(&mut self.earlier);
                saved_at = generation;
            }
            widest = widest.max(self.span());
            self.stepper.advance(&mut self.board, 1)?;
            generation += 1;
            if self.board.is_empty() {
                return Ok(Some(Verdict::new(Outcome::Dies, generation, Some(0))));
            } else if may_repeat && let Some(shift) = self.board.shift_from(&self.earlier) {
                return self.cycle(start, generation, generation - saved_at, shift).map(Some);
            }
        }
    }

    fn span(&self) -> usize {
        self.board.size().iter().sum()
    }

    /// The board is in the last generation. `widest` is the greatest span of those before.
    fn finish(
        &mut self,
        start: &Shape,
        mut explosion: ExplosionDetector,
        widest: usize,
    ) -> Result<Verdict> {
        let (last, population) = (self.plan.generations, self.board.population());
        if self.span() <= widest {
            self.board.save(&mut self.earlier);
            self.spare.load(start)?;
            let mut latest = None;
            for generation in 0..last {
                let back = self.spare.shift_from(&self.earlier);
                latest = back.map(|[x, y]| (last - generation, [-x, -y])).or(latest);
                self.stepper.advance(&mut self.spare, 1)?;
            }
            if let Some((period, shift)) = latest {
                return self.cycle(start, last, period, shift);
            }
        }
        match explosion.count(last, population) {
            Some(verdict) => Ok(verdict),
            None => Ok(self.split(start, last)?.unwrap_or(Verdict::new(
                Outcome::Unknown,
                last,
                Some(population),
            ))),
        }
    }

    /// The board is in `generation`, and in a cycle. This finds where that begins.
    fn cycle(
        &mut self,
        start: &Shape,
        generation: u64,
        period: u64,
        shift: [i64; 2],
    ) -> Result<Verdict> {
        let Runner { stepper, board, spare: ahead, earlier, .. } = self;
        stepper.advance(board, (self.plan.generations - generation) % period)?;
        let (population, mut first) = (board.population(), 0);
        board.load(start)?;
        ahead.load(start)?;
        stepper.advance(ahead, period)?;
        loop {
            if board.size() == ahead.size() {
                board.save(earlier);
                if ahead.shift_from(earlier).is_some() {
                    return Ok(Verdict::of_cycle(first, period, shift, population));
                }
            }
            stepper.advance(board, 1)?;
            stepper.advance(ahead, 1)?;
            first += 1;
        }
    }

    /// Tries to prove that the board, which is in `generation`, has only ash.
    fn split(&mut self, start: &Shape, generation: u64) -> Result<Option<Verdict>> {
        /// Clumps are listed and sorted, which more cells than this are not worth.
        const MOST_CELLS: u64 = 1 << 16;
        let population = self.board.population();
        if population > MOST_CELLS || generation > list::REACH {
            return Ok(None);
        }
        // The cells, the clumps, their sets and their copies as they are joined.
        let _claim = self.ledger.claim(8 * list::bytes_for(population as usize))?;
        let Some(parts) = self.orbits(&self.board.cells(), generation)? else { return Ok(None) };
        let ash = Ash { generation, parts };
        self.spare.load(start)?;
        let mut lifespan = 0;
        while lifespan < generation && !is_all_of(&ash, &self.spare, lifespan) {
            self.stepper.advance(&mut self.spare, 1)?;
            lifespan += 1;
        }
        Ok(Some(Verdict::of_ash(&ash, lifespan, self.plan.generations)))
    }
}

/// Whether the parts of the ash, in that generation, are the cells of the board.
fn is_all_of(ash: &Ash, board: &Board, generation: u64) -> bool {
    board.population() == ash.population_at(generation) && ash.cells_at(generation) == board.cells()
}
