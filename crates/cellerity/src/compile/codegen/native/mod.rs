//! A program as machine code, for any processor that has an [`Assembler`]. WebAssembly counts as one.
//!
//! The code is one loop with no other branch. It reads and writes the addresses of the program's
//! loads and stores, and its own slots in the scratch memory; nothing of a rule reaches it but which
//! gates there are. The memory is never writable and executable at once.
#![allow(unsafe_code)]

#[cfg_attr(target_arch = "x86_64", path = "x86.rs")]
#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
#[cfg_attr(target_family = "wasm", path = "wasm.rs")]
mod processor;
mod registers;

use std::cell::Cell;

use super::lower::{Logic, Op};
use super::{Address, STREAMS, Scratch};
use crate::platform::memory::{self, Executable};
use crate::simd::Cpu;

/// A vector register's number, counted among those that the code may change.
type Register = u8;

#[derive(Clone, Copy)]
enum Operand {
    Register(Register),
    Stream(Address),
    /// A slot of the scratch memory.
    Slot(usize),
}

/// Encodes the body of a loop, in a function that takes four streams, the rounds, the scratch memory and a fifth stream.
trait Assembler: Sized {
    /// Whether the last operand of a gate can be in memory.
    const HAS_MEMORY_OPERANDS: bool;

    /// `None` unless it has instructions for this instruction set.
    fn new(cpu: Cpu) -> Option<Self>;

    fn registers(&self) -> usize;

    fn copy(&mut self, to: Register, from: Operand);

    fn store(&mut self, to: Operand, from: Register);

    fn constant(&mut self, to: Register, value: bool);

    fn shift(&mut self, to: Register, from: Register, up: i32);

    fn binary(&mut self, logic: Logic, to: Register, a: Register, b: Operand);

    /// `a` becomes bit `4a + 2b + c` of `table`. It is called only if [`Cpu::has_ternary`].
    fn ternary(&mut self, table: u8, a: Register, b: Register, c: Operand);

    /// Closes the loop and returns. `None` if a distance did not fit.
    fn finish(self, strides: &[usize]) -> Option<Vec<u8>>;
}

pub(super) fn is_available(cpu: Cpu) -> bool {
    processor::Encoder::new(cpu).is_some()
}

pub(super) struct Code {
    memory: Executable,
    scratch_words: usize,
}

impl Code {
    /// `None` if there is no assembler, the system will not run its code, or an address is too far for an
    /// instruction.
    pub(super) fn new(ops: &[Op], strides: &[usize], cpu: Cpu) -> Option<Self> {
        let mut assembler = processor::Encoder::new(cpu)?;
        let scratch_words = registers::emit(ops, &mut assembler) * cpu.words();
        let memory = memory::executable(&assembler.finish(strides)?)?;
        // Arm's instruction cache does not follow writes by itself.
        #[cfg(target_arch = "aarch64")]
        // SAFETY: the range is memory that is mapped.
        unsafe { clear_cache::clear_cache(memory.as_ptr_range().start, memory.as_ptr_range().end) }
            .then_some(())?;
        Some(Code { memory, scratch_words })
    }

    #[cfg(all(test, target_arch = "aarch64"))]
    pub(super) fn instructions(&self) -> usize {
        self.memory.len() / size_of::<u32>()
    }

    /// # Safety
    /// `rounds` must not be 0, and in each of them every load and store must be within its stream.
    #[inline]
    pub(super) unsafe fn run(
        &self,
        streams: [&[Cell<u64>]; STREAMS],
        rounds: usize,
        scratch: &mut Scratch,
    ) {
        let [a, b, c, d, e] = streams.map(|stream| stream.as_ptr().cast::<u64>().cast_mut());
        let scratch = scratch.words(self.scratch_words).as_mut_ptr();
        // SAFETY: the memory holds a whole function of this type, in instructions that the processor
        // has. It changes only registers that a callee may, cells, and `scratch_words` of scratch.
        unsafe {
            let entry = std::mem::transmute::<*const u8, processor::Entry>(self.memory.as_ptr());
            entry(a, b, c, d, rounds, scratch, e);
        }
    }
}
