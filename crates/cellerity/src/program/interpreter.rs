//! Running a program without making code. Each operation is done for many vectors before the next
//! is looked at, so choosing it costs little, but every result goes through memory.

use std::array::from_fn;
use std::cell::Cell;

use super::lower::{Logic, Op};
use super::{Address, STREAMS, Scratch};

/// The words of a value.
const WIDTH: usize = 32;

pub(super) struct Interpreter {
    /// Each with the slot of its result. Its operands are slots too.
    ops: Vec<(usize, Op)>,
    slots: usize,
    vector_words: usize,
}

impl Interpreter {
    pub(super) fn new(ops: &[Op], vector_words: usize) -> Self {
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
        Interpreter { ops: placed, slots, vector_words }
    }

    pub(super) fn run(
        &self,
        streams: [&[Cell<u64>]; STREAMS],
        strides: [usize; STREAMS],
        rounds: usize,
        scratch: &mut Scratch,
    ) {
        let slots = scratch.words(self.slots * WIDTH).as_chunks_mut::<WIDTH>().0;
        let at_once = WIDTH / self.vector_words;
        for first in (0..rounds).step_by(at_once) {
            // Every vector is whole pairs of words.
            let pairs = self.vector_words / 2;
            let in_memory = |Address { stream, word }, pair: usize| {
                let round = first + (pair >> pairs.ilog2());
                &streams[stream][round * strides[stream] + word + 2 * (pair & (pairs - 1))..][..2]
            };
            let in_use = 0..at_once.min(rounds - first) * pairs;
            for &(result, op) in &self.ops {
                match op {
                    Op::Constant(value) => slots[result] = [u64::from(value).wrapping_neg(); WIDTH],
                    Op::Load(address) => {
                        for (pair, words) in
                            in_use.clone().zip(slots[result].as_chunks_mut::<2>().0)
                        {
                            let cells = in_memory(address, pair);
                            *words = [cells[0].get(), cells[1].get()];
                        }
                    }
                    Op::Store(slot, address) => {
                        for (pair, words) in in_use.clone().zip(slots[slot].as_chunks::<2>().0) {
                            let cells = in_memory(address, pair);
                            cells[0].set(words[0]);
                            cells[1].set(words[1]);
                        }
                    }
                    Op::Shift(slot, bits @ 0..) => {
                        slots[result] = from_fn(|at| slots[slot][at] << bits)
                    }
                    Op::Shift(slot, bits) => slots[result] = from_fn(|at| slots[slot][at] >> -bits),
                    Op::Binary(logic, [a, b]) => {
                        let Ok([result, a, b]) = slots.get_disjoint_mut([result, a, b]) else {
                            unreachable!(
                                "a gate's inputs differ, and outlive the making of its result"
                            )
                        };
                        match logic {
                            Logic::And => *result = from_fn(|at| a[at] & b[at]),
                            Logic::AndNot => *result = from_fn(|at| !a[at] & b[at]),
                            Logic::Or => *result = from_fn(|at| a[at] | b[at]),
                            Logic::Xor => *result = from_fn(|at| a[at] ^ b[at]),
                        }
                    }
                    Op::Ternary(..) => unreachable!("it is lowered without these"),
                }
            }
        }
    }
}
