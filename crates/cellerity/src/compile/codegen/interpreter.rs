//! Running a program without making code. Each operation is done for many vectors before the next
//! is looked at, so choosing it costs little, but every result goes through memory.

use std::array::from_fn;
use std::cell::Cell;

use super::lower::{Logic, Op};
use super::{Address, STREAMS, Scratch};

/// The rounds that are done together.
const ROUNDS: usize = 32;

/// A pair of words for each round.
type Slot = [[u64; 2]; ROUNDS];

pub(super) struct Interpreter {
    /// Each operation with the slot of its result. Its operands are slots too.
    ops: Vec<(usize, Op)>,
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
        let (mut placed, mut free, mut slots) = (Vec::<(usize, Op)>::new(), Vec::new(), 0);
        for (index, op) in ops.iter().enumerate() {
            let slot = |value: usize| placed[value].0;
            let on_slots = match *op {
                Op::Shift(value, bits) => Op::Shift(slot(value), bits),
                Op::Binary(logic, values) => Op::Binary(logic, values.map(slot)),
                Op::Store(value, address) => Op::Store(slot(value), address),
                other => other,
            };
            let result = free.pop().unwrap_or(slots);
            slots = slots.max(result + 1);
            placed.push((result, on_slots));
            for &value in op.operands().iter().chain([&index]) {
                if last_uses[value] == index {
                    last_uses[value] = usize::MAX;
                    free.push(placed[value].0);
                }
            }
        }
        let mut at_once = ROUNDS;
        for op in ops {
            let Op::Store(_, to) = op else { continue };
            for op in ops {
                if let Op::Load(from) = op
                    && from.stream == to.stream
                    && from.word < to.word
                {
                    at_once = at_once.min((to.word - from.word) / strides[to.stream]).max(1);
                }
            }
        }
        Interpreter { ops: placed, slots, at_once, vector_words }
    }

    pub(super) fn run(
        &self,
        streams: [&[Cell<u64>]; STREAMS],
        strides: [usize; STREAMS],
        rounds: usize,
        scratch: &mut Scratch,
    ) {
        let slots: &mut [Slot] = bytemuck::cast_slice_mut(
            &mut scratch.words(self.slots * 2 * ROUNDS)[..self.slots * 2 * ROUNDS],
        );
        for first in (0..rounds).step_by(self.at_once) {
            // A wider vector is so many pairs of words.
            for pair in (0..self.vector_words).step_by(2) {
                let streams =
                    from_fn(|at| streams[at].get(first * strides[at] + pair..).unwrap_or(&[]));
                self.run_piece(streams, strides, self.at_once.min(rounds - first), slots);
            }
        }
    }

    fn run_piece(
        &self,
        streams: [&[Cell<u64>]; STREAMS],
        strides: [usize; STREAMS],
        rounds: usize,
        slots: &mut [Slot],
    ) {
        let in_memory = |Address { stream, word }| {
            streams[stream][word..].windows(2).step_by(strides[stream]).take(rounds)
        };
        for &(result, op) in &self.ops {
            match op {
                Op::Constant(value) => slots[result].fill([u64::from(value).wrapping_neg(); 2]),
                Op::Load(address) => {
                    let (cells, stride) =
                        (&streams[address.stream][address.word..], strides[address.stream]);
                    for (round, pair) in slots[result][..rounds].iter_mut().enumerate() {
                        let cells = &cells[round * stride..round * stride + 2];
                        *pair = [cells[0].get(), cells[1].get()];
                    }
                }
                Op::Store(slot, address) => {
                    for (cells, pair) in in_memory(address).zip(&slots[slot]) {
                        cells[0].set(pair[0]);
                        cells[1].set(pair[1]);
                    }
                }
                Op::Shift(slot, bits @ 0..) => apply(slots, result, [slot; 2], |a, _| a << bits),
                Op::Shift(slot, bits) => apply(slots, result, [slot; 2], |a, _| a >> -bits),
                Op::Binary(Logic::And, operands) => apply(slots, result, operands, |a, b| a & b),
                Op::Binary(Logic::AndNot, operands) => {
                    apply(slots, result, operands, |a, b| !a & b)
                }
                Op::Binary(Logic::Or, operands) => apply(slots, result, operands, |a, b| a | b),
                Op::Binary(Logic::Xor, operands) => apply(slots, result, operands, |a, b| a ^ b),
                Op::Ternary(..) => unreachable!("it is lowered without these"),
            }
        }
    }
}

/// `result` is neither of the operands.
#[inline(always)]
fn apply(slots: &mut [Slot], result: usize, operands: [usize; 2], gate: impl Fn(u64, u64) -> u64) {
    let (before, rest) = slots.split_at_mut(result);
    let (to, after) = rest.split_at_mut(1);
    let [a, b] = operands.map(|slot| before.get(slot).unwrap_or_else(|| &after[slot - result - 1]));
    combine(&mut to[0], a, b, gate);
}

/// Not inlined, so that the compiler knows that the three do not overlap.
#[inline(never)]
fn combine(to: &mut Slot, a: &Slot, b: &Slot, gate: impl Fn(u64, u64) -> u64) {
    for ((to, a), b) in to.as_flattened_mut().iter_mut().zip(a.as_flattened()).zip(b.as_flattened())
    {
        *to = gate(*a, *b);
    }
}
