//! Running a program without making code.
//!
//! Each instruction is done for several vectors before the next is looked at, so choosing it costs little. Their
//! latest results stay in registers, as an *accumulator*, so most gates read one operand and store nothing.

use std::array::from_fn;
use std::cell::Cell;

use super::lower::{Logic, Op, Value};
use super::{Address, STREAMS, Scratch};
use crate::simd::Baseline;

/// The rounds that are done together. With a few to spare, they fill the sixteen registers of SSE2.
const ROUNDS: usize = 12;

const WORDS: usize = size_of::<Baseline>() / size_of::<u64>();

type Slot = [Baseline; ROUNDS];

struct Instruction {
    /// The slot that is first put in the accumulator, and the one in which the result is kept.
    from: Option<u32>,
    action: Action,
    to: Option<u32>,
}

enum Action {
    Constant(bool),
    Load(Address),
    Store(Address),
    /// These name slots.
    And(usize),
    /// The accumulator is inverted.
    NotAnd(usize),
    /// The slot is inverted.
    AndNot(usize),
    Or(usize),
    Xor(usize),
    Up(u64),
    Down(u64),
}

pub(super) struct Interpreter {
    instructions: Vec<Instruction>,
    slots: usize,
    /// How many rounds are done together: so few that none reads what another writes.
    at_once: usize,
    vector_words: usize,
}

impl Interpreter {
    pub(super) fn new(ops: &[Op], strides: &[usize], vector_words: usize) -> Self {
        let mut last_uses: Vec<_> = (0..ops.len()).collect();
        for (index, op) in ops.iter().enumerate() {
            op.operands().iter().for_each(|&value| last_uses[value] = index);
        }
        let (mut instructions, mut places) = (Vec::new(), vec![None; ops.len()]);
        let (mut free, mut slots) = (Vec::new(), 0);
        for (index, op) in ops.iter().enumerate() {
            let slot =
                |value: Value| places[value].expect("what is not in the accumulator has been kept");
            let mut operands = op.operands().to_vec();
            let is_swapped = operands.get(1).is_some_and(|&second| second + 1 == index);
            operands.rotate_left(is_swapped.into());
            let from = operands
                .first()
                .filter(|&&first| first + 1 != index)
                .map(|&first| slot(first) as u32);
            let action = match *op {
                Op::Constant(value) => Action::Constant(value),
                Op::Load(address) => Action::Load(address),
                Op::Store(_, address) => Action::Store(address),
                Op::Shift(_, up @ 0..) => Action::Up(up as u64),
                Op::Shift(_, up) => Action::Down(-up as u64),
                Op::Binary(Logic::And, _) => Action::And(slot(operands[1])),
                Op::Binary(Logic::AndNot, _) if is_swapped => Action::AndNot(slot(operands[1])),
                Op::Binary(Logic::AndNot, _) => Action::NotAnd(slot(operands[1])),
                Op::Binary(Logic::Or, _) => Action::Or(slot(operands[1])),
                Op::Binary(Logic::Xor, _) => Action::Xor(slot(operands[1])),
                Op::Ternary(..) => unreachable!("it is lowered without these"),
            };
            let spent = operands.iter().filter(|&&value| last_uses[value] == index);
            free.extend(spent.filter_map(|&value| places[value].take()));
            let is_needed_twice =
                ops.get(index + 1).is_some_and(|next| next.operands() == [index; 2]);
            if last_uses[index] > index + 1 || is_needed_twice {
                let slot = free.pop().unwrap_or(slots);
                (places[index], slots) = (Some(slot), slots.max(slot + 1));
            }
            instructions.push(Instruction {
                from,
                action,
                to: places[index].map(|slot| slot as u32),
            });
        }
        Interpreter { instructions, slots, at_once: independent_rounds(ops, strides), vector_words }
    }

    pub(super) fn run(
        &self,
        streams: [&[Cell<u64>]; STREAMS],
        strides: [usize; STREAMS],
        rounds: usize,
        scratch: &mut Scratch,
    ) {
        // With no words at all, the scratch memory would not be aligned.
        let words = self.slots.max(1) * WORDS * ROUNDS;
        let slots: &mut [Slot] = bytemuck::cast_slice_mut(&mut scratch.words(words)[..words]);
        for first in (0..rounds).step_by(self.at_once) {
            // A wider vector is so many of these.
            for word in (0..self.vector_words).step_by(WORDS) {
                let streams =
                    from_fn(|at| streams[at].get(first * strides[at] + word..).unwrap_or(&[]));
                self.run_piece(streams, strides, self.at_once.min(rounds - first), slots);
            }
        }
    }

    /// Every loop over the accumulator has a fixed length, or it could not stay in registers.
    #[inline(never)]
    fn run_piece(
        &self,
        streams: [&[Cell<u64>]; STREAMS],
        strides: [usize; STREAMS],
        rounds: usize,
        slots: &mut [Slot],
    ) {
        let mut latest = [Baseline::splat(0); ROUNDS];
        for Instruction { from, action, to } in &self.instructions {
            if let Some(slot) = *from {
                latest = each(|round| slots[slot as usize][round]);
            }
            match *action {
                Action::Constant(value) => {
                    latest = [Baseline::splat(u64::from(value).wrapping_neg()); ROUNDS]
                }
                Action::Load(Address { stream, word }) => {
                    let (cells, stride) = (&streams[stream][word..], strides[stream]);
                    // With a stride that is known here, one check of the length does for all the rounds.
                    latest = match (stride, cells.len() >= (ROUNDS - 1) * stride + WORDS) {
                        (2, true) => load(&cells[..2 * ROUNDS], 2),
                        (4, true) => load(&cells[..4 * ROUNDS - 2], 4),
                        (6, true) => load(&cells[..6 * ROUNDS - 4], 6),
                        _ => each(|round| vector_at(cells, round.min(rounds - 1) * stride)),
                    };
                }
                Action::Store(Address { stream, word }) => {
                    let (cells, stride) = (&streams[stream][word..], strides[stream]);
                    store(each(|round| latest[round]), cells, stride, rounds);
                    // Nothing is read from it next, and so it need not outlast the call.
                    latest = [Baseline::splat(0); ROUNDS];
                }
                Action::And(slot) => latest = each(|round| latest[round] & slots[slot][round]),
                Action::NotAnd(slot) => latest = each(|round| !latest[round] & slots[slot][round]),
                Action::AndNot(slot) => latest = each(|round| latest[round] & !slots[slot][round]),
                Action::Or(slot) => latest = each(|round| latest[round] | slots[slot][round]),
                Action::Xor(slot) => latest = each(|round| latest[round] ^ slots[slot][round]),
                Action::Up(bits) => latest = each(|round| latest[round] << bits),
                Action::Down(bits) => latest = each(|round| latest[round] >> bits),
            }
            if let Some(slot) = *to {
                (0..ROUNDS).for_each(|round| slots[slot as usize][round] = latest[round]);
            }
        }
    }
}

#[inline(always)]
fn vector_at(cells: &[Cell<u64>], start: usize) -> Baseline {
    let cells = &cells[start..][..WORDS];
    Baseline::from_array([cells[0].get(), cells[1].get()])
}

/// Not inlined, so that its loop does not pull the accumulator into memory.
#[inline(never)]
fn store(vectors: Slot, cells: &[Cell<u64>], stride: usize, rounds: usize) {
    for (round, vector) in vectors[..rounds].iter().enumerate() {
        cells[round * stride..][..WORDS]
            .iter()
            .zip(vector.to_array())
            .for_each(|(cell, word)| cell.set(word));
    }
}

/// What the spare rounds read is never stored.
#[inline(always)]
fn load(cells: &[Cell<u64>], stride: usize) -> Slot {
    each(|round| vector_at(cells, round * stride))
}

#[inline(always)]
fn each(vector: impl Fn(usize) -> Baseline) -> Slot {
    let mut all = [Baseline::splat(0); ROUNDS];
    for (round, one) in all.iter_mut().enumerate() {
        *one = vector(round);
    }
    all
}

fn independent_rounds(ops: &[Op], strides: &[usize]) -> usize {
    let mut rounds = ROUNDS;
    for op in ops {
        let Op::Store(_, to) = op else { continue };
        for op in ops {
            if let Op::Load(from) = op
                && from.stream == to.stream
                && from.word < to.word
            {
                rounds = rounds.min((to.word - from.word) / strides[to.stream]).max(1);
            }
        }
    }
    rounds
}
