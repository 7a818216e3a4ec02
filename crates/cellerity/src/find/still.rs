//! Still lifes of so many cells, grown from their first cell in reading order.
//!
//! A cell that would change, if all unknown cells were dead, needs more live neighbours, so those are decided first.
//! When there is no such cell, the pattern is still, and the next choice is any cell that shares a neighbour with it.
//! That gives each connected still pattern once, and the verifier keeps the strict ones.

use std::ops::ControlFlow;

use super::method::{Job, Method, Runner};
use super::tasks::Task;
use super::{Goal, Query, Symmetry};
use crate::base::{Result, bits, ensure};
use crate::cells::list::{self, Cell};
use crate::rule::Meaning;
use crate::rule::family::local::{Block, CENTRE};

/// Far more than can all be listed.
const MOST_CELLS: u32 = 100;

const STEPS_A_TASK: u64 = 1 << 16;

/// What is known of a cell. A block's *code* has these as its digits in base 3.
#[derive(Clone, Copy, PartialEq)]
enum Known {
    Nothing = 0,
    Dead = 1,
    Live = 2,
}

const DIGITS: [u16; 9] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561];
const CODES: usize = 19683;

/// What follows from the known cells of a block, if its middle is to stay as it is.
#[derive(Clone, Copy, Default)]
struct Inference {
    is_possible: bool,
    dead: Block,
    live: Block,
    /// The fewest more live cells that it takes.
    needs: u8,
    /// Higher where there are fewer ways to meet that need, and 0 where there is none.
    urgency: u8,
    /// An unknown place that would help.
    place: u8,
}

struct Growth {
    cells: usize,
    size: Option<[i64; 2]>,
    inferences: Vec<Inference>,
}

pub(super) fn check(query: &Query) -> Result<()> {
    ensure!(
        matches!(query.goal, Goal::StillLife { cells: Some(..=MOST_CELLS), .. }),
        "a still life of over {MOST_CELLS} cells needs a box"
    );
    ensure!(query.symmetry == Symmetry::None, "a still life with a symmetry needs a box");
    ensure!(
        query.rule.family()?.has_plain_blocks(),
        "a still life needs a box, unless its rule has a range of 1, and two states or those of Generations"
    );
    Ok(())
}

pub(super) fn method(query: &Query) -> Result<Box<dyn Method>> {
    let Goal::StillLife { cells: Some(cells), .. } = query.goal else {
        unreachable!("it has been checked")
    };
    let meaning = Meaning::new(query.rule.family()?, 0);
    let stays = |block: &Block| {
        let at = |x: i32, y: i32| Some((block >> (3 * y + x + 4) & 1) as u8);
        meaning.next_state(at, [false; 2]) == u8::from(block & CENTRE != 0)
    };
    let mut inferences = vec![Inference::default(); CODES];
    let mut ways = vec![0u16; CODES];
    for (block, known) in (0..512).filter(stays).flat_map(|it| (0..512).map(move |k| (it, k))) {
        let digit = |place: usize| DIGITS[place] * (1 + (block >> place & 1));
        let code = usize::from(bits::ones(known.into()).map(digit).sum::<u16>());
        let (added, inference) = (block & !known, &mut inferences[code]);
        let (needs, place) = (added.count_ones() as u8, added.trailing_zeros() as u8);
        if !inference.is_possible {
            let open = 511 & !known;
            *inference =
                Inference { is_possible: true, dead: open, live: open, needs, urgency: 0, place };
        } else if needs < inference.needs {
            (inference.needs, inference.place) = (needs, place);
        }
        (inference.dead, inference.live) = (inference.dead & !block, inference.live & block);
        ways[code] += 1;
        inference.urgency = if inference.needs == 0 { 0 } else { 255 - ways[code].min(254) as u8 };
    }
    Ok(Box::new(Growth { cells: cells as usize, size: query.size(), inferences }))
}

impl Method for Growth {
    fn runner(&self) -> Runner<'_> {
        let mut board = Board::new(self);
        Box::new(move |task, job| board.search(&task.data, &mut Vec::new(), job).map(drop))
    }

    fn bytes(&self, _: Option<u64>) -> [u128; 2] {
        [size_of_val(&self.inferences[..]) as u128, 1 << 20]
    }

    fn longest_run(&self) -> u64 {
        4
    }
}

struct Board<'a> {
    growth: &'a Growth,
    width: usize,
    /// How far each place of a block is from its top left.
    offsets: [usize; 9],
    known: Vec<Known>,
    /// The code of the block round each cell.
    codes: Vec<u16>,
    live: Vec<usize>,
    /// The cells that have been decided, in order.
    trail: Vec<usize>,
    is_possible: bool,
}

impl<'a> Board<'a> {
    fn new(growth: &'a Growth) -> Self {
        /// Nothing is looked up this near the edge.
        const RIM: usize = 3;
        let reach = 2 * growth.cells as i64;
        let [across, down] = growth.size.unwrap_or([reach; 2]).map(|side| side.min(reach) as usize);
        let (width, height) = (2 * (across + RIM) - 1, down + 2 * RIM);
        let mut board = Board {
            growth,
            width,
            offsets: std::array::from_fn(|place| place / 3 * width + place % 3),
            known: vec![Known::Dead; width * height],
            codes: vec![DIGITS.iter().sum(); width * height],
            live: Vec::new(),
            trail: Vec::new(),
            is_possible: false,
        };
        let first = RIM * width + width / 2;
        let is_inside = |cell: &usize| (RIM..width - RIM).contains(&(cell % width));
        (first..(RIM + down) * width).filter(is_inside).for_each(|cell| board.forget(cell));
        board.is_possible = board.decide(first, Known::Live);
        board
    }

    /// The cells of the block round `cell`, in reading order.
    fn block(&self, cell: usize) -> [usize; 9] {
        self.offsets.map(|offset| cell + offset - self.width - 1)
    }

    fn set(&mut self, cell: usize, known: Known) {
        self.known[cell] = known;
        self.trail.push(cell);
        self.live.extend((known == Known::Live).then_some(cell));
        for (middle, digit) in self.block(cell).into_iter().zip(DIGITS.iter().rev()) {
            self.codes[middle] += digit * known as u16;
        }
    }

    fn forget(&mut self, cell: usize) {
        let known = std::mem::replace(&mut self.known[cell], Known::Nothing);
        self.live.truncate(self.live.len() - usize::from(known == Known::Live));
        for (middle, digit) in self.block(cell).into_iter().zip(DIGITS.iter().rev()) {
            self.codes[middle] -= digit * known as u16;
        }
    }

    fn inference(&self, middle: usize) -> Inference {
        self.growth.inferences[usize::from(self.codes[middle])]
    }

    /// Sets a cell and all that follows from it. Returns whether the pattern can still be completed.
    fn decide(&mut self, cell: usize, known: Known) -> bool {
        let mut next = self.trail.len();
        self.set(cell, known);
        while let Some(&cell) = self.trail.get(next) {
            for middle in self.block(cell) {
                let Inference { is_possible, dead, live, needs, .. } = self.inference(middle);
                if !is_possible || self.live.len() + usize::from(needs) > self.growth.cells {
                    return false;
                }
                for place in bits::ones((dead | live).into()) {
                    let known = if live >> place & 1 == 1 { Known::Live } else { Known::Dead };
                    self.set(self.block(middle)[place], known);
                }
            }
            next += 1;
        }
        true
    }

    /// The cell that is most needed, if any is. It is an error if more are needed than are left.
    fn needed_cell(&self) -> std::result::Result<Option<usize>, ()> {
        let (mut most_urgent, mut choice) = (0, None);
        for middle in self.live.iter().flat_map(|&cell| self.block(cell)) {
            let Inference { needs, urgency, place, .. } = self.inference(middle);
            if self.live.len() + usize::from(needs) > self.growth.cells {
                return Err(());
            } else if urgency > most_urgent {
                (most_urgent, choice) = (urgency, Some(self.block(middle)[usize::from(place)]));
            }
        }
        Ok(choice)
    }

    fn nearby_cell(&self) -> Option<usize> {
        let near = self.live.iter().flat_map(|&cell| self.block(cell));
        near.flat_map(|middle| self.block(middle)).find(|&cell| self.known[cell] == Known::Nothing)
    }

    /// `given` are the first choices of the task, and `made` those so far: 1 for a live cell and 0 for a dead one.
    fn search(
        &mut self,
        given: &[u32],
        made: &mut Vec<u32>,
        job: &mut Job,
    ) -> Result<ControlFlow<()>> {
        let cell = match self.needed_cell() {
            _ if !self.is_possible => None,
            Ok(None) if self.live.len() == self.growth.cells => return self.offer(job),
            Ok(needed) => needed.or_else(|| self.nearby_cell()),
            Err(()) => None,
        };
        let Some(cell) = cell else { return Ok(ControlFlow::Continue(())) };
        if job.report.steps >= STEPS_A_TASK {
            job.report.tasks.push(Task::deepest_first(made.clone()));
            return Ok(ControlFlow::Continue(()));
        }
        let (decided, mut flow) = (self.trail.len(), ControlFlow::Continue(()));
        for (choice, known) in [(1, Known::Live), (0, Known::Dead)] {
            if flow.is_continue() && given.get(made.len()).is_none_or(|&it| it == choice) {
                job.report.steps += 1;
                made.push(choice);
                if self.decide(cell, known) {
                    flow = self.search(given, made, job)?;
                }
                made.pop();
                while self.trail.len() > decided {
                    self.trail.pop().into_iter().for_each(|cell| self.forget(cell));
                }
            }
        }
        Ok(flow)
    }

    fn offer(&self, job: &mut Job) -> Result<ControlFlow<()>> {
        let place = |cell: usize| [cell % self.width, cell / self.width].map(|at| at as i64);
        let mut cells: Vec<_> = self.live.iter().map(|&cell| Cell::new(place(cell), 1)).collect();
        cells.sort_unstable();
        let [[left, _], [right, _]] = list::corners(&cells);
        // Without a box, each of the other orientations is found too.
        let is_wanted = match self.growth.size {
            Some([width, _]) => right - left < width,
            None => job.verifier.is_least(&cells),
        };
        if is_wanted { job.offer(cells) } else { Ok(ControlFlow::Continue(())) }
    }
}
