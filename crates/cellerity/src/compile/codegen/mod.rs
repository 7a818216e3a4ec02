//! A circuit as a loop over memory, with one cell in each lane of a vector.
//!
//! `lower` makes a list of vector operations, which is all that a back end sees. On x86-64 and 64-bit Arm they
//! become machine code, which keeps the gates in registers, and in a browser they become WebAssembly. Elsewhere, and
//! where the system forbids making code, they are interpreted.

mod cover;
mod interpreter;
mod lower;
#[cfg_attr(
    not(any(
        target_arch = "x86_64",
        target_arch = "aarch64",
        all(target_family = "wasm", target_os = "unknown")
    )),
    path = "native/absent.rs"
)]
mod native;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use self::interpreter::Interpreter;
use self::lower::{Op, lower};
use super::circuit::{Circuit, Tap};
use crate::platform::memory::AlignedWords;
use crate::simd::Cpu;

/// A program walks through up to this many runs of memory at once.
const STREAMS: usize = 5;

/// Where a vector is, from the current place in a stream.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub(crate) stream: usize,
    pub(crate) word: usize,
}

/// How an input is read.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    /// With each word shifted up by so many bits, or down if that is negative.
    Shifted(Address, i32),
    /// From so many bits further on, where the words are one long row of bits.
    Unaligned(Address, u32),
}

/// How an engine keeps the cells.
pub(crate) struct Wiring<'a> {
    /// The words by which each stream moves on.
    pub(crate) strides: &'a [usize],
    pub(crate) input: &'a dyn Fn(Tap) -> Source,
    /// The lanes whose columns are odd, and those whose rows are. Only a rule with a period reads them.
    pub(crate) parities: [Address; 2],
    /// An output may be read in a later round, but must not be where an input of its own is.
    pub(crate) output: &'a dyn Fn(usize) -> Address,
}

/// About how many a circuit takes, apart from loads and stores.
pub(crate) fn instructions(circuit: &Circuit, has_ternary: bool) -> usize {
    match has_ternary && circuit.gates.len() <= lower::MOST_GATES_COVERED {
        true => cover::cover(circuit).iter().flatten().count(),
        false => circuit.gates.iter().filter(|gate| !gate.inputs().is_empty()).count(),
    }
}

pub(crate) struct Program {
    backend: Backend,
    strides: [usize; STREAMS],
    /// The words of each stream that one round reaches.
    extents: [usize; STREAMS],
    /// Roughly the time of a round, in instructions.
    pub(crate) cost: usize,
}

enum Backend {
    Native(native::Code),
    Interpreted(Interpreter),
}

/// Room for the values that do not fit in registers.
#[derive(Default)]
pub(crate) struct Scratch(Option<AlignedWords>);

impl Scratch {
    #[inline]
    fn words(&mut self, count: usize) -> &mut [u64] {
        if self.0.as_ref().map_or(0, |words| words.len()) < count {
            self.0 = Some(AlignedWords::infallibly(count));
        }
        self.0.as_deref_mut().unwrap_or_default()
    }
}

impl Program {
    pub(crate) fn new(circuit: &Circuit, wiring: &Wiring, cpu: Cpu) -> Self {
        if native::is_available(cpu) {
            let ops = lower(circuit, wiring, cpu.has_ternary());
            if let Some(code) = native::Code::new(&ops, wiring.strides, cpu) {
                return Self::with_backend(Backend::Native(code), &ops, wiring, cpu);
            }
        }
        Self::interpreted(circuit, wiring, cpu)
    }

    /// Whether there is a back end for this processor. The system may still forbid it.
    pub(crate) fn has_machine_code(cpu: Cpu) -> bool {
        native::is_available(cpu)
    }

    pub(crate) fn is_machine_code(&self) -> bool {
        !matches!(self.backend, Backend::Interpreted(_))
    }

    #[cfg(all(test, target_arch = "aarch64"))]
    pub(crate) fn instructions(&self) -> Option<usize> {
        if let Backend::Native(code) = &self.backend { Some(code.instructions()) } else { None }
    }

    fn interpreted(circuit: &Circuit, wiring: &Wiring, cpu: Cpu) -> Self {
        let ops = lower(circuit, wiring, false);
        let interpreter = Interpreter::new(&ops, wiring.strides, cpu.words());
        Self::with_backend(Backend::Interpreted(interpreter), &ops, wiring, cpu)
    }

    fn with_backend(backend: Backend, ops: &[Op], wiring: &Wiring, cpu: Cpu) -> Self {
        let (mut strides, mut extents) = ([0; STREAMS], [0; STREAMS]);
        strides[..wiring.strides.len()].copy_from_slice(wiring.strides);
        for op in ops {
            if let Op::Load(address) | Op::Store(_, address) = op {
                extents[address.stream] =
                    extents[address.stream].max(address.word.saturating_add(cpu.words()));
            }
        }
        let cost = ops.len() * if matches!(backend, Backend::Interpreted(_)) { 4 } else { 1 };
        Program { backend, strides, extents, cost }
    }

    /// Runs the circuit on `rounds` vectors.
    #[inline(always)]
    pub(crate) fn run(&self, given: &[&[Cell<u64>]], rounds: usize, scratch: &mut Scratch) {
        let Some(last) = rounds.checked_sub(1) else { return };
        let streams: [_; STREAMS] = std::array::from_fn(|at| given.get(at).copied().unwrap_or(&[]));
        for ((stream, stride), extent) in streams.iter().zip(self.strides).zip(self.extents) {
            assert!(
                last.saturating_mul(stride).saturating_add(extent) <= stream.len() || extent == 0
            );
        }
        match &self.backend {
            #[allow(unsafe_code)]
            // SAFETY: the code was made from the ops and strides that have just been checked.
            Backend::Native(code) => unsafe { code.run(streams, rounds, scratch) },
            Backend::Interpreted(interpreter) => {
                interpreter.run(streams, self.strides, rounds, scratch)
            }
        }
    }
}
