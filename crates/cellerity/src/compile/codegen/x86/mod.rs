//! A program as AVX2 or AVX-512 machine code.
//!
//! The code is one loop with no other branch. It reads and writes the addresses of the program's
//! loads and stores, and its own slots in the scratch memory; nothing of a rule reaches it but which
//! gates there are. The memory is never writable and executable at once.
#![allow(unsafe_code)]

mod assembler;
mod registers;

use std::cell::Cell;

use self::assembler::Assembler;
use super::lower::Op;
use super::{STREAMS, Scratch};
use crate::platform::memory::{self, Executable};
use crate::simd::{Cpu, InstructionSet};

/// Only [`Target::of`] makes one, so the processor has these instructions.
#[derive(Clone, Copy)]
pub(super) struct Target {
    is_avx512: bool,
}

impl Target {
    pub(super) fn of(cpu: Cpu) -> Option<Self> {
        match cpu.instruction_set() {
            InstructionSet::Avx2 => Some(Target { is_avx512: false }),
            InstructionSet::Avx512 => Some(Target { is_avx512: true }),
            _ => None,
        }
    }

    fn registers(self) -> usize {
        if self.is_avx512 { 32 } else { 16 }
    }

    fn vector_bytes(self) -> usize {
        if self.is_avx512 { 64 } else { 32 }
    }
}

/// The four streams, the rounds, and the scratch memory.
type Entry = unsafe extern "sysv64" fn(*mut u64, *mut u64, *mut u64, *mut u64, usize, *mut u64);

pub(super) struct Code {
    memory: Executable,
    scratch_words: usize,
}

impl Code {
    /// `None` if the system will not run it, or an address is too far for an instruction.
    pub(super) fn new(ops: &[Op], strides: &[usize], target: Target) -> Option<Self> {
        let mut assembler = Assembler::new(target);
        let slots = registers::emit(ops, &mut assembler, target);
        let bytes = assembler.finish(strides)?;
        let scratch_words = slots * target.vector_bytes() / size_of::<u64>();
        Some(Code { memory: memory::executable(&bytes)?, scratch_words })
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
        let [a, b, c, d] = streams.map(|stream| stream.as_ptr().cast::<u64>().cast_mut());
        let scratch = scratch.words(self.scratch_words).as_mut_ptr();
        // SAFETY: the memory holds a whole function of this type, in instructions that the processor
        // has. It changes only registers that a callee may, cells, and `scratch_words` of scratch.
        unsafe {
            let entry = std::mem::transmute::<*const u8, Entry>(self.memory.as_ptr());
            entry(a, b, c, d, rounds, scratch);
        }
    }
}
